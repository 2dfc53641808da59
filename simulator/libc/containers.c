/* What std::map, set, list and the unordered containers leave to the C++ library.
 *
 * Trees are kept as treaps: a node's colour holds its priority, which the templates copy and never
 * look at. Only the header has the colour 0. */
#include "simulator/libc/cxx.h"

enum {
    NODE_COLOUR = 0,
    NODE_PARENT = 8,
    NODE_LEFT = 16,
    NODE_RIGHT = 24,
    LIST_NEXT = 0,
    LIST_PREVIOUS = 8,
    POLICY_NEXT_RESIZE = 8,
    FIRST_BUCKETS = 11,
};

/* A doubtful field reads as null, which ends every walk. */
static int64_t read_field(struct call *call, int64_t node, int64_t offset, int64_t size)
{
    if (is_guessing(call) || !is_running(call->process))
        return 0;
    struct cell link =
        spmd_load_integer(call->process, address_after(plain_cell(node), offset), size);
    call->mark = mix_marks(call->mark, link.mark);
    if (call->process->machine->steps++ > call->process->machine->step_limit)
        call->mark = MARK_SKIPPED;
    return is_guessing(call) ? 0 : link.bits;
}

static int64_t link_of(struct call *call, int64_t node, int64_t side)
{
    return read_field(call, node, side, 8);
}

static void set_link(struct call *call, int64_t node, int64_t side, int64_t target)
{
    if (!is_guessing(call))
        store_word(call, plain_cell(node), side, plain_cell(target));
}

static int64_t other_side(int64_t side)
{
    return NODE_LEFT + NODE_RIGHT - side;
}

static int64_t priority_of(struct call *call, int64_t node)
{
    return read_field(call, node, NODE_COLOUR, 4);
}

/* The next node towards one side. */
static int64_t neighbour_of(struct call *call, int64_t node, int64_t side)
{
    if (!priority_of(call, node))
        return link_of(call, node, other_side(side));
    int64_t next = link_of(call, node, side);
    if (next) {
        for (int64_t deeper = next; deeper; deeper = link_of(call, next, other_side(side)))
            next = deeper;
        return next;
    }
    next = link_of(call, node, NODE_PARENT);
    while (priority_of(call, next) && link_of(call, next, side) == node) {
        node = next;
        next = link_of(call, node, NODE_PARENT);
    }
    return next;
}

static void call_step(struct call *call)
{
    int64_t next = neighbour_of(call, spmd_integer_argument(call, 0), variant_of(call));
    return_integer(call, next);
}

static void replace_child(struct call *call, int64_t parent, int64_t old, int64_t child)
{
    set_link(call, parent,
             !priority_of(call, parent)                ? NODE_PARENT
             : link_of(call, parent, NODE_LEFT) == old ? NODE_LEFT
                                                       : NODE_RIGHT,
             child);
    if (child)
        set_link(call, child, NODE_PARENT, parent);
}

static void rotate_up(struct call *call, int64_t node)
{
    int64_t parent = link_of(call, node, NODE_PARENT);
    int64_t side = link_of(call, parent, NODE_LEFT) == node ? NODE_LEFT : NODE_RIGHT;
    replace_child(call, link_of(call, parent, NODE_PARENT), parent, node);
    replace_child(call, parent, node, link_of(call, node, other_side(side)));
    set_link(call, node, other_side(side), parent);
    set_link(call, parent, NODE_PARENT, node);
}

/* Links cannot be changed on a path that may not be taken. */
static void begin_change(struct call *call)
{
    for (uint32_t i = 0; i < call->count; i++)
        spmd_integer_argument(call, i);
    if (call->process->skips.count)
        call->mark = MARK_SKIPPED;
    else if (!is_doubtful(call->mark))
        call->mark = MARK_PLAIN;
}

