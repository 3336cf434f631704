//! The links of a unit, as the votes that a [`CountingUnit`](crate::units::CountingUnit) counts.

use lehr_model::network::Network;
use lehr_model::plan::Plan;

pub(crate) struct Votes {
    /// A neighbour for each vote, and whether it votes when it is off. The late ones come first.
    pub voters: Vec<(usize, bool)>,
    pub late: usize,
    /// The gap for each count.
    pub gaps: Vec<i64>,
}

impl Votes {
    /// `colour_of` has the colour of each unit, of `colours`.
    pub fn new(network: &Network, unit: usize, colour_of: &[u64], colours: usize) -> Self {
        // Votes count for or against the unit, whichever inverts fewer of them.
        let sense = if network.links(unit).map(|link| i64::from(link.1)).sum::<i64>() < 0 { -1 } else { 1 };
        let votes = network.links(unit).flat_map(|(other, weight)| {
            std::iter::repeat_n((other, i64::from(weight) * sense < 0), weight.unsigned_abs() as usize)
        });
        let (mut voters, early): (Vec<_>, Vec<_>) =
            votes.partition(|&(other, _)| (colour_of[other] + 1) % colours as u64 == colour_of[unit]);
        let late = voters.len();
        let swing = network.swing(unit);
        voters.extend(early);
        let gaps = (0..=swing).map(|count| network.field(unit) + sense * (2 * count - swing)).collect();
        Self { voters, late, gaps }
    }
}

/// The colour of each unit.
pub(crate) fn colour_of(plan: &Plan) -> Vec<u64> {
    let mut colour_of = vec![0; plan.units()];
    for (colour, units) in (0..).zip(&plan.colours) {
        units.iter().for_each(|&unit| colour_of[unit as usize] = colour);
    }
    colour_of
}
