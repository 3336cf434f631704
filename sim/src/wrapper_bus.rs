//! The driver's bus, over the Wishbone or AXI4-Lite port of a simulated wrapper.

use crate::device::{Device, LONGEST_RUN, Stimulus, each_cycle};
use lehr_firmware_host::{Bus, BusError};

/// A wrapper resets its core for 16 cycles, and stalls until then.
const RESET_CYCLES: u64 = 24;
const LONGEST_LATENCY: u64 = 40;

#[derive(Clone, Copy, Debug)]
pub enum Protocol {
    Wishbone,
    AxiLite,
}

impl Protocol {
    fn reset(self, active: bool) -> Stimulus<'static> {
        let input = match self {
            Self::Wishbone => ("reset", active.into()),
            Self::AxiLite => ("aresetn", (!active).into()),
        };
        Stimulus { inputs: vec![input], cycles: RESET_CYCLES }
    }

    /// Offers an access for as long as an idle wrapper takes to accept it, and waits until `cycles` are over.
    fn access(self, address: u64, word: Option<u32>, cycles: u64) -> [Stimulus<'static>; 2] {
        let write = word.is_some().into();
        let data = word.unwrap_or(0).into();
        let (strobes, mut offer, offered) = match self {
            Self::Wishbone => (
                vec![("wb_stb_i", 1)],
                vec![
                    ("wb_cyc_i", 1),
                    ("wb_we_i", write),
                    ("wb_adr_i", address),
                    ("wb_sel_i", 0xf),
                    ("wb_dat_i", data),
                ],
                1,
            ),
            Self::AxiLite => (
                vec![("s_axi_awvalid", write), ("s_axi_wvalid", write), ("s_axi_arvalid", 1 - write)],
                vec![
                    ("s_axi_awaddr", 4 * address * write),
                    ("s_axi_araddr", 4 * address * (1 - write)),
                    ("s_axi_wdata", data),
                    ("s_axi_wstrb", 0xf),
                    ("s_axi_bready", 1),
                    ("s_axi_rready", 1),
                ],
                2,
            ),
        };
        offer.extend(&strobes);
        let rest = strobes.into_iter().map(|(name, _)| (name, 0)).collect();
        [Stimulus { inputs: offer, cycles: offered }, Stimulus { inputs: rest, cycles: cycles - offered }]
    }

    /// The outputs that say that there is a reply, that it is an error, and what was read.
    fn reply(self, write: bool) -> [&'static str; 3] {
        match (self, write) {
            (Self::Wishbone, _) => ["wb_ack_o", "wb_err_o", "wb_dat_o"],
            (Self::AxiLite, true) => ["s_axi_bvalid", "s_axi_bresp", "s_axi_rdata"],
            (Self::AxiLite, false) => ["s_axi_rvalid", "s_axi_rresp", "s_axi_rdata"],
        }
    }
}

/// Makes one access after another, and checks that each gets one sound reply before the next.
pub struct WrapperBus {
    device: Box<dyn Device>,
    protocol: Protocol,
    /// The cycles of an access, once the first has shown them.
    period: Option<u64>,
}

impl WrapperBus {
    /// Resets the wrapper.
    pub fn new(mut device: Box<dyn Device>, protocol: Protocol) -> Result<Self, BusError> {
        device.run(&[protocol.reset(true), protocol.reset(false)], &[])?;
        Ok(Self { device, protocol, period: None })
    }

    pub fn cycles(&self) -> u64 {
        self.device.cycles()
    }

    /// Ends the simulation and completes its waveform.
    pub fn finish(&mut self) -> Result<(), BusError> {
        Ok(self.device.finish()?)
    }

    /// Writes the words, if they are given, or reads as many. Returns the data of each reply.
    fn transfer(&mut self, first: u32, words: &[Option<u32>]) -> Result<Vec<Option<u64>>, BusError> {
        let first = u64::from(first);
        let start = self.cycles();
        let period = self.period.unwrap_or(LONGEST_LATENCY);
        let access = |(address, &word)| self.protocol.access(address, word, period);
        let stimuli: Vec<_> = (first..).zip(words).flat_map(access).collect();
        let samples = self.device.run(&stimuli, &self.protocol.reply(words.iter().any(Option::is_some)))?;
        let cycles: Vec<_> = each_cycle(&samples, self.cycles()).collect();
        let mut answers = Vec::new();
        for (address, window) in (first..).zip(cycles.chunks(period as usize)) {
            let replies: Vec<_> = window.iter().filter(|(_, values)| values[0] != Some(0)).collect();
            let [&(cycle, &[Some(1), Some(0), data])] = replies[..] else {
                return Err(BusError::Circuit(format!(
                    "the access at address {address:#x} got no sound reply"
                )));
            };
            self.period = Some((cycle - start) % period + 1);
            answers.push(data);
        }
        Ok(answers)
    }
}

impl Bus for WrapperBus {
    fn write(&mut self, address: u32, words: &[u32]) -> Result<(), BusError> {
        self.transfer(address, &words.iter().copied().map(Some).collect::<Vec<_>>()).map(drop)
    }

    fn read(&mut self, address: u32, count: usize) -> Result<Vec<u32>, BusError> {
        let defined = |(word, address): (Option<u64>, u32)| {
            let undefined = || BusError::Circuit(format!("the data is undefined for address {address:#x}"));
            word.map(|word| word as u32).ok_or_else(undefined)
        };
        self.transfer(address, &vec![None; count])?.into_iter().zip(address..).map(defined).collect()
    }

    fn wait(&mut self, cycles: u64) -> Result<(), BusError> {
        for done in (0..cycles).step_by(LONGEST_RUN as usize) {
            self.device
                .run(&[Stimulus { inputs: Vec::new(), cycles: LONGEST_RUN.min(cycles - done) }], &[])?;
        }
        Ok(())
    }
}
