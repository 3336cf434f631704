//! rust-hdl's own simulation, the built-in simulator, Icarus and Verilator give the same bits.

use crate::support::{assert_outputs, external, netlist};
use lehr_netlist::ir::mask;
use lehr_netlist::prelude::*;
use lehr_sim::{Simulator, Stimulus, Tool};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const WORDS: usize = 17;
const FLAGS: usize = 15;

/// Every operator, and the expressions that rust-hdl's own Verilog gets wrong.
#[circuit]
struct Operators {
    a: Wire<In, width>,
    b: Wire<In, width>,
    distance: Wire<In, 7>,
    words: Vec<Wire<Out>>,
    flags: Vec<Signal<Out, Bit>>,
    widened_sum: Wire<Out, 64>,
    widened_inverse: Wire<Out, 64>,
    index: Wire<Local, 6>,
    padded: Wire<Local, 64>,
    sign: Constant,
    top_bit: Constant<{ width - 1 }>,
}

impl Operators {
    fn new(width: usize) -> Self {
        Self::from(OperatorsFields {
            width,
            words: Wire::several(WORDS, width),
            flags: (0..FLAGS).map(|_| Signal::default()).collect(),
            sign: Constant::new(1 << (width - 1), width),
        })
    }
}

impl Logic for Operators {
    #[hdl_gen]
    fn update(&mut self) {
        self.index.next = bits(self.distance.val(), 6);
        self.padded.next = bits(self.a.val(), 64);
        self.words[0].next = self.a.val() + self.b.val();
        self.words[1].next = self.a.val() - self.b.val();
        self.words[2].next = self.a.val() * self.b.val();
        self.words[3].next = self.a.val() & self.b.val();
        self.words[4].next = self.a.val() | self.b.val();
        self.words[5].next = self.a.val() ^ self.b.val();
        self.words[6].next = !self.a.val();
        self.words[7].next = self.a.val() << self.distance.val();
        self.words[8].next = self.a.val() >> self.distance.val();
        self.words[9].next = (self.a.val() + self.b.val()) >> 1;
        self.words[10].next = (self.a.val() << 1) >> 1;
        self.words[11].next = self.a.val() - (self.b.val() - 1);
        self.words[12].next = self.a.val() * self.b.val().any();
        self.words[13].next = self.sign.val() + self.sign.val() - 1;
        self.words[14].next = !self.sign.val() + 1;
        self.words[15].next = bits(self.padded.val() >> 3, self.a.val().bits());
        self.words[16].next = self.a.val();
        if self.a.val() < self.b.val() {
            self.words[16].next = self.b.val();
        } else if self.a.val() == self.b.val() {
            self.words[16].next = 0.into();
        }
        self.flags[0].next = self.a.val() == self.b.val();
        self.flags[1].next = self.a.val() != self.b.val();
        self.flags[2].next = self.a.val() < self.b.val();
        self.flags[3].next = self.a.val() <= self.b.val();
        self.flags[4].next = self.a.val() > self.b.val();
        self.flags[5].next = self.a.val() >= self.b.val();
        self.flags[6].next = (self.a.val() + 1) == self.b.val();
        self.flags[7].next = self.a.val() & self.b.val() == self.b.val();
        self.flags[8].next = (self.a.val() ^ self.sign.val()) < self.sign.val();
        self.flags[9].next = self.a.val().get_bit(self.top_bit.val());
        self.flags[10].next = self.padded.val().get_bit(self.index.val());
        self.flags[11].next = self.a.val().any() && !self.b.val().any();
        self.flags[12].next = self.a.val().any() || self.b.val().any();
        self.flags[13].next = !self.a.val() == self.b.val();
        self.flags[14].next = self.padded.val().get_bit(self.index.val() + 40);
        self.widened_sum.next = bits(self.a.val() + self.b.val(), 64);
        self.widened_inverse.next = bits(!self.a.val(), 64);
    }
}

/// Reads nothing but a constant, so an `always @*` would never wake.
#[circuit]
struct Fixed {
    value: Wire<Out, 8>,
    answer: Constant,
}

impl Logic for Fixed {
    #[hdl_gen]
    fn update(&mut self) {
        self.value.next = self.answer.val() + 1;
    }
}

/// Two subscripts in one name, and a shift register, whose stages must all take their old neighbours.
#[circuit]
struct Grid {
    clock: Signal<In, Clock>,
    a: Wire<In, 13>,
    digest: Wire<Out, 13>,
    stages: Vec<Register>,
    rows: Vec<Operators>,
}

impl Logic for Grid {
    #[hdl_gen]
    fn update(&mut self) {
        self.digest.next = 0.into();
        self.stages[0].clock.next = self.clock.val();
        self.stages[0].d.next = self.a.val();
        for i in 1..3 {
            self.stages[i].clock.next = self.clock.val();
            self.stages[i].d.next = self.stages[i - 1].q.val();
        }
        for i in 0..3 {
            self.rows[i].a.next = self.a.val();
            self.rows[i].b.next = self.stages[i].q.val();
            self.rows[i].distance.next = 0.into();
            for j in 0..2 {
                self.digest.next = self.digest.val() * 3 + self.rows[i].words[j].val();
            }
        }
    }
}

