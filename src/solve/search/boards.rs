//! A board as one more worker of a search. It has a portfolio of its own, and shares what it finds.

use super::Search;
use super::attempt::{Attempt, Prepared};
use super::portfolio::Portfolio;
use crate::connect::{self, PlannedBoard};
use crate::error::{OrError, Result};
use crate::options::{Job, RunOptions};
use crate::solve::BoardWork;
use lehr_engine::Replicas;
use lehr_engine::methods::{Growth, SearchMethod, Strategy};
use lehr_firmware_host::Driver;
use lehr_firmware_host::link::Cancel;
use lehr_model::generations::SWEEPS_SHARE;
use lehr_model::recipe::Recipe;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

/// The host cannot ask for a board's clock. It begins with this one, and learns from each attempt.
const NOMINAL_HERTZ: f64 = 1e8;
/// The link takes most of a short attempt, so attempts grow faster than in software.
const GROWTH: Growth = Growth { always: 1.6, after_a_record: 1.5 };
const FIRST_SWEEPS: u32 = 64;

/// Plain anneals, and generations if the core has them; or the one method that was asked for.
fn strategies(
    driver: &Driver,
    recipe: &Recipe,
    asked: Option<SearchMethod>,
) -> Vec<(SearchMethod, Strategy)> {
    let plan = driver.plan();
    let anneal = Strategy {
        noise: plan.noise(),
        rule: plan.rule(),
        encoding: plan.encoding(),
        runs: driver.core.batch_size(recipe),
        share: 1.0,
        first_sweeps: FIRST_SWEEPS,
        useful_sweeps: FIRST_SWEEPS.into(),
        growth: GROWTH,
        setup_seconds: 0.0,
        sweep_seconds: driver.core.sweep_cycles() as f64 / NOMINAL_HERTZ,
        round_share: 0.0,
    };
    let generations = Strategy { round_share: SWEEPS_SHARE, ..anneal };
    let has_generations = driver.core.check_generations(recipe).is_ok();
    [(SearchMethod::Anneal, anneal)]
        .into_iter()
        .chain(has_generations.then_some((SearchMethod::Generations, generations)))
        .filter(|(method, _)| asked.is_none_or(|asked| asked == *method))
        .collect()
}

impl Search<'_> {
    /// Keeps a board at work until the search is over, which `cancel` tells it at once. A failure ends this worker alone.
    pub(super) fn work_on(&self, board: &PlannedBoard, cancel: &Cancel) -> BoardWork {
        let mut work = BoardWork {
            port: board.link.port().into(),
            attempts: 0,
            cycles: 0,
            objective: None,
            failure: None,
        };
        if let Err(error) = self.drive(board, cancel, &mut work)
            && !cancel.load(Relaxed)
        {
            let port = work.port.display();
            self.progress
                .note(&format!("the search goes on without the board on {port}, which failed: {error}"));
            work.failure = Some(error.to_string());
        }
        work
    }

    fn drive(&self, board: &PlannedBoard, cancel: &Cancel, work: &mut BoardWork) -> Result<()> {
        let annealer = &board.annealer;
        let sense = annealer.problem.sense();
        let prepared = Prepared::new(annealer)?;
        let every_lane = RunOptions { runs: u16::MAX.into(), first_run: 0, ..self.options.clone() };
        let job = Job::new(annealer, &every_lane)?;
        let mut bus = board.link.take_turn()?;
        bus.set_cancel(cancel.clone());
        let mut driver = connect::driver(&annealer.plan, &mut *bus, self.options.engine, &job, false)?;
        let strategies = strategies(&driver, &job.recipe, self.options.method);
        let mut portfolio = Portfolio::new(strategies.iter().map(|it| it.1), sense, self.limit);

        while !self.is_over()
            && let Some(mut task) = portfolio.next_task(self.began.elapsed().as_secs_f64(), |_| false)
        {
            let (method, strategy) = strategies[task.strategy];
            let Some(first_run) = self.shared().take_runs(strategy) else { break };
            let runs = strategy.runs;
            let options = RunOptions {
                method: Some(method),
                sweeps: task.sweeps,
                first_run,
                runs,
                ..self.options.clone()
            };
            let mut attempt = Attempt::new(&prepared, options, |_| &mut driver)?;
            // A board holds one attempt at a time, so its rounds follow at once.
            loop {
                let began = Instant::now();
                let Some(outcome) = self.advance(&mut attempt)? else { return Ok(()) };
                let best = outcome.best();
                portfolio.record(task, began.elapsed().as_secs_f64(), best);
                let objective = best.and_then(|best| best.attained());
                if sense.prefers(objective, work.objective) {
                    work.objective = objective;
                }
                work.attempts += u32::from(task.sweeps > 0);
                self.share(&mut self.shared(), outcome);
                if attempt.rounds_worth_making() == 0 || self.is_over() {
                    break;
                }
                task = portfolio.round(task.strategy);
            }
            work.cycles += driver.cycles().or_error()?;
        }
        Ok(())
    }
}
