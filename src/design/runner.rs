//! Plans a problem anew for whatever is to run it. What the user asked for outright is never changed.

use super::LoadableCore;
use crate::error::{Error, Result};
use crate::options::{CoreKind, HardwareOptions};
use crate::problem::Annealer;
use lehr_model::array::{self, Program};
use lehr_model::plan::{
    Encoding, MAX_WEIGHT_BITS, Noise, PLAN_VERSION, Plan, PlanOptions, USUAL_WEIGHT_BITS, UnitKind,
};
use lehr_model::programmable::Capacity;

/// Trying every width of weight against a board's fingerprint is quick up to this many links.
const MOST_LINKS_TO_SEARCH: usize = 50_000;

/// Weights are rounded no further than this to shorten the array core's program, unless the user asks for it.
const FEWEST_ARRAY_BITS: u32 = 6;

type WidthTest = Box<dyn Fn(&Plan) -> bool>;

/// What an engine, a core, a board or a folder needs of a plan.
pub(crate) struct Runner {
    /// As a message names it.
    pub name: &'static str,
    /// Whether it takes native clauses, parities and products.
    pub terms: bool,
    /// Whether it takes linear rows.
    pub rows: bool,
    /// The only noise that it has.
    pub noise: Option<Noise>,
    /// The options that a folder was written with.
    pub made_with: Option<PlanOptions>,
    /// Of the one plan that is built into it.
    pub fingerprint: Option<u32>,
    /// Whether it would refuse a plan for the width of its weights.
    pub too_wide: WidthTest,
    /// Whether its plans are loadable, unless the user may choose.
    pub loadable: Option<bool>,
    /// Its graph and widths, if it is a loadable core that is built already.
    pub built: Option<LoadableCore>,
}

impl Runner {
    pub fn software_solving() -> Self {
        let (noise, made_with, fingerprint, loadable, built) = Default::default();
        let (name, too_wide) = ("the software engine", Box::new(|_: &Plan| false));
        Self { name, terms: true, rows: true, noise, made_with, fingerprint, too_wide, loadable, built }
    }

    pub fn software_sampling() -> Self {
        Self { name: "sampling", rows: false, ..Self::software_solving() }
    }

    /// One that is built already has a fingerprint.
    pub fn spatial(fingerprint: Option<u32>) -> Self {
        Self {
            name: "the spatial core",
            rows: false,
            noise: Some(Noise::Private),
            fingerprint,
            loadable: fingerprint.map(|_| false),
            ..Self::software_solving()
        }
    }

    pub fn loadable(core: LoadableCore) -> Self {
        Self { name: "the loadable core", loadable: Some(true), built: Some(core), ..Self::spatial(None) }
    }

    /// `capacity` gives the sizes of the core that a plan would be loaded into.
    pub fn programmable(capacity: impl Fn(&Plan) -> Option<Capacity> + 'static) -> Self {
        let too_wide = Box::new(move |plan: &Plan| {
            capacity(plan).is_some_and(|core| core.turns(plan).is_err_and(|misfit| misfit.is_of_width()))
        });
        Self {
            name: "the programmable core",
            terms: false,
            rows: false,
            noise: Some(Noise::Private),
            too_wide,
            loadable: Some(false),
            ..Self::software_solving()
        }
    }

    /// With no capacity, the core will be refused whatever its plan.
    pub fn array(capacity: Option<array::Capacity>) -> Self {
        let too_wide = Box::new(move |plan: &Plan| {
            let too_long = |core| Program::new(plan, core).is_err_and(|misfit| misfit.is_of_width());
            plan.weight_bits() < FEWEST_ARRAY_BITS || capacity.is_some_and(too_long)
        });
        Self { name: "the array core", noise: Some(Noise::Shared), too_wide, ..Self::programmable(|_| None) }
    }

    /// The core that these options would make.
    pub fn new_core(options: &HardwareOptions) -> Self {
        match options.core.unwrap_or_default() {
            CoreKind::Programmable => {
                let options = options.clone();
                Self::programmable(move |plan| super::cores::programmable_capacity(plan, &options).ok())
            }
            CoreKind::Array => Self::array(super::cores::array_capacity(options).ok()),
            CoreKind::Spatial | CoreKind::Trainer => Self::spatial(None),
        }
    }
}

