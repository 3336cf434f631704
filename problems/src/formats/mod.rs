//! Readers and writers of problem files.

mod algebraic;
mod bqm;
mod bqm_binary;
mod cells;
mod cities;
mod coo;
mod declared;
mod detect;
mod dimacs;
mod document;
mod edges;
mod foreign;
mod format;
mod graph;
mod list;
mod matrix;
mod metis;
mod mtx;
mod networks;
mod notes;
mod options;
mod pairs;
mod qaplib;
mod rescaling;
mod shape;
mod start;
mod table;
mod temperatures;
mod triples;
mod tsp;
mod wcnf;
mod weights;
mod write;
mod xor;

pub use document::Document;
pub use format::Format;
pub use options::{GraphProblem, ReadOptions};
pub use start::read_assignment;
pub use temperatures::read_temperatures;
pub use weights::WeightColumn;
pub use write::{Converted, convert, convert_in_pairs};

use crate::encodings::{MaxCut, Problem, Quadratic, Sense};
use crate::text::{Fault, ReadError};
use rescaling::Rescaling;
use std::path::Path;

pub fn read(path: &Path, options: &ReadOptions) -> Result<Document, ReadError> {
    let read = || {
        let bytes = lehr_files::read(path).map_err(Fault::whole)?;
        if !bytes.starts_with(bqm_binary::MAGIC) || !bytes.contains(&0) {
            return parse(&lehr_files::decode(&bytes).map_err(Fault::whole)?, path, options);
        }
        if let Some(format) = options.format.filter(|&format| format != Format::Bqm) {
            return Err(Fault::whole(format!(
                "this is dimod's binary file, whose format is bqm, not {}",
                format.name()
            )));
        }
        options.validate(Format::Bqm, None)?;
        let mut document = bqm_binary::parse(&bytes)?;
        options.apply_to(&mut document.problem).map(|()| Document { format: Some(Format::Bqm), ..document })
    };
    read().map_err(|fault| fault.in_file(path))
}

/// Reads the text of a file. Its `name` is a hint at the format.
pub fn parse(text: &str, name: &Path, options: &ReadOptions) -> Result<Document, Fault> {
    if let Some(format) = options.format {
        return parse_as(text, name, options, (format, true));
    }
    foreign::refuse_lookalike(text, name)?;
    let document = detect::detect(text, name, options).and_then(|found| parse_as(text, name, options, found));
    document.map_err(|fault| foreign::refusal(text, name).unwrap_or(fault))
}

/// The format comes with whether it is certain.
fn parse_as(
    text: &str,
    name: &Path,
    options: &ReadOptions,
    (format, certain): (Format, bool),
) -> Result<Document, Fault> {
    let posed = GraphProblem::of(format, name, options);
    options.validate(format, posed)?;
    notes::refuse_mixed_marks(text, format)?;
    let mut document = match format {
        Format::Maxcut => triples::maxcut(text, certain),
        Format::Biqmac => triples::matrix(text, Sense::Min),
        Format::Mqlib => triples::matrix(text, Sense::Max),
        Format::Matrix => matrix::parse(text, certain),
        Format::Edges => edges::parse(text, options.weight_column.as_ref()),
        Format::Orlib => triples::orlib(text, options.instance),
        Format::Qubo => dimacs::qubo(text),
        Format::Coo => coo::parse(text, options.vartype, options.weight_column.as_ref()),
        Format::Bqm => bqm::parse(text),
        Format::Mtx => mtx::parse(text),
        Format::Col => dimacs::col(text),
        Format::Cnf => dimacs::cnf(text),
        Format::Wcnf => wcnf::parse(text, options.penalty),
        Format::Tsp => tsp::parse(text, options.penalty),
        Format::Opb => algebraic::opb::parse(text, options),
        Format::Lp => algebraic::lp::parse(text, options),
        Format::Mps => algebraic::mps::parse(text, options),
        Format::Metis => metis::parse(text, posed),
        Format::Gml => networks::gml::parse(text, options.weight_column.as_ref()),
        Format::Graphml => networks::graphml::parse(text, options.weight_column.as_ref()),
        Format::Qaplib => qaplib::parse(text, options.penalty),
    }?;
    document.format = Some(format);
    posed.map_or(Ok(()), |problem| problem.pose(text, &mut document, options))?;
    match &mut document.problem {
        Problem::Quadratic(model) if format != Format::Bqm => {
            Rescaling::read(text, format)?.apply_to_quadratic(model)?
        }
        Problem::MaxCut(_) => {
            document
                .notes
                .extend(Rescaling::read(text, format).ok().and_then(|found| found.note_for_graph()));
        }
        _ => {}
    }
    document.notes.extend(notes::shared(text, format, &document));
    // What a list gained by doubling would be missed when a problem near the limit is planned.
    if let Problem::MaxCut(MaxCut { edges: terms, .. }) | Problem::Quadratic(Quadratic { terms, .. }) =
        &mut document.problem
    {
        terms.shrink_to_fit();
    }
    options.apply_to(&mut document.problem).map(|()| document)
}
