//! What a control plane alone lacks: kubelets and a storage driver. They share one event loop.

mod attacher;
mod kubelet;
mod provisioner;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;
use kubelet::Kubelet;
use model::cluster::Time;
use serde_json::Value;
use tokio::sync::broadcast;
use tokio::time::{Instant, sleep_until};

use crate::api::{Api, Seen, is_deleting, name, text, uid};

pub fn duration(time: Time) -> Duration {
    Duration::from_millis(time.0.max(0) as u64)
}

/// How long each thing takes that a stand-in does.
pub struct Takes {
    pub attach: Duration,
    pub detach: Duration,
    pub pod_stop: Duration,
}

enum Timer {
    Heartbeat { node: String },
    PodReady { node: String, uid: String },
    PodStopped { node: String, uid: String },
    Attached(Rc<Value>),
    Detached(Rc<Value>),
    Provisioned(Rc<Value>),
}

pub struct StandIns {
    pub api: Api,
    /// By uid.
    pub objects: BTreeMap<String, Rc<Value>>,
    /// Every change to them so far.
    pub seen: Vec<Seen>,
    /// They serve only the objects whose name, namespace or Node starts with this.
    prefix: String,
    takes: Takes,
    kubelets: BTreeMap<String, Kubelet>,
    /// The uids of the claims and volumes that the provisioner has taken up.
    taken_up: BTreeSet<String>,
    timers: Vec<(Instant, Timer)>,
    changes: broadcast::Receiver<Seen>,
}

impl StandIns {
    pub fn new(api: Api, changes: broadcast::Receiver<Seen>, prefix: &str, takes: Takes) -> Self {
        Self {
            api,
            objects: BTreeMap::new(),
            seen: Vec::new(),
            prefix: prefix.into(),
            takes,
            kubelets: BTreeMap::new(),
            taken_up: BTreeSet::new(),
            timers: Vec::new(),
            changes,
        }
    }

    pub fn all(&self, kind: &str) -> impl Iterator<Item = &Rc<Value>> {
        self.objects.values().filter(move |object| object["kind"] == kind)
    }

    fn after(&mut self, length: Duration, timer: Timer) {
        self.timers.push((Instant::now() + length, timer));
    }

    pub async fn run_until(&mut self, end: Instant) -> Result<()> {
        while Instant::now() < end {
            let next = (0..self.timers.len()).min_by_key(|index| self.timers[*index].0);
            let next = next.filter(|index| self.timers[*index].0 < end);
            tokio::select! {
                seen = self.changes.recv() => self.see(seen?).await?,
                () = sleep_until(next.map_or(end, |index| self.timers[index].0)) => {
                    if let Some(index) = next {
                        let (_, timer) = self.timers.swap_remove(index);
                        self.fire(timer).await?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether any of them is in the middle of something that will end by itself.
    pub fn is_busy(&self) -> bool {
        self.timers.iter().any(|(_, timer)| !matches!(timer, Timer::Heartbeat { .. }))
    }

    async fn fire(&mut self, timer: Timer) -> Result<()> {
        match timer {
            Timer::Heartbeat { node } => self.heartbeat(&node).await,
            Timer::PodReady { node, uid } => self.pod_ready(&node, &uid).await,
            Timer::PodStopped { node, uid } => self.pod_stopped(&node, &uid).await,
            Timer::Attached(attachment) => self.attached(&attachment).await,
            Timer::Detached(attachment) => self.detached(&attachment).await,
            Timer::Provisioned(claim) => self.provision(&claim).await,
        }
    }

    async fn see(&mut self, seen: Seen) -> Result<()> {
        let object = seen.object.clone();
        let node = text(&object["spec"]["nodeName"]);
        let names = [name(&object), text(&object["metadata"]["namespace"]), node];
        if !names.iter().any(|name| name.starts_with(&self.prefix)) {
            return Ok(());
        }
        let old = match seen.deleted {
            true => self.objects.remove(uid(&object)),
            false => self.objects.insert(uid(&object).into(), object.clone()),
        };
        self.seen.push(seen);
        match (text(&object["kind"]), old) {
            ("Node", _) => self.sync_pods(name(&object)).await,
            ("Pod", _) => self.sync_pods(node).await,
            ("PersistentVolumeClaim", _) => {
                self.start_provisioning(&object);
                self.sync_every_node().await
            }
            ("VolumeAttachment", None) => self.start_attach(&object).await,
            ("VolumeAttachment", Some(old)) if is_deleting(&object) && !is_deleting(&old) => {
                self.after(self.takes.detach, Timer::Detached(object.clone()));
                Ok(())
            }
            ("VolumeAttachment" | "PersistentVolume", _) => self.reclaim().await,
            _ => Ok(()),
        }
    }
}
