//! The array core through the command.

use crate::graphs;
use crate::support::{Desk, objectives};
use serde_json::Value;

const BOARDS: [&str; 5] = ["icebreaker", "hx8k-breakout", "ulx3s-85f", "ulx3s-25f", "tangnano9k"];

/// A hub with so many leaves, of both signs.
fn star(leaves: usize) -> String {
    let edges: String =
        (0..leaves).map(|leaf| format!("1 {} {}\n", leaf + 2, [1, -1, 1][leaf % 3])).collect();
    format!("{} {leaves}\n{edges}", leaves + 1)
}

/// Spins with fields and with weights of up to 31 bits, a hub, a unit with a field alone, and one with nothing.
pub fn awkward() -> String {
    let weights = [2_147_483_647, -1_431_655_765, 3, 7_000_001, -1, 715_827_883, 96];
    let hub = (1..8).map(|leaf| format!("0 {leaf} {}\n", weights[leaf - 1]));
    let ring = (1..7).map(|unit| format!("{unit} {} {}\n", unit + 1, -weights[unit] / 3 + 1));
    let fields = [(0, -900_000_007), (3, 5), (7, 123_456_789), (9, -400_000_000)];
    let fields = fields.map(|(unit, field)| format!("{unit} {unit} {field}\n"));
    format!("# vartype=SPIN\n8 8 0\n{}", hub.chain(ring).chain(fields).collect::<String>())
}

fn array_of(fit: &Value) -> &Value {
    fit["cores"]
        .as_array()
        .unwrap()
        .iter()
        .find(|core| core["core"] == "array")
        .unwrap_or_else(|| panic!("{fit}"))
}

#[track_caller]
fn gives_the_runs_of_software(desk: &Desk, job: &str, core: &str) {
    let software = desk.json(&format!("solve {job} --noise shared"));
    let hardware = desk.json(&format!("solve {job} --engine sim --core array {core}"));
    assert_eq!(objectives(&hardware), objectives(&software), "{job} {core}");
    assert_eq!(hardware["runs"], software["runs"], "{job} {core}");
    assert_eq!((&hardware["assignment"], &hardware["noise"]), (&software["assignment"], &"shared".into()));
}

#[test]
fn runs_and_their_scores_are_those_of_the_software_engine() {
    let desk = Desk::with("torus", graphs::torus(6, 5, 1));
    desk.write("weighted", graphs::random(14, 0.5, -500..=500, 1));
    desk.write("awkward.coo", awkward());
    desk.write("star", star(300));
    desk.write("lone", graphs::ONE_VERTEX);
    desk.write("formula.cnf", "p cnf 4 3\n1 -2 3 0\n-1 2 4 0\n2 -3 -4 0\n");
    for file in ["torus", "weighted", "awkward.coo", "star", "lone", "formula.cnf --encoding pairwise"] {
        gives_the_runs_of_software(&desk, &format!("{file} --sweeps 6 --runs 70 --first-run 245"), "");
    }
    gives_the_runs_of_software(&desk, "awkward.coo --sweeps 5 --runs 40 --clamp 0=-1 --clamp 9=1", "");
    gives_the_runs_of_software(&desk, "torus --sweeps 700 --runs 3 --first-run 4294967290", "--replicas 128");
    // Two groups, whose first batch starts within a group and whose last ends within one.
    gives_the_runs_of_software(&desk, "weighted --sweeps 4 --runs 700 --first-run 65500", "--replicas 512");
    for board in BOARDS {
        gives_the_runs_of_software(&desk, "weighted --sweeps 2 --runs 300", &format!("--board {board}"));
    }
}

#[test]
fn both_rules_and_generations_give_the_runs_of_the_software_engine() {
    let desk = Desk::with("torus", graphs::torus(12, 9, 1));
    desk.write("weighted", graphs::random(14, 0.5, -500..=500, 1));
    desk.write("awkward.coo", awkward());
    desk.write("star", star(300));
    desk.write("lone", graphs::ONE_VERTEX);
    desk.write("start.json", desk.json("solve torus --sweeps 1").to_string());
    for method in ["--rule metropolis", "--generations 5", "--rule metropolis --generations 5"] {
        for file in ["torus", "weighted", "awkward.coo", "star", "lone"] {
            let job = format!("{file} {method} --sweeps 6 --runs 70 --first-run 245 --all");
            gives_the_runs_of_software(&desk, &job, "");
        }
        for (job, core) in [
            ("awkward.coo --sweeps 5 --runs 40 --clamp 0=-1 --clamp 9=1", ""),
            ("torus --sweeps 4 --runs 40 --start start.json --clamp 7=1", "--board hx8k-breakout"),
            ("weighted --sweeps 4 --runs 700 --first-run 65500", "--replicas 512"),
            ("torus --sweeps 2 --runs 300", "--board ulx3s-25f"),
        ] {
            gives_the_runs_of_software(&desk, &format!("{job} {method}"), core);
        }
    }
}

