//! A list of posts, and one post with its flags. Nothing else shows a scored post's words, so that the fold on
//! mentions of death or self-harm holds everywhere.

use leptos::prelude::*;
use tala_core::{Evidence, Status, Symptom, Time, Unread, findings::SymptomSet};

use super::why;
use crate::{
    state::{Decisions, Row, STATE, Stage},
    text::{language, t, tn},
    ui::*,
};

/// A list shows one page at a time, however many posts it has.
const PAGE: usize = 10;
/// The characters of a long post that show at first.
const START: usize = 320;
/// How many more each press shows. Laying out megabytes at once would hold up the page.
const MORE: usize = 20_000;

pub fn list(rows: Memo<Vec<Row>>) -> AnyView {
    let wanted = RwSignal::new(0);
    let pages = memo(move || rows.read().len().div_ceil(PAGE));
    let page = move || wanted.get().min(pages.get().saturating_sub(1));
    let shown = move || Vec::from_iter(rows.read().iter().skip(page() * PAGE).take(PAGE).cloned());
    let top = NodeRef::<leptos::html::Ul>::new();
    let turn = move |label, step: isize| {
        button("secondary", t(label), move || {
            wanted.set(untrack(page).saturating_add_signed(step).min(pages.get_untracked().saturating_sub(1)));
            top.get_untracked().inspect(|top| drop(top.focus())).inspect(|top| top.scroll_into_view());
        })
    };
    let pager = move || {
        let place = tn("post.page", page() + 1, &[("pages", &language().number(pages.get()))]);
        block(
            "pager",
            vec![
                when(page() > 0, || turn("post.previous", -1)),
                span("muted", place),
                when(page() + 1 < pages.get(), || turn("post.next", 1)),
            ],
        )
    };
    all([
        view! {
            <ul class="posts" tabindex="-1" node_ref=top>
                <For each=shown key=|row| row.id children=|row| item(card(row)) />
            </ul>
        }
        .into_any(),
        live(move || when(pages.get() > 1, pager)),
    ])
}

fn card(row: Row) -> AnyView {
    let (time, row) = (row.time, StoredValue::new(row));
    let (unfolded, length) = (RwSignal::new(false), RwSignal::new(START));
    let state = memo(move || {
        STATE.reading.corrected.track();
        row.with_value(|row| (row.decisions(), row.is_sensitive()))
    });
    let is_sensitive = move || state.get().1;
    let is_removed = memo(move || {
        STATE.reading.corrected.track();
        row.read_value().is_removed()
    });
    let is_shown = memo(move || !is_removed.get() && (unfolded.get() || !is_sensitive()));

    let text = move || {
        let row = row.read_value();
        let cut = row.text().char_indices().nth(length.get()).map(|(end, _)| end);
        let shown = cut.map_or_else(|| row.text().into(), |end| format!("{}…", &row.text()[..end]));
        let (label, next) = if cut.is_some() { ("post.more", length.get() + MORE) } else { ("post.less", START) };
        let more = || button("link", t(label), move || length.set(next));
        all([words("", vec![plain(shown)]), when(cut.is_some() || length.get() > START, more)])
    };
    let unfold = move || {
        let label = live(move || plain(t(if unfolded.get() { "post.hide" } else { "post.show" })));
        block("folded", vec![span("", t("post.folded")), toggle("link opens", label, unfolded)])
    };
    // Only an added flag changes the list, so the others keep their focus and their explanations.
    let flags = move || {
        keyed(
            move || flags(&row.read_value(), state.get().0),
            move |flags| all(flags.into_iter().map(|flag| flag_view(row, flag, state, is_shown))),
        )
    };
    let content = vec![
        // Whether a mention of death or self-harm has a date matters, so that one says even that it has none.
        show(move || time != Time::Unknown || is_sensitive(), move || p("when", language().time(time))),
        show(move || is_sensitive() && !is_removed.get(), unfold),
        live(move || when(is_shown.get(), text)),
        match untrack(|| STATE.counselor.stage()) {
            Stage::Consent => live(move || removal(row, is_removed.get())),
            _ => all([unread(&row.read_value()), flags(), add(row)]),
        },
    ];
    view! { <div class="post" class:sensitive=is_sensitive>{content}</div> }.into_any()
}

/// What a client has in place of the flags, before consent. The button stays in place, and so keeps the focus.
fn removal(row: StoredValue<Row>, is_removed: bool) -> AnyView {
    let label = t(if is_removed { "consent.put_back" } else { "consent.remove" });
    let flip = button("link", label, move || STATE.reading.remove(&[row.get_value()], !is_removed));
    block("flag-line", vec![flip, when(is_removed, || span("muted", t("consent.is_removed")))])
}

