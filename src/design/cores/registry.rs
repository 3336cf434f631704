//! The list of cores, and whatever has to choose among them.

use super::interface::{CoreDesign, Definition, DriverResult, SizingError};
use super::trainer::TrainerCore;
use super::{array, programmable, spatial};
use crate::design::elaborate::netlist;
use crate::error::{Error, Result};
use crate::options::job::trainer_solves_nothing;
use crate::options::{CoreKind, HardwareOptions};
use lehr_constraints::Board;
use lehr_firmware_host::{DriverError, Identity};
use lehr_hdl::shell::BoardTop;
use lehr_learning::plan::TrainingPlan;
use lehr_model::plan::Plan;
use lehr_netlist::ir::Netlist;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Each entry names a [`CoreKind`], and the module that has its `DEFINITION` and a [`CoreDesign`] of that name.
macro_rules! annealing_cores {
    ($($kind:ident in $module:ident,)*) => {
        const ANNEALING_CORES: &[(CoreKind, &Definition)] = &[$((CoreKind::$kind, &$module::DEFINITION)),*];

        /// All that a core's circuit is made from. A manifest stores it.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[serde(rename_all = "lowercase")]
        pub(crate) enum Core {
            $($kind($module::$kind),)*
            Trainer(TrainerCore),
        }

        impl Core {
            fn sized_for(plan: &Arc<Plan>, options: &HardwareOptions) -> std::result::Result<Self, SizingError> {
                match options.core.unwrap_or_default() {
                    $(CoreKind::$kind => $module::$kind::new(plan, options).map(Self::$kind),)*
                    CoreKind::Trainer => Err(trainer_solves_nothing().into()),
                }
            }

            pub fn design(&self) -> &dyn CoreDesign {
                match self {
                    $(Self::$kind(core) => core,)*
                    Self::Trainer(core) => core,
                }
            }

            pub fn design_mut(&mut self) -> &mut dyn CoreDesign {
                match self {
                    $(Self::$kind(core) => core,)*
                    Self::Trainer(core) => core,
                }
            }
        }
    };
}

annealing_cores! {
    Array in array,
    Programmable in programmable,
    Spatial in spatial,
}

/// No built-in board holds a core of any kind with more units.
const MOST_UNITS: usize = 100_000;

impl CoreKind {
    /// Whether such a core is made for a board, and loaded with any problem that fits.
    pub fn takes_any_problem(self) -> bool {
        definition(self).is_ok_and(|definition| definition.takes_any_problem)
    }
}

/// It refuses the trainer core, which anneals no problems.
pub(crate) fn definition(kind: CoreKind) -> Result<&'static Definition> {
    let entry = ANNEALING_CORES.iter().find(|entry| entry.0 == kind);
    entry.map(|entry| entry.1).ok_or_else(trainer_solves_nothing)
}

/// The kind of the annealing core whose registers read so.
pub(crate) fn identify(identity: &Identity) -> DriverResult<(CoreKind, &'static Definition)> {
    let layout = identity.layout();
    ANNEALING_CORES
        .iter()
        .copied()
        .find(|entry| entry.1.layouts.contains(&layout))
        .ok_or(DriverError::Layout(layout))
}

/// The error for a plan that is beyond a core's `limit`. It names the cores and boards that would hold the plan.
pub(crate) fn too_large(limit: &str, plan: &Plan) -> Error {
    let private = (plan.units() <= MOST_UNITS).then(|| Arc::new(plan.with_private_noise()));
    let boards_with = |&(kind, definition): &(CoreKind, &Definition)| {
        let plan = private.as_ref()?;
        let built_for = |units: Option<usize>| {
            let boards = Board::all().into_iter().filter(|board| (definition.holds)(plan, board, units));
            let names: Vec<_> = boards.map(|board| board.name).collect();
            let sized = units.map_or(String::new(), |units| format!(", if built with ‹units={units}›"));
            (!names.is_empty()).then(|| format!("‹core={}› on {}{sized}", kind.name(), names.join(", ")))
        };
        built_for(None).or_else(|| definition.takes_any_problem.then(|| built_for(Some(plan.units())))?)
    };
    let holders: Vec<_> = ANNEALING_CORES.iter().filter_map(boards_with).collect();
    Error::check(match &holders[..] {
        [] => format!("{limit}. No core on a built-in board holds it; ‹engine=software› does"),
        _ => format!("{limit}. As it is, it fits {}", holders.join("; ")),
    })
}

impl Core {
    /// The annealing core that the options ask for, made to hold a plan.
    pub fn new(plan: &Arc<Plan>, options: &HardwareOptions) -> Result<Self> {
        if options.units.is_some() && !options.core.unwrap_or_default().takes_any_problem() {
            return Err(Error::input(
                "‹units› is for ‹core=array› and ‹core=programmable›; the others hold one problem",
            ));
        }
        Self::sized_for(plan, options).map_err(|error| match error {
            SizingError::TooLarge(limit) => too_large(&limit, plan),
            SizingError::Other(error) => error,
        })
    }

    /// The trainer core that holds a training plan.
    pub fn trainer(plan: &TrainingPlan, options: &HardwareOptions) -> Result<Self> {
        TrainerCore::new(plan, options).map(Self::Trainer)
    }

    /// The core alone, or behind a UART whose bits last so many cycles.
    pub fn netlist(&self, prefix: &str, cycles_per_bit: Option<f64>) -> Result<Netlist> {
        let core = self.design().block()?;
        match cycles_per_bit {
            Some(cycles) if self.design().loads_long_frames() => {
                netlist(&BoardTop::with_long_frames(core, cycles), prefix)
            }
            Some(cycles) => netlist(&BoardTop::new(core, cycles), prefix),
            None => netlist(&core, prefix),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::ANNEALING_CORES;
    use std::collections::BTreeSet;

    #[test]
    fn no_two_cores_share_a_layout() {
        let layouts: Vec<_> = ANNEALING_CORES.iter().flat_map(|entry| entry.1.layouts).collect();
        assert_eq!(layouts.iter().collect::<BTreeSet<_>>().len(), layouts.len(), "{layouts:?}");
    }
}
