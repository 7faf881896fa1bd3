//! What a rehearsal assumes, what it could not check, and what it would cost in data.

use std::collections::{BTreeMap, BTreeSet};

use super::affected::{Fate, Outcome};
use super::start_of;
use crate::cluster::{Kind, Pod, Reference, Time};
use crate::explain::advice::{counted, some_of};
use crate::explain::diagnosis::{Examination, doubts, gaps};
use crate::explain::pod::full_name;
use crate::explain::waits::FORCE_DETACH_LONG;
use crate::import::scenario::{UNMODELLED_KINDS, silent_nodes};
use crate::import::snapshot::owners::Running;
use crate::import::snapshot::running::is_long_ago;
use crate::report::ties;
use crate::scheduler::Snapshot;
use crate::sim::{POD_STOP, PROVISION_TAKES, State, Trace, Wait, What};

/// What the labels of a Node or a Pod hold, where an autoscaler adds and removes Nodes.
const AUTOSCALERS: [&str; 2] = ["karpenter", "cluster-autoscaler"];

pub(super) struct Run<'a> {
    pub running: &'a Running,
    pub trace: &'a Trace,
    pub fates: &'a [Fate],
    /// Where the snapshot would come to rest with no command.
    pub quiet: &'a State,
    /// How many Pending Pods were kept from the scheduler.
    pub untried: usize,
}

impl Run<'_> {
    fn pods(&self) -> impl Iterator<Item = &Pod> {
        self.fates.iter().map(|fate| &**fate.lineage.first())
    }

    /// Those of the workloads that have an affected Pod, by name.
    fn involved(&self, workloads: &BTreeSet<Reference>) -> BTreeSet<String> {
        let owned = self.pods().filter(|pod| {
            [pod.owner, pod.workload()].iter().flatten().any(|it| workloads.contains(it))
        });
        owned.filter_map(Pod::workload).map(|it| format!("{}/{}", it.namespace, it.name)).collect()
    }
}

/// A sentence about some names, unless there are none.
fn about(
    names: impl IntoIterator<Item = String>,
    sentence: impl Fn(String) -> String,
) -> Option<String> {
    Some(some_of(names)).filter(|names| !names.is_empty()).map(sentence)
}

