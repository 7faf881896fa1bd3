//! `kubectl drain` (`cmd/drain/drain.go`, and `drain.go` and `filters.go` in `pkg/drain`).

use std::collections::VecDeque;
use std::rc::Rc;

use super::edit::{self, Edit};
use super::selection::Selection;
use super::{CommandError, Terminal, aggregate};
use crate::cluster::{Cluster, Kind, LabelSelector, Name, Pod, Reference, Time};
use crate::sim::api_server::eviction::{self, Refusal};
use crate::sim::{About, BudgetRefusal, Shortfall, Wait, What, World};

const TIMED_OUT: &str = "context deadline exceeded";
pub const EVICTION_RETRY: Time = Time::seconds(5);

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Options {
    pub ignores_daemon_sets: bool,
    pub deletes_empty_dirs: bool,
    pub force: bool,
    /// False is `--disable-eviction`.
    pub evicts: bool,
    /// In place of each Pod's own.
    pub grace_period: Option<Time>,
    /// For each Node.
    pub timeout: Option<Time>,
    /// `--skip-wait-for-delete-timeout`, in seconds.
    pub skips_after: Option<u32>,
    pub pods: LabelSelector,
}

pub(super) struct Drain {
    options: Options,
    /// Drained one after another. The first is the present one.
    nodes: VecDeque<Name>,
    /// The work on the present Node, once that has begun.
    round: Option<Round>,
    /// The Nodes that could not be drained, and why.
    failed: Vec<Name>,
    errors: Vec<String>,
}

struct Round {
    began: Time,
    pods: Vec<(Rc<Pod>, Stage)>,
    errors: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Untried,
    /// By its budget, last at this time.
    Refused(Time),
    Leaving,
    Done,
}

/// Every Node is cordoned before anything is refused.
pub(super) fn start(
    world: &mut World,
    terminal: &mut Terminal,
    selection: &Selection,
    options: &Options,
) -> Option<Drain> {
    let nodes = selection.resolve(&world.cluster).into_iter().map(|node| node.map(|it| it.name));
    let nodes: VecDeque<_> =
        nodes.collect::<Result<_, _>>().map_err(|error| terminal.fail(world, error)).ok()?;
    let has_pods = |node: &Name| options.selected(&world.cluster, *node).next().is_some();
    if !options.pods.0.is_empty() && !nodes.iter().any(has_pods) {
        terminal.matched_nothing(world);
    }
    edit::run(world, terminal, selection, &Edit::Cordon(true));
    Some(Drain {
        options: options.clone(),
        nodes,
        round: None,
        failed: Vec::new(),
        errors: Vec::new(),
    })
}

/// As Go prints a duration: `20s`, `1m30s`.
fn duration(time: Time) -> String {
    match (time.0 / 3_600_000, time.0 / 60_000 % 60, (time.0 % 60_000) as f64 / 1000.0) {
        (0, 0, seconds) => format!("{seconds}s"),
        (0, minutes, seconds) => format!("{minutes}m{seconds}s"),
        (hours, minutes, seconds) => format!("{hours}h{minutes}m{seconds}s"),
    }
}

impl Drain {
    /// True when it has ended.
    pub fn advance(&mut self, world: &mut World, terminal: &mut Terminal) -> bool {
        while let Some(&node) = self.nodes.front() {
            let errors = match self
                .round
                .take()
                .map_or_else(|| self.options.begin(world, *terminal, node), Ok)
            {
                Err(refusals) => refusals,
                Ok(mut round) => {
                    if !round.advance(world, *terminal, &self.options) {
                        self.round = Some(round);
                        return false;
                    }
                    self.options.report_pending(world, *terminal, node, &round.errors);
                    round.errors
                }
            };
            if errors.is_empty() {
                terminal.print(world, format!("node/{node} drained"));
            } else {
                let why = aggregate(&errors);
                let line = format!(
                    "error: unable to drain node \"{node}\" due to error: {why}, continuing command..."
                );
                terminal.print(world, line);
                for error in &errors {
                    terminal.record_failure(world, CommandError::client(error));
                }
                self.failed.push(node);
                self.errors.extend(errors);
            }
            self.nodes.pop_front();
        }
        if !self.failed.is_empty() {
            terminal.print(world, "There are pending nodes to be drained:");
            self.failed.iter().for_each(|node| terminal.print(world, format!(" {node}")));
            // kubectl's prefix is for a lone error, and all but this one come as lists.
            let prefix = if self.errors == [TIMED_OUT] { "error: " } else { "" };
            self.errors.iter().for_each(|error| terminal.print(world, format!("{prefix}{error}")));
        }
        true
    }
}

