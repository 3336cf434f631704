//! TSPLIB's rules of distance.

use crate::samples::parse;
use lehr_problems::encodings::Problem;
use lehr_problems::formats::Format;

fn distances(cities: usize, rule: &str, rest: &str) -> Vec<Vec<f64>> {
    let text = format!("DIMENSION: {cities}\nEDGE_WEIGHT_TYPE: {rule}\n{rest}");
    let Problem::Tour(tour) = parse(Format::Tsp, &text).unwrap().problem else { panic!("not a tour") };
    let cities = 0..tour.distances().cities();
    cities.clone().map(|from| cities.clone().map(|to| tour.distances().between(from, to)).collect()).collect()
}

#[test]
fn each_metric_rounds_in_its_own_way() {
    let between = |rule, other| distances(2, rule, &format!("NODE_COORD_SECTION\n1 0 0\n2 {other}\n"));
    for (rule, expected) in [("EUC_2D", 10), ("CEIL_2D", 11), ("MAN_2D", 13), ("MAX_2D", 10), ("ATT", 4)] {
        assert_eq!(between(rule, "3 -10"), [[0.0, expected.into()], [expected.into(), 0.0]], "{rule}");
    }
    // A degree and a half of a circle of radius 6378.388 is 166.99 km.
    assert_eq!(between("GEO", "0 1.30")[0], [0.0, 167.0]);
    assert_eq!(between("GEO", "-1.30 0")[0], [0.0, 167.0]);
}

#[test]
fn each_layout_of_a_matrix_gives_the_same_distances() {
    let expected = [[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]].map(|row| row.map(f64::from));
    for (layout, numbers) in [
        ("FULL_MATRIX", "99 1 2 3\n1 99 4 5 2 4\n99 6 3 5 6 99"),
        ("UPPER_ROW", "1 2 3 4 5 6"),
        ("LOWER_COL", "1 2 3 4 5 6"),
        ("LOWER_ROW", "1 2 4 3 5 6"),
        ("UPPER_DIAG_ROW", "0 1 2 3 0 4 5 0 6 0"),
        ("LOWER_DIAG_ROW", "0 1 0 2 4 0 3 5 6 0"),
    ] {
        let rest = format!("EDGE_WEIGHT_FORMAT: {layout}\nEDGE_WEIGHT_SECTION\n{numbers}\n");
        assert_eq!(distances(4, "EXPLICIT", &rest), expected, "{layout}");
    }
    let one_way = distances(2, "EXPLICIT", "EDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n0 1 2 0");
    assert_eq!(one_way, [[0.0, 1.0], [2.0, 0.0]]);
}
