//! The sound service: the player, shared between the game and the interrupt handlers that run it.
//!
//! [`IS_BUSY`] is the player's lock, and is held with interrupts enabled. A handler that finds the
//! lock held leaves its work to the holder, or to the next timer tick.

use core::arch::naked_asm;
use core::cell::UnsafeCell;
use core::mem::MaybeUninit;
use core::sync::atomic::{Ordering, compiler_fence};

use super::dma::RingBuffer;
use crate::audio::Player;
use crate::base::Format;
use crate::dos::global::Global;
use crate::dos::{timer, video};

/// The service's stack size in bytes: the player's calls, plus the post-linker's reserve for other
/// interrupt handlers.
const STACK_LEN: usize = 512 + 1088;

pub static IS_BUSY: Global<bool> = Global::new(false);
/// Set when the card has finished a block.
pub static IS_BLOCK_PENDING: Global<bool> = Global::new(false);
/// Set once both the card's interrupt and its DMA have been seen to work.
pub static HAS_FILLED: Global<bool> = Global::new(false);
static IS_INSTALLED: Global<bool> = Global::new(false);
static NEEDS_TICKS: Global<bool> = Global::new(false);
static LAST_TICK: Global<u32> = Global::new(0);

struct State {
    player: Player,
    ring: Option<RingBuffer>,
}

/// Static storage that only the holder of [`IS_BUSY`] may access.
#[repr(align(4))]
struct Guarded<T>(UnsafeCell<MaybeUninit<T>>);

// SAFETY: only the holder of `IS_BUSY` accesses the value.
unsafe impl<T> Sync for Guarded<T> {}

static STATE: Guarded<State> = Guarded(UnsafeCell::new(MaybeUninit::uninit()));
/// The service's stack. The post-linker finds this symbol, and places it where stack checks pass.
#[unsafe(export_name = "treize_handler_stack")]
static STACK: Guarded<[u8; STACK_LEN]> = Guarded(UnsafeCell::new(MaybeUninit::uninit()));

fn get_state_pointer() -> *mut State {
    STATE.0.get().cast()
}

/// Makes `player` the player that the interrupt handlers run.
#[inline(always)]
pub fn install(player: Player) {
    // SAFETY: nothing reads the state until `IS_INSTALLED` is set.
    unsafe { get_state_pointer().write(State { player, ring: None }) };
    compiler_fence(Ordering::SeqCst);
    IS_INSTALLED.set(true);
    with_state(|_| {});
}

/// Drops the installed player and its ring buffer, if any.
pub fn uninstall() {
    // A panic message is formatted after the devices are released, so its code can own a second
    // `Audio`.
    if !IS_INSTALLED.replace(false) {
        return;
    }
    NEEDS_TICKS.set(false);
    compiler_fence(Ordering::SeqCst);
    // SAFETY: the state was initialised, and nothing else uses it now.
    unsafe { get_state_pointer().drop_in_place() };
}

/// Makes the player fill `ring` with samples in `format` at each of the card's interrupts.
pub fn connect(ring: RingBuffer, format: Format) -> Option<()> {
    HAS_FILLED.set(false);
    with_state(|state| {
        state.ring = Some(ring);
        state.player.set_dac(Some(format)).ok()
    })?
}

/// Frees the ring buffer, and stops the player's digital output.
pub fn disconnect() {
    with_state(|state| {
        state.ring = None;
        let _ = state.player.set_dac(None);
    });
}

/// Calls `access` with the player, or returns `None` if none is installed. Not re-entrant.
#[inline(always)]
pub fn with_player<R>(access: impl FnOnce(&mut Player) -> R) -> Option<R> {
    with_state(|state| access(&mut state.player))
}

#[inline(always)]
fn with_state<R>(access: impl FnOnce(&mut State) -> R) -> Option<R> {
    IS_INSTALLED.get().then(|| {
        IS_BUSY.set(true);
        compiler_fence(Ordering::SeqCst);
        // SAFETY: the state is initialised, and `IS_BUSY` excludes the handlers.
        let result = access(unsafe { &mut *get_state_pointer() });
        run_pending_work();
        IS_BUSY.set(false);
        result
    })
}

/// Mixes the pending blocks, and advances the player's ticks. The caller holds [`IS_BUSY`].
#[inline(never)]
extern "C" fn run_pending_work() {
    let is_block_pending = IS_BLOCK_PENDING.replace(false);
    if !IS_INSTALLED.get() {
        return;
    }
    // SAFETY: the state is initialised, and the caller holds `IS_BUSY`.
    let State { player, ring } = unsafe { &mut *get_state_pointer() };
    if is_block_pending && ring.as_mut().is_some_and(|ring| ring.fill(player)) {
        HAS_FILLED.set(true);
    }
    let now = timer::read_ticks();
    let ticks = now.wrapping_sub(LAST_TICK.replace(now));
    if NEEDS_TICKS.get() {
        player.advance_ticks(ticks);
    }
    NEEDS_TICKS.set(player.needs_ticks());
    compiler_fence(Ordering::SeqCst);
}

/// Runs pending sound work on the service's stack, as the tail of the timer's and the card's
/// handlers. [`timer::set_listener`] specifies the entry state.
#[unsafe(naked)]
pub unsafe extern "C" fn on_service_request() {
    naked_asm!(
        "mov al, [{is_block_pending}]", "or al, [{needs_ticks}]",
        "cmp al, [{is_busy}]",
        "jbe 2f",
        // A frame is 8 ticks, or 9.3 at 60 Hz. While the game polls for the retrace, work is
        // deferred in the five ticks around it: a 386 needs nearly two to mix a busy block. The
        // first refresh defers only four, since at 70 frames a second deferred work makes more
        // frames late.
        "cmp byte ptr [{awaits_retrace}], 0", "je 3f",
        "mov eax, [{ticks}]", "sub eax, [{last_retrace}]", "sub eax, 7", "jb 3f",
        "inc ax", "and al, 7", "cmp al, 5", "jb 2f",
        "3:",
        "mov byte ptr [{is_busy}], 1",
        // The interrupted stack may be DOS's, with little free space.
        "mov [{stack} + {top} - 4], esp", "mov [{stack} + {top} - 8], ss",
        "mov ax, ds", "mov ss, ax", "mov esp, offset {stack} + {top} - 8",
        "pushad", "push es", "push fs", "push gs", "push ax",
        "mov es, ax", "cld", "sti",
        "call {run_pending_work}",
        "cli",
        "pop ax", "pop gs", "pop fs", "pop es", "popad",
        "mov ss, [{stack} + {top} - 8]", "mov esp, [{stack} + {top} - 4]",
        "mov byte ptr [{is_busy}], 0",
        "2:",
        "pop ds", "pop eax",
        "iret",
        awaits_retrace = sym video::IS_AWAITING_RETRACE,
        last_retrace = sym video::LAST_RETRACE,
        ticks = sym timer::TICKS,
        top = const STACK_LEN,
        stack = sym STACK,
        is_block_pending = sym IS_BLOCK_PENDING,
        is_busy = sym IS_BUSY,
        needs_ticks = sym NEEDS_TICKS,
        run_pending_work = sym run_pending_work,
    )
}
