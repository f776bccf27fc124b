//! `gpumem trim`.

use super::Answer;
use crate::failure::{Failure, Result};
use crate::page::print;
use bytesize::ByteSize;
use gpumem_neighbours::{Neighbour, NoReply, Question, Reply};
use std::process::ExitCode;
use std::time::Duration;

/// Longer than a process waits for its running kernels, so that it can say what it has kept.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Arguments {
    /// The process to ask; all of yours if left out
    pid: Option<u32>,
}

pub fn main(&Arguments { pid }: &Arguments) -> Result<ExitCode> {
    let answers = super::ask(pid, Question::Release(usize::MAX), PATIENCE)?;
    if let (Some(pid), []) = (pid, &answers[..]) {
        let message =
            format!("process {pid} is not one of yours that uses libgpumem; `gpumem ps` lists them");
        return Err(Failure { status: 1, message });
    }
    let mut text: String = answers.iter().map(describe).collect();
    let replies = answers.iter().filter_map(|(_, answer)| answer.ok());
    text += &format!("{} came back\n", size(replies.fold(0, |sum, reply| reply.bytes.saturating_add(sum))));
    print(&text)?;
    let all_answered = answers.iter().all(|(_, answer)| matches!(answer, Ok(_) | Err(NoReply::NotListening)));
    Ok(if all_answered { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn describe((neighbour, answer): &(Neighbour, Answer)) -> String {
    let outcome = match *answer {
        Ok(Reply { bytes, figures, .. }) if figures.idle == 0 => format!("gave back {}", size(bytes)),
        Ok(Reply { bytes, figures, .. }) => {
            format!("gave back {}; {} is idle but cannot go yet", size(bytes), size(figures.idle))
        }
        Err(NoReply::NotListening) => "has no helper thread: little is idle, or GPUMEM_BACKGROUND=no".into(),
        Err(NoReply::TooSlow) => "did not answer: it is stopped, hung, or behind a long kernel".into(),
        Err(NoReply::HungUp | NoReply::Nonsense) => {
            "did not answer: it has ended, or is of another version".into()
        }
    };
    format!("{} ({}), {}: {outcome}\n", neighbour.process.pid, neighbour.program, neighbour.memory)
}

fn size(bytes: usize) -> ByteSize {
    ByteSize(bytes as u64)
}
