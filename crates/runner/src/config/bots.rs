//! A bot as a config or a command line names it.

use std::collections::HashSet;
use std::path::Path;

use nim_strategy::{Definition, ParamError, Params, Registry};
use toml::Spanned;

use super::error::{Checked, Mistake, in_range, parsed};
use super::file::{BotTable, Command};
use crate::external::{self, Program};
use crate::limits::{BATCH, BOTS, NAME_CHARACTERS};
use crate::text::{is_unprintable, quoted, suggestion};

#[derive(Clone)]
pub struct Bot<'a> {
    pub name: String,
    pub expect_perfect: bool,
    pub kind: BotKind<'a>,
    /// Where it was entered, as `file:line: `, or nothing for the command line.
    pub origin: String,
}

#[derive(Clone)]
pub enum BotKind<'a> {
    Strategy(&'a Definition, Params),
    Program(Program),
}

impl<'a> Bot<'a> {
    /// A bot with the name and expectation that go with its kind.
    pub fn new(kind: BotKind<'a>) -> Bot<'a> {
        let (name, expect_perfect) = match &kind {
            BotKind::Strategy(definition, _) => {
                (definition.name().to_owned(), definition.name() == "perfect")
            }
            BotKind::Program(program) => (program.default_name(), false),
        };
        Bot { name, expect_perfect, kind, origin: String::new() }
    }

    /// A built-in bot typed as `noisy` or `mcts:simulations=500,exploration=1.4`.
    pub fn from_spec(spec: &str, registry: &'a Registry) -> Result<Bot<'a>, String> {
        let (name, settings) = spec.split_once(':').unwrap_or((spec, ""));
        let definition =
            find_strategy(name, registry).map_err(|cause| cause + "\nA program goes in --command.")?;
        let mut params = definition.defaults();
        for setting in settings.split(',').filter(|setting| !setting.trim().is_empty()) {
            let parts = setting
                .split_once('=')
                .and_then(|(key, value)| Some((key.trim(), value.trim().parse().ok()?)));
            let (key, value) = parts.ok_or_else(|| {
                format!("{} is not name=number, as in `noisy:error_rate=0.1`", quoted(setting))
            })?;
            set_param(definition, &mut params, key, value)?;
        }
        Ok(Bot::new(BotKind::Strategy(definition, params)))
    }

    pub fn program(&self) -> Option<&Program> {
        match &self.kind {
            BotKind::Program(program) => Some(program),
            BotKind::Strategy(..) => None,
        }
    }
}

fn find_strategy<'a>(name: &str, registry: &'a Registry) -> Result<&'a Definition, String> {
    let advice = || suggestion(name, registry.iter().map(Definition::name));
    registry.get(name.trim()).ok_or_else(|| format!("unknown strategy {}: {}", quoted(name), advice()))
}

fn set_param(definition: &Definition, params: &mut Params, key: &str, value: f64) -> Result<(), String> {
    params.set(key, value).map_err(|error| match error {
        ParamError::Unknown => {
            let advice = suggestion(key, params.iter().map(|(param, _)| param.name()));
            format!("`{}` has no parameter {}: {advice}", definition.name(), quoted(key))
        }
        other => other.to_string(),
    })
}

pub(super) fn resolve<'a>(
    tables: &[Spanned<BotTable>],
    folder: &Path,
    registry: &'a Registry,
) -> Checked<Vec<Bot<'a>>> {
    if let Some(extra) = tables.get(BOTS) {
        return Err(Mistake::at(extra, format!("this bot is past the limit of {BOTS} bots")));
    }
    let mut names = HashSet::new();
    let mut bots = Vec::new();
    for table in tables {
        let BotTable { name, expect_perfect, .. } = table.get_ref();
        let mut bot = Bot::new(kind(table, folder, registry)?);
        if let Some(name) = name {
            bot.name = parsed(name, checked_name)?;
        }
        bot.expect_perfect = expect_perfect.unwrap_or(bot.expect_perfect);
        if !names.insert(bot.name.clone()) {
            let message = format!("duplicate name {}: give this bot a `name` of its own", quoted(&bot.name));
            return Err(Mistake::within(name.as_ref().map_or(table.span(), Spanned::span), message));
        }
        bots.push(bot);
    }
    if bots.len() < 2 {
        let message =
            "a tournament needs at least two bots: add a `[[bot]]` with, say, strategy = \"random\"";
        return Err(Mistake::within(tables.first().map_or(0..0, Spanned::span), message));
    }
    Ok(bots)
}

