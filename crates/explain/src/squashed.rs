//! Text that is searched without regard to case or white space, as a wrap can fall inside a word.

pub struct Squashed<'a> {
    text: &'a str,
    letters: String,
    /// Where in the text each letter is.
    offsets: Vec<usize>,
}

impl<'a> Squashed<'a> {
    pub fn new(text: &'a str) -> Self {
        let kept = text.char_indices().filter(|(_, c)| !c.is_whitespace());
        let (offsets, letters) = kept
            .map(|(at, c)| (at, if c.is_ascii() { c.to_ascii_lowercase() } else { '?' }))
            .unzip();
        Self { text, letters, offsets }
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    /// In lower case, with no white space.
    pub fn letters(&self) -> &str {
        &self.letters
    }

    /// Where in the text the letter at this index is.
    pub fn offset(&self, index: usize) -> usize {
        self.offsets.get(index).copied().unwrap_or(self.text.len())
    }

    /// Where in the text the first of these phrases starts. They are written as `letters` are.
    pub fn find(&self, phrases: &[impl AsRef<str>]) -> Option<usize> {
        let found = phrases.iter().map(AsRef::as_ref).filter(|p| self.letters.contains(p));
        found.filter_map(|phrase| self.letters.find(phrase)).min().map(|index| self.offset(index))
    }

    pub fn has(&self, phrases: &[impl AsRef<str>]) -> bool {
        phrases.iter().any(|phrase| self.letters.contains(phrase.as_ref()))
    }
}
