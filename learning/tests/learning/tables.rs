//! Tables as people save them, and the inputs that they become.

use lehr_learning::encoding::{Cutting, Encoded, Encoding, Kind, Labelled};
use lehr_learning::patterns::Patterns;
use lehr_learning::table::Table;
use lehr_problems::text::Fault;

const CLEAN: &str = "colour,size,ripe,class
red,1.5,y,good
green,2.5,n,bad
blue,?,y,good
red,1200.5,n,bad
green,1.5,?,good
blue,2.5,y,bad
";

fn fit(text: &str, label: Option<&str>) -> Result<(Encoding, Patterns), Fault> {
    let rows = Labelled::new(Table::parse(text)?, None, label, &[], None)?;
    let (encoding, _) = rows.fit(Cutting::Quantiles, |_| true)?;
    let patterns = rows.patterns(&encoding, |_| true);
    Ok((encoding, patterns))
}

fn apply(training: &str, text: &str) -> Result<Encoded, Fault> {
    fit(training, None)?.0.apply(Table::parse(text)?, None)
}

fn inputs(patterns: &Patterns) -> Vec<Vec<i8>> {
    patterns.iter().map(|(inputs, _)| inputs.to_vec()).collect()
}

fn without_header() -> &'static str {
    CLEAN.split_once('\n').unwrap().1
}

#[track_caller]
fn assert_fault<T>(outcome: Result<T, Fault>, line: Option<usize>, phrase: &str) {
    let fault = outcome.err().expect("it should be refused");
    assert!(fault.line == line && fault.cause.contains(phrase), "{fault:?}");
}

#[test]
fn categories_are_one_hot_numbers_are_cut_and_missing_values_are_zero() {
    let (encoding, patterns) = fit(CLEAN, None).unwrap();
    let names = ["colour = blue", "colour = green", "colour = red", "size > 2", "size > 600", "ripe = y"];
    assert_eq!(encoding.input_names(), names);
    assert_eq!(encoding.classes, ["bad", "good"]);
    assert_eq!(patterns.get(0), (&[-1, -1, 1, -1, -1, 1][..], 1));
    assert_eq!(patterns.get(2), (&[1, -1, -1, 0, 0, 1][..], 1));
    assert_eq!(patterns.get(3), (&[-1, -1, 1, 1, 1, -1][..], 0));
    assert_eq!(patterns.get(4).0[5], 0);
}

#[test]
fn every_way_of_saving_a_table_gives_the_same_patterns() {
    let bare = without_header();
    let ways = [
        bare.to_owned(),
        CLEAN.replace(',', ";").replace('.', ","),
        bare.replace(',', ";").replace('.', ",").replace("1200", "1.200"),
        CLEAN.replace(',', "\t"),
        format!(" {}", bare.replace(',', "   ")),
        CLEAN.replace(',', " \t").replace("red", "red\t"),
        CLEAN.replace(',', ", ").replace("red", "\"red\"").replace("blue", "BLUE"),
        CLEAN.replace("1200.5", "\"1,200.50\"").replace('?', "").replace('\n', ",\r\n"),
        CLEAN.replace('\n', "\r\r").replace('?', "N/A"),
        CLEAN.replacen("red", "Ｒed.", 1).replacen("good", "Good", 1),
        format!("Fruit report,,,\n,,,\n{CLEAN},,,\n,,,\n"),
        format!("Harvest of May, by weight\n{CLEAN}"),
        format!("Fruit report\n\n{bare}"),
        format!("Looks,,Taste,\n{CLEAN}"),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
        format!("# exported, today\n# {CLEAN}# the end\n"),
        format!("0,1,2,3\n{bare}"),
        format!("{CLEAN}total,1208.5,,\n"),
    ];
    let clean = fit(CLEAN, None).unwrap().1;
    for text in ways {
        assert_eq!(fit(&text, None).map(|(_, patterns)| patterns).as_ref(), Ok(&clean), "{text}");
    }
}

#[test]
fn tiny_tables_keep_their_first_row_unless_it_is_a_header() {
    for text in [
        "0,0,0\n0,1,1\n1,0,1\n1,1,0",
        "no no no\nno yes yes\nyes no yes\nyes yes no",
        "1,2,a\n2,2,b\n1,3,b\n2,3,a",
    ] {
        assert_eq!(fit(text, None).unwrap().1.count(), 4, "{text}");
        let header = if text.contains(',') { "x,y,label" } else { "x y label" };
        assert_eq!(fit(&format!("{header}\n{text}"), None).unwrap().1.count(), 4, "{text}");
    }
}

