//! The stream wrapper against the golden model, under stalls, bad packets and resets.

use crate::golden::{anneal, netlist};
use crate::programmable::{plan_of, random_plan, shape};
use lehr_hdl::cores::programmable::Shape;
use lehr_hdl::shell::stream::AxiStream;
use lehr_model::plan::UnitKind;
use lehr_model::programmable::stream::{self, LONG_PACKET, OUT_OF_RANGE, SHORT_PACKET};
use lehr_model::recipe::Recipe;
use lehr_model::rule::Rule;
use lehr_sim::{Device, Simulator, Stimulus, StreamPort};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const KINDS: [(UnitKind, Rule); 3] = [
    (UnitKind::BOLTZMANN, Rule::Boltzmann),
    (UnitKind::BOLTZMANN, Rule::Metropolis),
    (UnitKind::Hopfield, Rule::Boltzmann),
];
const PATIENCE: u64 = 100_000;

type Packet = Vec<u32>;

fn simulated(shape: &Shape) -> StreamPort {
    StreamPort::new(Box::new(Simulator::new(&netlist(&AxiStream::new(shape))).unwrap())).unwrap()
}

/// A request and its answer, which differ with the number.
fn exchange(shape: &Shape, units: usize, sweeps: u32, number: usize) -> (Packet, Packet) {
    let largest = (1 << (shape.capacity.weight_bits - 1)) - 1;
    let plan = random_plan(units as u32, KINDS[number % KINDS.len()], largest);
    let recipe = Recipe { seed: 0x1_0000_0001 * number as u64, ..anneal(&plan, sweeps) };
    (stream::request(&plan, &shape.capacity, &recipe), stream::answer(&plan, &shape.capacity, &recipe))
}

/// Offers the requests and takes answers, each with a chance in every cycle, until so many have come or the cycles
/// are over. Returns each answer with the cycle of its last word.
fn play(device: &mut dyn Device, requests: &[Packet], chances: [f64; 2], cycles: u64) -> Vec<(Packet, u64)> {
    let mut random = ChaCha8Rng::seed_from_u64(cycles);
    let with_ends =
        requests.iter().flat_map(|words| (1..).zip(words).map(|(count, &word)| (word, count == words.len())));
    let mut words = with_ends.peekable();
    let (mut answers, mut answer) = (Vec::new(), Vec::new());
    let mut is_offered = false;
    for cycle in 0..cycles {
        is_offered = words.peek().is_some() && (is_offered || random.random_bool(chances[0]));
        let (word, is_last) = words.peek().copied().filter(|_| is_offered).unwrap_or(random.random());
        let takes = random.random_bool(chances[1]);
        let inputs = vec![
            ("s_axis_tdata", word.into()),
            ("s_axis_tlast", is_last.into()),
            ("s_axis_tvalid", is_offered.into()),
            ("m_axis_tready", takes.into()),
        ];
        let outputs = ["s_axis_tready", "m_axis_tvalid", "m_axis_tlast", "m_axis_tdata"];
        let values = device.run(&[Stimulus { inputs, cycles: 1 }], &outputs).unwrap().remove(0).values;
        if is_offered && values[0] == Some(1) {
            words.next();
            is_offered = false;
        }
        if takes && values[1] == Some(1) {
            answer.push(values[3].unwrap() as u32);
            answers.extend((values[2] == Some(1)).then(|| (std::mem::take(&mut answer), cycle)));
            if answers.len() == requests.len() {
                break;
            }
        }
    }
    answers
}

fn assert_answers(port: &mut StreamPort, exchanges: Vec<(Packet, Packet)>, chances: [f64; 2]) {
    let (requests, expected): (Vec<_>, Vec<_>) = exchanges.into_iter().unzip();
    let answers = play(&mut *port.0, &requests, chances, PATIENCE);
    assert_eq!(Vec::from_iter(answers.into_iter().map(|answer| answer.0)), expected, "{chances:?}");
}

#[test]
fn each_answer_is_the_golden_one_and_takes_just_the_cycles_of_the_formula() {
    for (units, replicas, weight_bits, hard_multiplier) in
        [(8, 1, 8, true), (36, 5, 12, false), (68, 2, 3, true), (200, 1, 8, true)]
    {
        let shape = Shape { hard_multiplier, ..shape(units, replicas, weight_bits) };
        let mut port = simulated(&shape);
        let sizes = [(units, 7), (1, 1), (units.min(32), 2), (units.min(33), 3), (5, 140)];
        for (number, (units, sweeps)) in sizes.into_iter().enumerate() {
            let (request, expected) = exchange(&shape, units, sweeps, number);
            let answer = port.exchange(&request, PATIENCE).unwrap().unwrap();
            assert_eq!(answer.words, Vec::from_iter(expected.into_iter().map(Some)), "{units} on {shape:?}");
            assert_eq!(
                answer.latency,
                AxiStream::latency(&shape, units, sweeps as usize) as u64,
                "{units} on {shape:?}"
            );
        }
    }
}

