//! Which strategy gets the next task of a search: an anneal of so many sweeps, or a round. All times are in seconds.
//!
//! Attempts grow longer, so an easy answer comes early, and the last long one is stretched to the end of the time.
//! A strategy gains time by reaching scores in less time of its own than the others need.

use crate::problem::{Score, Sense};
use lehr_engine::methods::{Growth, Strategy};

/// No attempt is shorter, except a first one for which there is no more time.
const FEWEST_SWEEPS: f64 = 8.0;
const MOST_SWEEPS: f64 = 1e9;
/// Seeding, the random start and scoring take about as long as so many sweeps, and then this long.
const OVERHEAD_SWEEPS: f64 = 4.0;
const OVERHEAD: f64 = 5e-5;
/// A strategy that is far behind keeps this part of its first share.
const LEAST_PART: f64 = 1.0 / 16.0;
/// An attempt plans for this share of the time that is left, since speeds wander.
const MARGIN: f64 = 0.85;

#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    pub strategy: usize,
    pub sweeps: u32,
    /// The time that it takes by the strategy's own estimate, which is the same on every machine.
    pub nominal: f64,
    /// The part of that time that comes before and after its sweeps.
    pub setup: f64,
    expected: f64,
    is_round: bool,
}

/// What a strategy has had and what it has found.
struct Account {
    strategy: Strategy,
    /// The time of the attempts that have ended.
    spent: f64,
    /// The expected time of those that are running.
    running: f64,
    /// The time of the latest attempt, as a multiple of its nominal time.
    slowness: f64,
    next_sweeps: f64,
    /// The sweeps of its latest anneal, from which the time of a round follows.
    sweeps: f64,
    /// The time of the latest round, as a multiple of its nominal time.
    round_slowness: f64,
    has_had_a_round: bool,
    /// Each score that beat the strategy's earlier ones, with the time that the strategy had spent by then.
    records: Vec<(Score, f64)>,
}

impl Account {
    fn setup(&self) -> f64 {
        OVERHEAD + if self.spent == 0.0 { self.strategy.setup_seconds } else { 0.0 }
    }

    fn nominal(&self, sweeps: f64) -> f64 {
        self.setup() + (sweeps + OVERHEAD_SWEEPS) * self.strategy.sweep_seconds
    }

    fn expected(&self, sweeps: f64) -> f64 {
        self.slowness * self.nominal(sweeps)
    }

    fn nominal_round(&self) -> f64 {
        (self.strategy.round_share * self.sweeps + OVERHEAD_SWEEPS) * self.strategy.sweep_seconds
    }

    fn sweeps_within(&self, time: f64) -> f64 {
        (time / self.slowness - self.setup()) / self.strategy.sweep_seconds - OVERHEAD_SWEEPS
    }
}

pub(super) struct Portfolio {
    accounts: Vec<Account>,
    sense: Sense,
    limit: f64,
    begun: bool,
}

impl Portfolio {
    pub fn new(strategies: impl Iterator<Item = Strategy>, sense: Sense, limit: f64) -> Self {
        let usefulness = |strategy: Strategy| {
            (limit / (strategy.useful_sweeps * strategy.sweep_seconds)).clamp(LEAST_PART, 1.0)
        };
        let account = |strategy: Strategy| Account {
            strategy: Strategy { share: strategy.share * usefulness(strategy), ..strategy },
            spent: 0.0,
            running: 0.0,
            slowness: 1.0,
            next_sweeps: strategy.first_sweeps.into(),
            sweeps: 0.0,
            round_slowness: 1.0,
            has_had_a_round: false,
            records: Vec::new(),
        };
        Self { accounts: strategies.map(account).collect(), sense, limit, begun: false }
    }

    /// The task of the strategy that will then have had least of its share: a round if it `has_waiting` attempts.
    /// None if no task fits the time that is left, but there is always a first one, so that there is an answer.
    pub fn next_task(&mut self, now: f64, has_waiting: impl Fn(usize) -> bool) -> Option<Task> {
        let left = (self.limit - now) * MARGIN;
        let time = |index: usize, sweeps: f64| {
            let account = &self.accounts[index];
            if has_waiting(index) {
                account.round_slowness * account.nominal_round()
            } else {
                account.expected(sweeps)
            }
        };
        let had = |index: usize| {
            let account = &self.accounts[index];
            // A short anneal says nothing about what rounds gain, so the first round does not wait for its turn.
            if has_waiting(index) && !account.has_had_a_round {
                return 0.0;
            }
            (account.spent + account.running + time(index, account.next_sweeps)) / self.share(index)
        };
        let open = (0..self.accounts.len()).filter(|&index| self.accounts[index].strategy.share > 0.0);
        let fitting = open.clone().filter(|&index| time(index, FEWEST_SWEEPS) < left);
        let quickest = || least(open, |index| time(index, FEWEST_SWEEPS)).filter(|_| !self.begun);
        let index = least(fitting, had).or_else(quickest)?;
        self.begun = true;

        Some(if has_waiting(index) { self.round(index) } else { self.anneal(index, left) })
    }

    /// The task of a strategy's next round.
    pub fn round(&mut self, strategy: usize) -> Task {
        let account = &mut self.accounts[strategy];
        let nominal = account.nominal_round();
        let expected = account.round_slowness * nominal;
        account.running += expected;
        account.has_had_a_round = true;
        Task { strategy, sweeps: 0, nominal, setup: 0.0, expected, is_round: true }
    }