#[test]
fn a_generation_costs_at_most_six_sweeps_beyond_its_anneal() {
    let desk = Desk::with("torus", graphs::torus(20, 20, 1));
    desk.write("sparse", graphs::random(200, 0.06, -1..=1, 1));
    desk.write("weighted", graphs::random(60, 0.2, -5000..=5000, 1));
    for file in ["torus", "sparse", "weighted"] {
        for rule in ["boltzmann", "metropolis"] {
            let cycles = |options: &str| {
                let job = format!("{file} --rule {rule} --temp 1 --runs 32 {options}");
                let core = "--engine sim --core array --board ulx3s-25f --replicas 32";
                desk.json(&format!("solve {job} {core}"))["cycles"].as_f64().unwrap()
            };
            let sweep = (cycles("--sweeps 20") - cycles("--sweeps 10")) / 10.0;
            let [one, two] = [1, 2].map(|count| cycles(&format!("--sweeps 3 --generations {count}")));
            let beyond = (two - one) / sweep - 1.0;
            assert!((2.0..=6.0).contains(&beyond), "{file}, {rule}: {beyond}");
        }
    }
}

#[test]
fn more_units_take_the_place_of_lanes() {
    let desk = Desk::with("2000", graphs::torus(50, 40, 1));
    desk.write("5000", graphs::torus(100, 50, 1));
    let sizes = |units: &str| {
        desk.json(&format!("verilog --core array --board ulx3s-85f {units} --out out"));
        let manifest: Value = serde_json::from_str(&desk.read("out/lehr.json")).unwrap();
        ["replicas", "rows"].map(|key| manifest["core"]["array"]["capacity"][key].as_u64().unwrap())
    };
    assert_eq!(["", "--units 2000", "--units 5000"].map(sizes), [[1024, 512], [512, 1024], [256, 2048]]);
    let core = "--board ulx3s-85f --replicas 32";
    gives_the_runs_of_software(
        &desk,
        "2000 --generations 1 --sweeps 2 --runs 32",
        &format!("{core} --units 2000"),
    );
    gives_the_runs_of_software(&desk, "5000 --sweeps 2 --runs 32", &format!("{core} --units 5000"));
    let without_copies = format!("solve 2000 --generations 1 --sweeps 2 --engine sim --core array {core}");
    desk.lehr(&without_copies).fails(2, &["kept copies", "--units 2000"]);
    desk.lehr("verilog --core array --units 0 --out out").fails(2, &["1 to 65532 units"]);
    desk.lehr("verilog --core array --board icebreaker --units 50000 --out out").fails(1, &["block RAMs"]);
    desk.lehr("verilog 2000 --units 2000 --out out").fails(2, &["--units", "--core array"]);
}

#[test]
fn a_warm_start_reaches_every_lane() {
    let desk = Desk::with("graph", graphs::random(20, 0.3, -9..=9, 2));
    desk.write("start.json", desk.json("solve graph --sweeps 1").to_string());
    gives_the_runs_of_software(
        &desk,
        "graph --start start.json --sweeps 3 --runs 50 --first-run 9 --all",
        "",
    );
}

#[test]
fn every_temperature_gives_the_golden_states() {
    let desk = Desk::with("graph", graphs::random(12, 0.6, -3000..=3000, 3));
    let ladder: String = (-6..24).rev().map(|power| format!("{}\n", 5f64.powi(power))).collect();
    desk.write("ladder", ladder + "0\n");
    for core in ["", "--board icebreaker", "--board ulx3s-25f", "--board icebreaker --rule metropolis"] {
        assert_eq!(
            desk.json(&format!("verify graph --core array --schedule ladder --runs 32 {core}"))["match"],
            true
        );
    }
}

#[test]
fn icarus_and_verilator_give_the_golden_states() {
    let desk = Desk::with("awkward.coo", awkward());
    for engine in ["icarus", "verilator"] {
        for rule in ["boltzmann", "metropolis"] {
            let job =
                format!("--rule {rule} --sweeps 3 --generations 2 --runs 20 --first-run 250 --clamp 2=1");
            assert_eq!(
                desk.json(&format!("verify awkward.coo --core array --engine {engine} {job}"))["match"],
                true
            );
        }
    }
}

