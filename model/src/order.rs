//! The order of probes, and which units share a random source.

use crate::network::Network;
use std::cmp::Reverse;

/// With no more links a unit, a graph can lie flat enough on a chip for nearness to matter.
const FEW_LINKS: usize = 6;
/// No circuit holds a larger net, so its slots need suit software alone.
const MOST_UNITS_ON_A_CHIP: usize = 100_000;
/// The number of a unit, and so its degree, fits so many bits.
const UNIT_BITS: u32 = 23;
const MOST_UNITS: usize = (1 << UNIT_BITS) - 1;

/// Splits the units into colours of even size, with no link inside a colour.
pub(crate) fn colour(network: &Network) -> Vec<Vec<u32>> {
    let mut colour_of = dsatur(network);
    let count = colour_of.iter().max().map_or(0, |last| last + 1);
    balance(network, &mut colour_of, count);
    let mut colours = vec![Vec::new(); count];
    for (unit, colour) in (0..).zip(colour_of) {
        colours[colour].push(unit);
    }
    colours
}

/// Brélaz's DSATUR: always colour the unit that sees the most colours. It gives a bipartite graph two.
fn dsatur(network: &Network) -> Vec<usize> {
    let units = network.units();
    // A flag for each colour that a unit sees. It never needs one above its degree, so it need not remember those.
    let mut first_flags = vec![0];
    (0..units).for_each(|unit| first_flags.push(first_flags[unit] + network.degree(unit) + 1));
    let flags = |unit: usize| first_flags[unit]..first_flags[unit + 1];
    let mut taken = vec![false; first_flags[units]];
    let mut colour_of = vec![0; units];
    // A rank holds the colours that a unit sees, its degree and its number, in that order of importance.
    let rank = |unit: usize| (network.degree(unit) << UNIT_BITS | (MOST_UNITS - unit)) as u64;
    let mut waiting = Tournament::new((0..units).map(rank));
    for _ in 0..units {
        let unit = MOST_UNITS - (waiting.highest() as usize & MOST_UNITS);
        waiting.remove(unit);
        let colour = taken[flags(unit)].iter().take_while(|&&taken| taken).count();
        colour_of[unit] = colour;
        for (neighbour, _) in network.links(unit) {
            if let Some(flag @ false) = taken[flags(neighbour)].get_mut(colour) {
                *flag = true;
                waiting.raise(neighbour, 1 << (2 * UNIT_BITS));
            }
        }
    }
    colour_of
}

/// A binary tree of ranks in which each node holds the highest below it. A rank of 0 has been removed.
struct Tournament {
    /// The root is node 1, the children of node `n` are `2n` and `2n + 1`, and the second half are the leaves.
    nodes: Vec<u64>,
}

impl Tournament {
    fn new(ranks: impl ExactSizeIterator<Item = u64>) -> Self {
        let leaves = ranks.len();
        let mut nodes: Vec<_> = std::iter::repeat_n(0, leaves).chain(ranks).collect();
        (1..leaves).rev().for_each(|node| nodes[node] = nodes[2 * node].max(nodes[2 * node + 1]));
        Self { nodes }
    }

    fn highest(&self) -> u64 {
        self.nodes[1]
    }

    /// Does nothing to a leaf that has been removed.
    fn raise(&mut self, leaf: usize, by: u64) {
        let mut node = self.nodes.len() / 2 + leaf;
        let rank = if self.nodes[node] == 0 { 0 } else { self.nodes[node] + by };
        while node > 0 && self.nodes[node] < rank {
            self.nodes[node] = rank;
            node /= 2;
        }
    }

    fn remove(&mut self, leaf: usize) {
        let mut node = self.nodes.len() / 2 + leaf;
        let mut highest = 0;
        while node > 0 {
            self.nodes[node] = highest;
            highest = highest.max(self.nodes[node ^ 1]);
            node /= 2;
        }
    }
}

/// Moves units out of the large colours, since the largest sets the number of random sources.
fn balance(network: &Network, colour_of: &mut [usize], count: usize) {
    let fair = colour_of.len().div_ceil(count.max(1));
    let mut sizes = vec![0; count];
    for &colour in colour_of.iter() {
        sizes[colour] += 1;
    }
    let mut small: Vec<_> = (0..count).filter(|&colour| sizes[colour] < fair).collect();
    let mut barred_for = vec![usize::MAX; count];
    for unit in 0..colour_of.len() {
        if sizes[colour_of[unit]] <= fair {
            continue;
        }
        for (neighbour, _) in network.links(unit) {
            barred_for[colour_of[neighbour]] = unit;
        }
        if let Some(place) = small.iter().position(|&colour| barred_for[colour] != unit) {
            sizes[colour_of[unit]] -= 1;
            colour_of[unit] = small[place];
            sizes[small[place]] += 1;
            if sizes[small[place]] == fair {
                small.swap_remove(place);
            }
        }
    }
}

