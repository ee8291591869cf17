//! A study's figures, with intervals that draw whole authors.

use tala_train::metrics::{Confusion, Estimate, Tally, auc, by_group};

use crate::report::Cell;

#[derive(Clone, Copy, Debug)]
pub struct Answer {
    pub class: usize,
    /// For class 1.
    pub score: f32,
}

impl Answer {
    pub fn class(class: usize) -> Self {
        Self { class, score: 0.0 }
    }

    pub fn chance(chance: f32) -> Self {
        Self { class: usize::from(chance > 0.5), score: chance }
    }
}

/// One seed's or one fold's answer for each item that it was tested on.
pub type Run = Vec<Option<Answer>>;

#[derive(Clone, Copy)]
pub enum Figure {
    Accuracy,
    Auc,
    Of(usize, fn(Confusion) -> f64),
    Weighted(fn(Confusion) -> f64),
    Macro(fn(Confusion) -> f64),
}

/// The items that a table is about.
pub struct Test {
    classes: usize,
    pub truth: Vec<usize>,
    groups: Vec<Vec<usize>>,
}

impl Test {
    /// Each item gives its group and its class.
    pub fn new<'a>(classes: usize, items: impl Iterator<Item = (&'a str, usize)>) -> Self {
        let (groups, truth): (Vec<_>, Vec<_>) = items.unzip();
        Self { classes, truth, groups: by_group(groups.into_iter().zip(0..)) }
    }

    pub fn tally(&self, run: &Run) -> Tally {
        self.tally_of(run, &Vec::from_iter(0..self.truth.len()))
    }

    fn tally_of(&self, run: &Run, items: &[usize]) -> Tally {
        Tally::new(self.classes, items.iter().filter_map(|&at| Some((self.truth[at], run[at]?.class))))
    }

    /// The mean over `runs`.
    pub fn estimate(&self, figure: Figure, runs: &[Run]) -> Estimate {
        Estimate::bootstrap(&self.groups, |groups| {
            let items: Vec<_> = groups.flatten().copied().collect();
            let of = |run: &Run| match figure {
                Figure::Auc => auc(items.iter().filter_map(|&at| Some((self.truth[at] == 1, run[at]?.score)))),
                Figure::Accuracy => self.tally_of(run, &items).accuracy(),
                Figure::Of(class, figure) => {
                    let tally = self.tally_of(run, &items);
                    // A draw that lacks the class says nothing of it.
                    if tally.has(class) { tally.of(class, figure) } else { f64::NAN }
                }
                Figure::Weighted(figure) => self.tally_of(run, &items).weighted(figure),
                Figure::Macro(figure) => self.tally_of(run, &items).unweighted(figure),
            };
            runs.iter().map(of).sum::<f64>() / runs.len() as f64
        })
    }

    pub fn cells(&self, figures: &[(&str, Figure)], runs: &[Run]) -> Vec<Cell> {
        figures.iter().map(|&(_, figure)| self.estimate(figure, runs).into()).collect()
    }
}

/// The commonest of `classes`, and of equals the first.
pub fn majority(classes: impl Iterator<Item = usize>) -> usize {
    let groups = by_group(classes.map(|class| (class, class)));
    groups.iter().rev().max_by_key(|group| group.len()).map_or(0, |group| group[0])
}

pub const MAJORITY: &str = "Majority class";

/// Centres each column on its mean over the rows in `known`, and scales it to their variance. A constant becomes 0.
pub fn standardize(rows: &mut [Vec<f32>], known: &[usize]) {
    let width = rows.first().map_or(0, Vec::len);
    let mut sums = vec![[0.0f64; 2]; width];
    for &at in known {
        for ([sum, squares], &value) in sums.iter_mut().zip(&rows[at]) {
            *sum += f64::from(value);
            *squares += f64::from(value).powi(2);
        }
    }
    let scale = |sums: [f64; 2]| {
        let [mean, square] = sums.map(|sum| sum / known.len() as f64);
        let variance = square - mean * mean;
        (mean as f32, if variance > 1e-9 * square { variance.sqrt().recip() as f32 } else { 0.0 })
    };
    let scales: Vec<_> = sums.into_iter().map(scale).collect();
    for row in rows {
        row.iter_mut().zip(&scales).for_each(|(value, (mean, scale))| *value = (*value - mean) * scale);
    }
}

/// The mean of rows of one length.
pub fn mean<'a>(rows: impl ExactSizeIterator<Item = &'a [f32]>) -> Vec<f32> {
    let (share, mut mean) = ((rows.len() as f32).recip(), Vec::new());
    for row in rows {
        mean.resize(row.len(), 0.0);
        mean.iter_mut().zip(row).for_each(|(mean, value)| *mean += value * share);
    }
    mean
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_rows_set_the_scale() {
        let mut rows = [vec![1.0, 0.1], vec![3.0, 0.1], vec![102.0, 7.0]];
        standardize(&mut rows, &[0, 1]);
        assert_eq!(rows, [[-1.0, 0.0], [1.0, 0.0], [100.0, 0.0]]);
    }

    #[test]
    fn folds_are_averaged_and_each_counts_only_its_own_items() {
        let test = Test::new(2, ["a", "b", "c"].into_iter().zip([1, 0, 1]));
        let yes = Some(Answer::class(1));
        assert_eq!(test.estimate(Figure::Accuracy, &[vec![yes, yes, None], vec![None, None, yes]]).value, 0.75);
    }

    #[test]
    fn a_draw_without_the_class_does_not_lower_its_interval() {
        let test = Test::new(2, ["a", "b", "c"].into_iter().zip([1, 0, 0]));
        let right = [1, 0, 0].map(|class| Some(Answer::class(class))).into();
        assert_eq!(test.estimate(Figure::Of(1, Confusion::f1), &[right]).low, 1.0);
    }
}
