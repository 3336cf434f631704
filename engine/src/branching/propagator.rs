//! A partial assignment, and all that clauses and knapsacks then force.

use super::literal::Literal;
use super::program::Program;

/// The nominal nanoseconds to assign a variable and take it back, to visit a watch or a knapsack, to read a literal,
/// and to store one.
const ASSIGNING: u64 = 22;
const VISITING: u64 = 7;
pub const READING: u64 = 2;
const STORING: u64 = 35;

/// Why a literal holds, or what a conflict has broken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    Decision,
    Clause(u32),
    Knapsack(u32),
    /// The literals of one of [`Propagator::lists`].
    List(u32),
}

#[derive(Clone, Copy)]
struct Clause {
    start: u32,
    end: u32,
    /// The number of decision levels among its literals when it was learnt. 0 for a clause of the program.
    glue: u32,
}

/// A clause that has to be looked at when a literal turns false, unless its `blocker` holds.
#[derive(Clone, Copy)]
struct Watch {
    clause: u32,
    blocker: Literal,
}

/// The weights of the literals that hold add up to no more than the capacity.
struct Knapsack {
    /// The heaviest first.
    items: Vec<(Literal, i64)>,
    capacity: i64,
    load: i64,
}

/// When and why a variable was assigned.
#[derive(Clone, Copy)]
pub struct Origin {
    pub level: u32,
    place: u32,
    pub reason: Reason,
}

pub struct Propagator {
    /// Whether each literal holds. Neither literal of an open variable does.
    holds: Vec<bool>,
    pub origins: Vec<Origin>,
    /// The literals that hold, in the order in which they came to.
    pub trail: Vec<Literal>,
    /// For each decision, the lengths of the trail and of `lists` before it.
    decisions: Vec<(usize, usize)>,
    propagated: usize,
    clauses: Vec<Clause>,
    /// The literals of all clauses. The first two of each are watched.
    literals: Vec<Literal>,
    watches: Vec<Vec<Watch>>,
    knapsacks: Vec<Knapsack>,
    /// The knapsacks that each literal is in, with its weight there.
    loads: Vec<Vec<(u32, i64)>>,
    /// Sets of literals that explain what was deduced elsewhere.
    lists: Vec<Vec<Literal>>,
    /// Whether the rows are known to have no solution.
    pub is_refuted: bool,
    /// Nominal nanoseconds.
    pub work: u64,
}

impl Propagator {
    pub fn new(program: &Program) -> Self {
        let variables = program.variables();
        let mut propagator = Self {
            holds: vec![false; 2 * variables],
            origins: vec![Origin { level: 0, place: 0, reason: Reason::Decision }; variables],
            trail: Vec::with_capacity(variables),
            decisions: Vec::new(),
            propagated: 0,
            clauses: Vec::new(),
            literals: Vec::new(),
            watches: vec![Vec::new(); 2 * variables],
            knapsacks: Vec::new(),
            loads: vec![Vec::new(); 2 * variables],
            lists: Vec::new(),
            is_refuted: false,
            work: STORING * program.size() as u64,
        };
        let mut forced = Vec::new();
        let mut clause = Vec::new();
        for row in &program.rows {
            let [lowest, highest] = row.reach();
            let lightest = row.terms.iter().map(|term| term.1.abs()).min().unwrap_or(0);
            for (sign, capacity) in [(1, row.most - lowest), (-1, highest - row.least)] {
                let item = |&(unit, whole): &(u32, i64)| {
                    (Literal::new(unit as usize, sign * whole > 0), whole.abs())
                };
                let items = row.terms.iter().map(item);
                let excess = highest - lowest - capacity;
                if capacity < 0 {
                    propagator.is_refuted = true;
                } else if excess > lightest || (excess > 0 && row.terms.len() == 1) {
                    forced.push(propagator.add_knapsack(items.collect(), capacity));
                } else if excess > 0 {
                    clause.clear();
                    clause.extend(items.map(|item| !item.0));
                    propagator.add_clause(&clause, 0);
                }
            }
        }
        forced.into_iter().for_each(|knapsack| propagator.is_refuted |= !propagator.weigh(knapsack));
        propagator.is_refuted |= propagator.propagate().is_some();
        propagator
    }

