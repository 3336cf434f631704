//! The netlist: modules of unsigned signals in one clock domain, each signal with exactly one driver.

use std::sync::Arc;

/// A word whose low `width` bits are set.
pub fn mask(width: usize) -> u64 {
    !u64::MAX.unbounded_shl(width as u32)
}

/// A hierarchy in which equal blocks share a module.
#[derive(Clone, Debug)]
pub struct Netlist {
    /// Every module comes after those that it holds, so the top is last.
    pub modules: Vec<Module>,
    /// What the name of every module starts with. Modules that one Rust block has made share their name.
    pub prefix: String,
}

impl Netlist {
    pub fn top(&self) -> &Module {
        self.modules.last().expect("elaboration yields at least the top module")
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Module {
    pub name: String,
    pub summary: String,
    pub boundary: Boundary,
    /// Whether the module or a descendant holds state, and so has a `clock` port. The clock is not among the signals.
    pub clocked: bool,
    pub signals: Vec<Signal>,
    pub memories: Vec<Memory>,
    pub instances: Vec<Instance>,
}

/// Whether a module stays a module, in the Verilog and in synthesis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Boundary {
    #[default]
    Plain,
    /// Synthesis must not merge its instances.
    Kept,
    /// The module is printed inside its parent.
    Inline,
}

impl Module {
    /// The input ports, each with its index among the signals.
    pub fn inputs(&self) -> impl Iterator<Item = (usize, &Signal)> {
        self.signals.iter().enumerate().filter(|(_, signal)| signal.role == Role::Input)
    }

    /// The output ports, each with its index among the signals.
    pub fn outputs(&self) -> impl Iterator<Item = (usize, &Signal)> {
        self.signals.iter().enumerate().filter(|(_, signal)| matches!(signal.role, Role::Output(_)))
    }

    /// What drives the signals, the instances and the memories.
    pub(crate) fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let drivers = self.signals.iter().filter_map(|signal| match &signal.role {
            Role::Output(driver) | Role::Wire(driver) | Role::Register { next: driver, .. } => Some(driver),
            _ => None,
        });
        let ports = self.memories.iter().flat_map(|memory| match &memory.contents {
            Contents::Fixed(_) => vec![&memory.address],
            Contents::Written { enable, address, data, .. } => vec![&memory.address, enable, address, data],
        });
        drivers.chain(self.instances.iter().flat_map(|instance| &instance.inputs)).chain(ports)
    }

    /// Passes every part of every expression through `change`, operands first.
    pub(crate) fn rewrite(&mut self, change: &mut impl FnMut(Expr) -> Expr) {
        let mut rewrite = |expr: &mut Expr| *expr = expr.rewritten(change);
        for signal in &mut self.signals {
            if let Role::Output(driver) | Role::Wire(driver) | Role::Register { next: driver, .. } =
                &mut signal.role
            {
                rewrite(driver);
            }
        }
        self.instances.iter_mut().flat_map(|instance| &mut instance.inputs).for_each(&mut rewrite);
        for memory in &mut self.memories {
            rewrite(&mut memory.address);
            if let Contents::Written { enable, address, data, .. } = &mut memory.contents {
                [enable, address, data].into_iter().for_each(&mut rewrite);
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signal {
    pub name: String,
    pub width: usize,
    pub role: Role,
    pub comment: String,
}

/// What drives a signal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Input,
    Output(Expr),
    Wire(Expr),
    Constant(u64),
    Register {
        next: Expr,
        zero_at_power_on: bool,
    },
    /// The output of an instance: indices into `instances` and into the signals of its module.
    InstanceOutput {
        instance: usize,
        port: usize,
    },
    /// The registered read port of one of `memories`.
    MemoryData(usize),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Instance {
    pub name: String,
    pub comment: String,
    pub module: usize,
    /// What drives each input, in the order of [`Module::inputs`].
    pub inputs: Vec<Expr>,
    /// The signals that it drives, in the order of [`Module::outputs`].
    pub outputs: Vec<usize>,
}

/// A memory with a word for every value of its address.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Memory {
    pub name: String,
    pub address: Expr,
    /// The signal that its read port drives.
    pub data: usize,
    pub contents: Contents,
    /// A word that is read in the cycle that writes it is never used, so synthesis needs no bypass.
    pub uncontested: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Contents {
    /// The words of a ROM, which reads zero past their end.
    Fixed(Vec<u64>),
    Written {
        /// The initial contents of the lowest addresses. The others start undefined.
        preset: Vec<u64>,
        enable: Expr,
        address: Expr,
        data: Expr,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expr {
    pub width: usize,
    pub op: Arc<Op>,
}

impl Expr {
    pub fn new(width: usize, op: Op) -> Self {
        Self { width, op: Arc::new(op) }
    }

    /// Calls `visit` with each signal that the expression reads.
    pub fn for_each_signal(&self, visit: &mut impl FnMut(usize)) {
        self.for_each(&mut |part| {
            if let Op::Signal(signal) | Op::Slice { signal, .. } | Op::Select { signal, .. } = *part.op {
                visit(signal);
            }
        });
    }

    /// Calls `visit` with the expression, and then with each of its parts.
    pub(crate) fn for_each(&self, visit: &mut impl FnMut(&Expr)) {
        visit(self);
        match &*self.op {
            Op::Literal(_) | Op::Signal(_) | Op::Slice { .. } => {}
            Op::Not(operand) | Op::Select { index: operand, .. } => operand.for_each(visit),
            Op::Binary(_, left, right) => [left, right].iter().for_each(|part| part.for_each(visit)),
            Op::Mux { select, then, otherwise } => {
                [select, then, otherwise].iter().for_each(|part| part.for_each(visit));
            }
            Op::Concat(parts) => parts.iter().for_each(|part| part.for_each(visit)),
        }
    }

    fn rewritten(&self, change: &mut impl FnMut(Expr) -> Expr) -> Self {
        let mut part = |part: &Expr| part.rewritten(change);
        let op = match &*self.op {
            Op::Literal(_) | Op::Signal(_) | Op::Slice { .. } => return change(self.clone()),
            Op::Select { signal, index } => Op::Select { signal: *signal, index: part(index) },
            Op::Not(operand) => Op::Not(part(operand)),
            Op::Binary(op, left, right) => Op::Binary(*op, part(left), part(right)),
            Op::Mux { select, then, otherwise } => {
                Op::Mux { select: part(select), then: part(then), otherwise: part(otherwise) }
            }
            Op::Concat(parts) => Op::Concat(parts.iter().map(part).collect()),
        };
        change(Self::new(self.width, op))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Literal(u64),
    Signal(usize),
    /// As many bits of a signal as the expression is wide, from `offset` up.
    Slice {
        signal: usize,
        offset: usize,
    },
    /// One bit of a signal that has a bit for every value of the index.
    Select {
        signal: usize,
        index: Expr,
    },
    Not(Expr),
    Binary(BinaryOp, Expr, Expr),
    Mux {
        select: Expr,
        then: Expr,
        otherwise: Expr,
    },
    /// The first part is the lowest.
    Concat(Vec<Expr>),
}

/// The operands are equally wide, except for the distance of a shift. Comparisons yield one bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl BinaryOp {
    pub fn compares(self) -> bool {
        self >= Self::Eq
    }
}
