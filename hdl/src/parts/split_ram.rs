//! A memory made of narrow ones.

use lehr_netlist::prelude::*;

/// A memory made of narrow ones. A word that is read at the edge that writes it is undefined.
#[circuit(wired)]
pub struct SplitRam {
    pub clock: Signal<In, Clock>,
    /// Where to read.
    pub address: Wire<In, address_bits>,
    /// Stores `write_data`.
    pub write: Signal<In, Bit>,
    /// Where to write.
    pub write_address: Wire<In, address_bits>,
    /// The word to store.
    pub write_data: Wire<In, width>,
    /// Follows `address` by two cycles.
    pub data: Wire<Out, width>,
    part: Vec<Ram>,
    fetched: Vec<Register>,
}

impl SplitRam {
    /// The widest word that a block RAM reads through one port, so that it can use that port's output register.
    pub const PART_BITS: usize = 16;

    pub fn new(address_bits: usize, width: usize) -> Self {
        let parts = width.div_ceil(Self::PART_BITS);
        let widths = (0..parts).map(|part| (width + part) / parts);
        Self::from(SplitRamFields {
            address_bits,
            width,
            part: widths.clone().map(|width| Ram::uncontested(address_bits, width)).collect(),
            fetched: widths.map(Register::new).collect(),
        })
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
