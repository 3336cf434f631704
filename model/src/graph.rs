//! Which units are linked, whatever the weights.

use crate::bits_for;
use crate::network::Network;
use crate::packing::Packing;
use serde::{Deserialize, Serialize};

/// The links of a loadable plan. One of weight zero is a link like any other.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Graph(Network);

impl Graph {
    /// Each pair has its lower end first. Pairs may come in any order, and more than once.
    pub(crate) fn new(units: usize, pairs: impl IntoIterator<Item = (u32, u32)>) -> Self {
        let mut links: Vec<_> = pairs.into_iter().map(|(one, other)| (one, other, 1)).collect();
        links.sort_unstable();
        links.dedup();
        Self(Network::new(&links, vec![0; units]))
    }

    /// The graph as a net with no fields, whose weights are all 1.
    pub fn network(&self) -> &Network {
        &self.0
    }

    fn later_neighbours(&self, unit: usize) -> impl Iterator<Item = usize> {
        self.0.links(unit).map(|link| link.0).filter(move |&other| other > unit)
    }

    /// The links of a net of as many units that are not in this graph, the lower end first.
    pub fn lacks(&self, network: &Network) -> impl Iterator<Item = (usize, usize)> {
        let pairs = (0..network.units()).flat_map(|unit| network.links(unit).map(move |link| (unit, link.0)));
        pairs.filter(|&(unit, other)| unit < other && self.0.weight(unit, other as u32) == 0)
    }

    fn packing(units: usize) -> Packing {
        Packing { value_bits: bits_for(units as u64 - 1) }
    }

    /// What the GRAPH window reads as.
    pub fn words(&self) -> Vec<u32> {
        let list = |unit| self.later_neighbours(unit).map(|other| other as u32).chain([0]);
        Self::packing(self.0.units()).pack(&Vec::from_iter((0..self.0.units()).flat_map(list)))
    }

    /// The inverse of [`Self::words`]. None if no graph of so many units has these words.
    pub fn from_words(units: usize, words: &[u32]) -> Option<Self> {
        let packing = Self::packing(units);
        let mut entries = packing.unpack(words, words.len() * packing.per_word()).into_iter();
        let mut pairs = Vec::new();
        for unit in 0..units as u32 {
            while let other @ 1.. = entries.next()? {
                pairs.push((unit + 1..units as u32).contains(&other).then_some((unit, other))?);
            }
        }
        Some(Self::new(units, pairs))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_list_the_later_neighbours_and_read_back() {
        let graph = Graph::new(4, [(1, 3), (0, 2), (0, 1), (1, 3)]);
        assert_eq!(graph.words(), [0b00_00_00_11_00_10_01]);
        assert_eq!(Graph::from_words(4, &graph.words()), Some(graph));
        assert_eq!(Graph::from_words(1, &Graph::new(1, []).words()), Some(Graph::new(1, [])));
    }

    #[test]
    fn words_of_no_graph_are_refused() {
        let linked_to_itself = 0b01_00;
        let past_the_last = 0b11;
        assert_eq!(Graph::from_words(4, &[linked_to_itself]), None);
        assert_eq!(Graph::from_words(3, &[past_the_last]), None);
        assert_eq!(Graph::from_words(4, &[]), None);
    }
}
