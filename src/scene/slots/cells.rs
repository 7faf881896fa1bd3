//! A Node's slots: one by one where they fit, and otherwise as a counted bar.

use super::node::NodeView;
use super::seating;
use crate::cluster::Name;
use crate::report::Object;
use crate::scene::{Canvas, Form, Rect, Tone, clock, parts, rect, text};
use crate::sim::{Key, Wait};

const MOST_CELLS: usize = 32;
const GAP: f32 = 3.0;
const SMALLEST: f32 = 17.0;

pub fn draw(c: &mut Canvas, area: Rect, view: &NodeView) {
    c.part(&["slots"]).subject("slots", Tone::Disk, &[]);
    let sum = view.sum.unwrap_or_default();
    let limit = sum.limit.map(|limit| limit as usize);
    let many = limit.unwrap_or(0).max(sum.held() as usize) > MOST_CELLS;
    let seats = if many { Vec::new() } else { seating::seats(c.trace, c.moment, view.name) };
    let count = seats.len().max(limit.unwrap_or(0));
    // The grid whose cells come out largest, at about three wide to four high.
    let size = |columns: &usize| {
        let cell = area.cell(0, count, *columns, GAP);
        cell.w.min(cell.h * 0.8).min(58.0) as i32
    };
    let columns = (1..=count)
        .rev()
        .max_by_key(|columns| size(columns) * 2 + i32::from(count.is_multiple_of(*columns)));
    match columns {
        Some(columns) if !many && size(&columns) as f32 >= SMALLEST => {
            let rows = count.div_ceil(columns) as f32;
            let (w, h) = (area.w.min(columns as f32 * 76.0), area.h.min(rows * 92.0));
            let grid = Rect::around(area.cx(), area.cy(), w, h);
            let mut number = 0;
            for index in 0..count {
                let volume = seats.get(index).and_then(Option::as_ref);
                number += usize::from(volume.is_some());
                let slot = Slot {
                    index,
                    volume,
                    number,
                    count,
                    over: limit.is_some_and(|limit| index >= limit),
                };
                cell(c, grid.cell(index, count, columns, GAP), view, &slot);
            }
        }
        _ => bar(c, area, view),
    }
}

struct Slot<'a> {
    index: usize,
    volume: Option<&'a Name>,
    /// Its place in the filter's count.
    number: usize,
    count: usize,
    /// Beyond the ceiling.
    over: bool,
}

fn cell(c: &mut Canvas, area: Rect, view: &NodeView, slot: &Slot) {
    let (cluster, node) = (&c.state.cluster, &**view.name);
    let pod = slot.volume.and_then(|volume| seating::user(cluster, volume, node));
    let leftover = slot.volume.is_some() && pod.is_none();
    let groups = [node, "slots", "volumes", pod.map_or("leftover", |pod| &pod.name)];
    let groups = &groups[..if slot.volume.is_some() { 4 } else { 2 }];
    let followed = pod.is_some_and(|pod| view.follows(pod));
    let (tone, style) = match slot.volume {
        _ if leftover => (Tone::Wait, "tint"),
        Some(_) if slot.over => (Tone::Bad, "plain toned"),
        Some(_) if followed => (Tone::Pod, "plain toned"),
        Some(_) => (Tone::Soft, "plain"),
        None => (Tone::Soft, "plain vacant dashed"),
    };
    let lag = (slot.index + 1) as f32 / slot.count as f32;
    c.part(&["slot", node, &slot.index.to_string()]).subject(
        if leftover { "leftover" } else { "" },
        tone,
        groups,
    );
    c.card(area, 7.0, tone, style);
    let Some(volume) = slot.volume else { return };
    c.target(pod.map_or(Object::Volume(*volume), |pod| Object::Pod(pod.name)), area);

    let roomy = area.h >= 42.0;
    let size =
        if roomy { (area.w * 0.56).min(area.h * 0.4) } else { (area.w * 0.62).min(area.h * 0.66) };
    let disk =
        Rect::around(area.cx(), area.y + area.h * if roomy { 0.7 } else { 0.5 }, size, size * 1.05);
    let upper = Rect::around(area.cx(), area.y + area.h * 0.25, size * 0.7, size * 0.8);
    let attachment = cluster.attachments.get_in(volume, node);
    let steady = attachment.map_or(!c.trace.config.attach_required, |a| a.attached && !a.detaching);
    let (tone, style) = if steady { (Tone::Disk, "tint") } else { (Tone::Wait, "tint dashed") };
    parts::volume_part(c, volume, node).subject("volumes", Tone::Disk, groups).in_front();
    c.shape(Form::Cylinder, disk, tone, style);
    if !roomy {
        if let Some(pod) = pod {
            c.subject(&pod.name, parts::pod_look(pod).0, &[]);
        }
    } else if view.numbered {
        c.part(&["number", volume])
            .text(upper.cx(), upper.cy(), &slot.number.to_string(), Tone::Ink, "title mid")
            .lag = lag;
    } else if let Some(pod) = pod {
        let stem = rect(area.cx(), upper.bottom(), 0.0, disk.y - upper.bottom());
        c.part(&["stem", node, volume]).detail(groups).shape(Form::Link, stem, tone, "stroke thin");
        if cluster.volumes_of(pod).first().is_some_and(|first| first.name == *volume) {
            parts::pod_icon(c, pod, upper, groups);
        }
    } else {
        leftover_clock(c, upper, volume, area.w);
    }
}

