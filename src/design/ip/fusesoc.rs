//! The FuseSoC core file.

use super::{NOTICE, Name};
use std::path::Path;

/// The C example: the module that it drives, and its paths.
pub(crate) struct Example<'a> {
    pub top: &'a str,
    pub header: &'a str,
    pub example: &'a str,
    pub platform: &'a str,
}

/// `bench` is the path of a file that has the name of its module.
pub(crate) fn file(
    name: &Name,
    top: &str,
    sources: &[String],
    bench: &str,
    example: Option<Example>,
) -> (String, String) {
    let text = format!(
        include_str!("templates/fusesoc.core.in"),
        notice = NOTICE,
        name = name,
        version = lehr_model::registers::INTERFACE_VERSION,
        top = top,
        sources = sources.iter().map(|path| format!("      - {path}\n")).collect::<String>(),
        bench = bench,
        bench_top = Path::new(bench).file_stem().unwrap_or_default().display(),
        example_files = example.as_ref().map(Example::files).unwrap_or_default(),
        example_target = example.as_ref().map(Example::target).unwrap_or_default(),
    );
    (format!("{name}.core"), text)
}

impl Example<'_> {
    fn files(&self) -> String {
        let Self { header, example, platform, .. } = self;
        format!(
            "  example:
    files:
      - {header}: {{file_type: cSource, is_include_file: true}}
      - {example}: {{file_type: cSource}}
      - {platform}: {{file_type: cppSource}}
"
        )
    }

    fn target(&self) -> String {
        format!(
            "  example:
    description: Run the C example on the core under Verilator
    filesets: [rtl, example]
    toplevel: {}
    flow: sim
    flow_options:
      tool: verilator
",
            self.top
        )
    }
}
