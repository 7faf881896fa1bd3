//! `stuckpod export`.

use std::fs;
use std::path::{Path, PathBuf};

use still::{Still, markdown};

use crate::error::{AnyError, CommandError};
use crate::render::PictureArgs;
use crate::story::{InputArgs, LoadedScript, catalogue};
use crate::timeline::Answer;

const EXAMPLE: &str = "Examples:\n  stuckpod export attach-limits docs/storage\n  \
    stuckpod export drain.yaml docs/drain";

/// Write a whole story or scenario as Markdown, with a picture for each step
#[derive(clap::Args)]
#[command(after_help = EXAMPLE, after_long_help = format!("{EXAMPLE}\n\n{}", catalogue()))]
pub struct ExportArgs {
    #[command(flatten)]
    inputs: InputArgs,
    /// The folder for NAME.md, NAME-1.svg and so on, which are replaced if they exist
    dir: PathBuf,
    #[command(flatten)]
    picture: PictureArgs,
}

/// The answer lists the files that were written.
pub fn run(args: &ExportArgs) -> Result<Answer, AnyError> {
    let LoadedScript { story, script, name, unmet } = args.inputs.load_script()?;
    if !unmet.is_empty() {
        return Ok(Answer { lines: Vec::new(), unmet });
    }
    let folder = &args.dir;
    if let Err(cause) = fs::create_dir_all(folder) {
        return Err(CommandError::CannotMakeFolder { folder: folder.clone(), cause }.into());
    }
    let page = markdown::write(&name, story.as_ref(), &script);
    let mut paths = vec![write_file(folder, &format!("{name}.md"), &page)?];
    for step in 0..script.titles.len() {
        let picture = args.picture.draw(&Still::of_step(&script, step));
        paths.push(write_file(folder, &markdown::picture_file(&name, step), &picture)?);
    }
    Ok(Answer::of(paths))
}

/// Returns the file's path, for printing.
fn write_file(folder: &Path, name: &str, text: &str) -> Result<String, CommandError> {
    let file = folder.join(name);
    match fs::write(&file, text) {
        Ok(()) => Ok(file.display().to_string()),
        Err(cause) => Err(CommandError::CannotWriteFile { file, cause }),
    }
}
