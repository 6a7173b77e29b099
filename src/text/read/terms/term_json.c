/* Terms in JSON, however it is laid out: the records of `seq` and `table`, or an entry of OEIS. */
#include "text/read/terms/terms.h"

/* The keys from KEY_PART on name the parts of a record. */
enum { NO_KEY, KEY_NUMBER, KEY_OFFSET, KEY_DATA, KEY_PART, KEY_OTHER = KEY_PART + TC_PARTS };

static tc_status take_value(tc_term_scan *s, char *text)
{
    const int key = s->key;
    int64_t number;
    s->key = key == KEY_OTHER ? key : NO_KEY;
    if (key == NO_KEY)
        return tc_scan_refuse(s, text, "has no key, in a file of JSON");
    if (key == KEY_NUMBER && tc_read_whole(&number, text) && number >= 0 && number < 1000000)
        tc_format_text(s->terms->id, sizeof s->terms->id, "A%06d", (int)number);
    if (key == KEY_DATA && s->words)
        return tc_scan_refuse(s, text, "starts a second entry; verify one at a time");
    if (key < KEY_PART || key == KEY_OTHER)
        return key == KEY_DATA     ? tc_scan_words(s, text)
               : key == KEY_OFFSET ? tc_scan_offset(s, text)
                                   : TC_OK;
    tc_buffer *part = &s->parts[key - KEY_PART];
    if (part->length)
        return tc_scan_refuse(s, text, "is a second value for one field of a record");
    tc_buffer_add(part, text, strlen(text) + 1);
    return part->failed ? tc_out_of_memory(s->error) : TC_OK;
}

/* An object that holds another, as OEIS's count of its results does, is no record. */
static tc_status take_brace(tc_term_scan *s, char brace)
{
    const char *part[TC_PARTS];
    for (size_t i = 0; i < TC_PARTS; i++) {
        part[i] = s->parts[i].length ? s->parts[i].text : NULL;
        s->parts[i].length = 0;
    }
    s->key = NO_KEY;
    if (part[TC_PART_N] && part[TC_PART_TERM])
        return tc_scan_record(s, part);
    return part[TC_PART_N] || (part[TC_PART_TERM] && brace == '}' && !s->words)
               ? tc_scan_refuse(s, "}", "ends a record, which needs both \"n\" and \"count\"")
               : TC_OK;
}

tc_status tc_scan_json(tc_term_scan *s, char *line)
{
    s->is_json = s->is_entry = true;
    for (char *at = line; *(at += strspn(at, " \t,:[]")) && *at != '#';) {
        if (*at == '{' || *at == '}') {
            TC_TRY(take_brace(s, *at++));
            continue;
        }
        const bool quoted = *at == '"';
        char *text = at + quoted;
        for (at = text; *at && (quoted ? *at != '"' : !strchr(" \t,:\"[]{}", *at));)
            at += *at == '\\' && at[1] ? 2 : 1;
        const char next = *at;
        if (quoted && !next)
            return tc_scan_refuse(s, text, "is cut short: its quote is never closed");
        *at = '\0';
        if (quoted && at[1 + strspn(at + 1, " \t")] == ':')
            s->key = !strcmp(text, "number")   ? KEY_NUMBER
                     : !strcmp(text, "offset") ? KEY_OFFSET
                     : !strcmp(text, "data")   ? KEY_DATA
                                               : KEY_PART + tc_part_named(text);
        else
            TC_TRY(take_value(s, text));
        *at = (char)(quoted ? ' ' : next);
    }
    return TC_OK;
}
