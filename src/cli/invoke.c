/* Runs one command, and turns its outcome into an exit status. */
#include <ctype.h>
#include <errno.h>
#include <stdatomic.h>
#include <strings.h>
#include <unistd.h>

#include "cli/cli.h"

/* clang-format off */
const tc_command *const tc_commands[] = {
    &tc_count_command, &tc_list_command, &tc_sample_command, &tc_solve_command,
    &tc_placements_command, &tc_seq_command, &tc_table_command, &tc_batch_command,
    &tc_verify_command, &tc_identify_command, &tc_catalogue_command, &tc_recurrence_command,
    &tc_probabilities_command, &tc_export_command, &tc_merge_command, &tc_selftest_command, NULL};
/* clang-format on */

/* GMP has no way to hear of a failed allocation, so this is the end. */
static void *gmp_reallocate(void *memory, size_t old_size, size_t size)
{
    static atomic_flag failing = ATOMIC_FLAG_INIT;
    (void)old_size;
    void *moved = realloc(memory, size);
    if (moved)
        return moved;
    while (atomic_flag_test_and_set(&failing))
        pause();
    cli_say("out of memory: a further %zu bytes were refused; try --mod, or a smaller job", size);
    _exit(TC_LIMIT);
}

static void *gmp_allocate(size_t size)
{
    return gmp_reallocate(NULL, 0, size);
}

/* The library ignores a cap that it does not know, which would hide a typing error. */
static tc_status check_environment(tc_cli *cli)
{
    const char *cap = getenv("TILECOUNT_SIMD");
    if (!cap || !*cap || strcasecmp(cap, "none") == 0 || strcasecmp(cap, "avx2") == 0 ||
        strcasecmp(cap, "avx512") == 0)
        return TC_OK;
    return cli_refuse(cli, "TILECOUNT_SIMD is \"%.60s\"; it may be none, avx2 or avx512", cap);
}

const tc_command *cli_command_named(const char *name)
{
    const tc_command *const *command = tc_commands;
    while (*command && strcmp(name, (*command)->name) != 0)
        command++;
    return *command;
}

/* The only letters that a board of letters alone can have are those of "nxn". */
static bool is_command_like(const char *word)
{
    size_t letters = 0;
    while (isalpha((unsigned char)word[letters]))
        letters++;
    return !word[letters] && strspn(word, "nNxXmM") < letters && strcmp(word, "aztec") != 0;
}

static tc_status run(tc_cli *cli, char **words, size_t count)
{
    TRY(tc_arguments_sort(&cli->line, (const char *const *)words, count, &cli->error));
    tc_arguments *line = cli->line;
    const bool wants_help = *line->operands && !strcmp(*line->operands, "help");
    const char *word = line->operands[wants_help] ? line->operands[wants_help] : "";
    const tc_command *named = cli_command_named(word);
    if (!named && is_command_like(word))
        return cli_refuse(
            cli, "\"%.60s\" is neither a command nor a board such as 8x8; see tilecount --help",
            word);
    cli->command = named ? named : &tc_count_command;
    if (wants_help || cli_option(cli, "help")) {
        cli_help(named);
        return TC_OK;
    }
    TRY(check_environment(cli));
    if (cli_option(cli, "version")) {
        cli_print("tilecount %s\nGMP %s\nvector kernel: %s\n", tc_version(), gmp_version,
                  tc_kernel());
        return TC_OK;
    }
    line->operands += named != NULL;
    line->operand_count -= named != NULL;
    TRY(cli_configure(cli));
    return cli_close_report(cli, cli->command->run(cli));
}

static tc_status conclude(const tc_cli *cli, tc_status status)
{
    cli_flush();
    /* Some file systems report a failed write only at the close. */
    int output_error = cli_output_error();
    if (!output_error && close(STDOUT_FILENO) != 0 && errno != EBADF && errno != EINTR)
        output_error = errno;
    cli_bar_finish(status == TC_OK && !output_error);
    /* The reader has seen enough. That is no fault, but a verdict unheard is not a pass. */
    if (output_error == EPIPE)
        return cli->command == &tc_verify_command ? TC_IO : TC_OK;
    if (output_error) {
        const char *path = cli->line ? cli_option(cli, "output") : NULL;
        cli_say("cannot write to %s: %s", path ? path : "standard output", strerror(output_error));
        return TC_IO;
    }
    if (status != TC_OK && cli->error.message[0])
        cli_say("%s", cli->error.message);
    return status == TC_UNSUPPORTED ? TC_INVALID : status == TC_CANCELLED ? TC_LIMIT : status;
}

int tc_cli_main(int argc, char **argv, const tc_cluster *cluster)
{
    mp_set_memory_functions(gmp_allocate, gmp_reallocate, NULL);
    cli_guard_output();
    tc_cli cli = {.cluster = cluster ? *cluster : (tc_cluster){0}};
    mpz_inits(cli.count, cli.start, NULL);
    tc_status status = run(&cli, argv + (argc > 0), argc > 0 ? (size_t)argc - 1 : 0);
    /* The name of a file may look like any slip. */
    const bool has_files = cli.command && cli.command->reads_files;
    if (status == TC_INVALID && argc > 0 && cli.error.message[0] && !has_files)
        cli_suggest(&cli, argv + 1);
    status = conclude(&cli, status);
    mpz_clears(cli.count, cli.start, NULL);
    tc_probabilities_free(cli.probabilities);
    tc_recurrence_free(cli.recurrence);
    tc_sheet_free(cli.sheet);
    tc_shard_free(cli.shard);
    tc_writer_free(cli.writer);
    tc_terms_free(cli.terms);
    tc_batch_free(cli.batch);
    tc_problem_free(cli.problem);
    tc_graphs_free(cli.graphs);
    tc_options_free(cli.options);
    tc_free(cli.line);
    return (int)status;
}
