//! Nets with a few discrete weights, taught by annealing.

mod choice;
mod classifier;
mod data;
mod design;
mod export;
mod options;
mod paper;
mod plan;
mod runs;
mod trained;
mod verify;

pub use classifier::{Classifier, Predictions};
pub use data::{Data, Spellings, TableOptions};
pub use lehr_learning::net::Net;
pub use lehr_learning::search::TracePoint;
pub use options::{TrainOptions, TrainerOptions, TrainingEnergy, TrainingMethod};
pub use paper::{Comparison, Experiment};
pub use trained::{ScoredRows, Trained, TrainingRun};
pub use verify::{TrainerMismatch, TrainerVerdict};

use crate::error::Result;
use crate::progress::Progress;
use lehr_learning::encoding::Encoding;
use plan::Plan;
use std::borrow::Cow;

/// Data, with the net that is to learn it.
///
/// ```
/// use lehr::internal::{Data, TrainOptions, Trainer, TrainerOptions};
///
/// let trainer = Trainer::new(Data::task("clumps:5")?, TrainerOptions::default(), &())?;
/// let mut options = TrainOptions::default();
/// options.seed = Some(1);
/// assert_eq!(trainer.train(&options, &())?.train_accuracy, 1.0);
/// # Ok::<(), lehr::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Trainer {
    data: Data,
    options: TrainerOptions,
    encoding: Encoding,
    plan: Plan,
}

impl Trainer {
    /// Encodes the data, and chooses whatever the options leave out.
    pub fn new(data: Data, options: TrainerOptions, progress: &dyn Progress) -> Result<Self> {
        let (encoding, plan) = Plan::new(&data, &options, |_| true, progress)?;
        Ok(Self { data, options, encoding, plan })
    }

    /// This trainer with Engel's net, unless its options or its classes rule that out. The trainer core and the mean
    /// field have no other.
    fn with_engels_net(&self) -> Result<Cow<'_, Self>> {
        let is_open =
            self.options.energy.is_none() && self.options.margin.is_none() && self.data.classes() == 2;
        if !is_open || matches!(self.plan, Plan::OneOutput(_)) {
            return Ok(Cow::Borrowed(self));
        }
        let options = TrainerOptions { energy: Some(TrainingEnergy::Errors), ..self.options.clone() };
        Self::new(self.data.clone(), options, &()).map(Cow::Owned)
    }
}
