//! What tests do on a desk besides running lehr.

use crate::support::{Desk, Outcome};
use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

impl Desk {
    pub fn shell(&self, script: &str) -> Outcome {
        Outcome::of(Command::new("bash").args(["-ec", script]).current_dir(self.path("")))
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The text of each file in a folder, by name.
    pub fn files(&self, folder: &str) -> BTreeMap<String, String> {
        let names = fs::read_dir(self.path(folder)).unwrap().map(|entry| entry.unwrap().file_name());
        let names = names.map(|name| name.into_string().unwrap());
        names.map(|name| (name.clone(), self.read(&format!("{folder}/{name}")))).collect()
    }

    /// Replaces the first `old` in a file, which has to hold one.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{old:?} is not in {name}");
        self.write(name, text.replacen(old, new, 1));
    }
}
