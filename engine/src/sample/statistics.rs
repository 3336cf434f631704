//! The mean of a quantity over several chains, with an error that allows for autocorrelation.
//!
//! Each chain is cut into a fixed number of blocks, of which only the moments are kept. The variance of the mean
//! is the sum of the blocks' autocovariances about the mean of all chains, as far as Geyer's initial monotone
//! sequence goes. Chains that disagree are correlated at every lag, so their error is that of their spread.

/// All chains together have about so many blocks, and each has at least two.
const BLOCKS: u32 = 1024;
const MOST_BLOCKS_A_CHAIN: u32 = 256;
/// Values closer than this share of their size differ by the rounding of their sums alone.
const NOISE: f64 = 1e-12;
/// Stands for the infinite R-hat of chains that never move and do not agree.
const HIGHEST_R_HAT: f64 = 1000.0;

/// The count, mean and spread of some values.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    count: f64,
    pub mean: f64,
    /// The sum of the squares of their distances from the mean.
    squares: f64,
}

impl Moments {
    fn one(value: f64) -> Self {
        Self { count: 1.0, mean: value, squares: 0.0 }
    }

    #[inline]
    fn with(self, other: Self) -> Self {
        let count = self.count + other.count;
        let step = other.mean - self.mean;
        let share = other.count / count.max(1.0);
        let squares = self.squares + other.squares + step * step * self.count * share;
        Self { count, mean: self.mean + step * share, squares }
    }

    fn of(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().fold(Self::default(), Self::with)
    }

    pub fn of_values(values: impl IntoIterator<Item = f64>) -> Self {
        Self::of(values.into_iter().map(Self::one))
    }

    #[inline]
    pub fn add(&mut self, value: f64) {
        *self = self.with(Self::one(value));
    }

    pub fn variance(self) -> f64 {
        let variance = self.squares / (self.count - 1.0).max(1.0);
        if variance.sqrt() > NOISE * self.mean.abs() { variance } else { 0.0 }
    }
}

/// One quantity along some chains. Its memory does not grow with their length.
#[derive(Clone, Debug)]
pub struct Series {
    samples: u32,
    blocks_a_chain: usize,
    /// Chain after chain.
    blocks: Vec<Moments>,
}

/// What the chains say of a quantity.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// The values that went into it.
    pub count: u64,
    pub mean: f64,
    pub variance: f64,
    /// Within the halves of the chains, which leaves out what comes of their disagreement.
    pub variance_within: f64,
    /// The standard error of the mean. None for too few values.
    pub error: Option<f64>,
    /// How many independent values would give the same error.
    pub effective_samples: Option<f64>,
    /// Gelman and Rubin's ratio of the spread of all values to the spread within each half of a chain.
    pub r_hat: Option<f64>,
    /// The R-hat that independent values would seldom pass.
    pub r_hat_by_chance: f64,
    /// The mean of the second halves of the chains, less that of the first.
    pub drift: f64,
}

impl Series {
    /// For `chains` chains of so many samples each. Once all are joined, they count as `independent` ones.
    pub fn new(chains: usize, independent: u32, samples: u32) -> Self {
        let blocks = (BLOCKS / independent).min(MOST_BLOCKS_A_CHAIN).min(samples);
        let blocks_a_chain = (blocks & !1).max(2) as usize;
        Self { samples, blocks_a_chain, blocks: vec![Moments::default(); chains * blocks_a_chain] }
    }

    /// The block of a chain into which a sample falls.
    pub fn block_of(&self, sample: u32) -> usize {
        (u64::from(sample) * self.blocks_a_chain as u64 / u64::from(self.samples)) as usize
    }

    #[inline]
    pub fn add(&mut self, chain: usize, block: usize, value: f64) {
        self.blocks[chain * self.blocks_a_chain + block].add(value);
    }

    /// Adds the chains of another.
    pub fn join(&mut self, other: Self) {
        self.blocks.extend(other.blocks);
    }

