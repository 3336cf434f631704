//! Runs on the trainer core, through its registers.

use crate::bus::Bus;
use crate::driver::DriverError;
use lehr_learning::heat::Step;
use lehr_learning::learner::{Learner, Standing};
use lehr_learning::lesson::Lesson;
use lehr_learning::registers as map;
use lehr_learning::shape::Shape;
use lehr_model::registers::{CONTROL_SEED, CONTROL_START, INTERFACE_VERSION, MAGIC, Register, STATUS_BUSY};

/// Seeding, and each change of step, take fewer cycles than this.
pub const SLACK_CYCLES: u64 = 256;

/// A trainer core that holds a lesson.
pub struct TrainerDriver<'a> {
    bus: &'a mut dyn Bus,
    lesson: &'a Lesson,
    sweep_cycles: u64,
}

/// No core takes longer for some steps, if a sweep of single changes takes so many cycles.
pub fn most_cycles(lesson: &Lesson, steps: &[Step], sweep_cycles: u64) -> u64 {
    // Each further change of a move has to be offered, and perhaps undone.
    let sweep = sweep_cycles * u64::from(2 * lesson.rules.move_size - 1);
    steps
        .iter()
        .map(|step| sweep.saturating_mul(step.sweeps.into()))
        .fold(0, |sum, cycles| cycles.saturating_add(sum).saturating_add(SLACK_CYCLES))
}

impl<'a> TrainerDriver<'a> {
    /// Checks that the core can hold the lesson, and loads it.
    pub fn open(bus: &'a mut dyn Bus, lesson: &'a Lesson) -> Result<Self, DriverError> {
        let words = bus.read(map::ID.address, map::SWEEP_CYCLES.address as usize + 1)?;
        let [id, version, found, sweep_cycles] = [map::ID, map::VERSION, map::PLAN, map::SWEEP_CYCLES]
            .map(|register| words[register.address as usize]);
        let shape = Shape::of(lesson);
        if id != MAGIC {
            return Err(DriverError::NotLehr(id));
        } else if version != INTERFACE_VERSION {
            return Err(DriverError::Version(version));
        } else if ![shape, Shape { ties: true, ..shape }].iter().any(|shape| shape.fingerprint() == found) {
            return Err(DriverError::OtherPlan { found, expected: shape.fingerprint() });
        }
        for (register, words) in map::loading(lesson) {
            bus.write(register.address, &words)?;
        }
        Ok(Self { bus, lesson, sweep_cycles: sweep_cycles.into() })
    }

    pub fn sweep_cycles(&self) -> u64 {
        self.sweep_cycles
    }

    /// Clears the net and seeds the random sources.
    pub fn begin(&mut self, seed: u64, run: u32) -> Result<(), DriverError> {
        self.bus.write(map::SEED_LOW.address, &[seed as u32, (seed >> 32) as u32, run])?;
        self.command(CONTROL_SEED, SLACK_CYCLES / 2, SLACK_CYCLES)
    }

    /// The cycles for which the core has been busy with this run, seeding included.
    pub fn cycles(&mut self) -> Result<u64, DriverError> {
        self.counter(map::CYCLES_LOW)
    }

    fn counter(&mut self, low: Register) -> Result<u64, DriverError> {
        let halves = self.bus.read(low.address, 2)?;
        Ok(u64::from(halves[1]) << 32 | u64::from(halves[0]))
    }

    /// Gives a command and waits it out. A run may end at any moment, so the looks start early and thin out.
    fn command(&mut self, code: u32, first_look: u64, most: u64) -> Result<(), DriverError> {
        self.bus.write(map::CONTROL.address, &[code])?;
        let (mut waited, mut pause) = (0, first_look);
        while waited / 2 <= most {
            self.bus.wait(pause)?;
            if self.bus.read(map::STATUS.address, 1)?[0] & STATUS_BUSY == 0 {
                return Ok(());
            }
            waited += pause;
            pause = waited.div_ceil(4);
        }
        Err(DriverError::Stuck(most))
    }
}

impl Learner for TrainerDriver<'_> {
    type Error = DriverError;

    fn follow(&mut self, steps: &[Step]) -> Result<Standing, DriverError> {
        for steps in steps.chunks(map::STEP_HEAT.words as usize) {
            let (heats, sweeps): (Vec<_>, Vec<_>) =
                steps.iter().map(|step| (step.heat.0, step.sweeps)).unzip();
            self.bus.write(map::STEP_HEAT.address, &heats)?;
            self.bus.write(map::STEP_SWEEPS.address, &sweeps)?;
            self.bus.write(map::STEPS.address, &[steps.len() as u32])?;
            let most = most_cycles(self.lesson, steps, self.sweep_cycles);
            self.command(CONTROL_START, (most / 64).max(self.sweep_cycles).max(1), most)?;
        }
        let energy = self.bus.read(map::ENERGY.address, 1)?[0].into();
        Ok(Standing { energy, presentations: self.counter(map::PRESENTATIONS_LOW)? })
    }

    fn values(&mut self) -> Result<Vec<i32>, DriverError> {
        let words = self.bus.read(map::VALUES.address, self.lesson.layout.values())?;
        Ok(words.into_iter().map(u32::cast_signed).collect())
    }
}
