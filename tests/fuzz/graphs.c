/* Fuzzes the readers of graphs and of exact covers. */
#include <stdio.h>
#include <unistd.h>

#include "fuzz/problem_checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char path[] = "graph-XXXXXX";
    const int file = mkstemp(path);
    require(file >= 0 && write(file, data, size) == (ssize_t)size && close(file) == 0);
    check_settings(&(tc_setting){"graph", path}, 1);
    check_settings(&(tc_setting){"exact-cover", path}, 1);
    remove(path);
    return 0;
}
