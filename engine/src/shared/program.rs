//! Each gap as a count of planes, worked out once for all runs.
//!
//! A weight is a few signed binary digits. A digit adds twice its place value to a gap if the neighbour pulls the
//! unit on, above the least that the gap can be. The *count* of a probe is half of all that: in the column of each
//! digit, a neighbour's level or its inverse.

use crate::simd::PAIR;
use lehr_model::bits_for;
use lehr_model::network::Network;

/// The probes whose reaches are drawn at once.
pub const CHUNK: usize = 256;
/// The thresholds of a whole count are worked out in 16 bits, from a reach of at most this. Its field is less than half.
pub const NARROW_REACH: i64 = 1 << 14;
/// A column of a serial count costs about as much as so many terms.
const TERMS_A_COLUMN: u64 = 2;
/// The columns of a unit with so few links are padded to one length, which costs less than mispredicting each.
const FEW_LINKS: usize = 6;

/// How a count is made, and in how many bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// One column, in a counter that holds the whole count and a sign. A small weight repeats its term.
    Whole3,
    Whole4,
    Whole5,
    Whole6,
    Whole7,
    Whole8,
    /// A column for each bit of the count, lowest first, in a counter that is halved between them.
    Serial4,
    Serial8,
    Serial24,
}

const WHOLE: [(usize, Shape); 6] = [
    (3, Shape::Whole3),
    (4, Shape::Whole4),
    (5, Shape::Whole5),
    (6, Shape::Whole6),
    (7, Shape::Whole7),
    (8, Shape::Whole8),
];
const SERIAL: [(usize, Shape); 3] = [(4, Shape::Serial4), (8, Shape::Serial8), (24, Shape::Serial24)];

/// Consecutive probes of a sweep.
#[derive(Debug)]
pub struct Chunk {
    pub probes: usize,
    /// The shapes of the probes, each with the number of those in a row that have it.
    pub shapes: Vec<(Shape, usize)>,
    /// For each whole count, what a [`SerialProbe`] has under these names.
    pub least: [i16; CHUNK],
    pub beyond: [i16; CHUNK],
    pub serial: Vec<SerialProbe>,
}

impl Chunk {
    const EMPTY: Self =
        Self { probes: 0, shapes: Vec::new(), least: [0; CHUNK], beyond: [0; CHUNK], serial: Vec::new() };

    fn push(&mut self, shape: Shape, probe: SerialProbe) {
        if WHOLE.iter().any(|whole| whole.1 == shape) {
            self.least[self.probes] = probe.least as i16;
            self.beyond[self.probes] = probe.beyond as i16;
        } else {
            self.serial.push(probe);
        }
        match self.shapes.last_mut() {
            Some((last, count)) if *last == shape => *count += 1,
            _ => self.shapes.push((shape, 1)),
        }
        self.probes += 1;
    }
}

#[derive(Debug)]
pub struct SerialProbe {
    /// The gap at a count of zero.
    pub least: i64,
    /// One more than the highest count.
    pub beyond: i64,
    /// The columns of a serial count that have terms, and the bits of the whole count.
    pub columns: u8,
    pub bits: u8,
}

/// The planes are those of the runs in which each unit is off, in the order of a sweep; perhaps as many of the runs
/// in which it is on; and one of zeros.
#[derive(Debug)]
pub struct Program {
    /// In the order of a sweep.
    pub chunks: Vec<Chunk>,
    /// For each column of each probe: the number of its terms, and the plane of each.
    pub terms: Vec<u32>,
    /// Where each unit is in the order of a sweep.
    pub places: Vec<u32>,
    /// A cut of positive weights needs no planes of the runs that are on, which halves what the cache has to hold.
    pub has_on_planes: bool,
}

impl Program {
    /// `order` has every unit once.
    pub fn new(network: &Network, order: &[u32]) -> Self {
        let mut places = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&unit, place)| places[unit as usize] = place);
        let pulls_on = |(_, weight): (usize, i32)| digits(weight.into()).any(|digit| digit.1);
        let mut program = Self {
            chunks: Vec::with_capacity(order.len().div_ceil(CHUNK)),
            terms: Vec::with_capacity(2 * network.link_count() + 2 * order.len()),
            places,
            has_on_planes: (0..order.len()).any(|unit| network.links(unit).any(pulls_on)),
        };
        let mut columns = vec![Vec::new(); 64];
        for units in order.chunks(CHUNK) {
            let mut chunk = Chunk::EMPTY;
            units.iter().for_each(|&unit| program.add(&mut chunk, network, unit as usize, &mut columns));
            program.chunks.push(chunk);
        }
        program
    }

    /// The plane of zeros, which is the last.
    pub fn zero_plane(&self) -> usize {
        self.places.len() << u8::from(self.has_on_planes)
    }

    fn plane(&self, neighbour: usize, on: bool) -> u32 {
        self.places[neighbour] + if on { self.places.len() as u32 } else { 0 }
    }

    /// `columns` is empty room to work in.
    fn add(&mut self, chunk: &mut Chunk, network: &Network, unit: usize, columns: &mut [Vec<u32>]) {
        let swing = network.swing(unit) as u64;
        let serial_cost = network.degree(unit) as u64 + TERMS_A_COLUMN * bits_for(swing) as u64;
        let is_narrow = swing <= serial_cost && network.field(unit).abs() < NARROW_REACH / 2;
        let whole = WHOLE.into_iter().find(|&(bits, _)| bits_for(swing) < bits).filter(|_| is_narrow);
        let mut most = 0;
        let mut used = 1;
        for (neighbour, weight) in network.links(unit) {
            if whole.is_some() {
                let plane = self.plane(neighbour, weight > 0);
                (0..weight.abs()).for_each(|_| columns[0].push(plane));
                most += i64::from(weight.abs());
                continue;
            }
            for (column, positive) in digits(weight.into()) {
                columns[column].push(self.plane(neighbour, positive));
                most += 1 << column;
                used = used.max(column + 1);
            }
        }
        let shape = whole.map_or_else(|| serial_shape(&columns[..used]), |(_, shape)| shape);
        chunk.push(
            shape,
            SerialProbe {
                least: network.field(unit) - most,
                beyond: most + 1,
                columns: used as u8,
                bits: bits_for(most as u64 + 1) as u8,
            },
        );
        let zero = self.zero_plane() as u32;
        let shortest = if used > 1 && network.degree(unit) <= FEW_LINKS { network.degree(unit) } else { 0 };
        for terms in &mut columns[..used] {
            terms.resize(terms.len().max(shortest).next_multiple_of(PAIR), zero);
            self.terms.push(terms.len() as u32);
            self.terms.append(terms);
        }
    }
}

/// The narrowest counter that holds each column and what the lower ones carry into it.
fn serial_shape(columns: &[Vec<u32>]) -> Shape {
    let mut count = 0;
    let counts = columns.iter().map(|terms| {
        count = count / 2 + terms.len();
        count
    });
    let needed = bits_for(counts.max().unwrap_or(0) as u64);
    SERIAL.into_iter().find(|&(bits, _)| needed <= bits).expect("a net has under 2^23 units").1
}

/// The non-adjacent form, which has the fewest digits: the column of each, and whether it is positive.
fn digits(weight: i64) -> impl Iterator<Item = (usize, bool)> {
    let mut rest = weight;
    std::iter::from_fn(move || {
        let column = (rest != 0).then(|| rest.trailing_zeros())?;
        let positive = rest >> column & 2 == 0;
        rest -= if positive { 1 << column } else { -1 << column };
        Some((column as usize, positive))
    })
}
