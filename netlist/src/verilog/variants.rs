//! What becomes of different modules that one Rust block has made, such as counters of several widths.
//!
//! The first way that fits is taken: one module with a `WIDTH` parameter; a name for the role of each; printing
//! them inside their parents, if they are small and seldom shared; a name for the size of each, such as
//! `pop_count_17_votes`; the number of each one's first instance.

use super::declaration::unique_name;
use crate::ir::{Boundary, Expr, Module, Netlist, Op, Role};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// Variants with no more signals than this, and no more instances each on average, are not worth their files.
const MAX_INLINE_SIGNALS: usize = 256;
const MAX_INLINE_USES: usize = 3;

/// How one module of the netlist is printed.
#[derive(Clone)]
pub(super) struct Treatment {
    pub name: String,
    pub inline: bool,
    /// The value that its instances give to `WIDTH`.
    pub width: Option<usize>,
    pub has_file: bool,
}

/// The treatment of each module.
pub(super) fn treatments(netlist: &Netlist) -> Vec<Treatment> {
    let Netlist { modules, prefix } = netlist;
    let top = modules.len() - 1;
    let plain = |(index, module): (usize, &Module)| {
        let inline = module.boundary == Boundary::Inline && index != top;
        Treatment { name: module.name.clone(), inline, width: None, has_file: !inline }
    };
    let mut all: Vec<_> = modules.iter().enumerate().map(plain).collect();
    let uses = Uses::of(netlist);
    let rename = |all: &mut [Treatment], group: &[usize], numbered| {
        let names = uses.role_names(&all[group[0]].name[prefix.len()..], group, numbered);
        for (&index, name) in group.iter().zip(names.unwrap_or_default()) {
            all[index].name = format!("{prefix}{name}");
        }
    };
    for group in groups(&all, str::to_owned) {
        match widths(modules, &group) {
            Some(widths) => {
                let widest = widths.iter().max().copied();
                for (&index, width) in group.iter().zip(widths) {
                    all[index].width = Some(width);
                    all[index].has_file = Some(width) == widest;
                }
            }
            None => rename(&mut all, &group, false),
        }
    }
    for group in groups(&all, |name| name.replace(|c: char| c.is_ascii_digit(), "")) {
        let small = |&index: &usize| {
            modules[index].boundary == Boundary::Plain && modules[index].signals.len() <= MAX_INLINE_SIGNALS
        };
        let instances: usize = group.iter().map(|&index| uses.counts[index]).sum();
        if group.iter().all(small) && instances <= MAX_INLINE_USES * group.len() {
            group.iter().for_each(|&index| (all[index].inline, all[index].has_file) = (true, false));
        }
    }
    for group in groups(&all, str::to_owned) {
        name_by_ports(&mut all, modules, &group);
    }
    for group in groups(&all, str::to_owned) {
        rename(&mut all, &group, true);
    }
    // A name that was made up may be another module's own. The top and modules with a parameter keep theirs.
    let is_fixed = |(index, treatment): &(usize, &mut Treatment)| *index == top || treatment.width.is_some();
    let (fixed, others): (Vec<_>, Vec<_>) = all.iter_mut().enumerate().partition(is_fixed);
    let mut taken = fixed.iter().map(|(_, treatment)| treatment.name.clone()).collect();
    for (_, treatment) in others.into_iter().filter(|(_, treatment)| treatment.has_file) {
        treatment.name = unique_name(&mut taken, treatment.name.clone());
    }
    all
}

/// The sets of two or more modules below the top that have a file of their own and the same key.
fn groups(all: &[Treatment], key: impl Fn(&str) -> String) -> Vec<Vec<usize>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (index, treatment) in all[..all.len() - 1].iter().enumerate() {
        if treatment.has_file && treatment.width.is_none() {
            groups.entry(key(&treatment.name)).or_default().push(index);
        }
    }
    groups.into_values().filter(|group| group.len() > 1).collect()
}

/// Adds to the names of a group the size of each port that tells some of them apart.
fn name_by_ports(all: &mut [Treatment], modules: &[Module], group: &[usize]) {
    let sizes: Vec<_> = group.iter().map(|&index| port_sizes(&modules[index])).collect();
    let size =
        |member: usize, port| sizes[member].iter().find(|(name, _)| *name == port).map(|&(_, size)| size);
    let mut ports = sizes.iter().flatten().map(|&(port, _)| port);
    let Some(port) = ports.find(|&port| (1..group.len()).any(|member| size(member, port) != size(0, port)))
    else {
        return;
    };
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    for (member, &index) in group.iter().enumerate() {
        all[index].name.extend(size(member, port).map(|size| format!("_{size}_{port}")));
        alike.entry(size(member, port)).or_default().push(index);
    }
    alike.values().for_each(|group| name_by_ports(all, modules, group));
}

