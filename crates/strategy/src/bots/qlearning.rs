use nim_engine::{Move, Outcome, Rules};
use rustc_hash::FxHashMap;

use crate::scratch::{Key, Scratch};
use crate::{Definition, Param, Refusal, Rng, Setup, Strategy, Turn};

/// Each step of training looks at every move, and a table learns nothing useful about larger starts.
const MAX_STONES: u64 = 1_000;

/// Bounds the table to about 70 MB.
const MAX_ENTRIES: usize = 3_000_000;

/// Below 1, so that a near win counts for more than a distant one, which rests on more guesses.
const DISCOUNT: f32 = 0.99;

pub(super) fn definition() -> Definition {
    let description = "Tabular Q-learning, trained by seeded self-play before the first game.";
    Definition::new("qlearning", description, |setup| Ok(Box::new(QLearning::train(setup)?)))
        .param(Param::count("episodes", 20_000, 0..=1_000_000_000, "games of self-play"))
        .param(Param::number("epsilon", 0.5, 0.0..=1.0, "the chance that a training move is random"))
        .deterministic()
        .plays_linked_heaps()
}

/// A move's Q value is kept under the position it leads to, so moves that lead to the same one share it.
/// It runs from -1, a loss for the mover, to 1. An unseen move has 0.
struct QLearning {
    q: FxHashMap<Key, f32>,
}

impl QLearning {
    fn train(setup: &Setup<'_>) -> Result<QLearning, Refusal> {
        let starts = setup.starts();
        if starts.iter().any(|start| setup.rules().stones(start) > MAX_STONES) {
            return Err(Refusal::new(format!("it trains on starts of at most {MAX_STONES} stones")));
        }
        let episodes = if starts.is_empty() { 0 } else { setup.param("episodes")? as u32 };
        let epsilon = setup.param("epsilon")?;
        let mut learner = QLearning { q: FxHashMap::default() };
        let mut rng = setup.rng();
        for _ in 0..episodes {
            let start = &starts[rng.below(starts.len() as u64) as usize];
            learner.play_episode(setup, start, epsilon, &mut rng);
        }
        Ok(learner)
    }

    fn play_episode(&mut self, setup: &Setup<'_>, start: &[u64], epsilon: f64, rng: &mut Rng) {
        let mut position = Scratch::new(setup.rules(), start);
        // A position's value to its mover is the negative of its value to the player who moved there. The
        // game has no chance in it, so the learning rate is 1.
        while let Some((best, value)) = self.best_move(setup.rules(), position.heaps()) {
            self.learn(Key::of(setup.rules(), position.heaps()), -DISCOUNT * value);
            position.apply(if rng.chance(epsilon) { position.random_move(rng) } else { best });
        }
        let value = if setup.play().final_outcome() == Outcome::P { 1.0 } else { -1.0 };
        self.learn(Key::of(setup.rules(), position.heaps()), value);
    }

    fn learn(&mut self, key: Key, value: f32) {
        if self.q.len() < MAX_ENTRIES || self.q.contains_key(&key) {
            self.q.insert(key, value);
        }
    }

    /// Ties go to the lowest key, which is arbitrary and yet the same for the same position.
    fn best_move(&self, rules: &Rules, heaps: &[u64]) -> Option<(Move, f32)> {
        let key = Key::of(rules, heaps);
        let valued = rules.moves(heaps).map(|option| {
            let after = key.after(rules, heaps, option);
            (option, self.q.get(&after).map_or(0.0, |value| value + 0.0), after.0)
        });
        valued.max_by(|a, b| a.1.total_cmp(&b.1).then(b.2.cmp(&a.2))).map(|(best, value, _)| (best, value))
    }
}

impl Strategy for QLearning {
    fn choose(&self, turn: &mut Turn<'_>) -> Move {
        turn.or_stall(self.best_move(turn.board().rules(), turn.board().heaps()).map(|(best, _)| best))
    }
}
