//! A net as SVG, in the manner of the paper's figure 1.

use crate::saved::SavedNet;
use lehr_problems::text::excerpt;

const RADIUS: f64 = 15.0;
const INPUT_RADIUS: f64 = 5.0;
/// The least distance between two inputs, and between two hidden units.
const PITCHES: [f64; 2] = [26.0, 56.0];
const MARGIN: f64 = 40.0;
const LETTER_WIDTH: f64 = 7.0;
/// How far down the output, the hidden units and the inputs lie.
const LEVELS: [f64; 3] = [60.0, 180.0, 340.0];

type Point = (f64, f64);

/// Solid lines are positive weights and dashed ones negative. A unit shows its threshold.
pub fn svg(SavedNet { net, encoding }: &SavedNet) -> String {
    let names = encoding.input_names();
    let counts = [names.len(), net.hidden_weights.len()];
    let span = (counts[0] as f64 * PITCHES[0]).max(counts[1] as f64 * PITCHES[1]).max(360.0);
    let place = |index: usize, count: usize, level: usize| {
        (MARGIN + span * (index as f64 + 0.5) / count as f64, LEVELS[level])
    };
    let (output, input) = (place(0, 1, 0), |index| place(index, counts[0], 2));
    let (mut links, mut units) = (String::new(), unit(output, net.output_threshold));
    for (index, weights) in net.hidden_weights.iter().enumerate() {
        let hidden = place(index, counts[1], 1);
        links.extend(weights.iter().enumerate().map(|(from, &weight)| link(input(from), hidden, weight)));
        links += &link(hidden, output, net.output_weights[index]);
        units += &unit(hidden, net.hidden_thresholds[index]);
    }
    for (index, name) in names.iter().enumerate() {
        let (x, y) = input(index);
        units += &format!(
            "<circle cx=\"{x:.1}\" cy=\"{y}\" r=\"{INPUT_RADIUS}\"/>\n\
             <text transform=\"translate({x:.1} {}) rotate(-90)\" dy=\"4\" text-anchor=\"end\">{}</text>\n",
            y + 12.0,
            escaped(name)
        );
    }
    let longest = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let (width, height) = (span + 2.0 * MARGIN, LEVELS[2] + longest as f64 * LETTER_WIDTH + MARGIN);
    let [off, on] = encoding.classes.each_ref().map(|class| escaped(&excerpt(class)));
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" height=\"{height}\" \
         font-family=\"sans-serif\" font-size=\"12\" text-anchor=\"middle\" role=\"img\">\n\
         <title>A trained net: solid lines are positive weights, dashed lines negative, and circles hold thresholds</title>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n\
         <text x=\"{}\" y=\"28\">{on} if on, else {off}</text>\n\
         <g stroke=\"black\">\n{links}</g>\n{units}</svg>\n",
        output.0
    )
}

fn link((x1, y1): Point, (x2, y2): Point, weight: i32) -> String {
    if weight == 0 {
        return String::new();
    }
    let dashes = if weight < 0 { " stroke-dasharray=\"6 4\"" } else { "" };
    let width = 1.2 * f64::from(weight.abs()).sqrt();
    format!(
        "<line x1=\"{x1:.1}\" y1=\"{y1}\" x2=\"{x2:.1}\" y2=\"{y2}\" stroke-width=\"{width:.1}\"{dashes}><title>{weight:+}</title></line>\n"
    )
}

fn unit((x, y): Point, threshold: i32) -> String {
    format!(
        "<circle cx=\"{x:.1}\" cy=\"{y}\" r=\"{RADIUS}\" fill=\"white\" stroke=\"black\"/>\n\
         <text x=\"{x:.1}\" y=\"{y}\" dy=\"4\">{threshold}</text>\n"
    )
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
