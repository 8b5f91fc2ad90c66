/* A formula is an ordered binary decision diagram with words for leaves, and `combine` is Bryant's
 * Apply ("Graph-based algorithms for Boolean function manipulation", 1986). Each node asks one
 * unknown condition, newest first. Every lane answers the conditions for itself, and takes its own
 * bit of the leaf that it reaches. So a bit is known if all leaves agree on it.
 *
 * Say that all lanes are on, and a comparison of loaded data gives the condition c:
 *
 *     s_and_saveexec s4, vcc     exec = c ? ~0 : 0,  s4 = ~0
 *     s_xor s4, exec, s4         s4   = c ? 0 : ~0
 *     s_or exec, exec, s4        exec = c ? ~0 : ~0, which is ~0
 *
 * All lanes are known to be on again, which known bits alone could not show. The unique table and
 * the computed table are caches that may forget. Past MOST_STEPS in one operation, or MOST_NODES, a
 * result keeps only its known bits: that loses knowledge, and never makes any up. */
#include "gpu/interpreter/formula.h"

#include "base/list.h"

enum { MOST_NODES = 1 << 15, CACHE_SLOTS = 1 << 11, MOST_STEPS = 32 };

/* More truth tables, which also serve as sets of rows. */
enum {
    ALL_ROWS = 15,
    ROWS_EQUAL = ~(TABLE_LEFT ^ TABLE_RIGHT) & ALL_ROWS,
    ROW_ONLY_LEFT = TABLE_LEFT & ~TABLE_RIGHT,
    ROW_ONLY_RIGHT = TABLE_RIGHT & ~TABLE_LEFT
};

typedef struct {
    uint32_t condition;
    Bits unset; /* the mask if the condition does not hold */
    Bits set;
} DiagramNode;

typedef struct {
    uint64_t left; /* see identity() */
    uint64_t right;
    uint32_t table;
    uint32_t era;
    Bits result;
} CachedResult;

struct Formulas {
    uint32_t count; /* nodes[1] to nodes[count] are in use */
    uint32_t conditions;
    uint32_t era; /* how often it was cleared */
    uint32_t steps_left;
    uint32_t recent_nodes[CACHE_SLOTS];
    CachedResult recent_results[CACHE_SLOTS];
    DiagramNode nodes[MOST_NODES];
};

Formulas *formulas_make(Arena *arena)
{
    Formulas *formulas = NEW(arena, Formulas, 1);
    formulas_clear(formulas);
    return formulas;
}

void formulas_clear(Formulas *formulas)
{
    formulas->count = 0;
    formulas->conditions = 0;
    formulas->era++;
}

/* Nodes and results say nothing of what a condition stands for, so they serve the next wave too. */
void formulas_next_wave(Formulas *formulas)
{
    if (formulas->count > MOST_NODES / 8) {
        formulas_clear(formulas);
    }
    formulas->conditions = 0;
}

uint32_t formulas_condition(Formulas *formulas)
{
    return formulas != NULL ? ++formulas->conditions : 0;
}

/* Some bits are unknown, and no formula says what they depend on. */
static bool is_opaque(Bits bits)
{
    return bits.formula == 0 && bits.known != UINT32_MAX;
}

/* Two masks with the same identity are the same mask, unless they are opaque. */
static uint64_t identity(Bits bits)
{
    return bits.formula << 32 | bits.value;
}

static size_t cache_slot(uint64_t one, uint64_t other, uint32_t third)
{
    const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15);
    return (((one * golden ^ other) + third) * golden >> 40) % CACHE_SLOTS;
}

Bits bits_select(Formulas *formulas, uint32_t condition, Bits one, Bits other)
{
    const uint32_t known = one.known & other.known & ~(one.value ^ other.value);
    Bits either = {one.value & known, known, 0};
    if (formulas == NULL || is_opaque(one) || is_opaque(other)) {
        return either;
    }
    if (identity(one) == identity(other)) {
        return one;
    }
    uint32_t *recent =
        &formulas->recent_nodes[cache_slot(identity(one), identity(other), condition)];
    const DiagramNode *node = &formulas->nodes[*recent];
    if (*recent != 0 && *recent <= formulas->count && node->condition == condition &&
        identity(node->set) == identity(one) && identity(node->unset) == identity(other)) {
        either.formula = *recent;
    } else if (formulas->count + 1 < MOST_NODES) {
        either.formula = *recent = ++formulas->count;
        formulas->nodes[either.formula] = (DiagramNode){condition, other, one};
    }
    return either;
}

Bits bits_with_variable(Formulas *formulas, Bits bits)
{
    if (!is_opaque(bits)) {
        return bits;
    }
    return bits_select(formulas, formulas_condition(formulas), bits_known(bits_maybe(bits)),
                       bits_known(bits.value));
}

/* The bits in which the sources may match a row of the table that has a 1. Negating a row's bit
 * copies it to all 32. */
static inline uint32_t may_give_one(uint32_t table, Bits left, Bits right)
{
    const uint32_t if_left_clear =
        (-(table & 1) & ~right.value) | (-(table >> 1 & 1) & bits_maybe(right));
    const uint32_t if_left_set =
        (-(table >> 2 & 1) & ~right.value) | (-(table >> 3 & 1) & bits_maybe(right));
    return (~left.value & if_left_clear) | (bits_maybe(left) & if_left_set);
}

