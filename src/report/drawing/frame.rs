//! What every drawing provides, and how it is fitted into a figure.

use crate::report::ink::{Px, WIDTH, figure};
use maud::{Markup, html};

/// A fixed place for each variable, in which any assignment can be shown.
pub trait Drawing {
    /// Its width and height, in its own units.
    fn size(&self) -> [f64; 2];

    /// About how many shapes it has.
    fn mark_count(&self) -> usize;

    /// Names are drawn in a `large` one alone.
    fn marks(&self, assignment: &[i32], large: bool) -> Markup;

    /// How to read it.
    fn caption(&self) -> String;

    fn height_within(&self, [width, height]: [f64; 2]) -> f64 {
        height.min(width * self.size()[1] / self.size()[0])
    }

    /// Fitted into a rectangle of a figure.
    fn placed(&self, [x, y]: [f64; 2], [width, height]: [f64; 2], assignment: &[i32], large: bool) -> Markup {
        let [own_width, own_height] = self.size().map(Px);
        html! {
            svg x=(Px(x)) y=(Px(y)) width=(Px(width)) height=(Px(height))
                viewBox={ "0 0 " (own_width) " " (own_height) } overflow="visible" {
                (self.marks(assignment, large))
            }
        }
    }

    fn figure(&self, assignment: &[i32]) -> Markup {
        const MARGIN: f64 = 12.0;
        let width = WIDTH - 2.0 * MARGIN;
        let height = self.height_within([width, if self.mark_count() < 30 { 320.0 } else { 480.0 }]);
        figure(
            &self.caption(),
            height + 2.0 * MARGIN,
            self.placed([MARGIN; 2], [width, height], assignment, true),
        )
    }
}
