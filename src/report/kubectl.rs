//! What `kubectl get` would print (`pkg/printers/internalversion/printers.go`).

use crate::cluster::{Containers, Phase, Time, VolumeAttachment, hash};
use crate::sim::{DRIVER, LIMIT_EXCEEDED, Moment, Trace};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Listing {
    Pods,
    Nodes,
    VolumeAttachments,
    Events,
}

impl Listing {
    pub const ALL: [Self; 4] = [Self::Pods, Self::Nodes, Self::VolumeAttachments, Self::Events];

    pub fn resource(self) -> &'static str {
        ["pods", "nodes", "volumeattachments", "events"][self as usize]
    }

    /// The header and the rows, with the columns lined up.
    pub fn print(self, trace: &Trace, moment: Moment) -> Vec<String> {
        let rows = [pods, nodes, attachments, events][self as usize](trace, moment);
        match rows.len() {
            1 if matches!(self, Self::Pods | Self::Events) => {
                vec!["No resources found in demo namespace.".into()]
            }
            1 => vec!["No resources found".into()],
            _ => tabulate(&rows),
        }
    }
}

fn pods(trace: &Trace, moment: Moment) -> Vec<String> {
    let mut rows = vec!["NAME\tREADY\tSTATUS\tRESTARTS\tAGE".into()];
    for pod in trace.state(moment).cluster.pods.iter() {
        // This column counts ready containers, which only the kubelet reports.
        let ready = u8::from(pod.containers == Containers::Running);
        // A failed Pod shows its reason, and the model knows only one.
        let status = if pod.phase == Phase::Failed { LIMIT_EXCEEDED } else { pod.status() };
        rows.push(format!(
            "{}\t{ready}/1\t{status}\t0\t{}",
            pod.name,
            age(moment.time - pod.created_at)
        ));
    }
    rows
}

fn nodes(trace: &Trace, moment: Moment) -> Vec<String> {
    let mut rows = vec!["NAME\tSTATUS\tROLES\tAGE\tVERSION".into()];
    for node in trace.state(moment).cluster.nodes.iter() {
        let ready = if node.ready { "Ready" } else { "NotReady" };
        let cordon = if node.unschedulable { ",SchedulingDisabled" } else { "" };
        let (age, version) = (age(moment.time - node.created_at), trace.config.version.recorded);
        rows.push(format!("{}\t{ready}{cordon}\t<none>\t{age}\tv{version}", node.name));
    }
    rows
}

/// Oldest first. A real name is a SHA-256, too long for the strip and in no useful order.
fn attachments(trace: &Trace, moment: Moment) -> Vec<String> {
    let mut sorted: Vec<&VolumeAttachment> = Vec::new();
    for new in trace.state(moment).cluster.attachments.iter() {
        sorted.insert(sorted.partition_point(|old| old.created_at <= new.created_at), new);
    }
    let mut rows = vec!["NAME\tATTACHER\tPV\tNODE\tATTACHED\tAGE".into()];
    for VolumeAttachment { volume, node, attached, created_at, .. } in sorted {
        let (name, age) = (hash(&[volume, node]) >> 8, age(moment.time - *created_at));
        rows.push(format!("csi-{name:06x}…\t{DRIVER}\t{volume}\t{node}\t{attached}\t{age}"));
    }
    rows
}

fn events(trace: &Trace, moment: Moment) -> Vec<String> {
    let mut rows = vec!["LAST SEEN\tTYPE\tREASON\tOBJECT\tMESSAGE".into()];
    for event in trace.events.iter().take_while(|event| event.at.state <= moment.state) {
        let (age, kind) =
            (age(moment.time - event.at.time), if event.warning { "Warning" } else { "Normal" });
        rows.push(format!("{age}\t{kind}\t{}\t{}\t{}", event.reason, event.object, event.message));
    }
    rows
}

fn tabulate(rows: &[String]) -> Vec<String> {
    let mut widths = [0; 6];
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row.split('\t')) {
            *width = cell.chars().count().max(*width);
        }
    }
    let line = |row: &String| {
        let mut line = String::new();
        for (width, cell) in widths.iter().zip(row.split('\t')) {
            line.push_str(cell);
            line.extend((cell.chars().count()..width + 3).map(|_| ' '));
        }
        line.trim_end().into()
    };
    rows.iter().map(line).collect()
}

/// `HumanDuration` in apimachinery's `pkg/util/duration`, as far as a trace reaches.
fn age(age: Time) -> String {
    match age.as_seconds() {
        seconds @ ..120 => format!("{seconds}s"),
        seconds @ ..600 if seconds % 60 != 0 => format!("{}m{}s", seconds / 60, seconds % 60),
        seconds => format!("{}m", seconds / 60),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ages_lose_their_seconds_as_they_grow() {
        let ages = [0, 119, 120, 479, 601].map(|seconds| age(Time::seconds(seconds)));
        assert_eq!(ages, ["0s", "119s", "2m", "7m59s", "10m"]);
    }
}
