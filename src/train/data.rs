//! What a net is to learn.

use crate::error::{Error, Result};
use crate::progress::Progress;
use lehr_learning::encoding::{Cutting, Encoding, Labelled};
use lehr_learning::patterns::Patterns;
use lehr_learning::table::{Table, Verdict, listed};
use lehr_learning::task::Task;
use lehr_problems::text::{Fault, excerpt, read_text};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// One of the built-in tasks, or a table whose rows have classes.
#[derive(Clone, Debug)]
pub struct Data(Source);

#[derive(Clone, Debug)]
enum Source {
    Task(Task),
    /// A table, and the file that it came from, if any.
    Table(Arc<Labelled>, Option<PathBuf>),
}

/// How to read a table. A column is a name or a number from 1.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TableOptions {
    /// The column of the classes; the last when left out.
    pub label: Option<String>,
    /// Columns that give no inputs.
    pub ignore: Vec<String>,
    /// Whether the first row names the columns; judged from the table when left out.
    pub header: Option<bool>,
    /// Whether spellings such as `Yes` and `yes` are one value; judged from each column when left out.
    pub spellings: Option<Spellings>,
}

/// What a difference in letter case means, or one in zeros, as between 3.1 and 3.10.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Spellings {
    /// Nothing: they are one class or category.
    Same,
    /// Each spelling is a class or a category of its own.
    Distinct,
}

impl Data {
    /// `xor`, `parity:N` or `clumps:N`.
    pub fn task(name: &str) -> Result<Self> {
        name.parse().map(|task| Self(Source::Task(task))).map_err(Error::input)
    }

    /// Reads a table whose cells are separated by commas, semicolons, tabs or spaces.
    pub fn read(path: impl AsRef<Path>, options: &TableOptions, progress: &dyn Progress) -> Result<Self> {
        let path = path.as_ref();
        progress.begin("reading", None);
        let TableOptions { label, ignore, header, spellings } = options;
        let verdict =
            spellings.map(|it| if it == Spellings::Same { Verdict::Same } else { Verdict::Distinct });
        let rows = Labelled::new(read_table(path)?, *header, label.as_deref(), ignore, verdict)
            .map_err(in_file(path))?;
        rows.table().notes(header.is_some()).chain(rows.notes()).for_each(|note| progress.note(note));
        if rows.unlabelled() > 0 {
            progress.note(&format!("rows without a label are left out: {}", rows.unlabelled()));
        }
        let lone: Vec<_> = rows.classes().into_iter().filter(|&(_, count)| count == 1).collect();
        if rows.classes().len() > 2 && !lone.is_empty() {
            let lone = listed(lone.iter().map(|(class, _)| format!("`{}`", excerpt(class))));
            progress
                .note(&format!("classes of only one row, which may be a misspelling or a header: {lone}"));
        }
        Ok(Self(Source::Table(rows.into(), Some(path.into()))))
    }

    /// Rows of numbers, in which NaN is a missing one. A row's target is the number of its class, from 0.
    /// `names` are those of the columns.
    pub fn of_numbers(
        rows: &[Vec<f64>],
        targets: &[usize],
        classes: Vec<String>,
        names: Option<Vec<String>>,
    ) -> Result<Self> {
        let rows = Labelled::of_numbers(rows, targets, classes, names).map_err(Error::input)?;
        Ok(Self(Source::Table(rows.into(), None)))
    }

    pub(super) fn classes(&self) -> usize {
        if let Source::Table(rows, _) = &self.0 { rows.classes().len() } else { 2 }
    }

    pub(super) fn built_in(&self) -> Option<Task> {
        if let Source::Task(task) = self.0 { Some(task) } else { None }
    }

    /// An encoding that is learnt from the chosen rows alone, and their patterns.
    pub(super) fn encode(
        &self,
        cutting: Cutting,
        chosen: impl Fn(usize) -> bool,
        progress: &dyn Progress,
    ) -> Result<(Encoding, Patterns)> {
        let encoding = match &self.0 {
            Source::Task(task) => Encoding::of_bits(task.inputs()),
            Source::Table(rows, path) => {
                let (encoding, identifiers) = rows.fit(cutting, &chosen).map_err(|fault| match path {
                    Some(path) => in_file(path)(fault),
                    None => Error::input(fault.cause),
                })?;
                for column in identifiers {
                    progress.note(&format!("{column} is left out: it has another text in most rows"));
                }
                encoding
            }
        };
        let patterns = self.patterns(&encoding, chosen);
        Ok((encoding, patterns))
    }

    pub(super) fn patterns(&self, encoding: &Encoding, chosen: impl Fn(usize) -> bool) -> Patterns {
        match &self.0 {
            Source::Task(task) => task.patterns().only(chosen),
            Source::Table(rows, _) => rows.patterns(encoding, chosen),
        }
    }
}

pub(super) fn read_table(path: &Path) -> Result<Table> {
    Table::parse(&read_text(path).map_err(Error::input)?).map_err(in_file(path))
}

pub(super) fn in_file(path: &Path) -> impl FnOnce(Fault) -> Error {
    move |fault| Error::input(fault.in_file(path))
}
