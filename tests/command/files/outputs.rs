//! Every option that writes spares the inputs, and leaves an old file whole if it fails.

use super::names_table;
use crate::graphs;
use crate::support::Desk;
use lehr::internal::Classifier;
use lehr::{Annealer, Engine, PlanOptions, Problem, Report, RunOptions};
use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

/// Each command, to which the name of its output is added, and its inputs.
const WRITERS: [(&str, &[&str]); 11] = [
    ("convert graph --to bqm", &["graph"]),
    ("solve graph --sweeps 2 --engine sim --start start.json --vcd", &["graph", "start.json"]),
    ("verify graph --sweeps 2 --engine icarus --vcd", &["graph"]),
    ("solve graph.html --schedule cooling.svg --report", &["graph.html", "cooling.svg"]),
    ("sample graph.html --temp 1 --samples 2 --report", &["graph.html"]),
    ("train table --hidden 120 --sweeps 2 --test test --save", &["table", "test"]),
    ("train table --sweeps 2 --test test --svg", &["table", "test"]),
    ("train table.html --sweeps 2 --report", &["table.html"]),
    ("train table --sweeps 2 --runs 1 --engine sim --vcd", &["table"]),
    ("predict net.json table --svg", &["net.json", "table"]),
    ("verify graph --sweeps 2 --vcd", &["graph"]),
];

fn desk() -> Desk {
    let desk = Desk::with("cooling.svg", "2\n1\n");
    ["graph", "graph.html"].iter().for_each(|name| desk.write(name, graphs::torus(6, 6, 1)));
    ["table", "test", "table.html"].iter().for_each(|name| desk.write(name, names_table()));
    desk.write("start.json", desk.json("solve graph").to_string());
    desk.json("train table --save net.json");
    desk
}

/// Every file below a folder, with its bytes.
fn snapshot(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let below = |path: PathBuf| match path.is_dir() {
        true => snapshot(&path),
        false => [(path.clone(), fs::read(path).unwrap())].into(),
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| below(entry.unwrap().path())).collect()
}

#[test]
fn no_option_writes_over_an_input_by_any_path_or_link() {
    let desk = desk();
    let others = [
        ("verilog graph --out", &["graph"][..]),
        ("build graph --board icebreaker --out", &["graph"]),
        ("train table --export", &["table"]),
        ("predict net.json table --export", &["net.json"]),
        ("train table --engine sim --board board.toml --save", &["board.toml"]),
        ("emulate board --vcd", &["board/lehr.json"]),
        ("verify graph --verilog board --engine icarus --vcd", &["board/lehr.json", "board/rtl/lehr_lfsr.v"]),
    ];
    desk.write("board.toml", "");
    desk.json("verilog graph --board icebreaker --out board");
    let before = snapshot(&desk.path(""));
    for (command, inputs) in WRITERS.into_iter().chain(others) {
        for input in inputs {
            symlink(input, desk.path("soft.html")).unwrap();
            fs::hard_link(desk.path(input), desk.path("hard.html")).unwrap();
            for output in [&format!("board/../{input}"), "soft.html", "hard.html"] {
                desk.lehr(&format!("{command} {output}")).fails(2, &[output, "will not replace it"]);
            }
            ["soft.html", "hard.html"].iter().for_each(|link| fs::remove_file(desk.path(link)).unwrap());
        }
    }
    desk.bash("lehr convert - graph --to coo < graph").fails(2, &["will not replace it"]);
    desk.lehr("train table --save twice --svg ./twice").fails(2, &["would both write"]);
    assert!(snapshot(&desk.path("")) == before);
}

/// A limit on the size of files acts as a full disk if its signal is ignored, and otherwise kills in mid-write.
const FAILURES: [&str; 2] = ["trap '' XFSZ; ulimit -f 1", "ulimit -c 0 -f 1"];

