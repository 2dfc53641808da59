/* What C programs need beyond MPI's collectives, and the local calls of MPI. */
#include <complex.h>
#include <float.h>
#include <math.h>
#include <mpi.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct particle {
    char kind;
    double position[2];
    int id;
};

static int rank, size;
static long double third = 1.0L / 3;
static const long double table[] = {0.1L, -LDBL_MIN, 2};

static int compare(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

static struct particle moved(struct particle particle)
{
    particle.position[1] += particle.id;
    return particle;
}

static void use_the_c_library(void)
{
    int numbers[] = {5, rank, 3};
    qsort(numbers, 3, sizeof *numbers, compare);
    int (*print)(FILE *, const char *, ...) = fprintf;
    ldiv_t parts = ldiv(17 + rank, 5);
    print(stdout, "%d: %d %d %ld %ld %.1f\n", rank, numbers[0], numbers[1], parts.quot, parts.rem,
          2.5F);
}

static void use_long_double(void)
{
    long double own = third * (rank + 1) + table[0];
    long double most = 0;
    MPI_Allreduce(&own, &most, 1, MPI_LONG_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    long double large = 0x1p62L + 1 + rank;
    printf("%d: %.20Lf %.20Lf %Lg %lld %.17g %.20Lf\n", rank, most, sqrtl(own), table[1],
           (long long)large, (double)own, fabsl(cimagl(csqrtl(-own))));
}

static void add_ids(void *in, void *inout, int *count, MPI_Datatype *type)
{
    int bytes = 0;
    MPI_Type_size(*type, &bytes);
    for (int i = 0; i < *count; i++)
        ((struct particle *)inout)[i].id += ((struct particle *)in)[i].id + bytes;
}

static void use_records(void)
{
    int lengths[] = {1, 2, 1};
    MPI_Aint offsets[] = {offsetof(struct particle, kind), offsetof(struct particle, position),
                          offsetof(struct particle, id)};
    MPI_Datatype members[] = {MPI_CHAR, MPI_DOUBLE, MPI_INT};
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Op add = MPI_OP_NULL;
    MPI_Type_create_struct(3, lengths, offsets, members, &type);
    MPI_Type_commit(&type);
    MPI_Op_create(add_ids, 1, &add);
    struct particle own[2] = {{'a', {1, 2}, 7}, moved((struct particle){'b', {3, 4}, rank})};
    struct particle other[2];
    struct particle total[2];
    MPI_Status status;
    int count = 0;
    MPI_Sendrecv(own, 2, type, (rank + 1) % size, 0, other, 2, type, (rank + size - 1) % size, 0,
                 MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, type, &count);
    MPI_Allreduce(own, total, 2, type, add, MPI_COMM_WORLD);
    printf("%d: %d %c %g %d\n", rank, count, other[1].kind, other[1].position[1], total[1].id);
    MPI_Op_free(&add);
    MPI_Type_free(&type);
}

static void use_local_calls(void)
{
    char name[MPI_MAX_PROCESSOR_NAME];
    char text[MPI_MAX_ERROR_STRING];
    int name_length = 0;
    int text_length = 0;
    int major = 0;
    int minor = 0;
    MPI_Get_processor_name(name, &name_length);
    MPI_Error_string(MPI_SUCCESS, text, &text_length);
    MPI_Get_version(&major, &minor);
    static char room[MPI_BSEND_OVERHEAD + 64];
    MPI_Buffer_attach(room, sizeof room);
    int got = -1;
    MPI_Bsend(&rank, 1, MPI_INT, (rank + 1) % size, 1, MPI_COMM_WORLD);
    MPI_Recv(&got, 1, MPI_INT, (rank + size - 1) % size, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    void *detached = NULL;
    int bytes = 0;
    MPI_Buffer_detach(&detached, &bytes);
    printf("%d: %d %d %d %d %d %d\n", rank, (size_t)name_length == strlen(name),
           (size_t)text_length == strlen(text), major >= 3, MPI_Wtick() < 1, got,
           detached == room && bytes == sizeof room);
}

int main(void)
{
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    use_the_c_library();
    use_long_double();
    use_records();
    use_local_calls();
    MPI_Finalize();
    return 0;
}
