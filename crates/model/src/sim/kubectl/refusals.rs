//! What kubectl refuses by itself, before it asks the cluster anything.

use super::arguments::Arguments;
use super::edit::Edit;
use super::selection::Selection;
use super::{Verb, delete};
use crate::cluster::syntax::{LONGEST_LABEL, is_label_value};
use crate::cluster::{Effect, Name, Taint};

/// Returns the message with which kubectl would exit.
pub(super) fn refusal(verb: &Verb, arguments: &Arguments) -> Result<Option<String>, String> {
    let (selection, own) = match verb {
        Verb::Delete(selection, options) => (selection, of_delete(options, arguments)?),
        Verb::Edit(selection, Edit::Taint { add, remove, .. }) => {
            (selection, of_taint(add, remove))
        }
        Verb::Edit(selection, Edit::Label { changes, .. }) => (selection, of_label(changes)),
        Verb::Edit(selection, _) => (selection, None),
        _ => return Ok(None),
    };
    Ok(own.or(of_selection(selection, arguments)?))
}

/// `resource/builder.go` in `k8s.io/cli-runtime`.
fn of_selection(selection: &Selection, arguments: &Arguments) -> Result<Option<String>, String> {
    let has_selector = arguments.text("selector").is_some_and(|text| !text.is_empty());
    if has_selector && arguments.is_on("all")? {
        return Ok(Some("setting 'all' parameter but found a non empty selector.".into()));
    }
    let Selection::Named(objects) = selection else { return Ok(None) };
    if arguments.is_on("all-namespaces")? && objects.iter().any(|it| it.kind.is_namespaced()) {
        return Ok(Some("a resource cannot be retrieved by name across all namespaces".into()));
    }
    Ok(None)
}

fn of_delete(options: &delete::Options, arguments: &Arguments) -> Result<Option<String>, String> {
    let (now, grace) = (arguments.is_on("now")?, arguments.grace_period()?);
    let why = if now && grace.is_some() {
        "--now and --grace-period cannot be specified together"
    } else if options.force && (now || grace > Some(0)) {
        "--force and --grace-period greater than 0 cannot be specified together"
    } else {
        return Ok(None);
    };
    Ok(Some(why.into()))
}

/// `parseTaints` and `Validate` in `cmd/taint/`.
fn of_taint(add: &[Taint], remove: &[(Name, Option<Effect>)]) -> Option<String> {
    for (index, Taint { key, value, effect, .. }) in add.iter().enumerate() {
        if !is_label_value(value) {
            let why = label_value_fault(value);
            return Some(format!("invalid taint spec: {key}={value}:{effect:?}, {why}"));
        }
        if add[..index].iter().any(|earlier| (earlier.key, earlier.effect) == (*key, *effect)) {
            return Some(format!(
                "duplicated taints with the same key and effect: {{{key} {value} {effect:?} <nil>}}\n\
                 See 'kubectl taint -h' for help and examples"
            ));
        }
    }
    let mut both = Vec::new();
    for taint in add {
        for (key, effect) in remove {
            if *key == taint.key && effect.is_none_or(|effect| effect == taint.effect) {
                let effect = effect.map(|effect| format!("{effect:?}")).unwrap_or_default();
                both.push(format!("{key}={effect}"));
            }
        }
    }
    if both.is_empty() {
        return None;
    }
    let both = both.join(", ");
    Some(format!(
        "can not both modify and remove the following taint(s) in the same command: {both}"
    ))
}

/// `parseLabels` in `cmd/label/label.go`.
fn of_label(changes: &[(Name, Option<Name>)]) -> Option<String> {
    for (key, value) in changes {
        let Some(value) = value else { continue };
        if !is_label_value(value) {
            let why = label_value_fault(value);
            return Some(format!("invalid label value: \"{key}={value}\": {why}"));
        }
        if changes.contains(&(*key, None)) {
            return Some("can not both modify and remove a label in the same command".into());
        }
    }
    None
}

fn label_value_fault(value: &str) -> String {
    if value.len() > LONGEST_LABEL {
        return format!("must be no more than {LONGEST_LABEL} characters");
    }
    "a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', \
     and must start and end with an alphanumeric character (e.g. 'MyValue',  or 'my_value',  or \
     '12345', regex used for validation is '(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?')"
        .into()
}
