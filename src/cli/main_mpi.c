/* The tilecount-mpi command: rank 0 runs tilecount, and the others hold parts of its sweeps. By
 * default MPI ends the whole job on any error, so no call's result needs a check. */
#include <mpi.h>
#include <stdlib.h>
#include <time.h>

#include "cli/cli.h"

/* MPI counts in an int. */
enum { LONGEST_MESSAGE = 1 << 30 };

/* MPI spins as it waits. A rank that has waited long sleeps instead, and leaves its core to rank 0
 * while that plans, or counts something that is not spread. */
static void wait_for(MPI_Request *requests, int count)
{
    MPI_Status statuses[2]; /* With MPICH, MPI_STATUSES_IGNORE draws a warning from gcc. */
    const double start = MPI_Wtime();
    for (int done = 0; !done;) {
        MPI_Testall(count, requests, &done, statuses);
        if (!done && MPI_Wtime() - start > 2e-3)
            nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
    }
}

static int piece_of(size_t length, size_t done)
{
    return length - done < LONGEST_MESSAGE ? (int)(length - done) : LONGEST_MESSAGE;
}

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know MPI_Testall. */
static void swap(void *context, unsigned to, const void *sent, size_t sent_length, unsigned from,
                 void *received, size_t received_length)
{
    (void)context;
    for (size_t done = 0; done < sent_length || done < received_length; done += LONGEST_MESSAGE) {
        MPI_Request requests[2];
        int count = 0;
        if (done < received_length)
            MPI_Irecv((char *)received + done, piece_of(received_length, done), MPI_BYTE, (int)from,
                      0, MPI_COMM_WORLD, &requests[count++]);
        if (done < sent_length)
            MPI_Isend((const char *)sent + done, piece_of(sent_length, done), MPI_BYTE, (int)to, 0,
                      MPI_COMM_WORLD, &requests[count++]);
        wait_for(requests, count);
    }
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

static tc_cluster find_cluster(void)
{
    int rank, ranks, neighbours;
    MPI_Comm machine;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &neighbours);
    MPI_Comm_free(&machine);
    return (tc_cluster){(unsigned)rank, (unsigned)ranks, (unsigned)neighbours, swap, NULL};
}

int main(int argc, char **argv)
{
    int threading, status = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    const tc_cluster cluster = find_cluster();
    if (cluster.process == 0) {
        /* mpirun gives this rank a terminal, wherever the output goes from there. */
        setenv("NO_COLOR", "1", 1);
        status = tc_cli_main(argc, argv, &cluster);
        tc_cluster_dismiss(&cluster);
    } else {
        tc_cluster_serve(&cluster);
    }
    MPI_Finalize();
    return status;
}