/// What the filters make of a Pod.
enum Verdict {
    /// Only the last filter's warning is kept.
    Delete(Option<&'static str>),
    Skip(Option<&'static str>),
    Refuse(DrainRefusal),
}

/// Why a drain gives up on a Pod, where no wait would help.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DrainRefusal {
    DaemonSet,
    LocalStorage,
    NoController,
    SeveralBudgets,
}

impl DrainRefusal {
    pub fn message(self) -> &'static str {
        match self {
            Self::DaemonSet => "DaemonSet-managed Pods (use --ignore-daemonsets to ignore)",
            Self::LocalStorage => {
                "Pods with local storage (use --delete-emptydir-data to override)"
            }
            // kubectl really does say "cannot delete" twice.
            Self::NoController => {
                "cannot delete Pods that declare no controller (use --force to override)"
            }
            Self::SeveralBudgets => Refusal::SeveralBudgets.message(),
        }
    }

    /// Returns the flag that makes the drain go on all the same.
    pub fn overriding_flag(self) -> Option<&'static str> {
        match self {
            Self::DaemonSet => Some("--ignore-daemonsets"),
            Self::LocalStorage => Some("--delete-emptydir-data"),
            Self::NoController => Some("--force"),
            Self::SeveralBudgets => None,
        }
    }
}

