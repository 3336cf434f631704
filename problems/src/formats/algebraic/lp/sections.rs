//! The keywords that divide an LP file.

use crate::encodings::Sense;
use crate::text::{Line, all_lines};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Objective(Sense),
    Constraints,
    Bounds,
    Binaries,
    Integers,
    /// A section that lehr cannot express, with the name of what it holds.
    Unsupported(&'static str),
    End,
}

/// A keyword of two words comes before one that is its first word.
const KEYWORDS: &[(&[&str], Section)] = &[
    (&["minimize", "minimise", "minimum", "min"], Section::Objective(Sense::Min)),
    (&["maximize", "maximise", "maximum", "max"], Section::Objective(Sense::Max)),
    (
        &["subject to", "such that", "st", "s.t.", "st.", "lazy constraints", "user cuts"],
        Section::Constraints,
    ),
    (&["general constraints", "general constraint", "gencons"], Section::Unsupported("general constraints")),
    (&["semi-continuous", "semis", "semi"], Section::Unsupported("semi-continuous variables")),
    (&["sos"], Section::Unsupported("special ordered sets")),
    (&["pwlobj", "pwl"], Section::Unsupported("piecewise-linear functions")),
    (&["scenario"], Section::Unsupported("scenarios")),
    (&["bounds", "bound"], Section::Bounds),
    (&["binaries", "binary", "bin"], Section::Binaries),
    (&["generals", "general", "gen", "integers", "integer"], Section::Integers),
    (&["end"], Section::End),
];

/// The lines from the objective's keyword on, without comments. Each has the section that it opens, if it does,
/// and has lost that keyword.
pub fn lines(text: &str) -> impl Iterator<Item = (Option<Section>, Line<'_>)> {
    let uncommented =
        all_lines(text).map(|line| Line { text: line.text.split('\\').next().unwrap_or(""), ..line });
    let opens_objective = |line: &Line| match keyword(line.text) {
        // A title may begin with such a word too.
        Some((Section::Objective(_), rest)) => {
            rest.split_whitespace().nth(1).is_none()
                || rest.contains([':', '+', '-', '['])
                || !Line { text: rest, ..*line }.is_prose()
        }
        _ => false,
    };
    let mut first = true;
    uncommented.skip_while(move |line| !opens_objective(line)).map(move |line| {
        let is_first = std::mem::take(&mut first);
        match keyword(line.text) {
            Some((section, rest)) if is_first => {
                (Some(section), Line { text: rest.trim_start_matches(':'), ..line })
            }
            // A variable or a constraint may be called `max` or `bin`.
            Some((Section::Objective(_), _)) | None => (None, line),
            // Gurobi follows `Lazy Constraints` with a number that says how lazy they are.
            Some((Section::Constraints, ":" | "1" | "2" | "3" | "-1")) => {
                (Some(Section::Constraints), Line { text: "", ..line })
            }
            Some((Section::Constraints, text)) if text.starts_with(['+', '-']) => {
                (Some(Section::Constraints), Line { text, ..line })
            }
            Some((_, rest)) if rest.starts_with([':', '<', '>', '=', '+', '-', '*', '^']) => (None, line),
            Some((section, text)) => (Some(section), Line { text, ..line }),
        }
    })
}

/// The section whose keyword begins a line, and the rest of the line.
fn keyword(line: &str) -> Option<(Section, &str)> {
    let after = |keyword: &&str| {
        keyword.split(' ').try_fold(line.trim(), |rest, word| {
            let (head, tail) = rest.split_at_checked(word.len())?;
            let whole_word =
                tail.chars().next().is_none_or(|next| next.is_whitespace() || matches!(next, ':' | '\u{1a}'));
            (whole_word && head.eq_ignore_ascii_case(word)).then(|| tail.trim_start())
        })
    };
    KEYWORDS.iter().find_map(|&(keywords, section)| Some((section, keywords.iter().find_map(after)?)))
}
