//! Writes a problem in another format that can hold it.

use super::{Document, Format, bqm};
use crate::encodings::{Edge, Label, MaxCut, Names, Problem, Quadratic, Sense, Vartype};
use crate::words::counted;
use std::fmt::Write;

/// The text of a file, and how what it holds differs from the original.
#[derive(Clone, Debug)]
pub struct Converted {
    pub text: String,
    pub notes: Vec<String>,
    /// The name of each variable of the file, if those are the units of a pairwise form.
    pub units: Vec<Label>,
}

/// Every assignment keeps its objective, but for a change of sign or a dropped offset, which are noted.
pub fn convert(document: &Document, format: Format, drop_offset: bool) -> Result<Converted, String> {
    use Format::{Biqmac, Bqm, Coo, Maxcut, Mqlib, Mtx, Orlib, Qubo};
    let mut writer = Writer { format, names: &document.names, drop_offset, notes: Vec::new() };
    let text = match (&document.problem, format) {
        (Problem::MaxCut(graph), Maxcut | Mtx) => Ok(writer.graph(graph)),
        (Problem::MaxCut(graph), Biqmac | Mqlib | Orlib | Qubo | Coo | Bqm) => writer.model(graph.into()),
        (Problem::Quadratic(model), Biqmac | Mqlib | Orlib | Qubo | Coo | Bqm) => writer.model(model.clone()),
        (Problem::MaxCut(_), _) => {
            Err("a cut converts to maxcut, mtx, biqmac, mqlib, orlib, qubo, coo or bqm".into())
        }
        (Problem::Quadratic(_), _) => {
            Err("a quadratic model converts to biqmac, mqlib, orlib, qubo, coo or bqm".into())
        }
        (Problem::Constrained(_) | Problem::Assignment(_) | Problem::IndependentSet(_), _) => {
            Err("no format that lehr writes holds constraints; ‹encoding=pairwise› writes them as penalties"
                .into())
        }
        _ => Err(
            "no other format holds a colouring, a formula or a tour; ‹encoding=pairwise› writes it as a QUBO"
                .into(),
        ),
    }?;
    Ok(Converted { text, notes: writer.notes, units: Vec::new() })
}

/// Writes the pairwise form of any problem. A cut and a quadratic model are their own.
pub fn convert_in_pairs(document: &Document, format: Format, drop_offset: bool) -> Result<Converted, String> {
    if matches!(document.problem, Problem::MaxCut(_) | Problem::Quadratic(_)) {
        return convert(document, format, drop_offset);
    }
    let (model, names) = document.problem.in_pairs(&document.names)?;
    let units = names.labels(model.variables);
    let mark = match format {
        Format::Qubo => Some('c'),
        Format::Coo | Format::Mqlib => Some('#'),
        _ => None,
    };
    let names = if format == Format::Bqm { names } else { Names::From(0) };
    let mut converted = convert(&Document::new(Problem::Quadratic(model), names), format, drop_offset)?;
    if let Some(mark) = mark {
        for (number, name) in (usize::from(format == Format::Mqlib)..).zip(&units) {
            let name = name.to_string().replace(char::is_control, " ");
            writeln!(converted.text, "{mark} variable {number} is {name}").expect("a string takes any text");
        }
    }
    let named = match mark {
        Some(_) => "comments at its end name them",
        None if format == Format::Bqm => "their labels say what each stands for",
        None => "only the result in JSON names them",
    };
    converted
        .notes
        .insert(0, format!("the pairwise form has {}, and {named}", counted(units.len(), "variable")));
    Ok(Converted { units, ..converted })
}

struct Writer<'a> {
    format: Format,
    names: &'a Names,
    drop_offset: bool,
    notes: Vec<String>,
}

