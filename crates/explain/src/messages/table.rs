//! Reads the tables of `kubectl get`. Most rows are known by their shape, as `grep` drops a heading.

use import::snapshot::status::MANY_RESTARTS;
use model::cluster::Name;

use super::event_row::age;
use super::mentions::name;
use super::paste::{Object, Origin, Paste};
use crate::command::{Command, Names};
use crate::kinds::{Kind, Stage};

/// The tables whose rows can't be told without their heading.
#[derive(Clone, Copy, PartialEq)]
pub enum Table {
    Claims,
    Classes,
    Budgets,
    Other,
}

impl Table {
    pub fn under(line: &str) -> Option<Self> {
        let is_heading = line.trim_start().starts_with("NAME")
            && !line.contains(char::is_lowercase)
            && !line.contains([':', '='])
            && !line.contains("LAST SEEN");
        is_heading.then(|| match () {
            _ if line.contains("ALLOWED DISRUPTIONS") => Self::Budgets,
            _ if line.contains("PROVISIONER") => Self::Classes,
            _ if line.contains("VOLUME") && !line.contains("RECLAIM") => Self::Claims,
            _ => Self::Other,
        })
    }
}

pub struct Row<'a> {
    line: &'a str,
    object: Object,
    /// The columns after the name.
    columns: Vec<&'a str>,
}

/// The containers that are ready, and all of them, from `1/2`.
fn readiness(word: &str) -> Option<(u32, u32)> {
    let (ready, all) = word.split_once('/')?;
    Some((ready.parse().ok()?, all.parse().ok()?))
}

fn kind_of(columns: &[&str], table: Option<Table>) -> Option<&'static str> {
    let is_mode = |word: &&str| word.starts_with("RW") || word.starts_with("ROX");
    let has_age = columns.iter().any(|word| age(word).is_some());
    match *columns {
        [ready, status, ref rest @ ..]
            if readiness(ready).is_some()
                && status.starts_with(char::is_uppercase)
                && rest.first().is_none_or(|restarts| restarts.parse::<u32>().is_ok()) =>
        {
            Some("pod")
        }
        [status, ..]
            if has_age
                && matches!(status.split(',').next(), Some("Ready" | "NotReady" | "Unknown")) =>
        {
            Some("node")
        }
        [_, _, _, "true" | "false", ..] if has_age && table != Some(Table::Classes) => {
            Some("volumeattachment")
        }
        [_, mode, "Retain" | "Delete" | "Recycle", _, ..] if is_mode(&mode) => {
            Some("persistentvolume")
        }
        ["Pending" | "Bound" | "Lost" | "Terminating", ..]
            if table == Some(Table::Claims)
                || has_age && (columns.iter().any(is_mode) || columns.len() == 3) =>
        {
            Some("persistentvolumeclaim")
        }
        [_, _, _, _] if has_age && table == Some(Table::Budgets) => Some("poddisruptionbudget"),
        [_, _, ..] if has_age && table == Some(Table::Classes) => Some("storageclass"),
        _ => None,
    }
}

impl<'a> Row<'a> {
    pub fn of(line: &'a str, table: Option<Table>) -> Option<Self> {
        let words: Vec<_> = line.split_whitespace().take(20).collect();
        // With several kinds in one listing, each name has its kind before it.
        let own = |word: &str| name(word.rsplit('/').next()?);
        let from = |namespace: Option<Name>, words: &[&'a str]| {
            let (first, columns) = words.split_first()?;
            let object = Object::new(kind_of(columns, table)?, namespace, own(first)?);
            Some(Self { line, object, columns: columns.to_vec() })
        };
        from(None, &words).or_else(|| from(Some(name(words.first()?)?), &words[1..]))
    }

