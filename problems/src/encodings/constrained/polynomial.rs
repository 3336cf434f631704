//! Sums of products of a model's variables.

use lehr_model::energy::Bit;

/// A factor's `unit` is the number of a variable. A negated one, which is binary, stands for 1 minus it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Polynomial {
    /// Each coefficient, with the number of its factors.
    terms: Vec<(f64, u32)>,
    factors: Vec<Bit>,
}

impl Polynomial {
    /// A term with no factors is a constant.
    pub fn add(&mut self, coefficient: f64, factors: impl IntoIterator<Item = Bit>) {
        let before = self.factors.len();
        self.factors.extend(factors);
        self.terms.push((coefficient, (self.factors.len() - before) as u32));
    }

    pub fn multiply_by(&mut self, scale: f64) {
        self.terms.iter_mut().for_each(|term| term.0 *= scale);
    }

    pub fn terms(&self) -> impl ExactSizeIterator<Item = (f64, &[Bit])> + Clone {
        let mut start = 0;
        self.terms.iter().map(move |&(coefficient, degree)| {
            start += degree as usize;
            (coefficient, &self.factors[start - degree as usize..start])
        })
    }

    pub fn at(&self, values: &[i32]) -> f64 {
        let term = |(coefficient, factors): (f64, &[Bit])| {
            coefficient * factors.iter().map(|bit| f64::from(factor(bit, values))).product::<f64>()
        };
        self.terms().map(term).fold(0.0, |sum, term| sum + term)
    }

    /// The sum at real values, and the sum of the sizes of its terms.
    pub(super) fn with_size_at(&self, values: &[f64]) -> (f64, f64) {
        let value =
            |bit: &Bit| if bit.negated { 1.0 - values[bit.unit as usize] } else { values[bit.unit as usize] };
        let terms = self
            .terms()
            .map(|(coefficient, factors)| coefficient * factors.iter().map(value).product::<f64>());
        terms.fold((0.0, 0.0), |(sum, size), term| (sum + term, size + term.abs()))
    }
}

/// The value of one factor of a term.
pub(super) fn factor(bit: &Bit, values: &[i32]) -> i32 {
    let value = values[bit.unit as usize];
    if bit.negated { 1 - value } else { value }
}
