AC_PREREQ([2.69])
AC_INIT([tilecount], [2.0.0])
AC_CONFIG_SRCDIR([src/tilecount.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AM_PROG_AR
LT_INIT([disable-static])
AC_OPENMP

AC_CHECK_SIZEOF([long])
AC_CHECK_TYPE([unsigned __int128], [], [ac_cv_sizeof_long=0])
AS_IF([test "$ac_cv_sizeof_long" != 8],
      [AC_MSG_ERROR([tilecount needs a 64-bit system and a compiler with __int128])])

AC_CHECK_HEADER([gmp.h], [], [AC_MSG_ERROR([GMP's header is missing (Debian: libgmp-dev)])])
AC_SEARCH_LIBS([__gmpz_limbs_write], [gmp], [], [AC_MSG_ERROR([GMP 6 or later is needed])])
AC_SEARCH_LIBS([log2], [m])
TC_OPTIONAL_LIBRARY([planarity], [planarity/graphLib.h planarity/graph.h], [gp_Embed],
                    [embeds planar graphs])

AC_ARG_WITH([mpi], [AS_HELP_STRING([--with-mpi@<:@=MODULE@:>@],
            [also build tilecount-mpi, with the MPI that pkg-config knows by this name (mpi)])])
PKG_PROG_PKG_CONFIG
AS_CASE([$with_mpi], [""], [with_mpi=no], [yes], [with_mpi=mpi])
AS_IF([test "$with_mpi" != no], [PKG_CHECK_MODULES([MPI], [$with_mpi])])
AM_CONDITIONAL([HAVE_MPI], [test "$with_mpi" != no])

AC_ARG_VAR([pythondir], [where the Python package goes; by default, where python3 looks under the prefix])
AS_IF([test -z "$pythondir"], [
  tc_prefix=$prefix
  test "$tc_prefix" != NONE || tc_prefix=$ac_default_prefix
  tc_site=$(python3 -c 'import site; print(*site.getsitepackages(), sep="\n")' 2>/dev/null |
    sed -n "s|^$tc_prefix/lib|lib|p" | sed 1q)
  pythondir='${prefix}'/${tc_site:-lib/python3/dist-packages}])

PKG_CHECK_MODULES([CHECK], [check >= 0.11], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

AC_ARG_ENABLE([simd],
              [AS_HELP_STRING([--disable-simd], [build only the portable kernels])])
TC_CHECK_SIMD([AVX2], [-mavx2 -mfma -mbmi2 -mpopcnt],
              [__m256d x = _mm256_setzero_pd(); x = _mm256_fmadd_pd(x, x, x);])
TC_CHECK_SIMD([AVX512],
              [-mavx2 -mfma -mbmi2 -mpopcnt -mavx512f -mavx512dq -mavx512bw -mavx512vl -mavx512ifma],
              [__m512i x = _mm512_setzero_si512(); x = _mm512_madd52lo_epu64(x, x, x);])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings errors])])
WARNING_CFLAGS="-Wall -Wextra -Wno-missing-field-initializers -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes"
WARNING_CFLAGS="$WARNING_CFLAGS -Wmissing-prototypes -Wcast-qual -Wwrite-strings -Wvla -Wformat=2"
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

# On x86, GCC clears and copies small structs by string instructions, which are slow to start. That
# tells on a batch of quick jobs.
AC_CACHE_CHECK([whether $CC can avoid string instructions], [tc_cv_stringop], [
    tc_saved_cflags=$CFLAGS
    CFLAGS="$CFLAGS -Werror -mstringop-strategy=libcall"
    AC_COMPILE_IFELSE([AC_LANG_PROGRAM()], [tc_cv_stringop=yes], [tc_cv_stringop=no])
    CFLAGS=$tc_saved_cflags])
AS_IF([test "$tc_cv_stringop" = yes], [AC_SUBST([TUNING_CFLAGS], [-mstringop-strategy=libcall])])

AC_CONFIG_FILES([Makefile tilecount.pc])
AC_OUTPUT
