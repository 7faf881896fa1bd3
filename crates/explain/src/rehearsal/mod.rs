//! Commands and accidents, run on a snapshot: whether they go through, and what becomes of each Pod.

mod affected;
mod caveats;
mod limits;
mod losses;
mod outages;
mod part;
mod plan;
mod refusals;
mod remedies;
mod replay;
mod risk;
mod rollouts;
mod waits;

use std::collections::BTreeSet;
use std::rc::Rc;

pub use affected::{Affected, Outcome};
use import::time::Instant;
use import::{patch, progress};
use model::cluster::{AnyObject, Cluster, Name, Time};
use model::phrases::excerpt;
use model::sim::{
    Action, Command, CommandError, Condition, Dialect, Ending, Moment, Patch, PatchType, Step,
    Trace, simulate,
};
pub use plan::Plan;
pub use replay::Replay;
use report::{CommandRow, OutageRow, Summary, commands};
pub use risk::Risk;
use serde::Serialize;

use super::diagnosis::Examination;

const MOST_COMMANDS: usize = 100;

#[derive(Serialize)]
pub struct Rehearsal {
    /// Whether it goes through, with no risk that is not allowed.
    pub ok: bool,
    /// Those that it has, whether or not they are allowed.
    pub risks: Vec<Risk>,
    pub allowed: Vec<Risk>,
    /// Whether there is no caveat.
    pub certain: bool,
    pub commands: Vec<CommandRow>,
    pub pods: Vec<Affected>,
    pub outages: Vec<OutageRow>,
    /// The data that is deleted or put at risk.
    pub losses: Vec<String>,
    /// The rollouts and changes of scale that the commands start, and that never end.
    pub unfinished: Vec<String>,
    /// The evicted Pods that no budget covers.
    pub unbudgeted: Vec<String>,
    /// What newly waits in the end, besides Pods.
    pub waits: Vec<String>,
    /// Whether any of those is stuck, and not waiting by design.
    #[serde(skip)]
    pub leaves_objects_stuck: bool,
    pub repeats: bool,
    /// When the last Pod or command stopped changing, in seconds.
    pub ended: f64,
    pub caveats: Vec<String>,
    /// Those of the caveats that concern the commands.
    pub unchecked: Vec<String>,
    pub assumptions: Vec<String>,
    pub now: Instant,
    pub kubernetes: &'static str,
    pub state: Summary,
}

impl Rehearsal {
    /// Whether every command and rollout ends well, the cluster comes to rest, and nothing is newly
    /// stuck. Nothing can allow the opposite.
    pub fn goes_through(&self) -> bool {
        self.commands.iter().all(|command| command.exit == Some(0))
            && self.unfinished.is_empty()
            && !self.repeats
            && !self.leaves_objects_stuck
            && !self.pods.iter().any(|pod| pod.newly_stuck)
    }

    pub fn unallowed(&self) -> Vec<Risk> {
        self.risks.iter().copied().filter(|risk| !self.allowed.contains(risk)).collect()
    }

    /// Gives the verdict.
    pub fn allowing(mut self, allowed: &[Risk]) -> Self {
        let has = |risk: &Risk| match risk {
            Risk::Outage => !self.outages.is_empty(),
            Risk::Loss => !self.losses.is_empty(),
            Risk::Unchecked => !self.unchecked.is_empty(),
        };
        self.risks = Risk::ALL.into_iter().filter(has).collect();
        self.allowed = Risk::ALL.into_iter().filter(|risk| allowed.contains(risk)).collect();
        self.ok = self.goes_through() && self.unallowed().is_empty();
        self
    }
}

fn seconds(time: Time) -> f64 {
    time.0 as f64 / 1000.0
}

/// Just before the first command, when the controllers have done what was due in the snapshot.
fn start_of(trace: &Trace) -> Moment {
    trace.steps.first().map_or(trace.end(), |step| step.before)
}

/// A workload that is known only from its Pods has no manifest to patch.
fn read_patch(text: &str, kind: PatchType) -> Result<Patch, String> {
    let patch = patch::read(text, kind)?;
    Ok(Patch(Rc::new(move |live| match live {
        AnyObject::Workload(it) if it.template.source.is_empty() => Err(CommandError::client(
            format!("the snapshot lacks {}, so a patch of it can't be rehearsed", it.reference()),
        )),
        _ => (patch.0)(live),
    })))
}

fn parse(text: &str) -> Result<Command, String> {
    Command::parse(text, Dialect { namespace: "default".into(), read_patch: Some(read_patch) })
}

