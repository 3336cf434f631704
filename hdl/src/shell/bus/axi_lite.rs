//! A core as an AXI4-Lite slave.

use super::core_adapter::CoreAdapter;
use super::{ALL_LANES, BYTE_LANES};
use crate::control::{AnyCore, DATA_BITS};
use lehr_model::registers::ADDRESS_BITS;
use lehr_netlist::prelude::*;

const LANE_BITS: usize = BYTE_LANES.ilog2() as usize;
const RESPONSE_BITS: usize = 2;
const OKAY: u64 = 0b00;
const SLVERR: u64 = 0b10;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    Idle,
    TakeWrite,
    TakeRead,
    AwaitWrite,
    AwaitRead,
}

/// The core as an AXI4-Lite slave. It takes a write's address and data together, and reads and writes take
/// turns. No output depends on an input of the same cycle. A request is taken in its second cycle, and
/// answered two cycles more than the core's latency later.
#[circuit]
pub struct AxiLite {
    pub clock: Signal<In, Clock>,
    /// Synchronous, active low. One cycle is enough.
    pub aresetn: Signal<In, Bit>,
    /// The address to write, in bytes.
    pub s_axi_awaddr: Wire<In, byte_address_bits>,
    /// Offers `s_axi_awaddr`.
    pub s_axi_awvalid: Signal<In, Bit>,
    /// Takes it, once the data is on offer too.
    pub s_axi_awready: Signal<Out, Bit>,
    /// The word to write.
    pub s_axi_wdata: Wire<In, DATA_BITS>,
    /// The byte lanes to write: all four, or none.
    pub s_axi_wstrb: Wire<In, BYTE_LANES>,
    /// Offers `s_axi_wdata`.
    pub s_axi_wvalid: Signal<In, Bit>,
    /// Takes it, together with the address.
    pub s_axi_wready: Signal<Out, Bit>,
    /// OKAY, or SLVERR for a write to a part of a word, which changes nothing.
    pub s_axi_bresp: Wire<Out, RESPONSE_BITS>,
    /// The write is done.
    pub s_axi_bvalid: Signal<Out, Bit>,
    /// Takes the write's response.
    pub s_axi_bready: Signal<In, Bit>,
    /// The address to read, in bytes.
    pub s_axi_araddr: Wire<In, byte_address_bits>,
    /// Offers `s_axi_araddr`.
    pub s_axi_arvalid: Signal<In, Bit>,
    /// Takes it.
    pub s_axi_arready: Signal<Out, Bit>,
    /// The word that was read.
    pub s_axi_rdata: Wire<Out, DATA_BITS>,
    /// Always OKAY.
    pub s_axi_rresp: Wire<Out, RESPONSE_BITS>,
    /// Offers `s_axi_rdata`.
    pub s_axi_rvalid: Signal<Out, Bit>,
    /// Takes it.
    pub s_axi_rready: Signal<In, Bit>,
    /// High from the end of a run until it is cleared.
    pub irq: Signal<Out, Bit>,
    phase: State<Phase>,
    all_lanes: Constant<ALL_LANES, BYTE_LANES>,
    lane_bits: Constant<LANE_BITS>,
    okay: Constant<OKAY, RESPONSE_BITS>,
    slverr: Constant<SLVERR, RESPONSE_BITS>,
    byte_address: Wire<Local, byte_address_bits>,
    first_lane: Wire<Local, LANE_BITS>,
    whole_word: Signal<Local, Bit>,
    refused: Flag,
    bvalid: Flag,
    rvalid: Flag,
    answer: Register<DATA_BITS>,
    core_adapter: CoreAdapter,
}

impl AxiLite {
    pub fn new(core: impl Into<AnyCore>) -> Self {
        let byte_address_bits = ADDRESS_BITS + LANE_BITS;
        Self::from(AxiLiteFields { byte_address_bits, core_adapter: CoreAdapter::new(core.into()) })
    }
}

impl Logic for AxiLite {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase, refused, bvalid, rvalid, answer);
        clock!(self, clock, core_adapter);
        self.s_axi_awready.next = self.phase.q.val() == Phase::TakeWrite;
        self.s_axi_wready.next = self.s_axi_awready.val();
        self.s_axi_arready.next = self.phase.q.val() == Phase::TakeRead;
        if self.s_axi_awready.val() {
            self.byte_address.next = self.s_axi_awaddr.val();
        } else {
            self.byte_address.next = self.s_axi_araddr.val();
        }
        self.first_lane.next = bits(self.byte_address.val(), self.first_lane.width());
        self.whole_word.next =
            (self.s_axi_wstrb.val() == self.all_lanes.val()) && (self.first_lane.val() == 0);
        // Any other write goes to the core as a read, which changes nothing and takes as long.
        self.core_adapter.write.next = self.s_axi_awready.val() && self.whole_word.val();
        self.core_adapter.reset.next = !self.aresetn.val();
        self.core_adapter.start.next = self.s_axi_awready.val() || self.s_axi_arready.val();
        self.core_adapter.address.next =
            bits(self.byte_address.val() >> self.lane_bits.val(), self.core_adapter.address.width());
        self.core_adapter.write_data.next = self.s_axi_wdata.val();

        match self.phase.q.val() {
            Phase::Idle => {
                // A write's response is out for at least the first idle cycle, so a read cannot starve.
                if self.core_adapter.ready.val() {
                    if self.s_axi_awvalid.val() && self.s_axi_wvalid.val() && !self.bvalid.q.val() {
                        self.phase.d.next = Phase::TakeWrite;
                    } else if self.s_axi_arvalid.val() && !self.rvalid.q.val() {
                        self.phase.d.next = Phase::TakeRead;
                    }
                }
            }
            Phase::TakeWrite => {
                self.refused.d.next = !self.whole_word.val() && self.s_axi_wstrb.val().any();
                self.phase.d.next = Phase::AwaitWrite;
            }
            Phase::TakeRead => self.phase.d.next = Phase::AwaitRead,
            _ => {
                if self.core_adapter.done.val() {
                    self.phase.d.next = Phase::Idle;
                }
            }
        }
        if self.core_adapter.done.val() && self.phase.q.val() == Phase::AwaitWrite {
            self.bvalid.d.next = true;
        } else if self.s_axi_bready.val() {
            self.bvalid.d.next = false;
        }
        if self.core_adapter.done.val() && self.phase.q.val() == Phase::AwaitRead {
            self.rvalid.d.next = true;
            self.answer.d.next = self.core_adapter.read_data.val();
        } else if self.s_axi_rready.val() {
            self.rvalid.d.next = false;
        }
        if !self.aresetn.val() {
            self.phase.d.next = Phase::Idle;
            self.bvalid.d.next = false;
            self.rvalid.d.next = false;
            self.refused.d.next = false;
            self.answer.d.next = 0.into();
        }

        self.s_axi_bvalid.next = self.bvalid.q.val();
        if self.refused.q.val() {
            self.s_axi_bresp.next = self.slverr.val();
        } else {
            self.s_axi_bresp.next = self.okay.val();
        }
        self.s_axi_rvalid.next = self.rvalid.q.val();
        self.s_axi_rdata.next = self.answer.q.val();
        self.s_axi_rresp.next = self.okay.val();
        self.irq.next = self.core_adapter.irq.val();
    }
}
