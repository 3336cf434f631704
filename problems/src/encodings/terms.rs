//! Clauses, products and parities as an energy: as they are, or in pairs with helper units.
//!
//! Helpers are numbered after the variables. With them at their best, a term adds what it would natively.

use super::limits::{MAX_TERMS, check_size};
use super::one_hot::pairs;
use lehr_model::energy::{Bit, Energy};
use lehr_model::rows::{Product, Row, Rows};
use lehr_model::term::{Term, TermKind};

/// A native term takes time and wires for each two of its units. Terms may be this long on average, or have
/// [`FEW_PAIRS`] in all; beyond that they are kept as with rows, at a cost that grows with their length alone.
const LONGEST_MEAN_TERM: usize = 64;
const FEW_PAIRS: usize = 1 << 20;

/// A problem that is a sum of terms of its variables.
pub(super) trait Terms {
    /// The variables, and the terms as the problem has them.
    fn terms(&self) -> (usize, impl Iterator<Item = Term<f64>>);

    /// Refuses a problem whose pairwise form is past the limits.
    fn check_size(&self) -> Result<(), String> {
        let (variables, terms) = self.terms();
        let sizes = terms.map(|term| Form::of(&term.simplified()).size());
        let (units, links) = sizes.fold((variables, 0), |sum, size| (sum.0 + size.0, sum.1 + size.1));
        check_size(units, links)
    }

    /// Whether native terms would take too long.
    fn are_long(&self) -> bool {
        let lengths = self.terms().1.map(|term| term.bits.len());
        let (bits, pairs) = lengths.fold((0, 0), |sums, length| (sums.0 + length, sums.1 + length.pow(2)));
        pairs > (FEW_PAIRS + LONGEST_MEAN_TERM * bits).min(4 * MAX_TERMS)
    }

    /// The energy with its terms as they are. None if that is the pairwise form anyway, or has to hold long parities.
    fn as_they_are(&self) -> Option<Energy> {
        let (variables, terms) = self.terms();
        if self.are_long() {
            return with_rows(variables, terms);
        }
        let mut energy = Energy::new(variables);
        terms.for_each(|term| energy.add_term(term));
        energy.has_native_terms().then_some(energy)
    }

    /// What keeps [`Self::as_they_are`] from holding the terms.
    fn bar(&self) -> Option<&'static str> {
        self.are_long().then_some("parities or products of spins, if the terms are this long")
    }

    fn in_pairs(&self) -> Energy {
        let (variables, terms) = self.terms();
        let helpers: usize = terms.map(|term| Form::of(&term.simplified()).size().0).sum();
        let mut energy = Energy::new(variables + helpers);
        let mut helper = variables as u32;
        for term in self.terms().1.map(Term::simplified) {
            let form = Form::of(&term);
            let cost = term.cost;
            match form {
                Form::Short => energy.add_term(term),
                Form::Reward(_) => add_reward(&mut energy, &term.bits, helper.into(), -cost),
                Form::Triple => add_triple(&mut energy, &term.bits, helper.into(), cost),
                Form::Chain(_) => add_chain(&mut energy, &term.bits, helper, cost),
                Form::Parity(_) => add_parity(&mut energy, &costly_when_odd(term), helper, cost.abs()),
            }
            helper += form.size().0 as u32;
        }
        energy
    }

    /// The units of the pairwise form for an assignment, with every helper at its best.
    fn with_helpers(&self, values: &[i32]) -> Vec<bool> {
        let mut units: Vec<_> = values.iter().map(|&value| value == 1).collect();
        let value = |bit: &Bit| (values[bit.unit as usize] == 1) != bit.negated;
        for term in self.terms().1.map(Term::simplified) {
            match Form::of(&term) {
                Form::Short => {}
                Form::Reward(_) => units.push(term.bits.iter().all(value)),
                Form::Triple => units.push(term.bits.iter().filter(|bit| value(bit)).count() > 1),
                Form::Chain(length) => {
                    let first_zero = term.bits.iter().take_while(|bit| value(bit)).count();
                    units.extend((0..length - 1).map(|helper| helper < first_zero));
                }
                Form::Parity(length) => {
                    let bits: Vec<_> = costly_when_odd(term).iter().map(value).collect();
                    let mut odd = bits[0];
                    for &next in &bits[1..length - 2] {
                        units.extend([odd || next, odd != next]);
                        odd ^= next;
                    }
                    units.push(u8::from(odd) + u8::from(bits[length - 2]) + u8::from(bits[length - 1]) > 1);
                }
            }
        }
        units
    }
}

