//! The states that rounds of renormalisation improve in turn, on one thread or on several.
//!
//! A round starts from the pool as it was [`LAG`] rounds earlier, and rounds take effect in order. So that many can be
//! under way at once, and threads never change a bit.

use super::blocks::Family;
use super::descent::Descent;
use crate::random::Random;
use crate::shared::Groups;
use crate::software::Software;
use lehr_model::recipe::Recipe;
use lehr_model::score::score;
use lehr_model::shared::GROUP_RUNS;
use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

/// The first so many runs of a group are the members of its pool.
const MEMBERS: usize = 8;
pub const LAG: usize = 4;

pub struct Member {
    on: Vec<bool>,
    score: u64,
}

pub type Members = [Arc<Member>; MEMBERS];

pub struct Pool<'a> {
    software: &'a Software<'a>,
    seed: u64,
    clamped: Vec<bool>,
    /// The sweeps of each anneal within a round.
    pub sweeps: u32,
    /// The group as the first anneal left it: for each word of 64 runs, the runs in which each unit is on.
    annealed: Vec<Vec<u64>>,
    annealed_scores: Vec<u64>,
    ledger: Mutex<Ledger>,
    round_ended: Condvar,
}

struct Ledger {
    begun: u32,
    ended: u32,
    /// The members after each of the latest rounds, the newest last.
    history: VecDeque<Members>,
    abandoned: bool,
}

impl<'a> Pool<'a> {
    pub fn new(software: &'a Software<'a>, recipe: &Recipe, group: u32, runs: &mut dyn Groups) -> Self {
        let annealed: Vec<_> = (0..GROUP_RUNS as usize / 64).map(|word| runs.word(word)).collect();
        let annealed_scores = runs.scores();
        let member = |lane| {
            let on = annealed[0].iter().map(|on| on >> lane & 1 == 1).collect();
            Arc::new(Member { on, score: annealed_scores[lane] })
        };
        let history = vec![std::array::from_fn(member); LAG].into();
        Self {
            software,
            seed: Random::new(recipe.seed, group).word(),
            clamped: recipe.clamped(software.plan().units()),
            sweeps: recipe.round_steps.iter().map(|step| step.sweeps).sum(),
            annealed,
            annealed_scores,
            ledger: Ledger { begun: 0, ended: 0, history, abandoned: false }.into(),
            round_ended: Condvar::new(),
        }
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().expect("no round panicked")
    }

    /// Waits until so many rounds have ended. None if one was abandoned.
    fn after(&self, rounds: u32) -> Option<MutexGuard<'_, Ledger>> {
        let ledger = self.round_ended.wait_while(self.ledger(), |it| it.ended < rounds && !it.abandoned);
        ledger.ok().filter(|ledger| !ledger.abandoned)
    }

    pub fn members(&self) -> Members {
        self.ledger().history[LAG - 1].clone()
    }

    /// Makes the next round. Returns how many have then been made, and the members; or None if it was abandoned.
    pub fn round(&self, goes_on: &mut dyn FnMut() -> bool) -> Option<(u32, Members)> {
        let round = {
            let mut ledger = self.ledger();
            ledger.begun += 1;
            ledger.begun - 1
        };
        let ledger = self.after((round + 1).saturating_sub(LAG as u32))?;
        let earlier = ledger.history[(round - ledger.ended) as usize].clone();
        drop(ledger);
        let improved = self.improve(&earlier, round, goes_on);

        let mut ledger = if improved.is_some() { self.after(round)? } else { self.ledger() };
        self.round_ended.notify_all();
        ledger.abandoned |= improved.is_none();
        let mut members = ledger.history[LAG - 1].clone();
        members[round as usize % MEMBERS] = improved?;
        ledger.history.pop_front();
        ledger.history.push_back(members.clone());
        ledger.ended += 1;
        Some((ledger.ended, members))
    }

    /// The family of a round's member is the other members, and then runs of the first anneal.
    fn improve(
        &self,
        members: &Members,
        round: u32,
        goes_on: &mut dyn FnMut() -> bool,
    ) -> Option<Arc<Member>> {
        let random = &mut Random::new(self.seed, round);
        let turn = random.below(64) as u32;
        let others = &self.annealed[round as usize % self.annealed.len()];
        let mut on: Vec<_> = others.iter().map(|on| on.rotate_right(turn) << MEMBERS).collect();
        for state in 0..MEMBERS {
            let member = &members[(round as usize + state) % MEMBERS];
            on.iter_mut().zip(&member.on).for_each(|(on, &own)| *on |= u64::from(own) << state);
        }
        let plan = self.software.plan();
        let instructions = self.software.instructions();
        let mut descent =
            Descent { instructions, rule: plan.rule(), seed: random.word(), sweeps: self.sweeps, goes_on };
        let on = descent.improve(&plan.network, &Family { on }, &self.clamped, 0)?;
        let own = &members[round as usize % MEMBERS];
        let score = score(&plan.network, &on);
        // Couplings between blocks are rounded if they outgrow a weight, and may then mislead.
        Some(if score >= own.score { Member { on, score }.into() } else { own.clone() })
    }

    pub fn levels(&self, members: &Members, lane: usize) -> Vec<u32> {
        match members.get(lane) {
            Some(member) => member.on.iter().map(|&on| on.into()).collect(),
            None => self.annealed[lane / 64].iter().map(|on| (on >> (lane % 64) & 1) as u32).collect(),
        }
    }

    pub fn score(&self, members: &Members, lane: usize) -> u64 {
        members.get(lane).map_or(self.annealed_scores[lane], |member| member.score)
    }
}
