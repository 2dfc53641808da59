/* OpenSHMEM: teams and contexts. Queries and splits accept the invalid team, and then fail. */
#include "transforms/calls/shmem_calls.h"

static struct spmd_value *team_at(struct call *call, uint32_t argument)
{
    return spmd_decode_handle(call, HANDLE_COMM, call->arguments[argument]);
}

static void convert_query(struct call *call)
{
    struct spmd_value *team = team_at(call, 0);
    struct spmd_value *answer = spmd_make_local(call, spmd_make_i32(call, -1));
    spmd_begin_if(call, spmd_make_is_member(call, team));
    spmd_write_local(call, answer, spmd_make_value(call, call->row->kind, OPERANDS(team)));
    spmd_end_region(call);
    call->returned = spmd_read_local(call, answer);
}

struct spmd_value *spmd_translate_pe(struct call *call, struct spmd_value *from,
                                     struct spmd_value *pe, struct spmd_value *to)
{
    struct spmd_value *answer = spmd_make_local(call, spmd_make_i32(call, -1));
    pe = spmd_make_cast(call, pe, call_integer(call, 32));
    struct spmd_value *is_valid = spmd_make_is_member(call, from);
    spmd_begin_if(call, spmd_make_binary(call, OP_ANDI, is_valid, spmd_make_is_member(call, to)));
    struct spmd_value *size = spmd_make_value(call, OP_SIZE, OPERANDS(from));
    spmd_begin_if(call, spmd_make_compare(call, CMP_ULT, pe, size));
    struct spmd_value *source = spmd_make_value(call, OP_COMM_GROUP, OPERANDS(from));
    struct spmd_value *target = spmd_make_value(call, OP_COMM_GROUP, OPERANDS(to));
    spmd_write_local(call, answer,
                     spmd_make_value(call, OP_GROUP_TRANSLATE, OPERANDS(source, pe, target)));
    spmd_make(call, OP_GROUP_FREE, NULL, OPERANDS(source));
    spmd_make(call, OP_GROUP_FREE, NULL, OPERANDS(target));
    spmd_end_region(call);
    spmd_end_region(call);
    return spmd_read_local(call, answer);
}

static void convert_translation(struct call *call)
{
    struct spmd_value *from = team_at(call, 0);
    call->returned = spmd_translate_pe(call, from, call->arguments[1], team_at(call, 2));
}

static struct spmd_value *failure_unless(struct call *call, struct spmd_value *succeeds)
{
    struct spmd_value *success = spmd_make_i32(call, 0);
    return spmd_make_select(call, succeeds, success, spmd_make_i32(call, 1));
}

static void answer_invalid(struct call *call, uint32_t argument)
{
    spmd_make_answer(call, argument, spmd_make_number(call, call->code_type, 0));
}

/* Opens the region in which the parent is valid, and returns the parent. */
static struct spmd_value *begin_split(struct call *call)
{
    struct spmd_value *parent = team_at(call, 0);
    struct spmd_value *is_valid = spmd_make_is_member(call, parent);
    call->returned = failure_unless(call, is_valid);
    spmd_begin_if(call, is_valid);
    return parent;
}

static void convert_strided_split(struct call *call)
{
    answer_invalid(call, call->op->operand_count - 1);
    call->given[ROLE_COMM] = begin_split(call);
    spmd_convert_row(call);
    spmd_end_region(call);
}

static void convert_grid_split(struct call *call)
{
    static const struct {
        enum op_kind colour; /* Of the rank and the length of a row. */
        uint32_t answer;
    } axes[] = {{OP_DIVSI, 4}, {OP_REMSI, 7}};
    struct spmd_value *length = spmd_make_cast(call, call->arguments[1], call_integer(call, 32));
    for (size_t i = 0; i < COUNT_OF(axes); i++)
        answer_invalid(call, axes[i].answer);
    struct spmd_value *parent = begin_split(call);
    spmd_make_require(call, spmd_make_compare_with(call, CMP_SGT, length, 0),
                      "the length of a row is not positive");
    struct spmd_value *rank = spmd_make_value(call, OP_RANK, OPERANDS(parent));
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        struct spmd_value *colour = spmd_make_binary(call, axes[i].colour, rank, length);
        struct spmd_value *team =
            spmd_make_value(call, OP_COMM_SPLIT, OPERANDS(parent, colour, rank));
        spmd_make_store(call, spmd_encode_handle(call, team), call->arguments[axes[i].answer], 0);
    }
    spmd_end_region(call);
}

static void convert_context(struct call *call)
{
    spmd_make_answer(call, 1, spmd_encode_handle(call, spmd_make_world(call)));
}

/* From a team to its context, or back. */
static void convert_same_code(struct call *call)
{
    struct spmd_value *code = spmd_make_pointer(call, call->arguments[0]);
    spmd_make_answer(call, call->op->operand_count - 1, code);
    call->returned = failure_unless(call, spmd_make_compare_with(call, CMP_NE, code, 0));
}

static const struct call_row rows[] = {
    {"team_my_pe", OP_RANK, "c", NULL, convert_query, FORM_PLAIN, NULL},
    {"team_n_pes", OP_SIZE, "c", NULL, convert_query, FORM_PLAIN, NULL},
    {"team_translate_pe", OP_GROUP_TRANSLATE, "c i c", NULL, convert_translation, FORM_PLAIN, NULL},
    {"team_split_strided", OP_COMM_SPLIT_STRIDED, "c a b z - - >c", NULL, convert_strided_split,
     FORM_PLAIN, NULL},
    {"team_split_2d", OP_COMM_SPLIT, "c i - - >c - - >c", NULL, convert_grid_split, FORM_PLAIN,
     NULL},
    {"team_destroy", OP_COMM_DESTROY, "c", NULL, NULL, FORM_PLAIN, NULL},
    {"ctx_create", OP_UNKNOWN, "- >c", NULL, convert_context, FORM_PLAIN, NULL},
    {"team_create_ctx", OP_UNKNOWN, "c - >c", NULL, convert_same_code, FORM_PLAIN, NULL},
    {"ctx_get_team", OP_UNKNOWN, "c >c", NULL, convert_same_code, FORM_PLAIN, NULL},
    {"ctx_destroy", OP_QUIET, "-", NULL, spmd_make_quiet, FORM_PLAIN, NULL},
};

const struct shmem_family spmd_shmem_teams = {rows, COUNT_OF(rows)};
