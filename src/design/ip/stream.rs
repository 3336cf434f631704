//! The files around the stream wrapper, which has packets in place of registers.

use super::bus::shape_of;
use super::{NOTICE, Name, c_solver, fusesoc, test_bench};
use crate::design::cores::CoreDesign;
use crate::error::{Error, Result};
use lehr_hdl::cores::programmable::Shape;
use lehr_hdl::shell::stream::AxiStream;
use lehr_model::plan::Plan;
use lehr_model::programmable::stream::{self, LONG_PACKET, MOST_STEPS, OUT_OF_RANGE, SHORT_PACKET};
use lehr_model::recipe::Recipe;
use lehr_netlist::ir::Module;

/// A request with the golden model's answer to it.
#[derive(Clone, Debug)]
pub(crate) struct Exchange {
    pub request: Vec<u32>,
    pub answer: Vec<u32>,
    /// The cycles from the last word of one to the last word of the other.
    pub latency: u64,
}

impl Exchange {
    /// Refuses a core, a plan or a recipe that no packet can express.
    pub fn new(core: &dyn CoreDesign, plan: &Plan, recipe: &Recipe) -> Result<Self> {
        let shape = shape_of(core)?;
        shape
            .capacity
            .check(plan)
            .map_err(|error| crate::design::cores::too_large(&error.to_string(), plan))?;
        if plan.top_level() > 1
            || recipe.sets_levels()
            || recipe.rounds > 0
            || recipe.steps.len() > MOST_STEPS
        {
            return Err(Error::input(format!(
                "the stream anneals two-state units from a random start, in up to {MOST_STEPS} steps; for ensembles, \
                 clamps and warm starts, choose ‹bus=wishbone› or axi-lite"
            )));
        }
        Ok(Self {
            request: stream::request(plan, &shape.capacity, recipe),
            answer: stream::answer(plan, &shape.capacity, recipe),
            latency: AxiStream::latency(&shape, plan.units(), recipe.sweeps() as usize) as u64,
        })
    }
}

/// Each relative path with its text. `sources` are the paths of the Verilog, whose top is `module`.
pub(crate) fn files(
    core: &dyn CoreDesign,
    exchange: &Exchange,
    name: &Name,
    module: &Module,
    sources: &[String],
) -> Result<Vec<(String, String)>> {
    let shape = shape_of(core)?;
    let bench = bench(exchange, module);
    let core_file = fusesoc::file(name, &module.name, sources, &bench.0, None);
    let platform = format!(
        include_str!("templates/stream_verilated.cpp.in"),
        top = module.name,
        prefix = name.prefix(),
        upper = name.macro_prefix(),
        notice = NOTICE,
    );
    let files = [
        bench,
        core_file,
        data_sheet(&shape, name, module),
        (format!("tb/{}verilated.cpp", name.prefix()), platform),
    ];
    Ok(files.into_iter().chain(c_solver::stream_driver(&shape.capacity, name, &module.name)).collect())
}

fn bench(exchange: &Exchange, module: &Module) -> (String, String) {
    let calls = |task: &str, words: &[u32]| -> String {
        let call = |(place, word)| {
            format!("    {task}(32'h{word:08x}, 1'b{});\n", u8::from(place + 1 == words.len()))
        };
        words.iter().enumerate().map(call).collect()
    };
    let summary = "Sends one problem, and compares the answer and its latency with the golden model's.";
    test_bench::around(module, summary, |name, instance| {
        format!(
            include_str!("templates/stream_bench.v.in"),
            name = name,
            instance = instance,
            patience = 2 * (exchange.latency + exchange.request.len() as u64),
            latency = exchange.latency,
            request = calls("send", &exchange.request),
            answer = calls("check", &exchange.answer),
        )
    })
}

fn data_sheet(shape: &Shape, name: &Name, module: &Module) -> (String, String) {
    let capacity = shape.capacity;
    let text = format!(
        include_str!("templates/stream_sheet.md.in"),
        top = module.name,
        name = name,
        prefix = name.prefix(),
        summary = module.summary,
        notice = NOTICE,
        units = capacity.units,
        replicas = capacity.replicas,
        weight_bits = capacity.weight_bits,
        field_bits = capacity.field_bits(),
        per_word = capacity.couplings_a_word(),
        part_bits = 32 / capacity.couplings_a_word(),
        a_word = AxiStream::cycles_a_word(),
        fixed = AxiStream::fixed_cycles(shape),
        most_steps = MOST_STEPS,
        short = SHORT_PACKET,
        out_of_range = OUT_OF_RANGE,
        long = LONG_PACKET,
    );
    (format!("{name}.md"), text)
}
