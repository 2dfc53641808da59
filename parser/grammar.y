/* The grammar of IR text. Its actions only collect the parts of an operation on the parser's
 * stacks; parser/operations.c makes the operation from them.
 *
 * Operations share a token when they share a form. parser/forms.c has the table that says which
 * token an operation has, and how its types follow from those that are written. */

%require "3.6"
%define api.pure full
%define api.prefix {spmd_yy}
%define api.token.prefix {T_}
%define parse.error custom
%param {struct parser *parser}
%expect 0

%code requires {
#include "parser/state.h"
}

%code provides {
int spmd_yylex(SPMD_YYSTYPE *value, struct parser *parser);
}

%code {
#include "parser/attributes.h"
#include "parser/completion.h"
#include "parser/dense.h"
#include "parser/errors.h"
#include "parser/literals.h"
#include "parser/locations.h"
#include "parser/modifiers.h"
#include "parser/mpi_forms.h"
#include "parser/names.h"
#include "parser/opaque.h"
#include "parser/operations.h"
#include "parser/precedents.h"
#include "parser/task_forms.h"
#include "parser/types.h"
#include "support/limits.h"

#define YYMALLOC(size) spmd_allocate(parser->arena, (size))
#define YYFREE(block) ((void)(block))
/* No rule has this many symbols before a region, type or attribute within it. */
#define YYMAXDEPTH (32 * ((long)parser->context->max_region_depth + MAX_TYPE_DEPTH))

#define ADD(stack, ...) PUSH(parser->arena, parser->stack, __VA_ARGS__)
#define ADD_OPERAND(name) ADD(operands, (struct operand){(name), NULL})
#define NO_ITEMS(stack) ((struct span){HEIGHT(parser->stack), 0})
#define ONE_MORE(list) ((struct span){(list).first, (list).count + 1})
#define LAST_ITEM(stack) ((struct span){HEIGHT(parser->stack) - 1, 1})
#define NO_TOKEN ((struct token){0})
/* The last token of the rule that is being reduced. */
#define LAST_TOKEN (yychar == T_SPMD_YYEMPTY ? parser->token : parser->previous)

/* Bison calls this only when its stack is full. */
static void spmd_yyerror(struct parser *parser, const char *message)
{
    (void)message;
    spmd_reject_nesting(parser, parser->token.text);
}
}

%union {
    struct token token;
    struct span span;
    const struct spmd_type *type;
    const struct spmd_attr *attr;
    int64_t integer;
    uint32_t number;
    bool flag;
}

%token END 0 "the end of the text"
%token GOAL_MODULE GOAL_TYPE GOAL_ATTRIBUTE

%token <token>
    VALUE "a value such as %x"  LABEL "a block label"  SYMBOL "a symbol such as @f"
    WORD "a keyword"  KEY "an attribute name"  STRING "a string"
    INTEGER "an integer"  FLOAT "a floating-point number"  BOOLEAN "a truth value"
    TYPE_ALIAS "a type alias"  ATTRIBUTE_ALIAS "an attribute alias"
    OPAQUE_TYPE "a dialect's type"  OPAQUE_ATTRIBUTE "a dialect's attribute"
    DENSE "a dense constant"  LOCATION "a location"
    MEMREF "'memref'"  LLVM_ARRAY "'!llvm.array'"  LLVM_POINTER "'!llvm.ptr'"
    LLVM_STRUCT "'!llvm.struct'"  LLVM_FUNCTION "'!llvm.func'"  LLVM_OTHER "an LLVM type"
    TILED "a type of tiled data"  CONSTANT "'constant'"  '=' '>'
%token <type> TYPE "a type"

%token
    ARROW "'->'"  SCOPE "'::'"  ELLIPSIS "'...'"
    ARRAY "'array'"  ATTRIBUTES "'attributes'"  CASE "'case'"  DEFAULT "'default'"  DO "'do'"
    ELSE "'else'"  INIT "'init'"  ITER_ARGS "'iter_args'"  OFFSET "'offset'"  ON "'on'"
    OPAQUE "'opaque'"  PACKED "'packed'"  SIZES "'sizes'"  STEP "'step'"  STRIDED "'strided'"
    STRIDES "'strides'"  TO "'to'"  UNINITIALIZED "'uninitialized'"  UNIT "'unit'"
    VARARG "'vararg'"  WEIGHTS "'weights'"  X "'x'"

