//! Matrices, edge lists, lists of cities and dimod's binary files, as programs and people write them.

use crate::samples::{objective, parse, rows};
use lehr_problems::formats::{self, Document, Format, ReadOptions};
use std::path::Path;

fn detect(name: &str, text: &str) -> Result<Document, String> {
    formats::parse(text, Path::new(name), &ReadOptions::default()).map_err(|fault| fault.cause)
}

fn names(document: &Document) -> String {
    let labels = document.names.labels(document.problem.variables());
    labels.iter().map(ToString::to_string).collect::<Vec<_>>().join("|")
}

fn objectives(document: &Document) -> Vec<f64> {
    rows(document.problem.variables(), 2).map(|row| objective(document, &row)).collect()
}

#[test]
fn a_matrix_is_the_same_with_any_labels() {
    let value = |x: Vec<i32>| f64::from(-x[0] + 3 * x[0] * x[1] - 4 * x[1] * x[2]) + 0.5 * f64::from(x[2]);
    for (text, labels) in [
        ("-1 2 0\n1 0 -4\n0 0 0.5\n", "0|1|2"),
        ("-1;2;0\n1;0;-4\n0;0;0,5\n", "0|1|2"),
        ("[[-1.   2.   0. ]\n [ 1.   0.  -4. ]\n [ 0.   0.   0.5]]\n", "0|1|2"),
        (",0,1,2\n0,-1,2,0\n1,1,0,-4\n2,0,0,0.5\n", "0|1|2"),
        ("\t0\t1\t2\n0\t-1\t2\t0\n1\t1\t0\t-4\n2\t0\t0\t0.5\n", "0|1|2"),
        ("0,1,2\n-1,2,0\n1,0,-4\n0,0,0.5\n", "0|1|2"),
        ("Q of May\n,a,b c,d\na,-1,2,0\nb c,1,0,-4\nd,0,0,0.5\n", "a|b c|d"),
        ("name,a,b,c\nb,1,0,-4\na,-1,2,0\nc,0,0,0.5\n", "a|b|c"),
        ("a,b,c,,note\n-1,2,0,A,x\n1,0,-4,B,y\n0,0,０．５,C,z\n", "a|b|c"),
        (",a,b,c\n0,-1,2,0\n1,1,0,-4\n2,0,0,0.5\n", "a|b|c"),
        ("a,b,c\n-1,2,0\n1,0,-4\n0,0,0.5\n", "a|b|c"),
        ("   a  b  c\na -1  2  0\nb  1  0 -4\nc  0  0 .5\n", "a|b|c"),
        ("a,-1,2,0\nb,1,0,-4\nc,0,0,0.5\n", "a|b|c"),
    ] {
        for document in [parse(Format::Matrix, text).expect(text), detect("q.csv", text).expect(text)] {
            assert_eq!(objectives(&document), rows(3, 2).map(value).collect::<Vec<_>>(), "{text}");
            assert_eq!(names(&document), labels, "{text}");
        }
    }
    assert_eq!(objectives(&parse(Format::Matrix, "2\n1 2\n3 4\n").unwrap()), [0.0, 1.0, 4.0, 10.0]);
    assert_eq!(objectives(&parse(Format::Matrix, "-7").unwrap()), [0.0, -7.0]);
    for (text, cause) in [
        ("1,2,3,4\n5,6,7,8\n", "2 rows of 4 cells"),
        ("1,2,3,4\n5,6,7\n1,2,3,4\n1,2,3,4\n", "ragged"),
        ("1,2,3,4\n5,,7,8\n1,2,3,4\n1,2,3,4\n", "entry is missing"),
        ("n/a,2,3\n5,6,7\n1,2,3\n", "`n/a` is not a number"),
        ("a,b,c\n5,2,3\n4,5,6\n", "is a row missing?"),
    ] {
        let fault = parse(Format::Matrix, text).expect_err(text);
        assert!(fault.cause.contains(cause), "{text}: {fault:?}");
    }
}

#[test]
fn an_edge_list_is_the_same_from_any_program() {
    let cut = |x: Vec<i32>| f64::from(x[0] ^ x[1]) + 2.5 * f64::from(x[1] ^ x[2]);
    for (name, text, labels) in [
        ("g.wel", "1 2 1\n2 3 2.5\n", "1|2|3"),
        ("g.edges.gz", "% sym weighted\n%\n0 1 1\n1 2 2.5\n", "0|1|2"),
        ("g.edgelist", "10 20 1\n20 10 1\n3000000000 20 2.5\n", "10|20|3000000000"),
        ("g.edges", "3 2\n1 2 1\n2 3 2.5\n", "1|2|3"),
        ("g.txt", "3 2\n0 1 1\n1 2 2.5\n", "0|1|2"),
        ("g.txt", "3;2\n1;2;1,0\n2;3;2,5\n", "1|2|3"),
        ("g.txt", "3,2\n1,2,1\n2,3,\"2,5\"\n", "1|2|3"),
        ("g.txt", "0 1 {}\n1 2 {'colour': 'red', 'weight': np.float64(2.5)}\n", "0|1|2"),
        ("g.txt", "(0, 0) (0, 1) {}\n(0, 1) (1, 1) {'weight': 2.5}\n", "(0, 0)|(0, 1)|(1, 1)"),
        ("g.csv", "u,v,w\na,é b,1\ne\u{301}\u{a0}b,c,2.5\n", "a|é b|c"),
        ("g.edgelist", "a b 1\nb c 2.5\n", "a|b|c"),
        ("g.csv", "Roads\nWeight;Type;Source;Target\n1;x;Old Town;B\n2,5;x;B;C\n", "Old Town|B|C"),
        ("g.csv", ",source,target,weight\n0,0,1,1\n1,1,2,2.5\n", "0|1|2"),
    ] {
        let document = detect(name, text).expect(text);
        assert_eq!(objectives(&document), rows(3, 2).map(cut).collect::<Vec<_>>(), "{text}");
        assert_eq!(names(&document), labels, "{text}");
    }
    for text in ["u v\nv w\n", "from,to\nu,v\nv,w\n"] {
        assert_eq!(names(&detect("g.txt", text).unwrap()), "u|v|w", "{text}");
    }
    let long_header = detect("g.dat", "4 5 0\n1 2 1\n2 3 1\n3 4 1\n4 1 1\n1 3 1\n").unwrap();
    assert!(objective(&long_header, &[0, 1, 0, 1]) == 4.0 && long_header.notes[0].contains("third number"));
}

