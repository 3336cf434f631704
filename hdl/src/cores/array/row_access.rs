//! The operations that touch a single row.

use super::shape::{PLANE_BITS, Shape};
use lehr_model::array::{BANK_BITS, BANKS};
use lehr_model::low_bits;
use lehr_netlist::prelude::*;

/// Turns what the host, the seed sequencer, the scorer and the generation sequencer ask for into operations, one cycle
/// later. Each passes through the lanes like any other, so a tile needs no second way to its banks.
///
/// An address has the row in its high bits and the bank in the low two. Its top bit picks the kept copy.
#[circuit]
pub struct RowAccess {
    pub clock: Signal<In, Clock>,
    /// Shows `host_place`.
    pub host_reads: Signal<In, Bit>,
    /// Writes `value` to `host_place`.
    pub host_writes: Signal<In, Bit>,
    /// The address of the host's access.
    pub host_place: Wire<In, address_bits>,
    /// The state that the host writes.
    pub value: Signal<In, Bit>,
    /// Clears `cleared_row` in every bank. It overrides all other requests.
    pub clear: Signal<In, Bit>,
    /// The row to clear.
    pub cleared_row: Wire<In, row_bits>,
    /// Clears `plane` and the sums.
    pub wipe: Signal<In, Bit>,
    /// Adds `plane` to the sums, stores their lowest bit there, and then halves them.
    pub add: Signal<In, Bit>,
    /// The number of a bit of the scores.
    pub plane: Wire<In, PLANE_BITS>,
    /// Captures and saves the states of `unit`, unless there is a `wipe` or an `add`.
    pub peek: Signal<In, Bit>,
    /// Crosses the kept copy of `unit`.
    pub crossing: Signal<In, Bit>,
    /// The address of the unit whose turn it is.
    pub unit: Wire<In, address_bits>,
    /// That unit is not clamped, so a crossing stores its child.
    pub is_free: Signal<In, Bit>,
    /// Adds a bit of the parents' scores, or the inverse of one of the children's and then halves the sums.
    pub compare: Signal<In, Bit>,
    /// Stores what is left in the sums.
    pub judge: Signal<In, Bit>,
    /// Saves a word.
    pub recall: Signal<In, Bit>,
    /// Saves the lanes in which a word differs from their partners'.
    pub align: Signal<In, Bit>,
    /// Captures a word of the parents, or one of the children, which then replaces it in the lanes that are not saved.
    pub keep: Signal<In, Bit>,
    /// The address for those five requests.
    pub generation_place: Wire<In, address_bits>,
    /// There is an operation.
    pub active: Signal<Out, Bit>,
    /// The address that the operation reads.
    pub place: Wire<Out, address_bits>,
    /// The operation adds what it reads to the sums.
    pub adds: Signal<Out, Bit>,
    /// The operation adds the inverse of what it reads.
    pub inverts: Signal<Out, Bit>,
    /// The operation starts the sums.
    pub starts: Signal<Out, Bit>,
    /// The next operation halves the sums.
    pub carries: Signal<Out, Bit>,
    /// The operation captures what it reads.
    pub captures: Signal<Out, Bit>,
    /// The operation saves what it captures.
    pub saves: Signal<Out, Bit>,
    /// The operation is a crossing, which takes random bits.
    pub draws_coins: Signal<Out, Bit>,
    /// The result of the operation is its coins, and not the lowest bit of the sums.
    pub passes: Signal<Out, Bit>,
    /// The banks that the operation writes.
    pub store: Wire<Out, BANKS>,
    /// The row that the operation writes.
    pub store_row: Wire<Out, row_bits>,
    /// A tile shows what the operation reads.
    pub show: Signal<Out, Bit>,
    bank_bits: Constant<BANK_BITS>,
    copy_at: Constant<{ address_bits - 1 }>,
    copy: Constant,
    one_bank: Constant,
    all_banks: Constant,
    scores: Signal<Local, Bit>,
    peeks: Signal<Local, Bit>,
    saving: Signal<Local, Bit>,
    starting: Signal<Local, Bit>,
    of_children: Signal<Local, Bit>,
    for_generation: Signal<Local, Bit>,
    source: Wire<Local, address_bits>,
    target: Wire<Local, address_bits>,
    is_active: Flag,
    held_place: Register<address_bits>,
    will_add: Flag,
    will_invert: Flag,
    will_start: Flag,
    will_carry: Flag,
    will_capture: Flag,
    will_save: Flag,
    has_crossed: Flag,
    /// What the last operation captured is this one's result, which goes to the other copy of its address.
    moves: Flag,
    will_pass: Flag,
    held_store: Register<BANKS>,
    held_store_row: Register<row_bits>,
    shows: Flag,
}

