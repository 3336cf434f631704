//! A memory made of narrow ones.

use lehr_netlist::prelude::*;

/// Like [`Ram::uncontested`], but `data` follows `address` by two cycles.
#[derive(LogicBlock)]
pub struct SplitRam {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub address: Wire<In>,
    pub write: Signal<In, Bit>,
    pub write_address: Wire<In>,
    pub write_data: Wire<In>,
    pub data: Wire<Out>,
    part: Vec<Ram>,
    fetched: Vec<Register>,
    _wiring: Wiring,
}

impl SplitRam {
    /// Up to this width, a block RAM needs only one of its ports to read, and so can use that port's output register.
    pub const PART_BITS: usize = 16;

    pub fn new(address_bits: usize, width: usize) -> Self {
        let parts = width.div_ceil(Self::PART_BITS);
        let widths = (0..parts).map(|part| (width + part) / parts);
        let mut ram = Self {
            header: Header::new(format!("split_ram_w{width}"), "A memory made of narrow ones. Latency 2."),
            clock: Signal::default(),
            address: Wire::new(address_bits),
            write: Signal::default(),
            write_address: Wire::new(address_bits),
            write_data: Wire::new(width),
            data: Wire::new(width),
            part: widths.clone().map(|width| Ram::uncontested(address_bits, width)).collect(),
            fetched: widths.map(Register::new).collect(),
            _wiring: Wiring::default(),
        };
        ram._wiring = ram.record();
        ram
    }
}

impl Wired for SplitRam {
    fn wire(&mut self, wiring: &mut Wiring) {
        let mut first = 0;
        for (part, fetched) in self.part.iter_mut().zip(&mut self.fetched) {
            connect!(wiring, part => {
                clock: &self.clock, address: &self.address, write: &self.write, write_address: &self.write_address,
                write_data: Tap::from(&self.write_data).slice(first, part.data.width()),
            });
            connect!(wiring, fetched => { clock: &self.clock, d: &part.data });
            first += part.data.width();
        }
        wiring.pack(&mut self.data, self.fetched.iter().map(|fetched| Tap::from(&fetched.q)));
    }
}
wired_logic!(SplitRam);
