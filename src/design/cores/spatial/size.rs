//! How much of a board a spatial core takes. The figures are fitted to builds for the ECP5 and the iCE40.

use super::super::interface::Logic;
use lehr_constraints::{Board, Family};
use lehr_hdl::cores::spatial::fabric::LfsrRamSlots;
use lehr_hdl::cores::spatial::{Form, Shape, SpatialOptions};
use lehr_model::plan::{Plan, UnitKind};

/// The link, the registers, the schedule and one sigmoid table.
const CONTROL: Size = Size { luts: 2100.0, flip_flops: 1450.0, multipliers: 0.0 };
const SCORING: Size = Size { luts: 300.0, flip_flops: 330.0, multipliers: 0.0 };
/// The seeder, the window and the broadcasts of a replica.
const REPLICA: Size = Size { luts: 200.0, flip_flops: 200.0, multipliers: 0.0 };
/// Above this share of a part, placing and routing are slow and the clock falls.
const COMFORTABLE: f64 = 0.75;
const LARGE_LUTS: f64 = 15_000.0;
/// A design is refused only if it would be too large even at this share of its estimate.
const BEST_CASE: f64 = 0.7;

#[derive(Clone, Copy, Debug)]
pub(super) struct Size {
    luts: f64,
    flip_flops: f64,
    multipliers: f64,
}

impl Size {
    pub fn of(plan: &Plan, options: SpatialOptions) -> Self {
        let replicas = options.replicas as f64;
        let spared = LfsrRamSlots::new(plan, options.lfsr_rams).spared_flip_flops(plan) as f64;
        CONTROL
            .plus(SCORING, options.scoring.into())
            .plus(REPLICA, replicas)
            .plus(Self::fabric(plan), replicas)
            .plus(Self { luts: 0.0, flip_flops: -spared, multipliers: 0.0 }, replicas)
    }

    pub fn is_comfortable_on(self, board: &Board) -> bool {
        self.share_of(board) <= COMFORTABLE && self.shortage_on(board).is_none()
    }

    pub fn is_large(self) -> bool {
        self.luts >= LARGE_LUTS
    }

    pub fn leaves_room_on(self, board: &Board) -> bool {
        self.share_of(board) <= 1.0
    }

    pub fn on(self, board: &Board) -> Logic {
        // On an iCE40, a flip-flop that follows no LUT of its own takes a whole cell.
        let lone = if board.family == Family::Ice40 { 0.7 * self.flip_flops } else { 0.0 };
        Logic { luts: (self.luts + lone) as u32, ffs: self.flip_flops as u32 }
    }

    fn share_of(self, board: &Board) -> f64 {
        let Logic { luts, ffs } = self.on(board);
        (f64::from(luts) / f64::from(board.luts)).max(f64::from(ffs) / f64::from(board.flip_flops))
    }

    /// What the board surely has too few of: its name, about how many are needed, and how many there are.
    pub fn shortage_on(self, board: &Board) -> Option<(&'static str, f64, u32)> {
        // Registers are counted almost exactly. Without any multipliers, synthesis makes them of LUTs.
        let needs = [
            ("flip-flops", self.flip_flops, board.flip_flops, 0.9),
            ("LUTs", self.luts, board.luts, BEST_CASE),
            ("multipliers", self.multipliers, board.multipliers, board.multipliers.min(1).into()),
        ];
        let short = needs.into_iter().find(|&(_, needed, there, share)| needed * share > f64::from(there));
        short.map(|(things, needed, there, _)| (things, needed, there))
    }

    fn plus(self, other: Self, times: f64) -> Self {
        Self {
            luts: self.luts + times * other.luts,
            flip_flops: self.flip_flops + times * other.flip_flops,
            multipliers: self.multipliers + times * other.multipliers,
        }
    }

    /// Each unit of a native term has a gate of the others, and a LUT takes in three more of those.
    fn gates(plan: &Plan) -> Self {
        let lengths = plan.network.terms().iter().map(|term| term.bits.len());
        let luts: usize = lengths.clone().map(|length| length * (length - 2).div_ceil(3)).sum();
        Self { luts: luts as f64, flip_flops: lengths.sum::<usize>() as f64, multipliers: 0.0 }
    }

