//! Lists with two numbers or names and a weight on each row: the edges of a graph, or the terms of a model.

use super::list::{ENDS, List};
use super::weights::{self, WeightColumn};
use crate::encodings::{Edge, Label, MAX_TERMS, MAX_VARIABLES};
use crate::text::{Fault, Line, ended_early, excerpt, looks_numeric};
use std::borrow::Cow;
use std::collections::HashMap;
use unicode_normalization::UnicodeNormalization;

/// Names of a first column that numbers the rows.
const ROW_NUMBERS: &[&str] = &["id", "index", "no", "edge", "edgeid"];

/// What a format calls its parts, and what it allows.
pub(super) struct Layout {
    pub end: &'static str,
    pub weight: &'static str,
    pub needs_weight: bool,
    /// The ends are numbered below this. None if a larger number is merely a name.
    pub numbers_below: Option<usize>,
}

pub(super) struct Pairs {
    pub edges: Vec<Edge>,
    /// The names of the ends, in the order in which they first occur. None if every end is a number, which then
    /// stands for itself.
    pub labels: Option<Vec<Label>>,
    pub notes: Vec<String>,
    /// The line of the first row, if the rows have two cells and no header.
    pub bare_pair: Option<usize>,
}

struct Reader<'a> {
    list: List<'a>,
    layout: &'a Layout,
    ends: [usize; 2],
    weight: Option<usize>,
    said: Option<&'a WeightColumn>,
    shape: String,
}

pub(super) fn read(text: &str, layout: &Layout, said: Option<&WeightColumn>) -> Result<Pairs, Fault> {
    let list = List::new(text);
    let Layout { end, weight: value, needs_weight, .. } = *layout;
    let shape = if needs_weight || list.named_columns().len() > 2 {
        format!("{end} {end} {value}")
    } else {
        format!("{end} {end}")
    };
    let first = list.lines().next().ok_or_else(|| ended_early(text, &format!("a row `{shape}`")))?;
    let named_weight = weights::named_column(&list, said)?;
    let mut others: Vec<_> = list.named_columns().filter(|&column| Some(column) != named_weight).collect();
    let ends = match (list.columns(ENDS), &others[..]) {
        (Some(ends), _) if named_weight.is_none_or(|weight| !ends.contains(&weight)) => ends,
        (_, &[one, _, _, ..]) if list.column(ROW_NUMBERS) == Some(one) => {
            return Err(list.header_fault("which columns are the ends? Call them `source` and `target`"));
        }
        (_, &[one, other, ..]) => [one, other],
        _ => return Err(first.unlike(&shape, false)),
    };
    others.retain(|column| !ends.contains(column));
    let is_unweighted = said == Some(&WeightColumn::None);
    let weight = match named_weight {
        None if !is_unweighted => weights::unnamed_column(&list, &others, needs_weight)?,
        named => named,
    };
    if weight.is_none() && (needs_weight || !is_unweighted && list.header().is_none() && !others.is_empty()) {
        return Err(first.unlike(&shape, list.width > 3));
    }
    let mut notes = list.notes(&ends.into_iter().chain(weight).collect::<Vec<_>>());
    if named_weight.is_none() && !is_unweighted && (said.is_some() || text.contains('{')) {
        notes.extend(weights::check_attributes(list.lines(), said)?);
    }
    let bare_pair = (list.header().is_none() && list.width == 2).then_some(first.number);
    let said = said.filter(|_| named_weight.is_none());
    let reader = Reader { list, layout, ends, weight, said, shape };
    let (edges, labels) = match reader.numbered()? {
        Some(edges) => (edges, None),
        None => reader.named(&mut notes).map(|(edges, labels)| (edges, Some(labels)))?,
    };
    Ok(Pairs { edges, labels, notes, bare_pair })
}

