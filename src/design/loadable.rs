//! Plans a problem on the graph of a loadable core that is built already.

use crate::error::{Error, Result};
use crate::problem::Annealer;
use lehr_model::loadable::{Capacity, Graph, Misfit};
use lehr_model::plan::MAX_WEIGHT_BITS;
use lehr_problems::words::counted;

/// A loadable core on a board or in a folder.
pub(crate) struct LoadableCore {
    pub capacity: Capacity,
    /// Called only if a problem has other links than the core, since a board takes a while to tell.
    pub graph: Box<dyn Fn() -> Result<Graph>>,
    /// The fingerprint of the plan that a folder was written from.
    pub made_from: Option<u32>,
}

impl LoadableCore {
    /// A folder that does not suit its problem is bad input. A board is short of room, as with other cores.
    fn refuse(&self, cause: impl std::fmt::Display) -> Error {
        if self.made_from.is_some() { Error::input(cause) } else { Error::check(cause) }
    }
}

impl Annealer {
    /// This loadable plan as the core takes it, and a note if software would need another file for the same runs.
    pub(super) fn loaded_into(self, core: &LoadableCore) -> Result<(Self, Option<String>)> {
        let capacity = core.capacity;
        let annealer = self.rounded_as_in_folder(core)?.on_graph_of(core)?;
        capacity.check(&annealer.plan).map_err(|misfit| core.refuse(misfit))?;
        let note = (annealer.plan.added_links > 0).then(|| {
            format!(
                "the problem lacks {} of the core's graph, whose weights are loaded as 0; \
                 a file that lists them gives the same runs in software, with ‹loadable›",
                counted(annealer.plan.added_links, "link")
            )
        });
        Ok((annealer, note))
    }

    /// The problem that a folder was written from needs no --weight-bits a second time.
    fn rounded_as_in_folder(self, core: &LoadableCore) -> Result<Self> {
        let too_wide = matches!(core.capacity.check(&self.plan), Err(Misfit::TooWide { .. }));
        if !too_wide || core.made_from.is_none() || self.options.weight_bits < MAX_WEIGHT_BITS {
            return Ok(self);
        }
        let rounded = self.changed(|options| options.weight_bits = core.capacity.weight_bits)?;
        Ok(if Some(rounded.plan.fingerprint()) == core.made_from { rounded } else { self })
    }

    fn on_graph_of(self, core: &LoadableCore) -> Result<Self> {
        if core.capacity.units != self.plan.units() || core.capacity.has_graph_of(&self.plan) {
            return Ok(self);
        }
        let graph = (core.graph)()?;
        let mut strays = graph.lacks(&self.plan.network);
        let Some((one, other)) = strays.next() else {
            drop(strays);
            return Ok(Self { plan: self.plan.on_graph(graph).into(), ..self });
        };
        let [one, other] = [one, other].map(|unit| self.unit_in_words(unit));
        Err(core.refuse(format!(
            "{}: it lacks {} of this problem, such as that between {one} and {other}",
            Misfit::Graph,
            counted(1 + strays.count(), "link")
        )))
    }

    /// By the file's own name for it, where units and variables are the same thing.
    fn unit_in_words(&self, unit: usize) -> String {
        match self.problem.model().variables() == self.plan.units() {
            true => format!("variable {}", self.problem.0.names.label(unit)),
            false => format!("unit {unit}"),
        }
    }
}
