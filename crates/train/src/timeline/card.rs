//! The pattern's model card, which is where all its figures live.

use std::collections::BTreeSet;

use tala_core::pattern::{Band, Bloggers};
use tala_model::timeline::{MOST_WORDS, PatternModel, mentions_condition};

use super::{
    cases::Cases,
    validate::{Groups, INNER_FOLDS, Method, OUTER_FOLDS, Scored, Validation, WRONG_SHARE, bands},
};
use crate::metrics::Estimate;

/// Timelines with fewer posts than this are also measured apart.
const SHORT: usize = 20;

pub struct Facts<'a> {
    pub seed: u64,
    pub notes: Option<String>,
    pub main: &'a Cases,
    pub outside: Option<&'a Cases>,
    /// The scores of the labelled people in `outside`.
    pub strangers: &'a [Scored<'a>],
    pub unlabelled: Option<&'a Cases>,
    pub validation: &'a Validation<'a>,
    pub model: &'a PatternModel,
    /// The size of the weights file.
    pub bytes: usize,
}

impl Facts<'_> {
    pub fn write(&self) -> String {
        let head = format!(
            include_str!("card.md"),
            winner = self.shipped(),
            members = self.model.ensemble.members.len(),
            kilobytes = self.bytes.div_ceil(1000),
            symptom_weights = self.model.symptom_weights,
            data = describe(self.main),
            seed = self.seed,
            notes = self.notes.as_deref().map_or(String::new(), |notes| format!("{}\n\n", notes.trim())),
            outer = OUTER_FOLDS,
            inner = INNER_FOLDS,
        );
        let outside = self.outside.map(|cases| self.outside(cases));
        let unlabelled = self.unlabelled.map(|cases| self.unlabelled(cases));
        let sections = [Some(self.methods()), Some(self.bands()), outside, unlabelled, self.rule()];
        head + &sections.into_iter().flatten().collect::<Vec<_>>().join("\n")
    }

    fn shipped(&self) -> Method {
        Method::Networks(self.validation.winner())
    }

    fn methods(&self) -> String {
        let people = &self.validation.0;
        let all = Groups::new(people);
        let tiers = BTreeSet::from_iter(people.iter().map(|scored| scored.case.person.tier.as_str()));
        let tiers = tiers.into_iter().filter(|tier| !tier.is_empty());
        let (names, parts): (Vec<_>, Vec<_>) = tiers.map(|t| (t, all.with(|case| case.person.tier == t))).unzip();
        let row = |method: Method| {
            let areas = [&all].into_iter().chain(&parts).map(|groups| groups.auc(method).to_string());
            let lead = if method == Method::Chosen { String::new() } else { signed(all.lead(Method::Chosen, method)) };
            [method.to_string()].into_iter().chain(areas).chain([lead]).collect()
        };
        let header = [&["Method", "All"], &names[..], &["The last row's lead"]].concat();
        let record = self.model.record;
        let verdict = match (record.beats_baselines, record.lead_is_clear) {
            (false, _) => "**The networks do not beat both TF-IDF and mean symptom scores.**",
            (true, false) => {
                "The networks are ahead of TF-IDF and mean symptom scores, but **the lead may be chance.**"
            }
            (true, true) => "The networks beat both TF-IDF and mean symptom scores.",
        };
        let order = match all.lead(Method::Chosen, Method::PostScorer).low > 0.0 {
            true => "They also beat the post scorer alone.",
            false => "They are not shown to add anything to the post scorer, which ignores order and time.",
        };
        let [short, long] = [true, false].map(|short| {
            Groups::new(people.iter().filter(|s| (s.case.timeline.0.len() < SHORT) == short)).auc(Method::Chosen)
        });
        let lengths = format!("With fewer than {SHORT} posts the last row is {short}, and with more it is {long}.");
        format!("{}\n{verdict}\n{order}\n{lengths}\n", table(&header, Method::all().map(row)))
    }

    fn bands(&self) -> String {
        let ([low, high], share) = (self.model.cuts, 100.0 * WRONG_SHARE);
        format!(
            "## Bands\n\nThe cuts, {low:.3} and {high:.3}, come from the cross-validated scores that are counted here. \
            They put about {share:.0}% of\neach label in the band that is wrong for it. Where fewer people have \
            depression than in this data, \"more alike\" is wrong\nmore often still.\n\n{}",
            band_table(self.model.record.bands)
        )
    }

    fn outside(&self, cases: &Cases) -> String {
        let groups = Groups::new(self.strangers);
        let row = |method: Method| vec![method.to_string(), groups.auc(method).to_string()];
        let clear =
            if groups.auc(self.shipped()).low > 0.5 { "" } else { "\n**Here it is not shown to beat chance.**" };
        let methods = Method::BASELINES.into_iter().chain([self.shipped()]);
        format!(
            "## Outside test\n\n{}. Nothing was fitted or chosen on them.{clear}\n\n{}\n{}",
            describe(cases),
            table(&["Method", "AUC"], methods.map(row)),
            band_table(bands(self.strangers, self.shipped(), self.model)),
        )
    }

    fn unlabelled(&self, cases: &Cases) -> String {
        let scores = cases.all.iter().filter_map(|case| self.model.ensemble.score(&case.timeline).ok());
        let found: Vec<_> = scores.map(|score| self.model.band(score)).collect();
        let row = |band| {
            let count = |people: &mut dyn Iterator<Item = &Band>| people.filter(|&&own| own == band).count();
            let share = Estimate::bootstrap(&found, |people| count(people) as f64 / found.len() as f64);
            vec![name(band).into(), count(&mut found.iter()).to_string(), share.to_string()]
        };
        format!(
            "## Flag rate without labels\n\n{}. The flag rate is the share that is \"more alike\".\n\n{}",
            describe(cases),
            table(&["Band", "People", "Share"], Band::ALL.map(row)),
        )
    }

    /// Checks the product's rule against the files' own marks, if they have any.
    fn rule(&self) -> Option<String> {
        let files = [Some(self.main), self.outside, self.unlabelled];
        let (mut whole, mut marked, mut differing) = (0, 0, 0);
        for person in files.into_iter().flatten().flat_map(|cases| &cases.all).map(|case| &case.person) {
            let posts = person.posts.iter().enumerate();
            for (index, post) in posts.filter(|(_, post)| post.text.split_whitespace().count() < MOST_WORDS) {
                let is_marked = person.marked.contains(&index);
                whole += 1;
                marked += usize::from(is_marked);
                differing += usize::from(is_marked != mentions_condition(&post.text));
            }
        }
        (marked > 0).then(|| {
            format!(
                "## Posts that name a condition\n\nThey are left out everywhere. Of the {whole} posts that the files \
                hold uncut, {marked} are marked `mentions_condition`.\nTala's own rule differs from the mark on {differing}.\n"
            )
        })
    }
}

