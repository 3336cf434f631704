//! Bad files are refused with the line and the cause.

use crate::samples::{BQM, TSPLIB, parse};
use lehr_problems::formats::{self, Format, ReadOptions};
use lehr_problems::text::Fault;
use std::path::Path;

#[track_caller]
fn check(fault: Fault, text: &str, line: usize, cause: &str) {
    assert!(fault.line == Some(line) && fault.cause.contains(cause), "{text:?} gave {fault:?}");
}

#[track_caller]
fn refuses(format: Format, cases: &[(&str, usize, &str)]) {
    for &(text, line, cause) in cases {
        check(parse(format, text).expect_err(text), text, line, cause);
    }
}

#[test]
fn graphs_to_cut() {
    let cases = [
        ("", 1, "the file is empty"),
        ("\n \n", 1, "the file is empty"),
        ("<html>\n</html>\n", 2, "without a header `vertices edges`"),
        ("3\n", 1, "expected `vertices edges`, found `3`"),
        ("3x 2\n1 2 1\n2 3 1\n", 1, "the number of vertices must be a whole number, 0 or more, not `3x`"),
        ("0 0\n", 1, "at least 1"),
        ("-3 1\n", 1, "the number of vertices must be a whole number"),
        ("99999999999999999999 1\n", 1, "more than the limit of 4000000"),
        ("3 1e9\n", 1, "more than the limit of 50000000"),
        ("3 3\n1 2 1\n", 2, "without 2 of the 3 edges that line 1 declares"),
        ("3 2\n1 2 1\n2 3", 3, "expected `vertex vertex weight`, found `2 3`"),
        ("3 1\n1 2 1\n2 3 1\n", 3, "more edges than the 1 that line 1 declares"),
        ("3 1\r\n\r\n# note\r\n0 3 1\r\n", 4, "vertex 0 is out of range; expected 1 to 3"),
        ("3 1\n1 4 1\n", 2, "vertex 4 is out of range"),
        ("3 1\n1.5 2 1\n", 2, "vertex must be a whole number"),
        ("3 1\n1 2 heavy\n", 2, "weight `heavy` is not a number"),
        ("3 1\n1 2 NaN\n", 2, "is not finite"),
        ("3 1\n1 2 1e200\n", 2, "beyond the limit"),
        ("3 1\n1 2 0,5\n", 2, "write decimals with a point"),
    ];
    refuses(Format::Maxcut, &cases);
    let mtx = |rest| format!("%%MatrixMarket matrix {rest}");
    let cases = [
        ("2 2 1\n1 2 1", 1, "expected `%%MatrixMarket"),
        (&mtx("array real general\n1 1\n1"), 1, "expected coordinate"),
        (&mtx("coordinate complex general"), 1, "found `complex`"),
        (&mtx("coordinate real general\n2 3 0"), 2, "square"),
        (&mtx("coordinate real general\n2 2 2\n1 2 1\n2 1 3"), 4, "1 one way and 3 the other"),
        (&mtx("coordinate real symmetric\n2 2 2\n2 1 1"), 3, "1 of the 2 entries"),
        (&mtx("coordinate real symmetric\n2 2 1\n2 1 -inf"), 3, "not finite"),
    ];
    refuses(Format::Mtx, &cases);
}