fn checked_name(name: &str) -> Result<String, String> {
    if name.trim().is_empty() || name.chars().count() > NAME_CHARACTERS || name.contains(is_unprintable) {
        return Err(format!("a name has 1 to {NAME_CHARACTERS} characters, and no control characters"));
    }
    Ok(name.to_owned())
}

fn kind<'a>(spanned: &Spanned<BotTable>, folder: &Path, registry: &'a Registry) -> Checked<BotKind<'a>> {
    let table = spanned.get_ref();
    let mut settings = table.params.iter().flatten();
    match (&table.strategy, &table.command) {
        (Some(strategy), None) => {
            let valued = [&table.move_time, &table.startup_time, &table.memory]
                .into_iter()
                .flatten()
                .map(Spanned::span);
            let others =
                [table.protocol.as_ref().map(Spanned::span), table.batch.as_ref().map(Spanned::span)];
            let sandbox = table.sandbox.as_ref().map(Spanned::span);
            if let Some(span) = valued.chain(others.into_iter().flatten()).chain(sandbox).next() {
                return Err(Mistake::within(span, "this key is for a bot with a `command`: remove it"));
            }
            let definition = parsed(strategy, |name| find_strategy(name, registry))?;
            let mut params = definition.defaults();
            for (key, value) in settings {
                parsed(key, |key| set_param(definition, &mut params, key, *value.get_ref()))?;
            }
            Ok(BotKind::Strategy(definition, params))
        }
        (None, Some(command)) => match settings.next() {
            Some((key, _)) => {
                Err(Mistake::at(key, "`params` is for a `strategy`: put arguments in the `command`"))
            }
            None => program(table, command, folder).map(BotKind::Program),
        },
        (Some(_), Some(command)) => {
            Err(Mistake::at(command, "a bot has a `strategy` or a `command`: remove one"))
        }
        (None, None) => {
            Err(Mistake::at(spanned, "add strategy = \"random\" or command = \"python3 bot.py\" to this bot"))
        }
    }
}

fn program(table: &BotTable, command: &Spanned<Command>, folder: &Path) -> Checked<Program> {
    let words = match command.get_ref() {
        Command::Line(line) => external::split_command(line),
        Command::Words(words) => Ok(words.clone()),
    };
    let mut program =
        words.and_then(|words| Program::new(words, folder)).map_err(|cause| Mistake::at(command, cause))?;
    if let Some(protocol) = &table.protocol {
        program.protocol = parsed(protocol, str::parse)?;
    }
    if let Some(batch) = &table.batch {
        program.batch = in_range("batch", batch, 1..=BATCH.into())? as usize;
    }
    program.move_time = quantity(&table.move_time, external::parse_move_time)?.unwrap_or(program.move_time);
    program.startup_time =
        quantity(&table.startup_time, external::parse_time)?.unwrap_or(program.startup_time);
    program.memory = quantity(&table.memory, external::parse_memory)?;
    program.sandbox = table.sandbox.as_ref().is_some_and(|sandbox| *sandbox.get_ref());
    Ok(program)
}

/// A value with a unit. A bare number goes to `parse` too, which says which units there are.
fn quantity<T>(
    value: &Option<Spanned<toml::Value>>,
    parse: fn(&str) -> Result<T, String>,
) -> Checked<Option<T>> {
    let Some(value) = value else { return Ok(None) };
    let text = value.get_ref().as_str().map_or_else(|| value.get_ref().to_string(), str::to_owned);
    parse(&text).map(Some).map_err(|cause| Mistake::at(value, cause))
}
