//! A bot of the text protocol for the end-to-end tests. Its argument is a JSON file with the steps to take at its
//! start, and those for each request.

mod steps;

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio, exit};
use std::time::Duration;

use steps::Step;

fn take(steps: &[Step], request: &str, output: &mut Option<File>) -> io::Result<()> {
    for step in steps {
        let mut print = |bytes: &[u8]| output.as_mut().map_or(Ok(()), |output| output.write_all(bytes));
        match step {
            Step::Legal(end) => {
                let heap = request.split(' ').skip(1).position(|size| size != "0").unwrap_or(0);
                print(format!("{heap} 1{end}").as_bytes())?;
            }
            Step::Print(bytes) => print(bytes)?,
            Step::Complain(bytes) => io::stderr().write_all(bytes)?,
            Step::Sleep(milliseconds) => std::thread::sleep(Duration::from_millis(*milliseconds)),
            Step::Exit(status) => exit(*status),
            Step::CloseOutput => *output = None,
            Step::Flood => loop {
                print(&[b'y'; 1_000])?;
            },
            Step::Mark(path) => writeln!(OpenOptions::new().append(true).create(true).open(path)?)?,
            Step::Hold(path) => {
                let file = OpenOptions::new().read(true).append(true).create(true).open(path)?;
                file.lock_shared()?;
                std::mem::forget(file);
            }
            Step::Spawn(steps) => {
                let script = format!("child-{}.json", std::process::id());
                fs::write(&script, serde_json::to_vec(&[steps, &Vec::new()])?)?;
                drop(Command::new(std::env::current_exe()?).arg(script).stdin(Stdio::null()).spawn()?);
            }
            Step::IfMarked(path, yes, no) => {
                take(if Path::new(path).exists() { yes } else { no }, request, output)?
            }
            Step::IfAsked(start, yes, no) => {
                take(if request.starts_with(start) { yes } else { no }, request, output)?
            }
        }
    }
    Ok(())
}

/// Standard output as a file, which unlike `Stdout` can be closed.
#[allow(unsafe_code)]
fn owned_output() -> File {
    // SAFETY: it is open, and this is called once and is the only way in which the bot prints.
    unsafe {
        #[cfg(unix)]
        return std::os::fd::FromRawFd::from_raw_fd(1);
        #[cfg(windows)]
        return std::os::windows::io::FromRawHandle::from_raw_handle(
            std::os::windows::io::AsRawHandle::as_raw_handle(&io::stdout()),
        );
    }
}

fn main() -> io::Result<()> {
    let script = fs::read(std::env::args_os().nth(1).unwrap_or_default())?;
    let ([setup, each], mut output): ([Vec<Step>; 2], _) =
        (serde_json::from_slice(&script)?, Some(owned_output()));
    take(&setup, "", &mut output)?;
    io::stdin().lines().try_for_each(|request| take(&each, &request?, &mut output))
}
