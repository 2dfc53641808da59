/* Draws the tasks of a run and their dependences, in Graphviz's language. */
#include "simulator/task_flow.h"

enum {
    DARKEST = 150, /* Of the channels of a colour, so that black text stays legible. */
    SHADES = 105,
};

/* Consecutive tasks on a tile that are not ordered among themselves, and those before them. */
struct tile_history {
    VECTOR(size_t) groups[2];
    unsigned current;
    enum access_mode mode;
};

static void append_escaped(struct spmd_text *text, const char *name, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)name[i];
        if (byte < ' ' || byte > '~')
            spmd_append_format(text, "\\\\%02X", byte);
        else if (byte == '&')
            append_string(text, "&amp;");
        else
            spmd_append_format(text, "%s%c", byte == '"' || byte == '\\' ? "\\" : "", byte);
    }
}

/* Pale colours, spread evenly round the wheel. */
static void append_colour(struct spmd_text *text, uint32_t rank, uint32_t count)
{
    int hue = (int)(6 * SHADES * rank / count);
    append_char(text, '#');
    for (int channel = 0; channel < 3; channel++) {
        int distance = (hue + (6 - 2 * channel) * SHADES) % (6 * SHADES) - 3 * SHADES;
        int shade = (distance < 0 ? -distance : distance) - SHADES;
        shade = shade < 0 ? 0 : shade > SHADES ? SHADES : shade;
        spmd_append_format(text, "%02x", (unsigned)(DARKEST + shade));
    }
}

const char *spmd_name_drawn_data(struct machine *machine, const struct step *creation)
{
    struct spmd_text text = {.arena = machine->arena};
    const struct spmd_string *name = op_result(creation->op, 0)->name;
    if (!name)
        name = intern_string(machine->program->module->context, "data");
    size_t *uses = spmd_map_get(&machine->drawing->name_uses, address_key(name));
    if (!uses) {
        uses = NEW(machine->arena, size_t);
        spmd_map_put(machine->arena, &machine->drawing->name_uses, address_key(name), uses);
    }
    append_escaped(&text, name->text, name->length);
    if (++*uses > 1)
        spmd_append_format(&text, "#%zu", *uses);
    return spmd_finish_text(&text);
}

void spmd_draw_task(struct machine *machine, const struct request *call)
{
    struct drawing *drawing = machine->drawing;
    size_t task = drawing->latest_successors.count;
    const char *kernel = spmd_display_name(task_symbol(machine->program, call->step, "kernel")->op);
    spmd_append_format(drawing->text, "  t%zu [label=\"", task);
    PUSH(machine->arena, drawing->latest_successors, task);
    append_escaped(drawing->text, kernel, strlen(kernel));
    spmd_append_format(drawing->text, " on %u", call->process->rank);
    for (uint32_t i = 0; i < call->task->count; i++) {
        const struct task_operand *tile = &call->task->operands[i];
        if (tile->data)
            spmd_append_format(drawing->text, "\\n%s %s%s", spmd_access_mode_names[tile->mode],
                               store_of(tile->data)->name, spmd_describe_tile(machine, tile));
    }
    append_string(drawing->text, "\", fillcolor=\"");
    append_colour(drawing->text, call->process->rank, machine->process_count);
    append_string(drawing->text, "\"];\n");
}

void spmd_draw_dependences(struct machine *machine, struct tile *tile, enum access_mode mode)
{
    struct drawing *drawing = machine->drawing;
    size_t task = drawing->latest_successors.count - 1;
    if (!tile->history)
        tile->history = NEW(machine->arena, struct tile_history);
    struct tile_history *history = tile->history;
    if (mode != history->mode || mode == ACCESS_WRITE || mode == ACCESS_READ_WRITE) {
        history->current ^= 1;
        history->groups[history->current].count = 0;
        history->mode = mode;
    }
    PUSH(machine->arena, history->groups[history->current], task);
    for (size_t i = 0; i < history->groups[!history->current].count; i++) {
        size_t earlier = history->groups[!history->current].items[i];
        if (drawing->latest_successors.items[earlier] != task)
            spmd_append_format(drawing->text, "  t%zu -> t%zu;\n", earlier, task);
        drawing->latest_successors.items[earlier] = task;
    }
}

void spmd_note_fetch(struct tile *tile)
{
    if (tile->history && tile->history->mode != ACCESS_READ)
        tile->history->mode = ACCESS_WRITE;
}
