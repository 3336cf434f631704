//! The order in which the scorer visits the units.

use lehr_model::network::Network;

/// A step of the walk, over a link of some weight. A weight of zero is a jump.
#[derive(Clone, Copy, Debug)]
pub(super) struct WalkStep {
    /// One past the last unit is a ground that is always off, to which each field is a link.
    pub to: usize,
    pub weight: i64,
}

/// Crosses every link once. It starts with a jump, and jumps again wherever it is stuck.
pub(super) fn walk(network: &Network) -> Vec<WalkStep> {
    let ground = network.units();
    let mut weights = Vec::new();
    let mut exits = vec![Vec::new(); ground + 1];
    for unit in 0..ground {
        let onward = network.links(unit).filter(|link| link.0 > unit).map(|(to, weight)| (to, weight.into()));
        for (to, weight) in onward.chain([(ground, -network.field(unit))]).filter(|link| link.1 != 0) {
            exits[unit].push((to, weights.len()));
            exits[to].push((unit, weights.len()));
            weights.push(Some(weight));
        }
    }
    // A trail can only end where it began or at a unit with an odd number of links, so those start first.
    let mut starts: Vec<_> = (0..=ground).collect();
    starts.sort_by_key(|&unit| exits[unit].len() % 2 == 0);
    let mut steps = Vec::new();
    for start in starts {
        loop {
            let trail = trail(start, &mut exits, &mut weights);
            if trail.is_empty() {
                break;
            }
            steps.push(WalkStep { to: start, weight: 0 });
            steps.extend(trail);
        }
    }
    steps
}

/// Takes links that are left for as long as there is one to take.
fn trail(mut at: usize, exits: &mut [Vec<(usize, usize)>], weights: &mut [Option<i64>]) -> Vec<WalkStep> {
    let mut steps = Vec::new();
    while let Some((to, link)) = exits[at].pop() {
        if let Some(weight) = weights[link].take() {
            steps.push(WalkStep { to, weight });
            at = to;
        }
    }
    steps
}