impl RowAccess {
    /// The cycles from the host's address to its operation, with those of the decoder before this block.
    pub const HOST_LATENCY: usize = 2;

    pub fn new(shape: &Shape) -> Self {
        let address_bits = shape.address_bits();
        Self::from(RowAccessFields {
            row_bits: shape.row_bits(),
            address_bits,
            copy: Constant::new(1 << (address_bits - 1), address_bits),
            one_bank: Constant::new(1, BANKS),
            all_banks: Constant::new(low_bits(BANKS as u32), BANKS),
        })
    }
}

impl Logic for RowAccess {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(
            self,
            clock,
            is_active,
            held_place,
            will_add,
            will_invert,
            will_start,
            will_carry,
            will_capture
        );
        clock!(self, clock, will_save, has_crossed, moves, will_pass, held_store);
        clock!(self, clock, held_store_row, shows);
        self.scores.next = self.wipe.val() || self.add.val();
        self.peeks.next = self.peek.val() && !self.scores.val();
        self.of_children.next = !self.generation_place.val().get_bit(self.copy_at.val());
        self.for_generation.next = self.compare.val()
            || self.judge.val()
            || self.recall.val()
            || self.align.val()
            || self.keep.val();

        // Only the host's writes, the scorer and a judgement store where they read.
        if self.scores.val() {
            self.target.next = bits(self.plane.val(), self.place.width());
        } else if self.for_generation.val() {
            self.target.next = self.generation_place.val();
        } else {
            self.target.next = self.host_place.val();
        }
        self.source.next = self.target.val();
        if self.crossing.val() {
            self.source.next = self.unit.val() | self.copy.val();
        } else if self.peeks.val() {
            self.source.next = self.unit.val();
        }
        self.held_place.d.next = self.source.val();
        if self.moves.q.val() {
            self.target.next = self.held_place.q.val() ^ self.copy.val();
        }
        self.held_store_row.d.next = bits(self.target.val() >> self.bank_bits.val(), self.store_row.width());
        self.held_store.d.next = (self.one_bank.val() << bits(self.target.val(), BANK_BITS))
            * (self.scores.val() || self.judge.val() || self.host_writes.val() || self.moves.q.val());

        self.will_add.d.next = self.add.val() || self.compare.val() || self.host_reads.val();
        self.will_invert.d.next = self.compare.val() && self.of_children.val();
        self.will_carry.d.next = self.add.val() || (self.compare.val() && self.of_children.val());
        self.saving.next = self.peeks.val() || self.recall.val() || self.align.val();
        self.will_save.d.next = self.saving.val();
        self.will_capture.d.next = self.saving.val() || self.crossing.val() || self.keep.val();
        self.has_crossed.d.next = self.crossing.val();
        self.moves.d.next =
            (self.keep.val() && self.of_children.val()) || (self.crossing.val() && self.is_free.val());
        self.will_pass.d.next = self.moves.q.val() || (self.host_writes.val() && self.value.val());
        self.starting.next =
            self.wipe.val() || self.host_reads.val() || self.host_writes.val() || self.moves.q.val();
        self.will_start.d.next = self.starting.val();
        self.is_active.d.next = self.starting.val()
            || self.add.val()
            || self.peek.val()
            || self.crossing.val()
            || self.for_generation.val();
        self.shows.d.next = self.host_reads.val();
        if self.clear.val() {
            self.is_active.d.next = true;
            self.will_add.d.next = false;
            self.will_start.d.next = true;
            self.will_pass.d.next = false;
            self.held_store.d.next = self.all_banks.val();
            self.held_store_row.d.next = self.cleared_row.val();
        }

        self.active.next = self.is_active.q.val();
        self.place.next = self.held_place.q.val();
        self.adds.next = self.will_add.q.val();
        self.inverts.next = self.will_invert.q.val();
        self.starts.next = self.will_start.q.val();
        self.carries.next = self.will_carry.q.val();
        self.captures.next = self.will_capture.q.val();
        self.saves.next = self.will_save.q.val();
        self.draws_coins.next = self.has_crossed.q.val();
        self.passes.next = self.will_pass.q.val();
        self.store.next = self.held_store.q.val();
        self.store_row.next = self.held_store_row.q.val();
        self.show.next = self.shows.q.val();
    }
}
