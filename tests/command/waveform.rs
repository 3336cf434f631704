//! Waveforms, as the reader of the Surfer viewer sees them.

use crate::graphs;
use crate::support::Desk;

/// Each value of the signal whose path ends so.
fn values(desk: &Desk, path: &str) -> Vec<String> {
    let mut waveform = wellen::simple::read(desk.path("run.vcd")).unwrap();
    let hierarchy = waveform.hierarchy();
    let variable = hierarchy.all_vars().find(|&var| hierarchy[var].full_name(hierarchy).ends_with(path));
    let id = hierarchy[variable.unwrap_or_else(|| panic!("no {path}"))].signal_ref();
    waveform.load_signals(&[id]);
    waveform.get_signal(id).unwrap().iter_changes().map(|(_, value)| value.to_string()).collect()
}

#[test]
fn every_simulator_shows_the_states_ending_in_the_solution() {
    let desk = Desk::with("graph", graphs::torus(4, 4, 1));
    for engine in ["sim", "icarus", "verilator"] {
        let result = desk.json(&format!("solve graph --engine {engine} --sweeps 20 --seed 1 --vcd run.vcd"));
        for unit in 0..16 {
            let levels = values(&desk, &format!(".fabric.state_{unit}.level"));
            assert_eq!(levels.last(), Some(&result["assignment"][unit].to_string()), "{engine}");
        }
        assert!(values(&desk, ".schedule.beta").len() > 20, "{engine}");
    }
}

#[test]
fn the_temperature_falls_from_hot_to_cold_and_then_to_zero() {
    let desk = Desk::with("graph", graphs::torus(4, 4, 1));
    desk.json("solve graph --engine sim --sweeps 4 --temp 4:1 --vcd run.vcd");
    let temperatures: Vec<f64> =
        values(&desk, ".temperature").iter().map(|value| value.parse().unwrap()).collect();
    assert!(temperatures.ends_with(&[4.0, 2.0, 1.0, 0.0]), "{temperatures:?}");
}
