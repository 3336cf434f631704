//! Integers that their rows bound, and real variables that their rows determine.

use crate::support::Desk;
use serde_json::{Value, json};

fn solved(text: &str, options: &str) -> Value {
    let result = Desk::with("model.lp", text).json(&format!("solve model.lp {options}"));
    assert_eq!(result["valid"], true, "{text}");
    result
}

const MAKESPAN: &str = "min\n span\nst\n 4 a + 5 b + 6 c + 7.5 d - span <= 0\n\
                        - 4 a - 5 b - 6 c - 7.5 d - span <= -22.5\nbin\n a b c d\nend";

#[test]
fn rows_bound_integers() {
    for (text, objective, assignment) in [
        ("max\n 5 c + 9 t\nst\n 2 c + 5 t <= 31\n 3 c + 4 t <= 29\ngen\n c t\nend", 60.0, json!([3, 5])),
        ("min\n 3 a + 5 b\nst\n 2 a + 4 b >= 13\n a - b >= -9\ngen\n a b\nend", 18.0, json!([1, 3])),
        (
            "min\n n + m\nst\n n - m >= 0\n 0.1 m >= -0.3\nbounds\n n free\n m free\ngen\n n m\nend",
            -6.0,
            json!([-3, -3]),
        ),
        ("max\n n\nst\n n - 2 m <= 1\n m - 5 b <= 2\nbin\n b\ngen\n n m\nend", 15.0, json!([15, 7, 1])),
    ] {
        for options in ["", "--runs 32"] {
            let result = solved(text, options);
            assert_eq!(
                [&result["objective"], &result["assignment"]],
                [&json!(objective), &assignment],
                "{text}"
            );
        }
    }
}

#[test]
fn rows_determine_real_variables() {
    for (text, objective, reals) in [
        ("min\n 2 a + 3 b + 7 ONE\nst\n a + b >= 1\n ONE = 1.0\nbin\n a b\nend", 9.0, json!({"ONE": 1.0})),
        (
            "max\n 4 a + 5 b + 6 c\nst\n 2 a + 3 b + 4 c + r = 6\nbounds\n r <= 2\nbin\n a b c\nend",
            10.0,
            json!({"r": 0.0}),
        ),
        (MAKESPAN, 11.5, json!({"span": 11.5})),
        // The distance from a goal, either way.
        ("min\n 2 u + v\nst\n 3 a + 5 b - u + v = 4.25\nbin\n a b\nend", 1.25, json!({"u": 0.0, "v": 1.25})),
        ("max\n a\nst\n 0.1 a + r = 100.1\nbounds\n r >= 100\nbin\n a\nend", 1.0, json!({"r": 100.0})),
        (
            "max\n low\nst\n 4 low - 3 a <= 0\n low + a <= 2\nbounds\n low free\nbin\n a\nend",
            0.75,
            json!({"low": 0.75}),
        ),
        (
            "min\n [ 2 r ^ 2 ] / 2\nst\n r - 2 a - 3 b = -2.5\n a + b >= 1\n a <= 0\nbounds\n r free\nbin\n a b\nend",
            0.25,
            json!({"r": 0.5}),
        ),
        (
            "min\n late - 3 a\nst\n done - 2.5 a >= 1\n late - done >= -2\nbin\n a\nend",
            -1.5,
            json!({"late": 1.5, "done": 3.5}),
        ),
        ("min\n 2 r - a\nst\n a + r <= 2\nbounds\n r = 0.5\nbin\n a\nend", 0.0, json!({"r": 0.5})),
    ] {
        for options in ["", "--runs 32", "--runs 32 --encoding pairwise"] {
            let result = solved(text, options);
            assert_eq!(
                [&result["objective"], &result["reals"]],
                [&json!(objective), &reals],
                "{text} {options}"
            );
        }
    }
}

#[test]
fn a_real_variable_is_worked_out_exactly_where_the_search_rounds_it() {
    let text =
        "min\n span\nst\n 3.14159265358979 a + 2.71828182845905 b - span <= 0\n a + b >= 1\nbin\n a b\nend";
    assert_eq!(solved(text, "")["reals"]["span"], "2.71828182845905".parse::<f64>().unwrap());
}

#[test]
fn the_text_shows_real_variables_and_a_result_starts_another() {
    let desk = Desk::with("model.lp", MAKESPAN);
    assert!(desk.lehr("solve model.lp").exits(0).out.contains("span=11.5"));
    desk.write("start.json", desk.json("solve model.lp").to_string());
    assert_eq!(desk.json("solve model.lp --start start.json --sweeps 1")["objective"], 11.5);
}

#[test]
fn a_value_beyond_its_bounds_breaks_the_row_that_asks_for_it() {
    for row in ["need: r - a = 3", "need: r - a >= 3"] {
        let text = format!("min\n r\nst\n {row}\nbounds\n r <= 2\nbin\n a\nend");
        let result = Desk::with("model.lp", text).json("solve model.lp");
        assert_eq!([&result["broken"], &result["reals"]], [&json!(["need"]), &json!({"r": 2.0})]);
    }
}

#[test]
fn any_other_real_variable_is_refused_by_name() {
    for (text, phrases) in [
        ("min\n u + 2 v\nst\n u + v - a >= 1\nbin\n a\nend", ["`u` is continuous", "MIP solver"]),
        ("max\n u\nst\n u - a >= 1\nbin\n a\nend", ["`u` is continuous", "without end"]),
        ("min\n u\nbounds\n 2 <= u <= 1\nend", ["line 4", "`u` has no value between its bounds"]),
        (
            "max\n n\nst\n n - a >= 1\nbin\n a\ngen\n n\nend",
            ["line 8", "`n` needs a lower and an upper bound"],
        ),
    ] {
        Desk::with("model.lp", text).lehr("solve model.lp").fails(2, &phrases);
    }
}

#[test]
fn sampling_is_refused_where_valid_assignments_were_left_out() {
    for text in [MAKESPAN, "min\n n\nst\n n >= 2\ngen\n n\nend"] {
        Desk::with("model.lp", text)
            .lehr("sample model.lp --temp 1 --samples 1")
            .fails(2, &["every valid assignment"]);
    }
    let pinned = Desk::with("model.lp", "min\n r\nst\n r - 2 a = 1\nbin\n a\nend");
    let mean = pinned.json("sample model.lp --temp 1 --runs 64 --samples 500 --summary")["mean"][0]
        .as_f64()
        .unwrap();
    assert!((mean - 1.0 / (1.0 + 2f64.exp())).abs() < 0.01, "{mean}");
}
