//! Writing a problem in another format.

use crate::samples::{BQM, SAMPLES, objective, parse, rows};
use lehr_problems::formats::{Document, Format, convert};

const QUADRATIC: [Format; 6] =
    [Format::Biqmac, Format::Mqlib, Format::Orlib, Format::Qubo, Format::Coo, Format::Bqm];

/// What is minimised, at each row of bits.
fn costs(document: &Document) -> Vec<f64> {
    let problem = &document.problem;
    let cost = |row: Vec<i32>| {
        let bits: Vec<_> = row.iter().map(|&bit| bit == 1).collect();
        problem.sense().sign() * objective(document, &problem.decode(&bits))
    };
    rows(problem.variables(), 2).map(cost).collect()
}

#[test]
fn every_assignment_keeps_its_cost_or_the_format_is_refused() {
    for (from, text) in SAMPLES {
        let original = parse(from, text).unwrap();
        let is_cut = |format| matches!(format, Format::Maxcut | Format::Mtx);
        for &to in Format::ALL {
            let holds = is_cut(from) && is_cut(to)
                || (is_cut(from) || QUADRATIC.contains(&from)) && QUADRATIC.contains(&to);
            let outcome = convert(&original, to, false);
            assert_eq!(outcome.is_ok(), holds, "{from:?} to {to:?}");
            let Ok(converted) = outcome else { continue };
            let copy = parse(to, &converted.text).unwrap();
            assert_eq!(costs(&copy), costs(&original), "{from:?} to {to:?}");
            let noted = converted.notes.iter().any(|note| note.contains("sign"));
            assert_eq!(noted, copy.problem.sense() != original.problem.sense());
        }
    }
}

#[test]
fn an_offset_is_dropped_only_on_request() {
    let spins = parse(Format::Bqm, &BQM.replace("BINARY", "SPIN").replace(": 0,", ": 10,")).unwrap();
    let copy = parse(Format::Bqm, &convert(&spins, Format::Bqm, false).unwrap().text).unwrap();
    assert_eq!((costs(&copy), &copy.names), (costs(&spins), &spins.names));
    // As bits, the constant is the value where every spin is -1.
    for (format, offset) in [(Format::Coo, 10.0), (Format::Biqmac, 10.0 - 3.0 + 2.0 - 4.0 + 5.0)] {
        match convert(&spins, format, false) {
            Ok(kept) => assert_eq!(costs(&parse(Format::Coo, &kept.text).unwrap()), costs(&spins)),
            Err(cause) => assert!(format == Format::Biqmac && cause.contains("‹drop_offset›")),
        }
        let dropped = convert(&spins, format, true).unwrap();
        assert!(dropped.notes.iter().any(|note| note.contains(&format!("add {offset} "))));
        let restored: Vec<_> =
            costs(&parse(format, &dropped.text).unwrap()).iter().map(|cost| cost + offset).collect();
        assert_eq!(restored, costs(&spins));
    }
}
