//! The states of a batch of two-state units, apart from any engine.

/// A bit for each unit of each run.
#[derive(Clone, Debug)]
pub struct States {
    pub runs: u32,
    /// Run `k` is bit `k % 64` of `words[k / 64][unit]`. The bits past the last run may be anything.
    pub(crate) words: Vec<Vec<u64>>,
}

impl FromIterator<Vec<u32>> for States {
    /// From the levels of each run.
    fn from_iter<Runs: IntoIterator<Item = Vec<u32>>>(runs: Runs) -> Self {
        let mut states = Self { runs: 0, words: Vec::new() };
        runs.into_iter().for_each(|levels| states.push(&levels));
        states
    }
}

impl States {
    fn push(&mut self, levels: &[u32]) {
        let word = self.runs as usize / 64;
        let bit = self.runs % 64;
        self.words.resize_with(word + 1, || vec![0; levels.len()]);
        self.words[word].iter_mut().zip(levels).for_each(|(on, &level)| *on |= u64::from(level) << bit);
        self.runs += 1;
    }

    pub fn levels(&self, run: u32) -> Vec<u32> {
        self.words[run as usize / 64].iter().map(|on| (on >> (run % 64) & 1) as u32).collect()
    }

    /// Exchanges the runs whose bits are set in `chosen` with the same runs of `other`.
    pub(crate) fn exchange(&mut self, other: &mut Self, chosen: &[u64]) {
        for ((ours, theirs), chosen) in self.words.iter_mut().zip(&mut other.words).zip(chosen) {
            for (ours, theirs) in ours.iter_mut().zip(theirs) {
                let differing = (*ours ^ *theirs) & chosen;
                *ours ^= differing;
                *theirs ^= differing;
            }
        }
    }
}
