//! Probe orders and the sharing of random sources.

use crate::nets::{Net, rng};
use lehr_model::plan::{Plan, UnitKind};
use rand::RngExt;
use rand::seq::SliceRandom;
use std::collections::HashSet;

fn proper_plan(net: &Net) -> Plan {
    let plan = net.plan(UnitKind::BOLTZMANN);
    let mut colour_of = vec![None; net.singles.len()];
    for (colour, members) in plan.colours.iter().enumerate() {
        for &unit in members {
            assert_eq!(colour_of[unit as usize].replace(colour), None, "unit {unit} is probed twice");
        }
        let slots: HashSet<_> = members.iter().map(|&unit| plan.slot_of[unit as usize]).collect();
        assert_eq!(slots.len(), members.len(), "units of one colour share a random source");
    }
    assert!(colour_of.iter().all(Option::is_some) && plan.colours.iter().all(|members| !members.is_empty()));
    assert!(net.pairs.iter().all(|&(i, j, cost)| cost == 0.0 || colour_of[i] != colour_of[j]));
    assert_eq!(Some(plan.slots()), plan.colours.iter().map(Vec::len).max());
    plan
}

#[test]
fn colourings_of_random_graphs_are_proper() {
    let mut rng = rng(1);
    for units in 1..80 {
        for density in [0.0, 0.03, 0.1, 0.5, 1.0] {
            let plan = proper_plan(&Net::random(&mut rng, units, density, 100));
            assert!((0..units).any(|unit| plan.colours.len() <= plan.network.degree(unit) + 1));
        }
    }
}

#[test]
fn an_even_torus_gets_two_equal_colours_however_it_is_numbered() {
    let mut rng = rng(2);
    for (rows, columns) in [(4, 4), (6, 10), (8, 100), (100, 8), (20, 40), (4, 200)] {
        let mut net = Net::torus(rows, columns, || if rng.random() { 1.0 } else { -1.0 });
        for _ in 0..5 {
            let sizes: Vec<_> = proper_plan(&net).colours.iter().map(Vec::len).collect();
            assert_eq!(sizes, [rows * columns / 2; 2]);
            let mut numbers: Vec<_> = (0..rows * columns).collect();
            numbers.shuffle(&mut rng);
            net.pairs.iter_mut().for_each(|(i, j, _)| (*i, *j) = (numbers[*i], numbers[*j]));
            net.pairs.shuffle(&mut rng);
        }
    }
}

#[test]
fn an_odd_torus_needs_a_third_colour() {
    assert!(proper_plan(&Net::torus(5, 8, || 1.0)).colours.len() > 2);
}
