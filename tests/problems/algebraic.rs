//! OPB and LP files, as solvers and people write them.

use crate::support::Desk;
use serde_json::json;

/// Every dialect holds: maximise `3 a + 2 b + n + 2 a n - n^2 + 5`, with `a + b + n <= 3` and `a - b >= 0`.
const DIALECTS: [&str; 4] = [
    "\\ENCODING=ISO-8859-1\nMaximize\n obj: 3 a + 2 b#1 + n + [ 4 a * n - 2 n ^2 ] / 2 + 5\nSubject To\n \
     c1: a + b#1 + n <= 3\n c2: a - b#1 >= 0\nBounds\n 0 <= a <= 1\n -1 <= n <= 4\nBinaries\n b#1\nGenerals\n a n\nEnd\n",
    "Maximize\n  3 x[0,a] + 2 x[1,-1] + n + 5 Constant\n   + [ 4 x[0,a] * n - 2 n ^ 2 ] / 2\nSubject To\n \
     R0: x[0,a] + x[1,-1]\n   + n <= 3\n R1: - x[0,a] + x[1,-1] <= 0\nBounds\n n <= 4\n Constant = 1\nBinaries\n \
     x[0,a] x[1,-1]\nGenerals\n n\nEnd",
    "Maximize\n obj: + 3 a + 2 b + 1 n + [ + 4 a * n - 2 n * n ]/2 + 5\n\nSubject To \n \
     0: + 1 a + 1 b + 1 n  <= 3.0\n q: + 1 a + [ - 1 b * b ] >= 0.0\n\nBounds\n -1.0 <= n <= 4.0\n\nBinary\n a b\nGeneral\n n\nEnd",
    "My plan for May\r\nMAX 3a+2bin+n+[4a*n-2n^2]/2+5\r\nS.T.\r\n-1e30<=a+bin+n=<3 \\ room\r\nmax: a > -0\r\n\
     bin - a < 0\r\nBOUND\r\n4.5>=n\r\nBIN a bin\r\nGEN n\r\nEND",
];

#[test]
fn every_dialect_of_lp_gives_the_optimum() {
    for text in DIALECTS {
        let result = Desk::with("model", text).json("solve model --runs 4");
        assert_eq!((&result["format"], &result["objective"]), (&json!("lp"), &json!(12.0)), "{text}");
        assert_eq!(result["assignment"].as_array().unwrap()[..3], [1, 1, 1]);
    }
}

#[test]
fn what_an_lp_file_cannot_say_is_refused_by_name_and_line() {
    for (middle, phrases) in [
        ("c: x + [ x * y ] <= 1", ["line 4", "`y` is continuous"]),
        ("c: x + y - z = 1\nGeneral\n y z", ["line 6", "`y` needs a lower and an upper bound"]),
        ("c: x <= 1\nBounds\n 0.2 <= x <= 0.8", ["`x` has no whole number", "line 8"]),
        ("on: x = 1 -> x >= 1", ["line 4", "`on`: indicator"]),
        ("c: x <= 1\nSOS\n s1: S1:: x:1", ["line 6", "`s1`: special ordered sets"]),
        ("c: x <= 1\nSemi-continuous\n x", ["line 6", "`x`: semi-continuous"]),
        ("c: x <= 1\nGeneral Constraints\n g: x = AND ( x , x )", ["line 6", "`g`: general constraints"]),
        ("c: x <= 1 + x", ["line 4", "only a number may follow"]),
        ("c: 1,5 x <= 1", ["line 4", "decimals with a point"]),
        ("c: 1e17 x <= 1", ["line 4", "`c` can add up to 2^53"]),
    ] {
        let text = format!("Minimize\n x\nSubject To\n{middle}\nBinary\n x\nEnd\n");
        Desk::with("bad.lp", text).lehr("solve bad.lp").fails(2, &phrases);
    }
}

#[test]
fn lazy_constraints_may_have_a_level() {
    let text = "Maximize\n 4 a + 5 b + 6 c\nSubject To\n 2 a + 3 b + 4 c <= 7\nLazy Constraints 2\n apart: b + c <= 1\n\
                Binaries\n a b c\nEnd\n";
    assert_eq!(Desk::with("lazy.lp", text).json("solve lazy.lp --runs 32")["objective"], 10.0);
}

