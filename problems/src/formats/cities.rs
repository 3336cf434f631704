//! Lists of cities, with `x y` and perhaps a name on each row.

use super::Document;
use super::list::{COORDINATES, List};
use crate::encodings::{Label, MAX_CITIES, Names, Problem, Tour};
use crate::text::{Fault, ended_early};
use std::collections::HashSet;

pub(super) fn parse(text: &str, penalty: Option<f64>) -> Result<Document, Fault> {
    let mut list = List::new(text);
    let doubt = numbered_header(&mut list);
    let first = list.lines().next().ok_or_else(|| ended_early(text, "a city `x y`"))?;
    let [x, y] = match (list.columns(COORDINATES), list.width) {
        (Some(columns), _) => columns,
        (_, 2) => [0, 1],
        // The name comes first or last. A number in its place could be a third coordinate.
        (_, 3) if !list.is_numeric(2) => [0, 1],
        (_, 3) if !list.is_numeric(0) || first_column_counts(&list) => [1, 2],
        (_, width) => return Err(first.unlike("x y` or `name x y", width > 2)),
    };
    if list.column(&["z"]).is_some() {
        return Err(first.fault(
            "the header names a third coordinate; cities lie in a plane, and for a QUBO say --format matrix",
        ));
    }
    let is_name =
        |column: &usize| ![x, y].contains(column) && (list.header().is_none() || !list.is_numeric(*column));
    let name =
        list.column(&["name", "city", "label", "id", "node"]).or_else(|| list.named_columns().find(is_name));
    let (mut cities, mut labels) = (Vec::new(), Vec::new());
    for line in list.lines() {
        if cities.len() == MAX_CITIES {
            return Err(line.fault(format!("more cities than the limit of {MAX_CITIES}")));
        }
        let cells = list.row(&line, if name.is_some() { "name x y" } else { "x y" })?;
        if name.is_some_and(|name| ["total", "sum"].iter().any(|word| word.eq_ignore_ascii_case(cells[name])))
        {
            return Err(line.fault("this row seems to hold totals; remove it, or give the city another name"));
        }
        cities.push([line.real(cells[x], "x")?, line.real(cells[y], "y")?]);
        labels.extend(name.map(|name| Label::spelt(cells[name])));
    }
    let mut notes = list.notes(&[x, y].into_iter().chain(name).collect::<Vec<_>>());
    notes.extend(doubt);
    if list.column(&["lat", "latitude"]).is_some() {
        notes.push("latitude and longitude are taken for a plane; TSPLIB's GEO measures on the globe".into());
    }
    if labels.iter().collect::<HashSet<_>>().len() < labels.len() {
        notes.push("two cities have the same name, so all are numbered from 1".into());
        labels.clear();
    }
    let names = if labels.is_empty() { Names::From(1) } else { Names::Labels(labels) };
    Ok(Document { notes, ..Document::new(Problem::Tour(Tour::euclidean(cities, penalty)), names) })
}

pub(super) fn first_column_counts(list: &List) -> bool {
    super::cells::count_up(&list.sample.iter().filter_map(|row| row.first().copied()).collect::<Vec<_>>())
}

/// pandas calls two columns `0,1`, and writes its real numbers with a point. Returns a note if that leaves doubt.
fn numbered_header(list: &mut List) -> Option<String> {
    let line = list.lines().next().filter(|_| list.header().is_none())?;
    let (_, rest) =
        list.sample.split_first().filter(|(first, rest)| **first == ["0", "1"] && !rest.is_empty())?;
    if rest.iter().flatten().all(|cell| cell.contains(['.', ',', 'e'])) {
        list.take_header();
        return None;
    }
    Some(format!(
        "line {} is read as a city, but `0,1` may be a header; if it is one, put # before it",
        line.number
    ))
}
