//! Many classes, margins, and the pipelined net.

use super::tables::{encode, labels, under_icarus};
use super::{bits, with_table};
use crate::support::Desk;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

const TRAIN: &str = "train table.csv --seed 1 --runs 2";
const KINDS: [&str; 5] = ["ash", "beech", "cedar", "elm", "fir"];

/// Five overlapping clouds on a circle, with a column of noise in which some cells are missing.
fn clouds(rows: usize, seed: u64) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let row = |row: usize| {
        let (x, y) = (1.257 * (row % 5) as f64).sin_cos();
        let [x, y] = [x, y].map(|centre| centre + random.random_range(-0.55..0.55));
        format!(
            "{x:.2},{y:.2},{},{}\n",
            ["red", "green", "blue", "?"][random.random_range(0..4)],
            KINDS[row % 5]
        )
    };
    "x,y,colour,kind\n".to_owned() + &(0..rows).map(row).collect::<String>()
}

fn with_clouds() -> Desk {
    let desk = Desk::with("table.csv", clouds(200, 1));
    desk.write("test.csv", clouds(100, 2));
    desk
}

/// The sums of a net's classes, from its JSON alone.
fn sums(net: &Value, inputs: Vec<i64>) -> Vec<i64> {
    let layer = |name: &str, inputs: &[i64]| -> Vec<i64> {
        let [weights, thresholds] = ["weights", "thresholds"].map(|key| &net[format!("{name}_{key}")]);
        let sum = |(unit, threshold): (usize, &Value)| {
            let terms =
                inputs.iter().enumerate().map(|(at, input)| weights[unit][at].as_i64().unwrap() * input);
            terms.sum::<i64>() - threshold.as_i64().unwrap()
        };
        thresholds.as_array().unwrap().iter().enumerate().map(sum).collect()
    };
    let states: Vec<_> =
        layer("hidden", &inputs).into_iter().map(|sum| if sum > 0 { 1 } else { -1 }).collect();
    layer("class", if states.is_empty() { &inputs } else { &states })
}

#[test]
fn a_saved_net_and_its_confusion_matrix_follow_from_its_own_numbers() {
    let desk = with_clouds();
    for options in ["", "--hidden 6", "--energy errors", "--weights -3:3 --move-size 2"] {
        let trained = desk.json(&format!("{TRAIN} {options} --test test.csv --save net"));
        let saved: Value = serde_json::from_str(&desk.read("net")).unwrap();
        assert_eq!((&saved["format_version"], &trained["classes"]), (&2.into(), &json!(KINDS)));
        let mut answers = Vec::new();
        let mut confusion = [[0; 5]; 5];
        for (row, text) in desk.read("test.csv").lines().skip(1).enumerate() {
            let sums = sums(&saved["net"], encode(&saved["encoding"], text));
            let answer = sums.iter().position(|sum| Some(sum) == sums.iter().max()).unwrap();
            confusion[row % 5][answer] += 1;
            answers.push(KINDS[answer]);
        }
        let shares: Vec<_> = (0..5).map(|class| f64::from(confusion[class][class]) / 20.0).collect();
        let predicted = desk.json("predict net test.csv");
        assert_eq!(labels(&predicted), answers, "{options}");
        for result in [&trained, &predicted] {
            assert_eq!(
                (&result["confusion"], &result["class_accuracy"]),
                (&json!(confusion), &json!(shares))
            );
        }
        assert!(trained["test_accuracy"].as_f64().unwrap() > 0.75, "{options}: {}", trained["test_accuracy"]);
    }
}

