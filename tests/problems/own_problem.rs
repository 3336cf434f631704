//! A file gives its own problem, or a question: never another problem.

use crate::support::Desk;
use serde_json::{Value, json};

fn solve(name: &str, text: &str, options: &str) -> Value {
    Desk::with(name, text).json(&format!("solve {name} --runs 32 {options}"))
}

#[track_caller]
fn refused(name: &str, text: &str, options: &str, phrases: &[&str]) {
    Desk::with(name, text).lehr(&format!("solve {name} {options}")).fails(2, phrases);
}

const QUBO: &str = "p qubo 0 2 2 1\n0 0 -1\n1 1 -3\n0 1 4\n";
const OPB: &str = "min: +3 x1 +4 x2 ;\n+1 x1 +1 x2 >= 1 ;\n";
const LP_ROWS: &str = "Subject To\n need: + a + b >= 1\nBinary\n a b\nEnd\n";

#[test]
fn scales_offsets_and_constants_in_comments_are_applied() {
    for (name, text, optimum) in [
        ("a.qubo", format!("c scale : 2\nc offset : 5\n{QUBO}"), 4.0),
        ("a.qubo", format!("c,SCALE,:,-2.0e0,\n{QUBO}c offset : 1\nc scale : -2\n"), -2.0),
        ("a.qubo", format!("c scale : large\nc offset of the 3 rows\n{QUBO}"), -3.0),
        ("a.mqlib", "# scale : 0.5\n# offset : -1\n2 2\n1 1 3\n1 2 2\n".into(), 3.0),
        ("a.coo", "# vartype=SPIN\n# Constant term of objective = 6.5\n0 1 1\n".into(), 5.5),
        (
            "a.opb",
            format!("* #variable= 2\n*   Obj. scale       : 0.5\n*   Obj. offset      : 10\n{OPB}"),
            6.5,
        ),
        ("a.opb", format!("* Obj. scale : -0.5\n* Obj. offset : -10\n{OPB}"), 3.5),
        ("a.lp", format!("Minimize\n obj: + 3 a + 4 b\n\\* constant term = 100 *\\\n{LP_ROWS}"), 103.0),
        ("a.lp", format!("Maximize\n obj: + 3 a + 4 b\n\\* constant term = -1e2 *\\\n{LP_ROWS}"), -93.0),
        ("a.lp", format!("\\ Obj. scale : 2\n\\ Obj. offset : 1\nMinimize\n 3 a + 4 b\n{LP_ROWS}"), 8.0),
    ] {
        assert_eq!(solve(name, &text, "")["objective"], optimum, "{text}");
    }
    refused("a.qubo", &format!("c scale : 0\n{QUBO}"), "", &["line 1", "scale of 0"]);
    refused("a.qubo", &format!("c offset : 1\nc offset : 2\n{QUBO}"), "", &["line 2", "another offset"]);
    refused("a.qubo", &format!("c offset : 1 or so\n{QUBO}"), "", &["line 1", "not a number"]);
    refused(
        "a.lp",
        &format!("Minimize\n a + 7\n\\* constant term = 7 *\\\n{LP_ROWS}"),
        "",
        &["line 3", "too"],
    );
    refused("a.txt", "# scale : 1.0\n# offset : 0.0\n2 1\n1 2 3\n", "", &["line 2", "--format mqlib"]);
}

#[test]
fn a_conversion_keeps_the_scale_and_the_offset() {
    let desk = Desk::with("a.qubo", format!("c scale : 2\nc offset : 5\n{QUBO}"));
    for (file, optimum) in [("b.qubo", 4.0), ("b.coo", 4.0), ("b.json", 4.0), ("b.mqlib", -4.0)] {
        desk.lehr(&format!("convert a.qubo {file}")).exits(0);
        assert_eq!(desk.json(&format!("solve {file} --runs 32"))["objective"], optimum, "{file}");
    }
    desk.lehr("convert a.qubo b.sparse").fails(2, &["offset of 10"]);
}

#[test]
fn a_hash_inside_a_cell_is_text() {
    let table = "source,target\nJava,C#\nC,Java\nC,C#\n#ai,Go\nGo,C\n";
    for text in [
        table.into(),
        table.replace(',', "\t"),
        table.replace(',', " "),
        table.replace("source,target\n", "# languages, by use\n#made by hand\n"),
        table.replace("#ai", "\"#ai\"").replace(',', ";"),
        table.replace("#ai,Go", "Go, #ai").replace("source,target", "#source,target"),
    ] {
        let result = solve("g.csv", &text, "");
        let mut names: Vec<String> = serde_json::from_value(result["variables"].clone()).unwrap();
        names.sort();
        assert!(names == ["#ai", "C", "C#", "Go", "Java"] && result["objective"] == 4.0, "{text}: {result}");
    }
    for (text, names) in [
        ("source,target\n#a,#b\n#b,#c\n", json!(["#a", "#b", "#c"])),
        ("source,target,weight\n1,2,1 # first\n#2,9,1\n2,3,1#last\n", json!([1, 2, 3])),
        ("name,x,y\nShop #1,0,0\n#2,0,1\nShop # 3,1,1 # far\n", json!(["Shop #1", "#2", "Shop # 3"])),
        (",C#,F#\nC#,-1,2\nF#,0,-1\n", json!(["C#", "F#"])),
        ("a b # friends\nb c #too\n", json!(["a", "b", "c"])),
    ] {
        assert_eq!(solve("t.csv", text, "")["variables"], names, "{text}");
    }
    refused("g.txt", "a b\n#my graph\nb c\n", "", &["line 2", "comment"]);
    refused("g.csv", "source,target\na,b # friends\nb,c\n", "", &["line 2", "comment"]);
}

