//! The engine against scenarios that were played on a real control plane (`scenarios.jsonl.gz`).

use std::collections::BTreeSet;
use std::rc::Rc;

use import::{Source, scenario};
use model::cluster::{Time, Workload};
use model::sim::{Config, Ending, Key, Scenario, Step, Trace, Wait, simulate};
use report::{Summary, commands};
use serde_json::{Value, json};
use testing::scenario::{differences, list, middle, name, recordings, state_differences};

fn file(real: &Value) -> scenario::ScenarioFile {
    let name = format!("{}/scenarios/{}.yaml", testing::recorded::FOLDER, name(real));
    let text = std::fs::read_to_string(&name).unwrap();
    scenario::read(vec![Source { name, text }]).unwrap()
}

fn for_each_recording(compare: impl Fn(&Value, &Trace) -> Vec<String>) {
    let (recordings, mut all) = (recordings(), Vec::new());
    assert_eq!(BTreeSet::from_iter(recordings.iter().map(name)).len(), 59);
    for real in &recordings {
        let found = compare(real, &file(real).play().unwrap());
        all.extend(found.iter().map(|difference| format!("{}: {difference}", name(real))));
    }
    assert!(all.is_empty(), "{}", all.join("\n"));
}

/// The attach/detach controller looks every 100 ms, so by chance it can look between a Pod and its
/// successor on the same Node. The disk then comes off and goes back on. This gives each time at
/// which that began to hold a successor up. In the model it never happens.
fn needless_detaches(real: &Value, config: &Config) -> Vec<f64> {
    let (changes, time) = (list(&real["changes"]), |it: &Value| it["t"].as_f64().unwrap());
    let around = |at: f64| changes.iter().filter(move |it| (time(it) - at).abs() < 1.5);
    let began = |off: &Value| {
        let began = time(off) - f64::from(config.detach_takes.as_seconds());
        let is_own = |it: &&Value| it["name"] == off["name"] && it["attached"].is_array();
        let earlier = changes.iter().filter(|it| time(it) < began);
        let was = &list(&real["before"]["claims"]).iter().chain(earlier).rfind(is_own)?["attached"];
        let back = time(off) + f64::from(config.attach_takes.as_seconds());
        let is_successor =
            |it: &Value| it["status"] == "ContainerCreating" && json!([it["node"]]) == *was;
        (around(began).any(|it| it["gone"] == true)
            && around(began).any(is_successor)
            && around(began).all(|it| it["status"] != "Running")
            && around(back).filter(is_own).any(|it| it["attached"] == *was))
        .then_some(began)
    };
    changes.iter().filter(|it| it["attached"] == json!([])).filter_map(began).collect()
}

/// Each needless detach, with its attach, is taken out of the times of the rests that follow it.
#[test]
fn states_and_exit_statuses_agree() {
    for_each_recording(|real, trace| {
        assert_eq!(trace.ending, Ending::Rest, "{}", name(real));
        let (config, mut real) = (trace.config, real.clone());
        let cost = f64::from((config.detach_takes + config.attach_takes).as_seconds());
        let detaches = needless_detaches(&real, &config);
        for rest in real["rests"].as_array_mut().unwrap() {
            let lost = cost * detaches.iter().filter(|at| **at < middle(rest)).count() as f64;
            for key in ["from", "to"] {
                rest[key] = json!(rest[key].as_f64().unwrap() - lost);
            }
        }
        differences(&real, trace)
    });
}

/// So the allowance above decides nothing for any scenario: each also agrees without it.
#[test]
fn every_scenario_has_a_run_that_no_needless_detach_held_up() {
    let recordings = recordings();
    let is_plain = |real: &&Value| needless_detaches(real, &file(real).scenario.config).is_empty();
    let plain: BTreeSet<_> = recordings.iter().filter(is_plain).map(name).collect();
    assert_eq!(plain, recordings.iter().map(name).collect());
}

/// Writes `*` for the part of each Pod's or volume's name that is generated.
fn plain(line: &str, stems: &BTreeSet<String>) -> String {
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '-';
    let words = line.split_inclusive(|c| !is_name(c)).map(|piece| {
        let word = piece.trim_end_matches(|c| !is_name(c));
        let stem = stems.iter().find(|stem| word.starts_with(&format!("{stem}-")));
        stem.map_or(piece.into(), |stem| format!("{stem}-*{}", &piece[word.len()..]))
    });
    words.collect()
}

