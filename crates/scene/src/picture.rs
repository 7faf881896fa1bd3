//! Shares out the height, and draws each band in turn.

use super::grid::Grid;
use super::plane::Plane;
use super::{Canvas, Card, Rect, Tone, card, disks, lanes, note, rect, ties, wires};

pub fn draw(c: &mut Canvas, rate: i32) {
    let plane = Plane::new(c);
    let noted = note::height(c);
    let foot = lanes::height(c, &plane).max(noted.unwrap_or(0.0));
    let foot = Rect { y: c.page.bottom() - foot, h: foot, ..c.page };
    let top = plane.area.bottom() + gap(c);
    let grid =
        Grid::new(c, Rect { y: top, h: foot.y - c.pick(9.0, c.flex(4.0, 7.0)) - top, ..c.page });

    plane.draw(c, &grid);
    grid.draw(c);
    let seats = card::draw_all(c, &grid, plane.area.bottom());
    let disks = disks::draw(c, &grid, &seats);
    wires::draw(c, &grid, &seats, &disks);
    ties::draw(c, &plane, &grid, &disks);
    match noted {
        Some(_) => note::draw(c, foot),
        None => lanes::draw(c, foot),
    }
    // Last, as it counts what nothing else has drawn.
    plane.header(c, rate);
    side_run(c);
}

/// The room under the control plane, for heartbeats and for the lines of those that wait.
fn gap(c: &Canvas) -> f32 {
    match c.layout.card {
        _ if c.layout.is_apart() => c.flex(24.0, c.pick(52.0, 36.0)),
        Card::Slots(_) | Card::Gauges if !c.narrow => c.flex(14.0, 44.0),
        Card::Pods => c.flex(10.0, c.pick(28.0, 14.0)),
        _ => c.pick(c.flex(8.0, 20.0), 7.0),
    }
}

/// A frame round the whole picture, so that nobody takes it for the story's own run.
fn side_run(c: &mut Canvas) {
    if !c.shot.caption.is_empty() {
        let frame = rect(0.0, 0.0, c.size.width, c.size.height).inset(1.5, 1.5);
        c.part(&["side run"]).rounded(frame, 13.0, Tone::Ink, "stroke dashed");
    }
}
