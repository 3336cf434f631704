//! The flags for the options that the library's messages name.

use clap::Command;
use std::collections::BTreeSet;
use std::sync::OnceLock;

static FLAGS: OnceLock<BTreeSet<String>> = OnceLock::new();

/// Notes which flags the command has.
pub fn learn(command: &Command) {
    let arguments = command.get_subcommands().chain([command]).flat_map(Command::get_arguments);
    FLAGS.get_or_init(|| arguments.filter_map(clap::Arg::get_long).map(String::from).collect());
}

/// A message of the library, with a flag for each option that it names.
pub fn with_flags(message: &str) -> String {
    lehr::internal::spell_options(message, flag)
}

fn flag(option: &str, value: Option<&str>) -> Option<String> {
    let name = match (option, value) {
        ("header", Some("false")) => return Some("--no-header".into()),
        ("sense", Some(sense @ ("max" | "min"))) => return Some(format!("--{sense}imize")),
        ("method", Some(method)) if is_flag(method) => return Some(format!("--{method}")),
        ("chains", _) => "runs".into(),
        ("clamps", _) => "clamp".into(),
        ("summary_only", _) => "summary".into(),
        _ => option.replace('_', "-"),
    };
    is_flag(&name).then(|| value.map_or(format!("--{name}"), |value| format!("--{name} {value}")))
}

fn is_flag(name: &str) -> bool {
    FLAGS.get().is_some_and(|flags| flags.contains(name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::CommandFactory;
    use std::path::{Path, PathBuf};

    /// These write command lines, of `lehr solve` and of nextpnr, and no messages.
    const COMMAND_LINES: [&str; 2] = ["src/solve/replay.rs", "constraints/src/project.rs"];

    fn sources(path: &Path) -> Vec<PathBuf> {
        let skipped = ["target", "tests", "examples", "src/bin"].iter().chain(&COMMAND_LINES);
        let is_hidden = path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'));
        if is_hidden || skipped.into_iter().any(|name| path.ends_with(name)) {
            return Vec::new();
        }
        match path.read_dir() {
            Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
            Err(_) => path.extension().filter(|it| *it == "rs").map(|_| path.into()).into_iter().collect(),
        }
    }

    fn holds_a_flag(line: &str) -> bool {
        let mut words = line.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
        words.any(|word| word.strip_prefix("--").is_some_and(is_flag))
    }

    #[test]
    fn the_libraries_name_no_flag_and_each_option_that_they_name_has_one() {
        learn(&crate::Cli::command());
        assert!(holds_a_flag("\"lower --weight-bits\"") && !holds_a_flag("\"--write-flash\""));
        let mut options = 0;
        for path in sources(Path::new(".")) {
            let text = std::fs::read_to_string(&path).unwrap();
            for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
                assert!(!holds_a_flag(line), "{}: {line}", path.display());
                if line.contains('‹') && !path.ends_with("src/message.rs") {
                    assert!(!with_flags(line).contains('‹'), "{}: {line}", path.display());
                    options += 1;
                }
            }
        }
        assert!(options > 50, "the sources were not found");
    }

    #[test]
    fn options_become_flags_and_other_text_stays() {
        learn(&crate::Cli::command());
        for (message, expected) in [
            ("‹method=tabu› needs ‹engine=software›", "--tabu needs --engine software"),
            ("use ‹method=anneal›, or more ‹weight_bits›.", "use --method anneal, or more --weight-bits."),
            ("› `‹oui›` ‹ is data; say ‹header=false›", "› `‹oui›` ‹ is data; say --no-header"),
        ] {
            assert_eq!(with_flags(message), expected);
        }
    }
}
