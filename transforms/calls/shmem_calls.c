/* OpenSHMEM: the names of its functions, and what a program's header has defined. */
#include "transforms/calls/shmem_calls.h"

#include "ir/handle_codes.h"
#include "ir/query.h"

/* ---- Names ---- */

static const struct shmem_family *const families[] = {
    &spmd_shmem_setup,    &spmd_shmem_teams, &spmd_shmem_collectives,
    &spmd_shmem_accesses, &spmd_shmem_waits,
};

static const struct number_type named_types[] = {
    {"long", NUMBER_SIGNED, 64},      {"char", NUMBER_SIGNED, 8},
    {"schar", NUMBER_SIGNED, 8},      {"short", NUMBER_SIGNED, 16},
    {"int", NUMBER_SIGNED, 32},       {"longlong", NUMBER_SIGNED, 64},
    {"int8", NUMBER_SIGNED, 8},       {"int16", NUMBER_SIGNED, 16},
    {"int32", NUMBER_SIGNED, 32},     {"int64", NUMBER_SIGNED, 64},
    {"ptrdiff", NUMBER_SIGNED, 64},   {"uchar", NUMBER_UNSIGNED, 8},
    {"ushort", NUMBER_UNSIGNED, 16},  {"uint", NUMBER_UNSIGNED, 32},
    {"ulong", NUMBER_UNSIGNED, 64},   {"ulonglong", NUMBER_UNSIGNED, 64},
    {"uint8", NUMBER_UNSIGNED, 8},    {"uint16", NUMBER_UNSIGNED, 16},
    {"uint32", NUMBER_UNSIGNED, 32},  {"uint64", NUMBER_UNSIGNED, 64},
    {"size", NUMBER_UNSIGNED, 64},    {"float", NUMBER_FLOAT, 32},
    {"double", NUMBER_FLOAT, 64},     {"longdouble", NUMBER_FLOAT, 80},
    {"complexf", NUMBER_COMPLEX, 32}, {"complexd", NUMBER_COMPLEX, 64},
};

static const struct number_type sizes[] = {
    {"mem", NUMBER_UNSIGNED, 8}, {"8", NUMBER_SIGNED, 8},   {"16", NUMBER_SIGNED, 16},
    {"32", NUMBER_SIGNED, 32},   {"64", NUMBER_SIGNED, 64}, {"128", NUMBER_SIGNED, 128},
};

static const char *const old_names[][2] = {
    {"start_pes", "start_pes"},    {"_my_pe", "my_pe"},      {"my_pe", "my_pe"},
    {"_num_pes", "n_pes"},         {"num_pes", "n_pes"},     {"shmalloc", "malloc"},
    {"shmemalign", "align"},       {"shrealloc", "realloc"}, {"shfree", "free"},
    {"globalexit", "global_exit"},
};

/* What follows the prefix, or NULL. */
static const char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}

static const struct call_row *instantiate(struct conversion *conversion, const char *name,
                                          unsigned forms, const struct number_type *type)
{
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        for (size_t j = 0; j < families[i]->count; j++) {
            struct call_row row = families[i]->rows[j];
            row.detail = type;
            if ((row.flags & forms) == forms && !strcmp(row.name, name))
                return spmd_copy(conversion->arena, &row, sizeof row);
        }
    }
    return NULL;
}

static const struct call_row *decode(struct conversion *conversion, const char *name,
                                     unsigned context)
{
    const struct call_row *row = instantiate(conversion, name, FORM_PLAIN | context, named_types);
    for (size_t i = 0; !row && i < COUNT_OF(named_types); i++) {
        const char *rest = after(name, named_types[i].name);
        if (rest && *rest == '_')
            row = instantiate(conversion, rest + 1, FORM_TYPED | context, &named_types[i]);
    }
    /* A size ends the first word. */
    size_t word = strcspn(name, "_");
    for (size_t i = 0; !row && i < COUNT_OF(sizes); i++) {
        size_t length = strlen(sizes[i].name);
        if (length >= word || !after(name + word - length, sizes[i].name))
            continue;
        const char *rest =
            spmd_format(conversion->arena, "%.*s%s", (int)(word - length), name, name + word);
        row = instantiate(conversion, rest, (i ? FORM_SIZED : FORM_BYTES) | context, &sizes[i]);
    }
    return row;
}

