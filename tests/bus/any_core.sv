// Stands in for the core, so that the proofs hold for every core and every latency. core_adapter.svh limits `ack`.
module lehr_core (
  input wire clock, reset, request, write,
  input wire [21:0] address,
  input wire [31:0] write_data,
  output wire ack, busy,
  output wire [31:0] read_data
);
  assign ack = $anyseq;
  assign busy = $anyseq;
  assign read_data = $anyseq;
endmodule
