//! One operation on a row of values, a vector at a time, in the narrowest lanes that hold them.

use super::bytes::word;
use super::operator::Operator;
use fearless_simd::{prelude::*, u8x64, u16x32, u32x16, u64x8};
use lehr_netlist::ir::mask;

/// The bytes of a vector. Rows start at a multiple of this, and are padded to one.
pub(super) const VECTOR: u32 = 64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Task {
    Compute(Operator),
    /// Keeps every other lane of `a` and then `b`, which halves lanes of twice the size.
    Narrow,
    /// Puts a zero after each lane in the first half of `a`, which makes lanes of twice the size.
    Widen,
    /// Joins each even lane of `a` and then `b` with the next, which lies above so many bits.
    Pair(u8),
    /// Whether `a` has the bit that `b` has.
    Test,
}

#[derive(Clone, Copy)]
pub(super) struct Batch {
    pub task: Task,
    /// The bytes of a lane, in the results and in the operands: 1, 2, 4 or 8.
    pub size: u8,
    pub lanes: u32,
    /// The bits of the results that are kept, repeated for every lane of a word.
    pub mask: u64,
    pub to: u32,
    pub operands: [Operand; 3],
}

#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub at: u32,
    /// The bytes from one vector to the next. It is zero where all lanes are equal, and one vector serves the row.
    pub stride: u32,
}

/// Returns whether any result changed.
#[inline(always)]
pub(super) fn run<S: Simd>(simd: S, batch: &Batch, bytes: &mut [u8], memory: &[u64]) -> bool {
    if batch.task == Task::Compute(Operator::Load) {
        return load(batch, bytes, memory);
    }
    simd.vectorize(
        #[inline(always)]
        || match batch.size {
            1 => compute::<S, u8x64<S>>(simd, batch, bytes),
            2 => compute::<S, u16x32<S>>(simd, batch, bytes),
            4 => compute::<S, u32x16<S>>(simd, batch, bytes),
            _ => compute::<S, u64x8<S>>(simd, batch, bytes),
        },
    )
}

fn load(batch: &Batch, bytes: &mut [u8], memory: &[u64]) -> bool {
    let Batch { to, operands: [address, first_word, _], .. } = *batch;
    let size = u32::from(batch.size);
    let lane_mask = mask(8 * size as usize);
    let mut changed = false;
    for offset in (0..batch.lanes).map(|lane| lane * size) {
        let read =
            |Operand { at, stride }| word(bytes, at + if stride == 0 { 0 } else { offset }) & lane_mask;
        let result = memory[(read(address) + read(first_word)) as usize] & batch.mask & lane_mask;
        if result != read(Operand { at: to, stride: VECTOR }) {
            bytes[(to + offset) as usize..][..size as usize]
                .copy_from_slice(&result.to_le_bytes()[..size as usize]);
            changed = true;
        }
    }
    changed
}

