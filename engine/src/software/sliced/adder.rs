//! Adds up the terms of a gap with full adders, about one for each term.

use super::chance::SIZE_BITS;
use super::sums::{PAIR, Probe};
use super::{Plane, all};
use fearless_simd::Simd;

pub struct Gap<S: Simd> {
    pub negative: Plane<S>,
    /// The low bits of half its magnitude, rounded down.
    pub size: [Plane<S>; SIZE_BITS],
    /// The size has higher bits too.
    pub huge: Plane<S>,
}

impl<S: Simd> Gap<S> {
    /// Takes the probe's terms off the front of `terms`.
    #[inline(always)]
    pub fn of<const BITS: usize>(simd: S, probe: &Probe, terms: &mut &[u32], planes: &[Plane<S>]) -> Self {
        let zero = all(simd, false);
        let first = planes[probe.constant as usize..].first_chunk().expect("constants have every width");
        let mut sum = Sum::<S, BITS>(*first);
        for higher in (0..probe.columns).rev() {
            let (column, rest) = terms[1..].split_at(terms[0] as usize);
            *terms = rest;
            sum.add_column(column, planes);
            if higher > 0 {
                sum.double(zero);
            }
        }
        let negative = sum.0[BITS - 1];
        let mut gap = Self { negative, size: [zero; SIZE_BITS], huge: zero };
        // Halving rounded an odd negative gap away from zero, so inverting it needs no carry.
        let mut carry = if probe.odd { zero } else { negative };
        for bit in 0..BITS - 1 {
            let inverted = sum.0[bit] ^ negative;
            match gap.size.get_mut(bit) {
                Some(size) => *size = inverted ^ carry,
                None => gap.huge |= inverted ^ carry,
            }
            carry &= inverted;
        }
        gap
    }
}

/// A number in two's complement, lowest bit first.
struct Sum<S: Simd, const BITS: usize>([Plane<S>; BITS]);

impl<S: Simd, const BITS: usize> Sum<S, BITS> {
    /// Carries meet in pairs, so that only one in eight terms ripples through the high bits.
    #[inline(always)]
    fn add_column(&mut self, terms: &[u32], planes: &[Plane<S>]) {
        let (pairs, _) = terms.as_chunks::<PAIR>();
        let (fours, odd_pair) = pairs.as_chunks::<2>();
        let (eights, odd_four) = fours.as_chunks::<2>();
        for &[first, second] in eights {
            let (first, second) = (self.add_four(first, planes), self.add_four(second, planes));
            let carry = self.add_at(2, first, second);
            self.ripple(3, carry);
        }
        if let &[four] = odd_four {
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
    fn add_four(&mut self, [[a, b], [c, d]]: [[u32; PAIR]; 2], planes: &[Plane<S>]) -> Plane<S> {
        let first = self.add_at(0, planes[a as usize], planes[b as usize]);
        let second = self.add_at(0, planes[c as usize], planes[d as usize]);
        self.add_at(1, first, second)
    }

    /// A full adder on one bit of the sum. Returns its carry.
    #[inline(always)]
    fn add_at(&mut self, bit: usize, first: Plane<S>, second: Plane<S>) -> Plane<S> {
        let (held, either) = (self.0[bit], first ^ second);
        self.0[bit] = held ^ either;
        first & second | held & either
    }

    #[inline(always)]
    fn ripple(&mut self, from: usize, mut carry: Plane<S>) {
        for bit in from..BITS {
            (self.0[bit], carry) = (self.0[bit] ^ carry, self.0[bit] & carry);
        }
    }

    #[inline(always)]
    fn double(&mut self, zero: Plane<S>) {
        for bit in (1..BITS).rev() {
            self.0[bit] = self.0[bit - 1];
        }
        self.0[0] = zero;
    }
}
