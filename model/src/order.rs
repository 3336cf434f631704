//! The order of probes, and which units share a random source.

use crate::network::Network;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// With no more links a unit, a graph can lie flat enough on a chip for nearness to matter.
const FEW_LINKS: usize = 6;
/// A graph with a link for so many ordered pairs of units is coloured as a dense one, to the same colours.
const PAIRS_A_LINK: usize = 16;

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
    // A unit never needs a colour above its degree, so it need not remember one.
    let mut taken: Vec<_> = (0..units).map(|unit| vec![false; network.degree(unit) + 1]).collect();
    let mut saturation = vec![0u32; units];
    let mut colour_of = vec![None; units];
    let rank = |unit: usize, saturation: u32| (saturation, network.degree(unit) as u32, Reverse(unit as u32));
    // Among many links, looking through all units for the next is quicker than a heap with an entry for each link.
    let scans = units * units <= PAIRS_A_LINK * network.link_count();
    let mut waiting: BinaryHeap<_> = (0..units).filter(|_| !scans).map(|unit| rank(unit, 0)).collect();
    for _ in 0..units {
        let is_open = |&unit: &usize| colour_of[unit].is_none();
        let unit = if scans {
            (0..units).filter(is_open).max_by_key(|&unit| rank(unit, saturation[unit]))
        } else {
            std::iter::from_fn(|| waiting.pop()).map(|(_, _, Reverse(unit))| unit as usize).find(is_open)
        };
        let unit = unit.expect("a unit is left");
        let colour = taken[unit].iter().take_while(|&&taken| taken).count();
        colour_of[unit] = Some(colour);
        for (neighbour, _) in network.links(unit).filter(|link| colour_of[link.0].is_none()) {
            if let Some(flag @ false) = taken[neighbour].get_mut(colour) {
                *flag = true;
                saturation[neighbour] += 1;
                if !scans {
                    waiting.push(rank(neighbour, saturation[neighbour]));
                }
            }
        }
    }
    colour_of.into_iter().flatten().collect()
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

/// Gives each unit a slot, with at most one unit of each colour in a slot.
pub(crate) fn share_slots(network: &Network, colours: &[Vec<u32>]) -> Vec<u32> {
    if (0..network.units()).all(|unit| network.degree(unit) <= FEW_LINKS) {
        slots_by_nearness(network, colours)
    } else {
        slots_by_gaps(network, colours)
    }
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
