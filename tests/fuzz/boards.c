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
    tc_setting *settings;
    size_t count;
    if (succeeded(tc_settings_split(&settings, &count, text, &error), &error) &&
        !names_a_file(settings, count))
        check_settings(settings, count);
    tc_free(settings);
    tc_free(text);
    return 0;
}
