//! Times the programs in `bench/` in DOSBox 0.74 and on the ISA 386, and writes `target/bench.tsv`.

use std::thread;
use std::time::Duration;

use cargo_treize::cargo::{Build, Game};
use cargo_treize::emulator::{Emulator, Job, Pc};
use cargo_treize::{Context, Result, bail};

use crate::table::{ABSENT, format_verdict, parse_number, parse_rows, print_table, write_table};

/// The targets in DOSBox. Columns: workload, target cycles, the fastest peer library's cycles,
/// CRC-32 or `-`, and that library's name.
const DOSBOX_TARGETS: &str = include_str!("../../../bench/targets.tsv");
/// The targets on the ISA 386, in microseconds. Columns: workload, target, Treize's time when the
/// target was set, Allegro's time, and CRC-32.
const FRAME_TARGETS: &str = include_str!("../../../bench/frame-targets.tsv");
const PROGRAMS: [&str; 5] = ["frames", "layers", "drawing", "affine", "sound"];
/// The programs print times in units of 10 ns, each of which is one cycle in DOSBox.
const TIME_UNITS_PER_MICROSECOND: f64 = 100.0;
/// The workloads that run at the hardware's limit in every library, which the mean excludes.
const HARDWARE_BOUND_WORKLOADS: [&str; 2] = ["clear", "present"];

/// A workload's results on both machines.
struct Measurement<'a> {
    name: &'a str,
    cycles: f64,
    isa386_microseconds: f64,
    /// The CRC-32 in DOSBox and on the ISA 386.
    checksums: [&'a str; 2],
    asset_bytes: &'a str,
}

/// A workload's row of a targets file. Times are in the unit of that file's machine.
struct Target {
    name: &'static str,
    time: Option<f64>,
    peer_time: Option<f64>,
    checksum: &'static str,
}

/// Measures the workloads that `filters` select, writes the file and prints the comparisons.
pub fn measure_and_report(filters: &[&str]) -> Result<()> {
    let [dosbox_output, isa386_output] = run_programs(filters)?;
    let measurements: Vec<Measurement> = parse_measurements(&dosbox_output, &isa386_output)?;
    let mut table = String::from("workload\tcycles\tisa386_us\tcrc32\n");
    let mut printed_table = String::from("workload\tcycles\tisa386_us\tcrc32\tasset_bytes\n");
    for Measurement { name, cycles, isa386_microseconds, checksums, asset_bytes } in &measurements {
        let row: String = format!("{name}\t{cycles}\t{isa386_microseconds}\t{}", checksums[0]);
        table += &format!("{row}\n");
        printed_table += &format!("{row}\t{asset_bytes}\n");
    }
    write_table("bench.tsv", &table)?;
    print_table(&printed_table);

    let dosbox_targets: Vec<Target> = parse_targets(DOSBOX_TARGETS, [1, 2, 3])?;
    let frame_targets: Vec<Target> = parse_targets(FRAME_TARGETS, [1, 3, 4])?;
    let dosbox_mean = print_comparison("cycles", &measurements, &dosbox_targets, |row| row.cycles);
    let isa386_mean =
        print_comparison("isa386_us", &measurements, &frame_targets, |row| row.isa386_microseconds);
    for (mean, peer, machine) in [
        (dosbox_mean, "the best peer", "in DOSBox 0.74".to_owned()),
        (isa386_mean, "Allegro", format!("on an emulated {}", Pc::I386)),
    ] {
        if let Some((ratio, count)) = mean {
            println!("{ratio:.2} times as fast as {peer} {machine}: geometric mean of {count}");
        }
    }
    check_checksums(&measurements, [&dosbox_targets, &frame_targets])
}

/// Returns the concatenated output of the programs in DOSBox and on the ISA 386.
fn run_programs(filters: &[&str]) -> Result<[String; 2]> {
    let game = Game::open(crate::get_repository_path("bench"))?;
    let mut job: Job = Job::new().timeout(Duration::from_secs(1800));
    for bin in PROGRAMS {
        let build = Build { bin: Some(bin.into()), ..Build::default() };
        let file_name: String = format!("{bin}.EXE").to_ascii_uppercase();
        job = job.file(&file_name, game.build(&build)?.bytes).run(&file_name, filters);
    }
    let run_job = |emulator: Emulator| -> Result<String> {
        let outcome = emulator.run(&job)?;
        let mut output = String::new();
        for (bin, run) in PROGRAMS.iter().zip(outcome.runs()) {
            if run.code != 0 {
                bail!("{bin} exited with {} in {emulator}\n{}", run.code, run.text());
            }
            output += &run.text();
        }
        Ok(output)
    };
    thread::scope(|scope| {
        let dosbox = scope.spawn(|| run_job(Emulator::DosBox));
        let isa386_output = run_job(Emulator::DosBoxX(Pc::I386.to_machine()));
        Ok([dosbox.join().expect("the DOSBox thread panicked")?, isa386_output?])
    })
}

