//! The error for all text that the engine reads.

/// Text that does not spell a position, a rule set, a play or an outcome. It says what to write instead.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(pub(crate) String);

/// The start of `text` in backticks, short enough for a message.
pub(crate) fn quoted(text: &str) -> String {
    let cut = text.char_indices().nth(40).map_or(text.len(), |(cut, _)| cut);
    // Escaping shows invisible characters. Quotes are visible already.
    let shown = text[..cut].escape_debug().to_string().replace("\\\"", "\"").replace("\\'", "'");
    format!("`{shown}{}`", if cut < text.len() { "…" } else { "" })
}
