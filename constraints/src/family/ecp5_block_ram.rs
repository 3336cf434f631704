//! A simulation model of the ECP5's block RAM, DP16KD, which Yosys lacks.
//!
//! It follows the memory usage guide, for what Yosys makes of lehr's memories: one clock, no resets, and no read of
//! a word in the cycle that writes it through the same port. At 36 bits, port A writes and port B reads, and both carry half
//! of each word.

/// What the cells are renamed to, since Yosys's library has an empty module of their own name.
pub(crate) const MODULE: &str = "block_ram_model";

const BODY: &str = r#"
  // Rows of 18 bits. Narrower words leave out every ninth bit, unless they have 9 bits.
  reg [17:0] rows [0:1023];
  integer row;
  initial for (row = 0; row < 1024; row = row + 1) rows[row] = CONTENTS[20 * row +: 18];

  function [4:0] lowest_bit(input [13:0] address, input integer width);
    lowest_bit = width >= 18 ? 0 : 9 * address[3] + (width == 9 ? 0 : address[2:0] & ~(width - 1));
  endfunction

  function [17:0] word(input [13:0] address, input integer width);
    word = rows[address[13:4]] >> lowest_bit(address, width) & (1 << width) - 1;
  endfunction

  // A word of 18 bits has an enable for each half.
  task store(input [13:0] address, input integer width, input [1:0] halves, input [17:0] data);
    reg [17:0] mask;
    begin
      mask = width >= 18 ? {{9{halves[1]}}, {9{halves[0]}}} : (1 << width) - 1 << lowest_bit(address, width);
      if (mask != 0) rows[address[13:4]] <= rows[address[13:4]] & ~mask | data << lowest_bit(address, width) & mask;
    end
  endtask

  reg [17:0] read_a = 0, read_b = 0, held_a = 0, held_b = 0;

  always @(posedge CLKA) if (CEA && WEA) begin
    if (DATA_WIDTH_A == 36) begin
      store({ADA[13:5], 5'd0}, 18, ADA[1:0], DIA);
      store({ADA[13:5], 5'd16}, 18, ADA[3:2], DIB);
    end else store(ADA, DATA_WIDTH_A, ADA[1:0], DIA);
  end
  always @(posedge CLKB) if (CEB && WEB) store(ADB, DATA_WIDTH_B, ADB[1:0], DIB);

  always @(posedge CLKA) if (DATA_WIDTH_B != 36) begin
    if (CEA && !WEA) read_a <= word(ADA, DATA_WIDTH_A);
    if (CEA && OCEA) held_a <= read_a;
  end
  always @(posedge CLKB) if (DATA_WIDTH_B == 36) begin
    if (CEB) {read_b, read_a} <= {word({ADB[13:5], 5'd16}, 18), word({ADB[13:5], 5'd0}, 18)};
    if (CEB && OCEA) held_a <= read_a;
    if (CEB && OCEB) held_b <= read_b;
  end else begin
    if (CEB && !WEB) read_b <= word(ADB, DATA_WIDTH_B);
    if (CEB && OCEB) held_b <= read_b;
  end

  assign DOA = REGMODE_A == "OUTREG" ? held_a : read_a;
  assign DOB = REGMODE_B == "OUTREG" ? held_b : read_b;
endmodule
"#;

const TEXT_PARAMETERS: &str = "REGMODE_A REGMODE_B RESETMODE ASYNC_RESET_RELEASE CSDECODE_A CSDECODE_B CLKAMUX CLKBMUX \
                               WRITEMODE_A WRITEMODE_B GSR";

/// The Verilog of the model. The cell has a port for each bit of its buses.
pub(crate) fn model() -> String {
    let joined = |stem: &str, count: usize| -> String {
        (0..count).rev().map(|bit| format!("{stem}{bit}")).collect::<Vec<_>>().join(", ")
    };
    let mut ports = Vec::new();
    let mut buses = String::new();
    for port in ["A", "B"] {
        let [address, input, output] =
            [("AD", 14), ("DI", 18), ("DO", 18)].map(|(stem, bits)| joined(&format!("{stem}{port}"), bits));
        let selects = joined(&format!("CS{port}"), 3);
        ports.push(format!(
            "  input CLK{port}, CE{port}, OCE{port}, WE{port}, RST{port}, {selects}, {address}, {input}"
        ));
        ports.push(format!("  output {output}"));
        buses += &format!(
            "  wire [13:0] AD{port} = {{{address}}};\n  wire [17:0] DI{port} = {{{input}}};\n  \
             wire [17:0] DO{port};\n  assign {{{output}}} = DO{port};\n"
        );
    }
    let contents: Vec<_> = (0..64).rev().map(|part| format!("INITVAL_{part:02X}")).collect();
    let mut parameters = String::from("  parameter DATA_WIDTH_A = 18, DATA_WIDTH_B = 18;\n");
    parameters.extend(TEXT_PARAMETERS.split_whitespace().map(|name| format!("  parameter {name} = \"\";\n")));
    parameters.extend(contents.iter().map(|name| format!("  parameter [319:0] {name} = 0;\n")));
    format!(
        "\nmodule {MODULE} (\n{}\n);\n{parameters}  localparam [20479:0] CONTENTS = {{{}}};\n{buses}{BODY}",
        ports.join(",\n"),
        contents.join(", ")
    )
}