    /// Returns its number. Nothing has been decided yet.
    pub fn add_knapsack(&mut self, mut items: Vec<(Literal, i64)>, capacity: i64) -> u32 {
        let number = self.knapsacks.len() as u32;
        items.sort_by_key(|item| -item.1);
        items.iter().for_each(|&(literal, weight)| self.loads[literal.index()].push((number, weight)));
        let load = items.iter().filter(|item| self.holds(item.0)).map(|item| item.1).sum();
        self.knapsacks.push(Knapsack { items, capacity, load });
        number
    }

    /// Lowers the capacity of a knapsack, while nothing is decided.
    pub fn shrink(&mut self, knapsack: u32, capacity: i64) {
        self.knapsacks[knapsack as usize].capacity = capacity;
        self.is_refuted |= !self.weigh(knapsack);
    }

    /// Adds a clause of two literals or more, and watches the first two.
    pub fn add_clause(&mut self, literals: &[Literal], glue: u32) -> Reason {
        let clause = self.clauses.len() as u32;
        let start = self.literals.len() as u32;
        self.literals.extend(literals);
        self.clauses.push(Clause { start, end: self.literals.len() as u32, glue });
        self.watches[literals[0].index()].push(Watch { clause, blocker: literals[1] });
        self.watches[literals[1].index()].push(Watch { clause, blocker: literals[0] });
        Reason::Clause(clause)
    }

    /// Keeps a set of literals that hold, as a reason, until the latest decision is taken back.
    pub fn add_list(&mut self, literals: Vec<Literal>) -> Reason {
        self.lists.push(literals);
        Reason::List(self.lists.len() as u32 - 1)
    }

    /// Forgets all but so many learnt clauses, while nothing is decided. Those of least glue stay, and then the newest.
    pub fn keep_learnt(&mut self, count: usize) {
        let mut clauses = std::mem::take(&mut self.clauses);
        let literals = std::mem::take(&mut self.literals);
        clauses.sort_by_key(|clause| (clause.glue, u32::MAX - clause.start));
        clauses.truncate(clauses.partition_point(|clause| clause.glue == 0) + count);
        clauses.sort_by_key(|clause| clause.start);
        self.watches.iter_mut().for_each(Vec::clear);
        self.work += STORING * clauses.len() as u64;
        for Clause { start, end, glue } in clauses {
            self.add_clause(&literals[start as usize..end as usize], glue);
        }
    }

    #[inline]
    pub fn holds(&self, literal: Literal) -> bool {
        self.holds[literal.index()]
    }

    #[inline]
    pub fn value(&self, variable: usize) -> Option<bool> {
        let on = self.holds[2 * variable + 1];
        (on || self.holds[2 * variable]).then_some(on)
    }

    /// The number of decisions in force.
    pub fn level(&self) -> u32 {
        self.decisions.len() as u32
    }

    pub fn decide(&mut self, literal: Literal) {
        self.decisions.push((self.trail.len(), self.lists.len()));
        self.assign(literal, Reason::Decision);
    }

    #[inline]
    pub fn assign(&mut self, literal: Literal, reason: Reason) {
        self.holds[literal.index()] = true;
        self.origins[literal.variable()] =
            Origin { level: self.level(), place: self.trail.len() as u32, reason };
        self.trail.push(literal);
        let loads = &self.loads[literal.index()];
        loads.iter().for_each(|&(knapsack, weight)| self.knapsacks[knapsack as usize].load += weight);
        self.work += ASSIGNING + VISITING * loads.len() as u64;
    }

    /// Keeps the first so many decisions, and tells `undone` of each literal that holds no longer.
    pub fn backtrack(&mut self, level: u32, mut undone: impl FnMut(Literal)) {
        let Some(&(assigned, lists)) = self.decisions.get(level as usize) else { return };
        for literal in self.trail.drain(assigned..) {
            self.holds[literal.index()] = false;
            for &(knapsack, weight) in &self.loads[literal.index()] {
                self.knapsacks[knapsack as usize].load -= weight;
            }
            undone(literal);
        }
        self.decisions.truncate(level as usize);
        self.lists.truncate(lists);
        self.propagated = assigned;
    }

