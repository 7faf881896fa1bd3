//! One Node's card: its labels, its CPU as requested and as used, its verdict and its points.

use crate::cluster::{CPU, Effect, HOSTNAME, Name, Node, Pod};
use crate::report::Object;
use crate::scene::parts::{self, Chip};
use crate::scene::svg::number;
use crate::scene::{Canvas, Rect, Tone, rect, text};
use crate::scheduler::{MAX_SCORE, Verdict};

pub struct NodeView<'a> {
    pub name: &'a Name,
    pub pod: Option<&'a Pod>,
    pub verdict: Option<&'a Verdict>,
    pub scored: bool,
    pub wins: bool,
}

/// Each plugin in a word or two: as a filter that failed, and as a source of points.
const WORDS: [(&str, &str, &str); 7] = [
    ("NodeUnschedulable", "cordoned", ""),
    ("TaintToleration", "taint", "Taints"),
    ("NodeAffinity", "wrong labels", "Affinity"),
    ("NodeResourcesFit", "too full", "Room"),
    ("NodeResourcesBalancedAllocation", "", "Balance"),
    ("NodeVolumeLimits", "no slot", ""),
    ("VolumeBinding", "wrong zone", ""),
];

fn words(plugin: &'static str) -> (&'static str, &'static str) {
    WORDS.iter().find(|row| row.0 == plugin).map_or((plugin, plugin), |row| (row.1, row.2))
}

pub fn draw(c: &mut Canvas, card: Rect, view: &NodeView) {
    let (name, node) = (&**view.name, c.state.cluster.nodes.get(view.name).map(|node| &**node));
    let inner = card.inset(if card.w > 180.0 { 12.0 } else { 7.0 }, 0.0);
    // A line of the card, by its top and height when wide and when narrow.
    let narrow = c.narrow;
    let line = |wide: (f32, f32), small: (f32, f32)| {
        let (top, h) = if narrow { small } else { wide };
        Rect { y: card.y + top, h, ..inner }
    };
    let title = line((4.0, 30.0), (2.0, 25.0));
    parts::node_card(c, name, node, card, title);
    let taken = text::width(name, "title") + 3.0;
    let mut free = Rect { x: title.x + taken, w: title.w - taken, ..title };
    let scores = view.verdict.filter(|verdict| view.scored && !verdict.scores.is_empty());
    let total = scores.map(|verdict| verdict.total().to_string());
    let total = total.as_deref().map(|total| {
        if view.wins { Chip::verdict(total, true) } else { Chip::new(total, Tone::Ink) }
    });
    if let Some(chip) = parts::node_trouble(node).or(total) {
        c.part(&["total", name]).subject(&format!("{name} total"), chip.tone, &[name, "points"]);
        chip.draw(c, free.right() - chip.width(), free.cy());
        free.w -= chip.width();
    }
    pods(c, free, view);
    let Some(node) = node else { return };
    if let Some(verdict) = scores {
        points(c, line((166.0, 104.0), (28.0, 76.0)), verdict);
        if narrow {
            return;
        }
    }
    labels(c, line((32.0, 18.0), (25.0, 16.0)), node);
    cpu(c, line((56.0, 72.0), (42.0, 36.0)), node, view.pod.filter(|pod| pod.node_name.is_none()));
    if let Some(verdict) = view.verdict {
        filtered(c, line((136.0, 24.0), (81.0, 22.0)), verdict);
    }
}

/// The followed Pod first, so that it always has a place.
fn pods(c: &mut Canvas, room: Rect, view: &NodeView) {
    let followed = view.pod.filter(|pod| pod.is_on(view.name));
    let others = c
        .state
        .cluster
        .pods
        .iter()
        .map(|pod| &**pod)
        .filter(|pod| pod.is_on(view.name) && Some(*pod) != followed);
    for (index, pod) in
        followed.into_iter().chain(others).take((room.w / 16.0) as usize).enumerate()
    {
        let size = if followed == Some(pod) { 19.0 } else { 12.0 };
        let icon = Rect::around(room.x + 8.0 + index as f32 * 16.0, room.cy(), size * 0.88, size);
        parts::pod_icon(c, pod, icon, &[view.name]);
        c.target(Object::Pod(pod.name.clone()), Rect::around(icon.cx(), icon.cy(), 16.0, 28.0));
    }
}