fn parse_measurements<'a>(
    dosbox_output: &'a str,
    isa386_output: &'a str,
) -> Result<Vec<Measurement<'a>>> {
    let isa386_rows: Vec<[&str; 4]> = parse_rows(isa386_output)?;
    let parse_measurement = |[name, cycles, checksum, asset_bytes]: [&'a str; 4]| {
        let Some(&[_, time, isa386_checksum, _]) = isa386_rows.iter().find(|row| row[0] == name)
        else {
            bail!("{name} printed no result on the ISA 386");
        };
        let microseconds: f64 = time.parse::<f64>().context(name)? / TIME_UNITS_PER_MICROSECOND;
        // Times under a millisecond keep one decimal.
        let scale: f64 = if microseconds < 1000.0 { 10.0 } else { 1.0 };
        Ok(Measurement {
            name,
            cycles: cycles.parse().context(name)?,
            isa386_microseconds: (microseconds * scale).round() / scale,
            checksums: [checksum, isa386_checksum],
            asset_bytes,
        })
    };
    parse_rows(dosbox_output)?.into_iter().map(parse_measurement).collect()
}

/// Parses a targets file, given the indices of its target, peer and checksum columns.
fn parse_targets(text: &'static str, [time, peer, checksum]: [usize; 3]) -> Result<Vec<Target>> {
    let parse_target = |row: [&'static str; 5]| {
        let (time, peer_time) = (parse_number(row[time])?, parse_number(row[peer])?);
        Ok(Target { name: row[0], time, peer_time, checksum: row[checksum] })
    };
    parse_rows(text)?.into_iter().skip(1).map(parse_target).collect()
}

/// Prints each measurement that has a target. Returns the geometric mean of the speed ratios to the
/// peer and the number of those ratios, if there are any.
fn print_comparison(
    unit: &str,
    measurements: &[Measurement],
    targets: &[Target],
    get_time: fn(&Measurement) -> f64,
) -> Option<(f64, usize)> {
    let (mut rows, mut ratios): (String, Vec<f64>) = Default::default();
    for &Target { name, time: target_time, peer_time, .. } in targets {
        let Some(time) = measurements.iter().find(|row| row.name == name).map(get_time) else {
            continue;
        };
        let ratio: Option<f64> = peer_time.map(|peer_time| peer_time / time);
        ratios.extend(ratio.filter(|_| !HARDWARE_BOUND_WORKLOADS.contains(&name)));
        let verdict: &str = format_verdict(target_time.map(|target_time| time <= target_time));
        let [target_time, peer_time, ratio] =
            [(target_time, 0), (peer_time, 0), (ratio, 2)].map(|(value, precision)| {
                value.map_or(ABSENT.into(), |value| format!("{value:.precision$}"))
            });
        rows += &format!("{name}\t{time}\t{target_time}\t{peer_time}\t{ratio}\t{verdict}\n");
    }
    if !rows.is_empty() {
        print_table(&format!("workload\t{unit}\ttarget\tpeer\ttimes_peer\tverdict\n{rows}"));
    }
    let logarithm_sum: f64 = ratios.iter().map(|ratio| ratio.ln()).sum();
    (!ratios.is_empty()).then(|| ((logarithm_sum / ratios.len() as f64).exp(), ratios.len()))
}

/// Fails if a checksum differs between the machines or from a targets file.
fn check_checksums(measurements: &[Measurement], targets: [&[Target]; 2]) -> Result<()> {
    let mut mismatches = String::new();
    for &Measurement { name, checksums: [dosbox, isa386], .. } in measurements {
        let expected: &str = (targets.into_iter().flatten())
            .find(|target| target.name == name && target.checksum != ABSENT)
            .map_or(dosbox, |target| target.checksum);
        if [dosbox, isa386] != [expected; 2] {
            mismatches +=
                &format!("\n{name}: {dosbox} in DOSBox, {isa386} on the ISA 386, not {expected}");
        }
    }
    if !mismatches.is_empty() {
        bail!("workloads with a wrong checksum:{mismatches}");
    }
    Ok(())
}
