//! Decodes WAV, FLAC and Ogg Vorbis files with SoX.

use std::fs::{self, File};
use std::path::Path;
use std::process::Output;

use crate::base::cache;
use crate::base::external::SOX;
use crate::{Context, Error, Result, bail};

/// SoX's file type for libsndfile, which not every build of SoX has.
const SNDFILE_TYPE: &str = "sndfile";
/// A writer that cannot seek declares about 2 GB or 4 GB of WAV data.
const MIN_PLACEHOLDER_BYTE_COUNT: u64 = 0x7FFF_0000;
/// SoX exits with 0 after these messages, although its output is incomplete.
const DATA_LOSS_MESSAGES: [&str; 4] =
    [" fail ", "premature eof", "decoder error", "md5 checksum mismatch"];

/// A sound file whose header SoX has read.
pub struct Recording<'a> {
    path: &'a Path,
    bytes: Vec<u8>,
    extension: String,
    /// SoX's options for reading the file.
    input_options: Vec<String>,
    /// The file's sample rate in hertz.
    pub rate: f64,
}

impl<'a> Recording<'a> {
    /// Reads the header of the file at `path`, as the type that its extension names.
    pub fn open(path: &'a Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let bytes = fs::read(path).context("cannot read the file")?;
        let mut recording = Self { path, bytes, extension, input_options: Vec::new(), rate: 0.0 };
        if recording.extension == "ogg" && is_truncated_ogg(&recording.bytes) {
            return recording.reject("the last page is missing");
        }
        let mut file_type = recording.extension.clone();
        let mut log = recording.read_header_log(&file_type)?;
        // SoX 14.4 reads 24 bits in 32 only through libsndfile.
        if log.contains("padded samples is not supported") {
            file_type = SNDFILE_TYPE.into();
            log = recording.read_sndfile_log()?.ok_or_else(|| {
                Error::new(
                    "the samples are padded, as 24 bits in 32 are, and this SoX was built without \
                     libsndfile, which reads them; export the sound as 16-bit WAV",
                )
            })?;
        }
        let rate_text = log.lines().find_map(|line| line.strip_prefix("Sample Rate"));
        let Some(Ok(rate)) = rate_text.map(|text| text.trim_matches([' ', ':']).parse::<f64>())
        else {
            return recording.reject(find_data_loss(&log).unwrap_or("SoX failed"));
        };
        recording.rate = rate;

        let is_placeholder = |count: Option<u64>| count >= Some(MIN_PLACEHOLDER_BYTE_COUNT);
        if is_placeholder(find_number(&log, "bits/samp,")) {
            recording.input_options.push("--ignore-length".into());
        }
        // libsndfile reports truncation only in its log.
        if let Some(line) =
            log.lines().find(|line| line.contains(": data : ") && line.contains("should"))
            && !is_placeholder(find_number(line, ": data"))
        {
            return recording.reject("premature EOF");
        }
        recording.input_options.extend(["-t".into(), file_type]);
        Ok(recording)
    }

    /// Returns at most `max_count` signed mono samples at `rate` hertz.
    pub fn decode_samples(&self, rate: u16, max_count: usize) -> Result<Vec<i8>> {
        let (rate, max_count) = (rate.to_string(), format!("{max_count}s"));
        // No dither, so that builds are reproducible, and no clipping.
        let mut arguments = vec!["-D", "-G"];
        arguments.extend(self.input_options.iter().map(String::as_str));
        arguments.extend(["-", "-t", "s8", "-", "channels", "1", "rate", &rate]);
        arguments.extend(["trim", "0", &max_count]);
        let [samples] = cache::get_or_compute_bytes((&arguments, &self.bytes), || {
            let output = self.run_sox(&arguments)?;
            match find_data_loss(&String::from_utf8_lossy(&output.stderr)) {
                None if output.status.success() => Ok([output.stdout]),
                cause => self.reject(cause.unwrap_or("SoX failed")),
            }
        })?;
        Ok(samples.into_iter().map(u8::cast_signed).collect())
    }

