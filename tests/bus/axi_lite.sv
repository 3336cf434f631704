// The rules of an AXI4-Lite slave. The master is only assumed to hold what it offers until that is taken.
module proof (
  input wire clock, reset, awvalid, wvalid, bready, arvalid, rready,
  input wire [23:0] awaddr, araddr,
  input wire [3:0] wstrb,
  input wire [31:0] wdata
);
  wire awready, wready, bvalid, arready, rvalid, irq;
  wire [1:0] bresp, rresp;
  wire [31:0] rdata;

  lehr_axi_lite dut (
    .clock(clock), .aresetn(!reset), .irq(irq),
    .s_axi_awaddr(awaddr), .s_axi_awvalid(awvalid), .s_axi_awready(awready),
    .s_axi_wdata(wdata), .s_axi_wstrb(wstrb), .s_axi_wvalid(wvalid), .s_axi_wready(wready),
    .s_axi_bresp(bresp), .s_axi_bvalid(bvalid), .s_axi_bready(bready),
    .s_axi_araddr(araddr), .s_axi_arvalid(arvalid), .s_axi_arready(arready),
    .s_axi_rdata(rdata), .s_axi_rresp(rresp), .s_axi_rvalid(rvalid), .s_axi_rready(rready)
  );

  wire aw = awvalid && awready, w = wvalid && wready, b = bvalid && bready;
  wire ar = arvalid && arready, r = rvalid && rready;
  wire whole = &wstrb && awaddr[1:0] == 0;

  wire taken = aw || ar;
  wire taken_write = aw && whole;
  wire [21:0] taken_address = aw ? awaddr[23:2] : araddr[23:2];
  wire [31:0] taken_data = wdata;
  `include "core_adapter.svh"

  (* hierconn *) wire [2:0] \dut.phase ;
  (* hierconn *) wire \dut.refused ;
  reg write_open, read_open, serving_write, partial;
  reg [31:0] expected;

  wire write_waits = awvalid && wvalid && !write_open && !reset;
  wire read_waits = arvalid && !read_open && !reset;

  always @(posedge clock) begin
    write_open <= !reset && (aw || (write_open && !b));
    read_open <= !reset && (ar || (read_open && !r));
    if (taken) serving_write <= aw;
    if (aw) partial <= |wstrb && !whole;
    if (answered && !serving_write) expected <= answer;
  end

  always @(posedge clock) if (started && !$past(reset)) begin
    if ($past(awvalid && !awready)) assume (awvalid && $stable(awaddr));
    if ($past(wvalid && !wready)) assume (wvalid && $stable(wdata) && $stable(wstrb));
    if ($past(arvalid && !arready)) assume (arvalid && $stable(araddr));

    if ($past(bvalid && !bready)) a_write_response_is_held: assert (bvalid && $stable(bresp));
    if ($past(rvalid && !rready)) a_read_response_is_held: assert (rvalid && $stable(rdata));
  end

  always @(posedge clock) if (started) begin
    if ($past(reset)) quiet_after_reset: assert (!bvalid && !rvalid);
    address_and_data_go_together: assert (aw == w);
    one_access_at_a_time: assert (!(aw && ar) && !(aw && write_open) && !(ar && read_open));
    each_write_gets_one_response: assert (write_open == (bvalid || (at_core && serving_write)));
    each_read_gets_one_response: assert (read_open == (rvalid || (at_core && !serving_write)));
    if (at_core) no_response_comes_early: assert (!(serving_write ? bvalid : rvalid));
    if (bvalid) only_partial_writes_fail: assert (bresp == (partial ? 2 : 0));
    if (rvalid) the_data_is_the_cores: assert (rdata == expected && rresp == 0);
    if ($past(started && (write_waits || read_waits) && !core_reset && !at_core && !taken))
      it_waits_only_for_the_core: assert (taken);
    if ($past(started && answered && !reset, 2) && $past(started)) begin
      if ($past(serving_write && read_waits)) a_read_gets_its_turn: assert (ar);
      if ($past(!serving_write && write_waits)) a_write_gets_its_turn: assert (aw);
    end

    // What induction has to know of the wrapper's own state.
    assert (\dut.phase == (at_core ? (serving_write ? 3 : 4) : {arready, awready}));
    if (write_open) assert (\dut.refused == partial);

    a_read: cover (r && rdata == 32'h6c656872);
    a_write: cover (b && bresp == 0 && $past(bvalid));
    a_refusal: cover (b && bresp == 2);
    both_responses_wait: cover (bvalid && rvalid && $past(bvalid && rvalid));
    data_comes_before_its_address: cover (aw && $past(wvalid && !awvalid, 2));
  end
endmodule
