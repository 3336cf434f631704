//! A training table, and the encoding that is learnt from its rows.

use super::column::{Column, ColumnReader, FEW_NAMES};
use super::{Cutting, Encoding, Feature, Kind, numbers};
use crate::layout::{MOST_CLASSES, MOST_INPUTS};
use crate::patterns::Patterns;
use crate::table::{Cell, Table, Verdict, listed, title};
use lehr_problems::text::{Fault, excerpt};
use std::collections::{BTreeMap, BTreeSet};

/// The most inputs of all patterns together.
const MOST_CELLS: usize = 1 << 28;

/// The rows of a table that have a label.
#[derive(Clone, Debug)]
pub struct Labelled {
    table: Table,
    label: usize,
    classes: Vec<String>,
    /// The columns that may give inputs.
    columns: Vec<Column>,
    /// Each row of the table that has a label, and the number of its class.
    rows: Vec<(usize, usize)>,
    /// Notes for the user on how spellings were read.
    notes: Vec<String>,
}

impl Labelled {
    /// Columns are names or numbers. The label is the last column that has data, unless one is given.
    /// `spellings` says whether those of one value are the same; without it, each column decides.
    pub fn new(
        mut table: Table,
        header: Option<bool>,
        label: Option<&str>,
        ignore: &[String],
        spellings: Option<Verdict>,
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
        let mut reader = ColumnReader { table: &table, verdict: spellings, notes: Vec::new() };
        let labels = reader.label(label)?.cells;
        let firsts = first_rows(&table, label, &labels)?;
        let class_of: BTreeMap<_, _> =
            firsts.iter().zip(0..).map(|(&row, class)| (&labels[row], class)).collect();
        Ok(Self {
            label,
            classes: firsts.iter().map(|&row| table.text(row, label).into()).collect(),
            columns: used.into_iter().map(|column| reader.feature(column)).collect::<Result<_, _>>()?,
            rows: (0..table.height()).filter_map(|row| Some((row, *class_of.get(&labels[row])?))).collect(),
            notes: reader.notes,
            table,
        })
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Rows of numbers, each with the number of its class. The label counts as a last column, which has no name.
    pub fn of_numbers(
        rows: &[Vec<f64>],
        targets: &[usize],
        classes: Vec<String>,
        names: Option<Vec<String>>,
    ) -> Result<Self, String> {
        let width = names.as_ref().map_or(rows.first().map_or(0, Vec::len), Vec::len);
        let columns = numbers::columns(rows, width)?.into_iter().enumerate();
        let columns = columns.map(|(index, cells)| Column { index, cells, exact: Vec::new() }).collect();
        if !(2..=MOST_CLASSES).contains(&classes.len()) {
            return Err(format!("training needs 2 to {MOST_CLASSES} classes, not {}", classes.len()));
        } else if classes.iter().collect::<BTreeSet<_>>().len() < classes.len() {
            return Err("two classes have the same name".into());
        } else if targets.len() != rows.len() || targets.iter().any(|&target| target >= classes.len()) {
            return Err(format!("each row needs one class, from 0 to {}", classes.len() - 1));
        }
        let names = names.map(|names| [names, vec![String::new()]].concat());
        let table = Table::without_rows(width + 1, names);
        let rows = targets.iter().copied().enumerate().collect();
        Ok(Self { table, label: width, classes, columns, rows, notes: Vec::new() })
    }

    /// Each class with the number of its rows.
    pub fn classes(&self) -> Vec<(&str, usize)> {
        let mut classes: Vec<_> = self.classes.iter().map(|class| (class.as_str(), 0)).collect();
        self.rows.iter().for_each(|&(_, class)| classes[class].1 += 1);
        classes
    }

    /// The rows of the table that have no label, and so teach nothing.
    pub fn unlabelled(&self) -> usize {
        self.table.height().saturating_sub(self.rows.len())
    }

    /// Learns an encoding from the chosen rows alone. Also returns the titles of the identifier columns.
    pub fn fit(
        &self,
        cutting: Cutting,
        chosen: impl Fn(usize) -> bool,
    ) -> Result<(Encoding, Vec<String>), Fault> {
        let rows: Vec<_> =
            (0..self.rows.len()).filter(|&row| chosen(row)).map(|row| self.rows[row]).collect();
        let mut features = Vec::new();
        let mut identifiers = Vec::new();
        let mut to_cut = Vec::new();
        for column in &self.columns {
            let Column { index, cells, exact } = column;
            let kinds: BTreeSet<_> = rows.iter().map(|&(row, _)| &cells[row]).collect();
            if kinds.len() < 2 {
                continue;
            }
            let filled = rows.iter().filter(|&&(row, _)| !cells[row].is_missing()).count();
            let kind = if kinds.iter().filter_map(|cell| cell.number()).count() > 1
                && column.holds_numbers(self.rows.iter().map(|&(row, _)| row))
            {
                if let Some(&(row, _)) = rows.iter().find(|&&(row, _)| cells[row].is_no_number()) {
                    return Err(super::apply::no_number(&self.table, row, *index));
                }
                let numbers = rows.iter().filter_map(|&(row, target)| Some((cells[row].number()?, target)));
                to_cut.push((features.len(), numbers.collect()));
                Kind::Cuts(Vec::new())
            } else if kinds.len() > FEW_NAMES && 2 * kinds.len() > filled {
                identifiers.push(title(self.table.names(), *index));
                continue;
            } else {
                Kind::Categories(
                    kinds.iter().filter(|cell| !cell.is_missing()).map(|cell| cell.to_string()).collect(),
                )
            };
            features.push(Feature { column: *index, kind, exact: exact.clone() });
        }
        // How finely a column is cut depends on how many features there are.
        for (feature, numbers) in to_cut {
            features[feature].kind = Kind::cuts(numbers, cutting, features.len());
        }
        let columns = self.table.width();
        let names = self.table.names().map(<[_]>::to_vec);
        let encoding =
            Encoding { columns, names, label: self.label, classes: self.classes.clone(), features };
        match encoding.inputs() {
            0 => Err(Fault::whole("no column but the label tells the rows apart")),
            inputs if inputs > MOST_INPUTS.min(MOST_CELLS / self.rows.len()) => Err(Fault::whole(format!(
                "the columns make {inputs} inputs, and the limit for {} rows is {}; leave some out with ‹ignore›",
                self.rows.len(),
                MOST_INPUTS.min(MOST_CELLS / self.rows.len())
            ))),
            _ => Ok((encoding, identifiers)),
        }
    }

    /// The chosen rows under an encoding that was fitted to this table.
    pub fn patterns(&self, encoding: &Encoding, chosen: impl Fn(usize) -> bool) -> Patterns {
        let cells_of = |feature: &Feature| {
            &self.columns[self.columns.partition_point(|column| column.index < feature.column)].cells
        };
        let columns: Vec<_> = encoding.features.iter().map(|feature| cells_of(feature).as_slice()).collect();
        let mut patterns = Patterns::new(encoding.inputs());
        for (row, target) in (0..self.rows.len()).filter(|&row| chosen(row)).map(|row| self.rows[row]) {
            patterns.push(&encoding.encode(&columns, row).0, target);
        }
        patterns
    }
}

/// The first row of each class, in the order of their labels.
fn first_rows(table: &Table, column: usize, labels: &[Cell]) -> Result<Vec<usize>, Fault> {
    let mut classes = BTreeMap::new();
    for (row, label) in labels.iter().enumerate().filter(|(_, label)| !label.is_missing()) {
        classes.entry(label).or_insert((row, 0)).1 += 1;
    }
    let mut classes: Vec<_> = classes.into_values().collect();
    // Spellings of one value that were kept apart stand where that value would.
    let values = table.column(column)?;
    classes.sort_by_key(|&(row, _)| &values[row]);
    let (firsts, counts): (Vec<usize>, Vec<usize>) = classes.into_iter().unzip();
    let found = |(&row, count)| format!("`{}` in {count}", excerpt(table.text(row, column)));
    let found = listed(firsts.iter().zip(&counts).map(found));
    let label = title(table.names(), column);
    let rows = counts.iter().sum::<usize>();
    let needed = format!("training needs 2 to {MOST_CLASSES} classes, and the label, {label}, has");
    let cause = match firsts.len() {
        0 => format!("{needed} none"),
        1 => format!("{needed} only one class: {found} of the rows"),
        classes if classes > MOST_CLASSES => format!("{needed} {classes}; ‹label› names another column"),
        classes if classes > FEW_NAMES && 3 * classes > rows => format!(
            "the label, {label}, has {classes} values in {rows} rows, so it is a name or a measurement and not a \
             class; ‹label› names another column"
        ),
        _ => return Ok(firsts),
    };
    Err(Fault::whole(cause))
}
