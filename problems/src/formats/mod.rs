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
mod edges;
mod format;
mod graph;
mod list;
mod matrix;
mod mtx;
mod notes;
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

pub use format::Format;
pub use graph::GraphProblem;
pub use start::read_assignment;
pub use temperatures::read_temperatures;
pub use weights::WeightColumn;
pub use write::{Converted, convert};

use crate::MAX_COEFFICIENT;
use crate::encodings::{MaxCut, Names, Problem, Quadratic, Sense, Vartype};
use crate::text::{Fault, ReadError};
use rescaling::Rescaling;
use std::path::Path;

/// What a file does not say of itself.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Told from the file's text and name when left out. A file that could be of two is refused.
    pub format: Option<Format>,
    /// Which way is better for a cut or a quadratic model, in place of the format's own.
    pub sense: Option<Sense>,
    /// Of a `coo` file that does not say.
    pub vartype: Option<Vartype>,
    /// Where the weights of an `edges` or `coo` file are. It is needed if a column of numbers has a name that does
    /// not say.
    pub weight_column: Option<WeightColumn>,
    /// Which problem of an `orlib` file, from 1; the first when left out.
    pub instance: Option<usize>,
    /// What to do with a graph, in place of its format's custom.
    pub problem: Option<GraphProblem>,
    /// How many colours a colouring may use.
    pub colors: Option<usize>,
    /// The weight of the constraints in the pairwise encoding, which giving it selects.
    pub penalty: Option<f64>,
}

/// A problem, with the names of its variables.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub problem: Problem,
    pub names: Names,
    /// None if it was made in memory.
    pub format: Option<Format>,
    /// What the reader assumed, and the user should know.
    pub notes: Vec<String>,
}

impl Document {
    pub fn new(problem: Problem, names: Names) -> Self {
        Self { problem, names, format: None, notes: Vec::new() }
    }
}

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
        options.suit(Format::Bqm, None)?;
        let mut document = bqm_binary::parse(&bytes)?;
        options.impose(&mut document.problem).map(|()| Document { format: Some(Format::Bqm), ..document })
    };
    read().map_err(|fault| fault.in_file(path))
}

/// Reads the text of a file. Its `name` is a hint at the format.
pub fn parse(text: &str, name: &Path, options: &ReadOptions) -> Result<Document, Fault> {
    let (format, certain) = match options.format {
        Some(format) => (format, true),
        None => detect::detect(text, name, options)?,
    };
    let posed = GraphProblem::of(format, name, options);
    options.suit(format, posed)?;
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
    options.impose(&mut document.problem).map(|()| document)
}

impl ReadOptions {
    /// An option that would be ignored is a mistake about the file.
    fn suit(&self, format: Format, posed: Option<GraphProblem>) -> Result<(), Fault> {
        use Format::{Cnf, Coo, Edges, Lp, Opb, Orlib, Qaplib, Tsp, Wcnf};
        let colouring = posed == Some(GraphProblem::Colouring);
        let set = matches!(posed, Some(GraphProblem::Clique | GraphProblem::IndependentSet));
        let one_hot = colouring || matches!(format, Tsp | Qaplib);
        for (option, given, suits) in [
            ("‹weight_column›", self.weight_column.is_some(), matches!(format, Edges | Coo)),
            ("‹instance›", self.instance.is_some(), format == Orlib),
            ("‹problem›", self.problem.is_some(), posed.is_some()),
            ("‹colors›", self.colors.is_some(), colouring),
            ("‹penalty›", self.penalty.is_some(), one_hot || set || matches!(format, Opb | Lp | Wcnf)),
            ("‹sense=max›", self.sense == Some(Sense::Max), !one_hot && !matches!(format, Cnf | Wcnf)),
            ("‹sense=min›", self.sense == Some(Sense::Min), !set),
            ("‹vartype›", self.vartype.is_some(), !one_hot && format != Lp),
        ] {
            if given && !suits {
                let posed =
                    posed.map_or(String::new(), |problem| format!(" with ‹problem={}›", problem.name()));
                return Err(Fault::whole(format!(
                    "{option} does not apply to the {} format{posed}",
                    format.name()
                )));
            }
        }
        match self.penalty {
            Some(penalty) if !(penalty > 0.0 && penalty <= MAX_COEFFICIENT) => Err(Fault::whole(format!(
                "a penalty is above 0 and at most {MAX_COEFFICIENT:e}, not {penalty}"
            ))),
            _ => Ok(()),
        }
    }

    fn impose(&self, problem: &mut Problem) -> Result<(), Fault> {
        let mut own = Vartype::Binary;
        match problem {
            Problem::MaxCut(graph) => graph.sense = self.sense.unwrap_or(graph.sense),
            Problem::Quadratic(model) => {
                (model.sense, own) = (self.sense.unwrap_or(model.sense), model.vartype)
            }
            _ => {}
        }
        match self.vartype {
            Some(said) if said != own => Err(Fault::whole(format!(
                "its variables are {}, and ‹vartype› says {}",
                own.name(),
                said.name()
            ))),
            _ => Ok(()),
        }
    }
}
