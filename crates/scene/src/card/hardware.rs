//! Two strips on one scale: what the machine really has, and what the scheduler believes.

use model::sim::{Key, Wait};

use super::NodeView;
use crate::parts::Line;
use crate::pods::Look;
use crate::{Canvas, Form, Rect, Tone, clock, pods, rect};

const FREE: Look = (Tone::Soft, "plain vacant");
/// Narrower slots than this merge into a bar.
const NARROWEST: f32 = 5.0;

pub(super) fn draw(
    c: &mut Canvas,
    area: Rect,
    title: &mut Line,
    view: &NodeView,
    show_believed: bool,
) {
    let (state, node, machine) = (c.state, view.name, view.machine);
    let Some(hardware) = machine.kind.hardware else { return };
    let capacity = hardware.capacity(machine.interfaces);
    let reserved = hardware.attachments - capacity;
    let own = || state.cluster.attachments.iter().filter(|attachment| *attachment.node == *node);
    let attached = own().filter(|attachment| attachment.attached).count() as u32;
    let refused = own().filter(|a| a.attach_error.is_some() && !a.detaching).count() as u32;
    let coming = own().filter(|a| !a.attached && a.attach_error.is_none()).count() as u32;
    let coming = coming.min(capacity.saturating_sub(attached));
    let sum = view.slots;
    let believed = sum.limit.unwrap_or(0);
    // There is always room for one that is refused, so the first moves nothing.
    let upper_slots = capacity.max(attached) + refused.max(1);
    let unit = area.w / (reserved + upper_slots.max(believed.max(sum.held()) + 1)) as f32;
    let [upper, lower] = [0, 1].map(|row| area.cell(row, 2, 1, 2.0));

    let subject = format!("{node} machine");
    let words = format!(
        "The machine really has {} attachments, {capacity} of them for volumes",
        hardware.attachments
    );
    let mut strip = Strip::start(
        c,
        upper,
        unit,
        0,
        &subject,
        &[&words, &format!("The machine takes {capacity} volumes")],
        node,
    );
    strip.run(c, "own", hardware.own_disks, (Tone::Soft, "solid"));
    strip.run(c, "interfaces", reserved - hardware.own_disks, (Tone::Pod, "solid"));
    strip.run(c, "attached", attached, (Tone::Disk, "tint"));
    strip.run(c, "coming", coming, (Tone::Wait, "tint"));
    strip.run(c, "free", capacity.saturating_sub(attached + coming), FREE);
    strip.run(c, "refused", refused, (Tone::Bad, "solid"));
    if refused > 0 {
        refusals(c, title, node);
    }

    if show_believed {
        let words = format!("The scheduler believes {believed}");
        let mut strip =
            Strip::start(c, lower, unit, reserved, &format!("{node} belief"), &[&words], node);
        let (held, real) = (sum.held(), believed.min(capacity));
        strip.run(c, "held", held.min(capacity), (Tone::Disk, "tint"));
        strip.run(c, "overbooked", held.saturating_sub(capacity), (Tone::Wait, "tint"));
        strip.run(c, "free", real.saturating_sub(held), FREE);
        strip.run(
            c,
            "imagined",
            believed.saturating_sub(held.max(real)),
            (Tone::Bad, if unit > 12.0 { "plain toned thin dashed" } else { "tint thin" }),
        );
        let edge = rect(
            area.x + hardware.attachments as f32 * unit - 0.75,
            upper.y + LABEL,
            0.0,
            lower.bottom() - upper.y - LABEL + 3.0,
        );
        c.part(&["edge", node]).detail(&[node, &subject]).shape(
            Form::Link,
            edge,
            Tone::Ink,
            "stroke thin",
        );
    }
    // There are few Pods here, so each has room for its name.
    view.pods.iter().for_each(|pod| pods::named(c, title, pod));
}

/// How often the attach has failed, and when it is tried again.
fn refusals(c: &mut Canvas, title: &mut Line, node: &str) {
    let own = c.state.cluster.attachments.iter().filter(|attachment| *attachment.node == *node);
    let failures = own
        .filter_map(|attachment| attachment.attach_error)
        .map(|error| error.failures)
        .max()
        .unwrap_or(0);
    let retry = c
        .trace
        .running(Wait::AttachRetry, Key::Node(node), c.moment)
        .and_then(|clock| clock::left(clock, c.moment.time));
    let short = format!("failed {failures}×");
    let long = retry.map_or(short.clone(), |(_, left)| format!("{short} · retry in {left}"));
    title.put(c.part(&["refusals", node]), &[&long, &short], Tone::Bad, "bold end");
}

const LABEL: f32 = 15.0;

struct Strip<'a> {
    /// Where the next slot goes.
    next: Rect,
    filled: u32,
    subject: String,
    node: &'a str,
}

impl<'a> Strip<'a> {
    fn start(
        c: &mut Canvas,
        area: Rect,
        unit: f32,
        skip: u32,
        subject: &str,
        label: &[&str],
        node: &'a str,
    ) -> Self {
        c.part(&[subject]).subject(subject, Tone::Ink, &[node]);
        c.label(
            Rect { h: LABEL, ..area },
            label,
            Tone::Ink,
            if c.is_named() { "bold" } else { "" },
        );
        Self {
            next: rect(area.x + skip as f32 * unit, area.y + LABEL, unit, area.h - LABEL),
            filled: 0,
            subject: subject.into(),
            node,
        }
    }

    fn run(&mut self, c: &mut Canvas, name: &str, count: u32, (tone, style): Look) {
        if count == 0 {
            return;
        }
        let (slots, width) = if self.next.w < NARROWEST {
            (1, self.next.w * count as f32)
        } else {
            (count, self.next.w)
        };
        let is_volume = style == "tint" || (tone, style) == (Tone::Bad, "solid");
        let form =
            if is_volume && slots == count && width >= 15.0 { Form::Cylinder } else { Form::Box };
        // A slot stays in its place and changes its look, where a bar slides.
        let (key, first) = if slots == count { ("slots", self.filled) } else { (name, 0) };
        c.part(&[&self.subject, key]).subject(name, tone, &[self.node, &self.subject]).skip(first);
        for index in 0..slots {
            let slot = c.shape(
                form,
                Rect { w: width - (width / 5.0).clamp(1.0, 3.0), ..self.next },
                tone,
                style,
            );
            (slot.amount, slot.lag) = (3.0, index as f32 / slots as f32);
            self.next.x += width;
        }
        self.filled += count;
    }
}
