//! `tala train`, and `tala train pattern`

use anyhow::{Context, Result};
use tala_train::{Recipe, timeline::PatternRecipe};

use crate::model;

/// Train a model, quantize it, and write it with its manifest and model card
#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Args {
    #[command(subcommand)]
    other: Option<Other>,
    #[command(flatten)]
    symptoms: Option<Recipe>,
}

#[derive(clap::Subcommand)]
enum Other {
    /// Train the experimental pattern on labelled timelines, cross-validate it, and write it with its model card
    Pattern {
        #[command(flatten)]
        recipe: PatternRecipe,
        #[command(flatten)]
        model: model::Choice,
    },
}

pub fn run(args: Args) -> Result<()> {
    Ok(match args.other {
        Some(Other::Pattern { recipe, model }) => recipe.run(model.first_look()?),
        None => args.symptoms.context("name a file to train on")?.run(),
    }?)
}
