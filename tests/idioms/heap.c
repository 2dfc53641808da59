/* Many objects from one allocation site, and writes that are recalled through a pointer. */
#include "cases.h"

struct node {
    int same;
    int own;
    struct node *next;
};

static struct node *new_node(int same, int own, struct node *next)
{
    struct node *node = malloc(sizeof *node);
    *node = (struct node){same, own, next};
    return node;
}

static struct node *new_list(int length, int same, int own)
{
    struct node *list = NULL;
    for (int i = 0; i < length; i++)
        list = new_node(same, own, list);
    return list;
}

static struct node **new_table(int length, int own)
{
    struct node **table = malloc(length * sizeof *table);
    for (int i = 0; i < length; i++)
        table[i] = new_node(i, own, NULL);
    return table;
}

CASE(fields_of_a_list)
{
    struct node *list = new_list(FAULT(1) ? rank + 2 : size + 1, 1, rank);
    if (FAULT(2))
        list->next->same = rank;
    if (FAULT(3) && rank)
        list->same = 0;
    if (FAULT(4) && rank)
        list->next = NULL;
    for (struct node *node = list; node; node = node->next)
        AGREE(FAULT(5) ? node->own : node->same);
}

CASE(shared_constructor)
{
    struct node *first = new_node(1, rank, NULL);
    struct node *second = new_node(rank, 1, first);
    AGREE(FAULT(1) ? second->same : first->same);
    AGREE(FAULT(2) ? second->next->own : second->own);
}

CASE(recalled_write)
{
    struct node *list = new_list(size + 1, 1, rank);
    struct node *alias = FAULT(2) ? list : list->next;
    alias->own = rank;
    list->own = 0;
    if (FAULT(2) || FAULT(3))
        (FAULT(2) ? alias : list)->own += rank;
    if (FAULT(4))
        memcpy(list, list->next, sizeof *list);
    if (FAULT(5))
        ((char *)list)[sizeof(int)] = (char)rank;
    AGREE(FAULT(1) ? list->next->own : list->own);
}

static void set_own(struct node *node, int value)
{
    node->own = value;
}

static void set_all(struct node *node, int value)
{
    if (!node)
        return;
    set_all(node->next, value);
    node->own = value;
}

CASE(recalled_across_calls)
{
    struct node **table = new_table(size + 1, rank);
    struct node *node = table[size];
    for (int i = 0; i < 3; i++)
        set_own(table[i % 2], rank);
    node->own = 0;
    if (FAULT(1))
        set_own(table[size], rank);
    if (FAULT(2))
        set_all(table[size], rank);
    if (FAULT(3))
        for (int i = 0; i <= size; i++)
            set_own(table[i], rank);
    if (FAULT(4))
        set_own(table[size - rank], 1);
    if (FAULT(5))
        MPI_Scan(&rank, &table[size]->own, 1, MPI_INT, MPI_SUM, WORLD);
    AGREE(node->own);
}

CASE(recalled_in_a_loop)
{
    struct node *list = new_list(size + 2, 1, rank);
    struct node *node = list;
    if (FAULT(1))
        node->own = 0;
    for (; node; node = node->next) {
        if (FAULT(2))
            AGREE(node->own);
        if (!FAULT(1))
            MPI_Bcast(&node->own, 1, MPI_INT, 0, WORLD);
        AGREE(node->own);
    }
}

CASE(recalled_after_a_loop)
{
    struct node *list = new_list(size + 2, 1, rank);
    struct node *node = list;
    node->own = 0;
    for (int i = 0; i < size; i++) {
        node->own = 0;
        node = node->next;
    }
    for (int i = 0; FAULT(2) && i < rank; i++)
        list->own = 1;
    if (!FAULT(1) && !FAULT(2))
        list->own = 0;
    AGREE(FAULT(1) ? node->own : list->own);
}

static void descend(struct node *node, int rank)
{
    if (!node->next)
        return;
    if (FAULT(1))
        AGREE(node->own);
    node->own = 0;
    AGREE(node->own);
    descend(node->next, rank);
    node->next->own = rank;
    if (FAULT(2))
        AGREE(node->next->own);
}

CASE(recalled_in_recursion)
{
    struct node *list = new_list(size + 2, 1, rank);
    list->own = 0;
    descend(list, rank);
}

static void replace(struct node **slot, struct node *node)
{
    *slot = node;
}

CASE(pointer_is_loaded_again)
{
    struct node **table = new_table(size + 2, rank);
    struct node *other = table[size + 1];
    table[size]->own = 0;
    if (FAULT(1))
        table[size] = other;
    if (FAULT(2))
        replace(&table[size], other);
    if (FAULT(3) && size > 1)
        table[size] = other;
    if (FAULT(4))
        memmove(table + 1, table, size * sizeof *table);
    for (int i = 0; FAULT(5) && i <= size; i++)
        table[i] = table[i + 1];
    AGREE(table[size]->own);
}

CASE(newest_of_many)
{
    struct node *older = new_node(1, 0, NULL);
    for (int i = 0; i < size + 1; i++) {
        struct node *newer = malloc(sizeof *newer);
        newer->own = 0;
        AGREE(FAULT(1) ? older->own : newer->own);
        newer->own = rank;
        older = newer;
    }
}