static void call_insert(struct call *call)
{
    begin_change(call);
    int64_t side = spmd_argument(call, 0).bits ? NODE_LEFT : NODE_RIGHT;
    int64_t node = spmd_argument(call, 1).bits;
    int64_t parent = spmd_argument(call, 2).bits;
    int64_t header = spmd_argument(call, 3).bits;
    int64_t priority =
        (int64_t)(hash_word(hash_word(1, (uint64_t)node >> 32), (uint64_t)node) >> 34) + 1;
    set_link(call, node, NODE_COLOUR, priority);
    set_link(call, node, NODE_PARENT, parent);
    set_link(call, node, NODE_LEFT, 0);
    set_link(call, node, NODE_RIGHT, 0);
    set_link(call, parent, parent == header ? NODE_PARENT : side, node);
    for (int64_t end = NODE_LEFT; end <= NODE_RIGHT; end += 8)
        if (parent == header || (end == side && link_of(call, header, end) == parent))
            set_link(call, header, end, node);
    while (parent && parent != header && priority_of(call, parent) < priority) {
        rotate_up(call, node);
        parent = link_of(call, node, NODE_PARENT);
    }
    spmd_yields_to_doubt(call);
}

static void call_erase(struct call *call)
{
    begin_change(call);
    int64_t node = spmd_argument(call, 0).bits;
    int64_t header = spmd_argument(call, 1).bits;
    for (int64_t end = NODE_LEFT; end <= NODE_RIGHT; end += 8)
        if (link_of(call, header, end) == node)
            set_link(call, header, end, neighbour_of(call, node, other_side(end)));
    for (;;) {
        int64_t left = link_of(call, node, NODE_LEFT);
        int64_t right = link_of(call, node, NODE_RIGHT);
        if (!left || !right) {
            replace_child(call, link_of(call, node, NODE_PARENT), node, left ? left : right);
            break;
        }
        rotate_up(call, priority_of(call, left) > priority_of(call, right) ? left : right);
    }
    if (!spmd_yields_to_doubt(call))
        return_integer(call, node);
}

static void join(struct call *call, int64_t first, int64_t second)
{
    set_link(call, first, LIST_NEXT, second);
    set_link(call, second, LIST_PREVIOUS, first);
}

static void call_hook(struct call *call)
{
    begin_change(call);
    int64_t node = spmd_argument(call, 0).bits;
    int64_t position = spmd_argument(call, 1).bits;
    join(call, link_of(call, position, LIST_PREVIOUS), node);
    join(call, node, position);
    spmd_yields_to_doubt(call);
}

static void call_unhook(struct call *call)
{
    begin_change(call);
    int64_t node = spmd_argument(call, 0).bits;
    join(call, link_of(call, node, LIST_PREVIOUS), link_of(call, node, LIST_NEXT));
    spmd_yields_to_doubt(call);
}

/* Moves the nodes from `first` up to `last` in front of `position`. */
static void transfer(struct call *call, int64_t position, int64_t first, int64_t last)
{
    if (position == last || first == last)
        return;
    int64_t final = link_of(call, last, LIST_PREVIOUS);
    join(call, link_of(call, first, LIST_PREVIOUS), last);
    join(call, link_of(call, position, LIST_PREVIOUS), first);
    join(call, final, position);
}

static void call_transfer(struct call *call)
{
    begin_change(call);
    transfer(call, spmd_argument(call, 0).bits, spmd_argument(call, 1).bits,
             spmd_argument(call, 2).bits);
    spmd_yields_to_doubt(call);
}

static void call_swap(struct call *call)
{
    begin_change(call);
    int64_t first = spmd_argument(call, 0).bits;
    int64_t second = spmd_argument(call, 1).bits;
    int64_t own = link_of(call, first, LIST_NEXT);
    transfer(call, own, link_of(call, second, LIST_NEXT), second);
    transfer(call, second, own, first);
    spmd_yields_to_doubt(call);
}

