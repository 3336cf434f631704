//! One loadable core against the golden model, with one set of weights after another.

use crate::golden::{anneal, assert_matches, jumpy, open_driver, simulated_core};
use crate::plans::UNIT_KINDS;
use lehr_firmware_host::cores::spatial::{loadable_capacity, read_graph};
use lehr_firmware_host::{DriverError, Identity};
use lehr_hdl::cores::spatial::{Form, Shape};
use lehr_model::energy::Energy;
use lehr_model::loadable::{Capacity, CapacityError};
use lehr_model::plan::{Plan, PlanOptions, UnitKind};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A ring whose units are each linked to the next `reach`, and one more unit with no link.
#[derive(Clone, Copy, Debug)]
struct Ring {
    units: u32,
    reach: u32,
    options: PlanOptions,
}

impl Ring {
    fn new(units: u32, reach: u32, unit: UnitKind, weight_bits: u32) -> Self {
        let mut options = PlanOptions::default();
        options.unit = unit;
        options.weight_bits = Some(weight_bits);
        options.loadable = true;
        Self { units, reach, options }
    }

    /// A link whose weight is None is left out.
    fn plan(self, mut weight: impl FnMut() -> Option<i32>) -> Plan {
        let mut energy = Energy::new(self.units as usize + 1);
        for (unit, reach) in (0..self.units).flat_map(|unit| (1..=self.reach).map(move |reach| (unit, reach)))
        {
            weight().inspect(|&cost| energy.add_spin_pair(unit, (unit + reach) % self.units, cost.into()));
        }
        (0..self.units).for_each(|unit| energy.add_spin(unit, weight().unwrap_or(0).into()));
        // No common factor is left to divide out.
        energy.add_spin(self.units, 1.0);
        Plan::new(energy, self.options).unwrap()
    }
}

/// Returns the form of the core.
fn assert_takes_any_weights(ring: Ring) -> Form {
    let built = ring.plan(|| Some(0));
    let top = (1 << (ring.options.weight_bits.unwrap() - 1)) - 1;
    let mut bus = simulated_core(&built);
    let capacity = loadable_capacity(&Identity::read(&mut bus).unwrap()).unwrap().unwrap();
    let graph = read_graph(&mut bus, capacity).unwrap();
    assert_eq!((Some(capacity), Some(&graph)), (Capacity::of(&built), built.graph.as_ref()));
    let mut random = ChaCha8Rng::seed_from_u64(4);
    let diluted = ring.plan(|| random.random_bool(0.6).then(|| random.random_range(-top..=top)));
    for (weights, plan) in [
        ("random", ring.plan(|| Some(random.random_range(-top..=top)))),
        ("diluted", diluted.on_graph(graph)),
        ("highest", ring.plan(|| Some(top))),
        ("lowest", ring.plan(|| Some(-top))),
        ("zero", built.clone()),
    ] {
        let case = format!("{weights} weights on {ring:?}");
        assert_matches(&case, &mut bus, &plan, &anneal(&plan, 6));
        assert_matches(&case, &mut bus, &plan, &jumpy(&plan, 9));
    }
    Shape::of(&built).form
}

#[test]
fn each_form_takes_any_weights() {
    let forms = [(40, 3, 2), (9, 2, 3), (15, 7, 2), (9, 3, 4), (9, 1, 7), (7, 2, 9), (5, 1, 16)].map(
        |(units, reach, bits)| assert_takes_any_weights(Ring::new(units, reach, UnitKind::BOLTZMANN, bits)),
    );
    use Form::{SharedBeta, Summing, ThresholdRam};
    assert!(
        matches!(
            forms,
            [Summing(_), Summing(_), Summing(_), ThresholdRam(49), ThresholdRam(189), SharedBeta, SharedBeta]
        ),
        "{forms:?}"
    );
}

#[test]
fn each_kind_of_unit_takes_any_weights() {
    for (unit, bits) in UNIT_KINDS.into_iter().flat_map(|unit| [(unit, 2), (unit, 6)]) {
        assert_takes_any_weights(Ring::new(7, 2, unit, bits));
    }
}

/// Weights then pass through tiers of relays.
#[test]
fn a_large_fabric_takes_any_weights() {
    for bits in [2, 5] {
        assert_takes_any_weights(Ring::new(420, 1, UnitKind::BOLTZMANN, bits));
    }
}

#[test]
fn the_driver_refuses_what_the_core_cannot_hold() {
    let ring = Ring::new(7, 2, UnitKind::BOLTZMANN, 3);
    let mut bus = simulated_core(&ring.plan(|| Some(1)));
    let mut refusal = |ring: Ring, weight| match open_driver(&mut bus, &ring.plan(|| Some(weight))) {
        Err(DriverError::TooLarge(error)) => Some(error),
        other => other.map(|_| None).unwrap(),
    };
    let wider = Ring::new(7, 2, UnitKind::BOLTZMANN, 32);
    assert_eq!(refusal(wider, 3), None);
    assert_eq!(
        refusal(wider, -4),
        Some(CapacityError::TooWide { what: "weights", needed: 4, held: 3 }.to_string())
    );
    assert_eq!(
        refusal(Ring { units: 8, ..ring }, 1),
        Some(CapacityError::Units { needed: 9, held: 8 }.to_string())
    );
    assert_eq!(refusal(Ring { reach: 3, ..ring }, 1), Some(CapacityError::Graph.to_string()));
    let asked = UnitKind::Hopfield;
    let held = UnitKind::BOLTZMANN;
    assert_eq!(refusal(Ring::new(7, 2, asked, 3), 1), Some(CapacityError::Unit { asked, held }.to_string()));
}
