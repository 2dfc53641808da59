/* Pointers that are chosen, compared, subtracted and kept in tables. */
#include "cases.h"

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

CASE(chosen_by_a_condition)
{
    int first = 0;
    int second = 0;
    int own = rank;
    int *chosen = (FAULT(1) ? rank : size) % 2 ? &first : &second;
    *chosen = 1;
    AGREE(first);
    int *either = rank % 2 ? &first : &own;
    *either = 5;
    AGREE(FAULT(2) ? own == 5 : *either);
    if (FAULT(3)) {
        own = 0;
        AGREE(*either);
    }
}

CASE(chosen_or_null)
{
    int flag = 0;
    int *chosen = (FAULT(1) ? rank : size) % 2 ? &flag : NULL;
    if (chosen)
        *chosen = 1;
    AGREE(flag);
    int *own = rank ? &flag : NULL;
    if (FAULT(2))
        AGREE(own);
    if (FAULT(3))
        AGREE(own && *own >= 0);
    if (FAULT(4) && own)
        MPI_Bcast(own, 1, MPI_INT, 0, WORLD);
}

CASE(chosen_among_many)
{
    int values[5] = {0, 0, 0, 0, 1};
    int key = FAULT(1) ? rank : size;
    int *chosen = key == 0   ? &values[0]
                  : key == 1 ? &values[1]
                  : key == 2 ? &values[2]
                  : key == 3 ? &values[3]
                             : &values[4];
    AGREE(*chosen);
    *chosen = FAULT(2) ? rank : 1;
    AGREE(values[3]);
}

CASE(swapped_in_a_loop)
{
    int first = 0;
    int second = 1;
    int *now = &first;
    int *next = &second;
    for (int i = 0; i < (FAULT(1) ? rank : size); i++) {
        int *old = now;
        now = next;
        next = old;
    }
    if (FAULT(2))
        *next = rank;
    AGREE(FAULT(2) ? first : *now);
    MPI_Bcast(&count, 1, MPI_INT, 0, WORLD);
    AGREE(now == &first);
}

CASE(differences)
{
    char text[] = "key=value";
    int values[8] = {0};
    int *cursor = values + rank % 4;
    int *end = cursor + (FAULT(1) ? rank % 2 : size % 2);
    AGREE(end - cursor);
    AGREE(FAULT(2) && cursor - values);
    AGREE(strchr(text + (FAULT(3) ? rank % 2 : 0), FAULT(4) && rank ? 'v' : 'e') - text > 1);
    int *walker = values;
    for (int i = 0; i < (FAULT(5) ? rank : size) && walker < values + 7; i++)
        walker++;
    AGREE(walker - values > 1);
    if (FAULT(3))
        AGREE(strlen(text + rank % 2) > 8);
}

CASE(order_of_pointers)
{
    int values[8] = {0};
    int *own = values + (FAULT(1) ? rank : size) % 8;
    for (int *cursor = values; cursor < own; cursor++)
        MPI_Barrier(WORLD);
    int *other = (int *)((uintptr_t)values + sizeof(int) * ((FAULT(2) ? rank : size) % 2));
    *other = FAULT(3) ? rank : 1;
    AGREE(FAULT(2) || FAULT(3) ? values[1] : 0);
}

struct options {
    int steps;
    int rank;
    int depth;
    double scale;
};

CASE(table_of_fields)
{
    struct options options = {.rank = rank};
    struct {
        const char *name;
        int *field;
    } table[] = {{"steps", &options.steps}, {"depth", FAULT(1) ? &options.rank : &options.depth}};
    int sum = 0;
    for (int i = 0; i < size + 1; i++) {
        *table[(FAULT(2) ? rank : i) % 2].field += FAULT(1) ? 0 : 1;
        sum += *table[i % 2].field;
    }
    if (FAULT(3))
        *table[size % 2].field = rank;
    if (FAULT(4))
        table[size % 2].field[-(size % 2)] = rank;
    AGREE(FAULT(1) ? sum : options.steps);
    MPI_Bcast(&count, 1, MPI_INT, 0, WORLD);
    AGREE(options.depth);
}

CASE(table_of_offsets)
{
    static const size_t offsets[] = {offsetof(struct options, steps),
                                     offsetof(struct options, depth)};
    struct options options = {.rank = rank};
    for (int i = 0; i < 2; i++)
        *(int *)((char *)&options + offsets[i]) = FAULT(1) && i ? rank : size;
    if (FAULT(2))
        *(int *)((char *)&options + offsets[rank % 2]) = 0;
    AGREE(options.depth);
}

