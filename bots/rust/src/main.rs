//! A `runner` with one more strategy. Try: `cargo run -p nim-plugin-example -- prove --bot sampler:tries=50`

use std::process::ExitCode;

use nim_runner::engine::{Move, Outcome};
use nim_runner::strategy::{Definition, Param, Registry, Strategy, Turn};

/// Tries a few random moves, and plays the first that wins.
struct Sampler {
    tries: u32,
}

impl Strategy for Sampler {
    fn choose(&self, turn: &mut Turn<'_>) -> Move {
        for _ in 0..self.tries {
            let (candidate, mut after) = (turn.random_move(), turn.board().clone());
            if after.apply(candidate).is_ok() && after.outcome() == Outcome::P {
                return candidate;
            }
        }
        turn.random_move()
    }
}

fn main() -> ExitCode {
    let sampler =
        Definition::new("sampler", "Tries a few random moves, and plays the first that wins.", |setup| {
            Ok(Box::new(Sampler { tries: setup.param("tries")? as u32 }))
        });
    let mut registry = Registry::builtin();
    registry.add(sampler.param(Param::count("tries", 5, 0..=1_000, "how many moves to try")));
    nim_runner::main(&registry)
}
