/* The bytes that a datatype covers. */
#include "cases.h"

#include <stddef.h>

static MPI_Datatype committed(MPI_Datatype type)
{
    MPI_Type_commit(&type);
    return type;
}

static MPI_Datatype strided(int blocks, int stride)
{
    MPI_Datatype type;
    MPI_Type_vector(blocks, 1, stride, MPI_INT, &type);
    return committed(type);
}

/* Each process gets the data of the one before it. */
static void shift(void *sent, void *received, MPI_Datatype type, int rank, int size)
{
    MPI_Sendrecv(sent, 1, type, (rank + 1) % size, 0, received, 1, type, (rank + size - 1) % size,
                 0, WORLD, MPI_STATUS_IGNORE);
}

CASE(vector_with_gaps)
{
    int values[8] = {rank + 1, rank, rank, rank, rank, rank, rank, rank};
    MPI_Datatype type = strided(FAULT(3) && rank ? 2 : 3, FAULT(2) && rank ? 3 : 2);
    MPI_Bcast(values, 1, type, 0, WORLD);
    AGREE(values[FAULT(1) ? 1 : FAULT(4) ? 6 : 2]);
    MPI_Type_free(&type);
}

CASE(vector_that_runs_backwards)
{
    int sent[6] = {rank, rank, rank, rank, rank, rank};
    int values[6] = {0};
    int other = size % 2;
    MPI_Datatype type = strided(2, FAULT(2) ? -1 - size % 2 : -2);
    shift(sent + 4, values + 4, type, rank, size);
    AGREE(FAULT(1) || FAULT(2) ? values[2] : other);
    MPI_Type_free(&type);
}

struct particle {
    int kind;
    int owner;
    double mass;
};

CASE(some_fields_of_a_struct)
{
    struct particle particles[2] = {{rank, rank, rank}, {rank, rank, rank}};
    MPI_Datatype type;
    MPI_Aint places[] = {FAULT(2) && rank ? offsetof(struct particle, owner) : 0,
                         offsetof(struct particle, mass)};
    MPI_Datatype types[] = {MPI_INT, FAULT(3) && rank ? MPI_LONG : MPI_DOUBLE};
    MPI_Type_create_struct(2, (int[]){1, 1}, places, types, &type);
    type = committed(type);
    MPI_Bcast(particles, 1, type, 0, WORLD);
    AGREE(FAULT(1) ? particles[0].owner : particles[FAULT(4)].kind);
    MPI_Type_free(&type);
}

static MPI_Datatype pair_at(void *base, int *first, int *second)
{
    MPI_Aint start = 0;
    MPI_Aint places[2];
    MPI_Datatype type;
    if (base)
        MPI_Get_address(base, &start);
    MPI_Get_address(first, &places[0]);
    MPI_Get_address(second, &places[1]);
    places[0] -= start;
    places[1] -= start;
    MPI_Type_create_struct(2, (int[]){1, 1}, places, (MPI_Datatype[]){MPI_INT, MPI_INT}, &type);
    return committed(type);
}

CASE(datatype_over_several_variables)
{
    int first = 0;
    int second = 0;
    int spare = 0;
    int sent[2] = {rank, rank};
    void *base = FAULT(2) ? MPI_BOTTOM : &first;
    MPI_Datatype type = pair_at(base, &first, FAULT(1) || FAULT(2) ? &second : &spare);
    MPI_Sendrecv(sent, 2, MPI_INT, rank, 0, base, 1, type, rank, 0, WORLD, MPI_STATUS_IGNORE);
    AGREE(second);
    MPI_Type_free(&type);
}

CASE(resized_and_contiguous)
{
    int values[8] = {rank, rank, rank, rank, rank, rank, rank, rank};
    MPI_Datatype spread;
    MPI_Datatype type;
    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &spread);
    MPI_Type_contiguous(2, FAULT(1) ? spread : MPI_INT, &type);
    type = committed(type);
    spread = committed(spread);
    MPI_Bcast(values, FAULT(3) && rank ? 1 : 2, FAULT(2) ? spread : type, 0, WORLD);
    AGREE(values[FAULT(4) ? 4 : 1]);
    MPI_Type_free(&type);
    MPI_Type_free(&spread);
}

CASE(layout_that_differs)
{
    int values[4] = {0};
    int start = (FAULT(1) || FAULT(2) || FAULT(3) ? rank : size) % 2;
    MPI_Datatype type;
    if (FAULT(1))
        MPI_Type_indexed(1, &(int){1}, &start, MPI_INT, &type);
    else if (FAULT(2))
        MPI_Type_create_hvector(2, 1, (2 - start) * sizeof(int), MPI_INT, &type);
    else
        MPI_Type_create_subarray(1, &(int){4}, &(int){1}, &start, MPI_ORDER_C, MPI_INT, &type);
    type = committed(type);
    values[0] = values[2] = 1;
    MPI_Bcast(values, 1, type, 0, WORLD);
    AGREE(values[1]);
    MPI_Type_free(&type);
}

