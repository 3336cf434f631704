//! One run, a sweep at a time, for work that looks between sweeps or probes in random order.

use crate::golden::Golden;
use crate::plan::Plan;
use crate::recipe::Recipe;
use crate::sigmoid::Beta;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

pub struct Walk<'a> {
    golden: Golden<'a>,
    order: Vec<usize>,
    shuffler: Option<ChaCha8Rng>,
}

impl<'a> Walk<'a> {
    /// With `shuffled`, each sweep probes the units in a new order, which the seed and the run decide.
    pub fn start(plan: &'a Plan, recipe: &Recipe, run: u32, shuffled: bool) -> Self {
        let shuffler = shuffled.then(|| {
            let mut key = [0; 32];
            key[..8].copy_from_slice(&recipe.seed.to_le_bytes());
            key[8..12].copy_from_slice(&run.to_le_bytes());
            ChaCha8Rng::from_seed(key)
        });
        Self { golden: Golden::start(plan, recipe, run), order: plan.probe_order().collect(), shuffler }
    }

    pub fn levels(&self) -> &[u32] {
        self.golden.levels()
    }

    /// Probes every unit once, and says whether any changed.
    pub fn sweep(&mut self, beta: Beta) -> bool {
        if let Some(shuffler) = &mut self.shuffler {
            // rand's own shuffle may change between its releases, and a seed's bits may not.
            for last in (1..self.order.len()).rev() {
                self.order.swap(last, (shuffler.next_u64() % (last as u64 + 1)) as usize);
            }
        }
        let mut changed = false;
        for &unit in &self.order {
            let before = self.golden.levels()[unit];
            self.golden.probe(unit, beta);
            changed |= self.golden.levels()[unit] != before;
        }
        changed
    }
}
