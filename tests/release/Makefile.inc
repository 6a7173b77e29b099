# What release 1.0.0 promised, held against today's build.
release_scripts = %D%/exports.sh %D%/outputs.sh %D%/stored.sh
command_tests += $(release_scripts)
check_PROGRAMS += %D%/interface_test
tests_release_interface_test_LDADD = libcore.la
EXTRA_DIST += %D%/inputs %D%/outputs.tsv %D%/stored.tsv

# These tests alone, building no more than they need.
.PHONY: check-release
check-release: tilecount$(EXEEXT) %D%/interface_test$(EXEEXT)
	@%D%/interface_test
	@$(AM_TESTS_ENVIRONMENT) status=0; for script in $(release_scripts); do \
		bash $(srcdir)/$$script >release.log 2>&1 || status=1; grep -v '^PASS' release.log; \
	done; rm release.log; exit $$status
