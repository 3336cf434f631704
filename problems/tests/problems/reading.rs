//! Good files.

use crate::samples::{BQM, SAMPLES, objective, options, parse, rows};
use lehr_problems::encodings::{Sense, Vartype};
use lehr_problems::formats::{self, Format, ReadOptions};
use std::path::Path;

#[test]
fn each_sample_has_the_objective_that_its_format_defines() {
    for (format, text) in &SAMPLES[..9] {
        let document = parse(*format, text).unwrap();
        for row in rows(4, 2) {
            let [a, b, c, _] = row[..] else { unreachable!() };
            let count = |holds: bool| f64::from(u8::from(holds));
            let expected = match format {
                Format::Maxcut | Format::Mtx => count(a != b) - 2.5 * count(b != c),
                Format::Col => count(a == b) + count(b == c),
                Format::Cnf => count((a, b, c) == (0, 1, 0)) + count(a == 1),
                _ => f64::from(3 * a - 2 * c - 4 * a * b + 5 * b * c),
            };
            assert_eq!(objective(&document, &row), expected, "{format:?} at {row:?}");
        }
        let maximised = matches!(format, Format::Maxcut | Format::Mtx | Format::Orlib);
        assert_eq!((document.problem.variables(), document.problem.sense() == Sense::Max), (4, maximised));
    }
    let lengths =
        SAMPLES[9..].iter().map(|(format, text)| objective(&parse(*format, text).unwrap(), &[0, 1, 2]));
    assert_eq!(lengths.collect::<Vec<_>>(), [1.5 + 2.0 + 2.5, 1.0 + 2.0 + 2.0]);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    for (format, plain) in SAMPLES {
        let mut texts = vec![
            plain.replace('\n', "\r\n"),
            plain.replace('\n', "\r"),
            plain.replace('\n', " \n\n"),
            plain.replace(' ', "\t"),
            format!("\u{feff}{plain}"),
        ];
        if format != Format::Bqm {
            texts.extend([
                plain.replace(' ', ",").replace('\n', ",,\n"),
                plain.replace(' ', ";"),
                plain.to_uppercase(),
                plain.to_lowercase(),
                format!("Company problems, as exported\n\n{plain}"),
                plain.replace(" 2\n", " 2e0\n").replace(" 1\n", " +1\n").replace(" -", " \u{2212}"),
            ]);
        }
        let utf16 = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        // Nothing but its name tells a Biq Mac file from a graph.
        let path = folder.path().join(if format == Format::Biqmac { "file.SPARSE" } else { "file.txt" });
        let mut options = options(format);
        options.format = None;
        for bytes in texts.into_iter().map(String::into_bytes).chain([utf16]) {
            std::fs::write(&path, &bytes).unwrap();
            let read = formats::read(&path, &options).map_err(|error| error.cause);
            let titled = bytes.starts_with(b"Company");
            let read = read.map(|mut document| {
                assert_eq!(
                    document.notes.pop_if(|note| note.contains("line 1 is skipped")).is_some(),
                    titled
                );
                document
            });
            assert_eq!(read, Ok(parse(format, plain).unwrap()), "{:?}", String::from_utf8_lossy(&bytes));
        }
    }
}

#[test]
fn options_say_what_a_file_does_not() {
    let mut said = ReadOptions::default();
    said.vartype = Some(Vartype::Spin);
    said.sense = Some(Sense::Max);
    let spins = formats::parse("0 0 2\n0 1 5\n", Path::new("file"), &said).unwrap();
    assert_eq!((objective(&spins, &[-1, 1]), spins.problem.sense()), (-7.0, Sense::Max));

    let two = "2\n1 1\n1 1 4\n2 1\n1 2 3\n";
    let first = parse(Format::Orlib, two).unwrap();
    assert!(objective(&first, &[1]) == 4.0 && first.notes[0].contains("‹instance›"));
    let mut said = options(Format::Orlib);
    said.instance = Some(2);
    assert_eq!(objective(&formats::parse(two, Path::new("file"), &said).unwrap(), &[1, 1]), 6.0);
}

#[test]
fn an_edge_counts_as_often_as_its_format_says() {
    let general = "%%MatrixMarket matrix coordinate pattern general\n3 3 4\n1 2\n2 1\n3 2\n2 2\n";
    assert_eq!(objective(&parse(Format::Mtx, general).unwrap(), &[0, 1, 0]), 2.0);
    assert_eq!(objective(&parse(Format::Maxcut, "2 3\n1 1 5\n1 2 1\n2 1 2\n").unwrap(), &[1, 0]), 3.0);
    for declared in [2, 3, 4] {
        let graph = parse(Format::Col, &format!("p edge 3 {declared}\ne 1 2\ne 2 1\ne 2 3\n")).unwrap();
        assert_eq!(objective(&graph, &[0, 0, 0]), 2.0);
    }
    assert_eq!(objective(&parse(Format::Biqmac, "3 2\n1 2 1\n3 1 2\n").unwrap(), &[1, 1, 1]), 6.0);
    let looped = parse(Format::Col, "p edge 2 1\ne 2 2\n").unwrap();
    assert!(!looped.problem.score(&[0, 1]).valid && looped.notes[0].contains("vertex 2"));
}

#[test]
fn variables_are_found_as_the_file_numbers_or_names_them() {
    let find = |format, text, name| parse(format, text).unwrap().names.find(name, 4);
    let labels = ["a", "7", "[0, 1]", "[0,1]", "\"d\"", "0"].map(|name| find(Format::Bqm, BQM, name));
    assert_eq!(labels, [Some(0), Some(1), Some(2), Some(2), Some(3), None]);
    assert_eq!(
        ["0", "1", "4", "5"].map(|name| find(Format::Maxcut, "4 0", name)),
        [None, Some(0), Some(3), None]
    );
    assert_eq!(["0", "4"].map(|name| find(Format::Qubo, "p qubo 0 4 0 0", name)), [Some(0), None]);
}
