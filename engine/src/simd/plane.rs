//! A vector that holds one bit of a number for each of many runs, and the gates that work on it.

use fearless_simd::{prelude::*, u8x32, u8x64, u16x16, u16x32, u32x8, u32x16, u64x4, u64x8};

/// The runs of a narrow plane. A wide one is two of these.
pub(crate) const NARROW_RUNS: usize = 256;

pub(crate) trait Plane: SimdInt<Self::Simd, Element = u64> {
    type Simd: Simd;

    const RUNS: usize = 64 * Self::LEN;

    /// The same bits, in lanes of 16.
    type Words: SimdInt<Self::Simd, Element = u16, ByteVector = Self::ByteVector>;

    /// The same bits, in bytes.
    type Octets: SimdInt<Self::Simd, Element = u8, ByteVector = Self::ByteVector>;

    /// The same bits, in lanes of 32.
    type Halves: SimdInt<Self::Simd, Element = u32, ByteVector = Self::ByteVector>;

    /// A number in every lane of each narrow part.
    fn of_parts(simd: Self::Simd, number: impl Fn(usize) -> u64) -> Self;

    /// The gate with this truth table, on processors that make any gate of three inputs in one instruction.
    /// The compiler would spend two or three on some.
    fn ternary<const TABLE: i32>(inputs: [Self; 3]) -> Option<Self>;

    #[inline(always)]
    fn all(simd: Self::Simd, bit: bool) -> Self {
        Self::splat(simd, u64::from(bit).wrapping_neg())
    }

    /// Each run takes the bit of the run so many places on among its 32, for 1 to 31 places.
    #[inline(always)]
    fn rotate_halves(self, places: u32) -> Self {
        let staying = u64::from(u32::MAX >> places) * (1 << 32 | 1);
        self >> places & staying | self << (32 - places) & !staying
    }

    /// Returns the sum and the carry.
    #[inline(always)]
    fn full_add(held: Self, a: Self, b: Self) -> (Self, Self) {
        // Each gate overwrites its first input, so a carry that is made from the sum saves a copy.
        if let Some(sum) = Self::ternary::<0x96>([held, a, b])
            && let Some(carry) = Self::ternary::<0xD4>([a, b, sum])
        {
            return (sum, carry);
        }
        (held ^ (a ^ b), a & b | held & (a ^ b))
    }

    #[inline(always)]
    fn majority(a: Self, b: Self, c: Self) -> Self {
        if let Some(majority) = Self::ternary::<0xE8>([a, b, c]) { majority } else { b & c | a & (b ^ c) }
    }
}

/// The body of [`Plane::ternary`].
macro_rules! ternary {
    ($inputs:ident, $register:ident, $instruction:ident) => {{
        #[cfg(target_arch = "x86_64")]
        if let Some(avx512) = $inputs[0].simd.level().as_avx512() {
            use std::arch::x86_64::{$instruction, $register};
            fearless_simd::kernel!(
                #[inline(always)]
                fn gate<const TABLE: i32>(
                    avx512: Avx512,
                    a: $register,
                    b: $register,
                    c: $register,
                ) -> $register {
                    $instruction::<TABLE>(a, b, c)
                }
            );
            let [a, b, c] = $inputs;
            return Some(gate::<TABLE>(avx512, a.into(), b.into(), c.into()).simd_into(a.simd));
        }
        let _ = $inputs;
        None
    }};
}

impl<S: Simd> Plane for u64x4<S> {
    type Simd = S;
    type Words = u16x16<S>;
    type Octets = u8x32<S>;
    type Halves = u32x8<S>;

    #[inline(always)]
    fn of_parts(simd: S, number: impl Fn(usize) -> u64) -> Self {
        Self::splat(simd, number(0))
    }

    #[inline(always)]
    fn ternary<const TABLE: i32>(inputs: [Self; 3]) -> Option<Self> {
        ternary!(inputs, __m256i, _mm256_ternarylogic_epi64)
    }
}

impl<S: Simd> Plane for u64x8<S> {
    type Simd = S;
    type Words = u16x32<S>;
    type Octets = u8x64<S>;
    type Halves = u32x16<S>;

    #[inline(always)]
    fn of_parts(simd: S, number: impl Fn(usize) -> u64) -> Self {
        u64x4::splat(simd, number(0)).combine(u64x4::splat(simd, number(1)))
    }

    #[inline(always)]
    fn ternary<const TABLE: i32>(inputs: [Self; 3]) -> Option<Self> {
        ternary!(inputs, __m512i, _mm512_ternarylogic_epi64)
    }
}
