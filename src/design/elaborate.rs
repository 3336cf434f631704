//! From a circuit to its netlist.

use crate::error::{Error, Result};
use lehr_netlist::elaborate;
use lehr_netlist::ir::Netlist;
use lehr_netlist::prelude::Block;

/// What the name of every module starts with, unless the user names another.
pub(crate) const PREFIX: &str = "lehr_";

pub(crate) fn netlist(top: &dyn Block, prefix: &str) -> Result<Netlist> {
    elaborate(top, prefix).map_err(|error| Error::check(format!("the circuit is not well formed: {error}")))
}
