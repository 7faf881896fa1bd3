//! Stands in for every provisioner that a class names. It never fails.

use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;
use model::cluster::ZONE;
use serde_json::{Value, json};

use super::{StandIns, Timer};
use crate::api::{list, name, object, text, uid};

const PROVISION_TAKES: Duration = Duration::from_secs(3);
const PROVISIONED_BY: &str = "pv.kubernetes.io/provisioned-by";

fn annotation<'a>(object: &'a Value, key: &str) -> Option<&'a str> {
    object["metadata"]["annotations"][key].as_str()
}

fn provisioner_of(claim: &Value) -> Option<&str> {
    annotation(claim, "volume.kubernetes.io/storage-provisioner")
}

impl StandIns {
    pub(super) fn start_provisioning(&mut self, claim: &Rc<Value>) {
        let is_asked = provisioner_of(claim).is_some() && claim["spec"]["volumeName"].is_null();
        if is_asked && self.taken_up.insert(uid(claim).into()) {
            self.after(PROVISION_TAKES, Timer::Provisioned(claim.clone()));
        }
    }

    pub(super) async fn provision(&self, claim: &Value) -> Result<()> {
        let (spec, driver) = (&claim["spec"], provisioner_of(claim).unwrap_or_default());
        let class_name = annotation(claim, "volume.beta.kubernetes.io/storage-class");
        let class_name = class_name.unwrap_or(text(&spec["storageClassName"]));
        let Some(class) = self.api.get(&object("StorageClass", "", class_name)).await? else {
            return Ok(());
        };
        let volume_name = format!("pvc-{}", uid(claim));
        let mut volume = object("PersistentVolume", "", &volume_name);
        volume["metadata"]["annotations"] = json!({PROVISIONED_BY: driver});
        volume["spec"] = json!({
            "accessModes": spec["accessModes"], "volumeMode": spec["volumeMode"],
            "capacity": spec["resources"]["requests"], "storageClassName": class_name,
            "persistentVolumeReclaimPolicy": class["reclaimPolicy"],
            "claimRef": {"namespace": claim["metadata"]["namespace"], "name": name(claim), "uid": uid(claim)},
        });
        let node = annotation(claim, "volume.kubernetes.io/selected-node");
        let lists_it =
            |it: &Rc<Value>| list(&it["spec"]["drivers"]).iter().any(|own| own["name"] == driver);
        if self.all("CSINode").any(lists_it) {
            volume["spec"]["csi"] = json!({"driver": driver, "volumeHandle": volume_name});
        } else {
            volume["spec"]["hostPath"] = json!({"path": format!("/{volume_name}")});
        }
        if let Some(zone) = self.zone_for(&class, node) {
            let rule = json!({"key": ZONE, "operator": "In", "values": [zone]});
            volume["spec"]["nodeAffinity"] =
                json!({"required": {"nodeSelectorTerms": [{"matchExpressions": [rule]}]}});
        }
        self.api.create(&volume).await.map(drop)
    }

    /// The selected Node's, or else the first that is allowed, by name.
    fn zone_for<'a>(&'a self, class: &'a Value, selected: Option<&str>) -> Option<&'a str> {
        let nodes = self.all("Node").filter(|node| selected.is_none_or(|own| own == name(node)));
        let of_nodes = nodes.filter_map(|node| node["metadata"]["labels"][ZONE].as_str()).min();
        let rules = list(&class["allowedTopologies"])
            .iter()
            .flat_map(|term| list(&term["matchLabelExpressions"]));
        let allowed = rules.flat_map(|rule| list(&rule["values"])).map(text).min();
        allowed.filter(|_| selected.is_none()).or(of_nodes)
    }

    /// Deletes each of its volumes that is released, once it has been detached.
    pub(super) async fn reclaim(&mut self) -> Result<()> {
        let is_attached = |volume: &Value| {
            self.all("VolumeAttachment")
                .any(|it| it["spec"]["source"]["persistentVolumeName"] == name(volume))
        };
        let is_due = |volume: &&Rc<Value>| {
            volume["status"]["phase"] == "Released"
                && volume["spec"]["persistentVolumeReclaimPolicy"] == "Delete"
                && (annotation(volume, PROVISIONED_BY).is_some()
                    || volume["spec"]["csi"].is_object())
                && !is_attached(volume)
        };
        for volume in Vec::from_iter(self.all("PersistentVolume").filter(is_due).cloned()) {
            if self.taken_up.insert(uid(&volume).into()) {
                self.api.delete(&volume, None).await?;
            }
        }
        Ok(())
    }
}
