//! All four kinds of unit in one.

use super::PLANE_BITS;
use crate::units::{BoltzmannUnit, TankUnit};
use lehr_model::programmable::Capacity;
use lehr_netlist::prelude::*;

/// Counts the draws that leave a unit on, which makes an ensemble, or a Boltzmann unit if there is one draw.
/// The level then leaves one bit at a time.
#[circuit(keep)]
pub struct ConfigurableUnit {
    pub clock: Signal<In, Clock>,
    /// Makes a Hopfield unit, by a threshold of zero.
    pub greedy: Signal<In, Bit>,
    /// Makes a Hopfield-Tank unit, whose level is the threshold itself.
    pub tank: Signal<In, Bit>,
    /// Takes `positive` and `threshold` in the next cycle. The first `word` comes in the one after.
    pub take: Signal<In, Bit>,
    /// The gap is zero or more.
    pub positive: Signal<In, Bit>,
    /// The chance of going against the sign of the gap.
    pub threshold: Wire<In, prob_bits>,
    /// A uniform random word.
    pub word: Wire<In, prob_bits>,
    /// Comes one cycle before each `word`.
    pub draw: Signal<In, Bit>,
    /// Comes with a turn's last `draw`.
    pub last_draw: Signal<In, Bit>,
    /// Asks for a bit of the level, two or more cycles after `last_draw`.
    pub placing: Signal<In, Bit>,
    /// The bit that is asked for.
    pub plane: Wire<In, PLANE_BITS>,
    /// Makes `placed` high, for a write from the host.
    pub forced: Signal<In, Bit>,
    /// Follows `placing` or `forced` by two cycles.
    pub placed: Signal<Out, Bit>,
    is_greedy: Flag,
    is_tank: Flag,
    taken: Flag,
    held_positive: Flag,
    held_threshold: Register<prob_bits>,
    boltzmann: BoltzmannUnit<prob_bits>,
    hopfield_tank: TankUnit<prob_bits>,
    drawing: Flag,
    ending: Flag,
    counting: Flag,
    latching: Flag,
    total: Wire<Local, level_bits>,
    count: Register<level_bits>,
    level: Register<level_bits>,
    planes: Wire<Local, { 1 << PLANE_BITS }>,
    is_placing: Flag,
    is_forced: Flag,
    picked_plane: Register<PLANE_BITS>,
    picked: Flag,
}

impl ConfigurableUnit {
    pub fn new(capacity: &Capacity) -> Self {
        let prob_bits = capacity.prob_bits;
        let level_bits = capacity.level_bits();
        Self::from(ConfigurableUnitFields { prob_bits, level_bits })
    }
}

impl Logic for ConfigurableUnit {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, held_positive, held_threshold, level);
        clock!(self, clock, is_greedy, is_tank, taken, boltzmann, hopfield_tank, drawing, ending, counting);
        clock!(self, clock, latching, count, is_placing, is_forced, picked_plane, picked);
        self.is_greedy.d.next = self.greedy.val();
        self.is_tank.d.next = self.tank.val();
        self.taken.d.next = self.take.val();
        if self.taken.q.val() {
            self.held_positive.d.next = self.positive.val();
            self.held_threshold.d.next = self.threshold.val();
        }
        if self.is_greedy.q.val() {
            self.held_threshold.d.next = 0.into();
        }
        self.boltzmann.positive.next = self.held_positive.q.val();
        self.boltzmann.threshold.next = self.held_threshold.q.val();
        self.boltzmann.word.next = self.word.val();
        self.hopfield_tank.positive.next = self.held_positive.q.val();
        self.hopfield_tank.threshold.next = self.held_threshold.q.val();
        self.hopfield_tank.word.next = self.word.val();

        self.drawing.d.next = self.draw.val();
        self.ending.d.next = self.last_draw.val();
        self.counting.d.next = self.drawing.q.val() && !self.ending.q.val();
        self.latching.d.next = self.ending.q.val();
        self.total.next = self.count.q.val() + bits(self.boltzmann.level.val(), self.total.width());
        self.count.d.next = 0.into();
        if self.counting.q.val() {
            self.count.d.next = self.total.val();
        }
        if self.latching.q.val() {
            if self.is_tank.q.val() {
                self.level.d.next = bits(self.hopfield_tank.level.val(), self.total.width());
            } else {
                self.level.d.next = self.total.val();
            }
        }

        self.is_placing.d.next = self.placing.val();
        self.is_forced.d.next = self.forced.val();
        self.picked_plane.d.next = self.plane.val();
        self.planes.next = bits(self.level.q.val(), self.planes.width());
        self.picked.d.next = self.is_forced.q.val()
            || (self.is_placing.q.val() && self.planes.val().get_bit(self.picked_plane.q.val()));
        self.placed.next = self.picked.q.val();
    }
}
