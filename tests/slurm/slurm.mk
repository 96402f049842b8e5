# msprof-cluster on a real Slurm. It needs root, for the packages and the namespaces, and uses sudo if need be.

.PHONY: check-slurm
check-slurm: all
	@.ci/install-packages slurm
	@$$([ "$$(id -u)" -eq 0 ] || echo sudo) env BUILD='$(abspath $(BUILD))' \
		tests/slurm/with-slurm tests/slurm/msprof-cluster.sh