fn unread(row: &Row) -> AnyView {
    let Some(result) = row.result() else { return nothing() };
    match result.reason {
        Some(Unread::NoWords) => p("muted", t("post.no_words")),
        Some(Unread::Language) if result.flagged => p("muted", t("post.partly_read")),
        Some(Unread::Language) => p("muted", t("post.other_language")),
        None => when(result.status == Status::Unsure && result.unsure.is_empty(), || p("muted", t("post.unsure"))),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Raised {
    Sure,
    Unsure,
    ByUser,
}

#[derive(Clone, PartialEq)]
struct Flag {
    symptom: Symptom,
    raised: Raised,
    passages: Vec<String>,
}

fn flags(row: &Row, decisions: Decisions) -> Vec<Flag> {
    let Some(result) = row.result() else { return Vec::new() };
    let sure = result.symptoms.iter().map(|&symptom| (symptom, Raised::Sure));
    let unsure = result.unsure.iter().map(|evidence| (evidence.symptom, Raised::Unsure));
    let added = decisions.added.iter().map(|symptom| (symptom, Raised::ByUser));
    let mut flags: Vec<Flag> = Vec::new();
    for (symptom, raised) in sure.chain(unsure).chain(added) {
        if flags.iter().all(|flag| flag.symptom != symptom) {
            let evidence = result.evidence.iter().chain(&result.unsure).filter(|found| found.symptom == symptom);
            flags.push(Flag {
                symptom,
                raised,
                passages: evidence.take(PAGE).map(|Evidence { passage, .. }| passage.clone()).collect(),
            });
        }
    }
    flags
}

fn flag_view(row: StoredValue<Row>, flag: Flag, state: Memo<(Decisions, bool)>, is_shown: Memo<bool>) -> AnyView {
    let Flag { symptom, raised, mut passages } = flag;
    let name = language().symptom(symptom);
    // `set` is the one set of decisions that is to hold the symptom, if any is.
    let act = move |label, set: Option<fn(&mut Decisions) -> &mut SymptomSet>| {
        let correct = move || {
            STATE.reading.correct(&row.get_value(), |decisions| {
                let Decisions { dismissed, added, confirmed } = decisions;
                [dismissed, added, confirmed].into_iter().for_each(|set| set.remove(symptom));
                set.inspect(|set| set(decisions).insert(symptom));
            });
        };
        button_with("link", all([plain(t(label)), span("unseen", format!(": {name}"))]), Box::new(correct))
    };
    let standing = move || match state.get().0 {
        decisions if decisions.added.contains(symptom) => ("chip", "flag.added"),
        decisions if decisions.dismissed.contains(symptom) => ("chip dismissed", "flag.dismissed"),
        decisions if decisions.confirmed.contains(symptom) && raised == Raised::Sure => ("chip", "quotes.confirmed"),
        _ if raised == Raised::Unsure => ("chip unsure", "flag.unsure"),
        _ => ("chip", ""),
    };
    let label = move || {
        let (class, note) = standing();
        block("grow", vec![span(class, name), when(!note.is_empty(), || span("muted", t(note)))])
    };
    // Buttons stay in place as the flag changes, and so keep the focus.
    let buttons = move || {
        let Decisions { dismissed, added, confirmed } = state.get().0;
        let [dismissed, added, confirmed] = [dismissed, added, confirmed].map(|set| set.contains(symptom));
        let undo = || act("flag.undo", None);
        let is_undone = dismissed || (added && raised != Raised::Unsure);
        let first = if is_undone { undo() } else { act("flag.dismiss", Some(|decisions| &mut decisions.dismissed)) };
        let second = match raised {
            _ if is_undone => nothing(),
            Raised::Unsure if added => undo(),
            Raised::Unsure => act("flag.confirm", Some(|decisions| &mut decisions.added)),
            _ if !STATE.counselor.is_on.get() => nothing(),
            _ if confirmed => undo(),
            _ => act("quotes.confirm", Some(|decisions| &mut decisions.confirmed)),
        };
        all([first, second])
    };

    let (asked, explained) = (RwSignal::new(false), StoredValue::new(passages.first().cloned()));
    let can_explain = move || explained.read_value().is_some() && !state.get().1;
    let ask = move || toggle("link", all([plain(t("flag.why")), span("unseen", format!(" {name}"))]), asked);
    passages.retain(|passage| passage != row.read_value().text().trim() || passage.chars().count() > START);
    let quotes = move || all(passages.iter().map(|passage| words("passage", vec![plain(passage)])));
    block(
        "flag",
        vec![
            block("flag-line", vec![live(label), block("flag-actions", vec![live(buttons), show(can_explain, ask)])]),
            show(move || is_shown.get(), quotes),
            show(
                move || asked.get() && can_explain(),
                move || why::explain(explained.get_value().unwrap_or_default(), symptom.group()),
            ),
        ],
    )
}

fn add(row: StoredValue<Row>) -> AnyView {
    fold(t("flag.add"), move || {
        let chosen = RwSignal::new(Symptom::ALL[0].name().to_owned());
        let options = Symptom::ALL.map(|symptom| (symptom.name().into(), language().symptom(symptom).into()));
        let add = move || {
            if let Ok(symptom) = chosen.get_untracked().parse() {
                STATE.reading.correct(&row.get_value(), |decisions| decisions.added.insert(symptom));
            }
        };
        block(
            "fields",
            vec![
                select(t("flag.which"), options.into(), move || chosen.get(), move |name| chosen.set(name)),
                button("secondary", t("flag.add_it"), add),
            ],
        )
    })
}
