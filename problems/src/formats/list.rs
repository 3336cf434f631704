//! Lists that declare no counts, with an edge, a term or a city on each row.
//!
//! Nothing in such a file shows that a row was lost, so a line that could be a row is never skipped.

use super::cells::{SAMPLE, Splitter};
use super::table::Table;
use crate::text::{Fault, Line, excerpt, looks_numeric, title_note};

/// What headers call two columns, in lower case and without anything between words.
pub(super) type ColumnNames = [&'static [&'static str]; 2];

pub(super) const ENDS: ColumnNames = [
    &["source", "from", "src", "start", "tail", "u", "i", "row", "node1", "vertex1", "id1", "fromnodeid"],
    &[
        "target",
        "to",
        "dst",
        "dest",
        "destination",
        "end",
        "head",
        "v",
        "j",
        "col",
        "column",
        "node2",
        "vertex2",
        "id2",
        "tonodeid",
    ],
];
pub(super) const COORDINATES: ColumnNames =
    [&["lon", "lng", "long", "longitude", "x"], &["lat", "latitude", "y"]];
pub(super) const DEGREES: ColumnNames = [&["lon", "lng", "long", "longitude"], &["lat", "latitude"]];
/// The names that say that a column is the weight, in lower case and without anything between words.
pub(super) const WEIGHTS: &[&str] = &["weight", "weights", "edgeweight", "w", "wt", "bias", "coupling"];
/// Names of the ends that make a header even beside a number, such as a year.
const PLAIN_ENDS: ColumnNames = [&["source", "from"], &["target", "to"]];
/// What people and programs write for a missing number. No column is called so.
const MISSING: [&str; 6] = ["n/a", "#n/a", "na", "null", "none", "?"];

pub(super) struct List<'a> {
    table: Table<'a>,
    splitter: Splitter,
    titles: Vec<Line<'a>>,
    header: Option<(Line<'a>, Vec<&'a str>)>,
    /// The cells of the first rows.
    pub sample: Vec<Vec<&'a str>>,
    /// The number of the last line above the rows, or 0.
    above: usize,
    /// The number of cells of the header, or else of most rows.
    pub width: usize,
}

