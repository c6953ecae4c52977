//! A position as a question for a language model, and the grade of its answer.

mod answer;
mod prompt;
mod tokens;

use nim_engine::{Grade, Move, Oracle, Outcome};
pub use prompt::prompt;
use serde::Serialize;

use crate::error::Error;
use crate::story::grade_name;
use crate::text::as_typed;
use crate::text::json::serialize_optional_move;

#[derive(Clone, Debug, Serialize)]
pub struct AnswerScore {
    /// `winning`, `mistake`, `hopeless`, `illegal` or `unparsed`.
    pub grade: &'static str,
    #[serde(serialize_with = "serialize_optional_move")]
    pub r#move: Option<Move>,
    /// One sentence on why it has that grade.
    pub reason: String,
}

/// Grades the last move in `text`. Only the position can be the cause of an error.
pub fn score(oracle: &mut Oracle, heaps: &[u64], text: &str) -> Result<AnswerScore, Error> {
    let was_won = oracle.solve(heaps).map_err(Error::config)?.outcome() == Outcome::N;
    let rules = oracle.rules().clone();
    let Some(named) = answer::last_move(text, &rules, heaps) else {
        let reason = "The answer names no move.".into();
        return Ok(AnswerScore { grade: "unparsed", r#move: None, reason });
    };
    let Some(chosen) = named else {
        let reason = "No heap or amount is negative or that large.".into();
        return Ok(AnswerScore { grade: "illegal", r#move: None, reason });
    };
    let typed = as_typed(chosen);
    let mut after = heaps.to_vec();
    if let Err(cause) = rules.apply(&mut after, chosen) {
        let reason = format!("The move {typed} is illegal: {cause}.");
        return Ok(AnswerScore { grade: "illegal", r#move: Some(chosen), reason });
    }
    let (grade, effect) = match oracle.solve(&after).map_err(Error::config)?.outcome() {
        Outcome::P => (Grade::Winning, "keeps the win"),
        Outcome::N if was_won => (Grade::Mistake, "gives the win away"),
        Outcome::N => (Grade::Hopeless, "loses against best play, as every move does here"),
    };
    Ok(AnswerScore {
        grade: grade_name(grade),
        r#move: Some(chosen),
        reason: format!("The move {typed} {effect}."),
    })
}
