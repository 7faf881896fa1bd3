//! One case's share of a cluster: its objects, its stand-ins and their timers, in one event loop.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::Value;
use stuckpod::cluster::Time;
use tokio::sync::broadcast;
use tokio::time::{Instant, sleep_until};

use super::journal::Journal;
use super::kubelet::Kubelet;
use super::manifests::Manifests;
use crate::api::{Api, PATIENCE, Seen, is_deleting, list, name, object, text, uid, until};
use crate::timeline::{scenario, seconds};

/// Lets the node lifecycle controller see every Node healthy before the trouble starts.
const CALM: Duration = Duration::from_secs(20);

pub enum Timer {
    Heartbeat { node: String },
    PodStopped { node: String, uid: String },
    Attached(Rc<Value>),
    Detached(Rc<Value>),
}

pub struct Lab {
    pub api: Api,
    pub manifests: Manifests,
    pub kubelets: BTreeMap<String, Kubelet>,
    /// By uid.
    pub objects: BTreeMap<String, Rc<Value>>,
    /// Every Pod, in the order in which they were made, as the model numbers them.
    pub pods_made: Vec<Rc<Value>>,
    pub timers: Vec<(Instant, Timer)>,
    latencies: Value,
    changes: broadcast::Receiver<Seen>,
    journal: Option<Journal>,
}

impl Lab {
    pub fn new(api: Api, changes: broadcast::Receiver<Seen>, number: u32, case: &Value) -> Self {
        let attaches = scenario(case).config.attach_required;
        Self {
            api,
            manifests: Manifests { prefix: format!("case{number:02}-"), attaches },
            kubelets: BTreeMap::new(),
            objects: BTreeMap::new(),
            pods_made: Vec::new(),
            timers: Vec::new(),
            latencies: case["latencies"].clone(),
            changes,
            journal: None,
        }
    }

    /// What comes before time zero is done in order, each step once the last has settled.
    pub async fn play(&mut self, case: &Value) -> Result<Journal> {
        let namespace = self.manifests.namespace();
        self.api.create(&object("Namespace", "", &namespace)).await?;
        let account = object("ServiceAccount", &namespace, "default");
        until("the service account", async || self.api.get(&account).await).await?;

        let scenario = scenario(case);
        let (volumes, others): (Vec<_>, Vec<_>) =
            scenario.actions().iter().partition(|(_, action)| super::actions::is_volume(action));
        // The model's claims are bound as they are made. Real ones take a moment.
        for (_, action) in volumes {
            self.act(action).await?;
        }
        let (before, after) = others.split_at(others.partition_point(|(at, _)| *at < Time::ZERO));
        for step in before.chunk_by(|a, b| a.0 == b.0) {
            self.settle().await?;
            for (_, action) in step {
                self.act(action).await?;
            }
        }
        self.settle().await?;
        self.run_until(Instant::now() + CALM).await?;

        let zero = Instant::now();
        self.journal = Some(Journal::new(zero, &self.manifests.prefix, &self.pods_made));
        for (at, action) in after {
            self.run_until(zero + Duration::from_secs_f64(seconds(*at))).await?;
            self.act(action).await?;
        }
        let watched = Duration::from_secs(case["watched_s"].as_u64().unwrap_or_default());
        self.run_until(zero + watched).await?;
        Ok(self.journal.take().expect("set at time zero"))
    }

    pub fn all(&self, kind: &str) -> impl Iterator<Item = &Rc<Value>> {
        self.objects.values().filter(move |object| object["kind"] == kind)
    }

    pub fn after_latency(&mut self, latency: &str, timer: Timer) {
        let length = Duration::from_secs(self.latencies[latency].as_u64().unwrap_or_default());
        self.timers.push((Instant::now() + length, timer));
    }

    async fn settle(&mut self) -> Result<()> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.run_until(Instant::now() + Duration::from_secs(2)).await?;
            let settled = |object: &Rc<Value>| match text(&object["kind"]) {
                "Node" => list(&object["spec"]["taints"]).is_empty(),
                "Pod" => object["status"]["phase"] == "Running",
                "PersistentVolumeClaim" => object["status"]["phase"] == "Bound",
                "Deployment" => object["status"]["availableReplicas"] == 1,
                _ => true,
            };
            let Some(object) = self.objects.values().find(|object| !settled(object)) else {
                return Ok(());
            };
            ensure!(Instant::now() < deadline, "{} never reached its starting state", name(object));
        }
    }

    async fn run_until(&mut self, end: Instant) -> Result<()> {
        while Instant::now() < end {
            let next = (0..self.timers.len()).min_by_key(|index| self.timers[*index].0);
            let next = next.filter(|index| self.timers[*index].0 < end);
            tokio::select! {
                seen = self.changes.recv() => self.see(&seen?).await?,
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

    async fn fire(&mut self, timer: Timer) -> Result<()> {
        match timer {
            Timer::Heartbeat { node } => self.heartbeat(&node).await,
            Timer::PodStopped { node, uid } => self.pod_stopped(&node, &uid).await,
            Timer::Attached(attachment) => self.attached(&attachment).await,
            Timer::Detached(attachment) => self.detached(&attachment).await,
        }
    }

    async fn see(&mut self, seen: &Seen) -> Result<()> {
        let object = &seen.object;
        let node = text(&object["spec"]["nodeName"]);
        let names = [name(object), text(&object["metadata"]["namespace"]), node];
        if !names.iter().any(|name| name.starts_with(&self.manifests.prefix)) {
            return Ok(());
        }
        let old = match seen.deleted {
            true => self.objects.remove(uid(object)),
            false => self.objects.insert(uid(object).into(), object.clone()),
        };
        if object["kind"] == "Pod" && old.is_none() {
            self.pods_made.push(object.clone());
        }
        if let Some(journal) = &mut self.journal {
            journal.note(seen, &self.pods_made);
        }
        match (text(&object["kind"]), old) {
            ("Node", _) => self.sync_pods(name(object)).await,
            ("Pod", _) => self.sync_pods(node).await,
            ("VolumeAttachment", None) => self.start_attach(object).await,
            ("VolumeAttachment", Some(old)) if is_deleting(object) && !is_deleting(&old) => {
                self.after_latency("detach", Timer::Detached(object.clone()));
                Ok(())
            }
            _ => Ok(()),
        }
    }
}
