//! The strip under a picture: an Event, a command, or a row of outcomes.

use model::cluster::Time;
use model::sim::{Event, Moment, Trace};

use crate::chip::Mark;
use crate::metrics::Length;
use crate::{Align, Canvas, Font, Look, Paint, Rect, Shot, Tone, command, text};

const BOX_RADIUS: f32 = 9.0;
const BOX_LINE_HEIGHT: f32 = 14.5;
/// A box is larger than its words by its padding, and by no less than its least padding.
const BOX_PADDING_ACROSS: f32 = 28.0;
const BOX_MIN_PADDING_ACROSS: f32 = 18.0;
const BOX_PADDING_DOWN: f32 = 16.0;
const BOX_MIN_PADDING_DOWN: Length = Length::of(12.0).shrinking_to(7.0);
const MOST_LINES: usize = 6;
const MOST_LINES_WITH_HEADING: usize = 3;
const MOST_LINES_WITH_HEADING_IF_SHORT: usize = 1;

const MOST_TALLIES: usize = 4;
const TALLIES_HEIGHT: Length = Length::by_width(44.0, 46.0);
const TALLY_GAP: Length = Length::by_width(10.0, 4.0);
const TALLY_RADIUS: f32 = 8.0;
const TALLY_MARK_SIZE: f32 = 10.0;
const TALLY_LEFT_TO_MARK: f32 = 15.0;
const TALLY_LEFT_TO_WORDS: f32 = 29.0;
const TALLY_RIGHT_PADDING: f32 = 3.0;
const TALLY_MIDDLE_TO_LINE: f32 = 8.0;

#[derive(Clone, Default)]
pub enum Note {
    #[default]
    None,
    /// It shows the latest Event with this reason, once there is one.
    Event(&'static str),
    Command(String),
    Remark(Tone, String),
    Tallies(Vec<Tally>),
}

/// This is something that was tried, and how it came out.
#[derive(Clone)]
pub struct Tally {
    pub label: &'static str,
    pub outcome: String,
    /// The time of the outcome follows it where there is room.
    pub time: Option<Time>,
    /// It is `None` where nothing was wrong, so that it could neither work nor fail.
    pub works: Option<bool>,
}

impl Shot {
    /// Returns the Event that the note shows, if it shows one.
    pub fn event(&self) -> Option<String> {
        let Note::Event(reason) = self.note else { return None };
        let event = latest_event(&self.trace, self.moment, reason)?;
        Some(format!("{} {reason}: {}", event.kind(), first_sentence(event)))
    }

    /// Returns the caption and the note in words, for a reader who can't see them.
    pub fn aside(&self) -> String {
        let note = match &self.note {
            Note::Event(_) => self.event(),
            Note::Command(command) => Some(format!("Command: {command}")),
            Note::Remark(_, words) => Some(words.clone()),
            // Tallies only repeat the narration.
            Note::None | Note::Tallies(_) => None,
        };
        if self.caption.is_empty() {
            return note.unwrap_or_default();
        }
        match note {
            Some(note) => format!("({}) {note}", self.caption),
            None => format!("({})", self.caption),
        }
    }
}

fn latest_event<'a>(trace: &'a Trace, moment: Moment, reason: &str) -> Option<&'a Event> {
    trace.events.iter().rfind(|event| event.at.state <= moment.state && event.reason == reason)
}

/// What Kubernetes goes on to say is advice or is about preemption, and the kubectl strip has it.
fn first_sentence(event: &Event) -> &str {
    event.message.split_inclusive(". ").next().unwrap_or_default().trim()
}

/// Returns the height that the note needs, if there is one to draw.
pub fn height(canvas: &Canvas) -> Option<f32> {
    if let Note::Tallies(_) = canvas.shot.note {
        return Some(canvas.length(TALLIES_HEIGHT));
    }
    Some(TextBox::of(canvas)?.words_height() + canvas.length(BOX_MIN_PADDING_DOWN))
}

pub fn draw(canvas: &mut Canvas, area: Rect) {
    if let Note::Tallies(tallies) = &canvas.shot.note {
        let columns = if canvas.is_narrow() { MOST_TALLIES / 2 } else { MOST_TALLIES };
        let gap = canvas.length(TALLY_GAP);
        for (index, tally) in tallies.iter().enumerate() {
            draw_tally(canvas, area.cell(index, MOST_TALLIES, columns, gap), tally);
        }
    } else if let Some(text_box) = TextBox::of(canvas) {
        text_box.draw(canvas, area);
    }
}

struct TextBox {
    look: Look,
    heading: Option<String>,
    lines: Vec<String>,
    lines_tone: Tone,
    font: Font,
}

