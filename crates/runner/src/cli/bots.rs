//! `runner bots`: the strategies.

use anyhow::Result;
use nim_strategy::Definition;
use serde_json::{Value, json};

use super::args::Output;
use super::{Context, Status};
use crate::view::{BOLD, console, styled};

pub fn run(context: &Context<'_>, output: &Output) -> Result<Status> {
    let strategies = context.registry.iter();
    match output.json {
        true => console::print_json(&json!({ "strategies": strategies.map(as_json).collect::<Vec<_>>() })),
        false => console::print(&strategies.map(as_text).collect::<String>()),
    }?;
    Ok(Status::Done)
}

fn as_json(definition: &Definition) -> Value {
    let defaults = definition.defaults();
    let params = defaults.iter().map(|(param, default)| {
        let (min, max) = param.range().into_inner();
        json!({ "name": param.name(), "description": param.description(), "default": default, "min": min, "max": max })
    });
    json!({
        "name": definition.name(),
        "description": definition.description(),
        "deterministic": definition.is_deterministic(),
        "params": params.collect::<Vec<_>>(),
    })
}

fn as_text(definition: &Definition) -> String {
    let mut text = format!("{}\n  {}\n", styled(BOLD, definition.name()), definition.description());
    for (param, default) in definition.defaults().iter() {
        let (min, max) = param.range().into_inner();
        text += &format!("    {} = {default} ({min} to {max}): {}\n", param.name(), param.description());
    }
    text
}
