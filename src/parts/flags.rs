//! A post's flags, and the ways to correct them.

use leptos::prelude::*;
use tala_core::{Evidence, Symptom, findings::SymptomSet};

use super::{post, why};
use crate::{
    state::{Decisions, Row, STATE},
    text::{language, t},
    ui::*,
};

const MOST_PASSAGES: usize = 10;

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

/// `state` is the post's decisions and whether it is sensitive. Its words are quoted only while it `is_shown`.
pub fn view(row: StoredValue<Row>, state: Memo<(Decisions, bool)>, is_shown: Memo<bool>) -> AnyView {
    // Only an added flag changes the list, so the others keep their focus and their explanations.
    keyed(
        move || of(&row.read_value(), state.get().0),
        move |flags| all(flags.into_iter().map(|flag| flag_view(row, flag, state, is_shown))),
    )
}

fn of(row: &Row, decisions: Decisions) -> Vec<Flag> {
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
                passages: evidence.take(MOST_PASSAGES).map(|Evidence { passage, .. }| passage.clone()).collect(),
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
    passages.retain(|passage| passage != row.read_value().text().trim() || passage.chars().count() > post::START);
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

pub fn add(row: StoredValue<Row>) -> AnyView {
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