    fn anneal(&mut self, strategy: usize, left: f64) -> Task {
        let leads = self.share(strategy) >= 1.0;
        let account = &mut self.accounts[strategy];
        let Growth { always, after_a_record } = account.strategy.growth;
        let has_rounds = account.strategy.round_share > 0.0;
        let room = account.sweeps_within(if has_rounds { left / 2.0 } else { left });
        let is_last = leads && !has_rounds && account.next_sweeps * (1.0 + always * after_a_record) > room;
        let sweeps = if is_last { room } else { account.next_sweeps.min(room) }.max(2.0).floor();
        account.sweeps = sweeps;
        account.running += account.expected(sweeps);
        account.next_sweeps = (account.next_sweeps * always).min(MOST_SWEEPS);
        Task {
            strategy,
            sweeps: sweeps as u32,
            nominal: account.nominal(sweeps),
            setup: account.nominal(0.0),
            expected: account.expected(sweeps),
            is_round: false,
        }
    }

    /// A strategy that is behind compares the time that it has had with the time in which another passed it.
    fn share(&self, index: usize) -> f64 {
        let account = &self.accounts[index];
        let first_share = account.strategy.share;
        let Some(&(best, found_after)) = account.records.last() else { return first_share };
        // A strategy that has retired can no longer do better than another.
        let rivals = || self.accounts.iter().filter(|it| it.strategy.share > 0.0).flat_map(|it| &it.records);
        let passed = rivals().filter(|record| self.sense.ranks_above(record.0, best)).map(|record| record.1);
        match passed.reduce(f64::min).map(|time| time / account.spent) {
            Some(pace) if pace > 1.0 => (first_share * pace).min(first_share.max(0.5)),
            // A small lag may be luck, so it counts for less than a large one.
            Some(pace) => first_share * pace.sqrt().min(2.0 * pace).max(LEAST_PART),
            None if rivals().any(|record| record.0 == best && record.1 < found_after) => first_share,
            None => 1.0,
        }
    }

    /// A task has ended, with this best score if its attempt has a new one.
    pub fn record(&mut self, task: Task, took: f64, score: Option<Score>) {
        let account = &mut self.accounts[task.strategy];
        *(if task.is_round { &mut account.round_slowness } else { &mut account.slowness }) =
            took / task.nominal;
        account.spent += took;
        account.running -= task.expected;
        let best = account.records.last().map(|record| record.0);
        if let Some(score) = score.filter(|&it| best.is_none_or(|best| self.sense.ranks_above(it, best))) {
            account.records.push((score, account.spent));
            account.next_sweeps =
                (account.next_sweeps * account.strategy.growth.after_a_record).min(MOST_SWEEPS);
        }
    }

    /// Gives a strategy no more time.
    pub fn retire(&mut self, strategy: usize) {
        self.accounts[strategy].strategy.share = 0.0;
    }
}

/// The first of the indices with the least key.
fn least(indices: impl Iterator<Item = usize>, key: impl Fn(usize) -> f64) -> Option<usize> {
    indices
        .map(|index| (key(index), index))
        .min_by(|one, other| one.0.total_cmp(&other.0))
        .map(|least| least.1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Problem, Rule, Vartype};
    use lehr_model::plan::{Encoding, Noise};

    /// Plays ten seconds on one thread, in which a strategy's energy falls with its `gain` times the length of an
    /// attempt. Returns each strategy's time and longest attempt, and the time of the end.
    fn play(gains: [f64; 2], slowness: f64) -> ([f64; 2], [f64; 2], f64) {
        let strategy = |share| Strategy {
            noise: Noise::Private,
            rule: Rule::Boltzmann,
            first_sweeps: 16,
            useful_sweeps: 4000.0,
            growth: Growth { always: 1.2, after_a_record: 2.0 },
            round_share: 0.0,
            encoding: Encoding::Pairwise,
            runs: 1,
            share,
            setup_seconds: 0.001,
            sweep_seconds: 1e-5,
        };
        let mut portfolio = Portfolio::new([1.0, 0.125].map(strategy).into_iter(), Sense::Min, 10.0);
        let [mut spent, mut longest] = [[0.0f64; 2]; 2];
        let mut now = 0.0;
        while let Some(task) = portfolio.next_task(now, |_| false) {
            let took = task.nominal * slowness;
            let problem = Problem::quadratic(Vartype::Spin, &[], [], -gains[task.strategy] * took).unwrap();
            portfolio.record(task, took, problem.evaluate(&[]).ok());
            now += took;
            spent[task.strategy] += took;
            longest[task.strategy] = longest[task.strategy].max(took);
        }
        (spent, longest, now)
    }

    #[test]
    fn the_time_is_used_and_one_attempt_gets_a_large_part_of_it_on_a_machine_of_any_speed() {
        for slowness in [0.3, 1.0, 5.0] {
            let (spent, longest, end) = play([1.0, 0.5], slowness);
            assert!((9.9..=10.0).contains(&end), "{end}");
            assert!(longest[0] > 3.0 && spent[1] > 0.1 && spent[1] < 2.0, "{spent:?}, {longest:?}");
        }
    }

    #[test]
    fn a_strategy_that_gets_on_faster_takes_most_of_the_time() {
        let (spent, ..) = play([1.0, 100.0], 1.0);
        assert!(spent[1] > 7.5, "{spent:?}");
    }
}
