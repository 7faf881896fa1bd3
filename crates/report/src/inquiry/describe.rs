//! `kubectl describe` (`k8s.io/kubectl/pkg/describe/describe.go`), with the fields that are modelled.

use model::cluster::{
    AnyObject, CPU, Kind, Labels, MEMORY, Name, Node, PODS, PersistentVolume,
    PersistentVolumeClaim, Pod, Reference, Resources, Taint, Toleration, quantity,
};

use super::get::{amount, print};
use super::{
    View, access_modes, binding_mode, capacity, claim_of, or_blank, or_none, reclaim_policy,
    volume_status,
};
use crate::kubectl::{age, attachment_name, latest_events};

/// Each field's name, and its lines.
type Fields = Vec<(&'static str, Vec<String>)>;

fn one(value: impl ToString) -> Vec<String> {
    vec![value.to_string()]
}

fn many(values: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    let lines: Vec<_> = values.into_iter().map(|value| value.to_string()).collect();
    if lines.is_empty() { one("<none>") } else { lines }
}

fn labels(labels: &Labels) -> Vec<String> {
    many(labels.0.iter().map(|(key, value)| format!("{key}={value}")))
}

fn resources(names: &[&str], amount: impl Fn(&str) -> i64) -> Vec<String> {
    many(names.iter().map(|name| format!("{name}: {}", quantity::amount(name, amount(name)))))
}

fn pair(key: Name, value: Option<Name>) -> String {
    value.filter(|it| !it.is_empty()).map_or(key.to_string(), |value| format!("{key}={value}"))
}

fn toleration(Toleration { key, value, effect, seconds }: &Toleration) -> String {
    let parts = [
        Some(pair(key.unwrap_or_default(), *value)),
        effect.map(|effect| format!(":{effect:?}")),
        value.is_none().then(|| " op=Exists".into()),
        seconds.map(|seconds| format!(" for {seconds}s")),
    ];
    parts.into_iter().flatten().collect()
}

impl View<'_> {
    pub(super) fn describe(&self, reference: Reference) -> Vec<String> {
        let mut fields = vec![("Name", one(reference.name))];
        if reference.kind.is_namespaced() {
            fields.push(("Namespace", one(reference.namespace)));
        }
        match self.cluster.find(reference) {
            Some(object) => fields.extend(self.fields(&object)),
            None if reference.kind == Kind::CsiNode => fields.extend(self.csi_node(reference.name)),
            None => fields = self.attachment(reference),
        }
        let width = fields.iter().map(|(name, _)| name.len() + 3).fold(0, usize::max);
        let lines = fields.iter().flat_map(|(name, lines)| {
            let heads = [format!("{name}:")].into_iter().chain(std::iter::repeat(String::new()));
            heads.zip(lines).map(|(head, line)| format!("{head:width$}{line}").trim_end().into())
        });
        let events = self.events_of(reference);
        let heading =
            format!("{:width$}{}", "Events:", if events.is_empty() { "<none>" } else { "" });
        let events = events.iter().map(|line| format!("  {line}"));
        lines.chain([heading.trim_end().into()]).chain(events).collect()
    }

    fn events_of(&self, Reference { kind, namespace, name }: Reference) -> Vec<String> {
        let object = format!("{}/{name}", kind.singular());
        // An earlier Pod of the same name has Events of its own.
        let pod = self.cluster.pods.get_in(&namespace, &name).filter(|_| kind == Kind::Pod);
        let events = latest_events(self.trace, self.moment).into_iter().filter(|event| {
            (event.namespace, &event.object) == (namespace, &object)
                && pod.is_none_or(|pod| event.at.time >= pod.created_at)
        });
        let rows = events.map(|event| {
            vec![
                ("Type", event.kind().into()),
                ("Reason", event.reason.into()),
                ("Age", age(self.moment.time - event.at.time)),
                ("Message", event.message.clone()),
            ]
        });
        print(rows.collect())
    }

    fn fields(&self, object: &AnyObject) -> Fields {
        match object {
            AnyObject::Pod(pod) => Self::pod(pod),
            AnyObject::Node(node) => self.node(node),
            AnyObject::Claim(claim) => self.claim(claim),
            AnyObject::Volume(volume) => Self::volume(volume),
            AnyObject::StorageClass(class) => vec![
                ("IsDefaultClass", one(if class.is_default { "Yes" } else { "No" })),
                ("Provisioner", one(class.provisioner)),
                ("ReclaimPolicy", one(reclaim_policy(!class.retains))),
                ("VolumeBindingMode", one(binding_mode(class.waits_for_first_consumer))),
            ],
            AnyObject::Budget(budget) => vec![
                match budget.max_unavailable {
                    None => ("Min available", one(amount(budget.min_available))),
                    most => ("Max unavailable", one(amount(most))),
                },
                ("Allowed disruptions", one(budget.status.allowed)),
                ("Current", one(budget.status.healthy)),
                ("Desired", one(budget.status.desired)),
            ],
            AnyObject::Workload(workload) => {
                let counts = self.replicas(workload).into_iter();
                let counts = counts.map(|(name, count)| format!("{count} {}", name.to_lowercase()));
                vec![
                    ("Replicas", one(counts.collect::<Vec<_>>().join(" | "))),
                    ("Pod labels", labels(&workload.template.labels)),
                ]
            }
            other => vec![("Labels", labels(&other.labels))],
        }
    }

    fn pod(pod: &Pod) -> Fields {
        let is_ending = pod.terminating && !pod.is_finished();
        let status = if is_ending { "Terminating".into() } else { format!("{:?}", pod.phase) };
        let owner = pod.owner.map(|owner| format!("{}/{}", owner.kind.name(), owner.name));
        vec![
            ("Node", many(pod.node_name)),
            ("Labels", labels(&pod.labels)),
            ("Status", one(status)),
            ("Controlled By", Vec::from_iter(owner)),
            ("Ready", one(if pod.ready { "True" } else { "False" })),
            ("Requests", resources(&[CPU, MEMORY], |name| pod.spec.requests.get(name))),
            ("Volumes", many(pod.spec.claims.iter().map(|claim| format!("ClaimName: {claim}")))),
            ("Node-Selectors", labels(&pod.spec.node_selector)),
            ("Tolerations", many(pod.spec.tolerations.iter().map(toleration))),
        ]
    }

    fn node(&self, node: &Node) -> Fields {
        let pods =
            self.cluster.pods.iter().filter(|pod| pod.is_on(&node.name) && !pod.is_finished());
        let requests: Vec<&Resources> = pods.clone().map(|pod| &pod.spec.requests).collect();
        vec![
            ("Labels", labels(&node.labels)),
            ("Taints", many(node.taints.iter().map(Taint::to_string))),
            ("Unschedulable", one(node.unschedulable)),
            ("Ready", one(if node.ready { "True" } else { "Unknown" })),
            ("Allocatable", resources(&[CPU, MEMORY, PODS], |name| node.allocatable.get(name))),
            ("Non-terminated Pods", many(pods.map(|pod| pod.name))),
            (
                "Allocated resources",
                resources(&[CPU, MEMORY], |name| requests.iter().map(|it| it.get(name)).sum()),
            ),
        ]
    }

    fn claim(&self, claim: &PersistentVolumeClaim) -> Fields {
        let volume = self.volume_of(claim.volume_name);
        let pods = self.cluster.pods.within(&claim.namespace).iter();
        let users = pods.filter(|pod| pod.spec.claims.contains(&claim.name));
        let protection = (!claim.unprotected).then_some("kubernetes.io/pvc-protection");
        let finalizers = protection.into_iter().chain(claim.finalizers.iter().map(|it| &**it));
        vec![
            ("StorageClass", one(claim.wants.class)),
            ("Status", one(claim.status())),
            ("Volume", one(or_blank(claim.volume_name))),
            ("Finalizers", one(format!("[{}]", finalizers.collect::<Vec<_>>().join(" ")))),
            ("Capacity", one(or_blank(volume.map(|it| capacity(&it.offers))))),
            ("Access Modes", one(or_blank(volume.map(access_modes)))),
            ("Used By", many(users.map(|pod| pod.name))),
        ]
    }

    fn volume(volume: &PersistentVolume) -> Fields {
        let rules = volume.node_affinity.iter().flatten().flat_map(|term| &term.match_expressions);
        let rules = rules.map(|rule| {
            let values: Vec<_> = rule.values.iter().map(|value| &**value).collect();
            let operator = format!("{:?}", rule.operator).to_lowercase();
            format!("{} {operator} [{}]", rule.key, values.join(", "))
        });
        vec![
            ("StorageClass", one(volume.offers.class)),
            ("Status", one(volume_status(volume))),
            ("Claim", one(claim_of(volume))),
            ("Reclaim Policy", one(reclaim_policy(volume.deleted_on_release))),
            ("Access Modes", one(access_modes(volume))),
            ("Capacity", one(capacity(&volume.offers))),
            ("Node Affinity", many(rules)),
            ("Driver", one(or_none(volume.driver))),
        ]
    }

    fn csi_node(&self, name: Name) -> Fields {
        let drivers = self.cluster.csi_nodes.get(&name).into_iter().flat_map(|it| &it.drivers);
        let lines = drivers.flat_map(|driver| {
            let count = driver.count.map(|count| format!("  Allocatables: Count: {count}"));
            [format!("{}:", driver.name)].into_iter().chain(count)
        });
        vec![("Drivers", many(lines))]
    }

    /// Its key is its volume and its Node.
    fn attachment(&self, Reference { namespace: volume, name: node, .. }: Reference) -> Fields {
        let attached =
            self.cluster.attachments.get_in(&volume, &node).is_some_and(|it| it.attached);
        vec![
            ("Name", one(attachment_name(&volume, &node))),
            ("Node Name", one(node)),
            ("Persistent Volume Name", one(volume)),
            ("Attached", one(attached)),
        ]
    }
}
