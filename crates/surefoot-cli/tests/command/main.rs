//! The built binary, as a user runs it.

mod audit;
mod demo;
mod files;
mod network;
mod plots;
mod traces;

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A rider on a deck that moves at 2 m/s. It jumps at 0.5 s, at 5 m/s against a gravity of 10.
const RIDE: &str = "format = 1
duration = 2
[[body]]
name = 'deck'
box = [4, 0.2, 4]
position = [0, -0.1, 0]
velocity = [2, 0, 0]
[[character]]
name = 'hero'
config = { gravity = 10, jump.speed = 5 }
input = [{ time = 0.5, jump = true }]
";

/// An empty folder to run the command in.
struct Folder(TempDir);

struct Answer {
    status: Option<i32>,
    out: String,
    err: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, content)| fs::write(folder.path().join(name), content).unwrap());
        Self(folder)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_surefoot"));
        command.current_dir(&self.0).args(arguments.split_whitespace());
        command
    }

    fn call(&self, arguments: &str) -> Answer {
        let output = self.command(arguments).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Answer { status: output.status.code(), out, err }
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    fn output(&self, arguments: &str) -> String {
        let answer = self.call(arguments);
        assert_eq!(answer.status, Some(0), "{}", answer.err);
        answer.out
    }

    fn trace(&self, arguments: &str) -> Vec<Value> {
        let text = self.output(&format!("run {arguments} --trace -"));
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

#[track_caller]
fn assert_has(text: &str, words: &[&str]) {
    words.iter().for_each(|word| assert!(text.contains(word), "{word:?} is not in:\n{text}"));
}
