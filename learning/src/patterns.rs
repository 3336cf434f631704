//! Training examples: rows of inputs, each with the answer that is wanted.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use std::sync::Arc;

pub const INPUT_BITS: usize = 2;

/// An input as circuits take it: the low bit is set for +1, and the high one for -1.
pub fn code(input: i8) -> u32 {
    u32::from(input > 0) | u32::from(input < 0) << 1
}

/// An input is +1, -1, or 0 if it is missing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patterns {
    inputs: usize,
    /// Shared by the plans that are compared on one table.
    values: Arc<Vec<i8>>,
    targets: Vec<usize>,
}

impl Patterns {
    pub fn new(inputs: usize) -> Self {
        Self { inputs, values: Arc::default(), targets: Vec::new() }
    }

    /// `target` is the pattern's class, from 0. One output unit should give -1 for class 0, and +1 for class 1.
    pub fn push(&mut self, inputs: &[i8], target: usize) {
        assert_eq!(inputs.len(), self.inputs, "every pattern has the same inputs");
        Arc::make_mut(&mut self.values).extend_from_slice(inputs);
        self.targets.push(target);
    }

    pub fn inputs(&self) -> usize {
        self.inputs
    }

    pub fn count(&self) -> usize {
        self.targets.len()
    }

    pub fn get(&self, pattern: usize) -> (&[i8], usize) {
        (&self.values[pattern * self.inputs..][..self.inputs], self.targets[pattern])
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[i8], usize)> + Clone {
        self.values.chunks_exact(self.inputs).zip(self.targets.iter().copied())
    }

    pub fn only(&self, chosen: impl Fn(usize) -> bool) -> Self {
        let mut some = Self::new(self.inputs);
        self.iter()
            .enumerate()
            .filter(|&(pattern, _)| chosen(pattern))
            .for_each(|(_, (inputs, target))| some.push(inputs, target));
        some
    }

    /// Splits the patterns at random into stratified folds, and returns the fold of each pattern.
    pub fn folds(&self, folds: usize, seed: u64) -> Result<Vec<usize>, String> {
        if !(2..=self.count()).contains(&folds) {
            return Err(format!("these data make 2 to {} folds, not {folds}", self.count()));
        }
        let mut order: Vec<_> = (0..self.count()).collect();
        order.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        order.sort_by_key(|&pattern| self.targets[pattern]);
        let mut dealt = vec![0; order.len()];
        order.into_iter().enumerate().for_each(|(place, pattern)| dealt[pattern] = place % folds);
        Ok(dealt)
    }

    /// The most inputs of one pattern that are not zero.
    pub fn most_known_inputs(&self) -> usize {
        self.iter().map(|(inputs, _)| inputs.iter().filter(|&&input| input != 0).count()).max().unwrap_or(0)
    }
}
