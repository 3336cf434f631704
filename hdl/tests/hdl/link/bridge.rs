//! Reading back through a USB bridge, timed in the board's own cycles.

use super::board::MEMORY_WORDS;
use super::cable::Cable;
use lehr_firmware_host::link::Link;
use lehr_firmware_host::{Bus, BusError, Line, Page};
use lehr_hdl::shell::link::Shell;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::VecDeque;

const CYCLES_PER_BIT: f64 = 4.0;
const CYCLES_A_BYTE: u64 = 40;
const HOLD_SECONDS: f64 = 0.016;
/// The test's board has no register that selects, so a page's first word is the selection itself.
const SELECT: u32 = 0;

/// It sends while it receives. It holds what it has received for 16 ms, unless that fills a packet.
struct Bridge {
    cable: Cable,
    packet_bytes: usize,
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
        let give_up = self.cable.uart.cycles() + 4 * self.hold_cycles;
        while bytes.is_empty() && self.cable.uart.cycles() < give_up {
            match self.outgoing.pop_front() {
                Some(byte) => (&mut self.cable).send(&[byte])?,
                None => self.cable.uart.wait(CYCLES_A_BYTE)?,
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
    let hold_cycles = (HOLD_SECONDS * baud * CYCLES_PER_BIT) as u64;
    let bridge =
        Bridge { cable, packet_bytes, hold_cycles, outgoing: VecDeque::new(), held: VecDeque::new() };
    Link::open_with_tag(bridge, 0).unwrap()
}

/// Checks the words of so many pages, and returns their time over that of their bytes alone.
fn read_back(link: &mut Link<Bridge>, memory: &[u32], pages: u32) -> f64 {
    let page = |number| Page { select: Some((SELECT, number)), address: 0, count: memory.len() };
    let began = link.line().cable.uart.cycles();
    let read = link.read_pages(&(0..pages).map(page).collect::<Vec<_>>()).unwrap();
    assert_eq!(read, (0..pages).map(|number| [&[number], &memory[1..]].concat()).collect::<Vec<_>>());
    let wire = u64::from(pages) * size_of_val(memory) as u64 * CYCLES_A_BYTE;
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
