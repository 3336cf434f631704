//! Reads a board from TOML, and checks it.

use crate::board::{Advice, Board, BoardError, Family, Pins};
use crate::plain;
use crate::pll::Pll;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;

const FORMAT: u32 = 1;
/// The speed of the slowest serial ports.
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
    include_str!("../boards/ecpix5-r03.toml"),
    include_str!("../boards/tangnano20k.toml"),
    include_str!("../boards/arty-a7-35t.toml"),
    include_str!("../boards/arty-a7-100t.toml"),
];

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
        self.pins.check(self.family)?;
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
        for (key, baud) in [("fastest_baud", self.fastest_baud), ("baud", self.baud)] {
            if let Some(baud @ ..SLOWEST_BAUD) = baud {
                return Err(format!("`{key}`: the link needs {SLOWEST_BAUD} baud or more, not {baud}"));
            }
        }
        match self.baud.zip(self.fastest_baud) {
            Some((baud, fastest)) if baud > fastest => Err(format!("`baud`: {baud} is above `fastest_baud`")),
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
    fn check(&self, family: Family) -> Result<(), String> {
        if let Some(name) = self.held.keys().find(|name| !plain::is_identifier(name)) {
            return Err(format!("`pins.held`: {name:?} is not a plain name of letters, digits and `_`"));
        }
        let own = self.own().map(|(name, pin)| (format!("pins.{name}"), pin));
        let held = self.held.iter().map(|(name, pin)| (format!("pins.held.{name}"), pin));
        let mut taken = BTreeMap::new();
        for (key, pin) in own.into_iter().chain(held) {
            plain::check_word(&format!("{key}.site"), &pin.site)?;
            // Intel's standards have several words, as in `3.3-V LVTTL`. They go into a comment alone.
            let words = if family == Family::Generic { usize::MAX } else { 1 };
            let mut standard = pin.standard.splitn(words, ' ');
            standard.try_for_each(|word| plain::check_word(&format!("{key}.standard"), word))?;
            let site = pin.site.trim_start_matches('0').to_ascii_uppercase();
            if let Some(other) = taken.insert(site, key.clone()) {
                return Err(format!("`{other}` and `{key}` are both on pin {}", pin.site));
            }
        }
        Ok(())
    }
}
