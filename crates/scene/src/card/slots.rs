//! A Node's slots: one by one where they fit, and otherwise as a counted bar.

use model::cluster::Name;
use model::scheduler::node_volume_limits::Slots;

use super::slot::Slot;
use super::slot_order;
use crate::line::Line;
use crate::metrics::BAR_RADIUS;
use crate::{Canvas, Font, Look, Paint, Rect, Tone};

/// More than these would cost a frame too much, where every Node is drawn.
const MOST_DRAWN_SINGLY: usize = 32;
const SLOT_GAP: f32 = 3.0;
/// A slot looks best when its width is this share of its height.
const SLOT_WIDTH_SHARE: f32 = 0.62;
const SLOT_MOST_HEIGHTS_PER_WIDTH: f32 = 1.9;
const SLOT_MIN_SIZE: i32 = 8;
/// A slot that is larger than this is no easier to read.
const SLOT_AMPLE_SIZE: f32 = 56.0;
const SLOT_MAX_WIDTH: f32 = 76.0;
const SLOT_MAX_HEIGHT: f32 = 124.0;

const CAPTION_FROM: f32 = 42.0;
const ROOM_FOR_CAPTION: f32 = 22.0;
const CAPTIONED_BAR_MAX_HEIGHT: f32 = 34.0;
const CAPTIONED_BAR_RISE: f32 = 10.0;
const BAR_TO_CAPTION: f32 = 12.0;
const BARE_BAR_MAX_HEIGHT: f32 = 18.0;
/// Even one volume of a hundred must be seen.
const PIECE_MIN_WIDTH: f32 = 4.0;
const LEFTOVER_RADIUS: f32 = 2.0;

pub fn put_count(canvas: &mut Canvas, title: &mut Line, node: &str, slots: Slots) {
    let held = slots.held();
    let tone = match slots.limit {
        Some(limit) if held > limit => Tone::Bad,
        Some(limit) if held == limit => Tone::Wait,
        _ => Tone::Ink,
    };
    let wordings = match slots.limit {
        Some(limit) => [
            format!("{held} of {limit} slots taken"),
            format!("{held} of {limit} slots"),
            format!("{held}/{limit}"),
        ],
        None => [format!("{held} taken, no ceiling"), "no ceiling".into(), format!("{held}/∞")],
    };
    canvas.part(&["count", node]).lit_subject("slots", Tone::Disk);
    title.put(canvas, &wordings.each_ref().map(String::as_str), tone, Font::BOLD.right());
}

/// Returns each of a Node's slots, with no place yet.
pub fn of<'a>(canvas: &Canvas<'a>, node: Name, limit: Option<u32>) -> Vec<Slot<'a>> {
    let mut users = Vec::new();
    for pod in canvas.pods().filter(|pod| pod.is_on(&node) && !pod.is_finished()) {
        users.extend(canvas.cluster.volumes_of(pod).iter().map(|volume| (volume.name, pod)));
    }
    let mut volumes = slot_order::volumes_by_slot(canvas.trace, canvas.moment, &node);
    let count = volumes.len().max(limit.unwrap_or(0) as usize);
    volumes.resize(count, None);
    let mut slots = Vec::new();
    for (index, volume) in volumes.into_iter().enumerate() {
        slots.push(Slot {
            node,
            index,
            area: Rect::default(),
            volume,
            user: users.iter().find(|(used, _)| Some(*used) == volume).map(|(_, pod)| *pod),
            number: None,
            is_enlarged: false,
            shares_pod_with: None,
            lag: (index + 1) as f32 / count as f32,
            is_over_ceiling: limit.is_some_and(|limit| index >= limit as usize),
        });
    }
    slots
}

pub fn draw(canvas: &mut Canvas, body: Rect, node: Name, slots: Slots) {
    let count = slots.limit.unwrap_or(0).max(slots.held()) as usize;
    if count > MOST_DRAWN_SINGLY || !draw_singly(canvas, body, &mut of(canvas, node, slots.limit)) {
        draw_bar(canvas, body, &node, slots);
    }
}