/* The `kind` of these tokens is the operation's. */
%token <token>
    OP_PLAIN "an operation"  OP_SPMD  OP_MODULE  OP_CONVERSION_CAST  OP_FUNC  OP_YIELD  OP_CALL
    OP_CALL_INDIRECT  OP_SYMBOL_ADDRESS  OP_BRANCH  OP_COND_BRANCH  OP_SWITCH  OP_ASSERT  OP_IF
    OP_FOR  OP_WHILE  OP_INDEX_SWITCH  OP_PARALLEL  OP_EXECUTE_REGION  OP_CONDITION  OP_REDUCE
    OP_CONSTANT  OP_COMPARE  OP_CAST  OP_CLAMP  OP_ALLOC  OP_LOAD  OP_STORE  OP_SUBVIEW  OP_VIEW
    OP_REINTERPRET_CAST  OP_GLOBAL  OP_GET_GLOBAL  OP_NULLARY  OP_TYPED_NULLARY  OP_LLVM_CALL
    OP_LLVM_GLOBAL  OP_LLVM_CONSTANT  OP_LLVM_ALLOCA  OP_LLVM_LOAD  OP_LLVM_STORE  OP_LLVM_GEP
    OP_LLVM_COMPARE  OP_LLVM_EXTRACT  OP_LLVM_INSERT  OP_PRINT  OP_MPI  OP_MPI_CHECK
    OP_REMOTE_LOAD  OP_REMOTE_STORE  OP_REGIONS  OP_ATOMIC_REGION  OP_EVENT
    OP_TASK_CREATE  OP_TASK_REDUCTION  OP_TASK_SUBMIT  OP_TASK_TILE
%token REPEATED_OPERATION

%type <token> location word flag address_name
%type <type>
    type simple_type compound_type function_type llvm_type member type_annotation callee_type
%type <attr>
    attribute constant symbol_reference dictionary parameter_attributes
%type <span>
    types optional_types result_types arrow_types members optional_members
    operands optional_operands attribute_list optional_attribute_list entries entry_list
    parameters parameter_list signature_results symbol_path
    simple_types mpi_types mpi_results
%type <integer> extent strided_offset
%type <number> integer_mark flags
%type <flag> packed

%%

goal
    : GOAL_MODULE top_level                     { (void)yynerrs; /* Clang finds it unused. */ }
    | GOAL_TYPE type
        { parser->fragment = spmd_type_attr(parser->context, $2); }
    | GOAL_ATTRIBUTE attribute                  { parser->fragment = $2; }
    ;

top_level
    : %empty
    | top_level operation
    | top_level TYPE_ALIAS '=' type
        { spmd_define_alias(parser, $2, $3, LAST_TOKEN, spmd_type_attr(parser->context, $4)); }
    | top_level ATTRIBUTE_ALIAS '=' attribute
        { spmd_define_alias(parser, $2, $3, LAST_TOKEN, $4); }
    ;

/* ---- Operations, regions and blocks ---- */

operation
    : form location                             { spmd_finish_operation(parser, $2); }
    | result_names '=' form location            { spmd_finish_operation(parser, $4); }
    ;

/* Each dialect's section adds to these. A nonterminal for each would cost a step. */
form
    : REPEATED_OPERATION                        { spmd_follow_precedent(parser); }
    | WORD                                      { spmd_reject_operation(parser, $1.text, $1); }
    ;

/* Nothing follows these in their block, so a `%x` after one is its operand. */
bare_terminator
    : OP_YIELD begin attributes
    | condition_head
    ;

result_names
    : VALUE                                     { spmd_add_result_name(parser, $1, NO_TOKEN); }
    | VALUE ':' INTEGER                         { spmd_add_result_name(parser, $1, $3); }
    | result_names ',' VALUE                    { spmd_add_result_name(parser, $3, NO_TOKEN); }
    | result_names ',' VALUE ':' INTEGER        { spmd_add_result_name(parser, $3, $5); }
    ;

location
    : %empty                                    { $$ = NO_TOKEN; }
    | LOCATION
    ;

/* Follows the name of an operation in custom form. */
begin: %empty                                   { spmd_begin_operation(parser, $<token>0); };

region: region_start block blocks '}'           { spmd_close_region(parser); };
region_start: '{'                               { spmd_open_region(parser); };
regions: region | regions ',' region;

optional_region
    : %empty                                    { spmd_add_empty_region(parser); }
    | region
    ;

