//! One slot: a socket, the disk that is plugged into it, and the Pod that uses the disk.

use model::cluster::{Name, Pod};
use report::Object;

use crate::disks::{self, holding};
use crate::metrics::{HEXAGON_WIDTH_SHARE, SMALL_BOX_RADIUS};
use crate::shape::Path;
use crate::{Canvas, Font, Form, Ground, Look, Paint, Rect, Tone, pods, point, rect, text};

/// A slot of this height has room for a Pod over its disk.
const TALL_FROM: f32 = 36.0;

/// These are shares of the slot's width or height.
const DISK_WIDTH_SHARE: f32 = 0.72;
const DISK_HEIGHT_SHARE: f32 = 0.68;
const TALL_DISK_HEIGHT_SHARE: f32 = 0.42;
const SOCKET_RISE_SHARE: f32 = 0.1;
const SOCKET_HEIGHT_SHARE: f32 = 0.09;
const UNPLUGGED_RISE_SHARE: f32 = 0.09;

/// These are shares of the disk's size.
const SOCKET_WIDTH_SHARE: f32 = 1.22;
const POD_SIZE_SHARE: f32 = 0.8;
const STEM_SHARE: f32 = 0.26;
const NUMBER_DEPTH_SHARE: f32 = 0.66;

const SOCKET_RADIUS: f32 = 3.0;
const PLUGGED_DEPTH: f32 = 2.0;
const NUMBER_FROM_DISK_SIZE: f32 = 20.0;

pub struct Slot<'a> {
    pub node: Name,
    pub index: usize,
    pub area: Rect,
    pub volume: Option<Name>,
    /// A disk that no Pod here uses is a leftover.
    pub user: Option<&'a Pod>,
    /// This is its place in a count, where that is shown.
    pub number: Option<usize>,
    /// The numbers appear in turn, each after its lag.
    pub lag: f32,
    pub is_over_ceiling: bool,
    /// An enlarged slot is the picture's subject, so it needs no highlight and is never dimmed.
    pub is_enlarged: bool,
    /// This is the middle of an earlier slot in the row, if the disk belongs to the Pod over that.
    pub shares_pod_with: Option<f32>,
}

