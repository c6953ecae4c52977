//! The built-in strategies. A new one is a file here with a `definition` function, and its name below.

macro_rules! register {
    ($($bot:ident),*) => {
        $(mod $bot;)*

        pub(crate) fn definitions() -> Vec<crate::Definition> {
            vec![$($bot::definition()),*]
        }
    };
}

register!(random, greedy, perfect, xor, noisy, mirror, minimax, mcts, qlearning);