blocks: %empty | blocks block_label block_arguments ':' block;
block_label: LABEL                              { spmd_define_label(parser, $1); };
block_arguments: %empty | '(' ')' | '(' block_argument_list ')';
block_argument_list: block_argument | block_argument_list ',' block_argument;

block_argument
    : VALUE ':' type location
        { spmd_define_argument(parser, $1, $3); spmd_attach_location(parser, NULL, $4); }
    ;

block
    : operations
    | operations bare_terminator location       { spmd_finish_operation(parser, $3); }
    ;

operations: %empty | operations operation;

operand: VALUE                                  { ADD_OPERAND($1); };

operands
    : VALUE                                     { ADD_OPERAND($1); $$ = LAST_ITEM(operands); }
    | operands ',' VALUE                        { ADD_OPERAND($3); $$ = ONE_MORE($1); }
    ;

optional_operands
    : %empty                                    { $$ = NO_ITEMS(operands); }
    | operands
    ;

typed_operands: operands ':' types              { spmd_type_operands(parser, $1, $3); };

/* Ends one of the groups that `operandSegmentSizes` counts. */
segment: %empty                                 { spmd_end_segment(parser); };

successor: LABEL                                { spmd_add_successor(parser, $1); };

/* An operation's own dictionary, whose entries stay on the stack. */
attributes: %empty | entries;
keyword_attributes: %empty | ATTRIBUTES entries;

/* A type that the operation's row in the table of forms refers to. */
written_type: type                              { ADD(types, $1); };

symbol_name: SYMBOL                             { spmd_add_symbol_name(parser, $1); };
symbol_use: SYMBOL                              { spmd_add_symbol_use(parser, $1); };

modifiers: %empty | modifiers modifier;

modifier
    : word                                      { spmd_add_modifier(parser, $1); }
    | modifier '|' word                         { spmd_add_modifier(parser, $3); }
    | flags '>'                                 { spmd_add_flags(parser, $1); }
    ;

flags
    : WORD '<' flag                             { $$ = spmd_first_flag(parser, $1, $3); }
    | flags ',' flag                            { $$ = spmd_next_flag(parser, $1, $3); }
    ;

word: WORD | BOOLEAN | CONSTANT;

flag
    : word
    | TYPE                                      { $$ = LAST_TOKEN; /* `none` is a type too. */ }
    ;

/* ---- The generic form ---- */

form
    : generic_name '(' optional_operands ')' generic_successors generic_properties generic_regions
      attributes ':' type                       { spmd_apply_function_type(parser, $3, $10); }
    ;

generic_name: STRING                            { spmd_begin_generic_operation(parser, $1); };
generic_successors: %empty | '[' successors ']';
successors: successor | successors ',' successor;
generic_regions: %empty | '(' regions ')';

generic_properties
    : %empty
    | '<' entries '>'                           { spmd_set_properties(parser, $2); }
    ;

/* ---- spmd and printf ---- */

form
    : OP_SPMD begin '(' optional_operands ')' attributes
        { spmd_complete_short_form(parser, $4, NO_ITEMS(types)); }
    | OP_SPMD begin '(' optional_operands ')' attributes ':' types
        { spmd_complete_short_form(parser, $4, $8); }
    | OP_REMOTE_LOAD begin operand indices ON operand attributes ':' written_type
    | OP_REMOTE_STORE begin operand ',' operand indices ON operand attributes ':' written_type
    | OP_PRINT begin STRING printed_values attributes { spmd_add_string(parser, "format_str", $3); }
    ;

printed_values
    : %empty
    | printed_values ',' VALUE ':' type         { ADD(operands, (struct operand){$3, $5}); }
    ;

/* ---- mpi ---- */

form
    : OP_MPI begin mpi_arguments attributes mpi_types mpi_results
        { spmd_complete_mpi_form(parser, $5, $6); }
    | OP_MPI_CHECK begin operand '=' error_class attributes ':' types
        { spmd_add_results(parser, $8); }
    ;

mpi_arguments: %empty | '(' mpi_argument_list ')';
mpi_argument_list: mpi_argument | mpi_argument_list ',' mpi_argument;

mpi_argument
    : operand
    | WORD                                      { spmd_add_mpi_operator(parser, $1); }
    | STRING                                    { spmd_add_mpi_operator(parser, $1); }
    ;

