//! Ctrl-C and SIGTERM ask the work to stop, so that what is finished is still printed and saved.

use crate::console::Exit;
use std::error::Error;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::{Duration, Instant};

/// `timeout` sends its signal twice, to the program and to its group. No hand is as quick as this.
const SAME_PRESS: Duration = Duration::from_millis(50);

static INTERRUPTED: OnceLock<Instant> = OnceLock::new();
static TERMINATED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on only a second Ctrl-C ends the program at once.
pub fn catch() -> Result<(), Box<dyn Error>> {
    signal_hook::flag::register(signal_hook::consts::SIGTERM, TERMINATED.clone())?;
    Ok(ctrlc::set_handler(|| {
        if INTERRUPTED.get_or_init(Instant::now).elapsed() > SAME_PRESS {
            std::process::exit(Exit::Interrupted as i32);
        }
    })?)
}

/// The exit code of the signal that came, if one did.
pub fn received() -> Option<Exit> {
    INTERRUPTED.get().map(|_| Exit::Interrupted).or(TERMINATED.load(Relaxed).then_some(Exit::Terminated))
}
