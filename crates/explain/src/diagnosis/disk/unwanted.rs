//! The disk is attached to a Node on which no Pod wants it, and its detach has not started.

use crate::advice::{Fix, OUT_OF_SERVICE, REVIVE, some_of};
use crate::command::Names;
use crate::diagnosis::finding::{Clock, Finding, Wait};
use crate::diagnosis::{Examination, gaps};
use crate::step::Step;
use crate::waits::{FORCE_DETACH, FORCE_DETACH_LONG};
use import::time::Instant;
use model::cluster::{PersistentVolume, Pod};
use model::sim::MAX_WAIT_FOR_UNMOUNT;

impl Examination<'_> {
    /// `ended` are the Pods on the holder that once wanted it.
    pub(super) fn unwanted(
        &self,
        volume: &PersistentVolume,
        pod: &Pod,
        holder: &str,
        ended: &[&Pod],
    ) -> Finding {
        let cause = format!(
            "It needs {}, which is still attached to {holder}, though no Pod there wants it.",
            volume.name
        );
        let node = self.inventory.facts.nodes.get(holder);
        if !self.present().awaits_unmount(volume.name, holder.into()) {
            let wait =
                Fix::new("Wait. If no detach starts, read the log of kube-controller-manager.")
                    .weighed("Usually seconds.", "None.");
            let clock = Clock::none("Nothing holds the detach back, so it should start at once.");
            return Finding::new(pod, Wait::Detach, cause, wait)
                .timed(clock)
                .shown_in(self.story(pod, Step::DISK_MOVES));
        }
        if !self.is_lost(holder) {
            let look = Fix::new(
                "Wait. If it lasts, look for a failing unmount in the logs of the kubelet and the \
                 driver on that Node.",
            )
            .weighed("Usually seconds.", "None.");
            let clock = Clock::none("A detach is never forced from a Node that is Ready.");
            return Finding::new(
                pod,
                Wait::Unmount,
                cause + " Its kubelet has not confirmed the unmount.",
                look,
            )
            .timed(clock)
            .shown_in(self.story(pod, Step::DOUBT));
        }
        let cause = format!(
            "{cause} That Node {}, so no kubelet confirms the unmount.",
            self.how_lost(holder)
        );
        let wait = Fix::new(
            "Wait for the forced detach, and meanwhile make sure that the machine is off.",
        )
        .tried_by(Vec::new())
        .weighed(
            &format!("The rest of the {FORCE_DETACH}, then the detach and the attach."),
            "If the machine still runs, the disk is pulled from under a writer, which can corrupt \
             it.",
        );
        let names = Names { lost_node: Some(holder.into()), ..Names::default() };
        let ways = node.map(|_| [OUT_OF_SERVICE, REVIVE].map(|way| way.about(&names)));
        let (wanted, unwanted) = self.unwanted_between(volume, pod, holder, ended);
        let mut finding = Finding::new(pod, Wait::ForceDetach, cause, wait)
            .or(ways.into_iter().flatten())
            .timed(self.force_detach(wanted, unwanted, ended))
            .shown_in(self.story(pod, Step::SIX_MINUTES));
        finding.lost_node = names.lost_node;
        finding.caveats.push(
            "With --disable-force-detach-on-timeout this clock never ends, and a restart of \
             kube-controller-manager starts it again. A snapshot shows neither."
                .into(),
        );
        finding.doubted((!self.inventory.facts.has_events).then(|| gaps::EVENTS.sentence()))
    }

    /// The last time at which the holder is known to have wanted the volume, and the first at
    /// which it is known not to. The controller's clock, which no object shows, started between.
    fn unwanted_between(
        &self,
        volume: &PersistentVolume,
        pod: &Pod,
        holder: &str,
        ended: &[&Pod],
    ) -> (Option<Instant>, Instant) {
        let mut wanted = self.attachment(volume, holder).and_then(|about| about.created);
        let mut unwanted = self.now;
        for user in ended {
            wanted = wanted.max(self.inventory.about(user).deleted);
        }
        let quoted = format!("\"{}\"", volume.name);
        for event in self.inventory.warnings(pod).filter(|event| event.message.contains(&quoted)) {
            if let Some((_, names)) = event.message.split_once("already used by pod(s) ") {
                let events = names
                    .split([',', ' '])
                    .flat_map(|name| self.inventory.events(&pod.namespace, &name.into()));
                let marked = events.filter(|event| !event.warning).filter_map(|event| event.at);
                wanted = wanted.max(event.at).max(marked.max());
            } else if event.message.contains("exclusively attached") {
                unwanted = unwanted.min(event.at.unwrap_or(unwanted));
            }
        }
        // A StatefulSet's Pod is made only when its namesake is gone.
        let about = self.inventory.about(pod);
        if about.owner_kind.as_deref() == Some("StatefulSet") && ended.is_empty() {
            unwanted = unwanted.min(about.created.unwrap_or(unwanted));
            let events = self.inventory.events(&pod.namespace, &pod.name).iter();
            wanted = wanted
                .max(events.filter(|event| !event.warning).filter_map(|event| event.at).max());
        }
        (wanted, unwanted)
    }

    fn force_detach(&self, wanted: Option<Instant>, unwanted: Instant, ended: &[&Pod]) -> Clock {
        let wait = MAX_WAIT_FOR_UNMOUNT.as_seconds().into();
        let (earliest, latest) =
            (wanted.map(|at| at.min(unwanted).plus(wait)), unwanted.plus(wait));
        let bound = match earliest {
            Some(earliest) => format!("between {} and", earliest.seen_from(self.now)),
            None => "no later than".into(),
        };
        let gone = if ended.is_empty() {
            "was removed".into()
        } else {
            format!("({}) ended", some_of(ended.iter().map(|pod| &pod.name)))
        };
        let overdue = if latest < self.now {
            " That is past, so the forced detach may be turned off."
        } else {
            ""
        };
        let text = format!(
            "The {FORCE_DETACH_LONG} force-detach clock runs. It started when the old Pod {gone}, \
             and the snapshot can't tell when that was. As a bound, it ends {bound} {}.{overdue}",
            latest.seen_from(self.now)
        );
        Clock::ends(earliest, Some(latest), text)
    }
}