fn labels(c: &mut Canvas, line: Rect, node: &Node) {
    let values =
        node.labels.0.iter().filter(|(key, _)| **key != *HOSTNAME).map(|(_, value)| &**value);
    let labels = values.collect::<Vec<_>>().join(" · ");
    c.part(&["labels", &node.name]).detail(&[&node.name, "constraints"]).label(
        line,
        &[&labels],
        Tone::Soft,
        "",
    );
    if let Some(taint) = node
        .taints
        .iter()
        .find(|taint| taint.effect == Effect::NoSchedule && !taint.key.contains('/'))
    {
        let taken = text::width(&labels, "") + 2.0;
        c.subject("taint", Tone::Wait, &[&node.name]);
        c.label(
            Rect { x: line.x + taken, w: line.w - taken, ..line },
            &[&format!("{} taint", taint.key), "taint"],
            Tone::Wait,
            "bold end",
        );
    }
}

/// Requests and real use, on one scale. A waiting Pod's request is laid after the others.
fn cpu(c: &mut Canvas, area: Rect, node: &Node, incoming: Option<&Pod>) {
    let (cluster, name) = (&c.state.cluster, &*node.name);
    let all = node.allocatable.get(CPU).max(1);
    let requested = parts::total(cluster, node, &|pod| pod.spec.requests.get(CPU));
    let used = parts::total(cluster, node, &|pod| if pod.ready { pod.spec.cpu_used } else { 0 });
    let rows = [
        ("requests", ["CPU requested", "asked"], requested, Tone::Pod),
        ("use", ["CPU really used", "used"], used, Tone::Soft),
    ];
    for (index, (subject, label, amount, tone)) in rows.into_iter().enumerate() {
        let row = Rect { h: 18.0, ..area.cell(index, 2, 1, 0.0) };
        let figure = number((amount / 100) as f32 / 10.0);
        c.part(&[subject, name]).subject(subject, tone, &[name]);
        c.label(
            Rect { w: if c.narrow { 40.0 } else { row.w - 36.0 }, ..row },
            &label,
            Tone::Soft,
            "",
        );
        c.label(row, &[&format!("{figure}/{}", all / 1000)], Tone::Ink, "end");
        let track = match c.narrow {
            true => rect(row.x + 40.0, row.cy() - 4.0, row.w - 78.0, 8.0),
            false => rect(row.x, row.y + 19.0, row.w, 10.0),
        };
        let span = |amount: i64| track.w * amount.min(all) as f32 / all as f32;
        c.card(track, 3.0, Tone::Soft, "track");
        c.rounded(Rect { w: span(amount), ..track }, 3.0, tone, "solid");
        if let Some(wanted) = incoming
            .map(|pod| pod.spec.requests.get(CPU))
            .filter(|wanted| index == 0 && *wanted > 0)
        {
            let (tone, overhang) =
                if amount + wanted > all { (Tone::Bad, 6.0) } else { (Tone::Wait, 0.0) };
            let w = span(amount + wanted) - span(amount) + overhang;
            c.rounded(Rect { x: track.x + span(amount), w, ..track }, 3.0, tone, "tint");
        }
    }
}

fn filtered(c: &mut Canvas, line: Rect, verdict: &Verdict) {
    let [long, short] = match &verdict.refused {
        Some((plugin, refusal)) => [&refusal.reasons[0], words(plugin).0],
        None => ["passes"; 2],
    }
    .map(|words| Chip::verdict(words, verdict.refused.is_none()));
    let chip = if long.width() <= line.w { long } else { short };
    c.part(&["verdict", &verdict.node]).subject("verdicts", chip.tone, &[&verdict.node]);
    chip.draw(c, line.x, line.cy());
}

fn points(c: &mut Canvas, area: Rect, verdict: &Verdict) {
    for (index, &(plugin, points)) in verdict.scores.iter().enumerate() {
        let row = area.cell(index, 4, 1, 0.0);
        c.part(&["points", &verdict.node, plugin]).subject("points", Tone::Pod, &[]);
        c.subject(plugin, Tone::Pod, &[&verdict.node, "points"]);
        let (line, room, track) = match c.narrow {
            true => (row, 56.0, rect(row.x + 56.0, row.cy() - 3.0, row.w - 84.0, 6.0)),
            false => (Rect { h: 16.0, ..row }, row.w - 27.0, rect(row.x, row.y + 17.0, row.w, 5.0)),
        };
        let names = [plugin, plugin.trim_start_matches("NodeResources"), words(plugin).1];
        c.label(
            Rect { w: room, ..line },
            if c.narrow { &names[2..] } else { &names },
            Tone::Soft,
            "",
        );
        c.label(line, &[&points.to_string()], Tone::Ink, "bold end");
        // The heaviest plugin counts three times.
        let bar = Rect { w: track.w * points as f32 / (3 * MAX_SCORE) as f32, ..track };
        c.rounded(bar, 2.5, Tone::Pod, "solid").lag = (index + 1) as f32 / 4.0;
    }
}
