//! What befalls Nodes and their machines.

use super::instant::Instant;
use super::prose::{code, name, some};
use model::cluster::{Effect, Node, Taint, ZONE};
use model::sim::{Actor, Change, Condition, Key, Wait, What};

fn spelled(taint: &Taint) -> String {
    code(&taint.to_string())
}

/// The taints that the first has and the second has not.
fn extra<'a>(node: &'a Node, other: &'a Node) -> impl Iterator<Item = &'a Taint> {
    node.own_taints().filter(|taint| !other.taints.contains(taint))
}

fn relabelled(old: &Node, new: &Node) -> String {
    let only = |node: &Node, other: &Node| -> Vec<_> {
        let own = node.labels.0.iter().filter(|label| !other.labels.0.contains(label));
        own.map(|(key, value)| code(&format!("{key}={value}"))).collect()
    };
    match (only(new, old), only(old, new)) {
        (added, _) if !added.is_empty() => format!("@ <is|are> labelled {}.", some(&added)),
        (_, lost) if !lost.is_empty() => format!("@ <is|are> no longer labelled {}.", some(&lost)),
        _ => "@ <is|are> changed.".into(),
    }
}

impl Instant<'_> {
    pub(super) fn node(&mut self, change: &Change) {
        let Some(node) = change.about.node else { return };
        let (before, after) = self.around(change);
        let both = before.nodes.get(&node).zip(after.nodes.get(&node));
        let machine = self.trace.state(change.at).machine(&node);
        let is_off = machine.is_none_or(|it| it.condition == Condition::PoweredOff);
        let template = match (change.what, both) {
            (What::NodeAdded, _) => {
                match after.nodes.get(&node).and_then(|node| node.labels.get(ZONE)) {
                    Some(zone) => format!("@ <joins|join> the cluster, in {}.", name(zone)),
                    None => "@ <joins|join> the cluster.".into(),
                }
            }
            (What::NodePoweredOff, Some((old, _))) if old.ready => {
                "@ <loses|lose> power. The control plane can't tell: it only misses the heartbeats."
                    .into()
            }
            (What::NodePoweredOff, _) => "@ <loses|lose> power.".into(),
            (What::NodeCutOff, _) => {
                "@ <is|are> cut off from the control plane, but <its|their> containers run on."
                    .into()
            }
            (What::NodeBack, _) => "@ <comes|come> back.".into(),
            (What::NodeReady, _) => "@ <reports|report> in, and <is|are> Ready.".into(),
            (What::NodeNotReady, _) => {
                let taint = self.find(&[What::TaintedUnreachable], Key::Node(&node));
                let more = if taint.is_some() { ", and tainted `unreachable`" } else { "" };
                format!("the wait for a heartbeat ends. @ <is|are> marked NotReady{more}.")
            }
            (What::TaintedUnreachable, _)
                if self.find(&[What::NodeNotReady], Key::Node(&node)).is_some() =>
            {
                return self.tolerations(change);
            }
            (What::TaintedUnreachable, _) => "@ <gets|get> the taint `unreachable`.".into(),
            (What::NodeDeleted, _) => "@ <is|are> deleted from the cluster.".into(),
            (What::Cordoned, _) => "@ <is|are> cordoned, and <takes|take> no new Pods.".into(),
            (What::Uncordoned, _) => "@ <is|are> uncordoned.".into(),
            (What::TaintedOutOfService, _) => format!(
                "@ <gets|get> the taint `out-of-service`, a promise that the machine is off.{}",
                if is_off { "" } else { " It is not." }
            ),
            (What::Tainted, Some((old, new))) => {
                let Some(taint) = extra(new, old).next() else { return };
                let effect = match taint.effect {
                    Effect::NoExecute => "may not stay",
                    Effect::NoSchedule => "are not placed there",
                    Effect::PreferNoSchedule => "go elsewhere if they can",
                };
                let taint = spelled(taint);
                format!("@ <gets|get> the taint {taint}. Pods that don't tolerate it {effect}.")
            }
            (What::Untainted, Some((old, new))) if change.actor == Actor::User => {
                let taints: Vec<_> = extra(old, new).map(spelled).collect();
                format!("@ <loses|lose> the taint {}.", some(&taints))
            }
            (What::NodeUpdated, Some((old, new))) => relabelled(old, new),
            _ => return,
        };
        self.facts.add(change.at, template, name(&node));
        if let What::Tainted | What::TaintedUnreachable = change.what {
            self.tolerations(change);
        }
    }

    /// The clocks that a taint starts.
    fn tolerations(&mut self, taint: &Change) {
        let settled = self.trace.at(taint.at.time);
        let started = self.trace.clocks.iter().filter(|clock| {
            clock.wait == Wait::Toleration
                && clock.about.node == taint.about.node
                && clock.started.time == taint.at.time
                && clock.runs_at(settled)
        });
        for clock in started {
            let Some((pod, deadline)) = clock.about.pod.as_ref().zip(clock.deadline) else {
                continue;
            };
            let length = (deadline - taint.at.time).spoken();
            let template = format!("@ <tolerates|tolerate> the taint for {length}.");
            self.facts.add(self.end(), template, name(&pod.name));
        }
    }
}
