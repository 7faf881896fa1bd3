//! Reads the tables of `kubectl get`. Most rows are known by their shape, as `grep` drops headings.

mod pod;
mod workload;

use model::cluster::Name;
use workload::WorkloadTable;

use super::event_row::is_age;
use super::mentions::name;
use super::object::{Object, ObjectKind};
use super::paste::{Origin, Paste};
use super::reason::Reason;
use super::storage_state::{kind_of_claim_phase, kind_of_volume_phase};
use crate::command::{Command, Names};
use crate::kinds::ProblemKind;

/// No column that is read comes later than this.
const MOST_COLUMNS: usize = 20;

/// The rows of these tables can't be recognised without their heading.
#[derive(Clone, Copy, PartialEq)]
pub enum Table {
    Claims,
    Classes,
    Budgets,
    Workloads(WorkloadTable),
    Other,
}

impl Table {
    /// Returns `None` if the line is no heading.
    pub fn with_heading(line: &str) -> Option<Self> {
        let is_heading = line.trim_start().starts_with("NAME")
            && !line.contains(char::is_lowercase)
            && !line.contains([':', '='])
            && !line.contains("LAST SEEN");
        if !is_heading {
            None
        } else if line.contains("ALLOWED DISRUPTIONS") {
            Some(Self::Budgets)
        } else if line.contains("PROVISIONER") {
            Some(Self::Classes)
        } else if line.contains("VOLUME") && !line.contains("RECLAIM") {
            Some(Self::Claims)
        } else {
            Some(WorkloadTable::with_heading(line).map_or(Self::Other, Self::Workloads))
        }
    }
}

pub struct TableRow<'a> {
    line: &'a str,
    table: Option<Table>,
    object: Object,
    /// These are the columns after the name.
    columns: Vec<&'a str>,
}

/// This is a column such as `1/2`.
#[derive(Clone, Copy)]
struct Readiness {
    ready: u32,
    all: u32,
}

fn readiness(column: &str) -> Option<Readiness> {
    let (ready, all) = column.split_once('/')?;
    Some(Readiness { ready: ready.parse().ok()?, all: all.parse().ok()? })
}

fn is_access_mode(column: &str) -> bool {
    column.starts_with("RW") || column.starts_with("ROX")
}

fn is_node_status(column: &str) -> bool {
    matches!(column.split(',').next(), Some("Ready" | "NotReady" | "Unknown"))
}

/// Returns the kind of object whose row has these columns after its name.
fn object_kind(columns: &[&str], table: Option<Table>) -> Option<ObjectKind> {
    if pod::is_row(columns) {
        return Some(ObjectKind::Pod);
    }
    let has_age = columns.iter().any(|column| is_age(column));
    if let Some(Table::Workloads(workloads)) = table
        && has_age
        && workloads.has_row(columns)
    {
        return Some(ObjectKind::Workload(workloads.kind()));
    }
    // A claim that is not bound has only its status, its class and its age.
    let is_shaped_like_a_claim =
        has_age && (columns.len() == 3 || columns.iter().any(|column| is_access_mode(column)));
    match *columns {
        [status, ..] if has_age && is_node_status(status) => Some(ObjectKind::Node),
        [_, _, _, "true" | "false", ..] if has_age && table != Some(Table::Classes) => {
            Some(ObjectKind::Attachment)
        }
        [_, mode, "Retain" | "Delete" | "Recycle", _, ..] if is_access_mode(mode) => {
            Some(ObjectKind::Volume)
        }
        ["Pending" | "Bound" | "Lost" | "Terminating", ..]
            if table == Some(Table::Claims) || is_shaped_like_a_claim =>
        {
            Some(ObjectKind::Claim)
        }
        [_, _, _, _] if has_age && table == Some(Table::Budgets) => Some(ObjectKind::Budget),
        [_, _, ..] if has_age && table == Some(Table::Classes) => Some(ObjectKind::Class),
        _ => None,
    }
}

impl<'a> TableRow<'a> {
    /// `table` is that of the last heading.
    pub fn parse(line: &'a str, table: Option<Table>) -> Option<Self> {
        let words: Vec<_> = line.split_whitespace().take(MOST_COLUMNS).collect();
        if let Some(row) = Self::from_name_on(line, table, None, &words) {
            return Some(row);
        }
        let (namespace, rest) = words.split_first()?;
        Self::from_name_on(line, table, Some(name(namespace)?), rest)
    }

