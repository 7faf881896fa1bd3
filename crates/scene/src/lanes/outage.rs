//! The outage as a bar, wait by wait.

use model::cluster::Time;
use model::sim::Trace;
use report::{Stretch, restored_at, stretches};

use super::{BAR_GAP, BAR_MIN_WIDTH};
use crate::line::Line;
use crate::metrics::BAR_RADIUS;
use crate::{Canvas, Font, Ground, Lanes, Look, Paint, Rect, Tone, text};

const OUTAGE: &str = "Outage";
const SHORTEST_SCALE: Time = Time::seconds(20);
/// An outage that never ends is drawn at least this long, and runs on past the end of its trace.
const SHORTEST_ENDLESS_SCALE: Time = Time::seconds(720);
const ENDLESS_OVERRUN: Time = Time::seconds(300);

const ROW_MAX_HEIGHT: f32 = 50.0;
const ROW_SIDE_MARGIN: f32 = 3.0;
const TRACK_RADIUS: f32 = 5.0;
const TRACK_MARGIN: f32 = 2.0;
/// A row of this height has its heading over its track. A lower one has it at both ends.
const HEADING_ABOVE_FROM: f32 = 40.0;
const HEADING_HEIGHT: f32 = 19.0;
const NAME_WIDTH: f32 = 72.0;
const SHORT_NAME_WIDTH: f32 = 50.0;
const TOTAL_WIDTH: f32 = 58.0;
const HEADING_ROOM_FOR_TOTAL: f32 = 56.0;
/// The name of a stretch needs this room round it, within its piece or after it.
const PIECE_PADDING: f32 = 2.0;
const GAP_AFTER_PIECE: f32 = 5.0;
const TRACK_END_PADDING: f32 = 3.0;

/// This is the outage of one run.
struct Bar<'a> {
    name: &'static str,
    stretches: &'a [Stretch],
    /// It is `None` for a run that is over, which is drawn whole.
    now: Option<Time>,
    /// This time spans the whole track.
    scale: Time,
}

pub fn draw(canvas: &mut Canvas, area: Rect) {
    let now = canvas.moment.time;
    let this_run = stretches(canvas.trace);
    let scale = scale(canvas);
    let Lanes::Outage { beside: Some(earlier_run) } = &canvas.layout.lanes else {
        let bar = Bar { name: OUTAGE, stretches: &this_run, now: Some(now), scale };
        bar.draw(canvas, area.middle_strip(area.h.min(ROW_MAX_HEIGHT)));
        return;
    };
    let lower_row = Rect { y: area.cy(), h: (area.h / 2.0).min(ROW_MAX_HEIGHT), ..area };
    let first = Bar { name: "First run", stretches: &stretches(earlier_run), now: None, scale };
    first.draw(canvas, lower_row.raised(lower_row.h));
    let second = Bar { name: "Second run", stretches: &this_run, now: Some(now), scale };
    second.draw(canvas, lower_row);
}

/// Returns the time that spans a whole track.
pub fn scale(canvas: &Canvas) -> Time {
    let scale = length(canvas.trace).max(canvas.moment.time).max(SHORTEST_SCALE);
    match &canvas.layout.lanes {
        Lanes::Outage { beside: Some(earlier_run) } => scale.max(length(earlier_run)),
        // A glimpse of a short run must not look longer than the story's own outage.
        _ if canvas.layout.untimed => scale.max(SHORTEST_ENDLESS_SCALE),
        _ => scale,
    }
}

fn length(trace: &Trace) -> Time {
    let endless = SHORTEST_ENDLESS_SCALE.max(trace.end().time + ENDLESS_OVERRUN);
    restored_at(trace).unwrap_or(endless)
}

