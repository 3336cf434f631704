//! The Boltzmann unit of a graph with many links and small weights.

use crate::parts::{AdderTree, Optional, PopCount};
use lehr_model::bits_for;
use lehr_netlist::prelude::*;

/// The most votes that are counted in one cycle about as fast as an outcome is picked.
const VOTES_A_COUNT: usize = 24;
/// The most counts that one layer of adders takes.
const MOST_EARLY_COUNTS: usize = 4;
/// The widest signal.
const PAGE_BITS: usize = 64;

/// The fast half of a Boltzmann unit with small weights. A neighbour has a vote for each step of its weight,
/// and the count of the votes picks one of the outcomes that the slot has drawn.
#[circuit(wired)]
pub struct CountingUnit {
    pub clock: Signal<In, Clock>,
    /// The votes of neighbours that were probed just before. They reach `level` in one cycle.
    pub late: Wire<In>,
    /// Other votes, which take up to three cycles.
    pub early: Vec<Wire<In>>,
    /// Laid end to end, they have the new level for each count.
    pub outcomes: Vec<Wire<In>>,
    /// The new state. It follows `outcomes` in the same cycle.
    pub level: Signal<Out, Bit>,
    early_count: Vec<PopCount>,
    adders: Optional<AdderTree>,
    count: PopCount,
    choice: OutcomeMux,
}

impl CountingUnit {
    pub const MOST_LATE_VOTES: usize = PAGE_BITS;
    pub const MOST_VOTES: usize = MOST_EARLY_COUNTS * PAGE_BITS - 1;

    /// A unit with `votes` votes, of which at least `late` are taken late. If there are few, all are.
    pub fn new(votes: usize, late: usize) -> Self {
        let late = if votes <= VOTES_A_COUNT { votes.max(1) } else { late.max(1) };
        let early = votes.saturating_sub(late);
        let width = bits_for(votes as u64);
        let groups = early.div_ceil(VOTES_A_COUNT).min(MOST_EARLY_COUNTS);
        let sizes = (0..groups).map(|group| (early + group) / groups);
        let choice = OutcomeMux::new(votes + 1, width);
        Self::from(CountingUnitFields {
            late: Wire::new(late),
            early: sizes.clone().map(Wire::new).collect(),
            outcomes: Wire::several(choice.pages.len(), choice.pages[0].width()),
            early_count: sizes.map(|size| PopCount::new(size, 0, bits_for(size as u64))).collect(),
            adders: Optional::when(groups > 0, || AdderTree::new(groups, width)),
            count: PopCount::new(late, groups.min(1), width),
            choice,
        })
        .named(format!("counting_unit_{votes}_votes"))
    }
}

impl Wired for CountingUnit {
    fn wire(&mut self, wiring: &mut Wiring) {
        for (count, votes) in self.early_count.iter_mut().zip(&self.early) {
            connect!(wiring, count => { clock: &self.clock, votes: votes });
        }
        if let Some(adders) = &mut self.adders.0 {
            let width = adders.total.width();
            let counts = self.early_count.iter().map(|count| Tap::from(&count.total).slice(0, width));
            wiring.drive(&mut adders.clock, &self.clock);
            wiring.drive_each(&mut adders.terms, counts);
            wiring.drive_each(&mut self.count.earlier, [&adders.total]);
        }
        connect!(wiring, self.count => { clock: &self.clock, votes: &self.late });
        wiring.drive(&mut self.choice.index, &self.count.total);
        wiring.drive_each(&mut self.choice.pages, &self.outcomes);
        wiring.drive(&mut self.level, &self.choice.chosen);
    }
}

/// Picks one bit of the pages laid end to end.
#[circuit(inline)]
struct OutcomeMux {
    /// The bit to pick.
    index: Wire<In, index_bits>,
    /// The bits to pick from, in words of up to 64.
    pages: Vec<Wire<In>>,
    /// Follows the inputs in the same cycle.
    chosen: Signal<Out, Bit>,
    place_bits: Constant<place_bits>,
    place: Wire<Local, place_bits>,
}

impl OutcomeMux {
    fn new(choices: usize, index_bits: usize) -> Self {
        let place_bits = index_bits.min(PAGE_BITS.ilog2() as usize);
        let pages = choices.div_ceil(1 << place_bits);
        Self::from(OutcomeMuxFields { index_bits, place_bits, pages: Wire::several(pages, 1 << place_bits) })
    }
}

impl Logic for OutcomeMux {
    #[hdl_gen]
    fn update(&mut self) {
        self.place.next = bits(self.index.val(), self.place.width());
        self.chosen.next = false;
        for i in 0..self.pages.len() {
            if (self.index.val() >> self.place_bits.val()) == i {
                self.chosen.next = self.pages[i].val().get_bit(self.place.val());
            }
        }
    }
}