impl Slot<'_> {
    pub fn draw(&self, canvas: &mut Canvas) {
        canvas.part(&["slot", &self.node, &self.index.to_string()]);
        let Some(volume) = self.volume else {
            self.draw_empty(canvas);
            return;
        };
        let pod = self.user;
        let subject = pod.map_or("leftover", |pod| &pod.name);
        let mut groups = vec![self.node.as_str(), "slots", "volumes", subject];
        if self.is_enlarged {
            groups.extend(canvas.shot.focus.iter().map(String::as_str));
        }
        if pod.is_none() || canvas.names(subject) {
            canvas.subject(subject, pod.map_or(Tone::Wait, |pod| pods::look(pod).tone), &groups);
        } else {
            canvas.detail_of(&groups);
        }
        let socket = if pod.is_some() { Look::SOCKET } else { Tone::Wait.with(Paint::SOLID) };
        canvas.rounded(self.socket(), SOCKET_RADIUS, socket);
        if let Some(look) = self.highlight(canvas, pod) {
            canvas.rounded(self.area, SMALL_BOX_RADIUS, look);
        }

        let (disk, look) = self.place_disk(canvas, &volume);
        disks::start_part(canvas, &volume, &self.node);
        canvas.subject("volumes", Tone::Disk, &groups);
        canvas.disk(disk, look);
        if let Some(number) = self.number {
            stamp(canvas, disk, look, number, self.lag);
        }
        match pod {
            Some(pod) if self.is_tall() => self.draw_pod(canvas, pod, disk, look, &groups),
            Some(pod) => _ = canvas.subject(&pod.name, pods::look(pod).tone, &[]),
            None => canvas.target(Object::Volume(volume), self.area),
        }
    }

    fn draw_empty(&self, canvas: &mut Canvas) {
        canvas.detail_of(&[self.node.as_str(), "slots", "ceiling"]);
        let socket = self.socket();
        canvas.rounded(socket, SOCKET_RADIUS, Look::SOCKET);
        let Some(number) = self.number else { return };
        let digits = number.to_string();
        let line = Rect { y: self.area.y, h: socket.y - self.area.y, ..self.area };
        let line = line.trim_top((line.h - 2.0 * Font::TITLE.size()).max(0.0));
        if line.h >= Font::TITLE.size() && text::width(&digits, Font::TITLE) <= line.w {
            canvas.text_in(line, &digits, Tone::Disk, Font::TITLE.centred()).lag = self.lag;
        }
    }

    fn draw_pod(&self, canvas: &mut Canvas, pod: &Pod, disk: Rect, look: Look, groups: &[&str]) {
        let height = self.disk_size() * POD_SIZE_SHARE;
        let plugged_top = self.socket().y + PLUGGED_DEPTH - self.disk_size();
        let top = plugged_top - self.disk_size() * STEM_SHARE - height;
        let width = height * HEXAGON_WIDTH_SHARE;
        let icon = rect(self.area.cx() - width / 2.0, top, width, height);

        canvas.part(&["stem", &self.node, &self.index.to_string()]).detail_of(groups);
        let wire = look.tone.with(Paint::STROKE);
        if let Some(neighbour) = self.shares_pod_with {
            let stem = Rect::between(point(neighbour, icon.bottom()), point(disk.cx(), disk.y));
            canvas.line(Path { depth: stem.h / 2.0, ..Path::along(Form::Detour, stem) }, wire);
            return;
        }
        canvas.shape(Form::Straight, Rect::vertical(disk.cx(), icon.bottom(), disk.y), wire);
        if canvas.shown_pods.contains(&pod.uid) {
            // The Pod's disks go on from an earlier row, so this is a copy of its hexagon.
            canvas.shape(Form::Hexagon, icon, pods::look(pod));
        } else {
            pods::draw_icon(canvas, pod, icon, self.area, groups);
        }
    }

    fn highlight(&self, canvas: &Canvas, pod: Option<&Pod>) -> Option<Look> {
        if self.is_over_ceiling {
            return Some(Tone::Bad.with(Paint::STROKE.thin()));
        }
        let matters =
            pod.is_none_or(|pod| canvas.names(&pod.name) || pods::is_followed(canvas, pod));
        if matters && !self.is_enlarged { Some(Look::TILE) } else { None }
    }

    fn is_tall(&self) -> bool {
        self.area.h >= TALL_FROM
    }

    fn disk_size(&self) -> f32 {
        let height_share = if self.is_tall() { TALL_DISK_HEIGHT_SHARE } else { DISK_HEIGHT_SHARE };
        (self.area.w * DISK_WIDTH_SHARE).min(self.area.h * height_share)
    }

    fn socket(&self) -> Rect {
        let y = self.area.bottom() - self.area.h * SOCKET_RISE_SHARE;
        let width = self.disk_size() * SOCKET_WIDTH_SHARE;
        Rect::around(self.area.cx(), y, width, self.area.h * SOCKET_HEIGHT_SHARE)
    }

    /// A disk sinks into its socket as it is attached, and rises out as it is detached.
    fn place_disk(&self, canvas: &Canvas, volume: &str) -> (Rect, Look) {
        let attachment = canvas.cluster.attachments.get_in(volume, &self.node);
        let is_attached = match canvas.cluster.volumes.get(volume) {
            Some(volume) => report::can_write(canvas.cluster, self.node, volume),
            None => attachment.is_some_and(|attachment| attachment.attached),
        };
        let grip = match attachment {
            Some(attachment) => holding::grip(canvas, attachment),
            None if is_attached => 1.0,
            None => 0.0,
        };
        let size = self.disk_size();
        let rise = (1.0 - grip) * self.area.h * UNPLUGGED_RISE_SHARE;
        let bottom = self.socket().y + PLUGGED_DEPTH - rise;
        let area = rect(self.area.cx() - size / 2.0, bottom - size, size, size);
        (area, if is_attached { Look::DISK } else { Look::WAITING })
    }
}

/// Writes a number on the face of a disk, if it fits there.
pub fn stamp(canvas: &mut Canvas, disk: Rect, look: Look, number: usize, lag: f32) {
    let digits = number.to_string();
    if disk.w < NUMBER_FROM_DISK_SIZE || text::width(&digits, Font::TITLE) > disk.w {
        return;
    }
    let mut font = Font::TITLE.centred();
    if look.paint == Paint::BODY {
        font = font.on(Ground::Body);
    }
    canvas.text(disk.cx(), disk.y + disk.h * NUMBER_DEPTH_SHARE, &digits, look.tone, font).lag =
        lag;
}
