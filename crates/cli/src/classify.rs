//! `tala classify`

use std::{
    io::{self, BufWriter, Write},
    path::PathBuf,
};

use tala_train::table;

use crate::model;

/// Posts scored between writes, so that output starts early.
const CHUNK: usize = 2048;

/// Say which symptoms each text mentions, as one line of JSON for each, in order
#[derive(clap::Args)]
pub struct Args {
    /// JSON Lines, or any table, with `text`. `-` is standard input
    file: PathBuf,
    #[command(flatten)]
    model: model::Choice,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut texts = Vec::new();
    table::for_each(&args.file, &["text"], |row| {
        let is_nested = row.get("text").is_some_and(|text| text.is_array() || text.is_object());
        let refusal = || "`text` holds a list or an object; give each post a line of its own".into();
        let text = if is_nested { Err(refusal()) } else { Ok(row.text("text").into_owned()) };
        texts.push(table::at_line(text, &row, &args.file));
    })?;
    let texts = texts.into_iter().collect::<Result<Vec<_>, _>>()?;

    let runner = args.model.load()?;
    let mut out = BufWriter::new(io::stdout().lock());
    for chunk in texts.chunks(CHUNK) {
        for result in runner.classify(chunk)? {
            writeln!(out, "{}", serde_json::to_string(&result)?)?;
        }
    }
    Ok(out.flush()?)
}