/// The energy in which a product of infinite cost is a row that forbids it, and any other of three bits or more has a
/// unit that follows it. None if a parity has as many.
pub(super) fn with_rows(variables: usize, terms: impl Iterator<Item = Term<f64>>) -> Option<Energy> {
    let mut rows = Rows::default();
    let mut short = Vec::new();
    for mut term in terms.map(Term::simplified).filter(|term| !term.bits.is_empty() && term.cost != 0.0) {
        if term.cost.is_infinite() {
            rows.rows.push(Row::clause(term.bits.iter().map(|&bit| !bit)));
            continue;
        } else if term.bits.len() > 2 {
            (term.kind == TermKind::Product).then_some(())?;
            let unit = (variables + rows.products.len()) as u32;
            rows.products
                .push(Product { unit, factors: std::mem::replace(&mut term.bits, vec![unit.into()]) });
        }
        short.push(term);
    }
    let mut energy = Energy::new(variables + rows.products.len());
    short.into_iter().for_each(|term| energy.add_term(term));
    Some(energy.subject_to(rows))
}

/// How a term of some length becomes pairs.
#[derive(Clone, Copy)]
enum Form {
    /// Up to two units, which need no helper.
    Short,
    /// A product with a negative cost.
    Reward(usize),
    Triple,
    Chain(usize),
    Parity(usize),
}

impl Form {
    fn of(term: &Term<f64>) -> Self {
        match (term.kind, term.bits.len()) {
            (_, 0..=2) => Self::Short,
            (TermKind::Parity, length) => Self::Parity(length),
            (_, length) if term.cost < 0.0 => Self::Reward(length),
            (_, 3) => Self::Triple,
            (_, length) => Self::Chain(length),
        }
    }

    /// The numbers of helper units and of pairs that the term takes.
    fn size(self) -> (usize, usize) {
        match self {
            Self::Short => (0, 1),
            Self::Reward(length) => (1, length),
            Self::Triple => (1, 6),
            Self::Chain(length) => (length - 1, 3 * length - 4),
            Self::Parity(length) => (2 * length - 5, 6 * (length - 2)),
        }
    }
}

/// `y (zeros - 1)`: the helper gains by being on only if no bit is 0.
fn add_reward(energy: &mut Energy, bits: &[Bit], helper: Bit, reward: f64) {
    energy.add_bit(helper, -reward);
    bits.iter().for_each(|&bit| energy.add_bit_pair(helper, !bit, reward));
}

/// `y (1 - a - b - c) + ab + ac + bc`.
fn add_triple(energy: &mut Energy, bits: &[Bit], helper: Bit, cost: f64) {
    energy.add_bit(helper, cost);
    bits.iter().for_each(|&bit| energy.add_bit_pair(helper, bit, -cost));
    pairs(0..3).for_each(|(one, other)| energy.add_bit_pair(bits[one], bits[other], cost));
}

/// A helper between each two bits says that a later one is 0. The bit at which the helpers turn off costs if
/// it is 1, and to turn on again gains nothing. Size and weights stay small however long the product is.
fn add_chain(energy: &mut Energy, bits: &[Bit], first_helper: u32, cost: f64) {
    energy.add_bit(bits[0], cost);
    for (helper, pair) in (first_helper..).zip(bits.windows(2)) {
        energy.add_bit_pair(helper.into(), pair[0], -cost);
        energy.add_bit_pair(helper.into(), pair[1], cost);
        if helper > first_helper {
            energy.add_bit_pair(!Bit::from(helper - 1), helper.into(), cost);
        }
    }
}

/// The bits of a parity, with one negated if its cost is negative.
fn costly_when_odd(mut term: Term<f64>) -> Vec<Bit> {
    term.bits[0].negated ^= term.cost < 0.0;
    term.bits
}

/// A chain of parities of three, along which a helper carries the parity so far.
fn add_parity(energy: &mut Energy, bits: &[Bit], first_helper: u32, cost: f64) {
    let mut so_far = bits[0];
    let last = bits.len() - 1;
    for (place, half) in (1..last).zip((first_helper..).step_by(2)) {
        let third = if place + 1 == last { bits[last] } else { (half + 1).into() };
        add_parity_of_three(energy, [so_far, bits[place], third], half.into(), cost);
        so_far = third;
    }
}

/// Adds `(a + b + c - 2 half)^2`, where a, b and c are the `bits`.
fn add_parity_of_three(energy: &mut Energy, bits: [Bit; 3], half: Bit, cost: f64) {
    energy.add_bit(half, 4.0 * cost);
    for bit in bits {
        energy.add_bit(bit, cost);
        energy.add_bit_pair(bit, half, -4.0 * cost);
    }
    pairs(0..3).for_each(|(one, other)| energy.add_bit_pair(bits[one], bits[other], 2.0 * cost));
}
