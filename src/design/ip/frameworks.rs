//! The Wishbone wrapper as a LiteX core and as an Amaranth component.

use super::{BusKind, NOTICE, Package};
use lehr_model::registers::ADDRESS_BITS;

/// `sources` are the paths of the Verilog. Both frameworks bridge Wishbone to their other buses.
pub(super) fn files(package: &Package, sources: &[String]) -> Vec<(String, String)> {
    if package.bus != Some(BusKind::Wishbone) {
        return Vec::new();
    }
    let prefix = package.name.prefix();
    let sources: String = sources.iter().map(|path| format!("    \"{path}\",\n")).collect();
    macro_rules! module {
        ($framework:literal) => {{
            let text = format!(
                include_str!(concat!("templates/", $framework, ".py.in")),
                top = package.module.name,
                name = package.name,
                prefix = prefix,
                notice = NOTICE,
                sources = sources,
                address_bits = ADDRESS_BITS,
            );
            (format!("soc/{prefix}{}.py", $framework), text)
        }};
    }
    vec![module!("litex"), module!("amaranth")]
}
