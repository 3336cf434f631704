//! The results of training, for people.

use crate::console::{counted, lines, printable, rounded, table};
use lehr::internal::{Comparison, Experiment, ScoredRows, Trained, TrainingMethod};

/// A net with more weights than this is too long to read as text.
const MOST_PRINTED_WEIGHTS: usize = 200;

pub fn percent(share: f64) -> String {
    // Rounding must not make a net with one mistake look perfect.
    format!("{:.1}%", if share < 1.0 { share.min(0.999) } else { share } * 100.0)
}

pub fn trained(trained: &Trained) -> String {
    let Trained { net, runs, temp: [hot, cold], .. } = trained;
    let scores = [
        (Some(trained.train_accuracy), "in training"),
        (trained.test_accuracy, "in the test"),
        (trained.cv_accuracy, "cross-validated"),
    ];
    let scores: Vec<_> =
        scores.iter().filter_map(|(share, name)| Some(format!("{} {name}", percent((*share)?)))).collect();
    let at_best = runs.iter().filter(|run| run.energy == trained.energy).count();
    let presentations = runs.iter().map(|run| run.presentations).sum::<u64>() / runs.len() as u64;
    let cooling = format!(
        "{} to {}, by {} every {}",
        rounded(*hot, 3),
        rounded(*cold, 3),
        trained.cooling,
        counted(trained.sweeps_per_step, "sweep")
    );
    let size = [
        (trained.patterns, "pattern"),
        (trained.inputs.len(), "input"),
        (net.hidden_weights.len(), "hidden unit"),
    ];
    let margin = trained.margin.map_or(String::new(), |margin| format!(" with a margin of {margin}"));
    let summary = table([
        ("energy", format!("{}{margin}, in {at_best} of {}", trained.energy, counted(runs.len(), "run"))),
        ("accuracy", scores.join(", ")),
        (
            "size",
            format!(
                "{}; {} of weights are zero",
                size.map(|(count, thing)| counted(count, thing)).join(", "),
                percent(trained.zero_weights)
            ),
        ),
        (
            "effort",
            format!("{} a run, in {} s", counted(presentations, "presentation"), rounded(trained.seconds, 2)),
        ),
        ("temperature", if *hot == 0.0 { "0".into() } else { cooling }),
        ("seed", trained.seed.to_string()),
    ]);
    let scored = match trained.confusion_of {
        ScoredRows::Test => "The test rows",
        ScoredRows::CrossValidation => "The cross-validated rows",
        _ => "The training rows",
    };
    let matrix = confusion(&trained.labels, &trained.confusion, &trained.class_accuracy);
    format!("{summary}\n{}\n\n{scored}, by their class and the net's answer:\n{matrix}", rules(trained))
}

/// A row for each true class, and a column for each answer.
pub fn confusion(labels: &[String], counts: &[Vec<usize>], accuracies: &[Option<f64>]) -> String {
    let heading =
        ["class".into(), "accuracy".into()].into_iter().chain(labels.iter().map(printable)).collect();
    let row = |((label, counts), accuracy): ((&String, &Vec<usize>), &Option<f64>)| {
        let first = [printable(label), accuracy.map_or("none".into(), percent)];
        first.into_iter().chain(counts.iter().map(usize::to_string)).collect()
    };
    let rows: Vec<Vec<String>> =
        [heading].into_iter().chain(labels.iter().zip(counts).zip(accuracies).map(row)).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    let padded = |(column, cell): (usize, &String)| match column {
        0 => format!("{cell:0$}", widths[0]),
        _ => format!("  {cell:>0$}", widths[column]),
    };
    lines(rows.iter().map(|row| row.iter().enumerate().map(padded).collect()))
}

/// The net as one line for each unit in use and each class. A condition in brackets is +1 if it holds, and else -1.
fn rules(Trained { net, inputs, labels, .. }: &Trained) -> String {
    if net.has_class_sums() && net.nonzero_weights() > MOST_PRINTED_WEIGHTS {
        return table([(
            "net",
            format!("{} weights are not zero; --save writes them", net.nonzero_weights()),
        )]);
    }
    let units: Vec<_> = (0..net.hidden_weights.len()).map(|unit| format!("unit {unit}")).collect();
    let last_layer =
        || net.class_weights.iter().chain(Some(&net.output_weights).filter(|_| !net.has_class_sums()));
    let used = (0..units.len()).filter(|&unit| last_layer().any(|weights| weights[unit] != 0));
    let inequality =
        |unit: usize| format!("{} > {}", sum(&net.hidden_weights[unit], inputs), net.hidden_thresholds[unit]);
    let mut rows: Vec<_> = used.map(|unit| (units[unit].clone(), inequality(unit))).collect();
    for (class, (weights, threshold)) in net.class_weights.iter().zip(&net.class_thresholds).enumerate() {
        let terms = sum(weights, if units.is_empty() { inputs } else { &units });
        rows.push((
            format!("sum {class}"),
            format!("{}: {terms} {:+}", printable(&labels[class]), -threshold),
        ));
    }
    let output = if net.has_class_sums() {
        "the class with the largest sum, and of equals the first".into()
    } else {
        let [off, on] = [0, 1].map(|class| printable(&labels[class]));
        format!("{on} if {} > {}, else {off}", sum(&net.output_weights, &units), net.output_threshold)
    };
    table(rows.into_iter().chain([("output".into(), output)]))
}

fn sum(weights: &[i32], names: &[String]) -> String {
    let term = |(&weight, name): (&i32, &String)| match weight {
        0 => None,
        -1 => Some(format!("-[{name}]")),
        1 => Some(format!("+[{name}]")),
        _ => Some(format!("{weight:+}[{name}]")),
    };
    let terms: Vec<_> = weights.iter().zip(names).filter_map(term).collect();
    if terms.is_empty() { "0".into() } else { terms.join(" ") }
}

pub fn comparison(comparison: &Comparison) -> String {
    let line = |[task, hidden, method, paper_solved, solved, paper, ours]: [&str; 7]| {
        format!("{task:<10}{hidden:<8}{method:<8}{paper_solved:<24}{solved:<17}{paper:>20}{ours:>12}\n")
    };
    let row = |experiment: &Experiment| {
        let Experiment { task, paper_solved, paper_presentations, .. } = experiment;
        let method = if experiment.method == TrainingMethod::Greedy { "T = 0" } else { "anneal" };
        let solved = experiment
            .starts_solved
            .map_or(percent(experiment.solved), |share| format!("{} of starts", percent(share)));
        let ours = experiment.presentations.map_or("none".into(), |mean| grouped(mean.round() as u64));
        line([
            task,
            &experiment.hidden.to_string(),
            method,
            paper_solved,
            &solved,
            paper_presentations,
            &ours,
        ])
    };
    let heading = line(["task", "hidden", "method", "solved: paper", "lehr", "presentations: paper", "lehr"]);
    let rows: String = comparison.experiments.iter().map(row).collect();
    format!(
        "{heading}{rows}{} each, seed {}; presentations are the mean of the solved runs",
        counted(comparison.runs, "run"),
        comparison.seed
    )
}

/// With commas between thousands, as the paper prints numbers.
fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}
