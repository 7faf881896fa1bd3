//! What the actors share: the API, the machines, the clocks and the growing trace.

use std::collections::HashMap;
use std::rc::Rc;

use super::clocks::Clocks;
use super::controllers::{attach_detach, controller_utils};
use super::indexer::Indexer;
use super::node::machine::find_machine;
use super::scheduling::scheduling_queue;
use super::{
    ACTORS, About, Actor, Change, Config, Event, Key, Machine, Moment, Pass, Scenario, State,
    Trace, Watch, What, kubectl,
};
use crate::cluster::{Cluster, Kind, Name, Pod, Reference, Time};

pub(super) struct World {
    pub now: Time,
    pub config: Config,
    /// The CSI drivers that every machine runs.
    pub drivers: Vec<Name>,

    pub cluster: Cluster,
    pub indexer: Indexer,
    pub machines: Vec<Rc<Machine>>,
    pub stopped_provisioners: Vec<Name>,
    pub queue: scheduling_queue::Queue,
    pub attach_detach: attach_detach::Memory,
    pub controllers: controller_utils::Memory,
    /// The commands that have yet to end.
    pub commands: Vec<kubectl::Waiting>,
    pub pods_made: u32,
    pub claims_made: u32,

    pub trace: Trace,
    /// Roughly the size of the trace, in machine words.
    pub work: usize,
    pub actor: Actor,
    pub acted: bool,
    /// By actor.
    pub seats: Vec<Seat>,
    /// The index of the last change of each kind to each object. It is never iterated.
    latest: HashMap<(What, Key<'static>), usize>,
}

/// What the world keeps for one actor.
#[derive(Default)]
pub(super) struct Seat {
    /// The world as it was when its last pass began.
    cluster: Cluster,
    machines: Vec<Rc<Machine>>,
    /// Whether its last pass did anything.
    acted: bool,
    pub clocks: Clocks,
}

impl World {
    pub fn new(scenario: &Scenario) -> Self {
        let (now, cluster) = (scenario.starts_at(), scenario.cluster.clone());
        let machines = Machine::behind(&cluster, now, scenario.config.version.node_grace);
        let first = State {
            time: now,
            cluster: cluster.clone(),
            machines: machines.clone(),
            stopped_provisioners: Vec::new(),
        };
        Self {
            now,
            config: scenario.config,
            drivers: scenario.drivers.clone(),
            machines,
            stopped_provisioners: Vec::new(),
            queue: scheduling_queue::Queue::default(),
            attach_detach: attach_detach::Memory::default(),
            controllers: controller_utils::Memory::default(),
            commands: Vec::new(),
            pods_made: cluster.pods.iter().map(|pod| pod.uid.0).max().unwrap_or(0),
            claims_made: 0,
            cluster,
            indexer: Indexer::default(),
            trace: Trace::starting(scenario.config, first),
            work: 0,
            actor: Actor::User,
            acted: false,
            seats: (0..=ACTORS.len()).map(|_| Seat::default()).collect(),
            latest: HashMap::new(),
        }
    }

    /// Gives an actor a pass, unless nothing that it watches has changed and no clock of its is due.
    pub fn offer(&mut self, actor: Actor, pass: Pass, watch: Watch) -> bool {
        let seat = &self.seats[actor as usize];
        let any =
            |kinds: &[Kind]| kinds.iter().any(|kind| self.cluster.differs(&seat.cluster, *kind));
        let has_news = match watch {
            Watch::Objects(kinds) => any(kinds),
            Watch::ObjectsAndMachines(kinds) => {
                let addresses = self.machines.iter().map(Rc::as_ptr);
                any(kinds) || !addresses.eq(seat.machines.iter().map(Rc::as_ptr))
            }
            Watch::Everything => true,
        };
        if !(has_news || seat.acted || seat.clocks.is_due(self.now)) {
            return false;
        }
        let watches_machines = matches!(watch, Watch::ObjectsAndMachines(_));
        let machines = if watches_machines { self.machines.clone() } else { Vec::new() };
        let cluster = self.cluster.clone();
        let acted = self.run(actor, pass);
        let seat = &mut self.seats[actor as usize];
        (seat.cluster, seat.machines, seat.acted) = (cluster, machines, acted);
        acted
    }

    /// Gives an actor a pass soon, for news that no object carries.
    pub fn wake(&mut self, actor: Actor) {
        self.seats[actor as usize].acted = true;
    }

