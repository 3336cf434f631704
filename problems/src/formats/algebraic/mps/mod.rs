//! MPS, fixed and free. Where solvers differ, this follows HiGHS.

mod records;

use super::HEAD_LINES;
use super::domains::{Declaration, INFINITE};
use super::draft::Draft;
use crate::encodings::{Polynomial, Sense, decimal_sum};
use crate::formats::{Document, ReadOptions};
use crate::text::{Fault, Line, all_lines, ended_early, excerpt, title_note, unquoted};
use lehr_model::energy::Bit;
use records::{Layout, Section, heading, records, words};
use std::collections::{HashMap, HashSet};

/// Whether `ROWS` stands above a row.
pub fn has_signature(text: &str) -> bool {
    let is_rows = |line: &Line| heading(line, None).is_some_and(|it| it.0 == Section::Rows);
    let head = records(text).take(HEAD_LINES).take_while(|line| line.is_prose());
    let row = head.skip_while(|line| !is_rows(line)).nth(1);
    row.and_then(|line| words(line.text).next())
        .is_some_and(|kind| kind.len() == 1 && "NLGEnlge".contains(kind))
}

pub fn parse(text: &str, options: &ReadOptions) -> Result<Document, Fault> {
    // Only names with spaces need the fixed layout. The reading that gets further knows the true fault.
    let parser = Parser::read(text, Layout::Free).or_else(|free| {
        Parser::read(text, Layout::Fixed).map_err(|fixed| if fixed.line > free.line { fixed } else { free })
    })?;
    parser.finish(text, options)
}

struct Row<'a> {
    name: &'a str,
    line: Line<'a>,
    /// `N`, `L`, `G` or `E`.
    kind: u8,
    sum: Polynomial,
    right_side: Option<f64>,
    range: Option<f64>,
}

impl Row<'_> {
    fn bounds(&self) -> [f64; 2] {
        let side = self.right_side.unwrap_or(0.0);
        let width = self.range.map(f64::abs).or((self.kind == b'E').then_some(0.0));
        let end = |sign: f64| width.map_or(sign * f64::INFINITY, |width| decimal_sum(side, sign * width));
        let reaches_down = self.kind == b'L' || (self.kind == b'E' && self.range < Some(0.0));
        if reaches_down { [end(-1.0), side] } else { [side, end(1.0)] }
    }
}

#[derive(Default)]
struct Parser<'a> {
    draft: Draft<'a>,
    declarations: Vec<Declaration>,
    rows: Vec<Row<'a>>,
    row_numbers: HashMap<&'a str, usize>,
    /// The row and the column of each entry so far.
    entries: HashSet<(usize, u32)>,
    sense: Option<Sense>,
    objective_name: Option<&'a str>,
    /// The row that the present section of products belongs to, unless that is the objective.
    quadratic_row: Option<usize>,
    is_between_markers: bool,
    /// The columns between markers that no bound has named.
    unbounded: HashSet<usize>,
}

impl<'a> Parser<'a> {
    fn read(text: &'a str, layout: Layout) -> Result<Self, Fault> {
        let mut parser = Self::default();
        let mut within = None;
        for line in records(text) {
            if let Some((section, rest)) = heading(&line, within) {
                within = Some(section);
                match section {
                    Section::End => return Ok(parser),
                    Section::Sense | Section::ObjectiveName if !rest.is_empty() => {
                        parser.record(section, line, &[rest])?
                    }
                    Section::Triangle | Section::Square | Section::RowSquare => {
                        parser.quadratic_row =
                            (!rest.is_empty()).then(|| parser.row(&line, rest)).transpose()?;
                    }
                    _ => {}
                }
            } else if let Some(section) = within {
                parser.record(section, line, &layout.fields(line.text))?;
            }
        }
        Err(ended_early(
            text,
            if within.is_some() { "`ENDATA`, so it may have been cut short" } else { "`ROWS`" },
        ))
    }

