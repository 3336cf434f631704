//! Place and route, with one seed or with several side by side.

use crate::error::{FlowError, io_at};
use crate::family::OpenFlow;
use crate::paths::{BUILD_FOLDER, Paths, SEED_FILE};
use crate::project::Project;
use crate::report::{Report, shortage};
use crate::step::Step;
use rayon::prelude::*;
use std::fs;
use std::path::Path;

/// A placement, with the files that it writes.
struct Trial {
    seed: u32,
    step: Step,
    report: String,
}

impl Project {
    /// Leaves the files of the fastest placement where the Makefile has them, and tells the Makefile its seed.
    pub(crate) fn best_placement(
        &self,
        flow: &dyn OpenFlow,
        dir: &Path,
        seeds: u32,
    ) -> Result<Report, FlowError> {
        let own = self.trial(flow, &self.paths, 1);
        if seeds == 1 {
            return self.place(flow, dir, &own);
        }
        let build = dir.join(BUILD_FOLDER);
        let scratch = tempfile::TempDir::with_prefix_in("seeds-", &build).map_err(io_at(&build))?;
        let name = scratch.path().file_name().unwrap_or_default().display();
        let trial = |seed| self.trial_in(flow, &format!("{BUILD_FOLDER}/{name}"), seed);
        let place = |index: usize| self.place(flow, dir, &trial(index as u32 + 1));
        let (reports, errors): (Vec<_>, Vec<_>) =
            (0..seeds as usize).into_par_iter().with_max_len(1).map(place).partition(Result::is_ok);
        // Some seeds fail to route a crowded design that others manage.
        let fastest = reports
            .into_iter()
            .flatten()
            .reduce(|best, next| if next.fmax_mhz > best.fmax_mhz { next } else { best });
        let kept = trial(fastest.as_ref().map_or(1, |report| report.seed));
        for (from, to) in kept.files().map(|path| dir.join(path)).iter().zip(own.files()) {
            if from.exists() {
                fs::rename(from, dir.join(to)).map_err(io_at(from))?;
            }
        }
        let Some(report) = fastest else {
            let mut first = errors.into_iter().find_map(Result::err).expect("every seed failed");
            if let FlowError::ToolFailed { log, .. } = &mut first {
                *log = dir.join(&own.step.log);
            }
            return Err(first);
        };
        let path = dir.join(SEED_FILE);
        let text = format!("# The fastest of {seeds} seeds.\nSEED = {}\n", report.seed);
        fs::write(&path, text).map_err(io_at(&path))?;
        Ok(report)
    }

    fn trial(&self, flow: &dyn OpenFlow, paths: &Paths, seed: u32) -> Trial {
        let mut step = self.route(flow, paths, &seed.to_string());
        // Unlike make, the caller wants the figures of a design that is too slow.
        step.arguments.push("--timing-allow-fail".into());
        Trial { seed, step, report: paths.report.clone() }
    }

    fn trial_in(&self, flow: &dyn OpenFlow, folder: &str, seed: u32) -> Trial {
        let mut paths = self.paths.clone();
        paths.routed = format!("{folder}/{seed}.routed");
        paths.report = format!("{folder}/{seed}.json");
        let mut trial = self.trial(flow, &paths, seed);
        trial.step.log = format!("{folder}/{seed}.log");
        trial
    }

    fn place(&self, flow: &dyn OpenFlow, dir: &Path, trial: &Trial) -> Result<Report, FlowError> {
        let cells = flow.cells();
        // nextpnr counts cells before it places them, and can take very long to give up by itself.
        let log = trial.step.run(dir, &|line| shortage(line, &cells).map_or(Ok(()), Err))?;
        let json = fs::read_to_string(dir.join(&trial.report)).map_err(|error| error.to_string());
        json.and_then(|json| Report::parse(&json, &log, &cells, self.pll.mhz(), trial.seed))
            .map_err(|cause| trial.step.failure(dir, format!("no usable report: {cause}"), &log))
    }
}

impl Trial {
    fn files(&self) -> [&String; 3] {
        [&self.step.output, &self.step.log, &self.report]
    }
}
