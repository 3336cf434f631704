//! Notes on options that have no effect beside the others.
//!
//! A combination that cannot work is refused elsewhere, by clap or by the library.

use crate::args::temperatures;
use clap::{ArgMatches, parser::ValueSource};
use lehr::internal::{BoardInfo, Budget, TrainerOptions};
use lehr::{Format, UnitKind, Written};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const READING: &str = "format maximize minimize vartype instance problem colors penalty";
const TABLE: &str = "label ignore header no-header spellings";
const ISING: &str =
    "ensemble hopfield weight-bits loadable prob-bits encoding schedule start clamp replicas units";
const NET: &str =
    "task energy margin hidden weights thresholds weight-cost tie-penalty move-size cooling sweeps-per-step";

/// Lists of flags, when they are ignored, and how the note ends.
type Rule = (&'static [&'static str], fn(&Call) -> bool, &'static str);

/// A flag gets the note of the first rule that applies to it.
#[rustfmt::skip]
const RULES: &[Rule] = &[
    (&[TABLE, "core board replicas units port baud"], |call| call.has("paper"), "on the paper's fixed experiments"),
    (&[TABLE, NET], |call| call.has("unit"), "on a lone unit, which is no part of the trainer"),
    (&[READING, ISING], Call::is_trainer, "on the trainer, which learns a net and solves no problem"),
    (&[READING], |call| !call.has("file"), "without the FILE of a problem"),

    (&["loadable"], |call| call.has("unit"), "on a lone unit, which holds no weights"),
    (&["loadable"], |call| call.runs_only_on("board"), "with --engine board, which runs the bitstream that is loaded"),
    (&["loadable"], |call| call.has("verilog"), "with --verilog, whose folder has its own core"),
    (&["loadable"], Call::has_weights_in_ram, "on this core, which loads any problem"),

    (&["replicas"], |call| call.runs_only_on("software"), "on the software engine; add --engine sim to run a circuit"),
    (&["core board units"], |call| call.runs_only_on("software") && !call.is("core", "programmable"), "on the software engine; add --engine sim to run a circuit"),
    (&["threads"], |call| !call.runs_on("software") && !call.has("folds") && !call.is_timed_search(), "on a circuit; only the software engine has threads"),
    (&["board replicas units uart mismatch-vcd"], |call| call.runs_only_on("board"), "with --engine board, which runs the bitstream that is loaded"),
    (&["core"], |call| call.runs_only_on("board") && !call.is_trainer(), "with --engine board, which runs the bitstream that is loaded"),
    (&["core replicas units"], |call| call.has("verilog"), "with --verilog, whose folder has its own core"),
    (&["board"], |call| call.has("verilog") && !call.runs_on("gates"), "with --verilog, except with --engine gates"),
    (&["board"], |call| call.is_trainer() && !call.has("out") && !call.runs_on("gates"), "on a simulated trainer, except with --engine gates"),
    (&["seeds"], Call::only_exports, "on a board with no open flow, for which nothing is placed"),
    (&["threads"], |call| call.budget == Some(Budget::Work), "on a search with no --time-limit, which takes one thread"),
    (&["threads replicas"], Call::is_single_run, "on a single run, which cannot be split"),
    (&["replicas"], |call| call.has("tempering"), "with --tempering, for which a core makes one chain at a time"),

    (&["temp order prob-bits"], |call| call.has("tabu"), "on a tabu search, which has no temperature and picks its own flips"),
    (&["temp order prob-bits"], |call| call.has("branch"), "on branching, which has no temperature and picks its own variables"),
    (&["temp temps"], Call::is_hopfield, "on Hopfield units, which have no temperature"),
    (&["schedule"], |call| call.names_a_curve() && call.is_hopfield(), "on Hopfield units, which have no temperature"),
    (&["schedule"], |call| call.names_a_curve() && call.is_isothermal(), "at one constant --temp; give HOT:COLD"),
    (&["seed"], |call| call.has("start") && !call.is("order", "random") && call.is_hopfield(), "on Hopfield units with a --start, which leave nothing to chance"),
    (&["temp cooling sweeps-per-step"], |call| call.is("method", "greedy"), "on a greedy search, except on how many sweeps it may take"),
    (&["prob-bits"], Call::shows_weights_only, "on the weights or the temperatures; add --board to see what fits"),
    (&["drop-offset"], Call::keeps_the_offset, "on this format, which loses no offset"),
];

/// The notes for a command line. Only `lehr solve` has a budget.
pub fn notes(matches: &ArgMatches, budget: Option<Budget>) -> Vec<String> {
    let Some(call) = Call::new(matches, budget) else { return Vec::new() };
    let note = |flag: &String| {
        let names_it = |lists: &[&str]| flags(lists).any(|listed| listed == flag);
        let (.., ending) = RULES.iter().find(|(lists, applies, _)| names_it(lists) && applies(&call))?;
        Some(format!("--{flag} has no effect {ending}"))
    };
    call.given.keys().filter_map(note).collect()
}

