//! The variables in the order of their part in recent conflicts.

/// Each conflict counts this much more than the one before.
const GROWTH: f64 = 1.06;
const LARGEST_BUMP: f64 = 1e100;
const ABSENT: u32 = u32::MAX;

pub struct Activity {
    scores: Vec<f64>,
    bump: f64,
    /// A binary heap with the highest score first. It has every open variable, and may have others.
    heap: Vec<u32>,
    places: Vec<u32>,
}

impl Activity {
    /// The first scores are below 1, which is what the first conflict adds.
    pub fn new(scores: Vec<f64>) -> Self {
        let count = scores.len();
        let mut activity =
            Self { scores, bump: 1.0, heap: Vec::with_capacity(count), places: vec![ABSENT; count] };
        (0..count).for_each(|variable| activity.insert(variable));
        activity
    }

    pub fn bump(&mut self, variable: usize) {
        self.scores[variable] += self.bump;
        if self.places[variable] != ABSENT {
            self.rise(variable as u32, self.places[variable] as usize);
        }
    }

    /// After each conflict.
    pub fn age(&mut self) {
        self.bump *= GROWTH;
        if self.bump > LARGEST_BUMP {
            self.scores.iter_mut().for_each(|score| *score /= LARGEST_BUMP);
            self.bump /= LARGEST_BUMP;
        }
    }

    #[inline]
    pub fn insert(&mut self, variable: usize) {
        if self.places[variable] == ABSENT {
            self.heap.push(variable as u32);
            self.rise(variable as u32, self.heap.len() - 1);
        }
    }

    /// Removes the variable with the highest score.
    pub fn pop(&mut self) -> Option<usize> {
        let last = self.heap.pop()?;
        let first = self.heap.first().copied().unwrap_or(last);
        if first != last {
            let mut place = 0;
            while 2 * place + 1 < self.heap.len() {
                let left = 2 * place + 1;
                let right = (left + 1).min(self.heap.len() - 1);
                let child = if self.beats(self.heap[right], self.heap[left]) { right } else { left };
                self.put(self.heap[child], place);
                place = child;
            }
            self.rise(last, place);
        }
        self.places[first as usize] = ABSENT;
        Some(first as usize)
    }

    fn rise(&mut self, variable: u32, mut place: usize) {
        while place > 0 && self.beats(variable, self.heap[(place - 1) / 2]) {
            self.put(self.heap[(place - 1) / 2], place);
            place = (place - 1) / 2;
        }
        self.put(variable, place);
    }

    fn beats(&self, one: u32, other: u32) -> bool {
        self.scores[one as usize] > self.scores[other as usize]
    }

    fn put(&mut self, variable: u32, place: usize) {
        self.heap[place] = variable;
        self.places[variable as usize] = place as u32;
    }
}
