//! What a net is taught: rows of inputs, each with the answer that is wanted.

/// An input is +1, -1, or 0 where there is no evidence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patterns {
    inputs: usize,
    values: Vec<i8>,
    targets: Vec<bool>,
}

impl Patterns {
    pub fn new(inputs: usize) -> Self {
        Self { inputs, values: Vec::new(), targets: Vec::new() }
    }

    /// Adds a pattern whose answer should be +1 if `target` is set, and else -1.
    pub fn push(&mut self, inputs: &[i8], target: bool) {
        assert_eq!(inputs.len(), self.inputs, "every pattern has the same inputs");
        self.values.extend_from_slice(inputs);
        self.targets.push(target);
    }

    pub fn inputs(&self) -> usize {
        self.inputs
    }

    pub fn count(&self) -> usize {
        self.targets.len()
    }

    pub fn get(&self, pattern: usize) -> (&[i8], bool) {
        (&self.values[pattern * self.inputs..][..self.inputs], self.targets[pattern])
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[i8], bool)> + Clone {
        self.values.chunks_exact(self.inputs).zip(self.targets.iter().copied())
    }

    /// The most inputs of one pattern that are not zero.
    pub fn most_evidence(&self) -> usize {
        self.iter().map(|(inputs, _)| inputs.iter().filter(|&&input| input != 0).count()).max().unwrap_or(0)
    }
}
