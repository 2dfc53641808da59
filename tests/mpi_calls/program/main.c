#include "parts.h"

#include <stdio.h>
#include <string.h>

int rank;

void show(const char *label, const int *values, int count)
{
    unsigned hash = 0;
    for (int i = 0; i < count; i++)
        hash = hash * 31 + (unsigned)values[i];
    printf("%d %s: %d..%d #%u\n", rank, label, values[0], values[count - 1], hash);
}

void show_one(const char *label, long value)
{
    printf("%d %s: %ld\n", rank, label, value);
}

void fill(int *values, int count)
{
    for (int i = 0; i < count; i++)
        values[i] = 100 * rank + i + 1;
}

int name_peer(int peer)
{
    return peer == MPI_PROC_NULL ? -100 : peer;
}

static void run_environment(void)
{
    int flag = 0;
    int *bound = NULL;
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_name(MPI_COMM_WORLD, "everyone");
    MPI_Pcontrol(1);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &bound, &flag);
    show_one("tag bound", flag && *bound >= 32767);
    MPI_Query_thread(&flag);
    show_one("thread level", flag >= MPI_THREAD_FUNNELED);
    double start = MPI_Wtime();
    int *memory = NULL;
    MPI_Alloc_mem(SIZE * sizeof *memory, MPI_INFO_NULL, &memory);
    fill(memory, SIZE);
    show("allocated", memory, SIZE);
    MPI_Free_mem(memory);
    show_one("time goes on", MPI_Wtime() >= start);
    int (*volatile ask)(MPI_Comm, int *) = MPI_Comm_size;
    show_one("through a pointer", ask(MPI_COMM_WORLD, &flag) == MPI_SUCCESS ? flag : -1);
    show_one("profiling name", PMPI_Barrier(MPI_COMM_WORLD) == MPI_SUCCESS);
}

static int is_wanted(const char *part, int argc, char **argv)
{
    return argc < 2 || !strcmp(argv[1], part);
}

int main(int argc, char **argv)
{
    int phases[5];
    MPI_Initialized(&phases[0]);
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &phases[1]);
    MPI_Initialized(&phases[2]);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (is_wanted("environment", argc, argv))
        run_environment();
    if (is_wanted("collectives", argc, argv))
        run_collectives();
    if (is_wanted("messages", argc, argv))
        run_messages();
    if (is_wanted("requests", argc, argv))
        run_requests();
    if (is_wanted("communicators", argc, argv))
        run_communicators();
    if (is_wanted("datatypes", argc, argv))
        run_datatypes();
    MPI_Finalized(&phases[3]);
    MPI_Finalize();
    MPI_Finalized(&phases[4]);
    show("phases", phases, 5);
    return 0;
}
