//! The steps that compute a cycle, and the loops that run them. Every value is a slot of one array.

use super::operator::Operator;
use multiversion::multiversion;

/// Batches are computed in whole vectors of this many slots, a cache line.
pub(super) const LANES: usize = 8;

pub(super) enum Step {
    /// Operations that have too few equals to fill a vector.
    Singles(Vec<Single>),
    /// `length` is a multiple of [`LANES`], and no operand overlaps the results.
    Batch {
        operator: Operator,
        mask: u64,
        to: usize,
        length: usize,
        operands: [Operand; 3],
    },
    Copy {
        to: usize,
        from: usize,
        length: usize,
    },
    Fill {
        to: usize,
        from: usize,
        length: usize,
    },
    Gather {
        to: usize,
        from: Vec<u32>,
    },
}

pub(super) struct Single {
    pub operator: Operator,
    pub mask: u64,
    pub to: u32,
    pub operands: [u32; 3],
}

#[derive(Clone, Copy)]
pub(super) enum Operand {
    /// A slot for each lane, from this one up.
    Row(usize),
    /// One slot for all lanes.
    Broadcast(usize),
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+bmi2", "x86_64+avx2+bmi2"))]
pub(super) fn run(steps: &[Step], slots: &mut [u64], memory: &[u64]) {
    for step in steps {
        match *step {
            Step::Singles(ref singles) => {
                for single in singles {
                    let [a, b, c] = single.operands;
                    let (a, b, c) = (slots[a as usize], slots[b as usize], slots[c as usize]);
                    slots[single.to as usize] = single.operator.apply(a, b, c, memory) & single.mask;
                }
            }
            Step::Batch { operator, mask, to, length, operands: [a, b, c] } => {
                let (below, rest) = slots.split_at_mut(to);
                let (results, above) = rest.split_at_mut(length);
                let source = |operand| Source::new(operand, below, above, length);
                batch(operator, mask, results.as_chunks_mut().0, [source(a), source(b), source(c)], memory);
            }
            Step::Copy { to, from, length } => slots.copy_within(from..from + length, to),
            Step::Fill { to, from, length } => {
                let value = slots[from];
                slots[to..to + length].fill(value);
            }
            Step::Gather { to, ref from } => {
                let slots = std::cell::Cell::from_mut(&mut *slots).as_slice_of_cells();
                for (slot, &from) in slots[to..to + from.len()].iter().zip(from) {
                    slot.set(slots[from as usize].get());
                }
            }
        }
    }
}

type Vector = [u64; LANES];

#[derive(Clone, Copy)]
enum Source<'a> {
    Row(&'a [Vector]),
    Broadcast(u64),
}

impl<'a> Source<'a> {
    /// Finds an operand in the slots on either side of `length` results.
    #[inline(always)]
    fn new(operand: Operand, below: &'a [u64], above: &'a [u64], length: usize) -> Self {
        let (Operand::Row(slot) | Operand::Broadcast(slot)) = operand;
        let slots = if slot < below.len() { &below[slot..] } else { &above[slot - below.len() - length..] };
        match operand {
            Operand::Row(_) => Self::Row(slots[..length].as_chunks().0),
            Operand::Broadcast(_) => Self::Broadcast(slots[0]),
        }
    }
}

/// Expands `$body` once for each form of a source, with `$name` bound to a function from index to vector.
macro_rules! for_each_form {
    ($name:ident, $body:expr) => {
        match $name {
            Source::Row(row) => {
                let $name = |index: usize| row[index];
                $body
            }
            Source::Broadcast(value) => {
                let $name = |_: usize| [value; LANES];
                $body
            }
        }
    };
}

/// Has a loop for each operator and each form of its operands, so that no loop holds a branch.
#[inline(always)]
fn batch(operator: Operator, mask: u64, results: &mut [Vector], [a, b, c]: [Source<'_>; 3], memory: &[u64]) {
    macro_rules! loops {
        ($operator:ident, $third:expr) => {
            for_each_form!(
                a,
                for_each_form!(b, {
                    for (index, result) in results.iter_mut().enumerate() {
                        let (a, b, c): (Vector, Vector, Vector) = (a(index), b(index), $third(index));
                        for lane in 0..LANES {
                            result[lane] =
                                Operator::$operator.apply(a[lane], b[lane], c[lane], memory) & mask;
                        }
                    }
                })
            )
        };
    }
    macro_rules! dispatch {
        (two: $($two:ident)*, three: $($three:ident)*) => {{
            let unused = |_: usize| [0; LANES];
            match operator {
                $(Operator::$two => loops!($two, unused),)*
                $(Operator::$three => for_each_form!(c, loops!($three, c)),)*
            }
        }};
    }
    dispatch!(two: Add Sub Mul And Or Xor Shl Shr Eq Ne Lt Le Load Copy, three: Mux Join)
}
