//! From rust-hdl's expressions to the netlist's, with every width checked.

use crate::ir::{BinaryOp, Expr, Op, Role, Signal, mask};
use rust_hdl_core::ast::{VerilogExpression as Ast, VerilogLiteral, VerilogOp, VerilogOpUnary};

pub(super) enum Value {
    /// A literal, which takes the width of whatever it meets.
    Unsized(u64),
    Sized(Expr),
}

impl Value {
    pub fn sized(self, width: usize) -> Result<Expr, String> {
        match self {
            Self::Unsized(value) if value <= mask(width) => Ok(literal(value, width)),
            Self::Unsized(value) => Err(format!("{value} does not fit {width} bits")),
            Self::Sized(expr) if expr.width == width => Ok(expr),
            Self::Sized(expr) => Err(format!("expected {width} bits, found {}", expr.width)),
        }
    }

    fn expr(self) -> Result<Expr, String> {
        match self {
            Self::Sized(expr) => Ok(expr),
            Self::Unsized(value) => Err(format!("nothing gives the literal {value} a width")),
        }
    }
}

/// rust-hdl shows the value of a literal only by printing it.
pub(super) fn literal_value(literal: &VerilogLiteral) -> u64 {
    let text = format!("{literal:x}");
    let digits = text.rsplit('h').next().unwrap_or_default();
    u64::from_str_radix(digits, 16).expect("literals are unsigned and have at most 64 bits")
}

fn literal(value: u64, width: usize) -> Expr {
    Expr::new(width, Op::Literal(value))
}

fn extend(expr: Expr, width: usize) -> Expr {
    match width - expr.width {
        0 => expr,
        padding => Expr::new(width, Op::Concat(vec![expr, literal(0, padding)])),
    }
}

/// What an expression can refer to.
pub(super) struct Lowering<'a> {
    pub signals: &'a [Signal],
    /// Gives the present value of a name.
    pub read: &'a dyn Fn(&str) -> Result<Value, String>,
}

impl Lowering<'_> {
    pub fn lower(&self, ast: &Ast) -> Result<Value, String> {
        let expr = match ast {
            Ast::Signal(name) => return (self.read)(name),
            Ast::Literal(value) => return Ok(Value::Unsized(literal_value(value))),
            Ast::Paren(inner) => return self.lower(inner),
            Ast::Cast(inner, width) => self.cast(self.lower(inner)?.expr()?, *width)?,
            Ast::Index(word, index) => self.bit(self.lower(word)?.expr()?, self.lower(index)?)?,
            Ast::Binary(left, op, right) => binary(op, self.lower(left)?.expr()?, self.lower(right)?)?,
            Ast::Unary(VerilogOpUnary::Not, operand) => {
                let operand = self.lower(operand)?.expr()?;
                Expr::new(operand.width, Op::Not(operand))
            }
            Ast::Unary(VerilogOpUnary::Any, operand) => match self.lower(operand)?.expr()? {
                bit if bit.width == 1 => bit,
                word => binary(&VerilogOp::Ne, word, Value::Unsized(0))?,
            },
            other => return Err(format!("{other:?} cannot be elaborated")),
        };
        Ok(Value::Sized(expr))
    }

    fn cast(&self, expr: Expr, width: usize) -> Result<Expr, String> {
        if let Op::Binary(BinaryOp::Shr, word, distance) = &*expr.op
            && let (Op::Signal(_), Some(offset)) = (&*word.op, self.known(distance))
        {
            return self.slice(word, offset as usize, width);
        }
        if width >= expr.width { Ok(extend(expr, width)) } else { self.slice(&expr, 0, width) }
    }

    fn bit(&self, word: Expr, index: Value) -> Result<Expr, String> {
        let index = match index {
            Value::Unsized(offset) => return self.slice(&word, offset as usize, 1),
            Value::Sized(index) => index,
        };
        match (self.known(&index), &*word.op) {
            (Some(offset), _) => self.slice(&word, offset as usize, 1),
            (None, &Op::Signal(signal)) if Some(word.width) == 1usize.checked_shl(index.width as u32) => {
                Ok(Expr::new(1, Op::Select { signal, index }))
            }
            _ => Err("a variable index needs a signal with a bit for each of its values".into()),
        }
    }

    fn slice(&self, word: &Expr, offset: usize, width: usize) -> Result<Expr, String> {
        let Op::Signal(signal) = *word.op else {
            return Err("Verilog can take bits only from a signal; give the expression a name first".into());
        };
        match word.width.saturating_sub(offset).min(width) {
            0 => Err(format!("{} has no bit {offset}", self.signals[signal].name)),
            taken if taken == word.width => Ok(extend(word.clone(), width)),
            taken => Ok(extend(Expr::new(taken, Op::Slice { signal, offset }), width)),
        }
    }

    /// The value of a literal or a constant.
    fn known(&self, expr: &Expr) -> Option<u64> {
        match *expr.op {
            Op::Literal(value) => Some(value),
            Op::Signal(signal) => match self.signals[signal].role {
                Role::Constant(value) => Some(value),
                _ => None,
            },
            _ => None,
        }
    }
}

/// The left operand sets the width. Only a multiplier and the distance of a shift may differ from it.
fn binary(op: &VerilogOp, left: Expr, right: Value) -> Result<Expr, String> {
    let op = match op {
        VerilogOp::Add => BinaryOp::Add,
        VerilogOp::Sub => BinaryOp::Sub,
        VerilogOp::Mul => BinaryOp::Mul,
        VerilogOp::BitAnd | VerilogOp::LogicalAnd => BinaryOp::And,
        VerilogOp::BitOr | VerilogOp::LogicalOr => BinaryOp::Or,
        VerilogOp::BitXor => BinaryOp::Xor,
        VerilogOp::Shl => BinaryOp::Shl,
        VerilogOp::Shr => BinaryOp::Shr,
        VerilogOp::Eq => BinaryOp::Eq,
        VerilogOp::Ne => BinaryOp::Ne,
        VerilogOp::Lt => BinaryOp::Lt,
        VerilogOp::Le => BinaryOp::Le,
        VerilogOp::Gt => BinaryOp::Gt,
        VerilogOp::Ge => BinaryOp::Ge,
    };
    let width = left.width;
    let right = match (op, right) {
        (BinaryOp::Shl | BinaryOp::Shr, Value::Sized(distance)) => distance,
        (BinaryOp::Shl | BinaryOp::Shr, Value::Unsized(distance)) => {
            literal(distance, distance.max(1).ilog2() as usize + 1)
        }
        (BinaryOp::Mul, Value::Sized(select)) if select.width == 1 => {
            return Ok(Expr::new(width, Op::Mux { select, then: left, otherwise: literal(0, width) }));
        }
        (BinaryOp::Mul, Value::Sized(multiplier)) if multiplier.width < width => extend(multiplier, width),
        (_, right) => right.sized(width)?,
    };
    // A sum that was started at zero reads better without it.
    if matches!(op, BinaryOp::Add | BinaryOp::Or) && *left.op == Op::Literal(0) {
        return Ok(right);
    }
    Ok(Expr::new(if op.compares() { 1 } else { width }, Op::Binary(op, left, right)))
}
