//! What a table's reader skips, guesses and unquotes.

use crate::support::Desk;
use serde_json::json;

const PLAIN: &str = "dark red,1,yes\nblue,2,no\ndark red,3,yes\nblue,?,no\ndark red,?,yes\nblue,1,no\n";

fn quoted(separator: &str) -> String {
    PLAIN.lines().map(|row| format!("'{}'\n", row.replace(',', &format!("'{separator}'")))).collect()
}

#[test]
fn single_quotes_are_no_part_of_a_value() {
    let train = |text: &str| Desk::with("table", text).json("train table");
    let plain = train(PLAIN);
    assert_eq!(plain["classes"], json!(["no", "yes"]));
    for separator in [",", ", ", " ", ";"] {
        let other = train(&quoted(separator));
        assert!(
            ["inputs", "classes", "net"].iter().all(|key| other[key] == plain[key]),
            "{separator}: {other}"
        );
    }
    let apostrophes = train("'80s,o'clock,a\n'90s,o'er,b\n'80s,o'er,a\n'90s,o'clock,b\n");
    assert_eq!(apostrophes["inputs"], json!(["column 1 = '90s", "column 2 = o'er"]));
}

#[test]
fn a_net_whose_categories_have_their_quotes_still_knows_them() {
    let desk = Desk::with("table", quoted(","));
    desk.json("train table --ignore 2 --save net.json");
    desk.edit("net.json", "\"blue\",\"dark red\"", "\"'blue'\",\"'dark red'\"");
    let predicted = desk.json("predict net.json table");
    assert_eq!((&predicted["unseen"], &predicted["accuracy"]), (&json!(0), &json!(1.0)));
}

#[test]
fn a_title_and_a_guessed_header_get_notes() {
    let desk = Desk::with("table", format!("Harvest\ncolour,size,ripe\n{PLAIN}"));
    desk.lehr("train table")
        .fails(0, &["line 1 is skipped as a title: `Harvest`", "line 2 is taken for a header"]);
    assert!(!desk.lehr("train table --header").exits(0).err.contains("header"));
    desk.write("graph", "2 1\n1 2 1\n");
    desk.write("cooling", "temperature\n2\n1\n");
    desk.lehr("solve graph --schedule cooling").fails(0, &["cooling: line 1 is skipped"]);
}

#[test]
fn a_tour_and_a_cut_are_printed_by_their_names() {
    let desk = Desk::with("roads.csv", "from,to\nOld Town,B\n");
    assert!(desk.lehr("solve roads.csv").exits(0).out.contains("Old Town="));
    desk.write("cities.csv", "name,x,y\nOld Town,0,0\nB,0,1\nC,1,0\n");
    assert!(desk.lehr("solve cities.csv --runs 8").exits(0).out.contains("Old Town"));
}
