//! Splits the rows of a list or a matrix, whose cells may be names with spaces in them.

use crate::text::{Line, unquoted};

/// The rows from which the layout of a file is judged.
pub(super) const SAMPLE: usize = 200;

#[derive(Clone, Copy)]
pub(super) struct Splitter {
    /// The character between cells, or None if any run of spaces or other separators parts them.
    delimiter: Option<char>,
    keeps_empty: bool,
}

impl Splitter {
    /// Takes the first delimiter that splits most rows. A file with semicolons may have commas in its numbers.
    pub fn of(sample: &[Line]) -> Self {
        let splits_most = |splitter: &Self| {
            let filled = |line: &Line| splitter.cells(line).iter().filter(|cell| !cell.is_empty()).count();
            let split = |line: &&Line| filled(line) > 1;
            2 * sample.iter().filter(split).count() >= sample.len()
                && sample.last().is_some_and(|last| split(&last))
        };
        let aligned = sample.iter().all(|line| line.text.starts_with('\t'))
            || 2 * sample.iter().filter(|line| line.text.trim().contains("\t\t")).count() >= sample.len();
        [';', '\t', ',', '|']
            .map(|delimiter| Self { delimiter: Some(delimiter), keeps_empty: delimiter != '\t' || !aligned })
            .into_iter()
            .find(splits_most)
            .unwrap_or(Self { delimiter: None, keeps_empty: false })
    }

    /// The cells of a line, without the empty ones at its end. Quotes hold a cell together, and so do `(0, 1)` and
    /// `{'weight': 2}`.
    pub fn cells<'a>(self, line: &Line<'a>) -> Vec<&'a str> {
        let text = line.text;
        let mut cells = Vec::new();
        let mut start = 0;
        let mut closer = None;
        let mut push = |cell: &'a str| {
            let cell = unquoted(cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{1a}')).trim();
            // NumPy prints a matrix in brackets.
            let bare = cell.trim_start_matches(['[', ' ']).trim_end_matches([']', ' ']);
            let cell = if bare.contains(['[', ']']) { cell } else { bare };
            cells.extend((self.keeps_empty || !cell.is_empty()).then_some(cell));
        };
        for (at, c) in text.char_indices() {
            match (closer, c) {
                (Some(end), _) => closer = closer.filter(|_| c != end),
                _ if self.separates(c) => push(&text[std::mem::replace(&mut start, at + c.len_utf8())..at]),
                (_, '"') => closer = Some('"'),
                (_, '(') => closer = Some(')'),
                (_, '{') => closer = Some('}'),
                (_, '\'') if text[start..at].trim_end().is_empty() && text[at + 1..].contains(c) => {
                    closer = Some(c)
                }
                _ => {}
            }
        }
        push(&text[start..]);
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        cells
    }

    /// Whether one character separates the cells, rather than runs of spaces.
    pub fn has_delimiter(self) -> bool {
        self.delimiter.is_some()
    }

    fn separates(self, c: char) -> bool {
        self.delimiter.map_or_else(|| c.is_whitespace() || matches!(c, ',' | ';' | '|'), |own| c == own)
    }
}

/// Whether cells count up from 0 or from 1, as programs label rows and columns that have no names.
pub(super) fn count_up(cells: &[&str]) -> bool {
    [0, 1]
        .into_iter()
        .any(|first| (first..).zip(cells).all(|(number, cell): (usize, _)| cell.parse() == Ok(number)))
}
