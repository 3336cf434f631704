//! The operations that a flattened circuit is made of.

/// A function of up to three words, `a`, `b` and `c`. Each use masks the result to its own width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operator {
    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Eq,
    Ne,
    Lt,
    Le,
    /// `b` if `a`, or else `c`.
    Mux,
    /// `b` laid above the `c` bits of `a`.
    Join,
    /// Bit `a` of the byte `c` laid above the byte `b`: a truth table that fits the narrowest lanes.
    Pick,
    /// Word `a` of the memory that starts at `b`.
    Load,
    /// `a`, in a place that the clock edge does not overwrite.
    Copy,
}

impl Operator {
    /// The positions of the operands whose high bits can reach the low bits of the result.
    pub fn whole_operands(self) -> &'static [usize] {
        match self {
            Self::Shr | Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Load => &[0, 1],
            Self::Shl => &[1],
            Self::Add | Self::Sub | Self::Mul | Self::And | Self::Or | Self::Xor => &[],
            Self::Mux | Self::Join | Self::Pick | Self::Copy => &[],
        }
    }

    #[inline(always)]
    pub fn apply(self, a: u64, b: u64, c: u64, memory: &[u64]) -> u64 {
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Shl if b < 64 => a << (b & 63),
            Self::Shr if b < 64 => a >> (b & 63),
            Self::Shl | Self::Shr => 0,
            Self::Eq => (a == b).into(),
            Self::Ne => (a != b).into(),
            Self::Lt => (a < b).into(),
            Self::Le => (a <= b).into(),
            Self::Mux => std::hint::select_unpredictable(a != 0, b, c),
            Self::Join => a | b << (c & 63),
            Self::Pick => (b | c << 8) >> (a & 15),
            Self::Load => memory[(a + b) as usize],
            Self::Copy => a,
        }
    }
}