fn leftover_clock(c: &mut Canvas, area: Rect, volume: &str, room: f32) {
    let running = |wait| c.trace.running(wait, Key::Volume(volume), c.moment);
    let clock = running(Wait::Detach).or(running(Wait::ForceDetach));
    let Some((share, left)) = clock.and_then(|clock| clock::left(clock, c.moment.time)) else {
        return;
    };
    c.part(&["leftover clock", volume]).detail(&["leftover", "slots"]);
    let seconds = left.as_seconds();
    if area.h >= 20.0 && seconds < 100 {
        clock::ring(
            c,
            Rect::around(area.cx(), area.cy() - 1.0, 24.0, 24.0),
            share,
            Tone::Wait,
            "stroke flat",
        );
        c.text(area.cx(), area.cy() - 1.0, &seconds.to_string(), Tone::Wait, "bold mid");
    } else {
        let wordings = [format!("{seconds} s"), format!("{seconds}"), format!("{}m", seconds / 60)];
        if let Some(words) = wordings.iter().find(|words| text::width(words, "bold") <= room) {
            c.text(area.cx(), area.cy(), words, Tone::Wait, "bold mid");
        }
    }
}

fn bar(c: &mut Canvas, area: Rect, view: &NodeView) {
    let (sum, node) = (view.sum.unwrap_or_default(), &**view.name);
    let cluster = &c.state.cluster;
    // Older releases don't count a leftover, but it is there all the same.
    let attached =
        cluster.attachments.iter().filter(|attachment| *attachment.node == *node).count();
    let leftover = sum.leftover.max((attached as u32).saturating_sub(sum.used));
    let all = sum.limit.unwrap_or(0).max(sum.used + leftover).max(1) as f32;
    let captioned = area.h >= 42.0;
    let height = if captioned { (area.h - 22.0).min(34.0) } else { area.h.min(18.0) };
    let track =
        Rect::around(area.cx(), area.cy() - if captioned { 10.0 } else { 0.0 }, area.w, height);
    let span = |count: u32| if count == 0 { 0.0 } else { (track.w * count as f32 / all).max(4.0) };
    let used = span(sum.used).min(track.w - span(leftover));

    c.part(&["bar", node]).subject("slots", Tone::Disk, &[node, "volumes"]);
    c.rounded(track, 4.0, Tone::Soft, "plain vacant dashed");
    c.subject("volumes", Tone::Disk, &[node, "slots"]).rounded(
        Rect { w: used, ..track },
        4.0,
        Tone::Disk,
        "tint",
    );
    if captioned {
        let free = sum.limit.map_or("no limit".into(), |limit| {
            format!("{} free", limit.saturating_sub(sum.held()))
        });
        let leaving = if leftover > 0 { format!("{leftover} leaving · ") } else { String::new() };
        let wordings = [
            &format!("{} in use · {leaving}{free}", sum.used)[..],
            &format!("{leaving}{free}"),
            &free,
        ];
        c.label(Rect { y: track.bottom() + 12.0, h: 0.0, ..track }, &wordings, Tone::Soft, "mid");
    }
    if leftover > 0 {
        c.subject("leftover", Tone::Wait, &[node, "slots"]);
        c.card(Rect { x: track.x + used, w: span(leftover), ..track }, 2.0, Tone::Wait, "solid");
    }
    // Only the Pods that the story is about are drawn, at the end of the bar.
    let notable =
        cluster.pods.iter().filter(|pod| pod.is_on(node) && (pod.terminating || view.follows(pod)));
    for (index, pod) in notable.filter(|pod| !pod.spec.claims.is_empty()).take(3).enumerate() {
        let size = (height - 4.0).max(8.0);
        let x = (track.x + used - size).max(track.x + size) - index as f32 * size;
        parts::pod_icon(c, pod, Rect::around(x, track.cy(), size * 0.88, size), &[node]);
    }
}