fn describe(cases: &Cases) -> String {
    let (scored, labelled) = (cases.scored(), cases.labelled());
    let posts: usize = scored.iter().map(|case| case.timeline.0.len()).sum();
    let positives = labelled.iter().filter(|case| case.label()).count();
    let labels = match labelled.len() {
        0 => String::new(),
        all => format!("; {positives} have label 1 and {} label 0", all - positives),
    };
    format!("{}: {} of {} people have enough posts, {posts} in all{labels}", cases.name, scored.len(), cases.all.len())
}

fn name(band: Band) -> &'static str {
    match band {
        Band::LessAlike => "Less alike",
        Band::Between => "Between",
        Band::MoreAlike => "More alike",
    }
}

fn signed(Estimate { value, low, high }: Estimate) -> String {
    format!("{value:+.3} [{low:+.3}, {high:+.3}]")
}

fn band_table(bands: [Bloggers; 3]) -> String {
    let row = |band| {
        let Bloggers { disclosed, controls } = bands[band as usize];
        vec![name(band).into(), disclosed.to_string(), controls.to_string()]
    };
    table(&["Band", "Label 1", "Label 0"], Band::ALL.map(row))
}

fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows: String = rows.into_iter().map(|cells| format!("| {} |\n", cells.join(" | "))).collect();
    format!("| {} |\n|{}\n{rows}", header.join(" | "), "---|".repeat(header.len()))
}
