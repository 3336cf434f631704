//! Files of `n m` and then `i j value`, numbered from 1 or 0: Gset graphs, and Biq Mac, MQLib and OR-Library matrices.

use super::declared::{Declared, variables};
use super::rescaling::Rescaling;
use super::{Document, Format};
use crate::encodings::{Edge, MaxCut, Names, Problem, Quadratic, Sense, Vartype};
use crate::text::{Fault, Line, ended_early, excerpt, lines};
use std::collections::HashSet;

/// What a format calls its parts.
struct Words {
    variable: &'static str,
    variables: &'static str,
    value: &'static str,
    entries: &'static str,
}

const GRAPH: Words = Words { variable: "vertex", variables: "vertices", value: "weight", entries: "edges" };
const MATRIX: Words =
    Words { variable: "variable", variables: "variables", value: "value", entries: "entries" };

/// One header and its entries.
struct Block {
    variables: usize,
    entries: Vec<Edge>,
    declared: Declared,
    first_diagonal: Option<usize>,
    /// The number of the first variable.
    first: usize,
    notes: Vec<String>,
}

impl Block {
    fn read<'a>(
        text: &str,
        lines: &mut impl Iterator<Item = Line<'a>>,
        words: &Words,
    ) -> Result<Self, Fault> {
        let shape = format!("{} {}", words.variables, words.entries);
        let header = lines.next().ok_or_else(|| ended_early(text, &format!("a header `{shape}`")))?;
        let mut notes = Vec::new();
        let [count, declared] = match header.exactly(&shape) {
            Err(_) if has_long_header(text) => {
                let [count, declared, third] = header.exactly(&shape)?;
                notes.push(format!(
                    "the header on line {} has a third number, {}, which is ignored",
                    header.number,
                    excerpt(third)
                ));
                [count, declared]
            }
            fields => fields?,
        };
        let variables = variables(&header, count, words.variables)?;
        let mut declared = Declared::new(&header, declared, words.entries)?;
        let shape = format!("{0} {0} {1}", words.variable, words.value);
        let mut entries = Vec::new();
        let mut first_diagonal = None;
        // The first lines that have a 0, and the number of variables itself. One file cannot have both.
        let mut zero = None;
        let mut top = None;
        for line in lines.take(declared.count) {
            let [i, j, value] = line.exactly(&shape)?;
            let end = |field| match line.whole(field, words.variable)? {
                number if number <= variables => Ok(number as u32),
                _ => Err(line.out_of_range(field, words.variable, 1, variables)),
            };
            let entry = Edge { ends: (end(i)?, end(j)?), weight: line.real(value, words.value)? };
            let (low, high) = entry.pair();
            first_diagonal = first_diagonal.or((low == high).then_some(line.number));
            zero = zero.or((low == 0).then_some(line));
            top = top.or((high as usize == variables).then_some(line.number));
            entries.push(entry);
            declared.add(&line)?;
        }
        declared.finish(text)?;
        let name = words.variable;
        match (zero, top) {
            (Some(zero), Some(top)) => {
                return Err(zero.fault(format!(
                    "{name} 0 is out of range; expected 1 to {variables}, since line {top} has {name} {variables}"
                )));
            }
            (Some(zero), None) => {
                notes.push(format!(
                    "line {} has {name} 0, so the {} are numbered from 0",
                    zero.number, words.variables
                ));
            }
            (None, _) => {
                entries.iter_mut().for_each(|entry| entry.ends = (entry.ends.0 - 1, entry.ends.1 - 1))
            }
        }
        Ok(Self { variables, entries, declared, first_diagonal, first: usize::from(zero.is_none()), notes })
    }

    fn read_alone(text: &str, words: &Words) -> Result<Self, Fault> {
        let mut lines = lines(text).skip_while(Line::is_prose);
        let mut block = Self::read(text, &mut lines, words)?;
        lines.try_for_each(|line| block.declared.add(&line)).map(|()| block)
    }

    /// `x'Qx`, where the file holds one triangle of `Q`. A file with both could mean each entry once or twice.
    fn into_matrix(mut self, sense: Sense) -> Result<Document, Fault> {
        let below: HashSet<_> =
            self.entries.iter().filter(|entry| entry.ends.0 > entry.ends.1).map(Edge::pair).collect();
        if let Some(Edge { ends: (i, j), .. }) = self.entries.iter().find(|entry| below.contains(&entry.ends))
        {
            let [i, j] = [i, j].map(|&end| end as usize + self.first);
            return Err(Fault::whole(format!(
                "variables {i} and {j} are listed both ways; this format counts each entry twice, so list one triangle"
            )));
        }
        self.entries
            .iter_mut()
            .filter(|entry| entry.ends.0 != entry.ends.1)
            .for_each(|entry| entry.weight *= 2.0);
        let model = Quadratic { sense, ..Quadratic::new(self.variables, Vartype::Binary, self.entries) };
        Ok(Document {
            notes: self.notes,
            ..Document::new(Problem::Quadratic(model), Names::From(self.first))
        })
    }
}