mpi_types
    : %empty                                    { $$ = NO_ITEMS(types); }
    | ':' simple_types                          { $$ = $2; }
    | ':' '('
        { $$ = NO_ITEMS(types); spmd_reject_mpi_parentheses(parser); }
    ;

mpi_results
    : %empty                                    { $$ = NO_ITEMS(types); }
    | ARROW simple_types                        { $$ = $2; }
    ;

simple_types
    : simple_type                               { ADD(types, $1); $$ = LAST_ITEM(types); }
    | simple_types ',' simple_type              { ADD(types, $3); $$ = ONE_MORE($1); }
    ;

error_class
    : '<' WORD '>'                              { spmd_add_error_class(parser, $2); }
    | ATTRIBUTE_ALIAS
        { spmd_add_attribute(parser, "errclass", spmd_find_alias(parser, $1)); }
    | OPAQUE_ATTRIBUTE
        { spmd_add_attribute(parser, "errclass", spmd_read_opaque_attribute(parser, $1, NULL)); }
    ;

/* ---- builtin and func ---- */

form
    : OP_MODULE begin keyword_attributes region
    | OP_MODULE begin symbol_name keyword_attributes region
    | OP_CONVERSION_CAST begin TO types attributes { spmd_add_results(parser, $4); }
    | OP_CONVERSION_CAST begin typed_operands TO types attributes { spmd_add_results(parser, $5); }
    | OP_FUNC begin modifiers symbol_name signature keyword_attributes optional_region
    | OP_YIELD begin attributes typed_operands
    | OP_CALL begin symbol_use '(' optional_operands ')' attributes ':' type
        { spmd_apply_function_type(parser, $5, $9); }
    | OP_CALL_INDIRECT begin operand '(' optional_operands ')' attributes ':' type
        { spmd_apply_function_type(parser, $5, $9); spmd_type_first_operand(parser, $9); }
    | address_name begin attributes symbol_use attributes ':' written_type
    ;

address_name: OP_SYMBOL_ADDRESS | CONSTANT;

signature: parameters signature_results         { spmd_complete_signature(parser, $1, $2); };

signature_results
    : %empty                                    { $$ = NO_ITEMS(parameters); }
    | ARROW parameters                          { $$ = $2; }
    | ARROW simple_type
        { ADD(parameters, (struct parameter){.type = $2}); $$ = LAST_ITEM(parameters); }
    ;

parameters
    : '(' ')'                                   { $$ = NO_ITEMS(parameters); }
    | '(' ellipsis ')'                          { $$ = NO_ITEMS(parameters); }
    | '(' parameter_list ')'                    { $$ = $2; }
    | '(' parameter_list ',' ellipsis ')'       { $$ = $2; }
    ;

ellipsis: ELLIPSIS                              { spmd_make_variadic(parser); };

parameter_list
    : parameter                                 { $$ = LAST_ITEM(parameters); }
    | parameter_list ',' parameter              { $$ = ONE_MORE($1); }
    ;

parameter
    : type parameter_attributes location
        { ADD(parameters, (struct parameter){NO_TOKEN, $1, $2}); }
    | VALUE ':' type parameter_attributes location
        { ADD(parameters, (struct parameter){$1, $3, $4}); spmd_attach_location(parser, NULL, $5); }
    ;

parameter_attributes
    : %empty                                    { $$ = NULL; }
    | dictionary
    ;

/* ---- cf ---- */

form
    : OP_BRANCH begin destination attributes
    | OP_COND_BRANCH begin operand segment branch_weights ',' destination segment ','
      destination segment attributes
        { spmd_type_first_operand(parser, parser->flag_type); }
    | OP_SWITCH begin operand segment ':' written_type ',' '[' DEFAULT ':' destination segment
      switch_cases segment ']' attributes       { spmd_complete_switch(parser); }
    | OP_ASSERT begin operand ',' STRING attributes { spmd_add_string(parser, "msg", $5); }
    ;

destination: successor | successor '(' typed_operands ')';

branch_weights
    : %empty
    | WEIGHTS '(' integer_mark '[' integers ']' ')'
        { spmd_add_integers(parser, "branch_weights", parser->i32_type, $3); }
    ;

switch_cases
    : %empty
    | switch_cases ',' INTEGER ':' destination  { spmd_add_switch_case(parser, $3); }
    ;

/* ---- scf ---- */

