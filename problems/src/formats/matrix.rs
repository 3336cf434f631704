//! A dense square matrix Q, for the least x'Qx, with or without the labels that pandas gives it.

use super::Document;
use super::cells::{SAMPLE, Splitter, count_up};
use super::table::Table;
use crate::encodings::{Edge, Label, MAX_TERMS, Names, Problem, Quadratic, Vartype};
use crate::text::{Fault, Line, ended_early, excerpt, looks_numeric, title_note};
use std::collections::{HashMap, HashSet};

/// The most rows of a matrix that the largest file can hold.
const MAX_ROWS: usize = 32_768;

/// Where the numbers and the labels are.
pub(super) struct Grid<'a> {
    splitter: Splitter,
    titles: Vec<Line<'a>>,
    header: Option<(Line<'a>, Vec<&'a str>)>,
    rows: Vec<Line<'a>>,
    /// The number of cells in a row, including any label.
    width: usize,
    /// The columns that count, with that of the labels first, if they are not simply all in their order.
    columns: Option<Vec<usize>>,
}

impl<'a> Grid<'a> {
    pub fn new(text: &'a str) -> Result<Self, Fault> {
        let mut rows: Vec<_> = Table::new(text).lines().take(MAX_ROWS + 1).collect();
        let last = *rows.last().ok_or_else(|| ended_early(text, "a row of a matrix"))?;
        if rows.len() > MAX_ROWS {
            return Err(last.fault(format!("a dense matrix has up to {MAX_ROWS} rows")));
        }
        let splitter = Splitter::of(&rows[..rows.len().min(SAMPLE / 20)]);
        let width = splitter.cells(&last).len();
        if width == 0 {
            return Err(last.fault("this row of the matrix has no numbers"));
        }
        let is_words = |line: &&Line| {
            let cells = splitter.cells(line);
            let numbers = cells.iter().filter(|cell| looks_numeric(cell)).count();
            numbers == 0 || line.is_prose() && (cells.len() != width && 2 * numbers <= cells.len())
        };
        let above = rows.iter().take_while(is_words).count().min(rows.len() - 1);
        let mut titles: Vec<_> = rows.drain(..above).collect();
        let first = splitter.cells(&rows[0]);
        let below = rows.len() - 1;
        // Numbers are labels only if they count up or head the rows too. Otherwise the first entry is mistyped.
        let heads_row = |(name, row): (&&str, &Line)| splitter.cells(row).first() == Some(name);
        let has_corner = first.len() == width
            && first.split_first().is_some_and(|(corner, names)| {
                !looks_numeric(corner) && (count_up(names) || names.iter().zip(&rows[1..]).all(heads_row))
            });
        let numbered = match width.checked_sub(below) {
            Some(0) => first.len() == width && count_up(&first),
            Some(1) => below > 0 && (has_corner || first.len() == below && count_up(&first)),
            _ => false,
        };
        let header = if numbered {
            Some(rows.remove(0))
        } else {
            // A line of its own may give the size.
            if width == below && first.len() != width && first.iter().all(|cell| cell.parse() == Ok(below)) {
                rows.remove(0);
            }
            titles.pop_if(|line| [width, rows.len()].contains(&splitter.cells(line).len()))
        };
        let header = header.map(|line| (line, splitter.cells(&line)));
        let mut grid = Self { splitter, titles, header, rows, width, columns: None };
        grid.leave_out_remarks();
        Ok(grid)
    }

    /// Under a header, a column of words holds the labels of the rows or else remarks, wherever it stands.
    fn leave_out_remarks(&mut self) {
        let Some((_, names)) = &mut self.header else { return };
        let ends = [self.rows[0], self.rows[self.rows.len() - 1]].map(|line| self.splitter.cells(&line));
        let is_words =
            |&column: &usize| ends.iter().all(|row| row.get(column).is_some_and(|cell| !looks_numeric(cell)));
        let (words, numbers): (Vec<_>, Vec<_>) = (0..self.width).partition(is_words);
        if self.rows.len() < 2 || words.iter().all(|&column| column == 0) {
            return;
        }
        let labels = words
            .into_iter()
            .find(|&column| names.iter().any(|name| name.eq_ignore_ascii_case(ends[0][column])));
        let columns: Vec<_> = labels.into_iter().chain(numbers).collect();
        *names = columns.iter().map(|&column| names.get(column).copied().unwrap_or_default()).collect();
        self.width = columns.len();
        self.columns = Some(columns);
    }

    fn cells(&self, line: &Line<'a>) -> Vec<&'a str> {
        let cells = self.splitter.cells(line);
        let chosen =
            |columns: &Vec<usize>| columns.iter().filter_map(|&column| cells.get(column).copied()).collect();
        self.columns.as_ref().map(chosen).unwrap_or(cells)
    }

    /// Whether it is square, ends in a row of numbers, and has labels that agree.
    pub fn is_plausible(&self) -> bool {
        let last = self.cells(&self.rows[self.rows.len() - 1]);
        let is_numeric = |size| last.iter().rev().take(size).all(|cell| looks_numeric(cell));
        self.size().is_some_and(|size| size > 1 && is_numeric(size)) && self.labels().is_ok()
    }

    /// The number of variables, if the rows could be those of a square matrix.
    fn size(&self) -> Option<usize> {
        let labelled = || {
            let labels = self.row_labels();
            self.header.is_some() || count_up(&labels) || !labels.iter().any(|label| looks_numeric(label))
        };
        (self.width == self.rows.len() || self.width == self.rows.len() + 1 && labelled())
            .then_some(self.rows.len())
    }

    /// Whether the rows and the columns have the same labels, which no other kind of file has.
    pub fn is_labelled_both_ways(&self) -> bool {
        let labels = self.row_labels();
        let is_column =
            |names: &[&str], label: &str| names.iter().any(|name| name.eq_ignore_ascii_case(label));
        self.width > labels.len()
            && self
                .header
                .as_ref()
                .is_some_and(|(_, names)| labels.iter().take(SAMPLE).all(|label| is_column(names, label)))
    }

    fn row_labels(&self) -> Vec<&'a str> {
        self.rows.iter().map(|line| self.cells(line).first().copied().unwrap_or_default()).collect()
    }