#[test]
fn verilog_that_was_written_for_no_problem_runs_any_that_fits() {
    let desk = Desk::with("graph", graphs::random(8, 0.6, -300..=300, 2));
    desk.write("large", graphs::torus(50, 50, 1));
    desk.json("verilog --core array --out out --sweeps 2");
    assert!(
        desk.shell("iverilog -g2005 -o bench out/tb/*.v out/rtl/*.v && vvp bench")
            .exits(0)
            .out
            .contains("PASS")
    );
    assert_eq!(desk.json("verify graph --verilog out --sweeps 2 --runs 3")["match"], true);
    desk.lehr("verify large --verilog out").fails(1, &["up to 2044 units", "has 2500"]);
    desk.lehr("verify graph --verilog out --noise private").fails(2, &["shared noise alone"]);
    desk.edit("out/lehr.json", "\"pages\":1", "\"pages\":0");
    desk.lehr("verify graph --verilog out").fails(2, &["sizes"]);
}

#[test]
fn the_verilog_of_every_board_is_clean() {
    let desk = Desk::new();
    for board in BOARDS {
        desk.json(&format!("verilog --core array --board {board} --out {board}"));
        desk.shell(&format!("verilator --lint-only -Wall {board}/rtl/*.v")).exits(0);
    }
}

#[test]
fn planted_faults_are_caught() {
    for (module, old, new, cause) in [
        ("lane", "sum >> 1", "sum << 1", "unit"),
        ("row_access", "will_save <= saving", "will_save <= !saving", "scores run"),
        ("coin_source", "addend <= number", "addend <= ~number", "unit"),
        ("threshold", "rest >> 1'b1", "rest >> 2'd2", "unit"),
        ("reach_pipeline", "word[15:8]", "word[14:7]", "unit"),
        ("instruction_decoder", "!probe[2]", "1'b1", "unit"),
    ] {
        let desk = Desk::with("graph", graphs::random(9, 0.6, -900..=900, 1));
        desk.json("verilog graph --core array --out out --sweeps 1");
        desk.edit(&format!("out/rtl/lehr_{module}.v"), old, new);
        let outcome = desk.lehr("verify graph --verilog out --sweeps 4 --runs 32 --clamp 3=1 --json");
        assert_eq!(outcome.fails(1, &[cause]).json()["match"], false, "{module}: {old}");
    }
}

#[test]
fn planted_faults_in_the_metropolis_rule_and_in_crossing_and_keeping_are_caught() {
    for (module, old, new) in [
        ("threshold", "is_negative <= refuses_ties", "is_negative <= !refuses_ties"),
        ("coin_pipeline", "? states_3 :", "? states_2 :"),
        ("coin_pipeline", "<= partners ^ saved", "<= partners"),
        ("coin_pipeline", "PLACES_ON_2 = 4'd8", "PLACES_ON_2 = 4'd9"),
        ("coin_pipeline", "(random & (kept", "(~random & (kept"),
        ("coin_pipeline", "(saved & kept) | (~saved & chosen)", "chosen"),
        ("row_access", "will_invert <= compare && of_children", "will_invert <= compare && !of_children"),
        ("generation_sequencer", "turn + 2'd1", "turn + 2'd3"),
    ] {
        let desk = Desk::with("graph", graphs::random(16, 0.3, -2..=2, 1));
        desk.json("verilog graph --core array --out out --sweeps 1");
        desk.edit(&format!("out/rtl/lehr_{module}.v"), old, new);
        let job = "--rule metropolis --sweeps 2 --temp 9:1 --generations 3 --runs 32 --seed 1";
        let outcome = desk.lehr(&format!("verify graph --verilog out {job} --json"));
        assert_eq!(outcome.fails(1, &["mismatch"]).json()["match"], false, "{module}: {old}");
    }
}

#[test]
fn noise_and_core_have_to_agree() {
    let desk = Desk::with("graph", graphs::torus(3, 3, 1));
    for command in ["solve graph --engine sim", "verify graph", "verilog graph --out out"] {
        desk.lehr(&format!("{command} --core array --noise private")).fails(2, &["shared noise alone"]);
        desk.lehr(&format!("{command} --core array --ensemble 3")).fails(2, &["Boltzmann units alone"]);
        desk.lehr(&format!("{command} --core array --replicas 100")).fails(2, &["multiple of 256"]);
        desk.lehr(&format!("{command} --core spatial --noise shared")).fails(2, &["--core array"]);
        desk.lehr(&format!("{command} --core programmable --noise private"))
            .fails(2, &["shared noise alone"]);
    }
}

