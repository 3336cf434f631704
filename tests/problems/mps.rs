//! MPS files, fixed and free.

use crate::support::Desk;
use serde_json::json;

/// Maximise `4 a + 5 b + 1.5 k + 10`, with `2 a + 3 b + k <= 7` and `1 <= a + k <= 2`.
const FREE: &str = "NAME small\nOBJSENSE\n MAX\nROWS\n N gain\n L room\n G some\nCOLUMNS\n M 'MARKER' 'INTORG'\n \
                    a gain 4 room 2\n a some 1\n b gain 5 room 3\n k gain 1.5 room 1\n k some 1\n M 'MARKER' 'INTEND'\n\
                    RHS\n RHS room 7 some 1\n RHS gain -10\nRANGES\n RNG some 1\nBOUNDS\n BV BND a\n BV BND b\n \
                    UP BND k 5\nENDATA\n";

const FIXED: &str = "\
NAME          with spaces
OBJSENSE      MAXIMIZE
ROWS
 N  the gain
 L  room 1
 E  some
COLUMNS
    MARKER    'MARKER'                 'INTORG'
    item a    the gain           4.0   room 1             2.0
    item a    some               1.0
    item b    the gain         0.5D1   room 1             3.0
    k         the gain           1.5   room 1             1.0
    k         some               1.0
    MARKER    'MARKER'                 'INTEND'
RHS
              room 1             7.0   some               2.0
              the gain         -10.0
RANGES
    RNG       some              -1.0
BOUNDS
 PL           k
ENDATA
";

#[test]
fn every_layout_gives_the_optimum() {
    let from_pulp = format!("*SENSE:Maximize\n{}", FREE.replace("OBJSENSE\n MAX\n", ""));
    let unindented = FREE.replace("\n ", "\n").replace(' ', "\t").to_lowercase();
    for text in [FREE, FIXED, &from_pulp, &unindented, &FREE.replace("BND ", "").replace('\n', "\r\n")] {
        let result = Desk::with("model", text).json("solve model --runs 32");
        let found = [&result["format"], &result["objective"], &result["assignment"]];
        assert_eq!(found, [&json!("mps"), &json!(20.5), &json!([1, 1, 1])], "{text}");
    }
}

#[test]
fn products_are_halved_in_the_objective_and_not_in_a_row() {
    for (section, objective) in [
        ("QUADOBJ\n a b 3\n k k -1\n", 23.0),
        ("QMATRIX\n a b 3\n b a 3\n k k -1\n", 23.0),
        ("QCMATRIX room\n a k 1\n k a 1\n", 19.0),
    ] {
        let text = FREE.replace("ENDATA", &format!("{section}ENDATA"));
        assert_eq!(Desk::with("a.mps", text).json("solve a.mps")["objective"], objective, "{section}");
    }
}

#[test]
fn what_is_assumed_is_noted() {
    for (old, new, note) in [
        (" UP BND k 5\n", "", "`k`, is 0 or 1"),
        ("k 5", "k -1", "`k`, has no lower bound"),
        (" L room", " N spare\n L room", "`spare` is ignored"),
    ] {
        let err = Desk::with("a.mps", FREE.replace(old, new)).lehr("info a.mps").exits(0).err;
        assert!(err.contains(note), "{err}");
    }
}

#[test]
fn a_fault_is_named_by_its_line() {
    for (old, new, phrases) in [
        ("a some 1", "a sum 1", ["line 11", "ROWS has no `sum`"]),
        ("a some 1", "a room 1", ["line 11", "in row `room` already"]),
        ("a some 1", "a some", ["line 11", "expected `column row value`"]),
        ("a some 1", "a some one", ["line 11", "`one` is not a number"]),
        (" G some", " X some", ["line 7", "N, L, G or E"]),
        (" G some", " G room", ["line 7", "line 6 has a row `room`"]),
        ("BV BND b", "BV BND z", ["line 23", "COLUMNS has no"]),
        ("BV BND b", "UP BND k 4", ["line 24", "an earlier line"]),
        ("BV BND b", "SC BND b 4", ["line 23", "`b`: semi-continuous"]),
        ("ENDATA", "SOS\n S1 SOS s 1\nENDATA", ["line 26", "special ordered sets"]),
        ("ENDATA\n", "", ["line 24", "cut short"]),
    ] {
        Desk::with("a.mps", FREE.replace(old, new)).lehr("solve a.mps").fails(2, &phrases);
    }
}
