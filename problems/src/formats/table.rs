//! The rows of a list or a matrix, where `#` may begin a comment or be part of a name such as `C#` or `#ai`.

use super::cells::{SAMPLE, Splitter};
use crate::text::{Line, all_lines, is_failed_formula, looks_numeric, number};

const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];

/// The text of a table, and what its rows look like.
#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    text: &'a str,
    splitter: Splitter,
    /// The number of cells that most rows have.
    width: usize,
    /// Whether most rows begin with a number.
    is_numbered: bool,
    /// The number of the first line that cannot be a comment.
    first_line: usize,
}

impl<'a> Table<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut sample: Vec<_> =
            filled_lines(text).filter(|line| after_hash(line).is_none()).take(SAMPLE).collect();
        let first_line = sample.first().map_or(0, |line| line.number);
        let is_numbered = 2 * sample.iter().filter(|line| !line.is_prose()).count() >= sample.len().max(1);
        if sample.len() < 2 && !is_numbered {
            sample = filled_lines(text).take(SAMPLE).collect();
        }
        // A matrix has long rows, so only a few are split.
        let sample = &sample[sample.len().saturating_sub(SAMPLE / 20)..];
        let splitter = Splitter::of(sample);
        let mut widths: Vec<_> = sample.iter().map(|line| splitter.cells(line).len()).collect();
        widths.sort_unstable();
        let width = widths.get(widths.len() / 2).copied().unwrap_or(0);
        Self { text, splitter, width, is_numbered, first_line }
    }

    /// The lines that have cells, without comments.
    pub fn lines(self) -> impl Iterator<Item = Line<'a>> + Clone {
        filled_lines(self.text)
            .filter(move |line| after_hash(line).is_none_or(|rest| self.is_row(line, rest)))
    }

    /// The last comment above a line, without its `#`. NumPy writes its header so.
    pub fn comment_above(self, below: &Line) -> Option<Line<'a>> {
        let above = all_lines(self.text).take(below.number - 1);
        above.filter_map(|line| Some(Line { text: after_hash(&line)?.trim_start(), ..line })).last()
    }

    /// Whether a line that begins with `#` and then `rest` is a row whose first name begins so.
    fn is_row(self, line: &Line, rest: &str) -> bool {
        let cells = self.splitter.cells(line).len();
        match (self.is_numbered, self.splitter.has_delimiter()) {
            (true, delimited) => {
                delimited && cells == self.width && line.number > self.first_line && !looks_numeric(rest)
            }
            (false, true) => cells > 1,
            (false, false) => cells == self.width,
        }
    }
}

/// The rest of a line that begins with `#`.
fn after_hash<'a>(line: &Line<'a>) -> Option<&'a str> {
    line.text.trim_start_matches([' ', '"']).strip_prefix('#').filter(|rest| !is_failed_formula(rest))
}

/// The lines that have cells, without what is surely a comment, and without the fences and rules of Markdown.
fn filled_lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let is_rule = |line: &Line| {
        line.text.trim_matches(['-', '|', ':', '+', ' ']).is_empty() && line.text.contains("--")
    };
    let is_filled = |line: &Line| line.fields().next().is_some_and(|first| !first.starts_with("```"));
    all_lines(text).map(uncommented).filter(move |line| is_filled(line) && !is_rule(line))
}

fn uncommented(line: Line) -> Line {
    let text = line.text;
    let mut is_quoted = false;
    let mut after_hashes = 0;
    for (at, _) in text.match_indices('#') {
        is_quoted ^= text[after_hashes..at].matches('"').count() % 2 == 1;
        let before = &text[..at];
        let after = &text[at + 1..];
        let is_comment = match after_hashes == 0 && before.trim_matches([' ', '"']).is_empty() {
            true => after.is_empty() || after.starts_with(|c: char| c.is_whitespace() || c == '#'),
            false => !is_quoted && !is_failed_formula(after) && begins_comment(before, after),
        };
        if is_comment {
            return Line { text: before, ..line };
        }
        after_hashes = at + 1;
    }
    line
}

/// Whether a `#` within a line, between these two texts, stands after the last cell.
fn begins_comment(before: &str, after: &str) -> bool {
    let is_number = |cell: &str| number(cell.trim(), '.').or_else(|| number(cell.trim(), ',')).is_some();
    let is_spaced = after.starts_with(char::is_whitespace);
    if let Some((earlier, cell)) =
        before.rsplit_once(DELIMITERS).filter(|_| !before.trim_end().ends_with('}'))
    {
        let previous = earlier.rsplit(DELIMITERS).next().unwrap_or_default();
        return match cell.trim() {
            "" if previous.trim().is_empty() && earlier.len() == previous.len() => {
                before.starts_with('\t') && (is_spaced || !after.contains('\t'))
            }
            "" => is_spaced && is_number(previous),
            _ => is_number(cell),
        };
    }
    let mut words = before.split_whitespace().rev();
    let Some(last) = words.next() else { return true };
    let is_in_word = !before.ends_with(char::is_whitespace);
    match (is_number(last), words.next()) {
        (true, _) => is_spaced || !after.contains(DELIMITERS),
        _ if is_in_word => false,
        (false, Some(_)) => last.ends_with(['}', ']']) || !after.contains(DELIMITERS),
        (false, None) => is_spaced && !after.contains(DELIMITERS),
    }
}