#[test]
fn cities_are_the_same_with_any_names() {
    for (text, labels) in [
        ("\u{2212}1.5 0\n0 0\n0 2\n", "1|2|3"),
        ("x,y\n-1.5,0\n0,0\n0,2\n", "1|2|3"),
        ("0,1\n-1.5,0.0\n0.0,0.0\n0.0,2.0\n", "1|2|3"),
        (",0,1\n0,-1.5,0\n1,0,0\n2,0,2\n", "1|2|3"),
        ("A -1.5 0\nB 0 0\nC 0 2\n", "A|B|C"),
        ("y;note;x;City\n0;;-1,5;New Town\n0;a;0;\"B; C\"\n2;b;0;L'Isle\n", "New Town|B; C|L'Isle"),
        ("id,x,y\n7,-1.5,0\n8,0,0\n3,0,2\n", "7|8|3"),
    ] {
        let document = parse(Format::Tsp, text).expect(text);
        assert_eq!((objective(&document, &[0, 1, 2]), &*names(&document)), (6.0, labels), "{text}");
        // Three rows of three numbers could be a matrix as well.
        assert!(text.starts_with(',') || detect("c.csv", text) == Ok(document), "{text}");
    }
}

#[test]
fn a_file_that_could_be_several_things_names_each_with_its_option() {
    for (text, options) in [
        ("-1.5 2\n0 -1\n", &["matrix", "tsp"][..]),
        ("1 2\n2 3\n3 1\n", &["edges", "tsp"]),
        ("1 2 1\n2 3 1\n3 1 1\n", &["edges", "coo", "matrix"]),
        ("a b 1\nb c 1\n", &["edges", "coo"]),
        ("2 2\n1 1 4\n1 2 -3\n", &["maxcut", "biqmac", "mqlib"]),
    ] {
        let cause = detect("file.txt", text).expect_err(text);
        assert!(options.iter().all(|name| cause.contains(&format!("‹format={name}›"))), "{cause}");
    }
    let [least, largest] =
        [Format::Biqmac, Format::Mqlib].map(|format| parse(format, "2 2\n1 1 4\n1 2 -3\n").unwrap());
    assert_eq!([objectives(&least), objectives(&largest)], [[0.0, 4.0, 0.0, -2.0]; 2]);
    assert_eq!([least.problem.sense().sign(), largest.problem.sense().sign()], [1.0, -1.0]);
}

/// `0.5 + a - 2 b + 3 ab` over spins, as dimod's manual lays it out.
fn binary_bqm(version: u8, real: fn(f32) -> Vec<u8>) -> Vec<u8> {
    let sized = |text: &str| [&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat();
    let labels = r#"["a", [0, 1]]"#;
    let bits = 8 * real(0.0).len();
    let variables = if version == 1 { labels } else { "true" };
    let header = format!(
        r#"{{"dtype": "float{bits}", "itype": "int32", "ntype": "int32", "shape": [2, 1], "variables": {variables}, "vartype": "SPIN"}}  "#
    );
    let mut bytes = [b"DIMODBQM", &[version, 0][..], &sized(&header), &real(0.5)].concat();
    for (number, bias) in [(0u32, 1.0), (1, -2.0), (1, 3.0), (0, 3.0)] {
        bytes.extend(number.to_le_bytes().into_iter().chain(real(bias)));
    }
    if version == 1 { bytes } else { [bytes, b"VARS".into(), sized(labels)].concat() }
}

#[test]
fn a_binary_file_of_dimod_is_read_whole_or_not_at_all() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let read = |bytes: &[u8]| {
        std::fs::write(&file, bytes).unwrap();
        formats::read(file.path(), &ReadOptions::default())
    };
    let double = binary_bqm(2, |value| f64::from(value).to_le_bytes().into());
    for bytes in [double, binary_bqm(1, |value| value.to_le_bytes().into())] {
        let document = read(&bytes).unwrap();
        assert_eq!((objective(&document, &[1, -1]), &*names(&document)), (0.5, "a|[0,1]"));
        assert_eq!(objective(&document, &[-1, -1]), 4.5);
        // The minor version, in byte 9, adds nothing that a reader needs.
        for at in (0..bytes.len()).filter(|&at| at != 9) {
            let mut damaged = bytes.clone();
            damaged[at] ^= 0x41;
            assert!(
                read(&bytes[..at]).is_err() && read(&damaged).ok().as_ref() != Some(&document),
                "byte {at}"
            );
        }
    }
}
