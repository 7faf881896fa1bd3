//! A rehearsal as a scenario file, which holds the part of the snapshot that is involved.

use std::collections::{BTreeMap, BTreeSet};

use import::progress;
use import::scenario::Stripper;
use import::snapshot::{Inventory, Manifests, items_of};
use model::cluster::{CPU, Cluster, Kind, Name, PODS, Pod, Reference};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::part::Part;
use super::plan::{Plan, accident};
use super::{Rehearsal, confirmations, parse};
use crate::advice::counted;
use crate::diagnosis::Examination;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    pub file: String,
    /// How much of the cluster it has, and whether that changes the result.
    pub notes: Vec<String>,
}

/// One static Pod in place of several, so that their Node is as full as it really is.
fn stand_in(index: usize, node: Name, pods: &[&Pod]) -> Value {
    let mut sums = BTreeMap::<_, i64>::new();
    for (resource, amount) in pods.iter().flat_map(|pod| &pod.spec.requests.0) {
        let sum = sums.entry(resource.as_str()).or_default();
        *sum = sum.saturating_add(*amount);
    }
    let requests: Value = (sums.into_iter())
        .map(|(name, sum)| (name, if name == CPU { format!("{sum}m") } else { sum.to_string() }))
        .collect();
    json!({
        "kind": "Pod",
        "metadata": {
            "name": format!("others-{}", index + 1),
            "namespace": "stuckpod",
            "ownerReferences": [{"kind": "Node", "name": *node, "controller": true}],
        },
        "spec": {
            "nodeName": *node,
            "priority": i32::MAX,
            "tolerations": [{"operator": "Exists"}],
            "containers": [{"name": "others", "image": "others", "resources": {"requests": requests}}],
        },
        "status": {"phase": "Running"},
    })
}

/// Takes off a Node's limits what a stand-in can't hold: the Pods' number, and their slots.
fn deduct(cluster: &Cluster, own: Reference, object: &mut Value, pods: &[&Pod]) {
    if let Some(count) = object.pointer_mut("/status/allocatable/pods") {
        let most = cluster.nodes.get(&own.name).map_or(0, |node| node.allocatable.get(PODS));
        *count = (most + 1 - pods.len() as i64).max(0).to_string().into();
    }
    let volumes = pods.iter().flat_map(|pod| cluster.volumes_of(pod));
    let volumes: BTreeSet<_> = volumes.map(|volume| (volume.driver, volume.handle)).collect();
    let drivers = object.pointer_mut("/spec/drivers").and_then(Value::as_array_mut);
    for driver in drivers.into_iter().flatten() {
        let held = volumes.iter().filter(|(name, _)| driver["name"] == **name).count() as u64;
        if let Some(count) = driver.pointer_mut("/allocatable/count") {
            *count = count.as_u64().map(|count| count.saturating_sub(held)).into();
        }
    }
}

/// The rows of the Pods of a part, as far as `gist` goes.
fn outcomes<T>(
    rehearsal: &Rehearsal,
    part: &Part,
    gist: impl Fn(&super::Affected) -> T,
) -> BTreeMap<Reference, T> {
    let rows = rehearsal.pods.iter();
    let rows =
        rows.map(|it| (Reference::new(Kind::Pod, it.namespace.into(), it.name.into()), gist(it)));
    rows.filter(|(pod, _)| part.pods.contains_key(pod)).collect()
}

