//! Gathers what a reader finds, then settles the author and the dates, and writes the receipt.

mod authors;
mod dates;

use std::collections::{BTreeMap, HashMap};

use tala_core::import::{
    DateOrder, Fault, Format, LeftOut, MAX_POSTS, MAX_RECORD_BYTES, Notice, Pasted, Question, Receipt, Skip, Source,
};
use tala_core::{Post, Time};

pub use self::authors::Writer;
use crate::context::Context;
use crate::stamp::{Day, Stamp};
use crate::text;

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