    /// Returns the first and the last sample of the first loop in a WAV file's `smpl` chunk.
    pub fn read_loop_points(&self) -> Result<Option<(u64, u64)>> {
        // Only a file with the chunk's identifier and a plausible size needs libsndfile.
        let is_chunk_header = |bytes: &[u8]| matches!(bytes, [b's', b'm', b'p', b'l', _, _, 0, 0]);
        if self.extension != "wav" || !self.bytes.windows(8).any(is_chunk_header) {
            return Ok(None);
        }
        let Some(log) = self.read_sndfile_log()? else {
            bail!("this SoX was built without libsndfile, which reads the `smpl` chunk");
        };
        if find_number(&log, "Loop Count") == Some(0) {
            return Ok(None);
        }
        let line = log.lines().find(|line| line.contains("Cue ID") && line.contains("Fraction"));
        match ["Type", "Start", "End"].map(|label| find_number(line?, label)) {
            // Some editors write this for a sound without a loop.
            [_, Some(0), Some(0)] => Ok(None),
            [Some(0), Some(first), Some(last)] => Ok(Some((first, last))),
            [Some(loop_type), Some(first), Some(last)] => bail!(
                "the loop at samples {first}-{last} has type {loop_type}, and the mixer plays only \
                 forward loops, type 0"
            ),
            _ => bail!("SoX does not report the `smpl` chunk, which may follow too much metadata"),
        }
    }

    /// Returns libsndfile's description of the file, or `None` if this SoX lacks libsndfile.
    fn read_sndfile_log(&self) -> Result<Option<String>> {
        let log = self.read_header_log(SNDFILE_TYPE)?;
        Ok((!log.contains("no handler for")).then_some(log))
    }

    /// Returns SoX's debug log of opening the file as `file_type`.
    fn read_header_log(&self, file_type: &str) -> Result<String> {
        let arguments = ["-V4", "-t", file_type, "-", "-n", "trim", "0", "1s"];
        // A failure is not cached, since another SoX may succeed.
        let mut failure_log: Option<Vec<u8>> = None;
        let cached = cache::get_or_compute_bytes((arguments, &self.bytes), || {
            let output = self.run_sox(&arguments)?;
            if !output.status.success() {
                failure_log = Some(output.stderr);
                bail!("SoX failed");
            }
            Ok([output.stderr])
        });
        let log = failure_log.map_or_else(|| cached.map(|[log]| log), Ok)?;
        Ok(String::from_utf8_lossy(&log).into_owned())
    }

    /// Runs SoX with the file as standard input, so that SoX cannot parse the file's name as an
    /// option or a command.
    fn run_sox(&self, arguments: &[&str]) -> Result<Output> {
        let file = File::open(self.path).context("cannot open the file")?;
        let mut command = SOX.create_command()?;
        command.args(arguments).env_remove("SOX_OPTS").stdin(file).output().context(SOX.name)
    }

    fn reject<T>(&self, cause: &str) -> Result<T> {
        let format = match &*self.extension {
            "ogg" => "an Ogg Vorbis".into(),
            extension => format!("a {}", extension.to_uppercase()),
        };
        bail!("truncated, corrupt or not {format} file; copy or export it again ({cause})")
    }
}

/// Returns the integer that follows the first `label` in `log`.
fn find_number(log: &str, label: &str) -> Option<u64> {
    let value = log.split_once(label)?.1.trim_start_matches([' ', ':']);
    value.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
}

/// Returns the first message in `log` that reports lost samples. sox_ng differs in letter case.
fn find_data_loss(log: &str) -> Option<&str> {
    let reports_loss = |line: &&str| {
        DATA_LOSS_MESSAGES.iter().any(|message| line.to_lowercase().contains(message))
    };
    log.lines().find(reports_loss)?.rsplit(": ").next()
}

/// Returns whether the Ogg `file` lacks a complete end-of-stream page. SoX decodes a truncated
/// stream without any message.
fn is_truncated_ogg(file: &[u8]) -> bool {
    const END_OF_STREAM: u8 = 4;
    let is_complete = |page: &[u8]| {
        let (lengths, body) = page.get(27..)?.split_at_checked(page[26].into())?;
        let body_length: usize = lengths.iter().map(|&length| usize::from(length)).sum();
        Some(page[5] & END_OF_STREAM != 0 && body.len() >= body_length)
    };
    let last_page = file.windows(5).rposition(|start| start == b"OggS\0");
    last_page.is_some_and(|offset| is_complete(&file[offset..]) != Some(true))
}
