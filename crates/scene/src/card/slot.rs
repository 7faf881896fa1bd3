//! One slot: a socket, the disk that is plugged into it, and the Pod that uses the disk.

use model::cluster::{Name, Pod};
use model::sim::{Key, Wait};
use report::Object;

use crate::clock::Countdown;
use crate::disks::{self, holding};
use crate::metrics::SMALL_BOX_RADIUS;
use crate::{Canvas, Font, Form, Look, Paint, Rect, Tone, pods, rect, text};

/// A slot of this height has room for a Pod or a clock over its disk.
const TALL_FROM: f32 = 36.0;

/// These are shares of the slot's width or height.
const DISK_WIDTH_SHARE: f32 = 0.6;
const DISK_HEIGHT_SHARE: f32 = 0.56;
const TALL_DISK_WIDTH_SHARE: f32 = 0.56;
const TALL_DISK_HEIGHT_SHARE: f32 = 0.38;
const SOCKET_RISE_SHARE: f32 = 0.13;
const SOCKET_HEIGHT_SHARE: f32 = 0.1;
const UNPLUGGED_RISE_SHARE: f32 = 0.07;
const POD_DEPTH_SHARE: f32 = 0.22;

/// These are shares of the disk's size.
const SOCKET_WIDTH_SHARE: f32 = 1.3;
const POD_WIDTH_SHARE: f32 = 0.72;
const POD_HEIGHT_SHARE: f32 = 0.82;
const NUMBER_DEPTH_SHARE: f32 = 0.62;

const SOCKET_RADIUS: f32 = 2.0;
const PLUGGED_DEPTH: f32 = 1.0;
const NUMBER_FROM_DISK_SIZE: f32 = 17.0;
const CLOCK_MARGINS: f32 = 2.0;

pub struct Slot {
    pub node: Name,
    pub index: usize,
    pub area: Rect,
    pub volume: Option<Name>,
    /// This is its place in the filter's count, where that is shown.
    pub number: Option<usize>,
    /// The numbers appear in turn, each after its lag.
    pub lag: f32,
    pub is_over_ceiling: bool,
}

impl Slot {
    pub fn draw(&self, canvas: &mut Canvas) {
        canvas.part(&["slot", &self.node, &self.index.to_string()]);
        let Some(volume) = self.volume else {
            canvas.detail_of(&[self.node.as_str(), "slots"]);
            canvas.frame(self.area, SMALL_BOX_RADIUS, Look::FREE_SLOT);
            canvas.rounded(self.socket(), SOCKET_RADIUS, Look::TRACK);
            return;
        };
        // A disk that no Pod here uses is a leftover.
        let pod = holding::user_on(canvas.cluster, &volume, &self.node);
        let subject = pod.map_or("leftover", |pod| &pod.name);
        let groups = [self.node.as_str(), "slots", "volumes", subject];
        let look = self.look(canvas, pod);
        if pod.is_none() || canvas.names(subject) {
            canvas.subject(subject, look.tone, &groups);
        } else {
            canvas.detail_of(&groups);
        }
        canvas.frame(self.area, SMALL_BOX_RADIUS, look);
        canvas.rounded(self.socket(), SOCKET_RADIUS, Tone::Disk.with(Paint::SOLID));

        let disk = self.place_disk(canvas, &volume);
        disks::start_part(canvas, &volume, &self.node);
        canvas.subject("volumes", Tone::Disk, &groups);
        canvas.shape(Form::Cylinder, disk.area, disk.look);
        self.draw_number(canvas, disk.area, &volume);

        let Some(pod) = pod else {
            canvas.target(Object::Volume(volume), self.area);
            self.draw_leftover_clock(canvas, &volume);
            return;
        };
        if !self.is_tall() {
            canvas.subject(&pod.name, pods::look(pod).tone, &[]);
            return;
        }
        let stem = Rect::vertical(self.area.cx(), self.over_disk().bottom(), disk.area.y);
        canvas.part(&["stem", &self.node, &volume]).detail_of(&groups);
        canvas.shape(Form::Link, stem, disk.look.tone.with(Paint::STROKE.thin()));
        // A Pod with several disks stands over the first.
        if !canvas.shown_pods.contains(&pod.uid) {
            pods::draw_icon(canvas, pod, self.over_disk(), self.area, &groups);
        }
    }