#[test]
fn a_fault_names_its_line_and_its_cause() {
    assert_fault(
        fit(&CLEAN.replace("blue,?,y", "\n\nblue,?"), None),
        Some(6),
        "4 fields, and this one has 3",
    );
    assert_fault(fit(&CLEAN.replace("n,bad\nblue", "n,bad,7\nblue"), None), Some(3), "this one has 5");
    assert_fault(fit(&without_header().replacen(",good", "", 1), None), Some(1), "ragged");
    assert_fault(fit(&CLEAN.replacen(",class", "", 1), None), Some(1), "ragged");
    assert_fault(fit(&CLEAN.replace("bad", "good"), None), None, "only one class");
    let measured: String = (0..30).map(|row| format!("{},{row}.5\n", row % 3)).collect();
    assert_fault(fit(&measured, None), None, "30 values in 30 rows");
    assert_fault(fit(CLEAN, Some("taste")), None, "no column `taste`; the columns are `colour`");
    assert_fault(fit(without_header(), Some("5")), None, "numbered 1 to 4");
    assert_fault(fit(&CLEAN.replace('?', "big"), None), Some(4), "`big` is not a number");
    assert_fault(fit(&CLEAN.replace("n,bad\nblue", "n,\"bad\nblue"), None), Some(3), "never closes");
    assert_fault(fit("1,200\ta\n7\tb\n9\ta\n11\tb", None), Some(1), "thousands or decimals");
    assert_fault(fit("\n\n", None), None, "empty");
}

#[test]
fn new_rows_are_read_by_name_or_by_order_with_or_without_labels() {
    let expected = [vec![-1, 1, -1, 1, -1, 1], vec![0, 0, 0, -1, -1, -1]];
    for (text, labelled) in [
        ("green,7,y,good\npink,0,n,BAD", true),
        ("green;7;y\npink;0;n", false),
        ("green,7,y,\npink,0,n,", false),
        ("Ripe,note,SIZE,colour\ny,a,7,green\nn,b,0,pink", false),
        ("class,colour,size,ripe\ngood,green,7,y\nbad,pink,0,n", true),
    ] {
        let rows = apply(CLEAN, text).unwrap();
        assert_eq!(
            (inputs(&rows.patterns), rows.unseen, rows.labelled),
            (expected.to_vec(), 1, vec![labelled; 2]),
            "{text}"
        );
    }
    assert_eq!(
        inputs(&apply(without_header(), CLEAN).unwrap().patterns),
        inputs(&fit(CLEAN, None).unwrap().1)
    );
    assert_eq!(inputs(&apply(CLEAN, "red,3,").unwrap().patterns), [[-1, -1, 1, 1, -1, 0]]);
    assert_fault(apply(CLEAN, "colour,ripe\nred,y"), None, "no column `size`");
    assert_fault(apply(CLEAN, "red,1\nblue,2"), None, "has 2 columns, and the net expects 4");
    assert_fault(apply(CLEAN, "red,1,y,good\nred,1,y,ugly"), Some(2), "neither");
    assert_fault(apply(CLEAN, "red,1,y\nred,big,y"), Some(2), "not a number");
}

#[test]
fn a_missing_label_is_told_from_a_missing_identifier() {
    let text: String =
        (0..40).map(|row| format!("{} {} {} data_{row}\n", row % 2, row % 3 + 1, row % 4 + 1)).collect();
    let (encoding, patterns) = fit(&text, Some("1")).unwrap();
    assert_eq!(encoding.inputs(), 5);
    for (text, labelled) in [("2 2 data_1", false), ("1 2 2", true), ("2 2", false)] {
        let rows = encoding.apply(Table::parse(text).unwrap(), None).unwrap();
        assert_eq!((rows.patterns.get(0).0, rows.labelled[0]), (patterns.get(1).0, labelled), "{text}");
    }
}

#[test]
fn cuts_come_from_the_chosen_rows_alone_and_one_parts_the_classes() {
    let text: String =
        (0..200).map(|row| format!("{},{}\n", if row < 100 { row } else { 9 * row }, row > 36)).collect();
    let rows = Labelled::new(Table::parse(&text).unwrap(), None, None, &[], None).unwrap();
    let Kind::Cuts(cuts) = &rows.fit(Cutting::DecilesAndBest, |row| row < 100).unwrap().0.features[0].kind
    else {
        panic!("these are numbers")
    };
    assert_eq!(cuts, &[9.5, 19.5, 29.5, 36.5, 39.5, 49.5, 59.5, 69.5, 79.5, 89.5]);
}

/// A table whose last column holds each of some cells so many times, beside a column of 0 and 1.
fn column_of(cells: &[(&str, usize)]) -> String {
    let cells = cells.iter().flat_map(|&(cell, count)| std::iter::repeat_n(cell, count));
    cells.enumerate().fold("parity,x\n".into(), |text, (row, cell)| format!("{text}{},{cell}\n", row % 2))
}