    /// As [`Self::estimate`], where consecutive chains share their noise and so are not independent. The first chain
    /// is so many places into a group of `group_chains`, and the error counts each group as one chain.
    pub fn estimate_in_groups(&self, first_place: usize, group_chains: usize) -> Option<Estimate> {
        let mut groups = Self { blocks: Vec::new(), ..*self };
        for (place, chain) in (first_place..).zip(self.blocks.chunks(self.blocks_a_chain)) {
            let group = place / group_chains * self.blocks_a_chain;
            groups.blocks.resize(group + self.blocks_a_chain, Moments::default());
            groups.blocks[group..]
                .iter_mut()
                .zip(chain)
                .for_each(|(pooled, &block)| *pooled = pooled.with(block));
        }
        // Pooling hides chains of one group that disagree, so the larger error counts.
        let (apart, pooled) = self.estimate().zip(groups.estimate())?;
        let Estimate { error, effective_samples, .. } =
            if pooled.error > apart.error { pooled } else { apart };
        Some(Estimate { error, effective_samples, ..apart })
    }

    /// None without a value.
    pub fn estimate(&self) -> Option<Estimate> {
        let halves: Vec<_> = self
            .blocks
            .chunks(self.blocks_a_chain / 2)
            .map(|half| Moments::of(half.iter().copied()))
            .collect();
        let all = Some(Moments::of(halves.iter().copied())).filter(|all| all.count > 0.0)?;
        let [first, second] = [0, 1].map(|half| Moments::of(halves.iter().copied().skip(half).step_by(2)));
        let chains = halves.chunks(2).filter(|both| both[0].count + both[1].count > 0.0).count();
        let effective_samples = match all.variance() {
            _ if self.blocks.iter().filter(|block| block.count > 0.0).count() < 2 => None,
            // A chain that never moves is one sample.
            0.0 => Some(chains as f64),
            variance => Some(variance / self.variance_of_mean(all).max(variance / all.count)),
        };
        let halves: Vec<_> = halves.into_iter().filter(|half| half.count > 1.0).collect();
        let parts = halves.len() as f64;
        let length = all.count / halves.len() as f64;
        Some(Estimate {
            count: all.count as u64,
            mean: all.mean,
            variance: all.variance(),
            variance_within: if parts > 0.0 { mean_of(&halves, Moments::variance) } else { all.variance() },
            error: effective_samples.map(|samples| (all.variance() / samples).sqrt()),
            effective_samples,
            r_hat: (parts > 1.0).then(|| r_hat(&halves)),
            // Six standard deviations of the ratio of the two variances.
            r_hat_by_chance: (1.0 + 6.0 * (2.0 / (parts - 1.0)).sqrt() / length).sqrt(),
            drift: if first.count * second.count > 0.0 { second.mean - first.mean } else { 0.0 },
        })
    }

    fn variance_of_mean(&self, all: Moments) -> f64 {
        // Over all pairs of blocks so far apart: the product of their shares of the mean's error, and of its weight.
        let at_lag = |lag: usize| {
            let pairs =
                self.blocks.chunks(self.blocks_a_chain).flat_map(|chain| chain.iter().zip(&chain[lag..]));
            pairs.fold([0.0; 2], |[covariance, weight], (one, other)| {
                let share = one.count / all.count * other.count / all.count;
                [covariance + share * (one.mean - all.mean) * (other.mean - all.mean), weight + share]
            })
        };
        let [mut covariance, mut weight] = at_lag(0).map(|sum| -sum);
        let mut last = f64::INFINITY;
        for lag in (0..self.blocks_a_chain).step_by(2) {
            let even = at_lag(lag);
            let odd = at_lag(lag + 1);
            last = last.min(even[0] + odd[0]);
            if last <= 0.0 {
                break;
            }
            covariance += 2.0 * last;
            weight += 2.0 * (even[1] + odd[1]);
        }
        // The mean is itself an estimate, which hides this share of the covariance. No chain hides more than half,
        // unless it is too short to tell.
        covariance / (1.0 - weight.min(0.5))
    }
}

fn mean_of(halves: &[Moments], of: fn(Moments) -> f64) -> f64 {
    halves.iter().copied().map(of).sum::<f64>() / halves.len() as f64
}

fn r_hat(halves: &[Moments]) -> f64 {
    let within = mean_of(halves, Moments::variance);
    let length = mean_of(halves, |half| half.count);
    let between = Moments::of_values(halves.iter().map(|half| half.mean)).variance();
    match (within, between) {
        (0.0, 0.0) => 1.0,
        _ => ((length - 1.0) / length + between / within).sqrt().min(HIGHEST_R_HAT),
    }
}
