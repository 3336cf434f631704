//! Weighted MaxSAT. Each clause is a weight, its literals and a 0.
//!
//! The older dialect has a header `p wcnf variables clauses top`, and a weight of `top` or more is hard.
//! That of 2022 has no header, and `h` in place of the weight of a hard clause.

use super::Document;
use super::declared::{Declared, variables};
use crate::encodings::{Formula, MAX_TERMS, MAX_VARIABLES, Names, Problem};
use crate::text::{Fault, Line, ended_early, excerpt, lines};

/// Whether a line is the header, or a hard clause of the newer dialect.
pub(super) fn is_signature(line: Line) -> bool {
    let mut rest = line.fields().skip(1);
    match line.begins("p") {
        true => rest.next().is_some_and(|kind| kind.eq_ignore_ascii_case("wcnf")),
        false => {
            line.begins("h") && rest.clone().last() == Some("0") && rest.all(|it| it.parse::<i64>().is_ok())
        }
    }
}

/// A variable from 1 to `variables`, negative if it is negated, or the 0 that ends a clause.
pub(super) fn literal(line: &Line, field: &str, variables: usize) -> Result<i32, Fault> {
    match line.real(field, "literal")? {
        literal if literal.fract() == 0.0 && literal.abs() <= variables as f64 => Ok(literal as i32),
        _ => Err(line.fault(format!(
            "literal {} is out of range; the variables are 1 to {variables}",
            excerpt(field)
        ))),
    }
}

/// A weight, with its exact value if it is whole: near 2^63, the nearest `f64` of a soft weight may be `top`.
#[derive(Clone, Copy)]
struct Weight(f64, Option<u128>);

impl Weight {
    fn read(line: &Line, field: &str) -> Result<Self, Fault> {
        Ok(Self(line.real(field, "weight")?, field.parse().ok()))
    }

    fn reaches(self, top: Self) -> bool {
        self.1.zip(top.1).map_or(self.0 >= top.0, |(weight, top)| weight >= top)
    }
}

struct Header {
    variables: usize,
    clauses: Declared,
    top: Option<Weight>,
}

impl Header {
    fn read(line: &Line) -> Result<Self, Fault> {
        let fields: Vec<_> = line.fields().take(6).collect();
        if !(is_signature(*line) && matches!(fields.len(), 4 | 5)) {
            return Err(line
                .fault(format!("expected `p wcnf variables clauses top`, found `{}`", excerpt(line.text))));
        }
        let top = fields.get(4).map(|top| Weight::read(line, top)).transpose()?;
        if top.is_some_and(|top| top.0 < 0.0) {
            return Err(
                line.fault(format!("the weight of a hard clause is 0 or more, not {}", excerpt(fields[4])))
            );
        }
        Ok(Self {
            variables: variables(line, fields[2], "variables")?,
            clauses: Declared::new(line, fields[3], "clauses")?,
            top,
        })
    }
}

pub(super) fn parse(text: &str, penalty: Option<f64>) -> Result<Document, Fault> {
    let is_title = |line: &Line| line.is_prose() && !line.begins("p") && !line.begins("h");
    let is_comment = |line: &Line| line.fields().next().is_some_and(|field| field.starts_with(['c', 'C']));
    let mut lines = lines(text).skip_while(is_title).filter(|line| !is_comment(line)).peekable();
    let first = *lines.peek().ok_or_else(|| ended_early(text, "a clause"))?;
    let mut header = lines.next_if(|line| line.begins("p")).map(|line| Header::read(&line)).transpose()?;
    let (most, top) = header.as_ref().map_or((MAX_VARIABLES, None), |header| (header.variables, header.top));
    let mut literals = Vec::new();
    let mut weights = Vec::new();
    let mut open = false;
    let mut hard_lines = Vec::new();
    for line in lines {
        for field in line.fields() {
            if open {
                literals.push(literal(&line, field, most)?);
                open = literals.last() != Some(&0);
                continue;
            }
            header.iter_mut().try_for_each(|header| header.clauses.add(&line))?;
            if weights.len() == MAX_TERMS {
                return Err(line.fault(format!("the clauses are more than the limit of {MAX_TERMS}")));
            }
            let weight =
                (!field.eq_ignore_ascii_case("h")).then(|| Weight::read(&line, field)).transpose()?;
            let soft = weight.filter(|weight| top.is_none_or(|top| !weight.reaches(top)));
            weights.push(soft.map_or(f64::INFINITY, |weight| weight.0));
            hard_lines.extend(soft.is_none().then_some(line.number));
            open = true;
        }
        // With no count to check, a lost 0 would silently join two clauses.
        if open && header.is_none() {
            return Err(line.fault("without a header, a clause takes one line and ends with 0"));
        }
    }
    header.iter().try_for_each(|header| header.clauses.finish(text))?;
    literals.extend(open.then_some(0));
    let largest = || literals.iter().map(|literal| literal.unsigned_abs() as usize).max().unwrap_or(0).max(1);
    let count = header.map_or_else(largest, |header| header.variables);
    let formula = Formula::weighted(count, literals, weights, penalty).map_err(|cause| first.fault(cause))?;
    Ok(Document::new(Problem::Formula(formula.with_hard_lines(hard_lines)), Names::From(1)))
}
