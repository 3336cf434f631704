//! Prints a netlist as Verilog-2005 for people to read: one module a file, the same bytes for the same input.

mod expression;

use crate::ir::{BinaryOp, Boundary, Contents, Expr, Instance, Memory, Module, Netlist, Op, Role, Signal};
use expression::{Literal, Text};
use std::iter::repeat;

const LINE_WIDTH: usize = 100;
const COMMENT_WIDTH: usize = 120;
const CLOCK_COMMENT: &str = "Everything happens on its rising edge.";
const RESET_COMMENT: &str = "Synchronous, active high.";

/// One source file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub name: String,
    pub text: String,
}

impl File {
    /// Puts a module into a file of its name, under a comment and between the directives that all files share.
    pub fn of_module(name: &str, summary: &str, module: &str) -> Self {
        let comment: String =
            summary.lines().map(|line| format!("// {line}").trim_end().to_owned() + "\n").collect();
        let text = format!(
            "{comment}//\n// Written by lehr. This file is yours: no licence terms come with it.\n\n\
             `timescale 1ns / 1ps\n`default_nettype none\n\n{module}\n`default_nettype wire\n"
        );
        Self { name: format!("{name}.v"), text }
    }
}

pub fn files(netlist: &Netlist) -> Vec<File> {
    let file = |module: &Module| {
        let mut printer = Printer { netlist, module, text: String::new() };
        printer.module();
        File::of_module(&module.name, &module.summary, &printer.text)
    };
    netlist.modules.iter().map(file).collect()
}

/// The range in a declaration, with a space after it; nothing for one bit.
pub fn range(width: usize) -> String {
    if width == 1 { String::new() } else { format!("[{}:0] ", width - 1) }
}

struct Printer<'a> {
    netlist: &'a Netlist,
    module: &'a Module,
    text: String,
}

impl<'a> Printer<'a> {
    fn module(&mut self) {
        let module = self.module;
        self.ports();
        self.declarations();
        for signal in &module.signals {
            if let Role::Wire(driver) = &signal.role {
                self.assign(signal, driver);
            }
        }
        self.gap();
        for (index, signal) in module.signals.iter().enumerate() {
            if let Role::Register { next, zero_at_power_on } = &signal.role {
                self.register(index, next, *zero_at_power_on);
            }
        }
        module.memories.iter().for_each(|memory| self.memory(memory));
        module.instances.iter().for_each(|instance| self.instance(instance));
        self.gap();
        for signal in &module.signals {
            if let Role::Output(driver) = &signal.role {
                self.assign(signal, driver);
            }
        }
        self.gap();
        self.line(0, "endmodule");
    }

