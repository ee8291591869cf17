//! The times of a source, and the order that its dates are in.

use tala_core::import::{DateOrder, Format, Question};

use super::Collector;
use crate::stamp::{self, Day, Stamp};
use crate::text;

impl Collector<'_> {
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

    /// Counts a stamp as evidence of the order of the file's dates, or as one that could not be read.
    pub fn witness(&mut self, stamp: Stamp, written: &str) -> Stamp {
        if stamp.day == Day::Unread {
            return self.unread(written);
        }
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

    /// `None` while the order is in question.
    pub(super) fn settle_order(&mut self) -> Option<DateOrder> {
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
}
