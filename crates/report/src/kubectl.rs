//! What `kubectl get` would print (`pkg/printers/internalversion/printers.go`).

use model::cluster::{Node, Phase, Pod, Time, VolumeAttachment, hash};
use model::sim::{Event, LIMIT_EXCEEDED, Moment, Trace};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Listing {
    Pods,
    Nodes,
    VolumeAttachments,
    Events,
}

/// A listing with its columns lined up.
#[derive(Debug, PartialEq)]
pub struct Table {
    /// The columns' names, or kubectl's words for an empty listing.
    pub header: String,
    pub rows: Vec<String>,
    /// The row to look at, if one stands out.
    pub subject: Option<usize>,
}

struct Row {
    cells: Vec<String>,
    /// Whether it is about an object that was asked for.
    named: bool,
    /// Whether it shows something under way or amiss.
    unsettled: bool,
}

/// Tells whether an object's name was asked for.
type Named<'a> = &'a dyn Fn(&str) -> bool;

impl Listing {
    pub const ALL: [Self; 4] = [Self::Pods, Self::Nodes, Self::VolumeAttachments, Self::Events];

    pub fn resource(self) -> &'static str {
        match self {
            Self::Pods => "pods",
            Self::Nodes => "nodes",
            Self::VolumeAttachments => "volumeattachments",
            Self::Events => "events",
        }
    }

    pub(super) fn columns(self) -> &'static [&'static str] {
        match self {
            Self::Pods => &["NAME", "READY", "STATUS", "RESTARTS", "AGE"],
            Self::Nodes => &["NAME", "STATUS", "ROLES", "AGE", "VERSION"],
            Self::VolumeAttachments => &["NAME", "ATTACHER", "PV", "NODE", "ATTACHED", "AGE"],
            Self::Events => &["LAST SEEN", "TYPE", "REASON", "OBJECT", "MESSAGE"],
        }
    }

    /// The header and the rows.
    pub fn print(self, trace: &Trace, moment: Moment) -> Vec<String> {
        let Table { header, rows, .. } = self.table(trace, moment, &[]);
        [vec![header], rows].concat()
    }

    /// Its subject is a row about one of `names`, or else one that is unsettled.
    pub fn table(self, trace: &Trace, moment: Moment, names: &[String]) -> Table {
        let named = &|name: &str| names.iter().any(|asked| asked == name);
        let rows = match self {
            Self::Pods => pods(trace, moment, named),
            Self::Nodes => nodes(trace, moment, named),
            Self::VolumeAttachments => attachments(trace, moment, named),
            Self::Events => events(trace, moment, named),
        };
        if rows.is_empty() {
            let header = match self {
                // A run with steps is a file's, whose listing is of every namespace.
                Self::Pods | Self::Events if trace.steps.is_empty() => {
                    "No resources found in demo namespace."
                }
                _ => "No resources found",
            };
            return Table { header: header.into(), rows: Vec::new(), subject: None };
        }
        let subject = (rows.iter().rposition(|row| row.named && row.unsettled))
            .or_else(|| rows.iter().rposition(|row| row.named))
            .or_else(|| rows.iter().rposition(|row| row.unsettled));
        let cells: Vec<_> = rows.into_iter().map(|row| row.cells).collect();
        let mut rows = lined_up(self.columns(), &cells);
        Table { header: rows.remove(0), rows, subject }
    }
}

/// The header, and then the rows.
pub(super) fn lined_up(columns: &[&str], rows: &[Vec<String>]) -> Vec<String> {
    let mut widths: Vec<_> = columns.iter().map(|name| name.len()).collect();
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().max(*width);
        }
    }
    [line(columns, &widths)].into_iter().chain(rows.iter().map(|row| line(row, &widths))).collect()
}

fn line(cells: &[impl AsRef<str>], widths: &[usize]) -> String {
    let padded = cells.iter().zip(widths).map(|(cell, width)| format!("{:width$}", cell.as_ref()));
    padded.collect::<Vec<_>>().join("   ").trim_end().into()
}

pub(super) fn pod_cells(pod: &Pod, moment: Moment) -> Vec<String> {
    // This column counts ready containers, which only the kubelet reports.
    let ready = if pod.containers_ready { "1/1" } else { "0/1" };
    // A failed Pod shows its reason, and the model knows only one.
    let status =
        if pod.phase == Phase::Failed && !pod.terminating { LIMIT_EXCEEDED } else { pod.status() };
    owned(&[&pod.name, ready, status, "0", &age(moment.time - pod.created_at)])
}

fn pods(trace: &Trace, moment: Moment, named: Named) -> Vec<Row> {
    let rows = trace.state(moment).cluster.pods.iter().map(|pod| {
        let unsettled = pod.status() != "Running";
        Row { cells: pod_cells(pod, moment), named: named(&pod.name), unsettled }
    });
    rows.collect()
}

