// A stochastic unit with its own sigmoid table and random source. Each of its constituents comes on
// with the chance 1 / (1 + exp(-gap / T)), and `level` counts those that did. A `probe` is taken when
// `ready` is high, and gets one cycle of `valid`. `reset` seeds the random source from `seed` and `stream`.
//
// Written by lehr. This file is yours: no licence terms come with it.

`timescale 1ns / 1ps
`default_nettype none

module lehr_unit (
  input  wire clock,
  input  wire reset,
  input  wire [63:0] seed,
  input  wire [31:0] stream,
  input  wire [22:0] beta,
  input  wire probe,
  input  wire [15:0] gap,
  output wire ready,
  output wire valid,
  output wire [2:0] level
);

  localparam [2:0] CONSTITUENTS = 3'd4;
  localparam [47:0] ORIGIN = 48'h79b97f4a7c15;
  localparam [16:0] SIGN_COPY = 17'h10000;

  wire [2:0] sum;
  reg  [16:0] gap_held;
  reg  [2:0] draws_left;
  reg  [6:0] signs;
  reg  [8:0] draws;
  reg  [8:0] last_draws;
  reg  [2:0] tally;
  reg  [2:0] total;
  reg  finished;
  wire seeder_stir;
  wire seeder_mix;
  wire seeder_key;
  wire [11:0] lfsr_word;
  wire fold_positive;
  wire [15:0] fold_magnitude;
  wire [11:0] sigmoid_threshold;
  wire constituent_level;

  assign sum = tally + {2'd0, constituent_level};

  always @(posedge clock) begin
    if (probe && ready) gap_held <= {1'b0, gap} | (gap[15] ? SIGN_COPY : 17'd0);
  end

  always @(posedge clock) begin
    if (reset) draws_left <= 3'd0;
    else if (probe && ready) draws_left <= CONSTITUENTS;
    else if (draws_left != 3'd0) draws_left <= draws_left - 3'd1;
  end

  always @(posedge clock) signs <= (signs << 1'b1) | {6'd0, fold_positive};

  always @(posedge clock) begin
    if (reset) draws <= 9'd0;
    else draws <= (draws << 1'b1) | {8'd0, draws_left != 3'd0};
  end

  always @(posedge clock) begin
    if (reset) last_draws <= 9'd0;
    else last_draws <= (last_draws << 1'b1) | {8'd0, draws_left == 3'd1};
  end

  always @(posedge clock) begin
    if (reset) tally <= 3'd0;
    else if (last_draws[8]) tally <= 3'd0;
    else if (draws[8]) tally <= sum;
  end

  always @(posedge clock) begin
    if (reset) total <= 3'd0;
    else if (last_draws[8]) total <= sum;
  end

  always @(posedge clock) begin
    if (reset) finished <= 1'b0;
    else finished <= last_draws[8];
  end

  lehr_seeder seeder (
    .clock(clock),
    .restart(reset),
    .seed_low(seed[31:0]),
    .seed_high(seed[63:32]),
    .run(stream),
    .stir(seeder_stir),
    .mix(seeder_mix),
    .key(seeder_key)
  );

  lehr_lfsr lfsr (
    .clock(clock),
    .restart(reset),
    .origin(ORIGIN),
    .advance(seeder_stir || draws[7]),
    .mix(seeder_mix),
    .key(seeder_key),
    .word(lfsr_word)
  );

  lehr_fold fold (
    .clock(clock),
    .gap(gap_held),
    .positive(fold_positive),
    .magnitude(fold_magnitude)
  );

  lehr_sigmoid_table sigmoid (
    .clock(clock),
    .magnitude(fold_magnitude),
    .beta(beta),
    .threshold(sigmoid_threshold)
  );

  lehr_boltzmann_unit constituent (
    .clock(clock),
    .positive(signs[6]),
    .threshold(sigmoid_threshold),
    .word(lfsr_word),
    .level(constituent_level)
  );

  assign ready = !seeder_stir && ((draws_left >> 1'b1) == 3'd0);
  assign valid = finished;
  assign level = total;

endmodule

`default_nettype wire
