//! Tests the asset pipeline with other builds of SoX, and with no external programs.

use std::fs;
use std::process::Command;

use cargo_treize::Format;
use cargo_treize::assets::{Assets, list_required_programs};
use cargo_treize::base::external::SOX;
use cargo_treize::import::sound::read_samples;

use crate::common::commands::{check_in_child_process, run_in_directory};
use crate::common::system::{System, find_real, get_mock_program};
use crate::common::{assert_error_contains, get_repository_path};
use crate::files::{self, create_test_directory, run_sox};

#[test]
fn truncated_wav_is_rejected_with_sox_ng() {
    let prepare = |mut command: Command| {
        let directory = create_test_directory("sox-ng");
        run_sox(&directory, "-n -r 22050 -b 16 a.wav synth 1 sine 440");
        fs::File::options()
            .write(true)
            .open(directory.join("a.wav"))
            .unwrap()
            .set_len(9000)
            .unwrap();
        command.env("REAL_PROGRAM", find_real(&SOX)).env("TREIZE_SOX", get_mock_program("sox_ng"));
        command.current_dir(directory);
        command
    };
    check_in_child_process(prepare, || {
        let error = Assets::from_directory(".".as_ref(), Format::Exe).err().unwrap();
        assert_error_contains(error, &["a.wav", "premature EOF"]);
    });
}

#[test]
fn sox_without_libsndfile_reads_plain_wav_and_rejects_loop_points() {
    let prepare = |mut command: Command| {
        let stub = get_mock_program("sox-without-sndfile");
        command.env("REAL_PROGRAM", find_real(&SOX)).env("TREIZE_SOX", stub);
        command
    };
    check_in_child_process(prepare, || {
        let read_wav = |name: &str| {
            read_samples(&get_repository_path("tools/tests/sound/data/wav").join(name), None)
        };
        assert_eq!(read_wav("streamed.wav").unwrap().data.len(), 4410);
        let error = read_wav("loop-points.wav").err().unwrap();
        assert_error_contains(error, &["without libsndfile", "`loop FIRST-LAST`"]);
    });
}

#[test]
fn list_required_programs_matches_programs_that_asset_pipeline_runs() {
    let system = System::with_only_rust();
    let prepare = |command: Command| {
        let (log, root) = (files::create_tune_log(), system.get_path(""));
        system.write_file("assets/mod/a.mod", files::create_tune_module());
        system.write_file("assets/imf/a.imf", files::encode_imf(&log, 560.0, true));
        system.write_file("assets/pcx/map.csv", "0,0\n0,0\n");
        system.write_file("assets/pcx/assets.txt", "a.pcx: tiles 16\n");
        for name in ["vgm/a.vgm", "plain-vgz/a.vgz", "vgz/a"] {
            system.write_file(&format!("assets/{name}"), files::encode_vgm(&log));
        }
        run_in_directory(&root, "gzip -S .vgz assets/vgz/a");
        system
            .write_file("assets/gzip-vgm/a.vgm", fs::read(root.join("assets/vgz/a.vgz")).unwrap());
        for extension in ["wav", "flac", "ogg", "png", "gif", "bmp"] {
            system.write_file(&format!("assets/{extension}/a.{extension}"), "\0;");
        }
        system.write_file("assets/pcx/a.pcx", include_bytes!("../../template/assets/tiles.pcx"));
        system.confine(command)
    };
    check_in_child_process(prepare, || {
        let mut dependent_count = 0;
        for entry in fs::read_dir("assets").unwrap() {
            let directory = entry.unwrap().path();
            let result = Assets::from_directory(&directory, Format::Exe).map(drop);
            match &list_required_programs(&directory).unwrap()[..] {
                [] => result.unwrap(),
                [(name, program), ..] => {
                    assert_error_contains(
                        result.unwrap_err(),
                        &[name, &format!("{} is not installed", program.name)],
                    );
                    dependent_count += 1;
                }
            }
        }
        assert_eq!(dependent_count, 8);
    });
}
