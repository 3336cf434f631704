//! A net as SVG, in the manner of the paper's figure 1.

use crate::saved::SavedNet;
use lehr_problems::text::excerpt;

const RADIUS: f64 = 15.0;
const INPUT_RADIUS: f64 = 5.0;
/// The least distance between two inputs, and between two hidden units.
const PITCHES: [f64; 2] = [26.0, 56.0];
const MARGIN: f64 = 40.0;
const LETTER_WIDTH: f64 = 7.0;
/// How far down the outputs, the hidden units and the inputs lie.
const LEVELS: [f64; 3] = [60.0, 180.0, 340.0];

type Point = (f64, f64);

/// Solid lines are positive weights and dashed ones negative. A unit or a class shows its threshold.
pub fn svg(SavedNet { net, encoding }: &SavedNet) -> String {
    let names = encoding.input_names();
    let classes: Vec<_> = encoding.classes.iter().map(|class| excerpt(class)).collect();
    let (captions, outputs): (_, Vec<_>) = if net.has_class_sums() {
        (classes, net.class_weights.iter().zip(&net.class_thresholds).collect())
    } else {
        let caption = format!("{} if on, else {}", classes[1], classes[0]);
        (vec![caption], vec![(&net.output_weights, &net.output_threshold)])
    };
    let counts = [outputs.len(), net.hidden_weights.len(), names.len()];
    let caption_pitch = (longest(&captions) * LETTER_WIDTH).max(PITCHES[1]);
    let pitches = [caption_pitch, PITCHES[1], PITCHES[0]];
    let span = counts.iter().zip(pitches).map(|(&count, pitch)| count as f64 * pitch).fold(360.0, f64::max);
    let place = |level: usize, index: usize| {
        (MARGIN + span * (index as f64 + 0.5) / counts[level] as f64, LEVELS[level])
    };
    let input = |index| place(2, index);
    let mut links = String::new();
    let mut units = String::new();
    let mut add = |at: Point, below: usize, (weights, &threshold): (&Vec<i32>, &i32)| {
        links.extend(weights.iter().enumerate().map(|(from, &weight)| link(place(below, from), at, weight)));
        units += &unit(at, threshold);
    };
    for (index, hidden) in net.hidden_weights.iter().zip(&net.hidden_thresholds).enumerate() {
        add(place(1, index), 2, hidden);
    }
    for (index, output) in outputs.into_iter().enumerate() {
        add(place(0, index), if counts[1] == 0 { 2 } else { 1 }, output);
    }
    for (index, caption) in captions.iter().enumerate() {
        units += &format!("<text x=\"{:.1}\" y=\"28\">{}</text>\n", place(0, index).0, escaped(caption));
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
    let (width, height) = (span + 2.0 * MARGIN, LEVELS[2] + longest(&names) * LETTER_WIDTH + MARGIN);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" height=\"{height}\" \
         font-family=\"sans-serif\" font-size=\"12\" text-anchor=\"middle\" role=\"img\">\n\
         <title>A trained net: solid lines are positive weights, dashed lines negative, and circles hold thresholds</title>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n\
         <g stroke=\"black\">\n{links}</g>\n{units}</svg>\n"
    )
}

/// The number of letters in the longest text.
fn longest(texts: &[String]) -> f64 {
    texts.iter().map(|text| text.chars().count()).max().unwrap_or(0) as f64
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
