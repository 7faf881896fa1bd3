//! What the scheduler made of a Node, for the Pod that waits.

use model::cluster::{CPU, MEMORY, Pod};
use model::scheduler::node_volume_limits::Slots;
use model::scheduler::{Failure, Plugin, Refusal, Verdict};
use model::sim::Attempt;

use super::{NodeView, node_trouble};
use crate::grid::{Cell, Grid};
use crate::parts::{CHIP_HEIGHT, Chip, Line};
use crate::{Canvas, Card, pods};

/// How far over its card a raised verdict reaches.
pub const RISE: f32 = CHIP_HEIGHT + 3.0;

/// The Pod's last cycle, or the one that is about to run at this very time.
pub fn cycle<'a>(c: &Canvas<'a>, pod: &Pod) -> Option<&'a Attempt> {
    let is_coming = |it: &&Attempt| it.pod == pod.uid && it.at.time == c.moment.time;
    c.trace.last_attempt(pod.uid, c.moment).or_else(|| c.trace.attempts.iter().find(is_coming))
}

/// Whether verdicts stand over the cards, at the end of the lines from the Pod.
pub fn is_raised(c: &Canvas, grid: &Grid) -> bool {
    let has_gap = !c.narrow && c.size.height >= 420.0;
    has_gap && grid.upright && matches!(c.layout.card, Card::Slots(_) | Card::Gauges)
}

/// Returns a filter's refusal in a word or two, and then in fewer letters.
pub fn reason(failure: &Failure) -> [&'static str; 2] {
    let lacks = |wanted: &str| {
        let mut refusals = failure.refusals.iter();
        refusals
            .any(|it| matches!(it, Refusal::Insufficient { resource, .. } if **resource == *wanted))
    };
    match failure.first() {
        Refusal::Cordoned => ["cordoned"; 2],
        Refusal::Taint(_) => ["taint"; 2],
        Refusal::NodeAffinity | Refusal::NotNamed => ["wrong labels", "labels"],
        Refusal::HostPortInUse => ["port taken"; 2],
        Refusal::TooManyPods | Refusal::Insufficient { .. } if lacks(CPU) => ["no CPU"; 2],
        Refusal::TooManyPods | Refusal::Insufficient { .. } if lacks(MEMORY) => ["no memory"; 2],
        Refusal::TooManyPods | Refusal::Insufficient { .. } => ["too full"; 2],
        Refusal::InlineDiskInUse | Refusal::ReadWriteOncePodInUse => ["disk in use"; 2],
        Refusal::VolumeLimit => ["no slot"; 2],
        Refusal::NoVolumeToBind | Refusal::VolumeMissing => ["no volume"; 2],
        Refusal::VolumeElsewhere | Refusal::VolumeZone => ["disk elsewhere", "disk away"],
        Refusal::Spread | Refusal::SpreadLabelMissing => ["spread"; 2],
        Refusal::PodAffinity | Refusal::PodAntiAffinity | Refusal::ExistingAntiAffinity => {
            ["other Pods"; 2]
        }
        Refusal::Rejected(_) => ["not tried"; 2],
    }
}

/// Returns whether it took room in the title.
pub fn draw(c: &mut Canvas, grid: &Grid, cell: &Cell, title: &mut Line, view: &NodeView) -> bool {
    let Some(pod) = pods::scheduled_next(c).filter(|pod| pod.node_name.is_none()) else {
        return false;
    };
    let attempt =
        c.trace.last_attempt(pod.uid, c.moment).filter(|it| it.decision.rejection.is_none());
    let verdicts = attempt.map_or(&[][..], |attempt| &attempt.decision.verdicts);
    let verdict: Option<&Verdict> = verdicts.iter().find(|verdict| *verdict.node == *view.name);
    let refused = verdict.and_then(|verdict| verdict.refused.as_ref());
    let chips = match (c.layout.card, refused) {
        // The title says why already, and an older verdict would contradict it.
        _ if let Some(trouble) = node_trouble(view.node) => match is_raised(c, grid) {
            true => vec![Chip::verdict(&trouble.words, false)],
            false => return false,
        },
        (Card::Gauges, Some(_)) => vec![Chip::verdict("refused", false)],
        (_, Some(failure))
            if failure.plugin != Plugin::NodeVolumeLimits || c.layout.card == Card::Pods =>
        {
            reason(failure).map(|words| Chip::verdict(words, false)).into()
        }
        (Card::Slots(_) | Card::Hardware { .. }, _) => sums(view.slots),
        _ => return false,
    };
    let bare = Chip { words: String::new(), ..chips[0].clone() };
    c.part(&["verdict", view.name]).subject("verdicts", bare.tone, &[]).in_front().stay_lit();
    if is_raised(c, grid) {
        let middle = cell.area.y - RISE + CHIP_HEIGHT / 2.0;
        let chip = chips.iter().find(|chip| chip.width() <= cell.card.w).unwrap_or(&bare);
        chip.draw(c, cell.card.cx() - chip.width() / 2.0, middle);
        return false;
    }
    // The longest sum would take the room of the gauges.
    let shorter = &chips[usize::from(chips.len() > 2)..];
    title.chip(c, shorter) || title.chip(c, &[bare])
}

/// The filter's arithmetic, from long to short.
fn sums(slots: Slots) -> Vec<Chip> {
    let (held, new, sign) = (slots.held(), slots.new, if slots.exceeded() { '>' } else { '≤' });
    let wordings = match slots.limit {
        _ if new == 0 => vec!["needs none".into()],
        Some(limit) => vec![
            format!("{held} + {new} {sign} {limit} slots"),
            format!("{held} + {new} {sign} {limit}"),
            format!("{held}+{new}{sign}{limit}"),
            format!("{held}/{limit}"),
        ],
        None => vec!["no limit".to_string()],
    };
    wordings.iter().map(|words| Chip::verdict(words, !slots.exceeded())).collect()
}
