//! Replicas, and batches that the core scores, against the golden model.

use crate::golden::{anneal, assert_matches, open_driver, port_of};
use crate::plans::{every_plan, plan, plan_of_each_form, torus};
use lehr_engine::Replicas;
use lehr_firmware_host::Bus;
use lehr_hdl::cores::spatial::{SpatialCore, SpatialOptions};
use lehr_model::golden::Golden;
use lehr_model::plan::{Plan, UnitKind};
use lehr_model::recipe::Recipe;
use lehr_model::registers as map;
use lehr_model::score::score;
use lehr_sim::PortBus;
use std::ops::Range;

fn simulated(plan: &Plan, replicas: usize, scoring: bool) -> PortBus {
    let core = SpatialCore::with(plan, SpatialOptions { replicas, scoring, lfsr_rams: 0 });
    port_of(&core)
}

/// Ends hot, so that runs differ in their scores.
fn unfinished(plan: &Plan) -> Recipe {
    let mut recipe = anneal(plan, 8);
    recipe.steps.truncate(1);
    recipe
}

pub fn assert_scores(case: &str, bus: &mut dyn Bus, plan: &Plan, runs: Range<u32>) {
    let recipe = unfinished(plan);
    let mut driver = open_driver(bus, plan).unwrap();
    let mut batch = driver.begin_batch(&recipe, runs.clone()).unwrap();
    let mut scores = Vec::new();
    while !batch.is_done() {
        scores.extend(driver.collect(&mut batch, 1000).unwrap().into_iter().map(u64::from));
    }
    let golden = runs.map(|run| score(&plan.network, &plan.round(&Golden::finish(plan, &recipe, run))));
    assert_eq!(scores, golden.collect::<Vec<_>>(), "{case}");
}

#[test]
fn every_graph_and_unit_is_scored() {
    for (case, plan) in every_plan(8) {
        for replicas in [1, 3] {
            assert_scores(&case, &mut simulated(&plan, replicas, true), &plan, 0xFFFE..0x1_0005);
        }
    }
}

#[test]
fn a_fabric_with_deep_broadcasts_is_scored_and_matches() {
    let plan = plan(torus(28, 20), UnitKind::BOLTZMANN, 8);
    let mut bus = simulated(&plan, 2, true);
    assert_scores("a large torus", &mut bus, &plan, 0..5);
    assert_matches("a large torus", &mut bus, &plan, &anneal(&plan, 30));
}

#[test]
fn a_batch_fills_the_memory_of_scores_and_no_more() {
    let [plan, ..] = plan_of_each_form();
    let mut bus = simulated(&plan, 8, true);
    assert_scores("a full batch", &mut bus, &plan, 0..map::SCORE.words);
    let scores = bus.read(map::SCORE.address, 8).unwrap();
    open_driver(&mut bus, &plan).unwrap().begin_batch(&unfinished(&plan), 0..5000).unwrap();
    bus.wait(200_000).unwrap();
    assert_eq!(bus.read(map::STATUS.address, 1).unwrap(), [0]);
    assert_eq!(bus.read(map::SCORED.address, 1).unwrap(), [map::SCORE.words]);
    assert_eq!(bus.read(map::SCORE.address, 8).unwrap(), scores);
}

#[test]
fn a_batch_keeps_the_registers_readable_and_can_be_abandoned_in_any_cycle() {
    let [plan, ..] = plan_of_each_form();
    let mut bus = simulated(&plan, 2, true);
    let recipe = unfinished(&plan);
    for cycles in 0..400 {
        open_driver(&mut bus, &plan).unwrap().begin_batch(&recipe, 0..100).unwrap();
        bus.wait(cycles).unwrap();
        assert_eq!(bus.read(map::STATUS.address, 2).unwrap(), [map::STATUS_BUSY, recipe.seed as u32]);
        assert_matches(&format!("after {cycles} cycles of a batch"), &mut bus, &plan, &recipe);
        assert_eq!(bus.read(map::SCORED.address, 1).unwrap(), [0]);
    }
}

#[test]
fn each_replica_makes_its_own_run_from_the_same_start_and_clamps() {
    for (plan, scoring) in plan_of_each_form().into_iter().zip([true, false, true, false]) {
        let mut bus = simulated(&plan, 5, scoring);
        let mut driver = open_driver(&mut bus, &plan).unwrap();
        assert_eq!(driver.core.replicas(), 5);
        let free = unfinished(&plan);
        let held = Recipe { starts: vec![vec![1; plan.units()]], clamps: vec![(2, 0)], ..free.clone() };
        assert_eq!(driver.batch_limit(&free).unwrap(), if scoring { 1020 } else { 0 });
        assert_eq!(driver.batch_limit(&held).unwrap(), 0);
        for recipe in [free, held] {
            driver.begin(&recipe, 0x7FFF_FFFE..0x8000_0003).unwrap();
            driver.sweep(u64::MAX).unwrap();
            for replica in [3, 0, 4, 1, 2] {
                assert_eq!(
                    driver.levels(replica).unwrap(),
                    Golden::finish(&plan, &recipe, 0x7FFF_FFFE + replica)
                );
            }
        }
        drop(driver);
        for missing in [5, 8] {
            bus.write(map::REPLICA.address, &[missing]).unwrap();
            assert_eq!(bus.read(map::STATE.address, 1).unwrap(), [0]);
        }
    }
}
