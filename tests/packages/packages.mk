# Every way to install, on Debian for x86-64. It needs root, for the packages and the empty root, and uses sudo if
# need be.

.PHONY: check-packages
check-packages: all
	@.ci/install-packages test busybox aarch64 wheel installs
	@BUILD='$(abspath $(BUILD))' MAKE='$(MAKE)' tests/packages/run
