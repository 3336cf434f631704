//! The array core that suits a board, from the board's data alone.

use super::super::interface::Logic;
use super::super::memory::{block_rams, control_rams, pagings, shapes};
use crate::error::{Error, Result};
use lehr_constraints::{Board, Family};
use lehr_hdl::cores::array::{STEP_BITS, Shape};
use lehr_model::array::registers::PROBE_TOTAL_AT;
use lehr_model::array::{BANKS, Capacity, TILE_LANES};
use lehr_model::shared::{GROUP_RUNS, SIZES};

/// With fewer LUTs, a chip gets narrower sums and gaps.
const ROOMY_LUTS: u32 = 16_000;
/// A fuller chip routes slowly and loses clock. Small ones can be filled further.
const FILL_PERCENT: [u64; 2] = [85, 70];
/// On a Gowin chip as full as a small one may be, the placer finds no legal place for every cell.
const GOWIN_FILL_PERCENT: u64 = 70;
/// More lanes are not worth a program that is shorter than this.
const FEWEST_INSTRUCTIONS_A_UNIT: usize = 2;
/// A longer program is seldom needed, and its block RAMs would leave the placer no choice.
pub(super) const INSTRUCTIONS_A_ROW: usize = 32;
/// A smaller chip has no room for the logic of generations.
const FEWEST_LUTS_FOR_GENERATIONS: u32 = 7000;
/// A longer page would waste the ninth bits of its block RAMs.
const LONGEST_PAGE: usize = 2048;
/// The most block RAMs that the two largest delays take, and about the flip-flops that this saves.
const DELAY_RAMS: usize = 6;
const DELAY_FLIP_FLOPS: usize = 430;

/// The core with these lanes, or else as many as fit. With a number of `units`, it has the rows for their kept copies
/// too, unless that leaves less than a group of lanes and fewer than it would otherwise have.
pub(super) fn for_board(board: &Board, lanes: Option<usize>, units: Option<usize>) -> Result<Shape> {
    let sized = |with_copies| {
        let needed = units.map_or(0, |units| Capacity::rows_for(units, with_copies));
        let rows = needed.clamp(shapes(board)[0].0, *Capacity::ROWS.end());
        lanes.map_or_else(|| fullest(board, rows), |lanes| with_lanes(board, lanes, rows, usize::MAX))
    };
    let plain = sized(false)?;
    let enough_lanes = plain.capacity.replicas.min(GROUP_RUNS as usize);
    let suits = |shape: &Shape| {
        let Capacity { replicas, instructions, .. } = shape.capacity;
        shape.capacity.has_generations()
            && replicas >= enough_lanes
            && instructions >= FEWEST_INSTRUCTIONS_A_UNIT * units.unwrap_or(0)
    };
    Ok(sized(true).ok().filter(suits).unwrap_or(plain))
}

/// The core with as many lanes as the logic holds and the memory leaves a fair program for.
fn fullest(board: &Board, rows: usize) -> Result<Shape> {
    let with_lanes = |replicas| with_lanes(board, replicas, rows, INSTRUCTIONS_A_ROW * rows);
    let fill = match board.family {
        Family::Gowin => GOWIN_FILL_PERCENT,
        _ => FILL_PERCENT[usize::from(board.luts >= ROOMY_LUTS)],
    };
    let within = |needed: u32, there: u32| u64::from(needed) * 100 <= u64::from(there) * fill;
    let counts =
        std::iter::successors(Some(Capacity::MOST_REPLICAS), |more| Capacity::replicas_within(more - 1));
    let suits = |shape: &Shape| {
        let Logic { luts, ffs } = logic(shape, board);
        within(luts, board.luts)
            && within(ffs, board.flip_flops)
            && shape.capacity.instructions >= FEWEST_INSTRUCTIONS_A_UNIT * shape.capacity.units()
    };
    let best = counts.filter_map(|replicas| with_lanes(replicas).ok()).find(suits);
    best.map_or_else(|| with_lanes(TILE_LANES), Ok)
}

/// Gives the program the memory that so many lanes and rows leave, in up to as many pages as `enough_instructions` need.
fn with_lanes(board: &Board, replicas: usize, rows: usize, enough_instructions: usize) -> Result<Shape> {
    let (sum_bits, gap_bits) = if board.luts >= ROOMY_LUTS { (10, 44) } else { (9, 24) };
    let copies = (board.luts >= FEWEST_LUTS_FOR_GENERATIONS).into();
    let core = Capacity { replicas, rows, instructions: 0, pages: 0, sum_bits, gap_bits, copies };
    let taken = core.tiles() * BANKS * block_rams(board, rows, TILE_LANES)
        + core.groups() * block_rams(board, 2 * SIZES.len(), 16)
        + block_rams(board, BANKS * rows, PROBE_TOTAL_AT + sum_bits)
        + control_rams(board, STEP_BITS);
    let left = (board.block_rams as usize).checked_sub(taken);
    let ways =
        left.map(|left| pagings(board, left, core.instruction_bits(), LONGEST_PAGE)).unwrap_or_default();
    let capacity = ways.first().map(|&(page, pages)| {
        let pages = pages.min(Capacity::MOST_PAGES).min(enough_instructions.div_ceil(page));
        Capacity { instructions: pages * page, pages, ..core }
    });
    let capacity = capacity.ok_or_else(|| {
        Error::check(format!(
            "the design does not fit: the {} block RAMs of the {} are too few for an array core of {replicas} replicas and {} units",
            board.block_rams, board.name, core.units()
        ))
    })?;
    // An ECP5's own multipliers would hold its clock down.
    let hard_multiplier = board.multipliers > 0 && board.family != Family::Ecp5;
    // A program in the large RAMs leaves the block RAMs to others.
    let delays_in_ram = board.large_rams > 0 && left >= Some(DELAY_RAMS);
    Ok(Shape { capacity, hard_multiplier, delays_in_ram })
}

/// Fitted to builds for the built-in boards.
pub(super) fn logic(shape: &Shape, board: &Board) -> Logic {
    let Capacity { replicas, pages, sum_bits, gap_bits, copies, .. } = shape.capacity;
    let groups = shape.capacity.groups();
    let multiplier = if shape.hard_multiplier { 0 } else { 600 };
    let luts = 1750
        + 300 * copies
        + 50 * pages
        + groups * (multiplier + 12 * gap_bits)
        + replicas * (17 + 6 * copies + 2 * sum_bits);
    let ffs = 2600
        + 150 * copies
        + 100 * pages
        + groups * (multiplier + 12 * gap_bits)
        + replicas * (21 + copies + sum_bits)
        - usize::from(shape.delays_in_ram) * DELAY_FLIP_FLOPS;
    // On an iCE40, a flip-flop that follows no LUT of its own takes a whole cell.
    let lone = if board.family == Family::Ice40 { ffs / 2 } else { 0 };
    Logic { luts: (luts + lone) as u32, ffs: ffs as u32 }
}
