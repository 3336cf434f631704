//! Training, and its result.

use super::classifier::{Classifier, confusion};
use super::options::{TrainOptions, TrainingEnergy, TrainingMethod};
use super::plan::Plan;
use super::{Net, TracePoint, Trainer, export};
use crate::error::{Error, Result};
use crate::options::{Engine, job};
use crate::output::RESULT_VERSION;
use crate::progress::Progress;
use lehr_learning::confusion::Confusion;
use lehr_learning::patterns::Patterns;
use lehr_learning::plan::real_energy;
use lehr_learning::saved::SavedNet;
use lehr_model::plan::PLAN_VERSION;
use serde::Serialize;
use std::path::Path;
use std::time::Instant;

/// The outcome of [`Trainer::train`]. It serialises as `lehr train --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Trained {
    format_version: u32,
    plan_version: u32,
    /// How the net was found.
    pub method: TrainingMethod,
    /// What made the runs.
    pub engine: Engine,
    /// The seed that was given or drawn.
    pub seed: u64,
    /// The training patterns.
    pub patterns: usize,
    /// For each input, when it is +1.
    pub inputs: Vec<String>,
    /// The label of every class, in the order of their numbers. JSON calls these `classes`.
    #[serde(rename = "classes")]
    pub labels: Vec<String>,
    /// The first two labels, which are those of an output of -1 and of +1.
    #[serde(skip)]
    pub classes: [String; 2],
    /// What training lowered.
    pub energy_kind: TrainingEnergy,
    /// The margin that was given or chosen, if the energy has one.
    pub margin: Option<u32>,
    /// The first and last temperature.
    pub temp: [f64; 2],
    /// What each step multiplied the temperature by.
    pub cooling: f64,
    /// The sweeps of the first step.
    pub sweeps_per_step: u32,
    /// The energy of a weight that is not zero, as it was rounded.
    pub weight_cost: f64,
    /// The energy of a tie, as it was rounded.
    pub tie_penalty: f64,
    /// Every run, in the order of their numbers.
    pub runs: Vec<TrainingRun>,
    /// The lowest energy of any run.
    pub energy: f64,
    /// The net of the first run that has that energy.
    pub net: Net,
    /// Whether that run's mean field settled at every temperature.
    pub converged: Option<bool>,
    /// The share of its weights that are zero, from 0 to 1.
    pub zero_weights: f64,
    /// The share of the training patterns that it answers rightly.
    pub train_accuracy: f64,
    /// The same share of the test table's labelled rows.
    pub test_accuracy: Option<f64>,
    /// The same share of all rows, each answered by the net that was trained without its fold.
    pub cv_accuracy: Option<f64>,
    /// The rows that `confusion` and `class_accuracy` count.
    pub confusion_of: ScoredRows,
    /// The number of rows by their true class, and then by the answer.
    pub confusion: Vec<Vec<usize>>,
    /// The share of each class's rows that are answered rightly, if it has any.
    pub class_accuracy: Vec<Option<f64>>,
    /// The cells of the test table whose category training never saw.
    pub unseen: Option<usize>,
    /// The wall-clock time of the runs, without the start of an engine or cross-validation.
    pub seconds: f64,
    /// The cycles for which hardware was busy with them, seeding included.
    pub cycles: Option<u64>,
    /// Whether the runs were cut short.
    pub interrupted: bool,
    /// The best run after each step, or at the end of each descent of a greedy search.
    #[serde(skip)]
    pub trace: Vec<TracePoint>,
    /// The net with its encoding, to save, draw or apply.
    #[serde(skip)]
    pub classifier: Classifier,
    #[serde(skip)]
    rows: Vec<Patterns>,
}

/// The rows on which classes are scored: the first of these that there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ScoredRows {
    /// The labelled rows of the test table.
    Test,
    /// All rows, each answered by the net that was trained without its fold.
    CrossValidation,
    /// The rows that the net learnt from.
    Training,
}

/// How one run ended.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TrainingRun {
    /// Its number, which with the seed decides all its bits.
    pub run: u32,
    /// The energy of its net.
    pub energy: f64,
    /// The moves that it tried, each on all patterns.
    pub presentations: u64,
    /// The random starts of a greedy search.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub starts: Option<u64>,
    /// Whether the mean field settled at every temperature.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub converged: Option<bool>,
}

impl Trainer {
    /// Makes the runs, and returns the best net.
    pub fn train(&self, options: &TrainOptions, progress: &dyn Progress) -> Result<Trained> {
        if options.engine == Engine::Software && options.method != TrainingMethod::MeanField {
            self.train_as_planned(options, progress)
        } else {
            self.with_engels_net()?.train_as_planned(options, progress)
        }
    }

