/* LLVM keeps an access whole if its rank at that alignment is above 1, and otherwise splits off 64
 * bits at a time. A whole access that ranks as high as its width, at half its natural alignment, is
 * a two-address instruction; any other stays misaligned. */
#include "conflicts/pieces.h"

enum { SPLIT_BYTES = 8 };

typedef LIST(Instruction) PieceList;

static uint32_t rank_of(const RankTable *ranks, uint32_t bytes, uint32_t align)
{
    const uint32_t *rank = rank_table_entry(ranks, bytes * 8, align);
    return rank != NULL ? *rank : 0;
}

/* False if it would be misaligned. */
static bool make_whole(const RankTable *ranks, AccessClass direction, uint32_t bytes,
                       uint32_t offset, uint32_t align, Instruction *piece)
{
    const bool aligned = align >= power_of_two_at_least(bytes);
    const Operation *operation = aligned ? operation_plain(direction, ADDRESSING_ONE, bytes)
                                         : operation_plain(direction, ADDRESSING_TWO, bytes / 2);
    if (operation == NULL || (!aligned && rank_of(ranks, bytes, align) != bytes * 8)) {
        return false;
    }
    *piece = instruction_make(operation);
    instruction_place(piece, &offset);
    return true;
}

const Sequence *pieces_of(Arena *arena, const RankTable *ranks, const Sequence *sequence,
                          uint32_t align)
{
    if (!sequence->is_plain) {
        return NULL;
    }
    PieceList pieces = {0};
    for (size_t index = 0; index < sequence->count; index++) {
        const Instruction *whole = &sequence->instructions[index];
        for (size_t slot = 0; slot < instruction_addresses(whole); slot++) {
            const uint32_t start = whole->offsets[slot] - sequence->start;
            const uint32_t own_align = alignment_of(align | start, LARGEST_NATURAL_ALIGNMENT);
            const uint32_t step =
                rank_of(ranks, whole->bytes, own_align) > 1 ? whole->bytes : SPLIT_BYTES;
            for (uint32_t done = 0; done < whole->bytes; done += step) {
                const uint32_t left = whole->bytes - done;
                Instruction piece;
                if (!make_whole(ranks, whole->direction, left < step ? left : step, start + done,
                                own_align, &piece)) {
                    return NULL;
                }
                LIST_PUSH(arena, &pieces, piece);
            }
        }
    }
    Error too_long;
    return sequence_make(arena, pieces.items, pieces.count, &too_long);
}
