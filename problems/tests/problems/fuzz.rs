//! No text panics a reader, nor whatever is made of what a reader accepts.

use crate::samples::{SAMPLES, options};
use lehr_model::golden::Golden;
use lehr_model::plan::{Plan, PlanOptions};
use lehr_model::recipe::Recipe;
use lehr_model::schedule::cooling;
use lehr_problems::formats::{self, Format};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use std::path::Path;

const MORE_SAMPLES: [(Format, &str); 9] = [
    (Format::Opb, "* #variable= 3 #constraint= 1\nmin: -2 x1 ~x2 x3 +1 x2 ;\n+2 x1 x2 -1 ~x3 >= 1 ;\n"),
    (
        Format::Lp,
        "Maximize\n 2 a + [ 4 a * n - n ^ 2 ] / 2\nSubject To\n c: 1 <= 0.5 a + n <= 3\n 3 a - n = 1\n\
         Bounds\n -1 <= n <= 4\nBinary\n a\nGeneral\n n\nEnd\n",
    ),
    (Format::Qaplib, "2\n1 5\n0 3\n2 1\n4 0\n"),
    (
        Format::Lp,
        "Minimize\n 2 top + 0.5 cost + n\nSubject To\n 3 a + 1.5 n - top <= 2\n 2 top - a >= 1\n 3 cost - a - s = 2\n\
         2 n + a >= 3\nBounds\n s <= 2\n cost free\nBinary\n a\nGeneral\n n\nEnd\n",
    ),
    (
        Format::Mps,
        "NAME x\nOBJSENSE\n MAX\nROWS\n N gain\n L room\n E link\nCOLUMNS\n M 'MARKER' 'INTORG'\n a gain 4 room 2\n\
         \x20k room 1 link 1\n M 'MARKER' 'INTEND'\n r gain -1 link 2\nRHS\n RHS room 7 gain -10\nRANGES\n R link -1\n\
         BOUNDS\n BV B a\n UP B k 5\n MI B r\nQUADOBJ\n a k 2\nQCMATRIX room\n k k 1\nENDATA\n",
    ),
    (Format::Wcnf, "h 1 2 0\n-3 1 0\n2 -2 3 -1 0\n"),
    (Format::Metis, "% note\n3 2 11 1\n4 2 3\n1 1 3 3 2\n1 2 2\n"),
    (
        Format::Gml,
        "graph [ directed 1 node [ id 0 label \"a&#233;\" ]\n node [ id 1 graphics [ x 1 ] ]\n\
         edge [ source 0 target 1 weight 3 ]\n]\n",
    ),
    (
        Format::Graphml,
        "<graphml> <key id='w' for='edge' attr.name='weight'> <default> 2 </default> </key>\n<graph> <node id='a' />\n\
         <node id='b' /> <edge source='a' target='b'> <data key='w'> 3 </data> </edge> </graph> </graphml>\n",
    ),
];

const WORDS: &[&str] = &[
    "",
    "0",
    "1",
    "2",
    "9",
    "-1",
    "-0",
    "0.5",
    "1e150",
    "-1e150",
    "5e-324",
    "1e-310",
    "1e400",
    "nan",
    "4294967296",
    "18446744073709551616",
    "p",
    "e",
    "c",
    "%",
    "#",
    "\n",
    "\"",
    ":",
    "[",
    "}",
    "é",
    "\u{1b}",
    "GEO",
    "EXPLICIT",
    "EOF",
    "1e30",
    "-inf",
    "]",
    "<",
    "&#",
    "RHS",
    "FX",
    "=",
];

fn exercise(text: &str, format: Format) {
    let mut detected = options(format);
    detected.format = None;
    for options in [options(format), detected] {
        let document = match formats::parse(text, Path::new("file"), &options) {
            Ok(document) => document,
            Err(fault) => {
                assert!(fault.cause.len() < 600 && !fault.cause.contains(char::is_control), "{fault:?}");
                continue;
            }
        };
        let problem = &document.problem;
        if problem.variables() <= 20 {
            if problem.check_pairwise().is_err() {
                continue;
            }
            let plan = Plan::new(problem.energy(), PlanOptions::default()).unwrap();
            let recipe = Recipe::new(1, cooling(&plan, problem.temperatures(&plan), 3));
            let score = problem.score(&problem.decode(&plan.round(&Golden::finish(&plan, &recipe, 0))));
            assert!(score.objective.is_none_or(f64::is_finite));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 20_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_sample_with_words_replaced(
        (format, text) in select([&SAMPLES[..], &MORE_SAMPLES].concat()),
        edits in prop::collection::vec((any::<Index>(), select(WORDS)), 1..4),
    ) {
        let mut words: Vec<_> = text.split_inclusive([' ', '\n', ',']).map(str::to_owned).collect();
        for (place, word) in edits {
            let old = place.get_mut(&mut words);
            *old = word.chars().chain(old.chars().last()).collect();
        }
        exercise(&words.concat(), format);
    }

    #[test]
    fn a_sample_that_breaks_off_into_any_bytes(
        (_, text) in select([&SAMPLES[..], &MORE_SAMPLES].concat()),
        end in any::<Index>(),
        bytes in prop::collection::vec(any::<u8>(), 0..40),
        format in select(Format::ALL),
    ) {
        exercise(&(text[..end.index(text.len())].to_owned() + &String::from_utf8_lossy(&bytes)), format);
    }
}
