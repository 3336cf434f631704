//! OPB, the format of the pseudo-Boolean competitions: `min: +2 x1 -5 x2 ~x3 ;` and rows like `+1 x1 +1 x2 >= 1 ;`.

use super::HEAD_LINES;
use super::draft::Draft;
use super::tokens::{Kind, Reader, Token, bounds, tokens};
use crate::encodings::{Domain, MAX_TERMS, MAX_VARIABLES, Polynomial, Sense};
use crate::formats::rescaling::Rescaling;
use crate::formats::{Document, Format, ReadOptions};
use crate::text::{Fault, Line, all_lines, excerpt};
use lehr_model::energy::Bit;

const MARKS: &str = ";~";

fn is_comment(line: &Line) -> bool {
    line.text.trim_start().starts_with(['*', '#'])
}

/// Words that no statement begins with, as in a title.
fn is_title(line: &Line) -> bool {
    let is_algebra = line.text.contains([';', '=', '+']) || sense_of(line).is_some();
    line.fields().next().is_none() || is_comment(line) || (line.is_prose() && !is_algebra)
}

fn sense_of(line: &Line) -> Option<Sense> {
    let label = tokens(*line, MARKS).next().filter(|token| token.kind == Kind::Label)?;
    let senses = [("min", Sense::Min), ("max", Sense::Max)];
    senses.into_iter().find(|(word, _)| label.text.eq_ignore_ascii_case(word)).map(|(_, sense)| sense)
}

pub fn has_signature(text: &str) -> bool {
    let objective =
        all_lines(text).take(HEAD_LINES).find(|line| !is_title(line)).filter(|line| sense_of(line).is_some());
    objective.is_some_and(|line| line.text.trim_end().ends_with(';')) || has_header(text)
}

pub fn has_header(text: &str) -> bool {
    declared(text, "#variable=").is_some()
}

/// The field after `key` in the comment at the head of the file.
fn declared<'a>(text: &'a str, key: &str) -> Option<(Line<'a>, &'a str)> {
    all_lines(text).take(HEAD_LINES).take_while(is_title).filter(is_comment).find_map(|line| {
        let start = line.text.to_ascii_lowercase().find(key)? + key.len();
        Some((line, line.text[start..].split_whitespace().next()?))
    })
}

pub fn parse(text: &str, options: &ReadOptions) -> Result<Document, Fault> {
    let count = |key, things, limit| {
        declared(text, key).map(|(line, field)| Ok((line, line.count(field, things, limit)?))).transpose()
    };
    let variables = count("#variable=", "variables", MAX_VARIABLES)?.map_or(0, |(_, count)| count);
    let constraints = count("#constraint=", "constraints", MAX_TERMS)?;
    let lines = all_lines(text).skip_while(is_title).filter(|line| !is_comment(line));
    let tokens = lines.flat_map(|line| tokens(line, MARKS));
    let numbered = numbered_variables(tokens.clone(), variables);
    let mut parser =
        Parser { reader: Reader::new(tokens), draft: Draft::default(), numbered: numbered.is_some() };
    let sense = parser.objective()?;
    while let Some(first) = parser.reader.peek() {
        parser.constraint(first)?;
    }
    let draft = &parser.draft;
    let found = parser.draft.constraints.len();
    if let Some((header, count)) = constraints.filter(|&(_, count)| count != found) {
        return Err(
            header.fault(format!("the header declares {count} constraints, and the file has {found}"))
        );
    }
    let names: Vec<_> = match numbered {
        Some(count) => (1..=count).map(|number| format!("x{number}").into()).collect(),
        None => draft.labels(),
    };
    let domains = vec![Domain::BINARY; names.len()];
    let sense =
        Rescaling::read(text, Format::Opb)?.apply_to_polynomial(&mut parser.draft.objective, sense)?;
    parser.draft.finish(names, domains, sense, options)
}

/// The number in a name such as `x7`, which counts from 1.
fn number_of(name: &str) -> Option<usize> {
    name.strip_prefix('x').filter(|digits| !digits.starts_with('0'))?.parse().ok()
}

