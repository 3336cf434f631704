//! The flags of the search methods, one for each row of their table.

use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Command, value_parser};
use lehr::{RunOptions, SearchMethod};

pub struct MethodArgs {
    method: Option<SearchMethod>,
    rounds: u32,
}

impl MethodArgs {
    pub fn apply(&self, options: &mut RunOptions) {
        options.method = self.method;
        options.rounds = self.rounds;
    }
}

/// Annealing is what runs do unless they are told otherwise, so it has no flag.
fn flagged() -> impl Iterator<Item = SearchMethod> {
    SearchMethod::ALL.iter().copied().filter(|&method| method != SearchMethod::Anneal)
}

impl clap::Args for MethodArgs {
    fn augment_args(command: Command) -> Command {
        let flag = |method: SearchMethod| {
            let definition = method.definition();
            let flag = Arg::new(definition.name).long(definition.name).help(definition.help);
            let flag = flag.help_heading("Methods (a search tries them by itself)");
            match definition.rounds {
                Some(_) => flag.value_name("N").value_parser(value_parser!(u32).range(1..)),
                None => flag.action(ArgAction::SetTrue),
            }
        };
        command
            .args(flagged().map(flag))
            .group(ArgGroup::new("method").args(flagged().map(SearchMethod::name)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for MethodArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let named = matches.get_one::<clap::Id>("method");
        let method = flagged().find(|method| named.is_some_and(|named| named == method.name()));
        let with_rounds = method.filter(|method| method.definition().rounds.is_some());
        Ok(Self {
            method,
            rounds: with_rounds.and_then(|it| matches.get_one(it.name()).copied()).unwrap_or(0),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|args| *self = args)
    }
}
