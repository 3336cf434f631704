//! What to tell a user whose problem a core cannot hold: what is short, and what would hold it.

use super::spatial::Spatial;
use super::{CoreDesign, array, programmable};
use crate::error::Error;
use crate::options::HardwareOptions;
use lehr_constraints::Board;
use lehr_model::plan::{Plan, UnitKind};
use std::sync::Arc;

/// No built-in board holds a core of any kind with more units.
const MOST_UNITS: usize = 100_000;

pub(crate) fn of_programmable(misfit: &lehr_model::programmable::Misfit, plan: &Plan) -> Error {
    if matches!(misfit, lehr_model::programmable::Misfit::ProbBits { .. }) {
        return Error::check(misfit);
    }
    let own = match boards(|board| programmable::holds(plan, board)) {
        Some(boards) => format!("{misfit}. As it is, it fits that of: {boards}"),
        None => format!("{misfit}. As it is, it fits that of no built-in board"),
    };
    match boards(|board| plan.options.unit == UnitKind::BOLTZMANN && array::holds(plan, board)) {
        Some(boards) => Error::check(format!("{own}. ‹core=array› holds it on: {boards}")),
        None => Error::check(own),
    }
}

pub(crate) fn of_array(misfit: &lehr_model::array::Misfit, plan: &Plan) -> Error {
    let mut text = misfit.to_string();
    if misfit.is_of_width() && plan.weight_bits() > 2 {
        text += "; fewer ‹weight_bits› need less";
    }
    let private = (plan.units() <= MOST_UNITS).then(|| Arc::new(plan.with_private_noise()));
    let spatial = |plan, board: &Board| {
        let options = HardwareOptions { board: Some(board.name.clone()), ..HardwareOptions::default() };
        Spatial::new(plan, &options).is_ok_and(|core| core.might_fit(board).is_ok())
    };
    let holders = private.iter().flat_map(|private| {
        [
            ("array", boards(|board| array::holds(plan, board))),
            ("programmable", boards(|board| programmable::holds(private, board))),
            ("spatial", boards(|board| spatial(private, board))),
        ]
    });
    let holders: Vec<_> =
        holders.filter_map(|(core, boards)| Some(format!("‹core={core}› on {}", boards?))).collect();
    Error::check(match &holders[..] {
        [] => format!("{text}. No core on a built-in board holds it; ‹engine=software› does"),
        _ => format!("{text}. As it is, it fits {}", holders.join("; ")),
    })
}

/// The names of the built-in boards that pass a test, if any do.
fn boards(holds: impl Fn(&Board) -> bool) -> Option<String> {
    let names: Vec<_> = Board::all().into_iter().filter(holds).map(|board| board.name).collect();
    (!names.is_empty()).then(|| names.join(", "))
}