    fn train_as_planned(&self, options: &TrainOptions, progress: &dyn Progress) -> Result<Trained> {
        let plan = &self.plan;
        let seed = job::seed(options.seed);
        let setup = self.setup(plan, options, seed)?;
        let folds = options
            .folds
            .map(|folds| plan.patterns().folds(folds, seed))
            .transpose()
            .map_err(Error::input)?;
        // Read now, so that a bad file costs no training.
        let test = options.test.as_deref().map(|path| self.read_test(path, progress)).transpose()?;
        let began = Instant::now();
        let results = setup.run("training", progress)?;
        let seconds = (began.elapsed() - results.start).as_secs_f64();
        let (_, best) = results.best.expect("there is at least one run");
        if let Some(unsettled @ 1..) = best.unsettled {
            let steps = best.trace.len();
            progress.note(&format!("the mean field did not converge at {unsettled} of {steps} temperatures"));
        }
        let net = plan.net(&best.values);
        let labels = &self.encoding.classes;
        let on_folds =
            folds.map(|folds| self.cross_validate(&folds, options, seed, progress)).transpose()?.flatten();
        let on_test = test.as_ref().map(|test| confusion(&net, test));
        let on_training = Confusion::new(labels.len()).with(&net, plan.patterns());
        let (confusion_of, confusion) = match (&on_test, &on_folds) {
            (Some(on_test), _) => (ScoredRows::Test, on_test),
            (_, Some(on_folds)) => (ScoredRows::CrossValidation, on_folds),
            _ => (ScoredRows::Training, &on_training),
        };
        Ok(Trained {
            format_version: RESULT_VERSION,
            plan_version: PLAN_VERSION,
            method: options.method,
            engine: options.engine,
            seed,
            patterns: plan.patterns().count(),
            inputs: self.encoding.input_names(),
            labels: labels.clone(),
            classes: [0, 1].map(|class| labels[class].clone()),
            energy_kind: plan.margin().map_or(TrainingEnergy::Errors, |_| TrainingEnergy::Margin),
            margin: plan.margin(),
            temp: if options.method == TrainingMethod::Greedy {
                [0.0; 2]
            } else {
                [setup.cooling.hot, setup.cooling.cold]
            },
            cooling: setup.cooling.factor,
            sweeps_per_step: setup.cooling.sweeps_per_step,
            weight_cost: real_energy(plan.rules().weight_cost.into()),
            tie_penalty: real_energy(plan.rules().tie_penalty.into()),
            runs: results.runs,
            energy: real_energy(best.status.energy),
            converged: best.unsettled.map(|unsettled| unsettled == 0),
            zero_weights: net.zero_weights(),
            train_accuracy: on_training.accuracy().expect("there are patterns"),
            test_accuracy: on_test.as_ref().and_then(Confusion::accuracy),
            cv_accuracy: on_folds.as_ref().and_then(Confusion::accuracy),
            confusion_of,
            confusion: confusion.0.clone(),
            class_accuracy: confusion.class_accuracy(),
            unseen: test.as_ref().map(|test| test.unseen),
            seconds,
            cycles: results.cycles,
            interrupted: progress.cancelled(),
            trace: best.trace,
            classifier: Classifier(SavedNet { net: net.clone(), encoding: self.encoding.clone() }),
            rows: [plan.patterns().clone()].into_iter().chain(test.map(|test| test.patterns)).collect(),
            net,
        })
    }

    fn read_test(&self, path: &Path, progress: &dyn Progress) -> Result<lehr_learning::encoding::Encoded> {
        let test = super::classifier::encode(&self.encoding, path, None, progress)?;
        if test.labelled.contains(&true) {
            Ok(test)
        } else {
            Err(Error::at(path)("a test table needs its labels"))
        }
    }

    /// Each fold's net gets its encoding and its defaults from the other folds alone. None if it is cut short.
    fn cross_validate(
        &self,
        fold_of: &[usize],
        options: &TrainOptions,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Option<Confusion>> {
        // Software gives the same nets, and needs no core for each fold's size.
        let options =
            TrainOptions { engine: Engine::Software, hardware: Default::default(), ..options.clone() };
        let folds = options.folds.unwrap_or(0);
        let mut confusion = Confusion::new(self.encoding.classes.len());
        for fold in (0..folds).take_while(|_| !progress.cancelled()) {
            let (encoding, plan) =
                Plan::new(&self.data, &self.options, |row| fold_of[row] != fold, &Quiet(progress))?;
            let results =
                self.setup(&plan, &options, seed)?.run(&format!("fold {} of {folds}", fold + 1), progress)?;
            let net = plan.net(&results.best.expect("there is at least one run").1.values);
            confusion = confusion.with(&net, &self.data.patterns(&encoding, |row| fold_of[row] == fold));
        }
        Ok((!progress.cancelled()).then_some(confusion))
    }
}

/// Passes on only a wish to stop, so that each fold does not repeat the notes on the table.
struct Quiet<'a>(&'a dyn Progress);

impl Progress for Quiet<'_> {
    fn cancelled(&self) -> bool {
        self.0.cancelled()
    }
}

impl Trained {
    /// Writes the net as Verilog, with its drawing and a test bench of the training rows and then the test rows.
    pub fn export(&self, dir: impl AsRef<Path>, progress: &dyn Progress) -> Result<()> {
        super::classifier::release_net(&dir.as_ref().join(export::NET_FILE));
        export::write(&self.classifier.0, &self.rows, dir.as_ref(), progress)
    }
}
