use nim_engine::{Move, Outcome, Play};

use crate::scratch::Scratch;
use crate::{Definition, Param, Rng, Strategy, Turn};

pub(super) fn definition() -> Definition {
    let description = "Monte Carlo tree search (UCT) that backs up the wins and losses it proves.";
    Definition::new("mcts", description, |setup| {
        Ok(Box::new(Mcts {
            simulations: setup.param("simulations")? as u32,
            exploration: setup.param("exploration")? as f32,
        }))
    })
    .param(Param::count("simulations", 1_000, 1..=10_000_000, "playouts for each move"))
    .param(Param::number("exploration", 1.0, 0.0..=100.0, "UCT's constant, for wins scored 1 and losses 0"))
    .plays_linked_heaps()
}

struct Mcts {
    simulations: u32,
    exploration: f32,
}

impl Strategy for Mcts {
    fn choose(&self, turn: &mut Turn<'_>) -> Move {
        let board = turn.board();
        let root = Scratch::new(board.rules(), board.heaps());
        let mut tree = Tree {
            nodes: vec![Node::new(root.move_count(), turn.rng())],
            path: Vec::new(),
            play: board.play(),
            exploration: self.exploration,
        };
        let mut position = root.clone();
        for _ in 0..self.simulations {
            position.copy_from(&root);
            if tree.simulate(&mut position, turn.rng()).is_some() {
                break;
            }
        }
        root.nth_move(tree.nodes[0].best_move())
    }
}

/// A move that has been tried. Its results are those of the player who makes it.
struct Edge {
    visits: u32,
    wins: u32,
    /// The win rate, or infinite once the move is proved to win or lose.
    mean: f32,
    inverse_sqrt_visits: f32,
    /// 0, which is the root, until the move is tried a second time.
    child: u32,
}

struct Node {
    /// Moves are tried in order from this one, wrapping around, so that none has to be listed.
    first_move: u64,
    move_count: u64,
    visits: u32,
    proved_losses: u64,
    edges: Vec<Edge>,
}

impl Node {
    fn new(move_count: u64, rng: &mut Rng) -> Node {
        Node { first_move: rng.below(move_count), move_count, visits: 0, proved_losses: 0, edges: Vec::new() }
    }

    fn move_index(&self, edge: usize) -> u64 {
        let index = self.first_move + edge as u64;
        if index >= self.move_count { index - self.move_count } else { index }
    }

    /// The next untried move, or else the one with the highest upper confidence bound.
    fn select(&mut self, exploration: f32) -> usize {
        if (self.edges.len() as u64) < self.move_count {
            self.edges.push(Edge { visits: 0, wins: 0, mean: 0.0, inverse_sqrt_visits: 0.0, child: 0 });
            return self.edges.len() - 1;
        }
        // `libm` gives the same bits on every machine, which the platform's logarithm need not.
        let weight = exploration * libm::logf(self.visits as f32).sqrt();
        let mut best = 0;
        let mut best_bound = f32::NEG_INFINITY;
        for (index, edge) in self.edges.iter().enumerate() {
            let bound = edge.mean + weight * edge.inverse_sqrt_visits;
            best = std::hint::select_unpredictable(bound > best_bound, index, best);
            best_bound = if bound > best_bound { bound } else { best_bound };
        }
        best
    }

    /// Records a playout through `edge`, which leads to `proved` if that is known. Returns this node's
    /// own outcome once it follows.
    fn record(&mut self, edge: usize, mover_won: bool, proved: Option<Outcome>) -> Option<Outcome> {
        self.visits += 1;
        let edge = &mut self.edges[edge];
        edge.visits += 1;
        edge.wins += u32::from(mover_won);
        edge.inverse_sqrt_visits = (edge.visits as f32).sqrt().recip();
        edge.mean = match proved {
            None => edge.wins as f32 / edge.visits as f32,
            Some(Outcome::P) => f32::INFINITY,
            Some(Outcome::N) => f32::NEG_INFINITY,
        };
        match proved? {
            Outcome::P => Some(Outcome::N),
            Outcome::N => {
                self.proved_losses += 1;
                (self.proved_losses == self.move_count).then_some(Outcome::P)
            }
        }
    }

    /// A proved win, or else the most visited move that is not a proved loss.
    fn best_move(&self) -> u64 {
        let merit = |edge: &Edge| (edge.mean == f32::INFINITY, edge.mean != f32::NEG_INFINITY, edge.visits, edge.wins);
        self.move_index((0..self.edges.len()).max_by_key(|&edge| merit(&self.edges[edge])).unwrap_or(0))
    }
}

struct Tree {
    nodes: Vec<Node>,
    /// The nodes and edges of the current simulation.
    path: Vec<(usize, usize)>,
    play: Play,
    exploration: f32,
}

impl Tree {
    /// Plays one simulation from the root's `position`. Returns the root's outcome once it is proved.
    fn simulate(&mut self, position: &mut Scratch<'_>, rng: &mut Rng) -> Option<Outcome> {
        self.descend(position, rng);
        let mut proved = (position.move_count() == 0).then(|| self.play.final_outcome());
        let mut mover_wins = self.play.final_outcome() == Outcome::N;
        while position.move_count() > 0 {
            position.apply(position.random_move(rng));
            mover_wins = !mover_wins;
        }
        for (node, edge) in self.path.drain(..).rev() {
            mover_wins = !mover_wins;
            proved = self.nodes[node].record(edge, mover_wins, proved);
        }
        proved
    }

    /// Follows the tree to a move that is tried for the first time. A move that ends the game is proved
    /// then, and never selected again.
    fn descend(&mut self, position: &mut Scratch<'_>, rng: &mut Rng) {
        let mut current = 0;
        loop {
            let next_node = self.nodes.len();
            let node = &mut self.nodes[current];
            let selected = node.select(self.exploration);
            position.apply(position.nth_move(node.move_index(selected)));
            self.path.push((current, selected));
            let edge = &mut node.edges[selected];
            if edge.visits == 0 {
                return;
            }
            if edge.child == 0 {
                edge.child = next_node as u32;
            }
            current = edge.child as usize;
            if current == next_node {
                self.nodes.push(Node::new(position.move_count(), rng));
            }
        }
    }
}