/// How many commands, from the first, only say that a silent Node is off. They change nothing that
/// could be waited for, so each has the next follow at once.
fn confirmations(texts: &[String], cluster: &Cluster) -> usize {
    let is_silent = |name: &Name| cluster.nodes.get(name).is_some_and(|node| !node.ready);
    let confirms = |text: &&String| match parse(text).as_ref().map(Command::accident) {
        Ok(Some((nodes, Condition::PoweredOff))) => nodes.iter().all(is_silent),
        _ => false,
    };
    texts.iter().take_while(confirms).count()
}

fn steps(texts: &[String], cluster: &Cluster) -> Result<Vec<Step>, String> {
    if texts.len() > MOST_COMMANDS {
        return Err(format!(
            "There are {} commands, and the limit is {MOST_COMMANDS}.",
            texts.len()
        ));
    }
    let mut nodes: BTreeSet<Name> = cluster.nodes.iter().map(|node| node.name).collect();
    let at_once = confirmations(texts, cluster);
    let step = |(index, text): (usize, &String)| {
        let start = excerpt(text.trim().lines().next().unwrap_or_default());
        let refuse = |why| format!("Can't run {start}: {why}.");
        let command = parse(text).map_err(refuse)?;
        if let Some(name) = command.victims().iter().find(|name| !nodes.contains(*name)) {
            return Err(refuse(format!("the snapshot has no Node {}", excerpt(name))));
        }
        nodes.extend(command.added_node().map(|(node, _)| node.name));
        let at = if index <= at_once { Some(Time::ZERO) } else { None };
        Ok(Step { at, actions: vec![Action::Run(Rc::new(command))] })
    };
    texts.iter().enumerate().map(step).collect()
}

/// A name may be used again once its Node is deleted, which only the run shows.
fn check_added_nodes(steps: &[Step], trace: &Trace) -> Result<(), String> {
    for (step, played) in steps.iter().zip(&trace.steps) {
        if let [Action::Run(command)] = &step.actions[..]
            && let Some((node, _)) = command.added_node()
            && trace.state(played.before).cluster.nodes.get(&node.name).is_some()
        {
            return Err(format!(
                "Can't add {}: there is such a Node already.",
                excerpt(&node.name)
            ));
        }
    }
    Ok(())
}

impl Examination<'_> {
    /// Runs each command when the last has come to rest. An error is bad input, or a limit.
    pub fn rehearse(&self, texts: &[String]) -> Result<Rehearsal, String> {
        let own = self.snapshot.cluster;
        if own.nodes.is_empty() {
            return Err(super::diagnosis::gaps::NODES.sentence());
        }
        let mut running = self.inventory.running(self.now);
        let steps = steps(texts, &running.cluster)?;
        let untried = limits::hold_back_pending(&mut running.cluster);
        let mut scenario = self.scenario(running.cluster.clone());
        scenario.steps = steps;
        limits::apply(&mut scenario)?;
        progress::report(format_args!("Running the commands"));
        let trace = simulate(&scenario);
        limits::check_ending(trace.ending)?;
        check_added_nodes(&scenario.steps, &trace)?;
        // What is under way in the snapshot is not the commands' doing, so it is also run alone.
        let start = start_of(&trace);
        let is_under_way = trace.is_under_way(start);
        scenario.steps = vec![Step { at: None, actions: Vec::new() }];
        let alone = is_under_way.then(|| simulate(&scenario));

        progress::report(format_args!("Following each Pod"));
        let fates = affected::fates(&trace, alone.as_ref());
        let pods = remedies::rows(self, &trace, &fates);
        let quiet = alone.as_ref().map_or(trace.state(start), |it| it.state(it.end()));
        let mut caveats = self.caveats(&caveats::Run {
            running: &running,
            trace: &trace,
            fates: &fates,
            quiet,
            untried,
        });
        caveats.add(rollouts::untried(&trace), true);
        let new_waits = waits::new_waits(&trace, alone.as_ref());
        let rehearsal = Rehearsal {
            ok: false,
            risks: Vec::new(),
            allowed: Vec::new(),
            certain: caveats.all.is_empty(),
            commands: commands(&trace),
            pods,
            outages: outages::outages(self, &trace, &fates),
            losses: losses::losses(&trace, alone.as_ref(), &fates, own),
            unfinished: rollouts::unfinished(&trace),
            unbudgeted: self.unbudgeted(&trace),
            waits: new_waits.sentences,
            leaves_objects_stuck: new_waits.is_any_stuck,
            repeats: trace.ending == Ending::Repeats,
            ended: seconds(affected::last_change(&trace)),
            caveats: caveats.all,
            unchecked: caveats.unchecked,
            assumptions: self.assumptions(&trace),
            now: self.now,
            kubernetes: self.basis.kubernetes,
            state: Summary::of(&trace.state(trace.end()).cluster),
        };
        Ok(rehearsal.allowing(&[]))
    }
}
