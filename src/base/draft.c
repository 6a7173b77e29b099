/* Files that are written under another name and then renamed, so that a crash leaves the old
 * contents or the new. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/snapshot.h"

FILE *tc_open_in(int folder, const char *name, int flags)
{
    const int descriptor = openat(folder, name, flags | O_CLOEXEC, 0666);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, flags == O_RDONLY ? "r" : "a+");
    if (descriptor >= 0 && !file)
        close(descriptor);
    return file;
}

FILE *tc_draft_begin(int folder, const char *draft)
{
    return tc_open_in(folder, draft, O_RDWR | O_APPEND | O_CREAT | O_TRUNC);
}

int tc_draft_commit(FILE *file, int folder, const char *draft, const char *name)
{
    const bool is_whole = file && fflush(file) == 0 && !ferror(file) && fsync(fileno(file)) == 0 &&
                          renameat(folder, draft, folder, name) == 0;
    const int cause = is_whole ? 0 : errno;
    /* Some file systems cannot sync a folder. The old file then stands a little longer. */
    if (is_whole)
        fsync(folder);
    else
        unlinkat(folder, draft, 0);
    return cause;
}
