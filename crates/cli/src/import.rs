//! `tala import`, and the loading of posts for any command that reads a person's files.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use chrono::{DateTime, NaiveDate, SecondsFormat};
use clap::ValueEnum;
use serde::Serialize;
use tala_core::import::{
    Ask, DateOrder, DateRange, Failure, MAX_TEXT_BYTES, Notice, Options, Question, Skip, Source, Split, Timeline,
    printable,
};
use tala_core::{Post, Time};
use tala_import::{Input, Zone};

/// Reads exports, tables or text, and writes the person's own posts as JSON Lines, oldest first
#[derive(clap::Args)]
pub struct Args {
    /// Archives, folders or files; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The person's name, where a file has several authors; repeat it if the files differ
    #[arg(long, value_name = "NAME")]
    author: Vec<String>,
    /// The person's IANA time zone, such as Asia/Manila [default: the system's]
    #[arg(long)]
    zone: Option<Zone>,
    /// How to read dates such as 03/05/24, where the file does not show it
    #[arg(long, value_name = "ORDER")]
    date_order: Option<Order>,
    /// A table's column of text; repeat it to join several
    #[arg(long, value_name = "NAME")]
    text_column: Vec<String>,
    /// A table's column of times; repeat it for a date and a time of day
    #[arg(long, value_name = "NAME")]
    time_column: Vec<String>,
    /// A column that only looks like the text, the time or the author
    #[arg(long, value_name = "NAME")]
    ignore_column: Vec<String>,
    /// Also read the person's private messages inside an archive
    #[arg(long)]
    private_messages: bool,
    /// The zone of the times in a Facebook HTML export; without it, only their dates are used
    #[arg(long, value_name = "ZONE")]
    html_zone: Option<Zone>,
    /// How to part plain text into posts
    #[arg(long, value_name = "HOW", default_value = "auto")]
    split: Parting,
    /// Leave out posts before this day, and undated ones
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = day)]
    from: Option<NaiveDate>,
    /// Leave out posts after this day, and undated ones
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = day)]
    to: Option<NaiveDate>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Order {
    #[value(alias = "day-first")]
    Dmy,
    #[value(alias = "month-first")]
    Mdy,
    #[value(alias = "year-first")]
    Ymd,
}

#[derive(Clone, Copy, ValueEnum)]
enum Parting {
    Auto,
    Lines,
    BlankLines,
    Whole,
}

/// A person's posts, and where they came from.
pub struct Loaded {
    /// Each has its receipt.
    pub sources: Vec<Source>,
    /// Merged, and narrowed to the dates asked for.
    pub timeline: Timeline,
    pub zone: Zone,
    /// In `zone`.
    pub today: NaiveDate,
    /// The files that could not be read, or not to their end.
    pub failures: Vec<Failure>,
}

pub fn run(args: Args) -> Result<()> {
    #[derive(Serialize)]
    struct Line<'a> {
        text: &'a str,
        time: Option<String>,
    }

    let loaded = args.load()?;
    loaded.show_receipts();
    let mut out = BufWriter::new(io::stdout().lock());
    for Post { text, time } in loaded.posts() {
        writeln!(out, "{}", serde_json::to_string(&Line { text, time: written(*time, loaded.zone) })?)?;
    }
    out.flush()?;
    loaded.check()
}

fn written(time: Time, zone: Zone) -> Option<String> {
    let moment = match time {
        Time::Instant(instant) => instant,
        Time::WallClock(clock) => zone.moment(clock)?,
        Time::Date(date) => return Some(date.to_string()),
        Time::Unknown => return None,
    };
    Some(moment.to_rfc3339_opts(SecondsFormat::Secs, false))
}

impl Args {
    /// Fails if a file is ambiguous, and names the option that settles it. For files that could not be read, see
    /// [`Loaded::check`].
    pub fn load(&self) -> Result<Loaded> {
        let zone = self.zone.map_or_else(system_zone, Ok)?;
        if self.from.zip(self.to).is_some_and(|(from, to)| from > to) {
            bail!("--from is after --to");
        }
        let mut inputs = Vec::new();
        for path in &self.files {
            add_inputs(path, &mut inputs).with_context(|| format!("cannot read {}", path.display()))?;
        }
        let now = DateTime::UNIX_EPOCH + SystemTime::UNIX_EPOCH.elapsed()?;
        let outcome = tala_import::import(&inputs, &self.options(zone), now)?;
        if !outcome.questions.is_empty() {
            let problems = outcome.questions.iter().map(explain).chain(outcome.failures.iter().map(describe));
            bail!("{}", problems.collect::<Vec<_>>().join("\n"));
        }
        let timeline = Timeline::merge(&outcome.sources).narrowed(&outcome.sources, self.dates());
        let today = zone.local(now.naive_utc()).date_naive();
        Ok(Loaded { sources: outcome.sources, timeline, zone, today, failures: outcome.failures })
    }

    pub fn dates(&self) -> DateRange {
        DateRange { from: self.from, to: self.to }
    }

