//! Chooses the temperatures of parallel tempering, from a short pilot in software.
//!
//! The pilot heats quenched states until they forget their past, which gives the top of the ladder, and cools them
//! again to learn the mean energy on the way. It has a fixed seed, so all chains of a problem share one ladder.

use crate::anneal::advance;
use crate::software::{Instructions, Kernel, Software};
use crate::{Replicas, Result, Watcher};
use lehr_model::plan::Plan;
use lehr_model::recipe::Recipe;
use lehr_model::schedule::{Step, TempRange};

const CHAINS: u32 = 32;
/// The pilot's temperatures rise by this factor, so many times at most.
const RISE: f64 = 1.15;
const MOST_RISES: usize = 256;
/// At each temperature it looks at the states so often, so many sweeps apart.
const LOOKS: u32 = 8;
const SWEEPS_A_LOOK: u32 = 5;
/// The correlation from one look to the next, beyond chance, at which a unit has forgotten its state.
const FORGOTTEN: f64 = 0.25;
/// Neighbours differ by so much in beta times so much in mean energy, which makes about half of the swaps succeed.
const SPACING: f64 = 1.0;
const BISECTIONS: usize = 50;

/// Up to `most` temperatures from `coldest` up, in the units of the objective. None if the watcher objects.
pub fn ladder(
    plan: &Plan,
    instructions: Instructions,
    clamps: &[(usize, u32)],
    coldest: f64,
    most: usize,
    watcher: Watcher,
) -> Result<Option<Vec<f64>>> {
    // Nothing moves below the end of the default schedule, so the pilot spends no time there.
    let second = (coldest * RISE).max(TempRange::default_for(plan).cold);
    let rising = std::iter::successors(Some(second), |temp| Some(temp * RISE));
    let temps: Vec<_> = [coldest].into_iter().chain(rising).take(MOST_RISES).collect();
    let sigmoid = plan.sigmoid();
    let step =
        |temp: &f64| Step { beta: sigmoid.beta(temp / plan.gap_step()), sweeps: LOOKS * SWEEPS_A_LOOK };
    let recipe = Recipe { clamps: clamps.into(), ..Recipe::new(0, temps.iter().map(step).collect()) };
    let kernel = if plan.has_terms() { Kernel::Terms } else { Kernel::Lanes };
    let software = Software::new(plan, instructions).by(kernel, &recipe).expect("the noise is private");
    let replicas = &mut *software.replicas(&recipe);
    replicas.begin(&recipe, 0..CHAINS)?;
    if !advance(replicas, CHAINS as usize, recipe.steps[0].sweeps.into(), watcher)? {
        return Ok(None);
    }
    let mut top = 1;
    while top + 2 < temps.len() && !forgets(replicas)? {
        top += 1;
        if !watcher(0) {
            return Ok(None);
        }
    }
    // One rise more, as a margin.
    let mut curve: Vec<Point> = Vec::new();
    for (temp, &step) in temps.iter().zip(&recipe.steps).take(top + 2).rev() {
        replicas.set_schedule(&[step]);
        let energy = -mean_score(replicas)? * plan.gap_step();
        // The mean energy falls as beta grows, but for noise.
        curve.push(Point {
            beta: 1.0 / temp,
            energy: curve.last().map_or(energy, |last| last.energy.min(energy)),
        });
        if !watcher(0) {
            return Ok(None);
        }
    }
    let above = spaced_evenly(&curve, most).into_iter().map(|beta| 1.0 / beta);
    Ok(Some([coldest].into_iter().chain(above).collect()))
}

/// Makes a step. Says whether every unit differs from its own past nearly as often as from that of another chain.
fn forgets(replicas: &mut dyn Replicas) -> Result<bool> {
    let mut before = replicas.states(CHAINS)?.words.remove(0);
    let mut changes = vec![[0; 2]; before.len()];
    for _ in 0..LOOKS {
        replicas.sweep(SWEEPS_A_LOOK.into())?;
        let now = replicas.states(CHAINS)?.words.remove(0);
        for (([own, others], &before), &now) in changes.iter_mut().zip(&before).zip(&now) {
            *own += (before as u32 ^ now as u32).count_ones();
            *others += ((before as u32).rotate_left(1) ^ now as u32).count_ones();
        }
        before = now;
    }
    let forgot = |[own, others]: [f64; 2]| others - own <= FORGOTTEN * others + 2.0 * others.sqrt();
    Ok(changes.into_iter().all(|counts| forgot(counts.map(f64::from))))
}

/// Over the second half of a step.
fn mean_score(replicas: &mut dyn Replicas) -> Result<f64> {
    let looks = LOOKS / 2;
    let mut sum = 0.0;
    replicas.sweep((looks * SWEEPS_A_LOOK).into())?;
    for _ in 0..looks {
        replicas.sweep(SWEEPS_A_LOOK.into())?;
        sum += replicas.scores(CHAINS)?.into_iter().map(|score| score as f64).sum::<f64>();
    }
    Ok(sum / f64::from(looks * CHAINS))
}

#[derive(Clone, Copy)]
struct Point {
    beta: f64,
    energy: f64,
}

/// The betas above the cold end of a curve, which begins at its hot end: the fewest that are no more than
/// [`SPACING`] apart, but fewer than `most`.
fn spaced_evenly(curve: &[Point], most: usize) -> Vec<f64> {
    let hottest = curve[0];
    let coldest = curve[curve.len() - 1];
    let energy = |beta: f64| {
        let place = curve.partition_point(|point| point.beta < beta).clamp(1, curve.len() - 1);
        let hot = curve[place - 1];
        let cold = curve[place];
        hot.energy + (cold.energy - hot.energy) * (beta - hot.beta) / (cold.beta - hot.beta)
    };
    let distance = |cold: f64, hot: f64| (cold - hot) * (energy(hot) - energy(cold));
    let climb = |spacing: f64| {
        let next = |&beta: &f64| {
            let is_near = |hotter| distance(beta, hotter) <= spacing;
            (beta > hottest.beta).then(|| least(hottest.beta, beta, is_near))
        };
        std::iter::successors(Some(coldest.beta), next).skip(1).take(most).collect::<Vec<_>>()
    };
    let count = climb(SPACING).len().min(most - 1);
    let whole = distance(coldest.beta, hottest.beta).max(SPACING);
    climb(least(SPACING / 16.0, whole, |spacing| climb(spacing).len() <= count))
}

/// The least number of a positive range that passes a test, which all above it pass too.
fn least(mut low: f64, mut high: f64, passes: impl Fn(f64) -> bool) -> f64 {
    if passes(low) {
        return low;
    }
    for _ in 0..BISECTIONS {
        let middle = low.sqrt() * high.sqrt();
        *(if passes(middle) { &mut high } else { &mut low }) = middle;
    }
    high
}
