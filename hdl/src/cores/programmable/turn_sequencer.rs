//! What each turn of the rings is for.

use super::shape::{FLOAT_BITS, MEMBER_BITS, RULE_BITS, Shape};
use lehr_netlist::prelude::*;

const EXPONENT_AT: usize = FLOAT_BITS - 8;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Turn {
    Idle,
    /// Turns every member off, after a seed command.
    Wipe,
    /// Makes every sum zero.
    Clear,
    /// Adds the row of each member that is on.
    Gather,
    Sweep,
    /// The schedule has not yet said whether another sweep follows.
    Wait,
    /// Works out the energies.
    Score,
}

/// Follows a start or a resume with a turn that clears the rings, a turn for each member that fills them from the
/// states, the same number for each sweep, and a turn that scores. Its outputs describe one slot a cycle.
#[circuit]
pub struct TurnSequencer {
    pub clock: Signal<In, Clock>,
    /// The seed command.
    pub halt: Signal<In, Bit>,
    /// The random sources are being seeded.
    pub stirring: Signal<In, Bit>,
    /// The schedule is running.
    pub running: Signal<In, Bit>,
    /// Asks for one more sweep.
    pub launch: Signal<In, Bit>,
    /// The temperature of that sweep.
    pub next_temperature: Wire<In, FLOAT_BITS>,
    /// The last unit of the problem.
    pub last_unit: Wire<In, unit_bits>,
    /// The size of an ensemble, less one.
    pub last_member: Wire<In, MEMBER_BITS>,
    /// What RULE holds.
    pub rule: Wire<In, RULE_BITS>,
    /// A sweep has been asked for and has not begun.
    pub is_due: Signal<Out, Bit>,
    /// The core is seeding or turning.
    pub occupied: Signal<Out, Bit>,
    /// A pulse as the first turn after a start or a resume begins.
    pub begins_work: Signal<Out, Bit>,
    /// The temperature of the sweep, from one cycle before its first slot.
    pub temperature: Wire<Out, FLOAT_BITS>,
    /// The slot is that of unit 0.
    pub begins_turn: Signal<Out, Bit>,
    /// The slot is that of member 0 of unit 0.
    pub begins_pass: Signal<Out, Bit>,
    /// The slot turns its member off.
    pub wipes: Signal<Out, Bit>,
    /// The slot makes its sum zero.
    pub clears: Signal<Out, Bit>,
    /// The slot adds its row if its member is on.
    pub gathers: Signal<Out, Bit>,
    /// The slot draws a size, and decides its member unless that is clamped.
    pub probes: Signal<Out, Bit>,
    /// The slot draws a coin for each run.
    pub draws_coins: Signal<Out, Bit>,
    /// The slot takes the member's own state for its coin.
    pub has_own_coins: Signal<Out, Bit>,
    /// The slot adds to the energies.
    pub scores: Signal<Out, Bit>,
    before_last: Constant,
    exponent_at: Constant<EXPONENT_AT>,
    is_infinite: Signal<Local, Bit>,
    is_probed: Signal<Local, Bit>,
    turn: State<Turn>,
    unit: Register<unit_bits>,
    member: Register<MEMBER_BITS>,
    is_first_unit: Flag,
    ends_turn: Flag,
    /// The unit belongs to the problem.
    is_live: Flag,
    /// The turn is the last of its kind.
    ends_pass: Flag,
    due: Flag,
    woken: Flag,
    held_temperature: Register<FLOAT_BITS>,
    first_of_turn: Flag,
    first_of_pass: Flag,
    wiping: Flag,
    clearing: Flag,
    gathering: Flag,
    probing: Flag,
    drawing: Flag,
    keeping_coins: Flag,
    scoring: Flag,
}

impl TurnSequencer {
    pub fn new(shape: &Shape) -> Self {
        let unit_bits = shape.capacity.unit_bits();
        let before_last = Constant::new(shape.capacity.units as u64 - 2, unit_bits);
        Self::from(TurnSequencerFields { unit_bits, before_last })
    }
}

