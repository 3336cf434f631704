//! Whether two spellings in one column, such as `Yes` and `yes`, or `3.1` and `3.10`, are one value or two.

use super::{Cell, Table};
use crate::layout::MOST_INPUTS;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use unicode_normalization::UnicodeNormalization;

/// Answers that people type in any case. A column of nothing but one such pair has two values.
const ANSWERS: [[&str; 2]; 5] = [["no", "yes"], ["false", "true"], ["n", "y"], ["f", "t"], ["f", "m"]];
/// The most letters of a symbol, such as a note, a unit or a genotype, whose case often has a meaning.
const SYMBOL_LETTERS: usize = 2;
/// A spelling is rare if another of the same value is so many times as common.
const RARE: usize = 10;
/// The one spelling of `NA` that is not a missing value.
const SODIUM: &str = "Na";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Same,
    Distinct,
    /// The column does not show whether the spellings mean the same.
    Open,
}

/// Spellings that read as the same [`Cell`], the commonest first.
#[derive(Clone, Debug)]
pub struct Variants {
    pub spellings: Vec<String>,
    pub verdict: Verdict,
}

/// Each spelling of one value with the number of its rows, the commonest first.
type Counts = Vec<(String, usize)>;

impl Table {
    /// The values of a column that have more than one spelling. `cells` are the column's own.
    pub fn variants(&self, column: usize, cells: &[Cell]) -> Vec<Variants> {
        let Some(values) = self.count_spellings(column, cells) else { return Vec::new() };
        let varied: Vec<_> = values.iter().filter(|(cell, counts)| varies(cell, counts)).collect();
        let is_answer = |pair: &[&str; 2]| values.keys().map(Cell::to_string).eq(*pair);
        let answers = ANSWERS.iter().any(is_answer);
        let variants = |&(cell, counts): &(&Cell, &Counts)| Variants {
            spellings: counts.iter().map(|(spelling, _)| spelling.clone()).collect(),
            verdict: match cell {
                _ if answers => Verdict::Same,
                Cell::Text(text) if text.chars().filter(|c| c.is_alphabetic()).count() > SYMBOL_LETTERS => {
                    judge_word(counts, varied.len())
                }
                _ => judge_symbol(cell, counts, &values),
            },
        };
        let mut all: Vec<_> = varied.iter().map(variants).collect();
        let has_words = values.keys().any(Cell::is_no_number);
        if has_words && (0..self.height()).any(|row| self.text(row, column) == SODIUM) {
            all.push(Variants { spellings: vec![SODIUM.into()], verdict: Verdict::Distinct });
        }
        all
    }

    /// Counts a column's spellings. None if it has too many to hold classes or categories.
    fn count_spellings(&self, column: usize, cells: &[Cell]) -> Option<BTreeMap<Cell, Counts>> {
        let mut texts = HashMap::new();
        for row in (0..self.height()).filter(|&row| !cells[row].is_missing()) {
            texts.entry(self.text(row, column)).or_insert((row, 0)).1 += 1;
            if texts.len() > MOST_INPUTS {
                return None;
            }
        }
        let mut values: BTreeMap<Cell, BTreeMap<String, usize>> = BTreeMap::new();
        for (text, (row, count)) in texts {
            *values.entry(cells[row].clone()).or_default().entry(spelling(text)).or_default() += count;
        }
        let commonest_first = |(cell, counts): (Cell, BTreeMap<String, usize>)| {
            let mut counts = Counts::from_iter(counts);
            counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
            (cell, counts)
        };
        Some(values.into_iter().map(commonest_first).collect())
    }

    /// The cells of a column, in which each of the `exact` spellings is a value of its own.
    /// So is any further spelling of those values.
    pub fn keep_apart(&self, column: usize, mut cells: Vec<Cell>, exact: &[String]) -> Vec<Cell> {
        let split: BTreeSet<_> = exact.iter().map(|spelling| Cell::alone(spelling)).collect();
        for (row, cell) in cells.iter_mut().enumerate().filter(|(_, cell)| split.contains(cell)) {
            let spelling = spelling(self.text(row, column));
            if !cell.is_missing() || exact.contains(&spelling) {
                *cell = Cell::Text(spelling.into());
            }
        }
        cells
    }
}

/// A text without the differences that nobody can see: spacing, and how accents are stored.
pub fn spelling(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect()
}

/// Whether a value's spellings could mean different things. Those of a number do if they differ in zeros that a
/// code or a version would count, as in 07 and 7, or 3.1 and 3.10; but 1, +1 and 1.0 are always one.
fn varies(cell: &Cell, counts: &Counts) -> bool {
    let Some(number) = cell.number() else { return counts.len() > 1 };
    let digits = |spelling: &str| {
        let counted = spelling.split(['.', ',']).take(if number.fract() == 0.0 { 1 } else { 2 });
        counted.collect::<Vec<_>>().join(".")
    };
    let is_code = |spelling: &str| {
        spelling
            .split(['.', ','])
            .all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()))
    };
    let codes: BTreeSet<_> = counts.iter().filter(|(it, _)| is_code(it)).map(|(it, _)| digits(it)).collect();
    codes.len() > 1 && codes.iter().map(|code| code.trim_matches('0')).collect::<BTreeSet<_>>().len() == 1
}

/// A word's other spellings are slips if they are rare, or if other values of the column vary too.
fn judge_word(counts: &Counts, varied_values: usize) -> Verdict {
    let [usual, other] = [0, 1].map(|rank| counts[rank].1);
    if varied_values > 1 || other == 1 || RARE * other <= usual { Verdict::Same } else { Verdict::Open }
}

/// The spellings of a symbol or a number are meant if they are common, while another value that could vary in the
/// same way never does.
fn judge_symbol(cell: &Cell, counts: &Counts, values: &BTreeMap<Cell, Counts>) -> Verdict {
    let [usual, other] = [0, 1].map(|rank| counts[rank].1);
    let longest = counts.iter().map(|(spelling, _)| spelling.len()).max().unwrap_or(0);
    let could_vary = |spelling: &str| cell.number().is_none() || spelling.len() < longest;
    let steady = values.values().any(|counts| matches!(&counts[..], [(only, _)] if could_vary(only)));
    if other == 1 && usual >= RARE {
        Verdict::Same
    } else if (steady || values.len() == 1) && RARE * other > usual {
        Verdict::Distinct
    } else {
        Verdict::Open
    }
}
