//! CryptoMiniSat's lines in a DIMACS formula: `x1 -2 3 0` holds if an odd number of its literals do.

use super::declared::Declared;
use super::wcnf::literal;
use crate::text::{Fault, Line};

/// The XOR lines of a file.
#[derive(Default)]
pub(super) struct Parities<'a> {
    /// The literals of all lines, with a 0 after those of each.
    pub literals: Vec<i32>,
    lines: Vec<Line<'a>>,
}

impl<'a> Parities<'a> {
    /// Takes a line, if it is an XOR of variables up to `variables`.
    pub fn take(&mut self, line: Line<'a>, variables: usize) -> Result<bool, Fault> {
        let mut fields = line.fields();
        let Some(first) = fields.next().and_then(|field| field.strip_prefix(['x', 'X'])) else {
            return Ok(false);
        };
        let fields = [first].into_iter().filter(|first| !first.is_empty()).chain(fields);
        let literals: Vec<_> =
            fields.map(|field| literal(&line, field, variables)).collect::<Result<_, _>>()?;
        if literals.iter().position(|&literal| literal == 0).is_none_or(|end| end + 1 != literals.len()) {
            return Err(line.fault("an XOR takes one line, which ends with its only 0"));
        }
        self.literals.extend(literals);
        self.lines.push(line);
        Ok(true)
    }

    /// Some writers count XORs among the header's clauses, and others do not.
    pub fn count_among(&self, clauses: &mut Declared) -> Result<(), Fault> {
        if clauses.is_complete() { Ok(()) } else { self.lines.iter().try_for_each(|line| clauses.add(line)) }
    }
}
