use lehr_netlist::prelude::*;

/// The step has at least this many bits, which keeps the rate within 0.1%.
const PRECISION_BITS: usize = 9;

/// Ticks once a bit time, by the carry of a phase accumulator, so that a bit need not last a whole number of
/// cycles.
#[circuit(inline)]
pub struct BaudTimer {
    pub clock: Signal<In, Clock>,
    /// While it is low, the phase is held at its start.
    pub run: Signal<In, Bit>,
    /// High for one cycle in each bit time. Undefined while `run` is low.
    pub tick: Signal<Out, Bit>,
    first_phase: Constant,
    phase_step: Constant,
    carry_bit: Constant,
    fraction_mask: Constant,
    phase: Register<width>,
}

impl BaudTimer {
    /// The first tick comes `delay` cycles, rounded up, after the first cycle in which `run` is high.
    pub fn new(cycles_per_bit: f64, delay: f64) -> Self {
        let fraction_bits = cycles_per_bit.log2().ceil() as usize + PRECISION_BITS;
        let whole = 1u64 << fraction_bits;
        let width = fraction_bits + 1;
        let step = (whole as f64 / cycles_per_bit).round();
        Self::from(BaudTimerFields {
            width,
            first_phase: Constant::new(whole - (delay * step).round() as u64, width),
            phase_step: Constant::new(step as u64, width),
            carry_bit: Constant::count(fraction_bits),
            fraction_mask: Constant::new(whole - 1, width),
        })
    }
}

impl Logic for BaudTimer {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, phase);
        self.tick.next = self.phase.q.val().get_bit(self.carry_bit.val());
        if self.run.val() {
            self.phase.d.next = (self.phase.q.val() & self.fraction_mask.val()) + self.phase_step.val();
        } else {
            self.phase.d.next = self.first_phase.val();
        }
    }
}
