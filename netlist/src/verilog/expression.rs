//! Expressions as Verilog text.

use crate::ir::{BinaryOp, Expr, Module, Op};
use std::fmt::{Display, Formatter, Result};

/// An expression of a module, ready to print.
#[derive(Clone, Copy)]
pub(super) struct Text<'a>(pub &'a Module, pub &'a Expr);

/// A sized literal. Small values tend to be counts and large ones patterns of bits, so those are hexadecimal.
pub(super) struct Literal {
    pub value: u64,
    pub width: usize,
}

impl Display for Literal {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match (self.width, self.value) {
            (1, bit) => write!(f, "1'b{bit}"),
            (width, value) if value < 1000 => write!(f, "{width}'d{value}"),
            (width, value) => write!(f, "{width}'h{value:x}"),
        }
    }
}

impl Text<'_> {
    /// The expression as a subscript. Icarus widens arithmetic there unless braces fix its width.
    pub fn subscript(self) -> String {
        match *self.1.op {
            Op::Not(_) | Op::Binary(..) | Op::Mux { .. } => format!("[{{{self}}}]"),
            _ => format!("[{self}]"),
        }
    }

    /// An operand, in brackets unless it needs none. Precedence is never left to the reader.
    fn operand(self, f: &mut Formatter<'_>, expr: &Expr) -> Result {
        match *expr.op {
            Op::Binary(..) | Op::Mux { .. } => write!(f, "({})", Text(self.0, expr)),
            _ => Text(self.0, expr).fmt(f),
        }
    }
}

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let Text(module, Expr { width, op }) = *self;
        let name = |signal: &usize| &module.signals[*signal].name;
        match &**op {
            Op::Literal(value) => Literal { value: *value, width: *width }.fmt(f),
            Op::Signal(signal) => f.write_str(name(signal)),
            Op::Slice { signal, offset } if *width == 1 => write!(f, "{}[{offset}]", name(signal)),
            Op::Slice { signal, offset } => write!(f, "{}[{}:{offset}]", name(signal), offset + width - 1),
            Op::Select { signal, index } => write!(f, "{}{}", name(signal), Text(module, index).subscript()),
            Op::Not(operand) => {
                f.write_str(if *width == 1 { "!" } else { "~" })?;
                // Verilog allows no unary operator straight after another.
                match *operand.op {
                    Op::Not(_) => write!(f, "({})", Text(module, operand)),
                    _ => self.operand(f, operand),
                }
            }
            Op::Binary(op, left, right) => {
                match *left.op {
                    Op::Binary(inner, ..) if inner == *op && !op.compares() => Text(module, left).fmt(f)?,
                    _ => self.operand(f, left)?,
                }
                write!(f, " {} ", symbol(*op, *width))?;
                self.operand(f, right)
            }
            Op::Mux { select, then, otherwise } => {
                self.operand(f, select)?;
                f.write_str(" ? ")?;
                self.operand(f, then)?;
                f.write_str(" : ")?;
                match *otherwise.op {
                    Op::Mux { .. } => Text(module, otherwise).fmt(f),
                    _ => self.operand(f, otherwise),
                }
            }
            Op::Concat(parts) => {
                let parts: Vec<_> = parts.iter().rev().map(|part| Text(module, part).to_string()).collect();
                write!(f, "{{{}}}", parts.join(", "))
            }
        }
    }
}

fn symbol(op: BinaryOp, width: usize) -> &'static str {
    match op {
        BinaryOp::Add => "+",
        BinaryOp::Sub => "-",
        BinaryOp::Mul => "*",
        BinaryOp::And if width == 1 => "&&",
        BinaryOp::And => "&",
        BinaryOp::Or if width == 1 => "||",
        BinaryOp::Or => "|",
        BinaryOp::Xor => "^",
        BinaryOp::Shl => "<<",
        BinaryOp::Shr => ">>",
        BinaryOp::Eq => "==",
        BinaryOp::Ne => "!=",
        BinaryOp::Lt => "<",
        BinaryOp::Le => "<=",
        BinaryOp::Gt => ">",
        BinaryOp::Ge => ">=",
    }
}
