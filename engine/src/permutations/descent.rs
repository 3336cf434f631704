//! Shortens a tour by replacing two or three legs at a time, around the cities whose legs have changed.
//!
//! Two legs reverse a stretch (2-opt), and three move one, reversed or not (Or-opt, for a stretch of any length).
//! Where distances depend on the direction, stretches are only moved.

use super::cycle::Cycle;
use super::neighbours::Neighbours;
use std::collections::VecDeque;

/// A gain below this share of the legs that a move removes may be rounding, and could lead round in circles.
const LEAST_GAIN: f64 = 1e-12;

pub struct Descent<'a> {
    pub neighbours: &'a Neighbours,
    pub cycle: Cycle,
    /// The cities that are still to be looked at.
    queue: VecDeque<usize>,
    is_queued: Vec<bool>,
    /// The moves that have been weighed.
    pub weighed: usize,
}

impl<'a> Descent<'a> {
    pub fn new(neighbours: &'a Neighbours, order: Vec<u32>) -> Self {
        let queue = order.iter().map(|&city| city as usize).collect();
        Self { neighbours, is_queued: vec![true; order.len()], cycle: Cycle::new(order), queue, weighed: 0 }
    }

    pub fn wake(&mut self, cities: &[usize]) {
        for &city in cities {
            if !std::mem::replace(&mut self.is_queued[city], true) {
                self.queue.push_back(city);
            }
        }
    }

    /// Makes moves until none shortens the tour, and returns what they gained.
    pub fn descend(&mut self) -> f64 {
        let mut gained = 0.0;
        while let Some(city) = self.queue.pop_front() {
            self.is_queued[city] = false;
            let is_symmetric = self.neighbours.is_symmetric;
            let gain =
                self.improve(city, false).or_else(|| is_symmetric.then(|| self.improve(city, true))?);
            gained += gain.unwrap_or(0.0);
        }
        gained
    }

    /// Makes the first move that gains and gives `b` a nearer city in place of the one before it in this direction.
    ///
    /// The legs that go are `a b`, `c d` and `e f`, and those that come are `b c`, `d e` and `f a`.
    fn improve(&mut self, b: usize, forward: bool) -> Option<f64> {
        let neighbours = self.neighbours;
        let distance = |from, to| neighbours.distance(from, to);
        let a = self.cycle.next(b, !forward);
        let first = distance(b, a);
        for &(c, to_c) in neighbours.of(b).iter().take_while(|near| near.1 < first) {
            for closes in [true, false].into_iter().filter(|&closes| !closes || neighbours.is_symmetric) {
                // With the city before `c` for `d`, a leg from `d` to `a` closes the tour. With the one after it, the
                // stretch from `b` to `c` is a loop, which the third leg has to open.
                let d = self.cycle.next(c, forward != closes);
                let removed = first + distance(d, c);
                let open = removed - to_c;
                self.weighed += 1;
                if d == b || d == a {
                    continue;
                } else if closes && open - distance(d, a) > LEAST_GAIN * removed {
                    self.cycle.two_opt(a, b, d);
                    self.wake(&[a, b, c, d]);
                    return Some(open - distance(d, a));
                }
                let reach = self.cycle.legs(b, c, forward);
                for &(e, to_e) in neighbours.of(d).iter().take_while(|near| near.1 < open) {
                    let place = self.cycle.legs(b, e, forward);
                    // Whether `f` may come after `e`, and whether before it.
                    let sides = match closes {
                        true => [place + 2 < reach, place > reach && e != a],
                        false => [place < reach, (1..reach).contains(&place) && neighbours.is_symmetric],
                    };
                    for is_after in
                        [true, false].into_iter().filter(|&is_after| sides[usize::from(!is_after)])
                    {
                        let f = self.cycle.next(e, forward == is_after);
                        let third = distance(f, e);
                        let gain = open - to_e + third - distance(f, a);
                        self.weighed += 1;
                        if gain > LEAST_GAIN * (removed + third) {
                            self.replace_three([a, b, c, d, e, f], forward, closes, is_after);
                            return Some(gain);
                        }
                    }
                }
            }
        }
        None
    }

    fn replace_three(&mut self, cities: [usize; 6], forward: bool, closes: bool, is_after: bool) {
        let [a, b, c, d, e, f] = cities;
        if closes {
            self.cycle.two_opt(a, b, d);
            self.cycle.two_opt(a, d, f);
        } else if is_after {
            self.cycle.exchange(if forward { [b, f, d] } else { [c, e, a] });
        } else {
            self.cycle.two_opt(a, b, f);
            self.cycle.two_opt(b, e, c);
        }
        self.wake(&cities);
    }
}
