//! One disk between two machines, with the cable that holds it and the one that waits for it.

use model::cluster::{Name, PersistentVolume};
use model::sim::{Condition, Key, Machine, Wait};
use report::Object;

use super::exhibits::Row;
use super::{BUTTON_HEIGHT, Handle, button_width, count_other_nodes, draw_button};
use crate::card::{PlacedPod, machine};
use crate::chip::Mark;
use crate::disks::{caption, holding, icon};
use crate::figure::Figure;
use crate::metrics::{LINE_HEIGHT, Length, PLANE_PADDING};
use crate::{Align, Canvas, Form, Look, Paint, Rect, Tone, View, pods, rect, text};

const GAP_FOR_HEARTBEATS: Length = Length::by_width(54.0, 36.0).shrinking_to(22.0);
const GAP_FOR_BUTTON: f32 = BUTTON_HEIGHT + 12.0;
const MACHINE_WIDTH_SHARE: Length = Length::by_width(0.31, 0.33);
/// A machine that is alone can be wider.
const LONE_MACHINE_WIDTH_SHARE: Length = Length::by_width(0.42, 0.5);
const MACHINE_MAX_HEIGHT: Length = Length::by_width(150.0, 130.0);

const DISK_MAX_SIZE: Length = Length::by_width(76.0, 46.0);
const DISK_MIN_SIZE: f32 = 22.0;
const WORDS_GAP: f32 = 6.0;
const WORDS_MARGIN: f32 = 3.0;
const PLUG_WIDTH: Length = Length::by_width(14.0, 8.0);
const PLUG_HEIGHT_SHARE: f32 = 0.34;
const PLUG_RADIUS: f32 = 3.0;
const BARRIER_WIDTH: f32 = 5.0;
const BARRIER_GAP: Length = Length::by_width(14.0, 4.0);
const BARRIER_HEIGHT_SHARE: f32 = 0.7;
const TORN_SHARE: f32 = 0.4;
const TORN_CROSS_SIZE: f32 = 11.0;
const CORD_INDENT: f32 = 22.0;
const CORD_REACH: f32 = 18.0;

pub fn draw(
    canvas: &mut Canvas,
    mut room: Rect,
    volume: Name,
    nodes: [Option<Name>; 2],
    exhibits: &Row,
) {
    let machines = nodes.map(|node| canvas.state.machine(&node?));
    let is_alone = nodes[1].is_none();
    count_other_nodes(canvas, &mut room, machines.iter().flatten().count());
    let has_plane = exhibits.plane_height.is_some();
    let has_buttons = canvas.offers(Handle::PullPlug);
    let plane_bottom = room.y;
    if has_plane {
        let least_gap = if has_buttons { GAP_FOR_BUTTON } else { 0.0 };
        room = room.trim_top(canvas.length(GAP_FOR_HEARTBEATS).max(least_gap));
    }
    if has_buttons {
        room = room.trim_bottom(GAP_FOR_BUTTON);
    }
    let room = room.inset(canvas.length(PLANE_PADDING), 0.0);
    let row = room.middle_strip(room.h.min(canvas.length(MACHINE_MAX_HEIGHT)));
    let share = if is_alone { LONE_MACHINE_WIDTH_SHARE } else { MACHINE_WIDTH_SHARE };
    let first = row.with_width(row.w * canvas.length(share));
    let second = row.starting_at(row.right() - first.w);
    let middle = row.trim_left(first.w).trim_right(if is_alone { 0.0 } else { first.w });
    let figure = disk_figure(canvas, middle);
    let volume = canvas.cluster.volumes.get(&volume);

    for (machine, area) in machines.into_iter().zip([first, second]) {
        let Some(machine) = machine else { continue };
        let pods = machine::draw(canvas, area, machine, volume.map(|it| it.name));
        canvas.target(Object::Node(machine.name), area);
        for placed in &pods {
            pods::mark_shown(canvas, placed.pod, placed.icon);
        }
        if has_plane {
            // The words beside the first cable may run on as far as the second.
            let width =
                if area == first { row.w - if is_alone { 0.0 } else { first.w } } else { area.w };
            draw_uplink(
                canvas,
                rect(area.x, plane_bottom, width, area.y - plane_bottom),
                area,
                machine,
            );
        }
        if let Some(volume) = volume {
            draw_cable(canvas, area, figure.icon, machine, &pods, volume);
        }
    }
    if has_buttons && let Some(machine) = machines[0] {
        draw_power_cord(canvas, first, machine);
    }
    if let Some(volume) = volume {
        let risk = if canvas.layout.view == View::Doubt {
            None
        } else {
            report::data_risk(canvas.trace, canvas.moment, volume)
        };
        icon::draw(canvas, figure.icon, volume, risk);
        caption::draw(canvas, &figure, volume, risk);
    }
}

