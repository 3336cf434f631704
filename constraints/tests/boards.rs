//! Board files, and the files that a project makes of them.

use lehr_constraints::tools::Tool;
use lehr_constraints::{Board, FlowError, Pll, Project};
use std::fs;
use std::path::Path;

const ULX3S: &str = include_str!("../boards/ulx3s-85f.toml");

fn edited(from: &str, to: &str) -> Result<Board, String> {
    assert!(ULX3S.contains(from));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my board.toml");
    fs::write(&path, ULX3S.replace(from, to)).unwrap();
    Board::named(path.to_str().unwrap()).map_err(|error| error.to_string())
}

fn project(board: Board, name: &str, source: &str) -> Result<Project, FlowError> {
    let pll = Pll::at_most(&board, 100.0).unwrap();
    Project::new(board, pll, name, vec![source.into()])
}

fn file(board: Board, ending: &str) -> String {
    let files = project(board, "blink", "rtl/blink.v").unwrap().files();
    files.into_iter().find(|(path, _)| path.ends_with(ending)).unwrap().1
}

#[test]
fn every_board_file_is_built_in_and_agrees_with_the_pin_file_beside_it() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("boards");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2 * Board::all().len());
    for board in Board::all() {
        let path = folder.join(format!("{}.toml", board.name));
        assert_eq!(Board::named(path.to_str().unwrap()).unwrap(), board);
        let pins = ["pcf", "lpf", "cst", "xdc"]
            .into_iter()
            .find(|ending| path.with_extension(ending).exists())
            .unwrap();
        assert_eq!(file(board, pins), fs::read_to_string(path.with_extension(pins)).unwrap());
    }
}

#[test]
fn the_board_in_the_manual_is_sound() {
    let manual = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/boards.md")).unwrap();
    let example = manual.split_once("```toml\n").unwrap().1.split_once("```").unwrap().0;
    assert!(file(edited(ULX3S, example).unwrap(), "Makefile").contains("--45k"));
}

#[test]
fn names_ignore_case_and_an_unknown_one_lists_the_boards() {
    assert_eq!(Board::named("ULX3S-25F").unwrap().luts, 24_288);
    let message = Board::named("ulx3s").unwrap_err().to_string();
    assert!(message.contains("ulx3s-85f, ulx3s-25f"), "{message}");
}

#[test]
fn a_faulty_board_file_is_refused_with_its_name_and_the_cause() {
    for (from, to, cause) in [
        ("format = 1", "format = 2\nnew_key = 1", "has format 2; this lehr reads format 1"),
        ("luts =", "lots =", "line 9: unknown field `lots`"),
        ("\"ecp5\"", "\"virtex\"", "line 4: `family`: unknown variant `virtex`"),
        ("luts = 83640", "luts = -1", "line 9: `luts`: invalid value"),
        ("luts = 83640", "luts = 0", "`luts`: no FPGA has none"),
        ("\"M1\"", "7", "`site`: invalid type"),
        ("3000000", "0", "`fastest_baud`: the link needs 300 baud or more"),
        ("array_mhz = 130.0", "array_mhz = 2", "`array_mhz`: the ulx3s-85f cannot make a clock of 2 MHz"),
        ("\"ulx3s-85f\"", "\"$(a)\"", "`name`: \"$(a)\" is not a plain word"),
        ("\"M1\"", "\"M1]\"", "`pins.rx.site`"),
        ("\"L2\"", "\"b2\"", "`pins.led` and `pins.held.wifi_gpio0` are both on pin b2"),
        ("wifi_gpio0 =", "\"a b\" =", "`pins.held`: \"a b\" is not a plain name"),
        ("[pins]", "[advice]\nlink = \"\\u001b[2J\"\n[pins]", "`advice.link` must be one line"),
        ("LFE5U-85F", "LFE5U-99F", "not an ECP5 device"),
        ("speed_grade = 6", "speed_grade = 5", "speed grade 6, 7 or 8, not 5"),
        ("25.0", "nan", "`oscillator_mhz`: the ECP5 family takes 8 to 400 MHz"),
        ("\"M1\"", "\"L4\"", "`pins.rx` and `pins.tx` are both on pin L4"),
        ("speed_grade = 6", "pll_pad = true", "`pll_pad` is for iCE40 boards, and this one is ECP5"),
        ("loader = \"ulx3s\"", "loader = \"a; b\"", "`loader`"),
        ("CABGA381", "CABGA 381", "`package`"),
    ] {
        let message = edited(from, to).unwrap_err();
        assert!(message.contains("my board.toml") && message.contains(cause), "{message}");
    }
    assert!(Board::named("absent.toml").unwrap_err().to_string().starts_with("absent.toml: "));
}

