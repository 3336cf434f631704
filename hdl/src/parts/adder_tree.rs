//! A pipelined sum of many terms.

use lehr_netlist::prelude::*;

const FAN_IN: usize = 4;

/// `total` follows `terms` by [`AdderTree::latency`] cycles.
#[derive(LogicBlock)]
pub struct AdderTree {
    header: Header,
    pub clock: Signal<In, Clock>,
    pub terms: Vec<Wire<In>>,
    pub total: Wire<Out>,
    adder: Vec<Adder>,
    _wiring: Wiring,
}

impl AdderTree {
    pub fn new(terms: usize, width: usize) -> Self {
        let fan_ins =
            |inputs: usize| (0..inputs).step_by(FAN_IN).map(move |first| FAN_IN.min(inputs - first));
        let summary = "Adds its terms, up to four in each adder, with a register after every adder.";
        let mut tree = Self {
            header: Header::new(format!("adder_tree_of_{terms}_w{width}"), summary),
            clock: Signal::default(),
            terms: Wire::several(terms, width),
            total: Wire::new(width),
            adder: layer_inputs(terms).flat_map(fan_ins).map(|fan_in| Adder::new(fan_in, width)).collect(),
            _wiring: Wiring::default(),
        };
        tree._wiring = tree.record();
        tree
    }

    pub fn latency(terms: usize) -> usize {
        layer_inputs(terms).count()
    }
}

/// The number of values that enter each layer of adders.
fn layer_inputs(terms: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(terms), |inputs| Some(inputs.div_ceil(FAN_IN)))
        .take_while(|&inputs| inputs > 1)
}

impl Wired for AdderTree {
    fn wire(&mut self, wiring: &mut Wiring) {
        let mut waiting: std::collections::VecDeque<_> = self.terms.iter().map(Tap::from).collect();
        for adder in &mut self.adder {
            wiring.drive(&mut adder.clock, &self.clock);
            for (term, source) in adder.terms.iter_mut().zip(std::iter::from_fn(|| waiting.pop_front())) {
                wiring.drive(term, source);
            }
            waiting.push_back(Tap::from(&adder.total));
        }
        wiring.drive(&mut self.total, waiting.pop_front().expect("a tree has at least one term"));
    }
}
wired_logic!(AdderTree);

#[derive(LogicBlock)]
struct Adder {
    header: Header,
    clock: Signal<In, Clock>,
    terms: Vec<Wire<In>>,
    total: Wire<Out>,
    sum: Wire<Local>,
    held: Register,
}

impl Adder {
    fn new(terms: usize, width: usize) -> Self {
        Self {
            header: Header::new(format!("adder_of_{terms}_w{width}"), "Adds its terms. Latency 1."),
            clock: Signal::default(),
            terms: Wire::several(terms, width),
            total: Wire::new(width),
            sum: Wire::new(width),
            held: Register::new(width),
        }
    }
}

impl Logic for Adder {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, held);
        self.sum.next = 0.into();
        for i in 0..self.terms.len() {
            self.sum.next = self.sum.val() + self.terms[i].val();
        }
        self.held.d.next = self.sum.val();
        self.total.next = self.held.q.val();
    }
}
