//! One reason that a paste gives.

use model::cluster::Name;
use serde::{Serialize, Serializer};

use crate::kinds::{About, Guide, ProblemKind, Stage};

/// Only a paste that is no message at all gets this long.
const MOST_QUOTED_CHARACTERS: usize = 2000;

pub struct Reason {
    pub kind: ProblemKind,
    /// This counts the Nodes that give this reason to the scheduler.
    pub nodes: Option<u32>,
    /// This is the number of all Nodes, by the scheduler's message.
    pub of: Option<u32>,
    pub text: String,
    /// This says whether a later event or the status shows that it is over.
    pub past: bool,
    /// This says whether a later message says the same of the same object, and still holds.
    pub is_repeated: bool,
    /// This says whether it is only the effect of another reason in the paste.
    pub follows: bool,
    /// This component raised the event.
    pub source: Option<Name>,
    /// The last Normal event before this one showed that the object had passed this stage.
    pub after: Option<Stage>,
    pub about: About,
}

impl Reason {
    pub fn new(kind: ProblemKind, text: &str) -> Self {
        Self {
            kind,
            nodes: None,
            of: None,
            text: quote(text),
            past: false,
            is_repeated: false,
            follows: false,
            source: None,
            after: None,
            about: About::default(),
        }
    }

    pub fn guide(&self) -> Guide {
        self.kind.guide(&self.about)
    }

    /// Returns whether it is one item of the scheduler's list, and not a whole message.
    pub fn is_list_item(&self) -> bool {
        self.nodes.is_some() || self.of.is_some()
    }
}

/// Returns the text on one line, cut off if it is very long.
fn quote(text: &str) -> String {
    let mut quote = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = quote.char_indices().nth(MOST_QUOTED_CHARACTERS) {
        quote.truncate(end);
        quote.push('…');
    }
    quote
}

/// The guide is made only as it is written, since a paste can hold many thousands of reasons.
impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            kind: ProblemKind,
            nodes: Option<u32>,
            of: Option<u32>,
            text: &'a str,
            past: bool,
            #[serde(flatten)]
            guide: Guide,
        }
        let Self { kind, nodes, of, ref text, past, .. } = *self;
        Json { kind, nodes, of, text, past, guide: self.guide() }.serialize(serializer)
    }
}
