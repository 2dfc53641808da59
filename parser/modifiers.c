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
    {"TailCallKind", AS_DIALECT, "#llvm.tailcallkind", "tail musttail notail"},
    {"CConv", AS_DIALECT, "#llvm.cconv",
     "ccc fastcc coldcc cc_10 cc_11 anyregcc preserve_mostcc preserve_allcc swiftcc "
     "cxx_fast_tlscc tailcc cfguard_checkcc swifttailcc x86_stdcallcc x86_fastcallcc arm_apcscc "
     "arm_aapcscc arm_aapcs_vfpcc x86_thiscallcc ptx_kernelcc ptx_devicecc spir_funccc "
     "spir_kernelcc x86_64_sysvcc win64cc x86_vectorcallcc x86_regcallcc amdgpu_kernelcc"},
};

static const char integer_predicates[] = "eq ne slt sle sgt sge ult ule ugt uge";
static const char float_predicates[] =
    "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true";

static const struct flag_group {
    const char *name;
    const char *property;
    const char *words; /* In the order in which MLIR prints them. */
    const char *separator;
    const char *all; /* The word for all of them, if there is one. */
} flag_groups[] = {
    {"overflow", "overflowFlags", "nsw nuw", ", ", NULL},
    {"fastmath", "fastmath", "reassoc nnan ninf nsz arcp contract afn", ",", "fast"},
};

enum {
    GROUP_SHIFT = 16
};

/* Takes the first word off a list. It is empty at the list's end. */
static struct token next_word(const char **list)
{
    struct token word = {*list, (uint32_t)strcspn(*list, " "), TOKEN_WORD};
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
        parser->buffer.length = 0;
        spmd_append_format(&parser->buffer, "%s<%.*s>", modifier->prefix, SHOWN(word));
        spmd_add_attribute(parser, modifier->property, buffered_attribute(parser));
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
    if (current_draft(parser)->kind != OP_LLVM_LOAD || !token_is(word, "invariant"))
        reject_word(parser, word);
    spmd_add_attribute(parser, "invariant", spmd_unit_attr(parser->context));
}

void spmd_add_string_modifier(struct parser *parser, struct token word, struct token text)
{
    if (!token_is(word, "syncscope"))
        reject_word(parser, word);
    spmd_add_string(parser, "syncscope", text);
}

static int required_position(struct parser *parser, const char *list, struct token word)
{
    int position = position_in(list, word);
    if (position < 0)
        spmd_reject(parser, word.text, "expected one of '%s', found '%.*s'", list, SHOWN(word));
    return position;
}

void spmd_add_predicate(struct parser *parser, struct token word)
{
    if (word.text[0] == '"')
        word = (struct token){word.text + 1, word.length - 2, TOKEN_WORD};
    const char *list =
        current_draft(parser)->kind == OP_CMPF ? float_predicates : integer_predicates;
    spmd_add_attribute(parser, "predicate",
                       spmd_integer_attr(parser->context, parser->i64_type,
                                         required_position(parser, list, word)));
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

uint32_t spmd_next_flag(struct parser *parser, uint32_t flags, struct token flag)
{
    const struct flag_group *group = &flag_groups[flags >> GROUP_SHIFT];
    if (token_is(flag, "none"))
        return flags;
    if (group->all && token_is(flag, group->all))
        return flags | all_flags(group);
    return flags | 1U << required_position(parser, group->words, flag);
}

void spmd_add_flags(struct parser *parser, uint32_t flags)
{
    const struct flag_group *group = &flag_groups[flags >> GROUP_SHIFT];
    flags &= all_flags(group);
    if (!flags)
        return;
    const char *list = group->words;
    if (group->all && flags == all_flags(group)) {
        list = group->all;
        flags = 1;
    }
    struct spmd_text *text = &parser->buffer;
    text->length = 0;
    spmd_append_format(text, "#arith.%s<", group->name);
    for (; flags; flags >>= 1) {
        struct token word = next_word(&list);
        if (flags & 1) {
            append_bytes(text, word.text, word.length);
            append_string(text, flags > 1 ? group->separator : ">");
        }
    }
    spmd_add_attribute(parser, group->property, buffered_attribute(parser));
}