form
    : OP_IF begin operand arrow_types region else_region attributes
        { spmd_type_first_operand(parser, parser->flag_type); spmd_add_results(parser, $4); }
    | OP_FOR begin modifiers induction_variable '=' operand TO operand STEP operand loop_types
      region attributes
    | OP_WHILE begin while_head region DO region keyword_attributes
    | OP_INDEX_SWITCH begin operand attributes index_switch_results integer_mark index_cases
      DEFAULT region                            { spmd_complete_index_switch(parser, $6); }
    | OP_PARALLEL begin parallel_head region attributes
    | OP_EXECUTE_REGION begin arrow_types modifiers region attributes
        { spmd_add_results(parser, $3); }
    | condition_head typed_operands
    | OP_REDUCE begin attributes
    | OP_REDUCE begin '(' typed_operands ')' regions attributes
    ;

condition_head
    : OP_CONDITION begin '(' operand ')' attributes
        { spmd_type_first_operand(parser, parser->flag_type); }
    ;

else_region
    : %empty                                    { spmd_add_empty_region(parser); }
    | ELSE region
    ;

induction_variable: VALUE
        { ADD(parameters, (struct parameter){$1, parser->index_type, NULL}); };
induction_variables: induction_variable | induction_variables ',' induction_variable;

loop_types
    : type_annotation                           { spmd_complete_for(parser, NO_ITEMS(types), $1); }
    | ITER_ARGS carried_values ARROW result_types type_annotation
        { spmd_complete_for(parser, $4, $5); }
    ;

carried_values: '(' ')' | '(' carried_value_list ')';
carried_value_list: carried_value | carried_value_list ',' carried_value;
carried_value: VALUE '=' operand
        { ADD(parameters, (struct parameter){.name = $1}); };

while_head
    : ':' type                                  { spmd_complete_while(parser, $2); }
    | carried_values ':' type                   { spmd_complete_while(parser, $3); }
    ;

index_switch_results
    : %empty
    | ARROW types                               { spmd_add_results(parser, $2); }
    ;

index_cases: %empty | index_cases CASE integer region;

parallel_head
    : '(' induction_variables ')' '=' operand_group TO operand_group STEP operand_group
      initial_values arrow_types                { spmd_complete_parallel(parser, $11); }
    ;

operand_group: '(' optional_operands ')' segment;
initial_values: segment | INIT operand_group;

/* ---- par ---- */

form
    : OP_REGIONS begin regions attributes
    | OP_ATOMIC_REGION begin STRING arrow_types region attributes
        { spmd_add_string(parser, "lock", $3); spmd_add_results(parser, $4); }
    | OP_EVENT begin '(' optional_operands ')' attributes
    ;

/* ---- task ---- */

form
    : OP_TASK_CREATE begin operand_group mapping operand_group attributes ':' types
        { spmd_add_results(parser, $8); }
    | OP_TASK_REDUCTION begin operand INIT SYMBOL WORD SYMBOL attributes
        { spmd_complete_reduction(parser, $5, $6, $7); }
    | OP_TASK_SUBMIT begin SYMBOL '(' integer_mark task_arguments ')' task_rank attributes
        { spmd_complete_submission(parser, $3, $5); }
    | OP_TASK_TILE begin operand indices attributes { spmd_complete_tile_form(parser); }
    | OP_TASK_TILE begin operand indices TO operand attributes { spmd_complete_tile_form(parser); }
    ;

mapping
    : WORD                                      { spmd_add_mapping(parser, $1, NO_TOKEN); }
    | WORD SYMBOL                               { spmd_add_mapping(parser, $1, $2); }
    ;

task_arguments: %empty | task_argument_list;
task_argument_list: task_argument | task_argument_list ',' task_argument;

task_argument
    : operand                                   { spmd_add_task_argument(parser, NO_TOKEN, 0); }
    | WORD operand '[' operands ']'             { spmd_add_task_argument(parser, $1, $4.count); }
    ;

task_rank: %empty | ON operand;

/* ---- arith and math ---- */

form
    : OP_CONSTANT begin attributes constant     { spmd_complete_constant(parser, $4); }
    | OP_PLAIN begin attributes operands modifiers attributes ':' types
    | OP_COMPARE begin predicate ',' operands modifiers attributes ':' written_type
    | OP_CAST begin operands modifiers attributes ':' written_type TO written_type
    | OP_CLAMP begin operand TO '[' operands ']' modifiers attributes ':' written_type
    ;

predicate
    : word                                      { spmd_add_predicate(parser, $1); }
    | STRING                                    { spmd_add_predicate(parser, $1); }
    ;

