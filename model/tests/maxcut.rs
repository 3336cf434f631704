//! Reading Max-Cut files, good and bad.

use lehr_model::formats::{self, text::ReadError};
use lehr_model::problem::{Edge, Problem};

fn read(bytes: impl AsRef<[u8]>, said_maxcut: bool) -> Result<Problem, ReadError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("graph.txt");
    std::fs::write(&path, bytes).unwrap();
    formats::read(&path, said_maxcut)
}

#[test]
fn a_graph_reads_the_same_however_it_was_saved() {
    let edges = vec![Edge { ends: (0, 1), weight: 1.0 }, Edge { ends: (2, 1), weight: -2.5 }];
    let graph = Problem { vertices: 4, edges };
    let plain = "4 2\n1 2 1\n3 2 -2.5\n";
    for text in [
        plain,
        "4 2 \r\n1 2 1\r\n3 2 -2.5",
        "4 2\r1 2 1\r3 2 -2.5\r",
        "\u{feff}4,2,\n1,2,1\n\"3\",\"2\",\"-2.5\"\n",
        "A title\n\n4\t2 # sizes\n1.0 2e0 +1\n\n3 2 \u{2212}25e-1\n\n",
    ] {
        assert_eq!(read(text, false).unwrap(), graph, "{text:?}");
    }
    let utf16: Vec<_> = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(utf16, false).unwrap(), graph);
    assert_eq!(graph.objective(&[true, false, true, true]), -1.5);
    assert_eq!(read("1 0", false).unwrap(), Problem { vertices: 1, edges: Vec::new() });
}

#[test]
fn a_fault_is_given_with_the_file_the_line_and_the_cause() {
    for (text, line, cause) in [
        ("", 1, "the file is empty"),
        ("\n \n", 1, "the file is empty"),
        ("<html>\n</html>\n", 2, "without a header `vertices edges`"),
        ("3\n", 1, "expected `vertices edges`, found `3`"),
        ("1 2 1\n2 3 1\n", 1, "expected `vertices edges`"),
        ("3x 2\n1 2 1\n2 3 1\n", 1, "the number of vertices must be a whole number, 0 or more, not `3x`"),
        ("0 0\n", 1, "at least one vertex"),
        ("-3 1\n", 1, "the number of vertices must be a whole number"),
        ("99999999999999999999 1\n", 1, "more than the limit of 4000000"),
        ("3 1e9\n", 1, "more than the limit of 50000000"),
        ("3 3\n1 2 1\n", 2, "without 2 of the 3 edges that line 1 declares"),
        ("3 2\n1 2 1\n2 3", 3, "expected `vertex vertex weight`, found `2 3`"),
        ("3 1\n1 2 1\n2 3 1\n", 3, "more edges than the 1 that line 1 declares"),
        ("3 1\r\n\r\n# note\r\n0 2 1\r\n", 4, "vertex 0 is out of range; expected 1 to 3"),
        ("3 1\n1 4 1\n", 2, "vertex 4 is out of range"),
        ("3 1\n1.5 2 1\n", 2, "vertex must be a whole number"),
        ("3 1\n1 2 heavy\n", 2, "weight `heavy` is not a number"),
        ("3 1\n1 2 NaN\n", 2, "is not finite"),
        ("3 1\n1 2 1e200\n", 2, "beyond the limit"),
        ("3 1\n1 2 0,5\n", 2, "write decimals with a point"),
        ("3 1\n2 2 1\n", 2, "--format"),
    ] {
        let message = read(text, false).unwrap_err().to_string();
        let placed = message.contains(&format!("graph.txt, line {line}: "));
        assert!(placed && message.contains(cause), "{text:?} gave: {message}");
    }
}

#[test]
fn a_loop_is_never_cut_once_the_file_is_known_to_be_a_graph() {
    assert_eq!(read("2 2\n1 1 5\n1 2 1\n", true).unwrap().objective(&[true, false]), 1.0);
}

#[test]
fn what_is_not_a_file_is_named_without_a_line() {
    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path().join("absent"), folder.path().to_owned()] {
        let error = formats::read(&path, false).unwrap_err();
        assert_eq!((error.path, error.line), (path, None));
    }
}

#[test]
fn binary_junk_gives_a_short_printable_message() {
    let junk: Vec<u8> = b"2 1\n1 ".iter().copied().chain((14..=255).filter(|&byte| byte != b'#')).collect();
    let cause = read(junk, false).unwrap_err().cause;
    assert!(cause.len() < 200 && !cause.contains(char::is_control), "{cause:?}");
}
