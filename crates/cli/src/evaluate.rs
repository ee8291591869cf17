//! `tala evaluate`

use std::{
    io::{self, Write},
    path::PathBuf,
};

use tala_train::{
    data,
    evaluate::{self, Report},
    runner,
};

use crate::model;

/// Measure a model on labelled examples: stage 1 and each group, with intervals, by language and source
#[derive(clap::Args)]
pub struct Args {
    /// JSON Lines or CSV with `text` and `symptoms`
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    model: model::Choice,
    /// Refit the thresholds without each example's author. Use it on data that set the model's thresholds
    #[arg(long)]
    cross_validate: bool,
    /// Write JSON instead of tables
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let examples = data::labelled(&args.files)?;
    let runner = args.model.load()?;
    let scored = runner.score(&examples)?;
    let results = match args.cross_validate {
        true => evaluate::classify_cross_validated(&examples, &scored, &examples, &scored),
        false => runner::classify(&examples, &scored, runner.thresholds()),
    };
    let report = Report::new(&examples, &results);
    let text = if args.json { serde_json::to_string(&report)? + "\n" } else { report.to_string() };
    Ok(io::stdout().write_all(text.as_bytes())?)
}
