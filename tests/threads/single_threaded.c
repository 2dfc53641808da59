/* Stands in for libraries that provide only the level SINGLE, which is 0 in all of them. */
int MPI_Init_thread(const int *argc, char ***argv, int wanted, int *provided);
int shmem_init_thread(int wanted, int *provided);

int shmem_init_thread(int wanted, int *provided)
{
    (void)wanted;
    *provided = 0;
    return 0;
}

int MPI_Init_thread(const int *argc, char ***argv, int wanted, int *provided)
{
    (void)argc;
    (void)argv;
    return shmem_init_thread(wanted, provided);
}
