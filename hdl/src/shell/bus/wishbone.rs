//! A core as a Wishbone slave.

use super::core_adapter::CoreAdapter;
use super::{ALL_LANES, BYTE_LANES};
use crate::control::{AnyCore, DATA_BITS};
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    Idle,
    AwaitCore,
    Reply,
}

/// The core as a Wishbone B4 slave. It stalls from a request to its reply, so it serves pipelined masters,
/// and classic ones that leave `wb_stall_o` open. A reply follows its request by two cycles more than the
/// core's latency.
#[circuit]
pub struct Wishbone {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    /// A bus cycle is under way. If it falls early, the access gets no reply.
    pub wb_cyc_i: Signal<In, Bit>,
    /// Offers a request.
    pub wb_stb_i: Signal<In, Bit>,
    /// The request is a write.
    pub wb_we_i: Signal<In, Bit>,
    /// Counts words, not bytes.
    pub wb_adr_i: Wire<In, ADDRESS_BITS>,
    /// The byte lanes to write: all four, or none.
    pub wb_sel_i: Wire<In, BYTE_LANES>,
    /// The word to write.
    pub wb_dat_i: Wire<In, DATA_BITS>,
    /// The word that was read, with `wb_ack_o`.
    pub wb_dat_o: Wire<Out, DATA_BITS>,
    /// Ends an access.
    pub wb_ack_o: Signal<Out, Bit>,
    /// Ends a write to a part of a word, which changes nothing.
    pub wb_err_o: Signal<Out, Bit>,
    /// No request is taken in this cycle.
    pub wb_stall_o: Signal<Out, Bit>,
    /// High from the end of a run until it is cleared.
    pub irq: Signal<Out, Bit>,
    phase: State<Phase>,
    all_lanes: Constant<ALL_LANES, BYTE_LANES>,
    taken: Signal<Local, Bit>,
    whole_word: Signal<Local, Bit>,
    refused: Flag,
    answer: Register<DATA_BITS>,
    core_adapter: CoreAdapter,
    replying: Signal<Local, Bit>,
}

impl Wishbone {
    pub fn new(core: impl Into<AnyCore>) -> Self {
        Self::from(WishboneFields { core_adapter: CoreAdapter::new(core.into()) })
    }
}

impl Logic for Wishbone {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase, refused, answer);
        clock!(self, clock, core_adapter);
        self.replying.next = self.phase.q.val() == Phase::Reply;
        self.wb_stall_o.next = !self.core_adapter.ready.val() || self.replying.val();
        self.taken.next = self.wb_cyc_i.val() && self.wb_stb_i.val() && !self.wb_stall_o.val();
        self.whole_word.next = self.wb_sel_i.val() == self.all_lanes.val();

        // Any other write goes to the core as a read, which changes nothing and takes as long.
        self.core_adapter.write.next = self.wb_we_i.val() && self.whole_word.val();
        self.core_adapter.reset.next = self.reset.val();
        self.core_adapter.start.next = self.taken.val();
        self.core_adapter.address.next = self.wb_adr_i.val();
        self.core_adapter.write_data.next = self.wb_dat_i.val();
        if self.taken.val() {
            self.refused.d.next = self.wb_we_i.val() && !self.whole_word.val() && self.wb_sel_i.val().any();
        }

        match self.phase.q.val() {
            Phase::Idle => {
                if self.taken.val() {
                    self.phase.d.next = Phase::AwaitCore;
                }
            }
            Phase::AwaitCore => {
                // The reply to a cycle that was given up must not end the next one.
                if !self.wb_cyc_i.val() {
                    self.phase.d.next = Phase::Idle;
                } else if self.core_adapter.done.val() {
                    self.phase.d.next = Phase::Reply;
                }
            }
            Phase::Reply => self.phase.d.next = Phase::Idle,
        }
        if self.reset.val() {
            self.phase.d.next = Phase::Idle;
            self.answer.d.next = 0.into();
        } else if self.core_adapter.done.val() {
            self.answer.d.next = self.core_adapter.read_data.val();
        }
        self.wb_dat_o.next = self.answer.q.val();
        self.wb_ack_o.next = self.replying.val() && self.wb_cyc_i.val() && !self.refused.q.val();
        self.wb_err_o.next = self.replying.val() && self.wb_cyc_i.val() && self.refused.q.val();
        self.irq.next = self.core_adapter.irq.val();
    }
}