/// The width of each port. A row such as `terms_0`, `terms_1` counts as one port, whose size is its length.
fn port_sizes(module: &Module) -> Vec<(&str, usize)> {
    let mut sizes: Vec<(&str, usize)> = Vec::new();
    for (_, port) in module.inputs().chain(module.outputs()) {
        let row = port.name.rsplit_once('_').filter(|(_, number)| number.parse::<usize>().is_ok());
        match (row, sizes.last_mut()) {
            (Some((row, _)), Some((last, length))) if *last == row => *length += 1,
            (Some((row, _)), _) => sizes.push((row, 1)),
            (None, _) => sizes.push((&port.name, port.width)),
        }
    }
    sizes
}

/// The width of each module of a group, if they differ in that one number alone.
fn widths(modules: &[Module], group: &[usize]) -> Option<Vec<usize>> {
    let first = &modules[group[0]];
    let second = &modules[group[1]];
    let signal =
        first.signals.iter().zip(&second.signals).position(|(one, other)| one.width != other.width)?;
    let width_of = |&index: &usize| modules[index].signals.get(signal).map(|signal| signal.width);
    let widths: Vec<_> = group.iter().map(width_of).collect::<Option<_>>()?;
    let (&widest, &width) = group.iter().zip(&widths).max_by_key(|&(_, width)| width)?;
    let fits =
        |(&index, &new): (&usize, _)| resized(&modules[widest], width, new).as_ref() == Some(&modules[index]);
    group.iter().zip(&widths).all(fits).then_some(widths)
}

/// The module with everything that is `old` bits wide made `new` bits wide, if a parameter can do that.
fn resized(module: &Module, old: usize, new: usize) -> Option<Module> {
    let mut possible = module.instances.is_empty() && module.memories.is_empty();
    let mut module = possible.then(|| module.clone())?;
    for signal in module.signals.iter_mut().filter(|signal| signal.width == old) {
        signal.width = new;
        // Its value is printed without a width, and so has 32 bits.
        possible &= !matches!(signal.role, Role::Constant(value) if value > i32::MAX as u64);
    }
    module.rewrite(&mut |expr| {
        let resizes = expr.width == old;
        possible &= !(resizes && matches!(*expr.op, Op::Literal(2..) | Op::Slice { .. } | Op::Concat(_)));
        Expr { width: if resizes { new } else { expr.width }, ..expr }
    });
    possible.then_some(module)
}

/// Where each module is instantiated.
struct Uses<'a> {
    counts: Vec<usize>,
    /// The parent and the name of its first instance.
    first: Vec<Option<(usize, &'a str)>>,
}

impl<'a> Uses<'a> {
    fn of(netlist: &'a Netlist) -> Self {
        let count = netlist.modules.len();
        let mut uses = Self { counts: vec![0; count], first: vec![None; count] };
        for (parent, module) in netlist.modules.iter().enumerate() {
            for instance in &module.instances {
                uses.counts[instance.module] += 1;
                uses.first[instance.module].get_or_insert((parent, &instance.name));
            }
        }
        uses
    }

    /// Names such as `sweep_countdown`, from as few enclosing instances as tell the modules apart. The numbers of
    /// instances in a row are used only if `numbered`.
    fn role_names(&self, own: &str, group: &[usize], numbered: bool) -> Option<Vec<String>> {
        let path = |index: usize| std::iter::successors(self.first[index], |&(parent, _)| self.first[parent]);
        let name = |index: usize, depth: usize| {
            let roles: Vec<_> = path(index).take(depth).map(|(_, instance)| instance).collect();
            let is_role = |word: &&str| match word.parse::<usize>() {
                Ok(_) => numbered,
                Err(_) => !own.split('_').any(|part| part == *word),
            };
            let mut words: Vec<_> =
                roles.iter().rev().flat_map(|role| role.split('_')).filter(is_role).collect();
            // A number needs a noun before it: `gap_3`, not `3_gap`.
            let leads = words.first().is_some_and(|word| word.parse::<usize>().is_ok());
            words.insert(if leads { 0 } else { words.len() }, own);
            words.join("_")
        };
        let deepest = group.iter().map(|&index| path(index).count()).max()?;
        (1..=deepest)
            .map(|depth| group.iter().map(|&index| name(index, depth)).collect::<Vec<_>>())
            .find(|names| names.iter().collect::<FxHashSet<_>>().len() == names.len())
    }
}
