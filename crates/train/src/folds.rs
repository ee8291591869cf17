//! Splits people into folds without parting a group.

use std::fmt;

use crate::{Error, jobs, metrics::by_group};

pub struct Folds {
    pub count: usize,
    /// Each person's fold.
    pub of: Vec<usize>,
}

struct Fold(usize);

impl fmt::Display for Fold {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "fold {}", self.0 + 1)
    }
}

impl Folds {
    /// `items` give their group and label. Groups with the same labels are dealt out in turn, so that every fold has
    /// its share of each label.
    pub fn deal<'a>(items: impl Iterator<Item = (&'a str, bool)>, count: usize, seed: u64) -> Self {
        let (names, labels): (Vec<_>, Vec<_>) = items.unzip();
        let mut groups = by_group(names.into_iter().zip(0..));
        fastrand::Rng::with_seed(seed).shuffle(&mut groups);
        groups.sort_by_key(|group: &Vec<usize>| {
            let has = |label| group.iter().any(|&at| labels[at] == label);
            i8::from(has(true)) - i8::from(has(false))
        });
        let mut of = vec![0; labels.len()];
        for (turn, group) in groups.iter().enumerate() {
            group.iter().for_each(|&at| of[at] = turn % count);
        }
        Self { count, of }
    }

    /// The items of the other folds, and those of `fold`.
    pub fn split<T>(&self, items: impl IntoIterator<Item = T>, fold: usize) -> (Vec<T>, Vec<T>) {
        let (mut others, mut own) = (Vec::new(), Vec::new());
        for (item, &of) in items.into_iter().zip(&self.of) {
            if of == fold { &mut own } else { &mut others }.push(item);
        }
        (others, own)
    }

    /// What `work` makes of each fold, on every core.
    pub fn each<T: Send>(&self, work: impl Fn(usize) -> Result<T, Error> + Sync) -> Result<Vec<T>, Error> {
        jobs::run("folds", &Vec::from_iter((0..self.count).map(Fold)), |&Fold(fold)| work(fold))
    }

    /// Puts what each fold found for its own people back in the people's order.
    pub fn join<T>(&self, folds: impl IntoIterator<Item = Vec<T>>) -> Vec<T> {
        let mut folds: Vec<_> = folds.into_iter().map(Vec::into_iter).collect();
        self.of.iter().map(|&fold| folds[fold].next().expect("an item for each person of the fold")).collect()
    }
}
