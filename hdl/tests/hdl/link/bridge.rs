//! Loading and reading back through a USB bridge, timed in the board's own cycles.

use super::board::MEMORY_WORDS;
use super::cable::Cable;
use lehr_engine::Replicas;
use lehr_firmware_host::cores::array::ArrayDriver;
use lehr_firmware_host::link::Link;
use lehr_firmware_host::{Bus, BusError, Driver, Identity, Line, Page};
use lehr_hdl::cores::array::{ArrayCore, Shape};
use lehr_hdl::shell::BoardTop;
use lehr_hdl::shell::link::Shell;
use lehr_model::array::Capacity;
use lehr_model::energy::Energy;
use lehr_model::golden::Golden;
use lehr_model::plan::{Noise, Plan, PlanOptions};
use lehr_model::rule::Rule;
use lehr_sim::{Device, Simulator, Stimulus, UartLine};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::VecDeque;

const CYCLES_PER_BIT: f64 = 4.0;
const HOLD_SECONDS: f64 = 0.016;
/// The test's board has no register that selects, so a page's first word is the selection itself.
const SELECT: u32 = 0;

/// It sends while it receives. It holds what it has received for 16 ms, unless that fills a packet.
struct Bridge {
    cable: Cable,
    packet_bytes: usize,
    cycles_a_byte: u64,
    hold_cycles: u64,
    outgoing: VecDeque<u8>,
    /// Each byte with the cycle in which it came.
    held: VecDeque<(u64, u8)>,
}

impl Line for Bridge {
    fn send(&mut self, bytes: &[u8]) -> Result<(), BusError> {
        self.outgoing.extend(bytes);
        Ok(())
    }

    fn receive(&mut self, bytes: &mut Vec<u8>) -> Result<(), BusError> {
        let give_up =
            self.cable.uart.cycles() + 4 * self.hold_cycles + self.outgoing.len() as u64 * self.cycles_a_byte;
        while bytes.is_empty() && self.cable.uart.cycles() < give_up {
            match self.outgoing.pop_front() {
                Some(byte) => (&mut self.cable).send(&[byte])?,
                None => self.cable.uart.wait(self.cycles_a_byte)?,
            }
            let now = self.cable.uart.cycles();
            self.held.extend(self.cable.uart.take_received().into_iter().map(|byte| (now, byte)));
            let overdue = self.held.iter().take_while(|(came, _)| came + self.hold_cycles <= now).count();
            let due = if self.held.len() >= self.packet_bytes { self.packet_bytes } else { overdue };
            bytes.extend(self.held.drain(..due).map(|(_, byte)| byte));
        }
        Ok(())
    }

    fn wait(&mut self, cycles: u64) -> Result<(), BusError> {
        self.cable.uart.wait(cycles)
    }
}

fn link_to(memory: &[u32], baud: f64, packet_bytes: usize) -> Link<Bridge> {
    let mut cable = Cable::to_shell(Shell::with_buffer(CYCLES_PER_BIT, 8), 8, CYCLES_PER_BIT);
    Link::open_with_tag(&mut cable, 1000).unwrap().write(0, memory).unwrap();
    bridged(cable, CYCLES_PER_BIT, baud, packet_bytes)
}

fn bridged(cable: Cable, cycles_per_bit: f64, baud: f64, packet_bytes: usize) -> Link<Bridge> {
    let bridge = Bridge {
        cable,
        packet_bytes,
        cycles_a_byte: (10.0 * cycles_per_bit) as u64,
        hold_cycles: (HOLD_SECONDS * baud * cycles_per_bit) as u64,
        outgoing: VecDeque::new(),
        held: VecDeque::new(),
    };
    Link::open_with_tag(bridge, 0).unwrap()
}

/// Checks the words of so many pages, and returns their time over that of their bytes alone.
fn read_back(link: &mut Link<Bridge>, memory: &[u32], pages: u32) -> f64 {
    let page = |number| Page { select: Some((SELECT, number)), address: 0, count: memory.len() };
    let began = link.line().cable.uart.cycles();
    let read = link.read_pages(&(0..pages).map(page).collect::<Vec<_>>()).unwrap();
    assert_eq!(read, (0..pages).map(|number| [&[number], &memory[1..]].concat()).collect::<Vec<_>>());
    let wire = u64::from(pages) * size_of_val(memory) as u64 * link.line().cycles_a_byte;
    (link.line().cable.uart.cycles() - began) as f64 / wire as f64
}

fn random_words(count: usize) -> Vec<u32> {
    let mut random = ChaCha8Rng::seed_from_u64(5);
    (0..count).map(|_| random.random()).collect()
}

