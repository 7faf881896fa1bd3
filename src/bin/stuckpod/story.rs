//! The arguments that pick a story and its settings, or the files of a scenario.

use std::path::Path;

use stories::{STORIES, Script, Settings, Story};

use crate::error::{AnyError, CommandError};
use crate::scenario;
use crate::terminal::table;

#[derive(clap::Args)]
pub struct InputArgs {
    /// A story, which --help lists, or the files of one scenario; - is standard input
    #[arg(required = true, value_name = "STORY|FILE")]
    inputs: Vec<String>,
    /// Change a story's setting; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
}

pub enum StoryOrFiles<'a> {
    Story(&'static Story, Settings),
    Files(&'a [String]),
}

/// This is a story or a scenario that is ready to be drawn.
pub struct LoadedScript {
    pub story: Option<(&'static Story, Settings)>,
    pub script: Script,
    /// The names of exported files start with this.
    pub name: String,
    /// There is a line for each `expect` that failed.
    pub unmet: Vec<String>,
}

impl InputArgs {
    pub fn resolve(&self) -> Result<StoryOrFiles<'_>, AnyError> {
        match self.inputs.as_slice() {
            // A word that is neither a story nor a path gets the error that lists the stories.
            [word] if is_story(word) || !looks_like_path(word) => {
                let story = stories::story(word)?;
                Ok(StoryOrFiles::Story(story, self.settings(story)?))
            }
            [first, second, ..] if is_story(first) => {
                Err(CommandError::ArgumentAfterStory { argument: second.clone() }.into())
            }
            _ if !self.set.is_empty() => Err(CommandError::SetWithScenario.into()),
            files => Ok(StoryOrFiles::Files(files)),
        }
    }

    fn settings(&self, story: &Story) -> Result<Settings, AnyError> {
        let mut settings = story.defaults();
        for pair in &self.set {
            let Some((name, value)) = pair.split_once('=') else {
                return Err(CommandError::BadSet { text: pair.clone() }.into());
            };
            settings.set(name, value)?;
        }
        Ok(settings)
    }

    pub fn load_script(&self) -> Result<LoadedScript, AnyError> {
        match self.resolve()? {
            StoryOrFiles::Story(story, settings) => Ok(LoadedScript {
                script: story.script(&settings),
                story: Some((story, settings)),
                name: story.id.into(),
                unmet: Vec::new(),
            }),
            StoryOrFiles::Files(paths) => {
                let narrated = scenario::read(paths)?.tell()?;
                Ok(LoadedScript {
                    script: narrated.script,
                    story: None,
                    name: first_file_stem(paths).unwrap_or("scenario").into(),
                    unmet: scenario::lines(&narrated.unmet),
                })
            }
        }
    }
}

fn is_story(word: &str) -> bool {
    stories::story(word).is_ok()
}

fn looks_like_path(word: &str) -> bool {
    word == "-" || word.contains(['.', '/', '\\']) || Path::new(word).exists()
}

fn first_file_stem(paths: &[String]) -> Option<&str> {
    let path = paths.iter().find(|path| *path != "-")?;
    Path::new(path).file_stem()?.to_str()
}

/// Returns every story with its settings and their defaults, for `--help`.
pub fn catalogue() -> String {
    let mut sections = Vec::new();
    for story in STORIES {
        let mut rows = Vec::new();
        for setting in story.settings {
            let default = format!("  {}={}", setting.name, setting.default);
            let meaning = format!("{}: {}", setting.label, setting.valid());
            rows.push(vec![default, meaning]);
        }
        sections.push(format!("{}\n{}", story.id, table(&rows).join("\n")));
    }
    format!("Stories, with their settings and defaults:\n\n{}", sections.join("\n\n"))
}