    /// Assigns all that is forced. Returns what is broken, if anything is.
    pub fn propagate(&mut self) -> Option<Reason> {
        while let Some(&literal) = self.trail.get(self.propagated) {
            self.propagated += 1;
            if let Some(conflict) = self.visit_watches(!literal) {
                return Some(conflict);
            }
            for place in 0..self.loads[literal.index()].len() {
                let knapsack = self.loads[literal.index()][place].0;
                if !self.weigh(knapsack) {
                    return Some(Reason::Knapsack(knapsack));
                }
            }
        }
        None
    }

    /// Rules out the items for which a knapsack has no room. Returns false if it is overfull.
    #[inline]
    fn weigh(&mut self, number: u32) -> bool {
        let Knapsack { capacity, load, .. } = self.knapsacks[number as usize];
        let mut place = 0;
        while let Some(&(literal, weight)) = self.knapsacks[number as usize].items.get(place)
            && (0..weight).contains(&(capacity - load))
        {
            if self.value(literal.variable()).is_none() {
                self.assign(!literal, Reason::Knapsack(number));
            }
            place += 1;
        }
        self.work += READING * place as u64;
        load <= capacity
    }

    /// Finds another literal to watch in each clause that watches one that has turned false.
    fn visit_watches(&mut self, failed: Literal) -> Option<Reason> {
        let mut watches = std::mem::take(&mut self.watches[failed.index()]);
        let mut conflict = None;
        self.work += READING * watches.len() as u64;
        watches.retain_mut(|watch| {
            if conflict.is_some() || self.holds(watch.blocker) {
                return true;
            }
            let Clause { start, end, .. } = self.clauses[watch.clause as usize];
            let literals = &mut self.literals[start as usize..end as usize];
            if literals[0] == failed {
                literals.swap(0, 1);
            }
            let other = literals[0];
            watch.blocker = other;
            self.work += 2 * VISITING;
            if self.holds[other.index()] {
                return true;
            }
            let open = literals[2..].iter().position(|&literal| !self.holds[(!literal).index()]);
            self.work += open.unwrap_or(literals.len()) as u64;
            match open {
                Some(place) => {
                    literals.swap(1, place + 2);
                    self.watches[literals[1].index()].push(*watch);
                }
                None if self.holds(!other) => conflict = Some(Reason::Clause(watch.clause)),
                None => self.assign(other, Reason::Clause(watch.clause)),
            }
            open.is_none()
        });
        self.watches[failed.index()] = watches;
        conflict
    }

    /// Replaces `causes` with literals that hold, and that together force `implied`, or without one the conflict.
    pub fn explain(&mut self, reason: Reason, implied: Option<Literal>, causes: &mut Vec<Literal>) {
        causes.clear();
        match reason {
            Reason::Decision => {}
            Reason::List(list) => causes.extend(&self.lists[list as usize]),
            Reason::Clause(clause) => {
                let Clause { start, end, .. } = self.clauses[clause as usize];
                let literals = self.literals[start as usize..end as usize].iter();
                causes.extend(literals.filter(|&&literal| Some(literal) != implied).map(|&literal| !literal));
            }
            Reason::Knapsack(number) => {
                let Knapsack { items, capacity, .. } = &self.knapsacks[number as usize];
                let own =
                    implied.and_then(|it| self.loads[(!it).index()].iter().find(|load| load.0 == number));
                let before = implied.map_or(u32::MAX, |literal| self.origins[literal.variable()].place);
                let mut room = capacity - own.map_or(0, |load| load.1);
                for &(literal, weight) in items {
                    if room < 0 {
                        break;
                    } else if self.holds[literal.index()] && self.origins[literal.variable()].place < before {
                        causes.push(literal);
                        room -= weight;
                    }
                    self.work += READING;
                }
            }
        }
        self.work += VISITING * (1 + causes.len() as u64);
    }
}
