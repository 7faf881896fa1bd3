//! How things stand at a moment: what there is, what waits for what, and whether a clock will end it.

use std::collections::{BTreeMap, BTreeSet};

use super::objects::{count, disk};
use super::pending;
use super::prose::{Facts, capital, clip, code, gist, name, object, some, text};
use model::cluster::{Cluster, Kind, Phase, Pod, Reference, ZONE};
use model::phrases::plural;
use model::scheduler::{DEFAULT_PROFILE, Snapshot};
use model::sim::{Moment, Trace, Wait};
use report::{Stuck, held_up, waits};

/// Of waits that differ, so many are told.
const MOST_WAITS: usize = 4;
/// With more budgets than this, only one that refuses is named.
pub const MOST_BUDGETS: usize = 2;
/// The scheduler is asked again about so many Pods.
const MOST_TRIALS: usize = 20;

/// The Nodes, the workloads and the budgets.
pub fn cast(cluster: &Cluster) -> Vec<String> {
    let zones: BTreeSet<_> = cluster.nodes.iter().filter_map(|it| it.labels.get(ZONE)).collect();
    let nodes = plural(cluster.nodes.len() as u32, "Node");
    let mut sentences = vec![match zones.len() {
        0 | 1 => format!("the cluster has {nodes}."),
        zones => format!("the cluster has {nodes} in {zones} zones."),
    }];
    let mut groups: BTreeMap<Option<Reference>, Vec<&Pod>> = BTreeMap::new();
    cluster.pods.iter().for_each(|pod| groups.entry(pod.workload()).or_default().push(pod));
    if groups.len() > 3 {
        let (pods, ready) = (cluster.pods.len(), cluster.pods.iter().filter(|it| it.ready).count());
        let ready = if ready == pods { "all".into() } else { format!("{ready} of them") };
        sentences.push(format!("It has {pods} Pods, {ready} ready."));
        groups.clear();
    }
    for (owner, pods) in groups.into_iter().rev() {
        let names: Vec<_> = pods.iter().map(|pod| name(&pod.name)).collect();
        let has_disks = pods.iter().all(|pod| !cluster.volumes_of(pod).is_empty());
        let disks = match (has_disks, owner.map(|it| it.kind), pods.len()) {
            (true, _, 1) => ", with a disk",
            (true, Some(Kind::StatefulSet), _) => ", each with its own disk",
            _ => "",
        };
        sentences.push(match (owner, pods.len()) {
            (Some(owner), _) => format!("{} has {}{disks}.", object(owner), some(&names)),
            (None, 1) => format!("{} is a bare Pod{disks}.", names[0]),
            (None, _) => format!("{} are bare Pods.", some(&names)),
        });
    }
    let budgets = cluster.budgets.iter().filter(|_| cluster.budgets.len() <= MOST_BUDGETS);
    sentences.extend(budgets.map(|it| format!("{} {}.", object(it.reference()), count(it))));
    sentences
}

