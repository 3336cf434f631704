//! The stream wrapper, and the C driver that solves any problem on the programmable core.

use super::{BENCH, desk};
use crate::support::Desk;

/// Solves problems of several sizes, one with the largest numbers, and holds each answer to the lowest energy of all.
const PROGRAM: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include "driver/m_driver.h"
#define CHECK(claim) if (!(claim)) return printf("line %d\n", __LINE__), 1
static COUPLING couplings[13 * 13];
static FIELD fields[13];
static int8_t spins[13];
static long energy_of(int units, unsigned on) {
  long energy = 0;
  for (int i = 0; i < units; i++) {
    energy += on >> i & 1 ? fields[i] : -fields[i];
    for (int j = 0; j < i; j++) energy += (on >> i ^ on >> j) & 1 ? -couplings[i * units + j] : couplings[i * units + j];
  }
  return energy;
}
int main(void) {
  const int most = M_MOST_COUPLING;
  int32_t energy;
  CHECK(m_open() == M_OK);
  for (int units = 12; units > 0; units--) {
    for (int i = 0; i < units; i++) {
      fields[i] = units == 11 ? (i % 2 ? M_MOST_FIELD : -M_MOST_FIELD - 1) : rand() % most - most / 2;
      for (int j = 0; j <= i; j++) {
        couplings[i * units + j] = couplings[j * units + i] = i == j ? 0 : units == 11 ? -most - 1 : rand() % (2 * most) - most;
      }
    }
    CHECK(m_solve(units, couplings, fields, 200, 4.0f * most, 0.1f * most, units, spins, &energy) == M_OK);
    unsigned on = 0;
    for (int i = 0; i < units; i++) on |= (unsigned)(spins[i] == 1) << i;
    CHECK(energy == energy_of(units, on));
    for (on = 0; on < 1u << units; on++) CHECK(energy <= energy_of(units, on));
  }
  couplings[1] = couplings[2] = 1;
  couplings[3] = 0;
  CHECK(m_solve(2, couplings, fields, 1, 0, 0, 0, spins, &energy) == M_OK);
  CHECK(m_solve(0, couplings, fields, 9, 2, 1, 0, spins, &energy) == M_BAD_ARGUMENT);
  CHECK(m_solve(13, couplings, fields, 9, 2, 1, 0, spins, &energy) == M_BAD_ARGUMENT);
  CHECK(m_solve(2, couplings, fields, 0, 2, 1, 0, spins, &energy) == M_BAD_ARGUMENT);
  CHECK(m_solve(2, couplings, fields, 9, 1, 2, 0, spins, &energy) == M_BAD_ARGUMENT);
  CHECK(m_solve(2, couplings, fields, 9, 2, 0, 0, spins, &energy) == M_BAD_ARGUMENT);
  couplings[2] = 0;
  CHECK(m_solve(2, couplings, fields, 9, 2, 1, 0, spins, &energy) == M_BAD_ARGUMENT);
  couplings[0] = 1;
  CHECK(m_solve(1, couplings, fields, 9, 2, 1, 0, spins, &energy) == M_BAD_ARGUMENT);

  struct m_step steps[M_COOLING_STEPS];
  uint32_t sweeps = 0, count = m_cooling(1000, 50, 2, steps);
  for (uint32_t step = 0; step < count; step++) sweeps += steps[step].sweeps;
  union { uint32_t bits; float number; } coldest = {steps[count - 2].temperature};
  CHECK(sweeps == 1000 && coldest.number > 1.999f && coldest.number < 2.001f && steps[count - 1].temperature == 0);
}
"#;

fn solves_any_problem(options: &str, types: &str) {
    let desk = Desk::with("main.c", format!("{types}\n{PROGRAM}"));
    let written = desk.json(&format!("verilog --core programmable --units 12 --name m {options} --out out"));
    let top = &written["top"];
    desk.shell(&format!(
        "set -e
        strict='gcc -std=c99 -Wall -Wextra -Wpedantic -Wconversion -Werror -ffreestanding -c out/sw/driver/m_driver.c -o strict.o'
        $strict && test -z \"$(nm -u strict.o | grep -v ' m_\\|_GLOBAL_\\|__stack')\"
        $strict -DM_NO_FLOAT -Dfloat=forbidden
        verilator --cc --exe --build -MAKEFLAGS 'OPT_FAST=-O0 OPT_GLOBAL=-O0 OBJCACHE=ccache' --top-module {top} \
          -CFLAGS -I../out/sw out/rtl/*.v out/tb/m_verilated.cpp out/sw/driver/m_driver.c main.c >&2
        obj_dir/V{top}"
    ))
    .exits(0);
}

const BYTES: &str = "#define COUPLING int8_t\n#define FIELD int16_t";

#[test]
fn the_c_driver_solves_any_problem_over_wishbone() {
    solves_any_problem("--bus wishbone", BYTES);
}

#[test]
#[ignore = "slow"]
fn the_c_driver_solves_any_problem_with_wide_couplings_over_axi_lite() {
    solves_any_problem("--bus axi-lite --weight-bits 12", "#define COUPLING int16_t\n#define FIELD int32_t");
}

#[test]
fn the_c_driver_solves_any_problem_over_the_stream() {
    solves_any_problem("--bus axi-stream --weight-bits 6 --replicas 5", BYTES);
}

#[test]
fn the_stream_is_clean_and_its_bench_and_verify_catch_a_fault_or_an_early_answer() {
    for (file, old, new, cause) in [
        ("stream_answer_writer", "word = held", "word = held ^ 32'h4", "golden model"),
        ("commands", "(draining << 1'b1)", "(draining << 2)", "the stream"),
    ] {
        let desk = desk();
        desk.json("verilog graph --core programmable --replicas 3 --bus axi-stream --sweeps 5 --out out");
        let script = format!("cd out && verilator --lint-only -Wall rtl/*.v && {BENCH}");
        assert_eq!(desk.shell(&script).exits(0).out, "PASS\n");
        let verify = "verify graph --verilog out --sweeps 5 --runs 6 --rule metropolis";
        assert_eq!(desk.json(verify)["sweeps_compared"], 30);
        desk.edit(&format!("out/rtl/lehr_{file}.v"), old, new);
        desk.lehr(verify).fails(1, &[cause]);
        assert!(desk.shell(&format!("cd out && {BENCH}")).exits(1).out.contains("FAIL"));
    }
}

#[test]
fn the_data_sheet_gives_the_latency_that_the_bench_holds_the_stream_to() {
    let desk = desk();
    desk.json("verilog graph --core programmable --units 64 --bus axi-stream --sweeps 32 --out out");
    assert!(desk.read("out/lehr.md").contains("| latency | 64 * (S + 4) + N + 9 * ceil(N / 32) + 275 |"));
    let latency = 64 * (32 + 4) + 16 + 9 + 275;
    assert!(desk.read("out/tb/lehr_axi_stream_tb.v").contains(&format!("cycle - sent != {latency})")));
    assert_eq!(desk.shell(&format!("cd out && {BENCH}")).exits(0).out, "PASS\n");
}

#[test]
fn what_no_packet_can_express_is_refused() {
    let desk = desk();
    let stream = "verilog graph --bus axi-stream --out out";
    desk.lehr(stream).fails(2, &["--core programmable"]);
    for options in ["--ensemble 3", "--clamp 1=1"] {
        desk.lehr(&format!("{stream} --core programmable {options}"))
            .fails(2, &["two-state", "--bus wishbone"]);
    }
    assert!(!desk.path("out").exists());
}
