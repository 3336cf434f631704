//! The Verilog module that stands between the circuit and the pipes, and the lines that cross them.
//!
//! All numbers are hexadecimal. A command is a count of cycles and a value for each input; a count of zero
//! ends a run. The end of the input ends the simulation.

use crate::device::Sample;
use lehr_netlist::ir::Module;
use lehr_netlist::verilog::range;

pub(super) const MODULE: &str = "lehr_harness";
pub(super) const VCD_FILE: &str = "waveform.vcd";
/// Tells the harness's lines from whatever the circuit prints.
const MARK: &str = "@lehr:";

pub(super) enum Report {
    /// All outputs, in the first cycle of a run and whenever one changes.
    Outputs(Sample),
    /// The simulation is still running.
    Alive,
    RunEnded,
}

impl Report {
    pub fn parse(line: &str) -> Option<Self> {
        let mut words = line.rsplit_once(MARK)?.1.split_ascii_whitespace();
        let number = |word| u64::from_str_radix(word, 16).ok();
        match words.next()? {
            "alive" => Some(Self::Alive),
            "ended" => Some(Self::RunEnded),
            cycle => {
                Some(Self::Outputs(Sample { cycle: number(cycle)?, values: words.map(number).collect() }))
            }
        }
    }
}

pub(super) fn command(cycles: u64, inputs: &[u64]) -> String {
    inputs.iter().fold(format!("{cycles:x}"), |line, value| format!("{line} {value:x}")) + "\n"
}

/// The harness for `top`. It reports that it is alive every `heartbeat` cycles, and dumps from the cycle `dump` on.
pub(super) fn verilog(top: &Module, heartbeat: u32, dump: Option<u64>) -> String {
    let mut connections = Vec::from_iter(top.clocked.then(|| ".clock(clock)".to_owned()));
    let [mut declarations, mut scans, mut first_inputs, mut next_inputs, mut formats, mut outputs] =
        [const { String::new() }; 6];
    for (_, input) in top.inputs() {
        let name = &input.name;
        declarations += &format!("  reg {}in_{name}, next_{name};\n", range(input.width));
        scans += &format!("        if ($fscanf(STDIN, \"%h\", next_{name}) != 1) closed = 1;\n");
        first_inputs += &format!("    in_{name} = next_{name};\n");
        next_inputs += &format!("      in_{name} <= next_{name};\n");
        connections.push(format!(".{name}(in_{name})"));
    }
    for (_, output) in top.outputs() {
        let name = &output.name;
        declarations += &format!("  wire {}out_{name};\n", range(output.width));
        formats += " %h";
        outputs += &format!(", out_{name}");
        connections.push(format!(".{name}(out_{name})"));
    }
    let output_bits: usize = top.outputs().map(|(_, output)| output.width).sum();
    let name = &top.name;
    let connections = connections.join(", ");
    let start_dump = format!("$dumpfile(\"{VCD_FILE}\"); $dumpvars(0, {name});");
    let (dump, late_dump) = match dump {
        None => Default::default(),
        Some(0) => (start_dump, String::new()),
        Some(first) => (String::new(), format!("if (cycle == 64'd{first}) begin {start_dump} end")),
    };
    format!(
        r#"`timescale 1ns / 1ps
`ifdef VERILATOR
module {MODULE} (input wire clock);
`else
module {MODULE};
  reg clock = 0;
  always #5 clock = !clock;
`endif
  localparam [31:0] STDIN = 32'h8000_0000, STDOUT = 32'h8000_0001;
{declarations}
  {name} {name} ({connections});

  reg [63:0] cycle, cycles_left;
  reg [{output_bits}:0] reported;
  reg closed;

  task read_command;
    while (cycles_left == 0 && !closed) begin
        if ($fscanf(STDIN, "%h", cycles_left) != 1) closed = 1;
{scans}
        if (closed) $finish(0);
        else if (cycles_left == 0) begin
          $display("{MARK} ended");
          $fflush(STDOUT);
          reported = 0;
        end
    end
  endtask

  initial begin
    {dump}
    {{cycle, cycles_left, reported, closed}} = 0;
    read_command;
{first_inputs}  end

  always @(posedge clock) begin
    if (reported !== {{1'b1{outputs}}}) $display("{MARK} %h{formats}", cycle{outputs});
    reported = {{1'b1{outputs}}};
    cycle = cycle + 1;
    {late_dump}
    if (cycle % {heartbeat} == 0) begin
      $display("{MARK} alive");
      $fflush(STDOUT);
    end
    cycles_left = cycles_left - 1;
    if (cycles_left == 0) begin
      read_command;
{next_inputs}    end
  end
endmodule
"#
    )
}
