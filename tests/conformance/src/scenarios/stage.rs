//! Does to a real cluster what a scenario file says, with real kubectl.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use import::scenario::{FileStep, ScenarioFile};
use model::cluster::{CPU, Kind, Node};
use model::sim::Action;
use serde_json::{Map, Value, json};
use tokio::process::Child;
use tokio::sync::broadcast;
use tokio::time::Instant;

use super::rests::{rests, state};
use crate::api::{Seen, object, text};
use crate::control_plane::ControlPlane;
use crate::stand_ins::{StandIns, Takes, duration};

const POD_STOP: Duration = Duration::from_secs(2);
/// Setting up goes on once nothing has changed for this long. The volume binder looks every 15 s.
const QUIET: Duration = Duration::from_secs(16);
const LONGEST_SETTLING: Duration = Duration::from_secs(30 * 60);

pub struct Stage<'a> {
    plane: &'a ControlPlane,
    file: &'a ScenarioFile,
    stand_ins: StandIns,
    batches_applied: usize,
}

impl<'a> Stage<'a> {
    pub fn new(
        plane: &'a ControlPlane,
        changes: broadcast::Receiver<Seen>,
        file: &'a ScenarioFile,
    ) -> Self {
        let config = &file.scenario.config;
        let (attach, detach) = (duration(config.attach_takes), duration(config.detach_takes));
        let takes = Takes { attach, detach, pod_stop: POD_STOP };
        let stand_ins = StandIns::new(plane.api.clone(), changes, "", takes);
        Self { plane, file, stand_ins, batches_applied: 0 }
    }

    /// Gives a recording, as `testing::scenario` describes it.
    pub async fn play(&mut self, watched: Duration) -> Result<Value> {
        self.set_up().await?;
        let (zero, before) = (Instant::now(), state(&self.stand_ins.objects));
        let mut started = Vec::new();
        for (step, modelled) in self.file.steps.iter().zip(&self.file.scenario.steps) {
            let at = modelled.at.context("every step has been given a time")?;
            self.stand_ins.run_until(zero + duration(at)).await?;
            started.extend(self.take(step, modelled.actions.first()).await?);
        }
        self.stand_ins.run_until(zero + watched).await?;
        let mut commands = Vec::new();
        for (run, mut child) in started {
            let exit = child.try_wait()?.and_then(|status| status.code());
            commands.push(json!({"run": run, "exit": exit}));
        }
        let rests = rests(&self.stand_ins.seen, zero, watched);
        let watched_s = watched.as_secs_f64();
        Ok(json!({"watched_s": watched_s, "before": before, "rests": rests, "commands": commands}))
    }

    async fn set_up(&mut self) -> Result<()> {
        for node in &self.file.nodes {
            self.boot(&node.node, node.slots).await?;
        }
        self.settle().await?;
        for batch in &self.file.setup {
            let line = self.prepare_apply(batch).await?;
            let (exit, output) = self.plane.shell(&line).await?;
            ensure!(exit == Some(0), "the real API server refused what the model took: {output}");
            self.settle().await?;
        }
        Ok(())
    }

    async fn settle(&mut self) -> Result<()> {
        let began = Instant::now();
        loop {
            // What a timer did in the last moment has yet to be seen.
            let was_busy = self.stand_ins.is_busy();
            self.stand_ins.run_until(Instant::now() + Duration::from_secs(1)).await?;
            let latest = self.stand_ins.seen.last().map_or(began, |seen| seen.at.max(began));
            if latest.elapsed() > QUIET && !was_busy && !self.stand_ins.is_busy() {
                return Ok(());
            }
            ensure!(began.elapsed() < LONGEST_SETTLING, "it never came to rest before time zero");
        }
    }

    /// Gives the step's command and its process, if it has one: a drain goes on beside later steps.
    async fn take(
        &mut self,
        step: &FileStep,
        action: Option<&Action>,
    ) -> Result<Option<(String, Child)>> {
        let Some(Action::Run(command)) = action else { return Ok(None) };
        let line = match step.run.as_deref().map(str::trim) {
            None => self.prepare_apply(&step.apply).await?,
            Some(run) if run.starts_with("kubectl") => {
                // Quoted afresh, since the file's text is not for a shell to interpret.
                let words = shlex::split(run).context("a quote is not closed")?;
                shlex::try_join(words.iter().map(String::as_str))?
            }
            Some(run) => {
                match (command.accident(), command.added_node()) {
                    (Some((nodes, condition)), _) => {
                        for node in nodes {
                            self.stand_ins.befall(node, condition).await?;
                        }
                    }
                    (_, Some((node, slots))) => self.boot(node, slots).await?,
                    _ => return Err(anyhow!("`{run}` has no stand-in")),
                }
                return Ok(None);
            }
        };
        let child = self.plane.shell_command(&line).stdout(std::process::Stdio::null()).spawn()?;
        Ok(Some((line, child)))
    }

    /// Makes the namespaces that a batch needs, and gives the line that applies its modelled kinds.
    async fn prepare_apply(&mut self, batch: &[Value]) -> Result<String> {
        let is_modelled = |it: &&Value| {
            let kind = Kind::named(text(&it["kind"]));
            let group = text(&it["apiVersion"]).split_once('/').map_or("", |(group, _)| group);
            Kind::WRITABLE.contains(&kind) && kind.group() == group
        };
        let mut items: Vec<_> = batch.iter().filter(is_modelled).cloned().collect();
        for namespace in items.iter().filter_map(|it| it["metadata"]["namespace"].as_str()) {
            self.plane.api.ensure(&object("Namespace", "", namespace)).await?;
        }
        if items.is_empty() {
            // kubectl refuses an empty list.
            items.push(
                json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "default"}}),
            );
        }
        self.batches_applied += 1;
        let name = format!("batch-{}.json", self.batches_applied);
        let list = json!({"apiVersion": "v1", "kind": "List", "items": items});
        self.plane.write(&name, &list.to_string())?;
        Ok(format!("kubectl apply -f {name}"))
    }

    async fn boot(&mut self, node: &Node, slots: u32) -> Result<()> {
        let name = node.name.as_str();
        let entry =
            |driver: &str| json!({"name": driver, "nodeID": name, "allocatable": {"count": slots}});
        let drivers: Vec<_> =
            self.file.scenario.drivers.iter().map(|driver| entry(driver)).collect();
        self.stand_ins.boot(manifest_of(node), json!({"drivers": drivers})).await
    }
}

fn manifest_of(node: &Node) -> Value {
    let labels = node.labels.0.iter().map(|(key, value)| (key.to_string(), value.as_str().into()));
    let room = node.allocatable.0.iter().map(|(resource, amount)| {
        let unit = if resource.as_str() == CPU { "m" } else { "" };
        (resource.to_string(), format!("{amount}{unit}").into())
    });
    let taints = node.taints.iter().map(|taint| {
        json!({"key": taint.key.as_str(), "value": taint.value.as_str(), "effect": format!("{:?}", taint.effect)})
    });
    let room = Map::from_iter(room);
    json!({
        "kind": "Node",
        "metadata": {"name": node.name.as_str(), "labels": Map::from_iter(labels)},
        "spec": {"unschedulable": node.unschedulable, "taints": Vec::from_iter(taints)},
        "status": {"capacity": room, "allocatable": room},
    })
}
