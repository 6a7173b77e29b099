# One non-recursive build. Each folder lists its own sources and tests in its Makefile.inc.
ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -include config.h -I$(top_srcdir)/src -I$(top_srcdir)/tests
# Exact kernels and machine-independent plans need each floating-point operation as written.
AM_CFLAGS = -std=c11 -ffp-contract=off -fvisibility=hidden $(WARNING_CFLAGS) $(TUNING_CFLAGS) $(OPENMP_CFLAGS)

include_HEADERS = src/tilecount.h src/tilecount_files.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = tilecount.pc

# The command and the tests link libcore directly; the command starts faster that way.
noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES = src/engine/engine.h
libcore_la_LIBADD =

# Each instruction set is built with its own flags, and chosen at run time.
libavx2_la_SOURCES =
libavx2_la_CFLAGS = $(AM_CFLAGS) $(AVX2_CFLAGS)
libavx512_la_SOURCES =
libavx512_la_CFLAGS = $(AM_CFLAGS) $(AVX512_CFLAGS)
if HAVE_AVX2
noinst_LTLIBRARIES += libavx2.la
libcore_la_LIBADD += libavx2.la
endif
if HAVE_AVX512
noinst_LTLIBRARIES += libavx512.la
libcore_la_LIBADD += libavx512.la
endif

lib_LTLIBRARIES = libtilecount.la
libtilecount_la_SOURCES =
libtilecount_la_LIBADD = libcore.la
libtilecount_la_LDFLAGS = -version-info 1:0:0 -no-undefined -export-symbols-regex '^tc_'

# What a test program links, unless it says otherwise.
LDADD = libsupport.la libcore.la $(CHECK_LIBS)
check_PROGRAMS =
command_tests =
TESTS = $(check_PROGRAMS) $(command_tests)
EXTRA_PROGRAMS =
EXTRA_DIST = LICENSE NEWS README.md quickstart scripts/packages.sh $(command_tests)
CLEANFILES =
# Pages install under the same folders that their links assume.
nobase_dist_doc_DATA =

include src/base/Makefile.inc
include src/arith/Makefile.inc
include src/options/Makefile.inc
include src/problem/Makefile.inc
include src/cover/Makefile.inc
include src/engine/arrays/Makefile.inc
include src/engine/backtrack/Makefile.inc
include src/engine/dense/Makefile.inc
include src/engine/determinant/Makefile.inc
include src/engine/formula/Makefile.inc
include src/engine/recurrence/Makefile.inc
include src/engine/resultant/Makefile.inc
include src/engine/hashed/Makefile.inc
include src/engine/indexed/Makefile.inc
include src/engine/puzzle/Makefile.inc
include src/engine/sampler/Makefile.inc
include src/store/Makefile.inc
include src/plan/Makefile.inc
include src/reduce/Makefile.inc
include src/tilings/Makefile.inc
include src/request/Makefile.inc
include src/text/Makefile.inc
include src/cli/Makefile.inc
include tests/Makefile.inc
include bench/Makefile.inc
include doc/terms/Makefile.inc
include examples/Makefile.inc
include python/Makefile.inc
