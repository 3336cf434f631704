//! Places on the Earth, as longitude and latitude in degrees.

use libm::{atan2, cos, hypot, sin};

/// The Earth's mean radius, in km.
const RADIUS: f64 = 6371.0088;

/// The length in km of the shortest way between two places.
pub fn distance(from: [f64; 2], to: [f64; 2]) -> f64 {
    let [east, north, up] = seen_from(from, to);
    RADIUS * atan2(hypot(east, north), up)
}

/// A flat map with north up, on which each place has its true distance and direction from the middle of them all.
pub fn map(places: &[[f64; 2]]) -> Vec<[f64; 2]> {
    let sum = |axis: usize| places.iter().map(|&place| seen_from([0.0; 2], place)[axis]).sum::<f64>();
    let [east, north, up] = [0, 1, 2].map(sum);
    let middle = [atan2(east, up), atan2(north, hypot(east, up))].map(f64::to_degrees);
    let on_map = |&place: &[f64; 2]| {
        let [east, north, _] = seen_from(middle, place);
        let bearing = atan2(east, north);
        [sin(bearing), cos(bearing)].map(|share| share * distance(middle, place))
    };
    places.iter().map(on_map).collect()
}

/// The direction of a place from the Earth's centre, along the east, north and up of a viewer.
fn seen_from(viewer: [f64; 2], place: [f64; 2]) -> [f64; 3] {
    let apart = (place[0] - viewer[0]).to_radians();
    let own = viewer[1].to_radians();
    let other = place[1].to_radians();
    [
        cos(other) * sin(apart),
        cos(own) * sin(other) - sin(own) * cos(other) * cos(apart),
        sin(own) * sin(other) + cos(own) * cos(other) * cos(apart),
    ]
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
            (east[0] - west[0] - 111.2).abs() < 0.1 && (distance(places[0], places[1]) - 111.2).abs() < 0.1
        );
    }
}
