//! A command's text to a command.

use super::arguments::Arguments;
use super::edit::Edit;
use super::grammar::{self, ROLLED};
use super::refusals::refusal;
use super::selection::{Selection, is_label, parse_selector};
use super::shell::split;
use super::{Command, Patch, PatchType, SpecEdit, Verb, delete, drain};
use crate::cluster::{Effect, Kind, MIB, Name, Node, Quantity, Taint, Time};
use crate::phrases::excerpt;
use crate::sim::Condition;
use crate::sim::api_server::Cascade;

const KNOWN: &str = "The commands are kubectl drain, cordon, uncordon, taint, label, delete, scale, \
    annotate, set image, rollout restart, rollout undo and patch; and power-off, cut-off, bring-back and add-node";

/// The flags that can come before a verb, and whose value can be the next word.
const GLOBAL_FLAGS: &[&str] = &[
    "-n",
    "--namespace",
    "--context",
    "--kubeconfig",
    "--cluster",
    "--user",
    "-s",
    "--server",
    "--as",
    "--as-group",
    "--token",
    "--request-timeout",
    "-v",
    "--v",
];

pub const DEFAULT_CLASS: &str = "storageclass.kubernetes.io/is-default-class";

/// What a command's meaning depends on, besides its text.
#[derive(Clone, Copy)]
pub struct Dialect {
    /// For a command with no `-n`.
    pub namespace: Name,
    /// Without this, `kubectl patch` and `edit-spec` are refused.
    pub read_patch: Option<PatchReader>,
}

type PatchReader = fn(&str, PatchType) -> Result<Patch, String>;

/// A Node's size and place, with the defaults of a scenario file.
#[derive(Clone, Copy, Debug)]
pub struct NodeSize {
    pub zone: Name,
    pub millicores: i64,
    pub bytes: i64,
    pub pods: i64,
    pub slots: u32,
}

impl Default for NodeSize {
    fn default() -> Self {
        Self {
            zone: "zone-a".into(),
            millicores: 8000,
            bytes: 32 * 1024 * MIB,
            pods: 110,
            slots: 8,
        }
    }
}

impl NodeSize {
    pub fn node(self, name: Name) -> Node {
        let mut node = Node::new(name, &self.zone, self.millicores, self.bytes, self.pods);
        // Every kubelet reports these two, and many charts ask for them.
        node.labels.set("kubernetes.io/arch", "amd64");
        node.allocatable.0.push(("ephemeral-storage".into(), 100 * 1024 * MIB));
        node
    }
}

impl Command {
    pub fn parse(text: &str, dialect: Dialect) -> Result<Self, String> {
        let words = split(text)?;
        let (program, rest) = words.split_first().ok_or(format!("it is empty. {KNOWN}"))?;
        let verb = match &**program {
            "kubectl" => kubectl(rest, dialect)?,
            "power-off" => accident(rest, Condition::PoweredOff)?,
            "cut-off" => accident(rest, Condition::CutOff)?,
            "bring-back" => accident(rest, Condition::Up)?,
            "add-node" => add_node(rest)?,
            "edit-spec" if dialect.read_patch.is_some() => edit_spec(rest, dialect)?,
            _ => return Err(format!("{} is not a command. {KNOWN}", excerpt(program))),
        };
        Ok(Self::new(text, verb))
    }
}

fn node_names(arguments: &Arguments) -> Option<Vec<Name>> {
    let name =
        |word: &String| is_label(word).then(|| word.strip_prefix("node/").unwrap_or(word).into());
    arguments.words.iter().map(name).collect()
}

fn one_node(arguments: &Arguments) -> Result<Name, String> {
    match node_names(arguments).as_deref() {
        Some([name]) => Ok(*name),
        _ => Err("it takes the name of one Node".into()),
    }
}

