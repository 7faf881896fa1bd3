//! The strip under a picture: an Event, a command, or a row of outcomes.

use model::sim::{Event, Moment, Trace};

use super::{Canvas, Rect, Shot, Tone, parts, rect, text};

#[derive(Clone, Default)]
pub enum Note {
    #[default]
    None,
    /// The latest Event with this reason, once there is one.
    Event(&'static str),
    Command(String),
    Remark(Tone, String),
    Tallies(Vec<Tally>),
}

/// Something that was tried, and how it came out.
#[derive(Clone)]
pub struct Tally {
    pub label: &'static str,
    pub outcome: String,
    /// `None` where nothing was wrong, so that it could neither work nor fail.
    pub works: Option<bool>,
}

impl Shot {
    /// The Event that the note shows, if it shows one.
    pub fn event(&self) -> Option<String> {
        let Note::Event(reason) = self.note else { return None };
        let (event, message) = latest(&self.trace, self.moment, reason)?;
        Some(format!("{} {reason}: {message}", event.kind()))
    }

    /// The caption and the note in words, for a reader who can't see them. Tallies only repeat
    /// the narration.
    pub fn aside(&self) -> String {
        let note = match &self.note {
            Note::Event(_) => self.event(),
            Note::Command(command) => Some(format!("Command: {command}")),
            Note::Remark(_, words) => Some(words.clone()),
            Note::None | Note::Tallies(_) => None,
        };
        let caption = (!self.caption.is_empty()).then(|| format!("({})", self.caption));
        caption.into_iter().chain(note).collect::<Vec<_>>().join(" ")
    }
}

/// The latest Event with this reason, and its first sentence. The rest is about preemption, and the
/// kubectl strip has it.
fn latest<'a>(trace: &'a Trace, moment: Moment, reason: &str) -> Option<(&'a Event, &'a str)> {
    let mut events = trace.events.iter().filter(|event| event.at.state <= moment.state);
    let event = events.rfind(|event| event.reason == reason)?;
    Some((event, event.message.split_inclusive(". ").next()?.trim()))
}

const LINE: f32 = 14.5;

/// A note that is words in a box.
struct Boxed {
    tone: Tone,
    /// Empty for none.
    heading: String,
    lines: Vec<String>,
    style: &'static str,
}

impl Boxed {
    fn of(c: &Canvas) -> Option<Self> {
        let room = c.page.w - 18.0;
        let (tone, heading, lines, style) = match &c.shot.note {
            Note::None | Note::Tallies(_) => return None,
            Note::Event(reason) => {
                let (event, message) = latest(c.trace, c.moment, reason)?;
                let tone = if event.warning { Tone::Bad } else { Tone::Wait };
                let lines = text::wrap(message, "mono", room, 6);
                (tone, format!("{} · {reason}", event.kind()), lines, "mono")
            }
            Note::Command(command) => {
                (Tone::Ink, String::new(), text::wrap_command(command, room), "mono lit")
            }
            Note::Remark(tone, words) => {
                (*tone, String::new(), text::wrap(words, "bold", room, 6), "bold mid")
            }
        };
        // The words matter more than their heading.
        let has_room = lines.len() < if c.is_short() { 2 } else { 4 };
        Some(Self { tone, heading: if has_room { heading } else { String::new() }, lines, style })
    }

    fn rows(&self) -> usize {
        self.lines.len() + usize::from(!self.heading.is_empty())
    }

    fn draw(&self, c: &mut Canvas, area: Rect) {
        let Self { tone, heading, lines, style } = self;
        let widths = lines.iter().map(|line| text::width(line, style));
        let widest = widths.fold(text::width(heading, "bold"), f32::max);
        let width = if c.narrow { area.w } else { (widest + 28.0).min(area.w) };
        let height = (self.rows() as f32 * LINE + 16.0).min(area.h);
        let frame = Rect::around(area.cx(), area.cy(), width, height);
        let mut y = frame.cy() - (self.rows() - 1) as f32 * LINE / 2.0;
        let left = frame.cx() - widest / 2.0;
        c.part(&["note", &lines.concat()]).subject("note", *tone, &[]).stay_lit();
        c.card(frame, 9.0, *tone, if *tone == Tone::Ink { "night" } else { "tint" });
        if !heading.is_empty() {
            c.text(left, y, heading, *tone, "bold");
            y += LINE;
        }
        let (x, ink) =
            if text::has(style, "mid") { (frame.cx(), *tone) } else { (left, Tone::Ink) };
        for line in lines {
            c.text(x, y, line, ink, style);
            y += LINE;
        }
    }
}

/// The height that the note needs, if there is one to draw.
pub fn height(c: &Canvas) -> Option<f32> {
    match &c.shot.note {
        Note::Tallies(_) => Some(c.pick(44.0, 46.0)),
        _ => Boxed::of(c).map(|boxed| boxed.rows() as f32 * LINE + c.flex(7.0, 12.0)),
    }
}

pub fn draw(c: &mut Canvas, area: Rect) {
    if let Note::Tallies(tallies) = &c.shot.note {
        let columns = if c.narrow { 2 } else { 4 };
        for (index, tally) in tallies.iter().enumerate() {
            draw_tally(c, area.cell(index, 4, columns, c.pick(10.0, 4.0)), tally);
        }
    } else if let Some(boxed) = Boxed::of(c) {
        boxed.draw(c, area);
    }
}

fn draw_tally(c: &mut Canvas, area: Rect, tally: &Tally) {
    let mark = tally.works.map(parts::mark);
    let tone = mark.map_or(Tone::Soft, |(tone, _)| tone);
    c.part(&["tally", tally.label]).subject(tally.label, tone, &[]).stay_lit();
    c.card(area, 8.0, tone, "pill");
    match mark {
        Some((_, form)) => {
            c.shape(form, Rect::around(area.x + 15.0, area.cy(), 10.0, 10.0), tone, "stroke")
        }
        None => c.text(area.x + 15.0, area.cy(), "–", tone, "mid"),
    };
    let words = rect(area.x + 29.0, area.cy(), area.w - 32.0, 0.0);
    if c.narrow {
        c.label(words, &[tally.label], tone, "bold");
    } else {
        c.label(Rect { y: words.y - 8.0, ..words }, &[tally.label], Tone::Ink, "bold");
        c.label(
            Rect { y: words.y + 8.0, ..words },
            &[&tally.outcome, tally.outcome.split(" at ").next().unwrap_or_default()],
            tone,
            "",
        );
    }
}