#[test]
fn the_largest_couplings_and_fields_pass() {
    let shape = shape(16, 2, 8);
    let exchanges = [(-128, -32768), (127, 32767), (-128, 32767), (127, -32768)].map(|(coupling, field)| {
        let plan = plan_of(16, KINDS[0], || coupling, || field);
        let recipe = anneal(&plan, 3);
        (stream::request(&plan, &shape.capacity, &recipe), stream::answer(&plan, &shape.capacity, &recipe))
    });
    assert_answers(&mut simulated(&shape), exchanges.into(), [1.0; 2]);
}

#[test]
fn problems_that_follow_each_other_keep_apart_under_any_stalls() {
    let shape = shape(36, 3, 8);
    let mut port = simulated(&shape);
    for chances in [[1.0, 1.0], [0.5, 1.0], [1.0, 0.003], [0.2, 0.3]] {
        let sizes = [36, 1, 1, 33, 20, 36, 2, 35].into_iter().enumerate();
        assert_answers(
            &mut port,
            sizes.map(|(number, units)| exchange(&shape, units, 2, number)).collect(),
            chances,
        );
    }
}

#[test]
fn a_problem_loads_while_the_one_before_anneals() {
    let shape = shape(64, 8, 8);
    let exchanges: Vec<_> = [0, 3, 6, 9].map(|number| exchange(&shape, 64, 32, number)).into();
    let requests: Vec<_> = exchanges.iter().map(|both| both.0.clone()).collect();
    let answers = play(&mut *simulated(&shape).0, &requests, [1.0; 2], PATIENCE);
    assert!(answers.iter().map(|answer| &answer.0).eq(exchanges.iter().map(|both| &both.1)));
    // Only the seed and the 32 steps have to wait, and the wrapper adds four cycles to them.
    let period = AxiStream::latency(&shape, 64, 32) + 3 + 2 * 32 + 4;
    assert!(answers.windows(2).all(|pair| pair[1].1 - pair[0].1 == period as u64), "{answers:?}, {period}");
}

#[test]
fn a_bad_packet_gets_its_status_and_harms_neither_neighbour() {
    let shape = shape(8, 2, 6);
    let mut port = simulated(&shape);
    let (good, _) = exchange(&shape, 5, 3, 0);
    let options = 1 + 5 * 3 + 2;
    let changed = |place: usize, word: u32| [&good[..place], &[word], &good[place + 1..]].concat();
    let short = (1..good.len()).map(|length| (good[..length].into(), SHORT_PACKET));
    let long = [1, 2, 40].map(|more| ([good.clone(), vec![5; more]].concat(), LONG_PACKET));
    let places = [
        (0, 0),
        (0, 9),
        (0, 1 << 20 | 5),
        (1, 0x2000),
        (3, 0x8000),
        (options, 0),
        (options, 259),
        (options, 3 << 16 | 3),
    ];
    let out_of_range = places.map(|(place, word)| (changed(place, word), OUT_OF_RANGE));
    for (number, (bad, status)) in short.chain(long).chain(out_of_range).enumerate() {
        let exchanges =
            vec![exchange(&shape, 8, 2, number), (bad, vec![status]), exchange(&shape, 7, 2, number + 1)];
        assert_answers(&mut port, exchanges, if number % 2 == 0 { [1.0; 2] } else { [0.7, 0.1] });
    }
}

#[test]
fn a_reset_of_one_cycle_at_any_moment_leaves_nothing_behind() {
    let shape = shape(8, 2, 8);
    let mut port = simulated(&shape);
    let requests = [1, 2].map(|number| exchange(&shape, 8, 2, number).0);
    for cycles in 0..2 * AxiStream::latency(&shape, 8, 2) as u64 {
        play(&mut *port.0, &requests, [1.0, 0.3], cycles);
        let reset =
            |level, cycles| Stimulus { inputs: vec![("aresetn", level), ("s_axis_tvalid", 0)], cycles };
        port.0.run(&[reset(0, 1), reset(1, 1)], &[]).unwrap();
        assert_answers(&mut port, vec![exchange(&shape, 6, 1, cycles as usize)], [1.0; 2]);
    }
}
