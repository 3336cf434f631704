//! Whether a problem fits a board, and how fast it should run there, without building anything.

use crate::design::verilog::VerilogOptions;
use crate::design::{Core, Runner};
use crate::error::{Error, ErrorKind, OrBlame, Result};
use crate::options::{CoreKind, HardwareOptions};
use crate::problem::Annealer;
use clap::ValueEnum;
use lehr_constraints::{Board, Pll};
use serde::Serialize;

/// The most words in one frame of the serial link, and the bytes that a request and its reply add to them.
const WORDS_A_FRAME: usize = 253;
const BYTES_A_FRAME: usize = 28;
/// With the start and stop bits.
const BITS_A_BYTE: f64 = 10.0;

/// The outcome of [`Annealer::fit`]. `lehr info --board B --json` prints it under `fit`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fit {
    /// The name of the board.
    pub board: String,
    /// The cores that can hold the problem, the fastest first.
    pub cores: Vec<Estimate>,
    /// The others.
    pub refused: Vec<Refusal>,
}

/// What a core should do with a problem. Only a build settles the clock, and whether a spatial core fits.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The kind of circuit.
    pub core: CoreKind,
    /// The clock that a build tries first.
    pub clock_mhz: f64,
    /// The runs that it makes side by side.
    pub replicas: u32,
    /// The clock cycles of a sweep, with every replica busy.
    pub cycles_per_sweep: u64,
    /// At `clock_mhz`, over all replicas.
    pub probes_per_ns: f64,
    /// The time on the wire for the problem to load, at the default baud rate.
    pub load_seconds: f64,
    /// The same for the states of all replicas to come back.
    pub read_back_seconds: f64,
    /// Says so if the core takes narrower weights than the problem calls for.
    pub note: Option<String>,
}

/// A core that cannot hold a problem.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Refusal {
    /// The kind of circuit.
    pub core: CoreKind,
    /// The limit that the problem is beyond.
    pub reason: String,
}

impl Annealer {
    /// Tries each annealing core against a board's name or file.
    pub fn fit(&self, board: &str) -> Result<Fit> {
        let mut options = HardwareOptions { board: Some(board.into()), ..HardwareOptions::default() };
        let board = Board::named(board).or_blame()?;
        let mut fit = Fit { board: board.name.clone(), cores: Vec::new(), refused: Vec::new() };
        for &core in CoreKind::value_variants().iter().filter(|&&core| core != CoreKind::Trainer) {
            options.core = Some(core);
            match self.estimate(core, &options, &board) {
                Ok(estimate) => fit.cores.push(estimate),
                Err(error) if error.kind() == ErrorKind::Check => {
                    fit.refused.push(Refusal { core, reason: error.to_string() });
                }
                Err(error) => return Err(error),
            }
        }
        fit.cores.sort_by(|a, b| b.probes_per_ns.total_cmp(&a.probes_per_ns));
        Ok(fit)
    }

    fn estimate(&self, kind: CoreKind, options: &HardwareOptions, board: &Board) -> Result<Estimate> {
        let (Annealer { plan, .. }, note) =
            self.suited_to(&Runner::new_core(options)).map_err(Error::check)?;
        let core = Core::new(&plan, options)?;
        let design = core.design();
        design.might_fit(board)?;
        let (throughput, clock_mhz) =
            (design.throughput(), Pll::at_most(board, design.usual_mhz(board)).or_blame()?.mhz());
        let [load_seconds, read_back_seconds] =
            design.driver(&plan).expect("the core anneals").traffic().map(seconds_on_the_wire);
        Ok(Estimate {
            core: kind,
            clock_mhz,
            replicas: throughput.replicas,
            cycles_per_sweep: throughput.cycles_per_sweep,
            probes_per_ns: throughput.probes_per_ns(clock_mhz),
            load_seconds,
            read_back_seconds,
            note,
        })
    }
}

fn seconds_on_the_wire(words: usize) -> f64 {
    let bytes = words * size_of::<u32>() + words.div_ceil(WORDS_A_FRAME) * BYTES_A_FRAME;
    bytes as f64 * BITS_A_BYTE / f64::from(VerilogOptions::default().baud)
}
