// The rules of a Wishbone B4 slave. Nothing is assumed of the master.
module proof (
  input wire clock, reset, cyc, stb, we,
  input wire [21:0] adr,
  input wire [3:0] sel,
  input wire [31:0] dat_i
);
  wire ack, err, stall, irq;
  wire [31:0] dat_o;

  lehr_wishbone dut (
    .clock(clock), .reset(reset), .irq(irq),
    .wb_cyc_i(cyc), .wb_stb_i(stb), .wb_we_i(we), .wb_adr_i(adr), .wb_sel_i(sel), .wb_dat_i(dat_i),
    .wb_dat_o(dat_o), .wb_ack_o(ack), .wb_err_o(err), .wb_stall_o(stall)
  );

  wire taken = cyc && stb && !stall;
  wire taken_write = we && &sel;
  wire [21:0] taken_address = adr;
  wire [31:0] taken_data = dat_i;
  `include "core_adapter.svh"

  (* hierconn *) wire [1:0] \dut.phase ;
  (* hierconn *) wire \dut.refused ;
  wire reply = ack || err;
  reg open, partial;

  always @(posedge clock) begin
    open <= !reset && cyc && (taken || (open && !reply));
    if (taken) partial <= we && |sel && !(&sel);
  end

  always @(posedge clock) if (started) begin
    never_ack_and_err: assert (!(ack && err));
    if (reply) a_reply_has_a_request_in_its_cycle: assert (cyc && open);
    if (reply) only_partial_writes_fail: assert (err == partial);
    if (ack) the_data_is_the_cores: assert (dat_o == $past(answer));
    if (cyc && open && !at_core) every_request_gets_its_reply: assert (reply);
    if (open) a_classic_master_is_served_once: assert (stall);
    if (stall) it_stalls_only_for_the_core: assert (core_reset || at_core || $past(answered));

    // What induction has to know of the wrapper's own state.
    assert (\dut.phase == (!open ? 0 : at_core ? 1 : 2));
    if (open) assert (\dut.refused == partial);

    a_read: cover (ack && !is_write && dat_o == 32'h6c656872);
    a_write: cover (ack && is_write);
    a_refusal: cover (err);
    back_to_back: cover ($past(ack) && taken);
    a_late_answer_meets_the_next_cycle: cover (answered && !open && cyc && stb);
  end
endmodule
