/* Arrays inside structs, and the fields next to them. */
#include "cases.h"

#include <stddef.h>

struct mesh {
    int before;
    int cells[4];
    int after;
    struct {
        int same;
        int own[2];
    } parts[3];
    int last;
};

CASE(array_in_a_struct)
{
    struct mesh mesh = {0};
    mesh.cells[rank % 4] = 1;
    if (FAULT(1))
        mesh.parts[rank % 3].same = 1;
    if (FAULT(2))
        ((int *)&mesh)[rank % 6] = 1;
    if (FAULT(3))
        memset(&mesh, rank, offsetof(struct mesh, parts));
    if (FAULT(4))
        ((struct mesh *)((char *)mesh.cells - offsetof(struct mesh, cells)))->after = rank;
    AGREE(mesh.before || mesh.after || mesh.last);
    AGREE(mesh.parts[1].same);
    AGREE(FAULT(5) && mesh.cells[1]);
}

static struct mesh *mesh_around(int *cell, int index)
{
    return (struct mesh *)((char *)(cell - index) - offsetof(struct mesh, cells));
}

CASE(struct_around_an_array)
{
    struct mesh *mesh = calloc(1, sizeof *mesh);
    int index = size % 4;
    int *cell = &mesh->cells[index];
    *cell = rank;
    if (FAULT(1))
        mesh_around(cell, index)->after = rank;
    if (FAULT(2))
        mesh_around(cell, index)->before = rank;
    if (FAULT(3))
        MPI_Scan(&(int[5]){1, 1, 1, 1, rank}, mesh->cells, 5, MPI_INT, MPI_SUM, WORLD);
    AGREE(mesh->before || mesh->after);
}

struct message {
    int length;
    int data[1];
};

union word {
    char bytes[4];
    int number;
    short halves[2];
};

CASE(array_at_the_end_or_in_a_union)
{
    struct message *message = calloc(1, sizeof *message + (size + 4) * sizeof(int));
    for (int i = 0; i < size + 4; i++)
        message->data[i] = FAULT(1) && i ? rank : 1;
    AGREE(message->data[size]);
    AGREE(((int *)message)[3]);
    union word word = {.number = 0};
    word.bytes[size % 4] = (char)(FAULT(2) ? rank : size);
    AGREE(word.number);
}

CASE(rows_of_a_matrix)
{
    int matrix[3][4] = {{0}};
    int *flat = &matrix[0][0];
    matrix[0][size % 4] = 1;
    for (int i = 0; FAULT(1) && i < 11 + size % 2; i++)
        flat[i] = rank;
    if (FAULT(2))
        matrix[size % 3][rank % 4] = 1;
    if (FAULT(3))
        memset(matrix[0], rank, (8 + size % 2) * sizeof(int));
    AGREE(matrix[1][1]);
}

struct big {
    int values[9];
    int *place;
};

static struct big changed(struct big big, int value)
{
    big.values[8] = 0;
    *big.place = value;
    return big;
}

CASE(structs_by_value)
{
    int flag = 0;
    struct big big = {.values[8] = rank, .place = &flag};
    struct big copy = changed(big, FAULT(2) ? rank : size);
    AGREE(FAULT(1) ? big.values[8] : copy.values[8]);
    AGREE(flag);
}

struct grid {
    int cells[4];
    int count;
};

static int grids_flag(struct grid *grids, int index)
{
    return grids[index].cells[1];
}

CASE(arrays_in_an_array_of_structs)
{
    struct grid *grids = calloc(size + 1, sizeof *grids);
    struct grid own = {{0, rank}, 0};
    grids[size].count = rank;
    if (FAULT(1))
        grids[size] = own;
    if (FAULT(2))
        memcpy(grids[size].cells, own.cells, (2 + size % 2) * sizeof(int));
    if (FAULT(3))
        for (int *cell = grids[size].cells; cell != grids[size].cells + 4; cell++)
            *cell = rank;
    if (FAULT(4))
        ((struct grid *)grids[0].cells)[size].cells[1] = rank;
    if (FAULT(5))
        ((struct grid *)grids->cells + size)[0] = own;
    AGREE(grids_flag(grids, size));
}

struct packet {
    char header[4];
    int value;
};

static void copy_bytes(char *target, const char *source, int length)
{
    for (int i = 0; i < length; i++)
        target[i] = source[i];
}

CASE(struct_that_starts_with_an_array)
{
    struct packet own = {"abc", rank};
    struct packet packet = {"", 0};
    int length = FAULT(1) || FAULT(2) || FAULT(3) ? sizeof packet - size % 2 : sizeof packet.header;
    packet.header[size % 4] = 1;
    if (FAULT(2))
        memcpy(&packet, &own, length);
    else if (FAULT(3))
        MPI_Sendrecv(&own, length, MPI_BYTE, rank, 0, &packet, length, MPI_BYTE, rank, 0, WORLD,
                     MPI_STATUS_IGNORE);
    else
        copy_bytes((char *)&packet, (char *)&own, length);
    AGREE(packet.value);
}

static struct grid global_grids[2];

CASE(global_struct_that_starts_with_an_array)
{
    int *all = (int *)&global_grids;
    for (int i = 0; i < 9 + size % 2 && FAULT(1); i++)
        all[i] = rank;
    global_grids[0].cells[size % 4] = size;
    if (FAULT(2))
        global_grids[size % 2].count = rank;
    AGREE(global_grids[0].count);
}
