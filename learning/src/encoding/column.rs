//! One column of a training table: its values, and whether they are numbers or categories.

use crate::table::{Cell, Table, Variants, Verdict, listed, title};
use lehr_problems::text::{Fault, excerpt};
use std::collections::BTreeSet;

/// The most whole numbers that count as categories when they stand beside words that recur: `0`, `1`, `2` and `3+`.
const FEW_NUMBERS: usize = 6;
/// A column with more values than this holds names or measurements, unless each has several rows.
pub(super) const FEW_NAMES: usize = 20;

#[derive(Clone, Debug)]
pub(super) struct Column {
    /// The column's place in the table, from 0.
    pub index: usize,
    pub cells: Vec<Cell>,
    /// The spellings that are values of their own, though they read as another one does.
    pub exact: Vec<String>,
}

/// Reads columns, and decides which of their spellings are one value.
pub(super) struct ColumnReader<'a> {
    pub table: &'a Table,
    /// The user's word on all spellings, which overrides what a column suggests.
    pub verdict: Option<Verdict>,
    /// What was decided for the user.
    pub notes: Vec<String>,
}

impl ColumnReader<'_> {
    /// A doubt about two classes is an error, since either guess could give a wrong net.
    pub fn label(&mut self, index: usize) -> Result<Column, Fault> {
        let cells = self.table.column(index)?;
        let variants = self.table.variants(index, &cells);
        if let Some(open) = variants.iter().find(|it| self.verdict.unwrap_or(it.verdict) == Verdict::Open) {
            return Err(Fault::whole(format!(
                "the label, {}, has the spellings {}; say ‹spellings=same› if they are one class, or \
                 ‹spellings=distinct› if they are not",
                title(self.table.names(), index),
                quoted(&open.spellings)
            )));
        }
        Ok(self.column(index, cells, variants))
    }

    /// Categories that are in doubt stay apart, since a net can learn to treat them alike. Numbers that are in doubt
    /// stay numbers, and so do those of a column with many values.
    pub fn feature(&mut self, index: usize) -> Result<Column, Fault> {
        let cells = self.table.column(index)?;
        let mut variants = self.table.variants(index, &cells);
        if !variants.is_empty() && is_mostly_numbers(&cells) {
            let measured = cells.iter().collect::<BTreeSet<_>>().len() > FEW_NAMES;
            let all_distinct =
                variants.iter().all(|it| self.verdict.unwrap_or(it.verdict) == Verdict::Distinct);
            if measured || !all_distinct {
                variants.clear();
            }
        }
        Ok(self.column(index, cells, variants))
    }

    fn column(&mut self, index: usize, cells: Vec<Cell>, variants: Vec<Variants>) -> Column {
        let (same, distinct): (Vec<_>, Vec<_>) =
            variants.into_iter().partition(|it| self.verdict.unwrap_or(it.verdict) == Verdict::Same);
        for (variants, outcome, other) in [(&same, "one value", "distinct"), (&distinct, "distinct", "same")]
        {
            let first = variants.first().filter(|first| self.verdict.is_none() && first.spellings.len() > 1);
            self.notes.extend(first.map(|first| {
                let title = title(self.table.names(), index);
                let spellings = quoted(&first.spellings);
                format!(
                    "in {title}, spellings such as {spellings} are {outcome}; if not, say ‹spellings={other}›"
                )
            }));
        }
        let exact: Vec<_> = distinct.into_iter().flat_map(|it| it.spellings).collect();
        Column { index, cells: self.table.keep_apart(index, cells, &exact), exact }
    }
}

impl Column {
    /// Whether its values are ordered in the labelled `rows`. If they are, a word among them is a mistake.
    pub fn holds_numbers(&self, rows: impl Iterator<Item = usize>) -> bool {
        let cells = &rows.map(|row| self.cells[row].clone()).collect::<Vec<_>>();
        if !self.exact.is_empty() || !is_mostly_numbers(cells) {
            return false;
        }
        let words: Vec<_> = cells.iter().filter(|cell| cell.is_no_number()).collect();
        let recur = !words.is_empty() && 2 * words.iter().collect::<BTreeSet<_>>().len() <= words.len();
        let are_codes = || {
            let numbers: BTreeSet<_> = cells.iter().filter(|cell| cell.number().is_some()).collect();
            numbers.len() <= FEW_NUMBERS && cells.iter().filter_map(Cell::number).all(|it| it.fract() == 0.0)
        };
        !(recur && are_codes())
    }
}

fn is_mostly_numbers(cells: &[Cell]) -> bool {
    cells.iter().filter_map(Cell::number).count()
        > 4 * cells.iter().filter(|cell| cell.is_no_number()).count()
}

fn quoted(spellings: &[String]) -> String {
    listed(spellings.iter().map(|spelling| format!("`{}`", excerpt(spelling))))
}
