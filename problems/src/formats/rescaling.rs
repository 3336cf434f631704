//! The scale and the offset of an objective, which some programs write as comments.

use super::Format;
use crate::MAX_COEFFICIENT;
use crate::encodings::{Polynomial, Quadratic, Sense};
use crate::text::{Fault, Line, all_lines, looks_numeric};

/// What comments call a scale, and an offset. QUBOTools.jl writes `scale`, `offset` and `Constant term of objective`,
/// SCIP writes `Obj. scale` and `Obj. offset`, and GLPK writes `constant term`.
const SCALES: &[&str] = &["scale", "obj. scale"];
const OFFSETS: &[&str] =
    &["offset", "obj. offset", "constant", "constant term", "constant term of objective"];

/// The file's objective is `scale * (the sum of its terms + offset)`. Each number comes with its line.
#[derive(Default)]
pub(super) struct Rescaling<'a> {
    pub scale: Option<(Line<'a>, f64)>,
    pub offset: Option<(Line<'a>, f64)>,
}

impl<'a> Rescaling<'a> {
    pub fn read(text: &'a str, format: Format) -> Result<Self, Fault> {
        let marks: &[char] = match format {
            Format::Lp => &['\\'],
            Format::Opb => &['*'],
            // Here a row may begin with a name.
            Format::Coo | Format::Matrix | Format::Edges => &['#'],
            _ => &['c', 'C', '#', '%'],
        };
        let mut found = Self::default();
        // Each key has an s, and looking for that spares a file of bare numbers a second pass.
        let lines = (text.contains('s') || text.contains('S')).then(|| all_lines(text));
        for line in lines.into_iter().flatten() {
            let comment = line.text.trim_start_matches([' ', '\t', '"']).strip_prefix(marks);
            let Some((key, value)) = comment.and_then(key_and_value) else { continue };
            let slot = match key.as_str() {
                key if SCALES.contains(&key) => &mut found.scale,
                key if OFFSETS.contains(&key) => &mut found.offset,
                _ => continue,
            };
            let amount = line.real(value, &format!("the {key}"))?;
            if let Some((earlier, _)) = slot.replace((line, amount)).filter(|earlier| earlier.1 != amount) {
                return Err(line.fault(format!("line {} gives another {key} already", earlier.number)));
            }
        }
        Ok(found)
    }

    /// QUBOTools.jl optimises the scaled objective in the format's own sense.
    pub fn apply_to_quadratic(&self, model: &mut Quadratic) -> Result<(), Fault> {
        let scale = self.scale()?;
        model.terms.iter_mut().for_each(|term| term.weight *= scale);
        model.offset = scale * (model.offset + self.offset());
        let mut numbers = model.terms.iter().map(|term| term.weight).chain([model.offset]);
        match self.scale.filter(|_| numbers.any(|number| number.abs() > MAX_COEFFICIENT)) {
            Some((line, _)) => Err(line.fault("this scale takes a coefficient beyond the limit of 1e150")),
            None => Ok(()),
        }
    }

    /// Returns the sense of the scaled objective. SCIP writes a maximum as a minimum with a negative scale.
    pub fn apply_to_polynomial(&self, objective: &mut Polynomial, sense: Sense) -> Result<Sense, Fault> {
        let scale = self.scale()?;
        if let Some((line, offset)) = self.offset.filter(|offset| offset.1 != 0.0) {
            if objective.terms().any(|(constant, factors)| factors.is_empty() && constant == offset) {
                return Err(line.fault("the objective has this constant as a term too; remove one of them"));
            }
            objective.add(offset, []);
        }
        objective.multiply_by(scale);
        Ok(if scale * sense.sign() > 0.0 { Sense::Min } else { Sense::Max })
    }

    /// A note on a scale or an offset in a graph, where no program means one for the cut.
    pub fn note_for_graph(&self) -> Option<String> {
        let (line, _) =
            self.scale.filter(|scale| scale.1 != 1.0).or(self.offset.filter(|offset| offset.1 != 0.0))?;
        Some(format!("a cut has no scale or offset, so line {} is only a comment", line.number))
    }

    fn scale(&self) -> Result<f64, Fault> {
        match self.scale {
            Some((line, 0.0)) => Err(line.fault("a scale of 0 leaves no objective")),
            scale => Ok(scale.map_or(1.0, |scale| scale.1)),
        }
    }

    fn offset(&self) -> f64 {
        self.offset.map_or(0.0, |offset| offset.1)
    }
}

/// The words of a comment such as `Obj. scale : 2`, in lower case, and the number after them.
fn key_and_value(comment: &str) -> Option<(String, &str)> {
    let is_padding = |c: char| c.is_whitespace() || "*\\,;|\"\u{1a}".contains(c);
    let comment = comment.trim_matches(is_padding);
    let (key, value) = comment.split_once([':', '=']).or_else(|| comment.rsplit_once([' ', '\t']))?;
    let words: Vec<_> = key.split(is_padding).filter(|word| !word.is_empty()).collect();
    let value = value.trim_matches(is_padding);
    looks_numeric(value).then(|| (words.join(" ").to_lowercase(), value))
}
