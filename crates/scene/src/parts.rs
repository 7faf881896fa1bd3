//! The small parts of the picture: chips, gauges, and lines of words that can't overlap.

use super::{Canvas, Form, Rect, Tone, rect, text};

pub const CHIP_HEIGHT: f32 = 20.0;

#[derive(Clone)]
pub struct Chip {
    pub words: String,
    pub tone: Tone,
    /// A tick or a cross, so that colour alone never tells.
    pub mark: Option<Form>,
}

impl Chip {
    pub fn new(words: &str, tone: Tone) -> Self {
        Self { words: words.into(), tone, mark: None }
    }

    pub fn verdict(words: &str, passes: bool) -> Self {
        let (tone, mark) = mark(passes);
        Self { words: words.into(), tone, mark: Some(mark) }
    }

    pub fn width(&self) -> f32 {
        match self.mark {
            Some(_) if self.words.is_empty() => CHIP_HEIGHT,
            Some(_) => text::width(&self.words, "bold") + 25.0,
            None => text::width(&self.words, "bold") + 12.0,
        }
    }

    pub fn draw(&self, c: &mut Canvas, x: f32, middle: f32) {
        let area = rect(x, middle - CHIP_HEIGHT / 2.0, self.width(), CHIP_HEIGHT);
        c.card(area, CHIP_HEIGHT / 2.0, self.tone, "pill");
        if !self.words.is_empty() {
            let indent = if self.mark.is_some() { 6.0 } else { 0.0 };
            c.text(area.cx() + indent, middle, &self.words, self.tone, "bold mid");
        }
        if let Some(mark) = self.mark {
            let centre = if self.words.is_empty() { area.cx() } else { x + 11.5 };
            c.shape(mark, Rect::around(centre, middle, 7.0, 7.0), self.tone, "stroke");
        }
    }
}

pub fn mark(passes: bool) -> (Tone, Form) {
    if passes { (Tone::Disk, Form::Tick) } else { (Tone::Bad, Form::Cross) }
}

/// A line that is filled from both ends. What does not fit is not drawn, so the most needed
/// goes first.
pub struct Line(pub Rect);

impl Line {
    const SPACE: f32 = 6.0;

    pub fn take_left(&mut self, width: f32) -> Rect {
        let taken = Rect { w: width, ..self.0 };
        self.0 =
            Rect { x: taken.right() + Self::SPACE, w: self.0.w - width - Self::SPACE, ..taken };
        taken
    }

    pub fn take_right(&mut self, width: f32) -> Rect {
        let taken = Rect { x: self.0.right() - width, w: width, ..self.0 };
        self.0.w -= width + Self::SPACE;
        taken
    }

    /// The first wording that fits, at the end that the style aligns it to.
    pub fn put(
        &mut self,
        c: &mut Canvas,
        wordings: &[&str],
        tone: Tone,
        style: &'static str,
    ) -> bool {
        let Some(words) = text::first_that_fits(wordings, style, self.0.w) else { return false };
        let width = text::width(words, style);
        let x = match text::has(style, "end") {
            true => self.take_right(width).right(),
            false => self.take_left(width).x,
        };
        c.text(x, self.0.cy(), words, tone, style);
        true
    }

    /// An object's name, shortened if need be, leaving this much for what follows.
    pub fn name(&mut self, c: &mut Canvas, name: &str, leave: f32, style: &'static str) {
        self.put(c, &[&text::shorten(name, style, self.room_leaving(leave))], Tone::Ink, style);
    }

    pub fn node_name(&mut self, c: &mut Canvas, name: &str, leave: f32, style: &'static str) {
        let kin: Vec<_> = c.state.machines.iter().map(|machine| machine.name.as_str()).collect();
        let name = text::shorten_node(name, &kin, style, self.room_leaving(leave));
        self.put(c, &[&name], Tone::Ink, style);
    }

    fn room_leaving(&self, leave: f32) -> f32 {
        (self.0.w - leave).max(self.0.w.min(64.0))
    }

    /// The first of these that fits, on the right.
    pub fn chip(&mut self, c: &mut Canvas, chips: &[Chip]) -> bool {
        let Some(chip) = chips.iter().find(|chip| chip.width() <= self.0.w) else { return false };
        chip.draw(c, self.take_right(chip.width()).x, self.0.cy());
        true
    }
}

/// The first label that leaves room for the bar.
pub fn gauge(c: &mut Canvas, area: Rect, labels: &[&str], percent: i64) {
    let indent = if area.w >= 130.0 { 54.0 } else { 34.0 };
    let thickness = (area.h * 0.4).clamp(6.0, 14.0);
    let track =
        rect(area.x + indent, area.cy() - thickness / 2.0, area.w - indent - 38.0, thickness);
    c.label(Rect { w: indent - 2.0, ..area }, labels, Tone::Soft, "");
    c.rounded(track, 4.0, Tone::Soft, "track");
    let filled = Rect { w: track.w * percent.min(100) as f32 / 100.0, ..track };
    c.rounded(filled, 4.0, Tone::Soft, "solid");
    c.text(area.right(), area.cy(), &format!("{}%", percent.min(999)), Tone::Ink, "end");
}

/// At most this many, those of the lowest rank, in the order that they came in.
pub fn best<T, R: Ord>(all: Vec<T>, most: usize, rank: impl Fn(&T) -> R) -> Vec<T> {
    let mut numbered: Vec<_> = all.into_iter().enumerate().collect();
    if numbered.len() > most {
        numbered.sort_by_cached_key(|(_, item)| rank(item));
        numbered.truncate(most);
        numbered.sort_by_key(|(index, _)| *index);
    }
    numbered.into_iter().map(|(_, item)| item).collect()
}
