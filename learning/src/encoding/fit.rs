//! A training table, and the encoding that is learnt from its rows.

use super::{Encoding, Feature, Kind};
use crate::layout::MOST_INPUTS;
use crate::patterns::Patterns;
use crate::table::{Cell, Table, listed, title};
use lehr_problems::text::{Fault, excerpt};
use std::collections::{BTreeMap, BTreeSet};

/// A column of integers with up to this many different values is treated as categories.
const FEW_NUMBERS: usize = 6;
/// A text column with more values than this, most of them unique, is an identifier and not a feature.
const FEW_NAMES: usize = 20;
/// The most inputs of all patterns together.
const MOST_CELLS: usize = 1 << 28;

/// The rows of a table that have one of two labels.
#[derive(Clone, Debug)]
pub struct Labelled {
    table: Table,
    label: usize,
    classes: [String; 2],
    /// The columns that may give inputs.
    columns: Vec<(usize, Vec<Cell>)>,
    /// Each row of the table that has a label, and whether that is the second class.
    rows: Vec<(usize, bool)>,
}

impl Labelled {
    /// Columns are names or numbers. The label is the last column that has data, unless one is given.
    pub fn new(
        mut table: Table,
        header: Option<bool>,
        label: Option<&str>,
        ignore: &[String],
    ) -> Result<Self, Fault> {
        let mut given = label.into_iter().chain(ignore.iter().map(String::as_str));
        let named = given.any(|name| Cell::alone(name).is_no_number() && table.first_row_has(name));
        if header.unwrap_or_else(|| named || table.seems_to_have_header()) {
            table.take_header()?;
        }
        let ignored = ignore.iter().map(|column| table.find(column)).collect::<Result<BTreeSet<_>, _>>()?;
        let mut used: Vec<_> = (0..table.width()).filter(|column| !ignored.contains(column)).collect();
        let has_data = |&column: &usize| (0..table.height()).any(|row| !table.text(row, column).is_empty());
        let label = match label {
            Some(label) => table.find(label)?,
            None => used
                .iter()
                .copied()
                .rfind(has_data)
                .ok_or_else(|| Fault::whole("no column is left for the label"))?,
        };
        if ignored.contains(&label) {
            return Err(Fault::whole(format!(
                "{} is both the label and ignored",
                title(table.names(), label)
            )));
        }
        used.retain(|&column| column != label);
        let labels = table.column(label)?;
        let firsts = two_classes(&table, label, &labels)?;
        let labelled = (0..table.height()).filter(|&row| !labels[row].is_missing());
        Ok(Self {
            label,
            classes: firsts.map(|row| table.text(row, label).into()),
            columns: used
                .into_iter()
                .map(|column| Ok((column, table.column(column)?)))
                .collect::<Result<_, _>>()?,
            rows: labelled.map(|row| (row, labels[row] == labels[firsts[1]])).collect(),
            table,
        })
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The rows of the table that have no label, and so teach nothing.
    pub fn unlabelled(&self) -> usize {
        self.table.height() - self.rows.len()
    }

    /// Learns an encoding from the chosen rows alone. Also returns the titles of the identifier columns.
    pub fn fit(&self, chosen: impl Fn(usize) -> bool) -> Result<(Encoding, Vec<String>), Fault> {
        let rows: Vec<_> =
            (0..self.rows.len()).filter(|&row| chosen(row)).map(|row| self.rows[row]).collect();
        let (mut features, mut identifiers) = (Vec::new(), Vec::new());
        for (column, cells) in &self.columns {
            let title = title(self.table.names(), *column);
            let kinds: BTreeSet<_> = rows.iter().map(|&(row, _)| &cells[row]).collect();
            if kinds.len() < 2 {
                continue;
            }
            let numbers: Vec<_> =
                rows.iter().filter_map(|&(row, target)| Some((cells[row].number()?, target))).collect();
            let words: Vec<_> =
                rows.iter().map(|&(row, _)| row).filter(|&row| cells[row].is_no_number()).collect();
            let values: Vec<_> = kinds.iter().filter_map(|cell| cell.number()).collect();
            let codes = values.len() <= FEW_NUMBERS
                && 2 * values.len() <= numbers.len()
                && values.iter().all(|value| value.fract() == 0.0);
            let measures = values.len() > 2 && !codes && numbers.len() > 4 * words.len();
            let kind = match words.first() {
                Some(&row) if measures => return Err(super::apply::no_number(&self.table, row, *column)),
                None if measures => Kind::cuts(numbers),
                _ if kinds.len() > FEW_NAMES && 2 * kinds.len() > numbers.len() + words.len() => {
                    identifiers.push(title);
                    continue;
                }
                _ => Kind::Categories(
                    kinds.iter().filter(|cell| !cell.is_missing()).map(|cell| cell.to_string()).collect(),
                ),
            };
            features.push(Feature { column: *column, kind });
        }
        let (columns, names) = (self.table.width(), self.table.names().map(<[_]>::to_vec));
        let encoding =
            Encoding { columns, names, label: self.label, classes: self.classes.clone(), features };
        match encoding.inputs() {
            0 => Err(Fault::whole("no column but the label tells the rows apart")),
            inputs if inputs > MOST_INPUTS.min(MOST_CELLS / self.rows.len()) => Err(Fault::whole(format!(
                "the columns make {inputs} inputs, and the limit for {} rows is {}; leave some out with --ignore",
                self.rows.len(),
                MOST_INPUTS.min(MOST_CELLS / self.rows.len())
            ))),
            _ => Ok((encoding, identifiers)),
        }
    }

    /// The chosen rows under an encoding that was fitted to this table.
    pub fn patterns(&self, encoding: &Encoding, chosen: impl Fn(usize) -> bool) -> Patterns {
        let cells_of = |feature: &Feature| {
            &self.columns[self.columns.partition_point(|(column, _)| *column < feature.column)].1
        };
        let columns: Vec<_> = encoding.features.iter().map(|feature| cells_of(feature).as_slice()).collect();
        let mut patterns = Patterns::new(encoding.inputs());
        for (row, target) in (0..self.rows.len()).filter(|&row| chosen(row)).map(|row| self.rows[row]) {
            patterns.push(&encoding.encode(&columns, row).0, target);
        }
        patterns
    }
}

/// The first row of each of the two classes, in the order of their labels.
fn two_classes(table: &Table, column: usize, labels: &[Cell]) -> Result<[usize; 2], Fault> {
    let mut classes = BTreeMap::new();
    for (row, label) in labels.iter().enumerate().filter(|(_, label)| !label.is_missing()) {
        classes.entry(label).or_insert((row, 0)).1 += 1;
    }
    let classes: Vec<(usize, usize)> = classes.into_values().collect();
    let found = listed(
        classes.iter().map(|&(row, count)| format!("`{}` in {count}", excerpt(table.text(row, column)))),
    );
    let needed = format!("training needs two classes, and the label, {}, has", title(table.names(), column));
    match classes[..] {
        [(first, _), (second, _)] => Ok([first, second]),
        [] => Err(Fault::whole(format!("{needed} none"))),
        [_] => Err(Fault::whole(format!("{needed} only one class: {found} of the rows"))),
        _ => {
            let &(rarest, _) = classes.iter().min_by_key(|(_, count)| count).expect("there are classes");
            let hint = if rarest == 0 && table.names().is_none() {
                "if this line is a header, add --header"
            } else {
                "--label names another column"
            };
            Err(table
                .fault(rarest, format!("{needed} {} classes: {found} of the rows; {hint}", classes.len())))
        }
    }
}
