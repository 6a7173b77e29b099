# TC_CHECK_SIMD(NAME, FLAGS, BODY)
# Where BODY compiles with FLAGS, defines TC_HAVE_NAME, NAME_CFLAGS and the conditional HAVE_NAME.
AC_DEFUN([TC_CHECK_SIMD], [
  AC_MSG_CHECKING([whether to build the $1 kernels])
  tc_have_simd=no
  AS_IF([test "$enable_simd" != no], [
    tc_saved_cflags=$CFLAGS
    CFLAGS="$CFLAGS $2"
    AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#include <immintrin.h>]], [[$3]])], [tc_have_simd=yes])
    CFLAGS=$tc_saved_cflags])
  AC_MSG_RESULT([$tc_have_simd])
  AS_IF([test "$tc_have_simd" = yes], [
    AC_DEFINE([TC_HAVE_$1], [1], [Whether the $1 kernels are built.])
    AC_SUBST([$1_CFLAGS], ["$2"])])
  AM_CONDITIONAL([HAVE_$1], [test "$tc_have_simd" = yes])
])
