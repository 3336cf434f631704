//! Folding, batching and skipping idle steps change no bit: random cells, wired at random, against Icarus.

use crate::support::{assert_outputs, external};
use fearless_simd::Level;
use lehr_engine::software::Instructions;
use lehr_netlist::ir::{
    BinaryOp::*, Contents, Expr, Instance, Memory, Module, Netlist, Op, Role, Signal, mask,
};
use lehr_sim::{Device, Simulator, Stimulus, Tool};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const INPUTS: usize = 4;
const OUTPUTS: usize = 3;

struct Generator {
    random: ChaCha8Rng,
    /// Of the ports and registers.
    width: usize,
}

fn module(name: &str) -> Module {
    Module { name: name.into(), clocked: true, ..Module::default() }
}

fn declare(module: &mut Module, width: usize, role: Role) -> usize {
    module.signals.push(Signal {
        name: format!("s{}", module.signals.len()),
        width,
        role,
        comment: String::new(),
    });
    module.signals.len() - 1
}

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.random.next_u32() as usize % bound
    }

    /// Mostly the values that fold.
    fn literal(&mut self, width: usize) -> Expr {
        let value = [0, 1, u64::MAX, self.random.next_u64()][self.below(4)];
        Expr::new(width, Op::Literal(value & mask(width)))
    }

    fn expression(&mut self, signals: &[Signal], width: usize, depth: usize) -> Expr {
        let signal = self.below(signals.len());
        let available = signals[signal].width;
        let choice = self.below(9);
        let any_width = 1 + self.below(self.width);
        let cut = 1 + self.below(width);
        let arithmetic = [Add, Sub, Mul, And, Or, Xor, Xor, Add][self.below(8)];
        let shift = [Shl, Shr][self.below(2)];
        let comparison = [Eq, Ne, Lt, Le, Gt, Ge][self.below(6)];
        let distance_bits = [2, 3, 6, 9][self.below(4)];
        let mut operand = |width| self.expression(signals, width, depth.saturating_sub(1));
        let op = match (depth, choice) {
            (0, 0) => return self.literal(width),
            (0, _) if available == width => Op::Signal(signal),
            (0, _) if available > width => Op::Slice { signal, offset: self.below(available - width + 1) },
            (0, _) => Op::Concat(vec![Expr::new(available, Op::Signal(signal)), operand(width - available)]),
            (_, 0) => Op::Not(operand(width)),
            (_, 1) => Op::Mux { select: operand(1), then: operand(width), otherwise: operand(width) },
            (_, 2) => Op::Binary(shift, operand(width), operand(any_width.min(distance_bits))),
            (_, 3 | 4) if cut < width => Op::Concat(vec![operand(cut), operand(width - cut)]),
            (_, 3..=5) if width == 1 => Op::Binary(comparison, operand(any_width), operand(any_width)),
            _ => Op::Binary(arithmetic, operand(width), operand(width)),
        };
        Expr::new(width, op)
    }

    /// The simulator cuts a wide one into words.
    fn shift_register(&mut self, signals: &[Signal], register: usize, loaded: Expr) -> Expr {
        let width = self.width;
        let distance = Expr::new(7, Op::Literal(self.below(width / 2 + 2) as u64));
        let shifted = Expr::new(width, Op::Binary(Shl, Expr::new(width, Op::Signal(register)), distance));
        let otherwise = Expr::new(width, Op::Binary(Or, shifted, self.expression(signals, width, 1)));
        Expr::new(width, Op::Mux { select: self.expression(signals, 1, 0), then: loaded, otherwise })
    }

    fn cell(&mut self) -> Module {
        let mut cell = module("random_cell");
        let width = self.width;
        for _ in 0..INPUTS + 2 {
            declare(&mut cell, width, Role::Input);
        }
        let data = declare(&mut cell, width, Role::MemoryData(0));
        let contents = Contents::Fixed((0..3).map(|_| self.random.next_u64() & mask(width)).collect());
        let address = self.expression(&cell.signals[..1], 2, 1);
        cell.memories.push(Memory { name: "words".into(), address, data, contents, uncontested: false });
        // The ROM's output is undefined until the first edge, so neither state nor the first output reads it.
        for register in INPUTS..data {
            let depth = self.below(3);
            let mut next = self.expression(&cell.signals[..data], width, depth);
            if self.below(2) == 0 {
                next = self.shift_register(&cell.signals[..data], register, next);
            }
            cell.signals[register].role = Role::Register { next, zero_at_power_on: true };
        }
        let index_bits = 1 + self.below(6);
        let table = declare(
            &mut cell,
            1 << index_bits,
            Role::Constant(self.random.next_u64() & mask(1 << index_bits)),
        );
        let index = self.expression(&cell.signals[..data], index_bits, 1);
        declare(&mut cell, 1, Role::Wire(Expr::new(1, Op::Select { signal: table, index })));
        for _ in 0..6 {
            let width = 1 + self.below(width);
            let depth = self.below(3);
            let driver = self.expression(&cell.signals, width, depth);
            declare(&mut cell, width, Role::Wire(driver));
        }
        for output in 0..OUTPUTS {
            let sources = if output == 0 { &cell.signals[..data] } else { &cell.signals };
            let driver = self.expression(sources, width, 2);
            declare(&mut cell, width, Role::Output(driver));
        }
        cell
    }

    /// Each port of the cells is fed in one of the patterns that the simulator tells apart.
    fn netlist(&mut self, cells: usize) -> Netlist {
        let cell = self.cell();
        let mut top = module("random_top");
        let width = self.width;
        let read = |signal| Expr::new(width, Op::Signal(signal));
        let mut feeds: Vec<_> = (0..INPUTS).map(|_| declare(&mut top, width, Role::Input)).collect();
        let patterns = [0, self.below(5), self.below(5), self.below(5)];
        for instance in 0..cells {
            let input = |(port, pattern)| match pattern {
                0 => self.expression(&top.signals[..INPUTS], width, port % 2),
                1 => self.literal(width),
                2 => read(instance / 20 % INPUTS),
                3 => read(feeds[self.below(feeds.len())]),
                _ => read(feeds[instance.saturating_sub(17)]),
            };
            let inputs = patterns.into_iter().enumerate().map(input).collect();
            let output = |(port, _)| declare(&mut top, width, Role::InstanceOutput { instance, port });
            let outputs: Vec<_> = cell.outputs().map(output).collect();
            for &output in &outputs {
                declare(&mut top, width, Role::Output(read(output)));
            }
            feeds.push(outputs[0]);
            top.instances.push(Instance {
                name: format!("cell_{instance}"),
                inputs,
                outputs,
                ..Instance::default()
            });
        }
        for packed in feeds[INPUTS..].chunks(64 / width).filter(|packed| packed.len() > 1) {
            let word =
                Expr::new(packed.len() * width, Op::Concat(packed.iter().copied().map(read).collect()));
            declare(&mut top, word.width, Role::Output(word));
        }
        Netlist { modules: vec![cell, top], prefix: String::new() }
    }
}

