//! Finds where two waveforms of one design first differ, and cuts out the cycles around that.

mod reader;

use lehr_netlist::ir::{Module, Netlist, Role};
use reader::Reader;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::Path;
use vcd::{Command, IdCode, ScopeItem, Var, Writer};

/// Opens every excerpt, so that a later one may replace it.
pub const MARK: &str = "$comment Written by lehr verify, which may replace this file. $end\n";

/// The first signal to differ.
#[derive(Clone, Debug)]
pub struct Difference {
    /// The signal's dotted path below the top module.
    pub signal: String,
    pub cycle: u64,
    pub expected: String,
    pub actual: String,
    /// The signal as the reference's file declares it.
    var: Var,
}

/// Compares the signals that both files have. One simulator must have written both, from the same cycle on.
pub fn first(tested: &Path, reference: &Path, netlist: &Netlist) -> io::Result<Option<Difference>> {
    let mut tested = Reader::open(tested)?;
    let mut reference = Reader::open(reference)?;
    let top = &netlist.top().name;
    let codes: FxHashMap<_, _> =
        tested.signals(top).into_iter().map(|(path, var)| (path, var.code)).collect();
    let pairs =
        reference.signals(top).into_iter().filter_map(|(path, var)| Some((*codes.get(&path)?, path, var)));
    let pairs: Vec<_> = pairs.collect();
    let [mut by_tested, mut by_reference] = [(); 2].map(|()| FxHashMap::<IdCode, Vec<usize>>::default());
    for (index, (code, _, var)) in pairs.iter().enumerate() {
        by_tested.entry(*code).or_default().push(index);
        by_reference.entry(var.code).or_default().push(index);
    }
    while tested.advance()? && reference.advance()? && tested.time == reference.time {
        let touched = tested.changed.iter().filter_map(|code| by_tested.get(code));
        let touched = touched.chain(reference.changed.iter().filter_map(|code| by_reference.get(code)));
        let differing = touched.flatten().map(|&index| &pairs[index]);
        let differing: Vec<_> = differing
            .filter(|(code, _, var)| !same(tested.values.get(code), reference.values.get(&var.code)))
            .collect();
        if let Some(index) =
            cause(&differing.iter().map(|(_, path, _)| path.as_str()).collect::<Vec<_>>(), netlist)
        {
            let (code, signal, var) = differing[index].clone();
            let expected = reference.spell(var.code);
            let actual = tested.spell(code);
            return Ok(Some(Difference { signal, cycle: tested.cycle(), expected, actual, var }));
        }
    }
    Ok(None)
}

fn same(one: Option<&Command>, other: Option<&Command>) -> bool {
    match (one, other) {
        (Some(Command::ChangeScalar(_, one)), Some(Command::ChangeScalar(_, other))) => one == other,
        (Some(Command::ChangeVector(_, one)), Some(Command::ChangeVector(_, other))) => one == other,
        // An edit has changed its width.
        _ => true,
    }
}

/// A difference spreads through logic at once. Its cause is in the innermost module whose inputs are still right.
fn cause(paths: &[&str], netlist: &Netlist) -> Option<usize> {
    let scope = |path: &'_ str| path.rfind('.').map_or(String::new(), |dot| path[..dot].into());
    let roles: Vec<_> = paths.iter().map(|path| role(netlist, netlist.top(), path)).collect();
    let misfed = paths.iter().zip(&roles).filter(|(_, role)| matches!(role, Some(Role::Input)));
    let misfed: FxHashSet<_> = misfed.map(|(path, _)| scope(path)).collect();
    (0..paths.len()).min_by_key(|&index| {
        let downstream = match roles[index] {
            Some(Role::Register { .. }) => 0,
            Some(Role::Wire(_)) | None => 1,
            Some(Role::Output(_)) => 2,
            _ => 3,
        };
        let path = paths[index];
        (misfed.contains(&scope(path)), Reverse(path.matches('.').count()), downstream, path.len(), path)
    })
}

/// What drives the signal at a path. A child that is printed inside its parent lends its name as a prefix.
fn role<'a>(netlist: &'a Netlist, module: &'a Module, path: &str) -> Option<&'a Role> {
    let own = module.signals.iter().find(|signal| signal.name == path).map(|signal| &signal.role);
    own.or_else(|| {
        module.instances.iter().find_map(|instance| {
            let (joint, rest) = path.strip_prefix(&instance.name)?.split_at_checked(1)?;
            let found = || role(netlist, &netlist.modules[instance.module], rest);
            match joint {
                "." => found(),
                "_" => found().filter(|role| rest.contains('.') || **role != Role::Input),
                _ => None,
            }
        })
    })
}

/// The last cycle in which the outermost signal of this name changed, or with none the file's last.
pub fn last_change(waveform: &Path, top: &str, name: Option<&str>) -> io::Result<u64> {
    let mut reader = Reader::open(waveform)?;
    let named = reader.signals(top).into_iter().filter(|(_, var)| Some(var.reference.as_str()) == name);
    let code = named.min_by_key(|(path, _)| path.len()).map(|(_, var)| var.code);
    let mut last = 0;
    while reader.advance()? {
        if code.is_none_or(|code| reader.changed.contains(&code)) {
            last = reader.cycle();
        }
    }
    Ok(last)
}

/// Some cycles of a waveform, as a file of its own. The scope `expected` has the reference's signal that differs.
pub fn excerpt(
    tested: &Path,
    cycles: RangeInclusive<u64>,
    expected: Option<(&Path, &Difference)>,
) -> io::Result<Vec<u8>> {
    let mut tested = Reader::open(tested)?;
    let mut bytes = Vec::new();
    bytes.write_all(MARK.as_bytes())?;
    let mut writer = Writer::new(&mut bytes);
    tested.header.timescale.map_or(Ok(()), |(count, unit)| writer.timescale(count, unit))?;
    for item in &tested.header.items {
        if let ScopeItem::Scope(scope) = item {
            writer.scope(scope)?;
        }
    }
    let spare = highest_code(&tested.header.items).next();
    let mut reference = match expected {
        Some((path, Difference { var, .. })) => {
            writer.add_module("expected")?;
            writer.var_def(var.var_type, var.size, spare, &var.reference, var.index)?;
            writer.upscope()?;
            Some((Reader::open(path)?, var.code))
        }
        None => None,
    };
    writer.enddefinitions()?;
    let mut begun = false;
    while tested.advance()? && tested.cycle() <= *cycles.end() {
        reference.as_mut().map(|(reader, _)| reader.advance()).transpose()?;
        if !cycles.contains(&tested.cycle()) {
            continue;
        }
        writer.timestamp(tested.time)?;
        let mut codes = if begun { tested.changed.clone() } else { tested.values.keys().copied().collect() };
        codes.sort();
        codes.iter().try_for_each(|code| writer.command(&tested.values[code]))?;
        let changed = reference.as_ref().filter(|(reader, code)| !begun || reader.changed.contains(code));
        match changed.and_then(|(reader, code)| reader.values.get(code)) {
            Some(Command::ChangeScalar(_, bit)) => writer.change_scalar(spare, *bit)?,
            Some(Command::ChangeVector(_, bits)) => writer.change_vector(spare, bits)?,
            _ => {}
        }
        begun = true;
    }
    Ok(bytes)
}

fn highest_code(items: &[ScopeItem]) -> IdCode {
    let code = |item: &ScopeItem| match item {
        ScopeItem::Scope(scope) => highest_code(&scope.items),
        ScopeItem::Var(var) => var.code,
        _ => IdCode::FIRST,
    };
    items.iter().map(code).max().unwrap_or(IdCode::FIRST)
}
