//! A trained net that can be saved, drawn and applied.

use super::data::{in_file, read_table};
use super::{Net, export};
use crate::error::{Error, Result};
use crate::output::{RESULT_VERSION, write_atomically};
use crate::progress::Progress;
use lehr_learning::confusion::Confusion;
use lehr_learning::drawing;
use lehr_learning::encoding::{Encoded, Encoding};
use lehr_learning::patterns::Patterns;
use lehr_learning::saved::SavedNet;
use lehr_problems::text::read_text;
use serde::Serialize;
use std::path::Path;

/// A net, with the way in which the columns of a table become its inputs.
#[derive(Clone, Debug)]
pub struct Classifier(pub(super) SavedNet);

/// The outcome of [`Classifier::predict`]. It serialises as `lehr predict --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Predictions {
    format_version: u32,
    /// A label a row, as the data spells it.
    pub predictions: Vec<String>,
    /// The share of the labelled rows that are right, from 0 to 1.
    pub accuracy: Option<f64>,
    /// The label of every class, in the order of their numbers.
    pub classes: Vec<String>,
    /// The number of labelled rows by their true class, and then by the answer.
    pub confusion: Option<Vec<Vec<usize>>>,
    /// The share of each class's rows that are right, if it has any.
    pub class_accuracy: Vec<Option<f64>>,
    /// The cells whose category training never saw. They count as missing.
    pub unseen: usize,
    #[serde(skip)]
    saved: SavedNet,
    #[serde(skip)]
    rows: Patterns,
}

impl Classifier {
    /// Reads a file that [`Self::save`] wrote.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        SavedNet::parse(&read_text(path).map_err(Error::input)?).map(Self).map_err(Error::at(path))
    }

    /// Writes it as JSON. A reader sees the earlier file or this one, and never a part.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        release_net(path.as_ref());
        write_atomically(path.as_ref(), &self.0.to_json())
    }

    /// Reads the text of a saved net.
    pub fn from_json(text: &str) -> Result<Self> {
        SavedNet::parse(text).map(Self).map_err(Error::input)
    }

    /// The text that [`Self::save`] writes.
    pub fn to_json(&self) -> String {
        self.0.to_json()
    }

    /// Its weights and thresholds.
    pub fn net(&self) -> &Net {
        &self.0.net
    }

    /// A drawing of the net, as one `svg` element.
    pub fn svg(&self) -> String {
        drawing::svg(&self.0)
    }

    /// Writes the drawing to a file.
    pub fn draw(&self, path: impl AsRef<Path>) -> Result<()> {
        write_atomically(path.as_ref(), &self.svg())
    }

    /// Classifies each row of a table, which may have labels or not. `header` overrides the guess whether it has one.
    pub fn predict(
        &self,
        path: impl AsRef<Path>,
        header: Option<bool>,
        progress: &dyn Progress,
    ) -> Result<Predictions> {
        Ok(self.answer(encode(&self.0.encoding, path.as_ref(), header, progress)?))
    }

    /// Classifies rows that have the columns of the training table without its label. NaN is a missing number.
    pub fn predict_numbers(&self, rows: &[Vec<f64>]) -> Result<Predictions> {
        Ok(self.answer(self.0.encoding.apply_to_numbers(rows).map_err(Error::input)?))
    }

    fn answer(&self, rows: Encoded) -> Predictions {
        let label = |(inputs, _)| rows.classes[self.net().class(inputs)].clone();
        let mut saved = self.0.clone();
        let confusion = confusion(self.net(), &rows);
        saved.encoding.classes.clone_from(&rows.classes);
        Predictions {
            format_version: RESULT_VERSION,
            predictions: rows.patterns.iter().map(label).collect(),
            accuracy: confusion.accuracy(),
            classes: rows.classes,
            class_accuracy: confusion.class_accuracy(),
            confusion: confusion.accuracy().and(Some(confusion.0)),
            unseen: rows.unseen,
            saved,
            rows: rows.patterns,
        }
    }
}

impl Predictions {
    /// For each row, the [sums](Net::sums) that decided its class.
    pub fn sums(&self) -> Vec<Vec<i32>> {
        self.rows.iter().map(|(inputs, _)| self.saved.net.sums(inputs)).collect()
    }

    /// Writes the net as Verilog, with its drawing and a test bench of these rows.
    pub fn export(&self, dir: impl AsRef<Path>, progress: &dyn Progress) -> Result<()> {
        export::write(&self.saved, std::slice::from_ref(&self.rows), dir.as_ref(), progress)
    }
}

/// A program may read a net, train a better one, and save that in its place.
pub(super) fn release_net(path: &Path) {
    let is_net = || std::fs::read_to_string(path).is_ok_and(|text| SavedNet::parse(&text).is_ok());
    if lehr_files::refuse_input(path).is_err() && is_net() {
        lehr_files::release(path);
    }
}

pub(super) fn encode(
    encoding: &Encoding,
    path: &Path,
    header: Option<bool>,
    progress: &dyn Progress,
) -> Result<Encoded> {
    progress.begin("reading", None);
    let table = read_table(path)?;
    let note = |note: &str| progress.note(&format!("{}: {note}", path.display()));
    table.notes(true).for_each(|text| note(text));
    let height = table.height();
    let rows = encoding.apply(table, header).map_err(in_file(path))?;
    // A header with the net's own names is no guess.
    if header.is_none() && encoding.names.is_none() && rows.labelled.len() < height {
        note("the first row is taken for a header; if it is data, say ‹header=false›");
    }
    if rows.unseen > 0 {
        let path = path.display();
        let unseen = rows.unseen;
        progress
            .note(&format!("{path}: cells whose category was unseen in training count as missing: {unseen}"));
    }
    Ok(rows)
}

/// The confusion matrix of the rows that have labels.
pub(super) fn confusion(net: &Net, rows: &Encoded) -> Confusion {
    Confusion::new(rows.classes.len()).with(net, &rows.patterns.only(|row| rows.labelled[row]))
}
