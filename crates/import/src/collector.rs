//! Gathers what a reader finds, then settles the author and the dates, and writes the receipt.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use chrono::{DateTime, FixedOffset, Utc};
use tala_core::import::{
    Author, DateOrder, Fault, Format, LeftOut, MAX_POSTS, MAX_RECORD_BYTES, Notice, Options, Pasted, Question, Receipt,
    Skip, Source, UnknownZone,
};
use tala_core::{Post, Time};

use crate::Zone;
use crate::bytes::Allowance;
use crate::stamp::{self, Day, Stamp};
use crate::text;

/// What all the sources of one import share.
pub struct Context<'a> {
    pub options: &'a Options,
    pub zone: Zone,
    pub html_zone: Option<Zone>,
    pub now: DateTime<FixedOffset>,
    pub allowance: Allowance,
    posts: Cell<usize>,
}

impl<'a> Context<'a> {
    pub fn new(options: &'a Options, now: DateTime<Utc>) -> Result<Self, UnknownZone> {
        let zone: Zone = options.zone.parse()?;
        let html_zone = options.html_zone.as_deref().map(str::parse).transpose()?;
        let now = zone.local(now.naive_utc());
        Ok(Self { options, zone, html_zone, now, allowance: Allowance::default(), posts: Cell::new(0) })
    }
}

/// A post that may yet turn out to be someone else's, or a copy.
pub struct Draft {
    pub text: String,
    pub stamp: Stamp,
    /// Whether the stamp's offset is that of the place where the post was written.
    pub own_zone: bool,
    pub skip: Option<Skip>,
    author: Option<Writer>,
    file: usize,
}

/// One of the authors of a file.
#[derive(Clone, Copy)]
pub struct Writer(usize);

pub struct Collector<'a> {
    pub context: &'a Context<'a>,
    pub format: Format,
    pub files: Vec<String>,
    /// The line being read, for messages.
    pub line: u64,
    pub drafts: Vec<Draft>,
    /// The account that the export belongs to, where it says: its id among the authors, and its name.
    pub owner_id: Option<String>,
    pub owner_name: Option<String>,
    pub notices: Vec<Notice>,
    pub question: Option<Question>,
    skipped: BTreeMap<Skip, usize>,
    /// Ids and names, and where each id is.
    authors: Vec<(String, String)>,
    author_at: HashMap<String, usize>,
    numeric_days: Vec<Day>,
    /// The line and the text of the first date that could be read two ways.
    ambiguous: Option<(u64, String)>,
    unread_time: Option<String>,
    has_oversize: bool,
}

impl<'a> Collector<'a> {
    pub fn new(context: &'a Context<'a>, format: Format) -> Self {
        Self {
            context,
            format,
            files: Vec::new(),
            line: 0,
            drafts: Vec::new(),
            owner_id: None,
            owner_name: None,
            notices: Vec::new(),
            question: None,
            skipped: BTreeMap::new(),
            authors: Vec::new(),
            author_at: HashMap::new(),
            numeric_days: Vec::new(),
            ambiguous: None,
            unread_time: None,
            has_oversize: false,
        }
    }

    /// Readers call this before each record. It fails once there are too many posts, or after one that is too long.
    pub fn at_line(&mut self, line: u64) -> Result<(), Fault> {
        self.line = line;
        if std::mem::take(&mut self.has_oversize) {
            return Err(Fault::RecordTooLarge);
        }
        if self.context.posts.get() > MAX_POSTS { Err(Fault::TooManyPosts) } else { Ok(()) }
    }

    /// A post by the owner of the export.
    pub fn keep(&mut self, text: &str, stamp: Stamp) -> &mut Draft {
        self.keep_by(None, text, stamp)
    }

