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

/// The signals that the lists for both viewers name, all of which are in the waveform.
fn listed(desk: &Desk) -> Vec<String> {
    let waveform = wellen::simple::read(desk.path("run.vcd")).unwrap();
    let hierarchy = waveform.hierarchy();
    let all: Vec<_> = hierarchy.all_vars().map(|var| hierarchy[var].full_name(hierarchy)).collect();
    let surfer = desk.read("run.sucl");
    let gtkwave = desk.read("run.gtkw");
    let listed: Vec<_> = surfer.lines().filter_map(|line| line.strip_prefix("variable_add ")).collect();
    let traces = gtkwave.lines().filter(|line| line.starts_with(char::is_alphabetic));
    assert_eq!(listed, traces.map(|line| line.split('[').next().unwrap()).collect::<Vec<_>>());
    assert_eq!(listed.iter().find(|&&path| !all.iter().any(|other| other == path)), None);
    listed.into_iter().map(String::from).collect()
}

#[test]
fn a_list_that_the_user_saved_is_kept() {
    let desk = Desk::with("graph", graphs::torus(4, 4, 1));
    desk.write("run.gtkw", "mine");
    desk.json("verify graph --sweeps 2 --vcd run.vcd");
    desk.json("verify graph --sweeps 2 --vcd run.vcd --uart");
    assert_eq!(desk.read("run.gtkw"), "mine");
    assert!(desk.read("run.sucl").contains("variable_add lehr_board.rx\n"));
    desk.json("verify graph --sweeps 2 --vcd /dev/null");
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
        let listed = listed(&desk);
        for end in [".busy", ".schedule.beta", ".read_data", ".fabric.state_15.level"] {
            assert!(listed.iter().any(|path| path.ends_with(end)), "{engine} lists no {end}");
        }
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
