//! A Node's slots: one by one where they fit, and otherwise as a counted bar.

use model::scheduler::node_volume_limits::Slots;

use super::slot::Slot;
use super::{NodeView, slot_order};
use crate::line::Line;
use crate::metrics::BAR_RADIUS;
use crate::{Canvas, Count, Font, Look, Paint, Rect, Tone};

pub const CEILING_WIDTH: f32 = 36.0;
const CEILING_HEIGHT: f32 = 19.0;
const CEILING_RADIUS: f32 = 10.0;
const ROOM_FOR_NOUN: f32 = 40.0;

const MOST_DRAWN_SINGLY: usize = 32;
const SLOT_GAP: f32 = 3.0;
/// A slot looks best when its width is this share of its height.
const SLOT_WIDTH_SHARE: f32 = 0.8;
const SLOT_MIN_SIZE: i32 = 17;
/// A slot that is larger than this is no easier to read.
const SLOT_AMPLE_SIZE: f32 = 58.0;
const SLOT_MAX_WIDTH: f32 = 76.0;
const SLOT_MAX_HEIGHT: f32 = 92.0;

const CAPTION_FROM: f32 = 42.0;
const ROOM_FOR_CAPTION: f32 = 22.0;
const CAPTIONED_BAR_MAX_HEIGHT: f32 = 34.0;
const CAPTIONED_BAR_RISE: f32 = 10.0;
const BAR_TO_CAPTION: f32 = 12.0;
const BARE_BAR_MAX_HEIGHT: f32 = 18.0;
/// Even one volume of a hundred must be seen.
const PIECE_MIN_WIDTH: f32 = 4.0;
const LEFTOVER_RADIUS: f32 = 2.0;

/// Draws a Node's ceiling as a token, which travels from the machine to the scheduler.
pub fn draw_ceiling(canvas: &mut Canvas, area: Rect, node: &str, limit: u32) {
    let token = area.centred(CEILING_WIDTH, CEILING_HEIGHT);
    canvas.part(&["ceiling", node]).in_front().lit_subject("ceiling", Tone::Disk);
    canvas.rounded(token, CEILING_RADIUS, Tone::Disk.with(Paint::SOLID));
    canvas.text_in(token, &limit.to_string(), Tone::Disk, Font::TITLE.centred().on_solid());
}

pub(super) fn put_heading(canvas: &mut Canvas, title: &mut Line, view: &NodeView, count: Count) {
    canvas.part(&["count", view.name]).lit_subject("slots", Tone::Disk);
    if count == Count::OnMachine
        && title.room.w >= CEILING_WIDTH
        && let Some(limit) = view.slots.limit
    {
        if title.room.w >= CEILING_WIDTH + ROOM_FOR_NOUN {
            let noun = if limit == 1 { "slot" } else { "slots" };
            title.put(canvas, &[noun], Tone::Ink, Font::BOLD.right());
        }
        draw_ceiling(canvas, title.take_right(CEILING_WIDTH), view.name, limit);
    } else {
        put_held(canvas, title, view.slots);
    }
}

fn put_held(canvas: &mut Canvas, title: &mut Line, slots: Slots) {
    let held = slots.held();
    let tone = if slots.limit.is_some_and(|limit| held > limit) {
        Tone::Bad
    } else if slots.exceeded() {
        Tone::Wait
    } else {
        Tone::Ink
    };
    let is_full = slots.exceeded() && slots.limit.is_some_and(|limit| held >= limit);
    let limit = slots.limit.map_or("∞".into(), |limit| limit.to_string());
    let medium = format!("{held} / {limit} slots");
    let long = if is_full { format!("full: {medium}") } else { medium.clone() };
    title.put(canvas, &[&long, &medium, &format!("{held}/{limit}")], tone, Font::BOLD.right());
}

pub(super) fn draw(canvas: &mut Canvas, body: Rect, view: &NodeView, is_numbered: bool) {
    canvas.part(&["slots"]).subject("slots", Tone::Disk, &[]);
    let limit = view.slots.limit.map(|limit| limit as usize);
    if limit.unwrap_or(0).max(view.slots.held() as usize) > MOST_DRAWN_SINGLY {
        draw_bar(canvas, body, view);
        return;
    }
    let mut volumes = slot_order::volumes_by_slot(canvas.trace, canvas.moment, view.name);
    let count = volumes.len().max(limit.unwrap_or(0));
    volumes.resize(count, None);
    let Some(columns) = best_columns(body, count) else {
        draw_bar(canvas, body, view);
        return;
    };

    let width = body.w.min(columns as f32 * SLOT_MAX_WIDTH);
    let height = body.h.min(count.div_ceil(columns) as f32 * SLOT_MAX_HEIGHT);
    let grid = body.centred(width, height);
    let mut taken = 0;
    for (index, volume) in volumes.into_iter().enumerate() {
        if volume.is_some() {
            taken += 1;
        }
        let slot = Slot {
            node: view.machine.name,
            index,
            area: grid.cell(index, count, columns, SLOT_GAP),
            volume,
            number: if is_numbered { Some(taken) } else { None },
            lag: (index + 1) as f32 / count as f32,
            is_over_ceiling: limit.is_some_and(|limit| index >= limit),
        };
        slot.draw(canvas);
    }
}

/// Returns the number of columns that makes the slots largest, unless even those are too small.
fn best_columns(body: Rect, count: usize) -> Option<usize> {
    // Between equal sizes, full rows win, and then fewer columns.
    let best = (1..=count)
        .rev()
        .max_by_key(|&columns| (slot_size(body, count, columns), count.is_multiple_of(columns)))?;
    if slot_size(body, count, best) >= SLOT_MIN_SIZE { Some(best) } else { None }
}

fn slot_size(body: Rect, count: usize, columns: usize) -> i32 {
    let slot = body.cell(0, count, columns, SLOT_GAP);
    slot.w.min(slot.h * SLOT_WIDTH_SHARE).min(SLOT_AMPLE_SIZE) as i32
}

fn draw_bar(canvas: &mut Canvas, body: Rect, view: &NodeView) {
    let NodeView { name: node, slots, .. } = *view;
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
    canvas.rounded(track, BAR_RADIUS, Look::FREE_SLOT);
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
