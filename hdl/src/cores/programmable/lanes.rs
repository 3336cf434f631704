//! The sums of a bank's replicas.

use super::WEIGHT_BITS;
use lehr_model::low_bits;
use lehr_model::programmable::Capacity;
use lehr_netlist::prelude::*;

/// So many lanes share the registers that steer them.
const GROUP_LANES: usize = 8;

const SUMMARY: &str = "The lanes of one bank. Each adds the weight if its bit of the neighbour's `word` is set.
`hand_over` moves the sums to a queue and starts again from zero, and `shift` moves the queue towards `head`.";

/// `word` comes one cycle after its `weight`. `head` changes three cycles after `hand_over` or `shift`.
#[derive(LogicBlock)]
pub struct Lanes {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub word: Wire<In>,
    pub weight: Wire<In>,
    pub hand_over: Signal<In, Bit>,
    pub shift: Signal<In, Bit>,
    pub head: Wire<Out>,
    relayed: Register,
    handing: Flag,
    shifting: Flag,
    group: Vec<LaneGroup>,
    _wiring: Wiring,
}

impl Lanes {
    pub fn new(capacity: &Capacity) -> Self {
        let mut lanes = Self {
            header: Header::new("lanes", SUMMARY).kept(),
            clock: Signal::default(),
            word: Wire::new(capacity.lanes),
            weight: Wire::new(WEIGHT_BITS),
            hand_over: Signal::default(),
            shift: Signal::default(),
            head: Wire::new(capacity.sum_bits),
            relayed: Register::new(WEIGHT_BITS),
            handing: Flag::default(),
            shifting: Flag::default(),
            group: (0..capacity.lanes / GROUP_LANES).map(|_| LaneGroup::new(capacity.sum_bits)).collect(),
            _wiring: Wiring::default(),
        };
        lanes._wiring = lanes.record();
        lanes
    }
}

impl Wired for Lanes {
    fn wire(&mut self, wiring: &mut Wiring) {
        let clock = &self.clock;
        connect!(wiring, self.relayed => { clock: clock, d: &self.weight });
        connect!(wiring, self.handing => { clock: clock, d: &self.hand_over });
        connect!(wiring, self.shifting => { clock: clock, d: &self.shift });
        let mut behind = Tap::from(0);
        for (index, group) in self.group.iter_mut().enumerate().rev() {
            connect!(wiring, group => {
                clock: clock, word: Tap::from(&self.word).slice(index * GROUP_LANES, GROUP_LANES),
                weight: &self.relayed.q, hand_over: &self.handing.q, shift: &self.shifting.q, behind: behind,
            });
            behind = Tap::from(&group.head);
        }
        wiring.drive(&mut self.head, behind);
    }
}
wired_logic!(Lanes);

/// Every input but `behind` is registered first.
#[derive(LogicBlock)]
struct LaneGroup {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub word: Wire<In>,
    pub weight: Wire<In>,
    pub hand_over: Signal<In, Bit>,
    pub shift: Signal<In, Bit>,
    pub behind: Wire<In>,
    pub head: Wire<Out>,
    sign_at: Constant,
    extension: Constant,
    lane_at: Vec<Constant>,
    on: Register,
    narrow: Register,
    handing: Flag,
    moving: Flag,
    wide: Wire<Local>,
    queued: Wire<Local>,
    sum: Vec<Register>,
    queue: Vec<Register>,
}

impl LaneGroup {
    fn new(sum_bits: usize) -> Self {
        Self {
            header: Header::new("lane_group", "Neighbouring lanes, with their own copy of what steers them.")
                .kept(),
            clock: Signal::default(),
            word: Wire::new(GROUP_LANES),
            weight: Wire::new(WEIGHT_BITS),
            hand_over: Signal::default(),
            shift: Signal::default(),
            behind: Wire::new(sum_bits),
            head: Wire::new(sum_bits),
            sign_at: Constant::count(WEIGHT_BITS - 1),
            extension: Constant::new(low_bits(sum_bits as u32) ^ low_bits(WEIGHT_BITS as u32), sum_bits),
            lane_at: (0..GROUP_LANES).rev().map(Constant::count).collect(),
            on: Register::new(GROUP_LANES),
            narrow: Register::new(WEIGHT_BITS),
            handing: Flag::default(),
            moving: Flag::default(),
            wide: Wire::new(sum_bits),
            queued: Wire::new(sum_bits),
            sum: Register::several(GROUP_LANES, sum_bits),
            queue: Register::several(GROUP_LANES, sum_bits),
        }
    }
}

impl Logic for LaneGroup {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, on, narrow, handing, moving);
        self.on.d.next = self.word.val();
        self.narrow.d.next = self.weight.val();
        self.handing.d.next = self.hand_over.val();
        self.moving.d.next = self.hand_over.val() || self.shift.val();
        self.wide.next = bits(self.narrow.q.val(), self.head.width())
            | (self.extension.val() * self.narrow.q.val().get_bit(self.sign_at.val()));
        self.queued.next = self.behind.val();
        for i in 0..self.sum.len() {
            self.sum[i].clock.next = self.clock.val();
            self.sum[i].d.next = self.sum[i].q.val();
            if self.handing.q.val() {
                self.sum[i].d.next = 0.into();
            } else if self.on.q.val().get_bit(self.lane_at[i].val()) {
                self.sum[i].d.next = self.sum[i].q.val() + self.wide.val();
            }
            self.queue[i].clock.next = self.clock.val();
            self.queue[i].d.next = self.queue[i].q.val();
            if self.moving.q.val() {
                if self.handing.q.val() {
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
