//! Stated limits hold under a cap of 4 GB, and input just past them is refused.

use crate::support::{Desk, Outcome};

fn capped(desk: &Desk, arguments: &str) -> Outcome {
    desk.bash(&format!("ulimit -v {}; lehr {arguments}", 4 << 20))
}

/// Each vertex is joined to the next few.
fn ring(vertices: usize, edges: usize) -> String {
    let edge =
        |edge: usize| format!("{} {} 1\n", edge % vertices + 1, (edge + edge / vertices + 1) % vertices + 1);
    format!("{vertices} {edges}\n{}", (0..edges).map(edge).collect::<String>())
}

#[test]
fn a_spatial_core_cannot_have_the_most_units_and_the_most_links() {
    let desk = Desk::with("graph", ring(10_000, 26_668));
    for command in ["verilog graph --out out", "verify graph"] {
        capped(&desk, &format!("{command} --replicas 10")).fails(1, &["up to 800000", "have 800010"]);
    }
}

#[test]
fn a_table_with_too_many_cells_is_refused() {
    let desk = Desk::with("table", ("0,".repeat(15_999) + "1\n").repeat(4002));
    capped(&desk, "train table").fails(2, &["64000000 cells"]);
}

#[test]
#[ignore = "slow"]
fn a_header_is_not_one_of_a_million_rows() {
    let rows = "1,yes\n0,no\n".repeat(500_000);
    let desk = Desk::with("table", format!("x,class\n{rows}"));
    let result = capped(&desk, "train table --hidden 1 --runs 1 --sweeps 2 --seed 1 --json").exits(0).json();
    assert_eq!(result["patterns"], 1_000_000);
    desk.write("table", format!("{rows}1,yes\n"));
    capped(&desk, "train table").fails(2, &["line 1000001", "up to 1000000 rows"]);
}

#[test]
#[ignore = "slow"]
fn the_spatial_core_with_the_most_units_is_written() {
    capped(&Desk::with("graph", ring(100_000, 266_666)), "verilog graph --out out").exits(0);
}
