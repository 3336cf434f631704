//! Every instance of a netlist, with a number for each of its signals.

use lehr_netlist::ir::{Module, Netlist};
use rustc_hash::FxHashMap;

/// The number of instances of a module that fill a SIMD vector, at most lane widths.
pub(super) const MANY_INSTANCES: usize = 32;

/// One instance of a module.
pub(super) struct Scope {
    pub module: usize,
    /// Instances of one class do the same job, so their operations are batched together.
    pub class: u32,
    /// The scope that holds it, and its position among the instances there.
    pub parent: Option<(usize, usize)>,
    pub first_child: usize,
    pub first_signal: usize,
}

/// A signal of one instance.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Place {
    pub scope: usize,
    pub signal: usize,
}

pub(super) const TOP: usize = 0;

pub(super) struct Hierarchy {
    netlist: Netlist,
    /// Breadth first, so that the children of a scope are neighbours.
    pub scopes: Vec<Scope>,
    pub signal_count: usize,
}

impl Hierarchy {
    pub fn new(netlist: &Netlist) -> Self {
        let scope =
            |module, parent| Scope { module, class: module as u32, parent, first_child: 0, first_signal: 0 };
        let mut scopes = vec![scope(netlist.modules.len() - 1, None)];
        let mut next = TOP;
        let mut signal_count = 0;
        while next < scopes.len() {
            let module = &netlist.modules[scopes[next].module];
            scopes[next].first_child = scopes.len();
            scopes[next].first_signal = signal_count;
            signal_count += module.signals.len();
            let children = module.instances.iter().enumerate();
            scopes.extend(children.map(|(position, child)| scope(child.module, Some((next, position)))));
            next += 1;
        }
        split_classes(&mut scopes, netlist.modules.len());
        Self { netlist: netlist.clone(), scopes, signal_count }
    }

    pub fn module(&self, scope: usize) -> &Module {
        &self.netlist.modules[self.scopes[scope].module]
    }

    /// The number of a signal, below `signal_count`.
    pub fn number(&self, place: Place) -> usize {
        self.scopes[place.scope].first_signal + place.signal
    }

    pub fn places(&self) -> impl Iterator<Item = Place> {
        let of_scope =
            |scope| (0..self.module(scope).signals.len()).map(move |signal| Place { scope, signal });
        (0..self.scopes.len()).flat_map(of_scope)
    }

    /// The dotted path of a signal below the top.
    pub fn path(&self, Place { mut scope, signal }: Place) -> String {
        let mut path = self.module(scope).signals[signal].name.clone();
        while let Some((parent, position)) = self.scopes[scope].parent {
            path = format!("{}.{path}", self.module(parent).instances[position].name);
            scope = parent;
        }
        path
    }

    pub fn find(&self, mut path: &str) -> Option<Place> {
        let mut scope = TOP;
        while let Some((name, rest)) = path.split_once('.') {
            let position = self.module(scope).instances.iter().position(|child| child.name == name)?;
            scope = self.scopes[scope].first_child + position;
            path = rest;
        }
        let signal = self.module(scope).signals.iter().position(|signal| signal.name == path)?;
        Some(Place { scope, signal })
    }
}

/// If a module has many instances, each of its children gets a class of its own. A child's batches then have the
/// same lanes as its parent's, and need no shuffling. Children that are many themselves stay in one long batch.
fn split_classes(scopes: &mut [Scope], modules: usize) {
    let mut instances = vec![0; modules];
    let mut children = vec![0; scopes.len()];
    let mut siblings = FxHashMap::<_, usize>::default();
    for scope in &*scopes {
        instances[scope.module] += 1;
        if let Some((parent, _)) = scope.parent {
            children[parent] += 1;
            *siblings.entry((parent, scope.module)).or_default() += 1;
        }
    }
    let mut classes = FxHashMap::default();
    for child in 0..scopes.len() {
        if let Some((parent, position)) = scopes[child].parent
            && instances[scopes[parent].module] >= MANY_INSTANCES.max(children[parent])
            && siblings[&(parent, scopes[child].module)] < MANY_INSTANCES
        {
            let new = (modules + classes.len()) as u32;
            scopes[child].class = *classes.entry((scopes[parent].class, position)).or_insert(new);
        }
    }
}
