//! An order of probes that passes through a large net once a sweep, and not once for each colour.
//!
//! A probe depends only on the earlier probes of its neighbours and of its own slot. Any order that keeps those ahead of
//! it gives the plan's bits. In this one, a unit soon follows them, while they are still in the cache.

use lehr_model::plan::Plan;

/// Among so many probes the colours go in turn, so that a probe seldom waits for the one before it.
const SORTED_PROBES: usize = 512;

#[derive(Debug)]
pub(super) struct Wavefront {
    /// Each unit, with the place of its slot in `slots`.
    pub probes: Vec<(u32, u32)>,
    /// In the order in which a sweep first draws from them.
    pub slots: Vec<u32>,
}

impl Wavefront {
    pub fn new(plan: &Plan) -> Self {
        let mut colour_of = vec![0; plan.units()];
        let mut before_in_slot = vec![None; plan.units()];
        let mut last_in_slot = vec![None; plan.slots()];
        for (colour, units) in plan.colours.iter().enumerate() {
            for unit in units.iter().map(|&unit| unit as usize) {
                colour_of[unit] = colour;
                before_in_slot[unit] = last_in_slot[plan.slot_of[unit] as usize].replace(unit);
            }
        }
        let awaited_by = |unit: usize| {
            let neighbours = plan.network.links(unit).map(|link| link.0).chain(before_in_slot[unit]);
            let colour_of = &colour_of;
            (unit, neighbours.filter(move |&other| colour_of[other] < colour_of[unit]))
        };
        // A search in depth lists each unit after all that it waits for.
        let mut order = Vec::with_capacity(plan.units());
        let mut seen = vec![false; plan.units()];
        let mut path = Vec::new();
        for root in 0..plan.units() {
            path.extend((!std::mem::replace(&mut seen[root], true)).then(|| awaited_by(root)));
            while let Some((unit, awaited)) = path.last_mut() {
                match awaited.find(|&other| !std::mem::replace(&mut seen[other], true)) {
                    Some(other) => path.push(awaited_by(other)),
                    None => {
                        order.push(*unit);
                        path.pop();
                    }
                }
            }
        }
        order.chunks_mut(SORTED_PROBES).for_each(|units| units.sort_by_key(|&unit| colour_of[unit]));

        let mut slots = Vec::new();
        let mut place_of = vec![None; plan.slots()];
        let probe = |unit: usize| {
            let slot = plan.slot_of[unit];
            let place = place_of[slot as usize].get_or_insert_with(|| {
                slots.push(slot);
                slots.len() as u32 - 1
            });
            (unit as u32, *place)
        };
        Self { probes: order.into_iter().map(probe).collect(), slots }
    }
}
