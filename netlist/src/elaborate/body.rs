//! Executes the statements of a block symbolically, which leaves one expression for each signal that they drive.

use super::expression::{Lowering, Value};
use super::symbols::SymbolTable;
use crate::ir::{BinaryOp, Expr, Op, Role, Signal};
use rust_hdl_core::ast::{
    VerilogBlockOrConditional, VerilogConditional, VerilogExpression, VerilogMatch, VerilogStatement,
};

pub(super) struct Body<'a> {
    signals: &'a [Signal],
    symbols: &'a SymbolTable,
    /// The value of each symbol so far, if every path has assigned it.
    values: Vec<Option<Expr>>,
    /// The assignments to each symbol that are still to come.
    writes_left: Vec<u32>,
    loop_indices: Vec<(String, usize)>,
}

/// The expression that a body leaves for each symbol.
pub(super) struct Drivers<'a> {
    symbols: &'a SymbolTable,
    values: Vec<Option<Expr>>,
}

impl Drivers<'_> {
    pub fn take(&mut self, index: usize) -> Result<Expr, String> {
        let symbol = &self.symbols.list[index];
        let driver = self.values[index].take().filter(|driver| driver.width == symbol.width);
        driver.ok_or_else(|| {
            format!("{} is not driven whole on every path, which would make a latch", symbol.name)
        })
    }
}

