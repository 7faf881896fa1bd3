//! This is what kubectl refuses by itself, before it asks the cluster anything.

use super::arguments::Arguments;
use super::delete::DeleteOptions;
use super::edit::Edit;
use super::selection::Selection;
use super::{ClientError, ParseError, TaintRemoval, Verb};
use crate::cluster::syntax::is_label_value;
use crate::cluster::{Name, Taint};

/// Returns the error with which kubectl would exit. Such a command is still run, and fails.
pub fn refusal(verb: &Verb, arguments: &Arguments) -> Result<Option<ClientError>, ParseError> {
    let (selection, of_verb) = match verb {
        Verb::Delete(selection, options) => (selection, of_delete(options, arguments)?),
        Verb::Edit(selection, Edit::Taint { add, remove, .. }) => {
            (selection, of_taint(add, remove))
        }
        Verb::Edit(selection, Edit::Label { changes, .. }) => (selection, of_label(changes)),
        Verb::Edit(selection, _) => (selection, None),
        _ => return Ok(None),
    };
    Ok(of_verb.or(of_selection(selection, arguments)?))
}

/// This follows `resource/builder.go` in `k8s.io/cli-runtime`.
fn of_selection(
    selection: &Selection,
    arguments: &Arguments,
) -> Result<Option<ClientError>, ParseError> {
    let has_selector = arguments.text("selector").is_some_and(|text| !text.is_empty());
    if has_selector && arguments.is_on("all")? {
        return Ok(Some(ClientError::AllWithSelector));
    }
    if let Selection::Named(objects) = selection
        && arguments.is_on("all-namespaces")?
        && objects.iter().any(|object| object.kind.is_namespaced())
    {
        return Ok(Some(ClientError::NameAcrossNamespaces));
    }
    Ok(None)
}

fn of_delete(
    options: &DeleteOptions,
    arguments: &Arguments,
) -> Result<Option<ClientError>, ParseError> {
    let is_now = arguments.is_on("now")?;
    let grace = arguments.grace_period()?;
    if is_now && grace.is_some() {
        Ok(Some(ClientError::NowWithGracePeriod))
    } else if options.force && (is_now || grace > Some(0)) {
        Ok(Some(ClientError::ForceWithGracePeriod))
    } else {
        Ok(None)
    }
}

/// This is `parseTaints` and `Validate` in `cmd/taint/`.
fn of_taint(add: &[Taint], remove: &[TaintRemoval]) -> Option<ClientError> {
    let mut conflicts = Vec::new();
    for (index, taint) in add.iter().enumerate() {
        if !is_label_value(&taint.value) {
            return Some(ClientError::InvalidTaintValue(taint.clone()));
        }
        if add[..index].iter().any(|earlier| earlier.clashes_with(taint)) {
            return Some(ClientError::DuplicateTaint(taint.clone()));
        }
        conflicts.extend(remove.iter().filter(|removal| removal.matches(taint)));
    }
    if conflicts.is_empty() { None } else { Some(ClientError::TaintAddedAndRemoved(conflicts)) }
}

/// This is `parseLabels` in `cmd/label/label.go`.
fn of_label(changes: &[(Name, Option<Name>)]) -> Option<ClientError> {
    for &(key, value) in changes {
        let Some(value) = value else { continue };
        if !is_label_value(&value) {
            return Some(ClientError::InvalidLabelValue { key, value });
        }
        if changes.contains(&(key, None)) {
            return Some(ClientError::LabelAddedAndRemoved);
        }
    }
    None
}