fn accident(words: &[String], condition: Condition) -> Result<Verb, String> {
    let names = node_names(&Arguments::parse(words, &[])?).filter(|names| !names.is_empty());
    let names = names.ok_or("it takes the name of a Node, or of several")?;
    Ok(Verb::Accident(super::Accident::new(names, condition)))
}

fn add_node(words: &[String]) -> Result<Verb, String> {
    let arguments = Arguments::parse(words, grammar::flags_of("add-node").unwrap_or_default())?;
    let quantity = |flag| arguments.text(flag).map(Quantity::parse).transpose();
    let usual = NodeSize::default();
    let size = NodeSize {
        zone: arguments.text("zone").map_or(usual.zone, Name::from),
        millicores: quantity("cpu")?.map_or(usual.millicores, Quantity::millis),
        bytes: quantity("memory")?.map_or(usual.bytes, Quantity::units),
        slots: arguments.count("slots")?.unwrap_or(usual.slots),
        ..usual
    };
    let mut node = size.node(one_node(&arguments)?);
    for pair in arguments.text("allocatable").into_iter().flat_map(|list| list.split(',')) {
        let (resource, units) = resource_amount(pair)?;
        node.allocatable.set(resource, units);
    }
    Ok(Verb::AddNode(node, size.slots))
}

/// `cpu=500m`, in the units of `Resources`.
pub(super) fn resource_amount(text: &str) -> Result<(Name, i64), String> {
    let pair = text.split_once('=').filter(|(resource, _)| is_label(resource));
    let (resource, amount) = pair.ok_or(format!("{} is not RESOURCE=AMOUNT", excerpt(text)))?;
    Ok((resource.into(), Quantity::parse(amount)?.of(resource)))
}

fn edit_spec(words: &[String], dialect: Dialect) -> Result<Verb, String> {
    let arguments = Arguments::parse(words, &["namespace="])?;
    let (selection, changes) = with_changes(&arguments, dialect)?;
    let edits = changes.iter().map(|word| SpecEdit::parse(word)).collect::<Result<_, _>>()?;
    let kinds = [&[Kind::Pod][..], &Kind::WORKLOADS].concat();
    Ok(Verb::Edit(selection.only(&kinds)?, Edit::Spec(edits)))
}

/// Takes out the first word that is neither a flag nor the value of one.
pub(super) fn take_verb(words: &mut Vec<String>) -> String {
    let is_value = |index: usize| index > 0 && GLOBAL_FLAGS.contains(&&*words[index - 1]);
    let index = (0..words.len()).find(|index| !words[*index].starts_with('-') && !is_value(*index));
    index.map(|index| words.remove(index)).unwrap_or_default()
}

fn kubectl(words: &[String], dialect: Dialect) -> Result<Verb, String> {
    let mut words = words.to_vec();
    let mut verb = take_verb(&mut words);
    if verb == "set" || verb == "rollout" {
        verb = format!("{verb} {}", take_verb(&mut words));
    }
    let flags = grammar::KUBECTL.iter().find(|usage| usage.verb == verb).map(|it| it.flags);
    let flags = flags.filter(|_| verb != "get" && verb != "describe");
    let flags = flags.ok_or_else(|| refusal_of(&verb, dialect))?;
    let mut arguments = Arguments::parse(&words, &[flags, &["namespace="]].concat())?;
    let select =
        |arguments: &Arguments| Selection::parse(&arguments.words, arguments, dialect.namespace);
    let verb = match &*verb {
        "cordon" | "uncordon" => {
            Verb::Edit(Selection::of_nodes(&arguments)?, Edit::Cordon(verb == "cordon"))
        }
        "drain" => drain(&arguments)?,
        "delete" => Verb::Delete(select(&arguments)?, delete(&arguments)?),
        "taint" => taint(&arguments, dialect)?,
        "label" => label(&arguments, dialect)?,
        "annotate" => annotate(&arguments, dialect)?,
        "scale" => {
            let replicas = arguments.count("replicas")?.ok_or("it needs --replicas=COUNT")?;
            let edit = Edit::Scale { replicas, expected: arguments.count("current-replicas")? };
            Verb::Edit(select(&arguments)?.only(&Kind::SCALED)?, edit)
        }
        "set image" => set_image(&arguments, dialect)?,
        "rollout restart" => {
            // With a type and no name, it restarts every one.
            if matches!(&arguments.words[..], [only] if !only.contains('/'))
                && arguments.text("selector").is_none()
            {
                arguments = Arguments::parse(
                    &[&words[..], &["--all".into()]].concat(),
                    &["all", "namespace="],
                )?;
            }
            Verb::Edit(select(&arguments)?.only(ROLLED)?, Edit::Restart)
        }
        "rollout undo" => {
            let revision = arguments.count("to-revision")?.filter(|number| *number > 0);
            Verb::Edit(select(&arguments)?.only(ROLLED)?, Edit::Undo(revision))
        }
        _ => Verb::Edit(select(&arguments)?, Edit::Patch(patch(&arguments, dialect)?)),
    };
    Ok(refusal(&verb, &arguments)?.map_or(verb, Verb::Refused))
}