static void call_reverse(struct call *call)
{
    begin_change(call);
    int64_t node = spmd_argument(call, 0).bits;
    do {
        int64_t next = link_of(call, node, LIST_NEXT);
        set_link(call, node, LIST_NEXT, link_of(call, node, LIST_PREVIOUS));
        set_link(call, node, LIST_PREVIOUS, next);
        node = next;
    } while (node && node != spmd_argument(call, 0).bits);
    spmd_yields_to_doubt(call);
}

/* The load factor is taken to be 1. */
static int64_t choose_buckets(struct call *call, int64_t least)
{
    int64_t count = least < 2 ? 2 : least < INT32_MAX ? least : INT32_MAX;
    for (int64_t divisor = 2; divisor * divisor <= count; divisor++) {
        if (count % divisor == 0) {
            count++;
            divisor = 1;
        }
    }
    store_word(call, spmd_argument(call, 0), POLICY_NEXT_RESIZE, make_cell(count, call->mark));
    return count;
}

static void call_next_buckets(struct call *call)
{
    return_integer(call, choose_buckets(call, spmd_integer_argument(call, 1)));
}

static void call_need_rehash(struct call *call)
{
    int64_t buckets = spmd_integer_argument(call, 1) & INT32_MAX;
    int64_t needed =
        (spmd_integer_argument(call, 2) & INT32_MAX) + (spmd_integer_argument(call, 3) & INT32_MAX);
    bool grows = needed > buckets || buckets == 1;
    int64_t least = needed > 2 * buckets ? needed : 2 * buckets;
    int64_t count =
        grows ? choose_buckets(call, least > FIRST_BUCKETS ? least : FIRST_BUCKETS + 1) : 0;
    spmd_return_pair(call, make_cell(grows, call->mark), make_cell(count, call->mark));
}

static void call_hash_bytes(struct call *call)
{
    struct piece piece = spmd_read_counted(call, spmd_argument(call, 0), spmd_argument(call, 1));
    uint64_t hash = 1;
    for (size_t i = 0; i < piece.length; i++)
        hash = hash_word(hash, (uint8_t)text_at(call, piece.start)[i]);
    call->mark = is_doubtful(call->mark) ? call->mark : MARK_PLAIN;
    return_integer(call, (int64_t)hash);
}

static void call_release_guard(struct call *call)
{
    spmd_store_integer(call->process, spmd_argument(call, 0), 1, plain_cell(1));
}

const struct library_function spmd_container_functions[] = {
    {"_ZSt18_Rb_tree_increment*", call_step, NODE_RIGHT, NULL},
    {"_ZSt18_Rb_tree_decrement*", call_step, NODE_LEFT, NULL},
    {"_ZSt29_Rb_tree_insert_and_rebalance*", call_insert, 0, NULL},
    {"_ZSt28_Rb_tree_rebalance_for_erase*", call_erase, 0, NULL},
    {"_ZNSt8__detail15_List_node_base7_M_hook*", call_hook, 0, NULL},
    {"_ZNSt8__detail15_List_node_base9_M_unhookEv", call_unhook, 0, NULL},
    {"_ZNSt8__detail15_List_node_base11_M_transfer*", call_transfer, 0, NULL},
    {"_ZNSt8__detail15_List_node_base4swap*", call_swap, 0, NULL},
    {"_ZNSt8__detail15_List_node_base10_M_reverseEv", call_reverse, 0, NULL},
    {"_ZNKSt8__detail20_Prime_rehash_policy11_M_next_bktEm", call_next_buckets, 0, NULL},
    {"_ZNKSt8__detail20_Prime_rehash_policy14_M_need_rehashEmmm", call_need_rehash, 0, NULL},
    {"_ZSt11_Hash_bytesPKvmm", call_hash_bytes, 0, NULL},
    {"__cxa_guard_acquire", spmd_return_variant, 1, NULL},
    {"__cxa_guard_release", call_release_guard, 0, NULL},
    {"__cxa_guard_abort", spmd_return_variant, 0, NULL},
    {0},
};
