//! Where a Pod's disk is, and what the attach/detach controller waits for (`reconciler.go`, v1.34).

use super::finding::{Clock, Finding, HeldDisk, Wait, kubectl};
use super::lost_node::revive;
use super::{Examination, gaps};
use crate::cluster::{Containers, Name, PersistentVolume, Pod};
use crate::explain::advice::{Fix, Step, some_of, word};
use crate::explain::messages::{Guide, Kind, Messages};
use crate::explain::pod::full_name;
use crate::explain::snapshot::facts::AttachmentFacts;
use crate::explain::time::Instant;
use crate::sim::MAX_WAIT_FOR_UNMOUNT;

/// How a Node's status names a volume.
fn unique_name(volume: &PersistentVolume) -> String {
    format!("kubernetes.io/csi/{}^{}", volume.driver, volume.handle)
}

fn wants_its_volumes(pod: &Pod) -> bool {
    !pod.is_finished() && (!pod.terminating || pod.containers == Containers::Running)
}

impl<'a> Examination<'a> {
    fn disks(&self, pod: &Pod) -> impl Iterator<Item = &'a PersistentVolume> + use<'a> {
        let cluster = self.snapshot.cluster;
        let volumes = cluster.volumes_of(pod).into_iter();
        volumes.filter(|volume| !volume.driver.is_empty() && cluster.attach_required(volume))
    }

