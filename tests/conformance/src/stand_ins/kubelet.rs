//! Stands in for the kubelet: the Node, its Lease, `volumesInUse` and Pod status.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use anyhow::{Context, Result};
use model::cluster::Time;
use model::sim::{Condition, HEARTBEAT};
use serde_json::{Value, json};

use super::{StandIns, Timer, duration};
use crate::api::{condition, is_deleting, list, name, now, object, text, uid};

#[derive(Default)]
pub struct Kubelet {
    silent: bool,
    /// By uid, whatever has become of their objects.
    pods: BTreeMap<String, LocalPod>,
}

#[derive(Default)]
struct LocalPod {
    volumes: BTreeSet<String>,
    started: bool,
    ready: bool,
    stopping: bool,
}

fn ready() -> Value {
    json!([{"type": "Ready", "status": "True", "reason": "KubeletReady",
            "lastHeartbeatTime": now(), "lastTransitionTime": now()}])
}

/// `None` is never.
fn ready_after(pod: &Value) -> Result<Option<Duration>> {
    let containers = list(&pod["spec"]["containers"]).iter();
    let delays = containers.filter_map(|it| it["readinessProbe"]["initialDelaySeconds"].as_u64());
    Ok(match pod["metadata"]["annotations"]["stuckpod/ready-after"].as_str() {
        Some("never") => None,
        Some(time) => Some(duration(Time::parse(time).context("stuckpod/ready-after is no time")?)),
        None => Some(Duration::from_secs(delays.max().unwrap_or(0))),
    })
}

impl StandIns {
    fn kubelet(&mut self, node: &str) -> &mut Kubelet {
        self.kubelets.entry(node.into()).or_default()
    }

    /// `drivers` is the spec of its CSINode.
    pub async fn boot(&mut self, mut manifest: Value, drivers: Value) -> Result<()> {
        manifest["status"]["conditions"] = ready();
        manifest["metadata"]["annotations"] =
            json!({"volumes.kubernetes.io/controller-managed-attach-detach": "true"});
        let (node, made) = (name(&manifest), self.api.create(&manifest).await?);
        let owner = json!([{"apiVersion": "v1", "kind": "Node", "name": node, "uid": uid(&made)}]);
        let metadata = json!({"name": node, "ownerReferences": owner});
        self.api.create(&json!({"kind": "CSINode", "metadata": metadata, "spec": drivers})).await?;
        // A Lease that the controller first sees with no renewTime never counts as renewed.
        let mut lease = object("Lease", "kube-node-lease", node);
        lease["spec"] =
            json!({"holderIdentity": node, "leaseDurationSeconds": 40, "renewTime": now()});
        self.api.create(&lease).await?;
        self.kubelet(node);
        self.heartbeat(node).await
    }

    pub(super) async fn heartbeat(&mut self, node: &str) -> Result<()> {
        self.after(duration(HEARTBEAT), Timer::Heartbeat { node: node.into() });
        let lease = object("Lease", "kube-node-lease", node);
        self.api.patch(&lease, json!({"spec": {"renewTime": now()}})).await.map(drop)
    }

    /// The control plane can't tell a machine that is off from one that is cut off.
    pub async fn befall(&mut self, node: &str, condition: Condition) -> Result<()> {
        match condition {
            Condition::Up => self.come_back(node).await,
            Condition::CutOff | Condition::PoweredOff => self.fall_silent(node).await,
        }
    }

    /// One last heartbeat, then nothing.
    async fn fall_silent(&mut self, name: &str) -> Result<()> {
        self.heartbeat(name).await?;
        self.kubelet(name).silent = true;
        self.timers.retain(|(_, timer)| match timer {
            Timer::Heartbeat { node } | Timer::PodStopped { node, .. } => node != name,
            _ => true,
        });
        Ok(())
    }

    /// The end of a partition: the containers ran all along.
    async fn come_back(&mut self, node: &str) -> Result<()> {
        let kubelet = self.kubelet(node);
        kubelet.silent = false;
        kubelet.pods.values_mut().for_each(|pod| pod.stopping = false);
        self.heartbeat(node).await?;
        self.api.set_status(&object("Node", "", node), json!({"conditions": ready()})).await?;
        self.sync_pods(node).await
    }

    pub(super) async fn sync_every_node(&mut self) -> Result<()> {
        for node in Vec::from_iter(self.kubelets.keys().cloned()) {
            self.sync_pods(&node).await?;
        }
        Ok(())
    }

    pub(super) async fn sync_pods(&mut self, node: &str) -> Result<()> {
        if self.kubelets.get(node).is_none_or(|kubelet| kubelet.silent) {
            return Ok(());
        }
        let status = self.all("Node").find(|n| name(n) == node).map(|n| n["status"].clone());
        let status = status.unwrap_or_default();
        let attached = list(&status["volumesAttached"]).iter().map(|v| text(&v["name"]).into());
        let attached = attached.collect();
        let pods = self.all("Pod").filter(|pod| pod["spec"]["nodeName"] == node);
        let pods: Vec<_> = pods.cloned().collect();
        for pod in &pods {
            self.sync_pod(node, pod, &attached).await?;
        }
        let mut stopping = Vec::new();
        for (id, local) in &mut self.kubelet(node).pods {
            let wanted = pods.iter().any(|pod| uid(pod) == id && !is_deleting(pod));
            if !wanted && !std::mem::replace(&mut local.stopping, true) {
                stopping.push(id.clone());
            }
        }
        for uid in stopping {
            self.after(self.takes.pod_stop, Timer::PodStopped { node: node.into(), uid });
        }
        Ok(())
    }

