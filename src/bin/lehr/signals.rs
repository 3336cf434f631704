//! Ctrl-C and SIGTERM ask the work to stop, so that what is finished is still printed and saved.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use std::{io, thread};

/// `timeout` sends its signal twice, to the program and to its group. No hand is as quick as this.
const SAME_PRESS: Duration = Duration::from_millis(50);

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static TERMINATED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on only a second Ctrl-C ends the program at once, with this exit code.
pub fn catch(exit_code: i32) -> io::Result<()> {
    let next_press_exits = Arc::<AtomicBool>::default();
    flag::register(SIGTERM, TERMINATED.clone())?;
    flag::register(SIGINT, INTERRUPTED.clone())?;
    flag::register_conditional_shutdown(SIGINT, exit_code, next_press_exits.clone())?;
    thread::Builder::new().spawn(move || {
        while !interrupted() {
            thread::sleep(SAME_PRESS);
        }
        thread::sleep(SAME_PRESS);
        next_press_exits.store(true, Relaxed);
    })?;
    Ok(())
}

/// Whether Ctrl-C was pressed.
pub fn interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

/// Whether SIGTERM came.
pub fn terminated() -> bool {
    TERMINATED.load(Relaxed)
}