CASE(size_of_a_datatype)
{
    int bytes = 0;
    MPI_Aint start = 0;
    MPI_Aint extent = 0;
    MPI_Datatype type = strided(FAULT(1) ? rank + 1 : 2, FAULT(2) ? rank + 1 : 2);
    MPI_Type_size(type, &bytes);
    MPI_Type_get_extent(type, &start, &extent);
    AGREE(bytes > 4);
    AGREE(extent > 8);
    MPI_Type_free(&type);
}

CASE(datatype_or_operator_in_many_objects)
{
    MPI_Datatype *types = malloc((size + 1) * sizeof *types);
    MPI_Op *ops = malloc((size + 1) * sizeof *ops);
    for (int i = 0; i <= size; i++) {
        types[i] = FAULT(1) && i == rank ? MPI_FLOAT : MPI_INT;
        ops[i] = FAULT(2) && i == rank ? MPI_MIN : MPI_MAX;
    }
    int value = 0;
    MPI_Allreduce(&rank, &value, 1, types[0], ops[0], WORLD);
}

CASE(type_of_two_sizes)
{
    int values[2] = {rank, rank};
    MPI_Datatype *types = malloc((size + 1) * sizeof *types);
    for (int i = 0; i <= size; i++)
        types[i] = i % 2 ? MPI_INT : MPI_LONG;
    MPI_Bcast(values, 1,
              FAULT(1)   ? types[size]
              : FAULT(2) ? size % 2 ? MPI_INT : MPI_LONG
                         : MPI_LONG,
              0, WORLD);
    AGREE(values[1]);
}

CASE(vectors_of_equal_signature)
{
    int values[6] = {1, 0, 2, 0, 0, 0};
    MPI_Datatype type;
    MPI_Type_vector(2, 1, 2, MPI_INT, &type);
    MPI_Type_commit(&type);
    if (rank == 0)
        MPI_Bcast(values, 1, type, 0, WORLD);
    else
        MPI_Bcast(values, 2, MPI_INT, 0, WORLD);
    AGREE(values[FAULT(1)]);
    AGREE(FAULT(2) && values[1] == 2);
    MPI_Type_free(&type);
}

CASE(struct_whose_blocks_are_out_of_order)
{
    int values[2] = {1, 0};
    MPI_Datatype type;
    MPI_Aint places[] = {FAULT(1) ? 4 : 0, FAULT(1) ? 0 : 4};
    MPI_Type_create_struct(2, (int[]){1, 1}, places, (MPI_Datatype[]){MPI_INT, MPI_INT}, &type);
    MPI_Type_commit(&type);
    MPI_Datatype other;
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 4}, (MPI_Datatype[]){MPI_INT, MPI_INT},
                           &other);
    MPI_Type_commit(&other);
    if (rank == 0)
        MPI_Bcast(values, 1, type, 0, WORLD);
    else
        MPI_Bcast(values, 1, other, 0, WORLD);
    AGREE(values[0]);
    MPI_Type_free(&type);
    MPI_Type_free(&other);
}

struct fields {
    int first[2];
    int second;
};

CASE(datatype_beyond_an_array)
{
    struct fields fields = {{0, 0}, 0};
    int sent[2] = {rank, rank};
    MPI_Datatype type;
    MPI_Type_vector(2, 1, FAULT(1) ? 2 : 1, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Sendrecv(sent, 2, MPI_INT, rank, 0, fields.first, 1, type, rank, 0, WORLD,
                 MPI_STATUS_IGNORE);
    AGREE(fields.second);
    MPI_Type_free(&type);
}

CASE(count_beyond_an_array)
{
    struct fields fields = {{0, 0}, 0};
    int sent[3] = {rank, rank, rank};
    int length = FAULT(1) ? 2 + size % 2 : FAULT(2) ? 3 : 2;
    MPI_Sendrecv(sent, length, MPI_INT, rank, 0, fields.first, length, MPI_INT, rank, 0, WORLD,
                 MPI_STATUS_IGNORE);
    AGREE(fields.second);
}

CASE(datatype_of_two_kinds_before_the_buffer)
{
    int values[4] = {0};
    int sent[2] = {rank, rank};
    MPI_Datatype types[2];
    MPI_Type_vector(2, 1, FAULT(1) ? -1 : 1, MPI_INT, &types[0]);
    MPI_Type_vector(2, 1, FAULT(1) ? -2 : 1, MPI_INT, &types[1]);
    MPI_Type_commit(&types[0]);
    MPI_Type_commit(&types[1]);
    MPI_Sendrecv(sent, 2, MPI_INT, rank, 0, values + 2, 1, size % 2 ? types[0] : types[1], rank, 0,
                 WORLD, MPI_STATUS_IGNORE);
    AGREE(values[0]);
    MPI_Type_free(&types[0]);
    MPI_Type_free(&types[1]);
}

static void take_first(void *in, void *inout, int *length, MPI_Datatype *type)
{
    *(int *)inout = *(int *)in;
}

static int seen;

static void note(void *in, void *inout, int *length, MPI_Datatype *type)
{
    seen = 1;
}

CASE(operator_of_the_program)
{
    MPI_Op op;
    int result = 0;
    MPI_Op_create(FAULT(1) ? note : take_first, 1, &op);
    MPI_Reduce(&rank, &result, 1, MPI_INT, op, 0, WORLD);
    AGREE(seen);
    MPI_Op_free(&op);
}
