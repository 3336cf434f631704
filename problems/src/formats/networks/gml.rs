//! The Graph Modelling Language: keys with values, where a value is a number, a string or a list in brackets.

use super::{Link, Network, Vertex, fault_at};
use crate::formats::{Document, WeightColumn};
use crate::text::{Fault, excerpt, unquoted};

/// The signature is looked for in so many tokens, which leaves room for a creator and a title.
const HEAD_TOKENS: usize = 200;

/// The offset and the text of each bracket, string and word. A string keeps its quotes.
fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{1a}');
            let length = match rest.chars().next()? {
                '#' => rest.find(['\n', '\r']),
                '[' | ']' => Some(1),
                '"' => rest[1..].find('"').map(|end| end + 2),
                _ => rest.find(|c: char| c.is_whitespace() || matches!(c, '[' | ']')),
            };
            let at = text.len() - rest.len();
            let token;
            (token, rest) = rest.split_at(length.unwrap_or(rest.len()));
            if !token.starts_with(['#', '`']) {
                return Some((at, token));
            }
        }
    })
}

/// The number of tokens before the contents of the first graph, if that begins among `tokens`.
fn opening<'a>(tokens: impl Iterator<Item = (usize, &'a str)> + Clone) -> Option<usize> {
    let opens =
        |((_, key), (_, value)): ((_, &str), (_, &str))| key.eq_ignore_ascii_case("graph") && value == "[";
    tokens.clone().zip(tokens.skip(1)).position(opens).map(|place| place + 2)
}

pub fn has_signature(text: &str) -> bool {
    let is_key = |(_, token): (_, &str)| token.starts_with(char::is_alphabetic) || token == "]";
    opening(tokens(text).take(HEAD_TOKENS)).and_then(|count| tokens(text).nth(count)).is_some_and(is_key)
}

struct Parser<'a, I> {
    text: &'a str,
    tokens: I,
}

pub fn parse(text: &str, weights: Option<&WeightColumn>) -> Result<Document, Fault> {
    let count = opening(tokens(text)).ok_or_else(|| fault_at(text, 0, "expected `graph [`"))?;
    let mut parser = Parser { text, tokens: tokens(text).skip(count) };
    let mut network = Network { text, ..Network::default() };
    while let Some((at, key, value)) = parser.entry()? {
        let key = key.to_ascii_lowercase();
        if value != "[" {
            network.is_directed |= key == "directed" && unquoted(value) != "0";
            continue;
        }
        let mut attributes = parser.list()?;
        let mut take = |name: &str| {
            let place = attributes.iter().position(|it| it.0.eq_ignore_ascii_case(name));
            place
                .map(|place| attributes.remove(place).1)
                .ok_or_else(|| fault_at(text, at, format!("this {key} has no `{name}`")))
        };
        if key == "node" {
            network.vertices.push(Vertex { id: take("id")?, label: take("label").ok().map(unescaped), at });
        } else if key == "edge" {
            network.links.push(Link { ends: [take("source")?, take("target")?], attributes, at });
        }
    }
    if let Some((at, token)) = parser.tokens.next() {
        return Err(fault_at(
            text,
            at,
            format!("expected one graph and no more, found `{}`", excerpt(token)),
        ));
    }
    network.into_document(weights)
}

impl<'a, I: Iterator<Item = (usize, &'a str)>> Parser<'a, I> {
    fn token(&mut self) -> Result<(usize, &'a str), Fault> {
        let end = || self.text.trim_end().len().saturating_sub(1);
        self.tokens
            .next()
            .ok_or_else(|| fault_at(self.text, end(), "the file ends here without a `]` or a closing quote"))
    }

    /// The offset, key and value of the next entry of a list. None at its end.
    fn entry(&mut self) -> Result<Option<(usize, &'a str, &'a str)>, Fault> {
        match self.token()? {
            (_, "]") => Ok(None),
            (at, key) if key.starts_with(|c: char| c.is_alphabetic() || c == '_') => match self.token()? {
                (_, "]") => Err(fault_at(self.text, at, format!("`{}` has no value", excerpt(key)))),
                (_, value) => Ok(Some((at, key, value))),
            },
            (at, other) => {
                Err(fault_at(self.text, at, format!("expected a key or `]`, found `{}`", excerpt(other))))
            }
        }
    }

    /// The keys and values up to the end of a list, without the lists within it.
    fn list(&mut self) -> Result<Vec<(&'a str, &'a str)>, Fault> {
        let mut entries = Vec::new();
        let mut depth = 1;
        while depth > 0 {
            match self.entry()? {
                None => depth -= 1,
                Some((_, _, "[")) => depth += 1,
                Some((_, key, value)) => entries.extend((depth == 1).then_some((key, unquoted(value)))),
            }
        }
        Ok(entries)
    }
}

/// A string with the characters that its entities, such as `&amp;` and `&#233;`, stand for.
fn unescaped(text: &str) -> String {
    let character = |entity: &str| match entity.strip_prefix('#') {
        Some(code) => code
            .strip_prefix('x')
            .map_or(code.parse(), |hex| u32::from_str_radix(hex, 16))
            .ok()?
            .try_into()
            .ok(),
        None => [("amp", '&'), ("quot", '"'), ("lt", '<'), ("gt", '>')]
            .into_iter()
            .find(|it| it.0 == entity)
            .map(|it| it.1),
    };
    let mut parts = text.split('&');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |plain, part| {
        match part.split_once(';').and_then(|(entity, rest)| Some((character(entity)?, rest))) {
            Some((character, rest)) => plain + character.encode_utf8(&mut [0; 4]) + rest,
            None => plain + "&" + part,
        }
    })
}
