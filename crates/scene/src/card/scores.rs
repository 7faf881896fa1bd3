//! A Node in a scheduling cycle: its labels, its CPU as requested and as used, its verdict and its
//! points.

use model::cluster::{CPU, Effect, HOSTNAME, MEMORY, MIB, Node, Pod};
use model::scheduler::{MAX_SCORE, Plugin, Verdict};

use super::{NodeView, node_trouble, verdict};
use crate::parts::{self, Chip, Line};
use crate::svg::number;
use crate::{Canvas, Rect, Round, Tone, pods, rect, text};

/// The scoring plugins that always have a row, each in a word.
const USUAL: [(Plugin, &str); 4] = [
    (Plugin::TaintToleration, "Taints"),
    (Plugin::NodeAffinity, "Affinity"),
    (Plugin::NodeResourcesFit, "Room"),
    (Plugin::NodeResourcesBalancedAllocation, "Balance"),
];

/// A card with less room under its title than this puts each gauge and score on one line.
const ROOMY: f32 = 190.0;

pub(super) fn draw(c: &mut Canvas, room: Rect, title: &mut Line, view: &NodeView, round: Round) {
    let (Some(node), name) = (view.node, view.name) else { return };
    let pod = pods::scheduled_next(c);
    let cycle = pod.and_then(|pod| verdict::cycle(c, pod)).filter(|_| round > Round::Queue);
    let mut verdicts = cycle.into_iter().flat_map(|cycle| &cycle.decision.verdicts);
    // A verdict from before the Node went wrong no longer holds.
    let verdict = verdicts
        .find(|verdict| *verdict.node == *name)
        .filter(|verdict| verdict.refused.is_some() || node_trouble(view.node).is_none());
    let scored = verdict.filter(|verdict| round >= Round::Score && !verdict.scores.is_empty());
    if let Some(total) = scored.map(|verdict| verdict.total().to_string()) {
        let wins = cycle.is_some_and(|cycle| cycle.decision.outcome.as_deref() == Ok(name));
        let chip = if wins { Chip::verdict(&total, true) } else { Chip::new(&total, Tone::Ink) };
        c.part(&["total", name]).subject(&format!("{name} total"), chip.tone, &[name, "points"]);
        title.chip(c, &[chip]);
    }
    let incoming = pod.filter(|pod| pod.node_name.is_none());
    // The points make way for the Pod once it is bound.
    let scored = scored.filter(|_| incoming.is_some());
    let mut rest = room;
    let mut take = |h: f32| {
        let taken = Rect { h, ..rest };
        rest = Rect { y: taken.bottom(), h: rest.h - h, ..rest };
        taken
    };
    if room.h >= ROOMY {
        labels(c, take(16.0), node);
        gauges(c, take(room.h * 0.39), node, incoming);
        filtered(c, take(28.0), verdict);
        match scored {
            Some(verdict) => points(c, rest, verdict),
            None => listed(c, rest, view),
        }
    } else if let Some(verdict) = scored {
        points(c, room, verdict);
    } else {
        if room.h >= 66.0 {
            labels(c, take(14.0), node);
        }
        let bars = if room.h >= 66.0 { room.h - 35.0 } else { room.h - 19.0 };
        gauges(c, take(bars.min(60.0)), node, incoming);
        filtered(c, take(22.0), verdict);
    }
}

/// What the Pod asks of a Node, besides room.
pub fn constraints(c: &mut Canvas, area: Rect) {
    let Some(pod) = pods::scheduled_next(c) else { return };
    let spec = &pod.spec;
    let mut all: Vec<_> =
        spec.node_selector.0.iter().map(|(_, value)| format!("selects {value}")).collect();
    let standing = spec.tolerations.iter().filter(|toleration| toleration.seconds.is_none());
    all.extend(standing.filter_map(|it| Some(format!("tolerates {}", it.key.as_ref()?))));
    let required = spec.required_node_affinity.iter().flatten().map(|term| ("requires", term));
    let preferred = spec.preferred_node_affinity.iter().map(|(_, term)| ("prefers", term));
    for (verb, term) in required.chain(preferred) {
        let values = term.match_expressions.iter().flat_map(|rule| &rule.values);
        all.extend(values.map(|value| format!("{verb} {value}")));
    }
    if let Some(last) = all.last() {
        let wordings = [all.join(" · "), last.clone()].map(|it| format!("{} {it}", pod.name));
        c.part(&["constraints"]).label(area, &text::borrowed(&wordings), Tone::Soft, "mid");
    }
}

/// The Pods by name, each with what it requests.
fn listed(c: &mut Canvas, room: Rect, view: &NodeView) {
    let most = ((room.h / 26.0) as usize).min(3);
    let chosen = parts::best(view.pods.clone(), most, |pod| pods::rank(c, pod));
    for (index, pod) in chosen.into_iter().enumerate() {
        let (place, look) = (room.cell(index, most, 1, 3.0), pods::look(pod));
        let (tone, style) = if pods::is_followed(c, pod) { look } else { (Tone::Soft, "plain") };
        c.part(&["pod row", &pod.name]).subject(&pod.name, look.0, &[view.name]);
        c.card(place, 7.0, tone, style);
        let mut line = Line(Rect { x: place.x + 27.0, w: place.w - 33.0, ..place });
        line.name(c, &pod.name, 0.0, "bold");
        let cpu = number(pod.spec.requests.get(CPU) as f32 / 1000.0);
        line.put(c, &[&format!("{cpu} CPU")], Tone::Soft, "end");
        let icon = Rect::around(place.x + 14.0, place.cy(), 17.0 * pods::SLIM, 17.0);
        pods::icon(c, pod, icon, place, &[view.name]);
    }
}

