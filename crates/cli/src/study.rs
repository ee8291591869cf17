//! `tala study`

use tala_studies::{MultipleInstance, Temporal, TwoStage};

use crate::model;

/// Run a paper's whole experiment on your data, and write its tables and figures
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    study: Study,
}

#[derive(clap::Subcommand)]
enum Study {
    /// Whether a post has a symptom, then of which group: naive Bayes, a forest, a CNN and recurrent networks
    TwoStage {
        #[command(flatten)]
        study: TwoStage,
        #[command(flatten)]
        model: model::Choice,
    },
    Temporal(Box<Temporal>),
    MultipleInstance(MultipleInstance),
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let report = match args.study {
        Study::TwoStage { study, model } => study.run(&model.load()?),
        Study::Temporal(study) => study.run(),
        Study::MultipleInstance(study) => study.run(),
    }?;
    eprintln!("Wrote report.html and report.json in {}", report.write()?.display());
    Ok(())
}
