//! A core as an AXI4-Lite slave.

use super::core_adapter::CoreAdapter;
use super::{ALL_LANES, BYTE_LANES};
use crate::control::{AnyCore, DATA_BITS};
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "The core as an AXI4-Lite slave. Addresses count bytes. It takes a write's address and data
together, and reads and writes take turns. No output depends on an input of the same cycle. A write to
a part of a word changes nothing and gets SLVERR. `irq` is high from the end of a run until it is cleared.";

const LANE_BITS: usize = BYTE_LANES.ilog2() as usize;
const RESPONSE_BITS: usize = 2;
const OKAY: u64 = 0b00;
const SLVERR: u64 = 0b10;

/// A request is taken in its second cycle, and answered two cycles more than the core's latency later.
#[derive(LogicBlock)]
pub struct AxiLite {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub aresetn: Signal<In, Bit>,
    pub s_axi_awaddr: Wire<In>,
    pub s_axi_awvalid: Signal<In, Bit>,
    pub s_axi_awready: Signal<Out, Bit>,
    pub s_axi_wdata: Wire<In>,
    pub s_axi_wstrb: Wire<In>,
    pub s_axi_wvalid: Signal<In, Bit>,
    pub s_axi_wready: Signal<Out, Bit>,
    pub s_axi_bresp: Wire<Out>,
    pub s_axi_bvalid: Signal<Out, Bit>,
    pub s_axi_bready: Signal<In, Bit>,
    pub s_axi_araddr: Wire<In>,
    pub s_axi_arvalid: Signal<In, Bit>,
    pub s_axi_arready: Signal<Out, Bit>,
    pub s_axi_rdata: Wire<Out>,
    pub s_axi_rresp: Wire<Out>,
    pub s_axi_rvalid: Signal<Out, Bit>,
    pub s_axi_rready: Signal<In, Bit>,
    pub irq: Signal<Out, Bit>,
    all_lanes: Constant,
    lane_bits: Constant,
    okay: Constant,
    slverr: Constant,
    taking: Signal<Local, Bit>,
    free: Signal<Local, Bit>,
    write_waits: Signal<Local, Bit>,
    read_waits: Signal<Local, Bit>,
    byte_address: Wire<Local>,
    first_lane: Wire<Local>,
    whole: Signal<Local, Bit>,
    taking_write: Flag,
    taking_read: Flag,
    writing: Flag,
    refused: Flag,
    write_answered: Flag,
    read_answered: Flag,
    answer: Register,
    core_adapter: CoreAdapter,
}

impl AxiLite {
    pub fn new(core: impl Into<AnyCore>) -> Self {
        let byte_address_bits = ADDRESS_BITS + LANE_BITS;
        Self {
            header: Header::new("axi_lite", SUMMARY),
            clock: Signal::default(),
            aresetn: Signal::default(),
            s_axi_awaddr: Wire::new(byte_address_bits),
            s_axi_awvalid: Signal::default(),
            s_axi_awready: Signal::default(),
            s_axi_wdata: Wire::new(DATA_BITS),
            s_axi_wstrb: Wire::new(BYTE_LANES),
            s_axi_wvalid: Signal::default(),
            s_axi_wready: Signal::default(),
            s_axi_bresp: Wire::new(RESPONSE_BITS),
            s_axi_bvalid: Signal::default(),
            s_axi_bready: Signal::default(),
            s_axi_araddr: Wire::new(byte_address_bits),
            s_axi_arvalid: Signal::default(),
            s_axi_arready: Signal::default(),
            s_axi_rdata: Wire::new(DATA_BITS),
            s_axi_rresp: Wire::new(RESPONSE_BITS),
            s_axi_rvalid: Signal::default(),
            s_axi_rready: Signal::default(),
            irq: Signal::default(),
            all_lanes: Constant::new(ALL_LANES, BYTE_LANES),
            lane_bits: Constant::count(LANE_BITS),
            okay: Constant::new(OKAY, RESPONSE_BITS),
            slverr: Constant::new(SLVERR, RESPONSE_BITS),
            taking: Signal::default(),
            free: Signal::default(),
            write_waits: Signal::default(),
            read_waits: Signal::default(),
            byte_address: Wire::new(byte_address_bits),
            first_lane: Wire::new(LANE_BITS),
            whole: Signal::default(),
            taking_write: Flag::default(),
            taking_read: Flag::default(),
            writing: Flag::default(),
            refused: Flag::default(),
            write_answered: Flag::default(),
            read_answered: Flag::default(),
            answer: Register::new(DATA_BITS),
            core_adapter: CoreAdapter::new(core.into()),
        }
    }
}

