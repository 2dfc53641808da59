/* Inputs, and the other runs that comparisons with them suggest. */
#include "simulator/inputs.h"

#include "simulator/actions.h"

#include <inttypes.h>

enum {
    MOST_PLANS = 32,
    MOST_ARGUMENTS = 16,
    MOST_PROPOSALS = 2,
    LARGEST_SUGGESTED_COUNT = 4100,
    LARGEST_PROCESS_ID = 1 << 22,
    LONG_TIME = 1000001,
};

static bool is_per_process(const struct input *input)
{
    return input->kind >= INPUT_CLOCK;
}

static const struct plan *setting_of(const struct process *process, const struct input *input)
{
    bool is_last = process->rank + 1 == process->machine->process_count;
    const struct plan *plan = process->machine->plan;
    while (plan &&
           (plan->input != input || (!is_last && (plan->is_last_only || is_per_process(input)))))
        plan = plan->base;
    return plan;
}

static void add_plan(struct exploration *exploration, struct plan plan)
{
    for (size_t i = 1; i < exploration->plans.count; i++) {
        const struct plan *known = exploration->plans.items[i];
        if (known->input == plan.input && known->number == plan.number &&
            known->is_last_only == plan.is_last_only &&
            (known->text && plan.text ? !strcmp(known->text, plan.text) : known->text == plan.text))
            return;
    }
    if (exploration->plans.count == MOST_PLANS)
        return;
    plan.text = plan.text ? spmd_format(exploration->arena, "%s", plan.text) : NULL;
    PUSH(exploration->arena, exploration->plans, spmd_copy(exploration->arena, &plan, sizeof plan));
}

static void propose(struct machine *machine, const struct input *input, int64_t number,
                    const char *text)
{
    if ((input->kind == INPUT_ARGUMENT_COUNT && (number < 1 || number > MOST_ARGUMENTS)) ||
        (is_per_process(input) && (number < 1 || number > LARGEST_PROCESS_ID)))
        return;
    add_plan(machine->exploration, (struct plan){machine->plan, input, number, text, false});
    if (machine->exploration->is_strict && input->kind < INPUT_PARAMETER)
        add_plan(machine->exploration, (struct plan){machine->plan, input, number, text, true});
}

static bool is_same_input(const void *item, const void *wanted)
{
    const struct input *first = item;
    const struct input *second = wanted;
    return first->kind == second->kind && !strcmp(first->name, second->name);
}

static const struct input *find_input(struct machine *machine, enum input_kind kind,
                                      const char *name, int64_t standard)
{
    struct exploration *exploration = machine->exploration;
    uint64_t hash = spmd_hash_bytes(kind, name, strlen(name));
    const struct input *known = spmd_set_find(&exploration->inputs_by_name, hash, is_same_input,
                                              &(struct input){.kind = kind, .name = name});
    if (known)
        return known;
    size_t mark = MARK_FIRST_INPUT + exploration->inputs.count;
    struct input *input = NEW(exploration->arena, struct input);
    *input = (struct input){kind, spmd_format(exploration->arena, "%s", name), standard,
                            mark < MARK_FOREIGN ? (uint8_t)mark : MARK_UNKNOWN};
    PUSH(exploration->arena, exploration->inputs, input);
    spmd_set_add(exploration->arena, &exploration->inputs_by_name, hash, input);
    if (kind == INPUT_CLOCK || kind == INPUT_HOST || kind == INPUT_VARIABLE)
        propose(machine, input, kind == INPUT_CLOCK ? LONG_TIME : 1, NULL);
    return input;
}

static struct cell value_of(const struct process *process, const struct input *input)
{
    const struct plan *setting = setting_of(process, input);
    return make_cell(setting
                         ? setting->number
                         : input->standard + (input->kind == INPUT_PROCESS_ID ? process->rank : 0),
                     input->mark);
}

