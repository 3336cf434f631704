//! Schedules with one temperature a line.

use crate::text::{Fault, Line, ReadError, ended_early, lines, read_text, title_note};
use std::path::Path;

/// The temperatures, and a note if a title was skipped.
pub fn read_temperatures(path: &Path) -> Result<(Vec<f64>, Option<String>), ReadError> {
    parse(&read_text(path)?).map_err(|fault| fault.in_file(path))
}

fn parse(text: &str) -> Result<(Vec<f64>, Option<String>), Fault> {
    let temperature = |line: Line| {
        let [field] = line.exactly("temperature")?;
        match line.real(field, "temperature")? {
            value if value < 0.0 => Err(line.fault(format!("a temperature is 0 or more, not {value}"))),
            value => Ok(value),
        }
    };
    // One word with a digit in it may be a mistyped number.
    let is_title =
        |line: &Line| line.is_prose() && (line.fields().count() > 1 || !line.text.contains(char::is_numeric));
    let listed: Vec<_> = lines(text).skip_while(is_title).map(temperature).collect::<Result<_, _>>()?;
    if listed.is_empty() {
        Err(ended_early(text, "a temperature"))
    } else {
        Ok((listed, title_note(lines(text).take_while(is_title))))
    }
}
