//! Strategies by name.

use crate::{Definition, bots};

/// The strategies that a config may name.
///
/// ```
/// let registry = nim_strategy::Registry::builtin();
/// assert!(registry.get("Perfect").is_some_and(|perfect| perfect.is_deterministic()));
/// ```
#[derive(Clone, Debug)]
pub struct Registry(Vec<Definition>);

impl Registry {
    /// The built-in strategies.
    pub fn builtin() -> Registry {
        Registry(bots::definitions())
    }

    /// Adds a strategy. It replaces any of the same name, so a later built-in can never displace yours.
    pub fn add(&mut self, definition: Definition) {
        self.0.retain(|known| !known.name().eq_ignore_ascii_case(definition.name()));
        self.0.push(definition);
    }

    /// The strategy of that name, in any letter case.
    pub fn get(&self, name: &str) -> Option<&Definition> {
        self.0.iter().find(|known| known.name().eq_ignore_ascii_case(name))
    }

    /// All strategies, in the order they were added.
    pub fn iter(&self) -> impl Iterator<Item = &Definition> {
        self.0.iter()
    }
}
