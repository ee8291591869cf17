//! What an import needs to be told before it can go on.

use std::rc::Rc;

use leptos::prelude::*;
use tala_core::import::{Column, DateOrder, Options, Question};

use crate::{
    text::{t, tf, tn},
    ui::*,
};

pub type Answer = Rc<dyn Fn(&mut Options)>;

/// More choices than this go in a list, not on buttons.
const MOST_BUTTONS: usize = 8;
/// A column's example may be a post that nothing has checked for death or self-harm, so only its start shows.
const EXAMPLE_WORDS: usize = 3;

fn choice(label: impl Into<String>, answer: impl Fn(&mut Options) + 'static) -> (String, Answer) {
    (label.into(), Rc::new(answer))
}

fn columns(columns: &[Column], list: fn(&mut Options) -> &mut Vec<String>) -> Vec<(String, Answer)> {
    Vec::from_iter(columns.iter().cloned().map(|Column { name, example }| {
        let gap = example.char_indices().filter(|(_, letter)| letter.is_whitespace()).nth(EXAMPLE_WORDS - 1);
        let (start, more) = gap.map_or((&*example, ""), |(end, _)| (&example[..end], "…"));
        choice(format!("{name}: {start}{more}"), move |options| list(options).push(name.clone()))
    }))
}

fn choices(question: &Question) -> (String, Vec<(String, Answer)>) {
    match question {
        Question::Author { authors } => {
            let authors = authors.iter().cloned().map(|author| {
                let label = format!("{} ({})", author.name, tn("count.posts", author.posts, &[]));
                choice(label, move |options| options.authors.push(author.name.clone()))
            });
            (t("ask.author").into(), authors.collect())
        }
        Question::TextColumn { columns: found } => {
            (t("ask.text_column").into(), columns(found, |options| &mut options.text_columns))
        }
        Question::TimeColumn { columns: found } => {
            let names = Vec::from_iter(found.iter().map(|column| column.name.clone()));
            let mut choices = columns(found, |options| &mut options.time_columns);
            choices.push(choice(t("ask.no_time_column"), move |options| options.ignored_columns.extend(names.clone())));
            (t("ask.time_column").into(), choices)
        }
        Question::DateOrder { example, choices, .. } => {
            let orders = choices.iter().map(|&order| {
                let label = t(match order {
                    DateOrder::DayFirst => "ask.day_first",
                    DateOrder::MonthFirst => "ask.month_first",
                    DateOrder::YearFirst => "ask.year_first",
                });
                choice(label, move |options| options.date_order = Some(order))
            });
            (tf("ask.date_order", &[("example", example)]), orders.collect())
        }
        Question::PrivateMessages => {
            (t("ask.private").into(), vec![choice(t("ask.read_private"), |options| options.private_messages = true)])
        }
    }
}

pub fn ask(question: &Question, answer: impl Fn(Answer) + 'static) -> AnyView {
    let ((prompt, choices), answer) = (choices(question), Rc::new(answer));
    let choices = if choices.len() <= MOST_BUTTONS {
        Vec::from_iter(choices.into_iter().map(|(label, choice)| {
            let answer = answer.clone();
            button("secondary", label, move || answer(choice.clone()))
        }))
    } else {
        let (labels, chosen) = (Vec::from_iter(choices.iter().map(|(label, _)| label.as_str())), RwSignal::new(0));
        vec![
            crate::ui::choice(t("ask.choose"), &labels, chosen),
            button("secondary", t("ask.use"), move || answer(choices[chosen.get_untracked()].1.clone())),
        ]
    };
    view! { <fieldset class="question" translate="no"><legend>{prompt}</legend>{block("fields", choices)}</fieldset> }
        .into_any()
}