/// Adds a Pod to those that have this message.
fn note(notes: &mut Vec<(&'static str, Vec<String>)>, message: &'static str, pod: &Pod) {
    let name = format!("{}/{}", pod.namespace, pod.name);
    match notes.iter_mut().find(|(own, _)| *own == message) {
        Some((_, pods)) => pods.push(name),
        None => notes.push((message, vec![name])),
    }
}

impl Options {
    /// `shouldSkipPod`: when a Terminating Pod is no longer waited for.
    fn skips_at(&self, pod: &Pod) -> Option<Time> {
        Some(pod.grace_ends()? + Time(i64::from(self.skips_after?) * 1000))
    }

    /// In the order of `makeFilters`.
    fn judge(&self, cluster: &Cluster, pod: &Pod, now: Time) -> Verdict {
        let daemon_set = pod.owner.filter(|owner| owner.kind == Kind::DaemonSet);
        match pod.owner {
            _ if self.skips_at(pod).is_some_and(|at| at <= now) => Verdict::Skip(None),
            // A static Pod's mirror.
            Some(owner) if owner.kind == Kind::Node => Verdict::Skip(None),
            _ if pod.is_finished() => Verdict::Delete(None),
            _ if daemon_set.is_some_and(|set| !self.force || cluster.workload(set).is_some()) => {
                if self.ignores_daemon_sets {
                    Verdict::Skip(Some("ignoring DaemonSet-managed Pods"))
                } else {
                    Verdict::Refuse(DrainRefusal::DaemonSet)
                }
            }
            _ if pod.spec.has_empty_dir && !self.deletes_empty_dirs => {
                Verdict::Refuse(DrainRefusal::LocalStorage)
            }
            Some(_) => Verdict::Delete(None),
            None if self.force => Verdict::Delete(Some("deleting Pods that declare no controller")),
            None => Verdict::Refuse(DrainRefusal::NoController),
        }
    }

    fn selected<'a>(&self, cluster: &'a Cluster, node: Name) -> impl Iterator<Item = &'a Rc<Pod>> {
        let here = cluster.pods.iter().filter(move |pod| pod.node_name == Some(node));
        here.filter(|pod| self.pods.matches(&pod.labels))
    }

    /// `GetPodsForDeletion`: the Pods, a warning for each kind, and a refusal for each kind.
    fn list(&self, world: &World, node: Name) -> (Vec<Rc<Pod>>, Vec<String>, Vec<String>) {
        let (mut pods, mut warnings, mut refusals) = (Vec::new(), Vec::new(), Vec::new());
        for pod in self.selected(&world.cluster, node) {
            let verdict = self.judge(&world.cluster, pod, world.now);
            match verdict {
                Verdict::Refuse(why) => note(&mut refusals, why.message(), pod),
                Verdict::Delete(Some(why)) | Verdict::Skip(Some(why)) => {
                    note(&mut warnings, why, pod)
                }
                _ => {}
            }
            pods.extend(matches!(verdict, Verdict::Delete(_)).then(|| pod.clone()));
        }
        let line = |(why, pods): (&str, Vec<String>)| format!("{why}: {}", pods.join(", "));
        let refusals = refusals.into_iter().map(|it| format!("cannot delete {}", line(it)));
        (pods, warnings.into_iter().map(line).collect(), refusals.collect())
    }

    /// One Pod that may not be deleted stops the drain of its Node before any is touched.
    fn begin(
        &self,
        world: &mut World,
        terminal: Terminal,
        node: Name,
    ) -> Result<Round, Vec<String>> {
        let (pods, warnings, refusals) = self.list(world, node);
        if !refusals.is_empty() {
            for pod in self.selected(&world.cluster, node) {
                if let Verdict::Refuse(why) = self.judge(&world.cluster, pod, world.now) {
                    world.trace.commands[terminal.index].refused.push((pod.clone(), why));
                }
            }
            return Err(refusals);
        }
        if !warnings.is_empty() {
            terminal.print(world, format!("Warning: {}", warnings.join("; ")));
        }
        for pod in pods.iter().filter(|_| self.evicts) {
            terminal.print(world, format!("evicting pod {}/{}", pod.namespace, pod.name));
        }
        let pods = pods.into_iter().map(|pod| (pod, Stage::Untried)).collect();
        Ok(Round { began: world.now, pods, errors: Vec::new() })
    }

    fn report_pending(&self, world: &mut World, terminal: Terminal, node: Name, errors: &[String]) {
        if !errors.is_empty() {
            let why = aggregate(errors);
            terminal.print(
                world,
                format!("There are pending pods in node \"{node}\" when an error occurred: {why}"),
            );
            for pod in self.list(world, node).0 {
                terminal.print(world, format!("pod/{}", pod.name));
            }
        }
    }
}

/// One Pod's part of a round. kubectl works on all of them at once.
struct Turn<'a> {
    world: &'a mut World,
    terminal: Terminal,
    options: &'a Options,
    began: Time,
    is_late: bool,
}

impl Round {
    /// True when it is done with every Pod.
    fn advance(&mut self, world: &mut World, terminal: Terminal, options: &Options) -> bool {
        let deadline = options.timeout.map(|timeout| self.began + timeout);
        let about = About::command(terminal.index);
        let is_late = deadline.is_some_and(|at| world.wait_until(Wait::Timeout, &about, at));
        let mut turn = Turn { world, terminal, options, began: self.began, is_late };
        for (pod, stage) in &mut self.pods {
            *stage = turn.take(pod, *stage).unwrap_or_else(|error| {
                self.errors.push(error);
                Stage::Done
            });
        }
        // Without evictions there is one wait for all the Pods, and so one error.
        self.errors.dedup();
        self.pods.retain(|(_, stage)| *stage != Stage::Done);
        self.pods.is_empty()
    }
}

