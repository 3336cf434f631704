//! A trained net as a folder of Verilog.

use crate::design::folder::{Contents, Manifest, RTL};
use crate::design::{self, PREFIX};
use crate::error::Result;
use crate::progress::Progress;
use lehr_hdl::cores::trainer::Classifier;
use lehr_learning::drawing;
use lehr_learning::patterns::{INPUT_BITS, Patterns, code};
use lehr_learning::saved::SavedNet;
use lehr_netlist::verilog::{self, File};
use std::path::Path;

pub(super) const NET_FILE: &str = "net.json";

const SUMMARY: &str = "Shows the net each row of data, prints its answer, and compares that with lehr's own.
It ends with PASS or FAIL. From the folder above:
  iverilog -g2005 -o bench tb/*.v rtl/*.v && vvp bench";

pub(super) fn write(saved: &SavedNet, rows: &[Patterns], dir: &Path, progress: &dyn Progress) -> Result<()> {
    progress.begin("writing Verilog", None);
    let mut netlist = design::netlist(&Classifier::new(&saved.net), PREFIX)?;
    let top = netlist.modules.last_mut().expect("a netlist has a top");
    top.summary = format!("{}\n\n{}", top.summary, legend(saved));
    let top = &netlist.top().name;
    let placed = |folder: &str, file: File| (format!("{folder}/{}", file.name), file.text);
    let mut files: Vec<_> = verilog::files(&netlist).into_iter().map(|file| placed(RTL, file)).collect();
    files.push(placed("tb", bench(top, saved, rows)));
    files.push(("net.svg".into(), drawing::svg(saved)));
    files.push((NET_FILE.into(), saved.to_json()));
    Contents { manifest: Manifest::without_core(PREFIX, top), files, outputs: Vec::new() }
        .write(dir, progress)
}

/// What each port means in the table's own words, which never start a comment, where tools look for orders.
fn legend(SavedNet { encoding, .. }: &SavedNet) -> String {
    let [off, on] = encoding.classes.each_ref().map(|class| quoted(class));
    let inputs = encoding
        .input_names()
        .into_iter()
        .enumerate()
        .map(|(input, name)| format!("input_{input} is +1 for {}\n", quoted(&name)));
    format!("{}positive is high for {on} and low for {off}", inputs.collect::<String>())
}

/// A Verilog string, with every byte that could mean something written as its number.
fn quoted(text: &str) -> String {
    let escaped = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\`*/".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(escaped).collect::<String>())
}

fn bench(top: &str, saved: &SavedNet, rows: &[Patterns]) -> File {
    let (name, inputs) = (format!("{top}_tb"), saved.encoding.inputs());
    let port =
        |input| format!("    .input_{input}(inputs[{}:{}]),\n", INPUT_BITS * input + 1, INPUT_BITS * input);
    let row = |(values, _): (&[i8], bool)| {
        let digit = |pair: &[i8]| {
            format!("{:x}", pair.iter().rev().fold(0, |digit, &value| digit << INPUT_BITS | code(value)))
        };
        let digits: String = values.chunks(2).rev().map(digit).collect();
        format!("    show({}'h{digits}, 1'b{});\n", INPUT_BITS * inputs, u8::from(saved.net.fires(values)))
    };
    let [off, on] = saved.encoding.classes.each_ref().map(|class| quoted(class));
    let text = format!(
        include_str!("net_bench.v.in"),
        name = name,
        top = top,
        top_bit = INPUT_BITS * inputs - 1,
        ports = (0..inputs).map(port).collect::<String>(),
        on = on,
        off = off,
        rows = rows.iter().flat_map(Patterns::iter).map(row).collect::<String>(),
    );
    File::of_module(&name, SUMMARY, &text)
}
