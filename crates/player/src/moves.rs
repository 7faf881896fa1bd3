//! What a reader who has taken over can do.

use std::collections::BTreeSet;
use std::fmt;
use std::rc::Rc;

use model::cluster::{Meta, Name, OUT_OF_SERVICE, Time};
use model::sim::{Condition, State, shell};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    CutOff,
    PowerOff,
    BringBack,
    Cordon,
    Uncordon,
    Drain,
    Taint,
    Untaint,
    DeleteNode,
    AddNode,
    AddNodeIn,
    CreatePod,
    DeletePod,
    ForceDeletePod,
    DeleteClaim,
    DeleteBudget,
    MakeDefault,
    StartProvisioner,
    StartPlugin,
    /// A command that was typed.
    Run,
}

/// Each verb's name in links, its label, and its command. `$` stands for the object.
const VERBS: [(Verb, &str, &str, &str); 20] = [
    (Verb::CutOff, "cut-off", "Cut off", "cut-off $"),
    (Verb::PowerOff, "power-off", "Power off", "power-off $"),
    (Verb::BringBack, "bring-back", "Bring back", "bring-back $"),
    (Verb::Cordon, "cordon", "Cordon", "kubectl cordon $"),
    (Verb::Uncordon, "uncordon", "Uncordon", "kubectl uncordon $"),
    (Verb::Drain, "drain", "Drain", "kubectl drain $ --ignore-daemonsets"),
    (
        Verb::Taint,
        "taint",
        "Taint out of service",
        "kubectl taint node $ node.kubernetes.io/out-of-service=nodeshutdown:NoExecute",
    ),
    (
        Verb::Untaint,
        "untaint",
        "Remove the taint",
        "kubectl taint node $ node.kubernetes.io/out-of-service-",
    ),
    (Verb::DeleteNode, "delete-node", "Delete Node", "kubectl delete node $"),
    (Verb::AddNode, "add-node", "Add a Node", ""),
    (Verb::AddNodeIn, "add-node-in", "Add a Node in $", ""),
    (Verb::CreatePod, "create-pod", "Create a Pod", ""),
    (Verb::DeletePod, "delete-pod", "Delete Pod", "kubectl delete pod $"),
    (
        Verb::ForceDeletePod,
        "force-delete-pod",
        "Force delete",
        "kubectl delete pod $ --force --grace-period=0",
    ),
    (Verb::DeleteClaim, "delete-claim", "Delete claim $", "kubectl delete pvc $ --wait=false"),
    (Verb::DeleteBudget, "delete-budget", "Delete budget $", "kubectl delete pdb $"),
    (
        Verb::MakeDefault,
        "make-default",
        "Make $ the default class",
        "kubectl annotate storageclass $ storageclass.kubernetes.io/is-default-class=true --overwrite",
    ),
    (Verb::StartProvisioner, "start-provisioner", "Start the provisioner", ""),
    (Verb::StartPlugin, "start-plugin", "Start the plugin on $", ""),
    (Verb::Run, "run", "Run", "$"),
];

impl Verb {
    pub fn all() -> impl Iterator<Item = Self> {
        VERBS.iter().map(|row| row.0)
    }

    pub fn name(self) -> &'static str {
        VERBS[self as usize].1
    }

    /// Whether it makes an object, and so is given none.
    pub fn creates(self) -> bool {
        matches!(self, Self::AddNode | Self::CreatePod)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub verb: Verb,
    /// Empty for a verb that creates, and the command for one that was typed.
    pub target: Rc<str>,
    /// This is set where the target is not in the namespace of the prompt.
    pub namespace: Option<Name>,
}

impl Move {
    pub fn new(verb: Verb, target: &str) -> Self {
        Self { verb, target: target.into(), namespace: None }
    }

    /// `prompt` is the namespace of a command that names none.
    fn on_object(verb: Verb, object: &Meta, prompt: Name) -> Self {
        let namespace = if object.namespace == prompt { None } else { Some(object.namespace) };
        Self { namespace, ..Self::new(verb, &object.name) }
    }

    pub fn typed(command: &str) -> Self {
        Self::new(Verb::Run, command)
    }