impl Annealer {
    /// This problem as `runner` can take it, and a note if that costs precision.
    ///
    /// A plan that no open choice can mend comes back as it is, for the core to refuse by its own limits.
    pub(crate) fn suited_to(&self, runner: &Runner) -> Result<(Self, Option<String>)> {
        let mut options = self.options;
        options.loadable = runner.loadable.unwrap_or(options.loadable);
        match (options.noise, runner.noise) {
            (None, Some(Noise::Shared)) if options.unit != UnitKind::BOLTZMANN => {
                return Err(Error::input(format!(
                    "{} has Boltzmann units alone, not {}",
                    runner.name, options.unit
                )));
            }
            (None, Some(Noise::Shared)) => options.noise = runner.noise,
            (Some(asked), Some(only)) if asked != only => {
                let way =
                    if asked == Noise::Shared { "‹core=array› has it" } else { "leave ‹noise› out" };
                let (name, only, asked) = (runner.name, only.name(), asked.name());
                return Err(Error::input(format!("{name} has {only} noise alone, not {asked}; {way}")));
            }
            _ => {}
        }
        if let Some(made) = runner.made_with {
            options.version = options.version.or(made.version);
            options.encoding = options.encoding.or(made.encoding);
            if options.weight_bits == MAX_WEIGHT_BITS && runner.fingerprint.is_some() {
                options.weight_bits = made.weight_bits;
            }
        }
        let annealer = self.replanned(options)?.encoded_for(runner)?;
        if let Some(core) = &runner.built {
            return annealer.loaded_into(core);
        }
        match runner.fingerprint {
            Some(fingerprint) => Ok((annealer.with_fingerprint(fingerprint, runner)?, None)),
            None => annealer.narrowed_for(runner),
        }
    }

    fn encoded_for(self, runner: &Runner) -> Result<Self> {
        let takes_it = if self.plan.has_rows() { runner.rows } else { runner.terms };
        if self.plan.encoding() == Encoding::Pairwise || takes_it {
            return Ok(self);
        }
        if self.options.encoding == Some(Encoding::Native) {
            let what = if self.plan.has_rows() { "linear rows" } else { "clauses, parities and products" };
            return Err(Error::input(format!(
                "{} takes {what} in the pairwise encoding alone; leave ‹encoding› out",
                runner.name
            )));
        }
        self.changed(|options| options.encoding = Some(Encoding::Pairwise))
    }

    /// Finds the version, the encoding and the width of weight that a core was built with.
    fn with_fingerprint(self, fingerprint: u32, runner: &Runner) -> Result<Self> {
        if self.plan.fingerprint() == fingerprint {
            return Ok(self);
        }
        let asked = self.options;
        let searched =
            asked.weight_bits == MAX_WEIGHT_BITS && self.plan.network.link_count() <= MOST_LINKS_TO_SEARCH;
        let narrower = (2..=self.plan.weight_bits().max(USUAL_WEIGHT_BITS)).rev().filter(|_| searched);
        let forms = [(PLAN_VERSION, None), (PLAN_VERSION, Some(Encoding::Pairwise)), (1, None)];
        let built = [asked.weight_bits].into_iter().chain(narrower).find_map(|weight_bits| {
            let tried = forms.iter().filter_map(|&(version, encoding)| {
                self.changed(|it| {
                    (it.version, it.encoding, it.weight_bits) = (Some(version), encoding, weight_bits)
                })
                .ok()
            });
            tried.into_iter().find(|annealer| annealer.plan.fingerprint() == fingerprint)
        });
        let Some(built) = built else { return Ok(self) };
        let (version, encoding) = (built.plan.version(), built.plan.encoding());
        let cause = if asked.version.is_some_and(|asked| asked != version) {
            format!("under plan version {version}; leave ‹plan_version› out")
        } else if asked.encoding.is_some() && self.plan.encoding() != encoding {
            format!("with the {} encoding; leave ‹encoding› out", encoding.name())
        } else {
            return Ok(built);
        };
        Err(Error::input(format!("{} was made {cause}", runner.name)))
    }

    fn narrowed_for(self, runner: &Runner) -> Result<(Self, Option<String>)> {
        let may_choose = self.options.weight_bits == MAX_WEIGHT_BITS && self.plan.version() > 1;
        if !may_choose || !(runner.too_wide)(&self.plan) {
            return Ok((self, None));
        }
        let needed = self.plan.weight_bits();
        for weight_bits in (2..needed).rev() {
            let narrow = self.changed(|options| options.weight_bits = weight_bits)?;
            if !(runner.too_wide)(&narrow.plan) {
                let lost =
                    narrow.lost_in_words().map_or(String::new(), |lost| format!(", which loses {lost}"));
                let note = format!(
                    "{} has no room for weights of {needed} bits, so they are rounded to {weight_bits}{lost}; \
                     ‹weight_bits={weight_bits}› gives the same runs in software",
                    runner.name
                );
                return Ok((narrow, Some(note)));
            }
        }
        Ok((self, None))
    }
}
