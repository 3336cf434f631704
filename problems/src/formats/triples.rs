//! Files of `n m` and then `i j value`, numbered from 1: Gset and rudy graphs, Biq Mac and OR-Library matrices.

use super::Document;
use super::declared::{Declared, variables};
use crate::encodings::{Edge, MaxCut, Names, Problem, Quadratic, Sense, Vartype};
use crate::text::{Fault, Line, ended_early, lines};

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
}

impl Block {
    fn read<'a>(
        text: &str,
        lines: &mut impl Iterator<Item = Line<'a>>,
        words: &Words,
    ) -> Result<Self, Fault> {
        let shape = format!("{} {}", words.variables, words.entries);
        let header = lines.next().ok_or_else(|| ended_early(text, &format!("a header `{shape}`")))?;
        let [count, declared] = header.exactly(&shape)?;
        let variables = variables(&header, count, words.variables)?;
        let mut declared = Declared::new(&header, declared, words.entries)?;
        let shape = format!("{0} {0} {1}", words.variable, words.value);
        let (mut entries, mut first_diagonal) = (Vec::new(), None);
        for line in lines.take(declared.count) {
            let [i, j, value] = line.exactly(&shape)?;
            let [i, j] = [i, j].map(|field| line.index(field, words.variable, 1, variables));
            let entry = Edge { ends: (i?, j?), weight: line.real(value, words.value)? };
            first_diagonal = first_diagonal.or((entry.ends.0 == entry.ends.1).then_some(line.number));
            entries.push(entry);
            declared.add(&line)?;
        }
        declared.finish(text).map(|()| Self { variables, entries, declared, first_diagonal })
    }

    fn read_alone(text: &str, words: &Words) -> Result<Self, Fault> {
        let mut lines = lines(text).skip_while(Line::is_prose);
        let mut block = Self::read(text, &mut lines, words)?;
        lines.try_for_each(|line| block.declared.add(&line)).map(|()| block)
    }

    /// `x'Qx`, where the file holds one triangle of `Q`.
    fn into_matrix(mut self, sense: Sense) -> Document {
        let any = |side: fn(&u32, &u32) -> bool| {
            self.entries.iter().any(|entry| side(&entry.ends.0, &entry.ends.1))
        };
        let both_sides = any(u32::lt) && any(u32::gt);
        self.entries
            .iter_mut()
            .filter(|entry| entry.ends.0 != entry.ends.1)
            .for_each(|entry| entry.weight *= 2.0);
        let model = Quadratic { sense, ..Quadratic::new(self.variables, Vartype::Binary, self.entries) };
        let mut document = Document::new(Problem::Quadratic(model), Names::From(1));
        if both_sides {
            let note = "entries lie on both sides of the diagonal; in this format each one counts twice";
            document.notes.push(note.into());
        }
        document
    }
}

/// Unless the file is `certain` to be a graph, a diagonal entry is refused.
pub(super) fn maxcut(text: &str, certain: bool) -> Result<Document, Fault> {
    let block = Block::read_alone(text, &GRAPH)?;
    if block.first_diagonal.is_some() && !certain {
        let cause =
            "a diagonal entry: is this a graph or a QUBO? Say which with --format maxcut or --format biqmac";
        return Err(Fault { line: block.first_diagonal, cause: cause.into() });
    }
    Ok(Document::new(Problem::MaxCut(MaxCut::new(block.variables, block.entries)), Names::From(1)))
}

pub(super) fn biqmac(text: &str) -> Result<Document, Fault> {
    Ok(Block::read_alone(text, &MATRIX)?.into_matrix(Sense::Min))
}

pub(super) fn orlib(text: &str, instance: Option<usize>) -> Result<Document, Fault> {
    let mut lines = lines(text).skip_while(Line::is_prose).peekable();
    let header = lines.next().ok_or_else(|| ended_early(text, "the number of problems"))?;
    let [count] = header.exactly("problems")?;
    let mut problems = Declared::new(&header, count, "problems")?;
    let (count, wanted) = (problems.count, instance.unwrap_or(1));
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
        || header.fault(format!("--instance {wanted} is out of range; the file has problems 1 to {count}"));
    let mut document = kept.ok_or_else(missing)?.into_matrix(Sense::Max);
    if instance.is_none() && count > 1 {
        document.notes.push(format!("this is the first of {count} problems; choose another with --instance"));
    }
    Ok(document)
}
