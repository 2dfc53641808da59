/* The tables of modifiers. An operation takes those whose property its row in ir/ops.def lists. */
#include "parser/modifiers.h"

#include "parser/errors.h"
#include "parser/operations.h"

enum encoding {
    AS_NOTHING,
    AS_UNIT,
    AS_STRING,
    AS_POSITION_I32, /* The word's position in its list. */
    AS_POSITION_I64,
    AS_BITS,    /* An i32, to which each word adds its position. */
    AS_DIALECT, /* prefix<word> */
};

/* Words are between spaces, and `-` fills a position that has none. */
static const struct modifier {
    const char *property;
    enum encoding encoding;
    const char *prefix;
    const char *words;
} modifiers[] = {
    {"linkage", AS_DIALECT, "#llvm.linkage",
     "external available_externally linkonce linkonce_odr weak weak_odr appending internal "
     "private extern_weak common"},
    {"sym_visibility", AS_STRING, NULL, "private public nested"},
    {"constant", AS_UNIT, NULL, "constant"},
    {"inalloca", AS_UNIT, NULL, "inalloca"},
    {"invariant", AS_UNIT, NULL, "invariant"},
    {"isExact", AS_UNIT, NULL, "exact"},
    {"no_inline", AS_UNIT, NULL, "no_inline"},
    {"thread_local_", AS_UNIT, NULL, "thread_local"},
    {"unsignedCmp", AS_UNIT, NULL, "unsigned"},
    {"volatile_", AS_UNIT, NULL, "volatile"},
    {"noWrapFlags", AS_BITS, NULL, "- - nusw inbounds nuw"},
    {"ordering", AS_NOTHING, NULL, "atomic"},
    {"ordering", AS_POSITION_I64, NULL,
     "not_atomic unordered monotonic - acquire release acq_rel seq_cst"},
    {"roundingmode", AS_POSITION_I32, NULL,
     "to_nearest_even downward upward toward_zero to_nearest_away"},
    {"unnamed_addr", AS_POSITION_I64, NULL, "- local_unnamed_addr unnamed_addr"},
    {"visibility_", AS_POSITION_I64, NULL, "- hidden protected"},
    {"TailCallKind", AS_DIALECT, "#llvm.tailcallkind", "none tail musttail notail"},
    {"CConv", AS_DIALECT, "#llvm.cconv",
     "ccc fastcc coldcc cc_10 cc_11 anyregcc preserve_mostcc preserve_allcc swiftcc "
     "cxx_fast_tlscc tailcc cfguard_checkcc swifttailcc x86_stdcallcc x86_fastcallcc arm_apcscc "
     "arm_aapcscc arm_aapcs_vfpcc msp430_intrcc x86_thiscallcc ptx_kernelcc ptx_devicecc "
     "spir_funccc spir_kernelcc intel_ocl_bicc x86_64_sysvcc win64cc x86_vectorcallcc hhvmcc "
     "hhvm_ccc x86_intrcc avr_intrcc avr_builtincc amdgpu_vscc amdgpu_gscc amdgpu_cscc "
     "amdgpu_kernelcc x86_regcallcc amdgpu_hscc msp430_builtincc amdgpu_lscc amdgpu_escc "
     "aarch64_vectorcallcc aarch64_sve_vectorcallcc wasm_emscripten_invokecc amdgpu_gfxcc "
     "m68k_intrcc"},
};

static const char integer_predicates[] = "eq ne slt sle sgt sge ult ule ugt uge";
static const char float_predicates[] =
    "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true";

static const struct flag_group {
    const char *name;
    const char *property;
    const char *prefix;
    const char *words; /* In the order in which MLIR prints them. */
    const char *separator;
    const char *all; /* The word for all of them, if there is one. */
} flag_groups[] = {
    {"overflow", "overflowFlags", "#arith.overflow", "nsw nuw", ", ", NULL},
    {"fastmath", "fastmath", "#arith.fastmath", "reassoc nnan ninf nsz arcp contract afn", ",",
     "fast"},
};

enum {
    GROUP_SHIFT = 16
};

/* Takes the first word off a list. It is empty at the list's end. */
static struct token next_word(const char **list)
{
    struct token word = {*list, 0, TOKEN_WORD};
    while (word.text[word.length] > ' ')
        word.length++;
    *list += word.length + ((*list)[word.length] == ' ');
    return word;
}

