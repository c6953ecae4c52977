//! The rows of a gradebook: who gets one, and which of them the teacher should look at.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use nim_analysis::marking::Marker;
use nim_analysis::{Mark, MarkVerdict};

use crate::config::Entrant;
use crate::course::{Code, read_sheet};
use crate::external::{files_under, sha256};
use crate::sys::with_forward_slashes;
use crate::text::{listed, printable, quoted};
use nim_classroom::{Enrolment, Person, bot_names};

pub struct Class<'a> {
    pub bots: &'a [&'a Entrant],
    pub enrolment: Option<Enrolment>,
    /// The roster's column for the marks, unless they go in a new one.
    pub column: Option<usize>,
    /// Those of the roster in its order, and then any others.
    pub members: Vec<Member>,
}

pub struct Member {
    pub name: String,
    /// Its bot's index. The members of a group share one.
    pub bot: Option<usize>,
    /// Its index among the roster's rows.
    pub row: Option<usize>,
}

/// What one bot handed in.
#[derive(Default)]
pub struct Sources {
    /// The SHA-256 of each file, by name.
    files: BTreeMap<String, String>,
    code: Code,
}

impl Sources {
    pub fn of(bot: &Entrant) -> Sources {
        if let Some(work) = &bot.work {
            let paths: Vec<PathBuf> = work.files.keys().map(|file| work.folder.join(file)).collect();
            return Sources { files: work.files.clone(), code: Code::of(&paths) };
        }
        let Some(program) = bot.program() else { return Sources::default() };
        let names = match &program.submission {
            _ if program.has_own_folder() => files_under(program.folder(), Path::new("")),
            Some(submission) => Vec::from_iter(submission.path.file_name().map(PathBuf::from)),
            None => bot.fingerprints().into_keys().map(PathBuf::from).collect(),
        };
        let mut files = BTreeMap::new();
        let mut paths = Vec::new();
        for name in names {
            let path = program.folder().join(&name);
            // Opening a pipe could wait for ever.
            if path.is_file()
                && let Ok(hash) = sha256(&path)
            {
                files.insert(with_forward_slashes(&name), hash);
                paths.push(path);
            }
        }
        Sources { files, code: Code::of(&paths) }
    }
}

impl<'a> Class<'a> {
    pub fn new(bots: &'a [&'a Entrant], roster: Option<&Path>, heading: Option<&str>) -> Result<Class<'a>> {
        let Some(roster) = roster else {
            let member = |(index, bot): (usize, &&Entrant)| Member {
                name: bot.name.clone(),
                bot: Some(index),
                row: None,
            };
            return Ok(Class {
                bots,
                enrolment: None,
                column: None,
                members: bots.iter().enumerate().map(member).collect(),
            });
        };
        let people: Vec<Vec<Person>> = bots.iter().map(|bot| bot.people()).collect();
        let enrolment = Enrolment::new(read_sheet(roster)?, &people)?;
        let column = heading.map(|heading| enrolment.column_headed(heading)).transpose()?;
        let mut class = Class { bots, enrolment: None, column, members: Vec::new() };
        if enrolment.headings.is_none() && enrolment.sheet.rows.iter().any(|row| row.filled() > 1) {
            let name = &enrolment.sheet.name;
            tracing::warn!(
                "{name}: cells with no heading are left out of grades.csv; begin with a row such as `name,id`"
            );
        }

        let is_shared =
            |submission| enrolment.students.iter().filter(|other| other.submission == submission).count() > 1;
        for student in &enrolment.students {
            let id = enrolment.id_column.map_or("", |column| enrolment.sheet.rows[student.row].cell(column));
            // Bots that are named after their folders keep those names, and the absent get the like.
            let name = match student.submission.map(|index| bots[index]) {
                Some(bot) if bot.work.is_none() && !is_shared(student.submission) => &bot.name,
                None if !class.has_downloads() && !id.is_empty() => id,
                _ => &student.name,
            };
            class.members.push(Member { name: name.into(), bot: student.submission, row: Some(student.row) });
        }
        let mut strangers = Vec::new();
        for (index, label) in bot_names(&people, Some(&enrolment)).into_iter().enumerate() {
            if enrolment.students.iter().all(|student| student.submission != Some(index)) {
                let name = if bots[index].work.is_some() { label } else { bots[index].name.clone() };
                strangers.push(quoted(&name));
                class.members.push(Member { name, bot: Some(index), row: None });
            }
        }
        if !strangers.is_empty() {
            tracing::warn!("not on the roster, but marked all the same: {}", listed(strangers, "and"));
        }
        Ok(Class { enrolment: Some(enrolment), ..class })
    }

    pub fn has_downloads(&self) -> bool {
        self.bots.iter().any(|bot| bot.work.is_some())
    }

    /// A mark for each member, from the mark and the sources of each bot.
    pub fn grades(&self, marks: &[Mark], sources: &[Sources], marker: &Marker<'_>) -> Vec<Mark> {
        let grade = |member: &Member| {
            let Some(index) = member.bot else {
                return marker.without_answers(
                    &member.name,
                    MarkVerdict::Missing,
                    "no submission has this name".into(),
                );
            };
            let mut mark = marks[index].clone();
            mark.bot.clone_from(&member.name);
            mark.files.clone_from(&sources[index].files);
            if let Some(work) = &self.bots[index].work {
                mark.late = work.author.is_late;
                mark.notes = work.notes.iter().chain(&work.passed_over).cloned().collect();
            }
            let code = &sources[index].code;
            let is_a_twin = |other: &&Member| {
                other.bot.is_some_and(|other| other != index && sources[other].code.essence == code.essence)
            };
            if !code.essence.is_empty() {
                mark.same_as = self.members.iter().filter(is_a_twin).map(|twin| twin.name.clone()).collect();
            }
            mark.review = self.reasons_to_look(member, self.bots[index], &mark, code);
            mark
        };
        self.members.iter().map(grade).collect()
    }

    fn reasons_to_look(&self, member: &Member, bot: &Entrant, mark: &Mark, code: &Code) -> Vec<String> {
        // The marker has put in any near miss.
        let mut reasons = mark.review.clone();
        if let Some(first) = mark.left_out.first()
            && mark.mark < mark.out_of
        {
            reasons.push(format!("part of its code was left out ({first})"));
        }
        if let Some(work) = &bot.work {
            reasons.extend(work.notes.iter().chain(&work.refusal).cloned());
            if mark.mark < mark.out_of {
                reasons.extend(work.passed_over.clone());
            }
        }
        if mark.verdict == MarkVerdict::Broken && reasons.is_empty() {
            reasons.push("it never gave a move, so its strategy was not marked".into());
        }
        if code.imports_our_package {
            reasons.push("it imports nim_runner, which knows every answer".into());
        }
        if !mark.same_as.is_empty() {
            let twins = listed(mark.same_as.iter().map(|twin| printable(twin)), "and");
            reasons.push(format!("its code is the same as that of {twins}"));
        }
        if self.enrolment.is_some() && member.row.is_none() {
            reasons.push("it is not on the roster, so upload.csv lacks its mark".into());
        }
        reasons
    }
}
