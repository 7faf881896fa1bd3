//! A moment as rows of plain data, as `stuckpod timeline FILE --json` prints it.

use std::collections::BTreeMap;

use model::cluster::{Cluster, Name, PersistentVolume, Time, VolumePhase};
use model::sim::{Invocation, Moment, Trace};
use serde::Serialize;

use crate::Outage;

/// Each list is sorted by name.
#[derive(Debug, PartialEq, Serialize)]
pub struct Summary {
    pods: Vec<PodRow>,
    claims: Vec<ClaimRow>,
    volumes: Vec<VolumeRow>,
    budgets: Vec<BudgetRow>,
    nodes: Vec<NodeRow>,
}

#[derive(Debug, PartialEq, Serialize)]
struct PodRow {
    name: &'static str,
    owner: Option<&'static str>,
    status: &'static str,
    ready: bool,
    node: Option<&'static str>,
}

#[derive(Debug, PartialEq, Serialize)]
struct ClaimRow {
    name: &'static str,
    /// A Node is listed until the detach has ended.
    attached: Vec<&'static str>,
    status: &'static str,
}

#[derive(Debug, PartialEq, Serialize)]
struct VolumeRow {
    name: &'static str,
    claim: Option<&'static str>,
    status: &'static str,
}

#[derive(Debug, PartialEq, Serialize)]
struct BudgetRow {
    name: &'static str,
    allowed: u32,
}

#[derive(Debug, PartialEq, Serialize)]
struct NodeRow {
    name: &'static str,
    ready: bool,
    cordoned: bool,
}

fn sorted<T>(rows: impl Iterator<Item = T>, name: fn(&T) -> &'static str) -> Vec<T> {
    let mut rows: Vec<_> = rows.collect();
    rows.sort_by_key(name);
    rows
}

fn volume_status(volume: &PersistentVolume) -> &'static str {
    match volume.phase {
        _ if volume.terminating => "Terminating",
        VolumePhase::Pending => "Pending",
        VolumePhase::Available => "Available",
        VolumePhase::Bound => "Bound",
        VolumePhase::Released => "Released",
        VolumePhase::Failed => "Failed",
    }
}

impl Summary {
    /// When all that was due at a time has happened. Past the end, it is the last state.
    pub fn at(trace: &Trace, time: Time) -> Self {
        Self::of(&trace.state(trace.at(time)).cluster)
    }

    pub fn of(cluster: &Cluster) -> Self {
        let pods = cluster.pods.iter().map(|pod| PodRow {
            name: pod.name.as_str(),
            owner: pod.workload().map(|owner| owner.name.as_str()),
            status: pod.shown_status(),
            ready: pod.ready && !pod.terminating,
            node: pod.node_name.map(Name::as_str),
        });
        let claims = cluster.claims.iter().map(|claim| {
            let attachments =
                claim.volume_name.iter().flat_map(|volume| cluster.attachments.within(volume));
            let attached =
                attachments.filter(|it| it.attached).map(|it| it.node.as_str()).collect();
            ClaimRow { name: claim.name.as_str(), attached, status: claim.status() }
        });
        let volumes = cluster.volumes.iter().map(|volume| VolumeRow {
            name: volume.name.as_str(),
            claim: volume.claim_ref.map(|claim| claim.name.as_str()),
            status: volume_status(volume),
        });
        let budgets = cluster
            .budgets
            .iter()
            .map(|it| BudgetRow { name: it.name.as_str(), allowed: it.status.allowed });
        let nodes = cluster.nodes.iter().map(|it| NodeRow {
            name: it.name.as_str(),
            ready: it.ready,
            cordoned: it.unschedulable,
        });
        Self {
            pods: sorted(pods, |row| row.name),
            claims: sorted(claims, |row| row.name),
            volumes: volumes.collect(),
            budgets: sorted(budgets, |row| row.name),
            nodes: nodes.collect(),
        }
    }
}

#[derive(Debug, PartialEq, Serialize)]
pub struct CommandRow {
    /// In seconds, as is `ended`.
    pub t: f64,
    pub run: String,
    /// `None` for one that never ends.
    pub exit: Option<u8>,
    pub ended: Option<f64>,
    pub output: Vec<String>,
}

/// The kubectl commands of the whole run since time zero, as they start.
pub fn commands(trace: &Trace) -> Vec<CommandRow> {
    let seconds = |moment: Moment| moment.time.0 as f64 / 1000.0;
    let since_zero = trace.commands.iter().filter(|command| command.started.time >= Time::ZERO);
    let rows = since_zero.map(|Invocation { written, started, output, ended, .. }| CommandRow {
        t: seconds(*started),
        run: written.clone(),
        exit: ended.map(|(_, status)| status),
        ended: ended.map(|(at, _)| seconds(at)),
        output: output.iter().map(|(_, line)| line.clone()).collect(),
    });
    rows.collect()
}

/// A workload that has no ready Pod for a while.
#[derive(Debug, PartialEq, Serialize)]
pub struct OutageRow {
    pub namespace: &'static str,
    pub kind: &'static str,
    pub name: &'static str,
    /// The seconds in all. `None` is until someone acts, and zero is as long as a Pod takes to start.
    pub down: Option<f64>,
}

impl OutageRow {
    /// Makes a row for each workload, of the outages that were not intended. `kind` names the kind
    /// of an outage's workload, which the model may lack.
    pub fn of(outages: &[Outage], kind: impl Fn(&Outage) -> &'static str) -> Vec<Self> {
        let mut rows = BTreeMap::new();
        for outage in outages.iter().filter(|outage| !outage.is_intended) {
            let row = rows.entry(outage.workload).or_insert_with(|| Self {
                namespace: outage.workload.namespace.as_str(),
                kind: kind(outage),
                name: outage.workload.name.as_str(),
                down: Some(0.0),
            });
            row.down =
                row.down.zip(outage.length()).map(|(sum, length)| sum + length.0 as f64 / 1000.0);
        }
        rows.into_values().collect()
    }
}
