//! Reads a VCD file one moment at a time.

use rustc_hash::FxHashMap;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;
use vcd::{Command, Header, IdCode, Parser, ScopeItem, Var};

const SECONDS_A_CYCLE: f64 = 10e-9;

pub(super) struct Reader {
    parser: Parser<BufReader<File>>,
    pub header: Header,
    /// The last change of each signal.
    pub values: FxHashMap<IdCode, Command>,
    /// The signals that changed at `time`.
    pub changed: Vec<IdCode>,
    pub time: u64,
    next_time: Option<u64>,
}

impl Reader {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut parser = Parser::new(BufReader::new(File::open(path)?));
        let header = parser.parse_header()?;
        let mut reader = Self {
            parser,
            header,
            values: FxHashMap::default(),
            changed: Vec::new(),
            time: 0,
            next_time: None,
        };
        reader.read_changes().map(|()| reader)
    }

    /// Moves to the next moment, unless the file has ended.
    pub fn advance(&mut self) -> io::Result<bool> {
        let Some(time) = self.next_time.take() else { return Ok(false) };
        self.time = time;
        self.changed.clear();
        self.read_changes().map(|()| true)
    }

    fn read_changes(&mut self) -> io::Result<()> {
        for command in &mut self.parser {
            match command? {
                Command::Timestamp(time) => {
                    self.next_time = Some(time);
                    break;
                }
                change @ (Command::ChangeScalar(code, _)
                | Command::ChangeVector(code, _)
                | Command::ChangeReal(code, _)) => {
                    self.changed.push(code);
                    self.values.insert(code, change);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The cycle that a rising edge at this moment starts. Some simulators' clocks rise half a cycle early.
    pub fn cycle(&self) -> u64 {
        let tick = self.header.timescale.map_or(1e-9, |(count, unit)| f64::from(count) * unit.fraction());
        let period = ((SECONDS_A_CYCLE / tick).round() as u64).max(1);
        (self.time + period / 2) / period
    }

    /// Each signal below the scope `top`, with its dotted path from there.
    pub fn signals(&self, top: &str) -> Vec<(String, Var)> {
        fn gather(items: &[ScopeItem], top: &str, above: Option<&str>, found: &mut Vec<(String, Var)>) {
            for item in items {
                match (item, above) {
                    (ScopeItem::Var(var), Some(above)) => {
                        found.push((format!("{above}{}", var.reference), var.clone()))
                    }
                    (ScopeItem::Scope(scope), Some(above)) => {
                        gather(&scope.items, top, Some(&format!("{above}{}.", scope.identifier)), found);
                    }
                    (ScopeItem::Scope(scope), None) => {
                        gather(&scope.items, top, (scope.identifier == top).then_some(""), found);
                    }
                    _ => {}
                }
            }
        }
        let mut found = Vec::new();
        gather(&self.header.items, top, None, &mut found);
        found
    }

    /// A signal's value now: in hexadecimal, or in binary if some bits are undefined.
    pub fn spell(&self, code: IdCode) -> String {
        let bits = match self.values.get(&code) {
            Some(Command::ChangeScalar(_, bit)) => return bit.to_string(),
            Some(Command::ChangeVector(_, bits)) => bits.to_string(),
            _ => return "x".into(),
        };
        u128::from_str_radix(&bits, 2).map_or(bits, |word| format!("{word:#x}"))
    }
}
