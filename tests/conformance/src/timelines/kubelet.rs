//! Stands in for the kubelet: the Node, its Lease, `volumesInUse` and Pod status.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};
use stuckpod::sim::{HEARTBEAT, MachineType};
use tokio::time::Instant;

use super::lab::{Lab, Timer};
use crate::api::{condition, is_deleting, list, name, now, object, text, uid};
use crate::timeline::seconds;

#[derive(Default)]
pub struct Kubelet {
    silent: bool,
    /// By uid, whatever has become of their objects.
    pods: BTreeMap<String, LocalPod>,
}

struct LocalPod {
    volumes: BTreeSet<String>,
    stopping: bool,
}

fn ready() -> Value {
    json!([{"type": "Ready", "status": "True", "reason": "KubeletReady",
            "lastHeartbeatTime": now(), "lastTransitionTime": now()}])
}

impl Lab {
    fn kubelet(&mut self, node: &str) -> &mut Kubelet {
        self.kubelets.entry(node.into()).or_default()
    }

    pub async fn boot(&mut self, node: &str, zone: &str, machine: &MachineType) -> Result<()> {
        let made = self.api.create(&self.manifests.node(node, zone, machine, &ready())).await?;
        let owner = json!([{"apiVersion": "v1", "kind": "Node", "name": node, "uid": uid(&made)}]);
        let drivers = self.manifests.drivers(node, Some(machine.max_volumes));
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

    pub async fn heartbeat(&mut self, node: &str) -> Result<()> {
        let next = Instant::now() + Duration::from_secs_f64(seconds(HEARTBEAT));
        self.timers.push((next, Timer::Heartbeat { node: node.into() }));
        let lease = object("Lease", "kube-node-lease", node);
        self.api.patch(&lease, json!({"spec": {"renewTime": now()}})).await.map(drop)
    }

    /// One last heartbeat, then nothing.
    pub async fn fall_silent(&mut self, name: &str) -> Result<()> {
        self.heartbeat(name).await?;
        self.kubelet(name).silent = true;
        self.timers.retain(|(_, timer)| match timer {
            Timer::Heartbeat { node } | Timer::PodStopped { node, .. } => node != name,
            _ => true,
        });
        Ok(())
    }

    /// The end of a partition: the containers ran all along.
    pub async fn come_back(&mut self, node: &str) -> Result<()> {
        let kubelet = self.kubelet(node);
        kubelet.silent = false;
        kubelet.pods.values_mut().for_each(|pod| pod.stopping = false);
        self.heartbeat(node).await?;
        self.api.set_status(&object("Node", "", node), json!({"conditions": ready()})).await?;
        self.sync_pods(node).await
    }

    pub async fn sync_pods(&mut self, node: &str) -> Result<()> {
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
            self.after_latency("pod-stop", Timer::PodStopped { node: node.into(), uid });
        }
        Ok(())
    }

    async fn sync_pod(
        &mut self,
        node: &str,
        pod: &Value,
        attached: &BTreeSet<String>,
    ) -> Result<()> {
        if pod["status"]["phase"] == "Pending" && !self.kubelet(node).pods.contains_key(uid(pod)) {
            let local =
                LocalPod { volumes: self.manifests.attachable_volumes(pod), stopping: false };
            self.kubelet(node).pods.insert(uid(pod).into(), local);
            self.post_volumes_in_use(node).await?;
            self.post_status(pod, "Pending", json!({"waiting": {"reason": "ContainerCreating"}}))
                .await?;
        }
        let local = self.kubelet(node).pods.get(uid(pod));
        if local.is_some_and(|local| local.volumes.is_subset(attached))
            && !is_deleting(pod)
            && condition(pod, "Ready")["status"] != "True"
        {
            self.post_status(pod, "Running", json!({"running": {}})).await?;
        }
        Ok(())
    }

    pub async fn pod_stopped(&mut self, node: &str, uid: &str) -> Result<()> {
        let pod = self.objects.get(uid).cloned();
        if let Some(pod) = &pod {
            self.post_status(pod, "Succeeded", json!({"terminated": {"exitCode": 0}})).await?;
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

    async fn post_status(&self, pod: &Value, phase: &str, state: Value) -> Result<()> {
        let up = phase == "Running";
        let mut conditions = list(&pod["status"]["conditions"]).to_vec();
        conditions.retain(|condition| condition["type"] != "Ready");
        let status = if up { "True" } else { "False" };
        conditions.push(json!({"type": "Ready", "status": status, "lastTransitionTime": now()}));
        let container = &pod["spec"]["containers"][0];
        let status = json!({"phase": phase, "conditions": conditions, "containerStatuses": [{
            "name": container["name"], "image": container["image"], "imageID": "",
            "ready": up, "started": up, "restartCount": 0, "state": state,
        }]});
        self.api.set_status(pod, status).await.map(drop)
    }
}
