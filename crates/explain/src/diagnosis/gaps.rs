//! What an answer rests on, and what the snapshot leaves out.

use std::collections::HashSet;

use import::snapshot::Inventory;
use import::time::Instant;
use model::cluster::{Cluster, Pod, Version};
use model::phrases::excerpt;
use model::scheduler::Snapshot;
use serde::Serialize;

/// A live cluster's Nodes report every five minutes.
const STALE_AFTER_SECONDS: i64 = 600;

#[derive(Clone, Serialize)]
pub struct Basis {
    pub now: Instant,
    pub kubernetes: &'static str,
    /// The time and the release, and why these.
    pub assumptions: Vec<String>,
    pub missing: Vec<Missing>,
    /// That it is cut off, which puts every answer in doubt. It is the first assumption too.
    #[serde(skip)]
    pub cut_off: Option<String>,
    /// Why no verdict of the scheduler is certain.
    #[serde(skip)]
    pub doubts: Vec<String>,
}

/// A kind of which the snapshot has no object. The cluster may have none either.
#[derive(Clone, Copy, Serialize)]
pub struct Missing {
    pub kind: &'static str,
    pub command: &'static str,
    /// What can't be told without it.
    pub so: &'static str,
}

macro_rules! kinds {
    ($($name:ident = $kind:literal, $resource:literal, $so:literal;)*) => {
        $(pub const $name: Missing = Missing {
            kind: $kind,
            command: concat!("kubectl get ", $resource, " -o json"),
            so: $so,
        };)*

        /// The commands that get each kind which can be missing.
        pub const GETTERS: &[&str] = &[$($name.command),*];
    };
}

kinds! {
    NODES = "Nodes", "nodes", "no Node can be tried";
    PODS = "Pods", "pods -A", "every Node looks empty";
    CSI_NODES = "CSINodes", "csinodes", "attach limits are unknown";
    CSI_DRIVERS = "CSIDrivers", "csidrivers", "every driver is taken to attach its volumes";
    CLASSES = "StorageClasses", "storageclasses", "unbound claims can't be judged";
    VOLUMES = "PersistentVolumes", "pv", "a disk's driver and zone are unknown";
    CLAIMS = "PersistentVolumeClaims", "pvc -A", "a Pod's disks are unknown";
    ATTACHMENTS = "VolumeAttachments", "volumeattachments", "a disk that is attaching or detaching can't be seen";
    EVENTS = "Events", "events -A", "errors and times that only they record are unknown";
    BUDGETS = "PodDisruptionBudgets", "pdb -A", "no eviction is refused";
    WORKLOADS = "workloads", "deploy,rs,sts,ds -A", "owners are inferred from their Pods";
    NAMESPACES = "Namespaces", "namespaces", "an affinity term that selects them can't be judged";
}

impl Missing {
    pub fn sentence(self) -> String {
        let Self { kind, command, so } = self;
        format!("The snapshot has no {kind}, so {so}. Add the output of `{command}` to it.")
    }
}

fn those<T, const N: usize>(all: [(bool, T); N]) -> impl Iterator<Item = T> {
    all.into_iter().filter(|(applies, _)| *applies).map(|(_, item)| item)
}

impl Basis {
    pub(super) fn of(
        inventory: &Inventory,
        now: Instant,
        asked: Option<&'static Version>,
    ) -> (&'static Version, Self) {
        let (cluster, facts) = (&inventory.cluster, &inventory.facts);
        let (version, why) = asked.map_or_else(|| release(inventory), |v| (v, "as asked".into()));
        let mut time = format!("A snapshot has no time of its own. This one is read as of {now}.");
        if let Some(newest) = facts.newest.filter(|t| *t > now || t.plus(STALE_AFTER_SECONDS) < now)
        {
            time += &format!(
                " Its newest timestamp is {}. If it was taken then, give that time.",
                newest.seen_from(now)
            );
        }
        let cut_off = facts.cut_off.then(|| {
            "The snapshot is cut off: its List lacks the `kind` that kubectl prints last. Objects \
             are missing from it, so take it again."
                .to_string()
        });
        let modelled = format!("Kubernetes {} is modelled, {why}.", version.name);
        let assumptions = cut_off.iter().cloned().chain([time, modelled]).collect();
        let newest_modelled = Version::ALL.iter().filter_map(|version| minor(version.name)).max();
        let is_newer = newest_kubelet(inventory).map(|(minor, _)| minor) > newest_modelled;
        let mut doubts: Vec<_> = cut_off.iter().cloned().collect();
        if is_newer {
            doubts.push(
                "The cluster is newer than the model, and later releases of the scheduler have \
                 more rules."
                    .into(),
            );
        }
        if facts.is_dump {
            doubts.push(doubt_of_dump(cluster));
        }
        let missing = those([
            (cluster.nodes.is_empty(), NODES),
            (cluster.csi_nodes.is_empty(), CSI_NODES),
            (cluster.csi_drivers.is_empty(), CSI_DRIVERS),
            (cluster.storage_classes.is_empty(), CLASSES),
            (cluster.volumes.is_empty(), VOLUMES),
            (cluster.claims.is_empty(), CLAIMS),
            (cluster.pods.is_empty(), PODS),
            (cluster.attachments.is_empty(), ATTACHMENTS),
            (!facts.has_events, EVENTS),
        ]);
        let missing = missing.collect();
        (version, Self { now, kubernetes: version.name, assumptions, missing, cut_off, doubts })
    }
}

