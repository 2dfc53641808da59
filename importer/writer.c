/* The module as a whole, names, and the formatting that the other writers share. */
#include "importer/writer.h"

#include <ctype.h>

void put_quoted(struct spmd_text *text, const char *bytes, size_t length)
{
    append_char(text, '"');
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
            spmd_append_format(text, "\\%02X", byte);
        else
            append_char(text, bytes[i]);
    }
    append_char(text, '"');
}

void put_position(struct spmd_text *text, struct position position)
{
    if (position.line) {
        append_string(text, " loc(");
        append_string(text, position.file);
        append_char(text, ':');
        spmd_append_integer(text, position.line);
        append_char(text, ':');
        spmd_append_integer(text, position.column);
        append_char(text, ')');
    }
    append_char(text, '\n');
}

static bool is_word_character(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

static const char *symbol_name(struct writer *writer, LLVMValueRef symbol)
{
    const char *known = spmd_map_get(&writer->symbol_names, address_key(symbol));
    if (known)
        return known;
    if (!*name_of(symbol))
        set_name(symbol, "unnamed");
    /* This byte marks a name from an `asm` label. */
    const char *name = name_of(symbol) + (*name_of(symbol) == '\1');
    bool is_bare = isalpha((unsigned char)*name) || *name == '_';
    for (const char *rest = name; *rest; rest++)
        is_bare &= is_word_character(*rest) || *rest == '.';
    struct spmd_text text = {.arena = writer->arena};
    append_char(&text, '@');
    if (is_bare)
        append_string(&text, name);
    else
        put_quoted(&text, name, strlen(name));
    spmd_map_put(writer->arena, &writer->symbol_names, address_key(symbol),
                 spmd_finish_text(&text));
    return text.bytes;
}

const char *spelling_of(struct writer *writer, LLVMValueRef value)
{
    const char *name = name_of(value);
    const char *end = spelling_end(value);
    if (!end)
        return NULL;
    char *spelling = spmd_copy(writer->scope.arena, name, (size_t)(end - name) + 1);
    spelling[end - name] = '\0';
    return spelling;
}

const char *new_temporary(struct writer *writer)
{
    return spmd_format(writer->scope.arena, "%%%u", writer->scope.next_number++);
}

/* `m->nodes[i]` gives `%m_nodes_i`, and then `%m_nodes_i.1`. */
static const char *name_after(struct scope *scope, const char *spelling)
{
    struct spmd_text name = {.arena = scope->arena};
    append_char(&name, '%');
    for (const char *rest = spelling; *rest; rest++) {
        if (!is_word_character(*rest))
            continue;
        if (name.length > 1 ? !is_word_character(rest[-1]) : isdigit((unsigned char)*rest))
            append_char(&name, '_');
        append_char(&name, *rest);
    }
    if (name.length == 1)
        append_char(&name, '_');
    uint64_t key = spmd_hash_bytes(0, name.bytes, name.length);
    unsigned *count = spmd_map_get(&scope->name_counts, key);
    if (count)
        spmd_append_format(&name, ".%u", ++*count);
    else
        spmd_map_put(scope->arena, &scope->name_counts, key, NEW(scope->arena, unsigned));
    return spmd_finish_text(&name);
}

const char *define_value(struct writer *writer, LLVMValueRef value)
{
    const char *spelling = spelling_of(writer, value);
    const char *name = spelling ? name_after(&writer->scope, spelling) : new_temporary(writer);
    spmd_map_put(writer->scope.arena, &writer->scope.names, address_key(value), name);
    return name;
}

static bool is_pair(LLVMTypeRef type)
{
    LLVMTypeRef half = LLVMInt64TypeInContext(LLVMGetTypeContext(type));
    return is_wide(type) || type == LLVMVectorType(half, 2);
}

bool is_alias(LLVMValueRef value)
{
    if (LLVMIsAFreezeInst(value) || LLVMIsAAddrSpaceCastInst(value))
        return true;
    LLVMOpcode opcode =
        LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
    if (opcode != LLVMBitCast && opcode != LLVMZExt && opcode != LLVMTrunc)
        return false;
    LLVMValueRef source = LLVMGetOperand(value, 0);
    return (is_pair(LLVMTypeOf(value)) && is_pair(LLVMTypeOf(source))) ||
           LLVMTypeOf(value) == LLVMTypeOf(source);
}

static const char *value_name(struct writer *writer, LLVMValueRef value)
{
    while (is_alias(value))
        value = LLVMGetOperand(value, 0);
    const char *name = spmd_map_get(&writer->scope.names, address_key(value));
    if (name)
        return name;
    name = LLVMIsAConstant(value) ? write_constant(writer, value) : define_value(writer, value);
    spmd_map_put(writer->scope.arena, &writer->scope.names, address_key(value), name);
    return name;
}

void put(struct writer *writer, struct spmd_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    for (const char *mark; (mark = strchr(format, '%')); format = mark + 2) {
        append_bytes(text, format, (size_t)(mark - format));
        if (mark[1] == 'd') {
            spmd_append_integer(text, va_arg(arguments, int64_t));
            continue;
        }
        void *item = va_arg(arguments, void *);
        if (mark[1] == 'q')
            put_quoted(text, item, strlen(item));
        else if (mark[1] == 't' || mark[1] == 'T')
            append_string(text, type_name(writer, mark[1] == 't' ? item : LLVMTypeOf(item)));
        else if (mark[1] == 'v')
            append_string(text, value_name(writer, item));
        else
            append_string(text, mark[1] == '@' ? symbol_name(writer, item) : item);
    }
    append_string(text, format);
    va_end(arguments);
}

void open_scope(struct writer *writer, struct position start)
{
    struct spmd_arena *arena = spmd_create_arena(spmd_arena_heap(writer->arena));
    writer->scope = (struct scope){.arena = arena,
                                   .constants = {.arena = arena},
                                   .body = {.arena = arena},
                                   .start = start,
                                   .position = start};
}

void close_scope(struct writer *writer)
{
    append_bytes(&writer->symbols, writer->scope.constants.bytes, writer->scope.constants.length);
    append_bytes(&writer->symbols, writer->scope.body.bytes, writer->scope.body.length);
    spmd_destroy_arena(writer->scope.arena);
}

static bool is_wanted(LLVMValueRef symbol)
{
    return LLVMIsDeclaration(symbol) ? LLVMGetFirstUse(symbol) != NULL
                                     : !starts_with(name_of(symbol), "llvm.");
}

struct spmd_text write_program(struct program *program)
{
    struct writer writer = {.program = program,
                            .arena = program->arena,
                            .aliases = {.arena = program->arena},
                            .symbols = {.arena = program->arena}};
    append_string(&writer.symbols, "module ");
    write_module_attributes(&writer);
    append_string(&writer.symbols, "{\n");
    FOR_EACH_GLOBAL (global, program)
        if (is_wanted(global))
            write_global(&writer, global);
    FOR_EACH_FUNCTION (function, program)
        if (is_wanted(function) && !is_operation(function))
            write_function(&writer, function);
    append_string(&writer.symbols, "}\n");
    append_bytes(&writer.aliases, writer.symbols.bytes, writer.symbols.length);
    return writer.aliases;
}
