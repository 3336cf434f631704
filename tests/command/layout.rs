//! The source's own layout.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// All the Rust in a file or below a folder, without its comments.
fn code(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| code(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|ending| ending == "rs") => {
            let text = fs::read_to_string(path).unwrap();
            text.lines().filter(|line| !line.trim().starts_with("//")).collect()
        }
        Err(_) => String::new(),
    }
}

/// The folders of a crate that reach themselves through their imports.
fn folders_in_cycles(source: &Path) -> Vec<String> {
    let folders =
        fs::read_dir(source).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    let mut imports = BTreeMap::new();
    for folder in folders {
        let name = folder.file_name().unwrap().to_str().unwrap().to_owned();
        let first_word = |path: &str| path.chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
        let mut used: BTreeSet<String> = code(&folder).split("crate::").skip(1).map(first_word).collect();
        used.remove(&name);
        imports.insert(name, used);
    }
    // Peel off the folders that import none of those that are left.
    while let Some(leaf) =
        imports.keys().find(|name| imports[*name].iter().all(|used| !imports.contains_key(used)))
    {
        imports.remove(&leaf.clone());
    }
    imports.into_keys().collect()
}

#[test]
fn no_two_folders_import_each_other() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let crates = fs::read_dir(root).unwrap().map(|entry| entry.unwrap().path()).chain([root.into()]);
    let sources: Vec<_> = crates.map(|folder| folder.join("src")).filter(|source| source.is_dir()).collect();
    assert!(sources.len() > 5, "{sources:?}");
    for source in sources {
        assert_eq!(folders_in_cycles(&source), [""; 0], "in {}", source.display());
    }
}

#[test]
fn folders_that_do_are_found() {
    let desk = crate::support::Desk::with("a/mod.rs", "use crate::b::B;");
    desk.write("b/inner/deep.rs", "use crate::a::A;");
    desk.write("c/mod.rs", "use crate::c::C;");
    assert_eq!(folders_in_cycles(&desk.path("")), ["a", "b"]);
}
