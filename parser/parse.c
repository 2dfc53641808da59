/* Setting up a parse, and the checks on a file as a whole. */
#include "parser/parse.h"

#include "parser/errors.h"
#include "parser/grammar.h"
#include "parser/locations.h"
#include "parser/names.h"
#include "parser/precedents.h"
#include "support/limits.h"

/* How files begin that people may take for IR text. */
static const struct {
    const char *magic;
    const char *cause;
} foreign_files[] = {
    {"ML\xEFR", "this is MLIR bytecode, not IR text; convert it with mlir-opt"},
    {"BC\xC0\xDE", "this is LLVM bitcode, not IR text"},
    {"\xFF\xFE", "this file is in UTF-16; save it as UTF-8"},
    {"\xFE\xFF", "this file is in UTF-16; save it as UTF-8"},
};

static struct parser *create_parser(struct spmd_context *context, const char *text, size_t length,
                                    int goal)
{
    struct spmd_arena *arena = spmd_create_arena(&context->heap);
    struct parser *parser = NEW(arena, struct parser);
    parser->context = context;
    parser->arena = parser->buffer.arena = arena;
    parser->lexer = (struct lexer){.cursor = text, .end = text + length};
    parser->token.text = text;
    parser->located = parser->intact = (struct text_place){text, text, 1};
    parser->goal = goal;
    parser->index_type = spmd_index_type(context);
    parser->i32_type = spmd_integer_type(context, 32);
    parser->i64_type = spmd_integer_type(context, 64);
    parser->flag_type = spmd_integer_type(context, 1);
    spmd_create_precedents(parser);
    /* Empty lists point into these stacks too, so none of them may be NULL. */
    RESERVE(arena, parser->names, 1);
    RESERVE(arena, parser->types, 1);
    RESERVE(arena, parser->entries, 1);
    RESERVE(arena, parser->elements, 1);
    RESERVE(arena, parser->parameters, 1);
    RESERVE(arena, parser->integers, 1);
    return parser;
}

/* Returns false if the work ended in an error. */
static bool attempt(struct parser *parser, void (*work)(struct parser *))
{
    if (setjmp(parser->failure))
        return false;
    work(parser);
    return true;
}

const char *spmd_describe_foreign_file(const char *text, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(foreign_files); i++) {
        size_t magic = strlen(foreign_files[i].magic);
        if (length >= magic && !memcmp(text, foreign_files[i].magic, magic))
            return foreign_files[i].cause;
    }
    return NULL;
}

/* Why the text is not worth reading, or NULL. */
static const char *find_file_problem(struct spmd_context *context, const char *text, size_t length)
{
    if (length > MAX_SOURCE_BYTES)
        return spmd_format(context->arena, "the text is longer than the limit of %d bytes",
                           MAX_SOURCE_BYTES);
    const char *foreign = spmd_describe_foreign_file(text, length);
    if (foreign)
        return foreign;
    if (memchr(text, '\0', length))
        return "this is a binary file, not IR text: it holds a NUL byte";
    struct lexer lexer = {.cursor = text, .end = text + length};
    if (spmd_scan_token(&lexer).kind == TOKEN_END)
        return "the file is empty: it has no operations";
    return NULL;
}

/* A file that is one module is that module, and not a module within one. */
static void unwrap_module(struct spmd_module *module)
{
    struct spmd_op *only = module_body(module)->first;
    if (!only || only->next || only->kind != OP_MODULE || only->region_count != 1 ||
        only->operand_count || only->successor_count)
        return;
    if (!op_body(only, 0))
        spmd_append_block(op_region(only, 0), spmd_create_block(module));
    spmd_detach_op(only);
    module->op = only;
}

static void read_module(struct parser *parser)
{
    parser->module->op->location = spmd_locate(parser, parser->intact.at);
    spmd_open_file_scope(parser);
    spmd_yyparse(parser);
    spmd_close_file_scope(parser);
    spmd_attach_late_locations(parser);
    unwrap_module(parser->module);
}

static struct spmd_module *parse_module(struct spmd_context *context, const char *path,
                                        const char *text, size_t length, bool may_use_up_text)
{
    size_t mark = length_of_mark(text, length);
    text += mark;
    length -= mark;
    const char *problem = find_file_problem(context, text, length);
    uint32_t source = spmd_add_source(context, intern_string(context, path), problem ? NULL : text,
                                      problem ? 0 : length);
    if (problem) {
        spmd_error(context, (struct spmd_location){source, 0, 0}, "%s", problem);
        return NULL;
    }
    if (may_use_up_text)
        context->sources.items[source - 1].hash = spmd_hash_bytes(0, text, length);
    struct spmd_module *module = spmd_create_module(context);
    struct parser *parser = create_parser(context, text, length, T_GOAL_MODULE);
    parser->module = module;
    parser->source = source;
    parser->may_use_up_text = may_use_up_text;
    bool is_read = attempt(parser, read_module);
    spmd_destroy_arena(parser->arena);
    if (is_read)
        return module;
    spmd_destroy_module(module);
    return NULL;
}

struct spmd_module *spmd_parse_module(struct spmd_context *context, const char *path,
                                      const char *text, size_t length)
{
    return parse_module(context, path, text, length, false);
}

struct spmd_module *spmd_parse_module_in_place(struct spmd_context *context, const char *path,
                                               char *text, size_t length)
{
    return parse_module(context, path, text, length, true);
}

static void read_fragment(struct parser *parser)
{
    if (parser->lexer.end - parser->intact.at > MAX_SOURCE_BYTES)
        spmd_reject(parser, parser->intact.at, "the text is longer than the limit of %d bytes",
                    MAX_SOURCE_BYTES);
    spmd_yyparse(parser);
}

static const struct spmd_attr *parse_fragment(struct spmd_context *context, const char *text,
                                              int goal)
{
    struct parser *parser = create_parser(context, text, strlen(text), goal);
    const struct spmd_attr *attr = attempt(parser, read_fragment) ? parser->fragment : NULL;
    spmd_destroy_arena(parser->arena);
    return attr;
}

const struct spmd_type *spmd_parse_type(struct spmd_context *context, const char *text)
{
    const struct spmd_attr *attr = parse_fragment(context, text, T_GOAL_TYPE);
    return attr ? attr->type : NULL;
}

const struct spmd_attr *spmd_parse_attr(struct spmd_context *context, const char *text)
{
    return parse_fragment(context, text, T_GOAL_ATTRIBUTE);
}