CASE(kept_from_an_unrolled_round)
{
    struct node *nodes[3];
    for (int i = 0; i < 3; i++) {
        nodes[i] = malloc(sizeof *nodes[i]);
        nodes[i]->own = i == 0 ? rank : 0;
        nodes[i]->same = FAULT(2) && i == 1 ? rank : 1;
    }
    AGREE(FAULT(1) ? nodes[0]->own : nodes[1]->same);
}

CASE(reached_through_another_of_the_round)
{
    struct node *kept = NULL;
    for (int i = 0; i < 2; i++) {
        struct node *inner = new_node(FAULT(1) && i == 0 ? rank : 0, rank, NULL);
        struct node *outer = new_node(0, 0, inner);
        if (i == 0)
            kept = outer;
    }
    AGREE(kept->next->same);
}

CASE(same_value_at_another_place)
{
    int *flags = calloc(size + 2, sizeof *flags);
    flags[size] = 1;
    if (FAULT(1))
        flags[rank ? 0 : size] = 1;
    if (FAULT(2) && rank)
        flags[size - 1] = 1;
    if (FAULT(3) && rank)
        flags[size] = 0;
    for (int i = 0; FAULT(4) && i < rank; i++)
        flags[i] = 1;
    if (FAULT(5)) {
        flags[size + 1 - count] = 0;
        if (rank)
            flags[size] = 1;
    }
    for (int i = 0; i <= size; i++)
        AGREE(flags[i]);
}

CASE(memory_that_is_given_up_on)
{
    int *values = calloc(size + 1, sizeof *values);
    for (int i = 0; i < size; i++)
        values[i] = i == 0 ? rank : 0;
    int first = values[0];
    int other = values[size];
    values[rank] = 0;
    if (FAULT(1))
        AGREE(first == other);
    if (FAULT(2))
        AGREE(values[0] - values[size]);
    if (FAULT(3)) {
        first = values[size];
        values[size] = rank;
        AGREE(first != values[size]);
    }
    memset(values, 0, (FAULT(4) ? 1 : size + 1) * sizeof *values);
    if (FAULT(4))
        values[1] += rank;
    AGREE(values[1]);
}

CASE(pointers_in_memory_that_is_given_up_on)
{
    int shared = 0;
    int own = 0;
    int **slots = malloc((size + 1) * sizeof *slots);
    for (int i = 0; i <= size; i++)
        slots[i] = &own;
    slots[rank] = FAULT(1) ? &shared : &own;
    int **copy = malloc((size + 1) * sizeof *copy);
    memcpy(copy, slots, (size + 1) * sizeof *copy);
    if (FAULT(2))
        copy[rank] = &shared;
    copy = realloc(copy, (size + 2) * sizeof *copy);
    *copy[0] = 1;
    AGREE(shared);
}

CASE(allocated_apart_on_the_root)
{
    int *values = NULL;
    if (rank == 0) {
        values = malloc(2 * sizeof *values);
        values[0] = values[1] = 7;
    } else {
        values = calloc(2, sizeof *values);
    }
    MPI_Bcast(values, FAULT(1) ? 1 : 2, MPI_INT, 0, WORLD);
    if (FAULT(2) && rank == 0)
        values[1] = 0;
    AGREE(values[1]);
}

CASE(aliased_on_some_processes)
{
    struct node *first = new_node(0, 0, NULL);
    struct node *second = NULL;
    for (int i = 0; i < size + 1; i++) {
        struct node *made = new_node(0, 0, NULL);
        if (i == 0)
            first = made;
        second = FAULT(1) && rank ? first : made;
    }
    second->same = 1;
    AGREE(first->same);
    AGREE(FAULT(2) && first == (rank ? first : second));
}

CASE(allocated_on_some_processes)
{
    struct node *first = NULL;
    struct node *second = NULL;
    for (int i = 0; i < 2; i++) {
        second = first;
        if (i == 0 || !FAULT(1) || rank)
            first = new_node(0, 0, NULL);
    }
    first->same = 1;
    AGREE(second->same);
}

static int keeps_local(int *outer, int depth, int rank)
{
    int local = 0;
    if (depth == 0) {
        *outer = rank;
        local = 0;
        return local;
    }
    keeps_local(FAULT(1) ? &local : outer, depth - 1, rank);
    if (FAULT(2)) {
        local = rank;
        *outer = 0;
    }
    AGREE(local);
    return 0;
}

CASE(locals_of_a_recursion)
{
    int first = 0;
    keeps_local(&first, size + 1, rank);
}

CASE(one_of_many_is_freed)
{
    struct node *list = new_list(size + 1, 1, rank);
    struct node *rest = list->next;
    free(list);
    AGREE(FAULT(1) ? rest->own : rest->same);
    struct node *first = new_node(1, rank, NULL);
    struct node *second = new_node(1, rank, NULL);
    free(rank % 2 ? first : second);
    AGREE(FAULT(2) && (rank % 2 ? second : first)->own);
}