impl Turn<'_> {
    fn take(&mut self, pod: &mut Rc<Pod>, stage: Stage) -> Result<Stage, String> {
        let stage = if stage == Stage::Leaving { stage } else { self.evict(pod, stage)? };
        if stage == Stage::Leaving { self.wait_for_delete(pod) } else { Ok(stage) }
    }

    fn about(&self, pod: &Rc<Pod>) -> About {
        About { command: Some(self.terminal.index), ..About::pod(pod) }
    }

    fn timed_out(&self) -> String {
        format!("global timeout reached: {}", duration(self.options.timeout.unwrap_or_default()))
    }

    /// An eviction goes by name, so a retry can meet the Pod's successor.
    fn evict(&mut self, pod: &mut Rc<Pod>, stage: Stage) -> Result<Stage, String> {
        let (namespace, name) = (pod.namespace, pod.name);
        let failure = format!("error when evicting pods/\"{name}\" -n \"{namespace}\"");
        if self.is_late {
            return Err(format!("{failure}: {}", self.timed_out()));
        }
        let current = self.world.cluster.pods.get_in(&namespace, &name).cloned();
        if let Stage::Refused(last) = stage {
            // A retry that would be refused is left out, so that the cluster can come to rest.
            let answer = current.as_ref().map(|pod| eviction::check(&self.world.cluster, pod));
            let is_futile = matches!(answer, Some(Err(Refusal::TooManyRequests(_))));
            let next =
                self.world.now.max(last + EVICTION_RETRY).next_tick(EVICTION_RETRY, self.began);
            if !self.world.wait_until(
                Wait::Eviction,
                &self.about(pod),
                (!is_futile).then_some(next),
            ) {
                return Ok(stage);
            }
        }
        let Some(current) = current else { return Ok(Stage::Done) };
        *pod = current;
        let cause = self.terminal.cause;
        let cause = match if self.options.evicts {
            eviction::evict(self.world, pod, cause)
        } else {
            Ok(cause)
        } {
            Ok(cause) => cause,
            Err(refusal @ Refusal::TooManyRequests(budget)) => {
                self.terminal.print(
                    self.world,
                    format!("{failure} (will retry after 5s): {}", refusal.message()),
                );
                self.world.record(
                    What::EvictionRefused,
                    About { object: Some(budget), ..self.about(pod) },
                    cause,
                );
                self.record_shortfall(pod, budget);
                return Ok(Stage::Refused(self.world.now));
            }
            Err(refusal) => {
                let refused = &mut self.world.trace.commands[self.terminal.index].refused;
                refused.push((pod.clone(), DrainRefusal::SeveralBudgets));
                return Err(format!("{failure}: {}", refusal.message()));
            }
        };
        self.world.delete_pod_within(pod, self.options.grace_period, cause);
        Ok(Stage::Leaving)
    }

    fn record_shortfall(&mut self, pod: &Pod, budget: Reference) {
        let cluster = &self.world.cluster;
        let object = cluster.budgets.get_in(&budget.namespace, &budget.name);
        let shortfall = object.and_then(|object| eviction::shortfall(cluster, object));
        let refusal = BudgetRefusal {
            at: self.world.moment(),
            pod: pod.uid,
            budget,
            shortfall: shortfall.unwrap_or(Shortfall::NoScale),
            message: Refusal::TooManyRequests(budget).message(),
        };
        self.world.trace.commands[self.terminal.index].budget_refusals.push(refusal);
    }

    /// It waits for the old Pod to go, and never for a new one to come.
    fn wait_for_delete(&mut self, pod: &Rc<Pod>) -> Result<Stage, String> {
        let Some(current) = self.world.cluster.current(pod) else {
            let word = if self.options.evicts { "evicted" } else { "deleted" };
            self.terminal.print(self.world, format!("pod/{} {word}", pod.name));
            return Ok(Stage::Done);
        };
        if let Some((at, seconds)) = self.options.skips_at(current).zip(self.options.skips_after)
            && self.world.wait_until(Wait::Timeout, &self.about(pod), at)
        {
            let line = format!(
                "pod \"{}\" has DeletionTimestamp older than {seconds} seconds, skipping",
                pod.name
            );
            self.terminal.print(self.world, line);
            return Ok(Stage::Done);
        }
        match self.is_late {
            true if !self.options.evicts => Err(TIMED_OUT.into()),
            true => Err(format!(
                "error when waiting for pod \"{}\" in namespace \"{}\" to terminate: {TIMED_OUT}",
                pod.name, pod.namespace
            )),
            false => Ok(Stage::Leaving),
        }
    }
}
