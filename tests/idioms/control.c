/* Unrolled loops, and helpers that a large program follows coarsely or by summaries. */
#include "cases.h"

CASE(unrolled_while)
{
    int values[4] = {1, 1, 1, rank};
    int i = 0;
    while (FAULT(1) ? i <= 3 : i < 3) {
        AGREE(values[i]);
        if (FAULT(2) && rank == 1)
            break;
        i += FAULT(3) && rank ? 2 : 1;
        if (FAULT(4) && i == 2)
            values[2] = rank;
    }
}

CASE(while_that_outlasts_its_bound)
{
    int late = 0;
    int rounds = 0;
    int i = 0;
    while (i < 2) {
        AGREE(late);
        rounds++;
        if (rounds == 5)
            late = FAULT(1) ? rank : size;
        if (rounds > (FAULT(2) ? 5 + rank : 5))
            i++;
    }
}

static int position;

CASE(while_over_a_counter_in_memory)
{
    int limit = 3;
    int *bound = &limit;
    position = 0;
    while (position != *bound) {
        MPI_Barrier(WORLD);
        position++;
        if (FAULT(1) && position == 2 && rank)
            *bound = 4;
        if (FAULT(2) && position == 3)
            limit = 3 + rank % 2;
    }
    AGREE(FAULT(3) ? position > rank + 2 : position);
}

CASE(counter_that_wraps)
{
    int seen = 0;
    for (unsigned char i = 254; i != 2; i++)
        seen = FAULT(1) && i == 1 ? rank : seen;
    for (unsigned i = 2; i < 3; i--)
        seen = FAULT(2) && i == 0 ? rank : seen;
    int left = 3;
    do
        seen = FAULT(3) && left == 0 ? rank : seen;
    while (left-- > 0);
    AGREE(seen);
}

CASE(loops_of_the_same_length)
{
    if (rank % 2) {
        for (int i = 0; i < size; i += FAULT(1) ? 2 : 1)
            MPI_Bcast(&count, 1, MPI_INT, FAULT(3) ? i : 0, WORLD);
    } else {
        int left = size;
        while (FAULT(2) ? left >= 0 : left > 0) {
            left--;
            MPI_Bcast(&count, 1, MPI_INT, FAULT(3) ? left : 0, WORLD);
        }
    }
}

static int twice(int value)
{
    return 2 * value;
}

static void store(int *place, int value)
{
    *place = value;
}

static void set_if(int *place, int condition)
{
    if (condition)
        *place = 1;
}

static void agree(int value)
{
    AGREE(value);
}

/* Calls with single values come first, so that a summary is made from them. */
#define OFTEN(call)                                                                                \
    for (int i = 1; i <= 8; i++)                                                                   \
    call

CASE(summary_meets_a_multi_value)
{
    int sum = 0;
    int flags[2] = {0, 0};
    OFTEN(sum += twice(size + i));
    AGREE(twice(FAULT(1) ? rank : sum));
    OFTEN(store(&sum, size + i));
    store(&sum, FAULT(2) ? rank * rank : size);
    AGREE(sum);
    OFTEN(set_if(flags, size + i < 0));
    set_if(flags, FAULT(3) ? rank > 0 : size > 2);
    AGREE(flags[0]);
    OFTEN(agree(size + i));
    agree(FAULT(4) ? rank * rank : size);
    OFTEN(store(&flags[(size + i) % 2], 0));
    store(&flags[(FAULT(5) ? rank : size) % 2], 1);
    AGREE(flags[1]);
}

static int first_of(MPI_Comm comm, int value)
{
    MPI_Bcast(&value, 1, MPI_INT, 0, comm);
    return value;
}

static MPI_Comm split_by(int colour)
{
    MPI_Comm comm;
    MPI_Comm_split(WORLD, colour, 0, &comm);
    return comm;
}

CASE(summary_meets_another_communicator)
{
    MPI_Comm parts[8];
    OFTEN(parts[i - 1] = split_by(rank / i));
    OFTEN(first_of(parts[6], rank + i));
    AGREE_ON(parts[7], first_of(parts[FAULT(1) ? 6 : 7], rank));
    AGREE(first_of(FAULT(2) ? MPI_COMM_SELF : WORLD, rank));
    MPI_Barrier(parts[FAULT(3) && rank ? 6 : 7]);
    OFTEN(MPI_Comm_free(&parts[i - 1]));
}