    fn holders(&self, volume: &PersistentVolume) -> Vec<&'a str> {
        let attachments = self.snapshot.cluster.attachments.within(&volume.name).iter();
        let reported = self.attached_to.get(&*unique_name(volume)).into_iter().flatten();
        attachments.map(|attachment| &*attachment.node).chain(reported.copied()).collect()
    }

    fn attachment(&self, volume: &PersistentVolume, node: &str) -> Option<&'a AttachmentFacts> {
        self.inventory.facts.attachments.get(&(volume.name.clone(), node.into()))
    }

    /// The Pods on a Node that have the volume, whether or not they still want it.
    fn users(&self, volume: &PersistentVolume, node: &str) -> Vec<&'a Pod> {
        let uses = |pod: &&Pod| self.disks(pod).any(|own| own.name == volume.name);
        self.pods_on.get(node).into_iter().flatten().copied().filter(uses).collect()
    }

    fn held(&self, volume: &PersistentVolume, node: &str) -> HeldDisk {
        let pods = self.users(volume, node).into_iter().filter(|pod| wants_its_volumes(pod));
        HeldDisk {
            volume: volume.name.to_string(),
            node: node.into(),
            pods: pods.map(full_name).collect(),
        }
    }

    pub(super) fn disks_held(&self, pod: &Pod, node: &str) -> Vec<HeldDisk> {
        let attached = self.disks(pod).filter(|volume| self.holders(volume).contains(&node));
        attached.map(|volume| self.held(volume, node)).collect()
    }

    /// The worst of its disks' waits.
    pub(super) fn waiting_for_disk(&self, pod: &Pod, node: &Name) -> Option<Finding> {
        let mut all: Vec<_> = self.disks(pod).filter_map(|v| self.wait_for(v, pod, node)).collect();
        let disks = all.iter_mut().flat_map(|finding| std::mem::take(&mut finding.disks)).collect();
        let worst = all.into_iter().min_by_key(|finding| finding.wait)?;
        let no_drivers = self.snapshot.cluster.csi_drivers.is_empty() && worst.wait == Wait::Attach;
        let doubts =
            gaps::disk_doubts(&self.snapshot, pod).chain(no_drivers.then_some(gaps::CSI_DRIVERS));
        Some(Finding { disks, ..worst }.doubted(doubts.map(gaps::Missing::sentence)))
    }

    fn wait_for(&self, volume: &PersistentVolume, pod: &Pod, node: &Name) -> Option<Finding> {
        let (cluster, holders) = (self.snapshot.cluster, self.holders(volume));
        let holder = match cluster.attachments.get_in(&volume.name, node) {
            Some(own) if own.detaching => node,
            Some(own) => return (!own.attached).then(|| self.attaching(volume, pod, node)),
            None if holders.contains(&&**node) => return None,
            None => match holders.first().filter(|_| !volume.multi_attach) {
                Some(holder) => *holder,
                None => return Some(self.attaching(volume, pod, node)),
            },
        };
        let users = self.users(volume, holder);
        let detaching =
            cluster.attachments.get_in(&volume.name, holder).is_some_and(|a| a.detaching);
        // One that is not being deleted holds it longest.
        let user =
            users.iter().filter(|user| wants_its_volumes(user)).min_by_key(|user| user.terminating);
        let finding = match user {
            _ if detaching => self.detaching(volume, pod, holder),
            Some(user) => self.in_use(volume, pod, user, holder),
            None => self.unwanted(volume, pod, holder, &users),
        };
        Some(Finding { disks: vec![self.held(volume, holder)], ..finding })
    }

    fn ask_driver(&self, volume: &PersistentVolume, node: &str) -> Fix {
        let command = match self.attachment(volume, node) {
            Some(about) => format!("kubectl describe volumeattachment/{}", word(&about.name)),
            None => "kubectl get volumeattachments".into(),
        };
        let driver = &volume.driver;
        Fix::new(format!(
            "Wait. Past a minute or two, read the log of the csi-attacher of {driver}."
        ))
        .by(command)
        .weighed("Usually seconds.", "None.")
    }

    fn since(&self, at: Option<Instant>) -> String {
        at.map(|at| format!(" since {}", at.seen_from(self.now))).unwrap_or_default()
    }

    fn attaching(&self, volume: &PersistentVolume, pod: &Pod, node: &str) -> Finding {
        let about = self.attachment(volume, node);
        let mut warnings = self.inventory.warnings(pod);
        let event = warnings.find(|event| {
            event.message.contains("Attach failed") && event.message.contains(&*volume.name)
        });
        let error =
            about.and_then(|about| about.error.as_ref()).or(event.map(|event| &event.message));
        let is_full = error.is_some_and(|error| {
            Messages::read(error)
                .reasons
                .iter()
                .any(|reason| reason.kind == Kind::AttachLimitExceeded)
        });
        let (name, ask) = (&volume.name, self.ask_driver(volume, node));
        let found = |cause, next| Finding::new(pod, Wait::Attach, cause, next);
        let finding = match (error, about) {
            _ if is_full => {
                let elsewhere = Fix::new(
                    "Cordon the Node and delete the Pod, so that its replacement goes elsewhere.",
                )
                .by(format!("kubectl cordon node/{} && {}", word(node), kubectl("delete", pod)))
                .weighed(
                    "The Node takes no new Pod until you uncordon it.",
                    "A Pod with no controller is not made again.",
                );
                found(format!("The machine of {node} has no slot for {name}, though the scheduler believed so."), elsewhere)
                    .or(Guide::of(Kind::AttachLimitExceeded).fixes.into_iter().skip(1))
            }
            (Some(_), _) => {
                let action =
                    "Fix what the driver's error names. The attach is tried again by itself."
                        .into();
                found(
                    format!("The attach of {name} to {node} fails."),
                    Fix { action, cost: None, risk: None, ..ask },
                )
            }
            (None, Some(about)) => found(
                format!("{name} has been attaching to {node}{}.", self.since(about.created)),
                ask,
            ),
            (None, None) => found(
                format!(
                    "No attach of {name} to {node} has been asked for, as far as the snapshot shows."
                ),
                ask,
            ),
        };
        let clock =
            Clock::none("The attach is tried until it works, and a bound Pod is never moved.");
        Finding {
            message: error.map(|error| error.to_string()),
            ..finding.timed(clock, Some(Step::ATTACH_FAILS))
        }
    }

    fn detaching(&self, volume: &PersistentVolume, pod: &Pod, holder: &str) -> Finding {
        let about = self.attachment(volume, holder);
        let since = self.since(about.and_then(|about| about.deleted));
        let cause = format!("{} has been detaching from {holder}{since}.", volume.name);
        let by_hand = Fix::new("If the driver can't, detach the disk in the provider's console.")
            .weighed(
                "A minute or so.",
                "If the machine still has it mounted, unwritten data is lost.",
            );
        let finding = Finding::new(pod, Wait::Detach, cause, self.ask_driver(volume, holder))
            .or([by_hand])
            .timed(Clock::none("It takes as long as the driver takes."), Some(Step::DISK_MOVES));
        Finding {
            message: about.and_then(|about| about.error.as_deref()).map(String::from),
            ..finding
        }
    }

    fn in_use(&self, volume: &PersistentVolume, pod: &Pod, user: &Pod, holder: &str) -> Finding {
        let cause = format!("It needs {}, which {} holds on {holder}.", volume.name, user.name);
        if self.is_lost(holder) {
            let Finding { wait, next, alternatives, clock, story, caveats, .. } =
                self.removal(user, holder);
            let cause = format!("{cause} That Node {}.", self.how_lost(holder));
            return Finding { clock, story, ..Finding::new(pod, wait, cause, next) }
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
            .by(kubectl("describe", user))
            .weighed("The rest of its grace period, then the detach and the attach.", "None.");
            return Finding::new(pod, Wait::PodStop, cause + " That Pod is stopping.", wait)
                .timed(Clock::ends(None, Some(end), text), Some(Step::DISK_MOVES));
        }
        let clock = Clock::none("A disk is never taken from a Pod that runs on a Ready Node.");
        let Some(deployment) = self.rollout_between(pod, user) else {
            let stop = Fix::new(format!(
                "If {} should not have the disk, scale down or delete what runs it.",
                user.name
            ))
            .by(kubectl("describe", user))
            .weighed("That Pod stops.", "None to the data.");
            let share = Fix::new(
                "If both need storage, give each its own claim, or keep them on one Node.",
            )
            .weighed("A change to their templates.", "A new claim starts empty.");
            return Finding::new(pod, Wait::DiskInUse, cause, stop)
                .or([share])
                .timed(clock, Some(Step::ONE_NODE));
        };
        let recreate = Fix::new("Have the Deployment stop the old Pod first, with the Recreate strategy.")
            .by(format!(
                r#"kubectl patch deployment/{} --namespace={} -p '{{"spec":{{"strategy":{{"type":"Recreate","rollingUpdate":null}}}}}}'"#,
                word(deployment),
                word(&pod.namespace)
            ))
            .weighed("No Pod serves while the disk moves, now and in every later rollout.", "None to the data.");
        let undo = Fix::new("Roll back, and keep the old Pod.")
            .by(format!(
                "kubectl rollout undo deployment/{} --namespace={}",
                word(deployment),
                word(&pod.namespace)
            ))
            .weighed("The new version doesn't ship.", "None.");
        let cause =
            cause + " This looks like a rolling update, in which each Pod waits for the other.";
        Finding::new(pod, Wait::DiskInUse, cause, recreate)
            .or([undo])
            .timed(clock, Some(Step::DEADLOCK))
    }

    /// The Deployment, if the two are of different ReplicaSets of one. Only their names tell.
    fn rollout_between<'p>(&self, new: &'p Pod, old: &'p Pod) -> Option<&'p str> {
        let named = |pod: &'p Pod| {
            self.inventory.about(pod).owner_kind.as_deref().filter(|kind| *kind == "ReplicaSet")?;
            pod.owner.as_ref()?.workload.rsplit_once('-')
        };
        let (new, old) = (named(new)?, named(old)?);
        (new.0 == old.0 && new.1 != old.1).then_some(new.0)
    }

    /// No Pod on the holder wants the volume. `ended` are those there that once did.
    fn unwanted(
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
        let mounted =
            node.is_none_or(|node| node.volumes_in_use.contains(&unique_name(volume).into()));
        if !mounted || self.is_out_of_service(holder) {
            let wait =
                Fix::new("Wait. If no detach starts, read the log of kube-controller-manager.")
                    .weighed("Usually seconds.", "None.");
            let clock = Clock::none("Nothing holds the detach back, so it should start at once.");
            return Finding::new(pod, Wait::Detach, cause, wait)
                .timed(clock, Some(Step::DISK_MOVES));
        }
        if !self.is_lost(holder) {
            let look = Fix::new(format!("Wait. If it lasts, look for a failing unmount in the logs of the kubelet and the driver on {holder}."))
                .weighed("Usually seconds.", "None.");
            let clock = Clock::none("A detach is never forced from a Node that is Ready.");
            return Finding::new(
                pod,
                Wait::Unmount,
                cause + " Its kubelet has not confirmed the unmount.",
                look,
            )
            .timed(clock, Some(Step::DOUBT));
        }
        let cause = format!(
            "{cause} That Node {}, so no kubelet confirms the unmount.",
            self.how_lost(holder)
        );
        let wait = Fix::new(
            "Wait for the forced detach, and meanwhile make sure that the machine is off.",
        )
        .weighed(
            "The rest of the 6 minutes, then the detach and the attach.",
            "If the machine still runs, the disk is pulled from under a writer.",
        );
        let ways = node.map(|_| [Fix::out_of_service(&word(holder)), revive(holder)]);
        let mut finding = Finding::new(pod, Wait::ForceDetach, cause, wait)
            .or(ways.into_iter().flatten())
            .timed(self.force_detach(volume, pod, holder, ended), Some(Step::SIX_MINUTES));
        finding.caveats.push(
            "With --disable-force-detach-on-timeout this clock never ends, and a restart of \
             kube-controller-manager starts it again. A snapshot shows neither."
                .into(),
        );
        finding.doubted((!self.inventory.facts.has_events).then(|| gaps::EVENTS.sentence()))
    }

    /// The clock lives in the controller's memory, so its start can only be bounded.
    fn force_detach(
        &self,
        volume: &PersistentVolume,
        pod: &Pod,
        holder: &str,
        ended: &[&Pod],
    ) -> Clock {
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
            "The 6-minute force-detach clock runs. It started when the old Pod {gone}, and the \
             snapshot can't tell when that was. As a bound, it ends {bound} {}.{overdue}",
            latest.seen_from(self.now)
        );
        Clock::ends(earliest, Some(latest), text)
    }
}
