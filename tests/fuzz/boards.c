/* Fuzzes a whole problem line: the board, the family and every option. */
#include "fuzz/problem_checks.h"
#include "text/read/settings.h"

static bool names_a_file(const tc_setting *settings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!strcmp(settings[i].name, "region") ||
            (settings[i].value && strchr(settings[i].value, '@')))
            return true;
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = input_text(data, size);
    tc_error error = {""};
    tc_arguments *line;
    if (succeeded(tc_arguments_of_problem(&line, text, &error), &error) &&
        !names_a_file(line->settings, line->setting_count))
        check_settings(line->settings, line->setting_count);
    tc_free(line);
    tc_free(text);
    return 0;
}
