//! Draws the picture of the README: a spin glass with a word hidden in its couplings, as it cools.
//!
//!     cargo run --example picture -- docs/anneal.svg

use lehr::{Annealer, PlanOptions, Problem, Report, RunOptions, Vartype};

const WORD: [&str; 11] = [
    "....................",
    "....................",
    "..#.......#.........",
    "..#.......#.........",
    "..#..###..###..###..",
    "..#..#.#..#.#..#....",
    "..#..###..#.#..#....",
    "..#..#....#.#..#....",
    "..#..###..#.#..#....",
    "....................",
    "....................",
];
/// The spins along each side of a dot of the word.
const ZOOM: usize = 2;
/// A weak field chooses between the word and its negative, which the couplings cannot tell apart.
const FIELD: f64 = 0.04;

fn main() -> lehr::Result<()> {
    let (width, height) = (WORD[0].len() * ZOOM, WORD.len() * ZOOM);
    let is_inked = |spin: usize| WORD[spin / width / ZOOM].as_bytes()[spin % width / ZOOM] == b'#';
    let hidden: Vec<f64> = (0..width * height).map(|spin| if is_inked(spin) { 1.0 } else { -1.0 }).collect();

    let fields: Vec<f64> = hidden.iter().map(|spin| -FIELD * spin).collect();
    let right = (0..hidden.len()).filter(|spin| spin % width < width - 1).map(|spin| (spin, spin + 1));
    let down = (width..hidden.len()).map(|spin| (spin - width, spin));
    let couplings = right.chain(down).map(|(i, j)| (i, j, -hidden[i] * hidden[j]));
    let problem = Problem::quadratic(Vartype::Spin, &fields, couplings, 0.0)?;

    let annealer = Annealer::new(problem, PlanOptions::default())?;
    let mut options = RunOptions::default();
    options.seed = Some(1);
    options.sweeps = 400;
    options.temp = Some([6.0, 1.2]);
    let solution = annealer.solve(&options, &())?;

    let path = std::env::args().nth(1).unwrap_or("anneal.svg".into());
    Report::of_solution("A hidden word", &annealer, &options, &solution, &())?.write(path)
}
