//! Text that is searched without regard to case or white space, as a wrap can fall inside a word.

pub struct Squashed<'a> {
    text: &'a str,
    letters: String,
    /// This has the offset in the text of each letter.
    offsets: Vec<usize>,
}

impl<'a> Squashed<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut letters = String::new();
        let mut offsets = Vec::new();
        for (offset, letter) in text.char_indices() {
            if !letter.is_whitespace() {
                // Each letter must take one byte, so that its index is its offset.
                letters.push(if letter.is_ascii() { letter.to_ascii_lowercase() } else { '?' });
                offsets.push(offset);
            }
        }
        Self { text, letters, offsets }
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    /// Returns the text in lower case, with no white space.
    pub fn letters(&self) -> &str {
        &self.letters
    }

    /// Returns the offset in the text of the letter at this index.
    pub fn offset(&self, index: usize) -> usize {
        self.offsets.get(index).copied().unwrap_or(self.text.len())
    }

    /// Returns the offset in the text of the earliest phrase. Phrases are written as `letters` are.
    pub fn find(&self, phrases: &[impl AsRef<str>]) -> Option<usize> {
        let phrases = phrases.iter().map(AsRef::as_ref);
        // Most phrases are absent, which `contains` finds out much faster than `find` does.
        let present = phrases.filter(|phrase| self.letters.contains(phrase));
        let index = present.filter_map(|phrase| self.letters.find(phrase)).min()?;
        Some(self.offset(index))
    }

    pub fn has(&self, phrases: &[impl AsRef<str>]) -> bool {
        phrases.iter().any(|phrase| self.letters.contains(phrase.as_ref()))
    }
}
