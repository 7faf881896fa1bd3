//! The smallest changes that would place a Pod. Each is made to a copy of the snapshot, and is
//! offered only if the scheduler then takes the Pod.

use std::rc::Rc;

use super::Examination;
use super::unscheduled::{Checks, Failed, amount, barring, shortages, spelled};
use crate::cluster::*;
use crate::explain::advice::{Fix, some_of, word};
use crate::explain::order::Order;
use crate::explain::pod::full_name;
use crate::scheduler::{DEFAULT_PROFILE, NodeInfo, Snapshot};

const MOST_OFFERED: usize = 4;
/// For each way of failing, the Nodes that are looked at; and in all, the plans that are tried.
const NODES_PER_PATTERN: usize = 8;
const MOST_TRIED: usize = 12;

/// What each edit weighs against the others. Moving a Pod weighs that much for each one.
const WAIT: usize = 1;
const EDIT_NODE: usize = 2;
const EDIT_POD: usize = 3;
const MOVE_POD: usize = 4;
const DROP_RULE: usize = 6;
const NEW_NODE: usize = 9;

#[derive(Clone)]
struct Plan<'a> {
    node: Node,
    pod: Pod,
    /// The index of the Node that it changes, or of which it adds a copy.
    index: usize,
    is_new: bool,
    gone: Vec<&'a Pod>,
    /// Whether the attachments that no remaining Pod uses have gone.
    drained: bool,
    steps: Vec<String>,
    commands: Vec<String>,
    weight: usize,
}

impl<'a> Plan<'a> {
    fn step(mut self, weight: usize, words: String) -> Self {
        self.weight += weight;
        self.steps.push(words);
        self
    }

    fn edit(mut self, weight: usize, words: String, edit: impl FnOnce(&mut PodSpec)) -> Self {
        edit(Rc::make_mut(&mut self.pod.spec));
        self.step(weight, words)
    }

    fn keeps(&self, pod: &Pod) -> bool {
        !self.gone.iter().any(|gone| std::ptr::eq(*gone, pod))
    }

    fn moving(mut self, pods: Vec<&'a Pod>) -> Self {
        let (leaving, staying): (Vec<&Pod>, Vec<_>) = pods.iter().partition(|pod| pod.terminating);
        for (pods, weight, verb, end) in
            [(leaving, WAIT, "wait for", " to go"), (staying, MOVE_POD, "stop or move", "")]
        {
            if !pods.is_empty() {
                let names = some_of(pods.iter().map(|pod| full_name(pod)));
                self = self.step(weight * pods.len(), format!("{verb} {names}{end}"));
            }
        }
        self.gone.extend(pods);
        self
    }

    fn into_fix(self, certain: bool) -> Fix {
        let (words, name) = (self.steps.join(", and "), &self.node.name);
        let mut letters = words.chars();
        let first: String = letters.next().into_iter().flat_map(char::to_uppercase).collect();
        let sure = if certain { "Confirmed:" } else { "As far as the snapshot shows," };
        let place = if self.is_new { "there".into() } else { format!("on {name}") };
        let action =
            format!("{first}{}. {sure} the scheduler then places it {place}.", letters.as_str());
        let command = (!self.commands.is_empty()).then(|| self.commands.join(" && "));
        Fix { command, ..Fix::new(action) }
    }
}

impl<'a> Examination<'a> {
    pub(super) fn changes(&self, pod: &Pod, certain: bool) -> Vec<Fix> {
        let checks = Checks::new(&self.snapshot, pod);
        let mut patterns: Vec<(Vec<&str>, usize)> = Vec::new();
        let mut plans = Vec::new();
        let lack = |info| -> i64 {
            let short = shortages(info, pod).into_iter();
            short
                .map(|(_, wanted, left)| {
                    1000 - (i128::from(left) * 1000 / i128::from(wanted)) as i64
                })
                .sum()
        };
        let mut nodes: Vec<_> =
            self.snapshot.nodes.iter().map(|info| (lack(info), info)).enumerate().collect();
        nodes.order_by(|(_, (lack, _))| *lack);
        for (index, (_, info)) in nodes {
            let failures = checks.failures(info);
            let pattern: Vec<_> = failures.iter().map(|failed| failed.filter).collect();
            let at =
                patterns.iter().position(|(known, _)| *known == pattern).unwrap_or_else(|| {
                    patterns.push((pattern, 0));
                    patterns.len() - 1
                });
            patterns[at].1 += 1;
            // A Node that only has to be waited for can be anywhere in the list.
            let is_freeing = info.attachments.iter().any(|a| a.detaching)
                || info.pods.iter().any(|p| p.terminating);
            if patterns[at].1 <= NODES_PER_PATTERN || (is_freeing && failures.len() == 1) {
                plans.extend(self.plans(pod, index, &failures, &checks));
            }
        }
        plans.order_by(|plan| plan.weight);
        let mut offered: Vec<Plan> = Vec::new();
        let mut tried = 0;
        for plan in plans {
            // The same edit on another Node is no news.
            let is_like = |other: &Plan| other.verbs().eq(plan.verbs());
            if tried < MOST_TRIED && offered.len() < MOST_OFFERED && !offered.iter().any(is_like) {
                tried += 1;
                offered.extend(self.places(&plan).then_some(plan));
            }
        }
        offered.into_iter().map(|plan| plan.into_fix(certain)).collect()
    }

