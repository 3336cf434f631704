//! No modules of a crate import each other in a circle, be they files or folders.
//!
//! A `mod` line or a `pub use` is no import, and a re-exported name comes from the file that defines it. Unit
//! tests are exempt.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The names in a Rust path, such as `super::table::Row`. That of a module starts with `crate`.
type Names = Vec<String>;

/// What the file of one module says of other modules.
#[derive(Default)]
struct Module {
    /// The path behind each name that a `use` brings in.
    aliases: BTreeMap<String, Names>,
    /// Every path in the file, except those of re-exports.
    paths: Vec<Names>,
}

/// The words and marks of some Rust, without its comments, strings and unit tests.
fn tokens(source: &str) -> Vec<&str> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let tests = ["\n#[cfg(test)]\nmod ", "\n#[cfg(all(test"].iter().find_map(|mark| source.find(mark));
    let mut rest = &source[..tests.unwrap_or(source.len())];
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let through =
            |start: usize, end: &str| rest[start..].find(end).map_or(rest.len(), |at| start + at + end.len());
        let length = match rest.as_bytes() {
            [b'/', b'/', ..] => through(2, "\n"),
            [b'r', b'"', ..] => through(2, "\""),
            [b'r', b'#', b'"', ..] => through(3, "\"#"),
            [b'b', b'r', b'#', ..] => 1,
            [b'"', ..] => string_length(rest),
            [b'\'', b'"', ..] => 3,
            [b'\'', b'\\', ..] => 4,
            [b':', b':', ..] => 2,
            _ if is_in_word(first) => rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let (token, after) = rest.split_at(length);
        if !first.is_whitespace() && !token.starts_with("//") && !token.contains('"') {
            tokens.push(token);
        }
        rest = after;
    }
    tokens
}

/// The length of the string literal at the start of a text, with its quotes.
fn string_length(text: &str) -> usize {
    let mut at = 1;
    while text.as_bytes()[at] != b'"' {
        at += if text.as_bytes()[at] == b'\\' { 2 } else { 1 };
    }
    at + 1
}

/// Takes a path, or a tree of them such as `a::{b, c as d}`, and gives each path with the name it goes by.
fn take_paths(tokens: &mut &[&str], mut path: Names) -> Vec<(String, Names)> {
    if let ["{", ..] = tokens {
        let mut paths = Vec::new();
        while tokens.split_off_first() != Some(&"}") {
            if tokens[0] != "}" {
                paths.extend(take_paths(tokens, path.clone()));
            }
        }
        return paths;
    }
    let name = *tokens.split_off_first().unwrap();
    if name != "self" || path.is_empty() {
        path.push(name.into());
    }
    match **tokens {
        ["::", ..] => {
            *tokens = &tokens[1..];
            take_paths(tokens, path)
        }
        ["as", alias, "," | ";" | "}", ..] => {
            *tokens = &tokens[2..];
            vec![(alias.into(), path)]
        }
        _ => vec![(path[path.len() - 1].clone(), path)],
    }
}

impl Module {
    fn parse(source: &str) -> Self {
        let mut module = Self::default();
        let mut rest = &tokens(source)[..];
        loop {
            match *rest {
                [] => return module,
                ["pub", "use", ref tree @ ..] | ["pub", "(", _, ")", "use", ref tree @ ..] => {
                    rest = tree;
                    module.aliases.extend(take_paths(&mut rest, Vec::new()));
                }
                ["use", next, ..] if next != "<" => {
                    rest = &rest[1..];
                    let imports = take_paths(&mut rest, Vec::new());
                    module.paths.extend(imports.iter().map(|(_, path)| path.clone()));
                    module.aliases.extend(imports);
                }
                // The names of fields, methods and modules are not paths.
                [".", ".", ..] | ["." | "fn" | "mod", _, ..] | [_, ":", ..] => rest = &rest[2..],
                ["{", ..] => rest = &rest[1..],
                _ => module.paths.extend(take_paths(&mut rest, Vec::new()).into_iter().map(|(_, path)| path)),
            }
        }
    }
}

/// The modules of one crate, by their paths.
struct Crate(BTreeMap<Names, Module>);

impl Crate {
    /// From the text of each file, by its name below the crate's root, such as `table/mod.rs`.
    fn parse(files: &[(String, String)]) -> Self {
        let path = |file: &str| {
            let names = file.trim_end_matches(".rs").split('/');
            let names = names.filter(|name| !["lib", "main", "mod"].contains(name));
            ["crate"].into_iter().chain(names).map(String::from).collect()
        };
        Self(files.iter().map(|(file, source)| (path(file), Module::parse(source))).collect())
    }