#[test]
fn quadratic_models() {
    refuses(
        Format::Biqmac,
        &[("2 1\n1 3 1", 2, "variable 3 is out of range"), ("2 1\n1 1 nan", 2, "not finite")],
    );
    let cases = [
        ("2\n1 1\n1 1 1", 3, "1 of the 2 problems"),
        ("1\n1 1\n1 1 1\n1 0", 4, "more problems than the 1"),
        ("1\n1 1\n1 1 1\n1 1 1", 4, "more entries than the 1"),
    ];
    refuses(Format::Orlib, &cases);
    let cases = [
        ("0 0 1", 1, "expected `p qubo"),
        ("p qubo 0 4000000000 0 0", 1, "more than the limit"),
        ("p qubo 0 2 1 1\n0 0 1\n1 1 1", 3, "more diagonal entries than the 1"),
        ("p qubo 0 2 1 1\n0 0 1", 2, "1 of the 1 couplers"),
        ("p qubo 0 2 0 1\n0 2 1", 2, "expected 0 to 1"),
        ("p qubo 0 2 0 1\n0 1 inf", 2, "not finite"),
    ];
    refuses(Format::Qubo, &cases);
    let cases = [
        ("\n0 1 1", 2, "‹vartype="),
        ("# vartype=INTEGER\n0 1 1", 1, "SPIN or BINARY"),
        ("# vartype=SPIN\n0 4000000000 1", 2, "out of range"),
        ("# vartype=SPIN\n0 1 NaN", 2, "not finite"),
    ];
    refuses(Format::Coo, &cases);
    let cases = [
        (&*BQM.replace("-2", "NaN"), 2, "`NaN` is not finite"),
        (&BQM.replace("-4", "-Infinity"), 3, "`Infinity` is not finite"),
        (&BQM.replace("-4", "1e200"), 3, "beyond the limit"),
        (&BQM.replace("3, 0, ", ""), 2, "linear_biases counts 2, and there are 4 labels"),
        (&BQM.replace("[0, 2]", "[0, 4]"), 4, "4 is out of range"),
        (&BQM.replace("[0, 2]", "[0, 1]"), 5, "to itself"),
        (&BQM.replace("\"d\"", "7"), 1, "`7` twice"),
        (&BQM.replace("BINARY", "REAL"), 1, "SPIN or BINARY"),
        ("{}", 1, "variable_labels"),
    ];
    refuses(Format::Bqm, &cases);
}

#[test]
fn colourings_formulas_and_tours() {
    let cases = [
        ("e 1 2", 1, "expected `p edge"),
        ("p edge 3 5\ne 1 2", 1, "declares 5 edges, and the file lists 1"),
        ("p edge 3 1\ne 1 4", 2, "out of range"),
        ("p edge 3 1\n1 2 1", 2, "expected `e vertex vertex`"),
        ("p edge 3000000 0", 1, "6000000 units"),
    ];
    refuses(Format::Col, &cases);
    let cases = [
        ("p wcnf 2 1\n5 1 0", 1, "expected `p cnf"),
        ("p cnf 2 2\n1 2 0", 2, "1 of the 2 clauses"),
        ("p cnf 2 1\n1 0\n2 0", 3, "more clauses than the 1"),
        ("p cnf 2 1\n1 -3 0", 2, "literal -3 is out of range"),
        ("p cnf 2 1\n1 x 0", 2, "not a number"),
    ];
    refuses(Format::Cnf, &cases);
    let matrix =
        "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION\n";
    let cases = [
        ("0 0\n1 nan", 2, "not finite"),
        (&"0 0\n".repeat(10_001), 10_001, "limit of 10000"),
        (&TSPLIB.replace(": TSP", ": CVRP"), 2, "TSP or ATSP"),
        (&TSPLIB.replace(":3", ":4000000000"), 3, "limit of 10000"),
        (&TSPLIB.replace(":3", ":4"), 9, "1 of the 4 cities"),
        (&TSPLIB.replace("EUC_2D", "XRAY1"), 4, "found `XRAY1`"),
        (&TSPLIB.replace("3 1.4", "2 1.4"), 8, "listed twice"),
        (&format!("{matrix}1 2"), 5, "1 of the distances"),
        (&format!("{matrix}1 2 3 4"), 5, "more distances"),
        (&format!("{matrix}1 -2 3"), 5, "0 or more"),
    ];
    refuses(Format::Tsp, &cases);
}

#[test]
fn a_file_that_could_be_of_two_formats_asks_which() {
    for (text, line) in [("3 2\n1 2 1\n2 2 1\n", 3), ("1 2 1\n2 3 1\n", 1), ("3 2\n1 2\n2 3\n", 2)] {
        let fault = formats::parse(text, Path::new("file.txt"), &ReadOptions::default()).unwrap_err();
        check(fault, text, line, "‹format=");
    }
}

#[test]
fn what_is_not_a_file_is_named_without_a_line() {
    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path().join("absent"), folder.path().to_owned()] {
        let error = formats::read(&path, &ReadOptions::default()).unwrap_err();
        assert_eq!((error.path, error.line), (path, None));
    }
}
