//! A small file of each format, and ways to read one.

use lehr_problems::formats::{self, Document, Format, ReadOptions};
use lehr_problems::text::Fault;
use std::path::Path;

/// The five quadratic files hold `3 a - 2 c - 4 ab + 5 bc` over bits, and a fourth bit that is in no term.
pub const SAMPLES: [(Format, &str); 11] = [
    (Format::Maxcut, "4 2\n1 2 1\n3 2 -2.5\n"),
    (Format::Mtx, "%%MatrixMarket matrix coordinate real symmetric\n% note\n4 4 2\n2 1 1\n3 2 -2.5\n"),
    (Format::Biqmac, "4 4\n1 1 3\n1 2 -2\n2 3 2.5\n3 3 -2\n"),
    (Format::Orlib, " 1\n 4 4\n 1 1 3\n 1 2 -2\n 2 3 2.5\n 3 3 -2"),
    (Format::Qubo, "c note\np qubo unconstrained 4 2 2\n0 0 3\n2 2 -2\nc links\n0 1 -4\n1 2 5\n"),
    (Format::Coo, "# vartype=BINARY\n0 0 3\n2 2 -2\n0 1 -1\n1 0 -3\n1 2 5\n3 3 0\n"),
    (Format::Bqm, BQM),
    (Format::Col, "c note\np edge 4 3\ne 1 2\ne 2 1\ne 2 3\n"),
    (Format::Cnf, "c note\np cnf 4 2\n 1 -2\n3 0 -1\n0\n%\n0\n"),
    (Format::Tsp, "0 0\n1.5 0\n1.5 2\n"),
    (Format::Tsp, TSPLIB),
];

pub const BQM: &str = r#"{"variable_labels": ["a", 7, [0, 1], "d"], "variable_type": "BINARY", "offset": 0,
"linear_biases": [3, 0, -2, 0],
"quadratic_biases": [-4, 5],
"quadratic_head": [0, 2],
"quadratic_tail": [1, 1]}"#;
pub const TSPLIB: &str = "NAME: x\nTYPE : TSP\nDIMENSION:3\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n2 1.4 0\n1 0 0\n3 1.4 2\nEOF\n";

pub fn options(format: Format) -> ReadOptions {
    let mut options = ReadOptions::default();
    options.format = Some(format);
    options.colors = (format == Format::Col).then_some(2);
    options
}

pub fn parse(format: Format, text: &str) -> Result<Document, Fault> {
    formats::parse(text, Path::new("file"), &options(format))
}

pub fn objective(document: &Document, assignment: &[i32]) -> f64 {
    document.problem.score(assignment).objective.unwrap()
}

/// Every row of so many values from 0 up to `base`.
pub fn rows(length: usize, base: usize) -> impl Iterator<Item = Vec<i32>> {
    let digit = move |number: usize, place| (number / base.pow(place) % base) as i32;
    (0..base.pow(length as u32))
        .map(move |number| (0..length as u32).map(|place| digit(number, place)).collect())
}
