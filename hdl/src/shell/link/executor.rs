use super::deframer::capacity;
use super::protocol::{
    COMMAND_COUNT_SHIFT, COMMAND_GREETING_BIT, COMMAND_WRITE_BIT, COUNT_BITS, STATUS_CAPACITY_SHIFT,
    STATUS_REFUSED_BIT,
};
use lehr_model::registers::{ADDRESS_BITS, INTERFACE_VERSION};
use lehr_netlist::prelude::*;

/// The reply is the tag, the status and any words that are read. `Send` to `Acked` is the loop over words.
#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    Idle,
    Open,
    AwaitOpen,
    SendTag,
    AwaitTag,
    FetchCommand,
    Decode,
    LoadStatus,
    Send,
    AwaitSend,
    Next,
    FetchData,
    Request,
    AwaitAck,
    Acked,
    Close,
    AwaitClose,
}

/// Carries out a buffered request on the core's port, and has the framer send the reply. A write whose tag
/// repeats the last one is answered but not applied.
///
/// The reply is closed after the last `ack`, so a host that has its checksum knows that the writes are done.
#[circuit(name = "link_executor")]
pub struct Executor {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// A sound frame is in the buffer.
    pub frame: Signal<In, Bit>,
    /// The frame's number of data words, in the cycle of `frame`.
    pub frame_length: Wire<In, buffer_bits>,
    /// The buffer's word at `frame_index`, up to two cycles later.
    pub frame_word: Wire<In, 32>,
    /// The framer has finished what it was last told.
    pub reply_done: Signal<In, Bit>,
    /// Answers `request`, after any number of cycles.
    pub ack: Signal<In, Bit>,
    /// Taken in the cycle of a read's `ack`.
    pub read_data: Wire<In, 32>,
    /// High from the cycle after `frame` until the reply has gone.
    pub busy: Signal<Out, Bit>,
    /// The address to read in the buffer.
    pub frame_index: Wire<Out, buffer_bits>,
    /// Has the framer open the reply.
    pub reply_open: Signal<Out, Bit>,
    /// Has the framer send `data`.
    pub reply_send: Signal<Out, Bit>,
    /// Has the framer close the reply.
    pub reply_close: Signal<Out, Bit>,
    /// High for one cycle, and not again until after its `ack`.
    pub request: Signal<Out, Bit>,
    /// The request is a write.
    pub write: Signal<Out, Bit>,
    /// The word address of the request.
    pub address: Wire<Out, ADDRESS_BITS>,
    /// The word for the core during `request`, and for the framer during `reply_send`.
    pub data: Wire<Out, 32>,
    phase: State<Phase>,
    /// Yosys makes a state register one-hot only if every test of it is an equality.
    idle: Signal<Local, Bit>,
    tag_index: Constant,
    count_shift: Constant<COMMAND_COUNT_SHIFT>,
    greeting_bit: Constant<COMMAND_GREETING_BIT>,
    write_bit: Constant<COMMAND_WRITE_BIT>,
    status: Constant,
    refusal: Constant,
    /// `word` takes the buffer's next word.
    fetching: Flag,
    /// There has been a greeting since reset.
    greeted: Flag,
    last_tag: Register<8>,
    repeated: Flag,
    writing: Flag,
    /// Another access is due.
    more: Flag,
    remaining: Register<COUNT_BITS>,
    index: Register<buffer_bits>,
    next_address: Register<ADDRESS_BITS>,
    /// Every word passes through here, on its way from the buffer or to the reply.
    word: Register<32>,
}

impl Executor {
    pub fn new(buffer_bits: usize) -> Self {
        let status = u64::from(INTERFACE_VERSION) | capacity(buffer_bits) << STATUS_CAPACITY_SHIFT;
        Self::from(ExecutorFields {
            buffer_bits,
            tag_index: Constant::new(capacity(buffer_bits), buffer_bits),
            status: Constant::new(status, 32),
            refusal: Constant::new(status | 1 << STATUS_REFUSED_BIT, 32),
        })
    }
}

