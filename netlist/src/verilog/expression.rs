//! Expressions as Verilog text.

use crate::ir::{BinaryOp, Expr, Module, Op, mask};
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

impl Expr {
    /// The opposite of an expression, written so that no negation stands over another.
    pub(super) fn inverted(&self) -> Self {
        let binary = |op, left: &Expr, right: &Expr| Op::Binary(op, left.clone(), right.clone());
        let op = match &*self.op {
            Op::Not(operand) => return operand.clone(),
            Op::Literal(value) => Op::Literal(!value & mask(self.width)),
            Op::Binary(BinaryOp::Eq, left, right) => binary(BinaryOp::Ne, left, right),
            Op::Binary(BinaryOp::Ne, left, right) => binary(BinaryOp::Eq, left, right),
            Op::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) if self.has_negation() => {
                let dual = if *op == BinaryOp::And { BinaryOp::Or } else { BinaryOp::And };
                Op::Binary(dual, left.inverted(), right.inverted())
            }
            Op::Binary(BinaryOp::Xor, left, right) if left.has_negation() => {
                binary(BinaryOp::Xor, &left.inverted(), right)
            }
            Op::Binary(BinaryOp::Xor, left, right) if right.has_negation() => {
                binary(BinaryOp::Xor, left, &right.inverted())
            }
            Op::Mux { select, then, otherwise } if self.has_negation() => {
                Op::Mux { select: select.clone(), then: then.inverted(), otherwise: otherwise.inverted() }
            }
            _ => Op::Not(self.clone()),
        };
        Self::new(self.width, op)
    }

    fn has_negation(&self) -> bool {
        match &*self.op {
            Op::Not(_) | Op::Binary(BinaryOp::Ne, ..) => true,
            Op::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, left, right) => {
                left.has_negation() || right.has_negation()
            }
            Op::Mux { select, then, otherwise } => {
                [select, then, otherwise].iter().any(|part| part.has_negation())
            }
            _ => false,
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
                self.operand(f, operand)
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