impl TextBox {
    fn of(canvas: &Canvas) -> Option<Self> {
        let room = canvas.page.w - BOX_MIN_PADDING_ACROSS;
        match &canvas.shot.note {
            Note::None | Note::Tallies(_) => None,
            Note::Event(reason) => {
                let event = latest_event(canvas.trace, canvas.moment, reason)?;
                Some(Self::of_event(canvas, event, room))
            }
            Note::Command(command) => Some(Self {
                look: Look::TERMINAL,
                heading: None,
                lines: command::wrap(command, room),
                lines_tone: Tone::Ink,
                font: Font::TERMINAL,
            }),
            Note::Remark(tone, words) => Some(Self {
                look: tone.with(Paint::TINT),
                heading: None,
                lines: text::wrap(words, Font::BOLD, room, MOST_LINES),
                lines_tone: *tone,
                font: Font::BOLD.centred(),
            }),
        }
    }

    fn of_event(canvas: &Canvas, event: &Event, room: f32) -> Self {
        let tone = if event.warning { Tone::Bad } else { Tone::Wait };
        let lines = text::wrap(first_sentence(event), Font::MONO, room, MOST_LINES);
        // The words matter more than their heading.
        let most_lines = if canvas.is_short() {
            MOST_LINES_WITH_HEADING_IF_SHORT
        } else {
            MOST_LINES_WITH_HEADING
        };
        let mut heading = None;
        if lines.len() <= most_lines {
            heading = Some(format!("{} · {}", event.kind(), event.reason));
        }
        let look = tone.with(Paint::TINT);
        Self { look, heading, lines, lines_tone: Tone::Ink, font: Font::MONO }
    }

    fn words_height(&self) -> f32 {
        let rows = self.lines.len() + usize::from(self.heading.is_some());
        rows as f32 * BOX_LINE_HEIGHT
    }

    fn words_width(&self) -> f32 {
        let mut widest = text::width(self.heading.as_deref().unwrap_or_default(), Font::BOLD);
        for line in &self.lines {
            widest = widest.max(text::width(line, self.font));
        }
        widest
    }

    fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let words_width = self.words_width();
        let width = if canvas.is_narrow() { area.w } else { words_width + BOX_PADDING_ACROSS };
        let height = self.words_height() + BOX_PADDING_DOWN;
        let frame = area.centred(width.min(area.w), height.min(area.h));
        canvas.part(&["note", &self.lines.concat()]).lit_subject("note", self.look.tone);
        canvas.frame(frame, BOX_RADIUS, self.look);

        let left = frame.cx() - words_width / 2.0;
        let mut y = frame.cy() - (self.words_height() - BOX_LINE_HEIGHT) / 2.0;
        if let Some(heading) = &self.heading {
            canvas.text(left, y, heading, self.look.tone, Font::BOLD);
            y += BOX_LINE_HEIGHT;
        }
        let x = if self.font.align == Align::Centre { frame.cx() } else { left };
        for line in &self.lines {
            canvas.text(x, y, line, self.lines_tone, self.font);
            y += BOX_LINE_HEIGHT;
        }
    }
}

fn draw_tally(canvas: &mut Canvas, area: Rect, tally: &Tally) {
    let mark = tally.works.map(Mark::of);
    let tone = mark.map_or(Tone::Soft, Mark::tone);
    canvas.part(&["tally", tally.label]).lit_subject(tally.label, tone);
    canvas.frame(area, TALLY_RADIUS, tone.with(Paint::PILL));

    let middle = area.middle_strip(0.0);
    let mark_x = area.x + TALLY_LEFT_TO_MARK;
    if let Some(mark) = mark {
        mark.draw(canvas, Rect::square_around(mark_x, middle.y, TALLY_MARK_SIZE));
    } else {
        canvas.text(mark_x, middle.y, "–", tone, Font::PLAIN.centred());
    }

    let words = middle.trim_left(TALLY_LEFT_TO_WORDS).trim_right(TALLY_RIGHT_PADDING);
    if canvas.is_narrow() {
        canvas.label(words, &[tally.label], tone, Font::BOLD);
        return;
    }
    canvas.label(words.raised(TALLY_MIDDLE_TO_LINE), &[tally.label], Tone::Ink, Font::BOLD);
    let time = tally.time.map(|time| format!(" at {time}")).unwrap_or_default();
    let wordings = [&format!("{}{time}", tally.outcome), tally.outcome.as_str()];
    canvas.label(words.lowered(TALLY_MIDDLE_TO_LINE), &wordings, tone, Font::PLAIN);
}
