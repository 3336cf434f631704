//! Splits a wide register that shifts by whole words into one register for each word.
//!
//! The words fit narrow SIMD lanes, and shifting them costs no operation.

use lehr_netlist::ir::{BinaryOp, Expr, Module, Op, Role};

/// The most words into which a register is split. For more, one wide lane is cheaper.
const MOST_WORDS: usize = 8;
/// A register of up to this many bits is not worth splitting.
const NARROW: usize = 16;

/// The offset and the width of each word of a register. Most registers are one word.
pub(super) fn words(module: &Module, register: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
    let width = module.signals[register].width;
    let distance = match &module.signals[register].role {
        Role::Register { next, .. } if width > NARROW => own_shift(module, register, next),
        _ => None,
    };
    let word = distance.filter(|&distance| distance >= width.div_ceil(MOST_WORDS)).unwrap_or(width);
    (0..width).step_by(word).map(move |offset| (offset, word.min(width - offset)))
}

/// The fixed distance by which a register is shifted up on its way into its next value.
fn own_shift(module: &Module, register: usize, next: &Expr) -> Option<usize> {
    match &*next.op {
        Op::Mux { then: one, otherwise: other, .. } | Op::Binary(BinaryOp::Or, one, other) => {
            own_shift(module, register, one).or_else(|| own_shift(module, register, other))
        }
        Op::Binary(BinaryOp::Shl, shifted, distance) if is_copy_of(module, register, shifted) => {
            match *distance.op {
                Op::Literal(distance) => usize::try_from(distance).ok(),
                Op::Signal(signal) => match module.signals[signal].role {
                    Role::Constant(distance) => usize::try_from(distance).ok(),
                    _ => None,
                },
                _ => None,
            }
        }
        _ => None,
    }
}

fn is_copy_of(module: &Module, register: usize, expr: &Expr) -> bool {
    let Op::Signal(signal) = *expr.op else { return false };
    signal == register
        || matches!(&module.signals[signal].role, Role::Wire(driver) if is_copy_of(module, register, driver))
}
