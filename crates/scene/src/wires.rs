//! The wires from Pods and Nodes to their disks, and the writes that flow along them.

use model::cluster::Name;

use super::card::Seat;
use super::disks::{self, Disk};
use super::grid::Grid;
use super::parts::Chip;
use super::{Canvas, Form, Rect, Tone, rect};

pub fn draw(c: &mut Canvas, grid: &Grid, seats: &[Seat], disks: &[Disk]) {
    let cluster = &c.state.cluster;
    let mut first_blocked = None;
    for disk in disks {
        let volume = &disk.volume.name;
        let users: Vec<_> = seats.iter().filter(|seat| cluster.uses(seat.pod, volume)).collect();
        for (index, seat) in users.iter().enumerate() {
            let from = match grid.upright {
                true => (seat.icon.cx(), seat.icon.bottom()),
                false => (seat.end, seat.icon.cy()),
            };
            // A Node's first wire keeps its key when its Pod comes or goes.
            let place = users[..index].iter().filter(|it| it.node == seat.node).count();
            let blocked = wire(c, grid, disk, from, (seat.node, place), seat.runs);
            first_blocked = first_blocked.or(blocked);
        }
        for attachment in cluster.attachments.within(volume) {
            let is_wired = users.iter().any(|seat| seat.node == attachment.node);
            let Some(cell) = grid.cell_of(&attachment.node).filter(|_| !is_wired) else { continue };
            let from = match grid.upright {
                true if disks.len() > 1 => (
                    disk.area.cx().clamp(cell.card.x + 14.0, cell.card.right() - 14.0),
                    cell.card.bottom(),
                ),
                true => (cell.card.x + cell.card.w * 0.26, cell.card.bottom()),
                false => (
                    cell.card.right(),
                    disk.area.cy().clamp(cell.card.y + 8.0, cell.card.bottom() - 8.0),
                ),
            };
            wire(c, grid, disk, from, (attachment.node, 0), false);
        }
    }
    // Among several disks, the way is taken by their words.
    if let (Some(path), [_]) = (first_blocked, disks) {
        barred(c, path);
    }
}

/// The path from a point to the nearest side of a disk.
fn route(upright: bool, (x, y): (f32, f32), disk: Rect) -> (Form, Rect) {
    let (form, to_x, to_y) = match x - disk.cx() {
        _ if !upright => (Form::Step, disk.x, disk.cy()),
        aside if aside.abs() < disk.w / 5.0 => (Form::Link, x, disk.y),
        aside if aside.abs() < disk.w / 2.0 + 8.0 => (Form::Link, disk.cx(), disk.y),
        aside => (
            Form::Hook,
            disk.cx() + aside.signum() * disk.w / 2.0,
            disk.y + (disk.h - 31.0).clamp(5.0, 20.0),
        ),
    };
    (form, rect(x, y, to_x - x, to_y - y))
}

/// Returns its path, if it runs across to a disk that another Node holds.
fn wire(
    c: &mut Canvas,
    grid: &Grid,
    disk: &Disk,
    from: (f32, f32),
    (node, place): (Name, usize),
    runs: bool,
) -> Option<Rect> {
    let (cluster, volume) = (&c.state.cluster, disk.volume);
    let attachment = cluster.attachments.get_in(&volume.name, &node);
    let can_write = report::can_write(&c.state.cluster, node, volume);
    let (is_plugged, writes) =
        (can_write && attachment.is_none_or(|it| !it.detaching), can_write && runs);
    let key = ["wire", &volume.name, &node, &place.to_string()];
    if runs && attachment.is_none() && !can_write {
        torn(c.part(&key), grid.upright, from);
        return None;
    }
    let (tone, style) = match () {
        _ if is_plugged => (Tone::Disk, "wire"),
        _ if writes => (Tone::Bad, "wire"),
        _ => (Tone::Wait, "stroke dashed"),
    };
    let (form, path) = route(grid.upright, from, disk.area);
    c.part(&key).shape(form, path, tone, style);
    if writes {
        let tone = if is_plugged { Tone::Pod } else { Tone::Bad };
        c.shape(form, path, tone, "writes");
    }
    let is_barred = attachment.is_none() && disks::held_by(c, volume).is_some();
    (is_barred && form == Form::Hook).then_some(path)
}

/// Marks the wire of a Pod whose disk is held elsewhere, at the Pod's end.
fn barred(c: &mut Canvas, path: Rect) {
    let words = match path.w.abs() {
        ..44.0 => return,
        ..200.0 => "",
        _ => "can't attach",
    };
    let chip = Chip::verdict(words, false);
    let middle = path.x + path.w.signum() * (chip.width() / 2.0 + 8.0);
    chip.draw(c.part(&["barred"]).in_front(), middle - chip.width() / 2.0, path.bottom() - 4.0);
}

/// What is left of the wire of a Pod whose disk was taken from it.
fn torn(c: &mut Canvas, upright: bool, (x, y): (f32, f32)) {
    let (w, h) = if upright { (0.0, 22.0) } else { (14.0, 0.0) };
    c.shape(if upright { Form::Hook } else { Form::Step }, rect(x, y, w, h), Tone::Bad, "wire");
    c.shape(Form::Cross, Rect::around(x + w, y + h + 1.0, 9.0, 9.0), Tone::Bad, "stroke");
}
