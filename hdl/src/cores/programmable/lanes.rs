//! The sums of a bank's replicas.

use super::WEIGHT_BITS;
use lehr_model::low_bits;
use lehr_model::programmable::Capacity;
use lehr_netlist::prelude::*;

/// The number of lanes that share the registers that control them.
const GROUP_LANES: usize = 8;

/// The accumulators of one bank. Each lane adds the weight if its bit of the neighbour's word is set.
#[circuit(wired, keep)]
pub struct Lanes {
    pub clock: Signal<In, Clock>,
    /// The neighbour's level, a bit for each lane.
    pub word: Wire<In>,
    /// The link's weight, in two's complement. It comes one cycle before its `word`.
    pub weight: Wire<In, WEIGHT_BITS>,
    /// Moves the sums to the queue, and starts them again from zero.
    pub hand_over: Signal<In, Bit>,
    /// Moves the queue one place towards `head`.
    pub shift: Signal<In, Bit>,
    /// The front of the queue. It changes three cycles after `hand_over` or `shift`.
    pub head: Wire<Out>,
    held_weight: Register<WEIGHT_BITS>,
    capturing: Flag,
    shifting: Flag,
    group: Vec<LaneGroup>,
}

impl Lanes {
    pub fn new(capacity: &Capacity) -> Self {
        Self::from(LanesFields {
            word: Wire::new(capacity.lanes),
            head: Wire::new(capacity.sum_bits),
            group: (0..capacity.lanes / GROUP_LANES).map(|_| LaneGroup::new(capacity.sum_bits)).collect(),
        })
    }
}

impl Wired for Lanes {
    fn wire(&mut self, wiring: &mut Wiring) {
        let clock = &self.clock;
        connect!(wiring, self.held_weight => { clock: clock, d: &self.weight });
        connect!(wiring, self.capturing => { clock: clock, d: &self.hand_over });
        connect!(wiring, self.shifting => { clock: clock, d: &self.shift });
        let mut behind = Tap::from(0);
        for (index, group) in self.group.iter_mut().enumerate().rev() {
            connect!(wiring, group => {
                clock: clock, word: Tap::from(&self.word).slice(index * GROUP_LANES, GROUP_LANES),
                weight: &self.held_weight.q, hand_over: &self.capturing.q, shift: &self.shifting.q,
                behind: behind,
            });
            behind = Tap::from(&group.head);
        }
        wiring.drive(&mut self.head, behind);
    }
}

/// Neighbouring lanes, with their own register for every input but `behind`.
#[circuit(keep)]
struct LaneGroup {
    pub clock: Signal<In, Clock>,
    /// The neighbour's level, a bit for each lane.
    pub word: Wire<In, GROUP_LANES>,
    /// The link's weight, in two's complement.
    pub weight: Wire<In, WEIGHT_BITS>,
    /// Moves the sums to the queue, and starts them again from zero.
    pub hand_over: Signal<In, Bit>,
    /// Moves the queue one place towards `head`.
    pub shift: Signal<In, Bit>,
    /// The next group's `head`.
    pub behind: Wire<In, sum_bits>,
    /// The front of the queue.
    pub head: Wire<Out, sum_bits>,
    sign_at: Constant<{ WEIGHT_BITS - 1 }>,
    extension: Constant,
    lane_at: Vec<Constant>,
    on: Register<GROUP_LANES>,
    held_weight: Register<WEIGHT_BITS>,
    capturing: Flag,
    moving: Flag,
    extended: Wire<Local, sum_bits>,
    queued: Wire<Local, sum_bits>,
    sum: [Register<sum_bits>; GROUP_LANES],
    queue: [Register<sum_bits>; GROUP_LANES],
}

impl LaneGroup {
    fn new(sum_bits: usize) -> Self {
        Self::from(LaneGroupFields {
            sum_bits,
            extension: Constant::new(low_bits(sum_bits as u32) ^ low_bits(WEIGHT_BITS as u32), sum_bits),
            lane_at: (0..GROUP_LANES).rev().map(Constant::count).collect(),
        })
    }
}

impl Logic for LaneGroup {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, on, held_weight, capturing, moving);
        self.on.d.next = self.word.val();
        self.held_weight.d.next = self.weight.val();
        self.capturing.d.next = self.hand_over.val();
        self.moving.d.next = self.hand_over.val() || self.shift.val();
        self.extended.next = bits(self.held_weight.q.val(), self.head.width())
            | (self.extension.val() * self.held_weight.q.val().get_bit(self.sign_at.val()));
        self.queued.next = self.behind.val();
        for i in 0..self.sum.len() {
            self.sum[i].clock.next = self.clock.val();
            self.sum[i].d.next = self.sum[i].q.val();
            if self.capturing.q.val() {
                self.sum[i].d.next = 0.into();
            } else if self.on.q.val().get_bit(self.lane_at[i].val()) {
                self.sum[i].d.next = self.sum[i].q.val() + self.extended.val();
            }
            self.queue[i].clock.next = self.clock.val();
            self.queue[i].d.next = self.queue[i].q.val();
            if self.moving.q.val() {
                if self.capturing.q.val() {
                    self.queue[i].d.next = self.sum[i].q.val();
                } else {
                    self.queue[i].d.next = self.queued.val();
                }
            }
            self.queued.next = self.queue[i].q.val();
        }
        self.head.next = self.queued.val();
    }
}