impl Logic for Executor {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            phase,
            greeted,
            last_tag,
            repeated,
            writing,
            remaining,
            index,
            next_address,
            word
        );
        clock!(self, clock, fetching, more);
        self.more.d.next = self.remaining.q.val().any()
            && self.greeted.q.val()
            && !(self.writing.q.val() && self.repeated.q.val());
        self.fetching.d.next = false;
        if self.fetching.q.val() {
            self.word.d.next = self.frame_word.val();
            self.index.d.next = self.index.q.val() + 1;
        } else if self.ack.val() && !self.writing.q.val() {
            self.word.d.next = self.read_data.val();
        }

        match self.phase.q.val() {
            Phase::Idle => {
                self.index.d.next = self.tag_index.val();
                self.remaining.d.next = bits(self.frame_length.val(), COUNT_BITS);
                self.fetching.d.next = self.frame.val();
                if self.frame.val() {
                    self.phase.d.next = Phase::Open;
                }
            }
            Phase::Open => self.phase.d.next = Phase::AwaitOpen,
            Phase::AwaitOpen => {
                if self.reply_done.val() {
                    self.phase.d.next = Phase::SendTag;
                }
            }
            Phase::SendTag => {
                self.repeated.d.next = bits(self.word.q.val(), 8) == self.last_tag.q.val();
                self.last_tag.d.next = bits(self.word.q.val(), 8);
                self.phase.d.next = Phase::AwaitTag;
            }
            Phase::AwaitTag => {
                self.fetching.d.next = self.reply_done.val();
                if self.reply_done.val() {
                    self.phase.d.next = Phase::FetchCommand;
                }
            }
            Phase::FetchCommand => self.phase.d.next = Phase::Decode,
            Phase::Decode => {
                self.next_address.d.next = bits(self.word.q.val(), ADDRESS_BITS);
                self.writing.d.next = self.word.q.val().get_bit(self.write_bit.val());
                self.greeted.d.next =
                    self.greeted.q.val() || self.word.q.val().get_bit(self.greeting_bit.val());
                if !self.word.q.val().get_bit(self.write_bit.val()) {
                    self.remaining.d.next = bits(self.word.q.val() >> self.count_shift.val(), COUNT_BITS);
                }
                self.phase.d.next = Phase::LoadStatus;
            }
            Phase::LoadStatus => {
                if self.greeted.q.val() {
                    self.word.d.next = self.status.val();
                } else {
                    self.word.d.next = self.refusal.val();
                }
                self.phase.d.next = Phase::Send;
            }
            Phase::Send => self.phase.d.next = Phase::AwaitSend,
            Phase::AwaitSend => {
                if self.reply_done.val() {
                    self.phase.d.next = Phase::Next;
                }
            }
            Phase::Next => {
                self.fetching.d.next = self.more.q.val() && self.writing.q.val();
                if self.more.q.val() {
                    self.phase.d.next = Phase::FetchData;
                } else {
                    self.phase.d.next = Phase::Close;
                }
            }
            Phase::FetchData => self.phase.d.next = Phase::Request,
            Phase::Request => {
                self.remaining.d.next = self.remaining.q.val() - 1;
                self.next_address.d.next = self.next_address.q.val() + 1;
                if self.ack.val() {
                    self.phase.d.next = Phase::Acked;
                } else {
                    self.phase.d.next = Phase::AwaitAck;
                }
            }
            Phase::AwaitAck => {
                if self.ack.val() {
                    self.phase.d.next = Phase::Acked;
                }
            }
            Phase::Acked => {
                if self.writing.q.val() {
                    self.phase.d.next = Phase::Next;
                } else {
                    self.phase.d.next = Phase::Send;
                }
            }
            Phase::Close => self.phase.d.next = Phase::AwaitClose,
            Phase::AwaitClose => {
                if self.reply_done.val() {
                    self.phase.d.next = Phase::Idle;
                }
            }
        }
        if self.reset.val() {
            self.phase.d.next = Phase::Idle;
            self.greeted.d.next = false;
            self.writing.d.next = false;
            self.last_tag.d.next = 0.into();
            self.next_address.d.next = 0.into();
            self.word.d.next = 0.into();
        }

        self.idle.next = self.phase.q.val() == Phase::Idle;
        self.busy.next = !self.idle.val();
        self.frame_index.next = self.index.q.val();
        self.reply_open.next = self.phase.q.val() == Phase::Open;
        self.reply_send.next = self.phase.q.val() == Phase::SendTag || self.phase.q.val() == Phase::Send;
        self.reply_close.next = self.phase.q.val() == Phase::Close;
        self.request.next = self.phase.q.val() == Phase::Request;
        self.write.next = self.writing.q.val();
        self.address.next = self.next_address.q.val();
        self.data.next = self.word.q.val();
    }
}
