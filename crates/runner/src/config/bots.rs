//! Checks the `[[bot]]` tables.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use nim_strategy::{Definition, Param, ParamError, Params, Registry};
use toml::{Spanned, Value};

use super::error::{Checked, ConfigError, in_range, parsed};
use super::file::{BotTable, Command};
use crate::external::{self, Fingerprints, Program};
use crate::limits::{BATCH, BOTS, NAME_CHARACTERS};
use crate::text::{is_unprintable, quoted, suggestion};

/// A bot of a config, with every key checked.
#[derive(Clone, Debug)]
pub struct Entrant {
    pub name: String,
    pub expect_perfect: bool,
    pub kind: BotKind,
    /// Where it was entered, as `file:line: `, or nothing if that was not in a file.
    pub origin: String,
}

#[derive(Clone, Debug)]
pub enum BotKind {
    /// With the folder that its paths start from.
    Strategy(Definition, Params, PathBuf),
    Program(Program),
}

impl Entrant {
    pub(super) fn new(table: &Spanned<BotTable>, folder: &Path, registry: &Registry) -> Checked<Entrant> {
        let (BotTable { name, expect_perfect, .. }, kind) = (table.get_ref(), kind(table, folder, registry)?);
        let (default_name, is_perfect) = match &kind {
            BotKind::Strategy(definition, ..) => {
                (definition.name().to_owned(), definition.name() == "perfect")
            }
            BotKind::Program(program) => (program.default_name(), false),
        };
        let name = name.as_ref().map_or(Ok(default_name), |name| parsed(name, checked_name))?;
        Ok(Entrant {
            name,
            expect_perfect: expect_perfect.unwrap_or(is_perfect),
            kind,
            origin: String::new(),
        })
    }

    pub fn program(&self) -> Option<&Program> {
        match &self.kind {
            BotKind::Program(program) => Some(program),
            BotKind::Strategy(..) => None,
        }
    }

    /// A folder, and the words of the bot's settings that may name files in it.
    fn possible_paths(&self) -> (&Path, Vec<String>) {
        match &self.kind {
            BotKind::Program(program) => (program.folder(), program.words().to_vec()),
            BotKind::Strategy(_, params, folder) => {
                (folder, params.texts().map(|(_, text)| text.into()).collect())
            }
        }
    }

    /// The files that the bot may read.
    pub fn possible_files(&self) -> Vec<PathBuf> {
        let (folder, words) = self.possible_paths();
        words.iter().map(|word| folder.join(word)).collect()
    }

    pub fn fingerprints(&self) -> Fingerprints {
        let (folder, words) = self.possible_paths();
        external::fingerprints(folder, &words)
    }
}

fn find_strategy<'a>(name: &str, registry: &'a Registry) -> Result<&'a Definition, String> {
    let advice = || suggestion(name, registry.iter().map(Definition::name));
    registry.get(name.trim()).ok_or_else(|| format!("unknown strategy {}: {}", quoted(name), advice()))
}

fn set_param(definition: &Definition, params: &mut Params, key: &str, value: &Value) -> Result<(), String> {
    let takes_text = params.texts().any(|(param, _)| param.name() == key);
    let set = match value {
        Value::String(text) => params.set_text(key, text),
        Value::Integer(number) if takes_text => params.set_text(key, number.to_string()),
        Value::Integer(number) => params.set(key, *number as f64),
        other => params.set(key, other.as_float().unwrap_or(f64::NAN)),
    };
    set.map_err(|error| match error {
        ParamError::Unknown => {
            let declared =
                params.iter().map(|(param, _)| param).chain(params.texts().map(|(param, _)| param));
            format!(
                "`{}` has no parameter {}: {}",
                definition.name(),
                quoted(key),
                suggestion(key, declared.map(Param::name))
            )
        }
        other => other.to_string(),
    })
}

pub(super) fn resolve(
    tables: &[Spanned<BotTable>],
    folder: &Path,
    registry: &Registry,
) -> Checked<Vec<Entrant>> {
    if let Some(extra) = tables.get(BOTS) {
        return Err(ConfigError::at(extra, format!("this bot is past the limit of {BOTS} bots")));
    }
    let mut names = HashSet::new();
    let mut bots = Vec::new();
    for table in tables {
        let (name, bot) = (&table.get_ref().name, Entrant::new(table, folder, registry)?);
        if !names.insert(bot.name.clone()) {
            let message = format!("duplicate name {}: give this bot a `name` of its own", quoted(&bot.name));
            return Err(ConfigError::within(name.as_ref().map_or(table.span(), Spanned::span), message));
        }
        bots.push(bot);
    }
    if bots.len() < 2 {
        let message =
            "a tournament needs at least two bots: add a `[[bot]]` with, say, strategy = \"random\"";
        return Err(ConfigError::within(tables.first().map_or(0..0, Spanned::span), message));
    }
    Ok(bots)
}

fn checked_name(name: &str) -> Result<String, String> {
    if name.trim().is_empty() || name.chars().count() > NAME_CHARACTERS || name.contains(is_unprintable) {
        return Err(format!("a name has 1 to {NAME_CHARACTERS} characters, and no control characters"));
    }
    Ok(name.to_owned())
}

fn kind(spanned: &Spanned<BotTable>, folder: &Path, registry: &Registry) -> Checked<BotKind> {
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
                return Err(ConfigError::within(span, "this key is for a bot with a `command`: remove it"));
            }
            let definition = parsed(strategy, |name| find_strategy(name, registry))?;
            let mut params = definition.defaults();
            for (key, value) in settings {
                parsed(key, |key| set_param(definition, &mut params, key, value.get_ref()))?;
            }
            Ok(BotKind::Strategy(definition.clone(), params, folder.to_owned()))
        }
        (None, Some(command)) => match settings.next() {
            Some((key, _)) => {
                Err(ConfigError::at(key, "`params` is for a `strategy`: put arguments in the `command`"))
            }
            None => program(table, command, folder).map(BotKind::Program),
        },
        (Some(_), Some(command)) => {
            Err(ConfigError::at(command, "a bot has a `strategy` or a `command`: remove one"))
        }
        (None, None) => Err(ConfigError::at(
            spanned,
            "add strategy = \"random\" or command = \"python3 bot.py\" to this bot",
        )),
    }
}

fn program(table: &BotTable, command: &Spanned<Command>, folder: &Path) -> Checked<Program> {
    let words = match command.get_ref() {
        Command::Line(line) => external::split_command(line),
        Command::Words(words) => Ok(words.clone()),
    };
    let mut program = words
        .and_then(|words| Program::new(words, folder))
        .map_err(|cause| ConfigError::at(command, cause))?;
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
fn quantity<T>(value: &Option<Spanned<Value>>, parse: fn(&str) -> Result<T, String>) -> Checked<Option<T>> {
    let Some(value) = value else { return Ok(None) };
    let text = value.get_ref().as_str().map_or_else(|| value.get_ref().to_string(), str::to_owned);
    parse(&text).map(Some).map_err(|cause| ConfigError::at(value, cause))
}
