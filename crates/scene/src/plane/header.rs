//! The picture's first line: the title or a banner, the time, and a count of all that is not drawn.

use model::phrases::plural;

use crate::line::Line;
use crate::metrics::{Length, PANEL_RADIUS, PLANE_PADDING};
use crate::{Canvas, Font, Ground, LIFE_SPEED, Paint, Tone, pods, text};

pub const HEIGHT: Length = Length::by_width(35.0, 27.0).shrinking_to(24.0);
const SIDE_MARGIN: f32 = 3.0;
const GAP_UNDER_BANNER: Length = Length::by_width(9.0, 6.0).shrinking_to(4.0);
/// The time has a fixed width, so that nothing beside it moves as it runs.
const TIME_WIDTH: f32 = 40.0;
const TIME_WITH_HOURS_WIDTH: f32 = 58.0;
const MOST_LETTERS_WITHOUT_HOURS: usize = 5;
const ROOM_FOR_POD_COUNT: f32 = 34.0;

pub struct Header {
    pub title: &'static [&'static str],
    /// This is how many times faster than life the clocks are running.
    pub speed: i32,
    /// It leaves out Pods, which have a count of their own.
    pub tiles_left_out: usize,
}

impl Header {
    pub fn draw(&self, canvas: &mut Canvas) {
        let mut area = canvas.page.with_height(canvas.length(HEIGHT));
        let mut ground = Ground::Page;
        if canvas.shot.banner.is_some() {
            area = area.trim_bottom(canvas.length(GAP_UNDER_BANNER));
            ground = Ground::Solid;
            canvas.part(&["banner"]);
            canvas.rounded(area, PANEL_RADIUS / 2.0, Tone::Ink.with(Paint::SOLID));
        }
        let mut line = Line::new(area.inset(canvas.length(PLANE_PADDING) + SIDE_MARGIN, 0.0));
        if canvas.has_begun() {
            put_time(canvas, &mut line, ground);
        }
        self.put_title_and_pod_count(canvas, &mut line, ground);
        put_left_out(canvas, &mut line, canvas.disks_left_out, "disk", ground);
        put_left_out(canvas, &mut line, self.tiles_left_out, "other", ground);

        if self.speed > LIFE_SPEED && canvas.has_begun() {
            let short = format!("{}× »", self.speed);
            let font = Font::BOLD.right().on(ground);
            canvas.part(&["rate"]);
            line.put(canvas, &[&format!("time runs {short}"), &short], Tone::Wait, font);
        }
    }

    /// No Pod may go uncounted, so the title leaves room for the count.
    fn put_title_and_pod_count(&self, canvas: &mut Canvas, line: &mut Line, ground: Ground) {
        let all: Vec<_> = canvas.pods().collect();
        let left_out = pods::not_shown(canvas, &all);
        let reserved = if left_out.is_empty() { 0.0 } else { ROOM_FOR_POD_COUNT };
        line.room.w -= reserved;
        canvas.part(&["plane title"]);
        match canvas.shot.banner {
            Some(banner) => {
                let wordings = banner.wordings();
                let font = Font::BOLD.on(ground);
                let words = text::fit(&text::borrowed(&wordings), font, line.room.w);
                line.put(canvas, &[&words], Tone::Ink, font)
            }
            None => line.put(canvas, self.title, Tone::Soft, Font::BOLD),
        };
        line.room.w += reserved;
        pods::draw_count(canvas, line, "", &left_out, Font::PLAIN.right().on(ground));
    }
}

fn put_time(canvas: &mut Canvas, line: &mut Line, ground: Ground) {
    let time = canvas.moment.time.to_string();
    let has_hours = time.len() > MOST_LETTERS_WITHOUT_HOURS;
    let area = line.take_right(if has_hours { TIME_WITH_HOURS_WIDTH } else { TIME_WIDTH });
    canvas.part(&["time"]);
    canvas.text_in(area, &time, Tone::Ink, Font::TITLE.right().on(ground));
}

fn put_left_out(canvas: &mut Canvas, line: &mut Line, count: usize, noun: &str, ground: Ground) {
    if count == 0 {
        return;
    }
    let short = format!("+{}", plural(count as u32, noun));
    let font = Font::PLAIN.right().on(ground);
    canvas.part(&["left out", noun]);
    line.put(canvas, &[&format!("{short} not drawn"), &short], Tone::Soft, font);
}
