//! From a model's variables and polynomials to units, pairs and linear rows.
//!
//! An integer becomes its binary digits. A product gets a unit of its own if it stands in a constraint, or has
//! more than two factors.

use super::decimal::tidied;
use super::model::{Constraint, Culprit, Model, Refusal};
use super::polynomial::Polynomial;
use super::scale::Scale;
use super::tightening::{WideRow, implications};
use crate::encodings::limits::check_size;
use crate::encodings::{Label, Values};
use crate::text::excerpt;
use lehr_model::energy::Bit;
use lehr_model::rows::{Integer, MAX_ROW_SIZE, Product, Row, Rows};
use std::collections::HashMap;

/// A variable in units. Its value is `lowest + step * digits`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Variable {
    lowest: i64,
    step: i64,
    digits: Integer,
}

impl Variable {
    pub fn value(&self, units: &[bool]) -> i32 {
        (self.lowest + self.step * self.digits.value(units) as i64) as i32
    }

    pub fn digits(&self, value: i32) -> impl Iterator<Item = (u32, bool)> + use<> {
        self.digits.digits(((i64::from(value) - self.lowest) / self.step) as u64)
    }

    /// A name for each of its units, which says what that adds to the variable in units of this `size`.
    pub fn unit_labels(self, name: &Label, size: f64) -> Vec<Label> {
        let from = if self.lowest == 0 {
            String::new()
        } else {
            format!(", from {}", tidied(self.lowest as f64 * size))
        };
        let worths = self
            .digits
            .units()
            .map(|unit| tidied((self.step * self.digits.place_value(unit) as i64) as f64 * size));
        match (self.lowest, self.digits.span, size) {
            (0, 1, 1.0) => vec![name.clone()],
            _ => worths
                .enumerate()
                .map(|(bit, worth)| format!("{name}[bit {bit}, worth {worth}{from}]").into())
                .collect(),
        }
    }

