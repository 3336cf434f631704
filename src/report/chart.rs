//! Axes, and curves and bars on them.

use super::ink::{BLUE, EMBER, MUTED, Px, RULE, SOFT, TEXT, WIDTH, figure, label, segments};
use super::scale::Scale;
use maud::{Markup, html};

/// A curve keeps about this many points, which is more than the eye tells apart.
pub const MOST_POINTS: usize = 400;
/// The room at the left of a plot, for the numbers of its axis.
pub const LEFT: f64 = 84.0;
pub const RIGHT: f64 = WIDTH - 32.0;
const BETWEEN_RULES: f64 = 32.0;
/// The width of a digit over its font's size, in the widest of the usual fonts.
const DIGIT_WIDTH: f64 = 0.65;

/// A rectangle of a figure, and the values that it spans.
pub struct Plot {
    x: Scale,
    y: Scale,
    rules: Vec<(f64, String)>,
    top: f64,
    height: f64,
}

impl Plot {
    pub fn new(x: Scale, y: Scale, top: f64, height: f64) -> Self {
        let (y, rules) = y.widened((height / BETWEEN_RULES) as u32);
        Self { x, y, rules, top, height }
    }

    pub fn at(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [LEFT + self.x.share(x) * (RIGHT - LEFT), self.bottom() - self.y.share(y) * self.height]
    }

    pub fn bottom(&self) -> f64 {
        self.top + self.height
    }

    /// Draws the name of the axis, and a rule with a number at each round height.
    pub fn grid(&self, name: &str, colour: &str) -> Markup {
        let ticks: Vec<_> = self.rules.iter().map(|(y, text)| (self.at([0.0, *y])[1], text)).collect();
        html! {
            g font-weight="600" { (label([LEFT, self.top - 10.0], "start", colour, name)) }
            path d=(segments(ticks.iter().map(|&(y, _)| [[LEFT, y], [RIGHT, y]]))) stroke=(RULE) {}
            g font-size=(Px(size_that_fits(&self.rules, LEFT - 8.0).min(12.0))) {
                @for (y, text) in &ticks { (label([LEFT - 8.0, y + 4.0], "end", MUTED, text)) }
            }
        }
    }

    /// The numbers under it, and what they count.
    pub fn x_axis(&self, name: &str) -> Markup {
        let ticks: Vec<_> = self.x.ticks(6).map(|(x, text)| (self.at([x, 0.0])[0], text)).collect();
        let between = ticks.windows(2).map(|pair| pair[1].0 - pair[0].0 - 8.0);
        let room = between.chain(ticks.last().map(|(x, _)| 2.0 * (WIDTH - x))).fold(2.0 * LEFT, f64::min);
        html! {
            g font-size=(Px(size_that_fits(&ticks, room).min(13.0))) {
                @for (x, text) in &ticks { (label([*x, self.bottom() + 18.0], "middle", MUTED, text)) }
            }
            (label([(LEFT + RIGHT) / 2.0, self.bottom() + 38.0], "middle", TEXT, name))
        }
    }

    /// A line through the points, with a gap at each that is not finite.
    pub fn curve(&self, points: &[[f64; 2]], colour: &str) -> Markup {
        let mut data = String::new();
        for stretch in points.split(|[_, y]| !y.is_finite()) {
            for (index, [x, y]) in stretch.iter().map(|&point| self.at(point).map(Px)).enumerate() {
                // A line of no length shows a lone point as a dot.
                data += &if index == 0 { format!("M{x} {y}h0") } else { format!("L{x} {y}") };
            }
        }
        html! {
            path.curve d=(data) fill="none" stroke=(colour) stroke-width="2" stroke-linejoin="round"
                stroke-linecap="round" {}
        }
    }
}

/// The font size at which the longest number of an axis is as wide as `room`.
fn size_that_fits(ticks: &[(f64, String)], room: f64) -> f64 {
    let longest = ticks.iter().map(|(_, text)| text.len()).max().unwrap_or(1);
    room / (DIGIT_WIDTH * longest as f64)
}

