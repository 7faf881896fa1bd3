//! How much of a Node's CPU and memory its Pods request.

use model::cluster::{CPU, MEMORY};
use report::percent;

use super::NodeView;
use crate::parts::{Line, gauge};
use crate::{Canvas, Card, Rect, Tone, pods};

fn shares(c: &Canvas, view: &NodeView) -> [i64; 2] {
    let share = |resource| view.node.map_or(0, |node| percent(&c.state.cluster, node, resource));
    [CPU, MEMORY].map(share)
}

fn bars(c: &mut Canvas, area: Rect, view: &NodeView) {
    let [cpu, memory] = shares(c, view);
    c.part(&["gauges", view.name]).subject("gauges", Tone::Ink, &[]);
    let columns = if area.h < 30.0 { 2 } else { 1 };
    let [first, second] =
        [0, 1].map(|index| area.cell(index, 2, columns, 10.0 * (columns - 1) as f32));
    if first.w < 100.0 {
        return gauge(c, area, &["CPU"], cpu);
    }
    gauge(c, first, &["CPU"], cpu);
    gauge(c, second, &["Memory", "Mem"], memory);
}

/// The whole body, with the Pods in a row over it where there is room.
pub fn dashboard(c: &mut Canvas, room: Rect, title: &mut Line, view: &NodeView) {
    if view.node.is_some_and(|node| node.ready) && title.0.w > 150.0 {
        title.put(c.part(&["ready", view.name]), &["Ready"], Tone::Disk, "bold end");
    }
    if room.h < 56.0 {
        return bars(c, room, view);
    }
    let crowd = Rect { h: (room.h * 0.34).min(40.0), ..room };
    pods::crowd(c, &mut Line(crowd), view.name, view.pods.clone());
    let below = Rect { y: crowd.bottom(), h: room.h - crowd.h, ..room };
    bars(c, Rect::around(below.cx(), below.cy(), below.w, below.h.min(96.0)), view);
}

/// Takes the foot of a tall card. Returns whether there was room.
pub fn at_foot(c: &mut Canvas, room: &mut Rect, view: &NodeView) -> bool {
    let is_tall = room.h >= 140.0;
    if is_tall {
        bars(c, Rect { y: room.bottom() - 34.0, h: 36.0, ..*room }, view);
        room.h -= 40.0;
    }
    is_tall
}

/// How full the Node is, in what is left of its title.
pub fn in_brief(c: &mut Canvas, title: &mut Line, view: &NodeView) {
    let [cpu, memory] = shares(c, view);
    let has_disks = c.layout.card == Card::Pods && !c.state.cluster.volumes.is_empty();
    let more = match view.slots.limit.filter(|_| has_disks) {
        Some(limit) => format!("{} / {limit} slots", view.slots.held()),
        None => format!("mem {memory}%"),
    };
    c.part(&["gauges", view.name]).subject("gauges", Tone::Ink, &[view.name]);
    let (tone, style) = if c.is_named() { (Tone::Ink, "bold") } else { (Tone::Soft, "") };
    title.put(c, &[&format!("CPU {cpu}% · {more}"), &format!("CPU {cpu}%")], tone, style);
}
