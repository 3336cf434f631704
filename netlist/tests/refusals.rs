//! Elaboration refuses what Verilog would accept with another meaning.

use lehr_netlist::elaborate;
use lehr_netlist::prelude::*;

/// Elaborates a block with the given body, and yields the error's text, if there is one.
macro_rules! refusal {
    ($($update:tt)*) => {{
        #[circuit]
        struct Trial {
            enable: Signal<In, Bit>,
            byte: Wire<In, 8>,
            nibble: Wire<In, 4>,
            inner: Wire<Local, 8>,
            result: Wire<Out, 8>,
        }

        impl Logic for Trial {
            $($update)*
        }

        elaborate(&Trial::default(), "").err().map(|error| error.to_string()).unwrap_or_default()
    }};
}

#[test]
fn a_sound_block_is_accepted() {
    let error = refusal! {
        #[hdl_gen]
        fn update(&mut self) {
            self.inner.next = self.byte.val() + bits(self.nibble.val(), 8);
            self.result.next = 255.into();
            if self.enable.val() {
                self.result.next = self.inner.val();
            }
        }
    };
    assert_eq!(error, "");
}

#[test]
fn an_assignment_of_another_width_is_refused() {
    let error = refusal! {
        #[hdl_gen]
        fn update(&mut self) {
            self.inner.next = self.byte.val();
            self.result.next = self.nibble.val();
        }
    };
    assert_eq!(error, "in top: result: expected 8 bits, found 4");
}

#[test]
fn operands_of_different_widths_are_refused() {
    let error = refusal! {
        #[hdl_gen]
        fn update(&mut self) {
            self.inner.next = self.byte.val() + self.nibble.val();
            self.result.next = self.inner.val();
        }
    };
    assert_eq!(error, "in top: expected 8 bits, found 4");
}

#[test]
fn a_literal_that_does_not_fit_is_refused() {
    let error = refusal! {
        #[hdl_gen]
        fn update(&mut self) {
            self.inner.next = self.byte.val() + 256;
            self.result.next = self.inner.val();
        }
    };
    assert_eq!(error, "in top: 256 does not fit 8 bits");
}

#[test]
fn a_latch_is_refused() {
    let error = refusal! {
        #[hdl_gen]
        fn update(&mut self) {
            self.inner.next = self.byte.val();
            if self.enable.val() {
                self.result.next = self.inner.val();
            }
        }
    };
    assert_eq!(error, "in top: result is not driven whole on every path, which would make a latch");
}

#[test]
fn an_undriven_signal_is_refused() {
    let error = refusal! {
        #[hdl_gen]
        fn update(&mut self) {
            self.result.next = self.inner.val();
        }
    };
    assert!(error.starts_with("in top: inner is not driven"), "{error}");
}

#[test]
fn a_loop_in_a_body_is_refused() {
    let error = refusal! {
        #[hdl_gen]
        fn update(&mut self) {
            self.inner.next = self.result.val() + 1;
            self.result.next = self.inner.val();
        }
    };
    assert_eq!(error, "in top: result is read before it is written");
}

#[circuit(wired)]
struct Ring {
    signal: Wire<Out, 1>,
}

impl Wired for Ring {
    fn wire(&mut self, wiring: &mut Wiring) {
        let inverse = Tap::from(&self.signal).inverted();
        wiring.drive(&mut self.signal, inverse);
    }
}

#[test]
fn a_loop_in_wiring_is_refused() {
    let error = elaborate(&Ring::default(), "").unwrap_err();
    assert_eq!(error.to_string(), "in top: signal is read before it is written");
}