fn only_in_a_file(verb: &str) -> String {
    format!("kubectl {verb} works only in a scenario file, not at this prompt")
}

/// Why a verb that changes nothing in the model can't be run.
fn refusal_of(verb: &str, dialect: Dialect) -> String {
    match verb {
        "" => format!("kubectl needs a command. {KNOWN}"),
        "apply" | "create" if dialect.read_patch.is_none() => only_in_a_file(verb),
        "apply" | "create" => "it can't read files. List the objects under `apply`".into(),
        "get" | "describe" => format!("kubectl {verb} changes nothing, so only the prompt has it"),
        _ if verb.contains(' ') || grammar::is_kubectl_verb(verb) => {
            format!("{} is not modelled. {KNOWN}", excerpt(&format!("kubectl {verb}")))
        }
        _ => grammar::unknown_command(verb),
    }
}

fn drain(arguments: &Arguments) -> Result<Verb, String> {
    let options = drain::Options {
        ignores_daemon_sets: arguments.is_on("ignore-daemonsets")?,
        deletes_empty_dirs: arguments.is_on("delete-emptydir-data")?,
        force: arguments.is_on("force")?,
        evicts: !arguments.is_on("disable-eviction")?,
        grace_period: arguments.grace_period()?.map(Time::seconds),
        timeout: arguments.timeout()?,
        skips_after: arguments.count("skip-wait-for-delete-timeout")?.filter(|it| *it > 0),
        pods: parse_selector(arguments.text("pod-selector").unwrap_or_default())?,
    };
    Ok(Verb::Drain(Selection::of_nodes(arguments)?, options))
}

fn delete(arguments: &Arguments) -> Result<delete::Options, String> {
    // Without --force, kubectl asks for no less than a second.
    let grace = if arguments.is_on("now")? { Some(1) } else { arguments.grace_period()? };
    let cascade =
        arguments.value("cascade", "background, foreground or orphan", |text| match text {
            "background" | "true" => Some(Cascade::Background),
            "foreground" => Some(Cascade::Foreground),
            "orphan" | "false" => Some(Cascade::Orphan),
            _ => None,
        })?;
    Ok(delete::Options {
        force: arguments.is_on("force")?,
        grace_period: grace.map(|seconds| Time::seconds(seconds.max(1))),
        cascade: cascade.unwrap_or(Cascade::Background),
        waits: arguments.switch("wait")? != Some(false),
        timeout: arguments.timeout()?,
        ignores_missing: arguments.is_on("ignore-not-found")?,
    })
}

/// The objects, and then the changes to make to them.
fn with_changes(arguments: &Arguments, dialect: Dialect) -> Result<(Selection, &[String]), String> {
    let is_change = |word: &String| word.contains(['=', ':']) || word.ends_with('-');
    let start = arguments.words.iter().position(is_change).ok_or("it names no change to make")?;
    let (objects, changes) = arguments.words.split_at(start);
    Ok((Selection::parse(objects, arguments, dialect.namespace)?, changes))
}