pub(super) fn node_cells(node: &Node, trace: &Trace, moment: Moment) -> Vec<String> {
    let ready = if node.ready { "Ready" } else { "NotReady" };
    let cordon = if node.unschedulable { ",SchedulingDisabled" } else { "" };
    let (status, age) = (format!("{ready}{cordon}"), age(moment.time - node.created_at));
    let version = format!("v{}", trace.config.version.recorded);
    owned(&[&node.name, &status, "<none>", &age, &version])
}

fn nodes(trace: &Trace, moment: Moment, named: Named) -> Vec<Row> {
    let rows = trace.state(moment).cluster.nodes.iter().map(|node| {
        let unsettled = !node.ready || node.unschedulable;
        Row { cells: node_cells(node, trace, moment), named: named(&node.name), unsettled }
    });
    rows.collect()
}

/// A real one is a SHA-256, too long for the strip and in no useful order.
pub(super) fn attachment_name(volume: &str, node: &str) -> String {
    format!("csi-{:06x}…", hash(&[volume, node]) >> 8)
}

/// Oldest first.
fn attachments(trace: &Trace, moment: Moment, named: Named) -> Vec<Row> {
    let mut all: Vec<_> = trace.state(moment).cluster.attachments.iter().collect();
    all.sort_by_key(|attachment| attachment.created_at);
    let volumes = &trace.state(moment).cluster.volumes;
    let rows = all.into_iter().map(|attachment| {
        let VolumeAttachment { volume, node, attached, detaching, created_at, .. } = &**attachment;
        let name = attachment_name(volume, node);
        let age = age(moment.time - *created_at);
        let driver = volumes.get(volume).map(|volume| volume.driver).unwrap_or_default();
        let cells = owned(&[&name, &driver, volume, node, &attached.to_string(), &age]);
        Row { cells, named: named(volume) || named(node), unsettled: *detaching || !attached }
    });
    rows.collect()
}

/// The API keeps one object for an Event that repeats, and moves its time on.
pub(super) fn latest_events(trace: &Trace, moment: Moment) -> Vec<&Event> {
    let mut latest: Vec<&Event> = Vec::new();
    for event in trace.events.iter().take_while(|event| event.at.state <= moment.state) {
        latest.retain(|old| (&old.object, &old.message) != (&event.object, &event.message));
        latest.push(event);
    }
    latest
}

pub(super) fn event_cells(event: &Event, moment: Moment) -> Vec<String> {
    let age = age(moment.time - event.at.time);
    owned(&[&age, event.kind(), event.reason, &event.object, &event.message])
}

fn events(trace: &Trace, moment: Moment, named: Named) -> Vec<Row> {
    let rows = latest_events(trace, moment).into_iter().map(|event| {
        let name = event.object.split_once('/').map_or("", |(_, name)| name);
        Row { cells: event_cells(event, moment), named: named(name), unsettled: event.warning }
    });
    rows.collect()
}

fn owned(cells: &[&str]) -> Vec<String> {
    cells.iter().map(|cell| cell.to_string()).collect()
}

/// `HumanDuration` in apimachinery's `pkg/util/duration`.
pub(super) fn age(age: Time) -> String {
    let seconds = age.0.div_euclid(1000);
    let (minutes, hours, days) = (seconds / 60, seconds / 3600, seconds / 86_400);
    let both = |large, unit, small, small_unit| match small {
        0 => format!("{large}{unit}"),
        _ => format!("{large}{unit}{small}{small_unit}"),
    };
    match () {
        _ if seconds < 120 => format!("{seconds}s"),
        _ if minutes < 10 => both(minutes, "m", seconds % 60, "s"),
        _ if hours < 3 => format!("{minutes}m"),
        _ if hours < 8 => both(hours, "h", minutes % 60, "m"),
        _ if hours < 48 => format!("{hours}h"),
        _ if days < 8 => both(days, "d", hours % 24, "h"),
        _ if days < 2 * 365 => format!("{days}d"),
        _ if days < 8 * 365 => both(days / 365, "y", days % 365, "d"),
        _ if days < 40 * 365 => format!("{}y", days / 365),
        // An object of a snapshot that has no timestamp counts from 1970.
        _ => "<unknown>".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::{Time, age};

    #[test]
    fn ages_lose_their_seconds_as_they_grow() {
        let ages = [0, 119, 120, 479, 601].map(|seconds| age(Time::seconds(seconds)));
        assert_eq!(ages, ["0s", "119s", "2m", "7m59s", "10m"]);
        let ages = [179, 181, 600, 3000, 12_000, 29_000_000].map(|it| age(Time::seconds(it * 60)));
        assert_eq!(ages, ["179m", "3h1m", "10h", "2d2h", "8d", "<unknown>"]);
    }
}
