//! Boards, read from TOML.

use crate::family::Family;
use crate::plain;
use serde::Deserialize;
use std::path::{Path, PathBuf};

const FORMAT: u32 = 1;
const BUILT_IN: [&str; 5] = [
    include_str!("../boards/icebreaker.toml"),
    include_str!("../boards/hx8k-breakout.toml"),
    include_str!("../boards/ulx3s-85f.toml"),
    include_str!("../boards/ulx3s-25f.toml"),
    include_str!("../boards/tangnano9k.toml"),
];

/// An FPGA, its oscillator, and the pins that lehr uses.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Board {
    format: u32,
    pub name: String,
    pub family: Family,
    pub device: String,
    pub package: String,
    /// ECP5: the slowest grade when left out.
    pub speed_grade: Option<u32>,
    /// Gowin: the silicon inside the part, such as `GW1N-9C`.
    pub die: Option<String>,
    /// iCE40: the oscillator is on the PLL's own pad.
    #[serde(default)]
    pub pll_pad: bool,
    pub oscillator_mhz: f64,
    pub luts: u32,
    pub flip_flops: u32,
    pub block_rams: u32,
    /// iCE40 UltraPlus: single-port RAMs of 256 kbit.
    #[serde(default)]
    pub large_rams: u32,
    pub multipliers: u32,
    /// The most that its USB bridge can do, if that is more than 1,000,000 baud.
    pub fastest_baud: Option<u32>,
    /// The name that `openFPGALoader -b` knows it by.
    pub loader: Option<String>,
    pub pins: Pins,
}

/// `rx` and `tx` are seen from the FPGA.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pins {
    pub oscillator: Pin,
    pub rx: Pin,
    pub tx: Pin,
    pub led: Pin,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pin {
    /// The ball or lead of the package.
    pub site: String,
    /// The I/O standard, such as `LVCMOS33`.
    pub standard: String,
    /// A pin that is active low is inverted on its way in or out.
    #[serde(default)]
    pub active: Level,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    #[default]
    High,
    Low,
}

/// An unknown or invalid board, or a clock that it cannot make.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    #[error("unknown board `{name}`; choose {}, or give the path of a .toml file", known.join(", "))]
    Unknown { name: String, known: Vec<String> },
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    #[error("the PLL of the {board} cannot make a clock of {mhz} MHz or less{}",
        slowest_mhz.map_or(String::new(), |slowest| format!("; its slowest is {slowest:.3} MHz")))]
    NoClock { board: String, mhz: f64, slowest_mhz: Option<f64> },
}

impl Board {
    /// The built-in boards.
    pub fn all() -> Vec<Self> {
        BUILT_IN.iter().map(|text| Self::parse(text).expect("built-in boards are valid")).collect()
    }

    /// A built-in board, in any letter case, or the board in a `.toml` file.
    pub fn named(name: &str) -> Result<Self, BoardError> {
        let path = Path::new(name);
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            let text = lehr_files::read_text(path).map_err(|error| error.to_string());
            let board = text.and_then(|text| Self::parse(&text));
            return board.map_err(|cause| BoardError::File { path: path.into(), cause });
        }
        Self::all().into_iter().find(|board| board.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let known = Self::all().into_iter().map(|board| board.name).collect();
            BoardError::Unknown { name: name.into(), known }
        })
    }

    /// Roughly the clock that a design reaches here, as a share of what it reaches on the slowest ECP5.
    pub fn relative_speed(&self) -> f64 {
        self.family.backend().relative_speed(self)
    }

    fn parse(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let explain = |error: toml::de::Error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            format!("line {}: {}", before.matches('\n').count() + 1, error.message())
        };
        // The version comes first, since another format may have other keys.
        let Version { format } = toml::from_str(text).map_err(explain)?;
        if format != FORMAT {
            return Err(format!("the file has format {format}; this lehr reads format {FORMAT}"));
        }
        let board: Self = toml::from_str(text).map_err(explain)?;
        board.check().map(|()| board)
    }

    /// Refuses a board that cannot be built for, or whose text is not safe in scripts.
    pub(crate) fn check(&self) -> Result<(), String> {
        let pins = self.pins.by_port();
        let pin_words = pins.iter().flat_map(|(_, pin)| [&pin.site, &pin.standard]);
        let mut words = pin_words.chain([&self.name, &self.package]).chain(&self.loader);
        if let Some(word) = words.find(|word| !plain::is_word(word)) {
            return Err(format!("{word:?} is not a plain word of letters, digits, `_`, `-` and `.`"));
        }
        for (index, (port, pin)) in pins.iter().enumerate() {
            if let Some((other, _)) = pins[..index].iter().find(|(_, other)| other.site == pin.site) {
                return Err(format!("{other} and {port} are both on pin {}", pin.site));
            }
        }
        for (key, given, family) in [
            ("speed_grade", self.speed_grade.is_some(), Family::Ecp5),
            ("die", self.die.is_some(), Family::Gowin),
            ("large_rams", self.large_rams > 0, Family::Ice40),
            ("pll_pad", self.pll_pad, Family::Ice40),
        ] {
            if given && self.family != family {
                return Err(format!("`{key}` is for {family} boards, and this one is {}", self.family));
            }
        }
        self.family.backend().check(self)
    }
}

impl Pins {
    /// Each pin with the name of its port on the top module.
    pub(crate) fn by_port(&self) -> [(&'static str, &Pin); 4] {
        [("oscillator", &self.oscillator), ("rx", &self.rx), ("tx", &self.tx), ("led", &self.led)]
    }
}
