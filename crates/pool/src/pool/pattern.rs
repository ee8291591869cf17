//! The experimental pattern, on whichever worker is at hand.

use std::pin::pin;

use js_sys::Array;
use tala_core::{
    Post,
    messages::Backend,
    pattern::{self, Pattern, Withheld},
};

use super::{Pool, Seat};
use crate::{Error, parse};

impl Pool {
    /// `posts` are all of one person's own, in any order, and the result's indices are into them. The pattern's weights
    /// are fetched only now, and a site without them gives [`Withheld::NoWeights`].
    pub async fn pattern(&self, posts: &[Post]) -> Result<Pattern, Error> {
        let _busy = self.seats.busy();
        let Some(weights) = self.seats.files.engine.optional_file(pattern::FILE).await? else {
            return Ok(Pattern::Withheld(Withheld::NoWeights));
        };
        // The worker would pick the same posts, and this spares sending it a whole archive.
        let window = pattern::window(posts);
        let sent: Vec<_> = window.iter().map(|&index| &posts[index]).collect();
        let unreadable = |error: serde_json::Error| Error::Refused(error.to_string());
        let argument = Array::of2(&weights, &serde_json::to_string(&sent).map_err(unreadable)?.into());
        // About what is read of each post, in characters.
        let work = sent.iter().map(|post| post.text.len().min(1_000)).sum();

        let ask = async |seat| {
            let worker = &self.seats.ready(seat).await?.worker;
            self.seats.watch(seat, worker, work, pin!(worker.call("pattern", argument.clone().into()))).await
        };
        let on_gpu = if self.backend() == Backend::WebGpu { ask(Seat::Gpu).await.ok() } else { None };
        let reply = match on_gpu {
            Some(reply) => reply,
            None => ask(Seat::Cpu(0)).await?,
        };
        let mut found = parse(&reply)?;
        if let Pattern::Scored(resemblance) = &mut found {
            resemblance.weighed_most.iter_mut().for_each(|index| *index = window[*index]);
        }
        Ok(found)
    }
}
