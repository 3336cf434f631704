//! The programmable core that suits a board, from the board's data alone.

use super::super::interface::Logic;
use super::super::memory::{block_rams, control_rams, pagings};
use crate::error::{Error, Result};
use lehr_constraints::{Board, Family};
use lehr_model::bits_for;
use lehr_model::programmable::Capacity;
use lehr_model::programmable::registers::{DIGIT_BITS, ROWS};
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

/// The core with as many banks as the logic holds, and then as many units as the memory does.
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
                let entries = 0;
                let pages = 0;
                let sources = units;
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
            "the design does not fit: the {} block RAMs of the {} are too few for a programmable core with ‹prob_bits={prob_bits}›",
            board.block_rams, board.name
        ))
    })
}

/// Gives the links the memory that all else leaves.
fn with_links(board: &Board, core: Capacity) -> Option<Capacity> {
    let blocks = |words, width| block_rams(board, words, width);
    let units = core.units;
    let row_bits = core.row_bits();
    let curve = Sigmoid::new(core.prob_bits as u32);
    let fall_bits = bits_for(curve.segments()[0].fall.into());
    let bank = blocks(units, core.lanes)
        + blocks(core.sources, core.taps()?.state_bits() as usize)
        + blocks(curve.segments().len(), core.prob_bits + GUARD_BITS as usize + fall_bits);
    let rows = [row_bits + 3, row_bits + 1, core.sum_bits + 1].map(|width| blocks(units, width));
    let taken =
        core.banks * bank + rows.iter().sum::<usize>() + control_rams(board, curve.beta_bits() as usize);
    let left = (board.block_rams as usize).checked_sub(taken)?;

    let &(page, room) = pagings(board, left, row_bits + DIGIT_BITS, PAGE_ENTRIES).first()?;
    let pages = room.min((ENOUGH_ENTRIES_A_UNIT * units).div_ceil(page));
    Some(Capacity { entries: pages * page, pages, ..core }).filter(Capacity::is_sound)
}

/// The LUTs are fitted to builds for the built-in boards, and the flip-flops are a rough count.
pub(super) fn logic(core: &Capacity, board: &Board) -> Logic {
    let lane_bits = core.lanes * core.sum_bits;
    let multipliers = if board.multipliers == 0 { 1100 } else { 0 };
    let luts = 1900 + multipliers + core.banks * (1300 + lane_bits * 5 / 4);
    let ffs = 1700 + core.banks * (700 + 2 * lane_bits);
    // On an iCE40, a flip-flop that follows no LUT of its own takes a whole cell.
    let lone = if board.family == Family::Ice40 { ffs / 3 } else { 0 };
    Logic { luts: (luts + lone) as u32, ffs: ffs as u32 }
}