/// The state of a run after so many steps. An objective that does not exist is NaN.
#[derive(Clone, Copy)]
pub struct Moment {
    pub step: f64,
    pub temperature: f64,
    pub objective: f64,
}

/// The objective above the temperature, over the steps of a run.
pub struct TraceChart<'a> {
    pub moments: &'a [Moment],
    /// The moments that get a dot.
    pub marked: &'a [Moment],
    pub objective_name: &'a str,
    pub step_name: &'a str,
}

impl TraceChart<'_> {
    pub const HEIGHT: f64 = 350.0;

    pub fn marks(&self, top: f64) -> Markup {
        let points =
            |y: fn(&Moment) -> f64| self.moments.iter().map(|at| [at.step, y(at)]).collect::<Vec<_>>();
        let objectives = points(|at| at.objective);
        let temperatures = points(|at| at.temperature);
        let steps = Scale::over(self.moments.iter().map(|at| at.step).chain([0.0, 1.0]));
        let upper = Plot::new(steps, Scale::over(objectives.iter().map(|at| at[1])), top + 34.0, 150.0);
        let warm = temperatures.iter().map(|at| at[1]).filter(|temperature| temperature.is_normal());
        let temperature_axis = Scale::over([0.0, warm.reduce(f64::max).unwrap_or(1.0)]).with_fractions();
        let lower = Plot::new(steps, temperature_axis, upper.bottom() + 40.0, 76.0);
        html! {
            (upper.grid(self.objective_name, BLUE))
            (upper.curve(&objectives, BLUE))
            @for at in self.marked.iter().filter(|at| at.objective.is_finite()) {
                @let [x, y] = upper.at([at.step, at.objective]);
                circle cx=(Px(x)) cy=(Px(y)) r="4.5" fill="#fff" stroke=(BLUE) stroke-width="2" {}
            }
            (lower.grid("temperature", EMBER))
            (lower.curve(&temperatures, EMBER))
            (lower.x_axis(self.step_name))
        }
    }
}

/// A row of a chart of bars.
pub struct Bar {
    pub name: String,
    /// Where it begins and ends, as shares of the full length.
    pub span: [f64; 2],
    pub text: String,
    pub alarming: bool,
}

/// Bars that lie one above the other, each between its name and its figure.
pub fn bars(description: &str, bars: &[Bar]) -> Markup {
    const START: f64 = 150.0;
    const LENGTH: f64 = 590.0;
    let pitch = if bars.len() > 8 { 22.0 } else { 38.0 };
    let marks = html! {
        @for (row, bar) in (0..).zip(bars) {
            @let middle = 14.0 + (f64::from(row) + 0.5) * pitch;
            @let y = Px(middle - 0.3 * pitch);
            @let height = Px(0.6 * pitch);
            @let [from, to] = bar.span.map(|share| START + share.clamp(0.0, 1.0) * LENGTH);
            g.bar {
                title { (bar.name) }
                (label([START - 12.0, middle + 4.5], "end", TEXT, &shortened(&bar.name, 16)))
                rect x=(START) y=(y) width=(LENGTH) height=(height) rx="3" fill=(SOFT) fill-opacity="0.2" {}
                rect x=(Px(from.min(to))) y=(y) width=(Px((to - from).abs())) height=(height) rx="3"
                    fill=(if bar.alarming { EMBER } else { BLUE }) {}
                (label([START + LENGTH + 12.0, middle + 4.5], "start", MUTED, &bar.text))
            }
        }
    };
    figure(description, 28.0 + bars.len() as f64 * pitch, marks)
}

/// The name, cut to `most` characters.
pub fn shortened(name: &str, most: usize) -> String {
    if name.chars().count() <= most {
        name.into()
    } else {
        name.chars().take(most - 1).chain(['…']).collect()
    }
}