impl<'a> Body<'a> {
    pub fn run<'p: 'a>(
        signals: &'a [Signal],
        symbols: &'p SymbolTable,
        statements: &[VerilogStatement],
    ) -> Result<Drivers<'p>, String> {
        let count = symbols.list.len();
        let mut body = Self {
            signals,
            symbols,
            values: vec![None; count],
            writes_left: vec![0; count],
            loop_indices: Vec::new(),
        };
        body.walk(statements, Self::count_writes)?;
        body.walk(statements, Self::execute)?;
        Ok(Drivers { symbols, values: body.values })
    }

    fn lower(&self, expression: &VerilogExpression) -> Result<Value, String> {
        Lowering { signals: self.signals, read: &|name| self.read(name) }.lower(expression)
    }

    /// Hands each statement to `step`, with loops unrolled.
    fn walk(
        &mut self,
        statements: &[VerilogStatement],
        step: fn(&mut Self, &VerilogStatement) -> Result<(), String>,
    ) -> Result<(), String> {
        for statement in statements {
            match statement {
                VerilogStatement::Macro(inner) => self.walk(inner, step)?,
                VerilogStatement::Loop(repeat) => {
                    for index in repeat.from.as_usize()..repeat.to.as_usize() {
                        self.loop_indices.push((repeat.index.clone(), index));
                        self.walk(&repeat.block, step)?;
                        self.loop_indices.pop();
                    }
                }
                VerilogStatement::Comment(_) => {}
                _ => step(self, statement)?,
            }
        }
        Ok(())
    }

    fn count_writes(&mut self, statement: &VerilogStatement) -> Result<(), String> {
        match statement {
            VerilogStatement::Assignment(target, _)
            | VerilogStatement::SliceAssignment { base: target, .. } => {
                let target = self.target(target)?;
                self.writes_left[target] += 1;
                Ok(())
            }
            VerilogStatement::If(branch) => {
                self.walk(&branch.then, Self::count_writes)?;
                self.walk(else_of(branch), Self::count_writes)
            }
            VerilogStatement::Match(choice) => {
                choice.cases.iter().try_for_each(|arm| self.walk(&arm.block, Self::count_writes))
            }
            _ => Err("only assignments, if, match and for can be elaborated".into()),
        }
    }

    fn execute(&mut self, statement: &VerilogStatement) -> Result<(), String> {
        let (target, value) = match statement {
            VerilogStatement::If(branch) => return self.branch(branch),
            VerilogStatement::Match(choice) => return self.choose(choice),
            VerilogStatement::Assignment(target, source) => {
                let target = self.target(target)?;
                let symbol = &self.symbols.list[target];
                let value =
                    if symbol.clock { self.clock(source) } else { self.lower(source)?.sized(symbol.width) };
                (target, value.map_err(|cause| format!("{}: {cause}", symbol.name))?)
            }
            VerilogStatement::SliceAssignment { base, width, offset, replacement } => {
                let target = self.target(base)?;
                let offset = self.lower(offset)?;
                let part = self.lower(replacement)?.sized(*width)?;
                (target, self.append(target, &offset, part)?)
            }
            _ => return Ok(()),
        };
        self.values[target] = Some(value);
        self.writes_left[target] -= 1;
        Ok(())
    }

    /// Adds a slice above those that have been assigned to a symbol so far.
    fn append(&mut self, target: usize, offset: &Value, part: Expr) -> Result<Expr, String> {
        let mut parts = match self.values[target].as_ref().map(|below| &*below.op) {
            Some(Op::Concat(parts)) => parts.clone(),
            _ => Vec::new(),
        };
        let filled: usize = parts.iter().map(|part| part.width).sum();
        if !matches!(offset, Value::Unsized(offset) if *offset == filled as u64) {
            return Err("parts must be assigned in order, from the lowest bit up".into());
        }
        let width = filled + part.width;
        parts.push(part);
        Ok(Expr::new(width, Op::Concat(parts)))
    }

    fn branch(&mut self, branch: &VerilogConditional) -> Result<(), String> {
        let select = self.lower(&branch.test)?.sized(1)?;
        let before = self.values.clone();
        self.walk(&branch.then, Self::execute)?;
        let taken = std::mem::replace(&mut self.values, before);
        self.walk(else_of(branch), Self::execute)?;
        for (value, then) in self.values.iter_mut().zip(taken) {
            *value = then.zip(value.take()).map(|(then, otherwise)| mux(&select, then, otherwise));
        }
        Ok(())
    }

    /// A `match` becomes a chain of multiplexers, with a link for each arm that makes a difference.
    fn choose(&mut self, choice: &VerilogMatch) -> Result<(), String> {
        let before = self.values.clone();
        let mut arms: Vec<(Option<Expr>, _)> = Vec::new();
        for arm in &choice.cases {
            let select = self.selects(&choice.test, &arm.condition)?;
            if arms.iter().any(|(earlier, _)| earlier.is_none() || *earlier == select) {
                return Err("an arm of a match can never be reached".into());
            }
            self.walk(&arm.block, Self::execute)?;
            arms.push((select, std::mem::replace(&mut self.values, before.clone())));
        }
        let Some((last_select, last)) = arms.last() else { return Ok(()) };
        for (symbol, value) in self.values.iter_mut().enumerate() {
            // Rust has checked that every variant has an arm, so without `_` only unused codes fall through.
            let fallback = last_select.as_ref().and(value.take()).or_else(|| last[symbol].clone());
            let link = |otherwise, (select, values): &(Option<Expr>, Vec<Option<Expr>>)| match select {
                Some(select) if values[symbol] != fallback => {
                    Some(mux(select, values[symbol].clone()?, otherwise))
                }
                _ => Some(otherwise),
            };
            *value = fallback.clone().and_then(|fallback| arms.iter().rev().try_fold(fallback, link));
        }
        Ok(())
    }

    /// The condition of an arm, or none for `_`.
    fn selects(&self, subject: &VerilogExpression, pattern: &str) -> Result<Option<Expr>, String> {
        if pattern == "default" {
            return Ok(None);
        }
        let variant = self.symbols.find(pattern).and_then(|symbol| self.symbols.list[symbol].signal);
        let variant = variant
            .filter(|&signal| pattern.contains('$') && matches!(self.signals[signal].role, Role::Constant(_)))
            .ok_or_else(|| format!("the pattern {pattern} is neither Enum::Variant nor _"))?;
        let width = self.signals[variant].width;
        let subject = self.lower(subject)?.sized(width)?;
        let variant = Expr::new(width, Op::Signal(variant));
        Ok(Some(Expr::new(1, Op::Binary(BinaryOp::Eq, subject, variant))))
    }

    /// Checks that a child's clock is its parent's, since there is only one. The result stands for "connected".
    fn clock(&self, source: &VerilogExpression) -> Result<Expr, String> {
        match source {
            VerilogExpression::Signal(name) if self.symbols.list[self.find(name)?].clock => {
                Ok(Expr::new(1, Op::Literal(0)))
            }
            _ => Err("a clock can only come from the block's own clock".into()),
        }
    }

    fn target(&self, target: &VerilogExpression) -> Result<usize, String> {
        let VerilogExpression::Signal(name) = target else {
            return Err("only signals can be assigned".into());
        };
        let index = self.find(name.strip_suffix("$next").unwrap_or(name))?;
        let symbol = &self.symbols.list[index];
        if symbol.writable { Ok(index) } else { Err(format!("{} cannot be assigned", symbol.name)) }
    }

    /// The value of a name at this point of the body.
    fn read(&self, name: &str) -> Result<Value, String> {
        if let Some(index) = self.loop_index(name) {
            return Ok(Value::Unsized(index as u64));
        }
        let index = self.find(name)?;
        let symbol = &self.symbols.list[index];
        let signal = symbol.signal.ok_or_else(|| format!("{} cannot be read", symbol.name))?;
        if self.writes_left[index] == 0 {
            return Ok(Value::Sized(Expr::new(symbol.width, Op::Signal(signal))));
        }
        // The signal's name stands for its last value, so an earlier one has to be spelt out.
        self.values[index]
            .clone()
            .map(Value::Sized)
            .ok_or_else(|| format!("{} is read before it is written", symbol.name))
    }

    /// Finds a name such as `stage[i-1]$q`, which rust-hdl's visitor calls `stage$2$q`.
    fn find(&self, written: &str) -> Result<usize, String> {
        let unknown = || format!("there is no signal {written}");
        if !written.contains(['[', '\n']) {
            return self.symbols.find(written).ok_or_else(unknown);
        }
        let mut name = String::with_capacity(written.len());
        for (position, piece) in written.replace('\n', "").split(['[', ']']).enumerate() {
            match position % 2 {
                0 => name.push_str(piece),
                _ => name.extend(["$", &self.subscript(piece).ok_or_else(unknown)?.to_string()]),
            }
        }
        self.symbols.find(&name).ok_or_else(unknown)
    }

    fn subscript(&self, text: &str) -> Option<usize> {
        match text.rfind(['+', '-']).map(|at| text.split_at(at)) {
            Some((left, right)) => self.subscript(left)?.checked_add_signed(right.parse().ok()?),
            None => self.loop_index(text).or_else(|| text.parse().ok()),
        }
    }

    fn loop_index(&self, name: &str) -> Option<usize> {
        self.loop_indices.iter().rev().find(|(index, _)| index == name).map(|&(_, value)| value)
    }
}

fn mux(select: &Expr, then: Expr, otherwise: Expr) -> Expr {
    if then == otherwise {
        then
    } else {
        Expr::new(then.width, Op::Mux { select: select.clone(), then, otherwise })
    }
}

fn else_of(branch: &VerilogConditional) -> &[VerilogStatement] {
    match &branch.otherwise {
        VerilogBlockOrConditional::Block(block) => block,
        VerilogBlockOrConditional::Conditional(chained) => std::slice::from_ref(chained),
        VerilogBlockOrConditional::None => &[],
    }
}
