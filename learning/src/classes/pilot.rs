//! Chooses the margin by short runs.
//!
//! A wide margin suits a table in which many columns each say a little. Where a few columns decide, they cannot
//! reach it alone, and the net makes up the rest from noise.

use super::{ClassPlan, FastClassTrainer, Loss, defaults};
use crate::plan::Rules;
use crate::schedule::Cooling;
use crate::search::{Watcher, anneal};

const FOLDS: usize = 3;
/// The most patterns of a fold.
const FOLD_SIZE: usize = 1000;
const CANDIDATES: usize = 3;
/// The choice belongs to the plan, so the seed of its runs has no say in it.
const SEED: u64 = 0;

/// The widest margin, unless a quarter or a sixteenth of it is clearly better under cross-validation.
pub fn choose_margin(plan: &ClassPlan, widest: u32, watcher: Watcher) -> u32 {
    let count = plan.patterns.count();
    let folds = plan.patterns.folds(count.div_ceil(FOLD_SIZE).max(FOLDS), SEED);
    let (Ok(fold_of), 2..) = (folds, widest) else { return widest };
    let narrower = |&margin: &u32| (margin > 1).then(|| margin.div_ceil(4));
    let mut trials = std::iter::successors(Some(widest), narrower).take(CANDIDATES).map(|margin| {
        let answers = (0..FOLDS).flat_map(|fold| right_on_fold(plan, margin, &fold_of, fold, watcher));
        (margin, answers.collect::<Vec<_>>())
    });
    let (_, usual) = trials.next().expect("the widest margin is the first");
    let better = trials.filter(|(_, answers)| is_clearly_better(answers, &usual));
    let best = better.max_by_key(|(_, answers)| answers.iter().filter(|&&right| right).count());
    best.map_or(widest, |(margin, _)| margin)
}

/// For each pattern of a fold, whether a net that learns from the other folds answers it rightly.
fn right_on_fold(
    plan: &ClassPlan,
    margin: u32,
    fold_of: &[usize],
    fold: usize,
    watcher: Watcher,
) -> Vec<bool> {
    let patterns = plan.patterns.only(|pattern| fold_of[pattern] != fold && fold_of[pattern] < FOLDS);
    let share = patterns.count() as f64 / plan.patterns.count() as f64;
    let weight_cost = (f64::from(plan.rules.weight_cost) * share.sqrt()) as u32;
    let rules = Rules { weight_cost, ..plan.rules };
    let trial = ClassPlan { patterns, rules, loss: Loss::Margin(margin), ..*plan };
    let usual = defaults::cooling(&trial);
    let steps = Cooling { sweeps_per_step: usual.sweeps_per_step.div_ceil(3), ..usual }.steps();
    let Ok(result) = anneal(&mut *FastClassTrainer::new(&trial).run(SEED, 0), &steps, 1, watcher);
    let (net, held_out) = (trial.net(&result.values), plan.patterns.only(|pattern| fold_of[pattern] == fold));
    held_out.iter().map(|(inputs, class)| net.class(inputs) == class).collect()
}

/// McNemar's test, at two standard deviations.
fn is_clearly_better(new: &[bool], old: &[bool]) -> bool {
    let only = |right: &[bool], wrong: &[bool]| {
        right.iter().zip(wrong).filter(|&(&right, &wrong)| right && !wrong).count() as f64
    };
    let (gained, lost) = (only(new, old), only(old, new));
    gained - lost > 2.0 * (gained + lost).sqrt()
}
