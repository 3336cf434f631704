use super::deframer::capacity;
use super::protocol::{
    COMMAND_COUNT_SHIFT, COMMAND_GREETING_BIT, COMMAND_WRITE_BIT, COUNT_BITS, STATUS_CAPACITY_SHIFT,
    STATUS_REFUSED_BIT,
};
use lehr_model::registers::{ADDRESS_BITS, INTERFACE_VERSION};
use lehr_netlist::prelude::*;

/// Carries out a buffered request on the core's port, and dictates the reply.
///
/// `busy` is high from the cycle after `frame` until the reply has gone. One request is outstanding at a
/// time, so `ack` may take any number of cycles. The reply is closed after the last `ack`, so a host that has
/// its checksum knows that the writes are done.
#[derive(LogicBlock)]
pub struct Executor {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub frame: Signal<In, Bit>,
    pub frame_length: Wire<In>,
    pub frame_word: Wire<In>,
    pub reply_done: Signal<In, Bit>,
    pub ack: Signal<In, Bit>,
    pub read_data: Wire<In>,
    pub busy: Signal<Out, Bit>,
    pub frame_index: Wire<Out>,
    pub reply_open: Signal<Out, Bit>,
    pub reply_send: Signal<Out, Bit>,
    pub reply_close: Signal<Out, Bit>,
    pub request: Signal<Out, Bit>,
    pub write: Signal<Out, Bit>,
    pub address: Wire<Out>,
    /// For the core during `request`, and for the reply during `reply_send`.
    pub data: Wire<Out>,
    tag_index: Constant,
    count_shift: Constant,
    greeting_bit: Constant,
    write_bit: Constant,
    status: Constant,
    refusal: Constant,
    // The part of the reply that is under way.
    active: Flag,
    in_opening: Flag,
    in_tag: Flag,
    in_body: Flag,
    // Steps, each high for one cycle.
    opening: Flag,
    fetching: Flag,
    tag_sent: Flag,
    decoding: Flag,
    reporting: Flag,
    sending: Flag,
    choosing: Flag,
    preparing: Flag,
    requesting: Flag,
    answered: Flag,
    closing: Flag,
    // What outlasts a frame.
    greeted: Flag,
    last_tag: Register,
    // The request.
    repeated: Flag,
    writing: Flag,
    more: Flag,
    remaining: Register,
    index: Register,
    target: Register,
    word: Register,
}

impl Executor {
    pub fn new(buffer_bits: usize) -> Self {
        let status = u64::from(INTERFACE_VERSION) | capacity(buffer_bits) << STATUS_CAPACITY_SHIFT;
        Self {
            header: Header::new(
                "link_executor",
                "Carries out a request on the register port and dictates the reply.\n\
                 A write whose tag repeats the last one is answered but not applied.",
            ),
            clock: Signal::default(),
            reset: Signal::default(),
            frame: Signal::default(),
            frame_length: Wire::new(buffer_bits),
            frame_word: Wire::new(32),
            reply_done: Signal::default(),
            ack: Signal::default(),
            read_data: Wire::new(32),
            busy: Signal::default(),
            frame_index: Wire::new(buffer_bits),
            reply_open: Signal::default(),
            reply_send: Signal::default(),
            reply_close: Signal::default(),
            request: Signal::default(),
            write: Signal::default(),
            address: Wire::new(ADDRESS_BITS),
            data: Wire::new(32),
            tag_index: Constant::new(capacity(buffer_bits), buffer_bits),
            count_shift: Constant::count(COMMAND_COUNT_SHIFT),
            greeting_bit: Constant::count(COMMAND_GREETING_BIT),
            write_bit: Constant::count(COMMAND_WRITE_BIT),
            status: Constant::new(status, 32),
            refusal: Constant::new(1 << STATUS_REFUSED_BIT, 32),
            active: Flag::default(),
            in_opening: Flag::default(),
            in_tag: Flag::default(),
            in_body: Flag::default(),
            opening: Flag::default(),
            fetching: Flag::default(),
            tag_sent: Flag::default(),
            decoding: Flag::default(),
            reporting: Flag::default(),
            sending: Flag::default(),
            choosing: Flag::default(),
            preparing: Flag::default(),
            requesting: Flag::default(),
            answered: Flag::default(),
            closing: Flag::default(),
            greeted: Flag::default(),
            last_tag: Register::new(8),
            repeated: Flag::default(),
            writing: Flag::default(),
            more: Flag::default(),
            remaining: Register::new(COUNT_BITS),
            index: Register::new(buffer_bits),
            target: Register::new(ADDRESS_BITS),
            word: Register::new(32),
        }
    }
}

