/* The one reader of records: the lines of a batch, of terms, of a graph or of a spreadsheet's
 * picture, cut into fields. */
#ifndef TC_TEXT_READ_RECORD_READER_H
#define TC_TEXT_READ_RECORD_READER_H

#include "base/lines.h"
#include "text/span.h"

#define TC_DIGITS "0123456789"

typedef struct tc_field {
    char *text;        /* trimmed and unquoted; it may be altered */
    size_t start, end; /* where it was written in the record */
    bool quoted;
} tc_field;

/* Starts zeroed but for the first group. Its user may change that between records. */
typedef struct tc_record_reader {
    tc_lines *lines;        /* borrowed */
    char separator;         /* ' ' is any run of blanks. If it is 0, the next record sets it */
    bool keeps_hashes;      /* nothing is a comment */
    bool has_brackets;      /* they keep a field whole, as do apostrophes around it */
    size_t options_field;   /* from this one on, counted from 1, "--name" runs to the line's end */
    size_t header_width;    /* if there is a header, so that no comment may hide a row's cells */
    bool starts_with_label; /* and whether its first column is not read, and so may hold "#12" */

    /* The last record. */
    tc_buffer text; /* as it was written */
    uint64_t line;
    tc_field *fields;
    size_t count;      /* up to the last that is not empty, so 0 for an empty row or a comment */
    size_t written;    /* with the empty ones after that */
    const char *fault; /* why it cannot be read; or NULL */

    tc_buffer cells;
    size_t capacity;
} tc_record_reader;

/* Cuts up the line that was just read, and reads on while a quoted field does. It fails only if
 * memory runs out. */
tc_status tc_record_cut(tc_record_reader *reader, const char *line, tc_error *error);

/* Cuts the last record again, after a change to the first group. */
tc_status tc_record_cut_again(tc_record_reader *reader, tc_error *error);

void tc_record_reader_clear(tc_record_reader *reader);

/* Empty past the last. */
static inline const char *tc_field_text(const tc_record_reader *reader, size_t field)
{
    return field < reader->count ? reader->fields[field].text : "";
}

/* Whether the line only wraps the file: a Markdown fence, or a spreadsheet's "sep=;". */
bool tc_is_wrapping(const char *line);

/* Whether the text starts with what a spreadsheet leaves where a formula failed, such as #REF!. */
bool tc_is_error_value(const char *text);

static inline bool tc_starts_option(const char *text)
{
    return text[0] == '-' && text[1] == '-' && text[2] >= 'a' && text[2] <= 'z';
}

/* Whether a field is one of some titles, which spaces part. Case is ignored, and so are spaces and
 * underscores in the field. */
bool tc_is_title(const char *field, const char *titles);

/* Fails with a message that starts at a line of a file. A macro, like tc_fail(). */
void tc_set_line_message(const char *file, uint64_t line, tc_error *error, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
#define tc_refuse_line(...) (tc_set_line_message(__VA_ARGS__), (tc_status)TC_INVALID)

/* Adds a line of that form to `notes`, which may be NULL. */
void tc_note_line(tc_buffer *notes, const char *file, uint64_t line, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* ---- Numbers, as programs and spreadsheets write them: -3, 3.0, 3,0, 3e+05 or 3.10e+01 ---- */

typedef enum tc_number_form {
    TC_NOT_A_NUMBER,
    TC_FRACTION,
    TC_AMBIGUOUS, /* 1.000 or 1,500, whose mark may as well part thousands */
    TC_ROUNDED,   /* 1.23E+11, which has lost its last digits */
    TC_WHOLE
} tc_number_form;

typedef struct tc_number {
    tc_number_form kind;
    bool negative;
    tc_span digits; /* of its whole part, among which the point may lie */
    unsigned zeros; /* that follow them */
} tc_number;

tc_number tc_read_number(const char *text);

/* Writes out the size of a number that is rounded or whole. */
void tc_add_digits(tc_buffer *text, tc_number number);

/* A whole number of at most TC_MAX_INDEX either way, which leaves room to add a position to it. */
#define TC_MAX_INDEX ((int64_t)9000000000000000000)
bool tc_read_whole(int64_t *value, const char *text);

#endif
