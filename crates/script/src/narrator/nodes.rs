//! What befalls Nodes and their machines.

use model::cluster::{Effect, Name, Node, Taint, ZONE};
use model::sim::{Actor, Change, Condition, Key, Wait, What};

use super::instant::Instant;
use super::prose::{code, name, some};
use super::sentence::Statement;
use crate::Assertion;

fn spelled(taint: &Taint) -> String {
    code(&taint.to_string())
}

/// Lists the taints that the first Node has and the second has not.
fn extra_taints<'a>(node: &'a Node, other: &'a Node) -> impl Iterator<Item = &'a Taint> {
    node.own_taints().filter(|taint| !other.taints.contains(taint))
}

fn extra_labels(node: &Node, other: &Node) -> Vec<String> {
    let extra = node.labels.0.iter().filter(|label| !other.labels.0.contains(label));
    extra.map(|(key, value)| code(&format!("{key}={value}"))).collect()
}

fn relabelled(old: &Node, new: &Node) -> String {
    let added = extra_labels(new, old);
    let lost = extra_labels(old, new);
    if !added.is_empty() {
        format!("@ <is|are> labelled {}.", some(&added))
    } else if !lost.is_empty() {
        format!("@ <is|are> no longer labelled {}.", some(&lost))
    } else {
        "@ <is|are> changed.".into()
    }
}

impl Instant<'_> {
    pub(super) fn node(&mut self, change: &Change) {
        let Some(node) = change.about.node else { return };
        if let Some(template) = self.node_template(change, node) {
            self.say(change, Statement::new(template, name(&node)));
        }
        if change.what == What::Tainted {
            self.new_taints(change, node);
        }
        if matches!(change.what, What::Tainted | What::TaintedUnreachable) {
            self.tolerations(change);
        }
    }

    fn node_template(&self, change: &Change, node: Name) -> Option<String> {
        let (before, after) = self.around(change);
        let old = || before.nodes.get(&node);
        let new = || after.nodes.get(&node);
        let also = |what| self.find(what, Key::Node(node.as_str())).is_some();
        let template = match change.what {
            What::NodeAdded => match new()?.labels.get(ZONE) {
                Some(zone) => &format!("@ <joins|join> the cluster, in {}.", name(zone)),
                None => "@ <joins|join> the cluster.",
            },
            What::NodePoweredOff if old().is_some_and(|old| old.ready) => {
                "@ <loses|lose> power. The control plane can't tell: it only misses the heartbeats."
            }
            What::NodePoweredOff => "@ <loses|lose> power.",
            What::NodeCutOff => {
                "@ <is|are> cut off from the control plane, but <its|their> containers run on."
            }
            What::NodeBack => "@ <comes|come> back.",
            What::NodeReady => "@ <reports|report> in, and <is|are> Ready.",
            What::NodeNotReady if also(What::TaintedUnreachable) => {
                "the wait for a heartbeat ends. @ <is|are> marked NotReady, and tainted `unreachable`."
            }
            What::NodeNotReady => "the wait for a heartbeat ends. @ <is|are> marked NotReady.",
            What::TaintedUnreachable if !also(What::NodeNotReady) => {
                "@ <gets|get> the taint `unreachable`."
            }
            What::NodeDeleted => "@ <is|are> deleted from the cluster.",
            What::Cordoned => "@ <is|are> cordoned, and <takes|take> no new Pods.",
            What::Uncordoned => "@ <is|are> uncordoned.",
            What::TaintedOutOfService => {
                let machine = self.trace.state(change.at).machine(&node);
                let is_off = machine.is_none_or(|it| it.condition == Condition::PoweredOff);
                let doubt = if is_off { "" } else { " It is not." };
                &format!(
                    "@ <gets|get> the taint `out-of-service`, a promise that the machine is off.{doubt}"
                )
            }
            What::Untainted if change.actor == Actor::User => {
                let taints: Vec<_> = extra_taints(old()?, new()?).map(spelled).collect();
                &format!("@ <loses|lose> the taint {}.", some(&taints))
            }
            What::NodeUpdated => &relabelled(old()?, new()?),
            _ => return None,
        };
        Some(template.into())
    }

    /// Each taint has its own effect, so each gets its own sentence.
    fn new_taints(&mut self, change: &Change, node: Name) {
        let (before, after) = self.around(change);
        let (Some(old), Some(new)) = (before.nodes.get(&node), after.nodes.get(&node)) else {
            return;
        };
        for taint in extra_taints(new, old) {
            let effect = match taint.effect {
                Effect::NoExecute => "may not stay",
                Effect::NoSchedule => "are not placed there",
                Effect::PreferNoSchedule => "go elsewhere if they can",
            };
            let template = format!(
                "@ <gets|get> the taint {}. Pods that don't tolerate it {effect}.",
                spelled(taint)
            );
            let tainted = Assertion::Tainted { node, taint: taint.clone() };
            self.say(change, Statement::new(template, name(&node)).asserting(change.at, tainted));
        }
    }

    /// Tells of the clocks that a taint starts.
    fn tolerations(&mut self, taint: &Change) {
        let now = taint.at.time;
        let settled = self.trace.at(now);
        let earlier = self.trace.clocks.partition_point(|clock| clock.started.time < now);
        for clock in self.trace.clocks[earlier..].iter().take_while(|it| it.started.time == now) {
            if clock.wait != Wait::Toleration
                || clock.about.node != taint.about.node
                || !clock.runs_at(settled)
            {
                continue;
            }
            let (Some(pod), Some(until)) = (&clock.about.pod, clock.deadline) else { continue };
            let template =
                format!("@ <tolerates|tolerate> the taint for {}.", (until - now).spoken());
            let tolerates = Assertion::Tolerates { pod: pod.uid, until };
            self.say_at_end(
                Statement::new(template, self.names.pod(pod)).asserting(settled, tolerates),
            );
        }
    }
}
