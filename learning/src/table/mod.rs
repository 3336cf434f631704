//! Tables of data, as people and spreadsheets save them.

mod cell;
mod header;
mod rows;
mod spelling;

pub use cell::Cell;
pub use spelling::{Variants, Verdict, spelling};

use lehr_problems::text::{Fault, Line, excerpt, title_note};
use rows::{Row, Separator};
use std::collections::HashMap;

/// The most names that a message lists.
const LISTED: usize = 12;
/// The most spellings of a column that are remembered, so that each is read and stored once.
const REMEMBERED: usize = 1024;

#[derive(Clone, Debug)]
pub struct Table {
    names: Option<Vec<String>>,
    rows: Vec<Row>,
    separator: Separator,
    /// The number of columns, up to the last that has anything in it.
    width: usize,
    /// What was left out, and could have been data.
    notes: Vec<String>,
    /// The note for a header that the user did not announce.
    header_note: Option<String>,
}

impl Table {
    /// Reads every row as data. Titles, comments and empty rows are left out.
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let (mut rows, separator) = rows::split(text)?;
        let (width, cells) = rows::usual_width(&rows);
        let fits = |row: &Row| (row.used()..=row.cells.len()).contains(&width);
        let comments = header::comments(&rows, separator, fits);
        rows.retain(|row| !comments.contains(&row.line));
        let proper = rows.iter().position(|row| fits(row) && row.filled() >= width.min(2)).unwrap_or(0);
        // Headings that span several columns may stand above the names of the columns.
        let spans = |row: &Row| 2 * row.filled() <= width + 1 && header::is_prose(row, &rows[proper + 1..]);
        let proper = proper
            + usize::from(
                rows.get(proper).is_some_and(|row| row.filled() < width && spans(row))
                    && header::is_certain(&rows[proper + 1..], width),
            );
        let (above, body) = rows.split_at(proper);
        let headed = header::is_likely(body, width);
        // A row with nearly as many cells as the table may be its header, and the next one a bad row.
        let is_title = |row: &&Row| {
            let may_be_header = row.filled() + 1 >= width && !header::is_certain(body, width);
            header::is_prose(row, body) && (row.filled() == 1 || headed && !may_be_header)
        };
        let titles: Vec<_> = above.iter().take_while(is_title).map(|row| (row.line, row.excerpt())).collect();
        rows.drain(..titles.len());
        let titles = title_note(titles.iter().map(|(number, text)| Line { number: *number, text }));
        if let Some(row) = rows.iter().find(|row| !fits(row)) {
            let found = if row.used() > width { row.used() } else { row.cells.len() };
            let usual = if found > cells { cells } else { width };
            return Err(row.fault(format!(
                "the rows are ragged: the others have {usual} fields, and this one has {found}"
            )));
        }
        if rows.is_empty() {
            return Err(Fault::whole("the table is empty"));
        }
        if let Some(row) = rows.get(rows::MOST_ROWS + usize::from(headed)) {
            return Err(row.fault(rows::limits()));
        }
        let notes = titles.into_iter().collect();
        Ok(Self { names: None, rows, separator, width, notes, header_note: None })
    }

    /// What the user should know of how it was read. A header needs no note if it was `announced`.
    pub fn notes(&self, announced: bool) -> impl Iterator<Item = &String> {
        self.notes.iter().chain(self.header_note.iter().filter(move |_| !announced))
    }

    /// The columns of data that did not come as text.
    pub fn without_rows(width: usize, names: Option<Vec<String>>) -> Self {
        Self {
            names,
            rows: Vec::new(),
            separator: Separator::Comma,
            width,
            notes: Vec::new(),
            header_note: None,
        }
    }

    /// Whether the first row is unlike the others, in the way that names are.
    pub fn seems_to_have_header(&self) -> bool {
        header::is_likely(&self.rows, self.width)
    }

    pub fn first_row_has(&self, name: &str) -> bool {
        self.rows[0].cells.iter().any(|cell| header::same_name(cell, name))
    }

    /// Makes the first row the names of the columns.
    pub fn take_header(&mut self) -> Result<(), Fault> {
        let row = self.rows.remove(0);
        self.header_note = Some(format!(
            "line {} is taken for a header: `{}`; if it is data, say ‹header=false›",
            row.line,
            row.excerpt()
        ));
        self.names =
            Some((0..self.width).map(|column| row.cell(column).trim_start_matches("# ").into()).collect());
        if self.rows.is_empty() { Err(row.fault("the table has a header and no rows")) } else { Ok(()) }
    }

    pub fn names(&self) -> Option<&[String]> {
        self.names.as_deref()
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// Whether the table could have so many columns, the last of them perhaps empty.
    pub fn could_have(&self, columns: usize) -> bool {
        columns >= self.width && self.rows.iter().all(|row| row.cells.len() >= columns)
    }

    /// The column with a name, if one has it.
    pub fn named(&self, name: &str) -> Result<Option<usize>, Fault> {
        let names = self.names().unwrap_or_default();
        for same in [|left: &str, right: &str| left == right.trim(), header::same_name] {
            match (0..names.len()).filter(|&column| same(&names[column], name)).collect::<Vec<_>>()[..] {
                [] => {}
                [column] => return Ok(Some(column)),
                [first, second, ..] => {
                    let name = excerpt(name);
                    let first = first + 1;
                    let second = second + 1;
                    return Err(Fault::whole(format!(
                        "columns {first} and {second} are both called `{name}`"
                    )));
                }
            }
        }
        Ok(None)
    }

    /// The column with a name, or else with a number from 1.
    pub fn find(&self, column: &str) -> Result<usize, Fault> {
        let numbered = column.trim().parse::<usize>().ok().filter(|number| (1..=self.width).contains(number));
        self.named(column)?.or(numbered.map(|number| number - 1)).ok_or_else(|| self.lacks(column))
    }

    pub fn lacks(&self, column: &str) -> Fault {
        let known = match self.names() {
            Some(names) => {
                format!("the columns are {}", listed(names.iter().map(|name| format!("`{}`", excerpt(name)))))
            }
            None => format!("the table has no header, and its columns are numbered 1 to {}", self.width),
        };
        Fault::whole(format!("there is no column `{}`; {known}", excerpt(column)))
    }

    /// A cell as the file spells it.
    pub fn text(&self, row: usize, column: usize) -> &str {
        self.rows[row].cell(column)
    }

    pub fn fault(&self, row: usize, cause: String) -> Fault {
        self.rows[row].fault(cause)
    }

    /// The cells of a column, whose numbers all have the same decimal mark.
    pub fn column(&self, column: usize) -> Result<Vec<Cell>, Fault> {
        let texts = self.rows.iter().map(|row| row.cell(column));
        let mark = cell::decimal_mark(texts.clone(), self.separator).map_err(|row| {
            let text = excerpt(self.text(row, column));
            self.fault(
                row,
                format!("the comma in `{text}` may mark thousands or decimals; write the number without one"),
            )
        })?;
        let mut known = HashMap::new();
        let read = |text| {
            if known.len() < REMEMBERED {
                known.entry(text).or_insert_with(|| Cell::read(text, mark)).clone()
            } else {
                known.get(text).cloned().unwrap_or_else(|| Cell::read(text, mark))
            }
        };
        Ok(texts.map(read).collect())
    }
}

/// What messages and drawings call a column.
pub fn title(names: Option<&[String]>, column: usize) -> String {
    let name = names.and_then(|names| names.get(column)).filter(|name| !name.is_empty());
    name.map_or_else(|| format!("column {}", column + 1), |name| excerpt(name))
}

/// The first few items, separated by commas.
pub fn listed(items: impl Iterator<Item = String>) -> String {
    let shown = items
        .take(LISTED + 1)
        .enumerate()
        .map(|(index, item)| if index < LISTED { item } else { "…".into() });
    shown.collect::<Vec<_>>().join(", ")
}
