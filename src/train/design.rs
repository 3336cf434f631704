//! The trainer core of a lesson.

use super::{Trainer, TrainerOptions};
use crate::design::{Blueprint, Core, CoreKind, Design, Pace, Script};
use crate::engine::HardwareOptions;
use crate::error::{Error, Result};
use crate::folder::Manifest;
use crate::job;
use crate::run_options::{Order, RunOptions, Schedule};
use lehr_constraints::Board;
use lehr_firmware_host::trainer::{SLACK_CYCLES, most_cycles};
use lehr_hdl::control::AnyCore;
use lehr_hdl::cores::trainer;
use lehr_learning::fast::Fast;
use lehr_learning::heat::{Heat, Step};
use lehr_learning::lesson::{Lesson, Rules, in_units};
use lehr_learning::shape::Shape;
use lehr_learning::{defaults, registers as map};
use lehr_model::registers::{CONTROL_SEED, CONTROL_START, MAGIC, Register};
use lehr_sim::Derived;
use serde::{Deserialize, Serialize};
use std::path::Path;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TrainerCore {
    /// What the core's PLAN register reads as.
    fingerprint: u32,
    pub(super) shape: Shape,
    /// Those of the test bench. The core takes any.
    rules: Rules,
}

impl TrainerCore {
    pub(super) fn for_lesson(lesson: &Lesson, hardware: &HardwareOptions) -> Result<Core> {
        if hardware.core.is_some_and(|core| core != CoreKind::Trainer) {
            return Err(Error::input("nets are trained on --core trainer alone"));
        }
        let shape = Shape::of(lesson);
        shape.check().map_err(Error::check)?;
        Ok(Core::Trainer(Self { fingerprint: shape.fingerprint(), shape, rules: lesson.rules }))
    }
}

impl Blueprint for TrainerCore {
    fn block(&self) -> Result<AnyCore> {
        self.shape.check().map_err(|cause| Error::input(format!("the manifest is damaged: {cause}")))?;
        Ok(trainer::TrainerCore::new(&self.shape).into())
    }

    fn registers(&self) -> Vec<Register> {
        map::TABLE.to_vec()
    }

    /// A probe of this core is a presentation.
    fn pace(&self) -> Pace {
        Pace {
            units: self.shape.layout.values(),
            replicas: 1,
            cycles_per_sweep: trainer::TrainerCore::cycles_per_sweep(&self.shape),
        }
    }

    fn usual_mhz(&self, _: &Board) -> f64 {
        100.0
    }

    /// Counts the cached sums alone.
    fn might_fit(&self, board: &Board) -> Result<()> {
        let least = self.shape.patterns * (self.shape.layout.hidden + 3) * self.shape.value_bits();
        if least <= board.flip_flops as usize {
            return Ok(());
        }
        Err(Error::check(format!(
            "the design does not fit: the sums of {} patterns take {least} flip-flops and the {} has {}",
            self.shape.patterns, board.name, board.flip_flops
        )))
    }

    fn derived(&self, scope: &str) -> Vec<Derived> {
        // Viewers cannot scale an infinity, so the random start shows as zero.
        let temperature = |heat| Heat(heat as u32 % Heat::SCATTER.0).temperature();
        let source = |path| format!("{scope}{path}");
        vec![
            Derived {
                name: "temperature".into(),
                source: source(trainer::TrainerCore::HEAT_PATH),
                convert: Box::new(temperature),
            },
            Derived {
                name: "net_energy".into(),
                source: source(trainer::TrainerCore::ENERGY_PATH),
                convert: Box::new(in_units),
            },
        ]
    }
}

impl TrainerOptions {
    /// The options that the Verilog in a folder was written with, if that is a trainer core.
    pub fn written_in(dir: impl AsRef<Path>) -> Result<Option<Self>> {
        let Core::Trainer(TrainerCore { shape: Shape { layout, .. }, rules, .. }) =
            Manifest::read(dir.as_ref())?.core
        else {
            return Ok(None);
        };
        Ok(Some(Self {
            hidden: Some(layout.hidden),
            weights: Some([layout.weights.low, layout.weights.high]),
            thresholds: Some([layout.thresholds.low, layout.thresholds.high]),
            tie_penalty: Some(in_units(rules.tie_penalty.into())),
            weight_cost: Some(in_units(rules.weight_cost.into())),
            move_size: Some(rules.move_size),
            ..Self::default()
        }))
    }
}

impl Trainer {
    /// The trainer core for this net and so many patterns, with a test bench that makes the first run of `run`.
    ///
    /// The core itself takes any patterns, seed and schedule at run time.
    pub fn design(&self, run: &RunOptions) -> Result<Design> {
        let core = TrainerCore::for_lesson(&self.lesson, &run.hardware)?;
        let (lesson, steps, seed) = (&self.lesson, self.steps_of(run)?, job::seed(run.seed));
        let mut script = Script::default();
        script.expect(map::ID, [MAGIC]);
        script.expect(map::PLAN, [Shape::of(lesson).fingerprint()]);
        script.remark("Load the patterns and the rules.");
        map::loading(lesson).into_iter().for_each(|(register, words)| script.write(register, words));
        script.remark("Clear the net and seed the random sources.");
        for (register, word) in
            [(map::SEED_LOW, seed as u32), (map::SEED_HIGH, (seed >> 32) as u32), (map::RUN, run.first_run)]
        {
            script.write(register, [word]);
        }
        script.command(CONTROL_SEED, SLACK_CYCLES);
        script.remark("Run the schedule. Its first step is the random start.");
        for steps in steps.chunks(map::STEP_HEAT.words as usize) {
            script.write(map::STEP_HEAT, steps.iter().map(|step| step.heat.0));
            script.write(map::STEP_SWEEPS, steps.iter().map(|step| step.sweeps));
            script.write(map::STEPS, [steps.len() as u32]);
            script
                .command(CONTROL_START, most_cycles(lesson, steps, core.blueprint().pace().cycles_per_sweep));
        }
        let fast = Fast::new(lesson);
        let mut model = fast.run(seed, run.first_run);
        let (Ok(standing), Ok(values)) = (model.follow(&steps), model.values());
        script.remark("The net and its energy are those of the software trainer.");
        script.expect(map::VALUES, values.into_iter().map(i32::cast_unsigned));
        script.expect(map::ENERGY, [standing.energy as u32]);
        script.expect(map::PRESENTATIONS_LOW, [standing.presentations as u32]);
        Ok(Design { core, script })
    }

    /// The random start, and then the schedule in `run.sweeps` sweeps.
    pub(super) fn steps_of(&self, run: &RunOptions) -> Result<Vec<Step>> {
        if run.schedule != Schedule::Geometric
            || run.order != Order::Fixed
            || !run.starts.is_empty()
            || !run.clamps.is_empty()
        {
            return Err(Error::input(
                "the trainer core cools geometrically, in a fixed order, from a random start",
            ));
        }
        let usual = defaults::cooling(self.data.built_in(), &self.lesson);
        let (_, steps) = self.options.schedule(usual, run.temp, Some(run.sweeps)).map_err(Error::input)?;
        Ok([Step::SCATTER].into_iter().chain(steps).collect())
    }
}
