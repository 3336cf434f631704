//! The distances between the cities of a tour.

use libm::{acos, atan2, cos, hypot, sin};

/// The Earth's mean radius, in km.
const RADIUS: f64 = 6371.0088;

/// How two points give a distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    Euclidean,
    /// Points are longitude and latitude in degrees, and distances km.
    Sphere,
    /// TSPLIB's `EUC_2D`. This and the rest are whole numbers.
    Rounded,
    /// `CEIL_2D`.
    RoundedUp,
    /// `MAN_2D`.
    Manhattan,
    /// `MAX_2D`.
    Maximum,
    /// `ATT`.
    PseudoEuclidean,
    /// `GEO`, where points are latitude and longitude, each in the form `degrees.minutes`.
    Geographical,
}

impl Metric {
    #[inline]
    pub fn distance(self, from: [f64; 2], to: [f64; 2]) -> f64 {
        let [across, along] = [0, 1].map(|axis| (from[axis] - to[axis]).abs());
        let squared = across * across + along * along;
        match self {
            Self::Euclidean if squared.is_normal() => squared.sqrt(),
            Self::Euclidean => hypot(across, along),
            Self::Sphere => {
                let [east, north, up] = seen_from(from, to);
                RADIUS * atan2(hypot(east, north), up)
            }
            Self::Rounded => squared.sqrt().round(),
            Self::RoundedUp => squared.sqrt().ceil(),
            Self::Manhattan => (across + along).round(),
            Self::Maximum => across.max(along).round(),
            Self::PseudoEuclidean => (squared / 10.0).sqrt().ceil(),
            Self::Geographical => geographical(from, to),
        }
    }

    /// The longitude and latitude of a point in degrees, if it lies on the globe.
    pub fn on_globe(self, point: [f64; 2]) -> Option<[f64; 2]> {
        match self {
            Self::Sphere => Some(point),
            Self::Geographical => Some([point[1], point[0]].map(degrees)),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Distances {
    /// From the city of a row to that of a column.
    Matrix(Vec<Vec<f64>>),
    Points(Vec<[f64; 2]>, Metric),
}

impl Distances {
    pub fn cities(&self) -> usize {
        match self {
            Self::Matrix(rows) => rows.len(),
            Self::Points(points, _) => points.len(),
        }
    }

    #[inline]
    pub fn between(&self, from: usize, to: usize) -> f64 {
        match self {
            _ if from == to => 0.0,
            Self::Matrix(rows) => rows[from][to],
            // In this order, rounding cannot make the way back differ.
            Self::Points(points, metric) => metric.distance(points[from.min(to)], points[from.max(to)]),
        }
    }

    pub fn is_symmetric(&self) -> bool {
        let Self::Matrix(rows) = self else { return true };
        (0..rows.len()).all(|from| (0..from).all(|to| rows[from][to] == rows[to][from]))
    }

    /// Points in space that are near each other where the cities are. None for a matrix.
    pub fn in_space(&self) -> Option<Vec<[f64; 3]>> {
        let Self::Points(points, metric) = self else { return None };
        let in_space =
            |&[x, y]: &[f64; 2]| metric.on_globe([x, y]).map_or([x, y, 0.0], |at| seen_from([0.0; 2], at));
        Some(points.iter().map(in_space).collect())
    }
}

/// The direction of a place from the Earth's centre, along the east, north and up of a viewer. Both are a longitude
/// and a latitude in degrees.
pub fn seen_from(viewer: [f64; 2], place: [f64; 2]) -> [f64; 3] {
    let apart = (place[0] - viewer[0]).to_radians();
    let own = viewer[1].to_radians();
    let other = place[1].to_radians();
    [
        cos(other) * sin(apart),
        cos(own) * sin(other) - sin(own) * cos(other) * cos(apart),
        sin(own) * sin(other) + cos(own) * cos(other) * cos(apart),
    ]
}

fn geographical(from: [f64; 2], to: [f64; 2]) -> f64 {
    #[expect(clippy::approx_constant, reason = "TSPLIB's optima are for this value")]
    const PI: f64 = 3.141592;
    const EARTH_RADIUS: f64 = 6378.388;
    let radians = |angle: f64| PI * degrees(angle) / 180.0;
    let [north, east] = from.map(radians);
    let [other_north, other_east] = to.map(radians);
    let across = cos(east - other_east);
    let cosine = (1.0 + across) * cos(north - other_north) - (1.0 - across) * cos(north + other_north);
    (EARTH_RADIUS * acos((cosine / 2.0).clamp(-1.0, 1.0)) + 1.0).trunc()
}

/// An angle that is written as `degrees.minutes`.
fn degrees(angle: f64) -> f64 {
    angle.trunc() + 5.0 * angle.fract() / 3.0
}
