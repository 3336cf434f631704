//! The Makefile with which a project's folder builds without lehr.

use crate::pll::spell_mhz;
use crate::project::{BUILD_FOLDER, Project};
use crate::tools::SETUP_FOLDER;

pub(crate) fn text(project: &Project) -> String {
    let (board, mhz) = (&project.board.name, spell_mhz(project.pll.mhz()));
    let (steps, bitstream) = (project.steps(), &project.paths.bitstream);
    let mut text = format!(
        "\
# `make` builds {bitstream} for the {board}, and fails if the design misses {mhz} MHz.
#
# Written by lehr. This file is yours: no licence terms come with it.

locate = $(shell PATH=\"$$PATH:$${{XDG_DATA_HOME:-$$HOME/.local/share}}/{SETUP_FOLDER}\"; \\
  command -v $(1) || command -v yowasp-$(1) || echo $(1))
logged = >$(1) 2>&1 || {{ tail -n 20 $(1); exit 1; }}

"
    );
    for step in &steps {
        let (variable, name) = (step.tool.make_variable(), step.tool.name());
        text += &format!("{variable} ?= $(call locate,{name})\n");
    }
    text += &format!("\n.PHONY: all clean\n.DELETE_ON_ERROR:\n\nall: {bitstream}\n");
    for step in &steps {
        text += &format!("\n{}: {}\n", step.output, step.inputs.join(" \\\n    "));
        // A step that fails must not leave the bitstream of older sources behind.
        text += &format!("\t@mkdir -p {BUILD_FOLDER} && rm -f {bitstream}\n");
        text += &format!("\t\"$({})\" {} \\\n", step.tool.make_variable(), step.arguments.join(" "));
        text += &format!("\t  $(call logged,{})\n", step.log());
    }
    text + &format!("\nclean:\n\trm -f {}\n", project.outputs().join(" \\\n\t  "))
}