#[circuit(wired)]
struct Bench {
    clock: Signal<In, Clock>,
    a: Wire<In, 64>,
    b: Wire<In, 64>,
    control: Wire<In, 16>,
    results: Vec<Wire<Out>>,
    operators: Vec<Operators>,
    fixed: Fixed,
    grid: Grid,
    rams: Vec<Ram>,
    rom: Rom,
}

impl Bench {
    fn new() -> Self {
        // Enough of one width to be computed as a batch, beside some that are computed singly.
        let operators: Vec<_> = [1, 13, 64].into_iter().chain([5; 9]).map(Operators::new).collect();
        Self::from(BenchFields {
            results: Wire::several(operators.len() * (WORDS + 3) + 5, 64),
            operators,
            fixed: Fixed::from(FixedFields { answer: Constant::new(41, 8) }),
            grid: Grid::from(GridFields {
                stages: Register::several(3, 13),
                rows: (0..3).map(|_| Operators::new(13)).collect(),
            }),
            rams: vec![Ram::new(2, 64), Ram::new(2, 1)],
            rom: Rom::new(3, 64, [u64::MAX, 1, 1 << 63, 0xfeed, 7].into()),
        })
    }
}

impl Wired for Bench {
    fn wire(&mut self, wiring: &mut Wiring) {
        let a = Tap::from(&self.a);
        let b = Tap::from(&self.b);
        let control = Tap::from(&self.control);
        let part = |word: &Tap, offset, width| word.clone().slice(offset, width);
        let mut results = self.results.iter_mut();
        let mut result = || results.next().unwrap();
        for (lane, block) in self.operators.iter_mut().enumerate() {
            let offset = lane.saturating_sub(2);
            let width = block.a.width();
            connect!(wiring, block => {
                a: part(&a, offset, width), b: part(&b, offset, width), distance: part(&control, 0, 7)
            });
            let words = block.words.iter().chain([&block.widened_sum, &block.widened_inverse]);
            words.for_each(|word| wiring.drive(result(), Tap::from(word).slice(0, 64)));
            wiring.pack(result(), block.flags.iter().map(Tap::from).chain([part(&a, 0, 64 - FLAGS)]));
        }
        for ram in &mut self.rams {
            connect!(wiring, ram => {
                clock: &self.clock,
                address: part(&control, 7, 2),
                write_address: part(&control, 9, 2),
                write: part(&control, 11, 1),
                write_data: part(&a, 0, ram.data.width()),
            });
        }
        connect!(wiring, self.rom => { clock: &self.clock, address: part(&control, 12, 3) });
        connect!(wiring, self.grid => { clock: &self.clock, a: part(&a, 0, 13) });
        for word in
            [&self.fixed.value, &self.grid.digest, &self.rams[0].data, &self.rams[1].data, &self.rom.data]
        {
            wiring.drive(result(), Tap::from(word).slice(0, 64));
        }
    }
}

/// The first four cycles fill the RAMs, and the fifth reads a defined word.
const WARM_UP: usize = 5;

fn inputs(cycle: usize, random: &mut ChaCha8Rng) -> [u64; 3] {
    let mut word = |near: u64| {
        let [choice, any] = [random.next_u64(), random.next_u64()];
        let edges = [0, u64::MAX, 1 << 63, near, near.wrapping_add(1), !near, mask(any as usize % 64)];
        edges.get(choice as usize % 12).copied().unwrap_or(any)
    };
    let a = word(1 << 12);
    let control = if cycle < 4 { 1 << 11 | (cycle as u64) << 9 } else { word(64) & mask(16) };
    [a, word(a), control]
}

fn rust_hdl_cycle(bench: &mut Bench, [a, b, control]: [u64; 3]) -> Vec<u64> {
    bench.a.next = Word::new(a, 64);
    bench.b.next = Word::new(b, 64);
    bench.control.next = Word::new(control, 16);
    bench.clock.next = Clock { clk: false };
    assert!(simulate(bench, 100));
    let results = bench.results.iter().map(|result| result.val().value()).collect();
    bench.clock.next = Clock { clk: true };
    assert!(simulate(bench, 100));
    results
}

#[test]
fn four_simulators_agree_on_every_operator_and_memory() {
    let mut bench = Bench::new();
    let netlist = netlist(&bench);
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let inputs: Vec<_> = (0..600).map(|cycle| inputs(cycle, &mut random)).collect();
    let expected: Vec<_> = inputs.iter().map(|&inputs| rust_hdl_cycle(&mut bench, inputs)).collect();
    let stimulus =
        |&values| Stimulus { inputs: ["a", "b", "control"].into_iter().zip(values).collect(), cycles: 1 };
    let stimuli: Vec<_> = inputs.iter().map(stimulus).collect();

    assert_outputs(
        "Simulator",
        &mut Simulator::new(&netlist).unwrap(),
        &netlist,
        &stimuli,
        &expected,
        WARM_UP,
    );
    for tool in [Tool::Icarus, Tool::Verilator] {
        let mut device = external(tool, &netlist, &[]);
        assert_outputs(&format!("{tool:?}"), &mut device, &netlist, &stimuli, &expected, WARM_UP);
    }
}
