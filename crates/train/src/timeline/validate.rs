//! Nested cross-validation. The inner folds make every choice, and the outer ones only measure.

use std::fmt;

use tala_core::pattern::{Bloggers, Record};
use tala_model::timeline::{Course, Ensemble, Kind, Member, PatternModel, Projection};

use super::{baselines::Baselines, cases::Case, fit::fit, scorer::Scorer};
use crate::folds::Folds;
use crate::{
    Error,
    metrics::{Estimate, auc, by_group},
};

pub const OUTER_FOLDS: usize = 5;
pub const INNER_FOLDS: usize = 4;
/// Each outer band begins where it takes in this share of the people whom it is wrong about.
pub const WRONG_SHARE: f32 = 0.2;

/// The kinds of network in an ensemble.
pub type Candidate = &'static [Kind];
pub const CANDIDATES: [Candidate; 4] = [&[Kind::Lstm], &[Kind::Transformer], &[Kind::MultipleInstance], &Kind::ALL];

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    TfIdf,
    MeanSymptoms,
    PostScorer,
    Networks(Candidate),
    /// The candidate that did best in the inner folds.
    Chosen,
}

impl Method {
    pub const BASELINES: [Self; 2] = [Self::TfIdf, Self::MeanSymptoms];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::BASELINES
            .into_iter()
            .chain([Self::PostScorer])
            .chain(CANDIDATES.map(Self::Networks))
            .chain([Self::Chosen])
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TfIdf => "TF-IDF",
            Self::MeanSymptoms => "Mean symptom scores",
            Self::PostScorer => "Post scorer alone",
            Self::Networks([Kind::Lstm]) => "LSTM",
            Self::Networks([Kind::Transformer]) => "Transformer",
            Self::Networks([Kind::MultipleInstance]) => "Multiple-instance network",
            Self::Networks(_) => "All three networks",
            Self::Chosen => "Networks chosen inside the folds",
        })
    }
}

/// Every method, trained on some people.
pub struct Trained {
    baselines: Baselines,
    projection: Projection,
    /// Of each kind, one for each inner fold.
    members: Vec<Member>,
    chosen: Candidate,
}

impl Trained {
    pub fn new(cases: &[&Case], seed: u64) -> Self {
        let folds = folds(cases, INNER_FOLDS, seed);
        let scorer = Scorer::fit(cases, &folds, seed);
        // The networks learn from post scores that were made without the person's label, as those of new people are.
        let course = |(case, &fold): (&&Case, &usize)| Course::new(&scorer.without_fold[fold].apply(&case.timeline));
        let courses: Vec<_> = cases.iter().zip(&folds.of).map(course).collect();
        let labels = || cases.iter().map(|case| case.label());

        let (mut members, mut logits) = (Vec::new(), Vec::new());
        for kind in Kind::ALL {
            let one = |fold| {
                let (examples, held_out) = folds.split(courses.iter().zip(labels()), fold);
                fit(kind, &examples, &held_out, scorer.prior, seed.wrapping_add(fold as u64))
            };
            let (fitted, held_out): (Vec<_>, Vec<_>) = (0..folds.count).map(one).unzip();
            members.extend(fitted);
            logits.push(folds.join(held_out));
        }
        let sums = |kinds: Candidate, at: usize| kinds.iter().map(|&kind| logits[kind as usize][at]).sum();
        let chosen = best(|kinds| auc(labels().enumerate().map(|(at, label)| (label, sums(kinds, at)))));
        Self { baselines: Baselines::fit(cases, &folds), projection: scorer.projection, members, chosen }
    }

    pub fn ensemble(&self, kinds: Candidate) -> Ensemble {
        let members = self.members.iter().filter(|member| kinds.contains(&member.kind)).cloned().collect();
        Ensemble { projection: self.projection.clone(), members }
    }

    /// Networks are scored by the code that the product runs.
    pub fn score<'a>(&self, case: &'a Case) -> Scored<'a> {
        let [tf_idf, mean_symptoms] = self.baselines.logits(case);
        let networks = CANDIDATES.map(|kinds| self.ensemble(kinds).score(&case.timeline).expect("enough posts"));
        let of = |kinds| networks[CANDIDATES.iter().position(|&other| other == kinds).expect("a candidate")];
        let score = |method| match method {
            Method::TfIdf => tf_idf,
            Method::MeanSymptoms => mean_symptoms,
            Method::PostScorer => Course::new(&self.projection.apply(&case.timeline)).pooled,
            Method::Networks(kinds) => of(kinds),
            Method::Chosen => of(self.chosen),
        };
        Scored { case, scores: Method::all().map(|method| (method, score(method))).collect() }
    }
}

