//! Enums and `match`, from the Rust to the Verilog.

use lehr_netlist::prelude::*;
use lehr_netlist::{elaborate, verilog};

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    Idle,
    LoadWord,
    Run,
}

/// The Verilog of a block with the given body, or the text of its refusal.
macro_rules! printed {
    ($($update:tt)*) => {{
        #[circuit]
        struct Trial {
            clock: Signal<In, Clock>,
            start: Signal<In, Bit>,
            busy: Signal<Out, Bit>,
            phase: State<Phase>,
        }

        impl Logic for Trial {
            $($update)*
        }

        match elaborate(&Trial::default(), "") {
            Ok(netlist) => verilog::files(&netlist).remove(0).text,
            Err(error) => error.to_string(),
        }
    }};
}

#[test]
fn a_match_is_printed_as_a_case_of_named_constants() {
    let text = printed! {
        #[hdl_gen]
        fn update(&mut self) {
            dff_setup!(self, clock, phase);
            self.busy.next = self.phase.q.val() != Phase::Idle;
            match self.phase.q.val() {
                Phase::Idle => {
                    if self.start.val() {
                        self.phase.d.next = Phase::LoadWord;
                    }
                }
                Phase::LoadWord => self.phase.d.next = Phase::Run,
                Phase::Run => {}
            }
        }
    };
    let constants = "
  localparam [1:0] PHASE_IDLE = 2'd0;
  localparam [1:0] PHASE_LOAD_WORD = 2'd1;
  localparam [1:0] PHASE_RUN = 2'd2;
";
    let case = "
    case (phase)
      PHASE_IDLE: begin
        if (start) phase <= PHASE_LOAD_WORD;
      end
      PHASE_LOAD_WORD: phase <= PHASE_RUN;
      default: ;
    endcase
";
    assert!(text.contains(constants) && text.contains(case), "{text}");
}

#[test]
fn a_signal_that_every_arm_drives_needs_no_earlier_value() {
    let text = printed! {
        #[hdl_gen]
        fn update(&mut self) {
            dff_setup!(self, clock, phase);
            match self.phase.q.val() {
                Phase::Idle => self.busy.next = self.start.val(),
                Phase::LoadWord => self.busy.next = true,
                Phase::Run => self.busy.next = true,
            }
        }
    };
    assert!(text.contains("assign busy = (phase == PHASE_IDLE) ? start : 1'b1;"), "{text}");
}

#[test]
fn a_signal_that_one_arm_leaves_out_is_refused() {
    let text = printed! {
        #[hdl_gen]
        fn update(&mut self) {
            dff_setup!(self, clock, phase);
            match self.phase.q.val() {
                Phase::Idle => self.busy.next = false,
                Phase::LoadWord => {}
                _ => self.busy.next = true,
            }
        }
    };
    assert_eq!(text, "in top: busy is not driven whole on every path, which would make a latch");
}

#[test]
fn a_pattern_that_is_no_variant_is_refused() {
    let text = printed! {
        #[hdl_gen]
        fn update(&mut self) {
            dff_setup!(self, clock, phase);
            match self.phase.q.val() {
                Phase::Idle => self.busy.next = false,
                _other => self.busy.next = true,
            }
        }
    };
    assert_eq!(text, "in top: the pattern _other is neither Enum::Variant nor _");
}

#[test]
fn two_arms_for_one_variant_are_refused() {
    let text = printed! {
        #[hdl_gen]
        fn update(&mut self) {
            dff_setup!(self, clock, phase);
            match self.phase.q.val() {
                Phase::Idle if self.start.val() => self.busy.next = true,
                Phase::Idle => self.busy.next = false,
                _ => self.busy.next = true,
            }
        }
    };
    assert_eq!(text, "in top: an arm of a match can never be reached");
}
