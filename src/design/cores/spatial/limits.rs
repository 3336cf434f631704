//! What a spatial core needs of a plan: when it is new, on a board, and in a folder.

use super::super::interface::DriverResult;
use super::loadable::LoadableCore;
use crate::design::limits::{Planned, TargetLimits};
use crate::error::Error;
use crate::options::{BoardLink, Engine};
use lehr_firmware_host::cores::spatial::{loadable_capacity, read_graph};
use lehr_firmware_host::{DriverError, Identity};
use lehr_model::loadable::Capacity;
use lehr_model::plan::{Encoding, Noise, Plan, PlanOptions};
use lehr_model::registers::{CHOICES, decode_choices};
use std::sync::Arc;

pub(super) fn when_new() -> TargetLimits {
    TargetLimits {
        name: "the spatial core",
        has_metropolis: false,
        noise: Some(Noise::Private),
        ..TargetLimits::sampling()
    }
}

/// The board says how it was planned. Its driver then compares the plan's fingerprint with the board's.
pub(super) fn on_board(identity: &Identity, link: &BoardLink) -> DriverResult<TargetLimits> {
    let Some(capacity) = loadable_capacity(identity)? else {
        return decode_choices(identity.word(CHOICES))
            .map(with_weights_built_in)
            .ok_or(DriverError::NoChoices);
    };
    let link = link.clone();
    let graph =
        move || read_graph(&mut *link.take_turn()?, capacity).map_err(|error| Engine::Board.to_error(error));
    Ok(loadable(LoadableCore { capacity, graph: Box::new(graph), stored_plan: None }))
}

/// The folder's own plan serves where today's differs, as it may if another release wrote the folder.
pub(super) fn in_folder(stored: &Arc<Plan>) -> TargetLimits {
    let stored = stored.clone();
    if let Some((capacity, graph)) = Capacity::of(&stored).zip(stored.graph.clone()) {
        let graph = Box::new(move || Ok(graph.clone()));
        return loadable(LoadableCore { capacity, graph, stored_plan: Some(stored) });
    }
    let mut limits = with_weights_built_in(stored.options.to_request());
    limits.finish = Box::new(move |annealer| {
        let is_same = annealer.plan.fingerprint() == stored.fingerprint();
        let own = if is_same { Some(annealer) } else { annealer.with_stored_plan(&stored) };
        own.map(Planned::from).ok_or_else(|| {
            Error::input("the folder's Verilog was written for another problem or other options")
        })
    });
    limits
}

fn with_weights_built_in(made_with: PlanOptions) -> TargetLimits {
    TargetLimits {
        name: "this spatial core",
        takes_terms: made_with.encoding == Some(Encoding::Native),
        loadable: Some(false),
        weight_bits: made_with.weight_bits,
        prob_bits: made_with.prob_bits,
        ..when_new()
    }
}

fn loadable(core: LoadableCore) -> TargetLimits {
    TargetLimits {
        name: "the loadable core",
        loadable: Some(true),
        prob_bits: Some(core.capacity.prob_bits),
        finish: Box::new(move |annealer| core.load(annealer)),
        ..when_new()
    }
}
