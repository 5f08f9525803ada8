# Each target first installs what it needs, with `cargo treize setup`.

TARGET := $(or $(CARGO_TARGET_DIR),$(CURDIR)/target)
TREIZE := cargo run --quiet --target-dir "$(TARGET)" --package cargo-treize --
SHOWCASE := -C examples/showcase
# The packages that are DOS programs.
FOR_DOS := $(addprefix --package ,treize hello manual showcase beacons bench dos-tests)
# The other hosts for which the lint checks the tool.
CROSS_TARGETS := x86_64-pc-windows-gnu aarch64-apple-darwin
# The tests that install the tool or build a clone, and the soak.
SLOW := install:: probe:: tutorial:: setup::make_run soak::thirty

# A test that needs an input is `#[ignore]`d, and its name has that input's suffix. These are the
# suffixes whose input is absent; every other ignored test runs.
ABSENT = $(if $(FREEDOS),,_with_freedos) \
	$(if $(and $(FREEDOS),$(JEMM)),,_with_jemm) \
	$(if $(and $(FREEDOS),$(or $(TREIZE_QEMU),$(shell command -v qemu-system-i386))),,_with_qemu) \
	$(if $(wildcard ../shared/images/expected.tsv),,_with_shared_files) \
	$(if $(TREIZE_TEST_FULL),,_in_full_run)
SELECTED = --include-ignored $(addprefix --skip ,$(ABSENT))

.PHONY: bootstrap run dist disk test test-full both-halves slow-tests lint bench clean

run: bootstrap
	@$(TREIZE) setup --for run $(SHOWCASE)
	$(TREIZE) run $(SHOWCASE) --shipped --frame 540

dist: bootstrap
	@$(TREIZE) setup --for build $(SHOWCASE)
	$(TREIZE) build $(SHOWCASE)
	mkdir -p dist
	cp "$(TARGET)/dos/SHOWCASE.EXE" dist/TREIZE.EXE

disk: bootstrap
	@$(TREIZE) setup --for disk $(SHOWCASE)
	$(TREIZE) disk $(SHOWCASE) -o dist/TREIZE.IMG

test: bootstrap
	@$(TREIZE) setup --for engine
	@$(MAKE) --no-print-directory both-halves

test-full: bootstrap
	@$(TREIZE) setup --for engine --all
	@TREIZE_TEST_FULL=1 $(MAKE) --no-print-directory both-halves

# The set-up is Rust code, so the pinned compiler and a linker must come before it.
bootstrap:
ifneq ($(OS),Windows_NT)
	@cargo --version >/dev/null 2>&1 || rustup toolchain install --no-self-update
	@command -v cc >/dev/null || { \
		install='apt-get update -qq; apt-get install -qq --yes --no-remove --no-install-recommends gcc libc6-dev'; \
		$$([ "$$(id -u)" = 0 ] || echo sudo -n) env DEBIAN_FRONTEND=noninteractive sh -c "$$install"; \
	} || { echo 'Rust links with cc. Install it; with apt: sudo apt-get install gcc libc6-dev' >&2; exit 1; }
endif

# A test program mostly waits for one compiler or emulator, so two halves run side by side. The
# first command also reports the tests that cannot run, as ignored.
both-halves:
	cargo test --workspace --tests $(if $(strip $(ABSENT)),-- $(ABSENT),--no-run)
	@$(MAKE) --no-print-directory lint slow-tests >"$(TARGET)/second-half.log" 2>&1 & \
	cargo test --workspace --no-fail-fast -- $(SELECTED) $(addprefix --skip ,$(SLOW)); first=$$?; \
	wait $$!; second=$$?; cat "$(TARGET)/second-half.log"; test $$first$$second = 00

slow-tests:
	cargo test --workspace --no-fail-fast --test workflow --test showcase -- $(SELECTED) $(SLOW)

# In its own target directory, so that it does not wait for the tests' builds.
lint: export CARGO_TARGET_DIR := $(TARGET)/lint
lint: bootstrap
	@$(TREIZE) setup --for engine
	cargo fmt --all --check
	cargo check --workspace
	cargo clippy --workspace --all-targets -- -D warnings
	cargo clippy --package treize --all-features -- -D warnings
	@for host in $(CROSS_TARGETS); do \
		if [ -d "$$(rustc --print target-libdir --target $$host)" ]; then \
			echo "Checking the tool for $$host"; \
			cargo clippy --package cargo-treize --target $$host -- -D warnings || exit; \
		else echo "ignored: the tool's check for $$host, which rustup did not supply"; fi; \
	done
	$(TREIZE) clippy -C examples/hello -- $(FOR_DOS) -- -D warnings
	$(TREIZE) clippy -C examples/hello -- --package treize --all-features -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc --no-deps --package treize --package cargo-treize --lib

bench: bootstrap
	@$(TREIZE) setup --for engine
	cargo run --quiet --package cargo-treize --example bench -- $(ONLY)

clean:
	cargo clean
	rm -rf dist
