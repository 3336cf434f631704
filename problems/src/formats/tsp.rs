//! TSPLIB files.

use super::Document;
use super::declared::Declared;
use crate::encodings::{MAX_CITIES, Names, Problem, Tour};
use crate::text::{Fault, Line, ended_early, excerpt, lines};
use std::cell::Cell;
use std::collections::HashMap;

const KEYS: [&str; 4] = ["TYPE", "DIMENSION", "EDGE_WEIGHT_TYPE", "EDGE_WEIGHT_FORMAT"];
const REMARKS: [&str; 4] = ["NAME", "COMMENT", "NODE_COORD_TYPE", "DISPLAY_DATA_TYPE"];

type Point = [f64; 2];
type Distances = Vec<Vec<f64>>;

pub(super) fn parse(text: &str, penalty: Option<f64>) -> Result<Document, Fault> {
    if !is_tsplib(text) {
        return super::cities::parse(text, penalty);
    }
    let file = Tsplib::split(text)?;
    let tour = Problem::Tour(file.tour(penalty)?);
    Ok(Document { notes: file.unused(), ..Document::new(tour, Names::From(1)) })
}

pub(super) fn is_tsplib(text: &str) -> bool {
    let is_tsplib_key = |key: String| matches!(&*key, "EDGE_WEIGHT_TYPE" | "NODE_COORD_SECTION");
    lines(text).take_while(Line::is_prose).any(|line| is_tsplib_key(keyword(&line).0))
}

/// The first two words of `KEY : VALUE`, in capitals.
fn keyword(line: &Line) -> (String, String) {
    let words = line.fields().flat_map(|field| field.split(':')).filter(|word| !word.is_empty());
    let mut words = words.map(str::to_ascii_uppercase);
    (words.next().unwrap_or_default(), words.next().unwrap_or_default())
}

/// The line of a keyword, its value, and the lines of numbers under it.
struct Entry<'a> {
    line: Line<'a>,
    value: String,
    body: Vec<Line<'a>>,
}

impl Entry<'_> {
    fn unknown(&self, known: &str) -> Fault {
        self.line.fault(format!("expected {known}, found `{}`", excerpt(&self.value)))
    }
}

struct Tsplib<'a> {
    text: &'a str,
    entries: HashMap<String, Entry<'a>>,
    /// The first line that has a distance from a city to itself.
    diagonal: Cell<Option<usize>>,
}

impl<'a> Tsplib<'a> {
    fn split(text: &'a str) -> Result<Self, Fault> {
        let mut lines = lines(text).take_while(|line| !line.begins("EOF")).peekable();
        let mut entries = HashMap::new();
        while let Some(line) = lines.next() {
            let (key, value) = keyword(&line);
            if key == "FIXED_EDGES_SECTION" {
                return Err(line.fault("fixed edges are not supported; ‹clamps› holds cities at positions"));
            }
            let body = std::iter::from_fn(|| lines.next_if(|line| !line.is_prose())).collect();
            let once = KEYS.contains(&&*key) || key.ends_with("_SECTION");
            let entry = Entry { line, value, body };
            match entries.get(&key) {
                Some(Entry { line: earlier, value, body })
                    if once && (*value != entry.value || !body.is_empty()) =>
                {
                    return Err(line.fault(format!("line {} has {} already", earlier.number, excerpt(&key))));
                }
                Some(_) if entry.body.is_empty() => {}
                _ => _ = entries.insert(key, entry),
            }
        }
        Ok(Self { text, entries, diagonal: Cell::new(None) })
    }

    /// Notes on the lines that play no part in the tour.
    fn unused(&self) -> Vec<String> {
        let explicit = self.entries.get("EDGE_WEIGHT_TYPE").is_some_and(|rule| rule.value == "EXPLICIT");
        let used: &[_] =
            if explicit { &["EDGE_WEIGHT_SECTION", "DISPLAY_DATA_SECTION"] } else { &["NODE_COORD_SECTION"] };
        let is_known = |key: &str| KEYS.contains(&key) || REMARKS.contains(&key);
        let ignored = self.entries.iter().filter(|(key, _)| !used.contains(&key.as_str()));
        let ignored = ignored
            .filter_map(|(key, entry)| if is_known(key) { entry.body.first() } else { Some(&entry.line) });
        let mut ignored: Vec<_> =
            ignored.copied().chain(lines(self.text).skip_while(|line| !line.begins("EOF")).nth(1)).collect();
        ignored.sort_by_key(|line| line.number);
        let note = |line: &Line| {
            format!("line {} is skipped, with any numbers under it: `{}`", line.number, excerpt(line.text))
        };
        let diagonal = self
            .diagonal
            .get()
            .map(|line| format!("distances from a city to itself, as on line {line}, are ignored"));
        ignored.iter().take(5).map(note).chain(diagonal).collect()
    }

