//! The trace of one run, made again in software. Every engine gives the same bits, so it is that run's own.

use super::chart::{MOST_POINTS, Moment, TraceChart};
use super::drawing::Drawing;
use super::ink::{MUTED, TEXT, WIDTH, figure, label};
use crate::connect;
use crate::error::{OrError, Result};
use crate::options::Job;
use crate::problem::Annealer;
use crate::progress::{Progress, watcher};
use crate::solve::Run;
use lehr_engine::anneal::advance;
use lehr_model::sigmoid::Beta;
use lehr_problems::words::rounded;
use maud::{Markup, html};

const FRAMES: u64 = 5;
/// The most marks in one frame. More would swell the page and show no more than grey.
const MOST_FRAME_MARKS: usize = 12_000;

#[derive(Default)]
pub struct History {
    moments: Vec<Moment>,
    /// A few of the moments, from the first to the last, each with its assignment.
    frames: Vec<(Moment, Vec<i32>)>,
}

impl History {
    /// Makes a run again, and records how it went. None if the work is cancelled.
    pub fn replay(
        annealer: &Annealer,
        job: &Job,
        run: &Run,
        progress: &dyn Progress,
    ) -> Result<Option<Self>> {
        let plan = &annealer.plan;
        let recipe = &job.recipe;
        let sigmoid = plan.sigmoid();
        let stride = run.sweeps.div_ceil(MOST_POINTS as u64);
        let all_sweeps = run.sweeps + u64::from(recipe.rounds) * recipe.round_sweeps();
        let mut framed: Vec<_> = (0..FRAMES).map(|frame| frame * run.sweeps / (FRAMES - 1)).collect();
        framed[FRAMES as usize - 1] = all_sweeps;
        let mut history = Self::default();
        let mut record = |sweep: u64, temperature: f64, levels: &[u32]| {
            let (assignment, score) = annealer.decode(levels);
            let moment =
                Moment { step: sweep as f64, temperature, objective: score.attained().unwrap_or(f64::NAN) };
            history.moments.push(moment);
            history.frames.extend(framed.contains(&sweep).then_some((moment, assignment)));
        };
        progress.begin("drawing the report", Some(all_sweeps));
        let software = connect::software(annealer)?;
        let mut replicas = job.replicas(&software);
        replicas.begin(recipe, run.run..run.run + 1).or_error()?;
        let mut shown = 0;
        for (sweep, beta) in (0..=run.sweeps).zip([Beta::ZERO].into_iter().chain(recipe.betas())) {
            if framed.contains(&sweep) || sweep == run.sweeps || (sweep - 1) % stride == 0 {
                if !advance(&mut *replicas, 1, sweep - shown, &mut watcher(progress)).or_error()?
                    || progress.cancelled()
                {
                    return Ok(None);
                }
                let scheduled = sigmoid.temperature(beta) * plan.gap_step();
                record(
                    sweep,
                    replicas.steered_temperature(0).unwrap_or(scheduled),
                    &replicas.levels(0).or_error()?,
                );
                shown = sweep;
            }
        }
        // Each round adds its sweeps to the curve, and the last gives the final frame.
        for round in 1..=recipe.rounds {
            if replicas.round(1, &mut watcher(progress)).or_error()?.is_none() {
                return Ok(None);
            }
            if (recipe.rounds - round).is_multiple_of(recipe.rounds.div_ceil(MOST_POINTS as u32)) {
                let sweep = run.sweeps + u64::from(round) * recipe.round_sweeps();
                record(sweep, 0.0, &replicas.levels(0).or_error()?);
            }
        }
        Ok(Some(history))
    }

    pub fn ends_in(&self, assignment: &[i32]) -> bool {
        self.frames.last().is_some_and(|(_, last)| last == assignment)
    }

    /// A strip of frames above the curves.
    pub fn figure(&self, drawing: &dyn Drawing, objective_name: &str) -> Markup {
        const MARGIN: f64 = 20.0;
        const GAP: f64 = 12.0;
        let frames = if drawing.mark_count() <= MOST_FRAME_MARKS { &self.frames[..] } else { &[] };
        let width = (WIDTH - 2.0 * MARGIN + GAP) / FRAMES as f64 - GAP;
        let height = drawing.height_within([width, width]);
        let top = if frames.is_empty() { 0.0 } else { MARGIN + height + 44.0 };
        let marked: Vec<_> = frames.iter().map(|frame| frame.0).collect();
        let chart =
            TraceChart { moments: &self.moments, marked: &marked, objective_name, step_name: "sweep" };
        let marks = html! {
            @for (index, (moment, assignment)) in (0..).zip(frames) {
                @let left = MARGIN + f64::from(index) * (width + GAP);
                @let under = |drop: f64| [left + width / 2.0, MARGIN + height + drop];
                (drawing.placed([left, MARGIN], [width, height], assignment, false))
                (label(under(20.0), "middle", TEXT, &format!("sweep {}", moment.step)))
                (label(under(37.0), "middle", MUTED, &caption(moment)))
            }
            (chart.marks(top))
        };
        figure(
            &format!("The {objective_name} and the temperature over the sweeps of a run"),
            top + TraceChart::HEIGHT,
            marks,
        )
    }
}

fn caption(moment: &Moment) -> String {
    if moment.step == 0.0 { "the start".into() } else { format!("T = {}", rounded(moment.temperature, 2)) }
}
