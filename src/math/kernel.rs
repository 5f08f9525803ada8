//! The 386's 64-by-32-bit division instruction, which the compiler never emits.
#![allow(unsafe_code)]

/// Returns `dividend / divisor`, or `None` if `divisor` is zero or the quotient exceeds 32 bits.
#[cfg(target_os = "none")]
#[inline(always)]
pub fn divide(dividend: u64, divisor: u32) -> Option<u32> {
    let high = (dividend >> 32) as u32;
    (high < divisor).then(|| {
        let quotient;
        // SAFETY: `high < divisor` rules out a divide error.
        unsafe {
            core::arch::asm!("div {}", in(reg) divisor, inout("eax") dividend as u32 => quotient,
                inout("edx") high => _, options(pure, nomem, nostack));
        }
        quotient
    })
}

#[cfg(not(target_os = "none"))]
pub fn divide(dividend: u64, divisor: u32) -> Option<u32> {
    dividend.checked_div(divisor.into())?.try_into().ok()
}
