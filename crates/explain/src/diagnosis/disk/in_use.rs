//! A Pod on another Node still wants the disk.

use crate::advice::{Fix, STOPPING_RISK};
use crate::command::{Command, Names};
use crate::diagnosis::Examination;
use crate::diagnosis::changes::trial;
use crate::diagnosis::finding::{Clock, Finding, Wait};
use crate::step::Step;
use model::cluster::{PersistentVolume, Pod};

impl Examination<'_> {
    pub(super) fn in_use(
        &self,
        volume: &PersistentVolume,
        pod: &Pod,
        user: &Pod,
        holder: &str,
    ) -> Finding {
        let cause = format!("It needs {}, which {} holds on {holder}.", volume.name, user.name);
        if self.is_lost(holder) {
            let Finding { wait, next, alternatives, clock, story, caveats, lost_node, .. } =
                self.removal(user, holder);
            let cause = format!("{cause} That Node {}.", self.how_lost(holder));
            return Finding { clock, story, lost_node, ..Finding::new(pod, wait, cause, next) }
                .or(alternatives)
                .doubted(caveats);
        }
        if let Some(end) = self.inventory.about(user).grace_ends {
            let text = format!(
                "The grace period of {} ends at {}. The unmount and the detach follow.",
                user.name,
                end.seen_from(self.now)
            );
            let wait = Fix::new(format!(
                "Wait for {} to stop. If it outstays that, read its events.",
                user.name
            ))
            .by(Command::DESCRIBE_POD, &Names::of(user))
            .tried_by(Vec::new())
            .weighed("The rest of its grace period, then the detach and the attach.", "None.");
            return Finding::new(pod, Wait::PodStop, cause + " That Pod is stopping.", wait)
                .timed(Clock::ends(None, Some(end), text))
                .shown_in(self.story(pod, Step::DISK_MOVES));
        }
        let clock = Clock::none("A disk is never taken from a Pod that runs on a Ready Node.");
        let Some(deployment) = self.rollout_between(pod, user) else {
            let stop = Fix::new(format!(
                "If {} should not have the disk, scale down or delete what runs it.",
                user.name
            ))
            .by(Command::DESCRIBE_POD, &Names::of(user))
            .tried_by(vec![trial::stop(user)])
            .weighed("That Pod stops.", STOPPING_RISK);
            let share = Fix::new(
                "If both need storage, give each its own claim, or keep them on one Node.",
            )
            .weighed("A change to their templates.", "A new claim starts empty.");
            return Finding::new(pod, Wait::DiskInUse, cause, stop)
                .or([share])
                .timed(clock)
                .shown_in(self.story(pod, Step::ONE_NODE));
        };
        let (recreate, undo) =
            end_rollout(&Names { deployment: Some(deployment.into()), ..Names::of(pod) });
        let cause =
            cause + " This looks like a rolling update, in which each Pod waits for the other.";
        Finding::new(pod, Wait::DiskInUse, cause, recreate)
            .or([undo])
            .timed(clock)
            .shown_in(self.story(pod, Step::DEADLOCK))
    }

    /// The Deployment, if the two are of different ReplicaSets of one. Only their names tell.
    fn rollout_between<'p>(&self, new: &'p Pod, old: &'p Pod) -> Option<&'p str> {
        let named = |pod: &'p Pod| {
            self.inventory.about(pod).owner_kind.as_deref().filter(|kind| *kind == "ReplicaSet")?;
            pod.owner.as_ref()?.name.rsplit_once('-')
        };
        let (new, old) = (named(new)?, named(old)?);
        (new.0 == old.0 && new.1 != old.1).then_some(new.0)
    }
}

/// The way forward, and the way back.
fn end_rollout(names: &Names) -> (Fix, Fix) {
    let recreate =
        Fix::new("Have the Deployment stop the old Pod first, with the Recreate strategy.")
            .by(Command::RECREATE, names)
            .weighed(
                "No Pod serves while the disk moves, now and in every later rollout.",
                "None to the data on the disk. The old Pod's emptyDir data goes with it.",
            );
    let undo = Fix::new("Roll back, and keep the old Pod.")
        .by(Command::UNDO_ROLLOUT, names)
        .weighed("The new version doesn't ship.", "None.");
    (recreate, undo)
}
