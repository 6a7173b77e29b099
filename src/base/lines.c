/* The one reader of text files. iconv turns the bytes, as they arrive, into a queue of UTF-8. */
#include "base/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <poll.h>
#include <unistd.h>

#include "base/base.h"

enum { CHUNK = 1 << 13, MAX_LINE_BYTES = 1 << 30 };

struct tc_lines {
    int file;           /* -1 when reading from memory */
    const char *memory; /* with `left` bytes to come */
    iconv_t decoder;    /* NULL until the first bytes show the encoding */
    bool ended, is_utf16, after_return;
    int failure; /* an errno */
    tc_buffer queue;
    size_t left, held;     /* `held` bytes of `chunk` are not decoded yet */
    size_t start, scanned; /* in the queue: the next line, and how far it has not ended */
    uint64_t number;
    char chunk[CHUNK], name[];
};

tc_status tc_lines_from_bytes(tc_lines **lines, const char *name, const void *bytes, size_t length,
                              tc_error *error)
{
    if (!(*lines = tc_alloc(1, sizeof **lines + strlen(name) + 1)))
        return tc_out_of_memory(error);
    **lines = (tc_lines){.file = -1, .memory = length ? bytes : "", .left = length};
    memcpy((*lines)->name, name, strlen(name) + 1);
    return TC_OK;
}

tc_status tc_lines_open(tc_lines **lines, const char *path, tc_error *error)
{
    const bool standard = !strcmp(path, "-");
    TC_TRY(tc_lines_from_bytes(lines, standard ? "standard input" : path, NULL, 0, error));
    (*lines)->file =
        standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if ((*lines)->file >= 0)
        return TC_OK;
    tc_set_message(error, "cannot open %s: %s", (*lines)->name, strerror(errno));
    tc_lines_free(*lines);
    *lines = NULL;
    return TC_IO;
}

void tc_lines_free(tc_lines *lines)
{
    if (lines && lines->file >= 0)
        close(lines->file);
    if (lines && lines->decoder)
        iconv_close(lines->decoder);
    if (lines)
        tc_buffer_clear(&lines->queue);
    tc_free(lines);
}

const char *tc_lines_name(const tc_lines *lines)
{
    return lines->name;
}

uint64_t tc_lines_number(const tc_lines *lines)
{
    return lines->number;
}

/* Moves the held bytes to the queue, but for a character that has not all arrived. */
static void decode(tc_lines *lines)
{
    char *in = lines->chunk, decoded[CHUNK];
    if (!lines->decoder && lines->held == 1 && (unsigned char)*in >= 0xfe && !lines->ended)
        return;
    if (!lines->decoder) {
        lines->is_utf16 =
            lines->held > 1 && (!memcmp(in, "\xff\xfe", 2) || !memcmp(in, "\xfe\xff", 2));
        iconv_t decoder = iconv_open("UTF-8", lines->is_utf16 ? "UTF-16" : "UTF-8");
        lines->failure = (intptr_t)decoder == -1 ? errno : lines->failure;
        lines->decoder = (intptr_t)decoder == -1 ? NULL : decoder;
    }
    while (lines->held && !lines->failure) {
        char *out = decoded;
        const size_t result = iconv(lines->decoder, &in, &lines->held, &out, &(size_t){CHUNK});
        const int cause = result == (size_t)-1 ? errno : 0;
        tc_buffer_add(&lines->queue, decoded, (size_t)(out - decoded));
        if (cause == EINVAL && !lines->ended)
            break;
        if (cause && cause != E2BIG && lines->is_utf16) {
            lines->failure = EILSEQ;
        } else if (cause && cause != E2BIG) {
            tc_buffer_add_text(&lines->queue, tc_utf8_of((unsigned char)*in++).text);
            lines->held--;
        }
    }
    memmove(lines->chunk, in, lines->held);
}