#[test]
fn the_classes_are_scored_on_unseen_rows_where_there_are_any() {
    let desk = with_clouds();
    let alone = desk.json(&format!("{TRAIN} --threads 1"));
    for (options, rows, count, accuracy) in [
        ("", "training", 200, "train_accuracy"),
        ("--folds 3", "cross-validation", 200, "cv_accuracy"),
        ("--folds 3 --test test.csv", "test", 100, "test_accuracy"),
    ] {
        let result = desk.json(&format!("{TRAIN} {options}"));
        let confusion: [[u32; 5]; 5] = serde_json::from_value(result["confusion"].clone()).unwrap();
        let right: u32 = (0..5).map(|class| confusion[class][class]).sum();
        assert_eq!((&result["confusion_of"], confusion.as_flattened().iter().sum()), (&rows.into(), count));
        assert_eq!(result[accuracy], f64::from(right) / f64::from(count));
        assert_eq!(bits(&result), bits(&alone));
    }
    let text = desk.lehr(&format!("{TRAIN} --save net")).exits(0).out;
    let last: Vec<_> = text.lines().last().unwrap().split_whitespace().collect();
    assert_eq!((last[0], last[6]), ("fir", alone["confusion"][4][4].to_string().as_str()), "{text}");
    desk.lehr("predict net table.csv").fails(0, &[text.lines().last().unwrap()]);
}

/// The energy of a result, and whether its net has hidden units.
fn kind(result: &Value) -> (&str, bool) {
    (result["energy_kind"].as_str().unwrap(), result["net"]["hidden_weights"] != json!([]))
}

/// Training and test tables whose cells are drawn below `values`, and whose class follows from a rule.
fn with_rule(columns: usize, values: u32, rule: fn(&[u32]) -> u32) -> Desk {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut row = |_| {
        let cells: Vec<u32> = (0..columns).map(|_| random.random_range(0..values)).collect();
        cells.iter().map(|cell| format!("{cell},")).collect::<String>() + KINDS[rule(&cells) as usize] + "\n"
    };
    let desk = Desk::with("table.csv", (0..200).map(&mut row).collect::<String>());
    desk.write("test.csv", (0..300).map(&mut row).collect::<String>());
    desk
}

#[test]
fn the_kind_of_net_follows_from_the_data() {
    for (desk, expected, least) in [
        (with_rule(12, 100, |cells| (cells.iter().sum::<u32>() > 594).into()), ("margin", false), 0.8),
        (with_rule(5, 3, |cells| (cells[0] == cells[1]).into()), ("errors", true), 0.99),
        (with_rule(3, 100, |cells| (cells[0] / 50 + cells[1] / 50) % 2), ("errors", true), 0.85),
        (with_rule(4, 2, |cells| (cells[0] ^ cells[1]) * (1 + cells[2])), ("margin", true), 0.99),
        (with_clouds(), ("margin", false), 0.75),
    ] {
        let result = desk.json("train table.csv --test test.csv");
        assert_eq!(kind(&result), expected);
        assert!(
            result["test_accuracy"].as_f64().unwrap() >= least,
            "{expected:?}: {}",
            result["test_accuracy"]
        );
    }
}

#[test]
fn options_that_need_one_kind_of_net_get_it() {
    let desk = with_rule(6, 100, |cells| (cells.iter().sum::<u32>() > 297).into());
    for (options, expected) in [
        ("", ("margin", false)),
        ("--hidden 2", ("errors", true)),
        ("--tie-penalty 1", ("errors", true)),
        ("--method mean-field", ("errors", true)),
        ("--energy errors", ("errors", true)),
        ("--hidden 0", ("margin", false)),
        ("--margin 3", ("margin", false)),
        ("--energy margin --hidden 2", ("margin", true)),
    ] {
        assert_eq!(kind(&desk.json(&format!("{TRAIN} --sweeps 2 {options}"))), expected, "{options}");
    }
    let [core, software] = ["--engine sim", "--energy errors"]
        .map(|options| desk.json(&format!("train table.csv --runs 1 --sweeps 1 {options}")));
    assert_eq!(bits(&core), bits(&software));
}

#[test]
fn a_margin_learns_parity_with_hidden_units_and_cannot_without() {
    let accuracy = |options| {
        Desk::new().json(&format!("train --task parity:4 --energy margin --seed 1 {options}"))["train_accuracy"].clone()
    };
    assert_eq!([accuracy(""), accuracy("--method greedy")], [1.0; 2]);
    assert!(accuracy("--hidden 0").as_f64().unwrap() < 0.8);
}

