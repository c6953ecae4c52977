//! What `prove` found, as text.

use nim_engine::display_position;

use super::board::{alternatives, draw};
use super::{BAD, BOLD, DIM, GOOD, NOTABLE, story, styled, table};
use crate::analysis::proof::{Counterexample, Pattern, Proof, StartResult};
use crate::stats::Bands;
use crate::text::{counted, grouped, listed, percent, printable};

pub fn proof(proof: &Proof) -> String {
    let Proof { findings, play, rules, samples, .. } = proof;
    let (bot, space) = (&printable(&proof.bot), &format!("{} in {play} {rules}", region(proof)));
    let (won, lost) =
        (counted(findings.won_positions, "N position"), counted(findings.lost_positions, "P position"));
    if let Some(counterexample) = &findings.counterexample {
        return refutation(proof, counterexample, bot, space);
    }
    if proof.sampled {
        let verdict = styled(NOTABLE, "Not proved, not refuted");
        return format!(
            "{verdict}: every answer of {bot} was right, in a sample\nof {space}.\n\n{}",
            accuracy(proof)
        );
    }
    let variation = findings.variation.as_ref().map(|(heaps, moves)| {
        let [first, second] = moves.map(|chosen| chosen.in_words(proof.layout, heaps));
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
         by backward induction on the rules. Its moves in {lost} are legal.\n{}{}\n",
        styled(GOOD, "Proved"),
        starts(proof),
        styled(DIM, format!("This assumes that it answers from the position alone. {assumption}")),
    )
}

fn region(Proof { heaps, size, starts, leaves_its_cube, .. }: &Proof) -> String {
    match &starts[..] {
        [] => format!(
            "{} of 0..={size}{}",
            counted(*heaps, "heap"),
            if *leaves_its_cube { " and all that follow" } else { "" }
        ),
        _ => format!(
            "the games from {}",
            listed(starts.iter().map(|start| display_position(&start.heaps).to_string()), "and")
        ),
    }
}

fn refutation(proof: &Proof, found: &Counterexample, bot: &str, space: &str) -> String {
    let findings = &proof.findings;
    let mut text = format!("{}: {bot} is not perfect on {space}.\n\n", styled(BAD, "Refuted"));
    let among = if proof.sampled { " in the sample" } else { "" };
    text += &format!("Smallest counterexample{among}: {}\n", styled(BOLD, display_position(&found.heaps)));
    text += &counterexample(found, false);
    if found.played.is_none() && found.forfeit.as_ref().is_some_and(|forfeit| !forfeit.is_survived) {
        text += "  `check-bot` diagnoses a program. Is --protocol right?\n";
    }
    text.extend(
        findings
            .patterns()
            .into_iter()
            .map(|found| format!("\n{} {}", styled(NOTABLE, "Pattern:"), pattern(found))),
    );
    if findings.has_given_up {
        return format!(
            "{text}\nThe test stopped early, after too many timeouts, crashes or bad replies.\n\
             It asked about the smallest {} of {}, so it gives no accuracy.\n",
            grouped(findings.positions()),
            counted(proof.listed, "position")
        );
    }
    text += &format!("\n{}", accuracy(proof));
    if let Some(held) = proof.held {
        let positions = counted(proof.positions, "N position");
        text += &format!(
            "Held against every line of replies: {} of {positions} ({}).\n",
            grouped(held),
            percent(held, proof.positions)
        );
    }
    text += &starts(proof);
    if findings.wrong_in_lost > 0 {
        text += &format!("It would also forfeit in {}.\n", counted(findings.wrong_in_lost, "P position"));
    }
    text += &format!("\n{}", accuracy_by_stones(&findings.by_stones));
    if let Some(game) = &proof.lost_game {
        text += &format!("\n{}\n{}", styled(BOLD, "A shortest game that beats it"), story::unnumbered(game));
    }
    text
}

/// What the bot did there, and what it should have done.
pub fn counterexample(found: &Counterexample, is_drawn: bool) -> String {
    let Counterexample { heaps, played, forfeit, winning_moves, .. } = found;
    let mut text = if is_drawn {
        draw(found.layout, heaps, played.filter(|_| forfeit.is_none()), 30)
    } else {
        String::new()
    };
    text += &match (forfeit, played) {
        (Some(forfeit), _) => {
            format!("  It would forfeit ({}): {}\n", forfeit.fault.as_str(), forfeit.explained())
        }
        (None, Some(played)) => {
            format!("  It played: {}, after which the opponent wins.\n", played.in_words(found.layout, heaps))
        }
        (None, None) => String::new(),
    };
    if !winning_moves.is_empty() {
        text += &format!(
            "  These would have won:\n{}",
            alternatives(found.layout, heaps, winning_moves.iter().copied())
        );
    }
    text
}

pub fn pattern(pattern: Pattern) -> String {
    let advice = match pattern {
        Pattern::OtherConvention => "Its moves are perfect for the opposite play. Does it read `play`?",
        Pattern::MisereEndgame => "Once at most one heap is above 1, leave an odd number of 1s.",
    };
    format!("it {}.\n  {advice}\n", pattern.name())
}

fn accuracy(proof: &Proof) -> String {
    let Proof { answers, right_answers: right, positions, .. } = *proof;
    let mut text = format!(
        "Accuracy: {} ({} of {} in {}).\n",
        percent(right, answers),
        grouped(right),
        counted(answers, "answer"),
        counted(positions, "N position")
    );
    if let Some((low, high)) = proof.accuracy_low.zip(proof.accuracy_high) {
        let whole = if proof.is_uniform {
            "the whole space"
        } else {
            "positions drawn this way, which is not uniform"
        };
        let (low, high) = ((1e3 * low).floor() / 10.0, (1e3 * high).ceil() / 10.0);
        text += &format!("95% interval for {whole}: {low}% to {high}%.\n");
    }
    text
}

fn starts(proof: &Proof) -> String {
    let describe = |StartResult { heaps, outcome, holds, .. }: &StartResult| {
        let verdict = if (*holds)? { "It holds" } else { "It does not hold" };
        let seat = if *outcome == "N" { "first" } else { "second" };
        Some(format!("{verdict} {}, moving {seat}.\n", display_position(heaps)))
    };
    proof.starts.iter().filter_map(describe).collect()
}

pub fn accuracy_by_stones(bands: &Bands) -> String {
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
