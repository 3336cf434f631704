//! The largest problem.

/// The most variables, or units, of a problem.
pub const MAX_VARIABLES: usize = 4_000_000;
/// The most terms of a problem.
pub const MAX_TERMS: usize = 50_000_000;

/// Refuses a net that is past the limits before any of it is made.
pub(super) fn check_size(units: usize, terms: usize) -> Result<(), String> {
    for (count, things, limit) in [(units, "units", MAX_VARIABLES), (terms, "terms", MAX_TERMS)] {
        if count > limit {
            return Err(format!("the net would have {count} {things}, more than the limit of {limit}"));
        }
    }
    Ok(())
}
