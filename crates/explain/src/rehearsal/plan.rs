//! What a button of the explain page asks to have rehearsed.

use model::cluster::{Name, OUT_OF_SERVICE};
use model::sim::Condition;
use serde::{Deserialize, Serialize};

use super::parse;
use crate::advice::Fix;
use crate::command::{Command, Names};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub title: String,
    /// The Pod that it is about, if any, as `namespace/name`.
    pub pod: Option<String>,
    pub commands: Vec<String>,
}

pub(super) fn accident<'a>(verb: &'a str, nodes: impl IntoIterator<Item = &'a str>) -> String {
    shlex::try_join([verb].into_iter().chain(nodes)).unwrap_or_default()
}

fn powers_off(line: &str, node: &str) -> bool {
    match parse(line).as_ref().map(|command| command.accident()) {
        Ok(Some((nodes, Condition::PoweredOff))) => nodes.contains(&node.into()),
        _ => false,
    }
}

impl Plan {
    pub fn drain(node: &str) -> Self {
        let names = Names { node: Some(Name::from(node)), ..Names::default() };
        Self {
            title: format!("Drain {node}"),
            pod: None,
            commands: vec![Command::DRAIN.line(&names)],
        }
    }

    /// The Nodes lose power at the same time.
    pub fn fail<'a>(place: &str, nodes: impl IntoIterator<Item = &'a str>) -> Self {
        let commands = vec![accident("power-off", nodes)];
        Self { title: format!("If {place} failed"), pod: None, commands }
    }

    /// Nobody acts, and time goes on.
    pub fn watch(pod: &str) -> Self {
        Self { title: format!("{pod}, from here on"), pod: Some(pod.into()), commands: Vec::new() }
    }

    /// With a fix after its own commands. `None` if the fix has none that the model can run.
    pub fn then(&self, fix: &Fix) -> Option<Self> {
        let mut commands = self.commands.clone();
        let lines: Vec<&str> = match &fix.trial {
            Some(trial) => trial.iter().map(String::as_str).collect(),
            None => fix.command.as_ref()?.split(" && ").collect(),
        };
        for line in lines {
            parse(line).ok()?;
            // The advice is to make sure first that the machine is off.
            if let [_, "taint", "node", node, taint] = line.split(' ').collect::<Vec<_>>()[..]
                && taint.starts_with(OUT_OF_SERVICE)
                && !taint.ends_with('-')
                && !commands.iter().any(|earlier| powers_off(earlier, node))
            {
                commands.push(format!("power-off {node}"));
            }
            // A command that gains a flag takes its own place, so that it does not fail first.
            let gains_a_flag = |earlier: &&mut String| {
                line.strip_prefix(&***earlier).is_some_and(|it| it.starts_with(" --"))
            };
            match commands.iter_mut().find(gains_a_flag) {
                Some(earlier) => *earlier = line.into(),
                None => commands.push(line.into()),
            }
        }
        let title = self.title.trim_end_matches(", from here on").trim_end_matches(", with a fix");
        Some(Self { title: format!("{title}, with a fix"), pod: self.pod.clone(), commands })
    }
}
