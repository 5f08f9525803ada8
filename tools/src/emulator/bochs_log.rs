//! Extracts the cause of a fatal error from Bochs's log.

/// Returns Bochs's exit message. For a CPU error it adds CS:IP and the instruction, if logged.
pub fn describe_fatal_error(log: &str) -> Option<String> {
    let (_, report) = log.split_once("Bochs is exiting with the following message:")?;
    let (device, cause) = report.trim_start().lines().next()?.split_once("] ")?;
    if !device.starts_with("[CPU0") {
        return Some(format!("Bochs stopped: {cause}"));
    }
    let location = find_address(log).map_or_default(|address| {
        format!("\n    at {address}: {}", find_instruction(log).unwrap_or("unknown instruction"))
    });
    Some(format!("CPU error: {cause}{location}"))
}

/// Returns the rest of the last line of `log` that contains `marker`.
fn find_last_field<'a>(log: &'a str, marker: &str) -> Option<&'a str> {
    log.rsplit_once(marker)?.1.lines().next()
}

/// Reads the register dump's `|  CS:23a2( …` and `| EIP=00000113 (00000110)`, whose second number
/// is the start of the faulting instruction.
fn find_address(log: &str) -> Option<String> {
    let segment = find_last_field(log, "|  CS:")?.get(..4)?;
    let (_, offset) = find_last_field(log, "IP=")?.trim_end().trim_suffix(')').split_once('(')?;
    Some(format!("{segment}:{:04x}", u64::from_str_radix(offset, 16).ok()?))
}

/// With the debugger active the line is `(0).[…] 23a2:0110 (unk. ctxt): mov … ; a1ffff`. Without,
/// which is the default from Bochs 3.0, it is `0x00000110>> mov … : A1FFFF`.
fn find_instruction(log: &str) -> Option<&str> {
    let from_debugger = || find_last_field(log, "\n(0).")?.split_once("): ")?.1.rsplit_once(" ; ");
    let from_cpu = || find_last_field(log, ">> ")?.rsplit_once(" : ");
    from_debugger().or_else(from_cpu).map(|(instruction, _)| instruction.trim_end())
}