impl Logic for AxiLite {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, writing, refused, write_answered, read_answered, answer);
        clock!(self, clock, taking_write, taking_read, core_adapter);
        // A write's response is out for at least the first free cycle, so a read cannot starve.
        self.write_waits.next =
            self.s_axi_awvalid.val() && self.s_axi_wvalid.val() && !self.write_answered.q.val();
        self.read_waits.next = self.s_axi_arvalid.val() && !self.read_answered.q.val();
        self.taking.next = self.taking_write.q.val() || self.taking_read.q.val();
        self.free.next = self.aresetn.val() && self.core_adapter.ready.val() && !self.taking.val();
        self.taking_write.d.next = self.free.val() && self.write_waits.val();
        self.taking_read.d.next = self.free.val() && self.read_waits.val() && !self.write_waits.val();

        if self.taking_write.q.val() {
            self.byte_address.next = self.s_axi_awaddr.val();
        } else {
            self.byte_address.next = self.s_axi_araddr.val();
        }
        self.first_lane.next = bits(self.byte_address.val(), self.first_lane.width());
        self.whole.next = (self.s_axi_wstrb.val() == self.all_lanes.val()) && (self.first_lane.val() == 0);
        // Any other write goes to the core as a read, which changes nothing and takes as long.
        self.core_adapter.write.next = self.taking_write.q.val() && self.whole.val();
        self.core_adapter.reset.next = !self.aresetn.val();
        self.core_adapter.start.next = self.taking.val();
        self.core_adapter.address.next =
            bits(self.byte_address.val() >> self.lane_bits.val(), self.core_adapter.address.width());
        self.core_adapter.write_data.next = self.s_axi_wdata.val();
        if self.taking.val() {
            self.writing.d.next = self.taking_write.q.val();
        }
        if self.taking_write.q.val() {
            self.refused.d.next = !self.whole.val() && self.s_axi_wstrb.val().any();
        }

        if self.core_adapter.done.val() && self.writing.q.val() {
            self.write_answered.d.next = true;
        } else if self.s_axi_bready.val() {
            self.write_answered.d.next = false;
        }
        if self.core_adapter.done.val() && !self.writing.q.val() {
            self.read_answered.d.next = true;
            self.answer.d.next = self.core_adapter.read_data.val();
        } else if self.s_axi_rready.val() {
            self.read_answered.d.next = false;
        }
        if !self.aresetn.val() {
            self.write_answered.d.next = false;
            self.read_answered.d.next = false;
            self.refused.d.next = false;
            self.answer.d.next = 0.into();
        }

        self.s_axi_awready.next = self.taking_write.q.val();
        self.s_axi_wready.next = self.taking_write.q.val();
        self.s_axi_bvalid.next = self.write_answered.q.val();
        if self.refused.q.val() {
            self.s_axi_bresp.next = self.slverr.val();
        } else {
            self.s_axi_bresp.next = self.okay.val();
        }
        self.s_axi_arready.next = self.taking_read.q.val();
        self.s_axi_rvalid.next = self.read_answered.q.val();
        self.s_axi_rdata.next = self.answer.q.val();
        self.s_axi_rresp.next = self.okay.val();
        self.irq.next = self.core_adapter.irq.val();
    }
}
