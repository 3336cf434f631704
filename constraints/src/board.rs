//! Boards, read from TOML.

use crate::family::Family;
use crate::plain;
use crate::pll::Pll;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const FORMAT: u32 = 1;
/// No serial port is slower.
const SLOWEST_BAUD: u32 = 300;
const BUILT_IN: &[&str] = &[
    include_str!("../boards/icebreaker.toml"),
    include_str!("../boards/hx8k-breakout.toml"),
    include_str!("../boards/ulx3s-85f.toml"),
    include_str!("../boards/ulx3s-25f.toml"),
    include_str!("../boards/tangnano9k.toml"),
    include_str!("../boards/ulx3s-85f-v3.1.toml"),
    include_str!("../boards/ulx3s-25f-v3.1.toml"),
    include_str!("../boards/colorlight-i5.toml"),
    include_str!("../boards/ecpix5.toml"),
    include_str!("../boards/tangnano20k.toml"),
    include_str!("../boards/arty-a7-35t.toml"),
    include_str!("../boards/arty-a7-100t.toml"),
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
    /// The most that its USB bridge can do, if that is known.
    pub fastest_baud: Option<u32>,
    /// The clock that the array core meets, if that is not what the family's speed suggests.
    pub array_mhz: Option<f64>,
    /// The name that `openFPGALoader -b` knows it by.
    pub loader: Option<String>,
    pub pins: Pins,
    #[serde(default)]
    pub advice: Advice,
}

/// What the board's owner has to know. It appears in messages, and never in a script.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Advice {
    /// Before its SRAM is loaded.
    pub sram: Option<String>,
    /// Before its flash is written.
    pub flash: Option<String>,
    /// On its serial link.
    pub link: Option<String>,
}

/// `rx` and `tx` are seen from the FPGA.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pins {
    pub oscillator: Pin,
    pub rx: Pin,
    pub tx: Pin,
    pub led: Pin,
    /// Outputs that stay at their active level, by name.
    #[serde(default)]
    pub held: BTreeMap<String, Pin>,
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
    #[error("the {board} cannot make a clock of {mhz} MHz or less{}",
        slowest_mhz.map_or(String::new(), |slowest| format!("; its slowest is {slowest:.3} MHz, with or without a PLL")))]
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
            // A wrong value is known by the key in front of it.
            let key = before.trim_end_matches(' ').strip_suffix('=');
            let key = key.and_then(|line| line.trim_end().rsplit(['\n', ' ', '{', ',']).next());
            let key = key.map_or(String::new(), |key| format!("`{key}`: "));
            format!("line {}: {key}{}", before.matches('\n').count() + 1, error.message())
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
        let words = [("name", &self.name), ("package", &self.package)];
        for (key, word) in words.into_iter().chain(self.loader.iter().map(|word| ("loader", word))) {
            plain::check_word(key, word)?;
        }
        self.pins.check()?;
        self.advice.check()?;
        self.check_numbers()?;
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
        self.family.backend().check(self)?;
        let clock = self.array_mhz.map(|mhz| Pll::at_most(self, mhz)).transpose();
        clock.map(drop).map_err(|error| format!("`array_mhz`: {error}"))
    }

    fn check_numbers(&self) -> Result<(), String> {
        for (key, count) in [("luts", self.luts), ("flip_flops", self.flip_flops)] {
            if count == 0 {
                return Err(format!("`{key}`: no FPGA has none"));
            }
        }
        match self.fastest_baud {
            Some(baud @ ..SLOWEST_BAUD) => {
                Err(format!("`fastest_baud`: the link needs {SLOWEST_BAUD} baud or more, not {baud}"))
            }
            _ => Ok(()),
        }
    }
}

impl Advice {
    fn check(&self) -> Result<(), String> {
        let texts = [("sram", &self.sram), ("flash", &self.flash), ("link", &self.link)];
        match texts.iter().find(|(_, text)| text.iter().any(|text| text.contains(char::is_control))) {
            Some((key, _)) => Err(format!("`advice.{key}` must be one line of plain text")),
            None => Ok(()),
        }
    }
}

impl Pins {
    /// Each pin with the name of its port on the outermost module.
    pub(crate) fn by_port(&self) -> Vec<(String, &Pin)> {
        let own = self.own().map(|(port, pin)| (port.to_owned(), pin));
        own.into_iter().chain(self.held_by_port()).collect()
    }

    /// The prefix keeps a user's name apart from the other ports and from Verilog's keywords.
    pub(crate) fn held_by_port(&self) -> impl Iterator<Item = (String, &Pin)> {
        self.held.iter().map(|(name, pin)| (format!("held_{name}"), pin))
    }

    fn own(&self) -> [(&'static str, &Pin); 4] {
        [("oscillator", &self.oscillator), ("rx", &self.rx), ("tx", &self.tx), ("led", &self.led)]
    }

    fn check(&self) -> Result<(), String> {
        if let Some(name) = self.held.keys().find(|name| !plain::is_identifier(name)) {
            return Err(format!("`pins.held`: {name:?} is not a plain name of letters, digits and `_`"));
        }
        let own = self.own().map(|(name, pin)| (format!("pins.{name}"), pin));
        let held = self.held.iter().map(|(name, pin)| (format!("pins.held.{name}"), pin));
        let mut taken = BTreeMap::new();
        for (key, pin) in own.into_iter().chain(held) {
            plain::check_word(&format!("{key}.site"), &pin.site)?;
            plain::check_word(&format!("{key}.standard"), &pin.standard)?;
            let site = pin.site.trim_start_matches('0').to_ascii_uppercase();
            if let Some(other) = taken.insert(site, key.clone()) {
                return Err(format!("`{other}` and `{key}` are both on pin {}", pin.site));
            }
        }
        Ok(())
    }
}
