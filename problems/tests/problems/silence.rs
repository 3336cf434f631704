//! Nothing in a file is passed over in silence.

use crate::samples::{SAMPLES, TSPLIB, options, parse};
use lehr_problems::formats::{self, Document, Format, convert};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use std::ops::Range;
use std::path::Path;

const EXPLICIT: &str = "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n0 1 2\n3 0 4\n5 6 0\n";

/// With the shared samples, these have a number in every kind of place. None gives a note as it stands.
const MORE: [(Format, &str); 11] = [
    (Format::Qubo, "c scale : 1\nc offset : 0\np qubo 0 3 1 1\n0 0 3\n0 1 -4\n"),
    (Format::Mqlib, "# offset = 0\n3 2\n1 1 3\n1 2 -2\n"),
    (Format::Mtx, "%%MatrixMarket matrix coordinate real general\n3 3 3\n2 1 4\n1 2 4\n3 2 1\n"),
    (Format::Col, "p edge 4 2\ne 1 2\ne 2 3\n"),
    (Format::Matrix, "-1,2,0,7\n1,0,-4,0\n0,0,0.5,0\n3,3,3,3\n"),
    (Format::Matrix, "2\n-1 2\n1 5\n"),
    (Format::Edges, "1 2\n2 3\n3 4\n4 1\n"),
    (Format::Edges, "0;1;1,5\n1;2;-3\n"),
    (Format::Edges, "0 1 {'weight': 2}\n1 2 {'weight': 3}\n"),
    (Format::Tsp, "A,1.5,2\nB,3,4\nC,5,1\n"),
    (Format::Tsp, EXPLICIT),
];

fn numbers(text: &str) -> Vec<Range<usize>> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"-.".contains(c));
    let start = |word: &str| word.as_ptr() as usize - text.as_ptr() as usize;
    words
        .filter(|word| word.parse::<f64>().is_ok())
        .map(|word| start(word)..start(word) + word.len())
        .collect()
}

/// What is left of a file once it is read. Conversion merges the terms, so that one that has no effect is lost.
fn meaning(document: &Document) -> String {
    let converted = convert(document, Format::Bqm, false);
    converted
        .map_or_else(|_| format!("{:?} {:?}", document.problem, document.names), |converted| converted.text)
}

fn samples() -> Vec<(Format, &'static str)> {
    // An edge that is listed twice counts once, and a term of 0 counts nowhere, whichever they are.
    let is_redundant = |format| matches!(format, Format::Col | Format::Coo);
    let coo = (Format::Coo, "# vartype=SPIN\n0 0 3\n0 1 -1\n1 0 -3\n1 2 5\n");
    SAMPLES.into_iter().filter(|(format, _)| !is_redundant(*format)).chain(MORE).chain([coo]).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 10_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_changed_number_changes_the_problem_or_gives_an_error_or_a_note(
        (format, text) in select(samples()),
        place in any::<Index>(),
        value in prop_oneof![(-2..8).prop_map(f64::from), (-999..999).prop_map(|eighths| f64::from(eighths) / 8.0)],
        detected in any::<bool>(),
    ) {
        let original = parse(format, text).unwrap();
        prop_assert_eq!(&original.notes, &[""; 0]);
        let range = place.get(&numbers(text)).clone();
        prop_assume!(text[range.clone()].parse() != Ok(value));
        let mut changed = text.to_owned();
        changed.replace_range(range, &value.to_string());
        let mut options = options(format);
        options.format = options.format.filter(|_| !detected);
        if let Ok(document) = formats::parse(&changed, Path::new("file"), &options) {
            prop_assert!(!document.notes.is_empty() || meaning(&document) != meaning(&original), "{}", changed);
        }
    }
}

#[test]
fn what_is_skipped_or_guessed_gets_a_note() {
    for (format, text, note) in [
        (Format::Maxcut, "Run 7\nof May\n2 1\n1 2 1\n", "lines 1 to 2 are skipped as titles: `Run 7`"),
        (Format::Maxcut, "2 1\n0 1 1\n", "numbered from 0"),
        (Format::Maxcut, "2 1\n2 2 1\n", "vertex 2, is never cut"),
        (Format::Maxcut, "# scale : 2\n2 1\n1 2 1\n", "line 1 is only a comment"),
        (Format::Col, "p edge 2 1\nn 1 7\ne 1 2\n", "weights of vertices"),
        (Format::Cnf, "p cnf 2 1\n1 0\n%\n0\n2 0\n", "line 5"),
        (Format::Coo, "# vartype=SPIN\ni,j,bias\n0,1,1\n", "line 2 is taken for a header"),
        (Format::Coo, "# vartype=SPIN\n0 1 1\n1 l 1\n", "`l` on line 3"),
        (Format::Edges, "u,v,weight,year\n1,2,1,1999\n", "ignored: year"),
        (Format::Edges, "1 2\n1 2\n", "added up"),
        (Format::Edges, "1 2 {'cost': 3, 'weight': 1}\n", "other than `weight`"),
        (Format::Tsp, &format!("{TSPLIB}4 5 6\n"), "line 10 is skipped"),
        (Format::Tsp, &TSPLIB.replace("EOF", "DEMAND_SECTION\n1 5"), "DEMAND_SECTION"),
    ] {
        let notes = parse(format, text).expect(text).notes;
        assert!(notes.iter().any(|other| other.contains(note)), "{text:?} gave {notes:?}");
    }
}

#[test]
fn a_line_that_could_be_data_is_read_or_refused() {
    let named = parse(Format::Coo, "# vartype=BINARY\na a -1\na b 2\nb b -4\n0 0 -8\n").unwrap();
    assert_eq!(crate::samples::objective(&named, &[1, 1, 1]), -11.0);
    for (format, text, line, cause) in [
        (Format::Coo, "# vartype=SPIN\nProblem number 3\n0 1 1\n", 2, "put `# ` before it"),
        (Format::Coo, "# vartype=SPIN\na b\na c 1\nb c 1\n", 2, "expected `variable variable bias`"),
        (Format::Coo, "# vartype=SPIN\n0,1,1\n#REF!,2,#REF!\n", 3, "`#REF!` is not a number"),
        (Format::Tsp, "l.5 2\n3 4\n5 6\n", 1, "`l.5` is not a number"),
        (Format::Tsp, "A,1\nB,3,4\nC,5,6\n", 1, "expected `name x y`"),
        (Format::Tsp, "A,1,2\nB,3,4\nTotal,4,6\n", 3, "totals"),
        (Format::Tsp, "1.200;2,5\n3;4\n", 1, "may mark thousands"),
        (Format::Tsp, "1,200\t2\n3\t4\n", 1, "thousands or decimals"),
        (Format::Tsp, &TSPLIB.replace("EOF", "DIMENSION: 4"), 9, "line 3 has DIMENSION already"),
    ] {
        let fault = parse(format, text).expect_err(text);
        assert!(fault.line == Some(line) && fault.cause.contains(cause), "{text:?} gave {fault:?}");
    }
}
