//! The scheduler's tile: its rounds, its filters, or the ceilings that it has been told.

use model::scheduler::Plugin;
use model::sim::DRIVER;

use super::tiles::frame;
use crate::parts::{CHIP_HEIGHT, Chip, Line};
use crate::{Canvas, Card, Count, Rect, Round, Tone, Verdicts, card, pods, text};

const ROUNDS: [&str; 4] = ["Queue", "Filter", "Score", "Bind"];
const OTHER_SUBJECTS: [&str; 3] = ["scheduler", "filter", "ceiling"];

pub fn is_named(c: &Canvas) -> bool {
    ROUNDS.iter().chain(&OTHER_SUBJECTS).any(|subject| c.names(subject))
}

pub fn draw(c: &mut Canvas, area: Rect) {
    c.part(&["scheduler"]).subject("scheduler", Tone::Ink, &[]).stay_lit();
    let (_, mut upper, mut lower) = frame(c, area, (Tone::Soft, "plain"), 0.0);
    (upper.0.y, lower.0.y) = (upper.0.y - 2.0, lower.0.y - 0.5);
    upper.put(c, &["Scheduler"], Tone::Ink, "title");
    match c.layout.card {
        Card::Scores(round) => rounds(c, lower.0, round),
        Card::Slots(Count::OnMachine) => {
            lower.put(c, &["can't see the machines", "sees no machine"], Tone::Soft, "");
        }
        Card::Slots(Count::Reported) => {
            upper.put(c, &["is told each Node's ceiling", "is told"], Tone::Soft, "");
            ceilings(c, &mut lower);
        }
        _ => {
            upper.put(c, &["checks each Node for", "checks"], Tone::Soft, "");
            filters(c, &mut lower);
        }
    }
}

fn ceilings(c: &mut Canvas, line: &mut Line) {
    for node in c.state.cluster.nodes.iter() {
        let Some(limit) = c.state.cluster.volume_limit(&node.name, DRIVER) else { continue };
        if line.0.w >= card::CEILING_WIDTH {
            card::ceiling(c, line.take_left(card::CEILING_WIDTH), &node.name, limit);
        }
    }
}

/// The filters that matter here, in their order, each marked by the Pod's last cycle.
fn filters(c: &mut Canvas, line: &mut Line) {
    let pod = pods::scheduled_next(c).filter(|_| c.layout.verdicts == Verdicts::All);
    let attempt = pod.and_then(|pod| c.trace.last_attempt(pod.uid, c.moment));
    let verdicts = attempt.map_or(&[][..], |attempt| &attempt.decision.verdicts);
    let roomy = line.0.w >= 320.0;
    let stages: [(&str, &[Plugin]); 3] = [
        ("health", &[Plugin::NodeUnschedulable, Plugin::TaintToleration, Plugin::NodeAffinity]),
        (if roomy { "CPU and memory" } else { "CPU" }, &[Plugin::NodeResourcesFit]),
        (if roomy { "free disk slots" } else { "slots" }, &[Plugin::NodeVolumeLimits]),
    ];
    let mut standing = verdicts.len();
    for (index, (label, filters)) in stages.into_iter().enumerate() {
        let (was_tried, at_issue) = (standing > 0, index == 2);
        let refusals = verdicts.iter().filter_map(|verdict| verdict.refused.as_ref());
        standing -= refusals.filter(|it| filters.contains(&it.plugin)).count();
        // A slot that has come free since that cycle counts already, as it does on its card.
        let has_slot = || {
            report::slots(c.trace, c.moment, pod).iter().any(|(node, slots)| {
                let refused =
                    verdicts.iter().find(|it| it.node == *node).and_then(|it| it.refused.as_ref());
                refused.is_some_and(|it| filters.contains(&it.plugin)) && !slots.exceeded()
            })
        };
        let chip = match was_tried {
            true => Chip::verdict(label, standing > 0 || (at_issue && has_slot())),
            false => Chip::new(label, if at_issue { Tone::Ink } else { Tone::Soft }),
        };
        // Where there is room for two, the first makes way.
        if (index > 0 || line.0.w >= 200.0) && chip.width() <= line.0.w {
            c.part(&["filter", &index.to_string()]);
            c.subject(if at_issue { "filter" } else { "" }, chip.tone, &[]).stay_lit();
            chip.draw(c, line.take_left(chip.width()).x, line.0.cy());
        }
    }
}

fn rounds(c: &mut Canvas, line: Rect, shown: Round) {
    let cycle = pods::scheduled_next(c).and_then(|pod| card::cycle(c, pod));
    let reached = match cycle.map(|cycle| cycle.decision.outcome.is_ok()) {
        None => Round::Queue,
        Some(false) if shown > Round::Filter => Round::Filter,
        Some(_) => shown,
    };
    let widths = ROUNDS.map(|name| text::width(name, "bold"));
    let space = ((line.w + 6.0 - widths.iter().sum::<f32>()) / 4.0).min(40.0);
    let mut x = line.x - 3.0;
    for (index, name) in ROUNDS.into_iter().enumerate() {
        let area =
            Rect { x, y: line.cy() - CHIP_HEIGHT / 2.0, w: widths[index] + space, h: CHIP_HEIGHT };
        let tone = if index == reached as usize { Tone::Pod } else { Tone::Soft };
        if tone == Tone::Pod {
            c.part(&["round"]).rounded(area.inset(0.0, 1.0), CHIP_HEIGHT / 2.0, tone, "tint");
        }
        c.part(&["round", name]).subject(name, tone, &[]).in_front().stay_lit();
        c.text(area.cx(), area.cy(), name, tone, "bold mid");
        x = area.right();
    }
}
