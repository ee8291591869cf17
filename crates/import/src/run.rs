//! One import: hands each file to the platform that claims it, and reports on them all.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use chrono::{DateTime, Utc};
use tala_core::import::{Ask, Failure, Fault, Format, Notice, Options, Outcome, Question, Receipt, Skip, UnknownZone};

use crate::archive::{Container, Member, Visitor};
use crate::collector::{Collector, Context};
use crate::platforms::{self, Claim, Platform};
use crate::probe::{self, Probe};
use crate::{Input, bytes};

/// Reads the person's own posts from archives, folders and loose files.
///
/// The files of one platform make one source, however they were packed; each chat, table or text makes its own. Posts
/// read before a file's fault are kept, beside the failure. Past the limits on posts or text, nothing is.
///
/// `now` dates the "3h" and "Mar 5" of text that was copied off a page.
pub fn import(inputs: &[Input], options: &Options, now: DateTime<Utc>) -> Result<Outcome, UnknownZone> {
    let context = Context::new(options, now)?;
    let mut run = Run {
        context: &context,
        platforms: platforms::all(),
        readings: Vec::new(),
        failures: Vec::new(),
        origins: Vec::new(),
        is_loose: false,
        fallback: false,
    };
    Ok(run
        .read_all(inputs)
        .map_or_else(|refusal| Outcome { failures: vec![refusal], ..Outcome::default() }, |()| run.finish()))
}

struct Run<'a> {
    context: &'a Context<'a>,
    platforms: Vec<Box<dyn Platform>>,
    readings: Vec<Reading<'a>>,
    failures: Vec<Failure>,
    /// The archives, folders and loose files so far. The last is being read.
    origins: Vec<Origin>,
    is_loose: bool,
    /// Whether this is the second pass over an origin, in which no platform found its files.
    fallback: bool,
}

#[derive(Default)]
struct Origin {
    name: String,
    is_claimed: bool,
    has_text: bool,
    has_archive: bool,
    /// Whether it gave posts, a question or a failure, and so needs no other word.
    is_answered: bool,
    /// Why there is nothing in it, if nothing claims it.
    excuse: Option<Fault>,
}

struct Reading<'a> {
    platform: usize,
    out: Collector<'a>,
    origins: BTreeSet<usize>,
    private_files: usize,
}

fn is_limit(fault: &Fault) -> bool {
    matches!(fault, Fault::TooManyPosts | Fault::TooMuchText)
}

/// What Finder and its like leave in folders.
fn is_litter(path: &str) -> bool {
    path.contains("__macosx/") || probe::file_name(path).starts_with(['.', '~'])
}

fn is_archive(path: &str) -> bool {
    matches!(probe::extension(path), "zip" | "tar" | "tgz") && !is_litter(path)
}

impl<'a> Run<'a> {
    fn read_all(&mut self, inputs: &[Input]) -> Result<(), Failure> {
        let mut folders: BTreeMap<&str, Vec<&Input>> = BTreeMap::new();
        for input in inputs {
            match input.name.split_once('/') {
                Some((folder, _)) if !is_archive(&probe::plain_path(&input.name)) => {
                    folders.entry(folder).or_default().push(input);
                }
                _ => {
                    let container = Container::of(input);
                    self.is_loose = matches!(container, Ok(Container::Files(_)));
                    self.read(&input.name, container)?;
                }
            }
        }
        self.is_loose = false;
        for (name, files) in folders {
            self.read(name, Ok(Container::Files(files)))?;
            let holds_archive = self.origins.iter().any(|origin| origin.name.starts_with(&format!("{name}/")));
            self.origin().is_answered |= holds_archive;
        }
        Ok(())
    }

    fn read(&mut self, name: &str, container: Result<Container, Fault>) -> Result<(), Failure> {
        let excuse = self.is_loose.then_some(Fault::Unknown);
        self.origins.push(Origin { name: name.to_owned(), excuse, ..Origin::default() });
        let walked = container.and_then(|container| {
            let earlier_failures = self.failures.len();
            self.fallback = false;
            container.walk(self)?;
            if self.origin().is_claimed || !self.origin().has_text {
                return Ok(());
            }
            // The second pass meets the same faults again.
            self.failures.truncate(earlier_failures);
            self.fallback = true;
            container.walk(self)
        });
        walked.or_else(|fault| self.fail(name, fault)).map_err(|fault| fault.of(name))
    }

    fn origin(&mut self) -> &mut Origin {
        self.origins.last_mut().expect("an origin is pushed before it is read")
    }

    /// Records a fault, or passes it on if it ends the import.
    fn fail(&mut self, file: &str, fault: Fault) -> Result<(), Fault> {
        if is_limit(&fault) {
            return Err(fault);
        }
        // A cut in a tar shows in the member, and again in the archive.
        let repeats = self.origin().is_answered && self.failures.last().is_some_and(|last| last.fault == fault);
        if !repeats || file != self.origin().name {
            self.failures.push(fault.of(file));
        }
        self.origin().is_answered = true;
        Ok(())
    }

