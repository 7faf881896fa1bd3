//! Rebuilds each recorded snapshot, and asks a newly started scheduler about its Pod.
//! No controller runs, so every object stays as it was written.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result};
use model::cluster::Version;
use serde_json::{Value, json};
use testing::decision::differences;

use crate::api::{Api, condition, is_deleting, list, name, object, text, uid, until};
use crate::control_plane::{ControlPlane, Process};
use crate::report::Report;

/// An object comes after any that it names by uid.
const KINDS: [&str; 8] = [
    "Node",
    "CSINode",
    "CSIDriver",
    "StorageClass",
    "Pod",
    "PersistentVolumeClaim",
    "PersistentVolume",
    "VolumeAttachment",
];

/// The snapshots' objects have been through these once, and no controller would lift the taint.
const FLAGS: &str =
    "--disable-admission-plugins=ServiceAccount,RuntimeClass,Priority,TaintNodesByCondition";

pub async fn run(cases: &[Value], version: &'static Version, report: &Report) -> Result<()> {
    if cases.is_empty() {
        return Ok(());
    }
    let plane = ControlPlane::start(FLAGS).await?;
    for case in cases {
        let mut real = case.clone();
        real["kubernetes"] = report.version.clone().into();
        let asked = async {
            wipe(&plane.api).await?;
            // An older API server drops the fields that it does not know.
            real["snapshot"]["items"] =
                rebuild(&plane.api, list(&case["snapshot"]["items"])).await?;
            observe(&plane, text(&case["pod"])).await
        };
        let answer = asked.await.with_context(|| text(&case["name"]).to_string())?;
        let differences = differences(&real, &answer, version);
        real["expect"] = answer;
        report.scheduling.add(real, &differences);
    }
    Ok(())
}

async fn wipe(api: &Api) -> Result<()> {
    for kind in KINDS {
        for object in api.list(kind).await? {
            if object["metadata"]["finalizers"].is_array() {
                api.patch(&object, json!({"metadata": {"finalizers": null}})).await?;
            }
            api.delete(&object, Some(0)).await?;
        }
    }
    Ok(())
}

/// Returns the objects as the API server now has them.
async fn rebuild(api: &Api, items: &[Value]) -> Result<Value> {
    let (mut uids, mut rebuilt) = (BTreeMap::<&str, Value>::new(), Vec::new());
    for item in KINDS.iter().flat_map(|kind| items.iter().filter(|item| item["kind"] == *kind)) {
        if let Some(namespace) = item["metadata"]["namespace"].as_str() {
            api.ensure(&object("Namespace", "", namespace)).await?;
        }
        let mut body = item.clone();
        for field in ["uid", "resourceVersion", "deletionTimestamp", "deletionGracePeriodSeconds"] {
            body["metadata"][field] = Value::Null;
        }
        for pointer in ["/metadata/ownerReferences/0/uid", "/spec/claimRef/uid"] {
            if let Some(old) = body.pointer_mut(pointer) {
                *old = uids.get(text(old)).unwrap_or(old).clone();
            }
        }
        let made = api.create(&body).await?;
        uids.insert(uid(item), uid(&made).into());
        // Only a Node keeps the status that it is created with.
        if item["status"].is_object() && item["kind"] != "Node" {
            api.set_status(&made, item["status"].clone()).await?;
        }
        if is_deleting(item) {
            api.delete(&made, None).await?;
        }
        let mut stored = api.get(&made).await?.context("an object vanished")?;
        stored["metadata"].as_object_mut().map(|metadata| metadata.remove("managedFields"));
        rebuilt.push(stored);
    }
    Ok(rebuilt.into())
}

