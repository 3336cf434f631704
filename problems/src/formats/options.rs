//! What the user says of a file.

use super::format::Format;
use super::weights::WeightColumn;
use crate::MAX_COEFFICIENT;
use crate::encodings::{Problem, Sense, Vartype};
use crate::text::Fault;

/// What to do with a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GraphProblem {
    /// The heaviest cut.
    MaxCut,
    /// The colouring with the fewest conflicts.
    Colouring,
    /// The most vertices of which every two are joined.
    Clique,
    /// The most vertices of which no two are joined.
    IndependentSet,
}

impl GraphProblem {
    /// Every problem that can be posed on a graph.
    pub const ALL: &[Self] = &[Self::MaxCut, Self::Colouring, Self::Clique, Self::IndependentSet];

    /// The name by which options choose this problem.
    pub fn name(self) -> &'static str {
        match self {
            Self::MaxCut => "maxcut",
            Self::Colouring => "colouring",
            Self::Clique => "clique",
            Self::IndependentSet => "independent-set",
        }
    }
}

/// What a file does not say of itself.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The file's format. By default its text and name tell, and a file that could have two formats is refused.
    pub format: Option<Format>,
    /// Which way is better for a cut or a quadratic model, in place of the format's own.
    pub sense: Option<Sense>,
    /// The kind of variables, for a `coo` file that does not say.
    pub vartype: Option<Vartype>,
    /// Where the weights of an `edges`, `coo`, `gml` or `graphml` file are. It is needed if a column of numbers has a
    /// name that does not say.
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

impl ReadOptions {
    /// Refuses an option that the format would ignore, since that shows a mistake about the file.
    pub(super) fn validate(&self, format: Format, posed: Option<GraphProblem>) -> Result<(), Fault> {
        use Format::{Cnf, Coo, Edges, Gml, Graphml, Lp, Mps, Opb, Orlib, Qaplib, Tsp, Wcnf};
        let colouring = posed == Some(GraphProblem::Colouring);
        let set = matches!(posed, Some(GraphProblem::Clique | GraphProblem::IndependentSet));
        let one_hot = colouring || matches!(format, Tsp | Qaplib);
        for (option, given, suits) in [
            ("‹weight_column›", self.weight_column.is_some(), matches!(format, Edges | Coo | Gml | Graphml)),
            ("‹instance›", self.instance.is_some(), format == Orlib),
            ("‹problem›", self.problem.is_some(), posed.is_some()),
            ("‹colors›", self.colors.is_some(), colouring),
            ("‹penalty›", self.penalty.is_some(), one_hot || set || matches!(format, Opb | Lp | Mps | Wcnf)),
            ("‹sense=max›", self.sense == Some(Sense::Max), !one_hot && !matches!(format, Cnf | Wcnf)),
            ("‹sense=min›", self.sense == Some(Sense::Min), !set),
            ("‹vartype›", self.vartype.is_some(), !one_hot && !matches!(format, Lp | Mps)),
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

    /// Gives the problem the sense that the user chose, and refuses a `vartype` that contradicts it.
    pub(super) fn apply_to(&self, problem: &mut Problem) -> Result<(), Fault> {
        let mut own = Vartype::Binary;
        match problem {
            Problem::MaxCut(graph) => graph.sense = self.sense.unwrap_or(graph.sense),
            Problem::Quadratic(model) => {
                model.sense = self.sense.unwrap_or(model.sense);
                own = model.vartype;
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
