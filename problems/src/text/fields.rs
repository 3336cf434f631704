//! Splits a line of numbers into its fields.

#[derive(Clone)]
pub(super) struct Fields<'a> {
    line: &'a str,
    at: usize,
    /// Whether a comma between digits is part of a number. Few lines ever need to be asked.
    commas_in_numbers: Option<bool>,
}

impl<'a> Fields<'a> {
    pub fn new(line: &'a str) -> Self {
        Self { line, at: 0, commas_in_numbers: None }
    }

    /// The length of the separator at the present place, if there is one.
    #[inline(always)]
    fn separator(&mut self, byte: u8) -> Option<usize> {
        match byte {
            b' ' | b'\t'..=b'\r' | b';' | b'|' | b'"' | 0x1a => Some(1),
            b',' => (!self.is_in_number(1)).then_some(1),
            0xc2.. => {
                let space = self.line[self.at..].chars().next().filter(|c| c.is_whitespace())?;
                (!self.is_in_number(space.len_utf8())).then_some(space.len_utf8())
            }
            _ => None,
        }
    }

    #[cold]
    fn is_in_number(&mut self, length: usize) -> bool {
        let line = self.line;
        let at = self.at;
        let is_digit = |at: usize| line.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
        is_digit(at.wrapping_sub(1))
            && is_digit(at + length)
            && *self.commas_in_numbers.get_or_insert_with(|| {
                let inner = line.trim_matches(|c: char| c.is_whitespace() || matches!(c, ';' | ',' | '"'));
                inner.contains([';', '\t'])
            })
    }

    /// Whether the field that starts here has quotes to itself, as a spreadsheet writes `1,2,"0,5"`.
    fn quoted(&self) -> Option<&'a str> {
        let before = self.line[..self.at].strip_suffix('"')?;
        let (field, after) = self.line[self.at..].split_once('"')?;
        let alone = |rest: &str| rest.trim_matches([',', ' ']).is_empty();
        let number = field.bytes().all(|byte| byte.is_ascii_digit() || b"+-.,eE".contains(&byte));
        (number && !field.ends_with(',') && !(alone(before) && alone(after))).then_some(field)
    }

    /// Nearly every field of a large file is a number between spaces, which needs none of the rules of the others.
    #[inline(always)]
    fn plain_number(&mut self) -> Option<&'a str> {
        let bytes = self.line.as_bytes();
        let start = self.at + usize::from(*bytes.get(self.at)? == b' ');
        let end = start + bytes[start..].iter().take_while(|byte| matches!(byte, b'-'..=b'9')).count();
        (end > start && matches!(bytes.get(end), None | Some(b' '))).then(|| {
            self.at = end;
            &self.line[start..end]
        })
    }

    fn any_field(&mut self) -> Option<&'a str> {
        let bytes = self.line.as_bytes();
        while let Some(length) = self.separator(*bytes.get(self.at)?) {
            self.at += length;
        }
        let start = self.at;
        if start > 0
            && bytes[start - 1] == b'"'
            && let Some(field) = self.quoted()
        {
            self.at += field.len();
            return Some(field);
        }
        while bytes.get(self.at).is_some_and(|&byte| self.separator(byte).is_none()) {
            self.at += 1;
        }
        let field = &self.line[start..self.at];
        Some(if bytes[start] == b'\'' { unquoted(field) } else { field })
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        self.plain_number().or_else(|| self.any_field())
    }
}

/// A text without a pair of single or double quotes around it.
pub fn unquoted(text: &str) -> &str {
    ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text)
}