async fn observe(plane: &ControlPlane, full_name: &str) -> Result<Value> {
    let (namespace, pod_name) = full_name.split_once('/').context("a Pod needs a namespace")?;
    let (api, probe) = (&plane.api, object("Pod", namespace, pod_name));
    let get = async || api.get(&probe).await?.context("the Pod vanished");
    let spec = get().await?["spec"].take();
    let mut scheduler = plane.scheduler()?;
    let pod = if spec["schedulingGates"].is_array() || spec["schedulerName"] != "default-scheduler"
    {
        wait_until_idle(api).await?;
        get().await?
    } else {
        until("a verdict", async || {
            scheduler.check_alive()?;
            bind_claims(api).await?;
            Ok(Some(get().await?).filter(|pod| condition(pod, "PodScheduled").is_object()))
        })
        .await?
    };
    let node = pod["spec"]["nodeName"].as_str();
    let scores = scores(&scheduler, full_name)?;
    // A lone feasible Node is not scored.
    let feasible: Vec<_> = scores.keys().map(String::as_str).collect();
    Ok(json!({
        "schedulable": node.is_some(),
        "message": condition(&pod, "PodScheduled")["message"],
        "feasible": if scores.is_empty() { Vec::from_iter(node) } else { feasible },
        "node": node,
        "scores": Some(&scores).filter(|scores| !scores.is_empty()),
    }))
}

/// Shows that the scheduler is at work, by having it refuse another Pod, then gives it time.
async fn wait_until_idle(api: &Api) -> Result<()> {
    let mut canary = object("Pod", "default", "canary");
    canary["spec"] = json!({
        "nodeSelector": {"no": "such-node"},
        "containers": [{"name": "app", "image": "app"}],
    });
    api.create(&canary).await?;
    until("the canary", async || {
        Ok(api.get(&canary).await?.filter(|pod| condition(pod, "PodScheduled").is_object()))
    })
    .await?;
    tokio::time::sleep(Duration::from_secs(2)).await;
    Ok(())
}

/// Stands in for the provisioner and the volume controller, once the scheduler has picked a Node.
async fn bind_claims(api: &Api) -> Result<()> {
    let (claims, volumes) =
        (api.list("PersistentVolumeClaim").await?, api.list("PersistentVolume").await?);
    for claim in claims.iter().filter(|claim| claim["spec"]["volumeName"].is_null()) {
        let reserved =
            volumes.iter().find(|volume| volume["spec"]["claimRef"]["uid"] == uid(claim));
        let volume = match reserved {
            Some(volume) => name(volume).to_string(),
            None if was_selected(claim) => {
                let mut volume = object("PersistentVolume", "", &format!("pvc-{}", uid(claim)));
                volume["spec"] = json!({
                    "capacity": claim["spec"]["resources"]["requests"],
                    "accessModes": claim["spec"]["accessModes"],
                    "csi": {"driver": "made.example.com", "volumeHandle": uid(claim)},
                });
                name(&api.create(&volume).await?).to_string()
            }
            None => continue,
        };
        let metadata = json!({"annotations": {"pv.kubernetes.io/bind-completed": "yes"}});
        api.patch(claim, json!({"metadata": metadata, "spec": {"volumeName": volume}})).await?;
    }
    Ok(())
}

/// By this scheduler, as against coming with the snapshot.
fn was_selected(claim: &Value) -> bool {
    list(&claim["metadata"]["managedFields"])
        .iter()
        .any(|entry| entry["manager"] == "kube-scheduler")
}

/// By Node and plugin, weighted.
fn scores(scheduler: &Process, pod: &str) -> Result<BTreeMap<String, BTreeMap<String, i64>>> {
    let mut scores = BTreeMap::<_, BTreeMap<_, _>>::new();
    for line in scheduler.log()?.lines().filter(|line| line.contains("Plugin scored node for pod"))
    {
        let field = |key| {
            let value = line.split(' ').find_map(|word| word.strip_prefix(key));
            value
                .map(|value| value.trim_matches('"'))
                .with_context(|| format!("no {key} in {line}"))
        };
        if field("pod=")? == pod {
            let row = scores.entry(field("node=")?.into()).or_default();
            row.insert(field("plugin=")?.into(), field("score=")?.parse()?);
        }
    }
    Ok(scores)
}
