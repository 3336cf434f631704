//! Known answers of today's arithmetic. Change one only on purpose, and raise `PLAN_VERSION` once for that release.

use crate::desk_with;
use serde_json::Value;

/// Each command, with the CRC-32 of the final states, the samples or the net that it gives for seed 7.
const ANSWERS: &[(&str, u32)] = &[
    ("solve torus.txt --runs 20 --sweeps 6 --temp 3:1.5", 0x2e31ff2b),
    ("solve torus.txt --runs 300 --sweeps 6 --temp 3:1.5 --noise shared", 0x22575072),
    ("solve torus.txt --runs 4 --sweeps 6 --temp 3:0 --schedule linear --order random", 0x6eeab27e),
    ("solve torus.txt --runs 4 --sweeps 6 --hopfield", 0x4d6c31b7),
    ("solve real.coo --runs 20 --sweeps 6", 0x435df040),
    ("solve real.coo --runs 20 --sweeps 6 --temp 3:1.5 --ensemble 3", 0xa8881789),
    ("solve real.coo --runs 20 --sweeps 6 --temp 3:1.5 --ensemble inf", 0x703a18ae),
    ("solve real.coo --runs 8 --sweeps 6 --weight-bits 4 --prob-bits 7", 0xe8ae70d3),
    ("solve formula.cnf --runs 6 --sweeps 25", 0xb8faad32),
    ("solve formula.cnf --runs 6 --sweeps 25 --encoding pairwise", 0x7108fe78),
    ("sample real.coo --temp 2 --samples 6 --prob-bits 12", 0x1138e50f),
    ("train --task parity:3 --runs 2 --sweeps 40", 0xb0e1770d),
];

#[test]
fn a_seed_gives_the_known_bits() {
    let desk = desk_with(&[]);
    let result = |arguments: &str| desk.json(&format!("{arguments} --seed 7"));
    let bits = |arguments: &str| -> Value {
        match arguments.split(' ').next() {
            Some("sample") => result(arguments)["samples"].clone(),
            Some("train") => result(arguments)["net"].clone(),
            _ => {
                let solution = result(&format!("{arguments} --all"));
                solution["runs"].as_array().unwrap().iter().map(|run| run["assignment"].clone()).collect()
            }
        }
    };
    let change = |&(arguments, known): &(&str, u32)| {
        let found = crc32fast::hash(bits(arguments).to_string().as_bytes());
        (found != known).then(|| format!("lehr {arguments} gives {found:#010x}, not {known:#010x}"))
    };
    let changes: Vec<_> = ANSWERS.iter().filter_map(change).collect();
    assert!(changes.is_empty(), "{}", changes.join("\n"));
}
