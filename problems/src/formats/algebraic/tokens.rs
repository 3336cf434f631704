//! The names, numbers and signs of an algebraic file.

use crate::text::{Fault, Line, excerpt};
use std::cmp::Ordering;
use std::iter::Peekable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    /// A name and its colon. The token's text is the name alone.
    Label,
    /// A number without its sign.
    Number,
    Plus,
    Minus,
    /// `Less` is `<=` or `<`.
    Comparison(Ordering),
    /// Any other mark, such as `*`, `[` or `->`.
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub line: Line<'a>,
}

impl Token<'_> {
    pub fn unexpected(&self, wanted: &str) -> Fault {
        let hint = if self.text.starts_with(',') { "; write decimals with a point" } else { "" };
        self.line.fault(format!("expected {wanted}, found `{}`{hint}", excerpt(self.text)))
    }
}

/// The tokens of a line. `marks` are the format's own, which no name may hold.
pub fn tokens<'a>(line: Line<'a>, marks: &'static str) -> impl Iterator<Item = Token<'a>> + Clone {
    let mut rest = line.text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{1a}');
        let (mut kind, length) = first_token(rest, marks)?;
        let text;
        (text, rest) = rest.split_at(length);
        if let (Kind::Name | Kind::Number, Some(after)) = (kind, rest.trim_start().strip_prefix(':')) {
            kind = Kind::Label;
            rest = after;
        }
        Some(Token { kind, text, line })
    })
}

fn first_token(text: &str, marks: &str) -> Option<(Kind, usize)> {
    let first = text.chars().next()?;
    Some(match (first, text.as_bytes().get(1)) {
        ('<', Some(b'=')) | ('=', Some(b'<')) => (Kind::Comparison(Ordering::Less), 2),
        ('>', Some(b'=')) | ('=', Some(b'>')) => (Kind::Comparison(Ordering::Greater), 2),
        ('=', Some(b'=')) => (Kind::Comparison(Ordering::Equal), 2),
        ('-', Some(b'>')) => (Kind::Mark, 2),
        ('<' | '≤', _) => (Kind::Comparison(Ordering::Less), first.len_utf8()),
        ('>' | '≥', _) => (Kind::Comparison(Ordering::Greater), first.len_utf8()),
        ('=', _) => (Kind::Comparison(Ordering::Equal), 1),
        ('+', _) => (Kind::Plus, 1),
        ('-' | '\u{2212}', _) => (Kind::Minus, first.len_utf8()),
        ('0'..='9' | '.', _) => (Kind::Number, number_length(text.as_bytes())),
        _ if "*^:[]/,".contains(first) || marks.contains(first) => (Kind::Mark, 1),
        _ => (Kind::Name, name_length(text, marks)),
    })
}

fn number_length(text: &[u8]) -> usize {
    let digits_end =
        |start: usize| start + text[start..].iter().take_while(|byte| b"0123456789.".contains(byte)).count();
    let end = digits_end(0);
    match text[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] => digits_end(end + 1),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits_end(end + 2),
        _ => end,
    }
}

/// A name may hold an index in brackets, such as `x[1,-2]`.
fn name_length(text: &str, marks: &str) -> usize {
    let mut depth = 0;
    let ends = |c: char| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        let is_sign = "+-\u{2212}*^:<>=≤≥\u{1a}".contains(c) || marks.contains(c);
        c.is_whitespace() || depth < 0 || (depth == 0 && is_sign)
    };
    text.find(ends).unwrap_or(text.len())
}

/// Tokens to be read one by one.
pub struct Reader<'a, I: Iterator<Item = Token<'a>>> {
    tokens: Peekable<I>,
    /// The line of the token that was read last.
    pub line: usize,
}

impl<'a, I: Iterator<Item = Token<'a>>> Reader<'a, I> {
    pub fn new(tokens: I) -> Self {
        Self { tokens: tokens.peekable(), line: 1 }
    }

    pub fn peek(&mut self) -> Option<Token<'a>> {
        self.tokens.peek().copied()
    }

    pub fn take_if(&mut self, wanted: impl FnOnce(&Token<'a>) -> bool) -> Option<Token<'a>> {
        self.tokens.next_if(wanted).inspect(|token| self.line = token.line.number)
    }

    pub fn take(&mut self, kind: Kind) -> Option<Token<'a>> {
        self.take_if(|token| token.kind == kind)
    }

    pub fn take_mark(&mut self, mark: &str) -> bool {
        self.take_if(|token| token.kind == Kind::Mark && token.text == mark).is_some()
    }

    /// The fault of finding whatever comes next in place of `wanted`.
    pub fn expected(&mut self, wanted: &str) -> Fault {
        match self.peek() {
            Some(token) => token.unexpected(wanted),
            None => Fault {
                line: Some(self.line),
                cause: format!("expected {wanted} after this line's last word"),
            },
        }
    }

    /// 1 or -1 for a run of signs, if there is one.
    pub fn sign(&mut self) -> Option<f64> {
        let signs =
            std::iter::from_fn(|| self.take_if(|token| matches!(token.kind, Kind::Plus | Kind::Minus)));
        signs.map(|token| if token.kind == Kind::Plus { 1.0 } else { -1.0 }).reduce(|one, next| one * next)
    }

    pub fn number(&mut self) -> Result<Option<f64>, Fault> {
        self.take(Kind::Number).map(|token| token.line.real(token.text, "the number")).transpose()
    }

    pub fn comparison(&mut self) -> Option<Ordering> {
        let Kind::Comparison(order) = self.peek()?.kind else { return None };
        self.take(Kind::Comparison(order)).map(|_| order)
    }
}

/// The bounds on a sum that compares so with a value.
pub fn bounds(order: Ordering, value: f64) -> [f64; 2] {
    [if order.is_lt() { f64::NEG_INFINITY } else { value }, if order.is_gt() { f64::INFINITY } else { value }]
}
