//! A clock: a ring that drains.

use super::{Canvas, Form, Rect, Tone, rect, text};
use crate::cluster::Time;
use crate::sim::{Clock, Wait};

/// One clock's place in a layout. It shows the latest of its waits.
pub struct Dial {
    /// Also its name as a subject.
    pub label: &'static str,
    pub waits: &'static [Wait],
}

/// The part of a running clock that is left, and that as time.
pub fn left(clock: &Clock, now: Time) -> Option<(f32, Time)> {
    let deadline = clock.deadline?;
    let left = (deadline - now).max(Time::ZERO);
    let share = left.0 as f32 / (deadline - clock.started.time).0.max(1) as f32;
    // Rounded up, so that it reads zero only at the end.
    Some((share, left.next_tick(Time::seconds(1), Time::ZERO)))
}

pub fn ring(c: &mut Canvas, area: Rect, share: f32, tone: Tone, style: &'static str) {
    c.shape(
        Form::Ring,
        area,
        Tone::Soft,
        if text::has(style, "thick") { "rail thick" } else { "rail" },
    );
    c.shape(Form::Ring, area, tone, style).amount = share;
}

pub fn dial(c: &mut Canvas, dial: &Dial, area: Rect) {
    let (moment, trace) = (c.moment, c.trace);
    let own = || {
        let started = |clock: &&Clock| {
            clock.started.time >= Time::ZERO && clock.started.state <= moment.state
        };
        trace.clocks.iter().filter(started).filter(|clock| dial.waits.contains(&clock.wait))
    };
    let running = own().rfind(|clock| clock.runs_at(moment));
    let clock = running.or_else(|| own().next_back());
    let tone = if running.is_some() { Tone::Wait } else { Tone::Soft };
    c.part(&["dial", dial.label]).subject(dial.label, tone, &[]);

    let style = match (running, c.narrow) {
        (Some(clock), _) if clock.deadline.is_none() => "tint dashed",
        (Some(_), _) => "tint",
        (None, true) => "bare",
        (None, false) => "plain",
    };
    c.card(area, 10.0, tone, style);
    let size = if c.narrow { 40.0 } else { 46.0 };
    let face = match c.narrow {
        true => rect(area.cx() - size / 2.0, area.y + 7.0, size, size),
        false => rect(area.x + 11.0, area.cy() - size / 2.0, size, size),
    };
    let countdown = running.and_then(|clock| left(clock, moment.time));
    ring(c, face, countdown.map_or(0.0, |(share, _)| share), Tone::Wait, "stroke thick flat");
    if c.narrow {
        c.label(
            rect(area.x, area.bottom() - 11.0, area.w, 0.0),
            &[dial.label, dial.label.split_once(' ').map_or(dial.label, |(_, noun)| noun)],
            Tone::Ink,
            "mid",
        );
    } else {
        let words = rect(face.right() + 10.0, area.cy(), area.right() - face.right() - 13.0, 0.0);
        c.label(Rect { y: words.y - 9.0, ..words }, &[dial.label], Tone::Ink, "bold");
        let (long, short) = status(clock, running.is_some(), moment.time);
        c.label(Rect { y: words.y + 9.0, ..words }, &[&long, short], tone, "");
    }
    let centre = Rect::around(face.cx(), face.cy(), 12.0, 12.0);
    match (countdown, clock) {
        (Some((_, left)), _) => c.text(face.cx(), face.cy(), &face_text(left), tone, "bold mid"),
        _ if running.is_some() => c.text(face.cx(), face.cy(), "∞", tone, "title mid"),
        (None, Some(clock)) if clock.ran_out() && clock.wait == Wait::ProgressDeadline => {
            c.shape(Form::Cross, centre, Tone::Bad, "stroke")
        }
        (None, Some(clock)) if clock.ran_out() => c.shape(Form::Tick, centre, tone, "stroke"),
        (None, Some(_)) => c.rounded(centre.inset(1.5, 1.5), 2.0, tone, "solid"),
        (None, None) => c.text(face.cx(), face.cy(), "–", tone, "mid"),
    };
}

/// Four characters are all that the ring holds.
pub fn face_text(left: Time) -> String {
    match left.as_seconds() {
        ..600 => left.to_string(),
        seconds => format!("{}m", seconds / 60),
    }
}

fn status(clock: Option<&Clock>, runs: bool, now: Time) -> (String, &'static str) {
    let Some(clock) = clock else { return ("not started".into(), "") };
    let lasted = clock.stopped.filter(|_| !runs).map_or(now, |end| end.time) - clock.started.time;
    let (word, time) = match clock.deadline {
        _ if runs && clock.wait == Wait::PodGc => return ("PodGC is coming".into(), "PodGC"),
        None if runs => ("no timer", lasted),
        Some(deadline) if runs => ("running", deadline - clock.started.time),
        Some(_) if clock.ran_out() && clock.wait == Wait::ProgressDeadline => ("exceeded", lasted),
        Some(_) if clock.ran_out() => ("done", lasted),
        Some(_) => ("stopped", lasted),
        None => ("ended", lasted),
    };
    (format!("{word} · {time}"), word)
}