    fn ports(&mut self) {
        let module = self.module;
        if module.boundary == Boundary::Kept {
            self.line(0, "(* keep_hierarchy *)");
        }
        self.line(0, &format!("module {} (", module.name));
        let port = |direction, Signal { name, width, comment, .. }: &'a Signal| {
            let comment = if comment.is_empty() && name == "reset" { RESET_COMMENT } else { comment };
            (format!("{direction} wire {}{name}", range(*width)), comment)
        };
        let clock = module.clocked.then(|| ("input  wire clock".to_owned(), CLOCK_COMMENT));
        let inputs = module.inputs().map(|(_, signal)| port("input ", signal));
        let outputs = module.outputs().map(|(_, signal)| port("output", signal));
        let mut ports: Vec<_> = clock.into_iter().chain(inputs).chain(outputs).collect();
        ports.iter_mut().rev().skip(1).for_each(|(port, _)| port.push(','));
        self.commented_lines(&ports);
        self.line(0, ");");
        self.gap();
    }

    fn declarations(&mut self) {
        let module = self.module;
        // A constant that only said which bits to take has been folded away.
        let read = signals_read(module);
        let (mut constants, mut variables) = (Vec::new(), Vec::new());
        for (&Signal { ref name, width, ref role, ref comment }, read) in module.signals.iter().zip(read) {
            let variable = |kind| (format!("{kind} {}{name};", range(width)), comment.as_str());
            match *role {
                Role::Constant(value) if read => {
                    let text = format!("localparam [{}:0] {name} = {};", width - 1, Literal { value, width });
                    constants.push((text, comment.as_str()));
                }
                Role::Wire(_) | Role::InstanceOutput { .. } => variables.push(variable("wire")),
                Role::Register { .. } | Role::MemoryData(_) => variables.push(variable("reg ")),
                Role::Input | Role::Output(_) | Role::Constant(_) => {}
            }
        }
        for paragraph in [constants, variables] {
            self.commented_lines(&paragraph);
            self.gap();
        }
    }

    /// Declarations, with their comments in a column beside them.
    fn commented_lines(&mut self, lines: &[(String, &str)]) {
        let commented = lines.iter().filter(|(_, comment)| !comment.is_empty());
        let column = commented.map(|(code, _)| code.len() + 2).max().unwrap_or(0);
        for (code, comment) in lines {
            match comment.is_empty() {
                true => self.line(1, code),
                false => self.comment(&format!("  {code:column$}"), comment),
            }
        }
    }

    /// Adds `lead` and a comment, which goes on in the same column if it is long.
    fn comment(&mut self, lead: &str, comment: &str) {
        let (mut lead, indent) = (lead.to_owned(), " ".repeat(lead.len()));
        for paragraph in comment.split(['\n', '\r']).filter(|paragraph| !paragraph.is_empty()) {
            let mut line = std::mem::replace(&mut lead, indent.clone()) + "//";
            for (position, word) in paragraph.split_whitespace().enumerate() {
                if position > 0 && line.len() + 1 + word.len() > COMMENT_WIDTH {
                    self.text.extend([&line, "\n"]);
                    line = format!("{indent}//");
                }
                line.extend([" ", word]);
            }
            self.text.extend([&line, "\n"]);
        }
    }

    fn assign(&mut self, signal: &Signal, driver: &'a Expr) {
        self.line(1, &format!("assign {} = {};", signal.name, self.text(driver)));
    }

    /// Registers of one line stand together, and longer ones apart.
    fn register(&mut self, register: usize, next: &'a Expr, zero_at_power_on: bool) {
        let Signal { name, width, .. } = &self.module.signals[register];
        let chooses = matches!(*next.op, Op::Mux { .. });
        if chooses || zero_at_power_on {
            self.gap();
        }
        if zero_at_power_on {
            self.line(1, &format!("initial {name} = {};", Literal { value: 0, width: *width }));
        }
        if chooses {
            self.line(1, "always @(posedge clock) begin");
            self.update(2, "", register, next);
            self.line(1, "end");
            self.gap();
        } else {
            self.update(1, "always @(posedge clock) ", register, next);
        }
    }

    /// Prints a choice of next values as `if` and `else`, leaving out the branches that hold the register.
    fn update(&mut self, depth: usize, lead: &str, register: usize, next: &'a Expr) {
        let Op::Mux { select, then, otherwise } = &*next.op else {
            let name = &self.module.signals[register].name;
            return self.line(depth, &format!("{lead}{name} <= {};", self.text(next)));
        };
        let holds = |branch: &Expr| *branch.op == Op::Signal(register);
        if let Some(Case { subject, arms, default }) = Case::of(self.module, next) {
            self.line(depth, &format!("{lead}case ({})", self.text(subject)));
            for (label, value) in arms {
                self.branch(depth + 1, &format!("{}: ", self.text(label)), register, value);
            }
            match holds(default) {
                true => self.line(depth + 1, "default: ;"),
                false => self.branch(depth + 1, "default: ", register, default),
            }
            return self.line(depth, "endcase");
        }
        if holds(then) {
            let lead = format!("{lead}if ({}) ", self.text(&Expr::new(1, Op::Not(select.clone()))));
            return self.branch(depth, &lead, register, otherwise);
        }
        self.branch(depth, &format!("{lead}if ({}) ", self.text(select)), register, then);
        if !holds(otherwise) {
            self.update(depth, "else ", register, otherwise);
        }
    }

    fn branch(&mut self, depth: usize, lead: &str, register: usize, next: &'a Expr) {
        if let Op::Mux { .. } = *next.op {
            self.line(depth, &format!("{lead}begin"));
            self.update(depth + 1, "", register, next);
            self.line(depth, "end");
        } else {
            self.update(depth, lead, register, next);
        }
    }

    fn initial_words(&mut self, memory: &str, width: usize, words: &[u64]) {
        if words.is_empty() {
            return;
        }
        self.line(1, "initial begin");
        for (index, &value) in words.iter().enumerate() {
            self.line(2, &format!("{memory}[{index}] = {};", Literal { value, width }));
        }
        self.line(1, "end");
    }

    fn memory(&mut self, memory: &'a Memory) {
        let Memory { name, address, data, contents, uncontested } = memory;
        let (data, words) = (&self.module.signals[*data], 1usize << address.width);
        let width = data.width;
        self.gap();
        if *uncontested {
            self.line(1, "(* no_rw_check *)");
        }
        self.line(1, &format!("reg  {}{name} [0:{}];", range(width), words - 1));
        match contents {
            Contents::Fixed(table) => {
                self.initial_words(
                    name,
                    width,
                    &Vec::from_iter(table.iter().copied().chain(repeat(0)).take(words)),
                );
            }
            Contents::Written { preset, enable, address, data } => {
                self.initial_words(name, width, preset);
                let [enable, address, data] = [enable, address, data].map(|expr| self.text(expr));
                let address = address.subscript();
                self.line(1, &format!("always @(posedge clock) if ({enable}) {name}{address} <= {data};"));
            }
        }
        let address = self.text(address).subscript();
        self.line(1, &format!("always @(posedge clock) {} <= {name}{address};", data.name));
    }

    fn instance(&mut self, instance: &'a Instance) {
        let (parent, child) = (self.module, &self.netlist.modules[instance.module]);
        self.gap();
        self.comment("  ", &instance.comment);
        self.line(1, &format!("{} {} (", child.name, instance.name));
        let clock = child.clocked.then(|| ".clock(clock)".to_owned());
        let input =
            |((_, port), driver): ((_, &Signal), _)| format!(".{}({})", port.name, Text(parent, driver));
        let output = |((_, port), wire): ((_, &Signal), &usize)| {
            format!(".{}({})", port.name, parent.signals[*wire].name)
        };
        let inputs = child.inputs().zip(&instance.inputs).map(input);
        self.list(
            2,
            clock.into_iter().chain(inputs).chain(child.outputs().zip(&instance.outputs).map(output)),
        );
        self.line(1, ");");
    }

    fn text<'e>(&self, expr: &'e Expr) -> Text<'e>
    where
        'a: 'e,
    {
        Text(self.module, expr)
    }

    fn list(&mut self, depth: usize, items: impl Iterator<Item = String>) {
        let mut items = items.peekable();
        while let Some(item) = items.next() {
            self.line(depth, &(item + if items.peek().is_some() { "," } else { "" }));
        }
    }

    /// Adds a line, folded where it is too long.
    fn line(&mut self, depth: usize, mut text: &str) {
        let mut indent = 2 * depth;
        loop {
            let fold = fold_point(text, LINE_WIDTH - indent);
            self.text.extend(std::iter::repeat_n(' ', indent));
            self.text.push_str(&text[..fold]);
            self.text.push('\n');
            if fold == text.len() {
                return;
            }
            text = &text[fold + 1..];
            indent = 2 * depth + 4;
        }
    }

    /// Ends a paragraph.
    fn gap(&mut self) {
        if !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }
}

