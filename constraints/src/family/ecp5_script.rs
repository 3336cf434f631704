//! The Yosys script for an ECP5: `synth_ecp5` in stages, with what large and fast designs need between them.

/// The fastest clock for a hard multiplier, or a block RAM without its output register: with wires, each takes
/// over 7 ns.
const FASTEST_PLAIN_MHZ: f64 = 125.0;

const SET_ASIDE: &str = "
# A fabric has thousands of these, which differ in the constants at their ports. Simplify each once, and set
# them aside until the rest is mapped to gates.
select -set repeated *fabric/t:*_stream *fabric/t:*_boltzmann_unit *fabric/t:*_state_register %% %M
flatten @repeated
opt -nodffe -nosdff -fine @repeated
wreduce @repeated
simplemap t:$or t:$xor %u @repeated %i
opt -nodffe -nosdff -purge @repeated
setattr -mod -set blackbox 1 -set repeated 1 @repeated
";

const TAKE_BACK: &str = r"
# The repeated modules take their constants. A small truth table is then one LUT, and no barrel shifter.
setattr -mod -unset blackbox =A:repeated
flatten
techmap -map <<EOT t:$shiftx
module \$shiftx (A, B, Y);
  parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1;
  parameter _TECHMAP_CONSTMSK_A_ = 0, _TECHMAP_CONSTVAL_A_ = 0;
  input [A_WIDTH-1:0] A;
  input [B_WIDTH-1:0] B;
  output Y;
  wire _TECHMAP_FAIL_ = B_SIGNED || Y_WIDTH != 1 || A_WIDTH != 2 ** B_WIDTH;
  wire [3:0] I = B;
  if (B_WIDTH <= 4 && &_TECHMAP_CONSTMSK_A_)
    LUT4 #(.INIT(16'd0 | _TECHMAP_CONSTVAL_A_)) _TECHMAP_REPLACE_ (.A(I[0]), .B(I[1]), .C(I[2]), .D(I[3]), .Z(Y));
  else
    \$bmux #(.WIDTH(1), .S_WIDTH(B_WIDTH)) _TECHMAP_REPLACE_ (.A(A), .S(B), .Y(Y));
endmodule
EOT
opt_expr
opt_dff
opt_clean -purge
techmap
";

const OUTPUT_REGISTERS: &str = r#"
# A block RAM that drives nothing but plain flip-flops takes them in, as its output register.
select -set rams t:DP16KD
select -set others @rams %co1 @rams %d %co1 c:* %i t:$_DFF_P_ %d %ci2 @rams %i
select -set chosen @rams @others %d
select -set taken @chosen %co2 t:$_DFF_P_ %i
setparam -set REGMODE_A "OUTREG" -set REGMODE_B "OUTREG" @chosen
techmap -map <<EOT @taken
module \$_DFF_P_ (input C, input D, output Q);
  assign Q = D;
endmodule
EOT

# At 36 bits half of a word leaves by port A, whose output register Yosys ties off. Enable it.
select -set wide @chosen r:DATA_WIDTH_B=36 %i
scatter @wide
select -set enables @wide %ci1:+[OCEA] w:* %i
insbuf @enables
techmap -map <<EOT @enables %ci1 t:$_BUF_ %i
module \$_BUF_ (input A, output Y);
  assign Y = 1;
endmodule
EOT
"#;

/// `command` is `synth_ecp5` with the options that every stage takes.
pub(super) fn script(command: &str, clock_mhz: f64, top: &str, netlist: &str) -> String {
    let (multipliers, rams) =
        if clock_mhz > FASTEST_PLAIN_MHZ { (" -nodsp", OUTPUT_REGISTERS) } else { ("", "") };
    format!(
        "{command} -top {top} -run :coarse
proc
{SET_ASIDE}
# Without the names that flattening leaves behind, every later pass is quicker.
flatten
opt_expr
opt_clean -purge
{command}{multipliers} -run coarse:map_ffs
{rams}{TAKE_BACK}
# Flip-flops with one reset can share a tile only if they also share the inverter before it.
{command} -run map_ffs:map_luts
opt_merge
{command} -run map_luts:check

# The last stages, without the slow naming of every cell.
hierarchy -check
stat
blackbox =A:whitebox
write_json {netlist}
"
    )
}