/// Unless the file is `certain` to be a graph, a diagonal entry or an offset is refused.
pub(super) fn maxcut(text: &str, certain: bool) -> Result<Document, Fault> {
    let block = Block::read_alone(text, &GRAPH)?;
    let offset = || Some((Rescaling::read(text, Format::Maxcut).ok()?.offset?.0.number, "an offset"));
    let doubt = || block.first_diagonal.map(|line| (line, "a diagonal entry")).or_else(offset);
    if !certain && let Some((line, sign)) = doubt() {
        let cause = format!(
            "{sign}: is this a graph or a QUBO? Say ‹format=maxcut› for the largest cut, \
             ‹format=biqmac› for the least x'Qx, or ‹format=mqlib› for the largest"
        );
        return Err(Fault { line: Some(line), cause });
    }
    let graph = Problem::MaxCut(MaxCut::new(block.variables, block.entries));
    Ok(Document { notes: block.notes, ..Document::new(graph, Names::From(block.first)) })
}

pub(super) fn matrix(text: &str, sense: Sense) -> Result<Document, Fault> {
    Block::read_alone(text, &MATRIX)?.into_matrix(sense)
}

/// Whether the first of all triples counts the others, as in the spin glasses of the DIMACS challenge.
pub(super) fn has_long_header(text: &str) -> bool {
    let mut lines = lines(text).skip_while(Line::is_prose);
    let counts = lines.next().and_then(|header| {
        let [variables, entries, _] = header.exactly("").ok()?;
        header.whole(variables, "").ok().zip(header.whole(entries, "").ok())
    });
    // With no more entries than variables, the line would be a good entry itself.
    counts.is_some_and(|(variables, entries)| entries > variables.max(3) && lines.count() == entries)
}

pub(super) fn orlib(text: &str, instance: Option<usize>) -> Result<Document, Fault> {
    let mut lines = lines(text).skip_while(Line::is_prose).peekable();
    let header = lines.next().ok_or_else(|| ended_early(text, "the number of problems"))?;
    let [count] = header.exactly("problems")?;
    let mut problems = Declared::new(&header, count, "problems")?;
    let count = problems.count;
    let wanted = instance.unwrap_or(1);
    let mut kept = None;
    for number in 1.. {
        let Some(line) = lines.peek() else { break };
        problems.add(line)?;
        let mut block = Block::read(text, &mut lines, &MATRIX)?;
        if let Some(surplus) = lines.peek().filter(|line| line.fields().count() == 3) {
            block.declared.add(surplus)?;
        }
        kept = kept.or((number == wanted).then_some(block));
    }
    problems.finish(text)?;
    let missing =
        || header.fault(format!("‹instance={wanted}› is out of range; the file has problems 1 to {count}"));
    let mut document = kept.ok_or_else(missing)?.into_matrix(Sense::Max)?;
    if instance.is_none() && count > 1 {
        document.notes.push(format!("this is the first of {count} problems; choose another with ‹instance›"));
    }
    Ok(document)
}
