//! The control plane's first line: the time, the caption, and a count of all that is not drawn.

use model::phrases::plural;

use crate::chip::Chip;
use crate::line::Line;
use crate::{Align, Canvas, Card, Count, Font, LIFE_SPEED, Paint, Rect, Tone, pods};

const SIDE_MARGIN: f32 = 3.0;
/// The time has a fixed width, so that nothing beside it moves as it runs.
const TIME_WIDTH: f32 = 44.0;
const TIME_WITH_HOURS_WIDTH: f32 = 62.0;
const MOST_LETTERS_WITHOUT_HOURS: usize = 5;
const CAPTION_EXTRA_PADDING: f32 = 4.0;
const CAPTION_HEIGHT: f32 = 19.0;
const CAPTION_RADIUS: f32 = 10.0;
const ROOM_FOR_POD_COUNT: f32 = 34.0;

pub fn draw(canvas: &mut Canvas, area: Rect, speed: i32, tiles_left_out: usize) {
    let mut line = Line::new(area.inset(SIDE_MARGIN, 0.0));
    if canvas.has_begun() {
        put_time(canvas, &mut line);
    }
    if !canvas.shot.caption.is_empty() {
        put_caption(canvas, &mut line);
    }
    put_title_and_pod_count(canvas, &mut line);
    put_left_out(canvas, &mut line, canvas.disks_left_out, "disk");
    put_left_out(canvas, &mut line, tiles_left_out, "other");

    if speed > LIFE_SPEED && canvas.has_begun() {
        let short = format!("{speed}× »");
        canvas.part(&["rate"]);
        line.put(canvas, &[&format!("time runs {short}"), &short], Tone::Wait, Font::BOLD.right());
    }
    if matches!(canvas.layout.card, Card::Slots(Count::Held | Count::Numbered)) {
        canvas.part(&["slots held"]);
        line.put(canvas, &[&slots_held(canvas)], Tone::Soft, Font::PLAIN);
    }
    if canvas.layout.is_apart() {
        canvas.part(&["belief"]);
        line.put(canvas, &["what Kubernetes believes"], Tone::Soft, Font::PLAIN);
    }
}

fn put_time(canvas: &mut Canvas, line: &mut Line) {
    let time = canvas.moment.time.to_string();
    let has_hours = time.len() > MOST_LETTERS_WITHOUT_HOURS;
    let area = line.take_right(if has_hours { TIME_WITH_HOURS_WIDTH } else { TIME_WIDTH });
    canvas.part(&["time"]);
    canvas.text_in(area, &time, Tone::Ink, Font::TITLE.right());
}

fn put_caption(canvas: &mut Canvas, line: &mut Line) {
    let caption = canvas.shot.caption;
    let width = Chip::new(caption, Tone::Ink).width() + CAPTION_EXTRA_PADDING;
    let pill = line.take_right(width).centred(width, CAPTION_HEIGHT);
    canvas.part(&["caption"]);
    canvas.rounded(pill, CAPTION_RADIUS, Tone::Ink.with(Paint::SOLID));
    canvas.text_in(pill, caption, Tone::Ink, Font::BOLD.centred().on_solid());
}

/// No Pod may go uncounted, so the title is drawn only if it leaves room for the count.
fn put_title_and_pod_count(canvas: &mut Canvas, line: &mut Line) {
    let all: Vec<_> = canvas.pods().collect();
    let left_out = pods::not_shown(canvas, &all);
    let reserved = if left_out.is_empty() { 0.0 } else { ROOM_FOR_POD_COUNT };
    line.take_right(reserved);
    canvas.part(&["plane title"]);
    line.put(canvas, &["Control plane"], Tone::Ink, Font::TITLE);
    line.room.w += reserved;
    pods::draw_count(canvas, line, "", &left_out, Align::Right);
}

fn put_left_out(canvas: &mut Canvas, line: &mut Line, count: usize, noun: &str) {
    if count == 0 {
        return;
    }
    let short = format!("+{}", plural(count as u32, noun));
    canvas.part(&["left out", noun]);
    line.put(canvas, &[&format!("{short} not drawn"), &short], Tone::Soft, Font::PLAIN.right());
}

fn slots_held(canvas: &Canvas) -> String {
    let by_node = report::slots(canvas.trace, canvas.moment, None);
    let held: u32 = by_node.iter().map(|(_, slots)| slots.held()).sum();
    // The cluster has no limit if any Node has none.
    let limit: Option<u64> = by_node.iter().map(|(_, slots)| slots.limit.map(u64::from)).sum();
    match limit {
        Some(limit) => format!("{held} of {limit} slots held"),
        None => format!("{held} slots held"),
    }
}
