//! Maps of places on the Earth, which are given as longitude and latitude in degrees.

use lehr_model::distances::{Metric, seen_from};
use libm::{atan2, cos, hypot, sin};

/// A flat map with north up, on which each place has its true distance and direction from the middle of them all.
pub fn map(places: &[[f64; 2]]) -> Vec<[f64; 2]> {
    let sum = |axis: usize| places.iter().map(|&place| seen_from([0.0; 2], place)[axis]).sum::<f64>();
    let [east, north, up] = [0, 1, 2].map(sum);
    let middle = [atan2(east, up), atan2(north, hypot(east, up))].map(f64::to_degrees);
    let on_map = |&place: &[f64; 2]| {
        let [east, north, _] = seen_from(middle, place);
        let bearing = atan2(east, north);
        [sin(bearing), cos(bearing)].map(|share| share * Metric::Sphere.distance(middle, place))
    };
    places.iter().map(on_map).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_map_keeps_neighbours_together_across_the_date_line() {
        let places = [[179.0, 60.0], [-179.0, 60.0], [180.0, 62.0]];
        let [west, east, north] = map(&places)[..] else { unreachable!() };
        assert!(west[0] < north[0] && north[0] < east[0] && north[1] > west[1]);
        assert!(
            (east[0] - west[0] - 111.2).abs() < 0.1
                && (Metric::Sphere.distance(places[0], places[1]) - 111.2).abs() < 0.1
        );
    }
}
