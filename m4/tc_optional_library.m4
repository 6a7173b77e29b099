# TC_OPTIONAL_LIBRARY(name, HEADERS, FUNCTION, PURPOSE)
# Links -lname where it is found with any one of the headers, and defines HAVE_NAME for C and
# as a conditional.
# --without-name leaves it out, and --with-name makes its absence an error.
AC_DEFUN([TC_OPTIONAL_LIBRARY], [
  AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [build without lib$1, which $4])])
  tc_have_library=no
  AS_IF([test "$with_$1" != no], [
    AC_CHECK_HEADERS([$2], [
      AC_CHECK_LIB([$1], [$3], [tc_have_library=yes])
      break])
    AS_IF([test "$tc_have_library" = yes], [
      AC_DEFINE(m4_toupper([HAVE_$1]), [1], [Whether lib$1, which $4, is linked.])
      LIBS="-l$1 $LIBS"
      OPTIONAL_LIBS="-l$1 $OPTIONAL_LIBS"
    ], [test "$with_$1" = yes], [
      AC_MSG_ERROR([lib$1 is missing (Debian: lib$1-dev)])
    ], [
      AC_MSG_WARN([building without lib$1, which $4 (Debian: lib$1-dev)])])])
  AC_SUBST([OPTIONAL_LIBS])
  AM_CONDITIONAL(m4_toupper([HAVE_$1]), [test "$tc_have_library" = yes])
])
