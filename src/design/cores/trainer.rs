//! The trainer core of a training plan.

use super::interface::{CoreDesign, Throughput};
use crate::error::{Error, Result};
use crate::options::{CoreKind, HardwareOptions};
use lehr_constraints::Board;
use lehr_hdl::control::AnyCore;
use lehr_hdl::cores::trainer;
use lehr_learning::plan::{Rules, TrainingPlan, real_energy};
use lehr_learning::registers as map;
use lehr_learning::schedule::Temperature;
use lehr_learning::shape::Shape;
use lehr_model::registers::Register;
use lehr_sim::Derived;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TrainerCore {
    /// What the core's PLAN register reads as.
    fingerprint: u32,
    pub shape: Shape,
    /// The rules that the test bench trains by. The core takes any.
    pub rules: Rules,
}

impl TrainerCore {
    pub fn new(plan: &TrainingPlan, hardware: &HardwareOptions) -> Result<Self> {
        if hardware.core.is_some_and(|core| core != CoreKind::Trainer) {
            return Err(Error::input("nets are trained on ‹core=trainer› alone"));
        }
        let shape = Shape::of(plan);
        shape.check().map_err(Error::check)?;
        Ok(Self { fingerprint: shape.fingerprint(), shape, rules: plan.rules })
    }
}

impl CoreDesign for TrainerCore {
    fn block(&self) -> Result<AnyCore> {
        self.shape.check().map_err(|cause| Error::input(format!("the manifest is damaged: {cause}")))?;
        Ok(trainer::TrainerCore::new(&self.shape).into())
    }

    fn registers(&self) -> Vec<Register> {
        map::TABLE.to_vec()
    }

    /// A probe of this core is a presentation.
    fn throughput(&self) -> Throughput {
        Throughput {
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
        let temperature = |temp| Temperature(temp as u32 % Temperature::RANDOM_START.0).to_f64();
        let source = |path| format!("{scope}{path}");
        vec![
            Derived {
                name: "temperature".into(),
                source: source(trainer::TrainerCore::TEMP_PATH),
                convert: Box::new(temperature),
            },
            Derived {
                name: "net_energy".into(),
                source: source(trainer::TrainerCore::ENERGY_PATH),
                convert: Box::new(real_energy),
            },
        ]
    }
}
