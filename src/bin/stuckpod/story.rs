//! The arguments that pick a story and its settings, or the files of a scenario.

use std::path::Path;

use stories::{self, STORIES, Script, Settings, Story, excerpt};

use crate::scenario;
use crate::terminal::table;

#[derive(clap::Args)]
pub struct Inputs {
    /// A story, which --help lists, or the files of one scenario; - is standard input
    #[arg(required = true, value_name = "STORY|FILE")]
    inputs: Vec<String>,
    /// Change a story's setting; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
}

pub enum Source<'a> {
    Story(&'static Story, Settings),
    Files(&'a [String]),
}

/// A story or a scenario, ready to be drawn.
pub struct Told {
    pub story: Option<(&'static Story, Settings)>,
    pub script: Script,
    /// For the files that are written of it.
    pub name: String,
    /// A line for each `expect` that failed.
    pub unmet: Vec<String>,
}

impl Inputs {
    pub fn resolve(&self) -> Result<Source<'_>, String> {
        // A word that is no story, no file and no path gets the error that lists the stories.
        let is_story = |word: &str| {
            stories::story(word).is_ok()
                || !(word == "-" || word.contains(['.', '/', '\\']) || Path::new(word).exists())
        };
        match &self.inputs[..] {
            [word] if is_story(word) => {
                let story = stories::story(word)?;
                Ok(Source::Story(story, self.settings(story)?))
            }
            [story, extra, ..] if stories::story(story).is_ok() => {
                Err(format!("A story takes no {}. A setting goes after --set.", excerpt(extra)))
            }
            _ if !self.set.is_empty() => {
                Err("--set is for a story. A scenario's settings go in its Scenario document."
                    .into())
            }
            files => Ok(Source::Files(files)),
        }
    }

    fn settings(&self, story: &Story) -> Result<Settings, String> {
        let mut settings = story.defaults();
        for pair in &self.set {
            let (name, value) = pair.split_once('=').ok_or_else(|| {
                format!("--set takes NAME=VALUE, such as kubernetes=1.31, not {}.", excerpt(pair))
            })?;
            settings.set(name, value).map_err(|error| error.to_string())?;
        }
        Ok(settings)
    }

    pub fn tell(&self) -> Result<Told, String> {
        match self.resolve()? {
            Source::Story(story, settings) => {
                let (script, name) = (story.script(&settings), story.id.into());
                Ok(Told { story: Some((story, settings)), script, name, unmet: Vec::new() })
            }
            Source::Files(paths) => {
                let told = scenario::read(paths)?.tell().map_err(|error| error.to_string())?;
                let first = paths.iter().find(|path| *path != "-");
                let name = first.and_then(|path| Path::new(path).file_stem()?.to_str());
                let (name, unmet) =
                    (name.unwrap_or("scenario").into(), scenario::lines(&told.unmet));
                Ok(Told { story: None, script: told.script, name, unmet })
            }
        }
    }
}

/// Every story with its settings and their defaults, for `--help`.
pub fn catalogue() -> String {
    let describe = |story: &&Story| {
        let rows = story.settings.iter().map(|setting| {
            let default = format!("  {}={}", setting.name, setting.default);
            vec![default, format!("{}: {}", setting.label, setting.valid())]
        });
        format!("{}\n{}", story.id, table(&rows.collect::<Vec<_>>()).join("\n"))
    };
    let stories: Vec<_> = STORIES.iter().map(describe).collect();
    format!("Stories, with their settings and defaults:\n\n{}", stories.join("\n\n"))
}
