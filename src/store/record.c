/* The lines that shard and checkpoint files are made of. */
#include "store/store.h"

enum { CHECKSUM_DIGITS = 16 };
static const char hex_digits[] = "0123456789abcdef";

uint64_t tc_hash(uint64_t hash, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * 0x100000001b3U;
    return hash;
}

tc_buffer tc_record_start(const char *keyword)
{
    tc_buffer record = {0};
    tc_buffer_add_text(&record, keyword);
    return record;
}

void tc_record_add_number(tc_buffer *record, uint64_t number)
{
    tc_buffer_format(record, " %" PRIu64, number);
}

void tc_record_add_numbers(tc_buffer *record, const uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        tc_record_add_number(record, numbers[i]);
}

void tc_record_add_text(tc_buffer *record, const char *text)
{
    tc_buffer_add_text(record, *text ? " " : " %");
    for (; *text; text++) {
        const unsigned char byte = (unsigned char)*text;
        if (byte <= ' ' || byte > '~' || byte == '%')
            tc_buffer_format(record, "%%%02x", byte);
        else
            tc_buffer_add(record, text, 1);
    }
}

/* In hexadecimal, which takes linear time at any length. */
static void add_integer(tc_buffer *record, mpz_srcptr value)
{
    tc_buffer_add_text(record, " ");
    char *digits = tc_buffer_extend(record, mpz_sizeinbase(value, 16) + (mpz_sgn(value) < 0));
    if (digits)
        mpz_get_str(digits, 16, value);
}

/* Unless the one statistic is the position, the ranges lead the message: "ranges 0..4 -2..2; ". */
void tc_record_add_message(tc_buffer *record, const tc_result *result)
{
    tc_error text;
    tc_set_message(&text, "%sranges", result->is_whole_row ? "whole " : "");
    for (size_t i = 0; i < result->statistics; i++)
        tc_set_message(&text, "%s %" PRId64 "..%" PRId64, text.message, result->least[i],
                       (int64_t)((uint64_t)result->least[i] + result->span[i] - 1));
    if (*result->message)
        tc_set_message(&text, "%s; %s", text.message, result->message);
    tc_record_add_text(record,
                       result->statistics > 1 || result->least[0] ? text.message : result->message);
}

void tc_record_add_result(tc_buffer *record, const tc_result *result)
{
    tc_record_add_number(record, result->index);
    tc_record_add_number(record, result->status);
    tc_record_add_text(record, result->label);
    tc_record_add_text(record, result->method);
    tc_record_add_text(record, result->agreed);
    tc_record_add_message(record, result);
    tc_record_add_number(record, result->length);
    for (size_t k = 0; k < result->length; k++)
        add_integer(record, result->values + k);
}

void tc_record_seal(tc_buffer *record)
{
    tc_buffer_format(record, " %016" PRIx64 "\n",
                     tc_hash(TC_HASH_START, record->text, record->length));
}

tc_fields tc_record_open(char *line)
{
    const size_t length = strlen(line), body = length - CHECKSUM_DIGITS - 1;
    if (length <= CHECKSUM_DIGITS + 1)
        return (tc_fields){line, .bad = true};
    char expected[CHECKSUM_DIGITS + 2];
    snprintf(expected, sizeof expected, " %016" PRIx64, tc_hash(TC_HASH_START, line, body));
    const bool bad = strcmp(line + body, expected) != 0;
    line[body] = '\0';
    return (tc_fields){line, bad};
}

/* NULL once the fields are bad or used up. */
static char *next_field(tc_fields *fields)
{
    char *field = fields->next;
    const size_t length = strcspn(field, " ");
    fields->bad = fields->bad || length == 0;
    if (fields->bad)
        return NULL;
    fields->next += length + (field[length] == ' ');
    field[length] = '\0';
    return field;
}

