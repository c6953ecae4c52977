//! A strategy's parameters: what it declares, and the checked values.

use std::ops::RangeInclusive;

/// A number that a config may set for a strategy.
#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    name: &'static str,
    description: &'static str,
    default: f64,
    range: RangeInclusive<f64>,
    is_whole: bool,
}

impl Param {
    /// A parameter that takes any number in `range`.
    pub fn number(
        name: &'static str,
        default: f64,
        range: RangeInclusive<f64>,
        description: &'static str,
    ) -> Param {
        Param { name, description, default, range, is_whole: false }
    }

    /// A parameter that takes a whole number in `range`.
    pub fn count(
        name: &'static str,
        default: u32,
        range: RangeInclusive<u32>,
        description: &'static str,
    ) -> Param {
        let range = f64::from(*range.start())..=f64::from(*range.end());
        Param { name, description, default: default.into(), range, is_whole: true }
    }

    /// Its key in a config.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it does.
    pub fn description(&self) -> &'static str {
        self.description
    }

    /// Its value when none is set.
    pub fn default(&self) -> f64 {
        self.default
    }

    /// The values it takes.
    pub fn range(&self) -> RangeInclusive<f64> {
        self.range.clone()
    }
}

/// Why a value cannot be set.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ParamError {
    /// The strategy declares no parameter of that name.
    #[error("no such parameter")]
    Unknown,
    /// The value is not one that the parameter takes.
    #[error("`{}` takes a {}number from {} to {}", .0.name, if .0.is_whole { "whole " } else { "" }, .0.range.start(), .0.range.end())]
    Invalid(Param),
}

/// A value for each of a strategy's parameters. See [`Definition::defaults`](crate::Definition::defaults).
#[derive(Clone, Debug, PartialEq)]
pub struct Params(Vec<(Param, f64)>);

impl Params {
    pub(crate) fn defaults(declared: &[Param]) -> Params {
        Params(declared.iter().map(|param| (param.clone(), param.default)).collect())
    }

    /// Sets a parameter, if it exists and takes that value.
    pub fn set(&mut self, name: &str, value: f64) -> Result<(), ParamError> {
        let (param, slot) =
            self.0.iter_mut().find(|(param, _)| param.name == name).ok_or(ParamError::Unknown)?;
        if !param.range.contains(&value) || param.is_whole && value.fract() != 0.0 {
            return Err(ParamError::Invalid(param.clone()));
        }
        // Adding 0 turns -0 into 0, so that one value has one spelling.
        *slot = value + 0.0;
        Ok(())
    }

    /// The parameters with their values, as declared.
    pub fn iter(&self) -> impl Iterator<Item = (&Param, f64)> {
        self.0.iter().map(|(param, value)| (param, *value))
    }
}