/* Bit by bit, with no regard to formulas. */
static inline Bits combine_bits(uint32_t table, Bits left, Bits right)
{
    const uint32_t may_be_clear = may_give_one(~table, left, right);
    return (Bits){~may_be_clear, may_be_clear ^ may_give_one(table, left, right), 0};
}

/* Whether the result is just `mask`, as in mask | 0, mask & mask or a move. */
static inline bool leaves_alone(uint32_t table, Bits mask, Bits other)
{
    if (identity(mask) == identity(other) && !is_opaque(mask) && !is_opaque(other)) {
        return (table & ROWS_EQUAL) == (TABLE_LEFT & ROWS_EQUAL);
    }
    const uint32_t possible_rows = (other.value != UINT32_MAX ? ~TABLE_RIGHT & ALL_ROWS : 0) |
                                   (bits_maybe(other) != 0 ? TABLE_RIGHT : 0);
    return ((table ^ TABLE_LEFT) & possible_rows) == 0;
}

static uint32_t top_condition(const Formulas *formulas, Bits bits)
{
    return bits.formula != 0 ? formulas->nodes[bits.formula].condition : 0;
}

/* The mask with the condition false and true; the same twice if it does not ask that. */
static DiagramNode cofactors(const Formulas *formulas, Bits bits, uint32_t condition)
{
    return top_condition(formulas, bits) == condition ? formulas->nodes[bits.formula]
                                                      : (DiagramNode){condition, bits, bits};
}

static Bits expand(Formulas *formulas, uint32_t table, Bits left, Bits right);

/* NOLINTNEXTLINE(misc-no-recursion): steps_left bounds the depth */
__attribute__((always_inline)) static inline Bits combine(Formulas *formulas, uint32_t table,
                                                          Bits left, Bits right)
{
    const Bits plain = combine_bits(table, left, right);
    const uint32_t swapped_table =
        (table & ROWS_EQUAL) | (table & ROW_ONLY_RIGHT) << 1 | (table & ROW_ONLY_LEFT) >> 1;
    if (plain.known == UINT32_MAX) {
        return plain;
    }
    if (leaves_alone(table, left, right)) {
        return left;
    }
    if (leaves_alone(swapped_table, right, left)) {
        return right;
    }
    if (formulas == NULL || is_opaque(left) || is_opaque(right)) {
        return plain;
    }
    const uint32_t if_equal = table & ROWS_EQUAL;
    if (identity(left) == identity(right) && (if_equal == 0 || if_equal == ROWS_EQUAL)) {
        return bits_known(if_equal != 0 ? UINT32_MAX : 0);
    }
    return expand(formulas, table, left, right);
}

/* Shannon expansion on the newest condition of either. */
/* NOLINTNEXTLINE(misc-no-recursion): steps_left bounds the depth */
static Bits expand(Formulas *formulas, uint32_t table, Bits left, Bits right)
{
    CachedResult *recent =
        &formulas->recent_results[cache_slot(identity(left), identity(right), table)];
    if (recent->era == formulas->era && recent->table == table && recent->left == identity(left) &&
        recent->right == identity(right)) {
        return recent->result;
    }
    if (formulas->steps_left == 0) {
        return combine_bits(table, left, right);
    }
    formulas->steps_left--;
    const uint32_t firsts[] = {top_condition(formulas, left), top_condition(formulas, right)};
    const uint32_t condition = MAX(firsts[0], firsts[1]);
    const DiagramNode lefts = cofactors(formulas, left, condition);
    const DiagramNode rights = cofactors(formulas, right, condition);
    const Bits set = combine(formulas, table, lefts.set, rights.set);
    const Bits unset = is_opaque(set) ? set : combine(formulas, table, lefts.unset, rights.unset);
    const Bits result = is_opaque(set) ? combine_bits(table, left, right)
                                       : bits_select(formulas, condition, set, unset);
    *recent = (CachedResult){identity(left), identity(right), table, formulas->era, result};
    return result;
}

Bits bits_combine(Formulas *formulas, uint32_t table, Bits left, Bits right)
{
    if (formulas != NULL) {
        formulas->steps_left = MOST_STEPS;
    }
    return combine(formulas, table, left, right);
}

/* NOLINTNEXTLINE(misc-no-recursion): steps_left bounds the depth */
static uint32_t find_outside(Formulas *formulas, Bits inner, Bits outer, uint32_t sought)
{
    sought &= bits_maybe(inner) & ~outer.value;
    if (sought == 0 || inner.formula == 0 || outer.formula == 0 || formulas->steps_left == 0) {
        return sought;
    }
    if (inner.formula == outer.formula) {
        return 0;
    }
    formulas->steps_left--;
    const uint32_t tops[] = {top_condition(formulas, inner), top_condition(formulas, outer)};
    const DiagramNode inners = cofactors(formulas, inner, MAX(tops[0], tops[1]));
    const DiagramNode outers = cofactors(formulas, outer, MAX(tops[0], tops[1]));
    const uint32_t found = find_outside(formulas, inners.unset, outers.unset, sought);
    return found | find_outside(formulas, inners.set, outers.set, sought & ~found);
}

uint32_t bits_outside(Formulas *formulas, Bits inner, Bits outer)
{
    if (formulas == NULL) {
        return bits_maybe(inner) & ~outer.value;
    }
    formulas->steps_left = 4 * MOST_STEPS;
    return find_outside(formulas, inner, outer, UINT32_MAX);
}