impl Logic for TurnSequencer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, turn, member, is_live, due, held_temperature);
        clock!(self, clock, unit, is_first_unit, ends_turn, ends_pass, woken, first_of_turn, first_of_pass);
        clock!(self, clock, wiping, clearing, gathering, probing, drawing, keeping_coins, scoring);
        self.unit.d.next = self.unit.q.val() + 1;
        self.is_first_unit.d.next = false;
        self.ends_turn.d.next = self.unit.q.val() == self.before_last.val();
        if self.unit.q.val() == self.last_unit.val() {
            self.is_live.d.next = false;
        }
        if self.halt.val() || self.ends_turn.q.val() || (self.turn.q.val() == Turn::Idle) {
            self.unit.d.next = 0.into();
            self.is_first_unit.d.next = true;
            self.ends_turn.d.next = false;
            self.is_live.d.next = true;
        }
        self.ends_pass.d.next = (self.member.q.val() == self.last_member.val())
            || (self.turn.q.val() == Turn::Clear)
            || (self.turn.q.val() == Turn::Wait)
            || (self.turn.q.val() == Turn::Score);

        self.woken.d.next = false;
        if self.turn.q.val() == Turn::Idle {
            if self.running.val() {
                self.turn.d.next = Turn::Clear;
                self.woken.d.next = true;
            }
        } else if self.ends_turn.q.val() && !self.ends_pass.q.val() {
            self.member.d.next = self.member.q.val() + 1;
        } else if self.ends_turn.q.val() {
            self.member.d.next = 0.into();
            if (self.turn.q.val() == Turn::Wipe) || (self.turn.q.val() == Turn::Score) {
                self.turn.d.next = Turn::Idle;
            } else if self.turn.q.val() == Turn::Clear {
                self.turn.d.next = Turn::Gather;
            } else if self.due.q.val() {
                self.turn.d.next = Turn::Sweep;
                self.due.d.next = false;
                self.held_temperature.d.next = self.next_temperature.val();
            } else if self.running.val() {
                self.turn.d.next = Turn::Wait;
            } else {
                self.turn.d.next = Turn::Score;
            }
        }
        if self.launch.val() {
            self.due.d.next = true;
        }
        if self.halt.val() {
            self.turn.d.next = Turn::Wipe;
            self.member.d.next = 0.into();
            self.due.d.next = false;
            self.woken.d.next = false;
            self.held_temperature.d.next = 0.into();
        }
        self.is_due.next = self.due.q.val();
        self.occupied.next = (self.turn.q.val() != Turn::Idle) || self.stirring.val();
        self.begins_work.next = self.woken.q.val();
        self.temperature.next = self.held_temperature.q.val();

        self.is_infinite.next = (self.held_temperature.q.val() >> self.exponent_at.val()) == 255;
        self.is_probed.next = self.is_live.q.val() && (self.turn.q.val() == Turn::Sweep);
        self.first_of_turn.d.next = self.is_first_unit.q.val();
        self.first_of_pass.d.next = self.is_first_unit.q.val() && !self.member.q.val().any();
        self.wiping.d.next = self.turn.q.val() == Turn::Wipe;
        self.clearing.d.next = self.turn.q.val() == Turn::Clear;
        self.gathering.d.next = self.is_live.q.val() && (self.turn.q.val() == Turn::Gather);
        self.probing.d.next = self.is_probed.val();
        self.drawing.d.next = self.is_probed.val() && (self.is_infinite.val() || !self.rule.val().any());
        self.keeping_coins.d.next =
            self.is_probed.val() && !self.is_infinite.val() && self.rule.val().get_bit(0);
        self.scoring.d.next = self.is_live.q.val() && (self.turn.q.val() == Turn::Score);
        self.begins_turn.next = self.first_of_turn.q.val();
        self.begins_pass.next = self.first_of_pass.q.val();
        self.wipes.next = self.wiping.q.val();
        self.clears.next = self.clearing.q.val();
        self.gathers.next = self.gathering.q.val();
        self.probes.next = self.probing.q.val();
        self.draws_coins.next = self.drawing.q.val();
        self.has_own_coins.next = self.keeping_coins.q.val();
        self.scores.next = self.scoring.q.val();
    }
}
