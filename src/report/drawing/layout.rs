//! Places for points in the plane, and the dots that stand on them.

use crate::problem::Label;
use crate::report::chart::shortened;
use crate::report::ink::{Px, TEXT, label};
use maud::{Markup, html};
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

const ROUNDS: i32 = 40;
/// The largest picture, in units that are about a pixel each when it is shown large.
const ROOM: [f64; 2] = [820.0, 410.0];
const MARGIN: f64 = 32.0;
const MOST_NAMES: usize = 64;

/// Points whose distances come close to the wanted ones: pair after pair is moved towards its distance,
/// by ever smaller steps.
pub fn spread(points: usize, wanted: impl Fn(usize, usize) -> f64) -> Vec<[f64; 2]> {
    let pairs = (0..points).flat_map(|i| (0..i).map(move |j| (i, j)));
    let mut pairs: Vec<_> = pairs.map(|(i, j)| (i, j, wanted(i, j))).filter(|pair| pair.2 > 0.0).collect();
    let longest = pairs.iter().map(|pair| pair.2).fold(0.0, f64::max);
    let shortest = pairs.iter().map(|pair| pair.2 / longest).fold(1.0, f64::min);
    let mut dice = StdRng::seed_from_u64(0);
    let mut places: Vec<[f64; 2]> = (0..points).map(|_| dice.random()).collect();
    for round in 0..ROUNDS {
        let rate = (0.03 * shortest * shortest).powf(f64::from(round) / f64::from(ROUNDS - 1));
        pairs.shuffle(&mut dice);
        for &(i, j, distance) in &pairs {
            let distance = distance / longest;
            let apart = [0, 1].map(|axis| places[i][axis] - places[j][axis]);
            let length = (apart[0] * apart[0] + apart[1] * apart[1]).sqrt().max(1e-9);
            let pull = (rate / (distance * distance)).min(1.0) * (length - distance) / (2.0 * length);
            for (axis, apart) in apart.into_iter().enumerate() {
                places[i][axis] -= pull * apart;
                places[j][axis] += pull * apart;
            }
        }
    }
    places
}

/// Named points, scaled to fill a picture, with y upwards.
pub struct Dots {
    pub size: [f64; 2],
    pub places: Vec<[f64; 2]>,
    names: Vec<Label>,
}

impl Dots {
    pub fn new(points: &[[f64; 2]], names: Vec<Label>) -> Self {
        let extreme = |pick: fn(f64, f64) -> f64| {
            [0, 1].map(|axis| points.iter().map(|point| point[axis]).reduce(pick).unwrap_or(0.0))
        };
        let [left, bottom] = extreme(f64::min);
        let [right, top] = extreme(f64::max);
        let unit = ((right - left) / ROOM[0]).max((top - bottom) / ROOM[1]).max(f64::MIN_POSITIVE);
        let places =
            points.iter().map(|[x, y]| [MARGIN + (x - left) / unit, MARGIN + (top - y) / unit]).collect();
        Self { size: [right - left, top - bottom].map(|span| span / unit + 2.0 * MARGIN), places, names }
    }

    pub fn marks(&self, radius: f64, colour: impl Fn(usize) -> String, large: bool) -> Markup {
        html! {
            g stroke=(TEXT) stroke-width="0.8" {
                @for (dot, &[x, y]) in self.places.iter().enumerate() {
                    circle.dot cx=(Px(x)) cy=(Px(y)) r=(Px(radius)) fill=(colour(dot)) {
                        @if large { title { (self.names[dot]) } }
                    }
                }
            }
            @if large && self.names.len() <= MOST_NAMES {
                g.names stroke="#fff" stroke-width="3" paint-order="stroke" {
                    @for (name, &[x, y]) in self.names.iter().zip(&self.places) {
                        (label([x, y - radius - 5.0], "middle", TEXT, &shortened(&name.to_string(), 20)))
                    }
                }
            }
        }
    }
}
