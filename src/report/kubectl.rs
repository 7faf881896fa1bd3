//! What `kubectl get` would print (`pkg/printers/internalversion/printers.go`).

use crate::cluster::{Containers, Phase, Time, VolumeAttachment};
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
        let cluster = &trace.state(moment).cluster;
        let age = |since: Time| age(moment.time - since);
        let mut rows = Vec::new();
        match self {
            Self::Pods => {
                rows.push("NAME\tREADY\tSTATUS\tRESTARTS\tAGE".into());
                for pod in cluster.pods.iter() {
                    // This column counts ready containers, which only the kubelet reports.
                    let ready = u8::from(pod.containers == Containers::Running);
                    // A failed Pod shows its reason, and the model knows only one.
                    let status =
                        if pod.phase == Phase::Failed { LIMIT_EXCEEDED } else { pod.status() };
                    rows.push(format!(
                        "{}\t{ready}/1\t{}\t0\t{}",
                        pod.name,
                        status,
                        age(pod.created_at)
                    ));
                }
            }
            Self::Nodes => {
                rows.push("NAME\tSTATUS\tROLES\tAGE\tVERSION".into());
                for node in cluster.nodes.iter() {
                    let ready = if node.ready { "Ready" } else { "NotReady" };
                    let cordon = if node.unschedulable { ",SchedulingDisabled" } else { "" };
                    let (age, version) = (age(node.created_at), trace.config.version.recorded);
                    rows.push(format!("{}\t{ready}{cordon}\t<none>\t{age}\tv{version}", node.name));
                }
            }
            Self::VolumeAttachments => {
                rows.push("NAME\tATTACHER\tPV\tNODE\tATTACHED\tAGE".into());
                // Oldest first. By their real names, they would be in no useful order.
                let mut attachments: Vec<&VolumeAttachment> = Vec::new();
                for new in cluster.attachments.iter() {
                    attachments.insert(
                        attachments.partition_point(|old| old.created_at <= new.created_at),
                        new,
                    );
                }
                for a in attachments {
                    // The real name is a SHA-256 of the same, too long for the strip.
                    let bytes = a.volume.bytes().chain(a.node.bytes());
                    let hash = bytes.fold(7u32, |hash, byte| {
                        (hash ^ u32::from(byte)).wrapping_mul(0x9e37_79b9)
                    });
                    let (name, age) = (hash >> 8, age(a.created_at));
                    rows.push(format!(
                        "csi-{name:06x}…\t{DRIVER}\t{}\t{}\t{}\t{age}",
                        a.volume, a.node, a.attached
                    ));
                }
            }
            Self::Events => {
                rows.push("LAST SEEN\tTYPE\tREASON\tOBJECT\tMESSAGE".into());
                for event in trace.events.iter().take_while(|event| event.at.state <= moment.state)
                {
                    let kind = if event.warning { "Warning" } else { "Normal" };
                    rows.push(format!(
                        "{}\t{kind}\t{}\t{}\t{}",
                        age(event.at.time),
                        event.reason,
                        event.object,
                        event.message
                    ));
                }
            }
        }
        match rows.len() {
            1 if matches!(self, Self::Pods | Self::Events) => {
                vec!["No resources found in demo namespace.".into()]
            }
            1 => vec!["No resources found".into()],
            _ => tabulate(&rows),
        }
    }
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
