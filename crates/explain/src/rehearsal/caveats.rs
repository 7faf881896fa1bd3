//! What a rehearsal assumes, and what it could not check.

use std::collections::{BTreeMap, BTreeSet};

use import::scenario::{UNMODELLED_KINDS, patch_caveats, silent_nodes};
use import::snapshot::owners::Running;
use import::snapshot::running::is_long_ago;
use model::cluster::{Kind, Name, Pod, Reference, Time};
use model::scheduler::Snapshot;
use model::sim::{POD_STOP, PROVISION_TAKES, State, Trace, Wait, What};
use report::ties;

use super::affected::Fate;
use super::start_of;
use crate::advice::{counted, some_of};
use crate::diagnosis::{Examination, doubts, gaps};
use crate::pod::full_name;
use crate::waits::FORCE_DETACH_LONG;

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

/// Each is a reason why the real cluster may do otherwise.
#[derive(Default)]
pub(super) struct Caveats {
    pub all: Vec<String>,
    /// Those of them that bear on what the commands do.
    pub unchecked: Vec<String>,
}

impl Caveats {
    pub fn add(&mut self, caveats: impl IntoIterator<Item = String>, concerns_commands: bool) {
        for caveat in caveats {
            if concerns_commands && !self.unchecked.contains(&caveat) {
                self.unchecked.push(caveat.clone());
            }
            if !self.all.contains(&caveat) {
                self.all.push(caveat);
            }
        }
    }
}

impl Run<'_> {
    /// Whether it has a workload or a budget in common with a Pod that the commands touch.
    fn is_near(&self, other: &Pod) -> bool {
        let budgets = self.running.cluster.budgets.within(&other.namespace).iter();
        let budgets: Vec<_> =
            budgets.filter(|it| it.selects(other.namespace, &other.labels)).collect();
        self.pods().any(|pod| {
            pod.uid == other.uid
                || pod.owner.is_some() && pod.workload() == other.workload()
                || budgets.iter().any(|budget| budget.selects(pod.namespace, &pod.labels))
        })
    }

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
pub(super) fn about(
    names: impl IntoIterator<Item = String>,
    sentence: impl Fn(String) -> String,
) -> Option<String> {
    Some(some_of(names)).filter(|names| !names.is_empty()).map(sentence)
}

