//! Plans a problem on the graph of a loadable core that is built already.

use crate::design::limits::Planned;
use crate::error::{Error, Result};
use crate::problem::Annealer;
use lehr_model::loadable::{Capacity, CapacityError, Graph};
use lehr_model::plan::Plan;
use lehr_problems::words::counted;
use std::sync::Arc;

/// A loadable core on a board or in a folder.
pub(super) struct LoadableCore {
    pub capacity: Capacity,
    /// Called only if a problem has other links than the core, since a board takes a while to tell.
    pub graph: Box<dyn Fn() -> Result<Graph>>,
    /// The plan that a folder was written from.
    pub stored_plan: Option<Arc<Plan>>,
}

impl LoadableCore {
    /// A loadable plan as the core takes it, with a note if software would need another file for the same runs.
    pub fn load(&self, annealer: Annealer) -> Result<Planned> {
        let annealer = self.on_own_graph(self.rounded_as_in_folder(annealer)?)?;
        self.capacity.check(&annealer.plan).map_err(|error| self.refuse(error))?;
        let note = (annealer.plan.added_links > 0).then(|| {
            format!(
                "the problem lacks {} of the core's graph, whose weights are loaded as 0; \
                 a file that lists them gives the same runs in software, with ‹loadable›",
                counted(annealer.plan.added_links, "link")
            )
        });
        Ok(Planned { annealer, note })
    }

    /// The problem that a folder was written from needs no width of weight a second time.
    fn rounded_as_in_folder(&self, annealer: Annealer) -> Result<Annealer> {
        let too_wide = matches!(self.capacity.check(&annealer.plan), Err(CapacityError::TooWide { .. }));
        let Some(stored) =
            self.stored_plan.as_ref().filter(|_| too_wide && annealer.options.weight_bits.is_none())
        else {
            return Ok(annealer);
        };
        let rounded = annealer.changed(|options| options.weight_bits = stored.options.weight_bits)?;
        Ok(rounded.with_stored_plan(stored).unwrap_or(annealer))
    }

    fn on_own_graph(&self, annealer: Annealer) -> Result<Annealer> {
        let plan = &annealer.plan;
        if self.capacity.units != plan.units() || self.capacity.has_graph_of(plan) {
            return Ok(annealer);
        }
        let graph = (self.graph)()?;
        let first_lacking = graph.lacks(&plan.network).next();
        let Some((one, other)) = first_lacking else {
            return Ok(Annealer { plan: plan.on_graph(graph).into(), ..annealer.clone() });
        };
        let [one, other] = [one, other].map(|unit| unit_in_words(&annealer, unit));
        Err(self.refuse(format!(
            "{}: it lacks {} of this problem, such as that between {one} and {other}",
            CapacityError::Graph,
            counted(graph.lacks(&plan.network).count(), "link")
        )))
    }

    /// A folder that does not suit its problem is bad input. A board is short of room, as with other cores.
    fn refuse(&self, cause: impl std::fmt::Display) -> Error {
        if self.stored_plan.is_some() { Error::input(cause) } else { Error::check(cause) }
    }
}

/// A unit by the file's own name for it, where units and variables are the same thing.
fn unit_in_words(annealer: &Annealer, unit: usize) -> String {
    match annealer.problem.model().variables() == annealer.plan.units() {
        true => format!("variable {}", annealer.problem.0.names.label(unit)),
        false => format!("unit {unit}"),
    }
}
