//! Mentions of death or self-harm by date, the counselor's prompts, and the crisis lines. Never a level of risk.

use tala_core::{
    Symptom,
    crisis::{AS_OF, Line},
    findings::Mention,
    questionnaire::Item9,
    review::Quotes,
};

use super::Case;

/// Days listed on the first page. The appendix has them all.
const MOST_DAYS: usize = 8;

pub struct Help {
    pub title: String,
    pub found: Vec<String>,
    /// Where there is a mention, even a dismissed one, or item 9 is above zero.
    pub prompts: Option<String>,
    pub lines: String,
    pub as_of: Option<String>,
}

impl Help {
    pub fn new(case: Case) -> Self {
        let Case { review, findings, visits, options, words, .. } = case;
        let mut found = Vec::new();
        if review.phq9.is_some_and(|form| form.score().item_9 == Item9::AboveZero) {
            found.push(words.text("help.item_9"));
        }
        let ever = review.posts.iter().filter(|post| post.may_mention_suicide()).count();
        let dismissed = (ever - findings.mentions.len()) as u32;
        if findings.mentions.is_empty() {
            found.push(words.if_any("help.all_dismissed", dismissed).unwrap_or(words.text("help.none")));
        } else {
            let dates = dates(case, MOST_DAYS);
            found.push(words.plural("help.found", findings.mentions.len() as u32, &[("dates", &dates)]));
            found.extend(star_note(case));
            let confirmed = findings.mentions.iter().map(|mention| review.posts[mention.index].confirmed);
            let confirmed = confirmed.filter(|confirmed| confirmed.contains(Symptom::Suicidal)).count();
            found.extend(words.if_any("help.confirmed", confirmed as u32));
            found.extend(visits.and_then(|visits| words.if_any("help.since", visits.mentions_since as u32)));
            found.push(words.text(if options.quotes == Quotes::All { "help.attached" } else { "help.withheld" }));
            found.push(words.text("help.caution"));
            found.extend(words.if_any("help.dismissed", dismissed));
        }

        let line = |&Line { name, call, text }: &Line| {
            let text = text.map(|number| words.fill("help.text", &[("number", &number)])).unwrap_or_default();
            format!("{name} {}{text}.", call.join(", "))
        };
        let lines = Vec::from_iter(options.country.lines().iter().map(line)).join(" ");
        let emergency = options.country.emergency().join(", ");
        let known = !lines.is_empty();
        Self {
            title: words.symptom(Symptom::Suicidal).to_owned(),
            found,
            prompts: review.brings_help_forward().then(|| words.text("help.prompts")),
            lines: match known {
                true => words.fill("help.lines", &[("lines", &lines), ("emergency", &emergency)]),
                false => words.text("help.elsewhere"),
            },
            as_of: known.then(|| words.fill("help.as_of", &[("date", &words.date(AS_OF))])),
        }
    }
}

/// The newest `most` days that have a mention, and then how many mentions are older or undated.
pub fn dates(Case { findings, words, .. }: Case, most: usize) -> String {
    let (dated, undated) = findings.mentions.split_at(findings.mentions.partition_point(|one| one.date.is_some()));
    let days = Vec::from_iter(dated.chunk_by(|a, b| a.date == b.date).take(most));
    let older = &dated[days.iter().map(|day| day.len()).sum()..];
    let days = days.into_iter().filter_map(|day| {
        let times = if day.len() > 1 { format!(" ×{}", day.len()) } else { String::new() };
        Some(format!("{}{times}{}", words.date(day[0].date?), stars(day)).replace(' ', "\u{a0}"))
    });
    let rest = [("help.older", older), ("help.undated", undated)];
    let rest = rest.into_iter().filter_map(|(key, some)| Some(words.if_any(key, some.len() as u32)? + &stars(some)));
    Vec::from_iter(days.chain(rest)).join("; ")
}

/// What the stars in [`dates`] mean, where there are any.
pub fn star_note(Case { findings, words, .. }: Case) -> Option<String> {
    words.if_any("help.unsure", unsure(&findings.mentions) as u32)
}

/// Every unsure mention is starred, so that the rest add up to the table's count.
fn stars(mentions: &[Mention]) -> String {
    match unsure(mentions) {
        0 => String::new(),
        all if all == mentions.len() => "*".into(),
        some => format!(" ({some}*)"),
    }
}

fn unsure(mentions: &[Mention]) -> usize {
    mentions.iter().filter(|mention| mention.unsure).count()
}
