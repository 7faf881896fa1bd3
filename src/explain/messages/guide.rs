//! What each kind of reason means, and what to do about it. Capitals in a command are to fill in.

use serde_derive::Serialize;

use super::Kind;
use crate::explain::advice::{Fix, Step};

#[derive(Serialize)]
pub struct Guide {
    pub title: &'static str,
    pub meaning: &'static str,
    pub confirm: &'static str,
    /// The cheapest first.
    pub fixes: Vec<Fix>,
    pub story: Option<Step>,
}

const ALLOCATED: &str = "kubectl describe nodes | grep -E -A 9 '^(Name|Allocated resources):'";
pub(super) const DESCRIBE: &str = "kubectl describe pod POD -n NAMESPACE";
const CLAIMS: &str = "kubectl describe pvc -n NAMESPACE";
const ATTACHMENTS: &str = "kubectl get volumeattachments";
const PEERS: &str = "kubectl get pods -n NAMESPACE -o wide --show-labels";

pub(super) fn guide(
    (title, story): (&'static str, Step),
    meaning: &'static str,
    confirm: &'static str,
    fixes: &[&str],
) -> Guide {
    let fixes = fixes.iter().copied().map(Fix::new).collect();
    Guide { title, meaning, confirm, fixes, story: Some(story) }
}

fn short_of(title: &'static str) -> Guide {
    guide(
        (title, Step::REQUESTS),
        "What the Pods there already request, plus this Pod's request, is more than the Node has \
         allocatable. Real use doesn't count, so the Node can look idle.",
        ALLOCATED,
        &[
            "Lower this Pod's request, if it asks for more than it needs.",
            "Lower the requests of other Pods, or scale some down.",
            "Add a Node. It must be a bigger one if the request is more than any Node has.",
        ],
    )
}

impl Guide {
    pub fn of(kind: Kind) -> Self {
        match kind {
            Kind::MaxVolumeCount => guide(
                ("No free attach slot", Step::SLOTS),
                "The Node has as many volumes as its CSI driver says it can attach, or would have \
                 more with this Pod's. Free CPU and memory don't help. From 1.32, a disk that is \
                 still detaching holds its slot too.",
                "kubectl get csinodes -o custom-columns='NODE:.metadata.name,DRIVER:.spec.drivers[*].name,LIMIT:.spec.drivers[*].allocatable.count'",
                &[
                    "If a Pod with a disk has just left, wait for its detach.",
                    "Remove or move a Pod that has disks on one of these Nodes.",
                    "Give the Pod fewer claims. No Node will do if it alone needs more than the limit.",
                    "Add a Node in the volume's zone. A bigger machine often has the same limit.",
                ],
            ),
            Kind::InsufficientCpu => short_of("Not enough CPU left to request"),
            Kind::InsufficientMemory => short_of("Not enough memory left to request"),
            Kind::InsufficientResource => guide(
                ("Not enough of another resource", Step::REQUESTS),
                "The Pod requests something, such as a GPU, huge pages or ephemeral storage, that \
                 the Node has promised to other Pods or doesn't offer at all.",
                ALLOCATED,
                &[
                    "Check the resource's spelling and amount in the Pod's requests.",
                    "If the Node should offer it, check that its device plugin is running.",
                    "Stop a Pod that holds some, or add a Node that has it.",
                ],
            ),
            Kind::TooManyPods => guide(
                ("The Node's Pod count is reached", Step::FILTER),
                "A Node takes a fixed number of Pods, however small. On some clouds the number \
                 follows from the machine's network addresses.",
                "kubectl get nodes -o custom-columns=NODE:.metadata.name,PODS:.status.allocatable.pods",
                &[
                    "Scale down Pods that you don't need.",
                    "Add a Node.",
                    "Raise the kubelet's maxPods, if the network has the addresses.",
                ],
            ),
            Kind::UntoleratedTaint => guide(
                ("A taint that the Pod doesn't tolerate", Step::FILTER),
                "The Node keeps Pods off, often on purpose, as on a control plane. A taint under \
                 node.kubernetes.io/ is Kubernetes' own, and says that the Node is unwell or cordoned.",
                "kubectl get nodes -o custom-columns='NODE:.metadata.name,TAINTS:.spec.taints[*].key'",
                &[
                    "If the Pod was never meant for these Nodes, look at the other reasons.",
                    "If it was, add a toleration to its template.",
                    "For not-ready, unreachable or a pressure taint, repair the Node and don't tolerate it.",
                ],
            ),
            Kind::NodeUnschedulable => guide(
                ("The Node is cordoned", Step::FILTER),
                "A person, an upgrade or an autoscaler has closed the Node to new Pods.",
                "kubectl get nodes --field-selector spec.unschedulable=true",
                &[
                    "If a drain or an upgrade is under way, let it finish.",
                    "Otherwise open the Node again, with `kubectl uncordon NODE`.",
                ],
            ),
            Kind::NodeAffinity => guide(
                ("The Node lacks the labels that the Pod asks for", Step::FILTER),
                "The Pod's nodeSelector or required node affinity rules the Node out. That is \
                 expected for Nodes that it was never meant for.",
                "kubectl get nodes --show-labels",
                &[
                    "Compare the Pod's selector with the labels, and correct any typo.",
                    "Label a Node that should match, or make the rule a preference.",
                    "Add a Node to the pool that it asks for.",
                ],
            ),
            Kind::VolumeNodeAffinity | Kind::VolumeZone => guide(
                ("The Pod's volume can't be reached from the Node", Step::LEVERS),
                "The volume exists already, in one zone or on one machine, and the Pod must go to \
                 it. What matters is why the Nodes that can reach it were refused.",
                "kubectl describe pv VOLUME",
                &[
                    "Fix the reason that the Nodes near the volume give.",
                    "Add a Node in the volume's zone.",
                    "Restore the data to a new volume elsewhere. For new claims, use a \
                     StorageClass with volumeBindingMode: WaitForFirstConsumer.",
                ],
            ),
            Kind::UnboundPvc => guide(
                ("A claim has no volume yet", Step::NONE_PASSES),
                "No Node is tried until the claim is bound. A few seconds of this are normal. The \
                 claim's own events say why it takes longer.",
                CLAIMS,
                &[
                    "Check that the claim names a StorageClass that exists, or that there is a default one.",
                    "Check that the class's provisioner is running, and read its log.",
                    "With no provisioner, create a PersistentVolume that matches the claim.",
                ],
            ),
            Kind::PvcNotFound => guide(
                ("A claim doesn't exist", Step::NONE_PASSES),
                "The Pod names a PersistentVolumeClaim that is not in its own namespace.",
                "kubectl get pvc -n NAMESPACE",
                &[
                    "Correct claimName in the Pod's template.",
                    "Create the claim in that namespace.",
                ],
            ),
            Kind::NoPvToBind => guide(
                ("No volume for the claim on this Node", Step::NONE_PASSES),
                "No free PersistentVolume that the Node can reach has the claim's class, size and \
                 access mode, and the class can't make one there.",
                "kubectl get pv,storageclasses",
                &[
                    "Compare the claim's class, size and access mode with the Available volumes.",
                    "Create a volume that matches. A Released one is not bound again by itself.",
                    "Widen the class's allowedTopologies, or use a class that has a provisioner.",
                ],
            ),
            Kind::HostPort => guide(
                ("A host port is taken", Step::FILTER),
                "Another Pod on the Node has the same hostPort. With hostNetwork, every container \
                 port counts as one.",
                "kubectl get pods -A -o custom-columns='POD:.metadata.name,NODE:.spec.nodeName,PORTS:.spec.containers[*].ports[*].hostPort'",
                &[
                    "In a rollout, set maxSurge to 0 and maxUnavailable to 1, so that the old Pod leaves first.",
                    "Drop the hostPort, and use a Service.",
                    "Run no more replicas than there are Nodes, or add a Node.",
                ],
            ),
            Kind::PodAffinity => guide(
                ("The Pods that it must be near are not there", Step::FILTER),
                "Its required Pod affinity finds no matching Pod on the Node or in its zone. Older \
                 releases also add \"affinity/anti-affinity\" as a heading for either kind of rule.",
                PEERS,
                &[
                    "Check the rule's selector, namespaces and topologyKey.",
                    "Start the Pods that it must be near.",
                    "Make the rule a preference.",
                ],
            ),
            Kind::PodAntiAffinity => guide(
                ("A Pod that it must keep away from is there", Step::FILTER),
                "A required anti-affinity rule, this Pod's or the other's, forbids the two to \
                 share a Node or a zone.",
                PEERS,
                &[
                    "In a rollout, set maxSurge to 0 and maxUnavailable to 1, so that an old Pod leaves first.",
                    "Make the rule a preference, or run fewer replicas.",
                    "Add a Node, or a zone if that is the topologyKey.",
                ],
            ),
            Kind::TopologySpread => guide(
                ("It would spread its replicas too unevenly", Step::FILTER),
                "The Node's zone or host would be more than maxSkew ahead of the emptiest, or the \
                 Node lacks the topologyKey label. An emptiest zone that is full blocks the rest.",
                PEERS,
                &[
                    "Give a Node the topologyKey label, if it lacks it.",
                    "Raise maxSkew, or set whenUnsatisfiable to ScheduleAnyway.",
                    "Add room in the zone that has the fewest replicas.",
                ],
            ),
            Kind::RwopConflict => guide(
                ("Another Pod has the ReadWriteOncePod claim", Step::ONE_NODE),
                "Only one Pod in the cluster may use the claim. A Terminating Pod still counts.",
                CLAIMS,
                &[
                    "Wait for the Pod under \"Used By\" to end, or stop it.",
                    "In a Deployment, use the Recreate strategy.",
                    "Give each replica its own claim, as a StatefulSet does.",
                ],
            ),
            Kind::NoNodes => guide(
                ("The cluster has no Nodes", Step::NO_NODE),
                "The scheduler has nothing to choose from. In a new cluster this passes when the \
                 first Node joins.",
                "kubectl get nodes",
                &[
                    "Wait, if Nodes are starting.",
                    "Scale a node pool up from zero.",
                    "If machines run but don't join, read their kubelet's log.",
                ],
            ),
            Kind::MultiAttach => {
                let mut guide = guide(
                    ("The disk is still attached to another Node", Step::DOUBT),
                    "A ReadWriteOnce disk is on one Node at a time, and the old Node has not let \
                     go. It does not mean that two Pods are writing. The event is posted once, so \
                     the Pod that it names may be gone by now.",
                    "kubectl get volumeattachments,nodes",
                    &[
                        "If the old Pod is stopping on a Ready Node, wait for the detach.",
                        "If a rollout keeps the old Pod running, each waits for the other. Use the \
                         Recreate strategy.",
                        "If the old Node is not Ready, bring it back if you can.",
                    ],
                );
                guide.fixes.push(Fix::out_of_service("NODE"));
                guide
            }
            Kind::AttachLimitExceeded => guide(
                ("The machine has no slot for the disk", Step::ATTACH_FAILS),
                "The scheduler believed a higher limit than the machine has, often because network \
                 interfaces or other disks took slots. A Pod that is bound is never moved.",
                "kubectl get csinode NODE -o yaml",
                &[
                    "Cordon the Node and delete the Pod, so that its replacement goes elsewhere.",
                    "Restart the driver's Pod on that Node, so that it reports its limit again.",
                    "Set a lower limit in the driver's flags, or have it refreshed with \
                     nodeAllocatableUpdatePeriodSeconds (behind a feature gate before 1.35).",
                ],
            ),
            Kind::AttachTimeout => guide(
                ("The attach was not confirmed in time", Step::ATTACH_FAILS),
                "The driver has not reported the disk attached, and is asked again. A timeout hides \
                 its cause, which may be a full machine, a slow cloud or a driver that is down.",
                "kubectl describe volumeattachments",
                &[
                    "Read the VolumeAttachment's error, and the log of the driver's csi-attacher.",
                    "Check that the driver's controller runs, and has its permissions.",
                    "If the machine is out of slots, cordon the Node and delete the Pod.",
                ],
            ),
            Kind::MountTimeout => guide(
                ("The kubelet tired of waiting for a volume", Step::ATTACH_FAILS),
                "It waits about two minutes, says this, and waits again. That detaches nothing and \
                 moves nothing. Only the \"unmounted\" list names the volume at fault.",
                ATTACHMENTS,
                &[
                    "Look for an earlier FailedAttachVolume or FailedMount event, which has the cause.",
                    "If the disk is attached, read the log of the driver's Pod on that Node.",
                    "For a disk with many files, set fsGroupChangePolicy to OnRootMismatch.",
                ],
            ),
            Kind::ExceededQuota => guide(
                ("The namespace's quota is used up", Step::OTHER_WAITS),
                "The API server refused to create the object. A refused Pod doesn't exist, so it \
                 is not Pending, and only its controller has the event.",
                "kubectl describe resourcequota -n NAMESPACE",
                &[
                    "Lower the requests or limits that the message names, or remove what you don't need.",
                    "In a rollout, set maxSurge to 0 and maxUnavailable to 1.",
                    "Raise the quota.",
                ],
            ),
            Kind::Autoscaler => guide(
                ("The autoscaler's answer", Step::NONE_PASSES),
                "This says whether a new Node is coming, and not why the present ones refused the \
                 Pod. Its counts are of node groups, not of Nodes.",
                "kubectl get events -n NAMESPACE --field-selector involvedObject.name=POD",
                &[
                    "If it is adding a Node, wait for that to join.",
                    "Make the Pod's selectors, tolerations, zone and size fit one of the groups.",
                    "Raise the group's maximum size or the pool's limits, or add a group that fits.",
                ],
            ),
            Kind::Unknown => Self {
                title: "A reason that Stuckpod doesn't know",
                meaning: "It is shown as it came. It may be cut off, or come from another \
                          scheduler, a plugin or a driver.",
                confirm: DESCRIBE,
                fixes: vec![Fix::new(
                    "Look these words up in the docs of the component that sent them.",
                )],
                story: None,
            },
        }
    }
}