impl Bar<'_> {
    fn draw(&self, canvas: &mut Canvas, row: Rect) {
        let row = row.inset(ROW_SIDE_MARGIN, 0.0);
        let is_heading_above = row.h >= HEADING_ABOVE_FROM;
        let heading_row = if is_heading_above { row.with_height(HEADING_HEIGHT) } else { row };
        let track = if is_heading_above {
            row.trim_top(HEADING_HEIGHT).trim_bottom(2.0 * TRACK_MARGIN)
        } else {
            let name_width = if self.name == OUTAGE { SHORT_NAME_WIDTH } else { NAME_WIDTH };
            row.trim_left(name_width).trim_right(TOTAL_WIDTH).inset(0.0, TRACK_MARGIN)
        };

        canvas.part(&["outage", self.name]).lit_subject("outage", Tone::Ink);
        let mut heading = Line::new(heading_row.trim_right(HEADING_ROOM_FOR_TOTAL));
        heading.put(canvas, &[self.name], Tone::Soft, Font::BOLD);
        if !is_heading_above {
            // The track covers the rest of the heading.
            heading.take_all();
        }
        canvas.rounded(track, TRACK_RADIUS, Look::PANEL);

        let mut total = Time::ZERO;
        for (index, stretch) in self.stretches.iter().enumerate() {
            if stretch.from < self.until() {
                self.draw_stretch(canvas, track, &mut heading, index);
                total = total + (self.end_of(stretch) - stretch.from);
            }
        }
        if canvas.layout.untimed {
            return;
        }
        let never_ends =
            self.now.is_none() && self.stretches.last().is_some_and(|last| last.to.is_none());
        let total = if never_ends { "never".into() } else { total.to_string() };
        canvas.part(&["outage total", self.name]);
        canvas.label(heading_row, &[&total], Tone::Ink, Font::TITLE.right());
    }

    fn until(&self) -> Time {
        self.now.unwrap_or(self.scale)
    }

    fn end_of(&self, stretch: &Stretch) -> Time {
        stretch.to.map_or(self.until(), |to| to.min(self.until()))
    }

    fn x(&self, track: Rect, time: Time) -> f32 {
        track.x + track.w * time.0 as f32 / self.scale.0 as f32
    }

    fn draw_stretch(&self, canvas: &mut Canvas, track: Rect, heading: &mut Line, index: usize) {
        let stretch = &self.stretches[index];
        let end = self.end_of(stretch);
        let left = self.x(track, stretch.from);
        let width = (self.x(track, end) - left - BAR_GAP).max(BAR_MIN_WIDTH);
        let piece = Rect { x: left, w: width, ..track };
        let look = look(stretch);
        canvas.part(&["stretch", self.name, &index.to_string()]);
        if stretch.is_work() {
            canvas.lit_subject("work", look.tone);
        }
        canvas.frame(piece, BAR_RADIUS, look);

        if canvas.layout.untimed {
            return;
        }
        let timed = format!("{} {}", stretch.name, end - stretch.from);
        // A clock counts a wait down, so the bar gives its length only once it is over.
        let is_timed = stretch.to == Some(end) && !stretch.has_no_deadline();
        let wordings = [if is_timed { &timed } else { stretch.name }, stretch.name];
        let room = piece.inset(PIECE_PADDING, 0.0).w;
        if let Some(words) = text::first_that_fits(&wordings, Font::BOLD, room) {
            let font = if stretch.is_work() { Font::BOLD.on(Ground::Solid) } else { Font::BOLD };
            canvas.text_in(piece, words, look.tone, font.centred());
            return;
        }
        // The newest stretch is named even if it is too short, after its piece or else over it.
        let is_newest = end == self.until() || index + 1 == self.stretches.len();
        let after =
            track.starting_at(piece.right() + GAP_AFTER_PIECE).trim_right(TRACK_END_PADDING);
        if is_newest && !Line::new(after).put(canvas, &wordings, look.tone, Font::BOLD) {
            heading.put(canvas, &wordings, look.tone, Font::BOLD.right());
        }
    }
}

pub fn look(stretch: &Stretch) -> Look {
    if stretch.is_work() {
        Tone::Disk.with(Paint::SOLID)
    } else if stretch.has_no_deadline() {
        Look::BROKEN
    } else {
        Tone::Wait.with(Paint::TINT)
    }
}
