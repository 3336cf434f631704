//! Graphs in METIS, GML and GraphML.

use crate::support::Desk;
use serde_json::json;

const KITE: [(usize, usize, u32); 4] = [(0, 1, 3), (0, 2, 1), (1, 2, 2), (2, 3, 5)];
const RING: &str = "% weighted\n4 4 1\n2 3 4 1\n1 3 3 2\n2 2 4 5\n3 5 1 1\n";

fn gml(key: &str) -> String {
    let nodes = ["a", "b &amp; c", "caf&#233;", "d"].into_iter().zip(0..);
    let nodes = nodes.map(|(name, id)| format!(" node [ id {id} label \"{name}\" graphics [ x 1 ] ]\n"));
    let edges = KITE.map(|(i, j, weight)| format!(" edge [ source {i} target {j} {key} {weight} ]\n"));
    format!("Creator \"x\"\ngraph\n[\n{}{}]\n", nodes.collect::<String>(), edges.concat())
}

fn graphml(key: &str) -> String {
    let nodes = (0..4).map(|id| format!("<node id='n{id}'/>\n")).collect::<String>();
    let data = |weight| if weight == 5 { String::new() } else { format!("<data key='d0'>{weight}</data>") };
    let edges =
        KITE.map(|(i, j, weight)| format!("<edge source='n{i}' target='n{j}'>{}</edge>\n", data(weight)));
    format!(
        "<?xml version='1.0'?>\n<graphml xmlns='http://graphml.graphdrawing.org/xmlns'>\n\
         <key id='d0' for='edge' attr.name='{key}'><default>5</default></key>\n\
         <graph edgedefault='undirected'>\n{nodes}{}</graph></graphml>\n",
        edges.concat()
    )
}

#[test]
fn each_format_is_told_by_its_content_and_gives_the_cut() {
    for (text, format, cut) in [
        (RING, "metis", 11.0),
        ("4 2\n2\n1 4\n\n2\n", "metis", 2.0),
        ("3 2 111 2\n9 8 7 2 4\n9 8 7 1 4 3 2\n9 8 7 2 2\n", "metis", 6.0),
        (&gml("weight"), "gml", 10.0),
        (&gml("value"), "gml", 10.0),
        (&graphml("weight"), "graphml", 10.0),
    ] {
        let result = Desk::with("graph", text).json("solve graph --runs 32");
        assert_eq!([&result["format"], &result["objective"]], [&json!(format), &json!(cut)], "{text}");
    }
    let clique = Desk::with("graph", gml("weight")).json("solve graph --problem clique");
    assert_eq!(
        [&clique["variables"], &clique["objective"]],
        [&json!(["a", "b & c", "café", "d"]), &json!(3.0)]
    );
    assert_eq!(Desk::with("a.graph", "3 2\n1 2 1\n2 3 4\n").json("solve a.graph")["objective"], 5.0);
}

#[test]
fn an_attribute_with_another_name_is_asked_about() {
    for text in [gml("year"), graphml("year")] {
        let desk = Desk::with("graph", text);
        desk.lehr("solve graph").fails(2, &["is `year` the weight?", "--weight-column year"]);
        for (answer, cut) in [("year", 10.0), ("none", 3.0)] {
            assert_eq!(desk.json(&format!("solve graph --weight-column {answer}"))["objective"], cut);
        }
    }
}

#[test]
fn a_fault_is_named_by_its_line() {
    let [gml, graphml] = [gml("weight"), graphml("weight")];
    for (name, text, phrases) in [
        ("a.metis", RING.replace("3 5 1 1", "3 6 1 1"), ["line 6", "the other way"]),
        ("a.graph", RING.replace("3 5 1 1", "3 5"), ["line 3", "does not list it"]),
        ("a.metis", RING.replace("4 4 1", "4 5 1"), ["line 6", "1 of the 5 edges"]),
        ("a.metis", RING.replace("4 4 1", "4 4 2"), ["line 2", "flags"]),
        ("a", gml.replace("target 3", "target 9"), ["line 11", "no vertex has the id `9`"]),
        ("a", gml.replace("id 3", "id 2"), ["line 7", "two vertices"]),
        ("a", gml.replace("]\n]\n", "]\n"), ["line 11", "without a `]`"]),
        ("a", graphml.replace(">2<", ">two<"), ["line 11", "`two` is not a number"]),
        ("a", graphml.replace("</graph>", ""), ["line 13", "not well-formed"]),
        ("a", graphml.replace("<node id='n3'/>", "<hyperedge/>"), ["line 8", "hyperedges"]),
        (
            "a",
            graphml.replace("<node id='n3'/>", &"<a>".repeat(100_000)),
            ["line 8", "deeper than the limit"],
        ),
    ] {
        Desk::with(name, text).lehr(&format!("solve {name}")).fails(2, &phrases);
    }
}