    fn from_name_on(
        line: &'a str,
        table: Option<Table>,
        namespace: Option<Name>,
        words: &[&'a str],
    ) -> Option<Self> {
        let (first, columns) = words.split_first()?;
        let kind = object_kind(columns, table)?;
        // With several kinds in one listing, each name has its kind before it.
        let name = name(first.rsplit('/').next()?)?;
        let object = Object { kind, namespace, name };
        Some(Self { line, table, object, columns: columns.to_vec() })
    }

    pub fn read(&self, paste: &mut Paste) {
        paste.is_recognised = true;
        let subject = paste.subject(Some(self.object));
        let trouble = self.read_columns(paste, subject);
        let about = &mut paste.subjects[subject].about;
        about.shown = about.shown.or(self.command());
        // With `--watch`, each row replaces the last.
        if let Some(earlier) = paste.subjects[subject].last_row.take() {
            paste.entries[earlier].reason.past = true;
        }
        let Some(kind) = trouble else { return };
        let mut text = self.line.to_string();
        if kind == ProblemKind::DisruptionBudget {
            text += " (allows no disruption)";
        }
        paste.subjects[subject].last_row = Some(paste.entries.len());
        paste.add(subject, Origin::Table, Reason::new(kind, &text));
    }

    /// Returns our own command that prints this table.
    fn command(&self) -> Option<Command> {
        match self.object.kind {
            ObjectKind::Pod => Some(Command::GET_PODS),
            ObjectKind::Node => Some(Command::GET_NODES),
            ObjectKind::Claim => Some(Command::GET_CLAIMS),
            ObjectKind::Volume => Some(Command::GET_VOLUMES),
            ObjectKind::Attachment => Some(Command::GET_ATTACHMENTS),
            ObjectKind::Budget => Some(Command::GET_BUDGETS),
            ObjectKind::Class => Some(Command::GET_CLASSES),
            ObjectKind::Quota | ObjectKind::Workload(_) | ObjectKind::Other(_) => None,
        }
    }

    /// Records what the row says of its subject, and returns its trouble if it has one.
    fn read_columns(&self, paste: &mut Paste, subject: usize) -> Option<ProblemKind> {
        let columns = &self.columns[..];
        match (self.object.kind, columns) {
            (ObjectKind::Pod, _) => pod::read(columns, &mut paste.subjects[subject]),
            (ObjectKind::Workload(_), _) => {
                let Some(Table::Workloads(table)) = self.table else { return None };
                table.read(columns, &mut paste.subjects[subject])
            }
            (ObjectKind::Node, [status, roles, ..]) => node_trouble(status, roles),
            (ObjectKind::Claim, [phase, rest @ ..]) => {
                // A Pending claim's next column is empty, so that word is its class.
                if *phase != "Pending" {
                    let volume = rest.first().copied().and_then(name);
                    paste.add_names(subject, Names { volume, ..Names::default() });
                }
                kind_of_claim_phase(phase)
            }
            (ObjectKind::Volume, [_, _, _, phase, ..]) => kind_of_volume_phase(phase),
            (ObjectKind::Attachment, [_, volume, node, attached, ..]) => {
                let names = Names {
                    attachment: Some(self.object.name),
                    volume: name(volume),
                    node: name(node),
                    ..Names::default()
                };
                let is_attached = *attached == "true";
                paste.add_names(subject, names);
                paste.add_attachment(names, is_attached);
                if is_attached { None } else { Some(ProblemKind::AttachPending) }
            }
            (ObjectKind::Budget, [_, _, "0", _]) => Some(ProblemKind::DisruptionBudget),
            (ObjectKind::Class, _) => {
                paste.facts.push(self.fact_of_class());
                None
            }
            _ => None,
        }
    }

    fn fact_of_class(&self) -> String {
        let (role, provisioner) = match self.columns[0] {
            "(default)" => ("is the default", self.columns[1]),
            provisioner => ("is not the default", provisioner),
        };
        format!("The class {} {role}. Its provisioner is {provisioner}.", self.object.name)
    }
}

fn node_trouble(status: &str, roles: &str) -> Option<ProblemKind> {
    // A control plane's Node is often cordoned on purpose.
    let is_worker = !roles.contains("master") && !roles.contains("control");
    if !status.starts_with("Ready") {
        Some(ProblemKind::NodeNotReady)
    } else if is_worker && status.contains("SchedulingDisabled") {
        Some(ProblemKind::NodeUnschedulable)
    } else {
        None
    }
}
