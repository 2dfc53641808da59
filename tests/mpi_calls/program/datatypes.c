/* Every constructor of a datatype, packing, and an operator of the program's own. */
#include "parts.h"

#include <stddef.h>
#include <stdio.h>

enum {
    ROOM = 64
};

static const int lengths[] = {2, 1, 3};
static const int places[] = {5, 0, 9};
static const MPI_Aint offsets[] = {20, 4, 36};

/* Shows its measures and which elements it takes, and frees it. */
static void use_type(const char *label, MPI_Datatype type)
{
    int values[ROOM];
    int size = 0;
    MPI_Count large_size = 0;
    MPI_Aint lower = 0;
    MPI_Aint extent = 0;
    MPI_Type_commit(&type);
    MPI_Type_size(type, &size);
    MPI_Type_size_x(type, &large_size);
    MPI_Type_get_extent(type, &lower, &extent);
    printf("%d %s: size %d and %d, from %ld for %ld\n", rank, label, size, (int)large_size,
           (long)lower, (long)extent);
    fill(values, ROOM);
    MPI_Bcast(values, 2, type, 2, MPI_COMM_WORLD);
    show(label, values, ROOM);
    MPI_Type_free(&type);
    show_one("freed", type == MPI_DATATYPE_NULL);
}

static void run_regular(void)
{
    const int sizes[] = {4, 5};
    const int part[] = {2, 3};
    const int starts[] = {1, 2};
    MPI_Datatype type;
    MPI_Datatype column;
    MPI_Type_contiguous(3, MPI_INT, &type);
    use_type("MPI_Type_contiguous", type);
    MPI_Type_create_hvector(3, 2, 16, MPI_INT, &type);
    use_type("MPI_Type_create_hvector", type);
    MPI_Type_vector(3, 1, 4, MPI_INT, &column);
    MPI_Type_set_name(column, "column");
    MPI_Type_create_resized(column, 0, sizeof(int), &type);
    use_type("MPI_Type_create_resized", type);
    MPI_Type_dup(column, &type);
    use_type("MPI_Type_vector", column);
    use_type("MPI_Type_dup", type);
    MPI_Type_create_subarray(2, sizes, part, starts, MPI_ORDER_C, MPI_INT, &type);
    use_type("MPI_ORDER_C", type);
    MPI_Type_create_subarray(2, sizes, part, starts, MPI_ORDER_FORTRAN, MPI_INT, &type);
    use_type("MPI_ORDER_FORTRAN", type);
}

static void run_indexed(int blocks)
{
    MPI_Datatype type;
    MPI_Type_indexed(blocks, lengths, places, MPI_INT, &type);
    use_type("MPI_Type_indexed", type);
    MPI_Type_create_hindexed(3, lengths, offsets, MPI_INT, &type);
    use_type("MPI_Type_create_hindexed", type);
    MPI_Type_create_indexed_block(3, 2, places, MPI_INT, &type);
    use_type("MPI_Type_create_indexed_block", type);
    MPI_Type_create_hindexed_block(blocks, 2, offsets, MPI_INT, &type);
    use_type("MPI_Type_create_hindexed_block", type);
}

struct particle {
    char kind;
    double mass;
    int cells[2];
};

static void run_struct(int is_absolute)
{
    struct particle particle = {(char)('a' + rank), rank + 0.5, {rank, -rank}};
    const int counts[] = {1, 1, 2};
    MPI_Datatype types[] = {MPI_CHAR, MPI_DOUBLE, MPI_INT};
    MPI_Aint addresses[3];
    MPI_Aint base = 0;
    MPI_Get_address(&particle, &base);
    MPI_Get_address(&particle.mass, &addresses[1]);
    addresses[0] = base;
    addresses[2] = MPI_Aint_add(base, offsetof(struct particle, cells));
    for (int i = 0; !is_absolute && i < 3; i++)
        addresses[i] = MPI_Aint_diff(addresses[i], base);
    MPI_Datatype type;
    MPI_Type_create_struct(3, counts, addresses, types, &type);
    MPI_Type_commit(&type);
    MPI_Bcast(is_absolute ? MPI_BOTTOM : &particle, 1, type, 3, MPI_COMM_WORLD);
    MPI_Type_free(&type);
    printf("%d struct: %c %g %d\n", rank, particle.kind, particle.mass, particle.cells[1]);
}

static void run_packing(void)
{
    char packed[ROOM] = {0};
    int values[3];
    double real = rank + 0.25;
    int position = 0;
    int room = 0;
    fill(values, 3);
    MPI_Pack_size(3, MPI_INT, MPI_COMM_WORLD, &room);
    MPI_Pack(values, 3, MPI_INT, packed, ROOM, &position, MPI_COMM_WORLD);
    show_one("MPI_Pack_size", position <= room);
    MPI_Pack(&real, 1, MPI_DOUBLE, packed, ROOM, &position, MPI_COMM_WORLD);
    MPI_Bcast(packed, position, MPI_PACKED, 1, MPI_COMM_WORLD);
    position = 0;
    MPI_Unpack(packed, ROOM, &position, values, 3, MPI_INT, MPI_COMM_WORLD);
    MPI_Unpack(packed, ROOM, &position, &real, 1, MPI_DOUBLE, MPI_COMM_WORLD);
    printf("%d unpacked: %d %g\n", rank, values[2], real);
}

/* Writes one number after the other, which does not commute. */
static void append(void *in, void *in_out, int *count, MPI_Datatype *type)
{
    const int *left = in;
    int *right = in_out;
    for (int i = 0; *type == MPI_INT32_T && i < *count; i++) {
        int scale = 10;
        while (scale <= right[i])
            scale *= 10;
        right[i] += left[i] * scale;
    }
}

static void run_operator(void)
{
    int digits[] = {rank + 1, 9 - rank};
    int joined[2];
    MPI_Op op;
    MPI_Op_create(append, 0, &op);
    MPI_Allreduce(digits, joined, 2, MPI_INT32_T, op, MPI_COMM_WORLD);
    MPI_Reduce_local(digits, joined, 2, MPI_INT32_T, op);
    MPI_Reduce_local(digits, joined, 2, MPI_INT, MPI_SUM);
    MPI_Op_free(&op);
    show("own operator", joined, 2);
    show_one("freed", op == MPI_OP_NULL);
}

void run_datatypes(void)
{
    run_regular();
    run_indexed(3);
    run_struct(0);
    run_struct(1);
    run_packing();
    run_operator();
}
