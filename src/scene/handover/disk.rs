//! The disk, under the Node that has it, with a link to each Node that has it or wants it.

use crate::cluster::{Name, VolumeAttachment};
use crate::report::Object;
use crate::scene::{Canvas, Form, Rect, Tone, clock, rect};
use crate::sim::{Key, Wait, What};

/// Returns the middle of the disk.
pub fn draw(c: &mut Canvas, lane: Rect, cards: &[(&Name, Rect)], volume: &Name) -> f32 {
    let cluster = &c.state.cluster;
    let attachments = cluster.attachments.within(volume);
    let card_of = |node: &Name| cards.iter().find(|(name, _)| *name == node).map(|(_, card)| *card);
    // On a phone the disk keeps to the outer side, to leave room for its words.
    let outward = if c.narrow { 0.55 } else { 0.0 };
    let home = |card: Rect| card.cx() + (card.cx() - lane.cx()) * outward;
    let pull = |a: &VolumeAttachment| {
        card_of(&a.node).map_or(0.0, |card| (home(card) - lane.cx()) * grip(c, a))
    };
    let grips: f32 = attachments.iter().map(|attachment| grip(c, attachment)).sum();
    let x = lane.cx()
        + attachments.iter().map(|attachment| pull(attachment)).sum::<f32>() / grips.max(1.0);
    let size = if c.narrow { 40.0 } else { 48.0 };
    let disk = rect(x - size / 2.0, lane.bottom() - size - 8.0, size, size + 2.0);

    let risk = c.trace.latest(&[What::DataAtRisk], Key::Volume(volume), c.moment.state).is_some();
    for (name, card) in cards {
        let wanted = super::users(cluster, volume, name).next().is_some();
        let (tone, style) = match cluster.attachments.get_in(volume, name) {
            Some(attachment) if attachment.detaching => {
                (if risk { Tone::Bad } else { Tone::Wait }, "stroke dashed")
            }
            Some(attachment) if attachment.attached => (Tone::Disk, "stroke thick"),
            Some(_) => (Tone::Disk, "stroke dashed"),
            None if !wanted => continue,
            None if c.trace.config.attach_required => (Tone::Wait, "stroke dashed"),
            None => (Tone::Disk, "stroke"),
        };
        let (from, to) =
            if card.y < lane.y { (card.bottom(), disk.y) } else { (card.y, disk.bottom()) };
        let start = home(*card);
        c.part(&["link", name]).detail(&["disk", name]).shape(
            Form::Link,
            rect(start, from, x - start, to - from),
            tone,
            style,
        );
    }

    let torn = risk && attachments.iter().any(|attachment| attachment.detaching);
    let tone = if torn { Tone::Bad } else { Tone::Disk };
    c.part(&["disk"]).subject("disk", tone, &[]).in_front();
    c.shape(Form::Cylinder, disk, tone, "tint");
    c.target(Object::Volume(*volume), disk);
    if risk {
        c.text(disk.cx(), disk.cy() + 7.0, "!", Tone::Bad, "title mid");
    }
    let on_right =
        attachments.iter().all(|a| card_of(&a.node).is_none_or(|card| card.cx() <= lane.cx()));
    words(c, disk, lane, volume, on_right, risk);
    x
}

/// How firmly a Node has the disk: rising through an attach, and falling through a detach.
fn grip(c: &Canvas, attachment: &VolumeAttachment) -> f32 {
    let left = |wait| {
        let clock = c.trace.running(wait, Key::Node(&attachment.node), c.moment)?;
        Some(clock::left(clock, c.moment.time)?.0)
    };
    match attachment {
        VolumeAttachment { detaching: true, .. } => left(Wait::Detach).unwrap_or(1.0),
        VolumeAttachment { attached: true, .. } => 1.0,
        _ => 1.0 - left(Wait::Attach).unwrap_or(1.0),
    }
}

fn words(c: &mut Canvas, disk: Rect, lane: Rect, volume: &Name, on_right: bool, risk: bool) {
    let cluster = &c.state.cluster;
    let shared = cluster.volumes.get(volume).is_some_and(|volume| volume.multi_attach);
    let (long, short) = if shared { ("ReadWriteMany", "RWX") } else { ("ReadWriteOnce", "RWO") };
    let state = match cluster.attachments.within(volume) {
        [] if !c.trace.config.attach_required => "needs no attach".into(),
        [] => "detached".into(),
        [one] if one.detaching => format!("leaving {}", one.node),
        [one] if one.attached => format!("attached to {}", one.node),
        [one] => format!("joining {}", one.node),
        many => format!("on {} Nodes", many.len()),
    };
    let mut left = rect(lane.x, disk.cy(), disk.x - 9.0 - lane.x, 0.0);
    let mut right = rect(disk.right() + 9.0, disk.cy(), lane.right() - disk.right() - 9.0, 0.0);
    let crowded = cluster.pods.iter().any(|pod| pod.node_name.is_none());
    if crowded {
        let taken = super::node::queue_card(c, lane, disk.cx());
        if taken.x < disk.x {
            (left.x, left.w) = (taken.right() + 4.0, left.right() - taken.right() - 4.0);
        } else {
            right.w = taken.x - 4.0 - right.x;
        }
    }
    let on_right =
        if crowded || left.w.min(right.w) < 120.0 { right.w >= left.w } else { on_right };
    let (area, styles) = if on_right { (right, ["bold", ""]) } else { (left, ["bold end", "end"]) };
    let line = |index: f32| Rect {
        y: area.y + (index - if risk { 1.0 } else { 0.5 }) * 15.0 + 2.0,
        ..area
    };
    c.part(&["disk words", styles[1]]).detail(&["disk"]);
    c.label(
        line(0.0),
        &[&format!("{volume} · {long}"), &format!("{volume} · {short}"), volume],
        Tone::Ink,
        styles[0],
    );
    c.label(
        line(1.0),
        &[&state, state.split(' ').next().unwrap_or_default()],
        Tone::Soft,
        styles[1],
    );
    if risk {
        c.subject("risk", Tone::Bad, &["disk"]);
        c.label(
            line(2.0),
            &["data at risk: taken from a live writer", "data at risk", "at risk"],
            Tone::Bad,
            styles[0],
        );
    }
}
