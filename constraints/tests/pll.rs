//! PLL settings, as the written Verilog has them, against the device's limits and against the families' own calculators.

use lehr_constraints::tools::Tool;
use lehr_constraints::{Board, Pll, Project};
use std::collections::BTreeSet;
use std::process::Command;

fn board() -> Board {
    Board::named("ulx3s-85f").unwrap()
}

fn top_module(board: Board, pll: Pll) -> String {
    let files = Project::new(board, pll, "blink", Vec::new()).unwrap().files();
    files.into_iter().find(|(path, _)| path == "board/blink_top.v").unwrap().1
}

fn parameter(verilog: &str, name: &str) -> f64 {
    let (_, rest) = verilog.split_once(&format!(".{name}(")).unwrap();
    rest.split_once(')').unwrap().0.parse().unwrap()
}

#[test]
fn a_wish_is_met_exactly_or_from_below() {
    for (wish, mhz) in [
        (100.0, 100.0),
        (106.25, 106.25),
        (140.0, 140.0),
        (99.9, 787.5 / 8.0),
        (133.333, 400.0 / 3.0),
        (10.0, 10.0),
        (1e9, 400.0),
    ] {
        assert_eq!(Pll::at_most(&board(), wish).unwrap().mhz(), mhz);
    }
    for wish in [9.9, 0.0, -100.0, f64::NAN] {
        let message = Pll::at_most(&board(), wish).unwrap_err().to_string();
        assert!(message.contains("its slowest is 10.000 MHz"), "{message}");
    }
}

#[test]
fn every_setting_is_legal_and_none_is_faster() {
    for wish in (10..=400).map(f64::from) {
        let pll = Pll::at_most(&board(), wish).unwrap();
        let verilog = top_module(board(), pll);
        let [input, feedback, output] =
            ["CLKI_DIV", "CLKFB_DIV", "CLKOP_DIV"].map(|name| parameter(&verilog, name));
        let detector = 25.0 / input;
        let vco = 25.0 / input * feedback * output;
        let last = if verilog.contains(".CLKOS(clock)") { parameter(&verilog, "CLKOS_DIV") } else { output };
        assert!((vco / last - pll.mhz()).abs() < 1e-9, "{pll:?}");
        assert!(detector >= 10.0 && feedback <= 80.0 && output.max(last) <= 128.0, "{pll:?}");
        assert!((400.0..=800.0).contains(&vco), "{pll:?}");
        // The phase detector runs at 25 or 12.5 MHz, and the VCO at a multiple of that.
        let vcos = (32..=64).map(|multiple| 12.5 * f64::from(multiple));
        let best = vcos.map(|vco| vco / (vco / wish).ceil()).fold(0.0, f64::max);
        assert!((pll.mhz() - best).abs() < 1e-9, "{pll:?} is not {best}");
    }
}

#[test]
fn a_xilinx_clock_manager_keeps_to_its_limits() {
    for wish in (10..=400).step_by(13).map(f64::from) {
        let (mhz, verilog) = top_module_on("arty-a7-35t", wish);
        let [input, feedback, output] =
            ["DIVCLK_DIVIDE", "CLKFBOUT_MULT_F", "CLKOUT0_DIVIDE_F"].map(|name| parameter(&verilog, name));
        let vco = 1e3 / parameter(&verilog, "CLKIN1_PERIOD") / input * feedback;
        assert!((vco / output - mhz).abs() < 1e-9 && mhz <= wish && mhz > 0.98 * wish, "{mhz} for {wish}");
        assert!(input <= 10.0 && (2.0..=64.0).contains(&feedback) && (600.0..=1200.0).contains(&vco));
    }
}

#[test]
fn the_instance_is_the_one_that_ecppll_writes() {
    let ecppack = Tool::ECPPACK.find().unwrap();
    let ecppll =
        ecppack.with_file_name(ecppack.file_name().unwrap().to_str().unwrap().replace("pack", "pll"));
    let folder = tempfile::tempdir().unwrap();
    let connections = |verilog: &str| -> BTreeSet<String> {
        let instance = &verilog[verilog.find("EHXPLLL").unwrap()..];
        let lines = instance.lines().map(|line| line.trim().trim_end_matches(','));
        let connected = lines.take_while(|&line| line != ");").filter(|line| !line.ends_with("()"));
        connected.filter(|line| line.starts_with('.')).map(String::from).collect()
    };
    for wish in [12.5, 50.0, 100.0, 112.5, 175.0, 400.0] {
        let pll = Pll::at_most(&board(), wish).unwrap();
        let names = ["--clkin_name", "oscillator", "--clkout0_name", "clock", "-f", "pll.v"];
        let mut command = Command::new(&ecppll);
        command.args(["-i", "25", "-o", &pll.mhz().to_string()]).args(names).current_dir(&folder);
        assert!(command.output().unwrap().status.success());
        let theirs = std::fs::read_to_string(folder.path().join("pll.v")).unwrap();
        assert!(connections(&theirs).len() > 20);
        assert_eq!(connections(&top_module(board(), pll)), connections(&theirs), "{wish} MHz");
    }
}

fn top_module_on(name: &str, wish: f64) -> (f64, String) {
    let board = Board::named(name).unwrap();
    let pll = Pll::at_most(&board, wish).unwrap();
    (pll.mhz(), top_module(board, pll))
}

/// The number after a name in what a calculator printed.
fn number_after(printed: &str, name: &str) -> f64 {
    let (_, rest) = printed.split_once(name).unwrap();
    rest.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty()).unwrap().parse().unwrap()
}

fn printed_by(sibling: Tool, name: &str, arguments: &[&str]) -> String {
    let output = Command::new(sibling.find().unwrap().with_file_name(name)).args(arguments).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn an_ice40_has_the_setting_that_icepll_finds() {
    for wish in (17..=275).step_by(6).map(f64::from) {
        let (mhz, ours) = top_module_on("hx8k-breakout", wish);
        assert!(mhz <= wish && mhz > 0.975 * wish, "{mhz} for {wish}");
        let theirs = printed_by(Tool::ICEPACK, "icepll", &["-i", "12", "-o", &mhz.to_string()]);
        for (name, width) in [("DIVR", 4), ("DIVF", 7), ("DIVQ", 3), ("FILTER_RANGE", 3)] {
            let line = format!(".{name}({width}'d{})", number_after(&theirs, name));
            assert!(ours.contains(&line), "{line} is not in:\n{ours}");
        }
    }
    assert!(top_module_on("icebreaker", 30.0).1.contains("SB_PLL40_PAD"));
    let (mhz, direct) = top_module_on("icebreaker", 15.0);
    assert!(mhz == 12.0 && !direct.contains("PLL"));
}

#[test]
fn a_gowin_has_the_loop_that_gowin_pll_finds_and_a_legal_vco() {
    for wish in [10.0, 27.0, 52.5, 79.0, 140.0, 300.0] {
        let (mhz, ours) = top_module_on("tangnano9k", wish);
        let arguments = ["-d", "GW1NR-LV9QN88PC6/I5", "-i", "27", "-o", &mhz.to_string()];
        let theirs = printed_by(Tool::GOWIN_PACK, "gowin_pll", &arguments);
        for name in ["IDIV_SEL", "FBDIV_SEL"] {
            assert_eq!(parameter(&ours, name), parameter(&theirs, name), "{name} for {wish} MHz");
        }
        assert!(mhz <= wish && (400.0..=1200.0).contains(&(mhz * parameter(&ours, "ODIV_SEL"))));
    }
}
