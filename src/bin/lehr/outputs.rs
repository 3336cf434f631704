//! Refuses, before any work, an output that would replace an input or another output.

use clap::ArgMatches;
use lehr::{Error, Result};
use std::path::{Path, PathBuf};

/// The arguments that name something to write. Every other path is an input.
const FILES: [&str; 4] = ["mismatch_vcd", "vcd", "save", "svg"];
/// These make their folder if it is missing, or may be one.
const OTHERS: [&str; 3] = ["report", "out", "export"];

pub fn check(matches: &ArgMatches) -> Result<()> {
    let Some((_, matches)) = matches.subcommand() else { return Ok(()) };
    let mut outputs: Vec<(&str, &Path)> = Vec::new();
    for id in matches.ids().map(clap::Id::as_str) {
        for path in matches.try_get_many::<PathBuf>(id).ok().flatten().into_iter().flatten() {
            match FILES.contains(&id) || OTHERS.contains(&id) {
                true => outputs.push((id, path)),
                false => lehr_files::protect(path),
            }
        }
    }
    // A board is a name, or a file.
    if let Ok(Some(board)) = matches.try_get_one::<String>("board")
        && board.to_ascii_lowercase().ends_with(".toml")
    {
        lehr_files::protect(board.as_ref());
    }
    for (place, &(id, path)) in outputs.iter().enumerate() {
        let refusal = |cause: String| Error::input(format!("{}: {cause}", path.display()));
        if let Some((other, _)) =
            outputs[..place].iter().find(|(_, other)| lehr_files::same_file(path, other))
        {
            return Err(refusal(format!("--{other} and --{id} would both write this file")));
        }
        if FILES.contains(&id) && path.parent().is_some_and(|folder| folder != "" && !folder.is_dir()) {
            return Err(refusal("there is no such folder".into()));
        }
        // A report has a check of its own, which refuses more.
        if id != "report" {
            lehr_files::refuse_input(path).map_err(|error| refusal(error.to_string()))?;
        }
    }
    Ok(())
}
