//! The paper's tables and figures.

use fastrand::Rng;
use tala_train::{
    folds::Folds,
    metrics::{Confusion, roc},
};

use super::{Tokenized, network::Reading};
use crate::{
    Report,
    measure::{Answer, Figure, MAJORITY, Run, majority},
    people::{self, LABELS, Subject},
    report::{Cell, Chart, Series, Table},
};

const NETWORK: &str = "Multiple-instance network";
const FIGURES: [(&str, Figure); 6] = [
    ("Accuracy", Figure::Accuracy),
    ("Weighted precision", Figure::Weighted(Confusion::precision)),
    ("Weighted recall", Figure::Weighted(Confusion::recall)),
    ("Weighted F1", Figure::Weighted(Confusion::f1)),
    ("F1 of label 1", Figure::Of(1, Confusion::f1)),
    ("AUC", Figure::Auc),
];
/// Of each label, as in the paper.
const PROFILES: usize = 3;
const QUOTED_PEOPLE: usize = 2;
/// At each end of a person's attention.
const QUOTED_POSTS: usize = 2;

pub struct Results<'a> {
    pub subjects: &'a [Subject<Tokenized>],
    pub folds: &'a Folds,
    pub readings: Vec<Reading>,
    /// Each baseline's name, and everyone's chance.
    pub baselines: [(&'static str, Vec<f32>); 2],
}

impl Results<'_> {
    pub fn write(&self, seed: u64, report: &mut Report) {
        report.note("This report and its JSON quote people's posts. Share them only as you would the data.");
        let chances: Vec<_> = self.readings.iter().map(|reading| reading.chance).collect();
        self.tables(&chances, report);
        self.curves(&chances, report);

        let mut right: Vec<_> =
            (0..chances.len()).filter(|&at| (chances[at] > 0.5) == self.subjects[at].label).collect();
        Rng::with_seed(seed).shuffle(&mut right);
        let of_label = |label| right.iter().copied().filter(move |&at| self.subjects[at].label == label);
        let sample = |each| -> Vec<_> {
            let named = |label: bool| {
                let name = move |(number, at)| (format!("{}, person {number}", LABELS[usize::from(label)]), at);
                (1..=each).zip(of_label(label)).map(name)
            };
            named(false).chain(named(true)).collect()
        };
        self.profiles(sample(PROFILES), report);
        report.table(self.attention(sample(QUOTED_PEOPLE)));
    }

    /// A run for each fold. `answer` takes the fold and a person in it.
    fn runs(&self, answer: impl Fn(usize, usize) -> Answer) -> Vec<Run> {
        let run =
            |fold| self.folds.of.iter().enumerate().map(|(at, &of)| (of == fold).then(|| answer(fold, at))).collect();
        (0..self.folds.count).map(run).collect()
    }

    fn tables(&self, chances: &[f32], report: &mut Report) {
        let test = people::test(self.subjects, &Vec::from_iter(0..chances.len()));
        let about = "Means over the folds, and then the network's folds one by one. The paper's precision, recall and \
                     F1 are weighted over both labels.";
        let columns = ["Model"].into_iter().chain(FIGURES.map(|figure| figure.0));
        let mut table = Table::new("results", "Cross-validation", about, columns);
        let commonest = |fold| majority(self.folds.split(test.truth.iter().copied(), fold).0.into_iter());
        let commonest: Vec<_> = (0..self.folds.count).map(commonest).collect();
        table.row([MAJORITY], test.cells(&FIGURES, &self.runs(|fold, _| Answer::class(commonest[fold]))));
        for (name, chances) in &self.baselines {
            table.row([name], test.cells(&FIGURES, &self.runs(|_, at| Answer::chance(chances[at]))));
        }
        let runs = self.runs(|_, at| Answer::chance(chances[at]));
        table.row([NETWORK], test.cells(&FIGURES, &runs));
        for (number, run) in (1..).zip(runs) {
            table.row([format!("Fold {number}")], test.cells(&FIGURES, &[run]));
        }
        report.table(table);

        let counts = test.tally(&chances.iter().map(|&chance| Some(Answer::chance(chance))).collect()).0;
        let about = "Over all folds. Rows are labels, and columns are the network's answers.";
        report.table(Table::matrix("confusion", "Confusion", about, &LABELS, &counts));
    }

    fn curves(&self, chances: &[f32], report: &mut Report) {
        let chart = |(title, chances): (&str, &[f32])| {
            let curve = |fold| {
                let (_, own) = self.folds.split(self.subjects.iter().map(|s| s.label).zip(chances.to_vec()), fold);
                Series::new(format!("Fold {}", fold + 1), roc(own))
            };
            let series = (0..self.folds.count).map(curve).chain([Series::new("Chance", [(0.0, 0.0), (1.0, 1.0)])]);
            let (x, y) = ("False positive rate", "True positive rate");
            Chart { title: title.into(), x, y, series: series.collect(), ..Chart::default() }
        };
        let models = [(NETWORK, chances)].into_iter().chain(self.baselines.iter().map(|(name, all)| (*name, &**all)));
        report.figure("roc", "ROC curves", "For each fold's test people.", models.map(chart).collect());
    }

    fn profiles(&self, people: Vec<(String, usize)>, report: &mut Report) {
        let chart = |(title, at): (String, usize)| {
            let points = (1..).zip(&self.readings[at].posts).map(|(post, &chance)| (f64::from(post), chance.into()));
            let (series, covers) = (vec![Series::new("Posts", points)], [None, Some(0.0..1.0)]);
            Chart { title, x: "Post, oldest first", y: "Chance of label 1", series, covers, ..Chart::default() }
        };
        let about = "What the post classifier gave each post, for random people whom the network got right.";
        report.figure("profiles", "Posting profiles", about, people.into_iter().map(chart).collect());
    }

    fn attention(&self, people: Vec<(String, usize)>) -> Table {
        let about = "For the first of the people in the profiles. Even attention would give each post the same share.";
        let columns = ["Person", "End", "Attention", "Even share", "Chance of label 1", "Post"];
        let mut table = Table::new("attention", "Posts with the highest and lowest attention", about, columns);
        for (name, at) in people {
            let Reading { posts, attention, .. } = &self.readings[at];
            let mut order = Vec::from_iter(0..posts.len());
            order.sort_by(|&a, &b| attention[b].total_cmp(&attention[a]));
            let (highest, rest) = order.split_at(QUOTED_POSTS.min(order.len().div_ceil(2)));
            for (end, quoted) in [("Highest", highest), ("Lowest", &rest[rest.len().saturating_sub(QUOTED_POSTS)..])] {
                for &post in quoted {
                    let numbers = [attention[post], (posts.len() as f32).recip(), posts[post]];
                    let text = Cell::Text(self.subjects[at].posts[post].text.clone());
                    table.row([&*name, end], numbers.map(|n| Cell::Number(n.into())).into_iter().chain([text]));
                }
            }
        }
        table
    }
}