#[test]
fn a_generic_board_takes_the_pin_standards_of_intel() {
    let text = ULX3S
        .replace("\"ecp5\"", "\"generic\"")
        .replace("speed_grade = 6", "")
        .replace("array_mhz = 130.0", "");
    let folder = tempfile::tempdir().unwrap();
    let read = |standard| {
        let path = folder.path().join("intel.toml");
        fs::write(&path, text.replace("LVCMOS33", standard)).unwrap();
        Board::named(path.to_str().unwrap())
    };
    assert!(file(read("3.3-V LVTTL").unwrap(), ".sdc").contains("rx on M1, 3.3-V LVTTL"));
    assert!(read("3.3-V [exit]").is_err());
}

#[test]
fn only_an_active_low_led_is_inverted() {
    assert!(file(edited("\"high\"", "\"low\"").unwrap(), "_top.v").contains("led = ~machine_led;"));
    assert!(!file(Board::named("ulx3s-85f").unwrap(), "_top.v").contains('~'));
}

#[test]
fn names_and_paths_that_scripts_would_misread_are_refused() {
    let refused = |name, source| {
        matches!(project(Board::named("ulx3s-85f").unwrap(), name, source), Err(FlowError::Refused(_)))
    };
    assert!(!refused("_top2", "rtl/sub-block/a_1.v"));
    for name in ["", "2fast", "a b", "a;b", "a$b", "a/b", "a\n"] {
        assert!(refused(name, "a.v"), "{name:?}");
    }
    for source in ["", "/a.v", "../a.v", "rtl//a.v", "-a.v", "a b.v", "a;b.v", "$(A).v", "*.v", "a\n.v"] {
        assert!(refused("a", source), "{source:?}");
    }
}

#[test]
fn each_ulx3s_revision_holds_its_own_pin_of_the_esp32_high() {
    for size in ["25f", "85f"] {
        for (revision, held, other) in [("", "L2", "F1"), ("-v3.1", "F1", "L2")] {
            let board = Board::named(&format!("ulx3s-{size}{revision}")).unwrap();
            let pins = file(board.clone(), ".lpf");
            assert!(pins.contains(&format!("\"held_wifi_gpio0\" SITE \"{held}\"")) && !pins.contains(other));
            assert!(file(board.clone(), "_pins.v").contains("assign held_wifi_gpio0 = 1'b1;"));
            assert!(file(board, ".ys").contains("-top blink_pins"));
        }
    }
}

#[test]
fn the_loader_knows_every_built_in_board() {
    let listed = Tool::LOADER.run(".".as_ref(), ".", &["--list-boards"]).unwrap().stdout;
    let listed = String::from_utf8(listed).unwrap();
    let version = Tool::LOADER.run(".".as_ref(), ".", &["-V"]).unwrap().stdout;
    let is_older_than_the_r03 = String::from_utf8(version).unwrap().contains("v0.10.");
    for Board { name, loader, .. } in Board::all() {
        let is_listed = listed.lines().any(|line| line.split(' ').next() == loader.as_deref());
        assert_eq!(is_listed, !(is_older_than_the_r03 && name == "ecpix5-r03"), "{loader:?}");
    }
}
