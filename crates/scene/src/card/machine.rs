//! A machine as it really is, under the control plane, and the link that carries its heartbeats.

use model::phrases::plural;
use model::sim::{Condition, LocalPod, Machine};

use super::residents::{self, Seat};
use super::{regions, title_height};
use crate::grid::{self, Grid};
use crate::parts::{self, Line};
use crate::{Canvas, Form, Rect, Tone, View, pods, rect};

pub fn draw<'a>(
    c: &mut Canvas,
    card: Rect,
    machine: &'a Machine,
    plane_bottom: f32,
) -> Vec<Seat<'a>> {
    let name = &*machine.name;
    let is_hidden = c.layout.view == View::Doubt && machine.condition != Condition::Up;
    uplink(c, rect(card.x, plane_bottom, card.w, card.y - plane_bottom), machine, is_hidden);

    let (mut title, room) = regions(card);
    let (tone, style) = match machine.condition {
        _ if is_hidden => (Tone::Wait, "sunk toned dashed"),
        Condition::PoweredOff => (Tone::Ink, "night"),
        Condition::Up | Condition::CutOff => (Tone::Soft, "sunk"),
    };
    c.part(&["machine", name]).subject(&format!("{name} machine"), tone, &[]).stay_lit();
    c.card(card, 12.0, tone, style);
    if is_hidden {
        title.node_name(c, name, 0.0, "title");
        let wordings = [
            "Powered off? Or still writing?",
            "Off? Or still writing?",
            "Off? Or writing?",
            "Off or on?",
            "?",
        ];
        c.label(room, &wordings, Tone::Wait, "title mid");
        return Vec::new();
    }
    if machine.condition == Condition::PoweredOff {
        title.node_name(c, name, 0.0, "title lit");
        c.label(
            room,
            &["Powered off: nothing runs", "Powered off", "Off"],
            Tone::Soft,
            "title mid lit",
        );
        return Vec::new();
    }
    title.node_name(c, name, 0.0, "title");
    if title.0.w >= 32.0 {
        let lamp = title.take_right(8.0);
        c.part(&["lamp", name]).rounded(
            Rect::around(lamp.cx(), lamp.cy(), 8.0, 8.0),
            4.0,
            Tone::Disk,
            "solid",
        );
        title.put(c, &["on"], Tone::Soft, "end");
    }

    // A low card lets its hexagon reach up beside the title.
    let room = if title_height(card) < 26.0 {
        Rect { y: room.y - 2.0, h: room.h + 3.0, ..room }
    } else {
        room
    };
    let places = residents::places(room, true, machine.pods.len());
    let chosen =
        parts::best(machine.pods.iter().collect(), places.len(), |it| pods::rank(c, &it.pod));
    if chosen.len() < machine.pods.len() {
        let words = plural((machine.pods.len() - chosen.len()) as u32, "other");
        title.put(c.part(&["others", name]), &[&words], Tone::Soft, "");
    }
    let is_cut_off = machine.condition == Condition::CutOff;
    let seat = |(local, area): (&'a LocalPod, Rect)| {
        let volumes = c.state.cluster.volumes_of(&local.pod);
        let has_disk =
            volumes.iter().any(|it| report::can_write(&c.state.cluster, machine.name, it));
        let (runs, waits) = ((Tone::Pod, "tint"), (Tone::Wait, "tint dashed"));
        let (look, status): (_, &[&str]) = match local.running {
            true if has_disk && is_cut_off => (runs, &["still writing", "writing"]),
            true if has_disk => (runs, &["writing"]),
            true if volumes.is_empty() => (runs, &["running"]),
            true => {
                ((Tone::Bad, "tint"), &["runs, but has lost its disk", "lost its disk", "no disk"])
            }
            false if has_disk || volumes.is_empty() => (waits, &["starting"]),
            false => (waits, &["waits for the disk", "waits for disk", "waits"]),
        };
        residents::seat(c, area, (&local.pod, machine), (look, status), false)
    };
    chosen.into_iter().zip(places).map(seat).collect()
}

/// `gap` lies between the control plane and the machine.
fn uplink(c: &mut Canvas, gap: Rect, machine: &Machine, is_hidden: bool) {
    let name = &*machine.name;
    let x = gap.x + (gap.w * 0.2).min(if gap.w < 200.0 { 18.0 } else { 56.0 });
    // Drawn upwards, which is the way that heartbeats go.
    let rising = |from: f32, to: f32| rect(x, from, 0.0, to - from);
    let whole = rising(gap.bottom(), gap.y);
    let (tone, wordings): (_, &[&str]) = match machine.condition {
        Condition::Up => (Tone::Disk, &["heartbeats"]),
        _ if is_hidden => (Tone::Wait, &["no heartbeats", "silence"]),
        Condition::PoweredOff => (Tone::Soft, &["no heartbeats", "silence"]),
        Condition::CutOff => (Tone::Bad, &["network cut", "cut"]),
    };
    c.part(&["uplink", name]).subject(&format!("{name} heartbeat"), tone, &[]).stay_lit();
    if machine.condition == Condition::CutOff && !is_hidden {
        let cut = Rect::around(x, gap.y + gap.h * 0.42, 12.0, 12.0);
        c.shape(Form::Link, rising(gap.bottom(), cut.bottom() + 3.0), Tone::Soft, "rail");
        c.shape(Form::Link, rising(gap.bottom() - 3.0, cut.bottom() + 3.0), Tone::Disk, "beats");
        c.shape(Form::Link, rising(cut.y - 3.0, gap.y), Tone::Soft, "rail");
        c.shape(Form::Cross, cut, Tone::Bad, "stroke heavy");
    } else {
        c.shape(Form::Link, whole, Tone::Soft, if is_hidden { "rail dashed" } else { "rail" });
        if machine.condition == Condition::Up {
            c.shape(Form::Link, rising(gap.bottom() - 3.0, gap.y + 3.0), Tone::Disk, "beats");
        }
    }
    let mut line = Line(rect(x + 13.0, gap.y, gap.right() - x - 13.0, gap.h * 0.9));
    let is_plain = machine.condition == Condition::Up && !c.is_named();
    line.put(
        c,
        wordings,
        if is_plain { Tone::Soft } else { tone },
        if is_plain { "" } else { "bold" },
    );
}

/// Says what the lower half is, where there is room between two machines.
pub fn caption(c: &mut Canvas, grid: &Grid, plane_bottom: f32) {
    if let Some(cell) = grid.cells.first().filter(|_| grid::has_middle(c)) {
        let (x, middle) = (c.page.cx(), (plane_bottom + cell.area.y) / 2.0 - 2.0);
        c.part(&["reality"]).text(x, middle, "what is really happening ↓", Tone::Soft, "mid");
    }
}
