// The rules of the two AXI4-Stream ports. Nothing is assumed of the master, the slave or the core.
module proof (
  input wire clock, reset, in_valid, in_last, out_ready,
  input wire [31:0] in_word
);
  wire in_ready, out_valid, out_last;
  wire [31:0] out_word;

  lehr_axi_stream dut (
    .clock(clock), .aresetn(!reset),
    .s_axis_tdata(in_word), .s_axis_tlast(in_last), .s_axis_tvalid(in_valid), .s_axis_tready(in_ready),
    .m_axis_tdata(out_word), .m_axis_tlast(out_last), .m_axis_tvalid(out_valid), .m_axis_tready(out_ready)
  );

  // The phases of the two sides, which are numbered in their order.
  localparam UNITS = 0, COUPLINGS = 1, SEED_LOW = 4, OPTIONS = 6, SEED = 12, AWAIT_STARTED = 15, DISCARD = 16, REFUSE = 17;
  localparam IDLE = 0, AWAIT_CORE = 1, SEND = 4;
  (* hierconn *) wire [4:0] \dut.reader.phase ;
  (* hierconn *) wire [2:0] \dut.writer.phase ;
  (* hierconn *) wire [6:0] \dut.writer.in_flight ;
  (* hierconn *) wire [31:0] \dut.core.write_data ;
  (* hierconn *) wire \dut.reader.write , \dut.writer.read , \dut.core.reset , \dut.core.request , \dut.core.write ;
  wire [4:0] reading = \dut.reader.phase ;
  wire [2:0] writing = \dut.writer.phase ;
  wire in_reset = \dut.core.reset ;

  wire taken = in_valid && in_ready, given = out_valid && out_ready;
  reg started = 1'b0, was_reset, was_stalled, was_last, was_passed, is_inside;
  reg [31:0] stalled_word, passed_word;
  // The requests that have come in whole, and whose answers have not left whole.
  reg [1:0] owed;

  always @(posedge clock) begin
    started <= 1'b1;
    was_reset <= reset;
    was_stalled <= !reset && out_valid && !out_ready;
    stalled_word <= out_word;
    was_last <= out_last;
    was_passed <= taken && reading != DISCARD && reading != OPTIONS;
    passed_word <= in_word;
    owed <= reset ? 0 : owed + (taken && in_last) - (given && out_last);
    is_inside <= !reset && (taken ? !in_last : is_inside);
  end

  wire reader_owes = (reading >= SEED && reading <= AWAIT_STARTED) || reading == REFUSE;

  always @* begin
    if (!started) assume(reset);
    if (started) begin
      if (was_reset) a_reset_ends_both_handshakes: assert(!out_valid && !in_ready);
      if (was_stalled) an_answer_is_held: assert(out_valid && out_word == stalled_word && out_last == was_last);
      if (out_valid) an_answer_has_a_request: assert(owed != 0);
      if (was_passed) a_word_reaches_the_core: assert(\dut.core.request && \dut.core.write && \dut.core.write_data == passed_word);
      if (!in_reset) begin
        every_request_is_owed_one_answer: assert(owed == reader_owes + (writing != IDLE));
        packets_end_with_their_last_word: assert(is_inside == (reading != UNITS && !reader_owes));
        one_side_has_the_core: assert(!(\dut.reader.write && \dut.writer.read ));
        if (reading >= SEED_LOW && reading <= AWAIT_STARTED) a_run_waits_for_the_answer_before: assert(writing == IDLE);
      end

      // What the induction needs beside the rules.
      assert((was_reset || reading <= REFUSE) && writing <= SEND);
      if (was_reset) assert(in_reset);
      if (in_reset) assert(writing == IDLE && owed == 0 && !is_inside && (was_reset || reading == UNITS));
      if (writing == IDLE || writing == AWAIT_CORE || writing == SEND) assert(\dut.writer.in_flight == 0);

      if (!reset) begin
        a_refusal_leaves: cover(given && out_last && out_word == 1);
        a_stalled_answer_leaves: cover(was_stalled && given);
        two_answers_are_owed: cover(owed == 2);
        a_problem_loads_while_an_answer_waits: cover(out_valid && taken && reading == COUPLINGS);
        a_good_request_is_seeded: cover(reading == SEED);
      end
    end
  end
endmodule