    fn fabric(plan: &Plan) -> Self {
        let shape = Shape::of(plan);
        let [units, slots, links, sizes, word, level, gap] = [
            plan.units(),
            plan.slots(),
            (0..plan.units()).map(|unit| plan.wiring().fan_in(unit)).sum(),
            shape.magnitudes().len(),
            shape.prob_bits,
            shape.level_bits,
            shape.gap_bits(),
        ]
        .map(|count| count as f64);
        let size = |luts, flip_flops, multipliers| Self { luts, flip_flops, multipliers };
        let source = size(word + 2.0, f64::from(plan.taps.state_bits()), 0.0);
        let state = size(1.0 + 2.0 * level, 1.0 + 1.7 * level, 0.0);
        let common = size(0.0, 0.0, 0.0).plus(source, slots).plus(state, units).plus(Self::gates(plan), 1.0);
        let mut sums = size(links * level.max(2.0) + 2.0 * units * gap, (links / 6.0 + units) * gap, 0.0);
        let weight = shape.weight_bits.unwrap_or(0) as f64;
        let rows = size(0.0, links * weight + units * gap, 0.0);
        if shape.weight_bits.is_some() {
            let products = 3.5 * links * (weight - 1.0) * level;
            sums = size(products + 2.0 * units * gap, sums.flip_flops, 0.0).plus(rows, 1.0);
        }
        match shape.form {
            Form::Lookahead(_) => {
                let tables = 4.0 * f64::from(1 << shape.most_links.saturating_sub(4));
                common
                    .plus(size(sizes * (word + 3.0), 2.5 + sizes * word / 16.0, 0.0), slots)
                    .plus(size(tables, 0.0, 0.0), units)
            }
            Form::Counting(_) => {
                let votes: f64 = (0..plan.units()).map(|unit| plan.network.swing(unit) as f64).sum();
                let comparators = 0.7 * votes / shape.colours as f64;
                common
                    .plus(size(3.0, 0.5, 0.0), votes)
                    .plus(size(word + 3.0, 1.0, 0.0), comparators)
                    .plus(size(1.0, 3.0 * word, 0.0), sizes)
            }
            Form::SharedThresholds(_) => common
                .plus(sums, 1.0)
                .plus(size(sizes * word / 2.0 + 3.0 * (gap + word), 2.0 * gap + word, 0.0), slots),
            Form::Summing(_) => common
                .plus(rows, 1.0)
                .plus(size(3.0 * (weight - 1.0), 0.0, 0.0), links)
                .plus(size(2.0 * sizes, 0.0, 0.0), units)
                .plus(size(sizes * (word + 3.0), 1.0 + sizes + sizes * word / 12.0, 0.0), slots),
            Form::ThresholdRam(largest) => {
                // Sixteen words of four bits take the place of six LUTs, and their multiplexer two more.
                let table = 8.0 * (largest + 1).div_ceil(16) as f64 * (word / 4.0).ceil();
                common.plus(sums, 1.0).plus(size(table + 3.0 * gap + word, 2.0 * gap + word, 0.0), slots)
            }
            Form::SharedBeta if shape.unit == UnitKind::Hopfield => common.plus(sums, 1.0),
            Form::SharedBeta => {
                common.plus(sums, 1.0).plus(size(20.0 * word, 12.0 * word + 3.0 * gap, 2.0), slots)
            }
        }
    }
}

/// The block RAMs that a core without scoring leaves free.
pub(super) fn spare_ice40_rams(plan: &Plan, board: &Board) -> u32 {
    const SCHEDULE_AND_LINK: u32 = 6;
    // Synthesis makes a sigmoid table for up to 8 bits of LUTs.
    let a_table = if plan.options.prob_bits <= 8 { 0 } else { 2 };
    let tables = match Shape::of(plan).form {
        Form::SharedBeta => a_table * plan.slots() as u32,
        Form::ThresholdRam(_) => a_table + plan.slots() as u32,
        _ => a_table,
    };
    // Two RAMs side by side hold 256 words of a graph.
    let graph = plan.graph.as_ref().map_or(0, |graph| 2 * graph.words().len().div_ceil(256) as u32);
    board.block_rams.saturating_sub(SCHEDULE_AND_LINK + tables + graph)
}
