//! Plans a problem for whatever is to run it. What the user asked for outright is never changed.

use crate::error::{Error, Result};
use crate::problem::Annealer;
use lehr_model::plan::{Encoding, Noise, Plan, PlanOptions, UnitKind};
use lehr_model::rule::Rule;

/// A problem with the plan that a target takes.
pub(crate) struct Planned {
    pub annealer: Annealer,
    /// What the target cost the plan, in a sentence for the user.
    pub note: Option<String>,
}

impl From<Annealer> for Planned {
    fn from(annealer: Annealer) -> Self {
        Self { annealer, note: None }
    }
}

/// What an engine, a core, a board or a folder needs of a plan.
pub(crate) struct TargetLimits {
    /// What a message calls the target.
    pub name: &'static str,
    /// Whether it takes native clauses, parities and products.
    pub takes_terms: bool,
    /// Whether it takes linear rows.
    pub takes_rows: bool,
    /// Whether it has the Metropolis rule beside Boltzmann's.
    pub has_metropolis: bool,
    /// The only noise that it has.
    pub noise: Option<Noise>,
    /// Whether its plans are loadable, unless the user may choose.
    pub loadable: Option<bool>,
    /// Whether its plans are dense. Shared noise is then for every kind of unit that it has.
    pub dense: bool,
    /// Refuses a problem that no other plan would mend.
    pub check: fn(&Plan) -> Result<()>,
    /// The limit on weights that it was built with, for a request that names none.
    pub weight_bits: Option<u32>,
    /// The width of a probability that it was built with, for a request that names none.
    pub prob_bits: Option<u32>,
    /// Holds a plan to the limits that no option expresses, such as the room for weights.
    pub finish: Box<dyn Fn(Annealer) -> Result<Planned>>,
}

impl TargetLimits {
    /// The limits of the software engine when it solves: none.
    pub fn solving() -> Self {
        Self {
            name: "the software engine",
            takes_terms: true,
            takes_rows: true,
            has_metropolis: true,
            noise: None,
            loadable: None,
            dense: false,
            check: |_| Ok(()),
            weight_bits: None,
            prob_bits: None,
            finish: Box::new(|annealer| Ok(annealer.into())),
        }
    }

    /// The limits of the software engine when it samples.
    pub fn sampling() -> Self {
        Self { name: "sampling", takes_rows: false, ..Self::solving() }
    }

    /// The limits of a core with shared noise that is loaded with pairwise weights, and gets the widest that are not
    /// `too_wide`.
    pub fn of_weights_in_ram(name: &'static str, too_wide: impl Fn(&Plan) -> bool + 'static) -> Self {
        Self {
            name,
            takes_terms: false,
            noise: Some(Noise::Shared),
            loadable: Some(false),
            finish: Box::new(move |annealer| narrowed(annealer, name, &too_wide)),
            ..Self::sampling()
        }
    }

    /// A problem as this target can take it.
    ///
    /// A plan that no open choice can mend comes back as it is, for the core to refuse by its own limits.
    pub fn plan(&self, annealer: &Annealer) -> Result<Planned> {
        (self.check)(&annealer.plan)?;
        let lacks_only_rows = self.takes_terms && !self.takes_rows;
        let annealer =
            &if lacks_only_rows { annealer.with_hard_clauses_as_terms()? } else { annealer.clone() };
        let mut options = annealer.options;
        if options.rule == Some(Rule::Metropolis) && !self.has_metropolis {
            return Err(Error::input(format!(
                "{} has the Boltzmann rule alone; leave ‹rule› out",
                self.name
            )));
        }
        options.weight_bits = options.weight_bits.or(self.weight_bits);
        options.prob_bits = options.prob_bits.or(self.prob_bits);
        options.noise = self.noise_for(options)?;
        options.encoding = self.encoding_for(annealer)?;
        options.loadable = self.loadable.unwrap_or(options.loadable);
        options.dense = self.dense || (options.dense && self.noise.is_none());
        (self.finish)(annealer.replanned(options)?)
    }

    fn noise_for(&self, request: PlanOptions) -> Result<Option<Noise>> {
        let name = self.name;
        match (request.noise, self.noise) {
            (None, Some(Noise::Shared)) if request.unit != UnitKind::BOLTZMANN && !self.dense => {
                Err(Error::input(format!("{name} has Boltzmann units alone, not {}", request.unit)))
            }
            (Some(asked), Some(only)) if asked != only => {
                let way =
                    if asked == Noise::Shared { "‹core=array› has it" } else { "leave ‹noise› out" };
                Err(Error::input(format!(
                    "{name} has {} noise alone, not {}; {way}",
                    only.name(),
                    asked.name()
                )))
            }
            (asked, only) => Ok(asked.or(only)),
        }
    }

    fn encoding_for(&self, annealer: &Annealer) -> Result<Option<Encoding>> {
        let asked = annealer.options.encoding;
        let (takes_it, what) = match annealer.plan.has_rows() {
            true => (self.takes_rows, "linear rows"),
            false => (self.takes_terms, "clauses, parities and products"),
        };
        if takes_it {
            Ok(asked)
        } else if asked == Some(Encoding::Native) && annealer.plan.encoding() == Encoding::Native {
            Err(Error::input(format!(
                "{} takes {what} in the pairwise encoding alone; leave ‹encoding› out",
                self.name
            )))
        } else {
            Ok(Some(Encoding::Pairwise))
        }
    }
}

/// The plan with the widest weights that a core has room for, unless the user chose their width.
fn narrowed(annealer: Annealer, core: &str, too_wide: impl Fn(&Plan) -> bool) -> Result<Planned> {
    if annealer.options.weight_bits.is_some() || !too_wide(&annealer.plan) {
        return Ok(annealer.into());
    }
    let needed = annealer.plan.weight_bits();
    for weight_bits in (2..needed).rev() {
        let narrow = annealer.changed(|options| options.weight_bits = Some(weight_bits))?;
        if !too_wide(&narrow.plan) {
            let lost = narrow.lost_in_words().map_or(String::new(), |lost| format!(", which loses {lost}"));
            let same_core = if narrow.plan.options.dense { "‹core=programmable› with " } else { "" };
            let note = format!(
                "{core} has no room for weights of {needed} bits, so they are rounded to {weight_bits}{lost}; \
                 {same_core}‹weight_bits={weight_bits}› gives the same runs in software"
            );
            return Ok(Planned { annealer: narrow, note: Some(note) });
        }
    }
    Ok(annealer.into())
}