#[test]
fn a_full_disk_or_a_kill_leaves_the_old_file_whole() {
    let desk = desk();
    for (command, _) in WRITERS.iter().filter(|(command, _)| !command.contains("icarus")) {
        desk.write("old.html", "old");
        for failure in FAILURES {
            let before = snapshot(&desk.path(""));
            let outcome = desk.bash(&format!("{failure}; lehr {command} old.html"));
            assert!(outcome.code != 0 && desk.read("old.html") == "old", "{failure}; {command}");
            let tidy = outcome.err.contains("old.html") && snapshot(&desk.path("")) == before;
            assert!(tidy || !failure.contains("trap"), "{command}: {}", outcome.err);
        }
        desk.lehr(&format!("{command} old.html")).exits(0);
        assert_ne!(desk.read("old.html"), "old", "{command}");
    }
}

#[test]
fn a_full_disk_or_a_kill_leaves_the_old_folder_whole() {
    let desk = desk();
    for (first, second) in [
        ("verilog graph --out out", "verilog graph --hopfield --out out"),
        ("train table --seed 1 --export net", "train table --seed 1 --hidden 5 --export net"),
    ] {
        desk.json(first);
        let before = snapshot(&desk.path(""));
        for failure in FAILURES {
            assert_ne!(desk.bash(&format!("{failure}; lehr {second}")).code, 0);
            assert!(before.iter().all(|(path, bytes)| fs::read(path).unwrap() == *bytes), "{second}");
        }
        assert!(!desk.lehr(second).exits(0).err.contains("edited"));
    }
}

#[test]
fn a_folder_has_one_writer_at_a_time() {
    let desk = desk();
    let lock = lehr_files::FolderLock::take(&desk.path("out")).unwrap();
    for command in ["verilog graph --out", "build graph --board icebreaker --out", "train table --export"] {
        desk.lehr(&format!("{command} out")).fails(2, &["another lehr command is writing this folder"]);
    }
    assert!(snapshot(&desk.path("out")).is_empty());
    drop(lock);
    desk.json("verilog graph --out out");
}

#[test]
fn links_permissions_devices_and_pipes_stay_what_they_are() {
    let desk = desk();
    let text = desk.lehr("convert graph --to coo").exits(0).out;
    desk.write("real", "old");
    fs::set_permissions(desk.path("real"), fs::Permissions::from_mode(0o600)).unwrap();
    symlink("real", desk.path("link")).unwrap();
    desk.json("convert graph link --to coo");
    assert!(desk.path("link").is_symlink() && desk.read("real") == text);
    assert_eq!(fs::metadata(desk.path("real")).unwrap().permissions().mode() & 0o777, 0o600);
    for line in [
        "lehr convert graph - --to coo",
        "lehr convert graph /dev/stdout --to coo",
        "lehr convert graph /dev/stdout --to coo > log; cat log",
        "lehr convert graph /dev/fd/3 --to coo 3> log > /dev/null; cat log",
        "mkfifo pipe; lehr convert graph pipe --to coo > /dev/null & cat pipe",
    ] {
        assert!(desk.bash(line).exits(0).out.starts_with(&text), "{line}");
    }
    assert!(desk.lehr("verify graph --sweeps 1 --vcd /dev/stdout").exits(0).out.contains("$enddefinitions"));
}

#[test]
fn the_library_spares_its_inputs_too_but_may_save_a_net_again() {
    let desk = desk();
    let before = snapshot(&desk.path(""));
    let annealer =
        Annealer::new(Problem::read(desk.path("graph"), None).unwrap(), PlanOptions::default()).unwrap();
    let mut options = RunOptions::default();
    let solution = annealer.solve(&options, &()).unwrap();
    let report = Report::of_solution("graph", &annealer, &options, &solution, &()).unwrap();
    let classifier = Classifier::read(desk.path("net.json")).unwrap();
    options.engine = Engine::Sim;
    options.hardware.vcd = Some(desk.path("graph"));
    for outcome in [
        annealer.solve(&options, &()).map(drop),
        report.write(desk.path("graph")),
        classifier.save(desk.path("graph")),
        classifier.draw(desk.path("net.json")),
    ] {
        assert!(outcome.unwrap_err().to_string().contains("will not replace it"));
    }
    classifier.save(desk.path("net.json")).unwrap();
    assert!(snapshot(&desk.path("")) == before);
}