static int position_in(const char *list, struct token wanted)
{
    for (int position = 0; *list; position++) {
        struct token word = next_word(&list);
        if (word.length == wanted.length && !memcmp(word.text, wanted.text, word.length))
            return position;
    }
    return -1;
}

static bool has_property(const struct parser *parser, const char *name)
{
    return position_in(spmd_op_table[current_draft(parser)->kind].properties,
                       (struct token){name, (uint32_t)strlen(name), TOKEN_WORD}) >= 0;
}

static _Noreturn void reject_word(struct parser *parser, struct token word)
{
    bool may_be_name = spmd_op_table[current_draft(parser)->kind].traits & (SYMBOL | CALLS);
    spmd_reject(parser, word.text, "'%s' does not take '%.*s'%s", draft_name(parser), SHOWN(word),
                may_be_name ? "; the name of a symbol starts with '@'" : "");
}

static const struct spmd_attr *buffered_attribute(struct parser *parser)
{
    struct spmd_attr attr = {
        .kind = ATTR_OPAQUE,
        .text = spmd_intern(parser->context, parser->buffer.bytes, parser->buffer.length)};
    return spmd_intern_attr(parser->context, &attr);
}

static const struct spmd_attr *word_attribute(struct parser *parser,
                                              const struct modifier *modifier, struct token word)
{
    parser->buffer.length = 0;
    spmd_append_format(&parser->buffer, "%s<%.*s>", modifier->prefix, SHOWN(word));
    return buffered_attribute(parser);
}

static void add_bits(struct parser *parser, const char *property, int bits)
{
    struct spmd_named_attr *entry = spmd_find_attribute(parser, property);
    if (entry)
        entry->value =
            spmd_integer_attr(parser->context, parser->i32_type, entry->value->integer | bits);
    else
        spmd_add_attribute(parser, property,
                           spmd_integer_attr(parser->context, parser->i32_type, bits));
}

static void add_property(struct parser *parser, const struct modifier *modifier, struct token word,
                         int position)
{
    switch (modifier->encoding) {
    case AS_NOTHING:
        break;
    case AS_UNIT:
        spmd_add_attribute(parser, modifier->property, spmd_unit_attr(parser->context));
        break;
    case AS_STRING:
        spmd_add_string(parser, modifier->property, word);
        break;
    case AS_POSITION_I32:
        spmd_add_attribute(parser, modifier->property,
                           spmd_integer_attr(parser->context, parser->i32_type, position));
        break;
    case AS_POSITION_I64:
        spmd_add_attribute(parser, modifier->property,
                           spmd_integer_attr(parser->context, parser->i64_type, position));
        break;
    case AS_BITS:
        add_bits(parser, modifier->property, position);
        break;
    case AS_DIALECT:
        spmd_add_attribute(parser, modifier->property, word_attribute(parser, modifier, word));
        break;
    }
}

void spmd_add_modifier(struct parser *parser, struct token word)
{
    for (size_t i = 0; i < COUNT_OF(modifiers); i++) {
        int position = position_in(modifiers[i].words, word);
        if (position >= 0 && has_property(parser, modifiers[i].property)) {
            add_property(parser, &modifiers[i], word, position);
            return;
        }
    }
    reject_word(parser, word);
}

void spmd_add_string_modifier(struct parser *parser, struct token word, struct token text)
{
    if (!token_is(word, "syncscope"))
        reject_word(parser, word);
    spmd_add_string(parser, "syncscope", text);
}

static _Noreturn void reject_choice(struct parser *parser, const char *list, struct token word)
{
    spmd_reject(parser, word.text, "expected one of '%s', found '%.*s'", list, SHOWN(word));
}

void spmd_add_predicate(struct parser *parser, struct token word)
{
    if (word.text[0] == '"')
        word = (struct token){word.text + 1, word.length - 2, TOKEN_WORD};
    const char *list =
        current_draft(parser)->kind == OP_CMPF ? float_predicates : integer_predicates;
    int position = position_in(list, word);
    if (position < 0)
        reject_choice(parser, list, word);
    spmd_add_attribute(parser, "predicate",
                       spmd_integer_attr(parser->context, parser->i64_type, position));
}

static uint32_t all_flags(const struct flag_group *group)
{
    uint32_t all = 0;
    for (const char *list = group->words; next_word(&list).length;)
        all = all << 1 | 1;
    return all;
}

