//! The foot of the picture: lanes of time, or a key to the cards.

mod outage;
mod pods;

use super::plane::Plane;
use super::{Canvas, Card, Form, Lanes, Rect, Tone, card, rect, text};

type Legend = &'static [(Form, Tone, &'static str, &'static str)];

const SLOTS: Legend = &[
    (Form::Hexagon, Tone::Pod, "tint", "Pod"),
    (Form::Cylinder, Tone::Disk, "tint", "attached disk"),
    (Form::Box, Tone::Soft, "plain vacant dashed", "free slot"),
];
const HARDWARE: Legend = &[
    (Form::Box, Tone::Soft, "solid", "own disk"),
    (Form::Box, Tone::Pod, "solid", "interface"),
    (Form::Cylinder, Tone::Disk, "tint", "volume"),
];

/// The height that the foot asks for. A note may need more, and a short screen folds it away.
pub fn height(c: &Canvas, plane: &Plane) -> f32 {
    let is_short = c.is_short();
    match c.layout.lanes {
        _ if c.layout.untimed => c.flex(0.0, 20.0),
        Lanes::Outage { .. } => c.flex(42.0, c.pick(58.0, 50.0)),
        Lanes::Pods if is_short || (c.narrow && (plane.rows > 1 || c.layout.is_apart())) => 0.0,
        Lanes::Pods if plane.rows > 1 || c.layout.is_apart() => 54.0,
        Lanes::Pods => c.pick(74.0, 54.0),
        Lanes::None if is_short => 0.0,
        Lanes::None if c.layout.card == Card::Pods => 0.0,
        Lanes::None => c.pick(48.0, 24.0),
    }
}

pub fn draw(c: &mut Canvas, area: Rect) {
    match (&c.layout.lanes, c.layout.card) {
        _ if area.h == 0.0 || c.layout.untimed => {}
        (Lanes::Outage { beside }, _) => outage::draw(c, area, beside.as_deref()),
        (Lanes::Pods, _) => pods::draw(c, area),
        (_, Card::Slots(_)) => legend(c, area, SLOTS),
        (_, Card::Hardware { .. }) => legend(c, area, HARDWARE),
        (_, Card::Gauges) => legend(c, area, &SLOTS[..1]),
        (_, Card::Scores(_)) => card::constraints(c, area),
        (_, Card::Pods) => {}
    }
}

fn legend(c: &mut Canvas, area: Rect, entries: Legend) {
    let width = |label| text::width(label, "") + 34.0;
    let mut x = area.cx() + 7.0 - entries.iter().map(|entry| width(entry.3)).sum::<f32>() / 2.0;
    c.part(&["legend"]);
    for &(form, tone, style, label) in entries {
        c.shape(form, rect(x, area.cy() - 8.0, 14.0, 16.0), tone, style).amount = 4.0;
        c.text(x + 20.0, area.cy(), label, Tone::Soft, "");
        x += width(label);
    }
}