    pub fn keep_by(&mut self, author: Option<Writer>, text: &str, stamp: Stamp) -> &mut Draft {
        let is_oversize = text.len() > MAX_RECORD_BYTES;
        self.has_oversize |= is_oversize;
        let text = if is_oversize { String::new() } else { text::tidy(text) };
        let skip = (!text::has_words(&text)).then_some(if is_oversize { Skip::BadRecord } else { Skip::NoText });
        self.context.posts.set(self.context.posts.get() + 1);
        self.drafts.push_mut(Draft { text, stamp, own_zone: false, skip, author, file: self.files.len() })
    }

    pub fn skip(&mut self, why: Skip) {
        let count = self.skipped.entry(why).or_default();
        *count += 1;
        if (why, *count) == (Skip::BadRecord, 1) {
            let file = self.files.last().cloned().unwrap_or_default();
            self.notices.push(Notice::FirstBadRecord { file, line: self.line });
        }
    }

    /// Skips words that a preview should show as left out.
    pub fn leave_out(&mut self, text: &str, why: Skip) {
        if !text.trim().is_empty() {
            self.keep(text, Stamp::default()).skip = Some(why);
        }
    }

    pub fn author(&mut self, name: &str) -> Option<Writer> {
        self.author_with_id(name, name)
    }

    pub fn author_with_id(&mut self, id: &str, name: &str) -> Option<Writer> {
        let index = self.author_at.get(id).copied().unwrap_or_else(|| {
            self.author_at.insert(id.to_owned(), self.authors.len());
            self.authors.push((id.to_owned(), name.trim().to_owned()));
            self.authors.len() - 1
        });
        Some(Writer(index))
    }

    /// Reads a time. One that makes no sense leaves its post undated, and the receipt says so.
    pub fn stamp(&mut self, written: &str) -> Stamp {
        match Stamp::parse(written) {
            Some(stamp) => self.witness(stamp, written),
            None if written.trim().is_empty() => Stamp::default(),
            None => self.unread(written),
        }
    }

    /// Reads a date and a time of day from separate cells. The date may carry a midnight of its own.
    pub fn stamp_parts(&mut self, date: &str, clock: &str) -> Stamp {
        let date = self.stamp(date);
        match (date.day, Stamp::parse_clock(clock)) {
            (Day::Known(_) | Day::Numbers(_), Some(clock)) => Stamp { day: date.day, ..clock },
            _ if date.is_midnight() => date.date_only(),
            _ => date,
        }
    }

    pub fn unread(&mut self, written: &str) -> Stamp {
        self.unread_time.get_or_insert_with(|| text::excerpt(written));
        Stamp { day: Day::Unread, ..Stamp::default() }
    }

    /// Counts a stamp as evidence of the order of the file's dates.
    pub fn witness(&mut self, stamp: Stamp, written: &str) -> Stamp {
        if let Day::Numbers([first, second, _]) = stamp.day
            && self.numeric_days.last() != Some(&stamp.day)
        {
            self.numeric_days.push(stamp.day);
            if first != second && self.ambiguous.is_none() {
                self.ambiguous = Some((self.line, text::excerpt(written)));
            }
        }
        stamp
    }

    pub fn finish(mut self) -> Pasted {
        let author = self.settle_author();
        let order = self.settle_order();
        if self.files.len() > 1 {
            self.mark_copies();
        }
        let (mut posts, mut own_zone, mut left_out, mut unread) = (Vec::new(), Vec::new(), Vec::new(), 0);
        for draft in self.drafts {
            if let Some(why) = draft.skip {
                *self.skipped.entry(why).or_default() += 1;
                left_out.extend((!draft.text.is_empty()).then_some(LeftOut { text: draft.text, why }));
                continue;
            }
            own_zone.extend(draft.own_zone.then_some(posts.len()));
            unread += usize::from(draft.stamp.day == Day::Unread);
            let time = match (draft.stamp.day, order) {
                (Day::Numbers(_), None) => Time::Unknown,
                _ => draft.stamp.time(order.unwrap_or(DateOrder::DayFirst)),
            };
            posts.push(Post { text: draft.text, time });
        }
        if unread > 0 {
            self.notices.push(Notice::TimesNotRead { count: unread, example: self.unread_time.unwrap_or_default() });
        }
        let receipt = Receipt {
            format: self.format,
            files: self.files,
            author: self.owner_name.or(author),
            kept: posts.len(),
            with_hour: posts.iter().filter(|post| post.time.clock().is_some()).count(),
            undated: posts.iter().filter(|post| post.time == Time::Unknown).count(),
            skipped: self.skipped,
            dates: None,
            zone: String::new(),
            notices: self.notices,
        };
        let mut source = Source { receipt, posts, own_zone };
        self.context.zone.apply(&mut source);
        Pasted { source, left_out, question: self.question }
    }

