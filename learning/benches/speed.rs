//! The fast trainer against the golden one, which evaluates the whole net for each presentation, on one core.
//!
//!     cargo bench -p lehr-learning

use lehr_learning::defaults;
use lehr_learning::fast::FastTrainer;
use lehr_learning::golden::GoldenTrainer;
use lehr_learning::learner::Learner;
use lehr_learning::plan::TrainingPlan;
use lehr_learning::schedule::{Cooling, Step};
use lehr_learning::task::Task;
use std::convert::Infallible;
use std::time::Instant;

const ROUNDS: usize = 3;

/// Presentations a second. Each step counts with its best time, which leaves out what else the machine was doing.
fn rate<'a>(
    steps: &[Step],
    start: impl Fn() -> Box<dyn Learner<Error = Infallible> + 'a>,
) -> (f64, Vec<i32>) {
    let mut seconds = vec![f64::INFINITY; steps.len()];
    let mut presentations = 0;
    let mut net = Vec::new();
    for _ in 0..ROUNDS {
        let mut learner = start();
        for (&step, best) in steps.iter().zip(&mut seconds) {
            let began = Instant::now();
            let Ok(status) = learner.follow(&[step]);
            *best = best.min(began.elapsed().as_secs_f64());
            presentations = status.presentations;
        }
        net = learner.values().unwrap_or_default();
    }
    (presentations as f64 / seconds.iter().sum::<f64>(), net)
}

fn main() {
    let task = Task::Clumps(6);
    let patterns = task.patterns();
    let plan = TrainingPlan {
        layout: defaults::layout(Some(task), &patterns),
        rules: defaults::rules(Some(task)),
        patterns,
    };
    let cooling = Cooling { hot: 33.0, cold: 0.3, factor: 0.993, sweeps_per_step: 40 };
    let steps = [vec![Step::RANDOM_START], cooling.steps()].concat();
    let packed = FastTrainer::new(&plan);
    let (plain, plain_net) = rate(&steps, || Box::new(GoldenTrainer::new(&plan, 1, 0)));
    let (fast, fast_net) = rate(&steps, || packed.run(1, 0));
    assert_eq!(fast_net, plain_net, "both made the same run");
    println!("{task} with the paper's schedule, in million presentations a second");
    println!("plain  {:.2}\nfast   {:.2}\nratio  {:.1}", plain / 1e6, fast / 1e6, fast / plain);
}
