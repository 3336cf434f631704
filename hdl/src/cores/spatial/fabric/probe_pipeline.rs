//! The pipeline from gap to level that the units of one slot take turns at.

use super::ThresholdMux;
use crate::cores::spatial::{Form, Shape};
use crate::parts::{KeyedMux, Optional, Sigmoid, SignMagnitude};
use crate::units::{BoltzmannUnit, EnsembleUnit, HopfieldUnit, TankUnit};
use lehr_model::plan::UnitKind;
use lehr_netlist::prelude::*;

/// Probes the unit of a slot whose colour it is: from its gap, the temperature and random words to its new level.
#[circuit(wired)]
pub struct ProbePipeline {
    pub clock: Signal<In, Clock>,
    /// The colour that is being probed.
    pub colour: Wire<In>,
    /// The colour of one of the slot's units.
    pub own_colour: Vec<Wire<In>>,
    /// That unit's gap, in two's complement.
    pub gap: Vec<Wire<In>>,
    /// The inverse temperature, the threshold of each size of gap, or a write to the memory of thresholds.
    pub temperature: Vec<Wire<In>>,
    /// The slot's random word.
    pub word: Wire<In, prob_bits>,
    /// An ensemble takes `word`.
    pub draw: Optional<Signal<In, Bit>>,
    /// Ready one cycle after the last draw.
    pub level: Wire<Out>,
    keyed_mux: KeyedMux,
    sign_magnitude: Optional<SignMagnitude>,
    threshold_mux: Optional<ThresholdMux>,
    threshold_ram: Optional<Ram>,
    sigmoid: Optional<Sigmoid>,
    hopfield: Optional<HopfieldUnit>,
    boltzmann: Optional<BoltzmannUnit>,
    ensemble: Optional<EnsembleUnit>,
    tank: Optional<TankUnit>,
}

impl ProbePipeline {
    pub fn new(shape: &Shape, curve: &lehr_model::sigmoid::Sigmoid, units: usize) -> Self {
        let &Shape { unit, prob_bits, magnitude_bits, .. } = shape;
        let hopfield = unit == UnitKind::Hopfield;
        let ensemble = shape.draws > 1;
        let own_table = shape.form == Form::SharedBeta;
        let has_ram = matches!(shape.form, Form::ThresholdRam(_));
        let (temperatures, temperature_bits) = shape.temperature();
        Self::from(ProbePipelineFields {
            prob_bits,
            colour: Wire::new(shape.colour_bits()),
            own_colour: Wire::several(units, shape.colour_bits()),
            gap: Wire::several(units, shape.gap_bits()),
            temperature: Wire::several(temperatures, temperature_bits),
            draw: Optional::when(ensemble, Signal::default),
            level: Wire::new(shape.level_bits),
            keyed_mux: KeyedMux::new(units, shape.colour_bits(), shape.gap_bits()),
            sign_magnitude: Optional::when(!hopfield, || SignMagnitude::new(magnitude_bits)),
            threshold_mux: Optional::when(!own_table && !has_ram, || {
                ThresholdMux::new(shape.magnitudes(), magnitude_bits, prob_bits)
            }),
            threshold_ram: Optional::when(has_ram, || Ram::uncontested(magnitude_bits, prob_bits)),
            sigmoid: Optional::when(own_table && !hopfield, || Sigmoid::new(curve, magnitude_bits)),
            hopfield: Optional::when(hopfield, || {
                HopfieldUnit::new(prob_bits, shape.gap_bits(), shape.beta_bits)
            }),
            boltzmann: Optional::when(unit == UnitKind::BOLTZMANN, || BoltzmannUnit::new(prob_bits)),
            ensemble: Optional::when(ensemble, || EnsembleUnit::new(prob_bits, shape.level_bits)),
            tank: Optional::when(unit == UnitKind::HopfieldTank, || TankUnit::new(prob_bits)),
        })
        .named(format!("{units}_unit_probe_pipeline"))
    }

    /// The cycles from settled gaps to the first draw.
    pub fn latency(shape: &Shape) -> usize {
        match (shape.unit, &shape.form) {
            (UnitKind::Hopfield, _) => 1,
            (_, Form::SharedBeta) => 2 + Sigmoid::LATENCY,
            _ => 3,
        }
    }

    /// Wires up the way from the chosen gap to its sign and its threshold.
    fn sign_and_threshold(&mut self, wiring: &mut Wiring) -> Option<(Tap, Tap)> {
        let sign_magnitude = self.sign_magnitude.0.as_mut()?;
        connect!(wiring, sign_magnitude => { clock: &self.clock, gap: &self.keyed_mux.chosen });
        if let Some(threshold_mux) = &mut self.threshold_mux.0 {
            connect!(wiring, threshold_mux => { clock: &self.clock, magnitude: &sign_magnitude.magnitude });
            wiring.drive_each(&mut threshold_mux.shared, &self.temperature);
            return Some((Tap::from(&sign_magnitude.positive), Tap::from(&threshold_mux.threshold)));
        }
        if let Some(ram) = &mut self.threshold_ram.0 {
            let prob_bits = ram.data.width();
            let magnitude_bits = ram.address.width();
            let part = |offset, width| Tap::from(&self.temperature[0]).slice(offset, width);
            connect!(wiring, ram => {
                clock: &self.clock, address: &sign_magnitude.magnitude, write_data: part(0, prob_bits),
                write_address: part(prob_bits, magnitude_bits), write: part(prob_bits + magnitude_bits, 1),
            });
            return Some((Tap::from(&sign_magnitude.positive), Tap::from(&ram.data)));
        }
        let sigmoid = self.sigmoid.0.as_mut()?;
        connect!(wiring, sigmoid => { clock: &self.clock, magnitude: &sign_magnitude.magnitude, beta: &self.temperature[0] });
        Some((Tap::from(&sign_magnitude.positive), Tap::from(&sigmoid.threshold)))
    }
}

impl Wired for ProbePipeline {
    fn wire(&mut self, wiring: &mut Wiring) {
        connect!(wiring, self.keyed_mux => { clock: &self.clock, key: &self.colour });
        wiring.drive_each(&mut self.keyed_mux.labels, &self.own_colour);
        wiring.drive_each(&mut self.keyed_mux.values, &self.gap);
        let folded = self.sign_and_threshold(wiring);
        let clock = &self.clock;
        let word = &self.word;
        if let Some(unit) = &mut self.hopfield.0 {
            connect!(wiring, unit => { clock: clock, word: word, gap: &self.keyed_mux.chosen, beta: &self.temperature[0] });
            wiring.drive(&mut self.level, &unit.level);
        }
        let Some((positive, threshold)) = folded else { return };
        if let Some(unit) = &mut self.boltzmann.0 {
            connect!(wiring, unit => { clock: clock, word: word, positive: positive, threshold: threshold });
            wiring.drive(&mut self.level, &unit.level);
        } else if let (Some(unit), Some(draw)) = (&mut self.ensemble.0, &self.draw.0) {
            connect!(wiring, unit => { clock: clock, word: word, positive: positive, threshold: threshold, draw: draw });
            wiring.drive(&mut self.level, &unit.level);
        } else if let Some(unit) = &mut self.tank.0 {
            connect!(wiring, unit => { clock: clock, word: word, positive: positive, threshold: threshold });
            wiring.drive(&mut self.level, &unit.level);
        }
    }
}