/// Has a loop for each operator, so that no loop holds a branch.
#[inline(always)]
fn compute<S: Simd, V: SimdInt<S, ByteVector = u8x64<S>>>(simd: S, &batch: &Batch, bytes: &mut [u8]) -> bool {
    let [zero, one] = [V::splat(simd, false.into()), V::splat(simd, true.into())];
    let kept = V::from_bytes(u64x8::splat(simd, batch.mask).to_bytes());
    let vectors = (batch.lanes * u32::from(batch.size)).div_ceil(VECTOR) as usize;
    macro_rules! for_each_vector {
        (|$($name:ident = $position:literal),*| $result:expr) => {{
            let mut changes = zero;
            for index in 0..vectors {
                $(let Operand { at, stride } = batch.operands[$position];
                let $name: V = vector(simd, bytes, (at as usize).wrapping_add(index.wrapping_mul(stride as usize)));)*
                let to = (batch.to as usize).wrapping_add(index.wrapping_mul(VECTOR as usize));
                let result: V = ($result) & kept;
                changes |= result ^ vector::<S, V>(simd, bytes, to);
                result.to_bytes().store_slice(&mut bytes[to..to.wrapping_add(VECTOR as usize)]);
            }
            changes.simd_eq(zero).any_false()
        }};
    }
    let operator = match batch.task {
        Task::Compute(operator) => operator,
        Task::Narrow => return for_each_vector!(|a = 0, b = 1| a.unzip_low(b)),
        Task::Widen => return for_each_vector!(|a = 0| a.zip_low(zero)),
        Task::Test => return for_each_vector!(|a = 0, b = 1| (a & b).simd_eq(zero).select(zero, one)),
        Task::Pair(seam) => {
            return for_each_vector!(|a = 0, b = 1| a.unzip_low(b) | a.unzip_high(b) << u32::from(seam));
        }
    };
    let distance = if operator == Operator::Join { batch.operands[2] } else { batch.operands[1] };
    let by = word(bytes, distance.at) & u64::MAX >> (64 - V::Element::BITS);
    let common_distance = (distance.stride == 0 && by < V::Element::BITS as u64).then_some(by as u32);
    match (operator, common_distance) {
        (Operator::Add, _) => for_each_vector!(|a = 0, b = 1| a + b),
        (Operator::Sub, _) => for_each_vector!(|a = 0, b = 1| a - b),
        (Operator::Mul, _) => for_each_vector!(|a = 0, b = 1| a * b),
        (Operator::And, _) => for_each_vector!(|a = 0, b = 1| a & b),
        (Operator::Or, _) => for_each_vector!(|a = 0, b = 1| a | b),
        (Operator::Xor, _) => for_each_vector!(|a = 0, b = 1| a ^ b),
        (Operator::Shl, Some(by)) => for_each_vector!(|a = 0| a << by),
        (Operator::Shr, Some(by)) => for_each_vector!(|a = 0| a >> by),
        (Operator::Join, Some(by)) => for_each_vector!(|a = 0, b = 1| a | b << by),
        (Operator::Shl, None) => for_each_vector!(|a = 0, b = 1| shift::<S, V, true>(simd, a, b)),
        (Operator::Shr, None) => for_each_vector!(|a = 0, b = 1| shift::<S, V, false>(simd, a, b)),
        (Operator::Join, None) => for_each_vector!(|a = 0, b = 1, c = 2| a | shift::<S, V, true>(simd, b, c)),
        (Operator::Eq, _) => for_each_vector!(|a = 0, b = 1| a.simd_eq(b).select(one, zero)),
        (Operator::Ne, _) => for_each_vector!(|a = 0, b = 1| a.simd_eq(b).select(zero, one)),
        (Operator::Lt, _) => for_each_vector!(|a = 0, b = 1| a.simd_lt(b).select(one, zero)),
        (Operator::Le, _) => for_each_vector!(|a = 0, b = 1| a.simd_le(b).select(one, zero)),
        (Operator::Mux, _) if batch.operands[0].stride == 0 => match bytes[batch.operands[0].at as usize] {
            0 => for_each_vector!(|c = 2| c),
            _ => for_each_vector!(|b = 1| b),
        },
        (Operator::Mux, _) => for_each_vector!(|a = 0, b = 1, c = 2| a.simd_eq(zero).select(c, b)),
        (Operator::Pick, _) => for_each_vector!(|a = 0, b = 1, c = 2| pick::<S, V>(simd, a, b, c) & one),
        (Operator::Copy, _) => for_each_vector!(|a = 0| a),
        (Operator::Load, _) => unreachable!("memories are read a lane at a time"),
    }
}

#[inline(always)]
fn vector<S: Simd, V: SimdInt<S, ByteVector = u8x64<S>>>(simd: S, bytes: &[u8], at: usize) -> V {
    V::from_bytes(u8x64::from_slice(simd, &bytes[at..at.wrapping_add(VECTOR as usize)]))
}

/// All ones in the bytes whose truth table has a one at `index`.
#[inline(always)]
fn pick<S: Simd, V: SimdInt<S, ByteVector = u8x64<S>>>(simd: S, index: V, low: V, high: V) -> V {
    let index = index.to_bytes() & 15;
    let powers = u64x8::splat(simd, 0x8040_2010_0804_0201).to_bytes();
    let half = (index & 8).simd_eq(0).select(low.to_bytes(), high.to_bytes());
    let bit = half & powers.swizzle_dyn_within_blocks(index);
    V::from_bytes(bit.simd_eq(0).select(u8x64::splat(simd, 0), u8x64::splat(simd, u8::MAX)))
}

/// Shifts each lane by a distance of its own, which may be past its width.
#[inline(always)]
fn shift<S: Simd, V: SimdInt<S>, const LEFT: bool>(simd: S, mut value: V, distance: V) -> V {
    let [zero, one] = [V::splat(simd, false.into()), V::splat(simd, true.into())];
    let stages = V::Element::BITS.ilog2();
    if V::Element::BITS >= 32 {
        value = if LEFT { value << distance } else { value >> distance };
    } else {
        // AVX2 has no such shift for narrow lanes.
        for stage in 0..stages {
            let moved = if LEFT { value << (1u32 << stage) } else { value >> (1u32 << stage) };
            value = (distance & one << stage).simd_eq(zero).select(value, moved);
        }
    }
    (distance >> stages).simd_eq(zero).select(value, zero)
}