    /// Gives one actor a pass. If it did anything, that is a new state of the trace.
    pub fn run(&mut self, actor: Actor, pass: impl FnOnce(&mut Self)) -> bool {
        (self.actor, self.acted) = (actor, false);
        let events = self.trace.events.len();
        pass(self);
        self.stop_unwanted_clocks();
        let last = &self.trace.states[self.trace.states.len() - 1].cluster;
        for kind in Kind::ALL.iter().copied().filter(|kind| self.cluster.differs(last, *kind)) {
            self.work += self.cluster.count(kind);
            self.acted = true;
        }
        // An Event needs a state to belong to, though it gives no actor anything to do.
        if self.acted || self.trace.events.len() > events {
            self.work += 100 + self.machines.len();
            let (cluster, machines) = (self.cluster.clone(), self.machines.clone());
            let stopped_provisioners = self.stopped_provisioners.clone();
            self.trace.states.push(State {
                time: self.now,
                cluster,
                machines,
                stopped_provisioners,
            });
        }
        self.acted
    }

    /// The cluster as it was when the present actor's last pass began, as an informer would have it.
    pub fn seen(&self) -> &Cluster {
        &self.seats[self.actor as usize].cluster
    }

    pub fn has_changed(&self, kind: Kind) -> bool {
        self.cluster.differs(self.seen(), kind)
    }

    pub fn machine_has_changed(&self, index: usize) -> bool {
        let seen = self.seats[self.actor as usize].machines.get(index);
        seen.is_none_or(|seen| !Rc::ptr_eq(seen, &self.machines[index]))
    }

    /// The Pods that have changed since the actor's last pass, as they were and as they are.
    pub fn touched_pods(&self) -> impl Iterator<Item = &Rc<Pod>> {
        self.cluster.pods.touched_since(&self.seen().pods)
    }

    /// For an actor that watches Nodes and their Pods: the Pods that it must look at again.
    pub fn pods_to_check(&self) -> Vec<Rc<Pod>> {
        if self.has_changed(Kind::Node) {
            return self.cluster.pods.to_vec();
        }
        let timed = self.timed().filter_map(|about| about.pod.as_ref());
        let current = self.touched_pods().chain(timed).filter_map(|pod| self.cluster.current(pod));
        let mut pods: Vec<_> = current.cloned().collect();
        pods.sort_by_key(|pod| (pod.namespace, pod.name));
        pods.dedup_by_key(|pod| pod.uid);
        pods
    }

    /// When a wait began. One that was under way when the run started counts from its object's
    /// timestamp, and any other from now.
    pub fn began(&self, timestamp: Option<Time>) -> Time {
        let is_start = self.now == self.trace.states[0].time;
        timestamp.filter(|at| is_start && *at < self.now).unwrap_or(self.now)
    }

    /// The state that the present pass will make.
    pub fn moment(&self) -> Moment {
        Moment { state: self.trace.states.len(), time: self.now }
    }

    pub fn record(&mut self, what: What, about: About, cause: Option<usize>) -> Option<usize> {
        let index = self.trace.changes.len();
        self.latest.extend(about.keys().map(|key| ((what, key), index)));
        self.trace.changes.push(Change {
            at: self.moment(),
            actor: self.actor,
            what,
            about,
            cause,
        });
        (self.acted, self.work) = (true, self.work + 100);
        Some(index)
    }

    pub fn latest(&self, kinds: &[What], key: Key) -> Option<usize> {
        let latest: &HashMap<(What, Key), usize> = &self.latest;
        kinds.iter().filter_map(|what| latest.get(&(*what, key))).max().copied()
    }

    pub fn event(&mut self, about: Reference, reason: &'static str, message: String) {
        self.post(false, about, reason, message);
    }

    pub fn warn(&mut self, about: Reference, reason: &'static str, message: String) {
        self.post(true, about, reason, message);
    }

    fn post(&mut self, warning: bool, about: Reference, reason: &'static str, message: String) {
        let (at, namespace) = (self.moment(), about.namespace);
        let object = format!("{}/{}", about.kind.singular(), about.name);
        self.trace.events.push(Event { at, warning, reason, namespace, object, message });
    }

    pub fn machine(&self, name: &str) -> Option<&Rc<Machine>> {
        find_machine(&self.cluster, &self.machines, name)
    }

    pub fn machine_mut(&mut self, name: &str) -> Option<&mut Machine> {
        self.machines.iter_mut().find(|machine| *machine.name == *name).map(Rc::make_mut)
    }
}