#[test]
fn the_margin_narrows_where_one_column_decides_and_the_rest_are_noise() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let row = |row: usize| {
        let noise: String = (0..12).map(|_| format!("{},", random.random_range(0..100))).collect();
        format!("{noise}{0},{0}\n", KINDS[row % 3])
    };
    let desk = Desk::with("table.csv", (0..150).map(row).collect::<String>());
    let [chosen, wide] = ["", "--margin 24"]
        .map(|options| desk.json(&format!("{TRAIN} --folds 3 {options}"))["cv_accuracy"].as_f64().unwrap());
    assert!(chosen > 0.8 && wide < 0.6, "{chosen} and {wide}");
}

#[test]
fn the_pipeline_agrees_with_predict_on_every_row() {
    let desk = with_clouds();
    for options in [
        "",
        "--hidden 5 --sweeps 300",
        "--weights -127:127 --margin 99 --weight-cost 0 --sweeps 2",
        "--hidden 3 --weights -5:2 --margin 2 --weight-cost 0 --sweeps 2",
        "--weights 0:0",
        "--weights 0:0 --hidden 2 --sweeps 2",
        "--label colour --margin 1",
        "--ignore y,colour --margin 1 --weight-cost 9",
    ] {
        desk.json(&format!("{TRAIN} {options} --save net --export out"));
        let predicted = desk.json("predict net test.csv --export new");
        assert_eq!(under_icarus(&desk, "new"), labels(&predicted), "{options}");
    }
    let desk = with_table();
    desk.json(&format!("{TRAIN} --energy margin --save net --export out"));
    assert_eq!(under_icarus(&desk, "out"), labels(&desk.json("predict net table.csv")));
}

#[test]
fn a_tie_goes_to_the_first_class_and_the_bench_notices_if_it_does_not() {
    let desk = with_clouds();
    desk.json(&format!("{TRAIN} --weights 0:0 --thresholds 0:0 --save net --export out"));
    assert_eq!(labels(&desk.json("predict net table.csv")), ["ash"; 200]);
    assert_eq!(under_icarus(&desk, "out"), ["ash"; 200]);
    for (file, old, new) in [
        ("lehr_comparison.v", " > ", " >= "),
        ("lehr_net.v", "assign out_valid = ", "assign out_valid = 1'b0 & "),
    ] {
        desk.json("predict net table.csv --export out");
        desk.edit(&format!("out/rtl/{file}"), old, new);
        let bench = desk.shell("iverilog -g2005 -o bench out/tb/*.v out/rtl/*.v; vvp -n bench");
        assert!(bench.exits(1).out.contains("FAIL"), "{file}");
    }
}

#[test]
fn what_class_sums_cannot_do_is_refused_with_the_way_that_can() {
    let desk = with_clouds();
    for (command, cause) in [
        ("train table.csv --engine sim", "--engine software"),
        ("train --task xor --energy margin --engine board --port absent", "--engine software"),
        ("verify --core trainer --task xor --energy margin", "--engine software"),
        ("verilog --core trainer --task xor --hidden 0 --out out", "--engine software"),
        ("train table.csv --method mean-field", "--method anneal"),
        ("train table.csv --tie-penalty 1", "leave --tie-penalty out"),
        ("train table.csv --margin 0", "1 to 4095"),
        ("train table.csv --margin 2 --energy errors", "only --energy margin"),
        ("train table.csv --label x", "a measurement"),
    ] {
        desk.lehr(command).fails(2, &[cause]);
    }
    desk.lehr(&format!("{TRAIN} --no-header --ignore 1,2")).fails(0, &["a misspelling or a header: `kind`"]);
}

#[test]
fn a_damaged_net_of_class_sums_is_refused() {
    let desk = with_clouds();
    desk.json(&format!("{TRAIN} --save whole"));
    for (old, new, cause) in [
        ("\"format_version\":2", "\"format_version\":1", "of version 2"),
        ("\"class_weights\":[[", "\"class_weights\":[[1,", "class 0 has"),
        ("\"class_thresholds\":[", "\"class_thresholds\":[1,", "for each class"),
        ("\"ash\",", "", "for each class"),
        ("\"ash\"", "\"fir\"", "are the same"),
    ] {
        desk.write("net", desk.read("whole").replace(old, new));
        desk.lehr("predict net table.csv").fails(2, &["damaged", cause]);
    }
    desk.write("oak.csv", "0,0,red,oak");
    desk.lehr("predict whole oak.csv").fails(2, &["`oak` is none of the net's classes"]);
}
