//! The options that set variables before a run.

use lehr::{Error, Problem, Result, RunOptions};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(next_help_heading = "Runs")]
pub struct StartArgs {
    /// Start from the assignment of an earlier --json result, and by default cool from halfway down
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    /// Hold variables, as the file numbers or names them; the value of a city is its position, from 0
    #[arg(long, value_name = "VAR=VALUE,...", allow_hyphen_values = true)]
    clamp: Vec<String>,
}

impl StartArgs {
    pub fn apply(&self, problem: &Problem, options: &mut RunOptions) -> Result<()> {
        options.starts.extend(self.start.as_ref().map(|path| problem.read_assignment(path)).transpose()?);
        for (name, value) in self.clamp.iter().flat_map(|list| clamps(list)) {
            let bad = |cause| Error::input(format!("--clamp: {cause}"));
            let value = value.ok_or_else(|| bad(format!("expected VAR=VALUE, found `{name}`")))?;
            let variable =
                problem.variable(name).ok_or_else(|| bad(format!("no variable is called `{name}`")))?;
            let whole = value.parse().map_err(|_| bad(format!("`{value}` is not a whole number")))?;
            options.clamps.push((variable, whole));
        }
        Ok(())
    }
}

/// Each name with its value. Only a comma after a value separates, since a label such as `[0,1]` has its own.
fn clamps(mut list: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    std::iter::from_fn(move || {
        let (name, rest) = list.split_once('=').map_or((list, None), |(name, rest)| (name, Some(rest)));
        let split = rest.map(|rest| rest.split_once(',').unwrap_or((rest, "")));
        list = split.map_or("", |(_, rest)| rest);
        (rest.is_some() || !name.trim().is_empty())
            .then(|| (name.trim(), split.map(|(value, _)| value.trim())))
    })
}
