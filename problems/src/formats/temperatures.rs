//! Schedules with one temperature a line.

use crate::text::{Fault, Line, ReadError, ended_early, lines, read_text};
use std::path::Path;

pub fn read_temperatures(path: &Path) -> Result<Vec<f64>, ReadError> {
    parse(&read_text(path)?).map_err(|fault| fault.in_file(path))
}

fn parse(text: &str) -> Result<Vec<f64>, Fault> {
    let temperature = |line: Line| {
        let [field] = line.exactly("temperature")?;
        match line.real(field, "temperature")? {
            value if value < 0.0 => Err(line.fault(format!("a temperature is 0 or more, not {value}"))),
            value => Ok(value),
        }
    };
    let listed: Vec<_> = lines(text).skip_while(Line::is_prose).map(temperature).collect::<Result<_, _>>()?;
    if listed.is_empty() { Err(ended_early(text, "a temperature")) } else { Ok(listed) }
}
