//! Finished work survives Ctrl-C and SIGTERM.

use crate::graphs;
use crate::support::{Desk, Outcome};

/// Signals a command twice in a row, as `timeout` does, a little after it has begun to listen.
/// One that pays no heed ends after a minute of processor time.
fn signalled(desk: &Desk, signal: &str, arguments: &str) -> Outcome {
    desk.bash(&format!(
        "ulimit -t 60; \"$LEHR\" {arguments} --seed 1 & \
         until [ /proc/$!/exe -ef \"$LEHR\" ] && (( 0x$(sed -n 's/^SigCgt:\\s*//p' /proc/$!/status) & 2 )); \
         do kill -0 $! || exit 99; sleep 0.01; done; \
         sleep 0.5; kill -{signal} $! $!; wait $!"
    ))
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it reads /proc")]
fn finished_runs_are_printed_saved_and_marked() {
    for (signal, code) in [("INT", 130), ("TERM", 143)] {
        let desk = Desk::with("graph", graphs::torus(4, 4, 1));
        for (arguments, finished, saved) in [
            ("solve graph --runs 10000000 --threads 1 --report solve.html", "runs", "solve.html"),
            (
                "sample graph --temp 1 --samples 1000000 --thin 1000 --report sample.html",
                "samples",
                "sample.html",
            ),
            ("train --task xor --runs 10000000 --threads 1 --save net.json", "runs", "net.json"),
        ] {
            let result = signalled(&desk, signal, &format!("{arguments} --json")).exits(code).json();
            assert!(
                result["interrupted"] == true && result[finished][0] != serde_json::Value::Null,
                "{arguments}"
            );
            assert!(desk.path(saved).exists(), "{arguments}");
        }
        let text = signalled(&desk, signal, "solve graph --runs 10000000 --threads 1").exits(code).out;
        assert!(text.starts_with("cut") && text.contains("partial"), "{text}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it reads /proc")]
fn a_partial_net_is_kept_beside_the_whole_one() {
    let desk = Desk::new();
    let outputs = "--save net.json --svg net.svg --export out";
    desk.json(&format!("train --task parity:3 {outputs}"));
    let files = || ["net.json", "net.svg", "out/net.json", "out/rtl/lehr_net.v"].map(|name| desk.read(name));
    let whole = files();
    for mark in ["partial", "partial-2"] {
        let train = format!("train --task xor --runs 10000000 --threads 1 {outputs} --json");
        let partial = format!("net.{mark}.json");
        let result = signalled(&desk, "INT", &train).fails(130, &[&partial]).json();
        assert_eq!(files(), whole);
        for path in [partial, format!("out.{mark}/net.json")] {
            let saved: serde_json::Value = serde_json::from_str(&desk.read(&path)).unwrap();
            assert_eq!(saved["net"], result["net"]);
        }
        assert!(desk.path(&format!("net.{mark}.svg")).exists());
    }
}
