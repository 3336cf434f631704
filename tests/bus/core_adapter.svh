// The rules on the core's side of any wrapper, which is called `dut`. The proof of a bus supplies `reset`,
// `irq`, and each access as the bus hands it over: `taken`, `taken_write`, `taken_address` and `taken_data`.

(* hierconn *) wire \dut.core_adapter.core.reset , \dut.core_adapter.core.request , \dut.core_adapter.core.write ;
(* hierconn *) wire \dut.core_adapter.core.ack , \dut.core_adapter.core.busy ;
(* hierconn *) wire [1:0] \dut.core_adapter.transfer.phase ;
(* hierconn *) wire [21:0] \dut.core_adapter.core.address ;
(* hierconn *) wire [31:0] \dut.core_adapter.core.write_data , \dut.core_adapter.core.read_data ;
(* hierconn *) wire [4:0] \dut.core_adapter.transfer.since_reset ;
wire core_reset = \dut.core_adapter.core.reset ;
wire request = \dut.core_adapter.core.request ;

reg started = 0;
reg [4:0] since_reset;
reg owed;
reg is_write;
reg [21:0] address;
reg [31:0] data;

wire at_core = request || owed;
wire answered = owed && \dut.core_adapter.core.ack ;
wire [31:0] answer = address == 22'hff ? irq : \dut.core_adapter.core.read_data ;

always @(posedge clock) begin
  started <= 1;
  since_reset <= reset ? 0 : since_reset + (since_reset < 16);
  owed <= !reset && (request || (owed && !answered));
  if (taken) {is_write, address, data} <= {taken_write, taken_address, taken_data};
end

always @* begin
  if (!started) assume (reset);
  assume (!\dut.core_adapter.core.ack || owed || core_reset);
end

always @(posedge clock) if (started) begin
  core_reset_lasts_16_cycles: assert (core_reset == (since_reset < 16));
  one_request_for_each_access: assert (request == $past(taken && !reset));
  one_request_at_a_time: assert (!(request && owed) && !(at_core && core_reset));
  if (at_core) the_core_sees_the_access: assert (
    \dut.core_adapter.core.write == is_write && \dut.core_adapter.core.address == address
      && (!is_write || \dut.core_adapter.core.write_data == data));
  if ($past(started) && $rose(irq)) irq_waits_for_the_core: assert (!$past(\dut.core_adapter.core.busy ));
  if ($past(started) && $fell(irq)) irq_stays_until_told: assert ($past(reset || (answered && is_write)));
  if ($past(reset)) no_irq_after_reset: assert (!irq);

  // What induction has to know of the wrapper's own state.
  assert (\dut.core_adapter.transfer.since_reset == since_reset && since_reset <= 16);
  assert (\dut.core_adapter.transfer.phase == {owed, request});

  irq_is_cleared: cover ($past(started && !reset) && $fell(irq));
  reset_meets_an_access: cover (reset && owed);
end
