//! The inputs and timing code of the benchmark programs. The workloads are split over several
//! programs, so that each has memory for large inputs.
//!
//! Each program prints one line per workload: its name, the cycles per operation, the CRC-32 of the
//! image drawn, and the size of its assets in bytes. Command-line arguments select workloads by
//! name prefix.
#![no_std]
#![forbid(unsafe_code)]

pub mod inputs;
pub mod runner;
pub mod tile_inputs;
