//! `tala screen`

use std::{
    fs::File,
    io::{self, BufWriter, IsTerminal, Write},
    path::PathBuf,
};

use anyhow::{Context, Result};
use clap::ValueEnum;
use tala_core::{
    crisis::Country,
    review::{Quotes, ReportOptions, Review, ReviewedPost, Trigger},
};
use tala_report::{export, html};
use tala_train::runner::Runner;

use crate::{import, model, people};

/// Posts scored between signs of progress.
const CHUNK: usize = 2048;

/// Reads exports, tables or text, and writes a one-page HTML report. It is not a diagnosis
#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    input: import::Args,
    /// Instead, give each person in this JSON Lines file the experimental pattern's score; `-` is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["files", "Args", "Output"])]
    people: Option<PathBuf>,
    #[command(flatten)]
    model: model::Choice,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
struct Output {
    /// Write the findings and the posts as JSON
    #[arg(long, conflicts_with_all = ["csv", "language", "country", "appendix"])]
    json: bool,
    /// Write a row for each post as CSV
    #[arg(long, conflicts_with_all = ["language", "country", "appendix"])]
    csv: bool,
    /// Write to this file [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The client's code; do not use a name
    #[arg(long, value_name = "CODE")]
    client: Option<String>,
    /// The report's language
    #[arg(long, default_value = "en", value_parser = ["en", "fil"], ignore_case = true)]
    language: String,
    /// Whose crisis lines the report gives: ph, us, ca, gb, ie, au, nz, in or other
    #[arg(long, value_name = "CODE", default_value = "ph")]
    country: Country,
    /// Add pages of detail after the first
    #[arg(long)]
    appendix: bool,
    /// Which posts' text may appear
    #[arg(long, value_name = "WHICH", default_value = "except-suicidal")]
    quotes: Which,
}

#[derive(Clone, Copy, ValueEnum)]
enum Which {
    None,
    ExceptSuicidal,
    All,
}

pub fn run(args: Args) -> Result<()> {
    if let Some(file) = &args.people {
        return people::run(file, &args.model);
    }
    let loaded = args.input.load()?;
    loaded.show_receipts();
    // A report from only some of the files would pass for a report of them all.
    loaded.check()?;
    let runner = args.model.load()?;
    args.output.check(&args.input.files)?;

    let mut review = Review {
        client: args.output.client.clone().unwrap_or_default(),
        receipts: loaded.sources.iter().map(|source| source.receipt.clone()).collect(),
        dates: args.input.dates(),
        ..Review::new(loaded.today, loaded.zone.name())
    };
    let posts = Vec::from_iter(loaded.posts());
    let progress = posts.len() > CHUNK && io::stderr().is_terminal();
    for chunk in posts.chunks(CHUNK) {
        let results = runner.classify(&Vec::from_iter(chunk.iter().map(|post| &post.text)))?;
        review.posts.extend(chunk.iter().zip(results).map(|(&post, result)| ReviewedPost::new(post.clone(), result)));
        if progress {
            let end = if review.posts.len() == posts.len() { "\n" } else { "" };
            eprint!("\rRead {} of {} posts{end}", review.posts.len(), posts.len());
        }
    }
    if args.output.shows_triggers() {
        add_triggers(&mut review, &runner)?;
    }
    match &args.output.out {
        None => Ok(args.output.write(&review, io::stdout().lock())?),
        Some(path) => (File::create(path).and_then(|file| args.output.write(&review, file)))
            .with_context(|| format!("cannot write {}", path.display())),
    }
}

fn add_triggers(review: &mut Review, runner: &Runner) -> Result<()> {
    for (symptom, index) in html::quoted(review, &review.findings()) {
        let post = &mut review.posts[index];
        if let Some(evidence) = post.classification.evidence.iter().find(|evidence| evidence.symptom == symptom) {
            let results = runner.classify(&Trigger::trials(&evidence.passage))?;
            post.triggers.push(Trigger::new(symptom, &evidence.passage, &results));
        }
    }
    Ok(())
}

impl Output {
    fn shows_triggers(&self) -> bool {
        !self.json && !self.csv && !matches!(self.quotes, Which::None)
    }

    /// Refuses now what would otherwise fail after minutes of scoring, or destroy an input.
    fn check(&self, inputs: &[PathBuf]) -> Result<()> {
        let Some(path) = &self.out else { return Ok(()) };
        let folder = std::path::absolute(path)?.with_file_name("");
        anyhow::ensure!(folder.is_dir(), "cannot write {}: its folder does not exist", path.display());
        anyhow::ensure!(!path.is_dir(), "cannot write {}: it is a folder", path.display());
        let mut inputs = inputs.iter().filter_map(|input| input.canonicalize().ok());
        let is_input = path.canonicalize().is_ok_and(|target| inputs.any(|input| target.starts_with(input)));
        anyhow::ensure!(!is_input, "--out would overwrite {}, which is being read", path.display());
        Ok(())
    }

    fn write(&self, review: &Review, out: impl Write) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        let quotes = match self.quotes {
            Which::None => Quotes::None,
            Which::ExceptSuicidal => Quotes::ExceptSuicidal,
            Which::All => Quotes::All,
        };
        if self.json {
            export::json(review, quotes, &mut out)?;
        } else if self.csv {
            export::csv(review, quotes, &mut out)?;
        } else {
            let options = ReportOptions {
                language: self.language.clone(),
                country: self.country,
                appendix: self.appendix,
                quotes,
            };
            writeln!(out, "{}", html::report(review, None, &options))?;
        }
        out.flush()
    }
}