/// A sentence for each kind of wait. A reason that is in `heard` is not given again.
pub fn waiting(trace: &Trace, moment: Moment, heard: &str) -> Vec<String> {
    let cluster = &trace.state(moment).cluster;
    let (mut facts, mut pending, mut trials) = (Facts::default(), Facts::default(), 0);
    let mut snapshot = None;
    let mut all = waits(trace, moment);
    // A static Pod is part of its Node, and goes nowhere.
    all.retain(|stuck| {
        let pod = cluster.pods.get_in(&stuck.namespace, &stuck.name);
        let running = pod.filter(|pod| pod.phase == Phase::Running);
        running.and_then(|pod| pod.owner).is_none_or(|owner| owner.kind != Kind::Node)
    });
    all.sort_by_key(|stuck| stuck.name);
    for stuck in &all {
        let pod = cluster.pods.get_in(&stuck.namespace, &stuck.name);
        let Some(pod) = pod.filter(|pod| stuck.refusal.is_some() && pod.nominated_node.is_none())
        else {
            let is_volume = pod.is_none() && cluster.volumes.get(&stuck.name).is_some();
            let who = if is_volume {
                format!("the disk {}", disk(cluster, &stuck.name))
            } else {
                name(&stuck.name)
            };
            facts.add(moment, template(cluster, stuck, moment), who);
            continue;
        };
        trials += 1;
        // The scheduler's last word may be older than what has since been done.
        let why = (trials <= MOST_TRIALS).then(|| {
            let snapshot =
                snapshot.get_or_insert_with(|| Snapshot::new(cluster, trace.config.version));
            let decision = snapshot.schedule(&DEFAULT_PROFILE, pod);
            match decision.outcome {
                Ok(_) => "the scheduler has yet to try again".into(),
                Err(_) => pending::why(cluster, pod, &decision),
            }
        });
        let template = match why {
            Some(why) => format!("@ <is|are> Pending: {why}."),
            None => "@ <is|are> Pending too.".into(),
        };
        pending.add(moment, template, name(&pod.name));
    }
    let shorten = |sentence: String| match sentence.split_once(" is Pending: ") {
        Some((who, why)) if heard.contains(why) && heard.contains(who) => {
            format!("{who} stays Pending.")
        }
        _ => sentence,
    };
    let mut sentences: Vec<_> =
        pending.into_lines().into_iter().map(|it| shorten(it.text)).collect();
    sentences.extend(facts.into_lines().into_iter().map(|line| line.text));
    sentences.extend(tolerations(trace, moment, &all));
    sentences.extend(evictions(trace, moment));
    sentences.extend(others(trace, moment));
    sentences
}

/// The first few waits, and a count of the rest.
pub fn foremost(mut waits: Vec<String>) -> Vec<String> {
    if waits.len() > MOST_WAITS {
        let more = waits.drain(MOST_WAITS - 1..).count();
        waits.push(format!("There are {more} more waits."));
    }
    waits
}

/// The report's words for a wait, with its clock if it has one.
fn template(cluster: &Cluster, stuck: &Stuck, moment: Moment) -> String {
    let why = quoted(cluster, &stuck.why);
    let why = match why.split_once(' ') {
        Some(("is", rest)) => format!("<is|are> {}", rest.replace(" is not ready", " not ready")),
        Some(("waits", rest)) => format!("<waits|wait> {rest}"),
        Some(("has", rest)) => format!("<has|have> {rest}"),
        _ => why,
    };
    let why = why
        .replace(" that it stopped", " that <it|they> stopped")
        .replace(" and is ", " and <is|are> ");
    let clock = stuck.next(moment).map(|next| format!(" {}", capital(&quoted(cluster, &next))));
    format!("@ {why}.{}", clock.unwrap_or_default())
}

/// Plain words, with the names in them marked. A name that could be an English word is left alone.
fn quoted(cluster: &Cluster, words: &str) -> String {
    let mark = |piece: &str| {
        let word = piece.trim_end_matches([',', '.']);
        let is_drawn =
            || cluster.nodes.get(word).is_some() || cluster.pods.iter().any(|it| *it.name == *word);
        let marked = match cluster.volumes.get(word) {
            _ if word.chars().all(char::is_alphabetic) => text(word),
            Some(volume) => format!("the disk {}", disk(cluster, &volume.name)),
            None if is_drawn() => name(word),
            None => text(word),
        };
        marked + &piece[word.len()..]
    };
    words.split(' ').map(mark).collect::<Vec<_>>().join(" ")
}

/// Of Pods that run for now.
fn tolerations(trace: &Trace, moment: Moment, stuck: &[Stuck]) -> Vec<String> {
    let mut facts = Facts::default();
    for clock in trace.clocks.iter().filter(|it| it.wait == Wait::Toleration && it.runs_at(moment))
    {
        let pod = clock.about.pod.as_ref().filter(|pod| stuck.iter().all(|it| it.name != pod.name));
        if let Some((pod, deadline)) = pod.zip(clock.deadline) {
            let left = (deadline - moment.time).spoken();
            let template = format!("@ <tolerates|tolerate> the taint on # for {left} more.");
            facts.add_at(moment, template, name(&pod.name), pod.node_name);
        }
    }
    facts.into_lines().into_iter().map(|line| line.text).collect()
}

