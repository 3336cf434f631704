//! Which column or attribute of a list holds the weights.

use super::cells::count_up;
use super::list::{List, WEIGHTS};
use crate::text::{Fault, Line, excerpt, looks_numeric, unquoted};

/// Names that mark a column as the weight only if no other column could be.
pub(super) const VALUES: &[&str] = &["value", "val"];

/// Where the weights of a list of edges or terms are.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WeightColumn {
    /// In the column, or the attribute of NetworkX, of this name.
    Named(String),
    /// Nowhere: every edge weighs 1.
    None,
}

/// The column that the user or the header calls the weight.
pub(super) fn named_column(list: &List, said: Option<&WeightColumn>) -> Result<Option<usize>, Fault> {
    match (said, list.header()) {
        (None, _) => Ok(list.column(WEIGHTS)),
        (Some(WeightColumn::Named(name)), Some(header)) => {
            let in_other_case = || header.iter().position(|cell| cell.to_lowercase() == name.to_lowercase());
            let column = header.iter().position(|cell| cell == name).or_else(in_other_case);
            column.map(Some).ok_or_else(|| {
                let names = excerpt(&header.join(", "));
                list.header_fault(format!("no column is called `{}`; the header has {names}", excerpt(name)))
            })
        }
        _ => Ok(None),
    }
}

/// The weight among the `others`, which are the columns beside the ends, where none is called so. A column of
/// numbers under a name is neither taken nor dropped without asking, unless the format `needs_weight`.
pub(super) fn unnamed_column(
    list: &List,
    others: &[usize],
    needs_weight: bool,
) -> Result<Option<usize>, Fault> {
    let Some(header) = list.header() else {
        return Ok(others.first().copied().filter(|_| others.len() == 1));
    };
    let could_weigh = |cell: &&str| is_number(cell) || cell.starts_with('{');
    let has_numbers =
        |&column: &usize| list.sample.iter().any(|row| row.get(column).is_some_and(could_weigh));
    let candidates: Vec<_> = others.iter().copied().filter(has_numbers).collect();
    // pandas numbers the columns that have no names, and attributes have names of their own.
    let is_nameless = |column: usize| {
        count_up(&header[list.named_columns()])
            || list.sample.iter().any(|row| row.get(column).is_some_and(|cell| cell.starts_with('{')))
    };
    match candidates[..] {
        [] => Ok(None),
        [only] if needs_weight || is_nameless(only) || list.column(VALUES) == Some(only) => Ok(Some(only)),
        _ => Err(list.header_fault(question(candidates.iter().map(|&column| header[column]), needs_weight))),
    }
}

/// Asks about rows whose attributes have numbers, where none is called `weight`. Returns a note on attributes that are
/// ignored.
pub(super) fn check_attributes<'a>(
    rows: impl Iterator<Item = Line<'a>> + Clone,
    said: Option<&WeightColumn>,
) -> Result<Option<String>, Fault> {
    let key = attribute_key(said);
    let all = rows.flat_map(|line| attributes(line.text).map(move |(name, value)| (line, name, value)));
    if !all.clone().any(|(_, name, _)| name == key) {
        match (said, all.clone().find(|(.., value)| is_number(value))) {
            (None, Some((line, name, _))) => return Err(line.fault(question([name].into_iter(), false))),
            (Some(WeightColumn::Named(_)), _) => {
                return Err(Fault::whole(format!(
                    "the file has no header, and no attribute `{}`",
                    excerpt(key)
                )));
            }
            _ => {}
        }
    }
    let other = all.clone().find(|(_, name, _)| *name != key);
    Ok(other
        .map(|(line, ..)| format!("attributes other than `{key}` are ignored, as on line {}", line.number)))
}

/// The weight in a cell: the cell itself, or one of its attributes if it holds some.
pub(super) fn in_cell<'a>(cell: &'a str, said: Option<&WeightColumn>) -> Option<&'a str> {
    match cell.starts_with('{') {
        true => attributes(cell).find(|(name, _)| *name == attribute_key(said)).map(|(_, value)| value),
        false => Some(cell),
    }
}

fn attribute_key(said: Option<&WeightColumn>) -> &str {
    if let Some(WeightColumn::Named(name)) = said { name } else { "weight" }
}

/// The names and values in NetworkX's `{'weight': 2, 'colour': 'red'}`, where NumPy's numbers read `np.float64(2.0)`.
fn attributes(text: &str) -> impl Iterator<Item = (&str, &str)> + Clone {
    let entries = text.split_once('{').into_iter().flat_map(|(_, inside)| inside.split([',', '}']));
    entries.filter_map(|entry| entry.split_once(':')).map(|(name, value)| {
        let wrapped = value.trim().strip_prefix("np.").and_then(|call| call.split_once('('));
        let value = wrapped.map_or(value.trim(), |(_, inside)| inside.trim_end_matches(')'));
        (name.trim_matches([' ', '\'', '"']), unquoted(value))
    })
}

/// A date or a time begins as a number does, but cannot be a weight.
pub(super) fn is_number(cell: &str) -> bool {
    let cell = cell.trim_start_matches(['$', '€', '£']);
    looks_numeric(cell) && !cell.contains([':', '/']) && cell.matches('-').count() < 2
        || cell.parse::<f64>().is_ok()
}

pub(super) fn question<'a>(names: impl Iterator<Item = &'a str>, needs_weight: bool) -> String {
    let names: Vec<_> = names.take(5).map(excerpt).collect();
    let choice = if let [only] = &names[..] { only } else { "NAME" };
    let choice = if choice.contains(' ') { format!("'{choice}'") } else { choice.into() };
    let otherwise = if needs_weight { "" } else { ", or ‹weight_column=none› if every edge weighs 1" };
    format!("is `{}` the weight? Say ‹weight_column={choice}›{otherwise}", names.join("` or `"))
}