/// An FT231X sends packets of 62 bytes, and an FT2232H of 510. The last bridge holds every byte.
#[test]
fn reading_back_takes_at_most_one_and_a_half_times_the_time_on_the_wire() {
    for (packet_bytes, words, pages) in
        [(62, 400, 1), (510, 400, 1), (62, 63, 16), (510, MEMORY_WORDS, 8), (usize::MAX, MEMORY_WORDS, 8)]
    {
        for baud in [1e6, 3e6] {
            let memory = random_words(words);
            let mut link = link_to(&memory, baud, packet_bytes);
            let ratio = read_back(&mut link, &memory, pages);
            println!("{pages} x {words} words in packets of {packet_bytes} at {baud} baud: {ratio:.2}");
            assert!(ratio <= 1.5 && link.retries() == 0, "{ratio} with {} retries", link.retries());
        }
    }
}

#[test]
fn replies_that_outlast_their_padding_cost_one_more_pass() {
    let memory = [0x7E7D_7E7D; MEMORY_WORDS];
    let mut link = link_to(&memory, 3e6, 62);
    let ratio = read_back(&mut link, &memory, 6);
    assert!(link.retries() > 0 && ratio < 4.0, "{ratio}");
}

#[test]
fn a_lost_selection_never_gives_the_words_of_another_page() {
    let memory = random_words(4);
    let mut link = link_to(&memory, 1e5, 62);
    link.line_mut().cable.send_faults = 0.01;
    read_back(&mut link, &memory, 200);
    assert!(link.retries() > 20);
}

#[test]
fn blocks_arrive_whole_over_a_bad_cable_and_at_a_board_that_writes_slowly() {
    for (latency, faults) in [(3, 0.0), (30, 0.0), (3, 0.004)] {
        let cable = Cable::to_shell(Shell::with_buffer(CYCLES_PER_BIT, 5), latency, CYCLES_PER_BIT);
        let mut link = bridged(cable, CYCLES_PER_BIT, 1e5, 62);
        link.line_mut().cable.send_faults = faults;
        link.line_mut().cable.receive_faults = faults;
        let memory = random_words(MEMORY_WORDS);
        link.write_blocks(&[(301, &memory[301..]), (0, &memory[..300]), (300, &memory[300..301])]).unwrap();
        assert_eq!(link.retries() > 0, latency > 3 || faults > 0.0, "{latency}, {faults}");
        assert_eq!(link.read(0, MEMORY_WORDS).unwrap(), memory);
    }
}

/// The graph has the size of G22. A word takes as long to write, in bits on the line, as on an ECP5-85F at 12 Mbaud.
#[test]
#[ignore = "slow"]
fn twenty_thousand_links_load_in_little_more_than_their_time_on_the_wire() {
    const SHORT_BIT: f64 = 7.0;
    let mut random = ChaCha8Rng::seed_from_u64(6);
    let mut energy = Energy::new(2000);
    let mut pairs = std::collections::BTreeSet::new();
    while pairs.len() < 19_990 {
        let [one, other] = [(); 2].map(|()| random.random_range(0..2000));
        pairs.extend((one < other).then_some((one, other)));
    }
    pairs.into_iter().for_each(|(one, other)| energy.add_spin_pair(one, other, 1.0));
    let mut options = PlanOptions::default();
    options.noise = Some(Noise::Shared);
    options.rule = Some(Rule::Metropolis);
    let plan = Plan::new(energy, options).unwrap();
    let capacity = Capacity {
        replicas: 32,
        rows: 512,
        instructions: 16_384,
        pages: 8,
        sum_bits: 10,
        gap_bits: 44,
        copies: 1,
    };
    let top = BoardTop::with_long_frames(
        ArrayCore::new(&Shape { capacity, hard_multiplier: true, delays_in_ram: false }),
        SHORT_BIT,
    );
    let netlist = lehr_netlist::elaborate(&top, "lehr_").unwrap();
    for (baud, packet_bytes, limit) in [(12e6, 510, 0.15), (3e6, 62, 0.45)] {
        let mut board = Simulator::new(&netlist).unwrap();
        board.run(&[Stimulus { inputs: vec![("locked", 1), ("rx", 1)], cycles: 100 }], &[]).unwrap();
        let cable = Cable::to_line(UartLine::new(Box::new(board), SHORT_BIT));
        let mut link = bridged(cable, SHORT_BIT, baud, packet_bytes);
        let identity = Identity::read(&mut link).unwrap();
        let core = || Box::new(ArrayDriver::open(&plan, &identity).unwrap());
        let began = link.line().cable.uart.cycles();
        Driver::open(&mut link, &identity, core()).unwrap();
        let seconds = (link.line().cable.uart.cycles() - began) as f64 / SHORT_BIT / baud;
        println!("{seconds:.3} s at {baud} baud");
        assert!(seconds <= limit && link.retries() == 0, "{seconds} s, with {} retries", link.retries());

        let loaded = Identity::read(&mut link).unwrap();
        let mut driver = Driver::open(&mut link, &loaded, core()).unwrap();
        let recipe = crate::golden::anneal(&plan, 2);
        driver.begin(&recipe, 0..1).unwrap();
        driver.sweep(u64::MAX).unwrap();
        assert_eq!(driver.levels(0).unwrap(), Golden::finish(&plan, &recipe, 0));
    }
}
