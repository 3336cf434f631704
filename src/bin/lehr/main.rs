//! The `lehr` command: one file a subcommand, each a thin shell over the library.

mod args;
mod bench;
mod boards;
mod build;
mod completions;
mod console;
mod convert;
mod doctor;
#[cfg(unix)]
mod emulate;
mod flags;
mod ignored;
mod info;
mod outputs;
mod predict;
mod sample;
mod signals;
mod solve;
mod train;
mod train_text;
mod verify;
mod verilog;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use console::Console;
use lehr::Progress;
use std::process::ExitCode;

/// Turns optimisation problems into annealing hardware.
#[derive(Parser)]
#[command(name = "lehr", version, after_help = EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object on standard output
    #[arg(long, global = true)]
    json: bool,
}

const EXIT_CODES: &str = "Exit codes: 0 done; 1 a check failed; 2 bad input or usage; 3 a tool, the link or the board failed; 130 interrupted; 143 terminated.";

#[derive(Subcommand)]
enum Command {
    Solve(solve::Args),
    Sample(sample::Args),
    Verify(verify::Args),
    Verilog(verilog::Args),
    Build(build::Args),
    Train(train::Args),
    Predict(predict::Args),
    #[cfg(unix)]
    Emulate(emulate::Args),
    Info(info::Args),
    Convert(convert::Args),
    Bench(bench::Args),
    Boards(boards::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
}

fn main() -> ExitCode {
    let command = Cli::command();
    flags::learn(&command);
    let matches = command.clone().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let console = Console::new(cli.json);
    let budget = if let Command::Solve(args) = &cli.command { Some(args.budget()) } else { None };
    ignored::notes(&matches, budget).iter().for_each(|note| console.note(note));
    let outcome = outputs::check(&matches).and_then(|()| match cli.command {
        Command::Solve(args) => args.run(&command, &matches, &console),
        Command::Sample(args) => args.run(&console),
        Command::Verify(args) => args.run(&console),
        Command::Verilog(args) => args.run(&console),
        Command::Build(args) => args.run(&console),
        Command::Train(args) => args.run(&console),
        Command::Predict(args) => args.run(&console),
        #[cfg(unix)]
        Command::Emulate(args) => args.run(&console),
        Command::Info(args) => args.run(&console),
        Command::Convert(args) => args.run(&console),
        Command::Bench(args) => args.run(&console),
        Command::Boards(args) => args.run(&console),
        Command::Doctor(args) => args.run(&console),
        Command::Completions(args) => args.run(command, &console),
    });
    ExitCode::from(console.end(outcome) as u8)
}
