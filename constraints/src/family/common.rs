//! What several families do alike.

use crate::board::Board;
use crate::pll::{Dividers, Pll};
use std::ops::RangeInclusive;

/// Arguments that make timing weigh more in nextpnr's placer, which otherwise scatters the few control cells among
/// the many of a large fabric.
pub(super) const TIMING_WEIGHT: &[&str] = &["--placer-heap-timingweight", "30"];

pub(super) fn check_oscillator(board: &Board, input_mhz: RangeInclusive<f64>) -> Result<(), String> {
    if input_mhz.contains(&board.oscillator_mhz) {
        return Ok(());
    }
    let (least, most) = input_mhz.into_inner();
    Err(format!(
        "`oscillator_mhz`: the {} family takes {least} to {most} MHz, not {}",
        board.family, board.oscillator_mhz
    ))
}

/// The settings of a PLL whose feedback is taken from its output, so that the output divider sets only the
/// VCO's frequency. `loops` are pairs of input and feedback divider, with small input dividers first: the
/// faster the phase detector, the less jitter.
pub(super) fn settings_with_output_feedback(
    board: &Board,
    loops: impl Iterator<Item = (u32, u32)>,
    output_dividers: &[u32],
    [detector_mhz, vco_mhz, output_mhz]: [&RangeInclusive<f64>; 3],
    best_vco_mhz: f64,
) -> Vec<Pll> {
    let setting = |(input, feedback): (u32, u32)| {
        let mhz = board.oscillator_mhz * f64::from(feedback) / f64::from(input);
        let vco = |divider: &u32| mhz * f64::from(*divider);
        let off_centre = |divider: &u32| (vco(divider) - best_vco_mhz).abs();
        let legal = output_dividers.iter().copied().filter(|divider| vco_mhz.contains(&vco(divider)));
        let output = legal.min_by(|a, b| off_centre(a).total_cmp(&off_centre(b)))?;
        output_mhz
            .contains(&mhz)
            .then_some(Pll { mhz, dividers: Some(Dividers::new(input, feedback, output)) })
    };
    let locks = |&(input, _): &(u32, u32)| detector_mhz.contains(&(board.oscillator_mhz / f64::from(input)));
    loops.filter(locks).filter_map(setting).collect()
}

pub(super) fn pin_file_title(board: &Board) -> String {
    format!("Pins of the {}. rx and tx are seen from the FPGA.", board.name)
}

/// An unplugged serial line must not float.
pub(super) fn is_pulled_up(port: &str) -> bool {
    port == "rx"
}

/// The timing constraints in SDC, which XDC takes too.
pub(super) fn clock_constraints(period_ns: &str) -> String {
    format!(
        "
create_clock -name oscillator -period {period_ns} [get_ports oscillator]

# The serial line and the LED have no clock.
set_false_path -from [get_ports rx]
set_false_path -to [get_ports {{tx led}}]
"
    )
}

/// How the script of an export ends. Without their boundaries, all cells are counted in one module.
pub(super) fn check_and_count(statistics: &str) -> String {
    format!(
        "setattr -mod -unset keep_hierarchy\nsetattr -unset keep_hierarchy\nflatten\nhierarchy -check\ncheck -assert\n\
         tee -q -o {statistics} stat -json\n"
    )
}