#[test]
fn a_problem_that_is_too_large_exits_1_with_what_is_short_and_what_would_hold_it() {
    let desk = Desk::with("wide", graphs::torus(40, 40, 1));
    desk.write("dense", graphs::random(150, 0.5, 1..=1, 1));
    desk.write("star", star(400));
    desk.write("huge", graphs::torus(200, 200, 1));
    let core = "--core array --board hx8k-breakout";
    for command in
        ["solve wide --engine sim", "verify wide", "verilog wide --out out", "build wide --out out"]
    {
        let causes = ["up to 1020 units", "has 1600", "--core array on ulx3s-85f"];
        desk.lehr(&format!("{command} {core}")).fails(1, &causes);
    }
    assert!(!desk.path("out").exists());
    desk.lehr(&format!("verify dense {core}")).fails(1, &["1024 instructions", "--core array on icebreaker"]);
    desk.lehr(&format!("verify star {core}")).fails(1, &["up to 256 links", "needs 400", "ulx3s-25f"]);
    desk.lehr(&format!("verify huge {core}")).fails(1, &["No core on a built-in board", "--engine software"]);
    desk.lehr("verify wide --core programmable --board icebreaker").fails(1, &["it fits --core array on"]);
}

#[test]
fn a_full_core_and_a_full_sum_give_the_golden_states() {
    let desk = Desk::with("full", graphs::torus(34, 30, 1));
    desk.write("star", star(256));
    gives_the_runs_of_software(&desk, "full --sweeps 2 --runs 8", "--board icebreaker");
    gives_the_runs_of_software(&desk, "star --sweeps 20 --temp 100:0.5 --runs 32", "--board icebreaker");
}

#[test]
fn weights_that_make_too_long_a_program_are_narrowed_with_a_note() {
    let desk = Desk::with("graph", graphs::random(100, 0.03, -30_000..=30_000, 4));
    let outcome = desk.lehr("verify graph --core array --board hx8k-breakout --sweeps 2").exits(0);
    assert!(outcome.err.contains("the array core has no room for weights of 16 bits"), "{}", outcome.err);
}

#[test]
fn info_foretells_the_cycles_of_a_job() {
    let desk = Desk::with("graph", graphs::random(60, 0.3, -1..=1, 3));
    let fit = &desk.json("info graph --board icebreaker")["fit"];
    let [short, long] = [2, 12].map(|sweeps| {
        let options =
            format!("--board icebreaker --temp 1 --sweeps {sweeps} --runs {}", array_of(fit)["replicas"]);
        desk.json(&format!("solve graph --engine sim --core array {options}"))["cycles"].as_f64().unwrap()
    });
    let [sweep, fixed] = ["cycles_per_sweep", "fixed_cycles"].map(|key| array_of(fit)[key].as_f64().unwrap());
    assert_eq!((long - short) / 10.0, sweep);
    assert!(((short - 2.0 * sweep) / fixed - 1.0).abs() < 0.2, "{short} cycles, and {fixed} foretold");
}

#[test]
fn info_says_whether_software_or_the_board_is_faster() {
    let desk = Desk::with("graph", graphs::torus(20, 20, 1));
    let text = desk.lehr("info graph --board icebreaker --runs 100000 --sweeps 1").exits(0).out;
    assert!(text.contains("software is faster"), "{text}");
    let fit = &desk.json("info graph --board ulx3s-85f --runs 2048 --sweeps 1000000")["fit"];
    let core = array_of(fit);
    let seconds =
        2.0 * 1e6 * core["cycles_per_sweep"].as_f64().unwrap() / 1e6 / core["clock_mhz"].as_f64().unwrap();
    let job = core["job_seconds"].as_f64().unwrap();
    assert!(seconds < job && job < seconds + 0.5 && fit["software_seconds"].as_f64().unwrap() > 0.0, "{fit}");
    assert_eq!((&core["replicas"], &core["baud"]), (&1024.into(), &3_000_000.into()));
    for core in fit["cores"].as_array().unwrap() {
        assert!(["luts", "ffs"].iter().all(|&key| core[key].as_u64().unwrap() > 1000), "{core}");
    }
}

