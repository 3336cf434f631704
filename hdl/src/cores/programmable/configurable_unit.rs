//! All four kinds of unit in one.

use super::PLANE_BITS;
use crate::units::{BoltzmannUnit, TankUnit};
use lehr_model::programmable::Capacity;
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "Counts the draws that leave a unit on, which makes an ensemble, or a Boltzmann unit if there is
one draw. A `greedy` one has a threshold of zero, and a `tank` takes the threshold itself.
The level then leaves as one `placed` bit for each `plane`.";

/// The threshold comes one cycle after `take`, and the first `word` two. `draw` and `last_draw` come one cycle
/// before their word, `placing` two or more after `last_draw`, and `placed` bit two after that.
#[derive(LogicBlock)]
pub struct ConfigurableUnit {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub greedy: Signal<In, Bit>,
    pub tank: Signal<In, Bit>,
    pub take: Signal<In, Bit>,
    pub positive: Signal<In, Bit>,
    pub threshold: Wire<In>,
    pub word: Wire<In>,
    pub draw: Signal<In, Bit>,
    pub last_draw: Signal<In, Bit>,
    pub placing: Signal<In, Bit>,
    pub plane: Wire<In>,
    pub forced: Signal<In, Bit>,
    pub placed: Signal<Out, Bit>,
    is_greedy: Flag,
    is_tank: Flag,
    taken: Flag,
    held_positive: Flag,
    held_threshold: Register,
    constituent: BoltzmannUnit,
    mean: TankUnit,
    drawing: Flag,
    ending: Flag,
    counting: Flag,
    keeping: Flag,
    total: Wire<Local>,
    count: Register,
    level: Register,
    planes: Wire<Local>,
    is_placing: Flag,
    is_forced: Flag,
    picking: Register,
    picked: Flag,
}

impl ConfigurableUnit {
    pub fn new(capacity: &Capacity) -> Self {
        let (prob_bits, level_bits) = (capacity.prob_bits, capacity.level_bits());
        Self {
            header: Header::new("configurable_unit", SUMMARY).kept(),
            clock: Signal::default(),
            greedy: Signal::default(),
            tank: Signal::default(),
            take: Signal::default(),
            positive: Signal::default(),
            threshold: Wire::new(prob_bits),
            word: Wire::new(prob_bits),
            draw: Signal::default(),
            last_draw: Signal::default(),
            placing: Signal::default(),
            plane: Wire::new(PLANE_BITS),
            forced: Signal::default(),
            placed: Signal::default(),
            is_greedy: Flag::default(),
            is_tank: Flag::default(),
            taken: Flag::default(),
            held_positive: Flag::default(),
            held_threshold: Register::new(prob_bits),
            constituent: BoltzmannUnit::new(prob_bits),
            mean: TankUnit::new(prob_bits),
            drawing: Flag::default(),
            ending: Flag::default(),
            counting: Flag::default(),
            keeping: Flag::default(),
            total: Wire::new(level_bits),
            count: Register::new(level_bits),
            level: Register::new(level_bits),
            planes: Wire::new(1 << PLANE_BITS),
            is_placing: Flag::default(),
            is_forced: Flag::default(),
            picking: Register::new(PLANE_BITS),
            picked: Flag::default(),
        }
    }
}

impl Logic for ConfigurableUnit {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, held_positive, held_threshold, level);
        clock!(
            self,
            clock,
            is_greedy,
            is_tank,
            taken,
            constituent,
            mean,
            drawing,
            ending,
            counting,
            keeping,
            count
        );
        clock!(self, clock, is_placing, is_forced, picking, picked);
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
        self.constituent.positive.next = self.held_positive.q.val();
        self.constituent.threshold.next = self.held_threshold.q.val();
        self.constituent.word.next = self.word.val();
        self.mean.positive.next = self.held_positive.q.val();
        self.mean.threshold.next = self.held_threshold.q.val();
        self.mean.word.next = self.word.val();

        self.drawing.d.next = self.draw.val();
        self.ending.d.next = self.last_draw.val();
        self.counting.d.next = self.drawing.q.val() && !self.ending.q.val();
        self.keeping.d.next = self.ending.q.val();
        self.total.next = self.count.q.val() + bits(self.constituent.level.val(), self.total.width());
        self.count.d.next = self.total.val() * self.counting.q.val();
        if self.keeping.q.val() {
            if self.is_tank.q.val() {
                self.level.d.next = bits(self.mean.level.val(), self.total.width());
            } else {
                self.level.d.next = self.total.val();
            }
        }

        self.is_placing.d.next = self.placing.val();
        self.is_forced.d.next = self.forced.val();
        self.picking.d.next = self.plane.val();
        self.planes.next = bits(self.level.q.val(), self.planes.width());
        self.picked.d.next = self.is_forced.q.val()
            || (self.is_placing.q.val() && self.planes.val().get_bit(self.picking.q.val()));
        self.placed.next = self.picked.q.val();
    }
}
