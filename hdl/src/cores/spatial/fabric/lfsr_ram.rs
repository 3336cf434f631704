//! Keeps words of the random sources in block RAM, for parts on which every flip-flop takes a logic cell.

use crate::parts::lfsr::idle_ages;
use crate::parts::{DelayAddress, DelayRam};
use lehr_model::lfsr::Lfsr;
use lehr_model::plan::Plan;
use lehr_netlist::prelude::*;

/// The widest word of the smallest block RAM.
const RAM_BITS: u32 = 16;

/// The slots whose sources have words in a [`LfsrRam`].
#[derive(Clone, Debug)]
pub struct LfsrRamSlots {
    pub slots: Vec<usize>,
    slots_a_ram: usize,
}

impl LfsrRamSlots {
    /// Chooses as many slots as fit into `rams` block RAMs.
    pub fn new(plan: &Plan, rams: usize) -> Self {
        let slots_a_ram = (RAM_BITS / plan.taps.word_bits) as usize;
        let room = if DelayAddress::LENGTHS.contains(&idle_ages(plan.taps).len()) {
            rams.saturating_mul(slots_a_ram)
        } else {
            0
        };
        let mut units = vec![0; plan.slots()];
        plan.slot_of.iter().for_each(|&slot| units[slot as usize] += 1);
        let full = (0..plan.slots()).filter(|&slot| units[slot] == plan.colours.len());
        Self { slots: full.take(room).collect(), slots_a_ram }
    }

    pub fn rams(&self) -> usize {
        self.slots.len().div_ceil(self.slots_a_ram)
    }

    pub fn spared_flip_flops(&self, plan: &Plan) -> usize {
        self.slots.len() * idle_ages(plan.taps).len() * plan.taps.word_bits as usize
    }
}

/// Holds the words that LFSRs only pass along, in block RAM instead of flip-flops.
/// It serves slots that draw in every colour, and so all move together.
#[circuit(wired)]
pub struct LfsrRam {
    pub clock: Signal<In, Clock>,
    /// Returns the random sources to their origins.
    pub restart: Signal<In, Bit>,
    /// A step of the seeding hash.
    pub stir: Signal<In, Bit>,
    /// The slots take a random word.
    pub draw: Signal<In, Bit>,
    /// The word that leaves a slot's flip-flops.
    pub to_ram: Vec<Wire<In>>,
    /// That word, as many steps later as the LFSR has idle words.
    pub from_ram: Vec<Wire<Out>>,
    cursor: DelayAddress,
    line: Vec<DelayRam>,
    _slots_a_ram: usize,
}

impl LfsrRam {
    pub fn new(plan: &Plan, in_ram: &LfsrRamSlots) -> Self {
        let taps = plan.taps;
        let word_bits = plan.taps.word_bits as usize;
        let line = |slots: &[usize]| {
            let word = |slot: usize, age| Lfsr::from_state(taps, taps.origin(slot)).word(age);
            let words = |age| slots.iter().rev().fold(0, |words, &slot| words << word_bits | word(slot, age));
            DelayRam::new(slots.len() * word_bits, &Vec::from_iter(idle_ages(taps).rev().map(words)))
        };
        Self::from(LfsrRamFields {
            to_ram: Wire::several(in_ram.slots.len(), word_bits),
            from_ram: Wire::several(in_ram.slots.len(), word_bits),
            cursor: DelayAddress::new(idle_ages(taps).len(), 2),
            line: in_ram.slots.chunks(in_ram.slots_a_ram).map(line).collect(),
            _slots_a_ram: in_ram.slots_a_ram,
        })
    }
}

impl Wired for LfsrRam {
    fn wire(&mut self, wiring: &mut Wiring) {
        connect!(wiring, self.cursor => { clock: &self.clock, restart: &self.restart });
        wiring.pack(&mut self.cursor.advance, [&self.stir, &self.draw].map(Tap::from));
        let ports = self.to_ram.chunks(self._slots_a_ram).zip(self.from_ram.chunks_mut(self._slots_a_ram));
        for (line, (to_ram, from_ram)) in self.line.iter_mut().zip(ports) {
            connect!(wiring, line => {
                clock: &self.clock, address: &self.cursor.address, write_address: &self.cursor.write_address,
            });
            wiring.pack(&mut line.source, to_ram.iter().map(Tap::from));
            let width = to_ram[0].width();
            wiring.drive_each(
                from_ram,
                (0..).map(|place| Tap::from(&line.delayed).slice(place * width, width)),
            );
        }
    }
}