/* ---- memref ---- */

form
    : OP_ALLOC begin operand_group layout_symbols segment attributes ':' written_type
    | OP_LOAD begin operand indices attributes ':' written_type
    | OP_STORE begin operand ',' operand indices attributes ':' written_type
    | OP_VIEW begin operand '[' operand ']' indices attributes ':' written_type TO written_type
    | OP_SUBVIEW begin operand segment offsets sizes strides attributes ':' written_type TO
      written_type
    | OP_REINTERPRET_CAST begin operand segment TO OFFSET ':' offsets ',' SIZES ':' sizes ','
      STRIDES ':' strides attributes ':' written_type TO written_type
    | OP_GLOBAL begin global_visibility modifiers symbol_name ':' global_value attributes
    | OP_GET_GLOBAL begin symbol_use ':' written_type attributes
    ;

layout_symbols: %empty | indices;
indices: '[' optional_operands ']';

offsets: integer_mark mixed_list segment
        { spmd_add_integers(parser, "static_offsets", parser->i64_type, $1); };
sizes: integer_mark mixed_list segment
        { spmd_add_integers(parser, "static_sizes", parser->i64_type, $1); };
strides: integer_mark mixed_list segment
        { spmd_add_integers(parser, "static_strides", parser->i64_type, $1); };

mixed_list: '[' ']' | '[' mixed_entries ']';
mixed_entries: mixed_entry | mixed_entries ',' mixed_entry;

mixed_entry
    : INTEGER                                   { ADD(integers, spmd_read_extent(parser, $1)); }
    | operand                                   { ADD(integers, DYNAMIC); }
    ;

global_visibility
    : %empty
    | STRING                                    { spmd_add_string(parser, "sym_visibility", $1); }
    ;

global_value
    : type                                      { spmd_complete_global(parser, $1, NULL); }
    | type '=' UNINITIALIZED
        { spmd_complete_global(parser, $1, spmd_unit_attr(parser->context)); }
    | type '=' DENSE
        { spmd_complete_global(parser, $1, spmd_read_initial_value(parser, $3, $1)); }
    ;

/* ---- llvm ---- */

form
    : OP_NULLARY begin attributes
    | OP_TYPED_NULLARY begin attributes ':' written_type
    | OP_LLVM_CONSTANT begin '(' attribute ')' attributes ':' written_type
        { spmd_add_attribute(parser, "value", $4); }
    | OP_LLVM_CALL begin modifiers callee '(' optional_operands ')' variadic_type attributes ':'
      callee_type parameters signature_results
        { spmd_complete_llvm_call(parser, $6, $11, $12, $13); }
    | OP_LLVM_GLOBAL begin modifiers symbol_name '(' llvm_global_value ')' attributes
      llvm_global_type
    | OP_LLVM_ALLOCA begin modifiers operands X element_type attributes ':' type
        { spmd_apply_function_type(parser, $4, $9); }
    | OP_LLVM_LOAD begin modifiers operand access_modifiers attributes ':' written_type ARROW
      written_type
    | OP_LLVM_STORE begin modifiers operands access_modifiers attributes ':' types
    | OP_LLVM_GEP begin modifiers operand integer_mark mixed_list attributes ':' type ','
      element_type                              { spmd_complete_gep(parser, $5, $9); }
    | OP_LLVM_COMPARE begin predicate operands attributes ':' written_type
    | OP_LLVM_EXTRACT begin operand integer_mark '[' integers ']' attributes ':' type
        { spmd_complete_member_access(parser, $4, $10); }
    | OP_LLVM_INSERT begin operand ',' operand integer_mark '[' integers ']' attributes ':' type
        { spmd_complete_member_access(parser, $6, $12); }
    ;

callee: symbol_use | operand;

callee_type
    : %empty                                    { $$ = NULL; }
    | simple_type ','
    ;

variadic_type
    : %empty
    | VARARG '(' type ')'                       { spmd_add_type(parser, "var_callee_type", $3); }
    ;

llvm_global_value
    : %empty
    | attribute                                 { spmd_add_attribute(parser, "value", $1); }
    ;

llvm_global_type
    : %empty
        { spmd_add_empty_region(parser); spmd_complete_llvm_global(parser, NULL); }
    | ':' type optional_region                  { spmd_complete_llvm_global(parser, $2); }
    ;

element_type: type                              { spmd_add_type(parser, "elem_type", $1); };

