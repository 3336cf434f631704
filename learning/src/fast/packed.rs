//! The patterns, with one bit for each.

use super::mask::Mask;
use super::planes::Signs;
use crate::plan::TrainingPlan;

pub(super) struct Packed<const WORDS: usize> {
    /// The signs of the inputs, by input and then by mask. A last input of -1 throughout carries the threshold.
    pub columns: Vec<Vec<Signs<WORDS>>>,
    /// The signs of the targets, with zeros in the spare bits of the last mask.
    pub targets: Vec<Signs<WORDS>>,
}

impl<const WORDS: usize> Packed<WORDS> {
    pub fn new(TrainingPlan { patterns, layout, .. }: &TrainingPlan) -> Self {
        let lanes = Mask::<WORDS>::PATTERNS;
        let mut targets = vec![Signs::ZERO; patterns.count().div_ceil(lanes)];
        let mut columns = vec![targets.clone(); layout.inputs + 1];
        for (pattern, (inputs, target)) in patterns.iter().enumerate() {
            let set = |signs: &mut [Signs<WORDS>], value: i8| {
                signs[pattern / lanes].plus.set_if(pattern % lanes, value > 0);
                signs[pattern / lanes].minus.set_if(pattern % lanes, value < 0);
            };
            columns
                .iter_mut()
                .zip(inputs.iter().chain(&[-1]))
                .for_each(|(column, &input)| set(column, input));
            set(&mut targets, if target == 1 { 1 } else { -1 });
        }
        Self { columns, targets }
    }
}
