/* The progress bar, on standard error. */
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "cli/cli.h"

#define ERASE "\r\033[K"
#define QUIET_SECONDS 1.0
#define REDRAW_SECONDS 0.1
#define LOG_SECONDS 2.0

static struct {
    bool forced, redrawn;
    double began, next_drawing;
    double stage_began, stage_base, fraction;
    char title[64];
} bar;
static atomic_bool showing;

static double now(void)
{
    struct timespec moment;
    clock_gettime(CLOCK_MONOTONIC, &moment);
    return (double)moment.tv_sec + (double)moment.tv_nsec * 1e-9;
}

/* Nothing can be done about a terminal that takes no more. */
static bool put(const char *text)
{
    return write(STDERR_FILENO, text, strlen(text)) >= 0;
}

void cli_bar_erase(void)
{
    if (atomic_exchange(&showing, false))
        put(ERASE);
}

static void describe_time(char *text, size_t size, double seconds, const char *suffix)
{
    if (seconds < 100)
        snprintf(text, size, "  %.0f s %s", seconds, suffix);
    else if (seconds < 6000)
        snprintf(text, size, "  %.0f min %s", seconds / 60, suffix);
    else if (seconds < 2 * 86400)
        snprintf(text, size, "  %.1f h %s", seconds / 3600, suffix);
    else
        snprintf(text, size, "  %.3g days %s", seconds / 86400, suffix);
}

/* A line that wrapped could not be erased. */
static int line_width(void)
{
    struct winsize window;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col - 1 : 79;
}

static void draw(double fraction, const char *timing)
{
    static const char full[] = "##############################";
    static const char empty[] = "..............................";
    const int filled = (int)(fraction * (sizeof full - 1));
    char line[192], output[208];
    snprintf(line, sizeof line, "%s[%.*s%s] %3d%%%s", bar.title, filled, full, empty + filled,
             (int)(fraction * 100), timing);
    if (bar.redrawn)
        snprintf(output, sizeof output, "\r%.*s\033[K", line_width(), line);
    else
        snprintf(output, sizeof output, "%s\n", line);
    put(output);
    showing = bar.redrawn;
}

static bool on_progress(void *context, double fraction)
{
    (void)context;
    const double moment = now();
    fraction = fraction > 0 ? (fraction < 1 ? fraction : 1) : 0;
    /* The rate is measured from the first report, since a resumed run starts part of the way. */
    if (bar.stage_began == 0 || fraction < bar.fraction) {
        bar.stage_began = moment;
        bar.stage_base = fraction;
    }
    bar.fraction = fraction;
    if (moment < bar.next_drawing)
        return true;
    bar.next_drawing = moment + (bar.redrawn ? REDRAW_SECONDS : LOG_SECONDS);
    const double elapsed = moment - bar.stage_began, gained = fraction - bar.stage_base;
    char timing[48] = "";
    if (gained > 0 && elapsed > QUIET_SECONDS / 2)
        describe_time(timing, sizeof timing, elapsed / gained * (1 - fraction), "left");
    draw(fraction, timing);
    return true;
}

void cli_bar_attach(tc_options *options, bool forced)
{
    bar.redrawn = cli_is_screen(STDERR_FILENO);
    bar.forced = forced;
    if (!forced && !bar.redrawn)
        return;
    bar.began = now();
    bar.next_drawing = bar.began + (forced ? 0 : QUIET_SECONDS);
    tc_options_set_progress(options, on_progress, NULL);
}

void cli_bar_begin_stage(const char *title)
{
    snprintf(bar.title, sizeof bar.title, "%s ", title);
    bar.stage_began = 0;
}

void cli_bar_finish(bool done)
{
    if (!bar.forced || !done) {
        cli_bar_erase();
        return;
    }
    char timing[48];
    describe_time(timing, sizeof timing, now() - bar.began, "in all");
    bar.title[0] = '\0';
    draw(1, timing);
    if (atomic_exchange(&showing, false))
        put("\n");
}
