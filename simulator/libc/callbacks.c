/* Library functions that call the program back. Each leaves a continuation under the depth of the
 * frame that it opens, and is resumed when that returns. */
#include "simulator/actions.h"
#include "simulator/libc/library.h"
#include "simulator/threads.h"

struct continuation {
    struct call call;
    resumption *resume;
    void *state;
};

/* Each thread has a continuation for each depth of its stack. */
static uint64_t continuation_key(const struct process *process)
{
    uint64_t thread = process->team ? process->team->loaded->number : 0;
    return (thread ? UINT64_C(1) << 63 : 0) | thread << 32 | process->frames.count;
}

bool spmd_call_back(struct call *call, struct cell function, const struct cell *arguments,
                    uint32_t count, resumption *resume, void *state)
{
    struct process *process = call->process;
    struct symbol *callee = spmd_symbol_at(process->machine->program, function.bits);
    if (!callee || is_doubtful(function.mark) || !op_is_function(callee->op) ||
        !op_body(callee->op, 0) || (op_has_trait(call->step->op, CALLS) && !call->step->symbol))
        return false;
    const struct spmd_type *type = function_type(callee->op);
    for (uint32_t i = 0; i < type_input_count(type); i++)
        if (i == count || slots_for(type->members[i]) != 1)
            return false;
    uint64_t key = continuation_key(process);
    struct continuation *continuation = spmd_map_get(&process->library_objects, key);
    if (!continuation) {
        continuation = NEW(process->machine->arena, struct continuation);
        spmd_map_put(process->machine->arena, &process->library_objects, key, continuation);
    }
    *continuation = (struct continuation){*call, resume, state};
    if (spmd_open_frame(process, callee, call->step))
        for (uint32_t i = 0; i < type_input_count(type); i++)
            process->cells[i] = arguments[i];
    return true;
}

void spmd_resume_library(struct process *process, struct cell result)
{
    struct continuation continuation =
        *(struct continuation *)spmd_map_get(&process->library_objects, continuation_key(process));
    process->current = continuation.call.step;
    if (continuation.resume)
        continuation.resume(&continuation.call, continuation.state, result);
}

/* A merge sort of indices, from the bottom up, which can stop at each comparison. It is stable, as
 * glibc's is. */
struct sorting {
    int64_t count;
    int64_t *from;
    int64_t *to;
    int64_t width; /* Of the runs that are sorted. */
    int64_t start;
    int64_t left;
    int64_t right;
    int64_t indices[];
};

static size_t size_of_sorting(int64_t count)
{
    return sizeof(struct sorting) + 2 * (size_t)count * sizeof(int64_t);
}

static int64_t at_most(int64_t value, int64_t limit)
{
    return value < limit ? value : limit;
}

static struct cell element_at(const struct call *call, uint32_t base, int64_t index)
{
    return address_after(spmd_argument(call, base), index * spmd_argument(call, base + 2).bits);
}

static void take_next(struct sorting *sorting, bool from_right)
{
    int64_t middle = at_most(sorting->start + sorting->width, sorting->count);
    int64_t place = sorting->left + sorting->right - middle;
    sorting->to[place] = sorting->from[from_right ? sorting->right++ : sorting->left++];
}

/* Merges up to the next comparison. Returns false if none is needed any more. */
static bool merge_on(struct sorting *sorting)
{
    while (sorting->width < sorting->count) {
        int64_t middle = at_most(sorting->start + sorting->width, sorting->count);
        int64_t end = at_most(middle + sorting->width, sorting->count);
        if (sorting->left < middle && sorting->right < end)
            return true;
        while (sorting->left < middle || sorting->right < end)
            take_next(sorting, sorting->left == middle);
        sorting->start = end < sorting->count ? end : 0;
        if (!sorting->start) {
            int64_t *merged = sorting->to;
            sorting->to = sorting->from;
            sorting->from = merged;
            sorting->width *= 2;
        }
        sorting->left = sorting->start;
        sorting->right = at_most(sorting->start + sorting->width, sorting->count);
    }
    return false;
}

static void permute(struct call *call, const struct sorting *sorting)
{
    struct process *process = call->process;
    int64_t size = spmd_argument(call, 2).bits;
    struct cell copy = spmd_create_object(process, OBJECT_HEAP, plain_cell(sorting->count * size),
                                          MARK_UNINITIALISED);
    for (int64_t i = 0; i < sorting->count; i++)
        spmd_move_memory(process, address_after(copy, i * size),
                         element_at(call, 0, sorting->from[i]), size);
    spmd_move_memory(process, spmd_argument(call, 0), copy, sorting->count * size);
    spmd_free_allocation(process, copy);
}

static resumption resume_sorting;

static void sort_on(struct call *call, struct sorting *sorting)
{
    if (merge_on(sorting)) {
        struct cell arguments[] = {element_at(call, 0, sorting->from[sorting->left]),
                                   element_at(call, 0, sorting->from[sorting->right]),
                                   spmd_argument(call, 4)};
        if (spmd_call_back(call, spmd_argument(call, 3), arguments, call->count - 2, resume_sorting,
                           sorting))
            return;
        spmd_call_opaque(call);
    } else {
        permute(call, sorting);
    }
    spmd_return_block(call->process->machine, sorting, size_of_sorting(sorting->count));
}

/* Sorting is no loop that could be skipped, so a search stops it by itself. */
static bool is_in_doubt(const struct call *call, uint8_t mark)
{
    const struct process *process = call->process;
    return is_searching(process) &&
           (is_doubtful(mark) || process->skips.count || process->quiet_steps > process->skip_at);
}

