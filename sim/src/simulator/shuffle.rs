//! Gathers scattered values into a row. The same step also broadcasts, widens and narrows them.

use fearless_simd::{i8x32, prelude::*, u8x16, u8x32};
use rustc_hash::FxHashMap;

/// The bytes that each half of a shuffle instruction picks from, and writes.
const WINDOW: usize = 16;
/// The bytes that are written at once.
const CHUNK: usize = 2 * WINDOW;
/// The entry of a pattern for a byte that the window does not supply.
const NOT_HERE: u8 = 0x80;

/// Wires mostly join instances with close numbers, so a few windows supply a whole chunk.
pub(super) struct Shuffle {
    to: u32,
    /// How many pieces make up each chunk.
    counts: Vec<u8>,
    pieces: Vec<Piece>,
    /// Each distinct pattern is stored once, since regular wiring has only a few.
    patterns: Vec<Pattern>,
}

struct Piece {
    /// One for each half of the chunk.
    windows: [u32; 2],
    pattern: u32,
}

/// For each byte of a chunk, its place in the window of its half.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(align(32))]
struct Pattern([u8; CHUNK]);

impl Shuffle {
    /// Takes the address that each byte of the row comes from. Those that have none are zero.
    pub fn new(to: u32, sources: &[Option<u32>]) -> Self {
        let mut shuffle = Self { to, counts: Vec::new(), pieces: Vec::new(), patterns: Vec::new() };
        let mut numbers = FxHashMap::default();
        for chunk in sources.chunks(CHUNK) {
            let mut wanted = [0, WINDOW].map(|half| {
                let bytes =
                    (half..chunk.len().min(half + WINDOW)).filter_map(|byte| Some((chunk[byte]?, byte)));
                let mut wanted: Vec<_> = bytes.collect();
                wanted.sort_unstable();
                wanted.into_iter().peekable()
            });
            let first = shuffle.pieces.len();
            while wanted.iter_mut().any(|half| half.peek().is_some()) {
                let mut pattern = Pattern([NOT_HERE; CHUNK]);
                let windows = wanted.each_mut().map(|half| {
                    let window = half.peek().map_or(0, |&(at, _)| at);
                    while let Some((at, byte)) = half.next_if(|&(at, _)| at - window < WINDOW as u32) {
                        pattern.0[byte] = (at - window) as u8;
                    }
                    window
                });
                let pattern = *numbers.entry(pattern).or_insert_with(|| {
                    shuffle.patterns.push(pattern);
                    shuffle.patterns.len() as u32 - 1
                });
                shuffle.pieces.push(Piece { windows, pattern });
            }
            shuffle.counts.push((shuffle.pieces.len() - first) as u8);
        }
        shuffle
    }

    /// Returns whether the row changed.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, bytes: &mut [u8]) -> bool {
        let zero = u8x32::splat(simd, 0);
        let patterns = &self.patterns[..];
        let mut changes = zero;
        let mut to = self.to as usize;
        let mut pieces = &self.pieces[..];
        for &count in &self.counts {
            let mut chunk = zero;
            for Piece { windows, pattern } in pieces.split_off(..count.into()).unwrap_or_default() {
                let [low, high] = [windows[0] as usize, windows[1] as usize];
                let low = u8x16::from_slice(simd, &bytes[low..low + WINDOW]);
                let high = u8x16::from_slice(simd, &bytes[high..high + WINDOW]);
                let pattern = u8x32::from_slice(simd, &patterns[*pattern as usize].0);
                let picked = low.combine(high).swizzle_dyn_within_blocks(pattern);
                chunk = pattern.bitcast::<i8x32<S>>().simd_lt(0).select(chunk, picked);
            }
            let place = &mut bytes[to..to + CHUNK];
            changes |= chunk ^ u8x32::from_slice(simd, place);
            chunk.store_slice(place);
            to += CHUNK;
        }
        changes.simd_eq(zero).any_false()
    }
}
