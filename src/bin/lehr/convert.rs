//! `lehr convert`.

use crate::args::{ReadArgs, one_of};
use crate::console::{Console, Exit};
use lehr::{ConvertOptions, Encoding, Error, Format, Progress, Result};
use std::path::PathBuf;

/// Write a problem in another format that can hold it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lehr convert examples/petersen.txt --to bqm")]
pub struct Args {
    /// The problem
    file: PathBuf,
    /// The file to write, compressed if it ends in .gz or .xz [default: standard output]
    out: Option<PathBuf>,
    /// The layout to write [default: from the ending of OUT, or qubo for the pairwise encoding]
    #[arg(long, value_name = "F", ignore_case = true, value_parser = one_of(Format::ALL, Format::name))]
    to: Option<Format>,
    /// Leave out a constant that the format cannot hold, or holds only as a comment
    #[arg(long)]
    drop_offset: bool,
    /// With pairwise, write any problem as a QUBO, with penalties for its constraints [default: native]
    #[arg(long, ignore_case = true, value_parser = one_of(Encoding::ALL, Encoding::name))]
    encoding: Option<Encoding>,
    #[command(flatten)]
    read: ReadArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let usual = (self.encoding == Some(Encoding::Pairwise)).then_some(Format::Qubo);
        let format = self.to.or_else(|| Format::of_path(self.out.as_ref()?)).or(usual);
        let mut options =
            ConvertOptions::new(format.ok_or_else(|| Error::input("say which format, with --to"))?);
        options.drop_offset = self.drop_offset;
        options.encoding = self.encoding.unwrap_or(options.encoding);
        let mut converted = self.read.read(&self.file, console)?.convert(&options)?;
        converted.notes.iter().for_each(|note| console.note(note));
        let Some(out) = self.out.filter(|out| !lehr_files::is_standard_stream(out)) else {
            return Ok(console.print(&converted, || converted.text.trim_end().into(), Exit::Done));
        };
        lehr_files::pack(&out, std::mem::take(&mut converted.text).into_bytes())
            .and_then(|bytes| lehr_files::write(&out, bytes))
            .map_err(|error| Error::input(format!("{}: {error}", out.display())))?;
        Ok(console.print(
            &converted,
            || format!("wrote {} as {}", out.display(), options.format.name()),
            Exit::Done,
        ))
    }
}
