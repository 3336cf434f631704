//! dimod's coordinate lists: `u v bias`, numbered from 0, under a comment that gives the vartype.

use super::Document;
use crate::encodings::{Edge, MAX_TERMS, MAX_VARIABLES, Names, Problem, Quadratic, Vartype};
use crate::text::{Fault, Line, all_lines, ended_early, excerpt, lines};

/// The comment `# vartype=SPIN` among the lines above the terms, and its last word.
pub(super) fn vartype_comment(text: &str) -> Option<(Line<'_>, &str)> {
    let above = |line: &Line| line.is_prose() || line.fields().next().is_none();
    all_lines(text).take_while(above).find_map(|line| {
        let mut words = line.text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words.find(|word| word.eq_ignore_ascii_case("vartype"))?;
        Some((line, words.find(|word| !word.eq_ignore_ascii_case("vartype"))?))
    })
}

pub(super) fn parse(text: &str, said: Option<Vartype>) -> Result<Document, Fault> {
    let lines = lines(text).skip_while(Line::is_prose);
    let first = lines.clone().next().ok_or_else(|| ended_early(text, "a term `variable variable bias`"))?;
    let vartype = match vartype_comment(text) {
        Some((line, name)) => Vartype::named(name)
            .ok_or_else(|| line.fault(format!("the vartype is SPIN or BINARY, not `{}`", excerpt(name)))),
        None => said.ok_or_else(|| {
            first.fault("no `# vartype=` comment comes before this; say --vartype spin or --vartype binary")
        }),
    }?;
    let (mut terms, mut last) = (Vec::new(), 0);
    for line in lines {
        if terms.len() == MAX_TERMS {
            return Err(line.fault(format!("more terms than the limit of {MAX_TERMS}")));
        }
        let [i, j, bias] = line.exactly("variable variable bias")?;
        let [i, j] = [i, j].map(|field| line.index(field, "variable", 0, MAX_VARIABLES));
        let term = Edge { ends: (i?, j?), weight: line.real(bias, "bias")? };
        last = last.max(term.ends.0).max(term.ends.1);
        terms.push(term);
    }
    Ok(Document::new(Problem::Quadratic(Quadratic::new(last as usize + 1, vartype, terms)), Names::From(0)))
}
