//! The naming rule by which the Makefile finds the tests that depend on an input.

use std::fs;

use cargo_treize::base::external::GIT;

use crate::common::commands::assert_succeeds;
use crate::common::get_repository_path;

/// The start of each reason for ignoring a test, and the suffix of that test's name.
const SUFFIXES: [(&str, &str); 5] = [
    ("needs FREEDOS and JEMM", "_with_jemm"),
    ("needs FREEDOS and QEMU", "_with_qemu"),
    ("needs FREEDOS", "_with_freedos"),
    ("needs ../shared", "_with_shared_files"),
    ("part of `make test-full`", "_in_full_run"),
];

#[test]
fn ignore_reason_and_name_suffix_agree_in_every_test() {
    let mut git = GIT.create_command().unwrap();
    git.args(["ls-files", "--cached", "--others", "--exclude-standard", "*.rs"]);
    let mut ignored_count = 0;
    for path in assert_succeeds(git.current_dir(get_repository_path(""))).lines() {
        let source = fs::read_to_string(get_repository_path(path)).unwrap_or_default();
        for test in source.split("#[test]\n").skip(1) {
            let header = test.split_once("()").unwrap().0;
            let reason = header.split_once("#[ignore").map(|(_, reason)| reason);
            let expected = reason.map(|reason| {
                SUFFIXES.iter().find(|(text, _)| reason.contains(text)).expect(header).1
            });
            let actual = SUFFIXES.iter().map(|pair| pair.1).find(|suffix| header.contains(suffix));
            assert_eq!(actual, expected, "{path}: {header}");
            ignored_count += usize::from(reason.is_some());
        }
    }
    assert!(ignored_count >= 13, "only {ignored_count} ignored tests were found");
    let makefile = fs::read_to_string(get_repository_path("Makefile")).unwrap();
    assert!(SUFFIXES.iter().all(|(_, suffix)| makefile.contains(suffix)));
}
