//! The way from the host to the states and clamps of a fabric, and back.

use crate::control::DATA_BITS;
use crate::parts::{AddressDecoder, Broadcast, Delay, KeyedMux, Optional, OrTree};
use lehr_model::bits_for;
use lehr_model::registers::{ADDRESS_BITS, Packing};
use lehr_netlist::prelude::*;

/// The units that share one copy of each signal. The last patch also takes those that are left over.
const UNITS_A_PATCH: usize = 128;
const WORDS_A_MUX: usize = 4;

/// Carries the host's words to the patch of the fabric that holds their units, and words of states back.
#[circuit(wired)]
pub struct StateWindow {
    pub clock: Signal<In, Clock>,
    /// The word of states or clamps to read or write.
    pub index: Wire<In, index_bits>,
    /// Writes `data` to that word of states.
    pub write_states: Signal<In, Bit>,
    /// Writes `data` to that word of clamps.
    pub write_clamps: Signal<In, Bit>,
    /// The word written, one cycle after `index`.
    pub data: Wire<In, data_bits>,
    /// The levels of the units of one word.
    pub states: Vec<Wire<In>>,
    /// The states at `index`, a fixed number of cycles later; zero past the last word.
    pub word: Wire<Out, DATA_BITS>,
    /// The units of one word load their levels.
    pub load_states: Vec<Signal<Out, Bit>>,
    /// The units of one word load their clamps.
    pub load_clamps: [Signal<Out, Bit>; clamp_words],
    /// One patch's copy of `data`, in the cycle of its loads.
    pub patch_data: Vec<Wire<Out>>,
    indices: Broadcast,
    state_writes: Optional<Broadcast>,
    clamp_writes: Optional<Broadcast>,
    words: Optional<Broadcast>,
    state_word: Vec<AddressDecoder>,
    clamp_word: [AddressDecoder; clamp_words],
    keyed_mux: Vec<KeyedMux>,
    merge: OrTree,
    /// The registers from the middle of a large fabric to its control, which may lie in a corner.
    way_back: Optional<Delay>,
    _tiers: usize,
    _packing: Packing,
}

impl StateWindow {
    /// The window's broadcasts have the `tiers` of the fabric's others, so that neither overtakes.
    pub fn new(units: usize, packing: Packing, tiers: usize) -> Self {
        let words = packing.words(units);
        let clamp_words = Packing::CLAMPS.words(units);
        let word_bits = |first: usize| packing.per_word().min(units - first) * packing.value_bits;
        let data_bits = word_bits(0).max(units.min(Packing::CLAMPS.per_word()));
        // One more than the last index has to fit, for the scorer's word of zeros.
        let index_bits = bits_for(words as u64);
        let patches = (units / UNITS_A_PATCH).max(1);
        let keyed_mux = |first| KeyedMux::new(WORDS_A_MUX.min(words - first), index_bits, DATA_BITS);
        let inward = |width| Optional::when(patches > 1, || Broadcast::new(width, patches, tiers));
        Self::from(StateWindowFields {
            index_bits,
            data_bits,
            clamp_words,
            states: (0..units).step_by(packing.per_word()).map(|first| Wire::new(word_bits(first))).collect(),
            load_states: (0..words).map(|_| Signal::default()).collect(),
            patch_data: Wire::several(patches, data_bits),
            indices: Broadcast::new(index_bits, patches, tiers),
            state_writes: inward(1),
            clamp_writes: inward(1),
            words: inward(data_bits),
            state_word: (0..words).map(|_| AddressDecoder::default()).collect(),
            keyed_mux: (0..words).step_by(WORDS_A_MUX).map(keyed_mux).collect(),
            merge: OrTree::new(words.div_ceil(WORDS_A_MUX), DATA_BITS),
            way_back: Optional::when(tiers > 0, || Delay::new(DATA_BITS, tiers)),
            _tiers: tiers,
            _packing: packing,
        })
    }

    /// The cycles from `index` to `word`.
    pub fn latency(&self) -> usize {
        Broadcast::LATENCY + 2 * self._tiers + 2 + OrTree::latency(self.keyed_mux.len())
    }

    /// The copy of `data` that a unit loads from.
    pub fn data_for(&self, unit: usize) -> Tap {
        Tap::from(&self.patch_data[patch_of(unit, self.patch_data.len())])
    }
}

fn patch_of(unit: usize, patches: usize) -> usize {
    (unit / UNITS_A_PATCH).min(patches - 1)
}

impl Wired for StateWindow {
    fn wire(&mut self, wiring: &mut Wiring) {
        let clock = &self.clock;
        let patches = self.patch_data.len();
        connect!(wiring, self.indices => { clock: clock, source: &self.index });
        let mut spread = |broadcast: &mut Optional<Broadcast>, source: Tap| match &mut broadcast.0 {
            Some(broadcast) => {
                connect!(wiring, broadcast => { clock: clock, source: source });
                broadcast.copy.iter().map(Tap::from).collect()
            }
            None => vec![source],
        };
        let state_writes = spread(&mut self.state_writes, Tap::from(&self.write_states));
        let clamp_writes = spread(&mut self.clamp_writes, Tap::from(&self.write_clamps));
        let words = spread(&mut self.words, Tap::from(&self.data));
        wiring.drive_each(&mut self.patch_data, words);
        let indices = if patches > 1 {
            self.indices.copy.iter().map(Tap::from).collect()
        } else {
            vec![Tap::from(&self.index)]
        };
        for (decoders, loads, writes, packing) in [
            (&mut self.state_word, &mut self.load_states, state_writes, self._packing),
            (&mut self.clamp_word, &mut self.load_clamps, clamp_writes, Packing::CLAMPS),
        ] {
            for (word, (decoder, load)) in decoders.iter_mut().zip(loads).enumerate() {
                let patch = patch_of(word * packing.per_word(), patches);
                connect!(wiring, decoder => {
                    clock: clock, write: writes[patch].clone(), own_address: word as u64,
                    address: indices[patch].clone().slice(0, ADDRESS_BITS),
                });
                wiring.drive(load, &decoder.selected);
            }
        }
        for (keyed_mux, first) in self.keyed_mux.iter_mut().zip((0..).step_by(WORDS_A_MUX)) {
            let patch = patch_of(first * self._packing.per_word(), patches);
            connect!(wiring, keyed_mux => { clock: clock, key: &self.indices.copy[patch] });
            wiring.drive_each(&mut keyed_mux.labels, first as u64..);
            let words = self.states[first..].iter().map(|word| Tap::from(word).slice(0, DATA_BITS));
            wiring.drive_each(&mut keyed_mux.values, words);
        }
        wiring.drive(&mut self.merge.clock, clock);
        wiring.drive_each(&mut self.merge.terms, self.keyed_mux.iter().map(|keyed_mux| &keyed_mux.chosen));
        let mut word = &self.merge.total;
        if let Some(way_back) = &mut self.way_back.0 {
            connect!(wiring, way_back => { clock: clock, source: word });
            word = &way_back.delayed;
        }
        wiring.drive(&mut self.word, word);
    }
}
