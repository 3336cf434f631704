//! A net with its encoding, and the file that keeps them.

use crate::encoding::Encoding;
use crate::layout::{LARGEST_THRESHOLD, LARGEST_WEIGHT, Layout, Span};
use crate::net::Net;
use serde::{Deserialize, Serialize};

const FORMAT: &str = "lehr-net";
const FORMAT_VERSION: u32 = 1;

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
        let stamp = Stamp { format: FORMAT.into(), format_version: FORMAT_VERSION };
        serde_json::to_string(&File { stamp, saved: self }).expect("a net is plain data") + "\n"
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let foreign = |cause: &dyn ToString| {
            format!("this is not a net that lehr saved, or it is damaged ({})", cause.to_string())
        };
        let Stamp { format, format_version } = serde_json::from_str(text).map_err(|error| foreign(&error))?;
        if format != FORMAT {
            return Err(foreign(&"its format is another"));
        } else if format_version != FORMAT_VERSION {
            return Err(format!(
                "this net has format version {format_version}, and this lehr reads version {FORMAT_VERSION}"
            ));
        }
        let saved = serde_json::from_str::<Self>(text).map_err(|error| error.to_string());
        saved
            .and_then(|saved| saved.check().map(|()| saved))
            .map_err(|cause| format!("the net is damaged: {cause}"))
    }

    fn check(&self) -> Result<(), String> {
        let Net { hidden_weights, hidden_thresholds, output_weights, output_threshold } = &self.net;
        let (inputs, hidden) = (self.encoding.inputs(), hidden_weights.len());
        self.encoding.check()?;
        Layout { inputs, hidden, weights: Span::TERNARY, thresholds: Span::TERNARY }.check()?;
        let beyond = |largest: i32| move |value: &i32| value.unsigned_abs() > largest.unsigned_abs();
        if let Some(unit) = hidden_weights.iter().position(|weights| weights.len() != inputs) {
            Err(format!("hidden unit {unit} has {} weights for {inputs} inputs", hidden_weights[unit].len()))
        } else if hidden_thresholds.len() != hidden || output_weights.len() != hidden {
            Err(format!("its {hidden} hidden units do not each have one threshold and one output weight"))
        } else if hidden_weights.iter().flatten().chain(output_weights).any(beyond(LARGEST_WEIGHT))
            || hidden_thresholds.iter().chain([output_threshold]).any(beyond(LARGEST_THRESHOLD))
        {
            Err("a weight or a threshold is larger than training makes them".into())
        } else {
            Ok(())
        }
    }
}