    /// The module that defines what `path` means in `module`. None for a module, or a name from another crate.
    fn definer(&self, module: &[String], path: &[String]) -> Option<Names> {
        let (name, rest) = path.split_first()?;
        let child = [module, &path[..1]].concat();
        match (name.as_str(), self.0[module].aliases.get(name)) {
            ("crate", _) => self.definer(&module[..1], rest),
            ("self", _) => self.definer(module, rest),
            ("super", _) => self.definer(&module[..module.len() - 1], rest),
            // A function may have the name of its module.
            (_, alias) if self.0.contains_key(&child) && (alias.is_none() || !rest.is_empty()) => {
                self.definer(&child, rest)
            }
            (_, Some(alias)) => {
                let is_in_crate = ["crate", "self", "super"].contains(&alias[0].as_str())
                    || self.0.contains_key(&[module, &alias[..1]].concat());
                is_in_crate.then(|| self.definer(module, &[alias, rest].concat()))?
            }
            _ => Some(module.into()),
        }
    }

    /// The imports that lie on circles, such as `crate::a -> crate::b: crate::a::inner uses super::super::b::B`.
    fn imports_on_circles(&self) -> Vec<String> {
        let mut imports = BTreeMap::new();
        for (user, module) in &self.0 {
            for path in &module.paths {
                let Some(definer) = self.definer(user, path).filter(|definer| definer != user) else {
                    continue;
                };
                // Where the two part, each stands for its whole folder, and a parent for its own file.
                let depth = user.iter().zip(&definer).take_while(|(one, other)| one == other).count();
                let ends = [user, &definer].map(|module| module[..module.len().min(depth + 1)].join("::"));
                let example = format!("{} uses {}", user.join("::"), path.join("::"));
                imports.entry((depth, ends)).or_insert(example);
            }
        }
        let leads_back = |depth: usize, [user, used]: &[String; 2]| {
            let mut reached = BTreeSet::new();
            let mut pending = vec![used];
            while let Some(module) = pending.pop() {
                let onward = imports.keys().filter(|(level, [from, _])| *level == depth && from == module);
                pending.extend(onward.map(|(_, [_, to])| to).filter(|&to| reached.insert(to)));
            }
            reached.contains(user)
        };
        let on_circles = imports.iter().filter(|((depth, ends), _)| leads_back(*depth, ends));
        on_circles.map(|((_, [user, used]), example)| format!("{user} -> {used}: {example}")).collect()
    }
}

/// The name and text of each Rust file below a folder. The programs in `bin` are crates of their own.
fn sources(folder: &Path, prefix: &str) -> Vec<(String, String)> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = format!("{prefix}{}", entry.file_name().display());
        if name.ends_with(".rs") {
            files.push((name, fs::read_to_string(entry.path()).unwrap()));
        } else if entry.path().is_dir() && name != "bin" {
            files.extend(sources(&entry.path(), &format!("{name}/")));
        }
    }
    files
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR"));
    let members = fs::read_dir(workspace).unwrap().map(|entry| entry.unwrap().path().join("src"));
    let others = ["src", "src/bin/lehr", "netlist/macros/src"].map(|root| workspace.join(root));
    let roots: Vec<_> = members.filter(|root| root.is_dir()).chain(others).collect();
    assert!(roots.len() > 10, "{roots:?}");
    let mut found = Vec::new();
    for root in roots {
        let imports = Crate::parse(&sources(&root, "")).imports_on_circles();
        found.extend(imports.iter().map(|import| format!("{}: {import}", root.display())));
    }
    assert!(found.is_empty(), "these imports lie on circles:\n{}", found.join("\n"));
}

#[test]
fn a_circle_is_found_however_it_is_written() {
    let imports_with = |file: &str, addition: &str| {
        let files = [
            ("lib.rs", "mod a; mod b; pub use a::A; pub use b::{B, Inner as Renamed};"),
            ("a.rs", "use crate::{Renamed, b::{self}}; pub struct A(Renamed);"),
            ("b/mod.rs", "mod inner; mod other; pub use inner::Inner; pub struct B(Inner);"),
            ("b/inner.rs", "pub struct Inner;"),
            ("b/other.rs", "use super::{B, Inner};"),
        ];
        let text = |name, text| format!("{text}\n{}", if name == file { addition } else { "" });
        Crate::parse(&files.map(|(name, source)| (name.into(), text(name, source)))).imports_on_circles()
    };
    for harmless in
        ["// crate::A", r#"const A: &str = "\"crate::A";"#, "#[cfg(test)]\nmod tests { use crate::A; }"]
    {
        assert_eq!(imports_with("b/inner.rs", harmless), [""; 0], "{harmless}");
    }
    for (file, addition, import) in [
        ("b/inner.rs", "use crate::A;", "crate::b -> crate::a: crate::b::inner uses crate::A"),
        ("b/other.rs", "fn f(_: crate::a::A) {}", "crate::b -> crate::a: crate::b::other uses crate::a::A"),
        ("b/inner.rs", "use super::B;", "crate::b::inner -> crate::b: crate::b::inner uses super::B"),
    ] {
        let found = imports_with(file, addition);
        assert!(found.len() == 2 && found.contains(&import.into()), "{addition}: {found:?}");
    }
}
