//! One import: hands each file to the platform that claims it, and reports on them all.

mod outcome;

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use chrono::{DateTime, Utc};
use tala_core::import::{Failure, Fault, Options, Outcome, UnknownZone};

use crate::archive::{Container, Member, Visitor};
use crate::collector::Collector;
use crate::context::Context;
use crate::platforms::{self, Claim, Platform};
use crate::probe::{self, Probe};
use crate::unread::Unread;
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
    /// Its documents, archives, tables and texts that nothing read.
    unread: Unread,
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

const ARCHIVES: [&str; 3] = ["zip", "tar", "tgz"];

fn is_archive(path: &str) -> bool {
    ARCHIVES.contains(&probe::extension(path)) && !is_litter(path)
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
            self.origin().unread = Unread::default();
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
        let earlier = if alone { None } else { self.readings.iter().position(|reading| reading.platform == platform) };
        let index = earlier.unwrap_or_else(|| {
            let out = Collector::new(self.context, self.platforms[platform].format());
            self.readings.push(Reading { platform, out, origins: BTreeSet::new(), private_files: 0 });
            self.readings.len() - 1
        });
        self.readings[index].origins.insert(self.origins.len() - 1);
        self.origin().is_claimed = true;
        index
    }

    fn claim(&self, file: &Probe, fallback: bool) -> Option<(usize, Claim)> {
        let mut candidates = self.platforms.iter().enumerate().filter(|(_, it)| it.is_fallback() == fallback);
        candidates.find_map(|(index, it)| Some((index, it.claim(file)?)))
    }

    /// Whether a file that was not claimed might be the person's own, and not just a part of an export.
    fn may_hold_posts(&self, file: &Probe) -> bool {
        let is_inner_json = file.is_json() && file.path.matches('/').count() > 1;
        // Meta puts this in each empty folder.
        let is_filler = file.text.is_empty() || file.name() == "no-data.txt";
        !is_filler && (self.fallback || (!is_inner_json && self.claim(file, true).is_some()))
    }

    fn read_member(&mut self, path: &str, member: Member) -> Result<(), Fault> {
        let file = Probe::new(path, bytes::head(member.reader)?);
        let Some((platform, claim)) = self.claim(&file, self.fallback) else {
            if self.may_hold_posts(&file) {
                self.origin().unread.note(path);
            }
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
}

impl Visitor for Run<'_> {
    fn wants(&mut self, path: &str) -> bool {
        const TEXT: [&str; 13] =
            ["daylio", "json", "js", "csv", "tsv", "txt", "md", "html", "htm", "car", "jsonl", "ndjson", "xlsx"];
        const DOCUMENTS: [&str; 10] = ["doc", "docx", "odt", "pages", "pdf", "rtf", "xls", "ods", "7z", "rar"];
        let (written, path) = (path, probe::plain_path(path));
        if let Some(platform) = self.platforms.iter().position(|platform| platform.marks(&path)) {
            self.reading(platform);
        }
        let name = probe::file_name(&path);
        // Discord's log of activity runs to gigabytes.
        let is_noise =
            is_litter(&path) || ["events-20", "readme", "license"].iter().any(|start| name.starts_with(start));
        let is_attachment = path.contains("/messages/") && path.contains("/files/");
        let is_one_of =
            |extensions: &[&str]| extensions.contains(&probe::extension(name)) && !is_noise && !is_attachment;
        let wanted = self.is_loose || is_one_of(&TEXT);
        if !wanted && (is_one_of(&DOCUMENTS) || is_one_of(&ARCHIVES)) {
            self.origin().unread.note(written);
        }
        self.origin().has_text |= wanted;
        self.origin().has_archive |= is_archive(&path);
        wanted
    }

    fn visit(&mut self, path: &str, member: Result<Member, Fault>) -> Result<(), Fault> {
        member.and_then(|member| self.read_member(path, member)).or_else(|fault| self.fail(path, fault))
    }
}
