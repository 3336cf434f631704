//! What a file calls its variables.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fmt;

/// The name of a variable: its number in the file, or its dimod label.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Label(Value);

impl From<String> for Label {
    fn from(name: String) -> Self {
        Self(name.into())
    }
}

impl Label {
    /// A name in a file of text, which is a number if it is written as one.
    pub(crate) fn spelt(text: &str) -> Self {
        let number = text.parse::<u64>().ok().filter(|number| number.to_string() == text);
        Self(number.map_or_else(|| text.into(), Value::from))
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Value::String(text) => f.pad(text),
            other => f.pad(&other.to_string()),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Names {
    /// Numbers, from this one up.
    From(usize),
    Labels(Vec<Label>),
}

impl Names {
    pub fn label(&self, variable: usize) -> Label {
        match self {
            Self::From(first) => Label((first + variable).into()),
            Self::Labels(labels) => labels[variable].clone(),
        }
    }

    pub fn labels(&self, variables: usize) -> Vec<Label> {
        (0..variables).map(|variable| self.label(variable)).collect()
    }

    /// The variable that a user means by `name`. A list such as `[0,1]` may be spaced in any way.
    pub fn find(&self, name: &str, variables: usize) -> Option<usize> {
        match self {
            Self::From(first) => {
                name.parse::<usize>().ok()?.checked_sub(*first).filter(|&variable| variable < variables)
            }
            Self::Labels(labels) => {
                let position = |value: Value| labels.iter().position(|label| label.0 == value);
                serde_json::from_str(name).ok().and_then(position).or_else(|| position(name.into()))
            }
        }
    }
}
