//! The lines of an MPS file: those that open a section, and the fields of the others.

use crate::text::{Line, all_lines};
use std::ops::Range;

/// Where the six fields of the fixed format stand.
const COLUMNS: [Range<usize>; 6] = [1..3, 4..12, 14..22, 24..36, 39..47, 49..61];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Name,
    Sense,
    ObjectiveName,
    Rows,
    Columns,
    RightSides,
    Ranges,
    Bounds,
    /// One triangle of Q, where the objective has x'Qx / 2.
    Triangle,
    /// All of that Q.
    Square,
    /// All of Q, where a row has x'Qx.
    RowSquare,
    /// A section that lehr cannot express, with the name of what it holds.
    Unsupported(&'static str),
    End,
}

const KEYWORDS: &[(&[&str], Section)] = &[
    (&["NAME"], Section::Name),
    (&["OBJSENSE", "OBJSENS"], Section::Sense),
    (&["OBJNAME"], Section::ObjectiveName),
    (&["ROWS", "LAZYCONS", "USERCUTS", "DELAYEDROWS", "MODELCUTS"], Section::Rows),
    (&["COLUMNS"], Section::Columns),
    (&["RHS"], Section::RightSides),
    (&["RANGES"], Section::Ranges),
    (&["BOUNDS"], Section::Bounds),
    (&["QUADOBJ", "QSECTION"], Section::Triangle),
    (&["QMATRIX"], Section::Square),
    (&["QCMATRIX"], Section::RowSquare),
    (&["SOS", "SETS"], Section::Unsupported("special ordered sets")),
    (&["INDICATORS"], Section::Unsupported("indicator constraints")),
    (&["GENCONS"], Section::Unsupported("general constraints")),
    (&["PWLOBJ", "PWLNAM", "PWLCON"], Section::Unsupported("piecewise-linear functions")),
    (&["CSECTION"], Section::Unsupported("cones")),
    (&["SCENARIOS"], Section::Unsupported("scenarios")),
    (&["ENDATA"], Section::End),
];

/// How the fields of a line are told apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// By the spaces between them.
    Free,
    /// By their columns, so that a name may hold spaces.
    Fixed,
}

impl Layout {
    /// The fields that are not empty, up to any comment.
    pub fn fields(self, line: &str) -> Vec<&str> {
        let is_gap =
            |(column, byte): (usize, u8)| byte == b' ' || COLUMNS.iter().any(|it| it.contains(&column));
        let mut fields: Vec<_> =
            if self == Self::Fixed && line.is_ascii() && line.bytes().take(61).enumerate().all(is_gap) {
                let field = |columns: &Range<usize>| line.get(columns.start..columns.end.min(line.len()));
                COLUMNS.iter().filter_map(field).map(str::trim).filter(|field| !field.is_empty()).collect()
            } else {
                words(line).collect()
            };
        let comment = (2..fields.len()).find(|&place| fields[place] == "$");
        fields.truncate(comment.unwrap_or(fields.len()));
        fields
    }
}

pub fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(|c: char| c.is_whitespace() || c == '\u{1a}').filter(|word| !word.is_empty())
}

/// The lines that are neither empty nor comments.
pub fn records(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let is_record = |first: &str| !first.starts_with('*') && first != "#" && !first.starts_with("```");
    all_lines(text).filter(move |line| words(line.text).next().is_some_and(is_record))
}

/// The section that a line opens, and what follows its keyword. A row or a column may have a keyword for its name,
/// but its lines have more fields.
pub fn heading<'a>(line: &Line<'a>, within: Option<Section>) -> Option<(Section, &'a str)> {
    let first = words(line.text).next()?;
    let is_keyword = |keywords: &[&str]| keywords.iter().any(|keyword| keyword.eq_ignore_ascii_case(first));
    let &(_, section) = KEYWORDS.iter().find(|it| is_keyword(it.0))?;
    let more = words(line.text).count() - 1;
    let is_at_top = matches!(within, None | Some(Section::Name | Section::Sense | Section::ObjectiveName));
    let fits = match section {
        Section::Name | Section::Sense | Section::ObjectiveName => {
            more == 0 || is_at_top || (more == 1 && line.text.starts_with(first))
        }
        Section::Triangle | Section::RowSquare => more <= 1,
        Section::Unsupported(_) => more == 0 || first.eq_ignore_ascii_case("CSECTION"),
        _ => more == 0,
    };
    fits.then(|| (section, line.text.split_once(first).map_or("", |it| it.1.trim())))
}