    fn record(&mut self, section: Section, line: Line<'a>, fields: &[&'a str]) -> Result<(), Fault> {
        let unlike =
            |shape: &str| line.fault(format!("expected `{shape}`, found `{}`", excerpt(&fields.join(" "))));
        match (section, fields) {
            (Section::Name | Section::End, _) => return Err(unlike("ROWS")),
            (Section::Sense, _) => {
                self.sense = Some(sense_named(&fields.concat()).ok_or_else(|| unlike("MIN` or `MAX"))?)
            }
            (Section::ObjectiveName, &[name]) => self.objective_name = Some(name),
            (Section::ObjectiveName, _) => return Err(unlike("row")),
            (Section::Rows, &[kind, name]) => self.add_row(line, kind, name)?,
            (Section::Rows, [kind, _, _, _, _, _]) if *kind == "N" => {
                return Err(line.fault("several objectives are not supported"));
            }
            (Section::Rows, _) => return Err(unlike("type row")),
            (Section::Columns, &[_, marker, kind])
                if unquoted(marker).eq_ignore_ascii_case("MARKER")
                    && !self.row_numbers.contains_key(marker) =>
            {
                self.is_between_markers = match unquoted(kind).to_ascii_uppercase().as_str() {
                    "INTORG" => true,
                    "INTEND" => false,
                    _ => return Err(unlike("name 'MARKER' 'INTORG'` or `'INTEND'")),
                };
            }
            (Section::Columns, [column, pairs @ ..]) if matches!(pairs.len(), 2 | 4) => {
                self.add_entries(line, column, pairs)?
            }
            (Section::Columns, _) => return Err(unlike("column row value")),
            (Section::RightSides | Section::Ranges, _) if (2..=5).contains(&fields.len()) => {
                // The name of the set may be left out.
                for pair in fields[fields.len() % 2..].chunks(2) {
                    let row = self.row(&line, pair[0])?;
                    let Row { right_side, range, .. } = &mut self.rows[row];
                    let slot = if section == Section::Ranges { range } else { right_side };
                    set_once(slot, limit(&line, pair[1])?, &line, pair[0])?;
                }
            }
            (Section::RightSides | Section::Ranges, _) => return Err(unlike("set row value")),
            (Section::Bounds, [kind, rest @ ..]) if (1..=3).contains(&rest.len()) => {
                self.add_bound(line, kind, rest)?
            }
            (Section::Bounds, _) => return Err(unlike("type set column value")),
            (Section::Unsupported(things), _) => {
                return Err(line.fault(format!("`{}`: {things} are not supported", excerpt(line.text))));
            }
            (_, &[one, other, value]) => {
                let factors =
                    [self.column(&line, one)?, self.column(&line, other)?].map(|it| Bit::from(it as u32));
                let is_halved = section == Section::Square || (section == Section::Triangle && one == other);
                let sum = self.quadratic_row.map_or(&mut self.draft.objective, |row| &mut self.rows[row].sum);
                sum.add(number(&line, value)? * if is_halved { 0.5 } else { 1.0 }, factors);
                self.draft.count(line)?;
            }
            _ => return Err(unlike("column column value")),
        }
        Ok(())
    }

    fn add_row(&mut self, line: Line<'a>, kind: &str, name: &'a str) -> Result<(), Fault> {
        let [kind @ (b'N' | b'L' | b'G' | b'E')] = *kind.to_ascii_uppercase().as_bytes() else {
            return Err(line.fault(format!("a row's type is N, L, G or E, not `{}`", excerpt(kind))));
        };
        if let Some(earlier) = self.row_numbers.insert(name, self.rows.len()) {
            let earlier = self.rows[earlier].line.number;
            return Err(line.fault(format!("line {earlier} has a row `{}` already", excerpt(name))));
        }
        self.rows.push(Row { name, line, kind, sum: Polynomial::default(), right_side: None, range: None });
        self.draft.count(line)
    }

    fn add_entries(&mut self, line: Line<'a>, column: &'a str, pairs: &[&str]) -> Result<(), Fault> {
        let variable = self.draft.variable(column, line)?;
        if variable.unit as usize == self.declarations.len() {
            self.unbounded.extend(self.is_between_markers.then_some(self.declarations.len()));
            self.declarations
                .push(Declaration { integer: self.is_between_markers, ..Declaration::default() });
        }
        for pair in pairs.chunks(2) {
            let row = self.row(&line, pair[0])?;
            if !self.entries.insert((row, variable.unit)) {
                let [column, row] = [column, pair[0]].map(excerpt);
                return Err(line.fault(format!("column `{column}` has an entry in row `{row}` already")));
            }
            self.rows[row].sum.add(number(&line, pair[1])?, [variable]);
            self.draft.count(line)?;
        }
        Ok(())
    }

    /// The `fields` are the name of the set, which may be left out, the column, and for most kinds a value.
    fn add_bound(&mut self, line: Line, kind: &str, fields: &[&str]) -> Result<(), Fault> {
        let kind = kind.to_ascii_uppercase();
        let needs_value = !matches!(&*kind, "FR" | "MI" | "PL" | "BV");
        let (name, value) = match *fields {
            [_, name, value] => (name, value),
            [_, name] if !needs_value && self.draft.find(name).is_some() => (name, ""),
            [set, name] if self.draft.find(set).is_none() && self.draft.find(name).is_some() => (name, ""),
            [name, value] => (name, value),
            _ => (fields[0], ""),
        };
        let variable = self.column(&line, name)?;
        let value = needs_value.then(|| limit(&line, value)).transpose()?;
        let bounds = match &*kind {
            "LO" | "LI" => [value, None],
            "UP" | "UI" => [None, value],
            "FX" => [value; 2],
            "MI" => [Some(f64::NEG_INFINITY), None],
            "PL" => [None, Some(f64::INFINITY)],
            "FR" => [Some(f64::NEG_INFINITY), Some(f64::INFINITY)],
            "BV" => [None; 2],
            "SC" | "SI" => {
                return Err(
                    line.fault(format!("`{}`: semi-continuous variables are not supported", excerpt(name)))
                );
            }
            _ => {
                let kinds = "UP, LO, FX, FR, MI, PL, BV, LI or UI";
                return Err(line.fault(format!("a bound's type is {kinds}, not `{}`", excerpt(&kind))));
            }
        };
        let declaration = &mut self.declarations[variable];
        declaration.binary |= kind == "BV";
        declaration.integer |= matches!(&*kind, "LI" | "UI");
        for (slot, bound) in declaration.bounds.iter_mut().zip(bounds) {
            bound.map_or(Ok(()), |bound| set_once(slot, bound, &line, name))?;
        }
        self.unbounded.remove(&variable);
        self.draft.variables[variable].1 = line.number;
        Ok(())
    }

    fn row(&self, line: &Line, name: &str) -> Result<usize, Fault> {
        self.row_numbers
            .get(name)
            .copied()
            .ok_or_else(|| line.fault(format!("ROWS has no `{}`", excerpt(name))))
    }

    fn column(&self, line: &Line, name: &str) -> Result<usize, Fault> {
        self.draft.find(name).ok_or_else(|| line.fault(format!("COLUMNS has no `{}`", excerpt(name))))
    }

    fn finish(mut self, text: &str, options: &ReadOptions) -> Result<Document, Fault> {
        let mut notes =
            Vec::from_iter(title_note(records(text).take_while(|line| heading(line, None).is_none())));
        let is_objective =
            |row: &Row| row.kind == b'N' && self.objective_name.is_none_or(|name| name == row.name);
        let objective = self.rows.iter().position(is_objective);
        if let (Some(name), None) = (self.objective_name, objective) {
            return Err(Fault::whole(format!(
                "OBJNAME names `{}`, which is no row of type N",
                excerpt(name)
            )));
        }
        for (number, row) in self.rows.into_iter().enumerate() {
            if Some(number) == objective {
                row.sum
                    .terms()
                    .for_each(|(weight, factors)| self.draft.objective.add(weight, factors.iter().copied()));
                self.draft.objective.add(-row.right_side.unwrap_or(0.0), []);
                if row.right_side.is_some_and(f64::is_infinite) {
                    return Err(row.line.fault("the constant of this objective is infinite"));
                }
            } else if row.kind != b'N' {
                let bounds = row.bounds();
                if bounds.iter().any(|bound| bound.is_nan()) {
                    return Err(row.line.fault("this row's right side and its range are both infinite"));
                }
                self.draft.constrain(Some(row.name), row.line, row.sum, bounds)?;
            } else if !notes.iter().any(|note| note.contains("type N")) {
                notes.push(format!(
                    "only one row of type N is the objective, so `{}` is ignored",
                    excerpt(row.name)
                ));
            }
        }
        let name = |variable: usize| excerpt(self.draft.variables[variable].0);
        self.unbounded.iter().for_each(|&variable| self.declarations[variable].binary = true);
        notes.extend(self.unbounded.iter().min().map(|&variable| {
            format!(
                "an integer column with no bound, such as `{}`, is 0 or 1; a `PL` bound lifts that",
                name(variable)
            )
        }));
        let is_negative = |it: &Declaration| matches!(it.bounds, [None, Some(most)] if most < 0.0);
        notes.extend(self.declarations.iter().position(is_negative).map(|variable| {
            format!(
                "a column with only a negative upper bound, such as `{}`, has no lower bound",
                name(variable)
            )
        }));
        self.declarations
            .iter_mut()
            .filter(|it| is_negative(it))
            .for_each(|it| it.bounds[0] = Some(f64::NEG_INFINITY));
        let commented = commented_sense(text).filter(|_| self.sense.or(options.sense).is_none());
        if commented == Some(Sense::Max) {
            notes.push("the objective is maximised, as PuLP's comment `*SENSE:Maximize` says".into());
        }
        let domains = self.declarations.into_iter().map(Declaration::domain).collect();
        let labels = self.draft.labels();
        let sense = self.sense.or(commented).unwrap_or(Sense::Min);
        Ok(Document { notes, ..self.draft.finish(labels, domains, sense, options)? })
    }
}

