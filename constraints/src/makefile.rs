//! The Makefile with which a project's folder builds without lehr.

use crate::pll::spell_mhz;
use crate::project::{BUILD_FOLDER, Memory, Project, SEED_FILE};
use crate::tools::{SETUP_FOLDER, Tool};

pub(crate) fn text(project: &Project) -> String {
    let (board, mhz) = (&project.board.name, spell_mhz(project.pll.mhz()));
    let bitstream = &project.paths.bitstream;
    let mut text = format!(
        "\
# `make` builds {bitstream} for the {board}, and fails if the design misses {mhz} MHz.
#
# Written by lehr. This file is yours: no licence terms come with it.

SEED = 1
-include {SEED_FILE}

# Runs the program that a variable names, or else the first of two that is found.
# Only the shell sees its path, and in quotes, so the path may hold any character.
tool = PATH=\"$$PATH:$${{XDG_DATA_HOME:-$$HOME/.local/share}}/{SETUP_FOLDER}\"; \\
  TMPDIR={BUILD_FOLDER} \"$${{$(1):-$$(command -v $(2) || command -v $(3) || echo $(2))}}\"
logged = >$(1) 2>&1 || {{ tail -n 20 $(1); exit 1; }}

.PHONY: all program flash clean
.DELETE_ON_ERROR:

all: {bitstream}
"
    );
    for step in project.steps("$(SEED)") {
        text += &format!("\n{}: {}\n", step.output, step.inputs.join(" \\\n    "));
        // A step that fails must not leave the bitstream of older sources behind.
        text += &format!("\t@mkdir -p {BUILD_FOLDER} && rm -f {bitstream} && echo {}\n", step.stage);
        text += &format!("\t@{} \\\n\t  {} \\\n", call(step.tool), step.arguments.join(" "));
        text += &format!("\t  $(call logged,{})\n", step.log);
    }
    for (target, memory) in [("program", Memory::Sram), ("flash", Memory::Flash)] {
        let recipe = match project.loader_arguments(memory) {
            Some(arguments) => format!("{} \\\n\t  {}", call(Tool::LOADER), arguments.join(" ")),
            None => "echo \"the board's file names no loader\" >&2; exit 1".into(),
        };
        text += &format!("\n{target}: {bitstream}\n\t@{recipe}\n");
    }
    text + &format!("\nclean:\n\trm -f {}\n", Vec::from_iter(project.products()).join(" \\\n\t  "))
}

fn call(tool: Tool) -> String {
    format!("$(call tool,{},{},{})", tool.make_variable(), tool.name(), tool.other_name())
}
