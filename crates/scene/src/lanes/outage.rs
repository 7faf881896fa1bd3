//! The outage as a bar, wait by wait.

use model::cluster::Time;
use model::sim::Trace;
use report::{Stretch, restored_at, stretches};

use crate::parts::Line;
use crate::{Canvas, Rect, Tone, rect, text};

/// The scale of an outage that never ends, at the least.
const ENDLESS: Time = Time::seconds(720);

pub fn draw(c: &mut Canvas, area: Rect, beside: Option<&Trace>) {
    let length = |trace: &Trace| {
        restored_at(trace).unwrap_or(ENDLESS.max(trace.end().time + Time::seconds(300)))
    };
    let scale = length(c.trace)
        .max(beside.map_or(Time::ZERO, length))
        .max(c.moment.time)
        .max(Time::seconds(20));
    // It enters with the outage itself.
    let own = stretches(c.trace);
    let has_begun = own.first().is_some_and(|first| first.from <= c.moment.time);
    if !has_begun && beside.is_none() && !c.names("outage") {
        return;
    }
    let rows = if beside.is_some() { 2 } else { 1 };
    let height = (area.h / rows as f32).min(50.0);
    let row = |index: usize| Rect {
        y: area.cy() + (index as f32 - rows as f32 / 2.0) * height,
        h: height,
        ..area
    };
    if let Some(first) = beside {
        bar(c, row(0), "First run", &stretches(first), None, scale);
    }
    let name = if beside.is_some() { "Second run" } else { "Outage" };
    bar(c, row(rows - 1), name, &own, Some(c.moment.time), scale);
}

/// Without `now`, the whole outage.
fn bar(
    c: &mut Canvas,
    area: Rect,
    name: &str,
    stretches: &[Stretch],
    now: Option<Time>,
    scale: Time,
) {
    let (stacked, area) = (area.h >= 40.0, area.inset(3.0, 0.0));
    let (line, track) = match stacked {
        true => (Rect { h: 19.0, ..area }, rect(area.x, area.y + 19.0, area.w, area.h - 23.0)),
        false => (area, rect(area.x + 76.0, area.y + 2.0, area.w - 126.0, area.h - 4.0)),
    };
    let until = now.unwrap_or(scale);
    let x = |time: Time| track.x + track.w * time.0 as f32 / scale.0 as f32;
    c.part(&["outage", name]).subject("outage", Tone::Ink, &[]).stay_lit();
    let mut heading = Line(Rect { w: line.w - 56.0, ..line });
    heading.put(c, &[name], Tone::Soft, "bold");
    if stacked {
        heading.put(c, &["time with no Pod in service"], Tone::Soft, "");
    }
    c.rounded(track, 5.0, Tone::Soft, "sunk");
    let mut total = Time::ZERO;
    for (index, stretch) in stretches.iter().enumerate().filter(|(_, stretch)| stretch.from < until)
    {
        let end = stretch.to.map_or(until, |to| to.min(until));
        total = total + (end - stretch.from);
        let (tone, style) = match () {
            _ if stretch.is_work() => (Tone::Disk, "solid"),
            _ if stretch.has_no_timer() => (Tone::Bad, "tint dashed"),
            _ => (Tone::Wait, "tint"),
        };
        let piece =
            Rect { x: x(stretch.from), w: (x(end) - x(stretch.from) - 1.5).max(1.5), ..track };
        c.part(&["stretch", name, &index.to_string()]);
        c.subject(if stretch.is_work() { "work" } else { "" }, tone, &["outage"]);
        c.stay_lit();
        c.card(piece, 4.0, tone, style);
        let timed = format!("{} {}", stretch.name, end - stretch.from);
        // Beside "no timer", a length would read as the timer's.
        let wordings = [if stretch.has_no_timer() { stretch.name } else { &timed }, stretch.name];
        if let Some(words) = text::first_that_fits(&wordings, "bold", piece.w - 4.0) {
            c.label(
                piece,
                &[words],
                tone,
                if stretch.is_work() { "bold mid inverse" } else { "bold mid" },
            );
        } else if stretch.to.is_none_or(|to| to >= until) || index + 1 == stretches.len() {
            // The newest is too short for its name, which goes after it or over it.
            let mut after = Line(Rect {
                x: piece.right() + 5.0,
                w: track.right() - piece.right() - 8.0,
                ..track
            });
            if !after.put(c, &wordings, tone, "bold") && stacked {
                heading.put(c, &wordings, tone, "bold end");
            }
        }
    }
    let endless = now.is_none() && stretches.last().is_some_and(|last| last.to.is_none());
    c.part(&["outage total", name]);
    c.label(
        line,
        &[&if endless { "never".into() } else { total.to_string() }],
        Tone::Ink,
        "title end",
    );
}
