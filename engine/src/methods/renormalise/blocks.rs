//! The blocks of some states, and the smaller net whose units they are.

use lehr_model::network::Network;
use petgraph::unionfind::UnionFind;

/// The block of the units that keep their state.
const FIXED: u32 = u32::MAX;

/// 64 states of a net, the one to improve first.
pub struct Family {
    /// For each unit, a bit for each state in which it is on.
    pub on: Vec<u64>,
}

impl Family {
    pub const STATES: u32 = u64::BITS;

    /// A bit for each state in which a unit differs from the first state.
    fn changes(&self, unit: usize) -> u64 {
        self.on[unit] ^ (self.on[unit] & 1).wrapping_neg()
    }

    fn spin(&self, unit: usize) -> i64 {
        2 * (self.on[unit] & 1) as i64 - 1
    }
}

/// Linked units that have the same relative sign in several states form a block. A field is a link to one more unit
/// that never changes, and the block of that unit is fixed.
pub struct Blocks {
    block_of: Vec<u32>,
    pub count: usize,
}

impl Blocks {
    /// Those of as many of the first states as leave at most `most` blocks, but of two states at least. `clamped`
    /// may be empty.
    pub fn of(network: &Network, family: &Family, clamped: &[bool], most: usize) -> Self {
        let ground = network.units() as u32;
        // The links whose ends keep their relative sign in the first so many states, and not in the next.
        let mut links_kept_by = vec![Vec::new(); Family::STATES as usize + 1];
        let mut add = |ends: [u32; 2], changes: u64| {
            links_kept_by[changes.trailing_zeros() as usize].push(ends);
        };
        for unit in 0..network.units() {
            let changes = family.changes(unit);
            if network.field(unit) != 0 || network.degree(unit) == 0 || clamped.get(unit) == Some(&true) {
                add([unit as u32, ground], changes);
            }
            for (other, _) in network.links(unit).take_while(|link| link.0 < unit) {
                add([unit as u32, other as u32], changes ^ family.changes(other));
            }
        }
        let mut sets = UnionFind::new(network.units() + 1);
        let mut count = network.units();
        let mut states = Family::STATES;
        loop {
            count -=
                links_kept_by[states as usize].iter().filter(|ends| sets.union(ends[0], ends[1])).count();
            if count <= most || states <= 2 {
                break;
            }
            states -= 1;
        }
        let mut number_of = vec![None; network.units() + 1];
        number_of[sets.find_mut(ground) as usize] = Some(FIXED);
        let mut numbers = 0..;
        let block = |unit| {
            *number_of[sets.find_mut(unit) as usize].get_or_insert_with(|| numbers.next().unwrap_or(FIXED))
        };
        Self { block_of: (0..ground).map(block).collect(), count }
    }

    /// The net in which a block that is on has its units as in the family's first state, and one that is off has them
    /// all flipped.
    pub fn couplings(&self, network: &Network, family: &Family) -> Couplings {
        let mut fields = vec![0; self.count];
        let mut couplings = Vec::new();
        for (unit, &block) in self.block_of.iter().enumerate().filter(|(_, block)| **block != FIXED) {
            let spin = family.spin(unit);
            fields[block as usize] += spin * network.field(unit);
            for (other, weight) in network.links(unit) {
                let pull = spin * family.spin(other) * i64::from(weight);
                match self.block_of[other] {
                    FIXED => fields[block as usize] += pull,
                    other if other > block => couplings.push((block, other, pull)),
                    _ => {}
                }
            }
        }
        couplings.sort_unstable_by_key(|&(one, other, _)| u64::from(one) << 32 | u64::from(other));
        let sums = couplings.chunk_by(|one, next| (one.0, one.1) == (next.0, next.1));
        let sums = sums.map(|same| (same[0].0, same[0].1, same.iter().map(|coupling| coupling.2).sum()));
        Couplings { pairs: sums.filter(|coupling| coupling.2 != 0).collect(), fields }
    }

    /// The family's first state, with the units of the blocks that are off flipped.
    pub fn expand(&self, family: &Family, blocks_on: &[bool]) -> Vec<bool> {
        let is_on =
            |(on, &block): (&u64, &u32)| (on & 1 == 1) == (block == FIXED || blocks_on[block as usize]);
        family.on.iter().zip(&self.block_of).map(is_on).collect()
    }
}

/// A net of blocks, whose weights may be wider than those of a [`Network`].
pub struct Couplings {
    /// The lower end, the higher end and the weight of each link, in order.
    pub pairs: Vec<(u32, u32, i64)>,
    pub fields: Vec<i64>,
}

impl Couplings {
    /// The least whole step in which every weight fits a network. It is nearly always 1.
    pub fn finest_step(&self) -> f64 {
        let heaviest = self.pairs.iter().map(|pair| pair.2.abs()).max().unwrap_or(0);
        (heaviest / i64::from(i32::MAX) + 1) as f64
    }

    pub fn rounded(&self, step: f64) -> Network {
        let whole = |weight: i64| (weight as f64 / step).round();
        let links = self.pairs.iter().map(|&(one, other, weight)| (one, other, whole(weight) as i32));
        let links: Vec<_> = links.filter(|link| link.2 != 0).collect();
        Network::new(&links, self.fields.iter().map(|&field| whole(field) as i64).collect())
    }
}
