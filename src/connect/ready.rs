//! The one step between an annealer as it was asked for and the engine that runs it.

use super::open_link;
use crate::design::{LoadableCore, Runner};
use crate::error::Result;
use crate::options::{Engine, RunOptions};
use crate::problem::Annealer;
use crate::progress::Progress;
use lehr_firmware_host::cores::spatial::read_graph;
use lehr_firmware_host::cores::{Identity, identify};

impl Annealer {
    /// Plans the problem for the engine of `options`. `software` is what the software engine needs for this work.
    ///
    /// A board is asked what it holds, and the options that come back keep its link open.
    pub(crate) fn ready_for(
        &self,
        options: &RunOptions,
        software: Runner,
        progress: &dyn Progress,
    ) -> Result<(Self, RunOptions)> {
        let mut options = options.clone();
        let hardware = &mut options.hardware;
        hardware.suit(options.engine)?;
        let runner = match options.engine {
            Engine::Software => software,
            Engine::Board => {
                let link = open_link(hardware, progress)?;
                let identity =
                    identify(&mut *link.take_turn()?).map_err(|error| Engine::Board.to_error(error))?;
                (hardware.link, hardware.port, hardware.baud) = (Some(link.clone()), None, None);
                match identity {
                    Identity::Spatial { fingerprint } => Runner::spatial(Some(fingerprint)),
                    Identity::Programmable(capacity) => Runner::programmable(move |_| Some(capacity)),
                    Identity::Array(capacity) => Runner::array(Some(capacity)),
                    Identity::Loadable(capacity) => {
                        let graph = move || {
                            read_graph(&mut *link.take_turn()?, capacity)
                                .map_err(|error| Engine::Board.to_error(error))
                        };
                        Runner::loadable(LoadableCore { capacity, graph: Box::new(graph), made_from: None })
                    }
                }
            }
            _ => Runner::new_core(hardware),
        };
        Ok((self.ready_on(&runner, progress)?, options))
    }

    /// The same for a runner that is known already, such as a folder's core.
    pub(crate) fn ready_on(&self, runner: &Runner, progress: &dyn Progress) -> Result<Self> {
        let (annealer, note) = self.suited_to(runner)?;
        note.iter().for_each(|note| progress.note(note));
        Ok(annealer)
    }
}