uint32_t spmd_first_flag(struct parser *parser, struct token group, struct token flag)
{
    for (uint32_t i = 0; i < COUNT_OF(flag_groups); i++)
        if (token_is(group, flag_groups[i].name) && has_property(parser, flag_groups[i].property))
            return spmd_next_flag(parser, i << GROUP_SHIFT, flag);
    reject_word(parser, group);
}

/* Adds what the word stands for to `flags`. Returns false if the group has no such word. */
static bool set_flag(const struct flag_group *group, struct token word, uint32_t *flags)
{
    int position = position_in(group->words, word);
    if (position >= 0)
        *flags |= 1U << position;
    else if (group->all && token_is(word, group->all))
        *flags |= all_flags(group);
    else
        return token_is(word, "none");
    return true;
}

uint32_t spmd_next_flag(struct parser *parser, uint32_t flags, struct token flag)
{
    const struct flag_group *group = &flag_groups[flags >> GROUP_SHIFT];
    if (!set_flag(group, flag, &flags))
        reject_choice(parser, group->words, flag);
    return flags;
}

/* NULL if no flag is set, which is the default. */
static const struct spmd_attr *flags_attribute(struct parser *parser,
                                               const struct flag_group *group, uint32_t flags)
{
    if (!flags)
        return NULL;
    const char *list = group->words;
    if (group->all && flags == all_flags(group)) {
        list = group->all;
        flags = 1;
    }
    struct spmd_text *text = &parser->buffer;
    text->length = 0;
    spmd_append_format(text, "%s<", group->prefix);
    for (; flags; flags >>= 1) {
        struct token word = next_word(&list);
        if (flags & 1) {
            append_bytes(text, word.text, word.length);
            append_string(text, flags > 1 ? group->separator : ">");
        }
    }
    return buffered_attribute(parser);
}

void spmd_add_flags(struct parser *parser, uint32_t flags)
{
    const struct flag_group *group = &flag_groups[flags >> GROUP_SHIFT];
    const struct spmd_attr *attr = flags_attribute(parser, group, flags & all_flags(group));
    if (attr)
        spmd_add_attribute(parser, group->property, attr);
}

static _Noreturn void reject_keywords(struct parser *parser, struct spmd_named_attr entry)
{
    spmd_reject(parser, current_draft(parser)->at, "'%s' cannot have %.80s as its '%s'",
                draft_name(parser), entry.value->text->text, entry.name->text);
}

/* A lexer that stands after the `prefix<` with which the entry's value must begin. */
static struct lexer open_keywords(struct parser *parser, struct spmd_named_attr entry,
                                  const char *prefix)
{
    const struct spmd_string *text = entry.value->text;
    struct lexer lexer = {.cursor = text->text, .end = text->text + text->length};
    if (entry.value->type || !token_is(spmd_scan_token(&lexer), prefix) ||
        spmd_scan_token(&lexer).kind != '<')
        reject_keywords(parser, entry);
    return lexer;
}

static const struct spmd_attr *respell_flags(struct parser *parser, struct spmd_named_attr entry,
                                             const struct flag_group *group)
{
    struct lexer lexer = open_keywords(parser, entry, group->prefix);
    uint32_t flags = 0;
    for (int mark = ','; mark != '>'; mark = spmd_scan_token(&lexer).kind)
        if (mark != ',' || !set_flag(group, spmd_scan_token(&lexer), &flags))
            reject_keywords(parser, entry);
    return flags_attribute(parser, group, flags);
}

static const struct spmd_attr *respell_word(struct parser *parser, struct spmd_named_attr entry,
                                            const struct modifier *modifier)
{
    struct lexer lexer = open_keywords(parser, entry, modifier->prefix);
    struct token word = spmd_scan_token(&lexer);
    if (position_in(modifier->words, word) < 0 || spmd_scan_token(&lexer).kind != '>')
        reject_keywords(parser, entry);
    return word_attribute(parser, modifier, word);
}

const struct spmd_attr *spmd_respell_keywords(struct parser *parser, struct spmd_named_attr entry)
{
    if (entry.value->kind != ATTR_OPAQUE || !has_property(parser, entry.name->text))
        return entry.value;
    for (size_t i = 0; i < COUNT_OF(flag_groups); i++)
        if (string_is(entry.name, flag_groups[i].property))
            return respell_flags(parser, entry, &flag_groups[i]);
    for (size_t i = 0; i < COUNT_OF(modifiers); i++)
        if (modifiers[i].encoding == AS_DIALECT && string_is(entry.name, modifiers[i].property))
            return respell_word(parser, entry, &modifiers[i]);
    return entry.value;
}