    fn look(&self, canvas: &Canvas, pod: Option<&Pod>) -> Look {
        match pod {
            None => Tone::Wait.with(Paint::TINT),
            Some(pod) if self.is_over_ceiling || pod.terminating => Look::TROUBLED_TILE,
            Some(pod) if pods::is_followed(canvas, pod) => Tone::Pod.with(Paint::PLAIN.toned()),
            Some(_) => Look::TILE,
        }
    }

    fn is_tall(&self) -> bool {
        self.area.h >= TALL_FROM
    }

    fn disk_size(&self) -> f32 {
        let Rect { w, h, .. } = self.area;
        if self.is_tall() {
            (w * TALL_DISK_WIDTH_SHARE).min(h * TALL_DISK_HEIGHT_SHARE)
        } else {
            (w * DISK_WIDTH_SHARE).min(h * DISK_HEIGHT_SHARE)
        }
    }

    fn socket(&self) -> Rect {
        let y = self.area.bottom() - self.area.h * SOCKET_RISE_SHARE;
        let width = self.disk_size() * SOCKET_WIDTH_SHARE;
        Rect::around(self.area.cx(), y, width, self.area.h * SOCKET_HEIGHT_SHARE)
    }

    fn over_disk(&self) -> Rect {
        let y = self.area.y + self.area.h * POD_DEPTH_SHARE;
        let size = self.disk_size();
        Rect::around(self.area.cx(), y, size * POD_WIDTH_SHARE, size * POD_HEIGHT_SHARE)
    }

    /// A disk sinks into its socket as it is attached, and rises out as it is detached.
    fn place_disk(&self, canvas: &Canvas, volume: &str) -> SlotDisk {
        let attachment = canvas.cluster.attachments.get_in(volume, &self.node);
        let is_plugged_in = match canvas.cluster.volumes.get(volume) {
            Some(volume) => holding::is_plugged_in(canvas.cluster, self.node, volume),
            None => attachment.is_some_and(|attachment| holding::is_firm(attachment)),
        };
        let grip = match attachment {
            Some(attachment) => holding::grip(canvas, attachment),
            None if is_plugged_in => 1.0,
            None => 0.0,
        };
        let size = self.disk_size();
        let rise = (1.0 - grip) * self.area.h * UNPLUGGED_RISE_SHARE;
        let bottom = self.socket().y + PLUGGED_DEPTH - rise;
        SlotDisk {
            area: rect(self.area.cx() - size / 2.0, bottom - size, size, size),
            look: if is_plugged_in { Look::DISK } else { Look::WAITING },
        }
    }

    fn draw_number(&self, canvas: &mut Canvas, disk: Rect, volume: &str) {
        let Some(number) = self.number else { return };
        let digits = number.to_string();
        if disk.w < NUMBER_FROM_DISK_SIZE || text::width(&digits, Font::BOLD) > disk.w {
            return;
        }
        let y = disk.y + disk.h * NUMBER_DEPTH_SHARE;
        canvas.part(&["number", volume]).in_front();
        canvas.text(disk.cx(), y, &digits, Tone::Ink, Font::BOLD.centred()).lag = self.lag;
    }

    fn draw_leftover_clock(&self, canvas: &mut Canvas, volume: &str) {
        if !self.is_tall() {
            return;
        }
        let key = Key::Volume(volume);
        let detach = canvas.running_clock(Wait::Detach, key);
        let Some(clock) = detach.or(canvas.running_clock(Wait::ForceDetach, key)) else { return };
        let Some(Countdown { left, .. }) = Countdown::of(clock, canvas.moment.time) else { return };

        let medium = format!("{} s", left.as_seconds());
        let long = format!("{medium} left");
        let short = format!("{}m", left.as_minutes());
        let room = self.area.w - CLOCK_MARGINS;
        if let Some(words) = text::first_that_fits(&[&long, &medium, &short], Font::BOLD, room) {
            canvas.part(&["leftover clock", volume]).detail_of(&["leftover", "slots"]);
            canvas.text_in(self.over_disk(), words, Tone::Wait, Font::BOLD.centred());
        }
    }
}

struct SlotDisk {
    area: Rect,
    look: Look,
}
