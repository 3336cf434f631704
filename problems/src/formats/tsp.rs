//! TSPLIB files.

use super::Document;
use super::declared::Declared;
use crate::encodings::{MAX_CITIES, Names, Problem, Tour};
use crate::text::{Fault, Line, ended_early, excerpt, lines};
use lehr_model::distances::{Distances, Metric};
use std::cell::Cell;
use std::collections::HashMap;

const KEYS: [&str; 4] = ["TYPE", "DIMENSION", "EDGE_WEIGHT_TYPE", "EDGE_WEIGHT_FORMAT"];
const REMARKS: [&str; 4] = ["NAME", "COMMENT", "NODE_COORD_TYPE", "DISPLAY_DATA_TYPE"];

type Point = [f64; 2];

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
            return Ok(Tour::new(self.matrix(cities)?, penalty).drawn_at(drawn.transpose()?));
        }
        let metric = metric(&rule.value)
            .ok_or_else(|| rule.unknown("EUC_2D, CEIL_2D, MAN_2D, MAX_2D, ATT, GEO or EXPLICIT"))?;
        let points = self.points(self.entry("NODE_COORD_SECTION")?)?;
        Ok(Tour::new(Distances::Points(points, metric), penalty))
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
        let body = &self.entry("EDGE_WEIGHT_SECTION")?.body;
        // No memory is set aside until the file is known to fill it.
        let found: usize = body.iter().map(|line| line.fields().count()).sum();
        let per_pair = usize::from(holds(&0, &1)) + usize::from(holds(&1, &0));
        let wanted = per_pair * cities * (cities - 1) / 2 + usize::from(holds(&0, &0)) * cities;
        if found < wanted {
            let missing = wanted - found;
            return Err(ended_early(self.text, &format!("{missing} of the distances of {cities} cities")));
        }
        let mut distances = vec![vec![0.0; cities]; cities];
        for line in body {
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
        Ok(Distances::Matrix(distances))
    }
}

fn metric(name: &str) -> Option<Metric> {
    Some(match name {
        "EUC_2D" => Metric::Rounded,
        "CEIL_2D" => Metric::RoundedUp,
        "MAN_2D" => Metric::Manhattan,
        "MAX_2D" => Metric::Maximum,
        "ATT" => Metric::PseudoEuclidean,
        "GEO" => Metric::Geographical,
        _ => return None,
    })
}