fn disk_figure(canvas: &Canvas, middle: Rect) -> Figure {
    let words_height = 2.0 * LINE_HEIGHT + WORDS_GAP;
    let size = (middle.h - words_height).clamp(DISK_MIN_SIZE, canvas.length(DISK_MAX_SIZE));
    let top = (middle.cy() - size / 2.0).min(middle.bottom() - words_height - size).max(middle.y);
    let icon = rect(middle.cx() - size / 2.0, top, size, size);
    let words =
        Rect { y: icon.bottom() + WORDS_GAP, h: LINE_HEIGHT, ..middle.inset(WORDS_MARGIN, 0.0) };
    if words.bottom() + LINE_HEIGHT > middle.bottom() + WORDS_GAP {
        return Figure {
            icon,
            upper_line: Rect::default(),
            lower_line: words,
            align: Align::Centre,
        };
    }
    Figure { icon, upper_line: words, lower_line: words.lowered(LINE_HEIGHT), align: Align::Centre }
}

fn draw_uplink(canvas: &mut Canvas, gap: Rect, area: Rect, machine: &Machine) {
    let node = machine.name;
    let mut unheard = Vec::new();
    if canvas.names("unheard")
        && let Some(clock) = canvas.running_clock(Wait::Confirmation, Key::Node(&node))
        && let Some(pod) = &clock.about.pod
    {
        unheard = vec![
            format!("only {node} can say that {} has stopped", pod.name),
            format!("only {node} can confirm"),
        ];
        canvas.lit_subject("unheard", Tone::Bad);
    }
    let beside = machine::draw_uplink(canvas, gap, machine, &text::borrowed(&unheard));
    let left = beside.x.min(canvas.page.right() - button_width(Handle::CutCable));
    if area.x < canvas.page.cx() {
        draw_button(canvas, Handle::CutCable, left, gap.cy());
    }
}

/// The button stands where the plug would be, and the cord hangs short of it once it is pulled.
fn draw_power_cord(canvas: &mut Canvas, area: Rect, machine: &Machine) {
    let drop = GAP_FOR_BUTTON - BUTTON_HEIGHT / 2.0;
    let reach = if machine.condition == Condition::PoweredOff { 0.0 } else { CORD_REACH };
    let cord = rect(area.x + CORD_INDENT, area.bottom(), reach, drop);
    canvas.part(&["power cord"]);
    canvas.shape(Form::Hook, cord, Tone::Soft.with(Paint::STROKE.heavy()));
    draw_button(canvas, Handle::PullPlug, cord.x + CORD_REACH, cord.bottom());
}

fn draw_cable(
    canvas: &mut Canvas,
    area: Rect,
    disk: Rect,
    machine: &Machine,
    pods: &[PlacedPod],
    volume: &PersistentVolume,
) {
    let cluster = canvas.cluster;
    let node = machine.name;
    let path = if area.x < disk.x {
        Rect::horizontal(disk.cy(), area.right(), disk.x)
    } else {
        Rect::horizontal(disk.cy(), area.x, disk.right())
    };
    let users: Vec<_> =
        pods.iter().filter(|placed| cluster.uses(placed.pod, &volume.name)).collect();
    let has_running_pod = users.iter().any(|placed| placed.is_running);
    let attachment = cluster.attachments.get_in(&volume.name, &node);
    let can_write = report::can_write(cluster, node, volume);
    canvas.part(&["wire", &volume.name, &node, "0"]);

    if attachment.is_some() || (can_write && !users.is_empty()) {
        let grip = attachment.map_or(1.0, |attachment| holding::grip(canvas, attachment));
        let cable = path.with_width(path.w * grip);
        let is_writing = has_running_pod && can_write;
        let wire = if is_writing { Paint::WIRE.faint() } else { Paint::WIRE };
        canvas.shape(Form::Straight, cable, Tone::Disk.with(wire));
        if is_writing {
            canvas.shape(Form::Straight, cable, Tone::Pod.with(Paint::WRITES));
        }
        let width = canvas.length(PLUG_WIDTH);
        let centre = cable.right() - (width / 2.0).min(cable.w.abs()).copysign(path.w);
        let plug = Rect::around(centre, cable.y, width, disk.h * PLUG_HEIGHT_SHARE);
        canvas.rounded(plug, PLUG_RADIUS, Tone::Disk.with(Paint::SOLID));
    } else if has_running_pod {
        let stub = path.with_width(path.w * TORN_SHARE);
        canvas.shape(Form::Straight, stub, Tone::Bad.with(Paint::WIRE));
        let centre = stub.right() + TORN_CROSS_SIZE.copysign(path.w);
        Mark::Cross.draw(canvas, Rect::square_around(centre, stub.y, TORN_CROSS_SIZE));
    } else if !users.is_empty() {
        draw_wait(canvas, path, disk, volume);
    }
}

fn draw_wait(canvas: &mut Canvas, mut path: Rect, disk: Rect, volume: &PersistentVolume) {
    let is_elsewhere = !canvas.cluster.attachments.within(&volume.name).is_empty();
    if is_elsewhere && !volume.multi_attach {
        let gap = canvas.length(BARRIER_GAP) + BARRIER_WIDTH / 2.0;
        path.w -= gap.copysign(path.w);
        let barrier =
            Rect::around(path.right(), path.y, BARRIER_WIDTH, disk.h * BARRIER_HEIGHT_SHARE);
        canvas.rounded(barrier, BARRIER_WIDTH / 2.0, Tone::Bad.with(Paint::SOLID));
        path.w -= BARRIER_WIDTH.copysign(path.w);
    }
    canvas.shape(Form::Straight, path, Look::WAITS_FOR);
}
