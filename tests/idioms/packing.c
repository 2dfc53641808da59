/* Arrays that a root packs in a loop and keeps, while the others unpack them in a loop. */
#include "cases.h"

struct body {
    int kind;
    double place[2];
    int tag;
};

static void fill(struct body *bodies, int count, int rank)
{
    for (int i = 0; i < count; i++) {
        bodies[i].kind = rank ? 0 : i + 1;
        bodies[i].place[0] = rank ? 0 : 1.5;
        bodies[i].place[1] = rank ? 0 : 0.1;
        bodies[i].tag = rank;
    }
}

static void pack(double *buffer, const struct body *bodies, int count)
{
    for (int i = 0, at = 0; i < count; i++) {
        buffer[at++] = bodies[i].kind;
        buffer[at++] = bodies[i].place[0];
        buffer[at++] = bodies[i].place[1];
    }
}

static void unpack(struct body *bodies, const double *buffer, int count)
{
    for (int i = 0; i < count; i++) {
        bodies[i].kind = (int)buffer[3 * i];
        bodies[i].place[0] = buffer[3 * i + 1];
        bodies[i].place[1] = buffer[3 * i + 2];
    }
}

static void use(const struct body *bodies, int count)
{
    for (int i = 0; i < count; i++) {
        AGREE(bodies[i].kind == i + 1);
        AGREE(bodies[i].place[0] > 1);
        AGREE(bodies[i].place[1] == 0.1);
    }
}

CASE(array_of_each_arm)
{
    int n = size + 1;
    struct body *bodies;
    struct body *roots = NULL;
    double *buffer = calloc(3 * n, sizeof *buffer);
    if (rank == 0) {
        roots = bodies = malloc(n * sizeof *bodies);
        fill(bodies, n, rank);
        pack(buffer, bodies, FAULT(1) ? n - 1 : n);
        if (FAULT(2))
            bodies[n - 1].kind = 0;
        if (FAULT(3))
            buffer[size] = -1;
        MPI_Bcast(buffer, 3 * n - FAULT(4), MPI_DOUBLE, 0, WORLD);
        if (FAULT(5))
            bodies[n - 1].kind = 0;
    } else {
        bodies = malloc(n * sizeof *bodies);
        MPI_Bcast(buffer, 3 * n - FAULT(4), MPI_DOUBLE, 0, WORLD);
        if (FAULT(6))
            buffer[0] = 0;
        unpack(bodies, buffer, n);
        if (FAULT(7))
            bodies[0].place[0] = 0;
    }
    for (int i = 0; i < n; i++)
        bodies[i].place[0] += size;
    if (FAULT(8) && roots)
        roots[1].kind = 0;
    AGREE(bodies[0].place[0] > size);
    use(bodies, n);
    free(buffer);
    free(bodies);
}

CASE(array_of_all)
{
    int n = size + 1;
    struct body *bodies = malloc(n * sizeof *bodies);
    double *buffer = calloc(3 * n, sizeof *buffer);
    fill(bodies, n, rank);
    if (rank == (FAULT(1) ? 1 : 0))
        pack(buffer, bodies, n);
    MPI_Bcast(buffer, 3 * n, MPI_DOUBLE, FAULT(2) ? size - 1 : 0, WORLD);
    if (FAULT(3) ? rank > 1 : rank != 0)
        unpack(bodies, buffer, n);
    use(bodies, n);
    AGREE(FAULT(4) && bodies[size].tag);
    free(buffer);
    free(bodies);
}

CASE(part_of_an_array)
{
    int n = size + 1;
    struct body *bodies = malloc((n + FAULT(1)) * sizeof *bodies);
    double *buffer = calloc(3 * n, sizeof *buffer);
    fill(bodies, n + FAULT(1), rank);
    if (rank == 0)
        pack(buffer, bodies, n);
    MPI_Bcast(buffer, 3 * n, MPI_DOUBLE, 0, WORLD);
    if (rank != 0)
        unpack(bodies, buffer, n);
    use(bodies, n + FAULT(1));
    free(buffer);
    free(bodies);
}

