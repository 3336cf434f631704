//! What the RULE register means to the units.

use lehr_model::programmable::registers::{RULE_HOPFIELD, RULE_TANK};
use lehr_netlist::prelude::*;

/// Says which kind of unit the banks act as.
#[circuit(inline)]
pub struct RuleDecoder {
    pub clock: Signal<In, Clock>,
    /// The RULE register.
    pub rule: Wire<In>,
    /// The inverse temperature, which is zero in the random start.
    pub beta: Wire<In, beta_bits>,
    /// Units are Hopfield units, and this is not the random start. One cycle late.
    pub greedy: Signal<Out, Bit>,
    /// Units are Hopfield-Tank units.
    pub tank: Signal<Out, Bit>,
    hopfield_rule: Constant,
    tank_rule: Constant,
    is_greedy: Flag,
}

impl RuleDecoder {
    pub const RULE_BITS: usize = 2;

    pub fn new(beta_bits: usize) -> Self {
        Self::from(RuleDecoderFields {
            beta_bits,
            rule: Wire::new(Self::RULE_BITS),
            hopfield_rule: Constant::new(RULE_HOPFIELD.into(), Self::RULE_BITS),
            tank_rule: Constant::new(RULE_TANK.into(), Self::RULE_BITS),
        })
    }
}

impl Logic for RuleDecoder {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, is_greedy);
        self.is_greedy.d.next = (self.rule.val() == self.hopfield_rule.val()) && self.beta.val().any();
        self.greedy.next = self.is_greedy.q.val();
        self.tank.next = self.rule.val() == self.tank_rule.val();
    }
}
