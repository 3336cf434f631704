//! Lines of Verilog: indentation, folding and comments.

const LINE_WIDTH: usize = 100;
const COMMENT_WIDTH: usize = 120;

#[derive(Default)]
pub(super) struct Lines {
    pub text: String,
    /// The length of the text after the last heading.
    heading_end: usize,
}

impl Lines {
    /// Declarations, with their comments in a column beside them.
    pub fn commented_lines(&mut self, lines: &[(String, &str)]) {
        let commented = lines.iter().filter(|(_, comment)| !comment.is_empty());
        let column = commented.map(|(code, _)| code.len() + 2).max().unwrap_or(0);
        for (code, comment) in lines {
            match comment.is_empty() {
                true => self.line(1, code),
                false => self.comment(&format!("  {code:column$}"), comment),
            }
        }
    }

    /// Adds `lead` and a comment, which goes on in the same column if it is long.
    pub fn comment(&mut self, lead: &str, comment: &str) {
        let indent = " ".repeat(lead.len());
        let mut lead = lead.to_owned();
        for paragraph in comment.split(['\n', '\r']).filter(|paragraph| !paragraph.is_empty()) {
            let mut line = std::mem::replace(&mut lead, indent.clone()) + "//";
            for (position, word) in paragraph.split_whitespace().enumerate() {
                if position > 0 && line.len() + 1 + word.len() > COMMENT_WIDTH {
                    self.text.extend([&line, "\n"]);
                    line = format!("{indent}//");
                }
                line.extend([" ", word]);
            }
            self.text.extend([&line, "\n"]);
        }
    }

    pub fn list(&mut self, depth: usize, items: impl Iterator<Item = String>) {
        let mut items = items.peekable();
        while let Some(item) = items.next() {
            self.line(depth, &(item + if items.peek().is_some() { "," } else { "" }));
        }
    }

    /// Adds a line, folded where it is too long.
    pub fn line(&mut self, depth: usize, mut text: &str) {
        let mut indent = 2 * depth;
        loop {
            let fold = fold_point(text, LINE_WIDTH - indent);
            self.text.extend(std::iter::repeat_n(' ', indent));
            self.text.push_str(&text[..fold]);
            self.text.push('\n');
            if fold == text.len() {
                return;
            }
            text = &text[fold + 1..];
            indent = 2 * depth + 4;
        }
    }

    /// A comment, which stays next to whatever follows it.
    pub fn heading(&mut self, heading: &str) {
        self.comment("  ", heading);
        self.heading_end = self.text.len();
    }

    /// Ends a paragraph.
    pub fn gap(&mut self) {
        if !self.text.ends_with("\n\n") && self.text.len() != self.heading_end {
            self.text.push('\n');
        }
    }
}

/// The space at which to fold a line: the last that fits among those inside the fewest brackets, and
/// never one that parts an operator from its right operand. A condition stays with its `?` where it can.
fn fold_point(text: &str, room: usize) -> usize {
    if text.len() <= room {
        return text.len();
    }
    let bytes = text.as_bytes();
    let mut brackets = 0;
    let mut best = None;
    for (at, &byte) in bytes.iter().enumerate().take(room + 1) {
        brackets += i32::from(b"({[".contains(&byte)) - i32::from(b")}]".contains(&byte));
        let after_operand = at > room / 3 && !b"+-*&|^<>=?:".contains(&bytes[at - 1]);
        let cost = (brackets, bytes.get(at + 1) == Some(&b'?'));
        if byte == b' ' && after_operand && best.is_none_or(|(least, _)| cost <= least) {
            best = Some((cost, at));
        }
    }
    best.map_or(text.len(), |(_, at)| at)
}
