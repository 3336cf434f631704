//! Numbers for the parts of a block that is repeated.

use lehr_netlist::prelude::*;

/// Counts the parts of a block on from those of the equal blocks before it.
#[circuit(inline)]
pub struct Numbering {
    /// The number of the block.
    pub whole: Wire<In, whole_bits>,
    /// The number of each of its parts.
    pub part: Vec<Wire<Out>>,
    index_bits: Constant,
    index: Vec<Constant>,
}

impl Numbering {
    /// The parts are a power of two.
    pub fn new(whole_bits: usize, parts: usize, part_bits: usize) -> Self {
        Self::from(NumberingFields {
            whole_bits,
            part: Wire::several(parts, part_bits),
            index_bits: Constant::count(parts.ilog2() as usize),
            index: (0..parts as u64).map(|index| Constant::new(index, part_bits)).collect(),
        })
    }
}

impl Logic for Numbering {
    #[hdl_gen]
    fn update(&mut self) {
        for i in 0..self.part.len() {
            self.part[i].next =
                (bits(self.whole.val(), self.part[0].width()) << self.index_bits.val()) | self.index[i].val();
        }
    }
}
