//! A tour on its map.

use super::Drawing;
use super::layout::{Dots, spread};
use crate::problem::Label;
use crate::report::ink::{BLUE, EMBER, segments};
use lehr_problems::encodings as model;
use maud::{Markup, html};

pub struct Tour {
    cities: Dots,
    /// Whether the file says where the cities lie.
    mapped: bool,
}

impl Tour {
    pub fn new(tour: &model::Tour, names: Vec<Label>) -> Self {
        let distances = tour.distances();
        let guessed = || spread(distances.cities(), |i, j| distances.between(i, j) + distances.between(j, i));
        let places = tour.map().unwrap_or_else(guessed);
        Self { cities: Dots::new(&places, names), mapped: tour.coordinates().is_some() }
    }
}

impl Drawing for Tour {
    fn size(&self) -> [f64; 2] {
        self.cities.size
    }

    fn mark_count(&self) -> usize {
        2 * self.cities.places.len()
    }

    fn marks(&self, order: &[i32], large: bool) -> Markup {
        let place = |&city: &i32| Some(self.cities.places[usize::try_from(city).ok()?]);
        let legs = order.iter().zip(order.iter().cycle().skip(1));
        let mut visits = vec![0; order.len()];
        order.iter().filter_map(|&city| usize::try_from(city).ok()).for_each(|city| visits[city] += 1);
        let visited_once = |city: usize| visits[city] == 1;
        let boldness = if large { 1.0 } else { 2.0 };
        html! {
            path.legs d=(segments(legs.filter_map(|(from, to)| Some([place(from)?, place(to)?]))))
                stroke=(BLUE) stroke-width=(2.5 * boldness) stroke-linecap="round" {}
            (self.cities.marks(6.0 * boldness, |city| if visited_once(city) { "#fff" } else { EMBER }.into(), large))
        }
    }

    fn caption(&self) -> String {
        let places = if self.mapped { "where the file puts them" } else { "placed to suit their distances" };
        format!("The tour, with its cities {places}. A city is orange unless it is visited just once.")
    }
}
