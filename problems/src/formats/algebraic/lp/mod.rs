//! CPLEX's LP format, as CPLEX, Gurobi, dimod and the modelling languages write it.

mod sections;

use super::HEAD_LINES;
use super::domains::{Declaration, INFINITE};
use super::draft::Draft;
use super::tokens::{Kind, Reader, Token, bounds, tokens};
use crate::encodings::Polynomial;
use crate::formats::rescaling::Rescaling;
use crate::formats::{Document, Format, ReadOptions};
use crate::text::{Fault, Line, all_lines, ended_early, excerpt};
use lehr_model::energy::Bit;
use sections::Section;
use std::cmp::Ordering;

/// Whether an objective comes before any line of numbers, and another section after it.
pub fn has_signature(text: &str) -> bool {
    let in_words = |line: &Line| line.is_prose() || line.fields().next().is_none();
    let opens = all_lines(text)
        .take(HEAD_LINES)
        .take_while(in_words)
        .any(|line| sections::lines(line.text).next().is_some());
    opens && sections::lines(text).filter(|line| line.0.is_some()).nth(1).is_some()
}

pub fn parse(text: &str, options: &ReadOptions) -> Result<Document, Fault> {
    let mut lines = sections::lines(text).peekable();
    let Some(&(Some(Section::Objective(sense)), _)) = lines.peek() else {
        return Err(ended_early(text, "`Minimize` or `Maximize`"));
    };
    let mut draft = Draft::default();
    let mut domains = Vec::new();
    let mut ended = false;
    while let Some((Some(section), opening)) = lines.next() {
        ended = section == Section::End;
        if ended {
            break;
        }
        let body = std::iter::from_fn(|| lines.next_if(|line| line.0.is_none()).map(|line| line.1));
        let reader = Reader::new([opening].into_iter().chain(body).flat_map(|line| tokens(line, "")));
        Parser { reader, draft: &mut draft, domains: &mut domains }.section(section)?;
    }
    domains.resize(draft.variables.len(), Declaration::default());
    let domains = domains.into_iter().map(Declaration::domain).collect();
    let labels = draft.labels();
    let sense = Rescaling::read(text, Format::Lp)?.apply_to_polynomial(&mut draft.objective, sense)?;
    let mut document = draft.finish(labels, domains, sense, options)?;
    document.notes.extend((!ended).then(|| "the file has no `End`, so it may have been cut short".into()));
    Ok(document)
}

struct Parser<'a, 'b, I: Iterator<Item = Token<'a>>> {
    reader: Reader<'a, I>,
    draft: &'b mut Draft<'a>,
    domains: &'b mut Vec<Declaration>,
}

impl<'a, I: Iterator<Item = Token<'a>>> Parser<'a, '_, I> {
    fn section(&mut self, section: Section) -> Result<(), Fault> {
        while let Some(first) = self.reader.peek() {
            match section {
                Section::Objective(_) => self.objective(first)?,
                Section::Constraints => self.constraint(first.line)?,
                Section::Bounds => self.bound()?,
                Section::Binaries => self.domain()?.binary = true,
                Section::Integers => self.domain()?.integer = true,
                Section::Unsupported(things) => {
                    return Err(first
                        .line
                        .fault(format!("`{}`: {things} are not supported", excerpt(first.text))));
                }
                Section::End => break,
            }
        }
        Ok(())
    }

    fn objective(&mut self, first: Token) -> Result<(), Fault> {
        if first.line.text.trim().eq_ignore_ascii_case("multi-objectives") {
            return Err(first.line.fault("several objectives are not supported"));
        }
        self.reader.take(Kind::Label);
        self.draft.objective = self.sum()?;
        self.reader.peek().map_or(Ok(()), |next| Err(next.unexpected("`+`, `-` or `Subject To`")))
    }

    /// `sum <= 3`, or the range `1 <= sum <= 3`.
    fn constraint(&mut self, line: Line) -> Result<(), Fault> {
        let name = self.reader.take(Kind::Label).map(|label| label.text);
        let mut sum = self.sum()?;
        let mut order = self.comparison("`+`, `-` or a comparison")?;
        let mut left = [f64::NEG_INFINITY, f64::INFINITY];
        let compares = |token: &Token| matches!(token.kind, Kind::Comparison(_));
        let is_constant = sum.terms().len() == 1 && sum.terms().all(|term| term.1.is_empty());
        if is_constant
            && self.reader.peek().is_some_and(|next| tokens(next.line, "").filter(compares).count() == 2)
        {
            left = bounds(order.reverse(), sum.at(&[]));
            sum = self.sum()?;
            order = self.comparison("`+`, `-` or a comparison")?;
        }
        let right = bounds(order, self.value()?);
        let last_line = self.reader.line;
        match self.reader.peek().filter(|next| next.line.number == last_line && next.kind != Kind::Label) {
            Some(next) if next.text == "->" => {
                let name = name.map_or(String::new(), |name| format!("`{}`: ", excerpt(name)));
                Err(line.fault(format!("{name}indicator constraints are not supported")))
            }
            Some(next) => {
                Err(next.unexpected("the end of the line, since only a number may follow the comparison"))
            }
            None => self.draft.constrain(name, line, sum, [left[0].max(right[0]), left[1].min(right[1])]),
        }
    }