fn best(figure: impl Fn(Candidate) -> f64) -> Candidate {
    CANDIDATES.into_iter().max_by(|&a, &b| figure(a).total_cmp(&figure(b))).expect("there are candidates")
}

/// A person's scores from models that were not trained on them.
pub struct Scored<'a> {
    pub case: &'a Case,
    scores: Vec<(Method, f32)>,
}

impl Scored<'_> {
    pub fn by(&self, method: Method) -> f32 {
        self.scores.iter().find(|score| score.0 == method).expect("every method gives a score").1
    }
}

/// Labelled people's scores, by group.
pub struct Groups<'a>(Vec<Vec<&'a Scored<'a>>>);

impl<'a> Groups<'a> {
    pub fn new(people: impl IntoIterator<Item = &'a Scored<'a>>) -> Self {
        Self(by_group(people.into_iter().map(|scored| (&scored.case.person.group, scored))))
    }

    /// The groups in which someone is as `wanted`.
    pub fn with(&self, wanted: impl Fn(&Case) -> bool) -> Self {
        Self(self.0.iter().filter(|group| group.iter().any(|scored| wanted(scored.case))).cloned().collect())
    }

    pub fn auc(&self, method: Method) -> Estimate {
        Estimate::bootstrap(&self.0, |groups| area(groups.flatten(), method))
    }

    /// How much greater the area of `method` is than that of `other`, with both on the same draws.
    pub fn lead(&self, method: Method, other: Method) -> Estimate {
        Estimate::bootstrap(&self.0, |groups| {
            let people = groups.flatten().collect::<Vec<_>>().into_iter();
            area(people.clone(), method) - area(people, other)
        })
    }
}

fn area<'a, 'b: 'a>(people: impl Iterator<Item = &'a &'b Scored<'b>>, method: Method) -> f64 {
    auc(people.map(|scored| (scored.case.label(), scored.by(method))))
}

/// Everyone, scored in the outer fold that left them out.
pub struct Validation<'a>(pub Vec<Scored<'a>>);

impl<'a> Validation<'a> {
    pub fn run(cases: &[&'a Case], seed: u64) -> Result<Self, Error> {
        let folds = folds(cases, OUTER_FOLDS, seed);
        let scored = folds.each(|fold| {
            let (others, own) = folds.split(cases.iter().copied(), fold);
            let trained = Trained::new(&others, seed);
            Ok(own.into_iter().map(|case| trained.score(case)).collect())
        })?;
        Ok(Self(folds.join(scored)))
    }

    pub fn winner(&self) -> Candidate {
        best(|kinds| area(Vec::from_iter(&self.0).iter(), Method::Networks(kinds)))
    }

    /// See [`PatternModel::cuts`].
    pub fn cuts(&self) -> [f32; 2] {
        let quantile = |label, share: f32| {
            let people = self.0.iter().filter(|scored| scored.case.label() == label);
            let mut scores: Vec<_> = people.map(|scored| scored.by(Method::Chosen)).collect();
            scores.sort_by(f32::total_cmp);
            scores[(share * scores.len() as f32) as usize]
        };
        let (low, high) = (quantile(true, WRONG_SHARE), quantile(false, 1.0 - WRONG_SHARE));
        // Where the labels are far apart, the two cuts cross, and the bands are wrong less often still.
        [low.min(high), low.max(high)]
    }

    /// `outside` are people from another source, scored by what was trained on everyone here.
    pub fn record(&self, model: &PatternModel, outside: &[Scored]) -> Record {
        let groups = Groups::new(&self.0);
        let figures = |Estimate { value, low, high }| [value, low, high].map(|figure| figure as f32);
        let outside_auc = figures(Groups::new(outside).auc(Method::Networks(self.winner())));

        let leads = Method::BASELINES.map(|baseline| groups.lead(Method::Chosen, baseline));
        Record {
            bands: bands(&self.0, Method::Chosen, model),
            auc: figures(groups.auc(Method::Chosen)),
            outside_auc: outside_auc.iter().all(|figure| figure.is_finite()).then_some(outside_auc),

            beats_baselines: leads.iter().all(|lead| lead.value > 0.0),
            lead_is_clear: leads.iter().all(|lead| lead.low > 0.0),
        }
    }
}

/// Who lands in each band. People without a label count as controls.
pub fn bands(people: &[Scored], method: Method, model: &PatternModel) -> [Bloggers; 3] {
    let mut bands = [Bloggers::default(); 3];
    for scored in people {
        let band = &mut bands[model.band(scored.by(method)) as usize];
        *if scored.case.label() { &mut band.disclosed } else { &mut band.controls } += 1;
    }
    bands
}

fn folds(cases: &[&Case], count: usize, seed: u64) -> Folds {
    Folds::deal(cases.iter().map(|case| (case.person.group.as_str(), case.label())), count, seed)
}