    /// The index of the reading that a file of `platform` belongs to.
    fn reading(&mut self, platform: usize) -> usize {
        let alone = self.platforms[platform].stands_alone();
        let index =
            self.readings.iter().position(|reading| !alone && reading.platform == platform).unwrap_or_else(|| {
                let out = Collector::new(self.context, self.platforms[platform].format());
                self.readings.push(Reading { platform, out, origins: BTreeSet::new(), private_files: 0 });
                self.readings.len() - 1
            });
        self.readings[index].origins.insert(self.origins.len() - 1);
        self.origin().is_claimed = true;
        index
    }

    fn read_member(&mut self, path: &str, member: Member) -> Result<(), Fault> {
        let file = Probe::new(path, bytes::head(member.reader)?);
        let mut candidates = self.platforms.iter().enumerate().filter(|(_, it)| it.is_fallback() == self.fallback);
        let Some((platform, claim)) = candidates.find_map(|(index, it)| Some((index, it.claim(&file)?))) else {
            return Ok(());
        };
        let index = self.reading(platform);
        let reading = &mut self.readings[index];
        match claim {
            Claim::Other => return Ok(()),
            Claim::Private if !self.context.options.private_messages => {
                reading.private_files += 1;
                return Ok(());
            }
            Claim::Posts | Claim::Private => {}
        }
        bytes::check_inflation(member.packed, member.size)?;
        self.context.allowance.check(member.size)?;
        reading.out.files.push(path.to_owned());
        let mut reader = self.context.allowance.meter(file.bytes.chain(member.reader));
        self.platforms[platform].read(&file, &mut reader, &mut reading.out)?;
        reading.out.at_line(0)
    }

    fn finish(mut self) -> Outcome {
        let mut outcome = Outcome::default();
        let mut empty = Vec::new();
        // The origins of each source.
        let mut made_from = Vec::new();
        for Reading { platform, mut out, origins, private_files } in self.readings {
            self.platforms[platform].finish(&mut out);
            let first = origins.first().map_or("", |&first| &self.origins[first].name);
            let file = if let [only] = &out.files[..] { only.clone() } else { first.to_owned() };
            let read = out.finish();
            let mut source = read.source;
            if let Some(question) = read.question {
                outcome.questions.push(Ask { file, question });
            } else if source.posts.is_empty() {
                empty.push((file, source, origins, private_files));
                continue;
            } else {
                source
                    .receipt
                    .notices
                    .extend((private_files > 0).then_some(Notice::PrivateFiles { count: private_files }));
                outcome.sources.push(source);
                made_from.push(origins.clone());
            }
            origins.iter().for_each(|&origin| self.origins[origin].is_answered = true);
        }

        for (file, source, origins, count) in empty {
            let sibling = made_from.iter().position(|others| !others.is_disjoint(&origins));
            let holds_private = count > 0 || source.receipt.skipped.contains_key(&Skip::Private);
            match sibling {
                Some(index) if count > 0 => outcome.sources[index].receipt.notices.push(Notice::PrivateFiles { count }),
                _ if origins.iter().any(|&origin| self.origins[origin].is_answered) => {}
                _ if holds_private => outcome.questions.push(Ask { file, question: Question::PrivateMessages }),
                _ => {
                    let Receipt { format, skipped, .. } = source.receipt;
                    self.failures.push(Fault::NoPosts { format, skipped }.of(file));
                }
            }
        }

        // Meta splits an export over several zips, and some hold only media.
        let is_meta =
            |format| matches!(format, Format::Facebook | Format::Messenger | Format::Instagram | Format::Threads);
        let has_meta = outcome.sources.iter().any(|source| is_meta(source.receipt.format));
        for origin in self.origins.into_iter().filter(|origin| !origin.is_claimed && !origin.is_answered) {
            let nested = origin.has_archive.then_some(Fault::NestedArchive);
            let nothing = (origin.has_text || !has_meta).then_some(Fault::NothingInside);
            self.failures.extend(origin.excuse.or(nested).or(nothing).map(|fault| fault.of(origin.name)));
        }
        Outcome { failures: self.failures, ..outcome }
    }
}

impl Visitor for Run<'_> {
    fn wants(&mut self, path: &str) -> bool {
        const TEXT: [&str; 13] =
            ["daylio", "json", "js", "csv", "tsv", "txt", "md", "html", "htm", "car", "jsonl", "ndjson", "xlsx"];
        let path = probe::plain_path(path);
        if let Some(platform) = self.platforms.iter().position(|platform| platform.marks(&path)) {
            self.reading(platform);
        }
        let name = probe::file_name(&path);
        // Discord's log of activity runs to gigabytes.
        let is_noise =
            is_litter(&path) || ["events-20", "readme", "license"].iter().any(|start| name.starts_with(start));
        let is_attachment = path.contains("/messages/") && path.contains("/files/");
        let wanted = self.is_loose || (TEXT.contains(&probe::extension(name)) && !is_noise && !is_attachment);
        self.origin().has_text |= wanted;
        self.origin().has_archive |= is_archive(&path);
        wanted
    }

    fn visit(&mut self, path: &str, member: Result<Member, Fault>) -> Result<(), Fault> {
        member.and_then(|member| self.read_member(path, member)).or_else(|fault| self.fail(path, fault))
    }
}
