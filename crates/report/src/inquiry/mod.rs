//! The answers to `kubectl get` and `kubectl describe`.

mod describe;
mod get;

use model::cluster::{Cluster, Kind, Name, PersistentVolume, Reference, Storage, quantity};
use model::sim::{Inquiry, Moment, Resource, Style, Trace};

/// The lines that kubectl would print. An error is its line for an object that is missing.
pub fn answer(inquiry: &Inquiry, trace: &Trace, moment: Moment) -> Result<Vec<String>, String> {
    let view = View { trace, moment, cluster: &trace.state(moment).cluster };
    let mut blocks = Vec::new();
    for same in inquiry.wanted.chunk_by(|a, b| a.0 == b.0) {
        let Resource::Objects(kind) = same[0].0 else {
            blocks.push(view.events(inquiry.namespace));
            continue;
        };
        let mut objects = Vec::new();
        for (_, name) in same {
            objects.extend(inquiry.find(view.cluster, kind, name.as_deref())?);
        }
        match inquiry.style {
            Style::Describe => blocks.extend(objects.iter().map(|it| view.describe(*it))),
            _ => blocks.push(view.table(kind, &objects, inquiry)),
        }
    }
    blocks.retain(|block| !block.is_empty());
    if !blocks.is_empty() {
        return Ok(blocks.join(&String::new()));
    }
    let is_global =
        |resource| matches!(resource, Resource::Objects(it) if !Kind::is_namespaced(it));
    Ok(vec![match inquiry.namespace {
        Some(namespace) if !inquiry.wanted.iter().all(|(resource, _)| is_global(*resource)) => {
            format!("No resources found in {namespace} namespace.")
        }
        _ => "No resources found".into(),
    }])
}

struct View<'a> {
    trace: &'a Trace,
    moment: Moment,
    cluster: &'a Cluster,
}

impl View<'_> {
    /// For a kind that keeps no timestamp: since the first state that has the object.
    fn age_of(&self, object: Reference) -> String {
        let states = &self.trace.states[..self.moment.state];
        let first = states.partition_point(|state| state.cluster.find(object).is_none());
        super::kubectl::age(self.moment.time - self.trace.states[first].time)
    }

    fn volume_of(&self, name: Option<Name>) -> Option<&PersistentVolume> {
        self.cluster.volumes.get(&name?).map(|volume| &**volume)
    }
}

fn or_none(text: impl ToString) -> String {
    Some(text.to_string()).filter(|text| !text.is_empty()).unwrap_or("<none>".into())
}

fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Blank for a volume whose size the model was never told.
fn capacity(Storage { bytes, .. }: &Storage) -> String {
    or_blank((*bytes > 0).then(|| quantity::amount("storage", *bytes)))
}

fn access_modes(volume: &PersistentVolume) -> String {
    let short = |mode: &Name| match &**mode {
        "ReadWriteMany" => "RWX",
        "ReadOnlyMany" => "ROX",
        "ReadWriteOncePod" => "RWOP",
        _ => "RWO",
    };
    match &volume.offers.access_modes[..] {
        [] => if volume.multi_attach { "RWX" } else { "RWO" }.into(),
        modes => modes.iter().map(short).collect::<Vec<_>>().join(","),
    }
}

fn reclaim_policy(deletes: bool) -> String {
    if deletes { "Delete" } else { "Retain" }.into()
}

fn binding_mode(waits: bool) -> String {
    if waits { "WaitForFirstConsumer" } else { "Immediate" }.into()
}

fn volume_status(volume: &PersistentVolume) -> String {
    if volume.terminating { "Terminating".into() } else { format!("{:?}", volume.phase) }
}

fn claim_of(volume: &PersistentVolume) -> String {
    or_blank(volume.claim_ref.map(|claim| format!("{}/{}", claim.namespace, claim.name)))
}
