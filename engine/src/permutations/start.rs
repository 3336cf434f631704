//! The permutation from which a run starts.

use crate::random::Random;

/// A permutation with the clamps, and with each of the `wanted` levels that is in range and not taken already.
pub(super) fn completed(wanted: &[u32], clamps: &[(usize, u32)], random: &mut Random) -> Vec<u32> {
    let mut levels = vec![None; wanted.len()];
    let mut is_taken = vec![false; wanted.len()];
    for (unit, level) in clamps.iter().copied().chain(wanted.iter().copied().enumerate()) {
        if levels[unit].is_none() && is_taken.get(level as usize) == Some(&false) {
            is_taken[level as usize] = true;
            levels[unit] = Some(level);
        }
    }
    let mut spare: Vec<_> = (0..wanted.len() as u32).filter(|&level| !is_taken[level as usize]).collect();
    random.shuffle(&mut spare);
    levels.into_iter().filter_map(|level| level.or_else(|| spare.pop())).collect()
}
