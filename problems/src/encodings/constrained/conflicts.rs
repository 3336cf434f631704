//! Models that are weighted independent sets, such as packings and vertex covers.
//!
//! Their objective is linear, and each row forbids one pair of bits. A small penalty is then exact, and the
//! pairwise engines are far faster than moves that mend rows.

use super::lowering::Lowered;
use crate::encodings::independent_set::{PENALTY, temperatures};
use lehr_model::energy::{Bit, Energy};
use lehr_model::plan::Plan;
use lehr_model::rows::Row;
use lehr_model::schedule::TempRange;

pub struct Conflicts {
    pairs: Vec<[Bit; 2]>,
    /// The most that each unit adds to the objective, or the least such gain if it adds nothing.
    gains: Vec<f64>,
}

impl Conflicts {
    pub fn of(lowered: &Lowered) -> Option<Self> {
        let rows = &lowered.rows;
        let plain = !rows.rows.is_empty() && rows.integers.is_empty() && rows.products.is_empty();
        (plain && lowered.objective.iter().all(|([x, y], _)| x == y)).then_some(())?;
        let pairs = rows.rows.iter().map(forbidden_pair).collect::<Option<Vec<_>>>()?;
        // To leave one conflict must never lead into another.
        let mut signs = vec![None; lowered.units];
        let agrees = |bit: &Bit| *signs[bit.unit as usize].get_or_insert(bit.negated) == bit.negated;
        pairs.iter().flatten().all(agrees).then_some(())?;
        let swings = lowered.swings();
        let least = swings.iter().copied().filter(|&gain| gain > 0.0).reduce(f64::min)?;
        Some(Self { pairs, gains: swings.into_iter().map(|gain| gain.max(least)).collect() })
    }

    /// Each forbidden pair with what it costs.
    fn costs(&self) -> impl Iterator<Item = ([Bit; 2], f64)> {
        let gain = |bit: Bit| self.gains[bit.unit as usize];
        self.pairs.iter().map(move |&[x, y]| ([x, y], PENALTY * gain(x).min(gain(y))))
    }

    pub fn add_to(&self, energy: &mut Energy) {
        self.costs().for_each(|([x, y], cost)| energy.add_bit_pair(x, y, cost));
    }

    /// What a state pays for its conflicts.
    pub fn cost(&self, on: &[bool]) -> f64 {
        let conflicts =
            self.costs().filter(|(pair, _)| pair.iter().all(|bit| on[bit.unit as usize] != bit.negated));
        conflicts.map(|conflict| conflict.1).sum()
    }

    pub fn temperatures(&self, plan: &Plan) -> TempRange {
        let mean = self.gains.iter().sum::<f64>() / self.gains.len() as f64;
        let least = self.gains.iter().copied().fold(mean, f64::min);
        TempRange {
            hot: temperatures(plan).hot * mean,
            cold: temperatures(plan).cold * least.max(mean / 10.0),
        }
    }
}

/// The two bits that break a row when both are 1, if nothing else breaks it.
fn forbidden_pair(row: &Row) -> Option<[Bit; 2]> {
    let [(x, a), (y, b)] = row.terms[..] else { return None };
    let breaks = |&[x_on, y_on]: &[bool; 2]| {
        !(row.least..=row.most).contains(&(a * i64::from(x_on) + b * i64::from(y_on)))
    };
    let mut broken = [[false, false], [false, true], [true, false], [true, true]].into_iter().filter(breaks);
    let [x_on, y_on] = broken.next().filter(|_| broken.next().is_none())?;
    Some([Bit { unit: x, negated: !x_on }, Bit { unit: y, negated: !y_on }])
}
