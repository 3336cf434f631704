//! Rows of numbers that are in memory already. NaN is a missing one.

use super::feature::Reading;
use super::{Encoded, Encoding};
use crate::patterns::Patterns;
use crate::table::Cell;

/// The cells of each column.
pub(super) fn columns(rows: &[Vec<f64>], width: usize) -> Result<Vec<Vec<Cell>>, String> {
    if let Some(row) = rows.iter().position(|row| row.len() != width) {
        return Err(format!("row {} has {} numbers, not {width}", row + 1, rows[row].len()));
    } else if let Some(row) = rows.iter().position(|row| row.iter().any(|number| number.is_infinite())) {
        return Err(format!("row {} has an infinite number", row + 1));
    }
    // Adding zero turns -0 into 0.
    let cell = |number: f64| if number.is_nan() { Cell::Missing } else { Cell::Number(number + 0.0) };
    Ok((0..width).map(|column| rows.iter().map(|row| cell(row[column])).collect()).collect())
}

impl Encoding {
    /// A row has the columns of the training table, without the label.
    pub fn apply_to_numbers(&self, rows: &[Vec<f64>]) -> Result<Encoded, String> {
        if rows.is_empty() {
            return Err("there are no rows".into());
        }
        let cells = columns(rows, self.columns - 1)?;
        let places =
            self.features.iter().map(|feature| feature.column - usize::from(self.label < feature.column));
        let columns: Vec<_> = places.map(|place| cells[place].as_slice()).collect();
        let mut patterns = Patterns::new(self.inputs());
        let mut unseen = 0;
        for row in 0..rows.len() {
            let (inputs, readings) = self.encode(&columns, row);
            unseen += readings.iter().filter(|&&reading| reading == Reading::Unseen).count();
            patterns.push(&inputs, 0);
        }
        Ok(Encoded { patterns, labelled: vec![false; rows.len()], classes: self.classes.clone(), unseen })
    }
}
