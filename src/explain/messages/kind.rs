//! The kinds of reason, and the words that each has had. Phrases are written as `Squashed` has them.

use serde_derive::Serialize;

use super::text::Squashed;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    MaxVolumeCount,
    InsufficientCpu,
    InsufficientMemory,
    InsufficientResource,
    TooManyPods,
    UntoleratedTaint,
    NodeUnschedulable,
    NodeAffinity,
    VolumeNodeAffinity,
    VolumeZone,
    UnboundPvc,
    PvcNotFound,
    NoPvToBind,
    HostPort,
    PodAffinity,
    PodAntiAffinity,
    TopologySpread,
    RwopConflict,
    NoNodes,
    MultiAttach,
    AttachLimitExceeded,
    AttachTimeout,
    MountTimeout,
    ExceededQuota,
    Autoscaler,
    Unknown,
}

/// The first that matches counts. The run-together names are the predicates' of 2018 and before.
const FILTERS: &[(Kind, &[&str])] = &[
    (Kind::UntoleratedTaint, &["untoleratedtaint", "hadtaint", "podtoleratesnodetaints"]),
    (Kind::MaxVolumeCount, &["maxvolumecount"]),
    (Kind::TooManyPods, &["toomanypods"]),
    (Kind::NodeUnschedulable, &["wereunschedulable", "nodeunschedulable"]),
    (
        Kind::VolumeNodeAffinity,
        &["volumenodeaffinityconflict", "matchpersistentvolume'snodeaffinity"],
    ),
    (
        Kind::NodeAffinity,
        &["matchpod'snodeaffinity", "matchnodeselector", "satisfyplugin(s)[nodeaffinity]"],
    ),
    (Kind::VolumeZone, &["noavailablevolumezone", "novolumezoneconflict"]),
    (Kind::UnboundPvc, &["podhasunbound", "unboundimmediatepersistent", "claimisnotbound"]),
    (Kind::NoPvToBind, &["findavailablepersistentvolumes", "volumebindingnomatch"]),
    (Kind::HostPort, &["havefreeports", "podfitshostports"]),
    (
        Kind::PodAntiAffinity,
        &["matchpodanti-affinity", "existingpodsanti-affinity", "antiaffinityrulesnotmatch"],
    ),
    (
        Kind::PodAffinity,
        &[
            "matchpodaffinity",
            "matchinterpodaffinity",
            "podaffinityrulesnotmatch",
            "podaffinitynotmatch",
        ],
    ),
    (Kind::TopologySpread, &["matchpodtopologyspread"]),
    (Kind::RwopConflict, &["readwriteoncepodaccessmode"]),
    (Kind::NoNodes, &["nonodesavailabletoschedule"]),
];

pub const AUTOSCALER: &[&str] = &[
    "triggerscale-up",
    "triggeredscale-up",
    "maxnodegroupsizereached",
    "couldnotschedulepod",
    "failedtoschedulepod,",
    "noinstancetype",
    "instancetypesexceedlimits",
    "incompatiblewithnodepool",
    "incompatiblewithprovisioner",
    "podshouldscheduleon",
    "failedscaleup",
];

const MULTI_ATTACH: &[&str] = &[
    "multi-attacherror",
    "waitingfordetach",
    "alreadyexclusivelyattached",
    "volumeisalreadyusedby",
];

/// Each provider has its own words, and the gRPC code proves nothing: GCE gives it for quotas too.
const ATTACH_LIMIT: &[&str] = &[
    "attachmentlimitexceeded",
    "attachlimit",
    "volumelimitexceeded",
    "maximumnumberofdatadisks",
    "maximumallowednumberofdisk",
    "maximum_persistent_disks",
    "maximumnumberofvolumes",
    "maximumnumberofattach",
    "maxnumberofvolumes",
    "toomanyvolumesattached",
    "toomanydisksattached",
    "cannotattachmore",
    "volumeattachmentlimit",
];

const NETWORK_INTERFACE: &[&str] = &["interfacecount", "attacheni", "attachnetworkinterface"];
const TIMEOUT: &[&str] = &["timedout", "timeout", "deadlineexceeded"];

impl Kind {
    /// Of one item of the scheduler's list, with where in it the known words start.
    pub(super) fn of_filter(item: &str) -> Option<(Self, usize)> {
        let squashed = Squashed::new(item);
        let listed = FILTERS.iter().find_map(|(kind, words)| Some((*kind, squashed.find(words)?)));
        listed.or_else(|| missing_claim(&squashed)).or_else(|| insufficient(item, &squashed))
    }

    /// Of a message that does not come from the scheduler.
    pub(super) fn of_event(text: &Squashed) -> Option<Self> {
        let attaching = text.has(&["attachvolume.attachfailed", "failedattachvolume"]);
        let mounting = text.has(&["unmountedvolumes", "attachormount", "unabletomountvolumes"]);
        let kinds = [
            (Self::MultiAttach, text.has(MULTI_ATTACH)),
            (Self::AttachLimitExceeded, text.has(ATTACH_LIMIT) && !text.has(NETWORK_INTERFACE)),
            (Self::AttachTimeout, text.has(&["waitingforexternal-attacher", "attachtimeoutfor"])),
            (Self::MountTimeout, mounting && text.has(TIMEOUT)),
            (Self::AttachTimeout, attaching && text.has(TIMEOUT)),
            (Self::ExceededQuota, text.has(&["exceededquota:"])),
        ];
        kinds.into_iter().find(|(_, matches)| *matches).map(|(kind, _)| kind)
    }
}

fn missing_claim(item: &Squashed) -> Option<(Kind, usize)> {
    let (before, rest) = item.letters().split_once("persistentvolumeclaim")?;
    let (_, after) = rest.trim_start_matches('s').strip_prefix('"')?.split_once('"')?;
    after.starts_with("notfound").then(|| (Kind::PvcNotFound, item.offset(before.len())))
}

fn insufficient(text: &str, item: &Squashed) -> Option<(Kind, usize)> {
    let (before, rest) = item.letters().split_once("insufficient")?;
    let resource = rest.split(|c: char| !c.is_alphanumeric() && !"./-_".contains(c)).next()?;
    let at = item.offset(before.len());
    // Clouds have their own `InsufficientInstanceCapacity` and `insufficient permissions`.
    let words =
        text[item.offset(before.len() + "insufficient".len())..].split_whitespace().next()?;
    let is = |name: &str| resource.trim_end_matches('.') == name || words == name;
    let is_resource = resource.trim_end_matches('.').contains(['/', '-']) || is("storage");
    let is_counted = before.is_empty() && words.starts_with(char::is_lowercase) && {
        let cut_off = ["cpu", "memory", "pods"].iter().any(|name| name.starts_with(resource));
        !cut_off && text[at..].starts_with('I') && text.split_whitespace().count() == 2
    };
    let kind = match () {
        _ if is("cpu") => Kind::InsufficientCpu,
        _ if is("memory") => Kind::InsufficientMemory,
        _ if is("pods") => Kind::TooManyPods,
        _ if is_resource || is_counted => Kind::InsufficientResource,
        _ => return None,
    };
    Some((kind, at))
}
