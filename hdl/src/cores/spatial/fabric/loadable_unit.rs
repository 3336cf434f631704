//! A unit whose weights and field are registers.

use super::{Gap, WeightRow};
use crate::cores::spatial::{Form, Shape};
use crate::parts::Optional;
use lehr_netlist::prelude::*;

/// Holds the weights of one unit and sums its gap. If gaps are small, the gap at once picks one of the slot's
/// comparisons as the new state. If not, the gap goes to the slot's probe pipeline.
#[circuit(wired)]
pub struct LoadableUnit {
    pub clock: Signal<In, Clock>,
    pub shift: Signal<In, Bit>,
    pub scan_in: Signal<In, Bit>,
    pub neighbour: Vec<Wire<In>>,
    /// The random word goes against the sign of a gap of this size.
    pub against: Vec<Signal<In, Bit>>,
    pub scan_out: Vec<Signal<Out, Bit>>,
    /// The new state, in the same cycle.
    pub level: Optional<Signal<Out, Bit>>,
    /// The gap in two's complement, one cycle later, and one more for each level of the adder tree.
    pub gap: Optional<Wire<Out>>,
    row: WeightRow,
    choice: Optional<SumSelect>,
    adder: Optional<Gap>,
}

impl LoadableUnit {
    /// `is_last` says that its scan chain ends with it.
    pub fn new(shape: &Shape, weight_bits: usize, links: usize, is_last: bool) -> Self {
        let decides = matches!(shape.form, Form::Summing(_));
        let gap_bits = shape.gap_bits();
        let sizes = if decides { 1 + shape.magnitudes().len() } else { 0 };
        Self::from(LoadableUnitFields {
            neighbour: Wire::several(links, shape.level_bits),
            against: (0..sizes).map(|_| Signal::default()).collect(),
            scan_out: (!is_last).then(Signal::default).into_iter().collect(),
            level: Optional::when(decides, Signal::default),
            gap: Optional::when(!decides, || Wire::new(gap_bits)),
            row: WeightRow::new(links, weight_bits, shape.level_bits, gap_bits, is_last),
            choice: Optional::when(decides, || SumSelect::new(links, gap_bits)),
            adder: Optional::when(!decides, || Gap::new(links, shape.level_bits, gap_bits)),
        })
        .named(format!("degree_{links}_{}loadable_unit", if is_last { "last_" } else { "" }))
    }
}

impl Wired for LoadableUnit {
    fn wire(&mut self, wiring: &mut Wiring) {
        let row = &mut self.row;
        connect!(wiring, row => { clock: &self.clock, shift: &self.shift, scan_in: &self.scan_in });
        wiring.drive_each(&mut row.neighbour, &self.neighbour);
        wiring.drive_each(&mut self.scan_out, &row.scan_out);
        let weights = || row.weight.iter().map(|weight| Tap::from(weight).slice(0, row.offset.width()));
        if let (Some(choice), Some(level)) = (&mut self.choice.0, &mut self.level.0) {
            wiring.drive(&mut choice.offset, &row.offset);
            wiring.drive_each(&mut choice.weight, weights());
            wiring.drive_each(&mut choice.level, &row.level);
            let gaps = choice.outcomes.width();
            let against = |size: usize| Tap::from(&self.against[size.min(self.against.len() - 1)]);
            let outcome = |gap| if gap < gaps / 2 { against(gap).inverted() } else { against(gaps - gap) };
            wiring.pack(&mut choice.outcomes, (0..gaps).map(outcome));
            wiring.drive(level, &choice.chosen);
        }
        if let (Some(adder), Some(gap)) = (&mut self.adder.0, &mut self.gap.0) {
            connect!(wiring, adder => { clock: &self.clock, offset: &row.offset });
            wiring.drive_each(&mut adder.weight, weights());
            wiring.drive_each(&mut adder.level, &row.level);
            wiring.drive(gap, &adder.total);
        }
    }
}

/// Picks the outcome of a gap, which is `offset` plus the weights whose level is 1.
#[circuit(inline, new(links, gap_bits))]
struct SumSelect {
    offset: Wire<In, gap_bits>,
    weight: [Wire<In, gap_bits>; links],
    level: [Wire<In, 1>; links],
    /// A bit for each gap, in two's complement.
    outcomes: Wire<In, { 1 << gap_bits }>,
    /// Follows the inputs in the same cycle.
    chosen: Signal<Out, Bit>,
    gap: Wire<Local, gap_bits>,
}

impl Logic for SumSelect {
    #[hdl_gen]
    fn update(&mut self) {
        self.gap.next = self.offset.val();
        for i in 0..self.level.len() {
            self.gap.next = self.gap.val() + self.weight[i].val() * self.level[i].val().any();
        }
        self.chosen.next = self.outcomes.val().get_bit(self.gap.val());
    }
}
