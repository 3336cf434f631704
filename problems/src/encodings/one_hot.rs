//! Groups of units of which exactly one should be on.

use std::ops::Range;

/// Every pair of a range, once.
pub(super) fn pairs(range: Range<usize>) -> impl Iterator<Item = (usize, usize)> {
    range.clone().flat_map(move |first| (first + 1..range.end).map(move |second| (first, second)))
}

/// The place of the one unit that is on, unless none or several are.
pub(super) fn only(units: impl Iterator<Item = bool>) -> Option<usize> {
    let mut on = units.enumerate().filter(|&(_, on)| on);
    on.next().filter(|_| on.next().is_none()).map(|(place, _)| place)
}

pub(super) fn is_permutation(values: &[i32]) -> bool {
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    sorted.into_iter().eq(0..values.len() as i32)
}
