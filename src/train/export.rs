//! A trained net as a folder of Verilog.

use crate::design::folder::{Contents, Manifest, RTL};
use crate::design::{self, PREFIX};
use crate::error::Result;
use crate::progress::Progress;
use lehr_hdl::cores::net::PipelinedNet;
use lehr_hdl::cores::trainer::Classifier;
use lehr_learning::drawing;
use lehr_learning::patterns::{INPUT_BITS, Patterns, code};
use lehr_learning::saved::SavedNet;
use lehr_model::bits_for;
use lehr_netlist::verilog::{self, File};
use std::path::Path;

pub(super) const NET_FILE: &str = "net.json";

const SUMMARY: &str = "Shows the net each row of data, prints its answer, and compares that with lehr's own.
It ends with PASS or FAIL. From the folder above:
  iverilog -g2005 -o bench tb/*.v rtl/*.v && vvp bench";

pub(super) fn write(saved: &SavedNet, rows: &[Patterns], dir: &Path, progress: &dyn Progress) -> Result<()> {
    progress.begin("writing Verilog", None);
    let pipeline = saved.net.has_class_sums().then(|| PipelinedNet::new(&saved.net));
    let latency = pipeline.as_ref().map(PipelinedNet::latency);
    let mut netlist = match pipeline {
        Some(pipeline) => design::netlist(&pipeline, PREFIX)?,
        None => design::netlist(&Classifier::new(&saved.net), PREFIX)?,
    };
    let top = netlist.modules.last_mut().expect("a netlist has a top");
    top.summary = format!("{}\n\n{}", top.summary, legend(saved, latency));
    let top = &netlist.top().name;
    let placed = |folder: &str, file: File| (format!("{folder}/{}", file.name), file.text);
    let mut files: Vec<_> = verilog::files(&netlist).into_iter().map(|file| placed(RTL, file)).collect();
    files.push(placed("tb", bench(top, saved, rows, latency)));
    files.push(("net.svg".into(), drawing::svg(saved)));
    files.push((NET_FILE.into(), saved.to_json()));
    Contents { manifest: Manifest::without_core(PREFIX, top), files, outputs: Vec::new() }
        .write(dir, progress)
}

/// What each port means in the table's own words, which never start a comment, where tools look for orders.
/// The text that explains a net's ports. Only a pipelined net has a `latency`.
fn legend(SavedNet { encoding, .. }: &SavedNet, latency: Option<usize>) -> String {
    let names = encoding.input_names().into_iter().enumerate();
    let inputs: String =
        names.map(|(input, name)| format!("input_{input} is +1 for {}\n", quoted(&name))).collect();
    let classes: Vec<_> = encoding.classes.iter().map(|class| quoted(class)).collect();
    let Some(latency) = latency else {
        return format!("{inputs}positive is high for {} and low for {}", classes[1], classes[0]);
    };
    let meaning = |(index, class)| format!("\nclass_index is {index} for {class}");
    let outputs: String = classes.iter().enumerate().map(meaning).collect();
    format!(
        "An answer follows its row by {latency} cycles. Reset drops the rows that are on their way.\n\n{inputs}{outputs}"
    )
}

/// A Verilog string, with every byte that could mean something written as its number.
fn quoted(text: &str) -> String {
    let escaped = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\`*/".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(escaped).collect::<String>())
}

fn bench(
    top: &str,
    SavedNet { net, encoding }: &SavedNet,
    rows: &[Patterns],
    latency: Option<usize>,
) -> File {
    let name = format!("{top}_tb");
    let inputs = encoding.inputs();
    let classes: Vec<_> = encoding.classes.iter().map(|class| quoted(class)).collect();
    let top_bit = INPUT_BITS * inputs - 1;
    let class_bits = bits_for(classes.len() as u64 - 1);
    let port =
        |input| format!("    .input_{input}(inputs[{}:{}]),\n", INPUT_BITS * input + 1, INPUT_BITS * input);
    let row = |(values, _): (&[i8], usize)| {
        let digit = |pair: &[i8]| {
            format!("{:x}", pair.iter().rev().fold(0, |digit, &value| digit << INPUT_BITS | code(value)))
        };
        let digits: String = values.chunks(2).rev().map(digit).collect();
        format!("    show({}'h{digits}, {class_bits}'d{});\n", INPUT_BITS * inputs, net.class(values))
    };
    let label = |(index, class)| format!("          {index}: $display(\"row %0d: %0s\", row, {class});\n");
    let ports: String = (0..inputs).map(port).collect();
    let shown: String = rows.iter().flat_map(Patterns::iter).map(row).collect();
    let text = match latency {
        Some(latency) => format!(
            include_str!("pipeline_bench.v.in"),
            name = name,
            top = top,
            count = rows.iter().map(Patterns::count).sum::<usize>(),
            latency = latency,
            top_bit = top_bit,
            class_bit = class_bits - 1,
            ports = ports,
            labels = classes.iter().enumerate().map(label).collect::<String>(),
            rows = shown,
        ),
        None => format!(
            include_str!("net_bench.v.in"),
            name = name,
            top = top,
            top_bit = top_bit,
            ports = ports,
            on = classes[1],
            off = classes[0],
            rows = shown,
        ),
    };
    File::of_module(&name, SUMMARY, &text)
}