static int write_then_read(int *first, int *second, int value)
{
    *first = 0;
    *second = value;
    return *first;
}

CASE(summary_meets_an_alias)
{
    int values[2];
    int other = 0;
    OFTEN(write_then_read(values, &other, rank + i));
    AGREE(write_then_read(values, FAULT(1) ? values : &other, rank));
    OFTEN(write_then_read(&values[size % 2], &values[1 - size % 2], rank + i));
    AGREE(FAULT(2) && write_then_read(&values[size % 2], &values[size % 2], rank));
}

static int next_ticket(int step)
{
    static int ticket;
    return ticket += step;
}

static void leave_if(int condition)
{
    if (!condition)
        return;
    MPI_Finalize();
    exit(EXIT_SUCCESS);
}

CASE(summary_with_state_or_an_exit)
{
    OFTEN(next_ticket(size));
    if (FAULT(1) && rank)
        next_ticket(size);
    next_ticket(FAULT(2) ? rank * size : size);
    AGREE(next_ticket(size) % (2 * size));
    OFTEN(leave_if(size + i == 40));
    leave_if(FAULT(3) ? rank * rank == 1 : size == 41);
    MPI_Barrier(WORLD);
}

static int has_changed(int seed, int rounds)
{
    int previous = 0;
    int changes = 0;
    for (int i = 0; i < rounds; i++) {
        int present = seed * (i + 1) % 5;
        changes += i && present != previous;
        previous = present;
    }
    return changes;
}

static int has_moved(const int *values, int seed, int rounds)
{
    const int *previous = NULL;
    int moves = 0;
    for (int i = 0; i < rounds; i++) {
        const int *present = values + seed * (i + 1) % 5;
        if (previous)
            moves += FAULT(3) ? present - previous != 0 : present != previous;
        previous = present;
    }
    return moves;
}

static int differs_below(int seed, int depth, int above)
{
    int here = seed * depth % 5;
    return depth == 2 ? here != above : differs_below(seed, depth + 1, here);
}

CASE(coarse_values_of_two_rounds)
{
    int values[5] = {0};
    AGREE(has_changed(FAULT(1) ? rank : size, 2));
    AGREE(has_moved(values, FAULT(2) || FAULT(3) ? rank : size, 2));
    AGREE(has_changed(FAULT(4) ? rank : size, size + 1));
    AGREE(differs_below(FAULT(5) ? rank : size, 1, 0));
}

static int square(int value)
{
    return value * value % 7;
}

static int compare_squares(int first, int second)
{
    return square(first) == square(second);
}

static void store_squares(int *values, int seed)
{
    for (int i = 0; i < 2; i++)
        values[i] = square(seed * i);
}

static int is_between(int seed)
{
    int is_small = 0;
    for (int i = 0; i < 2; i++) {
        int is_low = square(seed + i) < 2;
        if (i && is_small && !is_low)
            return 1;
        is_small = is_low;
    }
    return 0;
}

CASE(coarse_values_of_two_calls)
{
    int values[2];
    AGREE(FAULT(1) ? compare_squares(rank, 2 * rank) : compare_squares(size, 2 * size));
    store_squares(values, FAULT(2) ? rank : size);
    AGREE(values[0] == values[1]);
    AGREE(is_between(FAULT(3) ? rank : size));
    AGREE(FAULT(4) && square(rank) != square(2 * rank));
}

CASE(unrolled_round_keeps_a_string)
{
    char *word = NULL;
    for (int i = 0; i < 2; i++) {
        if (i == 0) {
            char *text = strdup("a b");
            text[2] = FAULT(1) && rank ? 'c' : 'b';
            strtok(text, " ");
        } else {
            word = strtok(NULL, " ");
        }
    }
    AGREE(*word == 'b');
}

static void fail(int status)
{
    exit(status);
}

