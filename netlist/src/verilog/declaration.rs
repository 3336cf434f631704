//! The name and the range in a declaration.

use rustc_hash::FxHashSet;

/// The range in a declaration, with a space after it; nothing for one bit.
pub fn range(width: usize) -> String {
    if width == 1 { String::new() } else { format!("[{}:0] ", width - 1) }
}

/// Takes `name`, or a longer one if that is taken.
pub(super) fn unique_name(taken: &mut FxHashSet<String>, mut name: String) -> String {
    while !taken.insert(name.clone()) {
        name.push_str("_inner");
    }
    name
}
