//! The commands that are modelled, and the words that each takes.

use crate::cluster::Kind;
use crate::phrases::excerpt;

pub struct Usage {
    pub verb: &'static str,
    /// Besides `--namespace`. One that takes a value ends in `=`.
    pub flags: &'static [&'static str],
    pub takes: Takes,
}

/// What follows a verb.
#[derive(Clone, Copy)]
pub enum Takes {
    /// Names alone.
    Nodes,
    /// One of these types, and then names.
    Objects(&'static [Kind]),
}

pub(super) const ROLLED: &[Kind] = &[Kind::Deployment, Kind::StatefulSet, Kind::DaemonSet];

/// What `get` and `describe` can show, besides Events. The commonest come first.
pub(super) const SHOWN: &[Kind] = &[
    Kind::Pod,
    Kind::Node,
    Kind::PersistentVolumeClaim,
    Kind::PersistentVolume,
    Kind::StorageClass,
    Kind::PodDisruptionBudget,
    Kind::Deployment,
    Kind::StatefulSet,
    Kind::VolumeAttachment,
    Kind::CsiNode,
    Kind::ReplicaSet,
    Kind::DaemonSet,
];

const fn usage(verb: &'static str, takes: Takes, flags: &'static [&'static str]) -> Usage {
    Usage { verb, flags, takes }
}

pub const KUBECTL: &[Usage] = {
    use Takes::{Nodes, Objects};
    &[
        usage("get", Objects(SHOWN), &["output=", "selector=", "all-namespaces"]),
        usage("describe", Objects(SHOWN), &["selector=", "all-namespaces"]),
        usage(
            "drain",
            Nodes,
            &[
                "ignore-daemonsets",
                "delete-emptydir-data",
                "force",
                "disable-eviction",
                "timeout=",
                "grace-period=",
                "skip-wait-for-delete-timeout=",
                "pod-selector=",
                "selector=",
            ],
        ),
        usage("cordon", Nodes, &["selector="]),
        usage("uncordon", Nodes, &["selector="]),
        usage(
            "delete",
            Objects(Kind::WRITABLE),
            &[
                "force",
                "grace-period=",
                "now",
                "wait",
                "timeout=",
                "cascade",
                "ignore-not-found",
                "selector=",
                "all",
                "all-namespaces",
            ],
        ),
        usage(
            "scale",
            Objects(&Kind::SCALED),
            &["replicas=", "current-replicas=", "selector=", "all"],
        ),
        usage("taint", Objects(&[Kind::Node]), &["overwrite", "selector=", "all"]),
        usage(
            "label",
            Objects(Kind::WRITABLE),
            &["overwrite", "selector=", "all", "all-namespaces"],
        ),
        usage("annotate", Objects(&[Kind::StorageClass]), &["overwrite"]),
        usage("set image", Objects(&Kind::WORKLOADS), &["selector=", "all"]),
        usage("rollout restart", Objects(ROLLED), &["selector="]),
        usage("rollout undo", Objects(ROLLED), &["to-revision=", "selector="]),
        usage("patch", Objects(Kind::WRITABLE), &["patch=", "type="]),
    ]
};

/// These are not kubectl's, and are typed without it.
pub const ACCIDENTS: &[Usage] = &[
    usage("power-off", Takes::Nodes, &[]),
    usage("cut-off", Takes::Nodes, &[]),
    usage("bring-back", Takes::Nodes, &[]),
    usage("add-node", Takes::Objects(&[]), &["zone=", "cpu=", "memory=", "slots=", "allocatable="]),
];

/// kubectl's other commands, which must not be taken for typing mistakes.
const NOT_MODELLED: &str = "api-resources api-versions apply attach auth autoscale certificate \
    cluster-info completion config cp create debug diff edit events exec explain expose help \
    kustomize logs options plugin port-forward proxy replace rollout run set top version wait";

pub(super) fn flags_of(verb: &str) -> Option<&'static [&'static str]> {
    KUBECTL.iter().chain(ACCIDENTS).find(|usage| usage.verb == verb).map(|usage| usage.flags)
}

pub fn is_kubectl_verb(word: &str) -> bool {
    KUBECTL.iter().any(|usage| usage.verb == word) || NOT_MODELLED.split(' ').any(|it| it == word)
}

/// The known word that this one is a slip of the fingers from, if any.
pub(super) fn meant<T: AsRef<str>>(word: &str, known: impl IntoIterator<Item = T>) -> Option<T> {
    let slips = |known: &T| strsim::osa_distance(word, known.as_ref());
    let is_close = |known: &T| slips(known) <= known.as_ref().len().div_ceil(6).min(2);
    known.into_iter().filter(is_close).min_by_key(slips)
}

/// In kubectl's words, for a verb that it does not have either.
pub(super) fn unknown_command(verb: &str) -> String {
    let error = format!("unknown command {} for \"kubectl\"", excerpt(verb));
    match meant(verb, KUBECTL.iter().map(|usage| usage.verb)) {
        Some(meant) => format!("{error}. Did you mean {meant}?"),
        None => error,
    }
}

/// In kubectl's words, for a type that is only mistyped.
pub(super) fn mistyped_resource(word: &str) -> Option<String> {
    let names = SHOWN.iter().flat_map(|kind| [kind.plural(), kind.singular()]);
    let meant = meant(word, names.chain(["events", "pvc", "pdb"].map(String::from)))?;
    // A Service is not a mistyped claim.
    (word != "svc" && meant != word).then(|| {
        format!("the server doesn't have a resource type {}. Did you mean {meant}?", excerpt(word))
    })
}
