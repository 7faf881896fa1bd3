//! An object's state, and the chain of changes that led to it.

use model::cluster::{CsiNodeDriver, Effect, Time};
use model::phrases::plural;
use model::sim::{Actor, Change, Condition, Key, Machine, Moment, State, Trace, What};

use super::Object;

const LONGEST_CHAIN: usize = 12;

pub fn state_of(trace: &Trace, moment: Moment, object: &Object) -> String {
    let state = trace.state(moment);
    let cluster = &state.cluster;
    let mut facts: Vec<String> = Vec::new();
    match object {
        Object::Node(name) => {
            let node = cluster.nodes.get(name);
            facts.push(
                node.map_or("deleted", |node| if node.ready { "Ready" } else { "NotReady" }).into(),
            );
            facts.extend(node.filter(|node| node.unschedulable).map(|_| "cordoned".into()));
            let taints =
                node.iter().flat_map(|node| &node.taints).filter(|t| t.effect == Effect::NoExecute);
            facts.extend(taints.map(|taint| format!("tainted {}", taint.short_key())));
            if !trace.state(trace.end()).cluster.volumes.is_empty() {
                facts.push(disks(state, name));
            }
            match state.machine(name).map(|machine| machine.condition) {
                Some(Condition::CutOff) => facts.push("cut off but running".into()),
                Some(Condition::PoweredOff) => facts.push("powered off".into()),
                _ => {}
            }
        }
        Object::Pod(name) => match cluster.pod_named(name) {
            Some(pod) => facts.push(format!(
                "{} on {}",
                pod.status(),
                pod.node_name.as_deref().unwrap_or("no Node")
            )),
            None if was_deleted_bare(trace, moment, name) => {
                facts.push("gone for good, as nothing replaces a bare Pod".into())
            }
            None => facts.push("gone from the API".into()),
        },
        Object::Volume(name) => {
            for attachment in cluster.attachments.within(name) {
                let verb = match (attachment.attached, attachment.detaching) {
                    (_, true) => "detaching from",
                    (true, _) => "attached to",
                    _ => "attaching to",
                };
                facts.push(format!("{verb} {}", attachment.node));
            }
            if facts.is_empty() {
                facts.push("not attached".into());
            }
            if trace.latest(&[What::DataAtRisk], Key::Volume(name), moment.state).is_some() {
                facts.push("with its data at risk".into());
            }
        }
    }
    facts.join(", ")
}

fn was_deleted_bare(trace: &Trace, moment: Moment, name: &str) -> bool {
    let past = trace.changes.iter().take_while(|change| change.at.state <= moment.state);
    let mut gone = past
        .filter(|change| change.what == What::PodGone)
        .filter_map(|change| change.about.pod.as_ref());
    gone.any(|pod| *pod.name == *name && pod.owner.is_none())
}

fn disks(state: &State, node: &str) -> String {
    let own = state.cluster.attachments.iter().filter(|own| own.attached && *own.node == *node);
    let mut words = format!("with {}", plural(own.count() as u32, "disk"));
    // With several drivers, no one number is the Node's.
    if let Some([CsiNodeDriver { count: Some(limit), .. }]) =
        state.cluster.csi_nodes.get(node).map(|it| &it.drivers[..])
    {
        words += &format!(" for {}", plural(*limit, "slot"));
    }
    if let Some(capacity) = state.machine(node).and_then(Machine::capacity) {
        words += &format!(" on a machine that takes {capacity}");
    }
    words
}

/// From the first cause to the object's latest change, each with its time once the story has begun.
pub fn chain(trace: &Trace, moment: Moment, object: &Object) -> Vec<(Option<Time>, String)> {
    let own = |change: &&Change| match object {
        Object::Node(name) => {
            change.about.pod.is_none()
                && change.about.volume.is_none()
                && change.about.concerns(Key::Node(name))
        }
        Object::Pod(name) => change.about.pod.as_ref().is_some_and(|pod| pod.name == *name),
        Object::Volume(name) => change.about.concerns(Key::Volume(name)),
    };
    let latest = trace.changes.iter().filter(|change| change.at.state <= moment.state).rfind(own);
    let causes = std::iter::successors(latest, |change| trace.cause_of(change)).take(LONGEST_CHAIN);
    let mut chain: Vec<_> =
        causes.map(|c| (Some(c.at.time).filter(|time| *time >= Time::ZERO), narrate(c))).collect();
    chain.reverse();
    chain
}

