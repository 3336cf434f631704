//! A core as a Wishbone slave.

use super::core_adapter::CoreAdapter;
use super::{ALL_LANES, BYTE_LANES};
use crate::control::{AnyCore, DATA_BITS};
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "The core as a Wishbone B4 slave. It stalls from a request to its reply, so it serves pipelined
masters, and classic ones that leave `wb_stall_o` open. Addresses count words. A write to a part of
a word changes nothing and ends in `wb_err_o`. `irq` is high from the end of a run until it is cleared.";

/// A reply follows its request by two cycles more than the core's latency.
#[derive(LogicBlock)]
pub struct Wishbone {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub wb_cyc_i: Signal<In, Bit>,
    pub wb_stb_i: Signal<In, Bit>,
    pub wb_we_i: Signal<In, Bit>,
    pub wb_adr_i: Wire<In>,
    pub wb_sel_i: Wire<In>,
    pub wb_dat_i: Wire<In>,
    pub wb_dat_o: Wire<Out>,
    pub wb_ack_o: Signal<Out, Bit>,
    pub wb_err_o: Signal<Out, Bit>,
    pub wb_stall_o: Signal<Out, Bit>,
    pub irq: Signal<Out, Bit>,
    all_lanes: Constant,
    taken: Signal<Local, Bit>,
    whole: Signal<Local, Bit>,
    wanted: Flag,
    refused: Flag,
    replying: Flag,
    answer: Register,
    core_adapter: CoreAdapter,
}

impl Wishbone {
    pub fn new(core: impl Into<AnyCore>) -> Self {
        Self {
            header: Header::new("wishbone", SUMMARY),
            clock: Signal::default(),
            reset: Signal::default(),
            wb_cyc_i: Signal::default(),
            wb_stb_i: Signal::default(),
            wb_we_i: Signal::default(),
            wb_adr_i: Wire::new(ADDRESS_BITS),
            wb_sel_i: Wire::new(BYTE_LANES),
            wb_dat_i: Wire::new(DATA_BITS),
            wb_dat_o: Wire::new(DATA_BITS),
            wb_ack_o: Signal::default(),
            wb_err_o: Signal::default(),
            wb_stall_o: Signal::default(),
            irq: Signal::default(),
            all_lanes: Constant::new(ALL_LANES, BYTE_LANES),
            taken: Signal::default(),
            whole: Signal::default(),
            wanted: Flag::default(),
            refused: Flag::default(),
            replying: Flag::default(),
            answer: Register::new(DATA_BITS),
            core_adapter: CoreAdapter::new(core.into()),
        }
    }
}

impl Logic for Wishbone {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, wanted, refused, replying, answer);
        clock!(self, clock, core_adapter);
        self.wb_stall_o.next = !self.core_adapter.ready.val() || self.replying.q.val();
        self.taken.next = self.wb_cyc_i.val() && self.wb_stb_i.val() && !self.wb_stall_o.val();
        self.whole.next = self.wb_sel_i.val() == self.all_lanes.val();

        // Any other write goes to the core as a read, which changes nothing and takes as long.
        self.core_adapter.write.next = self.wb_we_i.val() && self.whole.val();
        self.core_adapter.reset.next = self.reset.val();
        self.core_adapter.start.next = self.taken.val();
        self.core_adapter.address.next = self.wb_adr_i.val();
        self.core_adapter.write_data.next = self.wb_dat_i.val();
        if self.taken.val() {
            self.refused.d.next = self.wb_we_i.val() && !self.whole.val() && self.wb_sel_i.val().any();
        }

        // The reply to a cycle that was given up must not end the next one.
        self.wanted.d.next = self.taken.val() || (self.wanted.q.val() && self.wb_cyc_i.val());
        self.replying.d.next =
            self.core_adapter.done.val() && self.wanted.q.val() && self.wb_cyc_i.val() && !self.reset.val();
        if self.reset.val() {
            self.answer.d.next = 0.into();
        } else if self.core_adapter.done.val() {
            self.answer.d.next = self.core_adapter.read_data.val();
        }
        self.wb_dat_o.next = self.answer.q.val();
        self.wb_ack_o.next = self.replying.q.val() && self.wb_cyc_i.val() && !self.refused.q.val();
        self.wb_err_o.next = self.replying.q.val() && self.wb_cyc_i.val() && self.refused.q.val();
        self.irq.next = self.core_adapter.irq.val();
    }
}
