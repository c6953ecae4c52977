//! What a child does to itself between `fork` and `exec`: tie its life to ours, cap its memory, enter Landlock.

use std::io;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::process::Command;

use crate::sys::{HAS_MEMORY_CAP, Sandbox};

pub fn confine(command: &mut Command, memory: Option<u64>, sandbox: Option<&Sandbox>) -> io::Result<()> {
    let mut enter_sandbox = sandbox.map(system::sandbox).transpose()?;
    // RLIMIT_AS would stop Node and the JVM from starting, since they reserve gigabytes that they never use.
    let memory = if HAS_MEMORY_CAP { memory } else { None };
    let cap = memory.map(|bytes| bytes.min(getrlimit(Resource::Data).maximum.unwrap_or(u64::MAX)));
    let in_child = move || {
        system::die_with_parent()?;
        if cap.is_some() {
            setrlimit(Resource::Data, Rlimit { current: cap, maximum: cap })?;
        }
        enter_sandbox.as_mut().map_or(Ok(()), |enter| enter())
    };
    #[allow(unsafe_code)]
    // SAFETY: these settings can only be made after `fork`, where the child must not allocate or lock.
    // The closure makes bare system calls on values prepared above, and its errors are plain numbers.
    unsafe {
        command.pre_exec(in_child);
    }
    Ok(())
}

#[cfg(target_os = "linux")]
mod system {
    use std::error::Error;
    use std::io;

    use landlock::{
        ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset, RulesetAttr,
        RulesetCreated, RulesetCreatedAttr, Scope,
    };
    use rustix::io::Errno;
    use rustix::process::{Signal, set_parent_process_death_signal};
    use seccompiler::{
        BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
        SeccompFilter, SeccompRule, TargetArch, apply_filter,
    };

    use super::Sandbox;

    /// The first version that can stop signals, from Linux 6.12.
    const NEEDED: ABI = ABI::V6;

    pub fn die_with_parent() -> io::Result<()> {
        Ok(set_parent_process_death_signal(Some(Signal::KILL))?)
    }

    pub fn sandbox(sandbox: &Sandbox) -> io::Result<impl FnMut() -> io::Result<()> + Send + Sync + use<>> {
        let mut ruleset = Some(ruleset(sandbox).map_err(|cause| {
            io::Error::other(format!(
                "`sandbox` needs Landlock from Linux 6.12 or later, which is missing here ({cause})"
            ))
        })?);
        // seccompiler knows x86-64, AArch64 and RISC-V. Other processors go without the filter.
        let filter =
            std::env::consts::ARCH.try_into().ok().map(filter).transpose().map_err(io::Error::other)?;
        Ok(move || match ruleset.take().map(RulesetCreated::restrict_self) {
            Some(Ok(_)) if filter.as_ref().is_none_or(|filter| apply_filter(filter).is_ok()) => Ok(()),
            _ => Err(Errno::PERM.into()),
        })
    }

    /// Refuses to set another process's resource limits, which Landlock allows and which can kill that process.
    fn filter(processor: TargetArch) -> Result<BpfProgram, BackendError> {
        /// On x86-64, each system call has a second number with this bit set.
        const X32: i64 = 0x4000_0000;
        let is_set = |argument, width| SeccompCondition::new(argument, width, SeccompCmpOp::Ne, 0);
        // prlimit(process, resource, new limit, old limit), where process 0 is the caller.
        let rule =
            SeccompRule::new(vec![is_set(0, SeccompCmpArgLen::Dword)?, is_set(2, SeccompCmpArgLen::Qword)?])?;
        #[allow(clippy::useless_conversion, reason = "the number has 32 bits on some processors")]
        let calls = [0, X32].map(|bit| (i64::from(libc::SYS_prlimit64) | bit, vec![rule.clone()]));
        let refusal = SeccompAction::Errno(libc::EPERM as u32);
        SeccompFilter::new(calls.into(), SeccompAction::Allow, refusal, processor)?.try_into()
    }

    fn ruleset(Sandbox { writable, readable }: &Sandbox) -> Result<RulesetCreated, Box<dyn Error>> {
        let mut handled = AccessFs::from_write(NEEDED);
        handled.set(AccessFs::ReadFile, readable.is_some());
        let mut ruleset = Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(handled)?
            .handle_access(AccessNet::from_all(NEEDED))?
            .scope(Scope::from_all(NEEDED))?
            .create()?
            .add_rule(PathBeneath::new(PathFd::new("/dev/null")?, AccessFs::WriteFile))?;
        for folder in writable {
            // A device node made there would be a way to write anywhere.
            let rights = handled & !(AccessFs::MakeBlock | AccessFs::MakeChar);
            ruleset = ruleset.add_rule(PathBeneath::new(PathFd::new(folder)?, rights))?;
        }
        // A path that has vanished or that we cannot open needs no rule.
        for path in readable.iter().flatten().flat_map(PathFd::new) {
            ruleset = ruleset.add_rule(PathBeneath::new(path, AccessFs::ReadFile))?;
        }
        Ok(ruleset)
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::io;

    pub fn die_with_parent() -> io::Result<()> {
        Ok(())
    }

    pub fn sandbox(_sandbox: &super::Sandbox) -> io::Result<fn() -> io::Result<()>> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
