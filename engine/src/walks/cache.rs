//! Tables that all runs of a plan share, if they have the same clamps.

use std::fmt;
use std::sync::OnceLock;

type Clamps = Vec<(usize, u32)>;

/// The tables for each set of clamps that has been asked for.
pub struct Cache<Tables>(OnceLock<Box<(Clamps, Tables, Self)>>);

impl<Tables> Cache<Tables> {
    pub fn get(&self, clamps: &[(usize, u32)], make: impl Fn() -> Tables) -> &Tables {
        let (own, tables, others) =
            &**self.0.get_or_init(|| Box::new((clamps.into(), make(), Self::default())));
        if own == clamps { tables } else { others.get(clamps, make) }
    }
}

impl<Tables> Default for Cache<Tables> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<Tables> fmt::Debug for Cache<Tables> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cache").finish_non_exhaustive()
    }
}
