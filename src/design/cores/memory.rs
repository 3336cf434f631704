//! How memories map to a board's block RAMs.

use lehr_constraints::Board;
use lehr_hdl::parts::SplitRam;
use lehr_model::registers::STEP_BETA;

const SHORTEST_PAGE: usize = 256;
const LARGE_RAM_WORDS: usize = 16_384;
const LARGE_RAM_WIDTH: usize = 16;
/// The words of the serial link's buffer.
const FRAME_WORDS: usize = 256;

/// The words and the width of each shape that a block RAM can take, the widest first.
pub(super) fn shapes(board: &Board) -> &'static [(usize, usize)] {
    match board.family.block_ram_bits() {
        ..=4096 => &[(256, 16), (512, 8), (1024, 4), (2048, 2)],
        _ => &[(512, 36), (1024, 18), (2048, 9), (4096, 4), (8192, 2), (16_384, 1)],
    }
}

/// The block RAMs of a memory, in the best of those shapes.
pub(super) fn block_rams(board: &Board, words: usize, width: usize) -> usize {
    shapes(board).iter().map(|&(deep, wide)| words.div_ceil(deep) * width.div_ceil(wide)).min().unwrap_or(0)
}

/// The block RAMs of the schedule, and of a serial link with long frames.
pub(super) fn control_rams(board: &Board, beta_bits: usize) -> usize {
    let part = block_rams(board, STEP_BETA.words as usize, SplitRam::PART_BITS);
    let parts = [beta_bits, 32].map(|width| width.div_ceil(SplitRam::PART_BITS));
    part * parts.iter().sum::<usize>() + block_rams(board, FRAME_WORDS, 32)
}

/// Ways to hold entries of one width, as the entries of a page and the most pages. The board's large RAMs come
/// first, and then pages of up to `longest` entries in so many block RAMs, the longest first.
pub(super) fn pagings(board: &Board, rams: usize, width: usize, longest: usize) -> Vec<(usize, usize)> {
    let large = (LARGE_RAM_WORDS, board.large_rams as usize / width.div_ceil(LARGE_RAM_WIDTH));
    let sizes = (SHORTEST_PAGE.ilog2()..=longest.ilog2()).rev().map(|bits| 1 << bits);
    let ordinary = sizes.map(|page| (page, rams / block_rams(board, page, width)));
    [large].into_iter().chain(ordinary).filter(|&(_, pages)| pages > 0).collect()
}
