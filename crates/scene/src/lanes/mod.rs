//! The foot of the picture: lanes of time, or a key to the cards.

mod legend;
pub mod outage;
mod periods;
mod pods;

use crate::metrics::Length;
use crate::{Canvas, Card, Lanes, Rect};

const HELD_BACK_HEIGHT: Length = Length::of(20.0).shrinking_to(0.0);
const OUTAGE_HEIGHT: Length = Length::by_width(58.0, 50.0).shrinking_to(42.0);
const POD_LANES_HEIGHT: Length = Length::by_width(74.0, 54.0);
const POD_LANES_HEIGHT_UNDER_TALL_PLANE: Length = Length::by_width(54.0, 0.0);
const LEGEND_HEIGHT: f32 = 24.0;

/// This parts the bars that follow one another in a lane.
const BAR_GAP: f32 = 1.5;
const BAR_MIN_WIDTH: f32 = 1.5;

/// Returns the height that the foot asks for. A note may need more.
pub fn height(canvas: &Canvas, rows_of_tiles: usize) -> f32 {
    if canvas.layout.untimed {
        return canvas.length(HELD_BACK_HEIGHT);
    }
    let is_plane_tall = rows_of_tiles > 1 || canvas.layout.is_apart();
    match canvas.layout.lanes {
        Lanes::Outage { .. } => canvas.length(OUTAGE_HEIGHT),
        Lanes::Pods | Lanes::None if canvas.is_short() => 0.0,
        Lanes::Pods if is_plane_tall => canvas.length(POD_LANES_HEIGHT_UNDER_TALL_PLANE),
        Lanes::Pods => canvas.length(POD_LANES_HEIGHT),
        Lanes::None => match canvas.layout.card {
            Card::Pods | Card::Gauges | Card::Slots => 0.0,
            Card::Hardware { .. } | Card::Scores(_) => LEGEND_HEIGHT,
        },
    }
}

pub fn draw(canvas: &mut Canvas, area: Rect) {
    if area.h == 0.0 || canvas.layout.untimed {
        return;
    }
    match &canvas.layout.lanes {
        Lanes::Outage { .. } => outage::draw(canvas, area),
        Lanes::Pods => pods::draw(canvas, area),
        Lanes::None => legend::draw(canvas, area),
    }
}
