//! Seeded graphs, as the text of Max-Cut files.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::ops::RangeInclusive;

pub const ONE_VERTEX: &str = "1 0\n";
/// The options for each kind of unit.
pub const UNIT_KINDS: [&str; 4] = ["--hopfield", "--ensemble 1", "--ensemble 5", "--ensemble inf"];

fn text(vertices: usize, edges: Vec<(usize, usize, i32)>) -> String {
    let lines: String =
        edges.iter().map(|(i, j, weight)| format!("{} {} {weight}\n", i + 1, j + 1)).collect();
    format!("{vertices} {}\n{lines}", edges.len())
}

/// A torus with weights of +1 and -1.
pub fn torus(width: usize, height: usize, seed: u64) -> String {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let size = width * height;
    let pairs =
        (0..size).flat_map(|at| [(at, at - at % width + (at + 1) % width), (at, (at + width) % size)]);
    text(size, pairs.map(|(i, j)| (i, j, if rng.random() { 1 } else { -1 })).collect())
}

/// A cubic lattice that wraps round, each of whose weights is one of `weights`.
pub fn lattice(side: usize, weights: &[i32], seed: u64) -> String {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let next = |at: usize, stride: usize| at - at % (stride * side) + (at + stride) % (stride * side);
    let pairs = (0..side.pow(3)).flat_map(|at| [1, side, side * side].map(|stride| (at, next(at, stride))));
    text(side.pow(3), pairs.map(|(i, j)| (i, j, weights[rng.random_range(0..weights.len())])).collect())
}

/// The same graph, without its edges of weight zero.
pub fn without_zeros(graph: &str) -> String {
    let edges: Vec<_> = graph.lines().skip(1).filter(|line| !line.ends_with(" 0")).collect();
    format!("{} {}\n{}\n", graph.split(' ').next().unwrap(), edges.len(), edges.join("\n"))
}

/// Joins each pair with some chance, and leaves the first and the last vertex isolated.
pub fn random(vertices: usize, chance: f64, weights: RangeInclusive<i32>, seed: u64) -> String {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let pairs = (1..vertices - 1).flat_map(|i| (1..i).map(move |j| (j, i)));
    let mut weight = || rng.random_bool(chance).then(|| rng.random_range(weights.clone()));
    let edges = pairs.filter_map(|(i, j)| Some((i, j, weight()?)));
    text(vertices, edges.collect())
}

/// The weight of a cut, straight from the text.
pub fn cut(graph: &str, side: impl Fn(usize) -> bool) -> f64 {
    let weight = |line: &str| {
        let fields: Vec<f64> = line.split(' ').map(|field| field.parse().unwrap()).collect();
        if side(fields[0] as usize - 1) == side(fields[1] as usize - 1) { 0.0 } else { fields[2] }
    };
    graph.lines().skip(1).map(weight).sum()
}

/// Eight spins, all coupled by the largest numbers of 8 bits, with large fields of either sign.
pub fn extreme_model() -> String {
    let term = |(i, j): (usize, usize)| match i == j {
        true => format!("{i} {i} {}\n", [1, 700, -700][i % 3]),
        false => format!("{i} {j} {}\n", if (i * j) % 3 == 0 { 127 } else { -128 }),
    };
    format!(
        "# vartype=SPIN\n{}",
        (0..8).flat_map(|i| (i..8).map(move |j| (i, j))).map(term).collect::<String>()
    )
}