impl Writer<'_> {
    fn graph(&mut self, graph: &MaxCut) -> String {
        let sign = self.sign(graph.sense, Sense::Max);
        self.note_lost_labels();
        let (_, mut edges) = merged(graph.vertices, graph.edges.clone(), sign);
        let vertices = graph.vertices;
        let count = edges.len();
        if self.format == Format::Maxcut {
            return listing(format!("{vertices} {count}"), 1, edges);
        }
        // A symmetric matrix is stored as its lower triangle.
        edges.iter_mut().for_each(|edge| edge.ends = (edge.ends.1, edge.ends.0));
        listing(
            format!("%%MatrixMarket matrix coordinate real symmetric\n{vertices} {vertices} {count}"),
            1,
            edges,
        )
    }

    fn model(&mut self, mut model: Quadratic) -> Result<String, String> {
        let format = self.format;
        if model.vartype == Vartype::Spin && !matches!(format, Format::Coo | Format::Bqm) {
            self.notes.push("spins of -1 and 1 become bits of 0 and 1".into());
            model = model.into_binary();
        }
        let sign = self.sign(
            model.sense,
            if matches!(format, Format::Orlib | Format::Mqlib) { Sense::Max } else { Sense::Min },
        );
        let (linear, mut couplings) = merged(model.variables, std::mem::take(&mut model.terms), sign);
        model.offset = sign * model.offset + 0.0;
        if format == Format::Bqm {
            return Ok(bqm::print(&model, &linear, &couplings, self.names));
        }
        if model.variables == 0 {
            return Err(format!("the {} format cannot hold a model with no variables", format.name()));
        }
        let offset_comment = self.offset_comment(model.offset)?;
        self.note_lost_labels();
        let variables = model.variables;
        // A list without a header keeps a variable only by naming it.
        let linear =
            Quadratic::linear_terms(linear).filter(|term| term.weight != 0.0 || format == Format::Coo);
        let linear: Vec<_> = linear.collect();
        let nodes = linear.len();
        let couplers = couplings.len();
        if matches!(format, Format::Biqmac | Format::Mqlib | Format::Orlib) {
            couplings.iter_mut().for_each(|coupling| coupling.weight /= 2.0);
        }
        let terms = linear.into_iter().chain(couplings);
        let header = match format {
            Format::Coo => format!("# vartype={}", model.vartype.name().to_uppercase()),
            Format::Qubo => format!("p qubo 0 {variables} {nodes} {couplers}"),
            Format::Orlib => format!("1\n{variables} {}", nodes + couplers),
            _ => format!("{variables} {}", nodes + couplers),
        };
        let first = u32::from(!matches!(format, Format::Coo | Format::Qubo));
        Ok(listing(offset_comment + &header, first, terms))
    }

    /// The line that holds an offset, as QUBOTools.jl writes it, or nothing if there is none to keep.
    fn offset_comment(&mut self, offset: f64) -> Result<String, String> {
        let mark = match self.format {
            _ if offset == 0.0 => return Ok(String::new()),
            _ if self.drop_offset => {
                self.notes.push(format!("the offset is dropped: add {offset} to every objective"));
                return Ok(String::new());
            }
            Format::Qubo => 'c',
            Format::Coo | Format::Mqlib => '#',
            format => {
                return Err(format!(
                    "the {} format cannot hold the offset of {offset}; convert to bqm, or say ‹drop_offset›",
                    format.name()
                ));
            }
        };
        self.notes
            .push(format!("the offset of {offset} is in a comment, which most other programs pass over"));
        Ok(format!("{mark} offset : {offset}\n"))
    }

    fn note_lost_labels(&mut self) {
        if matches!(self.names, Names::Labels(_)) {
            self.notes.push("variables are numbered in the order of their labels".into());
        }
    }

    fn sign(&mut self, own: Sense, of_format: Sense) -> f64 {
        if own != of_format {
            let format = self.format.name();
            let verb = if of_format == Sense::Min { "minimises" } else { "maximises" };
            self.notes.push(format!("the {format} format {verb}, so the objective changes sign"));
        }
        own.sign() * of_format.sign()
    }
}

/// The diagonal, and one entry for each pair that has a weight, all times `sign`.
fn merged(variables: usize, mut terms: Vec<Edge>, sign: f64) -> (Vec<f64>, Vec<Edge>) {
    let mut diagonal = vec![0.0; variables];
    terms.retain_mut(|term| {
        *term = Edge { ends: term.pair(), weight: sign * term.weight };
        if term.ends.0 == term.ends.1 {
            diagonal[term.ends.0 as usize] += term.weight;
        }
        term.ends.0 != term.ends.1
    });
    Edge::merge(&mut terms);
    (diagonal, terms)
}

/// Numbers are written in full, since dimod's reader takes no exponents.
fn listing(header: String, first: u32, entries: impl IntoIterator<Item = Edge>) -> String {
    entries.into_iter().fold(header + "\n", |mut text, Edge { ends: (i, j), weight }| {
        writeln!(text, "{} {} {weight}", first + i, first + j).expect("a string takes any text");
        text
    })
}
