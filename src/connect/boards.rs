//! Opens the boards of a search, and plans the problem for each.

use super::connection::open_link;
use super::engines::{core_driver, limits_of_board, noted};
use crate::design::Planned;
use crate::error::{Error, Result};
use crate::options::{BoardLink, Engine, HardwareOptions, Job, RunOptions};
use crate::problem::Annealer;
use crate::progress::Progress;
use lehr_firmware_host::Identity;
use lehr_model::plan::UnitKind;
use lehr_model::rule::Rule;

/// A board, and the problem with a plan that it holds.
pub(crate) struct PlannedBoard {
    pub link: BoardLink,
    pub annealer: Annealer,
}

/// The boards that can take the problem. The user is told of each that cannot, which is an error only if none can.
pub(crate) fn plan_for_boards(
    annealer: &Annealer,
    options: &RunOptions,
    progress: &dyn Progress,
) -> Result<Vec<PlannedBoard>> {
    Job::new(annealer, options)?;
    let hardware = &options.hardware;
    let first = HardwareOptions { more_ports: Vec::new(), more_links: Vec::new(), ..hardware.clone() };
    let links = [open_link(&first, progress)]
        .into_iter()
        .chain(hardware.more_ports.iter().map(|port| BoardLink::open(Some(port), hardware.baud)))
        .chain(hardware.more_links.iter().cloned().map(Ok));
    let mut boards: Vec<PlannedBoard> = Vec::new();
    let mut failures = Vec::new();
    for link in links {
        let planned =
            link.and_then(|link| match boards.iter().any(|board| board.link.port() == link.port()) {
                true => Err(Error::input(format!("{} is named twice", link.port().display()))),
                false => Ok(PlannedBoard { annealer: plan_for(&link, annealer, options, progress)?, link }),
            });
        match planned {
            Ok(board) => boards.push(board),
            Err(error) => failures.push(error),
        }
    }
    if boards.is_empty() {
        return Err(failures.remove(0));
    }
    failures
        .iter()
        .for_each(|error| progress.note(&format!("the search goes on without one of its boards: {error}")));
    Ok(boards)
}

/// Unless the user chose a rule, it is Metropolis's wherever the core has that and the room for it.
fn plan_for(
    link: &BoardLink,
    annealer: &Annealer,
    options: &RunOptions,
    progress: &dyn Progress,
) -> Result<Annealer> {
    let limits = limits_of_board(link)?;
    let identity = Identity::read(&mut *link.take_turn()?).map_err(|error| Engine::Board.to_error(error))?;
    let held = |annealer: &Annealer| -> Result<Planned> {
        let planned = limits.plan(annealer)?;
        let job = Job::new(&planned.annealer, options)?;
        core_driver(&planned.annealer.plan, &identity, Engine::Board, &job, false)?;
        Ok(planned)
    };
    let request = annealer.options;
    let may_choose = limits.has_metropolis && request.rule.is_none() && request.unit == UnitKind::BOLTZMANN;
    let with_metropolis = may_choose.then(|| held(&annealer.changed(|it| it.rule = Some(Rule::Metropolis))?));
    let planned = with_metropolis.and_then(Result::ok).map_or_else(|| held(annealer), Ok)?;
    Ok(noted(planned, progress))
}
