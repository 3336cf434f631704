//! A test of a board and of the way to it.

use crate::error::{Error, OrBlame, Result};
use crate::options::BoardLink;
use crate::options::Engine;
use crate::problem::Annealer;
use crate::problem::{Problem, Vartype};
use crate::progress::Progress;
use crate::verify::VerifyOptions;
use lehr_firmware_host::Bus;
use lehr_model::plan::PlanOptions;
use lehr_model::programmable::Capacity;
use lehr_model::programmable::registers::{LAYOUT, LAYOUT_VERSION};
use lehr_model::registers::{ID, MAGIC, PLAN, Register, SCRATCH, VERSION};
use serde::Serialize;
use std::path::PathBuf;
use std::time::Instant;

/// Every bit both ways, each pair of neighbours apart, and the bytes that the link escapes.
const PATTERNS: [u32; 8] =
    [0, u32::MAX, 0x5555_5555, 0xAAAA_AAAA, 0x0F0F_3333, 0x00FF_0F0F, 0x7E7D_5E5D, 0x0D0A_1113];
/// Reading changes nothing, so these may run past the registers that a core has.
const BURST_WORDS: usize = 255;
const BURSTS: usize = 4;
const RING_UNITS: usize = 8;

/// What [`BoardLink::self_test`] found. It serialises as `lehr doctor --port --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SelfTest {
    /// The port that was tested.
    pub port: PathBuf,
    /// Its speed.
    pub baud: u32,
    /// Of the link's protocol and the register table.
    pub version: u32,
    /// What the core's PLAN register reads as.
    pub plan: u32,
    /// The mean time from a short request to its reply.
    pub round_trip_seconds: f64,
    /// The speed of long reads, without the framing.
    pub bytes_per_second: f64,
    /// The requests that had to be sent again. A sound cable needs none.
    pub retries: u64,
    /// The most units of a programmable core, which has then also annealed with the bits of the golden model.
    pub units: Option<usize>,
    /// Its most links.
    pub links: Option<usize>,
}

impl BoardLink {
    /// Writes and reads back a scratch register, and times short and long requests. A programmable core
    /// then anneals a small problem.
    pub fn self_test(&self, progress: &dyn Progress) -> Result<SelfTest> {
        progress.begin("testing the link", None);
        let mut board = self.take_turn()?;
        let retries = board.retries();
        let expect = |what: &str, found: u32, expected: u32| match found == expected {
            true => Ok(()),
            false => Err(self.failure(&format!("{what} reads {found:#010x}, not {expected:#010x}"))),
        };
        expect(ID.name, board.read(ID.address, 1).or_blame()?[0], MAGIC)?;

        let began = Instant::now();
        let bursts = (0..BURSTS).map(|_| board.read(ID.address, BURST_WORDS).or_blame());
        let bursts = bursts.collect::<Result<Vec<_>>>()?;
        let bytes_per_second = (4 * BURSTS * BURST_WORDS) as f64 / began.elapsed().as_secs_f64();
        bursts.iter().try_for_each(|words| expect(ID.name, words[ID.address as usize], MAGIC))?;

        let began = Instant::now();
        for pattern in PATTERNS {
            board.write(SCRATCH.address, &[pattern]).or_blame()?;
            expect(SCRATCH.name, board.read(SCRATCH.address, 1).or_blame()?[0], pattern)?;
        }
        let round_trip_seconds = began.elapsed().as_secs_f64() / (2 * PATTERNS.len()) as f64;
        let retries = board.retries() - retries;
        drop(board);

        let word = |register: Register| bursts[0][register.address as usize];
        let capacity = Capacity::read(word).filter(|_| word(LAYOUT) == LAYOUT_VERSION);
        capacity.iter().try_for_each(|capacity| self.anneal(capacity, progress))?;
        Ok(SelfTest {
            port: self.port().into(),
            baud: self.baud(),
            version: word(VERSION),
            plan: word(PLAN),
            round_trip_seconds,
            bytes_per_second,
            retries,
            units: capacity.map(|capacity| capacity.units),
            links: capacity.map(|capacity| capacity.links()),
        })
    }

    /// Runs every replica on a ring with chords.
    fn anneal(&self, capacity: &Capacity, progress: &dyn Progress) -> Result<()> {
        let link = |unit: usize, reach| (unit, (unit + reach) % RING_UNITS, (unit * reach % 7) as f64 - 3.5);
        let links = (0..RING_UNITS).flat_map(|unit| [link(unit, 1), link(unit, 3)]);
        let problem = Problem::quadratic(Vartype::Spin, &[1.0; RING_UNITS], links, 0.0)?;
        let mut plan = PlanOptions::default();
        plan.prob_bits = capacity.prob_bits as u32;
        let mut options = VerifyOptions::default();
        let runs = &mut options.runs;
        (runs.engine, runs.seed, runs.sweeps) = (Engine::Board, Some(1), 2);
        (runs.runs, runs.hardware.link) = ((capacity.banks * capacity.lanes) as u32, Some(self.clone()));
        let verdict = Annealer::new(problem, plan)?.verify(&options, progress)?;
        if verdict.matched {
            return Ok(());
        }
        Err(self.failure(&verdict.fault.unwrap_or("its states differ from those of the golden model".into())))
    }

    fn failure(&self, cause: &str) -> Error {
        Error::tool(format!("{}: the board fails its self-test: {cause}", self.port().display()))
    }
}