/// Sorts each colour so that probes of like length follow each other, which a processor predicts well. Returns the
/// slot of each unit, which is the same for all.
pub(crate) fn for_shared_noise(network: &Network, colours: &mut [Vec<u32>]) -> Vec<u32> {
    colours.iter_mut().for_each(|units| units.sort_by_key(|&unit| network.degree(unit as usize)));
    vec![0; network.units()]
}

/// A colour for each unit, in their own order.
pub(crate) fn one_by_one(network: &Network) -> Vec<Vec<u32>> {
    (0..network.units() as u32).map(|unit| vec![unit]).collect()
}

/// Gives each unit a slot, with at most one unit of each colour in a slot.
pub(crate) fn share_slots(network: &Network, colours: &[Vec<u32>]) -> Vec<u32> {
    if network.units() > MOST_UNITS_ON_A_CHIP {
        slots_in_order(network, colours)
    } else if (0..network.units()).all(|unit| network.degree(unit) <= FEW_LINKS) {
        slots_by_nearness(network, colours)
    } else {
        slots_by_gaps(network, colours)
    }
}

/// The units of each colour take the slots in order, so that software passes through both in order.
fn slots_in_order(network: &Network, colours: &[Vec<u32>]) -> Vec<u32> {
    let mut slot_of = vec![0; network.units()];
    for (&unit, slot) in colours.iter().flat_map(|members| members.iter().zip(0..)) {
        slot_of[unit as usize] = slot;
    }
    slot_of
}

/// Units whose gaps take the same sizes share a slot, since hardware has a comparator for each size in a slot.
///
/// A unit's gap is always even or always odd. Even ones fill the slots from the first, odd ones from the
/// last, and the widest go first.
fn slots_by_gaps(network: &Network, colours: &[Vec<u32>]) -> Vec<u32> {
    let slots = colours.iter().map(Vec::len).max().unwrap_or(0) as u32;
    let reach = |&unit: &u32| network.swing(unit as usize) + network.field(unit as usize).abs();
    let mut slot_of = vec![0; network.units()];
    for members in colours {
        let mut members = members.clone();
        members.sort_by_cached_key(|unit| Reverse(reach(unit)));
        let (even, odd): (Vec<_>, Vec<_>) = members.into_iter().partition(|unit| reach(unit) % 2 == 0);
        for (unit, slot) in even.into_iter().zip(0..).chain(odd.into_iter().zip((0..slots).rev())) {
            slot_of[unit as usize] = slot;
        }
    }
    slot_of
}

/// Units join a neighbour's slot where they can, and slots with close numbers lie close in the graph.
/// Both keep wires short in hardware.
fn slots_by_nearness(network: &Network, colours: &[Vec<u32>]) -> Vec<u32> {
    let rank = cluster_ranks(network);
    let mut by_size: Vec<_> = colours.iter().collect();
    by_size.sort_by_key(|members| Reverse(members.len()));
    let slots = by_size.first().map_or(0, |members| members.len());
    let mut slot_of: Vec<Option<usize>> = vec![None; network.units()];
    let mut filled_in_round = vec![usize::MAX; slots];
    for (round, members) in by_size.into_iter().enumerate() {
        let mut members: Vec<_> = members.iter().map(|&unit| unit as usize).collect();
        members.sort_by_key(|&unit| rank[unit]);
        for &unit in &members {
            let beside = network.links(unit).filter_map(|(neighbour, _)| slot_of[neighbour]);
            if let Some(slot) = beside.filter(|&slot| filled_in_round[slot] != round).min() {
                slot_of[unit] = Some(slot);
                filled_in_round[slot] = round;
            }
        }
        let mut free = (0..slots).filter(|&slot| filled_in_round[slot] != round);
        for &unit in &members {
            slot_of[unit] = slot_of[unit].or_else(|| free.next());
        }
    }
    slot_of.into_iter().flatten().map(|slot| slot as u32).collect()
}

/// Numbers the units by growing small compact clusters, each beside an earlier one.
fn cluster_ranks(network: &Network) -> Vec<usize> {
    const CLUSTER_UNITS: usize = 32;
    let mut rank = vec![None; network.units()];
    let mut ranked = 0;
    let mut centres = std::collections::VecDeque::new();
    for root in 0..network.units() {
        centres.push_back(root);
        while let Some(centre) = centres.pop_front() {
            let mut rim = std::collections::VecDeque::from([centre]);
            while let Some(unit) = rim.pop_front() {
                if rank[unit].is_none() {
                    rank[unit] = Some(ranked);
                    ranked += 1;
                    rim.extend(network.links(unit).map(|link| link.0).filter(|&next| rank[next].is_none()));
                    if ranked % CLUSTER_UNITS == 0 {
                        break;
                    }
                }
            }
            centres.append(&mut rim);
        }
    }
    rank.into_iter().flatten().collect()
}