fn labels(c: &mut Canvas, line: Rect, node: &Node) {
    let values =
        node.labels.0.iter().filter(|(key, _)| **key != *HOSTNAME).map(|(_, value)| &**value);
    let labels = values.collect::<Vec<_>>().join(" · ");
    c.part(&["labels", &node.name]).detail(&[&node.name]).label(line, &[&labels], Tone::Soft, "");
    if let Some(taint) = node
        .own_taints()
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
fn gauges(c: &mut Canvas, area: Rect, node: &Node, incoming: Option<&Pod>) {
    let rows = [
        ("requests", ["CPU requested", "CPU asked"], CPU, 1000),
        ("use", ["CPU really used", "CPU used"], CPU, 1000),
        ("memory", ["GiB requested", "GiB asked"], MEMORY, 1024 * MIB),
    ];
    let (cluster, name) = (&c.state.cluster, &*node.name);
    let (count, is_tight) = (((area.h / 13.0) as usize).clamp(1, 3), area.h < 72.0);
    for (index, (subject, label, resource, unit)) in rows.into_iter().take(count).enumerate() {
        let (is_use, all) = (subject == "use", node.allocatable.get(resource).max(1));
        let amount = report::total(cluster, node, |pod| match is_use {
            true => pod.spec.cpu_used * i64::from(pod.ready),
            false => pod.spec.requests.get(resource),
        });
        let (row, tone) = (
            Rect { h: 15.0, ..area.cell(index, count, 1, 0.0) },
            if is_use { Tone::Soft } else { Tone::Pod },
        );
        c.part(&[subject, name]).subject(&format!("{name} {subject}"), tone, &[name]);
        c.label(
            Rect { w: if is_tight { 65.0 } else { row.w - 36.0 }, ..row },
            &label,
            Tone::Soft,
            "",
        );
        c.label(
            row,
            &[&format!("{}/{}", number((amount * 10 / unit) as f32 / 10.0), all / unit)],
            Tone::Ink,
            "end",
        );
        let track = match is_tight {
            true => rect(row.x + 66.0, row.cy() - 3.5, row.w - 101.0, 7.0),
            false => rect(row.x, row.y + 16.0, row.w, 7.0),
        };
        let span = |amount: i64| track.w * amount.min(all) as f32 / all as f32;
        c.card(track, 3.0, Tone::Soft, "track");
        c.rounded(Rect { w: span(amount), ..track }, 3.0, tone, "solid");
        if let Some(wanted) = incoming
            .map(|pod| pod.spec.requests.get(resource))
            .filter(|wanted| !is_use && *wanted > 0)
        {
            let (tone, overhang) =
                if amount + wanted > all { (Tone::Bad, 6.0) } else { (Tone::Wait, 0.0) };
            let w = span(amount + wanted) - span(amount) + overhang;
            c.rounded(Rect { x: track.x + span(amount), w, ..track }, 3.0, tone, "tint");
        }
    }
}

fn filtered(c: &mut Canvas, line: Rect, verdict: Option<&Verdict>) {
    let Some(verdict) = verdict else { return };
    let message =
        verdict.refused.as_ref().and_then(|it| it.first().message(c.trace.config.version));
    let [long, short] = match &verdict.refused {
        Some(failure) => {
            let [reason, _] = verdict::reason(failure);
            [message.as_deref().unwrap_or(reason), reason]
        }
        None => ["passes"; 2],
    }
    .map(|words| Chip::verdict(words, verdict.refused.is_none()));
    let chip = if long.width() <= line.w { long } else { short };
    c.part(&["verdict", &verdict.node]).subject("verdicts", chip.tone, &[]).stay_lit();
    chip.draw(c, line.x, line.cy());
}

fn points(c: &mut Canvas, area: Rect, verdict: &Verdict) {
    // The card has rows for the usual plugins. Another takes one only if it adds to the total.
    let word =
        |plugin: Plugin| USUAL.iter().find(|(name, _)| *name == plugin).map(|(_, word)| *word);
    let shown =
        verdict.scores.iter().filter(|(plugin, points)| *points > 0 || word(*plugin).is_some());
    let most = ((area.h / 12.0) as usize).min(USUAL.len());
    let shown = parts::best(shown.collect(), most, |(_, points)| -points);
    let is_tight = area.h < 78.0;
    for (index, &(plugin, points)) in shown.into_iter().enumerate() {
        let row = area.cell(index, most, 1, 0.0);
        let name = &plugin.to_string();
        c.part(&["points", &verdict.node, name]).subject(
            "points",
            Tone::Pod,
            &[&verdict.node, &format!("{} total", verdict.node)],
        );
        let (line, room, track) = match is_tight {
            true => (row, 56.0, rect(row.x + 56.0, row.cy() - 3.0, row.w - 84.0, 6.0)),
            false => (Rect { h: 15.0, ..row }, row.w - 27.0, rect(row.x, row.y + 15.0, row.w, 4.0)),
        };
        let names = [
            name,
            name.strip_prefix("NodeResources").unwrap_or(name),
            word(plugin).unwrap_or(name),
        ];
        c.label(
            Rect { w: room, ..line },
            if is_tight { &names[2..] } else { &names },
            Tone::Soft,
            "",
        );
        c.label(line, &[&points.to_string()], Tone::Ink, "bold end");
        // The heaviest plugin counts three times.
        let bar = Rect { w: track.w * points as f32 / (3 * MAX_SCORE) as f32, ..track };
        c.rounded(bar, 2.5, Tone::Pod, "solid").lag = (index + 1) as f32 / 4.0;
    }
}
