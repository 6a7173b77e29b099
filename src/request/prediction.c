/* What a bundle's plan predicts of each of its jobs. */
#include "request/request.h"

/* Fitted to GMP's conversion from 10^5 to 10^8 bits. */
static double printing_seconds(double bits)
{
    const double levels = 1 + ilogb(bits + 1);
    return 3.7e-12 * bits * levels * levels * levels;
}

tc_result tc_bundle_predict(const tc_bundle *bundle, uint64_t job, tc_simd simd)
{
    const tc_cost *cost = &bundle->plan.cost;
    tc_result result = tc_blank_result();
    result.index = bundle->first + job * bundle->stride;
    result.method = bundle->plan.method ? bundle->plan.method : "";
    result.kernel = tc_simd_name(cost->vectorised ? simd : TC_SIMD_NONE);
    if (bundle->status == TC_OK && bundle->plan.is_surveyed) {
        result.least_seconds = cost->seconds / (double)bundle->count;
        result.least_bytes = cost->bytes;
    }
    if (bundle->status != TC_OK || cost->rough)
        return result;
    double bits = cost->bits;
    const tc_series *series = &bundle->series;
    if (bundle->job.modulus)
        bits = fmin(bits, (double)mpz_sizeinbase(bundle->job.modulus, 2));
    else if (bundle->is_series)
        bits *= (double)(series->first + job * series->step + 1) /
                ((double)(series->first + (series->terms - 1) * series->step) + 1);
    else if (bundle->job.is_root)
        bits /= 2;
    result.seconds = cost->seconds / (double)bundle->count + printing_seconds(bits);
    result.bytes = cost->bytes;
    result.digits = floor(bits * log10(2)) + 1;
    return result;
}

tc_error tc_bundle_describe_spread(const tc_bundle *bundle, const tc_machine *machine)
{
    const tc_cost *cost = &bundle->plan.cost;
    tc_error line = {""};
    if (machine->cluster && cost->imbalance == 0)
        tc_set_message(&line, "1 of %u; only a large indexed sweep is spread",
                       machine->cluster->processes);
    else if (machine->cluster)
        tc_set_message(&line,
                       "%u, each with that memory and sending about %s; the fullest holds %.2f "
                       "times an even share",
                       machine->cluster->processes, tc_show_bytes(cost->traffic).text,
                       cost->imbalance);
    return line;
}
