//! Standing in for the program: it gets the signals sent to the command, and the command ends as it does.
//!
//! The two stay in one process group, so the terminal and job control treat them as one job. There are no signal
//! handlers: the signals are blocked, and one loop takes them in turn.

use crate::failure::{Failure, Result};
use libc::{c_int, pid_t, siginfo_t, sigset_t};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitCode, ExitStatus};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{io, mem, ptr};

/// What users and batch systems send, besides the real-time signals.
const FORWARDED: [c_int; 14] = {
    use libc::*;
    [
        SIGHUP, SIGINT, SIGQUIT, SIGABRT, SIGUSR1, SIGUSR2, SIGALRM, SIGTERM, SIGCONT, SIGTSTP, SIGURG,
        SIGXCPU, SIGWINCH, SIGPWR,
    ]
};

/// The signals that the command holds back, and the state to which the program must be returned.
#[derive(Clone, Copy)]
pub struct Signals {
    held: sigset_t,
    inherited_mask: sigset_t,
    inherited_sigchld: libc::sighandler_t,
}

impl Signals {
    /// Blocks the signals for good. The process must have one thread.
    pub fn hold() -> Self {
        let held =
            set_of(FORWARDED.into_iter().chain(libc::SIGRTMIN()..=libc::SIGRTMAX()).chain([libc::SIGCHLD]));
        let mut inherited_mask = set_of([]);
        // SAFETY: both sets are initialised, and no handler is installed.
        let inherited_sigchld = unsafe {
            libc::sigprocmask(libc::SIG_BLOCK, &held, &mut inherited_mask);
            // Were it ignored, the kernel would discard the program's status.
            libc::signal(libc::SIGCHLD, libc::SIG_DFL)
        };
        Self { held, inherited_mask, inherited_sigchld }
    }

    /// Waits for a signal. `None` if the wait was cut short, as by a stop.
    fn next(&self) -> Option<siginfo_t> {
        // SAFETY: zero is a valid `siginfo_t`, and the set is initialised.
        unsafe {
            let mut info = mem::zeroed();
            (libc::sigwaitinfo(&self.held, &mut info) > 0).then_some(info)
        }
    }
}

static INHERITED_SIGPIPE: AtomicUsize = AtomicUsize::new(libc::SIG_DFL);

/// Rust's runtime sets SIGPIPE before `main`, so what was inherited has to be read earlier.
#[used]
#[unsafe(link_section = ".init_array")]
static READ_SIGPIPE: extern "C" fn() = {
    extern "C" fn read() {
        // SAFETY: no handler is installed.
        INHERITED_SIGPIPE.store(unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) }, Ordering::Relaxed);
    }
    read
};

/// Lets the program inherit SIGPIPE as the command did. `Command` would reset it.
pub fn pass_on_sigpipe(command: &mut Command) {
    // SAFETY: between fork and exec the closure only makes a system call.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGPIPE, INHERITED_SIGPIPE.load(Ordering::Relaxed));
            Ok(())
        });
    }
}

/// Runs the program to its end.
pub fn run(command: &mut Command, signals: Signals) -> Result<ExitStatus> {
    let parent = std::process::id() as pid_t;
    // SAFETY: between fork and exec the closure only makes system calls.
    unsafe {
        command.pre_exec(move || {
            // SIGKILL cannot be forwarded, and must not leave the program holding the GPU.
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
            if libc::getppid() != parent {
                return Err(io::ErrorKind::Interrupted.into());
            }
            libc::signal(libc::SIGCHLD, signals.inherited_sigchld);
            libc::sigprocmask(libc::SIG_SETMASK, &signals.inherited_mask, ptr::null_mut());
            Ok(())
        });
    }
    let mut child = command.spawn().map_err(|error| Failure::launch(command.get_program(), &error))?;
    loop {
        match child.try_wait() {
            Ok(Some(status)) => return Ok(status),
            Ok(None) => signals.next().iter().for_each(|info| relay(info, child.id() as pid_t)),
            Err(error) => return Err(Failure::setup(format!("cannot wait for the program: {error}"))),
        }
    }
}

/// The program's exit code. If a signal ended it, the same one ends the command, which is how a shell knows to
/// leave its loop after Ctrl-C.
pub fn end_as(status: ExitStatus) -> ExitCode {
    let Some(signal) = status.signal() else {
        return ExitCode::from(libc::WEXITSTATUS(status.into_raw()) as u8);
    };
    // SAFETY: these only change the process's own settings.
    unsafe {
        // A core file of the command would overwrite the program's.
        libc::prctl(libc::PR_SET_DUMPABLE, 0 as libc::c_ulong);
        libc::signal(signal, libc::SIG_DFL);
    }
    receive(signal);
    // The first process of a container is immune to its own signals.
    ExitCode::from(128 + signal as u8)
}

fn relay(info: &siginfo_t, child: pid_t) {
    if is_news_to(child, info) {
        // SAFETY: the child has not been reaped, so the id is still its own.
        unsafe { libc::kill(child, info.si_signo) };
    }
    if info.si_signo == libc::SIGTSTP {
        receive(libc::SIGTSTP);
    }
}

/// False if the program has had this signal already, or has no business with it.
fn is_news_to(child: pid_t, info: &siginfo_t) -> bool {
    // SAFETY: `si_pid` is read only for a signal that a process sent, and the calls only read ids.
    unsafe {
        match info.si_signo {
            libc::SIGCHLD => false,
            // A program that signals its own group reaches the command too.
            _ if info.si_code <= libc::SI_USER => info.si_pid() != child,
            // A hang-up goes to the session's leader alone.
            libc::SIGHUP | libc::SIGCONT if libc::getsid(0) == libc::getpid() => true,
            // The terminal sends these to the whole group, which the program may have left.
            libc::SIGHUP | libc::SIGCONT | libc::SIGINT | libc::SIGQUIT | libc::SIGTSTP | libc::SIGWINCH => {
                libc::getpgid(child) != libc::getpgrp()
            }
            _ => true,
        }
    }
}

/// Lets a signal act on the command itself.
fn receive(signal: c_int) {
    let only = set_of([signal]);
    // SAFETY: the set is initialised, and no handler is installed.
    unsafe {
        libc::raise(signal);
        libc::sigprocmask(libc::SIG_UNBLOCK, &only, ptr::null_mut());
        libc::sigprocmask(libc::SIG_BLOCK, &only, ptr::null_mut());
    }
}

fn set_of(signals: impl IntoIterator<Item = c_int>) -> sigset_t {
    // SAFETY: `sigemptyset` initialises the set.
    unsafe {
        let mut set = mem::zeroed();
        libc::sigemptyset(&mut set);
        for signal in signals {
            libc::sigaddset(&mut set, signal);
        }
        set
    }
}