uint64_t tc_field_number(tc_fields *fields)
{
    uint64_t number = 0;
    for (const char *digit = next_field(fields); digit && *digit; digit++)
        if (*digit < '0' || *digit > '9' || __builtin_mul_overflow(number, 10, &number) ||
            __builtin_add_overflow(number, *digit - '0', &number))
            fields->bad = true;
    return fields->bad ? 0 : number;
}

const char *tc_field_word(tc_fields *fields)
{
    char *field = next_field(fields);
    if (!field || strcmp(field, "%") == 0)
        return "";
    char *out = field;
    for (const char *in = field; *in; in++) {
        const bool is_escape = *in == '%';
        fields->bad |= is_escape && strspn(in + 1, hex_digits) < 2;
        if (fields->bad)
            return "";
        *out++ = (char)(is_escape ? strtol((char[]){in[1], in[2], '\0'}, NULL, 16) : *in);
        in += is_escape ? 2 : 0;
    }
    *out = '\0';
    return field;
}

void tc_field_message(tc_fields *fields, tc_result *result)
{
    const char *at = result->message = tc_field_word(fields);
    result->is_whole_row = strncmp(at, "whole ranges ", strlen("whole ranges ")) == 0;
    at += result->is_whole_row ? strlen("whole ") : 0;
    if (strncmp(at, "ranges ", strlen("ranges ")) != 0)
        return;
    const size_t most = sizeof result->span / sizeof *result->span;
    char *end;
    for (at += strlen("ranges"); *at == ' ' && result->statistics < most; at = end) {
        const size_t i = result->statistics++;
        result->least[i] = strtoll(at, &end, 10);
        result->span[i] =
            (uint64_t)strtoll(end + strspn(end, "."), &end, 10) - (uint64_t)result->least[i] + 1;
        fields->bad |= !result->span[i];
    }
    result->message = at + strspn(at, "; ");
}

tc_status tc_field_result(tc_fields *fields, tc_saved_result *saved, tc_error *error)
{
    tc_result *result = &saved->result;
    tc_integers *values = &saved->values;
    tc_integers_clear(values);
    *result = tc_blank_result();
    result->index = tc_field_number(fields);
    const uint64_t status = tc_field_number(fields);
    result->label = tc_field_word(fields);
    result->method = tc_field_word(fields);
    result->agreed = tc_field_word(fields);
    tc_field_message(fields, result);
    const uint64_t length = tc_field_number(fields);
    if (status > TC_CANCELLED || length > strlen(fields->next) ||
        (length > 0 && !tc_was_counted((tc_status)status)))
        fields->bad = true;
    result->status = fields->bad ? TC_INVALID : (tc_status)status;
    TC_TRY(tc_integers_init(values, fields->bad ? 0 : length, error));
    for (size_t k = 0; k < values->length; k++) {
        const char *digits = next_field(fields);
        if (!digits || digits[(*digits == '-') + strspn(digits + (*digits == '-'), hex_digits)] ||
            mpz_set_str(values->values + k, digits, 16) != 0)
            fields->bad = true;
    }
    result->length = values->length;
    result->values = values->values;
    return TC_OK;
}

void tc_saved_result_clear(tc_saved_result *saved)
{
    tc_integers_clear(&saved->values);
    tc_free(saved->line);
}

void tc_field_residues(tc_fields *fields, const tc_window *window)
{
    if (tc_field_number(fields) != window->count)
        fields->bad = true;
    for (size_t i = 0; i < window->count && !fields->bad; i++) {
        const uint64_t prime = window->primes[i] = tc_field_number(fields);
        for (size_t k = 0; k < window->width; k++) {
            const uint64_t residue = tc_field_number(fields);
            window->residues[i * window->width + k] = residue;
            if (residue >= prime || prime < 2 || prime >> 63)
                fields->bad = true;
        }
    }
}

bool tc_fields_are_done(const tc_fields *fields)
{
    return !fields->bad && *fields->next == '\0';
}