CASE(status_of_an_exit)
{
    if (rank == 1)
        fail(FAULT(1) ? rank - 1 : FAULT(2) ? size % 2 : 2);
    MPI_Barrier(WORLD);
}

CASE(numbers_that_are_not_ordered)
{
    double value = rank ? 1 : FAULT(1) || FAULT(2) ? strtod("nan", NULL) : 0;
    if (FAULT(2))
        AGREE(value == value);
    if (value < 1)
        MPI_Barrier(WORLD);
    if (FAULT(1) ? value >= 1 : !(value < 1))
        MPI_Barrier(WORLD);
}

static int pick(int key)
{
    static const int table[] = {1, 1, 0, 1};
    return table[key % 4];
}

static int first_set(const int *flags, int length)
{
    for (int i = 0; i < length; i++)
        if (flags[i])
            return i;
    return -1;
}

static int count_up_to(int limit)
{
    int steps = 0;
again:
    if (steps < limit) {
        steps++;
        goto again;
    }
    return steps;
}

CASE(quiet_control_flow)
{
    int *flags = calloc(size + 1, sizeof *flags);
    flags[FAULT(2) ? rank : size] = 1;
    AGREE(pick(FAULT(1) ? rank : size));
    AGREE(first_set(flags, size + 1));
    AGREE(count_up_to(FAULT(3) ? rank : size));
    AGREE(first_set(flags, FAULT(4) ? size + !rank : size) < 0);
}

struct cursor {
    int *at;
    int *end;
};

static void advance(struct cursor *cursor, int steps)
{
    for (int i = 0; i < steps && cursor->at < cursor->end; i++)
        *cursor->at++ = 1;
}

CASE(cursor_moved_by_quiet_code)
{
    int values[20] = {0};
    struct cursor cursor = {values, values + 20};
    for (int i = 0; i < 6; i++)
        advance(&cursor, size % 2);
    int *before = cursor.at;
    advance(&cursor, FAULT(1) || FAULT(2) || FAULT(3) ? rank : size);
    AGREE(FAULT(1) ? cursor.at != before : FAULT(2) ? cursor.at - before : values[0]);
}

static int step_or_fail(int fails, MPI_Comm comm)
{
    if (fails)
        return 1;
    MPI_Barrier(comm);
    return 0;
}

CASE(abort_that_excuses_only_those_who_fail)
{
    int error = step_or_fail(rank == 1 || rank == 4, WORLD);
    if (FAULT(1) ? error && rank == 4 : FAULT(2) ? error && size > 2 : error)
        MPI_Abort(WORLD, 1);
}

CASE(abort_that_comes_rounds_later)
{
    int error = 0;
    for (int round = 0; round < size; round++) {
        if (FAULT(1) && error)
            MPI_Abort(WORLD, 1);
        error = step_or_fail(rank == 1 && round == size - 1, WORLD);
        if (!FAULT(1) && error && (!FAULT(2) || round == 0))
            MPI_Abort(WORLD, 1);
    }
}

static void check_status(int error)
{
    if (!error)
        return;
    if (FAULT(1))
        MPI_Bcast(&error, 1, MPI_INT, 0, WORLD);
    if (FAULT(2))
        MPI_Finalize();
    exit(FAULT(3) ? EXIT_SUCCESS : EXIT_FAILURE);
}

CASE(abort_in_a_helper)
{
    OFTEN(check_status(step_or_fail(size + i == 50, WORLD)));
    check_status(step_or_fail(rank == 1, WORLD));
    MPI_Barrier(WORLD);
}

static int check_block(long first, long last)
{
    if (first > last + 1 || first < 0)
        return 1;
    if (last < (FAULT(1) ? 4 : -1))
        return 2;
    return MPI_Barrier(WORLD);
}

CASE(bounds_of_a_block)
{
    int length = (size + 2) * count - 2;
    int first = (FAULT(2) ? rank - 1 : rank) * length;
    check_block(first, first + length - 1 - (FAULT(3) ? rank * size : 0));
    AGREE(FAULT(4) && rank * (1 - size) < 0);
    AGREE(FAULT(5) && rank * (1 - size) + size < 0);
}