impl<'a> Reader<'a> {
    /// Gives up, with None, as soon as `number` does.
    fn edges(
        &self,
        mut number: impl FnMut(&Line<'a>, &'a str) -> Result<Option<u32>, Fault>,
    ) -> Result<Option<Vec<Edge>>, Fault> {
        let mut edges = Vec::new();
        for line in self.list.lines() {
            if edges.len() == MAX_TERMS {
                return Err(line.fault(format!("more terms than the limit of {MAX_TERMS}")));
            }
            let cells = self.list.row(&line, &self.shape)?;
            let [i, j] = self.ends.map(|column| number(&line, cells[column]));
            let Some(ends) = i?.zip(j?) else { return Ok(None) };
            let weight = self.weight.and_then(|column| weights::in_cell(cells[column], self.said));
            edges.push(Edge {
                ends,
                weight: weight.map_or(Ok(1.0), |cell| line.real(cell, self.layout.weight))?,
            });
        }
        Ok(Some(edges))
    }

    fn numbered(&self) -> Result<Option<Vec<Edge>>, Fault> {
        self.edges(|line, cell| match self.layout.numbers_below {
            _ if cell.parse::<u32>().is_err() && is_name(cell) => Ok(None),
            Some(limit) => line.index(cell, self.layout.end, 0, limit).map(Some),
            None => line.whole(cell, self.layout.end).map(|number| number.try_into().ok()),
        })
    }

    fn named(&self, notes: &mut Vec<String>) -> Result<(Vec<Edge>, Vec<Label>), Fault> {
        let end = self.layout.end;
        let mut numbers = HashMap::new();
        let mut labels = Vec::new();
        // How many ends are names, and the first of them; and then the same for numbers.
        let mut kinds = [(0, None); 2];
        let edges = self.edges(|line, cell| {
            if cell.is_empty() {
                return Err(line.fault(format!("a {end} is missing")));
            }
            if cell.contains(" # ") && line.text.trim_end().ends_with(cell) {
                return Err(line.fault("this # could begin a comment; remove it, or put the name in quotes"));
            }
            let kind = &mut kinds[usize::from(!is_name(cell))];
            *kind = (kind.0 + 1, kind.1.or(Some((*line, cell))));
            let number = *numbers.entry(normalised(cell)).or_insert_with(|| {
                labels.push(Label::spelt(cell));
                labels.len() - 1
            });
            match number < MAX_VARIABLES {
                true => Ok(Some(number as u32)),
                false => Err(line.fault(format!("more names than the limit of {MAX_VARIABLES}"))),
            }
        })?;
        let edges = edges.expect("every name has a number");
        let stands_apart =
            edges.len() > 1 && edges[0].ends == (0, 1) && edges[1..].iter().all(|edge| edge.pair().0 > 1);
        let first = self.list.lines().next().expect("there is a row");
        let doubt = "could be a title or a header; if it is one, put `# ` before it";
        match kinds {
            [(2, Some((line, _))), (1.., _)] if stands_apart && line.number == first.number => {
                return Err(
                    line.fault(format!("`{}` {doubt}, and if not, name every {end}", excerpt(line.text)))
                );
            }
            [(names, Some(name)), (count, Some(number))] => {
                let (line, cell) = if names <= count { name } else { number };
                notes.push(format!(
                    "names and numbers are mixed; `{}` on line {} is a {end} of its own",
                    excerpt(cell),
                    line.number
                ));
            }
            _ if stands_apart && self.weight.is_none() && self.list.header().is_none() => {
                let row = excerpt(first.text);
                return Err(first
                    .fault(format!("`{row}` {doubt}, and if not, put the header `source target` above it")));
            }
            _ => {}
        }
        Ok((edges, labels))
    }
}

/// Names that look the same are the same, whichever kind of space or accent they were typed with.
fn normalised(name: &str) -> Cow<'_, str> {
    let spaced = |c: char| if c.is_whitespace() { ' ' } else { c };
    if name.is_ascii() { name.into() } else { name.nfc().map(spaced).collect() }
}

/// `3a` is a name, and `1.5` a number that cannot be an end.
fn is_name(cell: &str) -> bool {
    !looks_numeric(cell) || cell.contains(|c: char| !c.is_ascii_digit() && !"+-.,eE\u{2212}".contains(c))
}
