//! The files that a project's folder needs beside the sources.

use crate::project::Project;
use crate::{makefile, top};

impl Project {
    /// The relative path and the text of each of the folder's files, other than the sources.
    pub fn files(&self) -> Vec<(String, String)> {
        let Self { board, pll, name, paths, .. } = self;
        let backend = board.family.backend();
        let top = format!("{name}_top");
        let reads: String = self.verilog().map(|path| format!("read_verilog {path}\n")).collect();
        let script = format!(
            "# Synthesis for the {}. Run it from the folder above.\n{reads}{}",
            board.name,
            backend.script(board, pll.mhz(), &self.outermost(), &paths.netlist)
        );
        let mut files = vec![
            (paths.top.clone(), top::verilog(board, *pll, &top, name)),
            (paths.pins.clone(), backend.pin_file(board)),
            (paths.script.clone(), script),
            ("Makefile".into(), makefile::text(self)),
        ];
        files.extend(
            paths.outer.clone().map(|path| (path, top::with_held_pins(board, &self.outermost(), &top))),
        );
        files.extend(self.vivado_script().map(|text| (paths.vivado.clone(), text)));
        files
    }
}