fn sense_named(word: &str) -> Option<Sense> {
    match word.trim().to_ascii_lowercase().as_str() {
        "min" | "minimize" | "minimise" => Some(Sense::Min),
        "max" | "maximize" | "maximise" => Some(Sense::Max),
        _ => None,
    }
}

/// PuLP writes the sense as a comment alone.
fn commented_sense(text: &str) -> Option<Sense> {
    all_lines(text).take(HEAD_LINES).find_map(|line| {
        let (key, value) = line.text.trim_start().strip_prefix('*')?.split_once(':')?;
        sense_named(value).filter(|_| key.trim().eq_ignore_ascii_case("sense"))
    })
}

/// Fortran writes its exponents with a D.
fn number(line: &Line, field: &str) -> Result<f64, Fault> {
    line.real(field, "the value")
        .or_else(|fault| line.real(&field.replace(['D', 'd'], "e"), "").map_err(|_| fault))
}

/// A number that may stand for infinity.
fn limit(line: &Line, field: &str) -> Result<f64, Fault> {
    let large = field.parse().ok().filter(|value: &f64| value.abs() >= INFINITE);
    large.map_or_else(|| number(line, field), |value| Ok(f64::INFINITY.copysign(value)))
}

fn set_once(slot: &mut Option<f64>, value: f64, line: &Line, name: &str) -> Result<(), Fault> {
    match slot.replace(value) {
        Some(other) if other != value => {
            Err(line.fault(format!("an earlier line gives `{}` the value {other:e} here", excerpt(name))))
        }
        _ => Ok(()),
    }
}