    /// Marks other people's drafts, and gives the name of the person.
    fn settle_author(&mut self) -> Option<String> {
        let mut namesakes: HashMap<&str, usize> = HashMap::new();
        self.authors.iter().for_each(|(_, name)| *namesakes.entry(name).or_default() += 1);
        let label = |(id, name): &(String, String)| match namesakes[&**name] > 1 && id.trim() != name {
            true => format!("{name} ({id})"),
            false => name.clone(),
        };
        let labels: Vec<_> = self.authors.iter().map(label).collect();

        let plain =
            |name: &str| name.split_whitespace().collect::<String>().trim_start_matches(['@', '~']).to_lowercase();
        let wanted: Vec<_> = self.context.options.authors.iter().map(|name| plain(name)).collect();
        let mut chosen: Vec<_> = labels.iter().map(|label| wanted.contains(&plain(label))).collect();
        if !chosen.contains(&true) {
            let is_alone = labels.len() == 1 && wanted.is_empty();
            let is_person = |id| self.owner_id.as_ref().map_or(is_alone, |owner| owner == id);
            chosen = self.authors.iter().map(|(id, _)| is_person(id)).collect();
        }

        let mut authors: Vec<_> = labels.into_iter().map(|name| Author { name, posts: 0 }).collect();
        for draft in self.drafts.iter_mut().filter(|draft| draft.skip.is_none()) {
            if let Some(Writer(index)) = draft.author {
                authors[index].posts += 1;
                draft.skip = (!chosen[index]).then_some(Skip::OtherAuthor);
            }
        }
        let names: Vec<_> =
            authors.iter().zip(chosen).filter(|(_, chosen)| *chosen).map(|(author, _)| &*author.name).collect();
        if !names.is_empty() {
            return Some(names.join(", "));
        }
        if self.owner_id.is_none() && authors.iter().any(|author| author.posts > 0) {
            authors.sort_by_key(|author| Reverse(author.posts));
            self.question.get_or_insert(Question::Author { authors });
        }
        None
    }

    /// `None` while the order is in question.
    fn settle_order(&mut self) -> Option<DateOrder> {
        let choices = stamp::possible_orders(&self.numeric_days, self.format == Format::WhatsApp);
        let given = self.context.options.date_order;
        let fits = |order: &DateOrder| self.numeric_days.iter().all(|day| day.date(*order).is_some());
        let settled = given.filter(fits).or(choices.first().copied().filter(|_| choices.len() == 1)).or(given);
        if settled.is_none() {
            let (line, example) = self.ambiguous.take().unwrap_or_default();
            self.question.get_or_insert(Question::DateOrder { line, example, choices });
        }
        settled
    }

    /// Marks what an earlier file already had. Words that one file has twice at the same time were written twice.
    fn mark_copies(&mut self) {
        // For each text and time: how many are kept, the last file that had it, and how many that file had.
        let mut seen: HashMap<(&str, Time), (usize, usize, usize)> = HashMap::new();
        for Draft { text, stamp, skip, file, .. } in self.drafts.iter_mut().filter(|draft| draft.skip.is_none()) {
            let (kept, last_file, in_file) = seen.entry((text, stamp.time(DateOrder::DayFirst))).or_default();
            *in_file = if last_file == file { *in_file + 1 } else { 1 };
            *last_file = *file;
            *skip = (in_file <= kept).then_some(Skip::Duplicate);
            *kept = (*kept).max(*in_file);
        }
    }
}
