//! A chip: a word or two on a small pill.

use crate::metrics::CHIP_HEIGHT;
use crate::{Canvas, Font, Form, Paint, Rect, Tone, rect, text};

/// A chip is this much wider than its words.
const PADDING: f32 = 12.0;
const PADDING_WITH_MARK: f32 = 25.0;
const MARK_SIZE: f32 = 7.0;
const LEFT_TO_MARK: f32 = 11.5;
/// The words move this far off the centre to make room for a mark.
const WORDS_SHIFT: f32 = 6.0;

/// A mark goes with a colour, so that colour alone never tells how something came out.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Tick,
    Cross,
}

impl Mark {
    pub fn of(passes: bool) -> Self {
        if passes { Self::Tick } else { Self::Cross }
    }

    pub fn tone(self) -> Tone {
        match self {
            Self::Tick => Tone::Disk,
            Self::Cross => Tone::Bad,
        }
    }

    pub fn draw(self, canvas: &mut Canvas, area: Rect) {
        let form = match self {
            Self::Tick => Form::Tick,
            Self::Cross => Form::Cross,
        };
        canvas.shape(form, area, self.tone().with(Paint::STROKE));
    }
}

#[derive(Clone)]
pub struct Chip {
    pub words: String,
    pub tone: Tone,
    mark: Option<Mark>,
}

impl Chip {
    pub fn new(words: &str, tone: Tone) -> Self {
        Self { words: words.into(), tone, mark: None }
    }

    pub fn marked(words: &str, mark: Mark) -> Self {
        Self { words: words.into(), tone: mark.tone(), mark: Some(mark) }
    }

    pub fn without_words(&self) -> Self {
        Self { words: String::new(), tone: self.tone, mark: self.mark }
    }

    pub fn width(&self) -> f32 {
        if self.mark.is_none() {
            text::width(&self.words, Font::BOLD) + PADDING
        } else if self.words.is_empty() {
            CHIP_HEIGHT
        } else {
            text::width(&self.words, Font::BOLD) + PADDING_WITH_MARK
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, left: f32, middle: f32) {
        let area = rect(left, middle - CHIP_HEIGHT / 2.0, self.width(), CHIP_HEIGHT);
        canvas.frame(area, CHIP_HEIGHT / 2.0, self.tone.with(Paint::PILL));
        if !self.words.is_empty() {
            let shift = if self.mark.is_some() { WORDS_SHIFT } else { 0.0 };
            canvas.text(area.cx() + shift, middle, &self.words, self.tone, Font::BOLD.centred());
        }
        if let Some(mark) = self.mark {
            let x = if self.words.is_empty() { area.cx() } else { left + LEFT_TO_MARK };
            mark.draw(canvas, Rect::square_around(x, middle, MARK_SIZE));
        }
    }

    pub fn draw_centred(&self, canvas: &mut Canvas, centre: f32, middle: f32) {
        self.draw(canvas, centre - self.width() / 2.0, middle);
    }
}
