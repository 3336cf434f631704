//! From a table to a saved net, its predictions and its Verilog.

use super::{bits, fires, with_table};
use crate::support::Desk;
use serde_json::Value;

const TRAIN: &str = "train table.csv --seed 1 --runs 2";

/// The inputs of a row, from the saved encoding alone.
pub fn encode(encoding: &Value, row: &str) -> Vec<i64> {
    let inputs = |feature: &Value| -> Vec<i64> {
        let cell = row.split(',').nth(feature["column"].as_u64().unwrap() as usize).unwrap();
        let sign = |on: bool| if cell == "?" { 0 } else { i64::from(on) * 2 - 1 };
        match (feature["cuts"].as_array(), feature["categories"].as_array()) {
            (Some(cuts), _) => cuts.iter().map(|cut| sign(cell.parse().ok() > cut.as_f64())).collect(),
            (_, Some(all)) => {
                all.iter().skip(usize::from(all.len() == 2)).map(|one| sign(one == cell)).collect()
            }
            _ => panic!("a feature has cuts or categories"),
        }
    };
    encoding["features"].as_array().unwrap().iter().flat_map(inputs).collect()
}

pub fn labels(result: &Value) -> Vec<&str> {
    result["predictions"].as_array().unwrap().iter().map(|label| label.as_str().unwrap()).collect()
}