    /// The terms whose sum is the variable, each to be multiplied by its unit if it has one.
    fn parts(self) -> impl Iterator<Item = (f64, Option<u32>)> {
        let digit = move |unit| ((self.step * self.digits.place_value(unit) as i64) as f64, Some(unit));
        self.digits.units().map(digit).chain((self.lowest != 0).then_some((self.lowest as f64, None)))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Lowered {
    pub variables: Vec<Variable>,
    pub units: usize,
    /// The objective in the model's own sense, without its constant. A linear term has the same bit twice.
    pub objective: Vec<([Bit; 2], f64)>,
    pub rows: Rows,
    /// The scale of each of the model's constraints.
    pub scales: Vec<Scale>,
}

impl Lowered {
    pub fn new(model: &Model) -> Result<Self, Refusal> {
        let of_whole = |cause| Refusal { culprit: Culprit::Whole, cause };
        let mut variables = Vec::new();
        let mut units = 0;
        for &domain in &model.domains {
            let [lowest, highest] = domain.ends().map(i64::from);
            let step = 1 + i64::from(domain == Values::Spin);
            let digits = Integer { first: units as u32, span: ((highest - lowest) / step) as u64 };
            variables.push(Variable { lowest, step, digits });
            units += digits.units().len();
            check_size(units, 0).map_err(of_whole)?;
        }
        let sums = model.constraints.iter().map(|constraint| &constraint.sum).chain([&model.objective]);
        let terms = sums.map(|sum| expanded_size(sum, &variables)).fold(0, usize::saturating_add);
        check_size(units, terms).map_err(of_whole)?;

        let mut products = Products { first: units as u32, ..Products::default() };
        let mut objective = Vec::new();
        expand(&model.objective, &variables, &mut |coefficient, multiple, bits| match *bits {
            [] => {}
            [x, y] => objective.push(([x, y], coefficient * multiple)),
            _ => objective.push(([products.bit_for(bits); 2], coefficient * multiple)),
        });
        if objective.iter().any(|term| term.1.is_nan() || term.1.abs() > crate::MAX_COEFFICIENT) {
            return Err(of_whole("a term of the objective can pass the limit of 1e150".into()));
        }
        let mut rows = Vec::new();
        let mut scales = Vec::new();
        for (index, constraint) in model.constraints.iter().enumerate() {
            let scale = scale(constraint, &variables)
                .map_err(|cause| Refusal { culprit: Culprit::Constraint(index), cause })?;
            let row = row(constraint, scale, &variables, &mut products);
            // An integer mends its row in one step, and would need one for each digit if the row were split.
            let is_bit = |factor: &Bit| variables[factor.unit as usize].digits.span <= 1;
            let has_only_bits = constraint.sum.terms().flat_map(|term| term.1).all(is_bit);
            match implications(&row).filter(|_| has_only_bits) {
                Some(pairs) => rows.extend(pairs),
                None => rows.push(row),
            }
            scales.push(scale);
        }
        rows.retain(|row| !row.always_holds());
        units += products.list.len();
        check_size(units, terms).map_err(of_whole)?;
        let integers =
            variables.iter().map(|variable| variable.digits).filter(|digits| digits.span > 1).collect();
        Ok(Self {
            variables,
            units,
            objective,
            rows: Rows { rows, integers, products: products.list, permutation: None },
            scales,
        })
    }

    /// The most that a flip of each unit can change the objective.
    pub fn swings(&self) -> Vec<f64> {
        let mut swings = vec![0.0; self.units];
        for &([x, y], weight) in &self.objective {
            swings[x.unit as usize] += weight.abs();
            swings[y.unit as usize] += if x == y { 0.0 } else { weight.abs() };
        }
        swings
    }
}

#[derive(Default)]
struct Products {
    first: u32,
    list: Vec<Product>,
    units: HashMap<Vec<Bit>, u32>,
}

impl Products {
    /// The one bit that equals the product of these.
    fn bit_for(&mut self, factors: &[Bit]) -> Bit {
        if let [only] = *factors {
            return only;
        }
        let unit = *self.units.entry(factors.to_vec()).or_insert_with(|| {
            let unit = self.first + self.list.len() as u32;
            self.list.push(Product { unit, factors: factors.to_vec() });
            unit
        });
        unit.into()
    }
}

/// Refuses a constraint whose sum can be too large.
fn scale(constraint: &Constraint, variables: &[Variable]) -> Result<Scale, String> {
    let factor_size = |bit: &Bit| variables[bit.unit as usize].parts().map(|part| part.0.abs()).sum::<f64>();
    let term_size = |(coefficient, factors): (f64, &[Bit])| {
        factors.iter().map(factor_size).fold(coefficient.abs(), |size, factor| size * factor)
    };
    let size: f64 = constraint.sum.terms().map(term_size).sum();
    if size.is_nan() || size >= MAX_ROW_SIZE {
        let name = excerpt(&constraint.name);
        return Err(format!(
            "the terms of constraint `{name}` can add up to 2^53, where sums stop being exact"
        ));
    }
    Ok(Scale::of(constraint, size))
}

/// The row of a constraint. In an inequality, each term gives way by its own tolerance. Between two bounds no
/// coefficient can give way to
/// both, so the bounds widen by the tolerance of all terms.
fn row(constraint: &Constraint, scale: Scale, variables: &[Variable], products: &mut Products) -> Row {
    let [least, most] = scale.bounds(constraint.bounds);
    let mut row = WideRow { terms: Vec::new(), least, most };
    let mut constant = 0;
    expand(&constraint.sum, variables, &mut |coefficient, multiple, bits| {
        let mut weight = scale.steps(coefficient).saturating_mul(multiple as i128);
        let tolerance = scale.tolerance(coefficient).saturating_mul(multiple as i128).abs();
        match constraint.bounds.map(f64::is_finite) {
            [false, _] => weight -= tolerance,
            [_, false] => weight += tolerance,
            [true, true] => {
                row.least -= tolerance;
                row.most += tolerance;
            }
        }
        match (!bits.is_empty()).then(|| products.bit_for(bits)) {
            None => constant += weight,
            Some(Bit { unit, negated: false }) => row.terms.push((unit, weight)),
            Some(Bit { unit, negated: true }) => {
                constant += weight;
                row.terms.push((unit, -weight));
            }
        }
    });
    WideRow { least: row.least - constant, most: row.most - constant, ..row }.tightened()
}

fn expanded_size(sum: &Polynomial, variables: &[Variable]) -> usize {
    let parts = |factor: &Bit| variables[factor.unit as usize].parts().count().max(1);
    let size = |(_, factors): (f64, &[Bit])| factors.iter().map(parts).fold(1, usize::saturating_mul);
    sum.terms().map(size).fold(0, usize::saturating_add)
}

/// Multiplies a sum out, and gives `sink` each coefficient, the whole number that multiplies it, and its distinct
/// bits in order.
fn expand(sum: &Polynomial, variables: &[Variable], sink: &mut dyn FnMut(f64, f64, &[Bit])) {
    let mut parts = Vec::new();
    let mut ends = Vec::new();
    let mut bits = Vec::new();
    for (coefficient, factors) in sum.terms().filter(|term| term.0 != 0.0) {
        parts.clear();
        ends.clear();
        for &Bit { unit, negated } in factors {
            let start = parts.len();
            let part = |(weight, unit): (f64, Option<u32>)| (weight, unit.map(|unit| Bit { unit, negated }));
            parts.extend(variables[unit as usize].parts().map(part));
            ends.push(start..parts.len());
        }
        // Each number spells a choice of one part from every factor.
        for mut choice in 0..ends.iter().map(ExactSizeIterator::len).product() {
            let mut multiple = 1.0;
            bits.clear();
            for range in &ends {
                let (factor, bit) = parts[range.start + choice % range.len()];
                multiple *= factor;
                choice /= range.len();
                bits.extend(bit);
            }
            bits.sort_unstable();
            bits.dedup();
            if bits.windows(2).all(|pair| pair[0] != !pair[1]) {
                sink(coefficient, multiple, &bits);
            }
        }
    }
}