#[test]
fn random_netlists_run_as_they_do_under_icarus() {
    for seed in 0..72 {
        let width = [1, 2, 5, 8, 12, 16, 20, 33, 64][seed % 9];
        let mut generator = Generator { random: ChaCha8Rng::seed_from_u64(seed as u64), width };
        let netlist = generator.netlist([3, 8, 21, 70][seed % 4]);
        let top = netlist.top();
        let mut inputs: Vec<_> = top.inputs().map(|(_, input)| (input.name.as_str(), 0)).collect();
        let mut stimulus = || {
            // An input that holds still leaves its readers idle.
            for (_, value) in &mut inputs {
                if generator.below(3) == 0 {
                    *value = generator.random.next_u64();
                }
            }
            Stimulus { inputs: inputs.clone(), cycles: 1 }
        };
        let stimuli: Vec<_> = (0..30).map(|_| stimulus()).collect();
        let outputs: Vec<_> = top.outputs().map(|(_, output)| output.name.as_str()).collect();
        let simulate = |level| -> Vec<_> {
            let mut simulator = Simulator::new(&netlist).unwrap();
            simulator.use_instructions(level);
            let cycle = |stimulus| {
                let samples = simulator.run(std::slice::from_ref(stimulus), &outputs).unwrap();
                samples[0].values.iter().flatten().copied().collect()
            };
            stimuli.iter().map(cycle).collect()
        };
        let expected = simulate(Level::baseline());
        for set in Instructions::available() {
            assert_eq!(simulate(set.level()), expected, "{set}, seed {seed}");
        }
        let mut icarus = external(Tool::Icarus, &netlist, &[]);
        assert_outputs(&format!("Icarus, seed {seed}"), &mut icarus, &netlist, &stimuli, &expected, 1);
    }
}