#[test]
fn a_file_of_a_format_that_lehr_does_not_read_is_named_as_that() {
    for (name, text, format) in [
        ("a.lp", "/* Objective function */\nmax: +3 x +2 y;\n\nc1: +x +y <= 4;\nint x,y;\n", "lp_solve"),
        ("a.lp", "max: +3 x +2 y;\n+1 x +1 y <= 4;\n", "lp_solve"),
        ("a", "max: 3x + 2y;\nc1: x + y <= 4;\n", "lp_solve"),
        ("a", "var x binary;\nmaximize z: 3 * x;\ns.t. c: x <= 1;\n", "AMPL"),
        ("a", "var 0..3: x;\nconstraint x > 1;\nsolve minimize x;\n", "MiniZinc"),
        ("a", "Variables x, z;\ncost.. z =E= 3*x;\n", "GAMS"),
        ("a.nl", "g3 1 1 0\t# problem unknown\n 2 1 1 0 0\n", "NL"),
        ("a", "graph G {\n a -- b;\n b -- c;\n}\n", "DOT"),
        ("a", "*Vertices 3\n*Edges\n1 2 1\n2 3 1\n", "Pajek"),
        ("a", "<?xml version=\"1.0\"?>\n<gexf>\n</gexf>\n", "GEXF"),
        ("a.json", r#"{"directed": false, "multigraph": false, "nodes": [], "links": []}"#, "NetworkX"),
    ] {
        Desk::with(name, text).lehr(&format!("solve {name}")).fails(2, &[format, "does not read"]);
    }
}

#[test]
fn a_large_model_lists_only_the_variables_that_are_not_zero() {
    let terms: String =
        (1..=30).map(|number| format!(" {:+} x{number}", if number % 14 == 0 { -1 } else { 1 })).collect();
    let out = Desk::with("a.opb", format!("min:{terms};\n")).lehr("solve a.opb").exits(0).out;
    assert!(out.contains(" x14=1 x28=1, and 28 others at 0\n"), "{out}");
}

#[test]
fn opb_has_products_and_complements_in_the_objective_and_the_rows() {
    let text = "* #variable= 5 #constraint= 2\nmin: -5 x4 x2 ~x1 +1 x3\n -1 x1 +2 ~x3;\n* a note\n\
                +1 x2 x3 +2 ~x4 >= 1 ;\n+1 x1 +1 x2 +1 x3 +1 x4 = 3;\n";
    for options in ["", "--encoding pairwise"] {
        let result = Desk::with("model", text).json(&format!("solve model --runs 32 {options}"));
        assert_eq!(result["variables"], json!(["x1", "x2", "x3", "x4", "x5"]));
        assert_eq!((&result["objective"], &result["valid"]), (&json!(-4.0), &json!(true)));
        assert_eq!(result["assignment"].as_array().unwrap()[..4], [0, 1, 1, 1]);
    }
}

#[test]
fn opb_needs_no_objective_and_takes_any_names() {
    let out = Desk::with("a.opb", "+1 rain +1 sun = 1;\n+1 ~rain >= 1;").lehr("solve a.opb").exits(0).out;
    assert!(out.contains("rain=0 sun=1"), "{out}");
}

#[test]
fn a_faulty_opb_file_is_refused_at_its_line() {
    for (text, phrases) in [
        ("* #variable= 1 #constraint= 2\n+1 x1 >= 1;", ["line 1", "declares 2 constraints"]),
        ("* #variable= 4000001\n", ["line 1", "limit of 4000000"]),
        ("min: +1 x1;\n+1 x1 >= 1\n+1 x2 >= 1;", ["line 3", "`;`"]),
        ("min: +1 x1;\n+1 x1 > 0;", ["line 2", "`>=`"]),
        ("soft: 6;\n[2] +1 x1 >= 1;", ["line 1", "soft constraints"]),
    ] {
        Desk::with("bad.opb", text).lehr("solve bad.opb").fails(2, &phrases);
    }
}