    /// The names of the variables, if they have any, and the variable of each row.
    fn labels(&self) -> Result<(Vec<&'a str>, Vec<u32>), Fault> {
        let size = self.rows.len();
        let of_rows = if self.width > size { self.row_labels() } else { Vec::new() };
        let (line, names) = match &self.header {
            Some((line, names)) => (line, names[names.len().saturating_sub(size)..].to_vec()),
            None => (&self.rows[0], of_rows.clone()),
        };
        let places: HashMap<_, _> = names.iter().copied().zip(0..).collect();
        if places.len() < names.len() {
            return Err(
                line.fault(format!("`{}` is taken for labels, but two are the same", excerpt(line.text)))
            );
        }
        // A data frame that has names for its columns alone numbers its rows.
        let unnamed_index = |(_, header): &(_, Vec<&str>)| header.len() == size || header[0].is_empty();
        let own_index = count_up(&of_rows) && self.header.as_ref().is_some_and(unnamed_index);
        if of_rows.is_empty() || own_index && !of_rows.iter().all(|label| places.contains_key(label)) {
            return Ok((names, (0..size as u32).collect()));
        }
        let mut seen = HashSet::new();
        let place = |(line, label): (&Line, &&'a str)| {
            let cause =
                || format!("no column is left for the row labelled `{}`; is a row missing?", excerpt(label));
            let in_other_case =
                || names.iter().position(|name| name.eq_ignore_ascii_case(label)).map(|at| at as u32);
            places
                .get(label)
                .copied()
                .or_else(in_other_case)
                .filter(|&place| seen.insert(place))
                .ok_or_else(|| line.fault(cause()))
        };
        let variables = self.rows.iter().zip(&of_rows).map(place).collect::<Result<_, _>>()?;
        Ok((names, variables))
    }
}

/// Unless the file is `certain` to be a QUBO, a note says that it is taken for one, and one that would be trivial is
/// refused.
pub(super) fn parse(text: &str, certain: bool) -> Result<Document, Fault> {
    let grid = Grid::new(text)?;
    let Grid { width, ref rows, .. } = grid;
    let ragged = |line: &Line, found: usize| {
        line.fault(format!("the rows are ragged: this one has {found} cells, and the last has {width}"))
    };
    let size = grid.size().ok_or_else(|| match rows.iter().find(|line| grid.cells(line).len() != width) {
        Some(line) => ragged(line, grid.cells(line).len()),
        None => rows[0]
            .fault(format!("a matrix is square, and this one has {} rows of {width} cells", rows.len())),
    })?;
    let (labels, variables) = grid.labels()?;
    let mut terms = Vec::new();
    for (line, row) in rows.iter().zip(variables) {
        let cells = grid.cells(line);
        if cells.len() != width {
            return Err(ragged(line, cells.len()));
        }
        for (column, cell) in (0..).zip(&cells[width - size..]) {
            let weight = line.real(cell, "entry")?;
            terms.extend((weight != 0.0).then_some(Edge { ends: (row, column), weight }));
        }
        if terms.len() > MAX_TERMS {
            return Err(line.fault(format!("more terms than the limit of {MAX_TERMS}")));
        }
    }
    if !certain && terms.iter().all(|term| term.weight > 0.0 && term.ends.0 != term.ends.1) {
        return Err(rows[0].fault(
            "this matrix could hold distances or a graph, which lehr takes as TSPLIB or as a list of edges; \
             for a QUBO, say ‹format=matrix›",
        ));
    }
    let header = match &grid.header {
        Some((line, _)) => {
            Some(format!("line {} is taken for a header: `{}`", line.number, excerpt(line.text)))
        }
        None if width > size => Some("the first column is taken for labels".into()),
        None => (size > 2 && count_up(&grid.cells(&rows[0]))).then(|| {
            format!("line {} is read as a row; if it is a header, the last row is missing", rows[0].number)
        }),
    };
    let order = (grid.header.is_some() && width == size)
        .then(|| "the rows are taken to be in the order of the columns".into());
    let has_remarks = grid.splitter.cells(&rows[0]).len() > width;
    let remarks = has_remarks.then(|| "columns of words, other than labels, are ignored".into());
    let guess =
        (!certain).then(|| "this square matrix Q is taken for a QUBO, whose objective is x'Qx".into());
    let names = match labels.first() {
        None => Names::From(0),
        Some(first) if count_up(&labels) => Names::From(first.parse().unwrap_or(0)),
        Some(_) => Names::Labels(labels.into_iter().map(Label::spelt).collect()),
    };
    Ok(Document {
        notes: [title_note(grid.titles.iter().copied()), header, order, remarks, guess]
            .into_iter()
            .flatten()
            .collect(),
        ..Document::new(Problem::Quadratic(Quadratic::new(size, Vartype::Binary, terms)), names)
    })
}