impl Examination<'_> {
    /// `whole` is the plan's rehearsal on the whole snapshot, whose objects are `manifests`.
    pub fn replay(
        &self,
        plan: &Plan,
        whole: &Rehearsal,
        manifests: &Manifests,
    ) -> Result<Replay, String> {
        progress::report(format_args!("Taking out the part that is involved"));
        let (cluster, part) = (self.snapshot.cluster, self.part(plan, whole, manifests));
        let objects = self.objects(&part, manifests);
        let within = |line: &String| match parse(line).as_ref().map(|it| it.victims()) {
            Ok(victims @ [_, _, ..]) => {
                let kept = victims.iter().filter(|node| part.nodes.contains(*node));
                accident(line.split(' ').next().unwrap_or_default(), kept.map(|node| node.as_str()))
            }
            _ => line.clone(),
        };
        let commands: Vec<_> = plan.commands.iter().map(within).collect();

        let mut notes = Vec::new();
        let is_partial = part.nodes.len() < cluster.nodes.len() || !part.left_out().is_empty();
        let extent = is_partial.then(|| {
            let (nodes, pods) =
                (counted(cluster.nodes.len(), "Node"), counted(cluster.pods.len(), "Pod"));
            format!(
                "This is a part of the cluster: {} of its {nodes}, and {} of its {pods}.",
                part.nodes.len(),
                part.pods.len()
            )
        });
        notes.extend(extent.clone());
        notes.extend((!part.left_out().is_empty()).then(|| {
            "On each Node, a Pod named `others-` and a number takes the room of those that are left out, and the Node has that many fewer slots.".into()
        }));
        notes.extend(self.difference(&part, &objects, &commands, whole)?.map(String::from));
        Ok(Replay { file: self.file(&plan.title, extent, &commands, &objects), notes })
    }

    fn part(&self, plan: &Plan, whole: &Rehearsal, manifests: &Manifests) -> Part<'_> {
        let cluster = self.snapshot.cluster;
        let words: BTreeSet<_> =
            plan.commands.iter().flat_map(|line| line.split([' ', '/', '\''])).collect();
        let owners: BTreeSet<_> =
            whole.pods.iter().filter_map(|it| Some((it.namespace, it.owner?))).collect();
        let is_named = |it: &&Reference| {
            words.contains(&*it.name)
                || Kind::WORKLOADS.contains(&it.kind)
                    && owners.contains(&(&*it.namespace, &*it.name))
        };
        let find = |(namespace, name)| cluster.pods.get_in(namespace, name).map(|pod| &**pod);
        let subject = plan.pod.iter().map(|pod| (pod.split_once('/').and_then(find), None));
        let affected =
            whole.pods.iter().map(|it| (find((it.namespace, it.name)), it.to.map(Name::from)));
        let named = manifests.keys().filter(is_named).copied().collect();
        Part::around(cluster, named, &Vec::from_iter(subject.chain(affected)))
    }

    fn objects(&self, part: &Part, manifests: &Manifests) -> Vec<Value> {
        let (cluster, left_out, mut wanted) =
            (self.snapshot.cluster, part.left_out(), part.objects());
        for ((volume, node), about) in &self.inventory.facts.attachments {
            let has_volume = wanted.contains(&Reference::global(Kind::PersistentVolume, *volume));
            // One that no Pod wants still takes a slot.
            let is_stray = || {
                !left_out
                    .get(node)
                    .is_some_and(|pods| pods.iter().any(|pod| cluster.uses(pod, volume)))
            };
            if part.nodes.contains(node) && (has_volume || is_stray()) {
                wanted.insert(Reference::global(Kind::VolumeAttachment, about.name));
                wanted.insert(Reference::global(Kind::PersistentVolume, *volume));
            }
        }
        let images = part.pods.values().flat_map(|pod| &pod.spec.images);
        let mut stripper = Stripper::new(images.copied().collect());
        let object = |own: Reference| {
            let mut object: Value = serde_json::from_str(manifests.get(&own)?).ok()?;
            object["kind"] = own.kind.name().into();
            if matches!(own.kind, Kind::Node | Kind::CsiNode) {
                left_out.get(&own.name).inspect(|pods| deduct(cluster, own, &mut object, pods));
            }
            stripper.running(&object)
        };
        let stand_ins =
            left_out.iter().enumerate().map(|(index, (node, pods))| stand_in(index, *node, pods));
        wanted.into_iter().filter_map(object).chain(stand_ins).collect()
    }

    /// Rehearses the part by itself.
    fn difference(
        &self,
        part: &Part,
        objects: &[Value],
        commands: &[String],
        whole: &Rehearsal,
    ) -> Result<Option<&'static str>, String> {
        let inventory =
            items_of(&objects.into()).and_then(Inventory::of).map_err(|error| error.to_string())?;
        let own = Examination::new(&inventory, self.now, Some(self.snapshot.version))
            .rehearse(commands)?;
        let ends = |it: &Rehearsal| {
            let exits: Vec<_> = it.commands.iter().map(|command| command.exit).collect();
            (exits, outcomes(it, part, |pod| pod.outcome))
        };
        let places = |it: &Rehearsal| outcomes(it, part, |pod| (pod.to, pod.down));
        Ok(if ends(&own) != ends(whole) {
            Some(
                "By itself this part ends differently from the whole cluster. Go by the answer in words.",
            )
        } else {
            (places(&own) != places(whole)).then_some(
                "By itself this part ends as the whole cluster does, but some Pods go to other Nodes or at other times.",
            )
        })
    }

    /// YAML, with each object on a line of its own, so that the steps are easy to find and edit.
    fn file(
        &self,
        title: &str,
        say: Option<String>,
        commands: &[String],
        objects: &[Value],
    ) -> String {
        let mut stripper = Stripper::default();
        let mut steps: Vec<_> =
            commands.iter().map(|line| json!({"run": stripper.command(line)})).collect();
        let at_once = confirmations(commands, &self.inventory.objects_at(self.now));
        for step in steps.iter_mut().skip(1).take(at_once) {
            step["at"] = 0.into();
        }
        steps.resize(steps.len().max(1), json!({"title": "If nobody acts"}));
        steps[0]
            .as_object_mut()
            .iter_mut()
            .for_each(|step| step.extend(say.clone().map(|it| ("say".into(), it.into()))));
        let list =
            |items: &[Value]| items.iter().map(|item| format!("- {item}\n")).collect::<String>();
        format!(
            "# From a snapshot of a real cluster. It has that cluster's names, labels and images.\n\
             apiVersion: stuckpod/v1\nkind: Scenario\ntitle: {}\nkubernetes: \"{}\"\nsteps:\n{}\
             now: \"{}\"\nsnapshot:\n{}",
            json!(title),
            self.basis.kubernetes,
            list(&steps),
            self.now,
            list(objects),
        )
    }
}
