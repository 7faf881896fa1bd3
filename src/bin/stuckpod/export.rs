use std::fs;
use std::path::PathBuf;

use still::{Still, markdown};

use crate::render::Look;
use crate::story::{Inputs, Told, catalogue};
use crate::timeline::Answer;

const EXAMPLE: &str = "Examples:\n  stuckpod export attach-limits docs/storage\n  stuckpod export drain.yaml docs/drain";

/// Write a whole story or scenario as Markdown, with a picture for each step
#[derive(clap::Args)]
#[command(after_help = EXAMPLE, after_long_help = format!("{EXAMPLE}\n\n{}", catalogue()))]
pub struct Options {
    #[command(flatten)]
    inputs: Inputs,
    /// The folder for NAME.md, NAME-1.svg and so on, which are replaced if they exist
    dir: PathBuf,
    #[command(flatten)]
    look: Look,
}

pub fn run(options: &Options) -> Result<Answer, String> {
    let Told { story, script, name, unmet } = options.inputs.tell()?;
    if !unmet.is_empty() {
        return Ok(Answer { lines: Vec::new(), unmet });
    }
    let mut files = vec![(format!("{name}.md"), markdown::write(&name, story.as_ref(), &script))];
    files.extend((0..script.titles.len()).map(|step| {
        let still = Still::of_step(&script, step);
        (markdown::picture_file(&name, step), options.look.draw(&still))
    }));

    let dir = &options.dir;
    fs::create_dir_all(dir)
        .map_err(|error| format!("can't make the folder {}: {error}", dir.display()))?;
    let write = |(name, text): (String, String)| {
        let path = dir.join(name);
        fs::write(&path, text)
            .map_err(|error| format!("can't write {}: {error}", path.display()))?;
        Ok(path.display().to_string())
    };
    Ok(Answer { lines: files.into_iter().map(write).collect::<Result<_, String>>()?, unmet })
}
