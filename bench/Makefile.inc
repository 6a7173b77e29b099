# The baselines get the same compiler and flags as the product.
bench_programs = \
	%D%/array_sweep %D%/dancing_links %D%/flint_det %D%/flint_hexagon %D%/flint_resultant \
	%D%/gmp_print %D%/hash_sweep %D%/textbook %D%/vector_add
EXTRA_PROGRAMS += $(bench_programs)
CLEANFILES += $(bench_programs) growth.svg
bench_array_sweep_LDADD =
bench_dancing_links_LDADD =
bench_flint_det_LDADD = -lflint
bench_flint_hexagon_LDADD = -lflint
bench_flint_resultant_LDADD = -lflint
bench_gmp_print_LDADD =
bench_hash_sweep_LDADD =
bench_textbook_LDADD =
bench_vector_add_LDADD = libcore.la
EXTRA_DIST += %D%/graphs %D%/groups %D%/measure.py %D%/peers.gp %D%/peers.py %D%/revisions.py \
	%D%/run.py %D%/timed.py %D%/timed.tsv

# NTL is a C++ library, and nothing else here needs that compiler.
%D%/ntl_resultant: $(srcdir)/%D%/ntl_resultant.cpp
	$(AM_V_GEN)$(MKDIR_P) %D% && \
	c++ $(CFLAGS) -o $@ $(srcdir)/%D%/ntl_resultant.cpp -lntl -lgmp -pthread
CLEANFILES += %D%/ntl_resultant
EXTRA_DIST += %D%/ntl_resultant.cpp

clean-local:
	rm -rf %D%/revisions

# `make bench ONLY="formula tables"` runs only those groups, and `make bench AGAINST=REVISION`
# runs each job by that revision too.
.PHONY: bench
bench: $(bin_PROGRAMS)
	@bash -c 'source "$$0" && install_missing "$${bench_packages[@]}"' $(srcdir)/scripts/packages.sh
	@$(MAKE) $(AM_MAKEFLAGS) $(bench_programs) %D%/ntl_resultant >&2
	@python3 -B $(srcdir)/%D%/run.py . $(ONLY) --against='$(AGAINST)'