/* The last argument, if there is one, is a rank in the context's team. */
static void convert_in_context(struct call *call)
{
    struct spmd_value *context = call->arguments[0];
    uint32_t count = call->op->operand_count - 1;
    call->row = call->row->detail;
    for (uint32_t i = 0; i < count; i++)
        call->arguments[i] = call->arguments[i + 1];
    if (count && shmem_state_of(call)->has_team_contexts) {
        struct spmd_value *team = spmd_decode_handle(call, HANDLE_COMM, context);
        call->arguments[count - 1] =
            spmd_translate_pe(call, team, call->arguments[count - 1], spmd_make_world(call));
    }
    if (call->row->convert)
        call->row->convert(call);
    else
        spmd_convert_row(call);
}

static const struct call_row *find(struct conversion *conversion, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(old_names); i++)
        if (!strcmp(name, old_names[i][0]))
            return decode(conversion, old_names[i][1], 0);
    name = after(name + (*name == 'p'), "shmem_");
    const struct call_row *row = name ? decode(conversion, name, 0) : NULL;
    if (row || !name || !after(name, "ctx_"))
        return row;
    row = decode(conversion, after(name, "ctx_"), FORM_CONTEXT);
    if (!row)
        return NULL;
    struct call_row outer = {row->name, row->kind,
                             spmd_format(conversion->arena, "- %s", row->arguments),
                             .convert = convert_in_context, .detail = row};
    return spmd_copy(conversion->arena, &outer, sizeof outer);
}

/* ---- Headers ---- */

enum {
    OPEN_MPI,
    SANDIA,
};

static const struct shmem_vendor vendors[] = {
    [OPEN_MPI] = {"openmpi", "http://www.open-mpi.org/", 4, {0, 1, 4, 3, 2, 5}, 1, 2},
    [SANDIA] = {"sandia", "Sandia OpenSHMEM", 5, {1, 2, 5, 6, 3, 4}, 0, 1},
};

static const struct predefined_team {
    const char *name;
    int vendor;
    bool is_shared; /* Otherwise it is the world, or the world's context. */
} predefined_teams[] = {
    {"oshmem_team_world", OPEN_MPI, false}, {"oshmem_ctx_default", OPEN_MPI, false},
    {"oshmem_team_shared", OPEN_MPI, true}, {"SHMEM_TEAM_WORLD", SANDIA, false},
    {"SHMEM_CTX_DEFAULT", SANDIA, false},   {"SHMEM_TEAM_SHARED", SANDIA, true},
};

static const struct predefined_team *team_named_by(const struct spmd_module *module,
                                                   const struct spmd_op *op)
{
    if (op->kind != OP_LLVM_ADDRESSOF && op->kind != OP_GET_GLOBAL)
        return NULL;
    const struct spmd_string *name = spmd_referenced_name(op);
    const struct spmd_op *global = spmd_find_symbol(module, name);
    if (!global || op_is_function(global) || op_attr(global, "value") ||
        op_attr(global, "initial_value") || (global->region_count && op_body(global, 0)))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(predefined_teams); i++)
        if (string_is(name, predefined_teams[i].name))
            return &predefined_teams[i];
    return NULL;
}

static int64_t code_of_world(void)
{
    size_t i = 0;
    while (spmd_handle_code_at(i)->meaning != CODE_WORLD)
        i++;
    return spmd_handle_code_at(i)->code;
}

static void fold_loads(struct call *call, struct spmd_value *address)
{
    for (struct spmd_use *use = address->first_use, *next = NULL; use; use = next) {
        struct spmd_op *load = use->op;
        next = use->next;
        if ((load->kind != OP_LOAD && load->kind != OP_LLVM_LOAD) ||
            !type_is_buffer(op_result(load, 0)->type))
            continue;
        struct spmd_value *team = op_result(load, 0);
        struct spmd_value *code = spmd_make_number(call, team->type, code_of_world());
        spmd_replace_uses(team, code);
        PUSH(call->conversion->arena, call->conversion->leftovers, code->op);
        spmd_discard_op(call->conversion, load);
    }
}