impl Examination<'_> {
    pub(super) fn caveats(&self, run: &Run) -> Caveats {
        let (mut caveats, facts) = (Caveats::default(), &self.inventory.facts);
        let moves_pods = !run.fates.is_empty();
        // With objects missing, the commands may touch Pods that are not there to be seen.
        caveats.add(self.basis.doubts.clone(), moves_pods || facts.cut_off || facts.is_dump);
        caveats.add(idle_commands(run.trace), true);
        if self.snapshot.cluster.pods.is_empty() {
            // A whole snapshot in which no workload makes a Pod is of a cluster that has none.
            let has_none = run.quiet.cluster.pods.is_empty() && self.is_whole();
            caveats.add([gaps::PODS.sentence()], !has_none);
        }
        caveats.add(self.gaps(run), true);
        caveats.add(self.left_out(run), moves_pods);
        caveats.add(self.other_controllers(run), true);
        add_unexplained(&mut caveats, run);
        caveats
    }

    /// The evicted Pods that no budget covers, where the snapshot shows what budgets there are.
    pub(super) fn unbudgeted(&self, trace: &Trace) -> Vec<String> {
        if self.lacks_budgets() {
            return Vec::new();
        }
        let mut all = Vec::new();
        for change in trace.changes.iter().filter(|change| change.what == What::PodEvicted) {
            let Some(pod) = change.about.pod.as_ref().filter(|pod| pod.is_active()) else {
                continue;
            };
            let mut budgets = trace.state(change.at).cluster.budgets.within(&pod.namespace).iter();
            if !budgets.any(|budget| budget.selects(pod.namespace, &pod.labels)) {
                all.push(full_name(pod));
            }
        }
        all
    }

    /// Every cluster has two PriorityClasses, so with those it is the whole snapshot command's.
    fn is_whole(&self) -> bool {
        !self.snapshot.cluster.priority_classes.is_empty()
    }

    fn lacks_budgets(&self) -> bool {
        self.snapshot.cluster.budgets.is_empty() && !self.is_whole()
    }

    fn left_out(&self, run: &Run) -> Vec<String> {
        let unread = self.inventory.facts.unread.iter().take(5);
        let mut all: Vec<_> = unread
            .map(|why| format!("An object is left out, as it can't be read: {why}."))
            .collect();
        if run.untried > 0 {
            all.push(format!("The cluster is large, so {} that the snapshot has as Pending are not tried again. They could take room that the commands free or need.", counted(run.untried, "Pod")));
        }
        all
    }

    fn gaps(&self, run: &Run) -> Vec<String> {
        let mut all = Vec::new();
        if run.trace.any(What::PodEvicted).is_some() && self.lacks_budgets() {
            all.push(gaps::BUDGETS.sentence());
        }
        all.extend(about(run.involved(&run.running.inferred), |names| {
            format!("The workloads of {names} are inferred from their Pods. Their replicas, order and strategy could not be checked. Add the output of `{}` to the snapshot.", gaps::WORKLOADS.command)
        }));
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

/// Those that end well, and do less than they seem to.
fn idle_commands(trace: &Trace) -> Vec<String> {
    let mut all = Vec::new();
    for command in &trace.commands {
        let text = &command.written;
        if command.matched_nothing {
            all.push(format!("`{text}` matches nothing in the snapshot."));
        }
        for field in &command.unknown_fields {
            all.push(format!("The API has no field {field}, and drops it from the patch."));
        }
        all.extend(patch_caveats(text));
    }
    all
}

/// Where the model, left alone, does not agree with the snapshot.
fn add_unexplained(caveats: &mut Caveats, run: &Run) {
    let (trace, start) = (run.trace, start_of(run.trace));
    let failing = about(run.involved(&run.running.failing), |names| {
        format!("No Pod of {names} works in the snapshot, so new ones are taken never to be ready.")
    });
    caveats.add(failing, true);

    let first = trace.states[0].cluster.pods.iter();
    let stuck = first.filter(|pod| !pod.ready && pod.is_active() && is_long_ago(pod.created_at));
    let cured: Vec<_> =
        stuck.filter(|pod| run.quiet.cluster.current(pod).is_some_and(|it| it.ready)).collect();
    let sentence = about(cured.iter().map(|pod| full_name(pod)), |names| {
        format!(
            "In the model these get ready with no command, though the snapshot has them waiting: {names}."
        )
    });
    caveats.add(sentence, cured.iter().any(|pod| run.is_near(pod)));

    let early = trace.changes.iter().take_while(|change| change.at.state <= start.state);
    let made: Vec<_> =
        early.filter(|it| it.what == What::PodCreated).flat_map(|it| &it.about.pod).collect();
    let lacking: BTreeSet<_> = made.iter().filter_map(|pod| pod.workload()).collect();
    let sentence = about(
        lacking.iter().map(|it| format!("{}/{}", it.namespace, it.name)),
        |names| {
            format!(
                "The model makes at once the Pods that {names} lack. A quota or a webhook may be refusing those."
            )
        },
    );
    caveats.add(sentence, made.iter().any(|pod| run.is_near(pod)));

    let clocks = trace.clocks.iter().filter(|it| it.wait == Wait::ForceDetach);
    let forced: Vec<_> = clocks
        .filter(|it| it.runs_at(start) && it.ran_out())
        .filter_map(|it| it.about.volume)
        .collect();
    let sentence = about(forced.iter().map(|volume| volume.to_string()), |names| {
        format!(
            "The snapshot doesn't show when the {FORCE_DETACH_LONG} clock of {names} started, so it is counted from now."
        )
    });
    let is_used = |volume: &Name| run.pods().any(|pod| run.running.cluster.uses(pod, volume));
    caveats.add(sentence, forced.iter().any(is_used));
}
