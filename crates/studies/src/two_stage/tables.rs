//! The paper's tables.

use tala_core::{Classification, Group, Symptom};
use tala_train::metrics::Confusion;

use super::{
    Job, Method, Outcome,
    posts::Posts,
    tasks::{Split, Stage, Task},
};
use crate::{
    Report,
    measure::{Answer, Figure, MAJORITY, Run, Test, majority},
    report::{Cell, Table},
};

const PRODUCT: &str = "Tala's model";
const WEIGHTED_F1: (&str, Figure) = ("Weighted F1", Figure::Weighted(Confusion::f1));
const OF_STAGE_ONE: [(&str, Figure); 5] = [
    ("Accuracy", Figure::Accuracy),
    WEIGHTED_F1,
    ("Symptom precision", Figure::Of(1, Confusion::precision)),
    ("Symptom recall", Figure::Of(1, Confusion::recall)),
    ("Symptom F1", Figure::Of(1, Confusion::f1)),
];
const OF_GROUPS: [(&str, Figure); 3] =
    [("Accuracy", Figure::Accuracy), WEIGHTED_F1, ("Macro F1", Figure::Macro(Confusion::f1))];
const OF_A_CLASS: [fn(Confusion) -> f64; 3] = [Confusion::precision, Confusion::recall, Confusion::f1];

pub struct Results<'a> {
    pub posts: &'a Posts,
    pub split: &'a Split,
    pub outcomes: Vec<(Job, Outcome)>,
    /// For each test post.
    pub product: Vec<Classification>,
}

