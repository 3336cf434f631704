//! The page of a build.

use super::Report;
use super::chart::{Bar, bars};
use super::page::{Page, Tile, facts, section};
use crate::design::boards::BoardInfo;
use crate::design::build::Built;
use lehr_problems::words::{counted, rounded};
use maud::{Markup, html};

impl Report {
    /// Shows how much of `board` a build takes, and how fast it runs.
    #[doc(hidden)]
    pub fn of_build(title: &str, built: &Built, board: &BoardInfo) -> Self {
        let resources = resources(built, board);
        let rows = [
            ("board", board.name.clone()),
            ("device", board.device.clone()),
            ("oscillator", format!("{} MHz", board.oscillator_mhz)),
            ("placement seed", built.placement_seed.to_string()),
            ("bitstream", built.bitstream.as_ref().map_or("none".into(), |path| path.display().to_string())),
        ];
        let sections = html! {
            (section("Resources", "What the design takes of the device. LUTs include those of carry chains.", &resources))
            @if built.routed { (timing(built)) }
            (facts("Build", &rows))
        };
        let missed = built.routed && !built.timing_met;
        let (verdict, source, fastest) = match built.routed {
            true => (
                if missed { "timing is missed" } else { "timing is met" },
                "Speeds are from timing analysis after routing.",
                format!("{:.1} MHz", built.fmax_mhz),
            ),
            false => ("not routed", "Sizes are from synthesis, and timing is not checked.", "unknown".into()),
        };
        let page = Page {
            command: "build",
            title,
            summary: format!("Built for {}. {source}", board.name),
            tiles: vec![
                Tile::new(
                    "probes a nanosecond",
                    rounded(built.probes_per_ns, 3),
                    format!("{} a sweep", counted(built.cycles_per_sweep, "cycle")),
                ),
                Tile::new("clock", format!("{:.1} MHz", built.clock_mhz), verdict).alarming_if(missed),
                Tile::new("fastest clock", fastest, "after routing"),
                Tile::new("LUTs", built.luts, format!("of {}", board.luts)),
            ],
            warning: missed.then_some("Timing is missed, so there is no new bitstream. Lower the clock."),
            sections,
        };
        Self { page: page.render(), figure: resources }
    }
}

fn resources(built: &Built, board: &BoardInfo) -> Markup {
    let bar = |(name, used, all): (&str, u32, u32)| {
        let share = f64::from(used) / f64::from(all.max(1));
        let text = format!("{used} of {all} ({:.1}%)", 100.0 * share);
        Bar { name: name.into(), span: [0.0, share], text, alarming: false }
    };
    let kinds = [
        ("LUTs", built.luts, board.luts),
        ("flip-flops", built.ffs, board.ffs),
        ("block RAMs", built.brams, board.brams),
        ("multipliers", built.dsps, board.dsps),
    ];
    bars("The share of each resource that is used", &kinds.map(bar))
}

fn timing(built: &Built) -> Markup {
    let period = 1e3 / built.clock_mhz;
    let path = 1e3 / built.fmax_mhz;
    let bar = |(name, span, alarming): (&str, [f64; 2], bool)| Bar {
        name: name.into(),
        span: span.map(|ns| ns / period.max(path)),
        text: format!("{:.2} ns", span[1] - span[0]),
        alarming,
    };
    let missed = !built.timing_met;
    let rows = [
        ("clock period", [0.0, period], false),
        ("critical path", [0.0, path], false),
        ("slack", [path, period], missed),
    ];
    section(
        "Timing",
        "The slowest path from register to register has to fit one period.",
        &bars("The critical path against the clock period", &rows.map(bar)),
    )
}
