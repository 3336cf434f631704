//! The formats, by name.

use serde::Serialize;
use std::path::Path;

/// The layout of a problem file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::IntoStaticStr, strum::VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// A weighted graph, as Gset and rudy write it.
    Maxcut,
    /// A sparse matrix of the Biq Mac library, to minimise.
    Biqmac,
    /// Several sparse matrices of the OR-Library, to maximise.
    Orlib,
    /// A QUBO, as qbsolv reads it.
    Qubo,
    /// dimod's list of coordinates.
    Coo,
    /// dimod's binary quadratic model, as JSON or as its binary file.
    Bqm,
    /// A Matrix Market file, as a graph to cut.
    Mtx,
    /// A DIMACS graph to colour.
    Col,
    /// A DIMACS formula.
    Cnf,
    /// A TSPLIB file, or plain coordinates of cities.
    Tsp,
    /// A pseudo-Boolean model.
    Opb,
    /// CPLEX's LP format.
    Lp,
    /// A quadratic assignment problem.
    Qaplib,
    /// Weighted MaxSAT, with a header or in the dialect of 2022.
    Wcnf,
    /// A sparse matrix of MQLib, to maximise.
    Mqlib,
    /// A dense square matrix Q, for the least x'Qx.
    Matrix,
    /// The edges of a graph, with no counts above them.
    Edges,
    /// A model with constraints in MPS, fixed or free.
    Mps,
    /// A graph as METIS reads it, with the neighbours of each vertex on a line.
    Metis,
    /// A graph in the Graph Modelling Language.
    Gml,
    /// A graph in GraphML.
    Graphml,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// The name by which options choose this format.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The format of this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.name().eq_ignore_ascii_case(name))
    }

    /// The format that the ending of a file's name stands for, under any `.gz` or `.xz`.
    pub fn of_path(path: &Path) -> Option<Self> {
        match lehr_files::unpacked_name(path).extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "sparse" => Some(Self::Biqmac),
            "json" => Some(Self::Bqm),
            "clq" => Some(Self::Col),
            "qap" => Some(Self::Qaplib),
            "graph" => Some(Self::Metis),
            "atsp" => Some(Self::Tsp),
            "edgelist" | "el" | "wel" => Some(Self::Edges),
            other => Self::named(other),
        }
    }
}

/// Whether a file's name ends in one of these, under any `.gz` or `.xz`.
pub(super) fn has_extension(name: &Path, extensions: &[&str]) -> bool {
    let name = lehr_files::unpacked_name(name);
    name.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}
