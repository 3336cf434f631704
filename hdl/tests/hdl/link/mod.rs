//! The host's end of the link against the real shell, simulated from its UART pins inward.

mod board;
mod bridge;
mod cable;
mod strangers;
mod verilog;

use board::{MEMORY_WORDS, WRITE_COUNT};
use cable::Cable;
use lehr_firmware_host::link::{Link, LinkError};
use lehr_firmware_host::{Bus, BusError, Line};
use lehr_hdl::shell::link::Shell;
use lehr_netlist::elaborate;
use lehr_sim::Simulator;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn cause<T>(result: Result<T, BusError>) -> LinkError {
    match result {
        Err(BusError::Carrier(error)) => *error.downcast().expect("the link is not at fault"),
        Err(other) => panic!("{other}"),
        Ok(_) => panic!("the link did not fail"),
    }
}

fn writes(bus: &mut impl Bus) -> u32 {
    bus.read(WRITE_COUNT, 1).unwrap()[0]
}

/// Words in which half the bytes need an escape or look like one.
fn awkward_words(random: &mut ChaCha8Rng, count: usize) -> Vec<u32> {
    let mut byte = || *[0x7D, 0x7E, 0x5D, 0x5E].get(random.random_range(0..8)).unwrap_or(&random.random());
    (0..count).map(|_| u32::from_le_bytes([byte(), byte(), byte(), byte()])).collect()
}

/// Writes to a board fresh from reset and reads back.
fn round_trip(bus: &mut impl Bus, count: usize) {
    let words = awkward_words(&mut ChaCha8Rng::seed_from_u64(2), count);
    bus.write(0x2A_AAF0, &words).unwrap();
    assert_eq!(bus.read(0x2A_AAF0, count).unwrap(), words);
    assert_eq!(writes(bus), count as u32);
}

#[test]
fn long_bursts_are_split_to_fit_any_buffer() {
    for (buffer_bits, latency, write_frames) in [(2, 7, 512), (5, 32, 18), (8, 2, 3)] {
        let mut cable = Cable::to_shell(Shell::with_buffer(4.0, buffer_bits), latency, 4.0);
        let mut link = Link::open(&mut cable).unwrap();
        round_trip(&mut link, MEMORY_WORDS);
        let read_again = link.retries() as usize;
        // Besides the writes: the greeting, three reads and one that flushes them, and the count.
        assert_eq!(cable.frames_sent - read_again, write_frames + 6);
    }
}

#[test]
fn two_percent_of_baud_error_needs_no_retry() {
    for cycles_per_bit in [4.0, 4.3, 4.5, 5.0, 6.7, 8.0, 12.0, 104.17] {
        for error in [0.98, 1.0, 1.02] {
            let mut cable = Cable::to_shell(Shell::new(cycles_per_bit), 3, cycles_per_bit * error);
            round_trip(&mut Link::open_with_tag(&mut cable, 0).unwrap(), 29);
            assert_eq!(cable.frames_sent, 4, "{cycles_per_bit} cycles a bit, times {error}");
        }
    }
}

#[test]
fn a_wrong_baud_rate_is_an_error() {
    let mut cable = Cable::to_shell(Shell::new(8.0), 3, 9.0);
    assert!(matches!(cause(Link::open_with_tag(&mut cable, 0)), LinkError::Silent { .. }));
}

/// Runs so many transactions against a copy of the memory. Returns how many failed, and the frames sent.
fn soak(transactions: usize, fault_chance: f64, longest: usize) -> (usize, usize) {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let mut cable = Cable::to_shell(Shell::new(4.0), 3, 4.0);
    let mut link = Link::open_with_tag(&mut cable, u32::MAX - 500).unwrap();
    let mut memory = awkward_words(&mut random, 128);
    link.write(0, &memory).unwrap();
    let mut written = memory.len();
    let mut failures = 0;
    let mut frames = 0;
    for _ in 0..transactions {
        let count = random.random_range(1..=longest);
        let start = random.random_range(0..=memory.len() - count);
        let words = random.random_bool(0.5).then(|| awkward_words(&mut random, count));

        let cable = link.line_mut();
        cable.send_faults = fault_chance;
        cable.receive_faults = fault_chance;
        cable.frames_sent = 0;
        let result = match &words {
            Some(words) => link.write(start as u32, words),
            None => link.read(start as u32, count).map(|read| assert_eq!(read, memory[start..][..count])),
        };
        let cable = link.line_mut();
        cable.send_faults = 0.0;
        cable.receive_faults = 0.0;
        frames += cable.frames_sent;

        let mut applied = words.as_ref().map_or(0, Vec::len);
        if result.is_err() {
            assert!(matches!(cause(result), LinkError::Silent { .. } | LinkError::Garbled { .. }));
            failures += 1;
            let counted = writes(&mut link) as usize - written;
            assert!(counted <= applied, "a word was written twice");
            applied = counted;
        }
        memory[start..][..applied].copy_from_slice(&words.unwrap_or_default()[..applied]);
        written += applied;
    }
    assert_eq!(writes(&mut link) as usize, written);
    assert_eq!(link.read(0, memory.len()).unwrap(), memory);
    (failures, frames)
}

#[test]
fn a_noisy_line_costs_only_retries() {
    let (failures, frames) = soak(1000, 0.003, 20);
    assert!(failures == 0 && frames > 1200, "{failures} failures in {frames} frames");
}

