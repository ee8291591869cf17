//! The PHQ-9 and the CES-D. The English wording is the validated one, so it always shows.

use leptos::prelude::*;
use tala_core::questionnaire::{Answer, CesD, Item9, Phq9};
use tala_locale::Language;

use super::next_step;
use crate::{
    parts::{help, score},
    state::STATE,
    text::{english, language, t},
    ui::*,
};

pub fn view() -> Vec<AnyView> {
    let (phq9, ces_d) = (RwSignal::new(true), RwSignal::new(STATE.ces_d.get_untracked() != CesD::default()));
    let form = |name, note, open: RwSignal<bool>, content: fn() -> Vec<AnyView>| {
        let head = toggle("group-head", all([span("name", name), span("muted", t(note))]), open);
        let content = show(move || open.get(), move || block("stack", content()));
        view! { <section class="card" aria-label=name><h2>{head}</h2>{content}</section> }.into_any()
    };
    vec![
        title(t("forms.title")),
        p("lede", t("forms.lede")),
        when(language() != Language::En, || p("note", t("forms.aid"))),
        form("PHQ-9", "forms.phq9_note", phq9, phq9_form),
        // Closing the form must not take its help away.
        show(move || !phq9.get(), item_9_help),
        form("CES-D", "forms.ces_d_note", ces_d, ces_d_form),
        next_step::view(),
    ]
}

fn phq9_form() -> Vec<AnyView> {
    let form = STATE.phq9;
    let items = (0..9).map(|index| {
        let set = move |answer| {
            form.write().answers[index] = answer;
            if form.get_untracked().score().item_9 == Item9::AboveZero {
                STATE.concern.write().item_9 = true;
            }
        };
        let value = memo(move || form.read().answers[index]);
        question(Some(index + 1), format!("phq9.{}", index + 1), |n| format!("often.{n}"), value, Box::new(set))
    });
    let difficulty = question(
        None,
        "phq9.difficulty".into(),
        |n| format!("difficult.{n}"),
        memo(move || form.read().difficulty),
        Box::new(move |answer| form.write().difficulty = answer),
    );
    vec![
        block("strong", vec![wording("phq9.lead")]),
        all(items),
        announced("status", item_9_help()),
        difficulty,
        result(
            move || form.read().answers.iter().all(Option::is_some),
            move || score::phq9(&form.read()),
            move || form.set(Phq9::default()),
        ),
        p("muted", t("forms.phq9_credit")),
    ]
}

fn item_9_help() -> AnyView {
    show(|| STATE.concern.get().item_9, || help::panel(t("help.item_9_heading"), t("help.item_9")))
}

fn ces_d_form() -> Vec<AnyView> {
    let form = STATE.ces_d;
    let items = (0..20).map(|index| {
        let value = memo(move || form.read().answers[index]);
        let set = Box::new(move |answer| form.write().answers[index] = answer);
        question(Some(index + 1), format!("cesd.{}", index + 1), |n| format!("week.{n}"), value, set)
    });
    vec![
        block("strong", vec![wording("cesd.lead")]),
        all(items),
        result(
            move || form.read().answers.iter().all(Option::is_some),
            move || score::ces_d(&form.read()),
            move || form.set(CesD::default()),
        ),
        p("muted", t("forms.ces_d_credit")),
    ]
}

/// The score shows when the form is complete, or sooner if it is asked for.
fn result(
    is_complete: impl Fn() -> bool + Send + Sync + 'static,
    score: impl Fn() -> AnyView + Send + Sync + 'static,
    reset: impl Fn() + 'static,
) -> AnyView {
    let asked = RwSignal::new(false);
    let again = move || {
        asked.set(false);
        reset();
    };
    all([
        block(
            "actions",
            vec![
                button("secondary", t("forms.see_score"), move || asked.set(true)),
                button("link", t("forms.again"), again),
            ],
        ),
        announced("status", live(move || when(asked.get() || is_complete(), &score))),
    ])
}

/// The English, with a translation under it as an aid.
fn wording(key: &str) -> AnyView {
    let validated = view! { <span lang="en">{english(key)}</span> }.into_any();
    all([validated, when(language() != Language::En, || span("aid", t(key)))])
}

fn question(
    number: Option<usize>,
    key: String,
    label: fn(u8) -> String,
    value: Memo<Option<Answer>>,
    set: Box<dyn Fn(Option<Answer>)>,
) -> AnyView {
    let set = std::rc::Rc::new(set);
    let choices = Vec::from(Answer::ALL.map(|answer| {
        let (set, checked) = (set.clone(), move || value.get() == Some(answer));
        view! {
            <label>
                <input type="radio" name=key.clone() autocomplete="off" prop:checked=checked on:change=move |_| set(Some(answer)) />
                <span>{wording(&label(answer.into()))}</span>
            </label>
        }
    }));
    let number = number.map(|number| format!("{number}. ")).unwrap_or_default();
    view! { <fieldset class="item"><legend>{number}{wording(&key)}</legend><div class="choices">{choices}</div></fieldset> }
        .into_any()
}