    async fn sync_pod(
        &mut self,
        node: &str,
        pod: &Value,
        attached: &BTreeSet<String>,
    ) -> Result<()> {
        if pod["status"]["phase"] == "Pending"
            && !self.kubelet(node).pods.contains_key(uid(pod))
            && let Some(volumes) = self.attachable_volumes(pod).await?
        {
            self.kubelet(node)
                .pods
                .insert(uid(pod).into(), LocalPod { volumes, ..LocalPod::default() });
            self.post_volumes_in_use(node).await?;
            self.post_status(pod, "Pending", false).await?;
        }
        let local = self.kubelet(node).pods.get_mut(uid(pod));
        let Some(local) = local.filter(|local| {
            !is_deleting(pod) && (local.started || local.volumes.is_subset(attached))
        }) else {
            return Ok(());
        };
        let wait =
            if std::mem::replace(&mut local.started, true) { None } else { ready_after(pod)? };
        local.ready |= wait == Some(Duration::ZERO);
        let ready = local.ready;
        if let Some(wait) = wait.filter(|_| !ready) {
            self.after(wait, Timer::PodReady { node: node.into(), uid: uid(pod).into() });
        }
        if pod["status"]["phase"] != "Running"
            || (condition(pod, "Ready")["status"] == "True") != ready
        {
            self.post_status(pod, "Running", ready).await?;
        }
        Ok(())
    }

    /// As a Node's status names them. `None` while one of the Pod's claims has no volume.
    async fn attachable_volumes(&self, pod: &Value) -> Result<Option<BTreeSet<String>>> {
        let mut names = BTreeSet::new();
        for source in list(&pod["spec"]["volumes"]) {
            let claim = match source["persistentVolumeClaim"]["claimName"].as_str() {
                Some(claim) => claim.into(),
                None if source["ephemeral"].is_object() => {
                    format!("{}-{}", name(pod), text(&source["name"]))
                }
                None => continue,
            };
            let claim =
                object("PersistentVolumeClaim", text(&pod["metadata"]["namespace"]), &claim);
            let claim = self.api.get(&claim).await?.unwrap_or_default();
            let Some(volume) = claim["spec"]["volumeName"].as_str() else { return Ok(None) };
            let Some(volume) = self.api.get(&object("PersistentVolume", "", volume)).await? else {
                return Ok(None);
            };
            let csi = &volume["spec"]["csi"];
            if let Some(driver) = csi["driver"].as_str() {
                let declared =
                    self.api.get(&object("CSIDriver", "", driver)).await?.unwrap_or_default();
                let attaches = declared["spec"]["attachRequired"] != false;
                if attaches {
                    names.insert(format!(
                        "kubernetes.io/csi/{driver}^{}",
                        text(&csi["volumeHandle"])
                    ));
                }
            }
        }
        Ok(Some(names))
    }

    pub(super) async fn pod_ready(&mut self, node: &str, uid: &str) -> Result<()> {
        self.kubelet(node).pods.entry(uid.into()).and_modify(|local| local.ready = true);
        self.sync_pods(node).await
    }

    pub(super) async fn pod_stopped(&mut self, node: &str, uid: &str) -> Result<()> {
        let pod = self.objects.get(uid).cloned();
        if let Some(pod) = &pod {
            self.post_status(pod, "Succeeded", false).await?;
        }
        self.kubelet(node).pods.remove(uid);
        self.post_volumes_in_use(node).await?;
        match &pod {
            Some(pod) => self.api.delete(pod, Some(0)).await,
            None => Ok(()),
        }
    }

    async fn post_volumes_in_use(&mut self, node: &str) -> Result<()> {
        let in_use: BTreeSet<_> =
            self.kubelet(node).pods.values().flat_map(|p| &p.volumes).collect();
        let status = json!({"volumesInUse": in_use});
        self.api.set_status(&object("Node", "", node), status).await.map(drop)
    }

    async fn post_status(&self, pod: &Value, phase: &str, ready: bool) -> Result<()> {
        let mut conditions = list(&pod["status"]["conditions"]).to_vec();
        conditions.retain(|condition| condition["type"] != "Ready");
        let status = if ready { "True" } else { "False" };
        conditions.push(json!({"type": "Ready", "status": status, "lastTransitionTime": now()}));
        let state = match phase {
            "Pending" => json!({"waiting": {"reason": "ContainerCreating"}}),
            "Running" => json!({"running": {}}),
            _ => json!({"terminated": {"exitCode": 0}}),
        };
        let container = |container: &Value| {
            json!({"name": container["name"], "image": container["image"], "imageID": "", "ready": ready,
                   "started": phase == "Running", "restartCount": 0, "state": state})
        };
        let containers: Vec<_> = list(&pod["spec"]["containers"]).iter().map(container).collect();
        let status =
            json!({"phase": phase, "conditions": conditions, "containerStatuses": containers});
        self.api.set_status(pod, status).await.map(drop)
    }
}