    /// The moves that would change the Node or Pod of this name.
    pub fn on(state: &State, name: &str, prompt: Name) -> Vec<Self> {
        let cluster = &state.cluster;
        let (node, pod) = (cluster.nodes.get(name), cluster.pod_named(name));
        let condition = state.machine(name).map(|machine| machine.condition);
        let applies = |verb: &Verb| match verb {
            Verb::CutOff => condition == Some(Condition::Up),
            Verb::PowerOff => condition.is_some_and(|condition| condition != Condition::PoweredOff),
            Verb::BringBack => condition.is_some_and(|condition| condition != Condition::Up),
            Verb::Cordon => node.is_some_and(|node| !node.unschedulable),
            Verb::Uncordon => node.is_some_and(|node| node.unschedulable),
            Verb::Drain => node.is_some() && cluster.pods.iter().any(|pod| pod.is_on(name)),
            Verb::Taint => node.is_some_and(|node| !node.has_taint(OUT_OF_SERVICE)),
            Verb::Untaint => node.is_some_and(|node| node.has_taint(OUT_OF_SERVICE)),
            Verb::DeleteNode => node.is_some(),
            Verb::DeletePod => pod.is_some_and(|pod| !pod.terminating),
            Verb::ForceDeletePod => pod.is_some(),
            _ => false,
        };
        let claims = pod.iter().flat_map(|pod| {
            pod.spec.claims.iter().filter_map(|claim| cluster.claims.get_in(&pod.namespace, claim))
        });
        // Without a class, nothing could ever take a claim's place.
        let claims = claims.filter(|claim| !claim.terminating && cluster.class_of(claim).is_some());
        let own = Verb::all().filter(applies).map(|verb| match (verb, pod) {
            (Verb::DeletePod | Verb::ForceDeletePod, Some(pod)) => {
                Self::on_object(verb, pod, prompt)
            }
            _ => Self::new(verb, name),
        });
        own.chain(claims.map(|claim| Self::on_object(Verb::DeleteClaim, claim, prompt))).collect()
    }

    /// The moves that belong to no Node or Pod that the reader could select.
    pub fn on_cluster(state: &State, prompt: Name) -> Vec<Self> {
        let cluster = &state.cluster;
        let each = |verb, names: Vec<Name>| names.into_iter().map(move |it| Self::new(verb, &it));
        let classes = cluster.storage_classes.iter().filter(|_| cluster.default_class().is_none());
        let stopped = state.machines.iter().filter(|machine| machine.plugin_stopped);
        let mut moves: Vec<_> = each(Verb::MakeDefault, classes.map(|it| it.name).collect())
            .chain(each(Verb::StartProvisioner, state.stopped_provisioners.clone()))
            .chain(each(Verb::StartPlugin, stopped.map(|it| it.name).collect()))
            .collect();
        let zones: BTreeSet<_> = state.machines.iter().map(|machine| machine.zone).collect();
        // Only a provisioned volume is tied to its zone.
        match !cluster.storage_classes.is_empty() && zones.len() > 1 {
            true => moves.extend(zones.iter().map(|zone| Self::new(Verb::AddNodeIn, zone))),
            false => moves.push(Self::new(Verb::AddNode, "")),
        }
        moves.push(Self::new(Verb::CreatePod, ""));
        moves.extend(
            cluster.budgets.iter().map(|it| Self::on_object(Verb::DeleteBudget, it, prompt)),
        );
        moves
    }

    pub fn label(&self) -> String {
        VERBS[self.verb as usize].2.replace('$', &self.target)
    }

    /// As it could be typed at the prompt, if it can.
    pub fn command(&self) -> Option<String> {
        let template = VERBS[self.verb as usize].3;
        if template.is_empty() {
            return None;
        }
        if self.verb == Verb::Run {
            return Some(self.target.to_string());
        }
        let mut command = template.replace('$', &shell::quoted(&self.target));
        if let Some(namespace) = self.namespace {
            command += &format!(" --namespace={}", shell::quoted(&namespace));
        }
        Some(command)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (label, target) = (self.label(), &self.target);
        match self.verb {
            Verb::AddNode | Verb::CreatePod | Verb::StartProvisioner => f.write_str(&label),
            verb if VERBS[verb as usize].2.contains('$') => f.write_str(&label),
            Verb::Taint => write!(f, "Taint {target} out of service"),
            Verb::Untaint => write!(f, "{label} from {target}"),
            Verb::Run => f.write_str(target),
            _ => write!(f, "{label} {target}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TimedMove {
    pub time: Time,
    pub action: Move,
}

impl TimedMove {
    /// `SECONDS:VERB:NAME`. A comma would end it, so one in a command is escaped.
    pub(super) fn in_link(&self) -> String {
        let Move { verb, target, .. } = &self.action;
        let colon = if target.is_empty() { "" } else { ":" };
        let target = target.replace('%', "%25").replace(',', "%2C");
        format!("{}:{}{colon}{target}", self.time.as_seconds(), verb.name())
    }
}

impl fmt::Display for TimedMove {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "“{}” at {}", self.action, self.time)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_table_is_in_the_order_of_the_enum() {
        assert!(super::Verb::all().enumerate().all(|(index, verb)| verb as usize == index));
    }
}