#[test]
fn info_names_the_build_that_suits_a_problem_and_compares_the_time_to_an_answer() {
    let desk = Desk::with("small", graphs::random(30, 0.3, -1..=1, 1));
    desk.write("2000", graphs::torus(50, 40, 1));
    desk.write("5000", graphs::torus(100, 50, 1));
    let fit = &desk.json("info small --board ulx3s-85f")["fit"];
    assert_eq!(fit["answer"]["objective"], desk.json("solve small")["objective"]);
    assert!(array_of(fit)["answer_seconds"].as_f64() > array_of(fit)["load_seconds"].as_f64(), "{fit}");
    for (file, advice) in [
        ("small", "fits, with generations"),
        ("2000", "fits, and with generations if built with --units 2000"),
        ("5000", "fits if built with --units 5000"),
    ] {
        let text = desk.lehr(&format!("info {file} --board ulx3s-85f")).exits(0).out;
        assert!(text.contains(advice) && text.lines().last().unwrap().contains("software reaches"), "{text}");
    }
}

#[test]
fn info_offers_the_array_core_with_options_that_the_programmable_core_refuses() {
    let desk = Desk::with("graph", graphs::random(30, 0.3, -1..=1, 1));
    for (options, lanes, limit) in [("--units 2000", 512, "512 units"), ("--weight-bits 20", 1024, "16 bits")]
    {
        let fit = &desk.json(&format!("info graph --board ulx3s-85f {options}"))["fit"];
        assert_eq!(array_of(fit)["replicas"], lanes);
        assert!(fit["refused"][0]["reason"].as_str().unwrap().contains(limit), "{fit}");
    }
}

#[test]
fn info_recommends_no_core_that_takes_a_model_as_penalties() {
    let desk = Desk::with("rows.opb", "min: -3 x1 -2 x2 -4 x3 -1 x4 ;\n+2 x1 +3 x2 +4 x3 +1 x4 <= 6 ;\n");
    desk.write("cities.csv", "name,x,y\nA,0,0\nB,0,3\nC,4,0\nD,4,4\n");
    desk.write("clauses.cnf", "p cnf 4 3\n1 2 -3 4 0\n-1 2 3 0\n1 -2 -4 0\n");
    let job = "--board ulx3s-85f --runs 12800 --sweeps 1000000";
    let penalties = |arguments: &str| -> Vec<bool> {
        let fit = &desk.json(&format!("info {arguments} {job}"))["fit"];
        fit["cores"].as_array().unwrap().iter().map(|core| core["penalties"].as_bool().unwrap()).collect()
    };
    for model in ["rows.opb", "cities.csv"] {
        let text = desk.lehr(&format!("info {model} {job}")).exits(0).out;
        assert!(
            text.contains("use software") && !text.contains("faster") && !text.contains("shared"),
            "{text}"
        );
        assert!(!penalties(model).contains(&false));
        assert!(!penalties(&format!("{model} --encoding pairwise")).contains(&true));
    }
    // The spatial core alone keeps clauses whole.
    let text = desk.lehr(&format!("info clauses.cnf {job}")).exits(0).out;
    assert!(text.lines().last().unwrap().contains("the spatial core"), "{text}");
}

#[test]
#[ignore = "slow"]
fn gates_give_the_golden_states() {
    let desk = Desk::with("awkward.coo", awkward());
    // The ECP5's block RAMs have taken in their output registers.
    for (rule, core) in [("boltzmann", ""), ("metropolis", "--board ulx3s-25f --replicas 32")] {
        let job =
            format!("{core} --rule {rule} --sweeps 2 --generations 1 --runs 8 --first-run 20 --clamp 2=1");
        assert_eq!(
            desk.json(&format!("verify awkward.coo --core array --engine gates {job}"))["match"],
            true
        );
    }
}

#[test]
#[ignore = "slow"]
fn it_builds_for_the_smallest_board_with_about_the_foretold_size() {
    let desk = Desk::with("graph", graphs::torus(4, 4, 1));
    let fit = &desk.json("info graph --board icebreaker")["fit"];
    let built = desk.json("build --core array --board icebreaker --out out");
    assert_eq!((&built["timing_met"], &built["replicas"]), (&true.into(), &array_of(fit)["replicas"]));
    for key in ["luts", "ffs"] {
        let share = built[key].as_f64().unwrap() / array_of(fit)[key].as_f64().unwrap();
        assert!((0.85..1.15).contains(&share), "{key}: {share}");
    }
}
