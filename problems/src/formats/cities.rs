//! Lists of cities, with `x y`, or a latitude and a longitude, and perhaps a name on each row.

use super::Document;
use super::list::{COORDINATES, DEGREES, List};
use crate::encodings::{Label, MAX_CITIES, Names, Problem, Tour};
use crate::text::{Fault, Line, ended_early};
use lehr_model::distances::{Distances, Metric};
use std::collections::HashSet;

pub(super) fn parse(text: &str, penalty: Option<f64>) -> Result<Document, Fault> {
    let mut list = List::new(text);
    take_numbered_header(&mut list)?;
    let on_globe = list.columns(DEGREES).is_some();
    let first = list.lines().next().ok_or_else(|| ended_early(text, "a city `x y`"))?;
    let [x, y] = match (list.columns(COORDINATES), list.width) {
        (Some(columns), _) => columns,
        (_, 2) => [0, 1],
        // The name comes first or last. A number in its place could be a third coordinate.
        (_, 3) if !list.is_numeric(2) => [0, 1],
        (_, 3) if !list.is_numeric(0) || first_column_counts(&list) => [1, 2],
        (_, width) => return Err(first.unlike("x y` or `name x y", width > 2)),
    };
    if !on_globe
        && DEGREES.iter().any(|names| list.column(names).is_some_and(|found| [x, y].contains(&found)))
    {
        return Err(list.header_fault(
            "for places on the globe, call the columns `lat` and `lon`, and otherwise `x` and `y`",
        ));
    }
    if !on_globe && list.column(&["z"]).is_some() {
        return Err(first.fault(
            "the header names a third coordinate; cities lie in a plane, and for a QUBO say ‹format=matrix›",
        ));
    }
    let is_name =
        |column: &usize| ![x, y].contains(column) && (list.header().is_none() || !list.is_numeric(*column));
    let name =
        list.column(&["name", "city", "label", "id", "node"]).or_else(|| list.named_columns().find(is_name));
    let mut cities = Vec::new();
    let mut labels = Vec::new();
    for line in list.lines() {
        if cities.len() == MAX_CITIES {
            return Err(line.fault(format!("more cities than the limit of {MAX_CITIES}")));
        }
        let cells = list.row(&line, if name.is_some() { "name x y" } else { "x y" })?;
        if name.is_some_and(|name| ["total", "sum"].iter().any(|word| word.eq_ignore_ascii_case(cells[name])))
        {
            return Err(line.fault("this row seems to hold totals; remove it, or give the city another name"));
        }
        cities.push(match on_globe {
            true => [angle(&line, cells[x], "longitude", 360.0)?, angle(&line, cells[y], "latitude", 90.0)?],
            false => [line.real(cells[x], "x")?, line.real(cells[y], "y")?],
        });
        labels.extend(name.map(|name| Label::spelt(cells[name])));
    }
    let mut notes = list.notes(&[x, y].into_iter().chain(name).collect::<Vec<_>>());
    if labels.iter().collect::<HashSet<_>>().len() < labels.len() {
        notes.push("two cities have the same name, so all are numbered from 1".into());
        labels.clear();
    }
    let names = if labels.is_empty() { Names::From(1) } else { Names::Labels(labels) };
    let tour = Tour::new(
        Distances::Points(cities, if on_globe { Metric::Sphere } else { Metric::Euclidean }),
        penalty,
    );
    Ok(Document { notes, ..Document::new(Problem::Tour(tour), names) })
}

fn angle(line: &Line, cell: &str, what: &str, limit: f64) -> Result<f64, Fault> {
    match line.real(cell, what)? {
        degrees if degrees.abs() <= limit => Ok(degrees),
        degrees => Err(line.fault(format!("a {what} is from -{limit} to {limit} degrees, not {degrees}"))),
    }
}

pub(super) fn first_column_counts(list: &List) -> bool {
    super::cells::count_up(&list.sample.iter().filter_map(|row| row.first().copied()).collect::<Vec<_>>())
}

/// pandas calls two columns `0,1`, and writes its real numbers with a point. Above whole numbers, that line could be a
/// city too.
fn take_numbered_header(list: &mut List) -> Result<(), Fault> {
    let first =
        list.lines().next().filter(|line| list.header().is_none() && line.text.contains([',', ';', '\t']));
    let (Some(line), [names, rest @ ..]) = (first, &list.sample[..]) else { return Ok(()) };
    if *names != ["0", "1"] || rest.is_empty() {
        return Ok(());
    }
    if !rest.iter().flatten().all(|cell| cell.contains(['.', ',', 'e'])) {
        return Err(
            line.fault("this could be a header or a city; put the header `x,y` in its place, or above it")
        );
    }
    list.take_header();
    Ok(())
}
