//! The outage as a bar, wait by wait.

use model::cluster::Time;
use model::sim::Trace;
use report::{Stretch, restored_at, stretches};

use super::{BAR_GAP, BAR_MIN_WIDTH};
use crate::line::Line;
use crate::metrics::BAR_RADIUS;
use crate::{Canvas, Font, Look, Paint, Rect, Tone, text};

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
const NAME_WIDTH: f32 = 76.0;
const TOTAL_WIDTH: f32 = 50.0;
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

pub fn draw(canvas: &mut Canvas, area: Rect, earlier_run: Option<&Trace>) {
    let now = canvas.moment.time;
    let this_run = stretches(canvas.trace);
    let has_begun = this_run.first().is_some_and(|first| first.from <= now);
    if !has_begun && earlier_run.is_none() && !canvas.names("outage") {
        return;
    }
    let scale = length(canvas.trace).max(now).max(SHORTEST_SCALE);
    let Some(earlier_run) = earlier_run else {
        let bar = Bar { name: "Outage", stretches: &this_run, now: Some(now), scale };
        bar.draw(canvas, area.middle_strip(area.h.min(ROW_MAX_HEIGHT)));
        return;
    };
    let scale = scale.max(length(earlier_run));
    let lower_row = Rect { y: area.cy(), h: (area.h / 2.0).min(ROW_MAX_HEIGHT), ..area };
    let first = Bar { name: "First run", stretches: &stretches(earlier_run), now: None, scale };
    first.draw(canvas, lower_row.raised(lower_row.h));
    let second = Bar { name: "Second run", stretches: &this_run, now: Some(now), scale };
    second.draw(canvas, lower_row);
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
            row.trim_left(NAME_WIDTH).trim_right(TOTAL_WIDTH).inset(0.0, TRACK_MARGIN)
        };

        canvas.part(&["outage", self.name]).lit_subject("outage", Tone::Ink);
        let mut heading = Line::new(heading_row.trim_right(HEADING_ROOM_FOR_TOTAL));
        heading.put(canvas, &[self.name], Tone::Soft, Font::BOLD);
        if is_heading_above {
            heading.put(canvas, &["time with no Pod in service"], Tone::Soft, Font::PLAIN);
        } else {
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

        let timed = format!("{} {}", stretch.name, end - stretch.from);
        // Beside "no timer", a length would read as the timer's.
        let wordings = [if stretch.has_no_timer() { stretch.name } else { &timed }, stretch.name];
        let room = piece.inset(PIECE_PADDING, 0.0).w;
        if let Some(words) = text::first_that_fits(&wordings, Font::BOLD, room) {
            let font = if stretch.is_work() { Font::BOLD.on_solid() } else { Font::BOLD };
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

fn look(stretch: &Stretch) -> Look {
    if stretch.is_work() {
        Tone::Disk.with(Paint::SOLID)
    } else if stretch.has_no_timer() {
        Tone::Bad.with(Paint::TINT.dashed())
    } else {
        Tone::Wait.with(Paint::TINT)
    }
}