    /// `1 <= x <= 3`, either half of that, `x = 2` or `x free`.
    fn bound(&mut self) -> Result<(), Fault> {
        let mut sides = Vec::new();
        if self.reader.peek().is_some_and(|first| first.kind != Kind::Name || is_infinity(&first)) {
            let value = self.value()?;
            sides.push((self.comparison("a comparison")?.reverse(), value));
        }
        let variable = self.declared()?;
        if self.reader.take_if(|token| sides.is_empty() && token.text.eq_ignore_ascii_case("free")).is_some()
        {
            sides = vec![(Ordering::Greater, f64::NEG_INFINITY), (Ordering::Less, f64::INFINITY)];
        } else if let Some(order) = self.reader.comparison() {
            sides.push((order, self.value()?));
        } else if sides.is_empty() {
            return Err(self.reader.expected("a comparison or `free`"));
        }
        let [least, most] = &mut self.domains[variable].bounds;
        for (order, value) in sides {
            *least = if order.is_ge() { Some(value) } else { *least };
            *most = if order.is_le() { Some(value) } else { *most };
        }
        Ok(())
    }

    fn domain(&mut self) -> Result<&mut Declaration, Fault> {
        self.declared().map(|variable| &mut self.domains[variable])
    }

    /// Reads a variable whose domain this line speaks of.
    fn declared(&mut self) -> Result<usize, Fault> {
        let variable = self.variable()?.unit as usize;
        self.domains.resize(self.draft.variables.len(), Declaration::default());
        self.draft.variables[variable].1 = self.reader.line;
        Ok(variable)
    }

    fn variable(&mut self) -> Result<Bit, Fault> {
        let name = self.reader.take(Kind::Name).ok_or_else(|| self.reader.expected("a variable"))?;
        self.draft.variable(name.text, name.line)
    }

    fn comparison(&mut self, wanted: &str) -> Result<Ordering, Fault> {
        self.reader.comparison().ok_or_else(|| self.reader.expected(wanted))
    }

    fn value(&mut self) -> Result<f64, Fault> {
        let sign = self.reader.sign().unwrap_or(1.0);
        let size = self.reader.number()?.or_else(|| self.reader.take_if(is_infinity).map(|_| INFINITE));
        let size = size.ok_or_else(|| self.reader.expected("a number"))?;
        Ok(sign * if size >= INFINITE { f64::INFINITY } else { size })
    }

    /// Terms with signs between them, where `[ ... ]` holds quadratic ones and may be divided.
    fn sum(&mut self) -> Result<Polynomial, Fault> {
        let mut sum = Polynomial::default();
        while let Some(sign) = self.next_sign(&sum) {
            if !self.reader.take_mark("[") {
                self.term(sign, &mut sum)?;
                continue;
            }
            let mut inner = Polynomial::default();
            while let Some(inner_sign) = self.next_sign(&inner) {
                self.term(sign * inner_sign, &mut inner)?;
            }
            if !self.reader.take_mark("]") {
                return Err(self.reader.expected("`+`, `-` or `]`"));
            }
            let divided = self.reader.take_mark("/");
            if divided && self.reader.take_if(|token| token.text.parse() == Ok(2.0)).is_none() {
                return Err(self.reader.expected("2"));
            }
            let share = if divided { 0.5 } else { 1.0 };
            inner
                .terms()
                .for_each(|(coefficient, factors)| sum.add(share * coefficient, factors.iter().copied()));
        }
        Ok(sum)
    }

    /// The sign of the next term, if there is one. Only the first may go without.
    fn next_sign(&mut self, so_far: &Polynomial) -> Option<f64> {
        let begins_term = |token: Token| matches!(token.kind, Kind::Name | Kind::Number) || token.text == "[";
        self.reader
            .sign()
            .or_else(|| (so_far.terms().len() == 0 && begins_term(self.reader.peek()?)).then_some(1.0))
    }

    /// `3`, `3 x`, `3 x * y` or `3 x ^ 2`, where the number may be left out.
    fn term(&mut self, sign: f64, sum: &mut Polynomial) -> Result<(), Fault> {
        let first = self.reader.peek().ok_or_else(|| self.reader.expected("a term"))?;
        let number = self.reader.number()?;
        let mut factors = Vec::new();
        if number.is_none() || self.reader.peek().is_some_and(|next| next.kind == Kind::Name) {
            factors.push(self.variable()?);
        }
        while self.reader.take_mark("*") {
            factors.push(self.variable()?);
        }
        if !factors.is_empty() && self.reader.take_mark("^") {
            self.reader.take_if(|token| token.text == "2").ok_or_else(|| self.reader.expected("2"))?;
            factors.push(factors[factors.len() - 1]);
        }
        sum.add(sign * number.unwrap_or(1.0), factors);
        self.draft.count(first.line)
    }
}

fn is_infinity(token: &Token) -> bool {
    token.kind == Kind::Name && ["inf", "infinity"].iter().any(|word| token.text.eq_ignore_ascii_case(word))
}
