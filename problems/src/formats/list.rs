//! Lists that declare no counts, with an edge, a term or a city on each row.
//!
//! Nothing in such a file shows that a row was lost, so a line that could be a row is never skipped.

use super::cells::{SAMPLE, Splitter};
use crate::text::{Fault, Line, excerpt, lines, looks_numeric, title_note};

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
    [&["x", "lon", "lng", "long", "longitude"], &["y", "lat", "latitude"]];

pub(super) struct List<'a> {
    text: &'a str,
    splitter: Splitter,
    titles: Vec<Line<'a>>,
    header: Option<(Line<'a>, Vec<&'a str>)>,
    /// The cells of the first rows.
    pub sample: Vec<Vec<&'a str>>,
    /// Of most rows.
    pub width: usize,
}

impl<'a> List<'a> {
    pub fn new(text: &'a str) -> Self {
        let first: Vec<_> = lines(text).take(SAMPLE).collect();
        let splitter = Splitter::of(&first);
        let mut list =
            Self { text, splitter, titles: Vec::new(), header: None, sample: Vec::new(), width: 0 };
        let rows: Vec<_> = first.iter().map(|line| list.cells(line)).collect();
        let widths = rows.iter().map(Vec::len);
        let width =
            widths.clone().max_by_key(|&width| widths.clone().filter(|&other| other == width).count());
        list.width = width.unwrap_or(0);
        let numbers = |row: &[&str]| row.iter().filter(|cell| looks_numeric(cell)).count();
        let has_numbers = 2 * rows.iter().filter(|row| numbers(row) > 0).count() >= rows.len();
        let has_names = first.last().is_some_and(Line::is_prose);
        let recurs = |at: usize| rows[at + 1..].iter().flatten().any(|cell| rows[at].contains(cell));
        let has_index = |at: usize| {
            let lacks_corner = |line: &Line| splitter.cells(line).first() == Some(&"");
            lacks_corner(&first[at])
                && first.get(at + 1).is_some_and(|next| !lacks_corner(next))
                && super::cells::count_up(&rows[at])
                && rows[at].len() + 1 == list.width
        };
        let could_be_row = |at: usize| match (&rows[at], rows[at].len() == list.width) {
            _ if has_index(at) => false,
            (row, true) if has_numbers => {
                numbers(row) > 0 || recurs(at) && row.len() == 2 && columns(row, COORDINATES).is_none()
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
        let header = (0..above).rfind(is_named).or_else(|| (0..above).rfind(fits));
        list.titles = (0..above).filter(|&at| Some(at) != header).map(|at| first[at]).collect();
        list.header = header.map(|at| {
            let mut names = splitter.cells(&first[at]);
            // A printed data frame has no name at all over its index.
            if names.len() + 1 == list.width {
                names.insert(0, "");
            }
            (first[at], names)
        });
        list.width = list.header.as_ref().map_or(list.width, |(_, names)| names.len());
        list.sample = first[above..].iter().map(|line| list.cells(line)).collect();
        list
    }

    /// Makes a header of the first row.
    pub fn take_header(&mut self) {
        self.header = self.lines().next().map(|line| (line, self.sample.remove(0)));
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

    pub fn lines(&self) -> impl Iterator<Item = Line<'a>> + use<'a> {
        lines(self.text).skip(self.titles.len() + usize::from(self.header.is_some()))
    }

    /// The cells of a row that has to look like `shape`. Under a header, the last of them may be empty.
    pub fn row(&self, line: &Line<'a>, shape: &str) -> Result<Vec<&'a str>, Fault> {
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

fn column(header: &[&str], names: &[&str]) -> Option<usize> {
    let letters = |cell: &str| cell.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    names.iter().find_map(|name| header.iter().position(|cell| letters(cell) == *name))
}

fn columns(header: &[&str], [first, second]: ColumnNames) -> Option<[usize; 2]> {
    Some([column(header, first)?, column(header, second)?])
}