/// The key, value and effect of `key=value:NoSchedule`. Only the key has to be there.
pub(super) fn taint_parts(text: &str) -> Result<(&str, &str, Option<Effect>), String> {
    let (pair, effect) = text.split_once(':').map_or((text, None), |(a, b)| (a, Some(b)));
    let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
    Ok((key, value, effect.map(Effect::parse).transpose()?))
}

fn taint(arguments: &Arguments, dialect: Dialect) -> Result<Verb, String> {
    let (selection, changes) = with_changes(arguments, dialect)?;
    let (mut add, mut remove) = (Vec::new(), Vec::new());
    for change in changes {
        let (key, value, effect) = taint_parts(change.strip_suffix('-').unwrap_or(change))?;
        match effect {
            effect if change.ends_with('-') && is_label(key) => remove.push((key.into(), effect)),
            Some(effect) if is_label(key) => add.push(Taint::new(key, value, effect)),
            _ => {
                return Err(format!(
                    "{} is not a taint such as key=value:NoSchedule",
                    excerpt(change)
                ));
            }
        }
    }
    let edit = Edit::Taint { add, remove, overwrite: arguments.is_on("overwrite")? };
    Ok(Verb::Edit(selection.only(&[Kind::Node])?, edit))
}

fn label(arguments: &Arguments, dialect: Dialect) -> Result<Verb, String> {
    let (selection, changes) = with_changes(arguments, dialect)?;
    let parse = |change: &String| match (change.split_once('='), change.strip_suffix('-')) {
        (Some((key, value)), _) if is_label(key) && (value.is_empty() || is_label(value)) => {
            Ok((key.into(), Some(value.into())))
        }
        (None, Some(key)) if is_label(key) => Ok((key.into(), None)),
        _ => Err(format!("{} is neither KEY=VALUE nor KEY-", excerpt(change))),
    };
    let changes = changes.iter().map(parse).collect::<Result<_, _>>()?;
    Ok(Verb::Edit(selection, Edit::Label { changes, overwrite: arguments.is_on("overwrite")? }))
}

/// The only annotation that the model reads.
fn annotate(arguments: &Arguments, dialect: Dialect) -> Result<Verb, String> {
    let (selection, changes) = with_changes(arguments, dialect)?;
    let is_default = match changes.concat().strip_prefix(DEFAULT_CLASS) {
        Some("=true") => true,
        Some("=false" | "-") => false,
        _ => return Err(format!("only {DEFAULT_CLASS}=true or =false is modelled")),
    };
    Ok(Verb::Edit(selection.only(&[Kind::StorageClass])?, Edit::DefaultClass(is_default)))
}

fn set_image(arguments: &Arguments, dialect: Dialect) -> Result<Verb, String> {
    let (selection, changes) = with_changes(arguments, dialect)?;
    let parse = |change: &String| {
        let pair =
            change.split_once('=').map(|(container, image)| (container.into(), image.into()));
        pair.ok_or_else(|| format!("{} is not CONTAINER=IMAGE", excerpt(change)))
    };
    let images = changes.iter().map(parse).collect::<Result<_, _>>()?;
    Ok(Verb::Edit(selection.only(&Kind::WORKLOADS)?, Edit::SetImage(images)))
}

fn patch(arguments: &Arguments, dialect: Dialect) -> Result<Patch, String> {
    let kind = arguments.value("type", "strategic, merge or json", |text| match text {
        "strategic" => Some(PatchType::Strategic),
        "merge" => Some(PatchType::Merge),
        "json" => Some(PatchType::Json),
        _ => None,
    })?;
    let read = dialect.read_patch.ok_or(only_in_a_file("patch"))?;
    read(arguments.text("patch").ok_or("it needs -p PATCH")?, kind.unwrap_or(PatchType::Strategic))
}
