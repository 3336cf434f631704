//! The self-checking test bench: one run, with the golden model's final state written into it.

use lehr_hdl::Shape;
use lehr_model::golden::Golden;
use lehr_model::plan::Plan;
use lehr_model::recipe::Recipe;
use lehr_model::registers::{self as map, ADDRESS_BITS, Packing};
use lehr_netlist::verilog::File;

const SUMMARY: &str =
    "Makes one run through the core's port and compares the final states with the golden model's.
It prints PASS or FAIL. From the folder above:
  iverilog -g2005 -o bench tb/*.v rtl/*.v && vvp bench
Add +vcd to the second command for a waveform.";

/// Seeding, each change of step and the accesses take fewer cycles than this, each.
const SLACK_CYCLES: u64 = 512;

pub(crate) fn file(core: &str, plan: &Plan, recipe: &Recipe) -> File {
    let name = format!("{core}_tb");
    let steps: Vec<_> = recipe.scramble().into_iter().chain(recipe.steps.iter().copied()).collect();
    let states = Packing::states(plan).pack(&Golden::finish(plan, recipe, 0));
    let patience = (recipe.sweeps() + 1) * Shape::of(plan).cycles_per_sweep()
        + (steps.len() + states.len() + 8) as u64 * SLACK_CYCLES;

    let addresses: String = map::TABLE
        .iter()
        .map(|register| {
            format!(
                "  localparam [{}:0] {} = {ADDRESS_BITS}'h{:x};\n",
                ADDRESS_BITS - 1,
                register.name,
                register.address
            )
        })
        .collect();
    let schedule: String = (0..)
        .zip(&steps)
        .map(|(index, step)| {
            format!(
                "    put(STEP_BETA + {index}, 32'h{:x});\n    put(STEP_SWEEPS + {index}, {});\n",
                step.beta.0, step.sweeps
            )
        })
        .collect();
    let checks: String = (0..)
        .zip(&states)
        .map(|(index, word)| format!("    check(STATE + {index}, 32'h{word:08x});\n"))
        .collect();

    let text = format!(
        include_str!("bench.v.in"),
        name = name,
        core = core,
        top_bit = ADDRESS_BITS - 1,
        addresses = addresses,
        patience = patience,
        magic = map::MAGIC,
        fingerprint = plan.fingerprint(),
        seed_low = recipe.seed as u32,
        seed_high = recipe.seed >> 32,
        seed_command = map::CONTROL_SEED,
        start_command = map::CONTROL_START,
        busy = map::STATUS_BUSY,
        schedule = schedule,
        steps = steps.len(),
        checks = checks,
    );
    File::of_module(&name, SUMMARY, &text)
}
