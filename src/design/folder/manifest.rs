//! `lehr.json`: what a folder was written for, and which of its files are lehr's.

use crate::design::Core;
use crate::design::ip::BusKind;
use crate::error::{Error, Result};
use crate::options::SLOWEST_BAUD;
use lehr_model::plan::{Choices, Encoding, MAX_WEIGHT_BITS, PLAN_VERSION, PlanOptions};
use lehr_model::programmable::Capacity;
use lehr_problems::text::read_text;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};

pub(super) const FILE_NAME: &str = "lehr.json";
const FORMAT: &str = "lehr-manifest";
const FORMAT_VERSION: u32 = 3;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Manifest<C = Core> {
    #[serde(flatten)]
    stamp: Stamp,
    plan_version: u32,
    /// The module at the top of `rtl/`.
    pub top: String,
    /// What the name of every module starts with.
    pub prefix: String,
    pub board: Option<BoardSetting>,
    pub bus: Option<BusKind>,
    /// The CRC-32 of each file that lehr wrote, by which it knows one that was edited since.
    pub(super) files: BTreeMap<String, u32>,
    /// The files that a build's tools write.
    pub(super) outputs: BTreeSet<String>,
    pub core: C,
}

/// The part that is the same in every version.
#[derive(Debug, Serialize, Deserialize)]
struct Stamp {
    format: String,
    format_version: u32,
}

/// The board that a top level was written for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BoardSetting {
    pub name: String,
    pub clock_mhz: f64,
    pub baud: u32,
}

impl BoardSetting {
    /// The UART samples a bit in its middle, which takes this many cycles.
    pub const SHORTEST_BIT: f64 = 4.0;

    pub fn cycles_per_bit(&self) -> f64 {
        self.clock_mhz * 1e6 / f64::from(self.baud)
    }

    pub fn check(&self) -> std::result::Result<(), String> {
        let (least, most) = (SLOWEST_BAUD, (self.clock_mhz * 1e6 / Self::SHORTEST_BIT) as u32);
        if (least..=most).contains(&self.baud) {
            return Ok(());
        }
        Err(format!("at {} MHz the UART takes {least} to {most} baud, not {}", self.clock_mhz, self.baud))
    }
}

impl Manifest {
    pub fn read(dir: &Path) -> Result<Self> {
        Self::read_as(dir).map_err(|error| match Manifest::<()>::read_as(dir) {
            Ok(Manifest { top, .. }) => Error::at(dir)(format!("this folder holds {top} and no core")),
            Err(_) => error,
        })
    }
}

impl Manifest<()> {
    pub fn without_core(prefix: &str, top: &str) -> Self {
        Self::new((), prefix, top, None)
    }
}

impl<C> Manifest<C> {
    pub fn new(core: C, prefix: &str, top: &str, board: Option<BoardSetting>) -> Self {
        Self {
            stamp: Stamp { format: FORMAT.into(), format_version: FORMAT_VERSION },
            plan_version: PLAN_VERSION,
            top: top.into(),
            prefix: prefix.into(),
            board,
            bus: None,
            files: BTreeMap::new(),
            outputs: BTreeSet::new(),
            core,
        }
    }

    /// Every file that it claims for lehr.
    pub(super) fn paths(&self) -> impl Iterator<Item = &String> {
        self.files.keys().chain(&self.outputs)
    }
}

impl<C: DeserializeOwned> Manifest<C> {
    pub(super) fn read_as(dir: &Path) -> Result<Self> {
        let path = dir.join(FILE_NAME);
        let text = read_text(&path).map_err(Error::input)?;
        Self::parse(&text).map_err(Error::at(&path))
    }

    fn parse(text: &str) -> std::result::Result<Self, String> {
        let foreign =
            |cause: &dyn std::fmt::Display| format!("this is not a manifest that lehr wrote ({cause})");
        let parsed = match serde_json::from_str::<Stamp>(text).map_err(|error| foreign(&error))? {
            Stamp { format, .. } if format != FORMAT => return Err(foreign(&"its format is another")),
            Stamp { format_version: FORMAT_VERSION, .. } => serde_json::from_str(text),
            Stamp { format_version: 1, .. } => serde_json::from_str(text)
                .map(from_format_1)
                .map(from_format_2)
                .and_then(serde_json::from_value),
            Stamp { format_version: 2, .. } => {
                serde_json::from_str(text).map(from_format_2).and_then(serde_json::from_value)
            }
            Stamp { format_version, .. } => {
                return Err(format!(
                    "this manifest has format version {format_version}, and this lehr reads up to {FORMAT_VERSION}; update lehr"
                ));
            }
        };
        let manifest: Self = parsed.map_err(|error| format!("the manifest is damaged ({error})"))?;
        let inside = |path: &str| {
            !path.is_empty() && Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
        };
        if let Some(path) = manifest.paths().find(|path| !inside(path)) {
            return Err(format!("the manifest lists {path:?}, which is not inside its folder"));
        }
        manifest.board.as_ref().map_or(Ok(()), BoardSetting::check)?;
        Ok(manifest)
    }
}

/// In format 1, a limit of 32 bits on weights stood for no limit.
fn from_format_1(mut manifest: Value) -> Value {
    for plan in ["spatial/plan", "programmable/plan", "array"] {
        let limit = manifest.pointer_mut(&format!("/core/{plan}/options/weight_bits"));
        if let Some(limit) = limit.filter(|limit| **limit == MAX_WEIGHT_BITS) {
            *limit = Value::Null;
        }
    }
    manifest
}

/// Up to format 2, the programmable core held lists of links. Its folder now stands for a core of 64 units and 8
/// replicas, with the options of its plan.
fn from_format_2(mut manifest: Value) -> Value {
    if let Some(core) = manifest.pointer_mut("/core/programmable") {
        let mut usual = json!(Choices::new(PlanOptions::default(), Encoding::Pairwise));
        usual["prob_bits"] = core["capacity"]["prob_bits"].clone();
        *core = json!({
            "capacity": Capacity::new(64, 8, Capacity::USUAL_WEIGHT_BITS, Capacity::MEMBER_BITS),
            "hard_multiplier": true,
            "options": core.pointer("/plan/options").unwrap_or(&usual),
            "gap_step": core.pointer("/plan/quantisation/scale").unwrap_or(&json!(2.0)),
        });
    }
    manifest
}