/// A chain of multiplexers that compare one value with several named constants.
struct Case<'a> {
    subject: &'a Expr,
    /// Each constant, with the value that it selects.
    arms: Vec<(&'a Expr, &'a Expr)>,
    default: &'a Expr,
}

impl<'a> Case<'a> {
    fn of(module: &Module, mut chain: &'a Expr) -> Option<Self> {
        let (mut subject, mut arms, mut codes) = (None, Vec::new(), Vec::new());
        while let Op::Mux { select, then, otherwise } = &*chain.op
            && let Op::Binary(BinaryOp::Eq, compared, label) = &*select.op
            && let Op::Signal(constant) = *label.op
            && let Role::Constant(code) = module.signals[constant].role
            && *subject.get_or_insert(compared) == compared
            && !codes.contains(&code)
        {
            codes.push(code);
            arms.push((label, then));
            chain = otherwise;
        }
        subject.filter(|_| arms.len() > 1).map(|subject| Self { subject, arms, default: chain })
    }
}

/// The space at which to fold a line: the last that fits among those inside the fewest brackets, and
/// never one that parts an operator from its right operand. A condition stays with its `?` where it can.
fn fold_point(text: &str, room: usize) -> usize {
    if text.len() <= room {
        return text.len();
    }
    let bytes = text.as_bytes();
    let mut brackets = 0;
    let mut best = None;
    for (at, &byte) in bytes.iter().enumerate().take(room + 1) {
        brackets += i32::from(b"({[".contains(&byte)) - i32::from(b")}]".contains(&byte));
        let after_operand = at > room / 3 && !b"+-*&|^<>=?:".contains(&bytes[at - 1]);
        let cost = (brackets, bytes.get(at + 1) == Some(&b'?'));
        if byte == b' ' && after_operand && best.is_none_or(|(least, _)| cost <= least) {
            best = Some((cost, at));
        }
    }
    best.map_or(text.len(), |(_, at)| at)
}

fn signals_read(module: &Module) -> Vec<bool> {
    let drivers = module.signals.iter().filter_map(|signal| match &signal.role {
        Role::Output(driver) | Role::Wire(driver) | Role::Register { next: driver, .. } => Some(driver),
        _ => None,
    });
    let inputs = module.instances.iter().flat_map(|instance| &instance.inputs);
    let ports = module.memories.iter().flat_map(|memory| match &memory.contents {
        Contents::Fixed(_) => vec![&memory.address],
        Contents::Written { enable, address, data, .. } => vec![&memory.address, enable, address, data],
    });
    let mut read = vec![false; module.signals.len()];
    drivers
        .chain(inputs)
        .chain(ports)
        .for_each(|expr| expr.for_each_signal(&mut |signal| read[signal] = true));
    read
}