/* False if no input came within that time, of which -1 is no limit. */
static bool fill(tc_lines *lines, int milliseconds)
{
    const size_t room = CHUNK - lines->held;
    ssize_t length = (ssize_t)(lines->left < room ? lines->left : room);
    if (lines->file < 0) {
        memcpy(lines->chunk + lines->held, lines->memory, (size_t)length);
        lines->memory += length;
        lines->left -= (size_t)length;
    } else if (poll(&(struct pollfd){.fd = lines->file, .events = POLLIN}, 1, milliseconds) <= 0) {
        return false;
    } else if ((length = read(lines->file, lines->chunk + lines->held, room)) < 0) {
        lines->failure = errno == EINTR || errno == EAGAIN ? 0 : errno;
        return true;
    }
    if (lines->start) {
        tc_buffer *queue = &lines->queue;
        memmove(queue->text, queue->text + lines->start, queue->length - lines->start);
        tc_buffer_truncate(queue, queue->length - lines->start);
        lines->scanned -= lines->start;
        lines->start = 0;
    }
    lines->held += (size_t)length;
    lines->ended = !length;
    decode(lines);
    return true;
}

/* Whether the queue holds a line, or can get no more of one. Leaves `scanned` on the line's end, on
 * a NUL or at the queue's end. CR, LF, CR LF and the CR CR LF of a file converted twice end one. */
static bool is_settled(tc_lines *lines)
{
    const bool stopped = lines->ended || lines->failure || lines->queue.failed;
    const size_t unread = lines->queue.length - lines->start;
    if (!unread)
        return stopped;
    const char *next = lines->queue.text + lines->start;
    if (lines->after_return && unread == 1 && *next == '\r' && !stopped)
        return false;
    if (lines->after_return && next[*next == '\r'] == '\n')
        lines->scanned = lines->start += 1 + (size_t)(*next == '\r');
    lines->after_return = false;
    lines->scanned += strcspn(lines->queue.text + lines->scanned, "\r\n");
    return stopped || lines->scanned < lines->queue.length || unread > MAX_LINE_BYTES;
}

bool tc_lines_ready(tc_lines *lines)
{
    while (!is_settled(lines))
        if (!fill(lines, 0))
            return false;
    return true;
}

tc_status tc_lines_next_whole(tc_lines *lines, char **line, tc_error *error)
{
    *line = NULL;
    while (!is_settled(lines))
        fill(lines, -1);
    const bool complete = lines->scanned < lines->queue.length;
    if (lines->queue.failed || lines->failure == ENOMEM)
        return tc_out_of_memory(error);
    if (!complete && lines->failure)
        return tc_fail(error, lines->failure == EILSEQ ? TC_INVALID : TC_IO, "cannot read %s: %s",
                       lines->name, strerror(lines->failure));
    if (!complete && lines->scanned == lines->start)
        return TC_OK;
    char *text = lines->queue.text + lines->start, *end = lines->queue.text + lines->scanned;
    const char *fault =
        !strncmp(text, "\x1f\xc2\x8b", 3)     ? "this is gzip; unpack it with zcat, and give -"
        : !strncmp(text, ">>planar_code", 13) ? "planar_code is not read; run plantri with -g"
        : complete && !*end ? "a NUL byte shows that this is not text; save it as UTF-8 text or CSV"
                            : NULL;
    if (fault || end - text > MAX_LINE_BYTES)
        return tc_fail(error, fault ? TC_INVALID : TC_LIMIT, "%s:%" PRIu64 ": %s", lines->name,
                       lines->number + 1, fault ? fault : "the line is past the limit of 1 GiB");
    lines->after_return = *end == '\r';
    lines->start = lines->scanned += complete;
    lines->number++;
    *(end > text && end[-1] == '\x1a' ? end - 1 : end) = '\0'; /* DOS marks a file's end so */
    while (!strncmp(text, "\xef\xbb\xbf", 3))
        text += 3;
    *line = text;
    return TC_OK;
}

tc_status tc_lines_next(tc_lines *lines, char **line, tc_error *error)
{
    TC_TRY(tc_lines_next_whole(lines, line, error));
    for (char *end = *line ? strchr(*line, '\0') : NULL; end != *line; *end = '\0')
        if (end[-1] == ' ' || end[-1] == '\t')
            end--;
        else if (end - *line > 1 && !memcmp(end - 2, "\xc2\xa0", 2))
            end -= 2;
        else
            break;
    return TC_OK;
}
