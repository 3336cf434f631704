//! dimod's coordinate lists: `u v bias`, numbered from 0 or named, under a comment that gives the vartype.

use super::list::List;
use super::pairs::{self, Layout, Pairs};
use super::{Document, WeightColumn};
use crate::encodings::{MAX_VARIABLES, Names, Problem, Quadratic, Vartype};
use crate::text::{Fault, Line, all_lines, ended_early, excerpt};

const LAYOUT: Layout =
    Layout { end: "variable", weight: "bias", needs_weight: true, numbers_below: Some(MAX_VARIABLES) };

/// The comment `# vartype=SPIN` among the lines above the terms, and its last word.
pub(super) fn vartype_comment(text: &str) -> Option<(Line<'_>, &str)> {
    let above = |line: &Line| line.is_prose() || line.fields().next().is_none();
    all_lines(text).take_while(above).find_map(|line| {
        let mut words = line.text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words.find(|word| word.eq_ignore_ascii_case("vartype"))?;
        Some((line, words.find(|word| !word.eq_ignore_ascii_case("vartype"))?))
    })
}

pub(super) fn parse(
    text: &str,
    said: Option<Vartype>,
    weights: Option<&WeightColumn>,
) -> Result<Document, Fault> {
    let vartype = match (vartype_comment(text), said) {
        (Some((line, name)), _) => Vartype::named(name)
            .ok_or_else(|| line.fault(format!("the vartype is SPIN or BINARY, not `{}`", excerpt(name)))),
        (None, Some(said)) => Ok(said),
        (None, None) => Err(List::new(text).lines().next().map_or_else(
            || ended_early(text, "a term `variable variable bias`"),
            |first| {
                first.fault(
                    "no `# vartype=` comment comes before this; say ‹vartype=spin› or ‹vartype=binary›",
                )
            },
        )),
    }?;
    let Pairs { edges: terms, labels, notes, .. } = pairs::read(text, &LAYOUT, weights)?;
    let variables = terms.iter().map(|term| term.pair().1 as usize + 1).max().unwrap_or(0);
    let model = Problem::Quadratic(Quadratic::new(variables, vartype, terms));
    Ok(Document { notes, ..Document::new(model, labels.map_or(Names::From(0), Names::Labels)) })
}