impl Logic for Executor {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, active, in_opening, in_tag, in_body, greeted, last_tag, repeated, writing);
        dff_setup!(self, clock, remaining, index, target, word);
        clock!(self, clock, opening, fetching, tag_sent, decoding, reporting, sending, choosing, preparing);
        clock!(self, clock, requesting, answered, closing, more);

        // Open the reply, echo the tag, decode the command and report the status.
        self.opening.d.next = self.frame.val();
        self.tag_sent.d.next = self.in_tag.q.val() && self.reply_done.val();
        self.decoding.d.next = self.tag_sent.q.val();
        self.reporting.d.next = self.decoding.q.val();
        if self.reply_done.val() {
            self.active.d.next = self.in_opening.q.val() || self.in_tag.q.val() || self.in_body.q.val();
            self.in_opening.d.next = false;
            self.in_tag.d.next = self.in_opening.q.val();
            self.in_body.d.next = self.in_tag.q.val() || self.in_body.q.val();
        }
        if self.frame.val() {
            self.active.d.next = true;
            self.in_opening.d.next = true;
            self.remaining.d.next = bits(self.frame_length.val(), COUNT_BITS);
        }
        if self.in_tag.q.val() && self.sending.q.val() {
            self.repeated.d.next = bits(self.word.q.val(), 8) == self.last_tag.q.val();
            self.last_tag.d.next = bits(self.word.q.val(), 8);
        }

        // Make one request at a time until none remain.
        self.more.d.next = self.remaining.q.val().any()
            && self.greeted.q.val()
            && !(self.writing.q.val() && self.repeated.q.val());
        self.answered.d.next = self.ack.val();
        self.choosing.d.next = (self.in_body.q.val() && self.reply_done.val())
            || (self.answered.q.val() && self.writing.q.val());
        self.preparing.d.next = self.choosing.q.val() && self.more.q.val();
        self.requesting.d.next = self.preparing.q.val();
        self.closing.d.next = self.choosing.q.val() && !self.more.q.val();
        if self.requesting.q.val() {
            self.remaining.d.next = self.remaining.q.val() - 1;
            self.target.d.next = self.target.q.val() + 1;
        }
        if self.decoding.q.val() {
            self.target.d.next = bits(self.word.q.val(), ADDRESS_BITS);
            self.writing.d.next = self.word.q.val().get_bit(self.write_bit.val());
            self.greeted.d.next = self.greeted.q.val() || self.word.q.val().get_bit(self.greeting_bit.val());
            if !self.word.q.val().get_bit(self.write_bit.val()) {
                self.remaining.d.next = bits(self.word.q.val() >> self.count_shift.val(), COUNT_BITS);
            }
        }
        if self.closing.q.val() {
            self.in_body.d.next = false;
        }

        // Every word passes through one register, on its way from the buffer or to the reply.
        self.fetching.d.next = self.frame.val()
            || (self.in_tag.q.val() && self.reply_done.val())
            || (self.choosing.q.val() && self.more.q.val() && self.writing.q.val());
        self.sending.d.next = (self.in_opening.q.val() && self.reply_done.val())
            || self.reporting.q.val()
            || (self.answered.q.val() && !self.writing.q.val());
        if self.reporting.q.val() {
            self.word.d.next = self.status.val() | (self.refusal.val() * !self.greeted.q.val());
        } else if self.fetching.q.val() {
            self.word.d.next = self.frame_word.val();
        } else if self.ack.val() && !self.writing.q.val() {
            self.word.d.next = self.read_data.val();
        }
        if !self.active.q.val() {
            self.index.d.next = self.tag_index.val();
        } else if self.fetching.q.val() {
            self.index.d.next = self.index.q.val() + 1;
        }

        // The steps drain by themselves while these are held.
        if self.reset.val() {
            self.active.d.next = false;
            self.in_opening.d.next = false;
            self.in_tag.d.next = false;
            self.in_body.d.next = false;
            self.answered.d.next = false;
            self.greeted.d.next = false;
            self.writing.d.next = false;
            self.last_tag.d.next = 0.into();
            self.target.d.next = 0.into();
            self.word.d.next = 0.into();
        }

        self.busy.next = self.active.q.val();
        self.frame_index.next = self.index.q.val();
        self.reply_open.next = self.opening.q.val();
        self.reply_send.next = self.sending.q.val();
        self.reply_close.next = self.closing.q.val();
        self.request.next = self.requesting.q.val();
        self.write.next = self.writing.q.val();
        self.address.next = self.target.q.val();
        self.data.next = self.word.q.val();
    }
}
