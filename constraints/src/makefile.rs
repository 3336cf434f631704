//! The Makefile with which a project's folder builds without lehr.

use crate::loader::{FAILURE_WORDS, HARMLESS_FAILURES, Load};
use crate::paths::{BUILD_FOLDER, SEED_FILE};
use crate::pll::spell_mhz;
use crate::project::Project;
use crate::step::Step;
use crate::tools::{SETUP_FOLDER, Tool};

pub(crate) fn text(project: &Project) -> String {
    let board = &project.board.name;
    let mhz = spell_mhz(project.pll.mhz());
    let bitstream = &project.paths.bitstream;
    let steps = project.steps("$(SEED)");
    let is_open = project.board.family.has_open_flow();
    let has_vivado = project.vivado_script().is_some();
    let checked = &steps[0].output;
    let (goal, purpose) = match is_open || has_vivado {
        true => (
            bitstream,
            format!("builds {bitstream} for the {board}, and fails if the design misses {mhz} MHz"),
        ),
        false => (checked, format!("checks the design for the {board} with Yosys")),
    };
    let mut text = format!(
        "\
# `make` {purpose}.
#
# Written by lehr. This file is yours: no licence terms come with it.

SEED = 1
-include {SEED_FILE}

# Runs the program that a variable names, or else the first of two that is found.
# Only the shell sees its path, and in quotes, so the path may hold any character.
tool = PATH=\"$$PATH:$${{XDG_DATA_HOME:-$$HOME/.local/share}}/{SETUP_FOLDER}\"; \\
  TMPDIR={BUILD_FOLDER} \"$${{$(1):-$$(command -v $(2) || command -v $(3) || echo $(2))}}\"
logged = >$(1) 2>&1 || {{ grep -A 2 ERROR $(1) || tail -n 20 $(1); exit 1; }}

.PHONY: all check program flash clean
.DELETE_ON_ERROR:

all: {goal}

# Synthesis alone.
check: {checked}
"
    );
    for step in &steps {
        text += &rule(project, step);
    }
    if has_vivado {
        text += &vivado_rule(project);
    }
    if goal == bitstream {
        text += &loader_rules(project);
    }
    text + &format!("\nclean:\n\trm -f {}\n", Vec::from_iter(project.products()).join(" \\\n\t  "))
}

fn rule(project: &Project, step: &Step) -> String {
    let Step { stage, tool, arguments, inputs, output, log } = step;
    let (target, rename) = match *output == project.paths.packed {
        true => (&project.paths.bitstream, format!("\t@mv {output} $@\n")),
        false => (output, String::new()),
    };
    format!(
        "\n{target}: {}\n\t@mkdir -p {BUILD_FOLDER} && echo {stage}\n\t@{} \\\n\t  {} \\\n\t  $(call logged,{log})\n{rename}",
        inputs.join(" \\\n    "),
        call(*tool),
        arguments.join(" ")
    )
}

fn vivado_rule(project: &Project) -> String {
    let paths = &project.paths;
    let inputs: Vec<_> = project.verilog().chain([&paths.pins, &paths.vivado]).map(String::as_str).collect();
    format!(
        "\n{}: {}\n\t@mkdir -p {BUILD_FOLDER}\n\t@$(call tool,LEHR_VIVADO,vivado,vivado) \\\n\
         \t  -mode batch -nojournal -log {BUILD_FOLDER}/vivado.log -source {}\n",
        paths.bitstream,
        inputs.join(" \\\n    "),
        paths.vivado
    )
}

fn loader_rules(project: &Project) -> String {
    let mut text = format!(
        "\n# openFPGALoader exits with 0 after most failures, so its words are searched for one.\n\
         loaded = said=$$($(1) 2>&1); code=$$?; printf '%s\\n' \"$$said\"; test $$code = 0 && \\\n  \
         ! printf '%s\\n' \"$$said\" | sed 's/.\\[[0-9;]*m//g; /^[[:blank:]]/d{}' | grep -qiwE '{}'\n",
        HARMLESS_FAILURES.map(|text| format!("; /{text}/d")).concat(),
        FAILURE_WORDS.join("|")
    );
    for (target, memory) in [("program", Load::Sram), ("flash", Load::Flash)] {
        let recipe = match project.loader_arguments(memory) {
            Some(arguments) => {
                format!("$(call loaded,{} \\\n\t  {})", call(Tool::LOADER), arguments.join(" "))
            }
            None => "echo \"the board's file names no loader\" >&2; exit 1".into(),
        };
        text += &format!("\n{target}: {}\n\t@{recipe}\n", project.paths.bitstream);
    }
    text
}

fn call(tool: Tool) -> String {
    format!("$(call tool,{},{},{})", tool.make_variable(), tool.name(), tool.other_name())
}