static int *same_pointer(int *pointer)
{
    uintptr_t number = (uintptr_t)pointer;
    return (int *)(((number | 1) + 3) & ~(uintptr_t)3) - 1;
}

CASE(pointer_kept_as_a_number)
{
    int values[2] = {0};
    int own = 0;
    int *pointer = FAULT(2) || FAULT(3) ? &values[0] : &own;
    *same_pointer(FAULT(1) ? &values[0] : &own) = rank;
    int *copy = NULL;
    for (size_t i = 0; i < sizeof copy; i++)
        ((char *)&copy)[i] = ((char *)&pointer)[i];
    if (!FAULT(3))
        *copy = rank;
    uint32_t halves[] = {(uint32_t)(uintptr_t)pointer, (uint32_t)((uintptr_t)pointer >> 32)};
    if (FAULT(3))
        *(int *)((uintptr_t)halves[1] << 32 | halves[0]) = rank;
    AGREE(values[0]);
}

static int compare(const void *first, const void *second)
{
    return **(int *const *)first - **(int *const *)second;
}

CASE(pointers_are_sorted)
{
    int first = FAULT(1) ? rank * 2 : 0;
    int second = 1;
    int *sorted[] = {&first, &second};
    qsort(sorted, 2, sizeof *sorted, compare);
    *sorted[0] = 7;
    AGREE(second == 7);
}

CASE(output_or_null)
{
    const char *text = "12x";
    char *end = (char *)text;
    strtol(text, (FAULT(1) ? rank : size) % 2 ? &end : NULL, 10);
    AGREE(*end == 'x');
    char digits[4] = "";
    int is_wanted = (FAULT(2) ? rank : size) % 2;
    snprintf(is_wanted ? digits : NULL, is_wanted ? sizeof digits : 0, "1");
    AGREE(digits[0]);
}

CASE(freed_or_null)
{
    int *value = malloc(sizeof *value);
    int copy = 0;
    *value = FAULT(1) || FAULT(2) || FAULT(3);
    if (FAULT(2)) {
        if (rank)
            free(value);
    } else if (FAULT(3)) {
        free(realloc(rank ? value : NULL, 8));
    } else {
        free(rank ? value : NULL);
    }
    if (rank == 0)
        copy = *value;
    AGREE(copy);
}

CASE(null_where_nothing_is_copied)
{
    int value = 0;
    int one = 1;
    int is_wanted = (FAULT(1) || FAULT(2) ? rank : size) % 2;
    if (FAULT(2))
        MPI_Sendrecv(&one, 1, MPI_INT, is_wanted ? rank : MPI_PROC_NULL, 0,
                     is_wanted ? &value : NULL, is_wanted, MPI_INT,
                     is_wanted ? rank : MPI_PROC_NULL, 0, WORLD, MPI_STATUS_IGNORE);
    else
        memcpy(is_wanted ? &value : NULL, &one, is_wanted * sizeof one);
    AGREE(value);
}

CASE(set_on_some_paths_only)
{
    int value;
    int result = 0;
    if (rank % 2)
        value = FAULT(1);
    if (rank % 2)
        result = value;
    AGREE(result);
    int *place;
    int flag = 0;
    if (rank % 2)
        place = &flag;
    if (rank % 2)
        *place = FAULT(2);
    AGREE(flag);
}

static void set_one(int *flag)
{
    *flag = 1;
}

static void set_two(int *flag)
{
    *flag = 2;
}

static int set_and_return(void *flag)
{
    *(int *)flag = 2;
    return 0;
}

typedef void action(int *);

CASE(quiet_functions_in_a_table)
{
    action **actions = malloc((size + 1) * sizeof *actions);
    int flag = 0;
    for (int i = 0; i <= size; i++)
        actions[i] = set_one;
    if (FAULT(1))
        actions[rank] = set_two;
    if (FAULT(2))
        actions[rank] = (action *)set_and_return;
    if (FAULT(3))
        actions[rank] = NULL;
    if (actions[0])
        actions[0](&flag);
    AGREE(flag == 1);
}

static void set_all(int value, ...)
{
    va_list places;
    va_start(places, value);
    for (int *place = va_arg(places, int *); place; place = va_arg(places, int *))
        *place = value;
    va_end(places);
}

CASE(pointers_as_variable_arguments)
{
    int first = 0;
    int second = 0;
    set_all(FAULT(1) ? rank : size, &first, FAULT(2) && rank ? NULL : &second, NULL);
    AGREE(second);
}