    fn options(&self, zone: Zone) -> Options {
        Options {
            zone: zone.name().to_owned(),
            authors: self.author.clone(),
            date_order: self.date_order.map(|order| match order {
                Order::Dmy => DateOrder::DayFirst,
                Order::Mdy => DateOrder::MonthFirst,
                Order::Ymd => DateOrder::YearFirst,
            }),
            text_columns: self.text_column.clone(),
            time_columns: self.time_column.clone(),
            ignored_columns: self.ignore_column.clone(),
            private_messages: self.private_messages,
            html_zone: self.html_zone.map(|zone| zone.name().to_owned()),
            split: match self.split {
                Parting::Auto => Split::Auto,
                Parting::Lines => Split::Lines,
                Parting::BlankLines => Split::BlankLines,
                Parting::Whole => Split::Whole,
            },
        }
    }
}

impl Loaded {
    pub fn posts(&self) -> impl ExactSizeIterator<Item = &Post> {
        self.timeline.posts(&self.sources)
    }

    /// Fails if any file could not be read.
    pub fn check(&self) -> Result<()> {
        if !self.failures.is_empty() {
            bail!("{}", self.failures.iter().map(describe).collect::<Vec<_>>().join("\n"));
        }
        Ok(())
    }

    pub fn show_receipts(&self) {
        // Whoever closed standard error may still want the output.
        let _ = write!(io::stderr(), "{}", self.receipts());
    }

    /// Every source's receipt, and what merging and narrowing took away.
    fn receipts(&self) -> String {
        let mut text = String::new();
        for Source { receipt, .. } in &self.sources {
            text += &format!("{receipt}\n");
            let has = |test: fn(&Notice) -> bool| receipt.notices.iter().any(test);
            if has(|notice| matches!(notice, Notice::PrivateFiles { .. }))
                || receipt.skipped.contains_key(&Skip::Private)
            {
                text += "Option:  --private-messages reads private messages\n";
            }
            if has(|notice| matches!(notice, Notice::HoursUncertain { .. })) {
                text += "Option:  --html-zone ZONE says which zone the times are in\n";
            }
            text.push('\n');
        }
        let (kept, duplicates) = (self.timeline.entries.len(), self.timeline.duplicates);
        let outside = self.sources.iter().map(|source| source.posts.len()).sum::<usize>() - kept - duplicates;
        if self.sources.len() > 1 || outside > 0 {
            text += &format!("In all:  {kept} (duplicates: {duplicates}, outside the dates: {outside})\n");
        }
        text
    }
}

fn explain(Ask { file, question }: &Ask) -> String {
    let option = match question {
        Question::Author { .. } => "--author NAME",
        Question::TextColumn { .. } => "--text-column NAME",
        Question::TimeColumn { .. } => "--time-column NAME, or --ignore-column NAME",
        Question::DateOrder { .. } => "--date-order dmy, mdy or ymd",
        Question::PrivateMessages => "--private-messages",
    };
    format!("{}: {question}\n  Settle it with {option}", printable(file))
}

fn describe(failure: &Failure) -> String {
    printable(&failure.to_string())
}

fn system_zone() -> Result<Zone> {
    // A system that has no zone set keeps UTC.
    let name = std::env::var("TZ").ok().filter(|name| !name.is_empty()).or_else(|| iana_time_zone::get_timezone().ok());
    let name = name.as_deref().unwrap_or("UTC").trim_start_matches(':');
    name.parse().context("cannot tell the system's time zone; give --zone")
}

fn add_inputs(path: &Path, inputs: &mut Vec<Input>) -> Result<()> {
    if path == Path::new("-") {
        inputs.push(spooled("standard input", io::stdin().lock())?);
        return Ok(());
    }
    let name = std::path::absolute(path)?.file_name().unwrap_or("folder".as_ref()).to_string_lossy().into_owned();
    let metadata = path.metadata()?;
    if !metadata.is_dir() && !metadata.is_file() {
        inputs.push(spooled(&name, File::open(path)?)?);
        return Ok(());
    }
    let before = inputs.len();
    for entry in walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            let inner = entry.path().strip_prefix(path)?.iter().map(|part| part.to_string_lossy());
            let name = inner.fold(name.clone(), |name, part| format!("{name}/{part}"));
            inputs.push(Input::new(name, move || File::open(entry.path())));
        }
    }
    if inputs.len() == before {
        bail!("the folder is empty");
    }
    Ok(())
}

/// A pipe cannot seek, so it is held in memory.
fn spooled(name: &str, pipe: impl Read) -> Result<Input> {
    let mut bytes = Vec::new();
    if pipe.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_TEXT_BYTES {
        bail!("more than 1 GiB came through the pipe; give the file's name instead");
    }
    Ok(Input::bytes(name, bytes))
}

fn day(text: &str) -> Result<NaiveDate, &'static str> {
    text.parse().map_err(|_| "write a day as 2024-03-05")
}