static void resume_sorting(struct call *call, void *state, struct cell order)
{
    struct sorting *sorting = state;
    if (is_in_doubt(call, order.mark)) {
        spmd_blur(call->process, spmd_argument(call, 0),
                  sorting->count * spmd_argument(call, 2).bits, MARK_SKIPPED);
        spmd_return_block(call->process->machine, sorting, size_of_sorting(sorting->count));
        return;
    }
    take_next(sorting, order.bits > 0);
    sort_on(call, sorting);
}

static void call_qsort(struct call *call)
{
    int64_t count = limit_argument(call, 1);
    int64_t size = limit_argument(call, 2);
    if (count < 2 && !is_doubtful(call->mark))
        return;
    bool is_sane = size > 0 && count <= INT32_MAX && size <= INT32_MAX;
    if (is_in_doubt(call, call->mark) ||
        !spmd_access(call->process, spmd_argument(call, 0), is_sane ? count * size : INT64_MAX,
                     MEMORY_READ)
             .bytes) {
        spmd_blur(call->process, spmd_argument(call, 0), INT64_MAX, MARK_SKIPPED);
        return;
    }
    struct sorting *sorting = spmd_take_block(call->process->machine, size_of_sorting(count));
    *sorting = (struct sorting){count, sorting->indices, sorting->indices + count, 1, 0, 0, 1};
    for (int64_t i = 0; i < count; i++)
        sorting->from[i] = i;
    sort_on(call, sorting);
}

struct interval {
    int64_t low;
    int64_t high;
};

static resumption resume_search;

static void search_on(struct call *call, struct interval *interval)
{
    struct cell arguments[] = {
        spmd_argument(call, 0),
        element_at(call, 1, interval->low + (interval->high - interval->low) / 2)};
    if (interval->low >= interval->high)
        spmd_return_cell(call, plain_cell(0));
    else if (!spmd_call_back(call, spmd_argument(call, 4), arguments, 2, resume_search, interval))
        spmd_call_opaque(call);
}

static void resume_search(struct call *call, void *state, struct cell order)
{
    struct interval *interval = state;
    int64_t middle = interval->low + (interval->high - interval->low) / 2;
    if (is_doubtful(order.mark) && is_searching(call->process)) {
        spmd_return_cell(call, make_cell(0, MARK_SKIPPED));
    } else if (!order.bits) {
        spmd_return_cell(call, element_at(call, 1, middle));
    } else {
        *(order.bits < 0 ? &interval->high : &interval->low) = middle + (order.bits > 0);
        search_on(call, interval);
    }
}

static void call_bsearch(struct call *call)
{
    struct interval interval = {0, at_most(limit_argument(call, 2), INT32_MAX)};
    if (spmd_integer_argument(call, 3) > INT32_MAX || spmd_argument(call, 3).bits < 0)
        spmd_crash(call->process, "searches an array whose elements are too large");
    else if (!spmd_yields_to_doubt(call))
        search_on(call, spmd_copy(call->process->machine->arena, &interval, sizeof interval));
}

struct exit_handler {
    struct cell function;
    struct cell argument;
    struct exit_handler *earlier;
};

/* The key of the list of handlers among the library's objects. No frame is this deep. */
#define EXIT_HANDLERS UINT32_MAX

static struct exit_handler *find_exit_handlers(struct process *process)
{
    struct exit_handler *head = spmd_map_get(&process->library_objects, EXIT_HANDLERS);
    if (!head) {
        head = NEW(process->machine->arena, struct exit_handler);
        spmd_map_put(process->machine->arena, &process->library_objects, EXIT_HANDLERS, head);
    }
    return head;
}

static void call_atexit(struct call *call)
{
    struct process *process = call->process;
    struct program *program = process->machine->program;
    struct exit_handler *head = find_exit_handlers(process);
    struct exit_handler added = {spmd_argument(call, 0), spmd_argument(call, 1), head->earlier};
    const struct symbol *handler = spmd_symbol_at(program, added.function.bits);
    if (!process->skips.count) {
        head->earlier = spmd_copy(process->machine->arena, &added, sizeof added);
        return;
    }
    const struct function_node *node =
        handler && program->graph ? spmd_function_node(program->graph, handler->op) : NULL;
    if (!node || node->effects)
        spmd_rely_on(process, MARK_SKIPPED);
}

static void repeat_step(struct call *call, void *state, struct cell result)
{
    (void)state;
    (void)result;
    call->process->next = call->step;
}

bool spmd_run_exit_handler(struct process *process, struct step *step)
{
    struct exit_handler *head = spmd_map_get(&process->library_objects, EXIT_HANDLERS);
    while (head && head->earlier && !process->skips.count) {
        struct exit_handler handler = *head->earlier;
        head->earlier = handler.earlier;
        if (spmd_call_back(&(struct call){.process = process, .step = step}, handler.function,
                           &handler.argument, 1, repeat_step, NULL))
            return true;
    }
    return false;
}

const struct library_function spmd_callback_functions[] = {
    {"qsort", call_qsort, 0, NULL},
    {"qsort_r", call_qsort, 0, NULL},
    {"bsearch", call_bsearch, 0, NULL},
    {"atexit", call_atexit, 0, NULL},
    {"__cxa_atexit", call_atexit, 0, NULL},
    {"__cxa_thread_atexit", call_atexit, 0, NULL},
    /* No signal is ever sent. */
    {"signal", spmd_return_variant, 0, NULL},
    {"__sysv_signal", spmd_return_variant, 0, NULL},
    {"sigaction", spmd_return_variant, 0, NULL},
    {"sigemptyset", spmd_return_variant, 0, NULL},
    {"sigaddset", spmd_return_variant, 0, NULL},
    {"setjmp", spmd_return_variant, 0, NULL},
    {"_setjmp", spmd_return_variant, 0, NULL},
    {"__sigsetjmp", spmd_return_variant, 0, NULL},
    {0},
};
