//! Runs a project's commands.

use crate::error::{FlowError, io_at};
use crate::family::{Export, Flow, OpenFlow};
use crate::paths::BUILD_FOLDER;
use crate::project::Project;
use crate::report::Report;
use crate::step::remove;
use std::fs;
use std::num::NonZeroU32;
use std::path::Path;

impl Project {
    /// Finds every tool that a build needs.
    pub fn check_tools(&self) -> Result<(), FlowError> {
        self.steps("1").iter().try_for_each(|step| Ok(step.tool.check()?))
    }

    /// Builds in `dir`, which holds the sources and [`Project::files`]. `stage` is called as each stage starts.
    ///
    /// It places and routes with each seed from 1 to `seeds`, and keeps the fastest result. Missed timing is no
    /// error: it gives a report without a bitstream. So does a family with no open flow, for which synthesis is
    /// only a check. An earlier bitstream stays until a new one is whole.
    pub fn build(
        &self,
        dir: &Path,
        seeds: NonZeroU32,
        stage: &mut dyn FnMut(&str),
    ) -> Result<Report, FlowError> {
        self.check_tools()?;
        self.clear_outputs(dir)?;
        let synthesise = self.synthesise();
        stage(synthesise.stage);
        let log = synthesise.run(dir, &|_| Ok(()))?;
        match self.board.family.backend().flow() {
            Flow::Open(flow) => self.route_and_pack(flow, dir, seeds, stage),
            Flow::Export(export) => self.count_cells(export, dir, &log),
        }
    }

    fn route_and_pack(
        &self,
        flow: &dyn OpenFlow,
        dir: &Path,
        seeds: NonZeroU32,
        stage: &mut dyn FnMut(&str),
    ) -> Result<Report, FlowError> {
        let route = self.route(flow, &self.paths, "1");
        let pack = self.pack(flow);
        stage(route.stage);
        let mut report = self.best_placement(flow, dir, seeds.get())?;
        if report.timing_met {
            stage(pack.stage);
            pack.run(dir, &|_| Ok(()))?;
            let bitstream = dir.join(&self.paths.bitstream);
            fs::rename(dir.join(&pack.output), &bitstream).map_err(io_at(&bitstream))?;
            report.bitstream = Some(bitstream);
        } else {
            // Otherwise make would treat the placement as good, and pack it.
            remove(&dir.join(&route.output))?;
        }
        Ok(report)
    }

    fn count_cells(&self, export: &dyn Export, dir: &Path, log: &str) -> Result<Report, FlowError> {
        let step = self.synthesise();
        let board = &self.board;
        let json = fs::read_to_string(dir.join(&step.output)).map_err(|error| error.to_string());
        let report = json.and_then(|json| Report::of_synthesis(&json, export, self.pll.mhz()));
        let report =
            report.map_err(|cause| step.failure(dir, format!("no usable statistics: {cause}"), log))?;
        // The part's own tools map logic in their own way, so only these counts are sure.
        let needs =
            [("flip-flops", report.ffs, board.flip_flops), ("block RAMs", report.brams, board.block_rams)];
        match needs.into_iter().find(|(_, needed, available)| needed > available) {
            Some((resource, needed, available)) => {
                Err(FlowError::DoesNotFit { resource: resource.into(), needed, available })
            }
            None => Ok(report),
        }
    }

    fn clear_outputs(&self, dir: &Path) -> Result<(), FlowError> {
        let folder = dir.join(BUILD_FOLDER);
        fs::create_dir_all(&folder).map_err(io_at(&folder))?;
        let mut outputs = self.outputs().into_iter().filter(|output| *output != self.paths.bitstream);
        outputs.try_for_each(|output| remove(&dir.join(output)))
    }
}
