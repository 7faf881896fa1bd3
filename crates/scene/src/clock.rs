//! A clock: a ring that drains.

use model::cluster::{Time, VolumeAttachment};
use model::sim::{Clock, Key, Wait};

use crate::{Canvas, Form, Paint, Rect, Tone};

const THICK_RING_FROM: f32 = 36.0;

/// This is what is left of a clock.
#[derive(Clone, Copy)]
pub struct Countdown {
    /// It falls from 1 to 0.
    pub share: f32,
    /// It is rounded up to a second, so that it reads zero only at the end.
    pub left: Time,
}

impl Countdown {
    /// Returns `None` for a clock that has no deadline.
    pub fn of(clock: &Clock, now: Time) -> Option<Self> {
        let deadline = clock.deadline?;
        let whole = deadline - clock.started.time;
        let left = (deadline - now).max(Time::ZERO);
        Some(Self {
            share: left.0 as f32 / whole.0.max(1) as f32,
            left: left.next_tick(Time::seconds(1), Time::ZERO),
        })
    }

    pub fn of_wait(canvas: &Canvas, wait: Wait, key: Key) -> Option<Self> {
        Self::of(canvas.running_clock(wait, key)?, canvas.moment.time)
    }

    /// Returns what is left of the driver's work to attach or detach.
    pub fn of_attachment(canvas: &Canvas, attachment: &VolumeAttachment) -> Option<Self> {
        let wait = if attachment.detaching { Wait::Detach } else { Wait::Attach };
        Self::of_wait(canvas, wait, Key::Attachment(&attachment.volume, &attachment.node))
    }
}

pub fn draw_ring(canvas: &mut Canvas, area: Rect, share: f32) {
    let mut rail = Paint::RAIL;
    let mut rim = Paint::STROKE.flat_ended();
    if area.w >= THICK_RING_FROM {
        rail = rail.thick();
        rim = rim.thick();
    }
    canvas.shape(Form::Ring, area, Tone::Soft.with(rail));
    canvas.shape(Form::Ring, area, Tone::Wait.with(rim)).amount = share;
}