/// How many variables there are, if they are `x1` and so on with no more gaps than the header allows.
fn numbered_variables<'a>(tokens: impl Iterator<Item = Token<'a>>, declared: usize) -> Option<usize> {
    let mut named = Vec::new();
    for token in tokens.filter(|token| token.kind == Kind::Name) {
        let number = number_of(token.text).filter(|&number| number <= MAX_VARIABLES)?;
        named.resize(named.len().max(number), false);
        named[number - 1] = true;
    }
    named.iter().skip(declared).all(|&named| named).then_some(named.len().max(declared))
}

struct Parser<'a, I: Iterator<Item = Token<'a>>> {
    reader: Reader<'a, I>,
    draft: Draft<'a>,
    /// Whether variables go by their numbers, and not in the order in which they come.
    numbered: bool,
}

impl<'a, I: Iterator<Item = Token<'a>>> Parser<'a, I> {
    fn objective(&mut self) -> Result<Sense, Fault> {
        let Some(sense) = self.reader.peek().and_then(|first| sense_of(&first.line)) else {
            return Ok(Sense::Min);
        };
        self.reader.take(Kind::Label);
        self.draft.objective = self.sum()?;
        self.end("a term or `;`").map(|()| sense)
    }

    fn constraint(&mut self, first: Token<'a>) -> Result<(), Fault> {
        if first.text == "[" || (first.kind == Kind::Label && first.text.eq_ignore_ascii_case("soft")) {
            return Err(first
                .line
                .fault("soft constraints (WBO) are not supported; put their costs in the objective"));
        } else if first.kind == Kind::Label {
            let label = excerpt(first.text);
            return Err(first.line.fault(format!("`{label}:` cannot stand here; one `min:` may come first")));
        }
        let sum = self.sum()?;
        let strict = self.reader.peek().is_some_and(|token| matches!(token.text, "<" | ">"));
        let order = (!strict).then(|| self.reader.comparison()).flatten();
        let order = order.ok_or_else(|| self.reader.expected("a term, `>=`, `=` or `<=`"))?;
        let sign = self.reader.sign().unwrap_or(1.0);
        let value = self.reader.number()?.ok_or_else(|| self.reader.expected("a number"))?;
        self.end("`;`")?;
        self.draft.constrain(None, first.line, sum, bounds(order, sign * value))
    }

    fn end(&mut self, wanted: &str) -> Result<(), Fault> {
        if self.reader.take_mark(";") { Ok(()) } else { Err(self.reader.expected(wanted)) }
    }

    fn sum(&mut self) -> Result<Polynomial, Fault> {
        let mut sum = Polynomial::default();
        let mut factors = Vec::new();
        while let Some(first) = self.reader.peek() {
            let sign = self.reader.sign();
            let number = self.reader.number()?;
            while let Some(literal) = self.literal()? {
                factors.push(literal);
            }
            match (sign, number, factors.is_empty()) {
                (None, None, true) => break,
                // A number that a second one follows has lost its variable, or holds a space.
                (_, number, true)
                    if number.is_none()
                        || self.reader.peek().is_some_and(|next| next.kind == Kind::Number) =>
                {
                    return Err(self.reader.expected("a variable"));
                }
                _ => sum.add(sign.unwrap_or(1.0) * number.unwrap_or(1.0), factors.drain(..)),
            }
            self.draft.count(first.line)?;
        }
        Ok(sum)
    }

    fn literal(&mut self) -> Result<Option<Bit>, Fault> {
        let times = self.reader.take_mark("*");
        let negated = self.reader.take_mark("~");
        let Some(name) = self.reader.take(Kind::Name) else {
            return if times || negated { Err(self.reader.expected("a variable")) } else { Ok(None) };
        };
        let variable = match number_of(name.text).filter(|_| self.numbered) {
            Some(number) => Bit::from(number as u32 - 1),
            None => self.draft.variable(name.text, name.line)?,
        };
        Ok(Some(Bit { negated, ..variable }))
    }
}
