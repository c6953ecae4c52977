//! What `prove` found, as text.

use nim_engine::display_position;

use super::board::{alternatives, in_words};
use super::{BAD, BOLD, DIM, GOOD, NOTABLE, styled, table};
use crate::analysis::proof::{Counterexample, Pattern, Proof};
use crate::stats::Bands;
use crate::text::{counted, grouped, percent, printable};

pub fn proof(proof: &Proof) -> String {
    let Proof { findings, heaps, size, play, rules, samples, .. } = proof;
    let (bot, reach) = (&printable(&proof.bot), if proof.splits { " and all that follow" } else { "" });
    let space = &format!("{} of 0..={size}{reach} in {play} {rules}", counted(*heaps, "heap"));
    let (won, lost) =
        (counted(findings.won_positions, "N position"), counted(findings.lost_positions, "P position"));
    if let Some(counterexample) = &findings.counterexample {
        return refutation(proof, counterexample, bot, space);
    }
    let variation = findings.variation.as_ref().map(|(heaps, moves)| {
        let [first, second] = moves.map(|chosen| in_words(heaps, chosen));
        format!("its answers vary: at {} it chose both\n  {first}\n  {second}", display_position(heaps))
    });
    let draw = findings
        .random_draw
        .as_ref()
        .map(|heaps| format!("it drew random numbers at {}.", display_position(heaps)));
    if let Some(doubt) = variation.or(draw) {
        return format!(
            "{}: every answer of {bot} was right, in all {won}\nof {space}. But {doubt}\n\
             It does not answer from the position alone, so this is a sample and not a proof.\n",
            styled(NOTABLE, "Not proved, not refuted"),
        );
    }
    let assumption = match samples {
        1 => "It was asked once in each.".into(),
        _ => format!(
            "Asked {samples} times\nin each N position, with another seed and last move, it gave the same answer."
        ),
    };
    format!(
        "{}: {bot} wins from every N position of {space},\nagainst any opponent. In all {won} its move leads to a P position,\n\
         by backward induction on the rules. Its moves in {lost} are legal.\n{}\n",
        styled(GOOD, "Proved"),
        styled(DIM, format!("This assumes that it answers from the position alone. {assumption}")),
    )
}

fn refutation(proof: &Proof, counterexample: &Counterexample, bot: &str, space: &str) -> String {
    let findings = &proof.findings;
    let Counterexample { heaps, played, forfeit, winning_moves, .. } = counterexample;
    let mut text = format!("{}: {bot} is not perfect on {space}.\n\n", styled(BAD, "Refuted"));
    text += &format!("Smallest counterexample: {}\n", styled(BOLD, display_position(heaps)));
    text += &match (forfeit, played) {
        (Some(forfeit), _) => {
            let advice = if played.is_none() {
                "  `check-bot` diagnoses a program. Is --protocol right?\n"
            } else {
                ""
            };
            format!("  It would forfeit ({}): {}\n{advice}", forfeit.fault.as_str(), forfeit.explained())
        }
        (None, Some(played)) => {
            format!("  It played: {}, after which the opponent wins.\n", in_words(heaps, *played))
        }
        (None, None) => String::new(),
    };
    if !winning_moves.is_empty() {
        text += &format!("  These would have won:\n{}", alternatives(heaps, winning_moves.iter().copied()));
    }
    for pattern in findings.patterns() {
        let advice = match pattern {
            Pattern::OtherConvention => "Its moves are perfect for the opposite play. Does it read `play`?",
            Pattern::MisereEndgame => "Once at most one heap is above 1, leave an odd number of 1s.",
        };
        text += &format!("\n{} it {}.\n  {advice}\n", styled(NOTABLE, "Pattern:"), pattern.name());
    }
    if findings.has_given_up() {
        return format!(
            "{text}\nThe test stopped early, after too many timeouts, crashes or bad replies.\n\
             It asked about the smallest {} of {}, so it gives no accuracy.\n",
            grouped(findings.won_positions + findings.lost_positions),
            counted(proof.space, "position")
        );
    }
    let (answers, right) = (findings.accuracy.answers, findings.accuracy.right());
    text += &format!(
        "\nAccuracy: {} ({} of {} in {}).\n",
        percent(right, answers),
        grouped(right),
        counted(answers, "answer"),
        counted(findings.won_positions, "N position")
    );
    if findings.wrong_in_lost > 0 {
        text += &format!("It would also forfeit in {}.\n", counted(findings.wrong_in_lost, "P position"));
    }
    text + "\n" + &accuracy_by_stones(&findings.by_stones)
}

fn accuracy_by_stones(bands: &Bands) -> String {
    let rows = bands.coarsened(bands.most_stones(), 20).into_iter().map(|band| {
        let (from, to, right) = (band.stones_from, band.stones_to, band.right_answers);
        let filled = (30 * right / band.answers) as usize;
        vec![
            if from == to { from.to_string() } else { format!("{from}-{to}") },
            band.answers.to_string(),
            (band.answers - right).to_string(),
            percent(right, band.answers),
            "█".repeat(filled) + &"·".repeat(30 - filled),
        ]
    });
    table([["Stones", "Answers", "Wrong", "Accuracy", ""].map(String::from).to_vec()].into_iter().chain(rows))
}
