//! The optional pages after the first: what it had no room for.

use tala_core::findings::{Finding, PartOfDay, Share, Topic};

use super::{
    Case, Section, forms, help,
    quotes::{self, QuoteList},
    record,
    topics::WEEKS,
    trend::{Axis, Trend},
};

pub struct Appendix {
    pub title: String,
    /// Where the first page shows only part of the timeline.
    pub timeline: Option<Timeline>,
    pub mentions: Option<Section>,
    pub tables: Vec<Table>,
    pub quotes: Option<QuoteList>,
}

pub struct Timeline {
    pub title: String,
    pub ends: [String; 2],
    pub trends: Vec<(&'static str, Trend)>,
    pub legend: String,
}

/// The first cell of a row names it.
pub struct Table {
    pub title: String,
    pub head: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub note: String,
}

impl Appendix {
    pub fn new(case: Case) -> Self {
        let Case { findings, words, .. } = case;
        let partial = Axis::new(findings, WEEKS).is_some_and(|axis| !axis.shows_all());
        let timeline = Axis::new(findings, i64::MAX).filter(|_| partial).map(|axis| Timeline {
            title: words.text("appendix.timeline"),
            ends: axis.ends(words),
            trends: Topic::all().map(|topic| (words.topic(topic), axis.trend(topic, words))).into(),
            legend: axis.legend(words),
        });
        let mentions = (!findings.mentions.is_empty()).then(|| {
            let lines = [help::dates(case, usize::MAX) + "."].into_iter().chain(help::star_note(case)).collect();
            Section { title: words.text("appendix.mentions"), lines }
        });
        let mut tables = vec![stretches(case), symptoms(case), rhythm(case), sources(case)];
        tables.extend(forms::answers(case).into_iter().map(|(form, answers)| Table {
            title: words.fill("appendix.answers", &[("form", &form)]),
            head: [words.text("appendix.item")].into_iter().chain((1..=answers.len()).map(|n| n.to_string())).collect(),
            rows: vec![[words.text("appendix.answer")].into_iter().chain(answers).collect()],
            note: words.text(if form == "PHQ-9" { "appendix.phq9_note" } else { "appendix.ces_d_note" }),
        }));
        tables.retain(|table| !table.rows.is_empty() || !table.note.is_empty());
        Self { title: words.text("appendix.title"), timeline, mentions, tables, quotes: quotes::by_symptom(case) }
    }
}

fn table(Case { words, .. }: Case, title: &str, head: &[&str], rows: Vec<Vec<String>>) -> Table {
    let head = head.iter().map(|key| words.text(key)).collect();
    Table { title: words.text(title), head, rows, note: String::new() }
}

fn stretches(case @ Case { findings, words, .. }: Case) -> Table {
    let rows = findings.stretches.found().into_iter().flatten().rev().map(|stretch| {
        let (topic, span) = (words.topic(stretch.topic).to_owned(), words.span(stretch.first, stretch.last));
        vec![topic, span, words.share(stretch.during), words.share(stretch.usual)]
    });
    let head = ["topics.topic", "appendix.dates", "appendix.during", "appendix.usual"];
    table(case, "appendix.stretches", &head, rows.collect())
}

fn symptoms(case @ Case { findings, words, .. }: Case) -> Table {
    let counted = findings.totals.tally.counted;
    let rows = findings.totals.symptoms.iter().filter(|_| counted.posts > 0).map(|total| {
        let days = if counted.days > 0 { words.count(total.count.days) } else { "–".into() };
        let (name, group) = (words.symptom(total.symptom), words.group(total.symptom.group()));
        vec![name.into(), group.into(), words.share(Share { flagged: total.count, counted }), days]
    });
    let head = ["appendix.symptom", "topics.topic", "topics.all", "appendix.days"];
    table(case, "appendix.symptoms", &head, rows.collect())
}

fn rhythm(case @ Case { findings, words, .. }: Case) -> Table {
    let (rows, note) = match &findings.rhythm {
        Finding::NotEnough(few) => (Vec::new(), words.not_enough("few.say", *few)),
        Finding::Found(rhythm) => {
            let rows = PartOfDay::ALL.into_iter().zip(rhythm.parts).map(|(part, slot)| {
                let hours = format!("{} – {}", words.hour(part.hours().start), words.hour(part.hours().end));
                let share = words.percent(f64::from(slot.posts) / f64::from(rhythm.total.posts));
                let posts = format!("{} ({share})", words.count(slot.posts));
                vec![words.part_of_day(part).into(), hours, posts, words.count(slot.flagged)]
            });
            (rows.collect(), words.text("appendix.rhythm_note"))
        }
    };
    let head = ["appendix.part", "appendix.hours", "appendix.posts", "appendix.flagged"];
    Table { note, ..table(case, "appendix.rhythm", &head, rows) }
}

fn sources(case @ Case { review, words, .. }: Case) -> Table {
    let rows = review.receipts.iter().map(|receipt| {
        let skipped = receipt.skipped.iter().map(|(&why, &n)| format!("{} {}", words.skip(why), words.number(n)));
        vec![
            record::source(words, receipt.format),
            receipt.dates.map_or("–".into(), |(first, last)| words.span(first, last)),
            words.number(receipt.kept),
            Vec::from_iter(skipped).join(" · "),
        ]
    });
    let head = ["appendix.source", "appendix.dates", "appendix.posts", "appendix.skipped"];
    table(case, "appendix.sources", &head, rows.collect())
}
