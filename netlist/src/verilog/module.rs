//! The text of one module.

use super::declaration::{range, unique_name};
use super::expression::{Literal, Text};
use super::inline::{Layout, Section};
use super::lines::Lines;
use super::variants::Treatment;
use crate::ir::{BinaryOp, Boundary, Contents, Expr, Instance, Memory, Module, Netlist, Op, Role, Signal};
use std::iter::repeat;

const CLOCK_COMMENT: &str = "Everything happens on its rising edge.";
const RESET_COMMENT: &str = "Synchronous, active high.";

/// `treatments` has one for each module of the netlist, and `own` is that of this one.
pub(super) fn print(
    netlist: &Netlist,
    treatments: &[Treatment],
    own: &Treatment,
    layout: &mut Layout,
) -> String {
    if let Some(width) = own.width {
        name_literals(layout, width);
    }
    let Layout { module, sections } = layout;
    let mut printer = Printer { netlist, treatments, own, module, lines: Lines::default() };
    printer.ports();
    printer.declarations(sections);
    sections.iter().for_each(|section| printer.section(section));
    for (_, signal) in module.outputs() {
        if let Role::Output(driver) = &signal.role {
            printer.assign(signal, driver);
        }
    }
    printer.lines.gap();
    printer.lines.text + "endmodule\n"
}

/// A literal cannot take its width from a parameter, but a `localparam` can. Only zero and one occur.
fn name_literals(Layout { module, sections }: &mut Layout, width: usize) {
    let first = module.signals.len();
    for (value, name) in [(0, "ZERO"), (1, "ONE")] {
        let name =
            unique_name(&mut module.signals.iter().map(|signal| signal.name.clone()).collect(), name.into());
        sections[0].signals.push(module.signals.len());
        module.signals.push(Signal { name, width, role: Role::Constant(value), comment: String::new() });
    }
    module.rewrite(&mut |expr| match *expr.op {
        Op::Literal(value) if expr.width == width => {
            Expr::new(width, Op::Signal(first + (value & 1) as usize))
        }
        _ => expr,
    });
}

struct Printer<'a> {
    netlist: &'a Netlist,
    treatments: &'a [Treatment],
    own: &'a Treatment,
    module: &'a Module,
    lines: Lines,
}

impl<'a> Printer<'a> {
    fn section(&mut self, section: &Section) {
        let module = self.module;
        self.lines.heading(&section.heading);
        for signal in section.signals.iter().map(|&index| &module.signals[index]) {
            if let Role::Wire(driver) = &signal.role {
                self.assign(signal, driver);
            }
        }
        if section.heading.is_empty() {
            self.lines.gap();
        }
        for &index in &section.signals {
            if let Role::Register { next, zero_at_power_on } = &module.signals[index].role {
                self.register(index, next, *zero_at_power_on);
            }
        }
        module.memories[section.memories.clone()].iter().for_each(|memory| self.memory(memory));
        module.instances[section.instances.clone()].iter().for_each(|instance| self.instance(instance));
        self.lines.gap();
    }

    fn range(&self, width: usize) -> String {
        if self.own.width == Some(width) { "[WIDTH - 1:0] ".into() } else { range(width) }
    }

