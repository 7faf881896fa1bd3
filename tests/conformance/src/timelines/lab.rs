//! One case's share of a cluster: its objects and its stand-ins.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Result, ensure};
use model::cluster::Time;
use model::sim::{Trace, simulate};
use serde_json::Value;
use testing::timeline::{scenario, seconds};
use tokio::sync::broadcast;
use tokio::time::Instant;

use super::journal::Journal;
use super::manifests::Manifests;
use crate::api::{PATIENCE, Seen, list, name, object, text, uid, until};
use crate::control_plane::ControlPlane;
use crate::stand_ins::{StandIns, Takes};

/// Lets the node lifecycle controller see every Node healthy before the trouble starts.
const CALM: Duration = Duration::from_secs(20);

pub struct Lab<'a> {
    pub plane: &'a ControlPlane,
    /// The model's run of the case, which has the names that its commands use.
    pub trace: Trace,
    pub stand_ins: StandIns,
    pub manifests: Manifests,
}

impl<'a> Lab<'a> {
    pub fn new(
        plane: &'a ControlPlane,
        changes: broadcast::Receiver<Seen>,
        number: u32,
        case: &Value,
    ) -> Self {
        let (prefix, attaches) =
            (format!("case{number:02}-"), scenario(case).config.attach_required);
        let takes =
            |what: &str| Duration::from_secs(case["latencies"][what].as_u64().unwrap_or_default());
        let takes =
            Takes { attach: takes("attach"), detach: takes("detach"), pod_stop: takes("pod-stop") };
        let stand_ins = StandIns::new(plane.api.clone(), changes, &prefix, takes);
        Self {
            plane,
            trace: simulate(&scenario(case)),
            stand_ins,
            manifests: Manifests { prefix, attaches },
        }
    }

    /// What comes before time zero is done in order, each step once the last has settled.
    pub async fn play(&mut self, case: &Value) -> Result<Journal> {
        let namespace = self.manifests.namespace();
        self.stand_ins.api.create(&object("Namespace", "", &namespace)).await?;
        let account = object("ServiceAccount", &namespace, "default");
        until("the service account", async || self.stand_ins.api.get(&account).await).await?;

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
        self.stand_ins.run_until(Instant::now() + CALM).await?;

        let (zero, seen_before) = (Instant::now(), self.stand_ins.seen.len());
        let mut journal = Journal::new(zero, &self.manifests.prefix, &self.pods_made());
        for (at, action) in after {
            self.stand_ins.run_until(zero + Duration::from_secs_f64(seconds(*at))).await?;
            self.act(action).await?;
        }
        let watched = Duration::from_secs(case["watched_s"].as_u64().unwrap_or_default());
        self.stand_ins.run_until(zero + watched).await?;
        let pods = self.pods_made();
        self.stand_ins.seen[seen_before..].iter().for_each(|seen| journal.note(seen, &pods));
        Ok(journal)
    }

    /// Every Pod, in the order in which they were made, as the model numbers them.
    pub fn pods_made(&self) -> Vec<&Rc<Value>> {
        let mut known = BTreeSet::new();
        let objects = self.stand_ins.seen.iter().map(|seen| &seen.object);
        objects.filter(|it| it["kind"] == "Pod" && known.insert(uid(it))).collect()
    }

    async fn settle(&mut self) -> Result<()> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.stand_ins.run_until(Instant::now() + Duration::from_secs(2)).await?;
            let settled = |object: &Rc<Value>| match text(&object["kind"]) {
                "Node" => list(&object["spec"]["taints"]).is_empty(),
                "Pod" => object["status"]["phase"] == "Running",
                "PersistentVolumeClaim" => object["status"]["phase"] == "Bound",
                "Deployment" => object["status"]["availableReplicas"] == 1,
                _ => true,
            };
            let Some(object) = self.stand_ins.objects.values().find(|object| !settled(object))
            else {
                return Ok(());
            };
            ensure!(Instant::now() < deadline, "{} never reached its starting state", name(object));
        }
    }
}
