/* Produces reference-counted frames and keeps the latest one on PE 0 for previews. */
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    NFRAME = 3,
    PIXELS = 256
};
typedef struct {
    double *px;
    int refs;
} Frame;
static Frame frames[NFRAME];
static long psync[SHMEM_REDUCE_SYNC_SIZE];
static int work[SHMEM_REDUCE_MIN_WRKDATA_SIZE + 1], mine, most;

static int max_all(int v)
{
    mine = v;
    shmem_barrier_all();
    shmem_int_max_to_all(&most, &mine, 1, 0, 0, shmem_n_pes(), work, psync);
    return most;
}

static void release(Frame *f)
{
    if (--f->refs == 0)
        shmem_free(f->px);
}

int main(int argc, char **argv)
{
    Frame *preview = NULL;
    int gain = argc > 1 ? atoi(argv[1]) : 2;
    for (int i = 0; i < SHMEM_REDUCE_SYNC_SIZE; i++)
        psync[i] = SHMEM_SYNC_VALUE;
    shmem_init();
    int me = shmem_my_pe();
    for (int k = 0; k < NFRAME; k++) {
        Frame *f = &frames[k];
        f->px = shmem_malloc(PIXELS * sizeof *f->px);
        if (!f->px)
            shmem_global_exit(1);
        f->refs = 1;
        for (int i = 0; i < PIXELS; i++)
            f->px[i] = gain * (me + k) + i;
        int peak = max_all((int)f->px[PIXELS - 1]);
        if (me == 0) {
            if (preview)
                release(preview);
            preview = f;
            f->refs++;
            printf("frame %d: peak %d\n", k, peak);
        }
        release(f);
    }
    int top = max_all(preview ? (int)preview->px[0] : 0);
    if (preview)
        release(preview);
    printf("PE %d: preview level %d\n", me, top);
    fflush(stdout);
    shmem_finalize();
    return 0;
}
