//! A model as it is being read, with the line on which each of its parts stands.

use crate::encodings::{
    Constrained, Constraint, Culprit, Domain, Label, MAX_TERMS, MAX_VARIABLES, Model, Polynomial, Problem,
    Sense,
};
use crate::formats::{Document, ReadOptions};
use crate::text::{Fault, Line};
use lehr_model::energy::Bit;
use std::collections::HashMap;

#[derive(Default)]
pub struct Draft<'a> {
    /// Each with the last line that bounds or declares it, or else the first that names it.
    pub variables: Vec<(&'a str, usize)>,
    numbers: HashMap<&'a str, u32>,
    pub objective: Polynomial,
    pub constraints: Vec<Constraint>,
    constraint_lines: Vec<usize>,
    size: usize,
}

impl<'a> Draft<'a> {
    /// The number of a variable, which is new if this is its first mention.
    pub fn variable(&mut self, name: &'a str, line: Line) -> Result<Bit, Fault> {
        let number = *self.numbers.entry(name).or_insert(self.variables.len() as u32);
        if number as usize == MAX_VARIABLES {
            return Err(line.fault(format!("the variables are more than the limit of {MAX_VARIABLES}")));
        } else if number as usize == self.variables.len() {
            self.variables.push((name, line.number));
        }
        Ok(number.into())
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.numbers.get(name).map(|&number| number as usize)
    }

    pub fn labels(&self) -> Vec<Label> {
        self.variables.iter().map(|&(name, _)| name.to_owned().into()).collect()
    }

    /// Counts one more term or constraint against the limit.
    pub fn count(&mut self, line: Line) -> Result<(), Fault> {
        self.size += 1;
        match self.size > MAX_TERMS {
            true => Err(line.fault(format!("the terms are more than the limit of {MAX_TERMS}"))),
            false => Ok(()),
        }
    }

    /// One with no name is called after its line.
    pub fn constrain(
        &mut self,
        name: Option<&str>,
        line: Line,
        sum: Polynomial,
        bounds: [f64; 2],
    ) -> Result<(), Fault> {
        let name = name.map_or_else(|| format!("line {}", line.number), str::to_owned);
        self.constraints.push(Constraint { name, sum, bounds });
        self.constraint_lines.push(line.number);
        self.count(line)
    }

    pub fn finish(
        self,
        labels: Vec<Label>,
        domains: Vec<Domain>,
        sense: Sense,
        options: &ReadOptions,
    ) -> Result<Document, Fault> {
        if domains.is_empty() {
            return Err(Fault { line: Some(1), cause: "the model has no variables".into() });
        }
        let sense = options.sense.unwrap_or(sense);
        let model = Model { domains, sense, objective: self.objective, constraints: self.constraints };
        let (problem, names) = Constrained::new(model, labels, options.penalty).map_err(|refusal| Fault {
            line: match refusal.culprit {
                Culprit::Whole => None,
                Culprit::Constraint(number) => Some(self.constraint_lines[number]),
                Culprit::Variable(number) => self.variables.get(number).map(|variable| variable.1),
            },
            cause: refusal.cause,
        })?;
        Ok(Document::new(Problem::Constrained(problem), names))
    }
}
