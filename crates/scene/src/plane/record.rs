//! A Node object: what the control plane believes of a machine, from its last report.

use model::cluster::{Effect, Node, Pod};
use model::sim::{Condition, Machine};
use report::Object;

use crate::parts::{self, Chip, Line};
use crate::pods::{self, SLIM};
use crate::{Canvas, Form, Rect, Tone, card, rect, text};

enum Row<'a> {
    /// For a title with no room for it.
    Status(Chip),
    Pod(&'a Pod),
    Taints(&'a Node),
    DiskInUse,
    Heard,
}

/// `card` is the machine's, under it.
pub fn draw(c: &mut Canvas, area: Rect, machine: &Machine, card: Rect) {
    let (cluster, name) = (&c.state.cluster, &*machine.name);
    let node = cluster.nodes.get(name).map(|node| &**node);
    let status = card::node_trouble(node).unwrap_or(Chip::new("Ready", Tone::Disk));
    let (tone, style) = match node {
        Some(node) if node.ready => (Tone::Soft, "plain"),
        Some(_) => (Tone::Bad, "plain toned"),
        None => (Tone::Soft, "stroke thin dashed"),
    };
    c.part(&["record", name]).subject(name, tone, &[]).stay_lit();
    c.card(area, 10.0, tone, style);
    c.target(Object::Node(machine.name), area.union(card));
    let inner = area.inset(if area.w < 200.0 { 6.0 } else { 12.0 }, 0.0);
    let mut title = Line(Rect { h: if area.h < 80.0 { 25.0 } else { 33.0 }, ..inner });
    title.node_name(c, name, 0.0, "title");
    c.part(&["status", name]).subject(&format!("{name} status"), status.tone, &[]).stay_lit();
    let is_told = title.chip(c, std::slice::from_ref(&status));

    let own: Vec<_> = cluster.pods.iter().map(|pod| &**pod).filter(|pod| pod.is_on(name)).collect();
    let is_silent = machine.condition != Condition::Up;
    let holds_disk = is_silent
        && cluster.attachments.iter().any(|it| {
            *it.node == *name && !it.detaching && machine.volumes_in_use.contains(&it.volume)
        });
    let mut rows: Vec<_> = (!is_told).then_some(Row::Status(status)).into_iter().collect();
    rows.extend(own.iter().map(|pod| Row::Pod(pod)));
    rows.extend(holds_disk.then_some(Row::DiskInUse));
    rows.extend(
        node.filter(|node| !c.layout.untimed && evicting(node).next().is_some()).map(Row::Taints),
    );
    rows.extend(node.map(|_| Row::Heard));

    let room = area.bottom() - title.0.bottom() - 2.0;
    let most = (room / 15.5).min(3.0) as usize;
    let rows = parts::best(rows, most, |row| match row {
        Row::Pod(pod) if c.names(&pod.name) => 0,
        Row::Taints(node) if evicting(node).any(|key| c.names(key)) => 0,
        Row::Status(_) => 1,
        Row::Pod(pod) => 2 + pods::rank(c, pod) as u8,
        Row::DiskInUse => 7,
        Row::Taints(_) => 8,
        Row::Heard => 9,
    });
    let step = (room / most as f32).min(21.0);
    for (index, row) in rows.into_iter().enumerate() {
        let top = title.0.bottom() - 1.0 + index as f32 * step;
        draw_row(c, Line(rect(inner.x, top, inner.w, step)), row, machine);
    }
    pods::count(c, &mut title, name, &own, "more");
}

/// The keys of the taints that evict, the newest first.
fn evicting(node: &Node) -> impl Iterator<Item = &str> {
    let taints = node.taints.iter().rev().filter(|taint| taint.effect == Effect::NoExecute);
    taints.map(|taint| taint.short_key())
}

fn draw_row(c: &mut Canvas, mut line: Line, row: Row, machine: &Machine) {
    let (name, whole) = (&*machine.name, line.0);
    let icon = Rect::around(whole.x + 7.0, whole.cy(), 14.0 * SLIM, 14.0);
    match row {
        Row::Status(chip) => {
            line.put(c.part(&["status words", name]), &[&chip.words], chip.tone, "bold");
        }
        Row::Pod(pod) => {
            line.take_left(12.0);
            pods::icon(c, pod, icon, whole, &[]);
            line.name(c, &pod.name, 60.0, "bold");
            line.put(c, &text::borrowed(&pods::status(c, pod)), pods::look(pod).0, "");
        }
        Row::Taints(node) => {
            let mut keys: Vec<_> = evicting(node).collect();
            keys.sort_by_key(|key| !c.names(key));
            let all = format!("tainted {}", keys.join(", "));
            let first = format!("tainted {}", keys[0]);
            c.part(&["taints", name]).known_as(&keys, Tone::Bad, &[]).stay_lit();
            line.put(c, &[&all, &first, keys[0], "tainted"], Tone::Bad, "bold");
        }
        Row::DiskInUse => {
            line.take_left(12.0);
            c.part(&["in use", name]).shape(
                Form::Cylinder,
                icon.inset(0.0, 0.5),
                Tone::Disk,
                "tint",
            );
            let wordings = ["disk in use, by its last report", "disk reported in use", "in use"];
            line.put(c, &wordings, Tone::Disk, "");
        }
        Row::Heard if machine.condition == Condition::Up => {
            line.put(c.part(&["heard", name]), &["heartbeats arrive", "heard"], Tone::Soft, "");
        }
        Row::Heard => {
            let silence = c.moment.time - machine.last_heartbeat;
            let wordings =
                [&format!("no heartbeat for {silence}")[..], &format!("silent {silence}")];
            line.put(c.part(&["heard", name]), &wordings, Tone::Soft, "");
        }
    }
}
