/* Linked into a copy of the command with ld's --wrap. It runs the command once for each of its
 * allocations, with that one failing, and reports any run that crashes, leaks, or ends with
 * neither the usual output nor exit status 3 and a message. */
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <gmp.h>

#define WRAP(type, name, parameters)                                                               \
    type real_##name parameters __asm__("__real_" #name);                                          \
    type frail_##name parameters __asm__("__wrap_" #name);                                         \
    type frail_##name parameters

enum { UNREACHED = 64, LEAKED = 65, MAX_OUTPUT = 1 << 16 };

static long countdown = -1, live;
static bool gmp_fails;

static bool fails(void)
{
    return countdown >= 0 && countdown-- == 0;
}

static void *counted(void *memory)
{
    live += memory != NULL;
    return memory;
}

/* Under FRAIL_GMP the command's own GMP allocator stays, and fails in its turn like the rest. */
WRAP(void, __gmp_set_memory_functions,
     (void *(*allocate)(size_t), void *(*reallocate)(void *, size_t, size_t),
      void (*release)(void *, size_t)));

WRAP(void *, malloc, (size_t size))
{
    return fails() ? NULL : counted(real_malloc(size));
}

WRAP(void *, calloc, (size_t count, size_t size))
{
    return fails() ? NULL : counted(real_calloc(count, size));
}

WRAP(void *, aligned_alloc, (size_t alignment, size_t size))
{
    return fails() ? NULL : counted(real_aligned_alloc(alignment, size));
}

WRAP(void *, realloc, (void *memory, size_t size))
{
    if (fails())
        return NULL;
    return memory ? real_realloc(memory, size) : counted(real_realloc(memory, size));
}

WRAP(void, free, (void *memory))
{
    live -= memory != NULL;
    real_free(memory);
}

WRAP(void *, mmap, (void *at, size_t size, int protection, int flags, int file, off_t offset))
{
    return fails() ? MAP_FAILED : counted(real_mmap(at, size, protection, flags, file, offset));
}

WRAP(void *, mremap, (void *pages, size_t size, size_t new_size, int flags))
{
    return fails() ? MAP_FAILED : real_mremap(pages, size, new_size, flags);
}

WRAP(int, munmap, (void *pages, size_t size))
{
    live--;
    return real_munmap(pages, size);
}

static void *sturdy_allocate(size_t size)
{
    return counted(real_malloc(size));
}

static void *sturdy_reallocate(void *memory, size_t old_size, size_t size)
{
    (void)old_size;
    return real_realloc(memory, size);
}

static void counted_release(void *memory, size_t size)
{
    (void)size;
    frail_free(memory);
}

void frail___gmp_set_memory_functions(void *(*allocate)(size_t),
                                      void *(*reallocate)(void *, size_t, size_t),
                                      void (*release)(void *, size_t))
{
    (void)release;
    real___gmp_set_memory_functions(gmp_fails ? allocate : sturdy_allocate,
                                    gmp_fails ? reallocate : sturdy_reallocate, counted_release);
}

WRAP(int, main, (int argc, char **argv));

/* The exit status, or -1 after a signal. A negative `failing` fails nothing. */
static int run(long failing, int argc, char **argv)
{
    const pid_t child = fork();
    if (child == 0) {
        dup2(open("frail.out", O_WRONLY | O_CREAT | O_TRUNC, 0666), STDOUT_FILENO);
        dup2(open("frail.err", O_WRONLY | O_CREAT | O_TRUNC, 0666), STDERR_FILENO);
        const char *journal = getenv("FRAIL_REMOVE");
        if (journal)
            unlink(journal);
        countdown = failing;
        const int status = real_main(argc, argv);
        _exit(live != 0 ? LEAKED : countdown >= 0 ? UNREACHED : status);
    }
    int status = 0;
    return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static const char *read_file(char text[MAX_OUTPUT], const char *path)
{
    const int file = open(path, O_RDONLY);
    const ssize_t length = read(file, text, MAX_OUTPUT - 1);
    text[length < 0 ? 0 : length] = '\0';
    close(file);
    return text;
}

int frail_main(int argc, char **argv)
{
    static char usual[MAX_OUTPUT], output[MAX_OUTPUT], message[MAX_OUTPUT];
    gmp_fails = getenv("FRAIL_GMP") != NULL;
    long failing = -1;
    for (int status; (status = run(failing, argc, argv)) != UNREACHED; failing++) {
        read_file(failing < 0 ? usual : output, "frail.out");
        read_file(message, "frail.err");
        const bool coped = status == 0 && (failing < 0 || strcmp(output, usual) == 0);
        /* `verify` reports a term that it could not count as unchecked. */
        const bool refused = failing >= 0 && ((status == 3 && strstr(message, "memory")) ||
                                              (status == 5 && strstr(output, "memory")));
        if (!coped && !refused) {
            fprintf(stderr, "allocation %ld: %s (%d): %s\n", failing,
                    status == LEAKED ? "a leak" : "a bad end", status, message);
            return EXIT_FAILURE;
        }
    }
    printf("%ld allocations failed in turn\n", failing);
    return failing > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
