//! A scenario's actions, done to a real cluster.

use anyhow::{Context, Result, bail, ensure};
use model::cluster::AnyObject;
use model::sim::{Action, Command};
use serde_json::json;

use super::lab::Lab;
use crate::api::{name, object};

pub fn is_volume(action: &Action) -> bool {
    matches!(action, Action::CreateVolume { .. })
}

impl Lab<'_> {
    pub async fn act(&mut self, action: &Action) -> Result<()> {
        let (api, manifests) = (self.stand_ins.api.clone(), self.manifests.clone());
        let real = |name: &str| manifests.real(name);
        match action {
            Action::AddNode { name, zone, machine } => {
                let name = real(name);
                let drivers = manifests.drivers(&name, Some(machine.max_volumes));
                self.stand_ins.boot(manifests.node(&name, zone, machine), drivers).await?
            }
            Action::Run(command) => self.run(command).await?,
            Action::RewriteCsiNode { node, count } => {
                let csi_node = object("CSINode", "", &real(node));
                for count in [None, *count] {
                    let drivers = manifests.drivers(&real(node), count);
                    api.patch(&csi_node, json!({"spec": drivers})).await?;
                }
            }
            Action::CreateVolume { name, claim, multi_attach, .. } => {
                for manifest in manifests.bound_volume(name, claim, *multi_attach) {
                    api.create(&manifest).await?;
                }
            }
            Action::Create(object) => {
                let manifest = match &**object {
                    AnyObject::Pod(pod) => {
                        manifests.pod(&pod.name, &pod.spec, pod.node_name.as_deref())
                    }
                    AnyObject::Workload(workload) => manifests.workload(workload),
                    _ => bail!("no recording creates {object:?}, so it has no manifest"),
                };
                api.create(&manifest).await?;
            }
            _ => bail!("no recording needs {action:?}, so it has no stand-in"),
        }
        Ok(())
    }

    /// Gives a story's command to real kubectl, or its accident to the stand-ins.
    async fn run(&mut self, command: &Command) -> Result<()> {
        if let Some((nodes, condition)) = command.accident() {
            for node in nodes {
                self.stand_ins.befall(&self.manifests.real(node), condition).await?;
            }
            return Ok(());
        }
        let words = shlex::split(&command.text).context("a quote is not closed")?;
        let mut words: Vec<_> = words.iter().map(|word| self.real_word(word)).collect();
        words.push(format!("--namespace={}", self.manifests.namespace()));
        if words[1] == "delete" {
            // The stand-ins can't work while we wait, and a story may delete what has gone already.
            words.extend(["--wait=false".into(), "--ignore-not-found".into()]);
        }
        let line = shlex::try_join(words.iter().map(String::as_str))?;
        let (exit, output) = self.plane.shell(&line).await?;
        ensure!(exit == Some(0), "`{line}` failed: {output}");
        Ok(())
    }

    /// Returns the real name of the model's Node or Pod. Any other word stays as it is.
    fn real_word(&self, word: &str) -> String {
        let mut states = self.trace.states.iter();
        if states.clone().any(|state| state.machine(word).is_some()) {
            return self.manifests.real(word);
        }
        let modelled = states.find_map(|state| state.cluster.pod_named(word));
        let real = modelled.and_then(|pod| self.pods_made().get(pod.uid.0 as usize - 1).copied());
        real.map_or(word, |pod| name(pod)).to_string()
    }
}
