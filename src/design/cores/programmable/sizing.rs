//! The programmable core that suits a board, from the board's data alone.

use crate::error::{Error, Result};
use lehr_constraints::Board;
use lehr_hdl::parts::SplitRam;
use lehr_model::bits_for;
use lehr_model::programmable::Capacity;
use lehr_model::programmable::registers::{DIGIT_BITS, ROWS};
use lehr_model::registers::STEP_BETA;
use lehr_model::sigmoid::{GUARD_BITS, Sigmoid};

/// Rough counts of LUTs, for a bank of the widest kind and for all that is not a bank.
const BANK_LUTS: u32 = 2400;
const SHARED_LUTS: u32 = 3000;
/// A fuller chip routes slowly and loses clock.
const FILL_PERCENT: u64 = 60;
const MULTIPLIERS_A_BANK: u32 = 3;
/// More would take block RAM from the problem.
const MOST_BANKS: u32 = 8;

/// The entries that a unit should have room for, and those beyond which it needs none.
const FEWEST_ENTRIES_A_UNIT: usize = 16;
const ENOUGH_ENTRIES_A_UNIT: usize = 24;
/// The deepest memory that needs no multiplexer behind its block RAMs.
const PAGE_ENTRIES: usize = 4096;
const SHORTEST_PAGE: usize = 256;
const LARGE_RAM_WORDS: usize = 16_384;
const LARGE_RAM_WIDTH: usize = 16;
/// The words of the serial link's buffer.
const FRAME_WORDS: usize = 256;

/// As many banks as the logic holds, and then as many units as the memory does.
pub(super) fn capacity_for(board: &Board, prob_bits: u32) -> Result<Capacity> {
    let usable = (u64::from(board.luts.min(board.flip_flops)) * FILL_PERCENT / 100) as u32;
    let wide_banks =
        (usable.saturating_sub(SHARED_LUTS) / BANK_LUTS).min(board.multipliers / MULTIPLIERS_A_BANK);
    // Chips that hold no bank of the widest kind get one that is narrower.
    let (lanes, sum_bits, gap_bits) = match board.luts {
        _ if wide_banks > 0 => (Capacity::MOST_LANES, 20, 34),
        6000.. => (16, 20, 26),
        4000.. => (16, 16, 24),
        _ => (8, 16, 18),
    };
    let halvings = |most: usize| std::iter::successors(Some(most), |size| Some(size / 2));
    let bank_counts = halvings(1 << wide_banks.clamp(1, MOST_BANKS).ilog2()).take_while(|&banks| banks > 0);
    let candidates = bank_counts.flat_map(|banks| {
        halvings(ROWS.words as usize).take_while(|&units| units >= Capacity::FEWEST_UNITS).filter_map(
            move |units| {
                let prob_bits = prob_bits as usize;
                let (entries, pages, sources) = (0, 0, units);
                with_links(
                    board,
                    Capacity { units, entries, pages, banks, lanes, sources, sum_bits, gap_bits, prob_bits },
                )
            },
        )
    });
    let roomy = candidates.clone().find(|core| core.entries >= FEWEST_ENTRIES_A_UNIT * core.units);
    roomy.or_else(|| candidates.last()).ok_or_else(|| {
        Error::check(format!(
            "the design does not fit: the {} block RAMs of the {} are too few for a programmable core with --prob-bits {prob_bits}",
            board.block_rams, board.name
        ))
    })
}

/// Gives the links the memory that all else leaves.
fn with_links(board: &Board, core: Capacity) -> Option<Capacity> {
    let blocks = |words, width| block_rams(board, words, width);
    let (units, row_bits, curve) = (core.units, core.row_bits(), Sigmoid::new(core.prob_bits as u32));
    let fall_bits = bits_for(curve.segments()[0].fall.into());
    let bank = blocks(units, core.lanes)
        + blocks(core.sources, core.taps()?.state_bits() as usize)
        + blocks(curve.segments().len(), core.prob_bits + GUARD_BITS as usize + fall_bits);
    let rows = [row_bits + 3, row_bits + 1, core.sum_bits + 1].map(|width| blocks(units, width));
    let part = blocks(STEP_BETA.words as usize, SplitRam::PART_BITS);
    let steps = [curve.beta_bits() as usize, 32].map(|width| part * width.div_ceil(SplitRam::PART_BITS));
    let taken = core.banks * bank + rows.iter().chain(&steps).sum::<usize>() + blocks(FRAME_WORDS, 32);
    let left = (board.block_rams as usize).checked_sub(taken)?;

    let width = row_bits + DIGIT_BITS;
    let large = (LARGE_RAM_WORDS, board.large_rams as usize / width.div_ceil(LARGE_RAM_WIDTH));
    let sizes = (SHORTEST_PAGE.ilog2()..=PAGE_ENTRIES.ilog2()).rev().map(|bits| 1 << bits);
    let ordinary = sizes.map(|page| (page, left / blocks(page, width)));
    let (page, room) = [large].into_iter().chain(ordinary).find(|&(_, room)| room > 0)?;
    let pages = room.min((ENOUGH_ENTRIES_A_UNIT * units).div_ceil(page));
    Some(Capacity { entries: pages * page, pages, ..core }).filter(Capacity::is_sound)
}

/// The block RAMs of a memory, in the best of the shapes that they can take.
fn block_rams(board: &Board, words: usize, width: usize) -> usize {
    let shapes: &[(usize, usize)] = match board.family.block_ram_bits() {
        ..=4096 => &[(256, 16), (512, 8), (1024, 4), (2048, 2)],
        _ => &[(512, 36), (1024, 18), (2048, 9), (4096, 4), (8192, 2), (16_384, 1)],
    };
    shapes.iter().map(|&(deep, wide)| words.div_ceil(deep) * width.div_ceil(wide)).min().unwrap_or(0)
}
