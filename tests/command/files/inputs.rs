//! Compressed files, standard input and encodings, for every reader.

use super::names_table;
use crate::support::Desk;
use std::fs;

/// Its best is -3 as a Biq Mac matrix, which nothing but its name says that it is.
const MATRIX: &str = "2 3\n1 1 -1\n2 2 -3\n1 2 4\n";

#[test]
fn a_compressed_file_or_a_pipe_gives_what_the_plain_file_gives() {
    let desk = Desk::with("model.sparse", MATRIX);
    desk.bash("gzip -k model.sparse && lehr convert model.sparse model.sparse.xz").exits(0);
    assert!(fs::read(desk.path("model.sparse.xz")).unwrap().starts_with(b"\xfd7zXZ"));
    for line in [
        "lehr solve model.sparse.gz",
        "lehr solve model.sparse.xz",
        "lehr solve - --format biqmac < model.sparse",
        "cat model.sparse.gz | lehr solve - --format biqmac",
        "(head -2 model.sparse | gzip; tail -2 model.sparse | gzip) | lehr solve - --format biqmac",
    ] {
        let result = desk.bash(&format!("{line} --seed 1 --runs 8 --json")).exits(0).json();
        assert_eq!((&result["format"], &result["objective"]), (&"biqmac".into(), &(-3.0).into()), "{line}");
    }
    desk.bash("lehr solve - < model.sparse").fails(2, &["standard input, line 2"]);
    desk.bash("lehr solve - --format biqmac --start - < model.sparse").fails(2, &["only once"]);
}

#[test]
fn a_table_gives_the_same_net_in_any_unicode_encoding_or_wrapping() {
    let text = names_table();
    let desk = Desk::with("utf-8.csv", &text);
    desk.write("marked.csv", format!("\u{feff}{text}"));
    desk.write(
        "utf-16.csv",
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    desk.bash("gzip -k utf-16.csv").exits(0);
    let train = |file| desk.bash(&format!("lehr train {file} --seed 1 --json")).exits(0).json();
    let plain = train("utf-8.csv");
    assert_eq!(plain["train_accuracy"], 1.0);
    for file in ["marked.csv", "utf-16.csv", "utf-16.csv.gz", "- < utf-16.csv"] {
        let other = train(file);
        assert!(["inputs", "classes", "net"].iter().all(|key| other[key] == plain[key]), "{file}: {other}");
    }
}

#[test]
fn bytes_that_are_no_text_are_refused_with_a_remedy() {
    let desk = Desk::with("model", MATRIX);
    desk.bash("gzip < model | head -c 25 > short && tar czf archive model").exits(0);
    desk.write("workbook", b"PK\x03\x04\x14\0");
    desk.write("binary", b"1 0\n\0\x01\x02");
    desk.write("windows", b"1 0\n# \xfc\n");
    fs::File::create(desk.path("huge")).unwrap().set_len((2 << 30) + 1).unwrap();
    for (file, cause) in [
        ("short", "compressed file is damaged or cut short"),
        ("archive", "unpack an archive"),
        ("workbook", "a workbook as CSV"),
        ("binary", "line 2 has a zero byte"),
        ("windows", "line 2 has a zero byte or is not UTF-8; save the file as UTF-8"),
        ("huge", "limit of 2 GiB"),
    ] {
        desk.lehr(&format!("solve {file}")).fails(2, &[file, cause]);
        desk.lehr(&format!("train {file}")).fails(2, &[file, cause]);
    }
}

#[test]
#[ignore = "slow"]
fn a_small_file_that_unpacks_past_the_limit_is_refused() {
    let desk = Desk::new();
    let member = lehr_files::pack("part.gz".as_ref(), vec![b' '; 1 << 20]).unwrap();
    desk.write("large.gz", member.repeat(1025));
    desk.lehr("solve large.gz").fails(2, &["unpacks to more than the limit of 1 GiB"]);
}
