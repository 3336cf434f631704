//! The spatial core.

use crate::control::{Commands, DATA_BITS, Port, Readback, Schedule, Seeder, Setting, Sweeper, Thresholds};
use crate::fabric::Fabric;
use crate::native_port::has_native_port;
use crate::parts::Optional;
use crate::shape::{Form, Shape};
use lehr_model::plan::Plan;
use lehr_model::registers::{self as map, ADDRESS_BITS, Access};
use lehr_netlist::prelude::*;

const SUMMARY: &str =
    "The spatial annealing core: one circuit for each unit of one problem, behind a register port.
Hold `reset` for 16 cycles. A request is taken in every cycle that `request` is high, and gets one
`ack` a fixed number of cycles later, with `read_data` if it was a read. Addresses count words.
`busy` is the busy bit of STATUS.";

/// Seed, schedule and sweep count all arrive through the registers.
#[derive(LogicBlock)]
pub struct Core {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub request: Signal<In, Bit>,
    pub write: Signal<In, Bit>,
    pub address: Wire<In>,
    pub write_data: Wire<In>,
    pub ack: Signal<Out, Bit>,
    pub read_data: Wire<Out>,
    pub busy: Signal<Out, Bit>,
    port: Port,
    scratch: Setting,
    seed_low: Setting,
    seed_high: Setting,
    run: Setting,
    steps: Setting,
    pause_after: Setting,
    commands: Commands,
    seeder: Seeder,
    schedule: Schedule,
    thresholds: Optional<Thresholds>,
    sweeper: Sweeper,
    fabric: Fabric,
    readback: Readback,
    _fingerprint: u64,
    _sweep_cycles: u64,
    _wiring: Wiring,
}

impl Core {
    /// The path of the signal that holds the inverse temperature, for waveforms.
    pub const BETA_PATH: &str = "schedule.beta";

    pub fn new(plan: &Plan) -> Self {
        let shape = Shape::of(plan);
        let fabric = Fabric::new(plan, &shape);
        let thresholds = Optional::when(shape.form != Form::SharedBeta, || {
            Thresholds::new(&plan.sigmoid(), shape.magnitudes(), shape.magnitude_bits)
        });
        let states = (map::STATE.address..).take(fabric.states.len());
        let readback = Readback::new(readable().map(|register| register.address).chain(states).collect());
        let mut core = Self {
            header: Header::new("core", SUMMARY),
            clock: Signal::default(),
            reset: Signal::default(),
            request: Signal::default(),
            write: Signal::default(),
            address: Wire::new(ADDRESS_BITS),
            write_data: Wire::new(DATA_BITS),
            ack: Signal::default(),
            read_data: Wire::new(DATA_BITS),
            busy: Signal::default(),
            port: Port::new(1 + readback.latency()),
            scratch: Setting::default(),
            seed_low: Setting::default(),
            seed_high: Setting::default(),
            run: Setting::default(),
            steps: Setting::default(),
            pause_after: Setting::default(),
            commands: Commands::default(),
            seeder: Seeder::default(),
            schedule: Schedule::new(shape.beta_bits, thresholds.0.as_ref().map_or(0, Thresholds::lead)),
            thresholds,
            sweeper: Sweeper::new(&shape),
            fabric,
            readback,
            _fingerprint: plan.fingerprint().into(),
            _sweep_cycles: shape.cycles_per_sweep(),
            _wiring: Wiring::default(),
        };
        core._wiring = core.record();
        core
    }