/// Two halves, with bursts of different lengths, keep two cores busy.
fn soak_in_halves(transactions: usize) {
    let halves = [2, 3].map(|longest| std::thread::spawn(move || soak(transactions / 2, 0.002, longest).1));
    let frames: usize = halves.into_iter().map(|half| half.join().unwrap()).sum();
    assert!(frames > transactions / 100 * 103, "{frames} frames");
}

#[test]
#[ignore = "slow"]
fn a_hundred_thousand_transactions_over_a_noisy_line_give_no_wrong_word() {
    soak_in_halves(100_000);
}

#[test]
#[ignore = "over ten minutes on two cores"]
fn a_million_transactions_over_a_noisy_line_give_no_wrong_word() {
    soak_in_halves(1_000_000);
}

#[test]
fn a_terrible_line_gives_errors_but_no_wrong_result() {
    let (failures, _) = soak(1000, 0.05, 3);
    assert!((20..500).contains(&failures), "{failures} failures");
}

#[test]
fn a_write_whose_replies_are_all_lost_is_applied_once() {
    let mut cable = Cable::new();
    let mut link = Link::open(&mut cable).unwrap();
    link.line_mut().deaf = true;
    assert!(matches!(cause(link.write(0, &[7])), LinkError::Silent { .. }));
    link.line_mut().deaf = false;
    assert_eq!(writes(&mut link), 1);
}

#[test]
fn a_write_is_not_taken_for_a_repeat_when_the_tags_come_round() {
    for lost in 253..=256 {
        let mut cable = Cable::new();
        let mut link = Link::open_with_tag(&mut cable, 0).unwrap();
        link.line_mut().bytes_left = 0;
        (0..lost).for_each(|_| assert!(link.write(0, &[1]).is_err()));
        link.line_mut().bytes_left = usize::MAX;
        link.write(0, &[2]).unwrap();
        assert_eq!(writes(&mut link), 1, "after {lost} lost writes");
    }
}

#[test]
fn the_next_command_works_after_noise() {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    let mut cable = Cable::new();
    let mut link = Link::open_with_tag(&mut cable, 0).unwrap();
    for round in 1..=30 {
        let length = random.random_range(1..400);
        let mut noise: Vec<u8> = (0..length).map(|_| random.random()).collect();
        noise.extend((round % 2 == 0).then_some(0x7D));
        link.line_mut().uart.send(&noise).unwrap();
        link.write(0, &[round]).unwrap();
        assert_eq!(writes(&mut link), round);
    }
    assert_eq!(cable.frames_sent, 61, "a frame was sent again");
}

#[test]
fn a_new_host_works_after_one_killed_at_any_byte() {
    let mut cable = Cable::new();
    let mut written = 0;
    for cut in 1..=40 {
        let mut killed = Link::open_with_tag(&mut cable, 0).unwrap();
        killed.line_mut().bytes_left = cut;
        let finished = killed.write(0, &[0x7E7D_7E7D, 0]).is_ok();
        cable.bytes_left = usize::MAX;

        // The board sees only the low byte of a tag, so to the board this host counts from the same start.
        let mut link = Link::open_with_tag(&mut cable, 0x100).unwrap();
        link.write(0, &[cut as u32]).unwrap();
        assert_eq!(link.read(0, 1).unwrap(), [cut as u32]);
        let counted = writes(&mut link) - written;
        assert!(counted == 3 || (counted == 1 && !finished), "{counted} writes after a cut at {cut}");
        written += counted;
    }
}

#[test]
fn a_new_host_ignores_the_long_reply_that_a_killed_one_asked_for() {
    let mut cable = Cable::new();
    let mut killed = Link::open_with_tag(&mut cable, 0).unwrap();
    // A read of 255 words whose checksum needs no escape is 14 bytes long.
    killed.line_mut().bytes_left = 14;
    assert!(killed.read(0, 255).is_err());
    cable.bytes_left = usize::MAX;
    cable.frames_sent = 0;
    round_trip(&mut Link::open(&mut cable).unwrap(), 2);
    assert_eq!(cable.frames_sent, 5, "only the greeting needs a second attempt");
}

#[test]
fn a_reset_of_the_board_is_reported_until_the_link_is_opened_again() {
    let mut cable = Cable::new();
    let mut link = Link::open(&mut cable).unwrap();
    link.write(0, &[1]).unwrap();
    link.line_mut().upset_clock();
    assert_eq!(cause(link.write(0, &[2])), LinkError::BoardReset);
    assert_eq!(cause(link.read(0, 1)), LinkError::BoardReset);
    round_trip(&mut Link::open(&mut cable).unwrap(), 2);
}

#[test]
fn a_burst_past_the_last_address_is_refused_and_waiting_passes_through() {
    let mut cable = Cable::new();
    let mut link = Link::open(&mut cable).unwrap();
    let before = link.line().uart.cycles();
    assert!(matches!(cause(link.write(WRITE_COUNT, &[1, 2])), LinkError::OutOfRange { .. }));
    assert!(matches!(cause(link.read(1, usize::MAX)), LinkError::OutOfRange { .. }));
    link.wait(123).unwrap();
    assert_eq!(link.line().uart.cycles(), before + 123);
}

#[test]
fn reset_lasts_until_the_clock_has_been_locked_for_a_while() {
    let mut shell = Simulator::new(&elaborate(&Shell::new(8.0), "").unwrap()).unwrap();
    shell.set("rx", 1);
    for (locked, cycles, reset) in [(0, 0, 1), (0, 500, 1), (1, 67, 1), (1, 2, 0), (1, 500, 0), (0, 6, 1)] {
        shell.set("locked", locked);
        shell.step(cycles);
        assert_eq!(shell.get("reset"), reset, "in cycle {}", shell.cycles());
    }
}