    /// Every way to mend all of one Node's failures, and to add a Node like it.
    fn plans(
        &self,
        pod: &Pod,
        index: usize,
        failures: &[Failed],
        checks: &Checks,
    ) -> Vec<Plan<'a>> {
        let info = &self.snapshot.nodes[index];
        let start = Plan {
            node: info.node.clone(),
            pod: pod.clone(),
            index,
            is_new: false,
            gone: Vec::new(),
            drained: false,
            steps: Vec::new(),
            commands: Vec::new(),
            weight: 0,
        };
        let lasting = ["TaintToleration", "NodeAffinity", "VolumeBinding", "VolumeZone"];
        let fresh = failures.iter().all(|failed| !lasting.contains(&failed.filter)).then(|| {
            let mut plan = Plan { is_new: true, drained: true, ..start.clone() };
            // Its own hostname makes it a new domain, and one that no local volume is tied to.
            plan.node.labels.0.retain(|(key, _)| **key != *HOSTNAME);
            plan.node.labels.0.push((HOSTNAME.into(), "(new)".into()));
            plan.step(NEW_NODE, format!("add a Node like {}", info.node.name))
        });
        let mend = |plans: Vec<Plan<'a>>, failed| {
            plans.into_iter().flat_map(|plan| self.mend(plan, failed, checks)).collect()
        };
        let mut plans: Vec<_> = failures.iter().fold(vec![start], mend);
        // Moving a Pod for its slot can free its CPU too, which makes a lower request needless.
        let all: Vec<_> = plans.iter().map(|plan| plan.steps.clone()).collect();
        let is_within = |few: &[String], many: &[String]| {
            few.len() < many.len() && few.iter().all(|step| many.contains(step))
        };
        plans.retain(|plan| !all.iter().any(|steps| is_within(steps, &plan.steps)));
        plans.extend(fresh);
        plans
    }

    fn mend(&self, mut plan: Plan<'a>, failed: &Failed, checks: &Checks) -> Vec<Plan<'a>> {
        let (info, cluster) = (&self.snapshot.nodes[plan.index], self.snapshot.cluster);
        let name = &info.node.name;
        let says = |words: &str| failed.reasons.iter().any(|reason| reason.contains(words));
        let plan = match failed.filter {
            "NodeUnschedulable" => {
                plan.node.unschedulable = false;
                plan.node.taints.retain(|taint| *taint.key != *UNSCHEDULABLE);
                plan.commands.push(format!("kubectl uncordon node/{}", word(name)));
                plan.step(EDIT_NODE, format!("uncordon {name}"))
            }
            "TaintToleration" => {
                barring(info.node, &plan.pod).into_iter().fold(plan, without_taint)
            }
            "NodeAffinity" => return with_labels(plan),
            "NodeResourcesFit" => {
                return [
                    lower_requests(plan.clone(), info),
                    self.make_room(plan, failed.filter, checks),
                ]
                .into_iter()
                .flatten()
                .collect();
            }
            "NodeVolumeLimits" => {
                let slots = self.slots(info, Some(&plan.pod));
                let holders =
                    slots.iter().filter(|slots| slots.exceeded()).flat_map(|slots| &slots.holders);
                let leftovers: Vec<_> = holders
                    .filter(|holder| holder.pods.is_empty())
                    .map(|holder| &holder.volume)
                    .collect();
                plan.drained = true;
                if !leftovers.is_empty() {
                    plan =
                        plan.step(WAIT, format!("let {} detach from {name}", some_of(leftovers)));
                }
                return Vec::from_iter(self.make_room(plan, failed.filter, checks));
            }
            "VolumeRestrictions" if says("ReadWriteOncePod") => {
                let is_sole = |claim: &&Name| {
                    let claim = cluster.claims.get_in(&plan.pod.namespace, claim);
                    claim.is_some_and(|claim| {
                        claim.wants.access_modes.contains(&"ReadWriteOncePod".into())
                    })
                };
                let sole: Vec<_> = plan.pod.spec.claims.iter().filter(is_sole).collect();
                let peers = self
                    .snapshot
                    .placed()
                    .map(|(_, pod)| pod)
                    .filter(|pod| pod.namespace == plan.pod.namespace);
                let users = peers
                    .filter(|pod| pod.spec.claims.iter().any(|claim| sole.contains(&claim)))
                    .collect();
                plan.moving(users)
            }
            "NodePorts" | "VolumeRestrictions" if !says("not found") => {
                return Vec::from_iter(self.make_room(plan, failed.filter, checks));
            }
            "PodTopologySpread" => plan.edit(
                DROP_RULE,
                "set its spread constraints to ScheduleAnyway".into(),
                |spec| {
                    spec.topology_spread
                        .iter_mut()
                        .for_each(|constraint| constraint.required = false);
                },
            ),
            "InterPodAffinity" if says("existing pods") => {
                let repels = |term: &PodAffinityTerm| {
                    term.anti
                        && term.weight.is_none()
                        && term.selector.as_ref().is_some_and(|s| s.matches(&plan.pod.labels))
                };
                let hosts = info
                    .pods
                    .iter()
                    .copied()
                    .filter(|pod| pod.spec.pod_affinity.iter().any(repels))
                    .collect();
                plan.moving(hosts)
            }
            "InterPodAffinity" => {
                let anti = says("anti-affinity");
                let words = format!(
                    "make its Pod {}affinity a preference",
                    if anti { "anti-" } else { "" }
                );
                let relaxed = plan.clone().edit(DROP_RULE, words, |spec| {
                    spec.pod_affinity.retain(|term| term.anti != anti)
                });
                let shuns = |other: &&Pod| {
                    let mut terms = plan
                        .pod
                        .spec
                        .pod_affinity
                        .iter()
                        .filter(|term| term.anti && term.weight.is_none());
                    other.namespace == plan.pod.namespace
                        && terms.any(|term| {
                            term.selector.as_ref().is_some_and(|s| s.matches(&other.labels))
                        })
                };
                let rivals: Vec<_> = info.pods.iter().copied().filter(shuns).collect();
                return [Some(relaxed), (anti && !rivals.is_empty()).then(|| plan.moving(rivals))]
                    .into_iter()
                    .flatten()
                    .collect();
            }
            // Nothing done to a Node brings a volume to it, or a claim into being.
            _ => return Vec::new(),
        };
        vec![plan]
    }

    /// Takes one Pod away if one will do, the smallest first. Otherwise it takes them all, and
    /// puts back each that can stay, as preemption does.
    fn make_room(&self, plan: Plan<'a>, filter: &str, checks: &Checks) -> Option<Plan<'a>> {
        let info = &self.snapshot.nodes[plan.index];
        let passes = |gone: &[&'a Pod]| {
            let gone = [&plan.gone, gone].concat();
            checks.passes(filter, &self.remains(info, info.node, &gone, plan.drained))
        };
        if passes(&[]) {
            return Some(plan);
        }
        let mut movable: Vec<_> = info.pods.iter().copied().filter(|pod| plan.keeps(pod)).collect();
        movable.retain(|pod| pod.terminating || !self.inventory.about(pod).is_tied_to_node());
        movable.order_by(|pod| {
            (
                !pod.terminating,
                pod.spec.priority,
                pod.spec.requests.get(CPU),
                pod.spec.requests.get(MEMORY),
            )
        });
        if !passes(&movable) {
            return None;
        }
        if let Some(one) = movable.iter().find(|pod| passes(&[**pod])) {
            return Some(plan.moving(vec![*one]));
        }
        let mut gone = movable.clone();
        for pod in movable
            .iter()
            .filter(|pod| !pod.terminating)
            .chain(movable.iter().filter(|pod| pod.terminating))
        {
            let fewer: Vec<_> =
                gone.iter().copied().filter(|other| !std::ptr::eq(*other, *pod)).collect();
            if passes(&fewer) {
                gone = fewer;
            }
        }
        Some(plan.moving(gone))
    }

    /// A Node once these Pods have gone. With `drained`, only its Pods hold slots.
    fn remains<'b>(
        &self,
        info: &NodeInfo<'b>,
        node: &'b Node,
        gone: &[&Pod],
        drained: bool,
    ) -> NodeInfo<'b> {
        let stays = |pod: &&Pod| !gone.iter().any(|gone| std::ptr::eq(*gone, *pod));
        let attachments = if drained { Vec::new() } else { info.attachments.clone() };
        NodeInfo { node, pods: info.pods.iter().copied().filter(stays).collect(), attachments }
    }

    fn places(&self, plan: &Plan) -> bool {
        let others = self.snapshot.nodes.iter();
        let mut nodes: Vec<_> =
            others.map(|info| self.remains(info, info.node, &plan.gone, false)).collect();
        let mut changed =
            self.remains(&self.snapshot.nodes[plan.index], &plan.node, &plan.gone, plan.drained);
        if plan.is_new {
            changed.pods.retain(|pod| self.inventory.about(pod).is_tied_to_node());
        } else {
            nodes.remove(plan.index);
        }
        nodes.push(changed);
        let snapshot = Snapshot { nodes, ..self.snapshot };
        let checks = snapshot.pre_filter(&DEFAULT_PROFILE, &plan.pod);
        let changed = &snapshot.nodes[snapshot.nodes.len() - 1];
        checks.is_ok_and(|checks| checks.iter().all(|(_, check)| check(changed).is_none()))
    }
}

