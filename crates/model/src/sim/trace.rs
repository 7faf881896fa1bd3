//! The output of a simulation: everything that a story may show or say.

use std::rc::Rc;

use super::history::PodHistories;
use super::node::machine::find_machine;
use super::{
    Actor, ApiError, CommandError, Condition, Config, DrainRefusal, Machine, Shortfall, Wait, What,
};
use crate::cluster::{Cluster, Name, Pod, Reference, Time, Uid};
use crate::scheduler::Decision;

#[derive(Debug, PartialEq)]
pub struct Trace {
    pub config: Config,
    /// One for each time that an actor did something, so several can share a time. Never empty.
    pub states: Vec<State>,
    pub changes: Vec<Change>,
    pub events: Vec<Event>,
    pub clocks: Vec<Clock>,
    pub attempts: Vec<Attempt>,
    /// A workload gets an entry when its Pods are first refused, and when the reason changes.
    pub create_refusals: Vec<CreateRefusal>,
    /// The kubectl commands, as they start.
    pub commands: Vec<Invocation>,
    /// Those of the scenario's steps that were reached.
    pub steps: Vec<PlayedStep>,
    pub ending: Ending,
    /// The first of the scenario's reactions that changed nothing, or asked for too many Pods.
    pub idle_reaction: Option<usize>,
    pub(super) histories: PodHistories,
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// Nothing more can happen: what is stuck then is stuck for good.
    Rest,
    /// The same Pods would be replaced in the same way for ever.
    Repeats,
    /// These three are a scenario's limits.
    OutOfTime,
    TooManyPods,
    TooMuchWork,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlayedStep {
    /// Its time, with the state that it found.
    pub before: Moment,
    /// When the cluster came to rest or was seen to repeat, unless the next step came first.
    pub rested: Option<Moment>,
}

/// One run of a command.
#[derive(Debug, Default, PartialEq)]
pub struct Invocation {
    /// As it is shown, in a picture or wherever else it may be passed on.
    pub text: String,
    /// As it was written, for the terminal of the one who wrote it.
    pub written: String,
    pub kind: CommandKind,
    pub started: Moment,
    /// A line that a retry would print again is here once.
    pub output: Vec<(Moment, String)>,
    /// With the exit status.
    pub ended: Option<(Moment, u8)>,
    /// The Pods on which a drain gave up for a reason that no wait would end, with that reason.
    pub refused: Vec<(Rc<Pod>, DrainRefusal)>,
    pub budget_refusals: Vec<BudgetRefusal>,
    /// Why it failed.
    pub errors: Vec<CommandError>,
    /// Whether it found no object to act on.
    pub matched_nothing: bool,
    /// The fields of its patch that the API lacks.
    pub unknown_fields: Vec<String>,
}

impl Invocation {
    pub fn runs_at(&self, moment: Moment) -> bool {
        self.started.state <= moment.state
            && self.ended.is_none_or(|(end, _)| moment.state < end.state)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum CommandKind {
    /// It ends as soon as it starts.
    #[default]
    Immediate,
    Delete,
    Drain,
}

/// An eviction that a budget refused, with the count as it stood then.
#[derive(Debug, PartialEq)]
pub struct BudgetRefusal {
    pub at: Moment,
    pub pod: Uid,
    pub budget: Reference,
    pub shortfall: Shortfall,
    /// The API server's own words.
    pub message: &'static str,
}

/// A Pod that the API server did not let a workload make.
#[derive(Debug, PartialEq)]
pub struct CreateRefusal {
    pub at: Moment,
    pub workload: Reference,
    pub error: ApiError,
}

#[derive(Debug, PartialEq)]
pub struct State {
    pub time: Time,
    pub cluster: Cluster,
    /// What is really going on, which the API may not know.
    pub machines: Vec<Rc<Machine>>,
    /// The provisioners that are not running. No API object says so.
    pub stopped_provisioners: Vec<Name>,
}

/// A place in a trace: a state, and a time from that state's own up to the next one's.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Moment {
    pub state: usize,
    pub time: Time,
}

/// The objects that a change or a clock concerns.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct About {
    pub node: Option<Name>,
    pub pod: Option<Rc<Pod>>,
    pub volume: Option<Name>,
    /// One of any other kind.
    pub object: Option<Reference>,
    /// Its index in the trace.
    pub command: Option<usize>,
}

impl About {
    pub fn node(name: &Name) -> Self {
        Self { node: Some(*name), ..Self::default() }
    }

    pub fn pod(pod: &Rc<Pod>) -> Self {
        Self { node: pod.node_name, pod: Some(pod.clone()), ..Self::default() }
    }