struct cell spmd_read_input(struct process *process, enum input_kind kind, const char *name,
                            int64_t standard)
{
    return is_searching(process)
               ? value_of(process, find_input(process->machine, kind, name, standard))
               : plain_cell(standard + (kind == INPUT_PROCESS_ID ? process->rank : 0));
}

static struct cell text_of(struct process *process, const struct input *input)
{
    const struct plan *setting = setting_of(process, input);
    const char *text =
        setting && setting->text
            ? setting->text
            : spmd_format(process->machine->arena, "%s%" PRId64,
                          input->kind == INPUT_HOST ? "node" : "", value_of(process, input).bits);
    return spmd_create_string(process, text, input->mark);
}

struct cell spmd_read_variable(struct process *process, const char *name)
{
    const struct input *input = find_input(process->machine, INPUT_VARIABLE, name, 0);
    return setting_of(process, input) ? text_of(process, input) : plain_cell(0);
}

struct cell spmd_read_host_name(struct process *process)
{
    return is_searching(process)
               ? text_of(process, find_input(process->machine, INPUT_HOST, "the host name", 0))
               : spmd_create_string(process, "node0", MARK_PLAIN);
}

static const struct input *input_marked(const struct process *process, uint8_t mark)
{
    return is_input(mark) ? process->machine->exploration->inputs.items[mark - MARK_FIRST_INPUT]
                          : NULL;
}

void spmd_suggest_distance(struct process *process, uint8_t mark, int64_t distance)
{
    struct exploration *exploration = process->machine->exploration;
    const struct input *input = input_marked(process, mark);
    if (input && input->kind != INPUT_CLOCK && input->kind != INPUT_HOST)
        propose(process->machine, input,
                sign_extend(address_after(value_of(process, input), distance).bits, 32), NULL);
    if ((mark != MARK_RANK && mark != MARK_SIZE) || distance < -LARGEST_SUGGESTED_COUNT ||
        distance > LARGEST_SUGGESTED_COUNT)
        return;
    int64_t count = (mark == MARK_RANK ? process->rank + 1 : process->machine->process_count) +
                    (distance < 0 ? -distance : distance);
    PUSH(exploration->arena, exploration->counts, (uint32_t)count);
    PUSH(exploration->arena, exploration->counts, (uint32_t)count + 1);
}

void spmd_observe_comparison(struct process *process, struct step *step, int predicate,
                             struct cell left, struct cell right, bool outcome)
{
    step->went[outcome] = true;
    if (step->went[!outcome] || step->proposals >= MOST_PROPOSALS || left.mark == right.mark)
        return;
    step->proposals++;
    /* The least change of the marked side that gives the other outcome. */
    unsigned side = right.mark > left.mark;
    const struct spmd_type *type = op_operand(step->op, 0)->type;
    struct scalar_op comparison = {OP_CMPI, predicate, type, type};
    static const int64_t nudges[] = {0, 1, -1};
    for (size_t i = 0; i < COUNT_OF(nudges) && type_is_integer_like(type); i++) {
        int64_t operands[] = {left.bits, right.bits, 0};
        uint64_t before = (uint64_t)operands[side];
        int64_t result = 0;
        operands[side] = (int64_t)((uint64_t)operands[!side] + (uint64_t)nudges[i]);
        if (spmd_evaluate(&comparison, operands, &result) == EVALUATED &&
            (result != 0) != outcome) {
            spmd_suggest_distance(process, side ? right.mark : left.mark,
                                  (int64_t)((uint64_t)operands[side] - before));
            return;
        }
    }
}

void spmd_suggest_text(struct process *process, uint8_t mark, const char *text)
{
    const struct input *input = input_marked(process, mark);
    if (input && (input->kind == INPUT_ARGUMENT || input->kind == INPUT_VARIABLE ||
                  (input->kind == INPUT_HOST && *text)))
        propose(process->machine, input, input->kind == INPUT_HOST, text);
}

void spmd_suggest_more_arguments(struct machine *machine)
{
    for (size_t i = 0; i < machine->exploration->inputs.count; i++) {
        const struct input *input = machine->exploration->inputs.items[i];
        if (input->kind == INPUT_ARGUMENT_COUNT)
            propose(machine, input, value_of(machine->processes, input).bits + 1, NULL);
    }
}

