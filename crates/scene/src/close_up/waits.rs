//! The outage taken apart: a row for each wait, all to one scale.

use model::cluster::Time;
use report::{Stretch, stretches};

use crate::choose::most_needed;
use crate::lanes::outage;
use crate::line::Line;
use crate::metrics::{BAR_RADIUS, Length};
use crate::{Canvas, Font, Paint, Rect, Tone};

const ROW_MIN_HEIGHT: f32 = 22.0;
const ROW_MAX_HEIGHT: f32 = 56.0;
const BAR_HEIGHT_SHARE: f32 = 0.66;
const BAR_MIN_WIDTH: f32 = 3.0;
const NAME_WIDTH: Length = Length::by_width(120.0, 96.0);
const LENGTH_WIDTH: f32 = 62.0;
const SIDE_MARGIN: Length = Length::by_width(16.0, 3.0);

pub fn draw(canvas: &mut Canvas, room: Rect) {
    // A chart is of no Pods, so it leaves none out.
    canvas.shown_pods.extend(canvas.cluster.pods.iter().map(|pod| pod.uid));
    let now = canvas.moment.time;
    let length = |stretch: &Stretch| stretch.to.unwrap_or(now).min(now) - stretch.from;
    let mut begun = stretches(canvas.trace);
    begun.retain(|stretch| stretch.from < now);
    let most = (room.h / ROW_MIN_HEIGHT) as usize;
    let shown =
        most_needed(begun, most, |stretch| (!stretch.is_work(), Time::ZERO - length(stretch)));

    let room = room.inset(canvas.length(SIDE_MARGIN), 0.0);
    let rows = room.middle_strip(room.h.min(shown.len() as f32 * ROW_MAX_HEIGHT));
    let scale = outage::scale(canvas);
    for (index, stretch) in shown.iter().enumerate() {
        let mut line = Line::new(rows.row(index, shown.len(), 0.0));
        let name = line.take_left(canvas.length(NAME_WIDTH));
        let figure = line.take_right(LENGTH_WIDTH);
        let track = line.room.middle_strip(line.room.h * BAR_HEIGHT_SHARE);
        let width_of = |time: Time| track.w * time.0 as f32 / scale.0 as f32;
        let width = width_of(length(stretch)).max(BAR_MIN_WIDTH);
        let bar = Rect { x: track.x + width_of(stretch.from), w: width, ..track };

        let look = outage::look(stretch);
        let tone = look.tone;
        canvas.part(&["wait", &index.to_string()]);
        canvas.lit_subject(if stretch.is_work() { "work" } else { "waits" }, tone);
        canvas.label(name, &[stretch.name], Tone::Ink, Font::TITLE);
        canvas.rounded(track, BAR_RADIUS, Tone::Soft.with(Paint::SUNK));
        canvas.rounded(bar, BAR_RADIUS, look).lag = (index + 1) as f32 / shown.len() as f32;
        canvas.label(figure, &[&length(stretch).to_string()], tone, Font::TITLE.right());
    }
}
