// A PicoRV32, 64 KiB of memory, a console and a programmable core on one Wishbone bus. It has no host.
`timescale 1ns / 1ps
module system;
  reg clock = 1'b0, reset = 1'b1;
  always #5 clock = !clock;
  initial #100 reset = 1'b0;

  wire [31:0] address, written, core_word;
  wire [3:0] lanes;
  wire cycle, strobe, write, core_ack, trap;
  reg [31:0] memory_word;
  reg memory_ack = 1'b0;
  wire is_core = address[31];

  picorv32_wb #(.ENABLE_MUL(1), .ENABLE_DIV(1)) processor (
    .wb_clk_i(clock), .wb_rst_i(reset), .trap(trap),
    .wbm_cyc_o(cycle), .wbm_stb_o(strobe), .wbm_we_o(write), .wbm_adr_o(address), .wbm_sel_o(lanes), .wbm_dat_o(written),
    .wbm_ack_i(core_ack || memory_ack), .wbm_dat_i(is_core ? core_word : memory_word)
  );

  split_wishbone annealer (
    .clock(clock), .reset(reset),
    .wb_cyc_i(cycle), .wb_stb_i(strobe && is_core), .wb_we_i(write), .wb_adr_i(address[23:2]), .wb_sel_i(lanes),
    .wb_dat_i(written), .wb_ack_o(core_ack), .wb_dat_o(core_word)
  );

  reg [7:0] memory[0:65535];
  integer place;
  initial begin
    for (place = 0; place < 65536; place = place + 1) memory[place] = 0;
    $readmemh("firmware.hex", memory);
  end

  integer lane;
  always @(posedge clock) begin
    memory_ack <= strobe && !is_core && !memory_ack;
    if (trap && !reset) $fatal(1, "the processor has trapped");
    if (strobe && !is_core && !memory_ack) begin
      if (address == 32'h10000000) $write("%c", written[7:0]);
      else if (address == 32'h10000004 && written != 0) $fatal(1, "the firmware has failed");
      else if (address == 32'h10000004) $finish;
      else begin
        for (lane = 0; lane < 4; lane = lane + 1) begin
          memory_word[8*lane+:8] <= memory[{address[15:2], lane[1:0]}];
          if (write && lanes[lane]) memory[{address[15:2], lane[1:0]}] <= written[8*lane+:8];
        end
      end
    end
  end
endmodule
