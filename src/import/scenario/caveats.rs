//! What a file has that could change the result, and that the model leaves out.

use std::collections::BTreeSet;

use serde_json::Value;

use super::manifests::Manifest;
use crate::cluster::{AnyObject, Cluster, NO_PROVISIONER};
use crate::phrases::list;

/// Kinds that are skipped, and what each would have done.
pub const UNMODELLED_KINDS: [(&[&str], &str); 6] = [
    (&["Job", "CronJob", "ReplicationController"], "would make Pods, which take room"),
    (&["HorizontalPodAutoscaler", "VerticalPodAutoscaler"], "would change replicas or requests"),
    (&["ResourceQuota", "LimitRange"], "could refuse Pods or change their requests"),
    (
        &[
            "MutatingWebhookConfiguration",
            "ValidatingWebhookConfiguration",
            "ValidatingAdmissionPolicy",
        ],
        "could change or refuse objects and evictions",
    ),
    (&["RuntimeClass"], "could add overhead, selectors and tolerations to Pods"),
    (
        &["CSINode", "VolumeAttachment", "CSIStorageCapacity"],
        "could change which Nodes have room for a volume",
    ),
];

/// Keys of a modelled object, and what is assumed in their place.
const KEYS: [(&str, &str); 7] = [
    ("initContainers", "init containers are taken to end at once"),
    ("startupProbe", "a startup probe is taken to pass at once"),
    ("readinessGates", "readiness gates are taken to pass"),
    ("preStop", "a Pod is taken to stop in 2 s, whatever its preStop hook"),
    ("resourceClaims", "dynamic resource allocation is not modelled"),
    ("dataSource", "a claim's data source is taken to be ready"),
    ("controller.kubernetes.io/pod-deletion-cost", "deletion costs are not modelled"),
];

/// For a snapshot that has any Node which is not Ready.
pub fn silent_nodes(cluster: &Cluster) -> Option<String> {
    cluster.nodes.iter().any(|node| !node.ready).then(|| {
        "A snapshot can't tell whether a Node that is not Ready is off. It is taken to be only cut \
         off, with its containers still running, unless a command says otherwise."
            .into()
    })
}

/// Whether a key earns a caveat by being there.
pub fn is_assumed(key: &str) -> bool {
    KEYS.iter().any(|(own, _)| *own == key)
}

fn has_key(value: &Value, wanted: &str) -> bool {
    let is_empty = |it: &Value| it.is_null() || it.as_array().is_some_and(Vec::is_empty);
    match value {
        Value::Array(items) => items.iter().any(|item| has_key(item, wanted)),
        Value::Object(map) => {
            map.iter().any(|(key, it)| key == wanted && !is_empty(it) || has_key(it, wanted))
        }
        _ => false,
    }
}

/// The kinds that are not modelled, by name.
pub fn skipped(all: &[&Manifest]) -> Vec<String> {
    let kinds: BTreeSet<_> =
        all.iter().filter(|it| it.object.is_none()).map(|it| it.kind()).collect();
    kinds.into_iter().map(String::from).collect()
}

pub fn caveats(all: &[&Manifest]) -> Vec<String> {
    let mut caveats = Vec::new();
    let mut say = |concerns: &dyn Fn(&Manifest) -> bool, words: &str| {
        let name = |it: &&Manifest| {
            format!("{} {}", it.kind(), it.value["metadata"]["name"].as_str().unwrap_or("?"))
        };
        let names: BTreeSet<_> = all.iter().filter(|it| concerns(it)).map(name).collect();
        let mut shown: Vec<_> = names.iter().take(3).cloned().collect();
        shown.extend((names.len() > 3).then(|| format!("{} more", names.len() - 3)));
        caveats.extend((!shown.is_empty()).then(|| format!("{}: {words}.", list(&shown))));
    };
    for (kinds, effect) in UNMODELLED_KINDS {
        say(&|it| kinds.contains(&it.kind()), &format!("not modelled, and {effect}"));
    }
    say(
        &Manifest::is_custom,
        "an operator's custom resource makes no Pods here, so add the workloads that it would make",
    );
    for (key, assumption) in KEYS {
        say(&|it| it.object.is_some() && has_key(&it.value, key), assumption);
    }
    let has_other_scheduler = |it: &Manifest| match &it.object {
        Some(AnyObject::Pod(pod)) => pod.spec.other_scheduler.is_some(),
        Some(AnyObject::Workload(workload)) => workload.template.spec.other_scheduler.is_some(),
        _ => false,
    };
    say(
        &has_other_scheduler,
        "only the default scheduler is modelled, so another's Pods stay Pending",
    );
    let may_end =
        |it: &Manifest| it.value["spec"]["restartPolicy"].as_str().is_some_and(|it| it != "Always");
    say(&|it| it.kind() == "Pod" && may_end(it), "a Pod is taken to run until it is deleted");
    let has_services = all.iter().any(|it| it.kind() == "Service");
    say(
        &|it| it.kind() == "Pod" && has_services,
        "a Service that selects bare Pods would spread them, which is not modelled",
    );
    let is_no_driver = |it: &Manifest| matches!(&it.object, Some(AnyObject::StorageClass(class)) if class.driver().is_none() && *class.provisioner != *NO_PROVISIONER);
    say(
        &is_no_driver,
        "its volumes are taken to be zonal, though such a provisioner may tie them to one Node or to none",
    );
    caveats
}