#[test]
fn a_saved_net_predicts_what_its_own_numbers_say() {
    let desk = with_table();
    let trained =
        desk.lehr(&format!("{TRAIN} --folds 3 --save net --json")).fails(0, &["board is left out"]).json();
    assert!(
        trained["cv_accuracy"].as_f64().unwrap() > 0.9 && trained["zero_weights"].as_f64().unwrap() > 0.5
    );
    let saved: Value = serde_json::from_str(&desk.read("net")).unwrap();
    let table = desk.read("table.csv");
    assert_eq!(saved["format_version"], 1);
    let answer = |row| if fires(&saved["net"], &encode(&saved["encoding"], row)) { "yes" } else { "no" };
    let expected: Vec<_> = table.lines().skip(1).map(answer).collect();
    let predicted = desk.json("predict net table.csv");
    assert_eq!((labels(&predicted), &predicted["accuracy"]), (expected.clone(), &trained["train_accuracy"]));

    desk.shell("tail -n +2 table.csv | cut -d, -f1-5 | tr , ';' > bare").exits(0);
    let unlabelled = desk.json("predict net bare");
    assert_eq!((labels(&unlabelled), &unlabelled["accuracy"]), (expected.clone(), &Value::Null));
    assert_eq!(desk.lehr("predict net bare").exits(0).out.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn test_rows_have_no_say_and_their_unseen_categories_are_counted() {
    let desk = with_table();
    desk.write("same.csv", desk.read("table.csv"));
    desk.write("other.csv", "a,9,solar,900,yes,no\nb,0.1,solar,1,maybe,yes\nc,1.2,buck,50,yes,no\n");
    let alone = desk.json(TRAIN);
    let same = desk.json(&format!("{TRAIN} --test same.csv"));
    let other =
        desk.lehr(&format!("{TRAIN} --test other.csv --save net --json")).fails(0, &["unseen"]).json();
    assert_eq!([bits(&same), bits(&other)], [bits(&alone); 2]);
    assert_eq!((&alone["test_accuracy"], &same["test_accuracy"]), (&Value::Null, &alone["train_accuracy"]));
    assert!(other["test_accuracy"].as_f64().unwrap() < 0.9);
    assert_eq!((&other["unseen"], &desk.json("predict net other.csv")["unseen"]), (&3.into(), &3.into()));
}

#[test]
fn cross_validation_cannot_learn_noise() {
    use rand::{RngExt, SeedableRng};
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut row = |_| (0..13).map(|_| ["0 ", "1 "][random.random_range(0..2)]).collect::<String>() + "\n";
    let desk = Desk::with("noise", (0..80).map(&mut row).collect::<String>());
    let result = desk.json("train noise --hidden 6 --weight-cost 0 --runs 1 --folds 4 --seed 1");
    assert!(
        result["train_accuracy"].as_f64().unwrap() > 0.85 && result["cv_accuracy"].as_f64().unwrap() < 0.65,
        "{result}"
    );
}

#[test]
fn bad_tables_are_refused_with_their_cause() {
    for (text, options, cause) in [
        ("a,b,c\n1,2,x\n1,y\n2,1,y\n", "", "line 3: the rows are ragged"),
        ("a,b,c\n1,2,x\n2,1,x\n", "", "only one class"),
        ("a,b,c\n1,2,x\n2,1,y\n", "--label d", "no column `d`"),
        ("a,b,c\n1,2,x\n2,1,y\n", "--ignore a,9", "no column `9`"),
        ("a,b,c\n1,2,x\n2,1,y\n", "--ignore a,b", "no column but the label"),
        ("a,b,c\n1,2,x\n2,1,y\n", "--save ./data", "will not replace it"),
        ("a,b,c\n1,2,x\n2,1,y\n", "--test absent", "absent"),
    ] {
        let desk = Desk::with("data", text);
        desk.lehr(&format!("train data {options}")).fails(2, &[cause]);
        assert_eq!(desk.read("data"), text);
    }
}

#[test]
fn a_damaged_net_is_refused_with_its_cause() {
    let desk = Desk::with("bits", "0 1 1\n1 1 0\n");
    desk.json("train --task xor --seed 1 --save whole");
    assert_eq!(labels(&desk.json("predict whole bits")), ["1", "0"]);
    let whole = desk.read("whole");
    for (text, cause) in [
        (whole[..whole.len() / 2].to_owned(), "damaged"),
        ("[1, 2]".into(), "not a net"),
        (whole.replace("\"format_version\":1", "\"format_version\":9"), "format version 9"),
        (whole.replace("\"hidden_weights\":[[", "\"hidden_weights\":[[1,"), "3 weights for 2 inputs"),
        (whole.replace("\"output_weights\":[", "\"output_weights\":[1,"), "one output weight"),
        (whole.replace("\"column\":1", "\"column\":7"), "did not have"),
        (whole.replace("\"output_threshold\"", "\"threshold\""), "output_threshold"),
    ] {
        desk.write("net", text);
        desk.lehr("predict net bits").fails(2, &["net: ", cause]);
    }
}

/// Lints a folder, runs its bench, and returns the label that it printed for each row.
pub fn under_icarus(desk: &Desk, dir: &str) -> Vec<String> {
    let script = format!(
        "verilator --lint-only -Wall {dir}/rtl/*.v; iverilog -g2005 -o bench {dir}/tb/*.v {dir}/rtl/*.v; vvp -n bench"
    );
    let out = desk.shell(&script).exits(0).out;
    assert!(out.contains("PASS"), "{out}");
    out.lines().filter_map(|line| Some(line.strip_prefix("row ")?.split_once(": ")?.1.to_owned())).collect()
}

#[test]
fn the_exported_net_agrees_with_predict_on_every_row() {
    let desk = with_table();
    for options in
        ["", "--weights -9:9 --thresholds -40:40 --weight-cost 0 --sweeps 5", "--weights 0:0 --hidden 1"]
    {
        desk.json(&format!("{TRAIN} {options} --save net --export out"));
        assert_eq!(under_icarus(&desk, "out"), labels(&desk.json("predict net table.csv")), "{options}");
    }
    desk.json(&format!("{TRAIN} --save net"));
    desk.write("new", "1.2,solar,50,?\n1.0,usb,?,no\n");
    let predicted = desk.json("predict net new --export out");
    assert_eq!(under_icarus(&desk, "out"), labels(&predicted));
    desk.edit("out/rtl/lehr_net.v", "assign positive = ", "assign positive = !");
    assert!(
        desk.shell("iverilog -g2005 -o bench out/tb/*.v out/rtl/*.v; vvp -n bench")
            .exits(1)
            .out
            .contains("FAIL")
    );
}

#[test]
fn the_tables_own_words_stay_words_in_verilog_and_in_the_drawing() {
    let classes = ["%d \\ `end */", "é <b> & \"q\""];
    let rows =
        ["verilator lint_off,\"two\nlines\",y", "</text>,0,%d \\ `end */", "b,1,\"é <b> & \"\"q\"\"\""];
    let desk = Desk::with("table.csv", [rows[0], rows[1], rows[2], rows[1], rows[2]].join("\n"));
    let net = &desk.json(&format!("{TRAIN} --weight-cost 0 --export out --svg net.svg"))["net"];
    assert_eq!(under_icarus(&desk, "out"), [classes, classes].concat());
    let svg = desk.read("net.svg");
    assert!(svg.contains("é &lt;b&gt; &amp; ") && svg == desk.read("out/net.svg"));
    let rows = net["hidden_weights"].as_array().unwrap().iter().chain([&net["output_weights"]]);
    let weights: Vec<_> =
        rows.flat_map(|row| row.as_array().unwrap()).map(|weight| weight.as_i64().unwrap()).collect();
    assert_eq!(svg.matches("<line").count(), weights.iter().filter(|&&weight| weight != 0).count());
    assert_eq!(svg.matches("dasharray").count(), weights.iter().filter(|&&weight| weight < 0).count());
}

#[test]
fn spellings_that_are_kept_apart_survive_in_a_saved_net() {
    for names in [["c", "C", "d"], ["3.1", "3.10", "3.9"]] {
        let row = |row: usize| format!("{},{}\n", names[row % 3], names[(row + 1) % 3]);
        let desk = Desk::with("table.csv", "from,to\n".to_owned() + &(0..60).map(row).collect::<String>());
        let trained = desk.json(&format!("{TRAIN} --save net"));
        assert_eq!(trained["classes"].as_array().unwrap().len(), 3);
        let predicted = desk.json("predict net table.csv");
        assert_eq!(labels(&predicted)[..3], [names[1], names[2], names[0]]);
        assert_eq!(predicted["accuracy"], 1.0);
        assert!(desk.read("net").contains("\"format_version\":3"));
    }
}

#[test]
fn spellings_that_the_column_leaves_open_are_asked_about() {
    let desk = Desk::with("table.csv", "1,Polish\n2,polish\n3,wax\n".repeat(9));
    desk.lehr(TRAIN).fails(2, &["`Polish`, `polish`", "--spellings same", "--spellings distinct"]);
    for (answer, classes) in [("same", 2), ("distinct", 3)] {
        let trained = desk.json(&format!("{TRAIN} --spellings {answer}"));
        assert_eq!(trained["classes"].as_array().unwrap().len(), classes);
    }
}
