//! A Node's slots: one by one where they fit, and otherwise as a counted bar.

use model::cluster::Name;
use model::sim::{Key, Wait};
use report::Object;

use super::{NodeView, seating};
use crate::parts::Line;
use crate::{Canvas, Count, Form, Rect, Tone, clock, disks, pods, rect, text};

pub const CEILING_WIDTH: f32 = 36.0;
const MOST_CELLS: usize = 32;
const GAP: f32 = 3.0;
const SMALLEST: f32 = 17.0;

/// A Node's ceiling as a token, which travels from the machine to the scheduler.
pub fn ceiling(c: &mut Canvas, place: Rect, node: &str, limit: u32) {
    let token = Rect::around(place.cx(), place.cy(), CEILING_WIDTH, 19.0);
    c.part(&["ceiling", node]).subject("ceiling", Tone::Disk, &[]).in_front().stay_lit();
    c.rounded(token, 10.0, Tone::Disk, "solid");
    c.text(token.cx(), token.cy(), &limit.to_string(), Tone::Disk, "title mid inverse");
}

/// What the title says of the slots.
pub(super) fn heading(c: &mut Canvas, title: &mut Line, view: &NodeView, count: Count) {
    let (held, limit) = (view.slots.held(), view.slots.limit);
    c.part(&["count", view.name]).subject("slots", Tone::Disk, &[]).stay_lit();
    match (count, limit) {
        (Count::OnMachine, Some(limit)) if title.0.w >= CEILING_WIDTH => {
            if title.0.w >= CEILING_WIDTH + 40.0 {
                title.put(c, &[if limit == 1 { "slot" } else { "slots" }], Tone::Ink, "bold end");
            }
            ceiling(c, title.take_right(CEILING_WIDTH), view.name, limit);
        }
        _ => {
            let is_waited_for = view.slots.exceeded();
            let tone = match limit {
                Some(limit) if held > limit => Tone::Bad,
                _ if is_waited_for => Tone::Wait,
                _ => Tone::Ink,
            };
            let is_full = is_waited_for && Some(held) >= limit;
            let limit = limit.map_or("∞".into(), |limit| limit.to_string());
            let plain = format!("{held} / {limit} slots");
            let long = if is_full { format!("full: {plain}") } else { plain.clone() };
            let wordings = [&*long, &plain, &format!("{held}/{limit}")];
            title.put(c, &wordings, tone, "bold end");
        }
    }
}

pub(super) fn draw(c: &mut Canvas, area: Rect, view: &NodeView, numbered: bool) {
    c.part(&["slots"]).subject("slots", Tone::Disk, &[]);
    let sum = view.slots;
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
                    number: numbered.then_some(number),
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
    /// Its place in the filter's count, where that is shown.
    number: Option<usize>,
    count: usize,
    /// Beyond the ceiling.
    over: bool,
}

fn cell(c: &mut Canvas, area: Rect, view: &NodeView, slot: &Slot) {
    let (cluster, node) = (&c.state.cluster, view.name);
    let pod = slot.volume.and_then(|volume| seating::user(cluster, volume, node));
    let leftover = slot.volume.is_some() && pod.is_none();
    let groups = [node, "slots", "volumes", pod.map_or("leftover", |pod| &pod.name)];
    let groups = &groups[..if slot.volume.is_some() { 4 } else { 2 }];
    let followed = pod.is_some_and(|pod| pods::is_followed(c, pod));
    let (tone, style) = match slot.volume {
        _ if leftover => (Tone::Wait, "tint"),
        Some(_) if slot.over || pod.is_some_and(|pod| pod.terminating) => {
            (Tone::Bad, "plain toned")
        }
        Some(_) if followed => (Tone::Pod, "plain toned"),
        Some(_) => (Tone::Soft, "plain"),
        None => (Tone::Soft, "plain vacant dashed"),
    };
    let name = match pod {
        Some(pod) if c.names(&pod.name) => &pod.name,
        _ if leftover => "leftover",
        _ => "",
    };
    let lag = (slot.index + 1) as f32 / slot.count as f32;
    c.part(&["slot", node, &slot.index.to_string()]).subject(name, tone, groups);
    c.card(area, 7.0, tone, style);
    let roomy = area.h >= 36.0;
    let size =
        if roomy { (area.w * 0.56).min(area.h * 0.38) } else { (area.w * 0.6).min(area.h * 0.56) };
    let socket = Rect::around(area.cx(), area.bottom() - area.h * 0.13, size * 1.3, area.h * 0.1);
    let plugged = if slot.volume.is_some() { (Tone::Disk, "solid") } else { (Tone::Soft, "track") };
    c.rounded(socket, 2.0, plugged.0, plugged.1);
    let Some(volume) = slot.volume else { return };

    let attachment = cluster.attachments.get_in(volume, node);
    let unneeded = f32::from(u8::from(!c.trace.config.attach_required));
    let grip = attachment.map_or(unneeded, |attachment| clock::grip(c, attachment));
    let steady = attachment.map_or(!c.trace.config.attach_required, |a| a.attached && !a.detaching);
    // A disk sinks into its socket as it is attached, and rises out as it is detached.
    let bottom = socket.y + 1.0 - (1.0 - grip) * area.h * 0.07;
    let disk = rect(area.cx() - size / 2.0, bottom - size, size, size);
    let upper = Rect::around(area.cx(), area.y + area.h * 0.22, size * 0.72, size * 0.82);
    let (tone, style) = if steady { (Tone::Disk, "tint") } else { (Tone::Wait, "tint dashed") };
    disks::part(c, volume, node).subject("volumes", Tone::Disk, groups).in_front();
    c.shape(Form::Cylinder, disk, tone, style);
    let number = slot.number.map(|number| number.to_string());
    if let Some(number) = number.filter(|it| size >= 17.0 && text::width(it, "bold") <= size) {
        c.part(&["number", volume]).in_front();
        c.text(disk.cx(), disk.y + size * 0.62, &number, Tone::Ink, "bold mid").lag = lag;
    }
    match pod {
        Some(pod) if roomy => {
            let stem = rect(area.cx(), upper.bottom(), 0.0, disk.y - upper.bottom());
            c.part(&["stem", node, volume]).detail(groups);
            c.shape(Form::Link, stem, tone, "stroke thin");
            // A Pod with several disks stands over the first.
            if !c.shown.contains(&pod.uid) {
                pods::icon(c, pod, upper, area, groups);
            }
        }
        Some(pod) => {
            c.subject(&pod.name, pods::look(pod).0, &[]);
        }
        None => {
            c.target(Object::Volume(*volume), area);
            if roomy {
                leftover_clock(c, upper, volume, area.w);
            }
        }
    }
}

fn leftover_clock(c: &mut Canvas, area: Rect, volume: &str, room: f32) {
    let running = |wait| c.trace.running(wait, Key::Volume(volume), c.moment);
    let clock = running(Wait::Detach).or(running(Wait::ForceDetach));
    let Some((_, left)) = clock.and_then(|clock| clock::left(clock, c.moment.time)) else {
        return;
    };
    c.part(&["leftover clock", volume]).detail(&["leftover", "slots"]);
    let seconds = left.as_seconds();
    let wordings =
        [format!("{seconds} s left"), format!("{seconds} s"), format!("{}m", seconds / 60)];
    if let Some(words) = text::first_that_fits(&text::borrowed(&wordings), "bold", room - 2.0) {
        c.text(area.cx(), area.cy(), words, Tone::Wait, "bold mid");
    }
}

fn bar(c: &mut Canvas, area: Rect, view: &NodeView) {
    let (sum, node) = (view.slots, view.name);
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
}
