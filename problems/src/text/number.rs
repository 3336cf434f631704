//! Numbers as people and spreadsheets spell them.

/// A number whose decimal `mark` is a point or a comma, perhaps with its thousands set apart.
pub fn number(text: &str, mark: char) -> Option<f64> {
    let plain = |c| match c {
        // Word processors turn a hyphen into a minus sign or a dash.
        '\u{2212}' | '\u{2013}' => '-',
        // East Asian keyboards type signs and digits at full width.
        '＋'..='９' => char::from(b'+' + (c as u32 - '＋' as u32) as u8),
        _ => c,
    };
    let bare: String = text.chars().map(plain).collect();
    let (whole, fraction) = bare.split_once(mark).unwrap_or((&bare, "0"));
    let groups: Vec<_> = whole.split(|c: char| c.is_whitespace() || ".,'".contains(c)).collect();
    let leading = groups[0].trim_start_matches(['-', '+']);
    let plain = if groups.len() == 1 {
        bare.replace(mark, ".")
    } else if (1..=3).contains(&leading.len())
        && !leading.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3)
    {
        format!("{}.{fraction}", groups.concat())
    } else {
        return None;
    };
    plain.parse().ok()
}

/// Whether a field is meant for a number, even a mistyped one.
pub fn looks_numeric(field: &str) -> bool {
    let signs = ['-', '+', '.', '\u{2212}', '\u{2013}', '－'];
    field.trim_start_matches(signs).starts_with(char::is_numeric) || field.parse::<f64>().is_ok()
}

/// The number in a field of a line, or what is wrong with it.
#[inline]
pub(super) fn in_line(field: &str, line: &str) -> Result<f64, &'static str> {
    field.parse().or_else(|_| match (number(field, '.'), number(field, ',')) {
        (Some(point), Some(comma)) if point != comma && !line.contains(';') => {
            Err("has a comma that may mark thousands or decimals; write it without one")
        }
        (point, comma) => comma.or(point).ok_or("is not a number"),
    })
}