fn stems(trace: &Trace) -> BTreeSet<String> {
    let clusters = trace.states.iter().map(|state| &state.cluster);
    // A StatefulSet's names are not generated, but one that is refused for its hash prints that.
    let is_refused =
        |set: &&Rc<Workload>| trace.clock(Wait::Admission, Key::Object(set.reference())).is_some();
    let workloads = clusters.flat_map(|it| {
        it.deployments
            .iter()
            .chain(&*it.daemon_sets)
            .chain(it.stateful_sets.iter().filter(is_refused))
    });
    workloads.map(|it| it.name.to_string()).chain(["pvc".into()]).collect()
}

/// kubectl evicts Pods side by side, so its lines come in no fixed order.
#[test]
fn commands_print_what_kubectl_printed() {
    for_each_recording(|real, trace| {
        let stems = stems(trace);
        let differs = |(real, own): (&Value, &report::CommandRow)| {
            let printed = list(&real["output"]).iter().filter_map(Value::as_str);
            let real: BTreeSet<_> = printed.map(|line| plain(line, &stems)).collect();
            let own: BTreeSet<_> = own.output.iter().map(|line| plain(line, &stems)).collect();
            (real != own).then(|| format!("{real:?}, but {own:?} in the model"))
        };
        list(&real["commands"]).iter().zip(&commands(trace)).filter_map(differs).collect()
    });
}

/// A real scheduler posts more, for the moment in which a new or uncordoned Node is still tainted.
#[test]
fn every_warning_of_the_model_was_really_posted() {
    for_each_recording(|real, trace| {
        let stems = stems(trace);
        let text = |event: &Value, key: &str| event[key].as_str().unwrap_or_default().to_string();
        let line = |it: &Value| {
            format!("{} {} {}", text(it, "object"), text(it, "reason"), text(it, "message"))
        };
        let posted: BTreeSet<_> =
            list(&real["events"]).iter().map(|it| plain(&line(it), &stems)).collect();
        let watched = Time::ZERO..Time::seconds(real["watched_s"].as_f64().unwrap() as i32);
        let own = trace.events.iter().filter(|it| it.warning && watched.contains(&it.at.time));
        let own =
            own.map(|it| plain(&format!("{} {} {}", it.object, it.reason, it.message), &stems));
        own.filter(|line| !posted.contains(line)).collect()
    });
}

/// Only the objects are carried over: no machine, queue, clock or controller's memory.
#[test]
fn a_run_goes_on_alike_from_its_own_objects() {
    for_each_recording(|real, trace| {
        let steps = file(real).scenario.steps;
        let lost_a_machine = |at: Time| {
            let state = trace.state(trace.at(at));
            state.machines.iter().any(|it| {
                it.condition != model::sim::Condition::Up
                    && state.cluster.nodes.get(&it.name).is_some_and(|node| node.ready)
            })
        };
        let has_command = |at: Time| {
            trace
                .commands
                .iter()
                .any(|it| it.started.time <= at && it.ended.is_none_or(|(end, _)| end.time > at))
        };
        let starts = (-1..500)
            .step_by(4)
            .map(Time::seconds)
            .filter(|at| *at <= trace.end().time.min(Time::seconds(460)));
        let differs = |at: Time| {
            let cluster = trace.state(trace.at(at)).cluster.clone();
            let mut rest = Scenario::running(trace.config, cluster, at);
            rest.steps = steps.iter().filter(|step| step.at > Some(at)).cloned().collect();
            rest.steps.push(Step { at: Some(at), actions: Vec::new() });
            let [own, whole] =
                [&simulate(&rest), trace].map(|it| json!(Summary::at(it, Time(i64::MAX))));
            state_differences(&whole, &own).into_iter().next().map(|it| format!("from {at}, {it}"))
        };
        starts
            .filter(|at| !lost_a_machine(*at) && !has_command(*at))
            .filter_map(differs)
            .take(1)
            .collect()
    });
}