enum {
    WIDTH = 20
};
static double weights[WIDTH];
static double limits[WIDTH];

CASE(two_arrays_in_one_buffer)
{
    double buffer[2 * WIDTH];
    for (int i = 0; i < WIDTH; i++) {
        weights[i] = rank + 0.1;
        limits[i] = rank + 2;
    }
    if (rank == 0)
        for (int i = 0; i < WIDTH; i++) {
            buffer[2 * i] = FAULT(1) ? (float)weights[i] : weights[i];
            buffer[2 * i + 1] = limits[i];
        }
    MPI_Bcast(buffer, 2 * WIDTH, MPI_DOUBLE, 0, WORLD);
    if (rank != 0)
        for (int i = 0; i < WIDTH; i++) {
            weights[i] = buffer[2 * i + FAULT(2)];
            limits[i] = buffer[2 * i + !FAULT(2)];
            if (FAULT(3))
                limits[i / 2] = 0;
        }
    AGREE(weights[size % WIDTH] == 0.1);
    AGREE(limits[size % 2] == 2);
}

CASE(value_sent_only_if_used)
{
    double end = rank;
    int flag = rank == 0 && size > 2;
    if (rank == 0) {
        MPI_Bcast(&flag, 1, MPI_INT, 0, WORLD);
        if (flag)
            MPI_Bcast(&end, 1, MPI_DOUBLE, 0, WORLD);
    } else {
        MPI_Bcast(&flag, 1, MPI_INT, 0, WORLD);
        end = 7;
        if (flag)
            MPI_Bcast(&end, 1, MPI_DOUBLE, 0, WORLD);
    }
    if (flag || FAULT(1))
        AGREE(end > 0);
}

CASE(empty_array_of_the_root)
{
    int n = size / 4;
    struct body *bodies = NULL;
    double *buffer = calloc(3 * n, sizeof *buffer);
    if (rank == 0) {
        if (size >= 4)
            bodies = malloc(n * sizeof *bodies);
        fill(bodies, n, rank);
        pack(buffer, bodies, n);
        MPI_Bcast(buffer, 3 * n, MPI_DOUBLE, 0, WORLD);
    } else {
        bodies = malloc(n * sizeof *bodies);
        MPI_Bcast(buffer, 3 * n, MPI_DOUBLE, 0, WORLD);
        unpack(bodies, buffer, n);
    }
    use(bodies, n);
    AGREE(FAULT(1) && bodies);
    free(buffer);
    free(bodies);
}

CASE(member_array_in_an_inner_loop)
{
    int n = size + 1;
    struct body *bodies = malloc(n * sizeof *bodies);
    double *buffer = calloc(3 * n, sizeof *buffer);
    fill(bodies, n, rank);
    if (rank == 0)
        for (int i = 0, at = 0; i < n; i++) {
            buffer[at++] = bodies[i].kind;
            for (int axis = 0; axis < 2; axis++)
                buffer[at++] = bodies[i].place[axis];
        }
    MPI_Bcast(buffer, 3 * n, MPI_DOUBLE, 0, WORLD);
    if (rank != 0)
        for (int i = 0; i < n; i++) {
            bodies[i].kind = (int)buffer[3 * i];
            for (int axis = 0; axis < 2 - FAULT(1); axis++)
                bodies[i].place[FAULT(2) ? 1 - axis : axis] = buffer[3 * i + 1 + axis];
            for (int other = 0; other < FAULT(3) * size; other++)
                bodies[other].kind = 0;
            for (int axis = 0; axis < FAULT(4) * (size % 3); axis++)
                bodies[i].place[axis] = 0;
        }
    use(bodies, n);
    free(buffer);
    free(bodies);
}