impl Plan<'_> {
    fn verbs(&self) -> impl Iterator<Item = Option<&str>> {
        self.steps.iter().map(|step| step.split(' ').next())
    }
}

/// Kubernetes' own taints report trouble, which tolerating would only hide.
fn without_taint<'a>(mut plan: Plan<'a>, taint: &Taint) -> Plan<'a> {
    let (name, spelled) = (plan.node.name.clone(), spelled(taint));
    if taint.key.starts_with("node.kubernetes.io/") {
        plan.node.taints.retain(|other| other != taint);
        let words = format!("repair {name}, so that it loses the taint {}", taint.key);
        return if plan.steps.contains(&words) { plan } else { plan.step(DROP_RULE, words) };
    }
    let toleration = Toleration {
        key: Some(taint.key.clone()),
        value: Some(taint.value.clone()),
        effect: Some(taint.effect),
        lasts: None,
    };
    let weight =
        if taint.key.starts_with("node-role.kubernetes.io/") { NEW_NODE + 1 } else { EDIT_POD };
    plan.edit(weight, format!("tolerate {spelled}, if it belongs on such a Node"), |spec| {
        spec.tolerations.push(toleration)
    })
}

/// A label that the Node lacks can be given. One that it has is a fact, such as its zone.
fn with_labels(plan: Plan) -> Vec<Plan> {
    let (node, spec) = (&plan.node, &plan.pod.spec);
    let lacking: Vec<_> =
        spec.node_selector.0.iter().filter(|pair| !node.labels.0.contains(pair)).cloned().collect();
    let pairs: Vec<_> = lacking.iter().map(|(key, value)| format!("{key}={value}")).collect();
    let terms = spec.required_node_affinity.as_ref();
    let is_affine = terms.is_none_or(|terms| terms.iter().any(|term| term.matches(node)));
    let mut plans = Vec::new();
    if is_affine
        && lacking
            .iter()
            .all(|(key, _)| node.labels.get(key).is_none() && !key.contains("kubernetes.io/"))
    {
        let mut labelled = plan.clone();
        labelled.node.labels.0.extend(lacking.iter().cloned());
        let words: Vec<_> =
            lacking.iter().map(|(key, value)| format!("{}={}", word(key), word(value))).collect();
        labelled.commands.push(format!(
            "kubectl label node/{} -- {}",
            word(&node.name),
            words.join(" ")
        ));
        plans.push(
            labelled.step(EDIT_NODE, format!("label {} with {}", node.name, pairs.join(", "))),
        );
    }
    let selector =
        (!pairs.is_empty()).then(|| format!("{} from its nodeSelector", pairs.join(", ")));
    let dropped: Vec<_> = selector
        .into_iter()
        .chain((!is_affine).then(|| "its required node affinity".into()))
        .collect();
    plans.push(plan.edit(DROP_RULE, format!("drop {}", dropped.join(" and ")), |spec| {
        spec.node_selector.0.retain(|pair| !lacking.contains(pair));
        spec.required_node_affinity.take_if(|_| !is_affine);
    }));
    plans
}

/// A request cut by more than half is another workload, so that weighs more than moving a Pod.
fn lower_requests<'a>(mut plan: Plan<'a>, info: &NodeInfo) -> Option<Plan<'a>> {
    let pod = plan.pod.clone();
    let short = shortages(info, &pod);
    if short.is_empty() || short.iter().any(|(_, _, left)| *left == 0) {
        return None;
    }
    for (name, wanted, left) in short {
        let words = format!(
            "lower its {name} request from {} to {}",
            amount(name, wanted),
            amount(name, left)
        );
        let weight = if left >= wanted / 2 { EDIT_POD } else { DROP_RULE + MOVE_POD };
        plan = plan.edit(weight, words, |spec| {
            spec.requests
                .0
                .iter_mut()
                .filter(|(other, _)| other == name)
                .for_each(|(_, amount)| *amount = left);
        });
    }
    Some(plan)
}