/* The library's variable is not there once its calls are converted. */
static void replace_team(struct conversion *conversion, struct spmd_op *op,
                         const struct predefined_team *team)
{
    struct call call = spmd_start_call(conversion, op);
    const struct spmd_type *pointer = spmd_pointer_type(call.context);
    struct spmd_value *address = op_result(op, 0);
    if (!team->is_shared)
        fold_loads(&call, address);
    if (address->first_use) {
        struct spmd_value *variable =
            team->is_shared
                ? spmd_make_private_global(&call, SHARED_TEAM_GLOBAL, pointer)
                : spmd_make_local(&call, spmd_make_number(&call, pointer, code_of_world()));
        spmd_replace_uses(address, spmd_make_cast(&call, variable, address->type));
    }
    spmd_discard_op(conversion, op);
}

static bool passes_number(struct call_site site, enum role role, int64_t number)
{
    int position = spmd_find_row_argument(site.row, 0, role);
    return position >= 0 && (uint32_t)position < site.op->operand_count &&
           spmd_is_number(op_operand(site.op, (uint32_t)position), number);
}

/* Each header lacks one of the numbers that the other gives to a comparison or a signal. */
static const struct shmem_vendor *vendor_by_constants(struct call_site site)
{
    if (passes_number(site, ROLE_KEY, vendors[OPEN_MPI].comparisons[CMP_EQ]) ||
        passes_number(site, ROLE_TAG, vendors[OPEN_MPI].signal_add))
        return &vendors[OPEN_MPI];
    if (passes_number(site, ROLE_KEY, vendors[SANDIA].comparisons[CMP_SLE]) ||
        passes_number(site, ROLE_TAG, vendors[SANDIA].signal_set))
        return &vendors[SANDIA];
    return NULL;
}

static bool is_put(enum op_kind kind)
{
    return kind == OP_PUT || kind == OP_REMOTE_STORE;
}

static void survey_calls(struct conversion *conversion, struct shmem_state *state)
{
    const struct spmd_attr *abi = op_attr(conversion->module->op, "spmd.shmem_abi");
    for (size_t i = 0; abi && abi->kind == ATTR_STRING && i < COUNT_OF(vendors); i++)
        if (!state->vendor && string_is(abi->text, vendors[i].id))
            state->vendor = &vendors[i];
    for (size_t i = 0; i < conversion->sites.count; i++) {
        const char *name = conversion->sites.items[i].row->name;
        state->has_team_contexts |= !strcmp(name, "team_create_ctx");
        state->has_thread_query |= !strcmp(name, "query_thread");
        state->has_finalize |= !strcmp(name, "finalize");
        state->has_puts |= is_put(conversion->sites.items[i].row->kind);
        if (!state->vendor)
            state->vendor = vendor_by_constants(conversion->sites.items[i]);
    }
    state->is_vendor_guessed = !state->vendor;
    if (!state->vendor)
        state->vendor = &vendors[OPEN_MPI];
}

static bool prepare(struct conversion *conversion)
{
    struct shmem_state *state = conversion->state = NEW(conversion->arena, struct shmem_state);
    VECTOR(struct spmd_op *) addresses = {0};
    struct ancestor_search functions = {conversion->arena, .is_wanted = op_is_function};
    FOR_EACH_NESTED_OP (op, conversion->module->op) {
        state->has_puts |= is_put(op->kind);
        if (team_named_by(conversion->module, op) && spmd_find_ancestor(&functions, op))
            PUSH(conversion->arena, addresses, op);
    }
    for (size_t i = 0; i < addresses.count; i++) {
        const struct predefined_team *team = team_named_by(conversion->module, addresses.items[i]);
        state->vendor = &vendors[team->vendor];
        state->uses_shared_team |= team->is_shared;
        replace_team(conversion, addresses.items[i], team);
    }
    survey_calls(conversion, state);
    return true;
}

const struct call_library spmd_shmem_library = {RULES_SHMEM, .find = find, .prepare = prepare,
                                                .result = spmd_encode_nullable};
