//! A clock: a ring that drains.

use model::cluster::{Time, VolumeAttachment};
use model::sim::{Clock, Key, Wait};

use super::{Canvas, Form, Rect, Tone};

/// The part of a running clock that is left, and that as time.
pub fn left(clock: &Clock, now: Time) -> Option<(f32, Time)> {
    let deadline = clock.deadline?;
    let left = (deadline - now).max(Time::ZERO);
    let share = left.0 as f32 / (deadline - clock.started.time).0.max(1) as f32;
    // Rounded up, so that it reads zero only at the end.
    Some((share, left.next_tick(Time::seconds(1), Time::ZERO)))
}

pub fn ring(c: &mut Canvas, area: Rect, share: f32) {
    let (rail, rim) = match area.w >= 36.0 {
        true => ("rail thick", "stroke thick flat"),
        false => ("rail", "stroke flat"),
    };
    c.shape(Form::Ring, area, Tone::Soft, rail);
    c.shape(Form::Ring, area, Tone::Wait, rim).amount = share;
}

/// What is left of the driver's work on an attachment.
pub fn work_left(c: &Canvas, attachment: &VolumeAttachment) -> Option<(f32, Time)> {
    let wait = if attachment.detaching { Wait::Detach } else { Wait::Attach };
    let key = Key::Attachment(&attachment.volume, &attachment.node);
    left(c.trace.running(wait, key, c.moment)?, c.moment.time)
}

/// How firmly a Node has a disk: rising through an attach, and falling through a detach.
pub fn grip(c: &Canvas, attachment: &VolumeAttachment) -> f32 {
    if attachment.attached && !attachment.detaching {
        return 1.0;
    }
    let left = work_left(c, attachment).map_or(1.0, |(share, _)| share);
    if attachment.detaching { left } else { 1.0 - left }
}