access_modifiers
    : %empty
    | access_modifiers WORD                     { spmd_add_modifier(parser, $2); }
    | access_modifiers WORD '(' STRING ')'      { spmd_add_string_modifier(parser, $2, $4); }
    ;

/* ---- Types ---- */

/* TYPE is in both, so that the commonest types take one step. */
type: TYPE | compound_type | function_type;
simple_type: TYPE | compound_type;

compound_type
    : TYPE_ALIAS                                { $$ = spmd_find_alias(parser, $1)->type; }
    | OPAQUE_TYPE                               { $$ = spmd_read_opaque_type(parser, $1); }
    | MEMREF type '>'
        { $$ = spmd_read_memref(parser, $1, $2, NULL, NULL); }
    | MEMREF type ',' attribute '>'             { $$ = spmd_read_memref(parser, $1, $2, $4, NULL); }
    | MEMREF type ',' attribute ',' attribute '>' { $$ = spmd_read_memref(parser, $1, $2, $4, $6); }
    | TILED '<' type '>'                        { $$ = spmd_read_tiled_type(parser, $1, $3); }
    | llvm_type
    ;

function_type
    : '(' optional_types ')' ARROW result_types { $$ = spmd_read_function_type(parser, $2, $5); }
    ;

result_types
    : '(' optional_types ')'                    { $$ = $2; }
    | simple_type                               { ADD(types, $1); $$ = LAST_ITEM(types); }
    ;

arrow_types
    : %empty                                    { $$ = NO_ITEMS(types); }
    | ARROW result_types                        { $$ = $2; }
    ;

types
    : type                                      { ADD(types, $1); $$ = LAST_ITEM(types); }
    | types ',' type                            { ADD(types, $3); $$ = ONE_MORE($1); }
    ;

optional_types
    : %empty                                    { $$ = NO_ITEMS(types); }
    | types
    ;

type_annotation
    : %empty                                    { $$ = NULL; }
    | ':' type                                  { $$ = $2; }
    ;

/* These may be written without `!llvm.`, as they are inside aggregates. */
llvm_type
    : LLVM_POINTER                              { $$ = spmd_pointer_type(parser->context); }
    | LLVM_POINTER '<' INTEGER '>'              { $$ = spmd_read_pointer(parser, $3); }
    | LLVM_POINTER '<' member '>'
        { $$ = spmd_read_other_llvm_type(parser, token_span($1, $4)); }
    | LLVM_ARRAY member '>'                     { $$ = spmd_read_array(parser, $1, $2); }
    | LLVM_STRUCT '<' packed '(' optional_members ')' '>'
        { $$ = spmd_read_struct(parser, NO_TOKEN, $3, $5); }
    | LLVM_STRUCT '<' STRING ',' packed '(' optional_members ')' '>'
        { $$ = spmd_read_struct(parser, $3, $5, $7); }
    | LLVM_STRUCT '<' STRING ',' OPAQUE '>'
        { $$ = spmd_read_other_llvm_type(parser, token_span($1, $6)); }
    | LLVM_STRUCT '<' STRING '>'
        { $$ = spmd_read_other_llvm_type(parser, token_span($1, $4)); }
    | LLVM_FUNCTION '<' member '(' optional_members ')' '>'
        { $$ = spmd_read_llvm_function(parser, $3, $5, false); }
    | LLVM_FUNCTION '<' member '(' ELLIPSIS ')' '>'
        { $$ = spmd_read_llvm_function(parser, $3, NO_ITEMS(types), true); }
    | LLVM_FUNCTION '<' member '(' members ',' ELLIPSIS ')' '>'
        { $$ = spmd_read_llvm_function(parser, $3, $5, true); }
    ;

member
    : simple_type
    | LLVM_OTHER                                { $$ = spmd_read_other_llvm_type(parser, $1); }
    ;

members
    : member                                    { ADD(types, $1); $$ = LAST_ITEM(types); }
    | members ',' member                        { ADD(types, $3); $$ = ONE_MORE($1); }
    ;

optional_members
    : %empty                                    { $$ = NO_ITEMS(types); }
    | members
    ;

packed
    : %empty                                    { $$ = false; }
    | PACKED                                    { $$ = true; }
    ;

/* ---- Attributes ---- */