    pub fn read(self, paste: &mut Paste) {
        paste.is_recognised = true;
        let subject = paste.subject(Some(self.object));
        let columns = &self.columns[..];
        let (shown, names, reason) = match &*self.object.kind {
            "pod" => {
                let (reached, reason) = pod_status(columns);
                let own = &mut paste.subjects[subject];
                // A Pod stops counting as ready when its Node does.
                (own.reached, own.knows_its_node) = (reached, reason.is_none());
                let restarts = columns.get(2).and_then(|count| count.parse().ok());
                own.relapses = columns[1] == "Running" && restarts >= Some(MANY_RESTARTS);
                // With `-o wide`, the address and the Node follow the age.
                let from_age = columns[2..].iter().skip_while(|word| age(word).is_none());
                let node = from_age.copied().nth(2).and_then(name);
                (Command::GET_PODS, Names { node, ..Names::default() }, reason)
            }
            "node" => {
                // A control plane's Node is often cordoned on purpose.
                let is_worker = !["master", "control"].iter().any(|role| columns[1].contains(role));
                let is_cordoned = is_worker && columns[0].contains("SchedulingDisabled");
                let reason = match columns[0].starts_with("Ready") {
                    true => is_cordoned.then_some("node/Cordoned"),
                    false => Some("node/NotReady"),
                };
                (Command::GET_NODES, Names::default(), reason.map(String::from))
            }
            "persistentvolumeclaim" => {
                let is_bound = columns[0] != "Pending";
                let volume = columns.get(1).filter(|_| is_bound).and_then(|word| name(word));
                let reason = (columns[0] != "Bound").then(|| format!("claim/{}", columns[0]));
                (Command::GET_CLAIMS, Names { volume, ..Names::default() }, reason)
            }
            "persistentvolume" => {
                let reason = Some(format!("volume/{}", columns[3])).filter(|it| Kind::knows(it));
                (Command::GET_VOLUMES, Names::default(), reason)
            }
            "volumeattachment" => {
                let (volume, node, attached) =
                    (name(columns[1]), name(columns[2]), columns[3] == "true");
                let names =
                    Names { attachment: Some(self.object.name), volume, node, ..Names::default() };
                paste.attachments.extend(volume.map(|volume| ((volume, attached), names)));
                (Command::GET_ATTACHMENTS, names, (!attached).then(|| "attachment/Pending".into()))
            }
            "poddisruptionbudget" => {
                let reason = (columns[2] == "0").then(|| "budget/Exhausted".into());
                (Command::GET_BUDGETS, Names::default(), reason)
            }
            _ => {
                let is_default = columns[0] == "(default)";
                let role = if is_default { "is the default" } else { "is not the default" };
                let (class, provisioner) = (self.object.name, columns[usize::from(is_default)]);
                paste
                    .facts
                    .push(format!("The class {class} {role}. Its provisioner is {provisioner}."));
                (Command::GET_CLASSES, Names::default(), None)
            }
        };
        paste.name(subject, names);
        paste.subjects[subject].about.shown.get_or_insert(shown);
        // With `--watch`, each row replaces the last.
        if let Some(earlier) = paste.subjects[subject].row.take() {
            paste.entries[earlier].reason.past = true;
        }
        if let Some(reason) = reason {
            paste.subjects[subject].row = Some(paste.entries.len());
            let suffix = if reason == "budget/Exhausted" { " (allows no disruption)" } else { "" };
            paste.state(subject, &reason, &format!("{}{suffix}", self.line)).origin = Origin::Table;
        }
    }
}

/// How far the Pod has got, and the reason that its STATUS stands for.
fn pod_status(columns: &[&str]) -> (Option<Stage>, Option<String>) {
    let is_ready = readiness(columns[0]).is_some_and(|(ready, all)| ready == all);
    let status = columns[1].strip_prefix("Init:").unwrap_or(columns[1]);
    let (reached, reason) = match status {
        "Running" if is_ready => return (Some(Stage::Drain), None),
        "Completed" | "Succeeded" => return (Some(Stage::Drain), None),
        "Pending" | "SchedulingGated" => {
            (None, if status == "Pending" { "pod/Pending" } else { status })
        }
        "ContainerCreating" | "PodInitializing" => (Some(Stage::Attach), "pod/Creating"),
        _ if readiness(status).is_some() => (Some(Stage::Attach), "pod/Init"),
        "Running" | "NotReady" => (Some(Stage::Run), "pod/NotReady"),
        "Terminating" => (Some(Stage::Stop), "pod/Terminating"),
        "Unknown" => (None, "pod/Unknown"),
        "ContainerStatusUnknown" => (None, "Evicted"),
        "Error" | "Failed" => (Some(Stage::Image), "pod/Error"),
        _ => (Some(Stage::Image), status),
    };
    (reached, Some(reason.into()))
}
