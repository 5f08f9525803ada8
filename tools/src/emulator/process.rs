//! An emulator child process, which is killed when this process ends.

use std::io::{
    PipeReader, Read, Write, {self},
};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{
    JoinHandle, {self},
};
use std::time::{Duration, Instant};

/// An unhandled fault loops, and would log over 100 MB in seconds.
const MAX_LOG_LENGTH: usize = 4 << 20;

/// The time that an emulator has after SIGTERM to flush the guest's files.
const STOP_TIMEOUT: Duration = Duration::from_secs(2);

/// The wait for the end of the log after an exit. A descendant may keep the pipe open.
const LOG_DRAIN_TIMEOUT: Duration = Duration::from_millis(500);

const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// Signals process group `$1` on request. End of input means that the tool was interrupted or
/// killed: the group is killed, and the temporary directory `$2` is removed.
///
/// Safe Rust can neither catch a signal nor send any but SIGKILL, and no handler outlives a SIGKILL.
const WATCHDOG_SCRIPT: &str = r#"
trap '' INT TERM HUP
while read -r request; do
    if [ "$request" = exit ]; then exit; fi
    kill -s "$request" -- "-$1"
done
kill -s KILL -- "-$1"
if [ -n "$2" ]; then sleep 1; rm -rf "$2"; fi
"#;

pub struct Process {
    child: Child,
    /// `None` on Windows, which has no process groups to signal.
    watchdog: Option<Child>,
    log: Arc<Mutex<Vec<u8>>>,
    log_reader: JoinHandle<()>,
}

impl Process {
    /// Starts `command`. If the tool dies first, it is killed and `temporary_directory` is removed.
    pub fn start(mut command: Command, temporary_directory: Option<&Path>) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        // A wrapper script and the emulator that it starts are then signalled together.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let child = command.stdout(writer.try_clone()?).stderr(writer).spawn()?;
        // The command holds the pipe's writing ends, and reading stops only once all are closed.
        drop(command);
        let log = Arc::<Mutex<Vec<u8>>>::default();
        let log_reader = thread::spawn({
            let log = Arc::clone(&log);
            move || read_log(reader, &log)
        });
        let mut process = Self { child, watchdog: None, log, log_reader };
        if cfg!(unix) {
            let mut watchdog = Command::new("/bin/sh");
            watchdog.args(["-c", WATCHDOG_SCRIPT, "sh", &process.child.id().to_string()]);
            watchdog.args(temporary_directory);
            watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            process.watchdog = Some(watchdog.spawn()?);
        }
        Ok(process)
    }

    /// Returns whether the process exits within `timeout`.
    ///
    /// A closed output pipe does not imply an exit: DOSBox on Windows closes both streams at start-up.
    pub fn wait_for_exit(&mut self, timeout: Duration) -> bool {
        wait_until(timeout, || !matches!(self.child.try_wait(), Ok(None)))
    }

    pub fn is_log_full(&self) -> bool {
        lock_log(&self.log).len() >= MAX_LOG_LENGTH
    }

    /// Ends the process if it is running, with SIGTERM and then SIGKILL.
    pub fn stop(&mut self) -> io::Result<ExitStatus> {
        if !self.wait_for_exit(Duration::ZERO) {
            if self.send_request("TERM").is_some() {
                self.wait_for_exit(STOP_TIMEOUT);
                // A wrapper script exits at once, while its emulator is still writing.
                wait_until(LOG_DRAIN_TIMEOUT, || self.log_reader.is_finished());
            }
            self.send_request("KILL");
            self.child.kill()?;
        }
        self.send_request("exit");
        self.watchdog.take().map(|mut watchdog| watchdog.wait());
        self.child.wait()
    }

    /// Returns the standard output and standard error of a process that has exited.
    pub fn take_log(&self) -> String {
        wait_until(LOG_DRAIN_TIMEOUT, || self.log_reader.is_finished());
        String::from_utf8_lossy_owned(std::mem::take(&mut lock_log(&self.log)))
    }

    fn send_request(&mut self, request: &str) -> Option<()> {
        writeln!(self.watchdog.as_mut()?.stdin.as_mut()?, "{request}").ok()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.stop();
    }
}

fn read_log(reader: PipeReader, log: &Mutex<Vec<u8>>) {
    let (mut reader, mut buffer) = (reader.take(MAX_LOG_LENGTH as u64), [0; 8192]);
    while let Ok(length @ 1..) = reader.read(&mut buffer) {
        lock_log(log).extend_from_slice(&buffer[..length]);
    }
}

fn lock_log(log: &Mutex<Vec<u8>>) -> MutexGuard<'_, Vec<u8>> {
    log.lock().expect("no thread panics while it holds the log")
}

/// Returns whether `condition` becomes true within `timeout`.
fn wait_until(timeout: Duration, mut condition: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !condition() {
        if start.elapsed() >= timeout {
            return false;
        }
        thread::sleep(POLL_INTERVAL);
    }
    true
}
