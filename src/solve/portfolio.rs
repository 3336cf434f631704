//! Which method runs next in a search, and for how many sweeps. All times are in seconds.
//!
//! Each task of a method lasts as long as the method has had on a thread so far, so runs double in length
//! and an easy answer comes early. The last long one is stretched to the end of the time.

/// The sweeps of a method's first task, which measures its speed, and the fewest of any.
const FEWEST_SWEEPS: u32 = 8;
/// Up to so many sweeps, each run is at least four times as long as the last.
const SHORT_RUN: u32 = 128;
const SHORTEST_TASK: f64 = 0.004;
/// A short task is mostly setting up, so its time says little about a much longer one.
const MOST_GROWTH: f64 = 32.0;
/// The time of a method that is behind, as a share of that of one in favour.
const MINOR_SHARE: f64 = 0.125;
/// Early leads mean little, so they count only after this share of the limit.
const TRIAL: f64 = 0.1;
/// The first method stays in favour if a run of so many sweeps would fit the limit.
const USEFUL_SWEEPS: f64 = 2000.0;
/// A task plans for this share of the time that is left, since speeds wander.
const MARGIN: f64 = 0.85;

#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    pub method: usize,
    pub sweeps: u32,
    planned: f64,
}

#[derive(Clone, Default)]
struct Record {
    /// By tasks that have ended.
    spent: f64,
    /// For tasks that are running.
    planned: f64,
    /// The sweeps and the time of the latest task.
    latest: Option<(u32, f64)>,
    /// The time of the first task, which is mostly setting up unless sweeps are slow.
    setup: Option<f64>,
}

impl Record {
    fn time_for(&self, sweeps: f64) -> f64 {
        self.latest.map_or(0.0, |(made, took)| took * sweeps / f64::from(made))
    }

    /// The time of one more sweep, without setting up. It takes tasks of two lengths to tell.
    fn marginal_time(&self) -> f64 {
        let longer = self.latest.filter(|&(made, _)| made > FEWEST_SWEEPS).zip(self.setup);
        longer.map_or(0.0, |((made, took), setup)| (took - setup) / f64::from(made - FEWEST_SWEEPS))
    }
}

pub(super) struct Portfolio {
    methods: Vec<Record>,
    threads: usize,
    limit: f64,
    /// The first of the methods that have reached the best score.
    leader: usize,
    begun: bool,
}

impl Portfolio {
    pub fn new(methods: usize, threads: usize, limit: f64) -> Self {
        let mut methods = vec![Record { spent: SHORTEST_TASK, ..Record::default() }; methods];
        methods[0].spent = 0.0;
        Self { methods, threads, limit, leader: 0, begun: false }
    }

    /// Some, the first time that it is called.
    pub fn first_task(&mut self) -> Option<Task> {
        (!std::mem::replace(&mut self.begun, true)).then_some(Task {
            method: 0,
            sweeps: FEWEST_SWEEPS,
            planned: 0.0,
        })
    }

    /// The task of the method that has had least of its share. None if no run fits the time that is left.
    pub fn next_task(&mut self, now: f64) -> Option<Task> {
        let left = (self.limit - now) * MARGIN;
        let fits =
            |&method: &usize| self.methods[method].time_for(FEWEST_SWEEPS.into()).max(SHORTEST_TASK) < left;
        let share = |method| if self.favours(method, now) { 1.0 } else { MINOR_SHARE };
        let had =
            |&method: &usize| (self.methods[method].spent + self.methods[method].planned) / share(method);
        let method = (0..self.methods.len()).filter(fits).min_by(|a, b| had(a).total_cmp(&had(b)))?;

        let doubled = (self.methods[method].spent / self.threads as f64).max(SHORTEST_TASK);
        // Methods in favour that have no thread each split what is left.
        let favoured = (0..self.methods.len()).filter(|&method| self.favours(method, now)).count();
        let left = left / favoured.div_ceil(self.threads).max(1) as f64;
        let is_last = self.favours(method, now) && 3.0 * doubled > left;
        let record = &mut self.methods[method];
        let sweeps = record.latest.map_or(0.0, |(made, took)| {
            f64::from(made) * (if is_last { left } else { doubled.min(left) } / took).min(MOST_GROWTH)
        });
        // A short task's time is mostly setting up, and would keep the next one short too.
        let grown = record.latest.map_or(0, |(made, _)| made.saturating_mul(4).min(SHORT_RUN));
        let least = if 4.0 * record.time_for(grown.into()) < left { grown } else { 0 };
        let sweeps = (sweeps as u32).max(least).max(FEWEST_SWEEPS);
        let planned = record.time_for(sweeps.into());
        record.planned += planned;
        Some(Task { method, sweeps, planned })
    }

    fn favours(&self, method: usize, now: f64) -> bool {
        let first_is_useful = self.methods[0].marginal_time() * USEFUL_SWEEPS < self.limit;
        let leads = method == self.leader && (now > TRIAL * self.limit || !first_is_useful);
        leads || (method == 0 && first_is_useful)
    }

    /// A task has ended. It `wins` if it beat the best score, and `ties` if it at least equalled it.
    pub fn record(&mut self, task: Task, took: f64, wins: bool, ties: bool) {
        let record = &mut self.methods[task.method];
        record.spent += took;
        record.setup.get_or_insert(took);
        record.planned -= task.planned;
        record.latest = Some((task.sweeps, took));
        if wins || (ties && task.method < self.leader) {
            self.leader = task.method;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays ten seconds on one thread. Returns each method's time and longest task, and the time of the end.
    fn play(setup: f64, seconds_a_sweep: [f64; 2], winner: usize) -> ([f64; 2], [f64; 2], f64) {
        let (mut portfolio, mut now) = (Portfolio::new(2, 1, 10.0), 0.0);
        let (mut spent, mut longest) = ([0.0; 2], [0.0f64; 2]);
        while let Some(task) = portfolio.first_task().or_else(|| portfolio.next_task(now)) {
            let took = setup + f64::from(task.sweeps) * seconds_a_sweep[task.method];
            portfolio.record(task, took, task.method == winner, task.method == winner);
            (now, spent[task.method]) = (now + took, spent[task.method] + took);
            longest[task.method] = longest[task.method].max(took);
        }
        (spent, longest, now)
    }

    #[test]
    fn the_time_is_used_and_one_run_gets_a_large_part_of_it() {
        let (spent, longest, end) = play(0.001, [1e-5, 1e-6], 0);
        assert!((9.9..=10.0).contains(&end), "{end}");
        assert!(longest[0] > 3.0 && spent[1] > 0.2 && spent[1] < 2.0, "{spent:?}, {longest:?}");
    }

    #[test]
    fn a_method_that_is_slow_only_to_set_up_keeps_its_time() {
        assert!(play(0.1, [1e-5, 1e-6], 1).0[0] > 2.0);
    }

    #[test]
    fn a_method_that_leads_gains_time_and_one_that_is_too_slow_loses_it() {
        assert!(play(0.001, [1e-5, 1e-6], 1).0[1] > 3.0);
        assert!(play(0.001, [0.02, 1e-6], 1).0[1] > 8.0);
    }
}
