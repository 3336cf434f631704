//! The figures that nextpnr gives, in its report and in its log.

use crate::error::FlowError;
use crate::family::{Cells, Export, FlipFlops};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The size and speed of a routed design, or the size alone of one that is only synthesised.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// The frequency that the PLL makes.
    pub clock_mhz: f64,
    /// The fastest clock that the routed design would take, and NaN without routing.
    pub fmax_mhz: f64,
    pub timing_met: bool,
    /// LUT4s, with those of carry chains and distributed RAM.
    pub luts: u32,
    pub ffs: u32,
    pub brams: u32,
    pub dsps: u32,
    pub critical_path: Option<CriticalPath>,
    /// The seed of the placement that these figures are of.
    pub seed: u32,
    /// The path of the bitstream, or None if timing is missed.
    pub bitstream: Option<PathBuf>,
}

/// The slowest way from one register to another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CriticalPath {
    /// The cell at its start, as synthesis named it.
    pub from: String,
    /// The cell at its end.
    pub to: String,
    /// The delay in cells.
    pub logic_ns: f64,
    /// The delay between them.
    pub routing_ns: f64,
}

#[derive(Deserialize)]
struct TimedPath {
    from: String,
    to: String,
    path: Vec<Segment>,
}

#[derive(Deserialize)]
struct Segment {
    delay: f64,
    #[serde(rename = "type")]
    kind: String,
    to: End,
}

#[derive(Deserialize)]
struct End {
    cell: String,
}

impl TimedPath {
    /// The ends and delays of the path, or None if it starts or ends at a pin.
    fn between_registers(&self) -> Option<CriticalPath> {
        let delay = |routing| {
            let segments = self.path.iter().filter(|segment| (segment.kind == "routing") == routing);
            segments.map(|segment| segment.delay).sum()
        };
        let launch = self.path.iter().find(|segment| segment.kind == "clk-to-q")?;
        let from = launch.to.cell.clone();
        let to = self.path.last()?.to.cell.clone();
        (self.from == self.to).then(|| CriticalPath {
            from,
            to,
            logic_ns: delay(false),
            routing_ns: delay(true),
        })
    }
}

#[derive(Deserialize)]
struct Routed {
    #[serde(default)]
    critical_paths: Vec<TimedPath>,
    fmax: BTreeMap<String, Clock>,
    utilization: BTreeMap<String, Usage>,
}

#[derive(Deserialize)]
struct Clock {
    achieved: f64,
}

#[derive(Deserialize)]
struct Usage {
    used: u32,
}

impl Report {
    /// Reads the JSON of Yosys's `stat` for a flat design.
    pub(crate) fn of_synthesis(json: &str, export: &dyn Export, clock_mhz: f64) -> Result<Self, String> {
        // Yosys 0.23 leaves a comma before the last brace, so only the table of cells is parsed.
        let (_, table) = json.split_once("\"num_cells_by_type\":").ok_or("they count no cells")?;
        let cells = BTreeMap::<String, u32>::deserialize(&mut serde_json::Deserializer::from_str(table));
        let cells = cells.map_err(|error| error.to_string())?;
        let [luts, ffs, brams, dsps] = std::array::from_fn(|kind| {
            cells.iter().map(|(cell, count)| count * export.resources(cell)[kind]).sum()
        });
        Ok(Self {
            clock_mhz,
            fmax_mhz: f64::NAN,
            timing_met: false,
            luts,
            ffs,
            brams,
            dsps,
            critical_path: None,
            seed: 0,
            bitstream: None,
        })
    }

    /// Reads the JSON of nextpnr's `--report`, and its log.
    pub(crate) fn parse(
        json: &str,
        log: &str,
        cells: &Cells,
        clock_mhz: f64,
        seed: u32,
    ) -> Result<Self, String> {
        let Routed { critical_paths, fmax, utilization } =
            serde_json::from_str(json).map_err(|error| error.to_string())?;
        let slowest = fmax.values().map(|clock| clock.achieved).reduce(f64::min);
        let fmax_mhz = slowest.ok_or("the design has no path from register to register")?;
        let used = |cell: &str| {
            utilization.get(cell).map(|usage| usage.used).ok_or(format!("it does not count {cell} cells"))
        };
        let logged = |ending: &&str| {
            let count =
                |line: &str| line.strip_prefix("Info:")?.strip_suffix(ending)?.trim().parse::<u32>().ok();
            log.lines().find_map(count).ok_or(format!("the log does not count {ending}"))
        };
        Ok(Self {
            clock_mhz,
            fmax_mhz,
            timing_met: fmax_mhz >= clock_mhz,
            luts: used(cells.lut)?,
            ffs: match cells.flip_flops {
                FlipFlops::Cell(cell) => used(cell)?,
                FlipFlops::Logged(endings) => endings.iter().map(logged).sum::<Result<_, _>>()?,
            },
            brams: used(cells.block_ram)?,
            // A device without multipliers does not list them.
            dsps: cells.multipliers.iter().flat_map(|cell| used(cell)).sum(),
            critical_path: critical_paths.iter().find_map(TimedPath::between_registers),
            seed,
            bitstream: None,
        })
    }
}

/// The error in a line of nextpnr's log such as `Info: TRELLIS_COMB: 30000/ 24288 123%`, if there is one.
pub(crate) fn shortage(line: &str, cells: &Cells) -> Option<FlowError> {
    let (cell, counts) = line.strip_prefix("Info:")?.trim().strip_suffix('%')?.split_once(':')?;
    let (needed, rest) = counts.split_once('/')?;
    let needed = needed.trim().parse().ok()?;
    let available = rest.split_whitespace().next()?.parse().ok()?;
    let resource = match cells.flip_flops {
        FlipFlops::Cell(flip_flop) if cell == flip_flop => "flip-flops".into(),
        _ if cell == cells.lut => "LUTs".into(),
        _ if cell == cells.block_ram => "block RAMs".into(),
        _ if cells.multipliers.contains(&cell) => "multipliers".into(),
        _ => format!("{cell} cells"),
    };
    (needed > available).then_some(FlowError::DoesNotFit { resource, needed, available })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Family;
    use crate::family::Flow;

    #[test]
    fn only_more_than_all_is_a_shortage() {
        let Flow::Open(flow) = Family::Ecp5.backend().flow() else { unreachable!() };
        let message = |line| shortage(line, &flow.cells()).map(|error| error.to_string());
        assert_eq!(message("Info: \t        TRELLIS_COMB:   24288/  24288   100%"), None);
        assert_eq!(
            message("Info: \t        TRELLIS_COMB:   24289/  24288   100%").as_deref(),
            Some("the design does not fit: it needs 24289 LUTs and the device has 24288")
        );
    }
}
