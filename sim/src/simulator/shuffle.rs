//! Lines up values from anywhere as a row. The same step gathers, broadcasts, widens and narrows.

use fearless_simd::{i8x32, prelude::*, u8x16, u8x32};
use rustc_hash::FxHashMap;

/// The bytes that are written at once.
const CHUNK: usize = 32;
/// The bytes that one shuffle instruction picks from.
const WINDOW: usize = 16;
/// In a pattern, a byte that the window does not supply.
const NOT_HERE: u8 = 0x80;

/// Wires mostly join instances with close numbers, so a few windows supply a whole chunk.
pub(super) struct Shuffle {
    to: u32,
    /// How many pieces make up each chunk.
    counts: Vec<u8>,
    pieces: Vec<Piece>,
    /// Regular wiring repeats a few.
    patterns: Vec<Pattern>,
}

struct Piece {
    window: u32,
    pattern: u32,
}

/// For each byte of a chunk, its place in a window.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(align(32))]
struct Pattern([u8; CHUNK]);

impl Shuffle {
    /// Takes the address that each byte of the row comes from. Those that have none are zero.
    pub fn new(to: u32, sources: &[Option<u32>]) -> Self {
        let mut shuffle = Self { to, counts: Vec::new(), pieces: Vec::new(), patterns: Vec::new() };
        let mut numbers = FxHashMap::default();
        for chunk in sources.chunks(CHUNK) {
            let mut wanted: Vec<_> =
                chunk.iter().zip(0..).filter_map(|(&at, byte)| Some((at?, byte))).collect();
            wanted.sort_unstable();
            let (first, mut wanted) = (shuffle.pieces.len(), wanted.into_iter().peekable());
            while let Some(&(window, _)) = wanted.peek() {
                let mut pattern = Pattern([NOT_HERE; CHUNK]);
                while let Some((at, byte)) = wanted.next_if(|&(at, _)| at - window < WINDOW as u32) {
                    pattern.0[byte] = (at - window) as u8;
                }
                let pattern = *numbers.entry(pattern).or_insert_with(|| {
                    shuffle.patterns.push(pattern);
                    shuffle.patterns.len() as u32 - 1
                });
                shuffle.pieces.push(Piece { window, pattern });
            }
            shuffle.counts.push((shuffle.pieces.len() - first) as u8);
        }
        shuffle
    }

    /// Returns whether the row changed.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, bytes: &mut [u8]) -> bool {
        let (zero, patterns) = (u8x32::splat(simd, 0), &self.patterns[..]);
        let (mut changes, mut to, mut pieces) = (zero, self.to as usize, &self.pieces[..]);
        for &count in &self.counts {
            let mut chunk = zero;
            for Piece { window, pattern } in pieces.split_off(..count.into()).unwrap_or_default() {
                let window = u8x16::from_slice(simd, &bytes[*window as usize..*window as usize + WINDOW]);
                let pattern = u8x32::from_slice(simd, &patterns[*pattern as usize].0);
                let picked = u8x32::block_splat(window).swizzle_dyn_within_blocks(pattern);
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
