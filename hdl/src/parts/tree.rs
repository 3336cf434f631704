//! Pipelined sums and ORs of many terms.

use lehr_netlist::prelude::*;

const FAN_IN: usize = 4;

pub type AdderTree = Tree<Adder>;
pub type OrTree = Tree<Or>;

/// Combines a few terms, with a register after it.
pub trait Node: Block {
    fn new(terms: usize, width: usize) -> Self;

    fn ports(&mut self) -> (&mut Signal<In, Clock>, &mut [Wire<In>], &Wire<Out>);
}

/// Combines its terms, up to four in each node, with a register after every node.
#[circuit(wired, inline)]
pub struct Tree<N: Node> {
    pub clock: Signal<In, Clock>,
    /// The values to combine.
    pub terms: Vec<Wire<In>>,
    /// Follows `terms` by one cycle for each layer of nodes.
    pub total: Wire<Out, width>,
    node: Vec<N>,
}

impl<N: Node> Tree<N> {
    pub fn new(terms: usize, width: usize) -> Self {
        let fan_ins =
            |inputs: usize| (0..inputs).step_by(FAN_IN).map(move |first| FAN_IN.min(inputs - first));
        Self::from(TreeFields {
            width,
            terms: Wire::several(terms, width),
            node: layer_inputs(terms).flat_map(fan_ins).map(|fan_in| N::new(fan_in, width)).collect(),
        })
    }

    pub fn latency(terms: usize) -> usize {
        layer_inputs(terms).count()
    }
}

/// The number of values that enter each layer of nodes.
fn layer_inputs(terms: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(terms), |inputs| Some(inputs.div_ceil(FAN_IN)))
        .take_while(|&inputs| inputs > 1)
}

impl<N: Node> Wired for Tree<N> {
    fn wire(&mut self, wiring: &mut Wiring) {
        let mut waiting: std::collections::VecDeque<_> = self.terms.iter().map(Tap::from).collect();
        for (clock, terms, total) in self.node.iter_mut().map(N::ports) {
            wiring.drive(clock, &self.clock);
            wiring.drive_each(terms, std::iter::from_fn(|| waiting.pop_front()));
            waiting.push_back(Tap::from(total));
        }
        wiring.drive(&mut self.total, waiting.pop_front().expect("a tree has at least one term"));
    }
}

macro_rules! node {
    ($node:ident, $fields:ident) => {
        /// One node of a tree, with a register after it.
        #[circuit(inline)]
        pub struct $node {
            clock: Signal<In, Clock>,
            terms: Vec<Wire<In>>,
            total: Wire<Out>,
            held: Register,
        }

        impl Node for $node {
            fn new(terms: usize, width: usize) -> Self {
                let terms = Wire::several(terms, width);
                let total = Wire::new(width);
                Self::from($fields { terms, total, held: Register::new(width) })
            }

            fn ports(&mut self) -> (&mut Signal<In, Clock>, &mut [Wire<In>], &Wire<Out>) {
                (&mut self.clock, &mut self.terms, &self.total)
            }
        }
    };
}
node!(Adder, AdderFields);
node!(Or, OrFields);

impl Logic for Adder {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, held);
        self.total.next = 0.into();
        for i in 0..self.terms.len() {
            self.total.next = self.total.val() + self.terms[i].val();
        }
        self.held.d.next = self.total.val();
        self.total.next = self.held.q.val();
    }
}

impl Logic for Or {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, held);
        self.total.next = 0.into();
        for i in 0..self.terms.len() {
            self.total.next = self.total.val() | self.terms[i].val();
        }
        self.held.d.next = self.total.val();
        self.total.next = self.held.q.val();
    }
}