fn evictions(trace: &Trace, moment: Moment) -> Vec<String> {
    let (cluster, mut facts) = (&trace.state(moment).cluster, Facts::default());
    let refused = trace.clocks.iter().filter(|it| it.wait == Wait::Eviction && it.runs_at(moment));
    for pod in refused.filter_map(|clock| clock.about.pod.as_ref()) {
        let budget = cluster.budgets.iter().find(|it| it.selects(pod.namespace, &pod.labels));
        let template = match budget {
            Some(it) => {
                format!("[the drain](command) waits for {} to let @ go.", object(it.reference()))
            }
            None => "[the drain](command) is about to ask for @ again.".into(),
        };
        facts.add(moment, template, name(&pod.name));
    }
    let mut sentences: Vec<_> = facts.into_lines().into_iter().map(|line| line.text).collect();
    let is_running = trace.commands.iter().rfind(|command| {
        command.started.state <= moment.state
            && command.ended.is_none_or(|(at, _)| at.state > moment.state)
    });
    if let Some(command) = is_running.filter(|_| sentences.is_empty()) {
        let verb = super::title::subject_words(&command.text).first().map(|verb| text(verb));
        sentences.push(format!("[the {}](command) goes on waiting.", verb.unwrap_or_default()));
    }
    sentences
}

/// What is held up besides Pods, less what a Pod's or a drain's wait has already said.
fn others(trace: &Trace, moment: Moment) -> Vec<String> {
    let cluster = &trace.state(moment).cluster;
    let sentence = |stuck: Stuck| {
        let (kind, own) = stuck.name.split_once(' ')?;
        let reference = Reference::new(Kind::named(kind), stuck.namespace, own.into());
        let claim = cluster.claims.get_in(&stuck.namespace, own);
        let why = match (reference.kind, claim) {
            (Kind::PodDisruptionBudget, _) => return None,
            (Kind::PersistentVolumeClaim, Some(claim)) if !claim.deleting => {
                let pods = cluster.pods.within(&claim.namespace);
                let is_used = pods.iter().any(|pod| pod.spec.claims.contains(&claim.name));
                let is_early =
                    cluster.class_of(claim).is_some_and(|it| it.waits_for_first_consumer);
                (!is_used && !is_early).then(|| quoted(cluster, &stuck.why))?
            }
            _ => match stuck.why.split_once(": ") {
                Some((what, message)) => quoted(cluster, &format!("{what}: {}", gist(message))),
                None => quoted(cluster, &stuck.why),
            },
        };
        Some(format!("{} {why}.", object(reference)))
    };
    held_up(trace, moment).into_iter().filter_map(sentence).collect()
}

/// For when nothing waits.
pub fn all_well(cluster: &Cluster) -> String {
    let ready: Vec<_> = cluster.pods.iter().filter(|pod| pod.ready).collect();
    match ready[..] {
        [] => "nothing is waiting.".into(),
        [only] => format!("nothing is waiting, and {} is ready.", name(&only.name)),
        [_, _] if cluster.pods.len() == 2 => "nothing is waiting, and both Pods are ready.".into(),
        _ if cluster.pods.len() == ready.len() => {
            format!("nothing is waiting, and all {} Pods are ready.", ready.len())
        }
        _ => format!("nothing is waiting, and {} Pods are ready.", ready.len()),
    }
}

/// What kubectl printed last, for a command that did nothing else.
pub fn no_effect(output: Option<&str>) -> String {
    match output {
        Some(line) => format!("the command prints {}, but nothing moves.", code(&clip(line))),
        None => "nothing changes.".into(),
    }
}

/// For the end of a run, so that a cluster in which nothing waits is not taken for a success.
pub fn failures(trace: &Trace) -> Vec<String> {
    let mut commands = Vec::new();
    for command in trace.failed_commands(trace.end()) {
        let words = super::title::subject_words(&command.text);
        let words: Vec<_> = words.into_iter().take_while(|word| !word.contains('{')).collect();
        let command = code(&clip(&format!("kubectl {}", words.join(" "))));
        if !commands.contains(&command) {
            commands.push(command);
        }
    }
    let sentence = |(index, command)| match index {
        0 => format!("Along the way, {command} failed."),
        _ => format!("So did {command}."),
    };
    commands.into_iter().enumerate().map(sentence).collect()
}
