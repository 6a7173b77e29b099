/* Standard output, which only ever holds whole lines, and messages on standard error. */
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include "cli/cli.h"

/* How long a signal waits for a reader that has stopped reading. */
#define GRACE_SECONDS 2

/* The processor time for which gathered lines may wait. */
#define GATHER_MICROSECONDS 10000

/* Whole lines, which belong to whoever set `writing`. */
static char held[1 << 16];
static size_t held_length;
static atomic_int output_error;

/* Part of a count looks like a count, so a file that filled up loses its unfinished line. */
static bool drop_partial_line(const char *bytes, size_t written)
{
    size_t partial = 0;
    while (partial < written && bytes[written - 1 - partial] != '\n')
        partial++;
    struct stat file;
    return fstat(STDOUT_FILENO, &file) == 0 && S_ISREG(file.st_mode) &&
           lseek(STDOUT_FILENO, 0, SEEK_CUR) == file.st_size &&
           ftruncate(STDOUT_FILENO, file.st_size - (off_t)partial) == 0;
}

static void write_all(const char *bytes, size_t length)
{
    for (size_t written = 0; written < length && !output_error;) {
        const ssize_t more = write(STDOUT_FILENO, bytes + written, length - written);
        if (more >= 0) {
            written += (size_t)more;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            output_error = errno;
            drop_partial_line(bytes, written);
        }
    }
}

/* ---- Signals ---- */

/* Any thread may take a signal, so blocking it in the writer would not do. Each side sets its
 * own flag and then reads the other's, so at least one of them sees both. */
static atomic_bool writing;
static atomic_int caught;

static void die_of_signal(void)
{
    cli_bar_erase();
    signal(caught, SIG_DFL);
    raise(caught);
}

static void write_gathered(void)
{
    write_all(held, held_length);
    held_length = 0;
}

static void begin_writing(void)
{
    while (atomic_exchange(&writing, true))
        poll(NULL, 0, 1);
}

/* Whoever has the output once a signal is caught writes the finished lines, and dies. */
static void end_writing(void)
{
    writing = false;
    if (caught && !atomic_exchange(&writing, true)) {
        write_gathered();
        die_of_signal();
    }
}

static void on_signal(int number)
{
    int none = 0;
    if (!atomic_compare_exchange_strong(&caught, &none, number))
        die_of_signal();
    alarm(GRACE_SECONDS);
    if (!atomic_exchange(&writing, true))
        end_writing();
}

static void on_timer(int number)
{
    (void)number;
    if (atomic_exchange(&writing, true))
        return;
    const int interrupted = errno;
    write_gathered();
    end_writing();
    errno = interrupted;
}

void cli_guard_output(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGALRM};
    /* A handler may be writing when its grace ends, and its own signal must then get through. */
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART | SA_NODEFER};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction before;
        if (sigaction(numbers[i], &action, &before) == 0 && before.sa_handler == SIG_IGN)
            sigaction(numbers[i], &before, NULL);
    }
    /* A file-size limit then reads as a full disk does. */
    signal(SIGXFSZ, SIG_IGN);
}

/* ---- Standard output ---- */

/* Holds at most `most` bytes back, while a timer stays on to write the lines that have waited. */
static tc_status emit(const char *bytes, size_t length, size_t most)
{
    static bool has_timer;
    const struct sigaction action = {.sa_handler = on_timer, .sa_flags = SA_RESTART};
    const struct timeval period = {.tv_usec = GATHER_MICROSECONDS};
    if (length && !has_timer && isatty(STDOUT_FILENO))
        cli_bar_erase();
    else if (length && !has_timer)
        has_timer = sigaction(SIGVTALRM, &action, NULL) == 0 &&
                    setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL) == 0;
    begin_writing();
    if (held_length + length > most)
        write_gathered();
    if (has_timer && length <= most) {
        memcpy(held + held_length, bytes, length);
        held_length += length;
    } else if (!caught) {
        write_all(bytes, length);
    }
    end_writing();
    return output_error ? TC_IO : TC_OK;
}

tc_status cli_flush(void)
{
    return emit("", 0, 0);
}

tc_status cli_write(void *context, const char *bytes, size_t length)
{
    (void)context;
    return emit(bytes, length, PIPE_BUF);
}

tc_status cli_write_bulk(void *context, const char *bytes, size_t length)
{
    (void)context;
    return emit(bytes, length, sizeof held);
}

void cli_print(const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    cli_write_bulk(NULL, text, strlen(text));
}

int cli_output_error(void)
{
    return output_error;
}

bool cli_is_screen(int file)
{
    const char *terminal = getenv("TERM");
    return isatty(file) && !(terminal && strcmp(terminal, "dumb") == 0);
}

/* ---- Standard error ---- */

void cli_say(const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    /* A message may quote anything that the user wrote. */
    for (char *c = text; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7f)
            *c = ' ';
    cli_flush();
    cli_bar_erase();
    fprintf(stderr, "tilecount: %s\n", text);
}
