//! Who wrote in a source, and which of them is the person.

use std::cmp::Reverse;
use std::collections::HashMap;

use tala_core::import::{Author, Format, Question, Skip};

use super::Collector;

/// One of the authors of a file.
#[derive(Clone, Copy)]
pub struct Writer(usize);

impl Collector<'_> {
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

    /// Marks other people's drafts, and gives the name of the person.
    pub(super) fn settle_author(&mut self) -> Option<String> {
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
            // WhatsApp names a chat for the other person, who may be the only one to have written.
            let is_other = |name| self.format == Format::WhatsApp && self.files.iter().any(|file| file.contains(name));
            let is_alone = wanted.is_empty() && matches!(&labels[..], [only] if !is_other(only));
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
}
