//! An encoding applied to new rows.

use super::feature::Reading;
use super::{Encoding, Feature};
use crate::patterns::Patterns;
use crate::table::{Cell, Table, listed, spelling, title};
use lehr_problems::text::{Fault, excerpt};

/// The rows from which the order of unnamed columns is judged.
const SAMPLE: usize = 100;

/// The rows of a table, as patterns.
#[derive(Clone, Debug)]
pub struct Encoded {
    /// A row without a label has the first class as its target.
    pub patterns: Patterns,
    pub labelled: Vec<bool>,
    /// The names of the classes, as this table spells those that it has.
    pub classes: Vec<String>,
    /// The cells whose category training never saw.
    pub unseen: usize,
}

/// Where a table keeps each feature and the label.
struct Places {
    features: Vec<usize>,
    label: Option<usize>,
}

impl Encoding {
    /// Finds columns by name if both tables have names, and else by their order.
    pub fn apply(&self, mut table: Table, header: Option<bool>) -> Result<Encoded, Fault> {
        if header.unwrap_or_else(|| self.sees_header(&table)) {
            table.take_header()?;
        }
        let places = match (&self.names, table.names()) {
            (Some(ours), Some(theirs)) if ours != theirs => self.by_name(ours, &table)?,
            _ => self.by_order(&table)?,
        };
        let read = |(&column, feature): (&usize, &Feature)| {
            Ok(table.keep_apart(column, table.column(column)?, &feature.exact))
        };
        let cells =
            places.features.iter().zip(&self.features).map(read).collect::<Result<Vec<_>, Fault>>()?;
        let columns: Vec<_> = cells.iter().map(Vec::as_slice).collect();
        let mut encoded = Encoded {
            patterns: Patterns::new(self.inputs()),
            labelled: Vec::new(),
            classes: self.classes.clone(),
            unseen: 0,
        };
        let classes = self.class_cells();
        let mut spelt = vec![false; classes.len()];
        for row in 0..table.height() {
            let (inputs, readings) = self.encode(&columns, row);
            if let Some(feature) = readings.iter().position(|&reading| reading == Reading::NoNumber) {
                return Err(no_number(&table, row, places.features[feature]));
            }
            let label = places.label.map(|column| table.text(row, column)).filter(|label| {
                !Cell::alone(label).is_missing() || self.classes.iter().any(|class| class == label)
            });
            let class = label
                .map(|label| self.class(&classes, label).ok_or_else(|| self.no_class(&table, row, label)))
                .transpose()?;
            if let Some((class, label)) = class.zip(label).filter(|&(class, _)| !spelt[class]) {
                encoded.classes[class] = label.into();
                spelt[class] = true;
            }
            encoded.unseen += readings.iter().filter(|&&reading| reading == Reading::Unseen).count();
            encoded.patterns.push(&inputs, class.unwrap_or(0));
            encoded.labelled.push(class.is_some());
        }
        Ok(encoded)
    }

    /// The inputs of a row, given the cells of each feature, and what each made of its cell.
    pub(super) fn encode(&self, columns: &[&[Cell]], row: usize) -> (Vec<i8>, Vec<Reading>) {
        let mut inputs = Vec::new();
        let mut readings = Vec::new();
        for (feature, cells) in self.features.iter().zip(columns) {
            let first = inputs.len();
            inputs.resize(first + feature.kind.inputs(), 0);
            readings.push(feature.kind.read(&cells[row], &mut inputs[first..]));
        }
        (inputs, readings)
    }

    fn class_cells(&self) -> Vec<Cell> {
        self.classes.iter().map(|class| Cell::alone(class)).collect()
    }

    /// The class that is spelt as the label is, or else the only one that reads as it does.
    fn class(&self, cells: &[Cell], label: &str) -> Option<usize> {
        let cell = Cell::alone(label);
        let alike: Vec<_> = (0..cells.len()).filter(|&class| cells[class] == cell).collect();
        match alike[..] {
            // Bits are written as 0 and 1 as often as -1 and 1.
            [] => (cell.number() == Some(0.0) && cells == [-1.0, 1.0].map(Cell::Number)).then_some(0),
            [class] => Some(class),
            _ => alike.into_iter().find(|&class| spelling(&self.classes[class]) == spelling(label)),
        }
    }

    fn no_class(&self, table: &Table, row: usize, label: &str) -> Fault {
        let classes = listed(self.classes.iter().map(|class| format!("`{}`", excerpt(class))));
        let none = if self.classes.len() == 2 { "neither" } else { "none" };
        table.fault(row, format!("the label `{}` is {none} of the net's classes: {classes}", excerpt(label)))
    }

    fn sees_header(&self, table: &Table) -> bool {
        let names = self.features.iter().filter_map(|feature| Some(&self.names.as_ref()?[feature.column]));
        let found: Vec<_> = names.filter(|name| table.first_row_has(name)).collect();
        // A name may be a value too, so names count where most are there or the row is no data.
        let data =
            self.by_order(table).is_ok_and(|places| 2 * self.known(table, &places, 0) > self.features.len());
        found.len() == self.features.len() && (!data || table.seems_to_have_header())
            || (!data && (!found.is_empty() || table.seems_to_have_header()))
    }

    fn by_name(&self, names: &[String], table: &Table) -> Result<Places, Fault> {
        let find = |column: usize| table.named(&names[column])?.ok_or_else(|| table.lacks(&names[column]));
        let features = self.features.iter().map(|feature| find(feature.column)).collect::<Result<_, _>>()?;
        Ok(Places { features, label: table.named(&names[self.label])? })
    }

    /// The table has the training table's columns in their order, perhaps without the label or the unused ones.
    fn by_order(&self, table: &Table) -> Result<Places, Fault> {
        let used = || self.features.iter().map(|feature| feature.column);
        let places = |(unused, label): (bool, bool)| {
            let before = |column: usize| {
                let others = if unused {
                    column - usize::from(self.label < column)
                } else {
                    used().filter(|&other| other < column).count()
                };
                others + usize::from(label && self.label < column)
            };
            let places =
                Places { features: used().map(before).collect(), label: label.then(|| before(self.label)) };
            table.could_have(before(self.columns)).then_some(places)
        };
        let orders =
            [(true, true), (true, false), (false, true), (false, false)].into_iter().filter_map(places);
        let known = |places: &Places| {
            (0..table.height().min(SAMPLE)).map(|row| self.known(table, places, row)).sum::<usize>()
        };
        orders.rev().max_by_key(known).ok_or_else(|| {
            let found = table.width();
            let columns = self.columns;
            Fault::whole(format!(
                "the table has {found} columns, and the net expects {columns}, or {} without the label",
                columns - 1
            ))
        })
    }

    /// The cells of a row that are what their place should hold.
    fn known(&self, table: &Table, places: &Places, row: usize) -> usize {
        let cells = self
            .features
            .iter()
            .zip(&places.features)
            .map(|(feature, &column)| (feature, table.text(row, column)));
        let features =
            cells.filter(|(feature, text)| feature.kind.read(&Cell::alone(text), &mut []) == Reading::Known);
        features.count()
            + usize::from(
                places
                    .label
                    .and_then(|column| self.class(&self.class_cells(), table.text(row, column)))
                    .is_some(),
            )
    }
}

pub(super) fn no_number(table: &Table, row: usize, column: usize) -> Fault {
    let text = excerpt(table.text(row, column));
    let title = title(table.names(), column);
    table.fault(
        row,
        format!(
            "`{text}` is not a number, and {title} holds numbers; write a missing one as ? or leave it empty"
        ),
    )
}
