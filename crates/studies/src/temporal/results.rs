//! The table of settings and models, its chart, and the best models' confusion.

use tala_train::metrics::Confusion;

use super::{Dated, Job, Plan, TEXTS, networks::Architecture, search::Outcome, settings::Setting};
use crate::{
    Report,
    measure::{Answer, Figure, MAJORITY, Run, majority},
    people::{self, LABELS, Subject},
    report::{Cell, Chart, Marks, Series, Table},
};

const FIGURES: [(&str, Figure); 5] = [
    ("Accuracy", Figure::Accuracy),
    ("Precision", Figure::Of(1, Confusion::precision)),
    ("Recall", Figure::Of(1, Confusion::recall)),
    ("F1", Figure::Of(1, Confusion::f1)),
    ("AUC", Figure::Auc),
];
const ABOUT: &str = "Setting A has no time, B the part of the day, C the hour, and D the days from the diagnosis post. \
    In D only people with label 1 have that anchor, so it gives their label away. In \"D, matched\" everyone has one. \
    A row with no text shows what the times and the masks tell alone. Precision, recall and F1 are those of label 1.";
const CHOSEN: [&str; 2] = ["Validation loss", "Hidden size, dropout, rate; best epochs"];

pub fn write(subjects: &[Subject<Dated>], plan: &Plan, mut outcomes: Vec<(Job, Outcome)>, report: &mut Report) {
    outcomes.sort_by_key(|(job, _)| job.setting as usize);
    let design = &plan.design;
    let test = people::test(subjects, &design.test);
    let run =
        |outcome: &Outcome| -> Run { outcome.chances.iter().map(|&chance| Some(Answer::chance(chance))).collect() };
    let commonest = majority(design.train.iter().map(|&at| design.classes[at]));
    let constant = [vec![Some(Answer::class(commonest)); design.test.len()]];

    let mut charts = Vec::new();
    for (scale, _) in &plan.scales {
        let own = || outcomes.iter().filter(|(job, _)| job.scale == *scale);
        let title = format!("Results with {} windows", scale.name());
        let columns = ["Setting", "Model"].into_iter().chain(FIGURES.map(|figure| figure.0)).chain(CHOSEN);
        let mut table = Table::new(scale.name(), &title, ABOUT, columns);
        let blanks = CHOSEN.map(|_| Cell::Text(String::new()));
        table.row(["", MAJORITY], test.cells(&FIGURES, &constant).into_iter().chain(blanks));
        for (job, outcome) in own() {
            let chosen = [Cell::Number(outcome.loss.into()), Cell::Text(outcome.chosen.clone())];
            table.row(
                [job.setting.name(), &job.model()],
                test.cells(&FIGURES, &[run(outcome)]).into_iter().chain(chosen),
            );
        }
        report.table(table);

        let bars = |(text, architecture)| {
            let rows: Vec<_> = own().filter(|(job, _)| (job.text, job.architecture) == (text, architecture)).collect();
            let heights = rows.iter().map(|(_, outcome)| test.tally(&run(outcome)).accuracy());
            Series::new(rows[0].0.model(), (0..).map(f64::from).zip(heights))
        };
        let models = TEXTS.into_iter().flat_map(|text| Architecture::ALL.map(|architecture| (text, architecture)));
        let floor = (0..plan.settings.len()).map(|at| (at as f64, test.tally(&constant[0]).accuracy()));
        let series = models.map(bars).chain([Series::new(MAJORITY, floor)]).collect();
        let (ticks, covers) =
            (plan.settings.iter().map(|(setting, _)| setting.name()).collect(), [None, Some(0.0..1.0)]);
        charts.push(Chart { title, x: "Setting", y: "Accuracy", marks: Marks::Bars, ticks, series, covers });
    }
    report.figure("accuracy", "Accuracy by setting", "The tables have the intervals.", charts);

    let lowest = |leaks: bool| {
        let among = outcomes.iter().filter(|(job, _)| (job.setting == Setting::D) == leaks);
        among.min_by(|a, b| a.1.loss.total_cmp(&b.1.loss))
    };
    for (id, title, leaks) in [("confusion-d", "in setting D", true), ("confusion", "outside setting D", false)] {
        if let Some((job, outcome)) = lowest(leaks) {
            let about = format!("{job}: the lowest validation loss. Rows are labels, and columns are its answers.");
            let title = format!("Confusion of the best model {title}");
            report.table(Table::matrix(id, &title, &about, &LABELS, &test.tally(&run(outcome)).0));
        }
    }
}
