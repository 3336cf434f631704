//! Colours, and the few marks that every figure shares.
//!
//! Figures carry their looks in attributes, so that they look the same outside a page.

use maud::{Markup, Render, html};

pub const TEXT: &str = "#1f2733";
pub const MUTED: &str = "#667085";
pub const RULE: &str = "#e4e7ec";
pub const PALE: &str = "#dce8f5";
pub const SOFT: &str = "#8fb3dc";
pub const BLUE: &str = "#24589e";
pub const EMBER: &str = "#e8590c";

/// The width of every figure, in its own pixels.
pub const WIDTH: f64 = 960.0;

/// A length, to a hundredth.
#[derive(Clone, Copy)]
pub struct Px(pub f64);

impl std::fmt::Display for Px {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", (self.0 * 100.0).round() / 100.0 + 0.0)
    }
}

impl Render for Px {
    fn render_to(&self, buffer: &mut String) {
        buffer.push_str(&self.to_string());
    }
}

/// A whole picture. Its `description` is for those who cannot see it.
pub fn figure(description: &str, height: f64, marks: Markup) -> Markup {
    html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (Px(height)) } role="img"
            aria-label=(description) font-family="system-ui, sans-serif" font-size="13" {
            rect width="100%" height="100%" rx="10" fill="#fff" {}
            (marks)
        }
    }
}

/// `anchor` is `start`, `middle` or `end`.
pub fn label([x, y]: [f64; 2], anchor: &str, colour: &str, text: &str) -> Markup {
    html! { text x=(Px(x)) y=(Px(y)) text-anchor=(anchor) fill=(colour) { (text) } }
}

/// The data of a path of separate straight lines.
pub fn segments(lines: impl Iterator<Item = [[f64; 2]; 2]>) -> String {
    lines.map(|[[x, y], [to_x, to_y]]| format!("M{} {}L{} {}", Px(x), Px(y), Px(to_x), Px(to_y))).collect()
}
