//! What a file holds that plays no part in the problem, so that nothing is passed over in silence.

use super::{Document, Format, mtx};
use crate::encodings::Problem;
use crate::text::{Fault, Line, excerpt, lines, number, title_note};

/// The notes that several formats share.
pub(super) fn shared(text: &str, format: Format, document: &Document) -> Vec<String> {
    let mut notes: Vec<_> = titles(text, format).into_iter().collect();
    if let Problem::MaxCut(graph) = &document.problem
        && let Some(edge) = graph.edges.iter().find(|edge| edge.ends.0 == edge.ends.1)
    {
        let vertex = excerpt(&document.names.label(edge.ends.0 as usize).to_string());
        notes.push(format!(
            "an edge from a vertex to itself, as at vertex {vertex}, is never cut and so is ignored"
        ));
    }
    if format == Format::Cnf {
        // SATLIB ends its files with `%`, and then a 0 that is no clause.
        let after = text.contains('%').then(|| lines(text).skip_while(|line| !line.begins("%")).skip(1));
        let lost = after.into_iter().flatten().find(|line| !line.fields().eq(["0"]));
        notes.extend(lost.map(|line| {
            format!("`%` ends the formula, so line {} and any after it are ignored", line.number)
        }));
    }
    notes
}

/// The words above a header. Its counts show that no data was among them.
fn titles(text: &str, format: Format) -> Option<String> {
    use Format::{Biqmac, Cnf, Col, Maxcut, Mqlib, Mtx, Orlib, Qaplib, Qubo, Wcnf};
    let header = match format {
        Maxcut | Biqmac | Mqlib | Orlib | Qaplib => "",
        Qubo | Col | Cnf | Wcnf => "p",
        Mtx => mtx::BANNER,
        _ => return None,
    };
    let above = lines(text)
        .take_while(|line| line.is_prose() && !line.begins(header) && !(format == Wcnf && line.begins("h")));
    // The Max-SAT Evaluation begins comments with `c{`, `c}` and `c---`.
    let is_comment =
        |line: &Line| line.begins("c") || ["%", "c{", "c}", "c-"].iter().any(|it| line.text.starts_with(it));
    title_note(above.filter(|line| !is_comment(line)))
}

/// Beside decimal commas, the point in `1.200` may set thousands apart.
pub(super) fn refuse_mixed_marks(text: &str, format: Format) -> Result<(), Fault> {
    let has_own_syntax = matches!(
        format,
        Format::Bqm | Format::Lp | Format::Opb | Format::Mps | Format::Gml | Format::Graphml
    );
    if has_own_syntax
        || !(text.contains(',') && text.contains('.') && (text.contains(';') || text.contains('\t')))
    {
        return Ok(());
    }
    let fields = || lines(text).flat_map(|line| line.fields().map(move |field| (line, field)));
    let has_decimal_comma =
        |field: &str| field.contains(',') && number(field, '.').is_none() && number(field, ',').is_some();
    let is_open = |field: &str| {
        field
            .parse()
            .ok()
            .zip(number(field, ','))
            .is_some_and(|(point, comma): (f64, _)| point != comma && point.is_finite())
    };
    let Some((comma, _)) = fields().find(|(_, field)| has_decimal_comma(field)) else { return Ok(()) };
    fields().find(|(_, field)| is_open(field)).map_or(Ok(()), |(line, field)| {
        Err(line.fault(format!(
            "line {} has a decimal comma, so the point in `{}` may mark thousands; write it without one",
            comma.number,
            excerpt(field)
        )))
    })
}
