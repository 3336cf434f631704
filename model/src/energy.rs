//! The real-valued energy of a net of two-state units.

/// `E = -sum J_ij s_i s_j - sum h_i s_i` over spins of -1 and +1, up to a constant.
///
/// Every problem is brought to this one form, so it anneals alike however it was written down.
#[derive(Clone, Debug, Default)]
pub struct Energy {
    couplings: Vec<Coupling>,
    fields: Vec<f64>,
}

/// `J` of one pair of units, the lower-numbered first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coupling {
    pub pair: (u32, u32),
    pub strength: f64,
}

impl Energy {
    pub fn new(units: usize) -> Self {
        Self { couplings: Vec::new(), fields: vec![0.0; units] }
    }

    /// Adds `cost * s_i`.
    pub fn add_spin(&mut self, i: u32, cost: f64) {
        self.fields[i as usize] -= cost;
    }

    /// Adds `cost * s_i * s_j`. The square of a spin is a constant.
    pub fn add_spin_pair(&mut self, i: u32, j: u32, cost: f64) {
        if i != j {
            self.couplings.push(Coupling { pair: (i.min(j), i.max(j)), strength: -cost });
        }
    }

    /// The couplings, sorted by pair with repeats added up and zeros dropped, and the fields.
    pub fn into_terms(mut self) -> (Vec<Coupling>, Vec<f64>) {
        self.couplings.sort_by_key(|coupling| coupling.pair);
        self.couplings.dedup_by(|repeat, kept| {
            let same = repeat.pair == kept.pair;
            if same {
                kept.strength += repeat.strength;
            }
            same
        });
        self.couplings.retain(|coupling| coupling.strength != 0.0);
        (self.couplings, self.fields)
    }
}
