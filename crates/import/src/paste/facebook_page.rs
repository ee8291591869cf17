//! Text copied off a page of Facebook: a name, a time, the words, counts and buttons, and then friends' comments.

use chrono::NaiveDateTime;
use tala_core::import::{Format, Skip};

use super::page;
use crate::collector::Collector;
use crate::stamp::Stamp;

/// The buttons under a post, in English and Filipino.
const BUTTONS: [&str; 11] = [
    "Like",
    "Comment",
    "Share",
    "Send",
    "Reply",
    "All reactions:",
    "I-like",
    "Magkomento",
    "I-share",
    "Ibahagi",
    "Tumugon",
];
const LABELS: [&str; 10] = [
    "·",
    "Facebook",
    "Follow",
    "Sponsored",
    "Edited",
    "See translation",
    "See less",
    "Join",
    "Online status indicator",
    "Active",
];
const CUT_SHORT: [&str; 3] = ["See more", "See More", "Tumingin pa"];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Words,
    Blank,
    Label,
    /// The time of a post, or what stands beside it.
    Time(Stamp),
    /// The start of what is under a post.
    Button,
}

/// Whether the lines are such a page. If not, nothing is collected.
pub fn read(lines: &[&str], out: &mut Collector) -> bool {
    let is_sign = |line: &&&str| {
        is_button(line.trim()) || line.starts_with("Shared with ") || matches!(line.trim(), "·" | "Facebook")
    };
    if lines.iter().filter(is_sign).count() < 2 {
        return false;
    }
    let kinds = kinds(lines, out.context.now.naive_local());
    let is_filler = |at: &usize| matches!(kinds[*at], Kind::Blank | Kind::Label);
    // The line of each name, and of the time under it.
    let headers: Vec<_> = (0..lines.len())
        .filter(|&at| matches!(kinds[at], Kind::Time(_)))
        .filter_map(|time| {
            Some(((0..time).rev().find(|at| !is_filler(at)).filter(|&at| kinds[at] == Kind::Words)?, time))
        })
        .collect();
    let Some(&(first, _)) = headers.first() else { return false };

    out.format = Format::FacebookPage;
    out.leave_out(&lines[..first].join("\n"), Skip::System);
    let mut cut_short = 0;
    for (index, &(name, time)) in headers.iter().enumerate() {
        let end = headers.get(index + 1).map_or(lines.len(), |&(next, _)| next);
        let mut under = (time..end).find(|&at| kinds[at] == Kind::Button).unwrap_or(end);
        while under < end
            && (is_filler(&(under - 1)) || (page::is_count(lines[under - 1]) && kinds[under - 1] == Kind::Words))
        {
            under -= 1;
        }
        let (words, labels): (Vec<_>, Vec<_>) =
            (name + 1..under).partition(|&at| matches!(kinds[at], Kind::Words | Kind::Blank));
        let words = words.into_iter().map(|at| lines[at]).collect::<Vec<_>>().join("\n");
        let shortened = CUT_SHORT.iter().find_map(|mark| words.trim_end().strip_suffix(mark));
        cut_short += usize::from(shortened.is_some());

        let Kind::Time(stamp) = kinds[time] else { continue };
        let (author, stamp) = (out.author(author(lines[name].trim())), out.witness(stamp, lines[time]));
        out.keep_by(author, shortened.unwrap_or(&words), stamp);
        let debris = [name].into_iter().chain(labels).chain(under..end).map(|at| lines[at]);
        out.leave_out(&debris.collect::<Vec<_>>().join("\n"), Skip::System);
    }
    page::note_cut_short(cut_short, out);
    true
}

fn is_button(line: &str) -> bool {
    let is_tally = line.split_once(' ').is_some_and(|(count, what)| {
        page::is_count(count) && matches!(what.to_ascii_lowercase().trim_end_matches('s'), "comment" | "share")
    });
    is_tally
        || BUTTONS.contains(&line)
        || ["Write a comment", "Write a public comment", "Comment as "].iter().any(|it| line.starts_with(it))
}

fn kinds(lines: &[&str], now: NaiveDateTime) -> Vec<Kind> {
    // Facebook hides some times from copiers by scrambling them into a letter a line.
    const SCRAMBLED: usize = 6;
    let kind = |line: &&str| match line.trim() {
        "" => Kind::Blank,
        line if is_button(line) => Kind::Button,
        line if LABELS.contains(&line) => Kind::Label,
        line if line.starts_with("Shared with ") && line.len() < 50 => Kind::Time(Stamp::default()),
        line => page::time(line, now).map_or(Kind::Words, Kind::Time),
    };
    let mut kinds: Vec<_> = lines.iter().map(kind).collect();

    let is_letter = |line: &str| line.trim().chars().count() <= 1;
    let mut at = 0;
    for run in lines.chunk_by(|a, b| is_letter(a) && is_letter(b)) {
        if run.iter().filter(|line| line.contains(char::is_alphabetic)).count() >= SCRAMBLED {
            kinds[at..at + run.len()].fill(Kind::Time(Stamp::default()));
        }
        at += run.len();
    }

    // A comment has its time under its words, just above Like and Reply.
    let mut buttons_below = [""; 2];
    for (kind, line) in kinds.iter_mut().zip(lines).rev().filter(|(kind, _)| !matches!(kind, Kind::Blank | Kind::Label))
    {
        if matches!(kind, Kind::Time(_)) && buttons_below.iter().any(|button| matches!(*button, "Reply" | "Tumugon")) {
            *kind = Kind::Button;
        }
        buttons_below = if *kind == Kind::Button { [line.trim(), buttons_below[0]] } else { [""; 2] };
    }
    kinds
}

/// `Ana Demo is feeling sad.` is a name and then Facebook's sentence.
fn author(line: &str) -> &str {
    const VERBS: [&str; 6] = [" is ", " was ", " shared ", " updated ", " added ", " ay "];
    &line[..VERBS.iter().filter_map(|verb| line.find(verb)).min().unwrap_or(line.len())]
}