attribute
    : constant
    | dictionary
    | symbol_reference
    | type                                      { $$ = spmd_read_type_attribute(parser, $1); }
    | UNIT                                      { $$ = spmd_unit_attr(parser->context); }
    | LOCATION
        { $$ = spmd_read_opaque_attribute(parser, $1, NULL); }
    | STRING type_annotation                    { $$ = spmd_read_string_attribute(parser, $1, $2); }
    | '[' optional_attribute_list ']'           { $$ = spmd_read_array_attribute(parser, $2); }
    | dense_array_start integer_mark dense_array_values '>'
        { $$ = spmd_read_dense_array(parser, $2); }
    | STRIDED '<' integer_mark '[' optional_extents ']' strided_offset '>'
        { $$ = spmd_read_strided(parser, $3, $7); }
    ;

constant
    : INTEGER type_annotation                   { $$ = spmd_read_number(parser, $1, $2); }
    | FLOAT type_annotation                     { $$ = spmd_read_number(parser, $1, $2); }
    | BOOLEAN
        { $$ = spmd_read_number(parser, $1, parser->flag_type); }
    | DENSE ':' type                            { $$ = spmd_read_dense(parser, $1, $3); }
    | OPAQUE_ATTRIBUTE type_annotation          { $$ = spmd_read_opaque_attribute(parser, $1, $2); }
    | ATTRIBUTE_ALIAS                           { $$ = spmd_find_alias(parser, $1); }
    ;

symbol_reference: SYMBOL symbol_path            { $$ = spmd_read_symbol(parser, $1, $2); };

symbol_path
    : %empty                                    { $$ = NO_ITEMS(elements); }
    | symbol_path SCOPE SYMBOL
        { ADD(elements, spmd_symbol_attr(parser->context, spmd_read_name(parser, $3)));
          $$ = ONE_MORE($1); }
    ;

attribute_list
    : attribute                                 { ADD(elements, $1); $$ = LAST_ITEM(elements); }
    | attribute_list ',' attribute              { ADD(elements, $3); $$ = ONE_MORE($1); }
    ;

optional_attribute_list
    : %empty                                    { $$ = NO_ITEMS(elements); }
    | attribute_list
    ;

dictionary: entries
        { $$ = spmd_read_dictionary(parser, $1, parser->token.text); };

entries
    : '{' key_is_due '}'                        { $$ = NO_ITEMS(entries); }
    | '{' key_is_due entry_list '}'             { $$ = $3; }
    ;

entry_list
    : entry                                     { $$ = LAST_ITEM(entries); }
    | entry_list ',' key_is_due entry           { $$ = ONE_MORE($1); }
    ;

/* Nothing else can be reduced where this stands, so the next token has not been scanned yet. */
key_is_due: %empty                              { parser->key_is_due = true; };

entry
    : KEY
        { spmd_read_entry(parser, $1, spmd_unit_attr(parser->context)); }
    | KEY '=' attribute                         { spmd_read_entry(parser, $1, $3); }
    ;

dense_array_start: ARRAY '<' type               { spmd_begin_dense_array(parser, $3); };
dense_array_values: %empty | ':' dense_array_list;
dense_array_list: dense_array_value | dense_array_list ',' dense_array_value;

dense_array_value
    : INTEGER                                   { spmd_add_dense_array_value(parser, $1); }
    | FLOAT                                     { spmd_add_dense_array_value(parser, $1); }
    | BOOLEAN                                   { spmd_add_dense_array_value(parser, $1); }
    ;

/* Where a list of integers begins on their stack. */
integer_mark: %empty                            { $$ = HEIGHT(parser->integers); };
integers: integer | integers ',' integer;
integer: INTEGER                                { ADD(integers, spmd_read_int64(parser, $1)); };

optional_extents: %empty | extents;

extents
    : extent                                    { ADD(integers, $1); }
    | extents ',' extent                        { ADD(integers, $3); }
    ;

extent
    : INTEGER                                   { $$ = spmd_read_extent(parser, $1); }
    | '?'                                       { $$ = DYNAMIC; }
    ;

strided_offset
    : %empty                                    { $$ = 0; }
    | ',' OFFSET ':' extent                     { $$ = $4; }
    ;

%%

static int yyreport_syntax_error(const yypcontext_t *context, struct parser *parser)
{
    yysymbol_kind_t symbols[YYNTOKENS];
    const char *names[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, symbols, YYNTOKENS);
    for (int i = 0; i < count; i++)
        names[i] = yysymbol_name(symbols[i]);
    spmd_reject_syntax(parser, names, (size_t)count);
}
