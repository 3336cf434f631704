//! `lehr predict`.

use crate::args::HeaderArgs;
use crate::console::{Console, Exit, lines, printable};
use crate::train_text::{confusion, percent};
use lehr::internal::Classifier;
use lehr::{Progress, Result};
use std::path::PathBuf;

/// Apply a saved net to a table, and print a label a row
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lehr train examples/prototypes.csv --save net.json\n  lehr predict net.json examples/prototypes.csv"
)]
pub struct Args {
    /// What `lehr train --save` wrote
    net: PathBuf,
    /// A table like the one that the net was trained on, with or without its labels
    data: PathBuf,
    /// Write the net as Verilog, with a test bench of these rows
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
    /// Draw the net
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    header: HeaderArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let classifier = Classifier::read(&self.net)?;
        let predicted = classifier.predict(&self.data, self.header.choice(), console)?;
        self.svg.iter().try_for_each(|path| classifier.draw(path))?;
        self.export.iter().try_for_each(|dir| predicted.export(dir, console))?;
        let text = || {
            // Standard output stays a column that can be pasted beside the table.
            if let Some((share, counts)) = predicted.accuracy.zip(predicted.confusion.as_ref()) {
                let matrix = confusion(&predicted.classes, counts, &predicted.class_accuracy);
                console.note(&format!("accuracy {}\n{matrix}", percent(share)));
            }
            lines(predicted.predictions.iter().map(printable))
        };
        Ok(console.print(&predicted, text, Exit::Done))
    }
}
