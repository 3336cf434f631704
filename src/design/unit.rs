//! One unit alone.

use super::ip::{NOTICE, Name, fraction_bits, fusesoc, test_bench};
use crate::design::folder::{Contents, Manifest};
use crate::design::netlist;
use crate::design::verilog::{VerilogOptions, Written, rtl_files};
use crate::error::{Error, OrError, Result};
use crate::problem::Annealer;
use crate::progress::Progress;
use lehr_hdl::cores::StandaloneUnit;
use lehr_model::bits_for;
use lehr_model::lfsr::{Lfsr, Taps};
use lehr_model::plan::{self, PlanOptions, UnitKind};
use lehr_model::sigmoid::{Beta, SHIFT_BITS, Sigmoid};
use lehr_netlist::ir::Module;
use std::path::Path;

const BENCH_SEED: u64 = 1;
/// Seeding takes fewer cycles than this.
const SEEDING_CYCLES: u64 = 256;

/// One Boltzmann or ensemble unit with its sigmoid table and random source, for a design that sums its own gaps.
///
/// ```
/// use lehr::{PlanOptions, Unit, UnitKind, VerilogOptions};
///
/// let mut options = PlanOptions::default();
/// options.unit = UnitKind::Ensemble(16);
/// let folder = tempfile::tempdir().unwrap();
/// let written = Unit::new(options)?.write_verilog(&folder, &VerilogOptions::default(), &())?;
/// assert_eq!(written.top, "lehr_unit");
/// # Ok::<(), lehr::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Unit {
    constituents: u32,
    gap_bits: usize,
    taps: Taps,
}

impl Annealer {
    /// One of this problem's units, whose gap is wide enough for any of them.
    pub fn unit(&self) -> Result<Unit> {
        let gap_bits = bits_for(self.plan.largest_gap().max(1)) + 1;
        Ok(Unit { gap_bits, ..Unit::new(self.options)? })
    }
}

impl Unit {
    /// A unit whose gap is as wide as a weight: `weight_bits`, or 16 bits if that is left out.
    pub fn new(options: PlanOptions) -> Result<Self> {
        let taps = plan::check(options).or_error()?;
        let UnitKind::Ensemble(constituents) = options.unit else {
            let kind = options.unit;
            return Err(Error::input(format!("only Boltzmann and ensemble units come alone, not {kind}")));
        };
        Ok(Self {
            constituents,
            gap_bits: options.weight_bits.unwrap_or(plan::USUAL_WEIGHT_BITS) as usize,
            taps,
        })
    }

    /// Writes `rtl/`, a test bench, a FuseSoC core file and a data sheet. No foreign file is replaced.
    pub fn write_verilog(
        &self,
        dir: impl AsRef<Path>,
        options: &VerilogOptions,
        progress: &dyn Progress,
    ) -> Result<Written> {
        if options.bus.is_some() || options.board.is_some() {
            return Err(Error::input("a unit alone has no registers, so it takes no bus and no board"));
        }
        let name = Name::new(&options.name)?;
        let netlist =
            netlist(&StandaloneUnit::new(self.constituents, self.gap_bits, self.taps), &name.prefix())?;
        let top = netlist.top();
        let (mut files, sources) = rtl_files(&netlist);
        let bench = self.bench(top);
        let core_file = fusesoc::file(&name, &top.name, &sources, &bench.0, None);
        files.extend([bench, core_file, self.data_sheet(&name, top)]);
        let manifest = Manifest::without_core(&name.prefix(), &top.name);
        let contents = Contents { manifest, files, outputs: Vec::new() };
        Written::write(contents, dir.as_ref(), 1, self.constituents.into(), progress)
    }

    fn sigmoid(&self) -> Sigmoid {
        Sigmoid::new(self.taps.word_bits)
    }

    /// Probes from one end of the gap's range to the other, from hot to frozen.
    fn bench(&self, top: &Module) -> (String, String) {
        let sigmoid = self.sigmoid();
        let reach = 1i64 << (self.gap_bits - 1);
        let betas = [Beta::ZERO, sigmoid.beta(reach as f64), sigmoid.beta(1.5), sigmoid.frozen()];
        let gaps = [-reach, -reach / 3, -1, 0, 1, reach / 2, reach - 1];
        let mut source = Lfsr::seeded(self.taps, BENCH_SEED, 0, 0);
        let mut checks = String::new();
        for (beta, gap) in betas.into_iter().flat_map(|beta| gaps.map(|gap| (beta, gap))) {
            let threshold = sigmoid.threshold(gap.unsigned_abs(), beta);
            let level = (0..self.constituents).filter(|_| (gap >= 0) != (source.draw() < threshold)).count();
            let sign = if gap < 0 { "-" } else { "" };
            checks += &format!("    check('h{:x}, {sign}64'sd{}, {level});\n", beta.0, gap.abs());
        }
        let patience =
            SEEDING_CYCLES + (betas.len() * gaps.len()) as u64 * StandaloneUnit::latency(self.constituents);
        let summary = "Probes the unit and compares each level with what the arithmetic gives.";
        test_bench::around(top, summary, |name, instance| {
            format!(
                include_str!("ip/templates/unit_bench.v.in"),
                name = name,
                instance = instance,
                patience = patience,
                seed = BENCH_SEED,
                checks = checks,
            )
        })
    }

    fn data_sheet(&self, name: &Name, top: &Module) -> (String, String) {
        let sigmoid = self.sigmoid();
        let beta_bits = sigmoid.beta_bits();
        let row = |(label, beta): (String, Beta)| format!("| {label} | `{beta_bits}'h{:x}` |\n", beta.0);
        let finite =
            [256.0, 64.0, 16.0, 8.0, 4.0, 2.0, 1.0, 0.5].map(|t: f64| (t.to_string(), sigmoid.beta(t)));
        let rows = [("infinite".into(), Beta::ZERO)]
            .into_iter()
            .chain(finite)
            .chain([("0".into(), sigmoid.frozen())]);
        let text = format!(
            include_str!("ip/templates/unit_sheet.md.in"),
            top = top.name,
            name = name,
            size = self.constituents,
            prob_bits = self.taps.word_bits,
            beta_bits = beta_bits,
            gap_bits = self.gap_bits,
            level_bits = bits_for(self.constituents.into()),
            latency = StandaloneUnit::latency(self.constituents),
            shift_bits = SHIFT_BITS,
            fraction_bits = fraction_bits(&sigmoid),
            temperatures = rows.map(row).collect::<String>(),
            notice = NOTICE,
        );
        (format!("{name}.md"), text)
    }
}
