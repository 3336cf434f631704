//! Derthick and Tebelskis's experiment (NIPS 1987): ensembles of each size on a tour of ten cities.
//!
//! Prints the paper's table beside lehr's, in both orders of probes and with every default.

use lehr::{Annealer, Order, PlanOptions, Problem, RunOptions, UnitKind};

const CITIES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/ten-cities.tsp");
/// The size of the ensembles, the paper's percentage of valid tours, and their mean length.
const PAPER: [(Option<u32>, u32, f64); 6] = [
    (Some(1), 93, 3.32),
    (Some(40), 84, 2.92),
    (Some(50), 95, 2.79),
    (Some(100), 89, 2.79),
    (Some(1000), 90, 2.80),
    (None, 85, 2.73),
];

fn main() -> lehr::Result<()> {
    println!("Valid tours and their mean length, over 100 runs of 200 sweeps\n");
    println!("| n | paper | lehr, fixed order | lehr, random order |\n|---|---|---|---|");
    for (size, valid, length) in PAPER {
        let mut units = PlanOptions::default();
        units.unit = size.map_or(UnitKind::HopfieldTank, UnitKind::Ensemble);
        let annealer = Annealer::new(Problem::read(CITIES, None)?, units)?;
        let fixed = trial(&annealer, Order::Fixed)?;
        let random = trial(&annealer, Order::Random)?;
        let size = size.map_or("infinite".into(), |size| size.to_string());
        println!("| {size} | {valid}%, {length:.2} | {fixed} | {random} |");
    }
    Ok(())
}

fn trial(annealer: &Annealer, order: Order) -> lehr::Result<String> {
    let mut options = RunOptions::default();
    options.runs = 100;
    options.sweeps = 200;
    options.seed = Some(1);
    options.order = order;
    let lengths: Vec<_> =
        annealer.solve(&options, &())?.runs.iter().filter_map(|run| run.objective).collect();
    Ok(format!("{}%, {:.2}", lengths.len(), lengths.iter().sum::<f64>() / lengths.len() as f64))
}
