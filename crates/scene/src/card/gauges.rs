//! How much of a Node's CPU and memory its Pods request, as a dashboard would show it.

use model::cluster::{CPU, MEMORY};

use super::NodeView;
use crate::line::Line;
use crate::metrics::BAR_RADIUS;
use crate::{Canvas, Card, Font, Look, Paint, Rect, Tone, pods};

/// The title says "Ready" only if it has more room than this.
const TITLE_ROOM_FOR_READY: f32 = 150.0;
/// A body of this height has its Pods in a row over the gauges.
const CROWD_FROM: f32 = 56.0;
const CROWD_HEIGHT_SHARE: f32 = 0.34;
const CROWD_MAX_HEIGHT: f32 = 40.0;
const GAUGES_MAX_HEIGHT: f32 = 96.0;

/// A body of this height gives up its foot to the gauges.
const FOOT_FROM: f32 = 140.0;
const FOOT_HEIGHT: f32 = 40.0;
const FOOT_GAUGES_HEIGHT: f32 = 36.0;
const FOOT_GAUGES_RISE: f32 = 34.0;

/// In less height than this, the two gauges stand side by side.
const TWO_ROWS_FROM: f32 = 30.0;
const COLUMN_GAP: f32 = 10.0;
const GAUGE_MIN_WIDTH: f32 = 100.0;
const LONG_LABEL_FROM: f32 = 130.0;
const LONG_LABEL_WIDTH: f32 = 54.0;
const SHORT_LABEL_WIDTH: f32 = 34.0;
const GAP_AFTER_LABEL: f32 = 2.0;
const PERCENT_WIDTH: f32 = 38.0;
const MOST_PERCENT_THAT_FITS: i64 = 999;
const TRACK_HEIGHT_SHARE: f32 = 0.4;
const TRACK_MIN_HEIGHT: f32 = 6.0;
const TRACK_MAX_HEIGHT: f32 = 14.0;

pub(super) fn draw_dashboard(
    canvas: &mut Canvas,
    mut body: Rect,
    title: &mut Line,
    view: &NodeView,
) {
    if view.node.is_some_and(|node| node.ready) && title.room.w > TITLE_ROOM_FOR_READY {
        canvas.part(&["ready", view.name]);
        title.put(canvas, &["Ready"], Tone::Disk, Font::BOLD.right());
    }
    if body.h >= CROWD_FROM {
        let crowd = body.take_top((body.h * CROWD_HEIGHT_SHARE).min(CROWD_MAX_HEIGHT));
        pods::draw_crowd(canvas, &mut Line::new(crowd), view.name, &view.pods);
        body = body.centred(body.w, body.h.min(GAUGES_MAX_HEIGHT));
    }
    draw_gauges(canvas, body, view);
}

/// Takes the foot of a tall body for the gauges. Returns whether there was room.
pub(super) fn draw_at_foot(canvas: &mut Canvas, body: &mut Rect, view: &NodeView) -> bool {
    if body.h < FOOT_FROM {
        return false;
    }
    let area = Rect { y: body.bottom() - FOOT_GAUGES_RISE, h: FOOT_GAUGES_HEIGHT, ..*body };
    draw_gauges(canvas, area, view);
    *body = body.trim_bottom(FOOT_HEIGHT);
    true
}

/// Says how full the Node is, in what is left of its title.
pub(super) fn put_load(canvas: &mut Canvas, title: &mut Line, view: &NodeView) {
    let cpu = format!("CPU {}%", percent(canvas, view, CPU));
    let has_disks = canvas.layout.card == Card::Pods && !canvas.cluster.volumes.is_empty();
    let long = match view.slots.limit {
        Some(limit) if has_disks => format!("{cpu} · {} / {limit} slots", view.slots.held()),
        _ => format!("{cpu} · mem {}%", percent(canvas, view, MEMORY)),
    };
    canvas.part(&["gauges", view.name]).subject("gauges", Tone::Ink, &[view.name]);
    if canvas.is_part_named() {
        title.put(canvas, &[&long, &cpu], Tone::Ink, Font::BOLD);
    } else {
        title.put(canvas, &[&long, &cpu], Tone::Soft, Font::PLAIN);
    }
}

fn percent(canvas: &Canvas, view: &NodeView, resource: &str) -> i64 {
    view.node.map_or(0, |node| report::percent(canvas.cluster, node, resource))
}

fn draw_gauges(canvas: &mut Canvas, area: Rect, view: &NodeView) {
    let [first, second] = if area.h < TWO_ROWS_FROM {
        [area.column(0, 2, COLUMN_GAP), area.column(1, 2, COLUMN_GAP)]
    } else {
        [area.row(0, 2, 0.0), area.row(1, 2, 0.0)]
    };
    let cpu = percent(canvas, view, CPU);
    canvas.part(&["gauges", view.name]).subject("gauges", Tone::Ink, &[]);
    if first.w < GAUGE_MIN_WIDTH {
        draw_gauge(canvas, area, &["CPU"], cpu);
        return;
    }
    draw_gauge(canvas, first, &["CPU"], cpu);
    draw_gauge(canvas, second, &["Memory", "Mem"], percent(canvas, view, MEMORY));
}

fn draw_gauge(canvas: &mut Canvas, area: Rect, wordings: &[&str], percent: i64) {
    let label_width = if area.w >= LONG_LABEL_FROM { LONG_LABEL_WIDTH } else { SHORT_LABEL_WIDTH };
    canvas.label(area.with_width(label_width - GAP_AFTER_LABEL), wordings, Tone::Soft, Font::PLAIN);

    let height = (area.h * TRACK_HEIGHT_SHARE).clamp(TRACK_MIN_HEIGHT, TRACK_MAX_HEIGHT);
    let track = area.trim_left(label_width).trim_right(PERCENT_WIDTH).middle_strip(height);
    canvas.rounded(track, BAR_RADIUS, Look::TRACK);
    let filled = track.with_width(track.w * percent.min(100) as f32 / 100.0);
    canvas.rounded(filled, BAR_RADIUS, Tone::Soft.with(Paint::SOLID));

    let figure = format!("{}%", percent.min(MOST_PERCENT_THAT_FITS));
    canvas.text_in(area, &figure, Tone::Ink, Font::PLAIN.right());
}