impl Examination<'_> {
    /// Each is a reason why the real cluster may do otherwise.
    pub(super) fn caveats(&self, run: &Run) -> Vec<String> {
        let mut all = self.basis.doubts.clone();
        all.extend(self.gaps(run));
        all.extend(self.other_controllers(run));
        all.extend(self.unexplained(run));
        let mut seen = BTreeSet::new();
        all.retain(|caveat| seen.insert(caveat.clone()));
        all
    }

    fn gaps(&self, run: &Run) -> Vec<String> {
        let (cluster, facts) = (self.snapshot.cluster, &self.inventory.facts);
        let mut all = Vec::from_iter(cluster.pods.is_empty().then(|| gaps::PODS.sentence()));
        // Every cluster has two PriorityClasses, so with those it is the whole snapshot command's.
        let evicts = run.trace.any(What::PodEvicted).is_some();
        if evicts && cluster.budgets.is_empty() && cluster.priority_classes.is_empty() {
            all.push(gaps::BUDGETS.sentence());
        }
        all.extend(about(run.involved(&run.running.inferred), |names| {
            format!("The workloads of {names} are inferred from their Pods. Their replicas, order and strategy could not be checked. Add the output of `{}` to the snapshot.", gaps::WORKLOADS.command)
        }));
        all.extend(
            facts
                .unread
                .iter()
                .take(5)
                .map(|why| format!("An object is left out, as it can't be read: {why}.")),
        );
        let no_pods = Snapshot { nodes: Vec::new(), ..self.snapshot };
        all.extend(
            run.pods()
                .flat_map(|pod| doubts(&no_pods, pod))
                .map(|it| it.replace("The Pod", "A Pod")),
        );
        all.extend(about(
            run.pods().filter(|pod| !pod.spec.inline_disks.is_empty()).map(full_name),
            |names| {
                format!(
                    "The disks in the specs of {names} are taken to move with no detach or attach."
                )
            },
        ));
        if run.untried > 0 {
            all.push(format!("The cluster is large, so {} that the snapshot has as Pending are not tried again. They could take room that the commands free or need.", counted(run.untried, "Pod")));
        }
        all
    }

    fn other_controllers(&self, run: &Run) -> Vec<String> {
        let (cluster, mut owners) = (self.snapshot.cluster, BTreeMap::<_, Vec<_>>::new());
        for pod in run.pods() {
            let workloads = [pod.owner, pod.workload()]
                .into_iter()
                .flatten()
                .filter_map(|it| cluster.workload(it));
            let is_managed =
                workloads.filter_map(|it| it.owner).any(|owner| owner.kind == Kind::Other);
            if pod.owner.is_some_and(|owner| owner.kind == Kind::Other) {
                owners.entry(Some(self.owner_kind(pod))).or_default().push(full_name(pod));
            } else if is_managed {
                owners.entry(None).or_default().push(full_name(pod));
            }
        }
        let sentence = |(kind, pods)| match (kind, some_of::<String>(pods)) {
            (Some("Job"), pods) => format!(
                "Jobs are not modelled. One whose Pod is stopped starts that work again, or fails at its backoffLimit: {pods}."
            ),
            (Some(kind), pods) => format!(
                "A {kind} is not modelled, and may replace its Pods, fail over or refuse an eviction: {pods}."
            ),
            (None, pods) => format!(
                "An operator manages the workloads of {pods}. It is not modelled, and may step in or undo a command."
            ),
        };
        let mut all: Vec<_> = owners.into_iter().map(sentence).collect();
        all.extend(about(run.involved(&run.running.altered), |names| {
            format!("The Pods of {names} have other containers or requests than their template, as from a webhook or an autoscaler. New ones are taken to be changed alike.")
        }));
        if run.fates.is_empty() {
            return all;
        }
        for (kinds, effect) in UNMODELLED_KINDS.iter().filter(|(kinds, _)| !kinds.contains(&"Job"))
        {
            let present = kinds.iter().filter(|kind| self.inventory.facts.skipped.contains(**kind));
            all.extend(about(present.map(|kind| kind.to_string()), |kinds| {
                format!("{kinds}: in the snapshot but not modelled, and {effect}.")
            }));
        }
        let keys = cluster.nodes.iter().flat_map(|node| &node.labels.0).map(|(key, _)| key);
        let mut words =
            keys.chain(cluster.pods.iter().flat_map(|pod| &pod.labels.0).map(|(_, value)| value));
        if let Some(name) =
            words.find_map(|word| AUTOSCALERS.iter().find(|name| word.contains(**name)))
        {
            all.push(format!("The cluster seems to run {name}, which is not modelled. It may add a Node for a Pending Pod, or remove one that this answer counts on."));
        }
        all
    }

    /// Where the model, left alone, does not agree with the snapshot.
    fn unexplained(&self, run: &Run) -> Vec<String> {
        let (first, trace) = (&run.trace.states[0].cluster, run.trace);
        let stuck = first
            .pods
            .iter()
            .filter(|pod| !pod.ready && pod.is_active() && is_long_ago(pod.created_at));
        let cured = stuck.filter(|pod| run.quiet.cluster.current(pod).is_some_and(|it| it.ready));
        let made = trace
            .changes
            .iter()
            .filter(|it| it.what == What::PodCreated && it.at.state <= start_of(trace).state);
        let lacking: BTreeSet<_> =
            made.filter_map(|it| it.about.pod.as_ref()?.workload()).collect();
        let forced = trace.clocks.iter().filter(|it| {
            it.wait == Wait::ForceDetach && it.runs_at(start_of(trace)) && it.ran_out()
        });
        [
            about(run.involved(&run.running.failing), |names| format!("No Pod of {names} works in the snapshot, so new ones are taken never to be ready.")),
            about(cured.map(|pod| full_name(pod)), |names| format!("In the model these get ready with no command, though the snapshot has them waiting: {names}.")),
            about(lacking.iter().map(|it| format!("{}/{}", it.namespace, it.name)), |names| format!("The model makes at once the Pods that {names} lack. A quota or a webhook may be refusing those.")),
            about(forced.filter_map(|it| Some(it.about.volume?.to_string())), |names| format!("The snapshot doesn't show when the {FORCE_DETACH_LONG} clock of {names} started, so it is counted from now.")),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// What holds for any rehearsal.
    pub(super) fn assumptions(&self, trace: &Trace) -> Vec<String> {
        let config = trace.config;
        let [stop, detach, attach, provision] =
            [POD_STOP, config.detach_takes, config.attach_takes, PROVISION_TAKES]
                .map(Time::as_seconds);
        let mut all = self.basis.assumptions[usize::from(self.basis.cut_off.is_some())..].to_vec();
        all.push(format!(
            "The times are assumed: a Pod stops in {stop} s, a detach takes {detach} s, an attach {attach} s and a new volume {provision} s. A Pod starts at once, with no image to pull, and is ready after its probes' initial delay. Each command starts as soon as the last has come to rest."
        ));
        all.push("Autoscalers, admission webhooks and quotas are not modelled, and the snapshot command doesn't get them. Any that the cluster has could change the result.".into());
        all.extend(silent_nodes(&trace.states[0].cluster));
        if !ties(trace).is_empty() {
            all.push(
                "Where Nodes tie, the first by name is taken. The real scheduler picks at random."
                    .into(),
            );
        }
        all
    }
}

pub(super) fn losses(trace: &Trace, fates: &[Fate]) -> Vec<String> {
    let since = start_of(trace);
    let changes =
        |what| trace.changes.iter().filter(move |it| it.what == what && it.at.state > since.state);
    let start = &trace.state(since).cluster;
    let volumes = changes(What::Gone)
        .filter_map(|it| it.about.object)
        .filter(|it| it.kind == Kind::PersistentVolume);
    let erased =
        volumes.filter_map(|it| start.volumes.get(&it.name)).filter(|it| it.deleted_on_release);
    let erased = erased.map(|it| {
        it.claim_ref
            .map_or(it.name.to_string(), |claim| format!("{}/{}", claim.namespace, claim.name))
    });
    let torn: BTreeSet<_> = changes(What::DataAtRisk)
        .filter_map(|it| Some(full_name(it.about.pod.as_ref()?)))
        .collect();
    let end = &trace.state(trace.end()).cluster;
    let left = fates.iter().map(|fate| fate.lineage.first()).filter(|pod| {
        start.current(pod).is_some() && end.current(pod).is_none_or(|it| it.terminating)
    });
    let gone = fates.iter().filter(|fate| fate.outcome == Outcome::Gone);
    [
        about(erased, |names| format!("The volumes of these claims are deleted, with their data: {names}.")),
        about(torn, |names| format!("A disk is pulled from a machine that may still be writing to it, which can corrupt it: {names}.")),
        about(gone.map(|fate| full_name(fate.lineage.first())), |names| format!("These have no controller, and are gone for good: {names}.")),
        about(left.filter(|pod| pod.spec.has_empty_dir).map(|pod| full_name(pod)), |names| format!("These lose what their emptyDir volumes hold: {names}.")),
    ]
    .into_iter()
    .flatten()
    .collect()
}