    fn ports(&mut self) {
        let module = self.module;
        if module.boundary == Boundary::Kept {
            self.lines.line(0, "(* keep_hierarchy *)");
        }
        let parameter = self.own.width.map(|width| format!("#(parameter WIDTH = {width}) "));
        self.lines.line(0, &format!("module {} {}(", self.own.name, parameter.unwrap_or_default()));
        let port = |direction, Signal { name, width, comment, .. }: &'a Signal| {
            let comment = if comment.is_empty() && name == "reset" { RESET_COMMENT } else { comment };
            (format!("{direction} wire {}{name}", self.range(*width)), comment)
        };
        let clock = module.clocked.then(|| ("input  wire clock".to_owned(), CLOCK_COMMENT));
        let inputs = module.inputs().map(|(_, signal)| port("input ", signal));
        let outputs = module.outputs().map(|(_, signal)| port("output", signal));
        let mut ports: Vec<_> = clock.into_iter().chain(inputs).chain(outputs).collect();
        ports.iter_mut().rev().skip(1).for_each(|(port, _)| port.push(','));
        self.lines.commented_lines(&ports);
        self.lines.line(0, ");");
        self.lines.gap();
    }

    fn declarations(&mut self, sections: &[Section]) {
        let module = self.module;
        // A constant that only said which bits to take has been folded away.
        let mut read = vec![false; module.signals.len()];
        module.expressions().for_each(|expr| expr.for_each_signal(&mut |signal| read[signal] = true));
        let mut constants = Vec::new();
        let mut variables = Vec::new();
        for &index in sections.iter().flat_map(|section| &section.signals) {
            let Signal { ref name, width, ref role, ref comment } = module.signals[index];
            let variable = |kind| (format!("{kind} {}{name};", self.range(width)), comment.as_str());
            match *role {
                Role::Constant(value) if read[index] => {
                    let text = match self.own.width == Some(width) {
                        true => format!("localparam {}{name} = {value};", self.range(width)),
                        false => {
                            format!("localparam [{}:0] {name} = {};", width - 1, Literal { value, width })
                        }
                    };
                    constants.push((text, comment.as_str()));
                }
                Role::Wire(_) | Role::InstanceOutput { .. } => variables.push(variable("wire")),
                Role::Register { .. } | Role::MemoryData(_) => variables.push(variable("reg ")),
                Role::Input | Role::Output(_) | Role::Constant(_) => {}
            }
        }
        for paragraph in [constants, variables] {
            self.lines.commented_lines(&paragraph);
            self.lines.gap();
        }
    }

    fn assign(&mut self, signal: &Signal, driver: &'a Expr) {
        self.lines.line(1, &format!("assign {} = {};", signal.name, self.text(driver)));
    }

    /// Registers of one line stand together, and longer ones apart.
    fn register(&mut self, register: usize, next: &'a Expr, zero_at_power_on: bool) {
        let name = &self.module.signals[register].name;
        let chooses = matches!(*next.op, Op::Mux { .. });
        if chooses || zero_at_power_on {
            self.lines.gap();
        }
        if zero_at_power_on {
            self.lines.line(1, &format!("initial {name} = 0;"));
        }
        if chooses {
            self.lines.line(1, "always @(posedge clock) begin");
            self.update(2, "", register, next);
            self.lines.line(1, "end");
            self.lines.gap();
        } else {
            self.update(1, "always @(posedge clock) ", register, next);
        }
    }

    /// Prints a choice of next values as `if` and `else`, leaving out the branches that hold the register.
    fn update(&mut self, depth: usize, lead: &str, register: usize, next: &'a Expr) {
        let Op::Mux { select, then, otherwise } = &*next.op else {
            let name = &self.module.signals[register].name;
            return self.lines.line(depth, &format!("{lead}{name} <= {};", self.text(next)));
        };
        let holds = |branch: &Expr| *branch.op == Op::Signal(register);
        if let Some(Case { subject, arms, default }) = Case::of(self.module, next) {
            self.lines.line(depth, &format!("{lead}case ({})", self.text(subject)));
            for (label, value) in arms {
                self.branch(depth + 1, &format!("{}: ", self.text(label)), register, value);
            }
            match holds(default) {
                true => self.lines.line(depth + 1, "default: ;"),
                false => self.branch(depth + 1, "default: ", register, default),
            }
            return self.lines.line(depth, "endcase");
        }
        if holds(then) {
            let lead = format!("{lead}if ({}) ", self.text(&select.inverted()));
            return self.branch(depth, &lead, register, otherwise);
        }
        self.branch(depth, &format!("{lead}if ({}) ", self.text(select)), register, then);
        if !holds(otherwise) {
            self.update(depth, "else ", register, otherwise);
        }
    }

    fn branch(&mut self, depth: usize, lead: &str, register: usize, next: &'a Expr) {
        if let Op::Mux { .. } = *next.op {
            self.lines.line(depth, &format!("{lead}begin"));
            self.update(depth + 1, "", register, next);
            self.lines.line(depth, "end");
        } else {
            self.update(depth, lead, register, next);
        }
    }

    fn initial_words(&mut self, memory: &str, width: usize, words: &[u64]) {
        if words.is_empty() {
            return;
        }
        self.lines.line(1, "initial begin");
        for (index, &value) in words.iter().enumerate() {
            self.lines.line(2, &format!("{memory}[{index}] = {};", Literal { value, width }));
        }
        self.lines.line(1, "end");
    }

    fn memory(&mut self, memory: &'a Memory) {
        let Memory { name, address, data, contents, uncontested } = memory;
        let data = &self.module.signals[*data];
        let words = 1usize << address.width;
        let width = data.width;
        self.lines.gap();
        if *uncontested {
            self.lines.line(1, "(* no_rw_check *)");
        }
        self.lines.line(1, &format!("reg  {}{name} [0:{}];", range(width), words - 1));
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
                self.lines
                    .line(1, &format!("always @(posedge clock) if ({enable}) {name}{address} <= {data};"));
            }
        }
        let address = self.text(address).subscript();
        self.lines.line(1, &format!("always @(posedge clock) {} <= {name}{address};", data.name));
    }

    fn instance(&mut self, instance: &'a Instance) {
        let parent = self.module;
        let child = &self.netlist.modules[instance.module];
        self.lines.gap();
        self.lines.comment("  ", &instance.comment);
        let Treatment { name, width, .. } = &self.treatments[instance.module];
        let parameter = width.map(|width| format!("#(.WIDTH({width})) ")).unwrap_or_default();
        self.lines.line(1, &format!("{name} {parameter}{} (", instance.name));
        let clock = child.clocked.then(|| ".clock(clock)".to_owned());
        let input =
            |((_, port), driver): ((_, &Signal), _)| format!(".{}({})", port.name, Text(parent, driver));
        let output = |((_, port), wire): ((_, &Signal), &usize)| {
            format!(".{}({})", port.name, parent.signals[*wire].name)
        };
        let inputs = child.inputs().zip(&instance.inputs).map(input);
        self.lines.list(
            2,
            clock.into_iter().chain(inputs).chain(child.outputs().zip(&instance.outputs).map(output)),
        );
        self.lines.line(1, ");");
    }

    fn text<'e>(&self, expr: &'e Expr) -> Text<'e>
    where
        'a: 'e,
    {
        Text(self.module, expr)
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
        let mut subject = None;
        let mut arms = Vec::new();
        let mut codes = Vec::new();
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