pub(super) fn narrate(change: &Change) -> String {
    let about = &change.about;
    let (node, volume) = (about.node.unwrap_or_default(), about.volume.unwrap_or_default());
    let pod = about.pod.as_ref().map(|pod| pod.name).unwrap_or_default();
    let object =
        about.object.map(|it| format!("{} {}", it.kind.name(), it.name)).unwrap_or_default();
    match (change.what, change.actor) {
        (What::Tainted, _) => format!("{node} was tainted"),
        (What::NodeUpdated, _) => format!("{node} was changed"),
        (What::PodNominated, _) => format!("The scheduler began to make room for {pod} on {node}"),
        (What::PodAssumed, _) => {
            format!("The scheduler chose {node} for {pod}, and waited for its claims")
        }
        (What::PodReady, _) => format!("{pod} became ready"),
        (What::PodEvicted, _) => format!("The eviction of {pod} was allowed"),
        (What::EvictionRefused, _) => format!("{object} refused the eviction of {pod}"),
        (What::Provisioned, _) => format!("{volume} was made for {object}"),
        (What::ClaimBound, _) => format!("{object} was bound to {volume}"),
        (What::ClaimLost, _) => format!("{object} lost its volume"),
        (What::VolumeReleased, _) => format!("{volume} was released by its claim"),
        (What::BudgetChanged, _) => format!("{object} was counted again"),
        (What::CommandStarted, _) => "A command started".into(),
        (What::CommandEnded, _) => "A command ended".into(),
        (What::Created, _) => format!("{object} was created"),
        (What::Updated, _) if object.is_empty() => format!("{pod} was changed"),
        (What::Updated, _) => format!("{object} was changed"),
        (What::Terminating, _) => format!("{object} was marked for deletion"),
        (What::Gone, _) => format!("{object} was removed"),
        (What::PodTerminating, Actor::Scheduler) => format!("{pod} was preempted"),
        (What::NodeAdded, _) => format!("{node} joined the cluster"),
        (What::NodeCutOff, _) => format!("{node} was cut off from the network"),
        (What::NodePoweredOff, _) => format!("{node} was powered off"),
        (What::NodeBack, _) => format!("{node} came back"),
        (What::NodeDeleted, _) => format!("The Node object of {node} was deleted"),
        (What::NodeNotReady, _) => format!("The grace period ended, so {node} became NotReady"),
        (What::NodeReady, _) => format!("The kubelet reported {node} Ready"),
        (What::Cordoned, _) => format!("{node} was cordoned"),
        (What::Uncordoned, _) => format!("{node} was uncordoned"),
        (What::TaintedUnreachable, _) => format!("{node} was tainted unreachable"),
        (What::TaintedOutOfService, _) => format!("{node} was tainted out-of-service"),
        (What::Untainted, _) => format!("A taint was taken off {node}"),
        (What::InterfaceAttached, _) => format!("{node} was given another network interface"),
        (What::DriverAnswered, _) => format!("The driver on {node} reported its ceiling"),
        (What::PluginStopped, _) => format!("The driver's plugin on {node} stopped"),
        (What::PluginStarted, _) => format!("The driver's plugin on {node} started"),
        (What::ProvisionerStopped, _) => "The provisioner stopped".into(),
        (What::ProvisionerStarted, _) => "The provisioner started".into(),
        (What::MountFailed, _) => format!("The kubelet could not mount {volume} for {pod}"),
        (What::CsiNodeWritten, _) => format!("The CSINode of {node} was written"),
        (What::TemplateChanged, _) => "The Pod template changed".into(),
        (What::ProgressDeadlineExceeded, _) => "The progress deadline passed".into(),
        (What::PodCreated, actor) => match about.pod.as_ref().and_then(|pod| pod.workload()) {
            Some(owner) if actor != Actor::User => {
                format!("{} {} created {pod}", owner.kind.name(), owner.name)
            }
            _ => format!("{pod} was created"),
        },
        (What::PodUnschedulable, _) => format!("The scheduler found no Node for {pod}"),
        (What::PodBound, _) => format!("{pod} was bound to {node}"),
        (What::PodAdmitted, _) => format!("The kubelet began to wait for the volumes of {pod}"),
        (What::PodRunning, _) => format!("{pod} started"),
        (What::PodTerminating, Actor::TaintEviction) => format!("The taint evicted {pod}"),
        (What::PodTerminating, _) => format!("{pod} was marked for deletion"),
        (What::PodFailed, _) => format!("The kubelet gave up on {pod}"),
        (What::PodStopped, _) => format!("The kubelet stopped {pod}"),
        (What::PodGone, Actor::User) => format!("{pod} was deleted with no grace period"),
        (What::PodGone, Actor::PodGc) => format!("PodGC removed {pod}"),
        (What::PodGone, _) => format!("The object of {pod} was removed"),
        (What::MultiAttach, _) => format!("{pod} was refused {volume}, which another Node holds"),
        (What::AttachStarted, _) => format!("{volume} began to attach to {node}"),
        (What::AttachFailed, _) => format!("{node} had no slot for {volume}"),
        (What::AttachOutOfZone, _) => format!("{volume} could not reach {node}, in another zone"),
        (What::Attached, _) => format!("{volume} was attached to {node}"),
        (What::DetachStarted, _) => {
            format!("{volume} was unmounted, so it began to detach from {node}")
        }
        (What::DetachForcedByTimeout, _) => {
            format!("Six minutes later, {volume} was forced off {node}")
        }
        (What::DetachForcedByTaint, _) => {
            format!("The out-of-service taint forced {volume} off {node}")
        }
        (What::Detached, _) => format!("{volume} came off {node}"),
        (What::DataAtRisk, _) => format!("{pod} was still writing to {volume}"),
    }
}
