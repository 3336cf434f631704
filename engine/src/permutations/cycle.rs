//! A tour as an array, whose changes are all reversals and can be taken back.

pub struct Cycle {
    /// The city at each position.
    pub order: Vec<u32>,
    positions: Vec<u32>,
    /// The first position and the length of each stretch that has been reversed since the last commit.
    journal: Vec<(usize, usize)>,
    /// The cities that reversals have moved.
    pub moved: usize,
}

impl Cycle {
    pub fn new(order: Vec<u32>) -> Self {
        let mut positions = vec![0; order.len()];
        (0..).zip(&order).for_each(|(position, &city)| positions[city as usize] = position);
        Self { order, positions, journal: Vec::new(), moved: 0 }
    }

    /// A position below twice the number of cities, brought into range.
    #[inline]
    fn wrapped(&self, position: usize) -> usize {
        if position >= self.order.len() { position - self.order.len() } else { position }
    }

    /// The city so many places after another.
    #[inline]
    pub fn ahead(&self, city: usize, places: usize) -> usize {
        self.order[self.wrapped(self.positions[city] as usize + places)] as usize
    }

    /// The city after another, or unless `forward` before it.
    #[inline]
    pub fn next(&self, city: usize, forward: bool) -> usize {
        self.ahead(city, if forward { 1 } else { self.order.len() - 1 })
    }

    /// The legs from one city to another in this direction.
    #[inline]
    pub fn legs(&self, from: usize, to: usize, forward: bool) -> usize {
        let [from, to] =
            if forward { [from, to] } else { [to, from] }.map(|city| self.positions[city] as usize);
        self.wrapped(to + self.order.len() - from)
    }

    /// Replaces the legs from `a` to `b` and from `c` to the city after it in the same direction with one from `a` to
    /// `c` and one from `b` on. It may turn the whole tour round.
    pub fn two_opt(&mut self, a: usize, b: usize, c: usize) {
        let [first, last] = if self.next(a, true) == b { [b, c] } else { [c, b] };
        let length = self.legs(first, last, true) + 1;
        let start = self.positions[first] as usize;
        match 2 * length <= self.order.len() {
            true => self.reverse(start, length),
            false => self.reverse(self.wrapped(start + length), self.order.len() - length),
        }
    }

    /// Cuts the tour before three cities, which come in this order, and exchanges two of the stretches. Any two
    /// give the same tour, and no stretch changes its direction.
    pub fn exchange(&mut self, firsts: [usize; 3]) {
        let lengths = [0, 1, 2].map(|index| self.legs(firsts[index], firsts[(index + 1) % 3], true));
        let longest = (0..3).max_by_key(|&index| lengths[index]).unwrap_or(0);
        let [one, other] = [1, 2].map(|offset| lengths[(longest + offset) % 3]);
        let start = self.positions[firsts[(longest + 1) % 3]] as usize;
        self.reverse(start, one + other);
        self.reverse(start, other);
        self.reverse(self.wrapped(start + other), one);
    }

    pub fn commit(&mut self) {
        self.journal.clear();
    }

    /// Takes back every change since the last commit.
    pub fn undo(&mut self) {
        while let Some((start, length)) = self.journal.pop() {
            self.turn(start, length);
        }
    }

    /// The order at the last commit.
    pub fn committed(&mut self) -> Vec<u32> {
        let journal = self.journal.clone();
        self.undo();
        let order = self.order.clone();
        journal.into_iter().for_each(|(start, length)| self.reverse(start, length));
        order
    }

    fn reverse(&mut self, start: usize, length: usize) {
        self.journal.push((start, length));
        self.turn(start, length);
    }

    fn turn(&mut self, start: usize, length: usize) {
        for offset in 0..length / 2 {
            let [low, high] =
                [start + offset, start + length - 1 - offset].map(|position| self.wrapped(position));
            self.order.swap(low, high);
            self.positions[self.order[low] as usize] = low as u32;
            self.positions[self.order[high] as usize] = high as u32;
        }
        self.moved += length;
    }
}