const char *spmd_describe_plan(struct spmd_arena *arena, const struct plan *plan)
{
    struct spmd_text text = {.arena = arena};
    for (const struct plan *setting = plan; setting; setting = setting->base) {
        const struct plan *newer = plan;
        while (newer->input != setting->input)
            newer = newer->base;
        if (newer != setting && !newer->is_last_only)
            continue;
        spmd_append_format(&text, "%s%s is ", text.length ? ", and " : "", setting->input->name);
        if (setting->text)
            spmd_append_format(&text, "\"%s\"", setting->text);
        else if (setting->input->kind == INPUT_HOST)
            append_string(&text, "different");
        else
            spmd_append_integer(&text, setting->number);
        append_string(&text, setting->is_last_only || is_per_process(setting->input)
                                 ? " on the last rank"
                                 : "");
    }
    return plan ? spmd_finish_text(&text) : NULL;
}

static void pass_command_line(struct process *process, const struct spmd_type *type)
{
    const struct run_options *options = process->machine->options;
    struct cell count = has_real_inputs(process)
                            ? plain_cell((int64_t)options->argument_count)
                            : spmd_read_input(process, INPUT_ARGUMENT_COUNT, "argc", 1);
    struct cell vector =
        spmd_create_object(process, OBJECT_LIBRARY, plain_cell(8 * (count.bits + 1)), MARK_PLAIN);
    for (int64_t i = 0; i < count.bits; i++) {
        const char *given = has_real_inputs(process) ? options->arguments[i] : i ? NULL : "program";
        spmd_store_integer(process, address_after(vector, 8 * i), 8,
                           given ? spmd_create_string(process, given, MARK_PLAIN)
                                 : text_of(process, find_input(process->machine, INPUT_ARGUMENT,
                                                               spmd_format(process->machine->arena,
                                                                           "argv[%" PRId64 "]", i),
                                                               1)));
    }
    process->cells[0] = count;
    spmd_set_value(&process->cells[1], type, vector);
}

void spmd_pass_entry_arguments(struct process *process, const struct symbol *entry)
{
    struct machine *machine = process->machine;
    const struct spmd_block *block = op_body(entry->op, 0);
    uint32_t first = 0;
    if (machine->is_whole_program && block->argument_count >= 2 &&
        type_is_integer(block->arguments[0]->type, 32) &&
        type_is_buffer(block->arguments[1]->type)) {
        pass_command_line(process, block->arguments[1]->type);
        first = 2;
    }
    for (uint32_t i = first; i < block->argument_count; i++) {
        const struct spmd_value *argument = block->arguments[i];
        struct cell *value = &process->cells[machine->program->slot_of[argument->id]];
        if (type_is_handle(argument->type, HANDLE_COMM))
            *value = plain_cell(make_handle(TAG_WORLD, 0));
        else if (!is_searching(process))
            spmd_give_up(process, "the entry takes arguments other than argc and argv");
        else if (type_is_integer_like(argument->type))
            spmd_set_value(value, argument->type,
                           spmd_read_input(process, INPUT_PARAMETER,
                                           spmd_format(machine->arena, "argument %u of '%s'", i + 1,
                                                       spmd_display_name(entry->op)),
                                           0));
        else
            spmd_set_doubtful(process, value, argument->type, MARK_UNKNOWN);
    }
}

struct cell spmd_read_clock(struct process *process)
{
    static const double tick = 1e-3;
    struct cell delay = spmd_read_input(
        process, INPUT_CLOCK, "the delay before each reading of the clock, in seconds,", 0);
    process->clock_readings++;
    process->clock += tick + (double)delay.bits;
    return make_cell(bits_of_real(process->clock), delay.mark);
}

void spmd_run_wtime(struct process *process, struct step *step)
{
    *results_of(process, step) = spmd_read_clock(process);
}