#[test]
fn a_bad_row_under_a_header_is_an_error() {
    for (text, line) in [
        ("source,target,weight\na,b,n/a\nb,c,2\nc,d,3\nd,a,1\n", "line 2"),
        ("source,target,weight\nx,y,heavy\nb,c,2\nc,d,3\nd,a,1\n", "line 2"),
        ("Roads\nsource;target;weight\nx\nb;c;2\nc;d;3\nd;a;1\n", "line 3"),
        ("person,friend,weight\nx,y,heavy\nb,c,2\nc,d,3\nd,a,1\n", "line 2"),
        ("x,y,n/a\nb,c,2\nc,d,3\nd,a,1\n", "line 1"),
        ("a,b,heavy\nb,c,2\nc,d,3\nd,a,1\n", "line 1"),
    ] {
        refused("g.csv", text, "--format edges", &[line]);
    }
    refused("c.csv", "name,x,y\nA,north,east\nB,1,2\nC,3,4\nD,5,1\n", "", &["line 2", "`north`"]);
    let markdown = "| source | target |\n|---|---|\n| a | b |\n| b | c |\n";
    assert_eq!(solve("g.md", markdown, "")["objective"], 2.0);
}

#[test]
fn a_column_that_may_be_the_weight_is_asked_about() {
    for (text, column, weighted) in [
        ("source,target,year\na,b,1999\nb,c,2004\nc,a,2011\n", "year", 4015.0),
        ("source,target,strength,colour\na,b,5,red\nb,c,1,red\nc,a,1,blue\n", "strength", 6.0),
        ("cost;from;to;capacity\n5;a;b;9\n1,5;b;c;9\n1;c;a;9\n", "cost", 6.5),
        ("person,friend,since\na,b,5\nb,c,1\nc,a,1\n", "since", 6.0),
        ("# source target time\n1 2 5\n2 3 1\n3 1 1\n", "time", 6.0),
        ("a b {'cost': 5}\nb c {'cost': 1, 'colour': 'red'}\nc a {}\n", "cost", 6.0),
    ] {
        refused("g.edges", text, "", &[column, "the weight?", "--weight-column none"]);
        assert_eq!(
            solve("g.edges", text, &format!("--weight-column {column}"))["objective"],
            weighted,
            "{text}"
        );
        assert_eq!(solve("g.edges", text, "--weight-column none")["objective"], 2.0, "{text}");
        refused("g.edges", text, "--weight-column absent", &["`absent`"]);
    }
    for (text, cut) in [
        ("source,target,year,Weight\na,b,1999,5\nb,c,2004,1\n", 6.0),
        ("weight,person,friend\n5,a,b\n1,b,c\n", 6.0),
        ("source,target,colour,date\na,b,red,2020-01-02\nb,c,red,2021-03-04\n", 2.0),
    ] {
        assert_eq!(solve("g.edges", text, "")["objective"], cut, "{text}");
    }
    refused("a.qubo", QUBO, "--weight-column none", &["--weight-column does not apply"]);
}

#[test]
fn latitude_and_longitude_are_measured_on_the_globe() {
    let rows = "A,80,0\nB,80,90\nC,80,179\nD,80,-179\nE,80,-90\nF,60,0\n";
    for header in ["name,lat,lon", "City,Latitude (deg),Longitude (deg)", "# name,lat,lng"] {
        let result = solve("c.csv", &format!("{header}\n{rows}"), "");
        let tour: Vec<i32> = serde_json::from_value(result["assignment"].clone()).unwrap();
        assert!((result["objective"].as_f64().unwrap() - 10_440.0).abs() < 5.0, "{result}");
        let mut legs = tour.iter().zip(tour.iter().cycle().skip(1));
        // The tour's mirror image, with F between A and B, is as short.
        assert!(legs.any(|(from, to)| from.min(to) == &2 && from.max(to) == &3), "{tour:?}");
    }
    // Three quarters of a great circle, with the columns in another order.
    let octant = solve("c.csv", "lon,x,y,lat\n0,0,0,0\n90,1,0,0\n17,0,1,90\n", "");
    assert!((octant["objective"].as_f64().unwrap() - 30_022.7).abs() < 0.1, "{octant}");
    refused("c.csv", "name,lat\nA,10\nB,20\nC,30\n", "", &["line 1", "`lat` and `lon`"]);
    refused("c.csv", "lat,lon\n10,20\n120,30\n", "", &["line 3", "latitude"]);
}

#[test]
fn what_could_be_another_problem_is_asked_about() {
    for (name, text, phrases) in [
        ("g.edges", "3 2\n1 2\n1 3\n", ["line 1", "counts"]),
        ("g.edges", "Person Friend\na b\nb c\n", ["line 1", "a title or a header"]),
        ("g.edges", "id,person,friend,weight\n1,a,b,2\n2,b,c,3\n", ["line 1", "`source` and `target`"]),
        ("c.tsp", "0,1\n2,3\n4,5\n", ["line 1", "header"]),
        ("q.sparse", "2 2\n1 2 1\n2 1 1\n", ["both ways", "one triangle"]),
        ("g.clq", "p edge 2 1\nn 1 7\ne 1 2\n", ["line 2", "weights"]),
        ("d.csv", "0,2,3,1\n2,0,4,1\n3,4,0,5\n1,1,5,0\n", ["distances", "--format matrix"]),
    ] {
        refused(name, text, "", &phrases);
    }
}
