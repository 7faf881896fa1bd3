//! The model's objects as real ones.

use model::cluster::{
    CPU, HOSTNAME, MEMORY, Name, NodeSelectorTerm, PODS, PodSpec, Requirement, Strategy,
    Toleration, Workload, ZONE,
};
use model::sim::{DRIVER, MachineType, NAMESPACE};
use serde_json::{Map, Value, json};

use crate::api::object;

fn driver(attaches: bool) -> &'static str {
    if attaches { DRIVER } else { "share.csi.example.com" }
}

pub fn csi_driver(attaches: bool) -> Value {
    let metadata = json!({"name": driver(attaches)});
    json!({"kind": "CSIDriver", "metadata": metadata, "spec": {"attachRequired": attaches}})
}

#[derive(Clone)]
pub struct Manifests {
    /// Keeps a case's namespace, zones, Nodes and volumes apart from its neighbours'.
    pub prefix: String,
    pub attaches: bool,
}

impl Manifests {
    pub fn real(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }

    pub fn namespace(&self) -> String {
        self.real(NAMESPACE)
    }

    pub fn node(&self, name: &str, zone: &str, machine: &MachineType) -> Value {
        let (cpu, memory) = (machine.cpus.to_string(), format!("{}Gi", machine.memory_gib));
        let room = json!({CPU: cpu, MEMORY: memory, PODS: "110"});
        json!({
            "kind": "Node",
            "metadata": {
                "name": name,
                "labels": {HOSTNAME: name, ZONE: self.real(zone)},
            },
            "status": {"capacity": room, "allocatable": room},
        })
    }

    /// A CSINode's spec. With no count, the driver has no entry.
    pub fn drivers(&self, node: &str, count: Option<u32>) -> Value {
        let name = driver(self.attaches);
        let entry = |count| json!({"name": name, "nodeID": node, "allocatable": {"count": count}});
        json!({"drivers": Vec::from_iter(count.map(entry))})
    }

    pub fn bound_volume(&self, name: &str, claim: &str, multi_attach: bool) -> [Value; 2] {
        let modes = [if multi_attach { "ReadWriteMany" } else { "ReadWriteOnce" }];
        let size = json!({"storage": "1Gi"});
        let mut volume = object("PersistentVolume", "", &self.real(name));
        volume["spec"] = json!({
            "capacity": size, "accessModes": modes,
            "csi": {"driver": driver(self.attaches), "volumeHandle": self.real(claim)},
            "claimRef": {"namespace": self.namespace(), "name": claim},
        });
        let mut claim = object("PersistentVolumeClaim", &self.namespace(), claim);
        claim["spec"] = json!({
            "accessModes": modes, "resources": {"requests": size}, "volumeName": self.real(name),
        });
        [volume, claim]
    }

    pub fn pod(&self, name: &str, spec: &PodSpec, node: Option<&str>) -> Value {
        let mut pod = object("Pod", &self.namespace(), name);
        pod["spec"] = self.pod_spec(spec);
        pod["spec"]["nodeName"] = node.map(|node| self.real(node)).into();
        pod
    }

    pub fn workload(&self, workload: &Workload) -> Value {
        let labels = json!({"app": *workload.name});
        let mut spec = json!({
            "replicas": 1,
            "selector": {"matchLabels": labels},
            "template": {"metadata": {"labels": labels}, "spec": self.pod_spec(&workload.template.spec)},
        });
        let (field, value) = match workload.strategy {
            Strategy::Recreate => ("strategy", json!({"type": "Recreate"})),
            Strategy::RollingUpdate { max_unavailable, .. } => (
                "strategy",
                json!({"rollingUpdate": {"maxUnavailable": max_unavailable.rounded_down(1)}}),
            ),
            Strategy::Partitioned(_) | Strategy::OnDelete => ("serviceName", json!(*workload.name)),
        };
        spec[field] = value;
        let mut manifest = object(workload.kind.name(), &self.namespace(), &workload.name);
        manifest["spec"] = spec;
        manifest
    }

    /// As much of a spec as the recorded stories use. Their labels' values are Nodes and zones.
    fn pod_spec(&self, spec: &PodSpec) -> Value {
        let volume =
            |name: &Name| json!({"name": **name, "persistentVolumeClaim": {"claimName": **name}});
        let mount = |claim: &Name| json!({"name": **claim, "mountPath": format!("/{claim}")});
        let toleration = |toleration: &Toleration| {
            json!({"key": toleration.key.as_deref(), "operator": "Exists", "effect": "NoExecute",
                   "tolerationSeconds": toleration.seconds})
        };
        let rule = |rule: &Requirement| {
            let values: Vec<_> = rule.values.iter().map(|value| self.real(value)).collect();
            json!({"key": *rule.key, "operator": "In", "values": values})
        };
        let preference = |(weight, term): &(i64, NodeSelectorTerm)| {
            let rules: Value = term.match_expressions.iter().map(rule).collect();
            json!({"weight": weight, "preference": {"matchExpressions": rules}})
        };
        let selector = spec.node_selector.0.iter();
        let selector: Map<_, _> =
            selector.map(|(k, v)| (k.to_string(), self.real(v).into())).collect();
        let preferred: Value = spec.preferred_node_affinity.iter().map(preference).collect();
        let (cpu, memory) = (spec.requests.get(CPU), spec.requests.get(MEMORY));
        let affinity = json!({"preferredDuringSchedulingIgnoredDuringExecution": preferred});
        json!({
            "containers": [{
                "name": *spec.container_names[0], "image": *spec.images[0],
                "resources": {"requests": {CPU: format!("{cpu}m"), MEMORY: memory.to_string()}},
                "volumeMounts": Value::from_iter(spec.claims.iter().map(mount)),
            }],
            "volumes": Value::from_iter(spec.claims.iter().map(volume)),
            "tolerations": Value::from_iter(spec.tolerations.iter().map(toleration)),
            "nodeSelector": selector,
            "affinity": {"nodeAffinity": affinity},
        })
    }
}
