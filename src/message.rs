//! How errors, notes and warnings name an option.
//!
//! A message writes the name of the option's field between single angle quotes, with a value or without:
//! ‹weight_bits›, ‹engine=sim›. The command turns those into its flags, and Python into its keywords.

/// The message with each option as `spell` writes it, given its name and value. Text for which `spell` has no
/// answer stays as it is, since it may be the user's own.
pub fn spell_options(message: &str, spell: impl Fn(&str, Option<&str>) -> Option<String>) -> String {
    let respell = |piece: &str| {
        let (before, option) = piece.strip_suffix('›')?.rsplit_once('‹')?;
        let spelled = match option.split_once('=') {
            Some((name, value)) => spell(name, Some(value)),
            None => spell(option, None),
        };
        Some(format!("{before}{}", spelled?))
    };
    message.split_inclusive('›').map(|piece| respell(piece).unwrap_or_else(|| piece.into())).collect()
}
