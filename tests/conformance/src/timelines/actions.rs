//! A scenario's actions, done to a real cluster.

use std::rc::Rc;

use anyhow::{Result, bail};
use model::cluster::OUT_OF_SERVICE;
use model::sim::{Action, PodRef};
use serde_json::{Value, json};

use super::lab::Lab;
use crate::api::{list, name, now, object};

pub fn is_volume(action: &Action) -> bool {
    matches!(action, Action::CreateVolume { .. })
}

impl Lab {
    pub async fn act(&mut self, action: &Action) -> Result<()> {
        let (api, manifests) = (self.stand_ins.api.clone(), self.manifests.clone());
        let real = |name: &str| manifests.real(name);
        match action {
            Action::AddNode { name, zone, machine } => {
                let name = real(name);
                let drivers = manifests.drivers(&name, Some(machine.max_volumes));
                self.stand_ins.boot(manifests.node(&name, zone, machine), drivers).await?
            }
            Action::CutOff(node) => self.stand_ins.fall_silent(&real(node)).await?,
            Action::BringBack(node) => self.stand_ins.come_back(&real(node)).await?,
            Action::TaintOutOfService(node) => self.taint_out_of_service(&real(node)).await?,
            Action::DeleteNode(node) => api.delete(&object("Node", "", &real(node)), None).await?,
            Action::RewriteCsiNode { node, count } => {
                let csi_node = object("CSINode", "", &real(node));
                for count in [None, *count] {
                    let drivers = manifests.drivers(&real(node), count);
                    api.patch(&csi_node, json!({"spec": drivers})).await?;
                }
            }
            Action::CreateVolume { name, claim, multi_attach, .. } => {
                for manifest in manifests.bound_volume(name, claim, *multi_attach) {
                    api.create(&manifest).await?;
                }
            }
            Action::CreatePod { name, spec, node } => {
                api.create(&manifests.pod(name, spec, node.as_deref())).await?;
            }
            Action::DeletePod(pod) | Action::ForceDeletePod(pod) => {
                if let Some(pod) = self.find(pod) {
                    api.delete(pod, matches!(action, Action::ForceDeletePod(_)).then_some(0))
                        .await?;
                }
            }
            Action::CreateWorkload(workload) => {
                api.create(&manifests.workload(workload)).await?;
            }
            Action::Rollout(name) => {
                let notes = json!({"annotations": {"kubectl.kubernetes.io/restartedAt": now()}});
                let deployment = object("Deployment", &manifests.namespace(), name);
                api.patch(&deployment, json!({"spec": {"template": {"metadata": notes}}})).await?;
            }
            _ => bail!("no recording needs {action:?}, so it has no stand-in"),
        }
        Ok(())
    }

    fn find(&self, pod: &PodRef) -> Option<&Rc<Value>> {
        match pod {
            PodRef::Named(wanted) => self.stand_ins.all("Pod").find(|pod| name(pod) == &**wanted),
            PodRef::Uid(uid) => self.pods_made().get(uid.0 as usize - 1).copied(),
        }
    }

    /// Tries again if a controller changed the taints in the meantime.
    async fn taint_out_of_service(&self, node: &str) -> Result<()> {
        while let Some(node) = self.stand_ins.api.get(&object("Node", "", node)).await? {
            let mut taints = list(&node["spec"]["taints"]).to_vec();
            taints.push(
                json!({"key": OUT_OF_SERVICE, "value": "nodeshutdown", "effect": "NoExecute"}),
            );
            let metadata = json!({"resourceVersion": node["metadata"]["resourceVersion"]});
            let change = json!({"metadata": metadata, "spec": {"taints": taints}});
            if self.stand_ins.api.patch(&node, change).await?.is_some() {
                break;
            }
        }
        Ok(())
    }
}
