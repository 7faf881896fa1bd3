//! Where in which file a value is. The line is looked for only when there is an error to report.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::fmt;
use std::rc::Rc;

use serde_json::Value;

use super::marks::{Spelling, line_of, spellings};
use super::parts::Part;
use crate::api::Path;
use crate::common::text_of;

const MOST_ALIKE: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    pub file: String,
    pub line: Option<u64>,
    pub cause: String,
}

impl Error {
    /// The cause, with its full stop.
    pub fn sentence(&self) -> String {
        self.cause.clone() + if self.cause.ends_with(['.', '?']) { "" } else { "." }
    }

    /// Also for text that does not parse, where the parser has put the line into its own words.
    pub fn at_line(&self) -> Option<usize> {
        let in_words = || {
            let (_, rest) = self.cause.rsplit_once(" at line ")?;
            rest.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
        };
        self.line.map(|line| line as usize).or_else(in_words)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        write!(f, "{}{line}: {}", self.file, self.sentence())
    }
}

impl std::error::Error for Error {}

#[derive(Clone)]
pub struct Place {
    file: Rc<str>,
    part: Rc<Text>,
    /// The number of the document in that part, and then keys and indexes.
    path: Vec<String>,
}

/// Of one part of a file.
#[derive(Default)]
struct Text {
    text: String,
    lines_above: usize,
    is_json: bool,
    /// Looked for only once a value is in doubt.
    spellings: OnceCell<HashMap<Vec<String>, Spelling>>,
}

impl Place {
    pub fn of(file: &str) -> Self {
        Self { file: file.into(), part: Rc::default(), path: Vec::new() }
    }

    pub fn in_part(&self, part: &Part) -> Self {
        let Part { text, lines_above, is_json, .. } = *part;
        let part = Text { text: text.into(), lines_above, is_json, spellings: OnceCell::new() };
        Self { part: Rc::new(part), ..self.clone() }
    }

    pub fn along(&self, path: &Path) -> Self {
        let mut place = self.clone();
        place.path.extend_from_slice(&path.0);
        place
    }

    /// Of a number, or a word such as `yes`. `None` for one that comes by way of an alias.
    fn spelling(&self) -> Option<&Spelling> {
        if self.part.is_json {
            return Some(&Spelling::Quoted);
        }
        self.part.spellings.get_or_init(|| spellings(&self.part.text)).get(&self.path)
    }

    pub fn is_quoted(&self) -> Option<bool> {
        self.spelling().map(|spelling| matches!(spelling, Spelling::Quoted))
    }

    /// Puts back the text that was typed, wherever the parser has made something doubtful of it.
    /// The objects that a Scenario holds are left for their own reading.
    pub fn restore_text(&self, value: &mut Value, is_doubtful: fn(&Value) -> bool) {
        self.clone().restore_within(value, is_doubtful);
    }

    fn restore_within(&mut self, value: &mut Value, is_doubtful: fn(&Value) -> bool) {
        let children: Vec<_> = match value {
            Value::Array(items) => {
                items.iter_mut().enumerate().map(|(index, it)| (index.to_string(), it)).collect()
            }
            Value::Object(map) => map.iter_mut().map(|(key, it)| (key.clone(), it)).collect(),
            scalar => {
                if is_doubtful(scalar)
                    && let Some(Spelling::Plain(typed)) = self.spelling()
                {
                    *scalar = typed.as_str().into();
                }
                return;
            }
        };
        for (key, child) in
            children.into_iter().filter(|(key, _)| key != "apply" && key != "snapshot")
        {
            self.path.push(key);
            self.restore_within(child, is_doubtful);
            self.path.pop();
        }
    }

    pub fn at(&self, key: impl ToString) -> Self {
        let mut place = self.clone();
        place.path.push(key.to_string());
        place
    }

    pub fn error(&self, cause: impl Into<String>) -> Error {
        let line = line_of(&self.part.text, &self.path);
        let line = line.map(|line| (self.part.lines_above + line) as u64);
        Error { file: self.file.to_string(), line, cause: cause.into() }
    }

    /// For a cause that quotes a value somewhere inside this one. Several may look alike, so `check`
    /// is asked about the whole without each: the one that matters changes its answer.
    pub fn error_within(
        &self,
        value: &Value,
        cause: String,
        check: impl Fn(&Value) -> Option<String>,
    ) -> Error {
        let own = cause.rsplit_once(", in the ").map_or(&*cause, |(own, _)| own);
        let bare = || own.strip_prefix("found ")?.split(',').next();
        let mut paths = Vec::new();
        if let Some(word) = own.split(['"', '`']).nth(1).or_else(bare) {
            find(value, word, &mut Vec::new(), &mut paths);
        }
        let matters = |path: &&Vec<String>| {
            let mut without = value.clone();
            without.pointer_mut(&Path(path.to_vec()).pointer()).map(Value::take);
            check(&without).is_none_or(|other| other != cause)
        };
        let path = paths.iter().take(MOST_ALIKE).find(matters).or(paths.first());
        path.into_iter().flatten().fold(self.clone(), |place, key| place.at(key)).error(cause)
    }
}

/// Adds the path of each scalar that reads as the word.
fn find(value: &Value, word: &str, path: &mut Vec<String>, found: &mut Vec<Vec<String>>) {
    let children: Vec<_> = match value {
        Value::Array(items) => {
            items.iter().enumerate().map(|(index, it)| (index.to_string(), it)).collect()
        }
        Value::Object(map) => map.iter().map(|(key, it)| (key.clone(), it)).collect(),
        _ => return found.extend(text_of(value).filter(|text| text == word).map(|_| path.clone())),
    };
    for (key, child) in children {
        path.push(key);
        find(child, word, path, found);
        path.pop();
    }
}
