/* What a request would cost: the sum of its jobs' predictions. */
#ifndef TC_TEXT_WRITE_FORECAST_H
#define TC_TEXT_WRITE_FORECAST_H

#include "text/write/records.h"

/* Starts zeroed. A figure is negative once any job cannot predict it. */
typedef struct tc_forecast {
    uint64_t jobs, refused;
    tc_buffer label, methods, kernels;
    double seconds, bytes, digits; /* the sum, the peak and the sum */
} tc_forecast;

void tc_forecast_add(tc_forecast *forecast, const tc_result *result);

/* As plain text or JSON. `tiles` may be NULL. A single count is named by its board. */
void tc_forecast_print(tc_records *records, const tc_forecast *forecast, bool single,
                       const char *tiles);

void tc_forecast_clear(tc_forecast *forecast);

#endif
