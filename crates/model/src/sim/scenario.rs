//! The input of a simulation.

use std::collections::BTreeSet;

use super::{Action, Moment, PlayedStep};
use crate::cluster::{Cluster, CsiDriver, Meta, Name, Time, Version};

/// The stories' own.
pub const NAMESPACE: &str = "demo";
pub const DRIVER: &str = "disk.csi.example.com";

/// What is fixed for a whole run: the release, its flags, and how the driver behaves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Config {
    pub version: &'static Version,
    pub attach_required: bool,
    pub attach_takes: Time,
    pub detach_takes: Time,
    /// False is `--disable-force-detach-on-timeout`.
    pub force_detach: bool,
    /// The CSIDriver's `nodeAllocatableUpdatePeriodSeconds`, with its feature gate on.
    pub refresh: Option<Time>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            version: Version::DEFAULT,
            attach_required: true,
            attach_takes: Time::seconds(5),
            detach_takes: Time::seconds(10),
            force_detach: true,
            refresh: None,
        }
    }
}

/// A cluster, and what people do to it.
#[derive(Clone)]
pub struct Scenario {
    pub config: Config,
    pub limits: Limits,
    /// For a command that a reader types with no `-n`.
    pub namespace: Name,
    /// What there is at the start. Each Node has a machine, which is cut off unless the Node is Ready.
    pub cluster: Cluster,
    /// When that is. By default it is when the first action comes.
    pub start: Option<Time>,
    /// The CSI drivers that register on a machine that joins.
    pub drivers: Vec<Name>,

    /// From the start and before time zero, each batch when the last has come to rest.
    pub setup: Vec<Vec<Action>>,
    pub steps: Vec<Step>,
    actions: Vec<(Time, Action)>,
    /// In order, after the last step. Each waits until everything else that is due at its time has
    /// happened, as the action of someone who is watching does.
    pub reactions: Vec<(Time, Action)>,
}

/// It waits for what is due at its time, as a reaction does.
#[derive(Clone, Debug)]
pub struct Step {
    /// By default, when the step before has come to rest. It never comes before that step.
    pub at: Option<Time>,
    pub actions: Vec<Action>,
}

/// Past one of these, a run ends and says so.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub horizon: Time,
    /// Of the Pods that are asked for. A rollout can have more for a while.
    pub pods: u64,
    /// Roughly the size of the trace, in machine words.
    pub work: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { horizon: Time(i64::MAX), pods: u64::MAX, work: 20_000_000 }
    }
}

impl Scenario {
    /// An empty cluster with one driver.
    pub fn new(config: Config) -> Self {
        let (mut cluster, name) = (Cluster::default(), DRIVER.into());
        let attach_required = config.attach_required;
        cluster.csi_drivers.put(CsiDriver { meta: Meta::named(name), attach_required });
        Self {
            start: None,
            namespace: NAMESPACE.into(),
            drivers: vec![name],
            ..Self::running(config, cluster, Time::ZERO)
        }
    }

    /// A cluster that is already running. Its clocks count from its objects' own timestamps.
    pub fn running(config: Config, cluster: Cluster, now: Time) -> Self {
        let entries = cluster.csi_nodes.iter().flat_map(|node| &node.drivers);
        let drivers: BTreeSet<_> = entries.map(|driver| driver.name).collect();
        Self {
            config,
            limits: Limits::default(),
            namespace: "default".into(),
            cluster,
            start: Some(now),
            drivers: drivers.into_iter().collect(),
            setup: Vec::new(),
            steps: Vec::new(),
            actions: Vec::new(),
            reactions: Vec::new(),
        }
    }

    pub(super) fn starts_at(&self) -> Time {
        self.start.or(self.actions.first().map(|(at, _)| *at)).unwrap_or_default()
    }

    /// Actions at the same time happen in the order in which they were added.
    pub fn at(&mut self, time: Time, action: Action) {
        self.actions.insert(self.actions.partition_point(|(at, _)| *at <= time), (time, action));
    }

    pub fn drop_after(&mut self, time: Time) {
        self.actions.retain(|(at, _)| *at <= time);
    }

    /// Keeps the steps that an earlier run had begun by a moment. Each gets the time that it had
    /// there, so that it does not wait for what is added to come to rest.
    pub fn keep_steps(&mut self, played: &[PlayedStep], moment: Moment) {
        let has_begun =
            |it: &PlayedStep| it.before.state < moment.state && it.before.time <= moment.time;
        self.steps.truncate(played.partition_point(has_begun));
        self.steps.iter_mut().zip(played).for_each(|(step, it)| step.at = Some(it.before.time));
    }

    pub fn actions(&self) -> &[(Time, Action)] {
        &self.actions
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MachineType {
    pub cpus: i64,
    pub memory_gib: i64,
    pub max_pods: i64,
    /// The driver's first answer to NodeGetInfo, where 0 means no limit.
    pub max_volumes: u32,
    /// Without this, no attach is ever refused.
    pub hardware: Option<Hardware>,
    pub labels: &'static [(&'static str, &'static str)],
    /// The key of a NoSchedule taint that the kubelet registers with.
    pub taint: Option<&'static str>,
}

impl Default for MachineType {
    fn default() -> Self {
        Self {
            cpus: 8,
            memory_gib: 32,
            max_pods: 110,
            max_volumes: 8,
            hardware: None,
            labels: &[],
            taint: None,
        }
    }
}

/// What a machine can really have attached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hardware {
    pub attachments: u32,
    /// The root disk, and any local ones.
    pub own_disks: u32,
    /// Whether network interfaces take attachments too.
    pub shared: bool,
}

impl Hardware {
    /// What is left for volumes.
    pub fn capacity(self, interfaces: u32) -> u32 {
        self.attachments.saturating_sub(self.own_disks + if self.shared { interfaces } else { 0 })
    }
}