    fn wire_registers(&mut self, wiring: &mut Wiring) {
        let (clock, reset) = (&self.clock, &self.reset);
        connect!(wiring, self.port => {
            clock: clock, reset: reset,
            request: &self.request, write: &self.write, address: &self.address, write_data: &self.write_data,
        });
        let (write, address, data) = (&self.port.writing, &self.port.place, &self.port.data);
        for (setting, register) in [
            (&mut self.scratch, map::SCRATCH),
            (&mut self.seed_low, map::SEED_LOW),
            (&mut self.seed_high, map::SEED_HIGH),
            (&mut self.run, map::RUN),
            (&mut self.steps, map::STEPS),
            (&mut self.pause_after, map::PAUSE_AFTER),
        ] {
            connect!(wiring, setting => { clock: clock, reset: reset, write: write, address: address, data: data });
            wiring.drive(&mut setting.own_address, u64::from(register.address));
        }
        connect!(wiring, self.commands => { clock: clock, reset: reset, write: write, address: address, data: data });
        connect!(wiring, self.schedule => { clock: clock, write: write, address: address, data: data });
        let loaded = Tap::from(data).slice(0, self.fabric.data.width());
        connect!(wiring, self.fabric => { clock: clock, write: write, address: address, data: loaded });

        connect!(wiring, self.readback => { clock: clock, address: address });
        let states = self.fabric.states.iter().map(|word| Tap::from(word).slice(0, DATA_BITS));
        let words: Vec<_> = readable().map(|register| self.value_of(register)).chain(states).collect();
        wiring.drive_each(&mut self.readback.word, words);
        wiring.drive(&mut self.ack, &self.port.ack);
        wiring.drive(&mut self.read_data, &self.readback.data);
        wiring.drive(&mut self.busy, &self.commands.busy);
    }

    fn value_of(&self, register: &map::Register) -> Tap {
        match *register {
            map::ID => u64::from(map::MAGIC).into(),
            map::VERSION => u64::from(map::INTERFACE_VERSION).into(),
            map::PLAN => self._fingerprint.into(),
            map::SWEEP_CYCLES => self._sweep_cycles.into(),
            map::SCRATCH => Tap::from(&self.scratch.value),
            map::STATUS => Tap::from(&self.commands.busy).slice(0, DATA_BITS),
            map::SEED_LOW => Tap::from(&self.seed_low.value),
            map::SEED_HIGH => Tap::from(&self.seed_high.value),
            map::RUN => Tap::from(&self.run.value),
            map::STEPS => Tap::from(&self.steps.value),
            map::PAUSE_AFTER => Tap::from(&self.pause_after.value),
            map::BETA => Tap::from(&self.schedule.beta).slice(0, DATA_BITS),
            map::CYCLES_LOW => Tap::from(&self.commands.cycles).slice(0, DATA_BITS),
            map::CYCLES_HIGH => Tap::from(&self.commands.cycles).slice(DATA_BITS, DATA_BITS),
            map::REPLICAS => 1.into(),
            _ => unreachable!("the core has no source for {}", register.name),
        }
    }

    fn wire_sequencing(&mut self, wiring: &mut Wiring) {
        let clock = &self.clock;
        connect!(wiring, self.commands => { seeding: &self.seeder.stir, sweeping: &self.sweeper.running });
        connect!(wiring, self.seeder => {
            clock: clock, restart: &self.commands.seed,
            seed_low: &self.seed_low.value, seed_high: &self.seed_high.value, run: &self.run.value,
        });
        let steps = Tap::from(&self.steps.value).slice(0, self.schedule.steps.width());
        connect!(wiring, self.schedule => { steps: steps, rewind: &self.sweeper.rewind, take: &self.sweeper.take });
        connect!(wiring, self.sweeper => {
            clock: clock, halt: &self.commands.seed, start: &self.commands.start, resume: &self.commands.resume,
            pause_after: &self.pause_after.value,
            ready: &self.schedule.ready, exhausted: &self.schedule.exhausted, next_sweeps: &self.schedule.next_sweeps,
        });
        connect!(wiring, self.fabric => {
            restart: &self.commands.seed, stir: &self.seeder.stir, mix: &self.seeder.mix, key: &self.seeder.key,
            draw: &self.sweeper.draw, colour: &self.sweeper.colour,
            commit: &self.sweeper.commit, commit_colour: &self.sweeper.commit_colour,
        });
        if let Some(thresholds) = &mut self.thresholds.0 {
            connect!(wiring, thresholds => {
                clock: clock, reset: &self.reset, next_beta: &self.schedule.next_beta[0], take: &self.sweeper.take,
            });
            wiring.drive_each(&mut self.fabric.heat, &thresholds.threshold);
        } else {
            wiring.drive_each(&mut self.fabric.heat, [&self.schedule.beta]);
        }
    }
}

/// The single registers that can be read.
fn readable() -> impl Iterator<Item = &'static map::Register> {
    map::TABLE.iter().filter(|register| register.words == 1 && register.access != Access::Write)
}

impl Wired for Core {
    fn wire(&mut self, wiring: &mut Wiring) {
        self.wire_registers(wiring);
        self.wire_sequencing(wiring);
    }
}
wired_logic!(Core);
has_native_port!(Core);
