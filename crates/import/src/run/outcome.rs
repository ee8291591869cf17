//! What an import says at its end: a source, a question or a failure for everything that was brought.

use tala_core::import::{Ask, Fault, Format, Notice, Outcome, Question, Receipt, Skip};

use super::{Reading, Run};

impl Run<'_> {
    pub(super) fn finish(mut self) -> Outcome {
        let mut outcome = Outcome::default();
        let mut empty = Vec::new();
        // The origins of each source.
        let mut made_from = Vec::new();
        for Reading { platform, mut out, origins, private_files } in self.readings {
            self.platforms[platform].finish(&mut out);
            let first = origins.first().map_or("", |&first| &self.origins[first].name);
            let file = if let [only] = &out.files[..] { only.clone() } else { first.to_owned() };
            let read = out.finish();
            let mut source = read.source;
            if let Some(question) = read.question {
                outcome.questions.push(Ask { file, question });
            } else if source.posts.is_empty() {
                empty.push((file, source, origins, private_files));
                continue;
            } else {
                source
                    .receipt
                    .notices
                    .extend((private_files > 0).then_some(Notice::PrivateFiles { count: private_files }));
                for &origin in &origins {
                    source.receipt.notices.extend(std::mem::take(&mut self.origins[origin].unread).notice());
                }
                outcome.sources.push(source);
                made_from.push(origins.clone());
            }
            origins.iter().for_each(|&origin| self.origins[origin].is_answered = true);
        }

        for (file, source, origins, count) in empty {
            let sibling = made_from.iter().position(|others| !others.is_disjoint(&origins));
            let holds_private = count > 0 || source.receipt.skipped.contains_key(&Skip::Private);
            match sibling {
                Some(index) if count > 0 => outcome.sources[index].receipt.notices.push(Notice::PrivateFiles { count }),
                _ if origins.iter().any(|&origin| self.origins[origin].is_answered) => {}
                _ if holds_private => outcome.questions.push(Ask { file, question: Question::PrivateMessages }),
                _ => {
                    let Receipt { format, skipped, .. } = source.receipt;
                    self.failures.push(Fault::NoPosts { format, skipped }.of(file));
                }
            }
        }

        // Meta splits an export over several zips, and some hold only media.
        let is_meta =
            |format| matches!(format, Format::Facebook | Format::Messenger | Format::Instagram | Format::Threads);
        let has_meta = outcome.sources.iter().any(|source| is_meta(source.receipt.format));
        for origin in self.origins.into_iter().filter(|origin| !origin.is_claimed && !origin.is_answered) {
            let nested = origin.has_archive.then_some(Fault::NestedArchive);
            let nothing = (origin.has_text || !has_meta).then_some(Fault::NothingInside);
            self.failures.extend(origin.excuse.or(nested).or(nothing).map(|fault| fault.of(origin.name)));
        }
        Outcome { failures: self.failures, ..outcome }
    }
}
