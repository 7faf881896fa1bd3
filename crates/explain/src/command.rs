//! Every command that the explainer prints. `scripts/conformance commands` gives each one to a
//! real kubectl, and gives what it printed back to the explainer.

use const_format::concatcp;
use import::snapshot::KUBECTL;
use model::cluster::{Name, Pod};

/// This is a template, in which a word or the end of one in capitals stands for a name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Command(&'static str);

macro_rules! commands {
    ($($name:ident = $template:expr;)*) => {
        impl Command {
            $(pub const $name: Self = Self($template);)*
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

commands! {
    SNAPSHOT = KUBECTL;
    SAVE_SNAPSHOT = concatcp!(KUBECTL, " > snapshot.json");

    DESCRIBE_POD = "kubectl describe pod/POD --namespace=NAMESPACE";
    DESCRIBE_CLAIM = "kubectl describe pvc/CLAIM --namespace=NAMESPACE";
    DESCRIBE_CLAIMS = "kubectl describe pvc --namespace=NAMESPACE --show-events";
    DESCRIBE_VOLUME = "kubectl describe pv/VOLUME";
    DESCRIBE_VOLUMES = "kubectl describe pv";
    DESCRIBE_ATTACHMENT = "kubectl describe volumeattachment/ATTACHMENT";
    DESCRIBE_NODE = "kubectl describe node/NODE";
    DESCRIBE_LOST_NODE = "kubectl describe node/LOST_NODE";
    DESCRIBE_NODES = "kubectl describe nodes";
    DESCRIBE_QUOTAS = "kubectl describe resourcequota --namespace=NAMESPACE";

    GET_POD = "kubectl get pod/POD --namespace=NAMESPACE -o yaml";
    GET_PODS = "kubectl get pods --namespace=NAMESPACE -o wide";
    GET_PODS_EVERYWHERE = "kubectl get pods --all-namespaces -o wide";
    GET_CLAIMS = "kubectl get pvc --namespace=NAMESPACE";
    GET_VOLUMES = "kubectl get pv";
    GET_CLASSES = "kubectl get storageclasses";
    GET_ATTACHMENTS = "kubectl get volumeattachments";
    GET_NODES = "kubectl get nodes";
    GET_NODE_LABELS = "kubectl get nodes --show-labels";
    GET_CSI_NODE = "kubectl get csinode/NODE -o yaml";
    GET_CSI_NODES = "kubectl get csinodes -o yaml";
    GET_BUDGETS = "kubectl get pdb --namespace=NAMESPACE";
    GET_EVENTS = "kubectl get events --namespace=NAMESPACE";

    LOG = "kubectl logs pod/POD --namespace=NAMESPACE --container=CONTAINER";
    LAST_LOG = "kubectl logs pod/POD --namespace=NAMESPACE --container=CONTAINER --previous";
    ALL_LOGS =
        "kubectl logs pod/POD --namespace=NAMESPACE --all-containers --prefix --ignore-errors";
    ALL_LAST_LOGS = concatcp!(Command::ALL_LOGS.0, " --previous");

    CORDON = "kubectl cordon node/NODE";
    UNCORDON = "kubectl uncordon node/NODE";
    LABEL_NODE = "kubectl label node/NODE -- LABEL";
    TAINT = "kubectl taint node LOST_NODE node.kubernetes.io/out-of-service=nodeshutdown:NoExecute";
    UNTAINT =
        "kubectl taint node LOST_NODE node.kubernetes.io/out-of-service=nodeshutdown:NoExecute-";
    DELETE_NODE = "kubectl delete node/LOST_NODE";
    DRAIN = "kubectl drain node/NODE --ignore-daemonsets";
    DELETE_POD = "kubectl delete pod/POD --namespace=NAMESPACE";
    FORCE_DELETE_POD = "kubectl delete pod/POD --namespace=NAMESPACE --force --grace-period=0";
    FREE_POD = concat!(
        "kubectl patch pod/POD --namespace=NAMESPACE --type=merge -p ",
        r#"'{"metadata":{"finalizers":null}}'"#
    );
    FREE_ATTACHMENT = concat!(
        "kubectl patch volumeattachment/ATTACHMENT --type=merge -p ",
        r#"'{"metadata":{"finalizers":null}}'"#
    );
    RETAIN_VOLUME = concat!(
        "kubectl patch pv/VOLUME -p ",
        r#"'{"spec":{"persistentVolumeReclaimPolicy":"Retain"}}'"#
    );
    RECREATE = concat!(
        "kubectl patch deployment/DEPLOYMENT --namespace=NAMESPACE -p ",
        r#"'{"spec":{"strategy":{"type":"Recreate","rollingUpdate":null}}}'"#
    );
    SCALE = "kubectl scale WORKLOAD --namespace=NAMESPACE --replicas=REPLICAS";
    PATCH_BUDGET = "kubectl patch pdb/BUDGET --namespace=NAMESPACE --type=merge -p PATCH";
    UNDO_ROLLOUT = "kubectl rollout undo deployment/DEPLOYMENT --namespace=NAMESPACE";
}

/// Each pair has a command that only looks, and the wider one to give if a name is not known.
const WIDER: [(Command, Command); 6] = [
    (Command::DESCRIBE_CLAIM, Command::DESCRIBE_CLAIMS),
    (Command::DESCRIBE_VOLUME, Command::DESCRIBE_VOLUMES),
    (Command::DESCRIBE_ATTACHMENT, Command::GET_ATTACHMENTS),
    (Command::DESCRIBE_NODE, Command::GET_NODES),
    (Command::DESCRIBE_LOST_NODE, Command::GET_NODES),
    (Command::GET_CSI_NODE, Command::GET_CSI_NODES),
];

/// These are the objects that a piece of advice is about.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Names {
    pub namespace: Option<Name>,
    pub pod: Option<Name>,
    pub container: Option<Name>,
    pub claim: Option<Name>,
    pub volume: Option<Name>,
    pub attachment: Option<Name>,
    pub deployment: Option<Name>,
    pub node: Option<Name>,
    /// This Node has failed, or holds the disk. It is kept apart from `node`, so that a
    /// waiting Pod's own, healthy Node is never put out of service in its place.
    pub lost_node: Option<Name>,
    /// This has the form `key=value`.
    pub label: Option<Name>,
    /// This has its resource before it, as in `statefulset.apps/db`.
    pub workload: Option<Name>,
    pub replicas: Option<Name>,
    pub budget: Option<Name>,
    pub patch: Option<Name>,
}

impl Names {
    pub fn of(pod: &Pod) -> Self {
        Self {
            namespace: Some(pod.namespace),
            pod: Some(pod.name),
            node: pod.node_name,
            ..Self::default()
        }
    }

    /// Returns these names, with the other's where it has none.
    pub fn or(self, other: Self) -> Self {
        Self {
            namespace: self.namespace.or(other.namespace),
            pod: self.pod.or(other.pod),
            container: self.container.or(other.container),
            claim: self.claim.or(other.claim),
            volume: self.volume.or(other.volume),
            attachment: self.attachment.or(other.attachment),
            deployment: self.deployment.or(other.deployment),
            node: self.node.or(other.node),
            lost_node: self.lost_node.or(other.lost_node),
            label: self.label.or(other.label),
            workload: self.workload.or(other.workload),
            replicas: self.replicas.or(other.replicas),
            budget: self.budget.or(other.budget),
            patch: self.patch.or(other.patch),
        }
    }

    /// Returns `None` if this word of a template doesn't end in a placeholder.
    fn slot(&self, word: &'static str) -> Option<Slot> {
        let placeholder = word.rsplit(['/', '=']).next()?;
        let name = match placeholder {
            "NAMESPACE" => self.namespace,
            "POD" => self.pod,
            "CONTAINER" => self.container,
            "CLAIM" => self.claim,
            "VOLUME" => self.volume,
            "ATTACHMENT" => self.attachment,
            "DEPLOYMENT" => self.deployment,
            "NODE" => self.node,
            "LOST_NODE" => self.lost_node,
            "LABEL" => self.label,
            "WORKLOAD" => self.workload,
            "REPLICAS" => self.replicas,
            "BUDGET" => self.budget,
            "PATCH" => self.patch,
            _ => return None,
        };
        Some(Slot { lead: word.strip_suffix(placeholder)?, placeholder, name })
    }
}

/// This is a word of a template that takes a name, such as `--namespace=NAMESPACE`.
struct Slot {
    lead: &'static str,
    placeholder: &'static str,
    name: Option<Name>,
}

/// This is what a command does about a name that is not known.
#[derive(PartialEq)]
enum WithoutName {
    KeepPlaceholder,
    OmitFlag,
    AllNamespaces,
}

impl Command {
    /// This is for a rehearsal only, so it is not among `ALL`.
    pub const BRING_BACK: Self = Self("bring-back LOST_NODE");

    pub const fn template(self) -> &'static str {
        self.0
    }

    pub fn only_looks(self) -> bool {
        matches!(self.0.split(' ').nth(1), Some("get" | "describe" | "logs"))
    }

    /// Returns the command that reads the logs of all a Pod's containers, if this reads one's.
    pub fn for_every_container(self) -> Self {
        match self {
            Self::LOG => Self::ALL_LOGS,
            Self::LAST_LOG => Self::ALL_LAST_LOGS,
            other => other,
        }
    }

    fn slots(self, names: &Names) -> impl Iterator<Item = Slot> {
        self.0.split(' ').filter_map(|word| names.slot(word))
    }

    /// Returns the slots that name its objects, which are those that no flag holds.
    fn objects(self, names: &Names) -> impl Iterator<Item = Slot> {
        self.slots(names).filter(|slot| !slot.lead.starts_with('-'))
    }

    /// Returns whether the name of one of its objects is not known.
    pub fn lacks_a_name(self, names: &Names) -> bool {
        self.objects(names).any(|slot| slot.name.is_none())
    }

    /// Returns this command, or a wider one that needs no name which is lacking.
    pub fn fitted(self, names: &Names) -> Self {
        match WIDER.iter().find(|(narrow, _)| *narrow == self) {
            Some((_, wide)) if self.lacks_a_name(names) => *wide,
            _ => self,
        }
    }

    /// A command that changes something never guesses a namespace.
    fn without_name(self, slot: &Slot, names: &Names) -> WithoutName {
        match slot.placeholder {
            "CONTAINER" => WithoutName::OmitFlag,
            "NAMESPACE" if self.objects(names).next().is_none() => WithoutName::AllNamespaces,
            "NAMESPACE" if self.only_looks() && !self.lacks_a_name(names) => WithoutName::OmitFlag,
            _ => WithoutName::KeepPlaceholder,
        }
    }

    /// Returns whether its line has a word in capitals in place of a name.
    pub fn has_placeholder(self, names: &Names) -> bool {
        let command = self.fitted(names);
        let mut unnamed = command.slots(names).filter(|slot| slot.name.is_none());
        unnamed.any(|slot| command.without_name(&slot, names) == WithoutName::KeepPlaceholder)
    }

    /// Returns the line to give a POSIX shell.
    pub fn line(self, names: &Names) -> String {
        let command = self.fitted(names);
        let mut words = Vec::new();
        for word in command.0.split(' ') {
            let Some(slot) = names.slot(word) else {
                words.push(word.to_string());
                continue;
            };
            let Some(name) = slot.name else {
                match command.without_name(&slot, names) {
                    WithoutName::KeepPlaceholder => words.push(word.into()),
                    WithoutName::AllNamespaces => words.push("--all-namespaces".into()),
                    WithoutName::OmitFlag => {}
                }
                continue;
            };
            // A name that stands alone could otherwise pass for a flag.
            if slot.lead.is_empty() && name.starts_with('-') && !command.0.contains(" -- ") {
                words.push("--".into());
            }
            words.push(format!("{}{}", slot.lead, quoted(&name)));
        }
        words.join(" ")
    }
}

/// Returns one word for a POSIX shell, whatever the text holds.
pub fn quoted(text: &str) -> String {
    model::sim::shell::quoted(&text.replace(char::is_control, "?"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_never_passes_for_a_flag() {
        let taint = |node: &str| {
            Command::TAINT.line(&Names { lost_node: Some(node.into()), ..Names::default() })
        };
        assert!(taint("node-1").starts_with("kubectl taint node node-1 node.kubernetes.io/"));
        assert!(taint("--all").starts_with("kubectl taint node -- --all node.kubernetes.io/"));
    }

    #[test]
    fn only_a_command_that_looks_does_without_a_namespace() {
        let none = Names::default();
        let pod = Names { pod: Some("a".into()), ..none };
        assert_eq!(Command::DESCRIBE_POD.line(&pod), "kubectl describe pod/a");
        assert_eq!(Command::DELETE_POD.line(&pod), "kubectl delete pod/a --namespace=NAMESPACE");
        assert_eq!(
            Command::DESCRIBE_CLAIM.line(&none),
            "kubectl describe pvc --all-namespaces --show-events"
        );
    }
}