    fn entry(&self, key: &str) -> Result<&Entry<'a>, Fault> {
        self.entries.get(key).ok_or_else(|| ended_early(self.text, key))
    }

    fn tour(&self, penalty: Option<f64>) -> Result<Tour, Fault> {
        if let Some(kind) = self.entries.get("TYPE").filter(|kind| !matches!(&*kind.value, "TSP" | "ATSP")) {
            return Err(kind.unknown("TSP or ATSP"));
        }
        let dimension = self.entry("DIMENSION")?;
        let cities = dimension.line.count(&dimension.value, "cities", MAX_CITIES)?;
        if cities == 0 {
            return Err(dimension.line.fault("the number of cities must be at least 1"));
        }
        let rule = self.entry("EDGE_WEIGHT_TYPE")?;
        if rule.value == "EXPLICIT" {
            let drawn = self.entries.get("DISPLAY_DATA_SECTION").map(|section| self.points(section));
            return Ok(Tour::new(self.matrix(cities)?, drawn.transpose()?, penalty));
        }
        let metric = metric(&rule.value)
            .ok_or_else(|| rule.unknown("EUC_2D, CEIL_2D, MAN_2D, MAX_2D, ATT, GEO or EXPLICIT"))?;
        let points = self.points(self.entry("NODE_COORD_SECTION")?)?;
        let distance =
            |from: usize, to: usize| if from == to { 0.0 } else { metric(points[from], points[to]) };
        let distances = (0..cities).map(|from| (0..cities).map(|to| distance(from, to)).collect()).collect();
        let on_globe = points.iter().map(|&[north, east]| [east, north].map(degrees)).collect();
        let tour = Tour::new(distances, Some(points), penalty);
        Ok(if rule.value == "GEO" { tour.drawn_on_globe(on_globe) } else { tour })
    }

    fn points(&self, section: &Entry) -> Result<Vec<Point>, Fault> {
        let dimension = self.entry("DIMENSION")?;
        let mut declared = Declared::new(&dimension.line, &dimension.value, "cities")?;
        let mut points = vec![None; declared.count];
        for line in &section.body {
            declared.add(line)?;
            let [city, x, y] = line.exactly("city x y")?;
            let index = line.index(city, "city", 1, declared.count)? as usize;
            if points[index].replace([line.real(x, "x")?, line.real(y, "y")?]).is_some() {
                return Err(line.fault(format!("city {} is listed twice", index + 1)));
            }
        }
        declared.finish(self.text).map(|()| points.into_iter().flatten().collect())
    }

    fn matrix(&self, cities: usize) -> Result<Distances, Fault> {
        let layout = self.entry("EDGE_WEIGHT_FORMAT")?;
        // A triangle by columns has the order of its mirror image by rows.
        let holds: fn(&usize, &usize) -> bool = match &*layout.value {
            "FULL_MATRIX" => |_, _| true,
            "UPPER_ROW" | "LOWER_COL" => usize::lt,
            "LOWER_ROW" | "UPPER_COL" => usize::gt,
            "UPPER_DIAG_ROW" | "LOWER_DIAG_COL" => usize::le,
            "LOWER_DIAG_ROW" | "UPPER_DIAG_COL" => usize::ge,
            _ => return Err(layout.unknown("FULL_MATRIX or a triangle such as UPPER_ROW")),
        };
        let cells = (0..cities).flat_map(|row| (0..cities).map(move |column| (row, column)));
        let mut cells = cells.filter(|(row, column)| holds(row, column));
        let mut distances = vec![vec![0.0; cities]; cities];
        for line in &self.entry("EDGE_WEIGHT_SECTION")?.body {
            for field in line.fields() {
                let surplus = || line.fault(format!("more distances than {cities} cities have"));
                let (row, column) = cells.next().ok_or_else(surplus)?;
                let distance = line.real(field, "distance")?;
                if row != column {
                    if distance < 0.0 {
                        return Err(line.fault(format!("a distance is 0 or more, not {distance}")));
                    }
                    distances[row][column] = distance;
                } else if distance != 0.0 {
                    self.diagonal.set(self.diagonal.get().or(Some(line.number)));
                }
                if !holds(&column, &row) {
                    distances[column][row] = distance;
                }
            }
        }
        match cells.count() {
            0 => Ok(distances),
            missing => Err(ended_early(self.text, &format!("{missing} of the distances of {cities} cities"))),
        }
    }
}

/// TSPLIB's distances, which are whole numbers.
fn metric(name: &str) -> Option<fn(Point, Point) -> f64> {
    fn squared([x, y]: Point, [u, v]: Point) -> f64 {
        (x - u) * (x - u) + (y - v) * (y - v)
    }
    Some(match name {
        "EUC_2D" => |from, to| squared(from, to).sqrt().round(),
        "CEIL_2D" => |from, to| squared(from, to).sqrt().ceil(),
        "MAN_2D" => |[x, y], [u, v]| ((x - u).abs() + (y - v).abs()).round(),
        "MAX_2D" => |[x, y], [u, v]| (x - u).abs().max((y - v).abs()).round(),
        "ATT" => |from, to| (squared(from, to) / 10.0).sqrt().ceil(),
        "GEO" => geographical,
        _ => return None,
    })
}

/// Kilometres between two points given as latitude and longitude, each in the form `degrees.minutes`.
fn geographical(from: Point, to: Point) -> f64 {
    #[expect(clippy::approx_constant, reason = "TSPLIB's optima are for this value")]
    const PI: f64 = 3.141592;
    const EARTH_RADIUS: f64 = 6378.388;
    let radians = |angle: f64| PI * degrees(angle) / 180.0;
    let [north, east] = from.map(radians);
    let [other_north, other_east] = to.map(radians);
    let across = libm::cos(east - other_east);
    let cosine =
        (1.0 + across) * libm::cos(north - other_north) - (1.0 - across) * libm::cos(north + other_north);
    (EARTH_RADIUS * libm::acos((cosine / 2.0).clamp(-1.0, 1.0)) + 1.0).trunc()
}

/// An angle that is written as `degrees.minutes`.
fn degrees(angle: f64) -> f64 {
    angle.trunc() + 5.0 * angle.fract() / 3.0
}
