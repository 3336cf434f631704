//! The programmable core that suits a board, from the board's data alone.

use super::super::interface::Logic;
use super::super::memory::{block_rams, control_rams};
use lehr_constraints::{Board, Family};
use lehr_hdl::parts::SplitRam;
use lehr_model::programmable::Capacity;
use lehr_model::programmable::registers::ENERGIES;

pub(super) const USUAL_REPLICAS: usize = 8;
/// The units of a core that has neither a board nor a problem.
pub(super) const USUAL_UNITS: usize = 64;
/// The units that a board gets by default, if they fit. Longer rings lose clock and route slowly.
const UNIT_CHOICES: [usize; 4] = [128, 64, 32, 16];
/// A fuller chip routes slowly and loses clock.
const FILL_PERCENT: u64 = 88;
/// On a fuller Gowin chip, the placer finds no legal place for every cell.
const GOWIN_FILL_PERCENT: u64 = 70;
/// Nor does it for 8 rings of 32 units on the larger one.
const GOWIN_UNITS: usize = 16;
/// The width of the part of a float that a step keeps.
const STEP_BITS: usize = 23;

/// The core with the most units, then the most replicas and then the widest sums that the board holds. Whatever is
/// given stays, and if nothing fits with that, the core is the smallest that has it.
pub(super) fn for_board(
    board: &Board,
    units: Option<usize>,
    replicas: Option<usize>,
    weight_bits: usize,
) -> Capacity {
    let units = units.or((board.family == Family::Gowin).then_some(GOWIN_UNITS));
    let unit_counts = units.map_or(UNIT_CHOICES.into(), |units| vec![units]);
    let fewest_units = *unit_counts.last().expect("there is a choice");
    let sizes = unit_counts.into_iter().flat_map(|units| {
        // Replicas give way only where the units cannot.
        let fewest = if units == fewest_units { 1 } else { USUAL_REPLICAS };
        let halvings =
            (0..=USUAL_REPLICAS.ilog2()).rev().map(|bits| 1 << bits).filter(|&count| count >= fewest);
        replicas.map_or(halvings.collect(), |count| vec![count]).into_iter().map(move |count| (units, count))
    });
    let cores: Vec<_> = sizes
        .flat_map(|(units, count)| {
            (0..=Capacity::MEMBER_BITS)
                .rev()
                .map(move |spare| Capacity::new(units, count, weight_bits, spare))
        })
        .collect();
    *cores.iter().find(|core| fits(core, board)).or(cores.last()).expect("there is a choice")
}

/// The most replicas of a core that the board can be expected to hold, and at least one.
pub(super) fn most_replicas(board: &Board, units: usize, weight_bits: usize) -> usize {
    let holds = |&count: &usize| fits(&Capacity::new(units, count, weight_bits, 0), board);
    (1..=Capacity::MOST_REPLICAS).rev().find(holds).unwrap_or(1)
}

pub(super) fn fits(core: &Capacity, board: &Board) -> bool {
    let Logic { luts, ffs } = logic(core, board);
    let fill = if board.family == Family::Gowin { GOWIN_FILL_PERCENT } else { FILL_PERCENT };
    let is_within = |needed: u32, there: u32| 100 * u64::from(needed) <= fill * u64::from(there);
    is_within(luts, board.luts)
        && is_within(ffs, board.flip_flops)
        && rams(core, board) <= board.block_rams as usize
}

pub(super) fn rams(core: &Capacity, board: &Board) -> usize {
    let split = |words: usize, width: usize| {
        let parts = width.div_ceil(SplitRam::PART_BITS);
        parts * block_rams(board, words, width.div_ceil(parts))
    };
    let rows = 1 << core.unit_bits();
    let weights =
        core.units / core.couplings_a_word() * split(2 * rows, core.couplings_a_word() * core.weight_bits);
    let biases = split(2 * rows, core.field_bits() + 1);
    let states = split(rows * Capacity::MOST_MEMBERS, core.replicas + 1);
    let noise_sizes = block_rams(board, 1024, 16);
    weights
        + biases
        + states
        + noise_sizes
        + split(ENERGIES.words as usize, core.energy_bits())
        + control_rams(board, STEP_BITS)
}

/// The counts are fitted to builds for the built-in boards.
pub(super) fn logic(core: &Capacity, board: &Board) -> Logic {
    let Capacity { units, replicas, weight_bits, sum_bits } = *core;
    let multipliers = if board.multipliers == 0 { 700 } else { 0 };
    let luts = 3400 + multipliers + replicas * (270 + units * (sum_bits + weight_bits + 3));
    // On a Gowin chip, small memories are made of LUTs, and their outputs take flip-flops.
    let memories = if board.family == Family::Gowin { 62 * units } else { 0 };
    let ffs = 2400 + memories + 12 * units + replicas * (140 + units * sum_bits + units / 2);
    // On an iCE40, a flip-flop that follows no LUT of its own takes a whole cell.
    let lone = if board.family == Family::Ice40 { 400 } else { 0 };
    Logic { luts: (luts + lone) as u32, ffs: ffs as u32 }
}
