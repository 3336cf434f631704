//! Names that mean nothing special to Verilog, Yosys, make or a shell, and so need no quoting.

pub(crate) fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// A part number or a file's name. It cannot be taken for an option or for a parent folder.
pub(crate) fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
}

pub(crate) fn is_relative_path(text: &str) -> bool {
    text.split('/').all(is_word)
}

/// Refuses the value of a key in a board's file unless it is a word.
pub(crate) fn check_word(key: &str, text: &str) -> Result<(), String> {
    match is_word(text) {
        true => Ok(()),
        false => Err(format!("`{key}`: {text:?} is not a plain word of letters, digits, `_`, `-` and `.`")),
    }
}
