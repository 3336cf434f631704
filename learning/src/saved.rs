//! A net with its encoding, and the file that keeps them.

use crate::encoding::Encoding;
use crate::layout::{LARGEST_THRESHOLD, LARGEST_WEIGHT, Layout, Span};
use crate::net::Net;
use serde::{Deserialize, Serialize};

const FORMAT: &str = "lehr-net";
/// A net is written in the lowest version that holds it, which the most releases read.
const ONE_OUTPUT_VERSION: u32 = 1;
const CLASS_SUMS_VERSION: u32 = 2;
const EXACT_SPELLINGS_VERSION: u32 = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedNet {
    pub net: Net,
    pub encoding: Encoding,
}

/// The part that is the same in every version.
#[derive(Serialize, Deserialize)]
struct Stamp {
    format: String,
    format_version: u32,
}

#[derive(Serialize)]
struct File<'a> {
    #[serde(flatten)]
    stamp: Stamp,
    #[serde(flatten)]
    saved: &'a SavedNet,
}

impl SavedNet {
    pub fn to_json(&self) -> String {
        let stamp = Stamp { format: FORMAT.into(), format_version: self.version() };
        serde_json::to_string(&File { stamp, saved: self }).expect("a net is plain data") + "\n"
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let foreign = |cause: &dyn ToString| {
            format!("this is not a net that lehr saved, or it is damaged ({})", cause.to_string())
        };
        let Stamp { format, format_version } = serde_json::from_str(text).map_err(|error| foreign(&error))?;
        if format != FORMAT {
            return Err(foreign(&"its format is another"));
        } else if !(ONE_OUTPUT_VERSION..=EXACT_SPELLINGS_VERSION).contains(&format_version) {
            return Err(format!(
                "this net has format version {format_version}, and this lehr reads versions {ONE_OUTPUT_VERSION} to {EXACT_SPELLINGS_VERSION}"
            ));
        }
        let saved = serde_json::from_str::<Self>(text).map_err(|error| error.to_string());
        saved
            .and_then(|saved| saved.check(format_version).map(|()| saved))
            .map_err(|cause| format!("the net is damaged: {cause}"))
    }

    fn version(&self) -> u32 {
        if self.encoding.features.iter().any(|feature| !feature.exact.is_empty()) {
            EXACT_SPELLINGS_VERSION
        } else if self.net.has_class_sums() {
            CLASS_SUMS_VERSION
        } else {
            ONE_OUTPUT_VERSION
        }
    }

    fn check(&self, version: u32) -> Result<(), String> {
        let Self { net, encoding } = self;
        let inputs = encoding.inputs();
        let hidden = net.hidden_weights.len();
        let classes = encoding.classes.len();
        let layout = Layout { inputs, hidden, weights: Span::TERNARY, thresholds: Span::TERNARY };
        encoding.check()?;
        layout.check()?;
        if version != self.version() {
            return Err(format!(
                "it says format version {version}, and its contents are of version {}",
                self.version()
            ));
        }
        check_layer("hidden unit", hidden, inputs, &net.hidden_weights, &net.hidden_thresholds)?;
        if net.has_class_sums() {
            check_layer("class", classes, layout.summed(), &net.class_weights, &net.class_thresholds)?;
        } else if classes != 2 || hidden == 0 {
            return Err("one output unit needs two classes and at least one hidden unit".into());
        } else if net.output_weights.len() != hidden {
            return Err(format!("its {hidden} hidden units do not each have one output weight"));
        }
        let beyond = |largest: i32| move |value: &i32| value.unsigned_abs() > largest.unsigned_abs();
        let mut thresholds =
            net.hidden_thresholds.iter().chain(&net.class_thresholds).chain([&net.output_threshold]);
        if net.weights().any(beyond(LARGEST_WEIGHT)) || thresholds.any(beyond(LARGEST_THRESHOLD)) {
            return Err("a weight or a threshold is larger than training makes them".into());
        }
        Ok(())
    }
}

fn check_layer(
    unit: &str,
    units: usize,
    inputs: usize,
    weights: &[Vec<i32>],
    thresholds: &[i32],
) -> Result<(), String> {
    if weights.len() != units || thresholds.len() != units {
        Err(format!("it does not have one row of weights and one threshold for each {unit}"))
    } else if let Some(index) = weights.iter().position(|weights| weights.len() != inputs) {
        Err(format!("{unit} {index} has {} weights for {inputs} inputs", weights[index].len()))
    } else {
        Ok(())
    }
}
