//! A test of a board and of the way to it.

use crate::design::cores;
use crate::error::{Error, OrError, Result};
use crate::options::{BoardLink, CoreKind, Engine};
use crate::problem::{Annealer, Problem, Vartype};
use crate::progress::Progress;
use crate::verify::VerifyOptions;
use lehr_firmware_host::{Bus, Identity};
use lehr_model::plan::PlanOptions;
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
    /// The port's speed.
    pub baud: u32,
    /// The version of the link's protocol and the register table.
    pub version: u32,
    /// What the core's PLAN register reads as.
    pub plan: u32,
    /// The mean time from a short request to its reply.
    pub round_trip_seconds: f64,
    /// The speed of long reads, without the framing.
    pub bytes_per_second: f64,
    /// The requests that had to be sent again. A sound cable needs none.
    pub retries: u64,
    /// The kind of core, if it takes any problem. It has then also annealed with the bits of the golden model.
    pub core: Option<CoreKind>,
    /// The most units of such a core.
    pub units: Option<usize>,
    /// The links of a programmable core with a full matrix, or of an array core with every slot of its program in use.
    pub links: Option<usize>,
    /// The most runs that it makes side by side.
    pub replicas: Option<usize>,
}

impl BoardLink {
    /// Writes and reads back a scratch register, and times short and long requests. A programmable or an
    /// array core then anneals a small problem.
    #[doc(hidden)]
    pub fn self_test(&self, progress: &dyn Progress) -> Result<SelfTest> {
        progress.begin("testing the link", None);
        let mut board = self.take_turn()?;
        let retries = board.retries();
        let expect = |what: &str, found: u32, expected: u32| match found == expected {
            true => Ok(()),
            false => Err(self.failure(&format!("{what} reads {found:#010x}, not {expected:#010x}"))),
        };
        expect(ID.name, board.read(ID.address, 1).or_error()?[0], MAGIC)?;

        let began = Instant::now();
        let bursts = (0..BURSTS).map(|_| board.read(ID.address, BURST_WORDS).or_error());
        let bursts = bursts.collect::<Result<Vec<_>>>()?;
        let bytes_per_second = (4 * BURSTS * BURST_WORDS) as f64 / began.elapsed().as_secs_f64();
        bursts.iter().try_for_each(|words| expect(ID.name, words[ID.address as usize], MAGIC))?;

        let began = Instant::now();
        for pattern in PATTERNS {
            board.write(SCRATCH.address, &[pattern]).or_error()?;
            expect(SCRATCH.name, board.read(SCRATCH.address, 1).or_error()?[0], pattern)?;
        }
        let round_trip_seconds = began.elapsed().as_secs_f64() / (2 * PATTERNS.len()) as f64;
        let retries = board.retries() - retries;
        let identity = Identity::read(&mut *board).ok();
        drop(board);

        let word = |register: Register| bursts[0][register.address as usize];
        let found = identity.and_then(|identity| {
            let (kind, definition) = cores::identify(&identity).ok()?;
            Some((kind, (definition.sizes)(&identity)?))
        });
        let sizes = found.map(|(_, sizes)| sizes);
        sizes.map_or(Ok(()), |sizes| self.anneal(sizes.replicas as u32, progress))?;
        Ok(SelfTest {
            port: self.port().into(),
            baud: self.baud(),
            version: word(VERSION),
            plan: word(PLAN),
            round_trip_seconds,
            bytes_per_second,
            retries,
            core: found.map(|(core, _)| core),
            units: sizes.map(|sizes| sizes.units),
            links: sizes.map(|sizes| sizes.links),
            replicas: sizes.map(|sizes| sizes.replicas),
        })
    }

    /// Runs every replica on a ring with chords, and checks its states and any scores that it gives.
    fn anneal(&self, replicas: u32, progress: &dyn Progress) -> Result<()> {
        let link = |unit: usize, reach| (unit, (unit + reach) % RING_UNITS, (unit * reach % 7) as f64 - 3.5);
        let links = (0..RING_UNITS).flat_map(|unit| [link(unit, 1), link(unit, 3)]);
        let problem = Problem::quadratic(Vartype::Spin, &[1.0; RING_UNITS], links, 0.0)?;
        let mut options = VerifyOptions::default();
        let runs = &mut options.runs;
        runs.engine = Engine::Board;
        runs.seed = Some(1);
        runs.sweeps = 2;
        runs.runs = replicas;
        runs.hardware.link = Some(self.clone());
        let annealer = Annealer::new(problem, PlanOptions::default())?;
        let verdict = annealer.verify(&options, progress)?;
        if !verdict.matched {
            return Err(self.failure(
                &verdict.fault.unwrap_or("its states differ from those of the golden model".into()),
            ));
        }
        Ok(())
    }

    fn failure(&self, cause: &str) -> Error {
        Error::tool(format!("{}: the board fails its self-test: {cause}", self.port().display()))
    }
}
