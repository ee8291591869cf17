//! Weighted counts, the figures made from them, and intervals that respect authors.

use std::{collections::BTreeMap, fmt, iter::Sum, ops::Add};

use serde::Serialize;

const DRAWS: usize = 1000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Confusion {
    pub hits: f64,
    pub false_alarms: f64,
    pub misses: f64,
    pub passes: f64,
}

impl Confusion {
    pub fn of(truth: bool, flagged: bool, weight: f64) -> Self {
        let when = |case| if (truth, flagged) == case { weight } else { 0.0 };
        Self {
            hits: when((true, true)),
            false_alarms: when((false, true)),
            misses: when((true, false)),
            passes: when((false, false)),
        }
    }

    /// NaN where nothing was flagged.
    pub fn precision(self) -> f64 {
        self.hits / (self.hits + self.false_alarms)
    }

    /// NaN where nothing was there to find.
    pub fn recall(self) -> f64 {
        self.hits / (self.hits + self.misses)
    }

    pub fn f1(self) -> f64 {
        2.0 * self.hits / (2.0 * self.hits + self.false_alarms + self.misses)
    }

    pub fn accuracy(self) -> f64 {
        (self.hits + self.passes) / (self.hits + self.passes + self.false_alarms + self.misses)
    }
}

impl Add for Confusion {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            hits: self.hits + other.hits,
            false_alarms: self.false_alarms + other.false_alarms,
            misses: self.misses + other.misses,
            passes: self.passes + other.passes,
        }
    }
}

impl Sum for Confusion {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), Add::add)
    }
}

/// How many cases of each true class, the rows, were given each class, the columns.
///
/// As in scikit-learn, a class's figure that is not defined counts as 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Tally(pub Vec<Vec<usize>>);

impl Tally {
    /// Each case is its true class and the one that it was given.
    pub fn new(classes: usize, cases: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut counts = vec![vec![0; classes]; classes];
        cases.into_iter().for_each(|(truth, given)| counts[truth][given] += 1);
        Self(counts)
    }

    /// The class against all others.
    fn class(&self, class: usize) -> Confusion {
        let cells = self.0.iter().enumerate().flat_map(|(truth, row)| row.iter().enumerate().map(move |c| (truth, c)));
        cells.map(|(truth, (given, &count))| Confusion::of(truth == class, given == class, count as f64)).sum()
    }

    /// Whether the class is true or given at all.
    pub fn has(&self, class: usize) -> bool {
        !self.class(class).f1().is_nan()
    }

    pub fn of(&self, class: usize, figure: fn(Confusion) -> f64) -> f64 {
        figure(self.class(class)).max(0.0)
    }

    fn mean(&self, figure: fn(Confusion) -> f64, weight: fn(Confusion) -> f64) -> f64 {
        let weights = (0..self.0.len()).map(|class| (class, weight(self.class(class))));
        weights.clone().map(|(class, weight)| weight * self.of(class, figure)).sum::<f64>()
            / weights.map(|(_, weight)| weight).sum::<f64>()
    }

    /// The mean over the classes, each counted by its cases.
    pub fn weighted(&self, figure: fn(Confusion) -> f64) -> f64 {
        self.mean(figure, |class| class.hits + class.misses)
    }

    /// The macro average: the mean over the classes that are true or given at all.
    pub fn unweighted(&self, figure: fn(Confusion) -> f64) -> f64 {
        self.mean(figure, |class| (class.hits + class.misses + class.false_alarms).min(1.0))
    }

    pub fn accuracy(&self) -> f64 {
        self.weighted(Confusion::recall)
    }
}

/// The rates of false alarms and of hits, from nothing flagged and then at each lower score.
pub fn roc(cases: impl IntoIterator<Item = (bool, f32)>) -> Vec<(f64, f64)> {
    let mut cases: Vec<_> = cases.into_iter().collect();
    cases.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (mut flagged, mut points) = ([0.0; 2], vec![[0.0; 2]]);
    for tie in cases.chunk_by(|a, b| a.1 == b.1) {
        tie.iter().for_each(|case| flagged[usize::from(case.0)] += 1.0);
        points.push(flagged);
    }
    points.into_iter().map(|[false_alarms, hits]| (false_alarms / flagged[0], hits / flagged[1])).collect()
}

/// The chance that a positive outscores a negative, with ties counting half. NaN without both classes.
pub fn auc(cases: impl IntoIterator<Item = (bool, f32)>) -> f64 {
    let mut cases: Vec<_> = cases.into_iter().collect();
    cases.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (mut wins, mut positives, mut negatives) = (0.0, 0.0, 0.0);
    for tie in cases.chunk_by(|a, b| a.1 == b.1) {
        let tied_positives = tie.iter().filter(|case| case.0).count() as f64;
        let tied_negatives = tie.len() as f64 - tied_positives;
        wins += tied_positives * (negatives + tied_negatives / 2.0);
        positives += tied_positives;
        negatives += tied_negatives;
    }
    wins / (positives * negatives)
}

/// Gathers items by the author or document that they come from.
pub fn by_group<K: Ord, T>(items: impl IntoIterator<Item = (K, T)>) -> Vec<Vec<T>> {
    let mut groups: BTreeMap<K, Vec<T>> = BTreeMap::new();
    items.into_iter().for_each(|(group, item)| groups.entry(group).or_default().push(item));
    groups.into_values().collect()
}

/// A figure with its 95% interval.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// A seeded percentile bootstrap that draws whole groups.
    pub fn bootstrap<G>(groups: &[G], figure: impl Fn(&mut dyn Iterator<Item = &G>) -> f64) -> Self {
        let mut rng = fastrand::Rng::with_seed(0);
        let draw = |_| figure(&mut groups.iter().map(|_| &groups[rng.usize(..groups.len())]));
        let mut draws: Vec<f64> = (0..DRAWS).map(draw).filter(|value| !value.is_nan()).collect();
        draws.sort_by(f64::total_cmp);
        let at = |share: f64| draws.get((share * draws.len() as f64) as usize).copied().unwrap_or(f64::NAN);
        Self { value: figure(&mut groups.iter()), low: at(0.025), high: at(0.975) }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { value, low, high } = self;
        if value.is_nan() { f.pad("-") } else { f.pad(&format!("{value:.3} [{low:.2}, {high:.2}]")) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_count() {
        let cases = [(true, true, 2.0), (true, false, 2.0), (false, true, 1.0), (false, false, 5.0)];
        let counts: Confusion =
            cases.into_iter().map(|(truth, flagged, weight)| Confusion::of(truth, flagged, weight)).sum();
        assert_eq!(
            [counts.precision(), counts.recall(), counts.f1(), counts.accuracy()],
            [2.0 / 3.0, 0.5, 4.0 / 7.0, 0.7]
        );
    }

    #[test]
    fn auc_counts_ties_half() {
        assert_eq!(auc([(false, 0.1), (false, 0.4), (true, 0.35), (true, 0.8)]), 0.75);
        assert_eq!(auc([(false, 0.1), (false, 0.5), (true, 0.5)]), 0.75);
        assert!(auc([(true, 0.5)]).is_nan());
    }

    #[test]
    fn few_authors_give_a_wider_interval() {
        let width = |authors: usize| {
            let groups = by_group((0..400).map(|row| (row * authors / 400, f64::from(row < 200))));
            let mean = Estimate::bootstrap(&groups, |groups| groups.flatten().sum::<f64>() / 400.0);
            assert_eq!(mean.value, 0.5);
            mean.high - mean.low
        };
        assert!((width(400) - 0.098).abs() < 0.015);
        assert!(width(8) > 0.5);
    }
}
