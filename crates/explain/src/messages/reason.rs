//! One reason that a paste gives.

use serde::Serialize;

use crate::kinds::{About, Guide, Kind};

/// In characters. Only a paste that is no message at all gets this long.
const LONGEST_QUOTE: usize = 2000;

pub struct Reason {
    pub kind: Kind,
    pub nodes: Option<u32>,
    /// The total of the message that it is from.
    pub of: Option<u32>,
    pub text: String,
    /// A later event or the status shows that it is over.
    pub past: bool,
    /// It is only the effect of another reason in the paste.
    pub follows: bool,
    pub about: About,
}

impl Reason {
    pub fn new(kind: Kind, text: &str) -> Self {
        let mut words =
            text.split_whitespace().flat_map(|word| [" ", word]).skip(1).flat_map(str::chars);
        let mut text: String = words.by_ref().take(LONGEST_QUOTE).collect();
        text.extend(words.next().map(|_| '…'));
        let about = About::default();
        Self { kind, nodes: None, of: None, text, past: false, follows: false, about }
    }

    pub fn guide(&self) -> Guide {
        self.kind.guide(&self.about)
    }
}

/// The guide is made only as it is written, since a paste can hold many thousands of reasons.
impl serde::Serialize for Reason {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            kind: &'a str,
            nodes: Option<u32>,
            of: Option<u32>,
            text: &'a str,
            past: bool,
            #[serde(flatten)]
            guide: Guide,
        }
        let Self { kind, nodes, of, ref text, past, .. } = *self;
        Json { kind: kind.name, nodes, of, text, past, guide: self.guide() }.serialize(serializer)
    }
}