    pub fn volume(name: &Name) -> Self {
        Self { volume: Some(*name), ..Self::default() }
    }

    pub fn object(reference: Reference) -> Self {
        Self { object: Some(reference), ..Self::default() }
    }

    pub fn command(index: usize) -> Self {
        Self { command: Some(index), ..Self::default() }
    }

    pub fn attachment(volume: &Name, node: &Name) -> Self {
        Self { volume: Some(*volume), ..Self::node(node) }
    }

    pub fn uid(&self) -> Option<Uid> {
        self.pod.as_ref().map(|pod| pod.uid)
    }

    pub fn concerns(&self, key: Key) -> bool {
        match key {
            Key::Any => true,
            Key::Node(name) => self.node.as_deref() == Some(name),
            Key::Pod(uid) => self.uid() == Some(uid),
            Key::Volume(name) => self.volume.as_deref() == Some(name),
            Key::Object(_) | Key::Attachment(..) => self.keys().any(|own| own == key),
        }
    }

    /// Each key that picks it out, other than `Any`.
    pub fn keys(&self) -> impl Iterator<Item = Key<'static>> + use<> {
        let (node, volume) = (self.node.map(Name::as_str), self.volume.map(Name::as_str));
        let pod = self.pod.as_deref();
        let keys = [
            node.map(Key::Node),
            volume.map(Key::Volume),
            volume.zip(node).map(|(volume, node)| Key::Attachment(volume, node)),
            self.uid().map(Key::Pod),
            self.object.map(Key::Object),
            pod.map(Pod::reference).map(Key::Object),
            pod.and_then(|pod| pod.owner).map(Key::Object),
        ];
        keys.into_iter().flatten()
    }
}

/// Picks out the changes or clocks of one object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key<'a> {
    Any,
    Node(&'a str),
    Pod(Uid),
    Volume(&'a str),
    /// A volume on a Node.
    Attachment(&'a str, &'a str),
    /// A Pod goes by its own name, and by its owner's.
    Object(Reference),
}

#[derive(Debug, PartialEq)]
pub struct Change {
    pub at: Moment,
    pub actor: Actor,
    pub what: What,
    pub about: About,
    /// The index of the change that led to this one. What the user does has none.
    pub cause: Option<usize>,
}

/// A Kubernetes Event.
#[derive(Debug, PartialEq)]
pub struct Event {
    pub at: Moment,
    pub warning: bool,
    pub reason: &'static str,
    /// Empty for an object that has none.
    pub namespace: Name,
    /// As `kubectl` prints it: `pod/web-0`.
    pub object: String,
    pub message: String,
}

impl Event {
    /// Its `type`.
    pub fn kind(&self) -> &'static str {
        if self.warning { "Warning" } else { "Normal" }
    }
}

/// A wait, kept after it ends.
#[derive(Debug, PartialEq)]
pub struct Clock {
    pub wait: Wait,
    pub about: About,
    pub started: Moment,
    /// `None` for a wait that no timer will end.
    pub deadline: Option<Time>,
    pub stopped: Option<Moment>,
}

impl Clock {
    pub fn runs_at(&self, moment: Moment) -> bool {
        self.started.state <= moment.state
            && self.stopped.is_none_or(|end| moment.state < end.state)
    }

    /// Whether it reached its deadline, as against being cut short.
    pub fn ran_out(&self) -> bool {
        self.deadline.zip(self.stopped).is_some_and(|(deadline, end)| end.time >= deadline)
    }
}

/// One scheduling cycle.
#[derive(Debug, PartialEq)]
pub struct Attempt {
    pub at: Moment,
    pub pod: Uid,
    pub decision: Rc<Decision>,
}

impl State {
    pub fn machine(&self, name: &str) -> Option<&Machine> {
        find_machine(&self.cluster, &self.machines, name).map(|machine| &**machine)
    }

    /// Whether a Pod really serves. The API still reads it as ready for a while after its machine is lost.
    pub fn serves(&self, pod: &Pod) -> bool {
        let machine = pod.node_name.and_then(|node| self.machine(&node));
        pod.ready
            && !pod.terminating
            && machine.is_some_and(|machine| machine.condition == Condition::Up)
    }
}

impl Trace {
    pub(super) fn starting(config: Config, first: State) -> Self {
        Self {
            config,
            states: vec![first],
            changes: Vec::new(),
            events: Vec::new(),
            clocks: Vec::new(),
            attempts: Vec::new(),
            commands: Vec::new(),
            steps: Vec::new(),
            ending: Ending::Rest,
            idle_reaction: None,
            create_refusals: Vec::new(),
            histories: PodHistories::default(),
        }
    }

