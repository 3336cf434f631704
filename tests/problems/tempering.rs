//! Parallel tempering against enumeration.

use crate::exact::{kaufman, torus};
use crate::models::{Model, read};
use crate::statistics::{errors_off, summaries};
use crate::support::Desk;

/// A complete ferromagnet in a field. A chain that falls against the field never climbs out.
fn two_wells() -> Model {
    let mut model = Model::random(7, 12, true).scaled(0.2);
    model.pairs.iter_mut().for_each(|pair| pair.2 -= 1.0);
    model.linear.iter_mut().for_each(|field| *field -= 0.1);
    model
}

#[test]
fn tempering_matches_enumeration_where_plain_chains_stick_and_are_warned_of() {
    let model = two_wells();
    let temp = 2.0;
    let desk = Desk::with("model", model.bqm());
    let sample = |options: &str| {
        desk.lehr(&format!("sample model --runs 32 --samples 3000 --summary --json {options}"))
    };
    let plain = sample("--temp 2").fails(0, &["warning: the chains disagree at T = 2 "]).json();
    let stuck = &plain["summary"][0];
    assert!(
        read::<f64>(&stuck["r_hat"]) > 1.1 && read::<f64>(&stuck["effective_samples"]) < 100.0,
        "{stuck}"
    );
    assert!(read::<f64>(&stuck["energy"]) > model.mean_energy(temp) + 0.3, "{stuck}");
    assert_eq!(
        sample("--temp 2 --tempering").exits(0).err,
        "",
        "jumps between wells are no bias of the table"
    );
    for ladder in ["--temp 2", "--temps 2,4,6,8,10,13"] {
        let outcome = sample(&format!("{ladder} --tempering --prob-bits 16")).exits(0);
        let result = outcome.json();
        assert_eq!(outcome.err, "");
        assert!(result["summary"][0]["temp"] == temp && summaries(&result).count() > 2);
        for (temp, at) in summaries(&result) {
            let size = model.mean(temp, |_| true, Model::magnetisation);
            let offs =
                [errors_off(at, "energy", model.mean_energy(temp)), errors_off(at, "magnetisation", size)];
            println!("{ladder}: {offs:.2?} error bars off: {at}");
            assert!(
                offs.iter().all(|off| off.abs() < 3.5) && (0.2..1.0).contains(&read::<f64>(&at["swap_rate"]))
            );
        }
        assert!(read::<f64>(&result["summary"][0]["energy_error"]) < 0.02);
        let first = model.mean(temp, |_| true, |values| values[0]);
        assert!((read::<f64>(&result["mean"][0]) - first).abs() < 0.02, "the wells have their right shares");
    }
}

#[test]
fn it_keeps_clamps_and_serves_a_maximised_qubo_far_below_its_gaps() {
    let model = Model::random(9, 10, false);
    let desk = Desk::with("model", model.bqm());
    let negated = model.clone().scaled(-1.0);
    let result = desk.json(
        "sample model --maximize --clamp v1=0 --temp 1e-6 --tempering --runs 40 --samples 500 --prob-bits 16",
    );
    let best = model.best(-1.0, |values| values[1] == 0.0);
    assert!(read::<Vec<Vec<f64>>>(&result["samples"]).iter().all(|row| *row == best));
    for (temp, at) in summaries(&result).skip(1) {
        let exact = negated.mean(temp, |values| values[1] == 0.0, |values| model.value(values));
        assert!(errors_off(at, "energy", exact).abs() < 3.5, "{exact}: {at}");
    }
}

#[test]
fn the_chosen_ladder_crosses_a_phase_transition_with_even_swap_rates() {
    let desk = Desk::with("torus", torus(16).bqm());
    let result = desk.json("sample torus --temp 1.4999999 --tempering --runs 256 --samples 300 --burn-in 3000 --prob-bits 16 --summary");
    assert!(summaries(&result).any(|(temp, _)| temp > 2.5));
    for (temp, at) in summaries(&result) {
        assert!((0.3..0.7).contains(&read::<f64>(&at["swap_rate"])), "{at}");
        assert!(errors_off(at, "energy", kaufman(16, temp)).abs() < 3.5, "{at}");
    }
}