/// Returns false, and draws nothing, if they would be too small to see.
pub fn draw_singly(canvas: &mut Canvas, body: Rect, slots: &mut [Slot]) -> bool {
    canvas.part(&["slots"]).subject("slots", Tone::Disk, &[]);
    let count = slots.len();
    let Some(columns) = best_columns(body, count) else { return count == 0 };
    let rows = count.div_ceil(columns) as f32;
    let width = body.w.min(columns as f32 * SLOT_MAX_WIDTH);
    let slot_height = (width / columns as f32 * SLOT_MOST_HEIGHTS_PER_WIDTH).min(SLOT_MAX_HEIGHT);
    let grid = body.centred(width, body.h.min(rows * slot_height));
    let mut last_pod = None;
    let mut under_last_pod = Rect::default();
    for (place, slot) in slots.iter_mut().enumerate() {
        slot.area = grid.cell(place, count, columns, SLOT_GAP);
        let pod = slot.user.map(|pod| pod.uid);
        if pod.is_some() && pod == last_pod && slot.area.y == under_last_pod.y {
            slot.shares_pod_with = Some(under_last_pod.cx());
        } else {
            last_pod = pod;
            under_last_pod = slot.area;
        }
        slot.draw(canvas);
    }
    true
}

/// Returns the number of columns that makes the slots largest, unless even those are too small.
fn best_columns(body: Rect, count: usize) -> Option<usize> {
    // Between equal sizes, full rows win, and then more columns.
    let best = (1..=count)
        .max_by_key(|&columns| (slot_size(body, count, columns), count.is_multiple_of(columns)))?;
    if slot_size(body, count, best) >= SLOT_MIN_SIZE { Some(best) } else { None }
}

fn slot_size(body: Rect, count: usize, columns: usize) -> i32 {
    let slot = body.cell(0, count, columns, SLOT_GAP);
    slot.w.min(slot.h * SLOT_WIDTH_SHARE).min(SLOT_AMPLE_SIZE) as i32
}

pub fn draw_bar(canvas: &mut Canvas, body: Rect, node: &str, slots: Slots) {
    // Older releases don't count a leftover, but it is there all the same.
    let attached = canvas.cluster.attachments.iter().filter(|it| *it.node == *node).count() as u32;
    let leftover = slots.leftover.max(attached.saturating_sub(slots.used));
    let whole = slots.limit.unwrap_or(0).max(slots.used + leftover);

    let has_caption = body.h >= CAPTION_FROM;
    let track = if has_caption {
        let height = (body.h - ROOM_FOR_CAPTION).min(CAPTIONED_BAR_MAX_HEIGHT);
        body.centred(body.w, height).raised(CAPTIONED_BAR_RISE)
    } else {
        body.centred(body.w, body.h.min(BARE_BAR_MAX_HEIGHT))
    };
    let leftover_width = piece_width(track, leftover, whole);
    let used =
        track.with_width(piece_width(track, slots.used, whole).min(track.w - leftover_width));

    canvas.part(&["bar", node]).subject("slots", Tone::Disk, &[node, "volumes"]);
    canvas.rounded(track, BAR_RADIUS, Look::SOCKET);
    canvas.subject("volumes", Tone::Disk, &[node, "slots"]);
    canvas.rounded(used, BAR_RADIUS, Look::DISK);
    if has_caption {
        let line = Rect { y: track.bottom() + BAR_TO_CAPTION, h: 0.0, ..track };
        draw_caption(canvas, line, slots, leftover);
    }
    if leftover > 0 {
        let piece = Rect { x: used.right(), w: leftover_width, ..track };
        canvas.subject("leftover", Tone::Wait, &[node, "slots"]);
        canvas.frame(piece, LEFTOVER_RADIUS, Tone::Wait.with(Paint::SOLID));
    }
}

fn piece_width(track: Rect, count: u32, whole: u32) -> f32 {
    if count == 0 {
        return 0.0;
    }
    (track.w * count as f32 / whole as f32).max(PIECE_MIN_WIDTH)
}

fn draw_caption(canvas: &mut Canvas, line: Rect, slots: Slots, leftover: u32) {
    let short = match slots.limit {
        Some(limit) => format!("{} free", limit.saturating_sub(slots.held())),
        None => "no limit".into(),
    };
    let medium =
        if leftover > 0 { format!("{leftover} leaving · {short}") } else { short.clone() };
    let long = format!("{} in use · {medium}", slots.used);
    canvas.label(line, &[&long, &medium, &short], Tone::Soft, Font::PLAIN.centred());
}
