//! What becomes of a Pod whose Node is not Ready or is gone (taint eviction and PodGC).

use const_format::formatcp;

use super::finding::{Clock, Finding, Wait};
use super::{Examination, gaps};
use crate::advice::{self, Advice, Fix, REVIVE, advise};
use crate::command::{Command, Names};
use crate::step::Step;
use crate::waits::{FORCE_DETACH, FORCE_DETACH_LONG, ORPHAN};
use model::cluster::{Effect, Name, OUT_OF_SERVICE, Pod, Time};
use model::sim::{self, LONGEST_FOR_ORPHAN, POD_GC_SWEEP};

const FORCE_DELETE: Advice =
    advise("Force-delete the Pod on that Node.").by(Command::FORCE_DELETE_POD);

pub(super) const DELETE_NODE: Advice =
    advise("If the machine is gone for good, delete its Node.").by(Command::DELETE_NODE).weighed(
        formatcp!(
            "{ORPHAN} until its Pods go, and {FORCE_DETACH} more for any disk that is attached \
             there."
        ),
        "It stops nothing. If the machine still runs, its Pods and their replacements run \
         together, and their disks can be corrupted.",
    );

fn force_delete(holds_a_disk: bool) -> Advice {
    match holds_a_disk {
        true => FORCE_DELETE.weighed(
            formatcp!("The object goes at once, but its disk only after a further {FORCE_DETACH}."),
            "It stops nothing. If the machine still runs, the disk is pulled from under a writer, \
             which can corrupt it.",
        ),
        false => FORCE_DELETE.weighed(
            "None: the object goes at once, and it has no disk to wait for.",
            "It stops nothing. If the machine still runs, the Pod and its replacement run \
             together, and both can write to a shared volume.",
        ),
    }
}

impl Examination<'_> {
    pub(super) fn is_lost(&self, node: &str) -> bool {
        self.inventory.is_lost(node)
    }

    /// Not if it belongs to the Node, or if only a finalizer keeps it.
    pub(super) fn waits_on_lost_node(&self, pod: &Pod) -> bool {
        match pod.terminating {
            true => !(pod.grace_over && pod.is_finished()),
            false => !self.inventory.about(pod).is_tied_to_node(),
        }
    }

    pub(super) fn is_out_of_service(&self, node: &str) -> bool {
        self.snapshot.cluster.nodes.get(node).is_some_and(|node| node.has_taint(OUT_OF_SERVICE))
    }

    /// The rest of a sentence that starts with the name of a lost Node.
    pub(super) fn how_lost(&self, node: &str) -> String {
        match self.inventory.facts.nodes.get(node).map(|node| node.ready_changed) {
            None => "is not among the Nodes".into(),
            Some(None) => "is not Ready".into(),
            Some(Some(at)) => format!("has not been Ready since {}", at.seen_from(self.now)),
        }
    }

    pub(super) fn on_lost_node(&self, pod: &Pod, node: &Name) -> Finding {
        let mut finding = self.removal(pod, node);
        let state = match pod.terminating {
            true => "It is marked for deletion, but no kubelet confirms that it has stopped",
            false => "Its status is only the kubelet's last word",
        };
        finding.cause = format!("{state}: {node} {}.", self.how_lost(node));
        if self.inventory.about(pod).owner_kind.as_deref() == Some("StatefulSet") {
            finding.cause += " Its StatefulSet makes no replacement until this Pod is gone.";
        }
        finding.disks = self.disks_held(pod, node);
        finding.doubted(gaps::disk_doubts(&self.snapshot, pod).map(gaps::Missing::sentence))
    }

    /// The wait, clock and ways out until a Pod on a lost Node is gone. The cause is left empty.
    pub(super) fn removal(&self, pod: &Pod, node: &str) -> Finding {
        let names = Names { lost_node: Some(node.into()), ..Names::of(pod) };
        let found = |wait, next| Finding {
            lost_node: names.lost_node,
            ..Finding::new(pod, wait, String::new(), next)
        };
        let has_disks = self.may_hold_a_disk(pod);
        let swept = |within: Time, then: &str| {
            // A snapshot does not show when the sweeps fall.
            let latest = self.now.after(within);
            let text =
                format!("PodGC removes {} by {}.{then}", pod.name, latest.seen_from(self.now));
            let wait = Fix::new("Wait for PodGC. If the Pod stays, look for finalizers on it.")
                .by(Command::GET_POD, &names)
                .tried_by(Vec::new());
            found(Wait::PodGc, wait)
                .timed(Clock::ends(None, Some(latest), text))
                .shown_in(self.story(pod, Step::SHORT_CUT))
        };
        if self.snapshot.cluster.nodes.get(node).is_none() {
            let then =
                if has_disks { formatcp!(" Its disk then waits {FORCE_DETACH} more.") } else { "" };
            let doubt =
                format!("This takes {node} to be deleted, and not just left out of the snapshot.");
            return swept(LONGEST_FOR_ORPHAN, then).doubted([doubt]);
        }
        if pod.terminating && self.present().runs(sim::Wait::PodGc, pod) {
            let then = " The Node is out of service, so a detach follows at once.";
            return swept(POD_GC_SWEEP, if has_disks { then } else { "" });
        }
        let (wait, clock, story) = if pod.terminating {
            let mut why = format!(
                "{} stays Terminating until the kubelet returns or someone acts.",
                pod.name
            );
            if self.disks_held(pod, node).iter().any(|disk| !disk.pods.is_empty()) {
                why += formatcp!(
                    " The {FORCE_DETACH_LONG} force-detach clock starts only when it is gone."
                );
            }
            (Wait::Kubelet, Clock::none(&why), Step::NO_TIMER)
        } else {
            (Wait::Toleration, self.eviction(pod, node), Step::TOLERATION)
        };
        let ways = [advice::OUT_OF_SERVICE, force_delete(has_disks), DELETE_NODE];
        let ways = ways.map(|way| way.about(&names));
        found(wait, REVIVE.about(&names)).or(ways).timed(clock).shown_in(self.story(pod, story))
    }

    fn eviction(&self, pod: &Pod, node: &str) -> Clock {
        let taints = self.snapshot.cluster.nodes.get(node).map_or(&[][..], |node| &node.taints);
        let mut evicting = taints.iter().filter(|taint| taint.effect == Effect::NoExecute);
        match self.present().evicted_at(pod) {
            None if evicting.next().is_none() => Clock::none(
                "The Node has no NoExecute taint yet. When many Nodes fail together, it may never \
                 get one.",
            ),
            None => Clock::none(&format!("{} tolerates the Node's taints for ever.", pod.name)),
            Some(end) => {
                let exact = evicting.any(|taint| taint.added_at.is_some());
                let text = format!(
                    "The toleration of {} runs out {} {}. That only marks it Terminating, which \
                     has no clock.",
                    pod.name,
                    if exact { "at" } else { "no later than" },
                    end.seen_from(self.now)
                );
                Clock::ends(exact.then_some(end), Some(end), text)
            }
        }
    }
}
