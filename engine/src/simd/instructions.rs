//! The sets of vector instructions that the fast engines can use. They never change a bit.

use fearless_simd::{Level, Simd};
use std::fmt;

const VARIABLE: &str = "LEHR_INSTRUCTIONS";

/// A set that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct Instructions {
    name: &'static str,
    level: Level,
}

impl Instructions {
    /// All that this processor has, the best first.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let sets = [
            ("avx512", best.as_avx512().map(Simd::level)),
            ("avx2", best.as_avx2().map(Simd::level)),
            ("sse4.2", best.as_sse4_2().map(Simd::level)),
            ("sse2", Some(Level::baseline())),
        ];
        #[cfg(target_arch = "aarch64")]
        let sets = [("neon", best.as_neon().map(Simd::level).or(Some(best)))];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
        let sets = [("portable", Some(best))];
        sets.into_iter().filter_map(|(name, level)| Some(Self { name, level: level? })).collect()
    }

    pub fn best() -> Self {
        Self::available()[0]
    }

    /// The set that the environment names, or else the best.
    pub fn chosen() -> Result<Self, String> {
        let Some(name) = std::env::var_os(VARIABLE).filter(|name| !name.is_empty()) else {
            return Ok(Self::best());
        };
        let sets = Self::available();
        sets.iter().copied().find(|set| name.eq_ignore_ascii_case(set.name)).ok_or_else(|| {
            let names: Vec<_> = sets.iter().map(|set| set.name).collect();
            format!("{VARIABLE} is {name:?}, and this processor has {}", names.join(", "))
        })
    }

    pub(crate) fn has_256_bits(self) -> bool {
        matches!(self.name, "avx512" | "avx2")
    }

    pub fn has_512_bits(self) -> bool {
        self.name == "avx512"
    }

    pub fn level(self) -> Level {
        self.level
    }
}

impl fmt::Display for Instructions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
