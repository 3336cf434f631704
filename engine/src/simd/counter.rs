//! Counts planes with full adders, about one for each.

use super::plane::Plane;

/// A column of terms is padded to a multiple of so many.
pub(crate) const PAIR: usize = 2;

/// A number of each run, lowest bit first. It wraps round.
pub(crate) struct Counter<V, const BITS: usize>(pub [V; BITS]);

impl<V: Plane, const BITS: usize> Counter<V, BITS> {
    /// Adds the planes of the column at the front of `terms`, which starts with its length, and takes it off.
    ///
    /// Carries meet in pairs, so that only one in eight terms ripples through the high bits.
    #[inline(always)]
    pub fn add_column(&mut self, terms: &mut &[u32], planes: &[V]) {
        let (column, rest) = terms[1..].split_at(terms[0] as usize);
        *terms = rest;
        let (pairs, _) = column.as_chunks::<PAIR>();
        let (fours, odd_pair) = pairs.as_chunks::<2>();
        let (eights, odd_four) = fours.as_chunks::<2>();
        for [first, second] in eights {
            let first = self.add_four(first, planes);
            let second = self.add_four(second, planes);
            let carry = self.add_at(2, first, second);
            self.ripple(3, carry);
        }
        if let [four] = odd_four {
            let carry = self.add_four(four, planes);
            self.ripple(2, carry);
        }
        if let &[[first, second]] = odd_pair {
            let carry = self.add_at(0, planes[first as usize], planes[second as usize]);
            self.ripple(1, carry);
        }
    }

    /// Returns the carry into bit 2.
    #[inline(always)]
    fn add_four(&mut self, &[[a, b], [c, d]]: &[[u32; PAIR]; 2], planes: &[V]) -> V {
        let first = self.add_at(0, planes[a as usize], planes[b as usize]);
        let second = self.add_at(0, planes[c as usize], planes[d as usize]);
        self.add_at(1, first, second)
    }

    /// A full adder on one bit. Returns its carry.
    #[inline(always)]
    fn add_at(&mut self, bit: usize, first: V, second: V) -> V {
        let (sum, carry) = V::full_add(self.0[bit], first, second);
        self.0[bit] = sum;
        carry
    }

    #[inline(always)]
    fn ripple(&mut self, from: usize, mut carry: V) {
        for bit in from..BITS {
            let next_carry = self.0[bit] & carry;
            self.0[bit] ^= carry;
            carry = next_carry;
        }
    }

    #[inline(always)]
    pub fn double(&mut self, zero: V) {
        for bit in (1..BITS).rev() {
            self.0[bit] = self.0[bit - 1];
        }
        self.0[0] = zero;
    }

    /// Returns the bit that halving drops.
    #[inline(always)]
    pub fn halve(&mut self, zero: V) -> V {
        let lowest = self.0[0];
        for bit in 1..BITS {
            self.0[bit - 1] = self.0[bit];
        }
        self.0[BITS - 1] = zero;
        lowest
    }
}
