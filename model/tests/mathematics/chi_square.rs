//! Pearson's test of fit.

use statrs::distribution::{ChiSquared, ContinuousCDF};

/// Counts from the right distribution give a smaller p-value once in 100,000 seeds.
pub const PLAUSIBLE: f64 = 1e-5;
/// Controls have to miss by far more than that.
pub const ABSURD: f64 = 1e-12;

/// The chance that draws in proportion to `weights` would fit them as badly as `counts` do.
pub fn p_value(counts: &[u32], weights: &[f64]) -> f64 {
    assert_eq!(counts.len(), weights.len());
    let scale = f64::from(counts.iter().sum::<u32>()) / weights.iter().sum::<f64>();
    // The statistic follows its distribution only if rare outcomes are pooled.
    let mut cells = vec![(0.0, 0.0)];
    for (&count, weight) in counts.iter().zip(weights) {
        let seen = f64::from(count);
        let expected = weight * scale;
        if expected < 10.0 {
            cells[0] = (cells[0].0 + seen, cells[0].1 + expected);
        } else {
            cells.push((seen, expected));
        }
    }
    if cells[0].1 < 10.0 {
        let pool = cells.swap_remove(0);
        cells[0] = (cells[0].0 + pool.0, cells[0].1 + pool.1);
    }
    let statistic = cells.iter().map(|(seen, expected)| (seen - expected).powi(2) / expected).sum();
    ChiSquared::new((cells.len() - 1) as f64).unwrap().sf(statistic)
}