/// A dump doesn't say which flags it was taken with.
fn doubt_of_dump(cluster: &Cluster) -> String {
    // By default a dump has kube-system and the current namespace.
    const NAMESPACES_BY_DEFAULT: usize = 2;
    let namespaces: HashSet<_> = cluster.pods.iter().map(|pod| pod.namespace).collect();
    if namespaces.len() <= NAMESPACES_BY_DEFAULT {
        return "Without --all-namespaces, a dump holds the Pods of only two namespaces, so Nodes \
                may be fuller than they look."
            .into();
    }
    format!(
        "This dump holds the Pods of {} namespaces. Unless it was taken with --all-namespaces, \
         there can be more, and Nodes may be fuller than they look.",
        namespaces.len()
    )
}

fn minor(version: &str) -> Option<u32> {
    let rest = version.trim_start_matches('v').strip_prefix("1.")?;
    rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn newest_kubelet(inventory: &Inventory) -> Option<(u32, &str)> {
    let kubelets = inventory.facts.nodes.values().filter_map(|node| node.kubelet.as_deref());
    kubelets.filter_map(|name| Some((minor(name)?, name))).max()
}

/// No kubelet may be newer than the control plane, so the newest is the best guess at it.
fn release(inventory: &Inventory) -> (&'static Version, String) {
    let Some((found, name)) = newest_kubelet(inventory) else {
        return (Version::DEFAULT, "as the Nodes give no version".into());
    };
    let distance = |version: &&Version| minor(version.name).map(|own| own.abs_diff(found));
    let nearest = Version::ALL.iter().min_by_key(distance).unwrap_or(Version::DEFAULT);
    let how = if distance(&nearest) == Some(0) { "as" } else { "the nearest there is, as" };
    (nearest, format!("{how} the newest kubelet is {}", excerpt(name)))
}

/// The missing kinds on which it depends whether a Pod's disks are known.
pub(super) fn disk_doubts(snapshot: &Snapshot, pod: &Pod) -> impl Iterator<Item = Missing> {
    let cluster = snapshot.cluster;
    let mut claims =
        pod.spec.claims.iter().filter_map(|c| cluster.claims.get_in(&pod.namespace, c));
    let has_disks = cluster.volumes_of(pod).iter().any(|volume| !volume.driver.is_empty());
    those([
        (cluster.nodes.is_empty(), NODES),
        (!pod.spec.claims.is_empty() && cluster.claims.is_empty(), CLAIMS),
        (cluster.volumes.is_empty() && claims.any(|claim| claim.volume_name.is_some()), VOLUMES),
        (has_disks && cluster.attachments.is_empty(), ATTACHMENTS),
    ])
}

/// Why the scheduler's verdict on this Pod is not certain.
pub fn doubts(snapshot: &Snapshot, pod: &Pod) -> Vec<String> {
    let (cluster, spec) = (snapshot.cluster, &pod.spec);
    let mut claims = spec.claims.iter().filter_map(|c| cluster.claims.get_in(&pod.namespace, c));
    let mut terms =
        snapshot.placed().map(|(_, p)| p).chain([pod]).flat_map(|p| &p.spec.pod_affinity);
    let selects_namespaces =
        terms.any(|t| t.namespace_selector.as_ref().is_some_and(|s| !s.0.is_empty()));
    let has_disks = !spec.claims.is_empty() || !spec.inline_disks.is_empty();
    let missing = disk_doubts(snapshot, pod).chain(those([
        (cluster.storage_classes.is_empty() && claims.any(|c| c.volume_name.is_none()), CLASSES),
        (has_disks && cluster.csi_nodes.is_empty(), CSI_NODES),
        (selects_namespaces && cluster.namespaces.is_empty(), NAMESPACES),
    ]));
    let other = spec.other_scheduler.as_ref();
    let unmodelled = [
        spec.claims_devices.then(|| {
            "The Pod has ResourceClaims, and dynamic resource allocation (DRA) is not modelled."
                .into()
        }),
        other.map(|name| format!("The Pod's scheduler, {name}, is not modelled.")),
    ];
    missing.map(Missing::sentence).chain(unmodelled.into_iter().flatten()).collect()
}