    /// Where a step leaves the cluster: at rest, or else as the next step finds it.
    pub fn after_step(&self, index: usize) -> Moment {
        let rested = self.steps.get(index).and_then(|step| step.rested);
        rested.or(self.steps.get(index + 1).map(|next| next.before)).unwrap_or(self.end())
    }

    pub fn state(&self, moment: Moment) -> &State {
        &self.states[moment.state]
    }

    /// The states from time zero up to a moment.
    pub fn states_until(&self, moment: Moment) -> impl Iterator<Item = &State> {
        self.states[..=moment.state].iter().filter(|state| state.time >= Time::ZERO)
    }

    /// When every actor has done what was due at this time.
    pub fn at(&self, time: Time) -> Moment {
        let later = self.states.partition_point(|state| state.time <= time);
        Moment { state: later.saturating_sub(1), time }
    }

    /// The same time, with the state before this one.
    pub fn before(&self, moment: Moment) -> Moment {
        Moment { state: moment.state.saturating_sub(1), ..moment }
    }

    /// A moment this far through a wait, and before whatever ends it. A wait that never ends is
    /// taken to last five minutes.
    pub fn during(&self, clock: &Clock, percent: i32) -> Moment {
        let end = clock.stopped.map_or(clock.started.time + Time::seconds(300), |end| end.time);
        let moment = self.at(clock.started.time
            + Time::seconds((end - clock.started.time).as_seconds() * percent / 100));
        let last = clock.stopped.map_or(usize::MAX, |end| (end.state - 1).max(clock.started.state));
        Moment { state: moment.state.min(last), ..moment }
    }

    pub fn end(&self) -> Moment {
        let state = self.states.len() - 1;
        Moment { state, time: self.states[state].time }
    }

    /// The first such change since the story's time zero.
    pub fn first(&self, kinds: &[What], key: Key) -> Option<&Change> {
        let mut changes = self.changes_of(key).map(|index| &self.changes[index]);
        changes.find(|change| change.at.time >= Time::ZERO && kinds.contains(&change.what))
    }

    /// The first change of this kind since time zero, whatever it concerns.
    pub fn any(&self, what: What) -> Option<&Change> {
        self.first(&[what], Key::Any)
    }

    /// The moment of a change, or the end if it never came.
    pub fn when(&self, change: Option<&Change>) -> Moment {
        change.map_or(self.end(), |change| change.at)
    }

    /// The index of the last such change up to a state.
    pub fn latest(&self, kinds: &[What], key: Key, state: usize) -> Option<usize> {
        self.changes_of(key).rfind(|index| {
            let change = &self.changes[*index];
            change.at.state <= state && kinds.contains(&change.what)
        })
    }

    /// The changes that made the states after `start`, up to that of `end`.
    pub fn changes_between(&self, start: Moment, end: Moment) -> &[Change] {
        let after = |state| self.changes.partition_point(|change| change.at.state <= state);
        &self.changes[after(start.state)..after(end.state.max(start.state))]
    }

    pub fn cause_of(&self, change: &Change) -> Option<&Change> {
        self.changes.get(change.cause?)
    }

    /// The first such clock since time zero.
    pub fn clock(&self, wait: Wait, key: Key) -> Option<&Clock> {
        self.clocks.iter().find(|clock| {
            clock.wait == wait && clock.started.time >= Time::ZERO && clock.about.concerns(key)
        })
    }

    pub fn running(&self, wait: Wait, key: Key, moment: Moment) -> Option<&Clock> {
        let is_found = |clock: &&Clock| clock.wait == wait && clock.runs_at(moment);
        match key {
            Key::Pod(uid) => self.clocks_of(uid).find(is_found),
            _ => self.clocks.iter().filter(is_found).find(|clock| clock.about.concerns(key)),
        }
    }

    /// Whether a clock runs that will change something.
    pub fn is_under_way(&self, moment: Moment) -> bool {
        let mut running = self.clocks.iter().filter(|clock| clock.runs_at(moment));
        running.any(|clock| clock.deadline.is_some() && !clock.wait.is_routine())
    }

    /// The commands since time zero that had ended badly by then.
    pub fn failed_commands(&self, moment: Moment) -> impl Iterator<Item = &Invocation> {
        self.commands.iter().filter(move |command| {
            command.started.time >= Time::ZERO
                && command.ended.is_some_and(|(at, status)| status != 0 && at.state <= moment.state)
        })
    }

    pub fn last_attempt(&self, pod: Uid, moment: Moment) -> Option<&Attempt> {
        self.attempts_of(pod).rfind(|attempt| attempt.at.state <= moment.state)
    }
}