impl Results<'_> {
    pub fn write(&self, report: &mut Report) {
        report.note(format!(
            "{PRODUCT} is not trained here. It learned from other posts and uses its own thresholds, and its rows \
             are too high if the test posts were among those."
        ));
        for (stage, id) in Stage::ALL.into_iter().zip(["stage-1", "stage-1-balanced", "stage-2"]) {
            report.table(self.stage(stage, id));
        }
        self.by_class(report);
        report.table(self.both_stages());
        report.table(self.co_occurrence());
    }

    fn outcomes(&self, stage: Stage, method: Method) -> impl Iterator<Item = &Outcome> {
        self.outcomes.iter().filter(move |(job, _)| (job.stage, job.method) == (stage, method)).map(|(_, found)| found)
    }

    /// The answers for `posts`, where `class` gives that of the test post at a place.
    fn run(&self, posts: &[usize], class: impl Fn(usize) -> usize) -> Run {
        posts.iter().map(|post| self.split.test.binary_search(post).ok().map(|at| Answer::class(class(at)))).collect()
    }

    fn runs(&self, task: &Task, stage: Stage, method: Method) -> Vec<Run> {
        self.outcomes(stage, method).map(|outcome| self.run(&task.test, |at| outcome.classes[at])).collect()
    }

    fn test(&self, classes: usize, posts: &[usize], class: impl Fn(usize) -> usize) -> Test {
        Test::new(classes, posts.iter().map(|&at| (&*self.posts.all[at].author, class(at))))
    }

    /// The task, what it measures, and its commonest class in training.
    fn task(&self, stage: Stage) -> (Task, Test, usize) {
        let task = Task::first(stage, self.posts, self.split);
        let test = self.test(stage.classes(), &task.test, |at| task.classes[at]);
        let commonest = majority(task.train.iter().map(|&at| task.classes[at]));
        (task, test, commonest)
    }

    fn top_group(&self, at: usize) -> Option<usize> {
        self.product[at].groups.as_ref().map(|groups| groups.top() as usize)
    }

    fn stage(&self, stage: Stage, id: &str) -> Table {
        let (task, test, commonest) = self.task(stage);
        let figures: &[_] = if stage == Stage::Groups { &OF_GROUPS } else { &OF_STAGE_ONE };
        let about = format!(
            "Means over the seeds, from {} training posts, on {} test posts. The paper's F1 is very likely the \
             weighted one.",
            task.train.len(),
            task.test.len()
        );
        let columns = ["Model"].into_iter().chain(figures.iter().map(|figure| figure.0));
        let mut table = Table::new(id, stage.title(), &about, columns.chain(["Weighted F1 by seed", "Best epochs"]));
        let mut row = |name: &str, runs: &[Run], epochs: Vec<String>| {
            let each = runs.iter().map(|run| format!("{:.3}", test.tally(run).weighted(Confusion::f1)));
            let lists = [each.collect(), epochs].map(|list: Vec<_>| Cell::Text(list.join(", ")));
            table.row([name], test.cells(figures, runs).into_iter().chain(lists));
        };
        row(MAJORITY, &[self.run(&task.test, |_| commonest)], Vec::new());
        for method in Method::all() {
            let epochs = self.outcomes(stage, method).filter_map(|outcome| Some(outcome.epoch?.to_string()));
            row(method.name(), &self.runs(&task, stage, method), epochs.collect());
        }
        let product = |at: usize| match stage {
            Stage::Groups => self.top_group(at).unwrap_or(commonest),
            _ => self.product[at].flagged.into(),
        };
        row(PRODUCT, &[self.run(&task.test, product)], Vec::new());
        table
    }

    fn by_class(&self, report: &mut Report) {
        let (task, test, commonest) = self.task(Stage::Groups);
        let runs = self.runs(&task, Stage::Groups, Method::FINAL);
        let about = format!("{}, the paper's final model. Means over the seeds.", Method::FINAL.name());
        let columns = ["Group", "Precision", "Recall", "F1", "Posts"];
        let mut table = Table::new("per-class", "Stage 2 by group", &about, columns);
        let mut row = |name: &str, runs: &[Run], figure: &dyn Fn(fn(Confusion) -> f64) -> Figure, posts| {
            let cells = OF_A_CLASS.map(|of| test.estimate(figure(of), runs).into());
            table.row([name], cells.into_iter().chain([Cell::Count(posts)]));
        };
        for (class, group) in Group::ALL.into_iter().enumerate() {
            let posts = test.truth.iter().filter(|&&truth| truth == class).count();
            row(group.name(), &runs, &|of| Figure::Of(class, of), posts);
        }
        row("Macro average", &runs, &Figure::Macro, test.truth.len());
        row("Weighted average", &runs, &Figure::Weighted, test.truth.len());
        let constant = [self.run(&task.test, |_| commonest)];
        row(&format!("{MAJORITY}, weighted"), &constant, &Figure::Weighted, test.truth.len());
        report.table(table);

        let about = "The same model with its first seed. Rows are labels, and columns are its answers.";
        let (names, counts) = (Group::ALL.map(Group::name), test.tally(&runs[0]).0);
        report.table(Table::matrix("confusion", "Stage 2's confusion", about, &names, &counts));
    }

    fn both_stages(&self) -> Table {
        let none = Group::ALL.len();
        let class = |at| self.posts.group(at).map_or(none, |group| group as usize);
        let (posts, test) = (&self.split.test, self.test(none + 1, &self.split.test, class));
        let about = "Seven classes, with no symptom as one: stage 2 names the group of what stage 1 flags.";
        let columns = ["Model"].into_iter().chain(OF_GROUPS.map(|figure| figure.0));
        let mut table = Table::new("both-stages", "Both stages in turn", about, columns);
        let commonest = majority(self.split.train.iter().map(|&at| class(at)));
        table.row([MAJORITY], test.cells(&OF_GROUPS, &[self.run(posts, |_| commonest)]));
        for method in Method::all() {
            let run = |(first, second): (&Outcome, &Outcome)| {
                self.run(posts, |at| if first.classes[at] == 1 { second.classes[at] } else { none })
            };
            let stages = self.outcomes(Stage::All, method).zip(self.outcomes(Stage::Groups, method));
            table.row([method.name()], test.cells(&OF_GROUPS, &stages.map(run).collect::<Vec<_>>()));
        }
        let product = self.run(posts, |at| self.top_group(at).filter(|_| self.product[at].flagged).unwrap_or(none));
        table.row([PRODUCT], test.cells(&OF_GROUPS, &[product]));
        table
    }

    fn co_occurrence(&self) -> Table {
        let own = &self.posts.all[..self.posts.test_from.unwrap_or(self.posts.all.len())];
        let both = |a, b| own.iter().filter(|post| post.symptoms.contains(&a) && post.symptoms.contains(&b)).count();
        let counts = Symptom::ALL.map(|a| Symptom::ALL.map(|b| both(a, b)).to_vec());
        let about = "How many posts of the data have both symptoms. The diagonal has each symptom's own count.";
        Table::matrix("co-occurrence", "Co-occurrence", about, &Symptom::ALL.map(Symptom::name), &counts)
    }
}
