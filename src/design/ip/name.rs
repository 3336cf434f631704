//! The name that the user gives to a core.

use crate::error::{Error, Result};
use std::fmt;

const LONGEST: usize = 48;

/// It means nothing special to Verilog, C, YAML, make or a shell, so it needs no quoting in any.
#[derive(Clone, Debug)]
pub(crate) struct Name(String);

impl Name {
    pub fn new(text: &str) -> Result<Self> {
        // C++ and Verilator keep a leading or a doubled underscore for themselves.
        let plain = text.starts_with(|c: char| c.is_ascii_alphabetic())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && !text.contains("__");
        if plain && text.len() <= LONGEST {
            return Ok(Self(text.into()));
        }
        Err(Error::input(format!(
            "{text:?} cannot be a name: it takes up to {LONGEST} ASCII letters, digits and single \
             underscores, and starts with a letter"
        )))
    }

    /// What the name of every module and C function starts with.
    pub fn prefix(&self) -> String {
        format!("{}_", self.0.trim_end_matches('_'))
    }

    /// What the name of every C macro starts with.
    pub fn macro_prefix(&self) -> String {
        self.prefix().to_uppercase()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
