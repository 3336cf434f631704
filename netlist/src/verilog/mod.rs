//! Prints a netlist as Verilog-2005 for people to read: one module a file, the same bytes for the same input.

mod declaration;
mod expression;
mod inline;
mod lines;
mod module;
mod variants;

pub use declaration::range;

use crate::ir::Netlist;
use inline::Layout;

/// One source file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub name: String,
    pub text: String,
}

impl File {
    /// Puts a module into a file of its name, under a comment and between the directives that all files share.
    pub fn of_module(name: &str, summary: &str, module: &str) -> Self {
        let comment: String =
            summary.lines().map(|line| format!("// {line}").trim_end().to_owned() + "\n").collect();
        let text = format!(
            "{comment}//\n// Written by lehr. This file is yours: no licence terms come with it.\n\n\
             `timescale 1ns / 1ps\n`default_nettype none\n\n{module}\n`default_nettype wire\n"
        );
        Self { name: format!("{name}.v"), text }
    }
}

/// The files of a netlist, with the top last.
pub fn files(netlist: &Netlist) -> Vec<File> {
    let treatments = variants::treatments(netlist);
    let mut layouts = Vec::new();
    let mut files = Vec::new();
    for (module, treatment) in netlist.modules.iter().zip(&treatments) {
        let mut layout = Layout::new(module, &treatments, &layouts);
        if treatment.has_file {
            let text = module::print(netlist, &treatments, treatment, &mut layout);
            files.push(File::of_module(&treatment.name, &module.summary, &text));
        }
        layouts.push(layout);
    }
    files
}
