//! The results of training, for people.

use crate::console::{counted, printable, rounded, table};
use lehr::{Comparison, Experiment, Method, Trained};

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
        (net.output_weights.len(), "hidden unit"),
    ];
    let summary = table([
        ("energy", format!("{}, in {at_best} of {}", trained.energy, counted(runs.len(), "run"))),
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
    format!("{summary}\n{}", rules(trained))
}

/// The net as one inequality for each unit in use. A condition in brackets is +1 if it holds, and else -1.
fn rules(Trained { net, inputs, classes, .. }: &Trained) -> String {
    let sum = |weights: &[i32], name: &dyn Fn(usize) -> String, threshold: i32| {
        let term = |(index, &weight): (usize, &i32)| match weight {
            0 => None,
            -1 => Some(format!("-{}", name(index))),
            1 => Some(format!("+{}", name(index))),
            _ => Some(format!("{weight:+}{}", name(index))),
        };
        let terms: Vec<_> = weights.iter().enumerate().filter_map(term).collect();
        format!("{} > {threshold}", if terms.is_empty() { "0".into() } else { terms.join(" ") })
    };
    let used = (0..net.output_weights.len()).filter(|&unit| net.output_weights[unit] != 0);
    let hidden = used.map(|unit| {
        (
            format!("unit {unit}"),
            sum(
                &net.hidden_weights[unit],
                &|input| format!("[{}]", inputs[input]),
                net.hidden_thresholds[unit],
            ),
        )
    });
    let [off, on] = classes.each_ref().map(printable);
    let output = sum(&net.output_weights, &|unit| format!("[unit {unit}]"), net.output_threshold);
    table(hidden.chain([("output".into(), format!("{on} if {output}, else {off}"))]))
}

pub fn comparison(comparison: &Comparison) -> String {
    let line = |[task, hidden, method, paper_solved, solved, paper, ours]: [&str; 7]| {
        format!("{task:<10}{hidden:<8}{method:<8}{paper_solved:<24}{solved:<17}{paper:>20}{ours:>12}\n")
    };
    let row = |experiment: &Experiment| {
        let Experiment { task, paper_solved, paper_presentations, .. } = experiment;
        let method = if experiment.method == Method::Greedy { "T = 0" } else { "anneal" };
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