fn flags<'a>(lists: &[&'a str]) -> impl Iterator<Item = &'a str> {
    lists.iter().flat_map(|list| list.split(' '))
}

/// A subcommand, and the values of the options that the user typed.
struct Call {
    command: String,
    budget: Option<Budget>,
    given: BTreeMap<String, Vec<PathBuf>>,
}

impl Call {
    fn new(matches: &ArgMatches, budget: Option<Budget>) -> Option<Self> {
        let (command, matches) = matches.subcommand()?;
        let ids = matches.ids().map(clap::Id::as_str);
        let typed = ids.filter(|id| matches.value_source(id) == Some(ValueSource::CommandLine));
        let values = |id| matches.get_raw(id).into_iter().flatten().map(PathBuf::from).collect();
        Some(Self {
            command: command.into(),
            budget,
            given: typed.map(|id| (id.replace('_', "-"), values(id))).collect(),
        })
    }

    fn has(&self, flag: &str) -> bool {
        self.given.contains_key(flag)
    }

    fn value(&self, flag: &str) -> Option<&Path> {
        Some(self.given.get(flag)?.first()?)
    }

    fn is(&self, flag: &str, value: &str) -> bool {
        self.value(flag).is_some_and(|given| given.as_os_str().eq_ignore_ascii_case(value))
    }

    /// For each engine of the command, whether it is this one.
    fn engines_named(&self, engine: &str) -> Vec<bool> {
        match (self.given.get("engine"), self.command.as_str()) {
            (Some(given), _) => {
                given.iter().map(|name| name.as_os_str().eq_ignore_ascii_case(engine)).collect()
            }
            (None, "solve" | "sample" | "train" | "bench") => vec![engine == "software"],
            (None, _) => vec![false],
        }
    }

    fn runs_on(&self, engine: &str) -> bool {
        self.engines_named(engine).contains(&true)
    }

    fn runs_only_on(&self, engine: &str) -> bool {
        !self.engines_named(engine).contains(&false)
    }

    fn is_timed_search(&self) -> bool {
        matches!(self.budget, Some(Budget::Time(_)))
    }

    fn is_trainer(&self) -> bool {
        let in_folder = |dir| matches!(TrainerOptions::written_in(dir), Ok(Some(_)));
        let asked_for = self.is("core", "trainer") || flags(&[TABLE, NET]).any(|flag| self.has(flag));
        !self.has("unit")
            && (self.command == "train" || asked_for || self.value("verilog").is_some_and(in_folder))
    }

    fn has_weights_in_ram(&self) -> bool {
        self.is("core", "programmable") || (self.is("core", "array") && !self.runs_on("software"))
    }

    fn is_hopfield(&self) -> bool {
        let in_folder = |dir| Written::plan_options(dir).is_ok_and(|plan| plan.unit == UnitKind::Hopfield);
        self.has("hopfield") || (!self.has("ensemble") && self.value("verilog").is_some_and(in_folder))
    }

    fn only_exports(&self) -> bool {
        let board = self.value("board").and_then(|name| BoardInfo::named(name.to_str()?).ok());
        board.is_some_and(|board| !board.open_flow)
    }

    fn is_single_run(&self) -> bool {
        match self.command.as_str() {
            "sample" => {
                let shares_out_temps =
                    self.has("temps") && !self.has("tempering") && self.runs_on("software");
                (!self.has("runs") || self.is("runs", "1")) && !shares_out_temps
            }
            "train" | "bench" => self.is("runs", "1"),
            _ => self.budget == Some(Budget::Runs(1)),
        }
    }

    /// A schedule's file also sets the number of sweeps, so it always has an effect.
    fn names_a_curve(&self) -> bool {
        self.is("schedule", "linear") || self.is("schedule", "geometric")
    }

    fn is_isothermal(&self) -> bool {
        let ends = self.value("temp").and_then(|temp| temperatures(temp.to_str()?).ok());
        ends.is_some_and(|[hot, cold]| hot == cold)
    }

    /// The default temperatures of an infinite ensemble depend on the bits of a probability.
    fn shows_weights_only(&self) -> bool {
        let finite = self.value("ensemble").is_none_or(|size| size.to_string_lossy().parse::<u32>().is_ok());
        self.command == "info" && !self.has("board") && finite
    }

    fn keeps_the_offset(&self) -> bool {
        let named = self.value("to").and_then(|name| Format::named(name.to_str()?));
        let format = named.or_else(|| Format::of_path(self.value("out")?));
        matches!(format, Some(Format::Bqm | Format::Maxcut | Format::Mtx))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_flag_of_a_rule_exists() {
        let cli = <crate::Cli as clap::CommandFactory>::command();
        let known: Vec<_> = cli.get_subcommands().flat_map(|it| it.get_arguments()).collect();
        for flag in RULES.iter().flat_map(|(lists, ..)| flags(lists)) {
            assert!(
                known
                    .iter()
                    .any(|arg| arg.get_long() == Some(flag) && *arg.get_id() == flag.replace('-', "_")),
                "{flag}"
            );
        }
    }
}
