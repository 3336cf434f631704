//! Weights and fields as signed binary digits.

use crate::network::Network;

/// One digit of a weight or of a field.
#[derive(Clone, Copy, Debug)]
pub(super) struct Digit {
    /// The neighbour, or none for a field.
    pub source: Option<u32>,
    pub negative: bool,
}

/// The digits of a unit's weights and field, by place from the lowest. There is at least one place.
#[derive(Clone, Debug)]
pub(super) struct Places(pub Vec<Vec<Digit>>);

impl Places {
    pub fn of(network: &Network, unit: usize) -> Self {
        let links = network.links(unit).map(|(other, weight)| (Some(other as u32), i64::from(weight)));
        let mut places = vec![Vec::new()];
        for (source, value) in links.chain([(None, network.field(unit))]) {
            for (place, negative) in signed_digits(value) {
                places.resize(places.len().max(place + 1), Vec::new());
                places[place].push(Digit { source, negative });
            }
        }
        Self(places)
    }

    /// The sum of the place values of the digits that `counts` picks.
    pub fn total(&self, counts: impl Fn(&Digit) -> bool) -> u64 {
        let of_place = |(place, digits): (usize, &Vec<Digit>)| {
            (digits.iter().filter(|digit| counts(digit)).count() as u64) << place
        };
        self.0.iter().enumerate().map(of_place).sum()
    }

    /// The most that a lane has counted at the end of any place, with what is left of the lower ones.
    pub fn highest_count(&self) -> usize {
        let counts = self.0.iter().scan(0, |count: &mut usize, digits| {
            *count = count.div_ceil(2) + digits.len();
            Some(*count)
        });
        counts.max().unwrap_or(0)
    }
}

/// The place and the sign of each digit, in the form with the fewest.
pub(super) fn signed_digits(value: i64) -> impl Iterator<Item = (usize, bool)> {
    let mut rest = value.unsigned_abs();
    let mut place = 0;
    std::iter::from_fn(move || {
        let zeros = (rest != 0).then(|| rest.trailing_zeros())?;
        rest >>= zeros;
        place += zeros as usize;
        // A run of ones is a power of two less one. At the top, 2 + 1 is as short as 4 - 1 and saves a place.
        let borrows = rest % 4 == 3 && rest != 3;
        rest = if borrows { rest + 1 } else { rest - 1 };
        Some((place, borrows != (value < 0)))
    })
}