impl<'a> List<'a> {
    pub fn new(text: &'a str) -> Self {
        let table = Table::new(text);
        let first: Vec<_> = table.lines().take(SAMPLE).collect();
        let splitter = Splitter::of(&first);
        let mut list = Self {
            table,
            splitter,
            titles: Vec::new(),
            header: None,
            sample: Vec::new(),
            above: 0,
            width: 0,
        };
        let rows: Vec<_> = first.iter().map(|line| list.cells(line)).collect();
        let widths = rows.iter().map(Vec::len);
        let width =
            widths.clone().max_by_key(|&width| widths.clone().filter(|&other| other == width).count());
        list.width = width.unwrap_or(0);
        let numbers = |row: &[&str]| row.iter().filter(|cell| looks_numeric(cell)).count();
        let has_numbers = 2 * rows.iter().filter(|row| numbers(row) > 0).count() >= rows.len();
        let has_names = first.last().is_some_and(Line::is_prose);
        let recurs = |at: usize| {
            rows[at + 1..].iter().flatten().any(|cell| !cell.is_empty() && rows[at].contains(cell))
        };
        let has_index = |at: usize| {
            let lacks_corner = |line: &Line| splitter.cells(line).first() == Some(&"");
            lacks_corner(&first[at])
                && first.get(at + 1).is_some_and(|next| !lacks_corner(next))
                && super::cells::count_up(&rows[at])
                && rows[at].len() + 1 == list.width
        };
        let could_be_row = |at: usize| match (&rows[at], rows[at].len() == list.width) {
            _ if has_index(at) => false,
            (row, true) if columns(row, PLAIN_ENDS).is_some() && !recurs(at) => false,
            (row, true) if has_numbers => {
                let is_missing = |cell: &&str| MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell));
                let has_known_names = columns(row, COORDINATES).is_some()
                    || row.len() > 2 && (columns(row, ENDS).is_some() || column(row, WEIGHTS).is_some());
                numbers(row) > 0 || !has_known_names && (recurs(at) || row.iter().any(is_missing))
            }
            (row, true) => columns(row, ENDS).is_none() || recurs(at),
            // Perhaps it is a row that lacks a cell, or has one too many.
            (row, false) if has_names && row.len() + 1 == list.width => numbers(row) > 0 || recurs(at),
            (row, false) => {
                2 * numbers(row) > row.len() || has_names && numbers(row) > 1 && row.len() == list.width + 1
            }
        };
        let above = (0..rows.len()).take_while(|&at| !could_be_row(at)).count();
        let names_columns =
            |at: &usize| [ENDS, COORDINATES].iter().any(|names| columns(&rows[*at], *names).is_some());
        let fits = |at: &usize| rows[*at].len() == list.width || has_index(*at);
        let is_named = |at: &usize| names_columns(at) && rows[*at].len() + 1 >= list.width;
        let header = (0..above).rfind(is_named).or_else(|| (0..above).find(fits));
        // Whatever stands under a header is a row, however bad.
        let above = header.map_or(above, |at| at + 1);
        list.above = first[..above].last().map_or(0, |line| line.number);
        list.titles = (0..above).filter(|&at| Some(at) != header).map(|at| first[at]).collect();
        list.header = header.map(|at| {
            let mut names = splitter.cells(&first[at]);
            // A printed data frame has no name at all over its index.
            if names.len() + 1 == list.width {
                names.insert(0, "");
            }
            (first[at], names)
        });
        list.header = list.header.take().or_else(|| list.commented_header(first.get(above)?));
        list.width = list.header.as_ref().map_or(list.width, |(_, names)| names.len());
        list.sample = first[above..].iter().map(|line| list.cells(line)).collect();
        list
    }

    /// A comment above the first row that names each of its columns.
    fn commented_header(&self, first_row: &Line) -> Option<(Line<'a>, Vec<&'a str>)> {
        let line = self.table.comment_above(first_row)?;
        let names = self.splitter.cells(&line);
        let is_known = [ENDS, COORDINATES].iter().any(|known| columns(&names, *known).is_some());
        (is_known && names.len() == self.width).then_some((line, names))
    }

    /// Makes a header of the first row.
    pub fn take_header(&mut self) {
        self.header = self.lines().next().map(|line| (line, self.sample.remove(0)));
        self.above = self.header.as_ref().map_or(self.above, |(line, _)| line.number);
    }

    pub fn header_fault(&self, cause: impl ToString) -> Fault {
        Fault { line: self.header.as_ref().map(|(line, _)| line.number), cause: cause.to_string() }
    }

    pub fn header(&self) -> Option<&[&'a str]> {
        self.header.as_ref().map(|(_, names)| names.as_slice())
    }

    /// The two columns that the header calls by these names.
    pub fn columns(&self, names: ColumnNames) -> Option<[usize; 2]> {
        columns(self.header()?, names)
    }

    pub fn column(&self, names: &[&str]) -> Option<usize> {
        column(self.header()?, names)
    }

    /// All columns but a data frame's index, which has no name.
    pub fn named_columns(&self) -> std::ops::Range<usize> {
        usize::from(self.header().is_some_and(|names| names.first() == Some(&"")))..self.width
    }

    /// Whether most of the first rows have a number in this column.
    pub fn is_numeric(&self, column: usize) -> bool {
        let numeric = |row: &&Vec<&str>| row.get(column).is_some_and(|cell| looks_numeric(cell));
        2 * self.sample.iter().filter(numeric).count() > self.sample.len()
    }

    pub fn lines(&self) -> impl Iterator<Item = Line<'a>> + Clone + use<'a> {
        let above = self.above;
        self.table.lines().skip_while(move |line| line.number <= above)
    }

    /// The cells of a row that has to look like `shape`. Under a header, the last of them may be empty.
    pub fn row(&self, line: &Line<'a>, shape: &str) -> Result<Vec<&'a str>, Fault> {
        if self.header.is_none() && !self.splitter.has_delimiter() && could_be_comment(line) {
            return Err(line.fault(
                "this could be a row or a comment; put its first name in quotes, or a space after #",
            ));
        }
        let mut cells = self.cells(line);
        if self.header.is_some()
            && cells.len() < self.width
            && line.text.trim_end_matches(' ').ends_with([',', ';', '\t', '|', '"'])
        {
            cells.resize(self.width, "");
        }
        if cells.len() == self.width { Ok(cells) } else { Err(line.unlike(shape, cells.len() > self.width)) }
    }

    /// What was skipped: titles, the header, and the columns that are not `used`.
    pub fn notes(&self, used: &[usize]) -> Vec<String> {
        let header = self.header.as_ref().map(|(line, names)| {
            let ignored = self.named_columns().filter(|column| !used.contains(column));
            let ignored: Vec<_> = ignored.map(|column| names[column]).collect();
            let note = format!("line {} is taken for a header: `{}`", line.number, excerpt(line.text));
            if ignored.is_empty() {
                note
            } else {
                format!("{note}; these columns are ignored: {}", excerpt(&ignored.join(", ")))
            }
        });
        title_note(self.titles.iter().copied()).into_iter().chain(header).collect()
    }

    fn cells(&self, line: &Line<'a>) -> Vec<&'a str> {
        let is_name =
            |c: char| c.is_alphabetic() && !matches!(c, 'e' | 'E') || matches!(c, '(' | '[' | '{' | '#');
        if self.header.is_none() && !line.text.contains(is_name) {
            return line.fields().collect();
        }
        let cells = self.splitter.cells(line);
        // Numbers may be separated in several ways at once.
        let fields = || line.fields().collect::<Vec<_>>();
        if cells.len() != self.width && !line.text.contains(is_name) && fields().len() == self.width {
            fields()
        } else {
            cells
        }
    }
}

fn could_be_comment(line: &Line) -> bool {
    line.text.trim_start().strip_prefix('#').is_some_and(|rest| !crate::text::is_failed_formula(rest))
}

/// The first column with one of these names. A latitude or a longitude may have more words, as in `lat_deg`.
fn column(header: &[&str], names: &[&str]) -> Option<usize> {
    let is_called = |cell: &str, name: &str| {
        let cell = cell.to_lowercase();
        let is_degrees = DEGREES.iter().any(|names| names.contains(&name));
        cell.replace(|c: char| !c.is_alphanumeric(), "") == name
            || is_degrees
                && name != "long"
                && cell.split(|c: char| !c.is_alphabetic()).any(|word| word == name)
    };
    names.iter().find_map(|name| header.iter().position(|cell| is_called(cell, name)))
}

fn columns(header: &[&str], [first, second]: ColumnNames) -> Option<[usize; 2]> {
    Some([column(header, first)?, column(header, second)?]).filter(|[one, other]| one != other)
}