#[test]
fn the_whole_column_decides_whether_two_spellings_are_one_class() {
    for (labels, classes) in [
        (&[("c", 20), ("C", 20), ("d", 20)][..], "C c d"),
        (&[("3.1", 20), ("3.10", 20), ("3.9", 20)], "3.1 3.10 3.9"),
        (&[("07", 9), ("7", 12), ("8", 5)], "07 7 8"),
        (&[("AA", 9), ("Aa", 18), ("aa", 9)], "AA Aa aa"),
        (&[("mW", 9), ("MW", 9), ("kW", 9)], "kW MW mW"),
        (&[("K", 9), ("Na", 9), ("Mg", 9), ("NA", 2)], "Na K Mg"),
        (&[("Yes", 10), ("yes", 10), ("no", 20)], "no Yes"),
        (&[("y", 10), ("Y", 10), ("n", 10), ("N", 10)], "n y"),
        (&[("cat", 9), ("Cat", 5), ("dog", 9), ("DOG", 4), ("eel", 9)], "cat dog eel"),
        (&[("cat", 30), ("Cat.", 2), ("dog", 30)], "cat dog"),
        (&[("a", 30), ("A", 1), ("b", 30)], "a b"),
        (&[("1", 10), ("1.0", 10), ("+1", 10), ("0", 20)], "0 1"),
        (&[("big  cat", 10), ("big cat", 10), ("é", 10), ("e\u{301}", 10)], "big  cat é"),
    ] {
        let text = column_of(labels);
        let (encoding, patterns) = fit(&text, None).unwrap();
        assert_eq!(encoding.classes.join(" "), classes);
        let again = apply(&text, &text).unwrap();
        assert_eq!(again.patterns.only(|row| again.labelled[row]), patterns, "{classes}");
    }
    for labels in [
        &[("Polish", 10), ("polish", 10), ("wax", 10)][..],
        &[("a", 10), ("A", 10), ("b", 10), ("B", 10)],
        &[("c", 50), ("C", 3), ("d", 50)],
        &[("0.5", 10), ("0.50", 10), ("0.25", 10)],
    ] {
        assert_fault(fit(&column_of(labels), None), None, "‹spellings=same›");
    }
}

#[test]
fn categories_that_differ_as_text_stay_apart_and_numbers_stay_ordered() {
    for (cells, names) in [
        (&[("c", 8), ("C", 8), ("d", 8)][..], "x = C, x = c, x = d"),
        (&[("3.1", 8), ("3.10", 8), ("3.9", 8)], "x = 3.9, x = 3.1, x = 3.10"),
        (&[("Polish", 8), ("polish", 8), ("wax", 8)], "x = Polish, x = polish, x = wax"),
        (&[("Yes", 8), ("yes", 8), ("no", 8)], "x = yes"),
        (&[("0.5", 8), ("0.50", 8), ("0.25", 8), ("1", 8), ("1.0", 8)], "x > 0.38, x > 0.75"),
        (&[("1", 8), ("2", 8), ("5", 8)], "x > 1.5, x > 3.5"),
        (&[("0", 8), ("1", 8)], "x > 0.5"),
        (&[("1", 9), ("2", 9), ("3+", 3)], "x = 1, x = 2, x = 3+"),
    ] {
        let text = column_of(cells);
        let (encoding, patterns) = fit(&text, Some("parity")).unwrap();
        assert_eq!(encoding.input_names().join(", "), names);
        assert_eq!(encoding.apply(Table::parse(&text).unwrap(), None).unwrap().patterns, patterns, "{names}");
    }
}

#[test]
fn a_hash_in_a_cell_is_text() {
    let rows = "#ff0000,1,warm\n#0000ff,2,C#\n#ff0000,3,warm\n#0000ff,4,C#\n";
    for text in [
        rows.to_owned(),
        rows.replace(',', " "),
        format!("# three words\n#colour,size,feel\n{rows}# the end\n").replace(',', " "),
        format!("#made by hand\ncolour,size,feel\n{rows}#checked in May\n"),
    ] {
        let (encoding, patterns) = fit(&text, None).unwrap();
        assert_eq!(encoding.classes, ["C#", "warm"], "{text}");
        assert_eq!(
            patterns.iter().map(|(inputs, _)| inputs[0]).collect::<Vec<_>>(),
            [1, -1, 1, -1],
            "{text}"
        );
    }
    assert_eq!(fit("a 1 x\nb 2 y\n# 1 x\na 2 y\nb 1 x\n", None).unwrap().1.count(), 5);
}

#[test]
fn a_bad_row_under_a_header_is_an_error() {
    let rows = "red,1,2,a\nblue,2,1,b\nred,3,2,a\nblue,1,3,b\nred,2,2,a\nblue,3,1,b\n";
    for (header, bad, line) in [
        ("colour,x,y,class", "pink", 2),
        ("colour,x,y,class", "#pink,1,a", 2),
        ("colour,x,y,class", "#pink", 2),
        ("colour,x,y,class", "pink,one,2,a", 2),
        ("colour,,,class", "pink,one,two,a", 2),
        ("x,y,class", "pink,one,two,a", 1),
    ] {
        let fault = fit(&format!("{header}\n{bad}\n{rows}"), None).expect_err(bad);
        assert_eq!(fault.line, Some(line), "{header} and {bad}: {fault:?}");
    }
}
