#include "scan/sites/losses.h"

const char *const loss_names[] = {"", "misaligned", "two-address", "narrow-read", NULL};

enum { WIDEST_PIECE = 16, THREE_DWORDS = 12 };

/* The largest power of two, up to the widest piece, that divides every address of the visit. */
static uint32_t common_alignment(const Instruction *instruction, const Visit *visit)
{
    uint32_t bits = 0;
    for (size_t slot = 0; slot < instruction_addresses(instruction); slot++) {
        bits |= instruction->offsets[slot];
    }
    EACH_LANE (lane, visit->active) {
        bits |= visit->addresses[lane];
    }
    return alignment_of(bits, WIDEST_PIECE);
}

void rival_add_visit(Rival *rival, RivalCache *cache, const BankFile *banks, const Machine *machine,
                     const Instruction *instruction, const Visit *visit, Figure cycles)
{
    const AccessClass direction = instruction->direction;
    if (!operation_is_plain(operation_base_form(instruction->operation))) {
        return;
    }
    const uint32_t addresses = (uint32_t)instruction_addresses(instruction);
    const uint32_t alignment = common_alignment(instruction, visit);
    uint32_t bytes = instruction->bytes;
    uint32_t pieces = addresses;
    LossKind loss = LOSS_TWO_ADDRESS;
    const bool is_aligned = alignment >= bank_alignment(instruction);
    rival->aligned_cycles += is_aligned ? cycles.cycles : 0;
    if (!is_aligned) {
        loss = LOSS_MISALIGNED;
        bytes = MIN(alignment, bytes & -bytes);
        pieces *= instruction->bytes / bytes;
    } else if (direction == ACCESS_READ && bytes == THREE_DWORDS) {
        loss = LOSS_NARROW_READ;
        bytes = WIDEST_PIECE;
    }
    /* One misaligned visit makes that the loss, whatever the others are. */
    if (is_aligned &&
        (rival->loss == LOSS_MISALIGNED || (loss == LOSS_TWO_ADDRESS && addresses == 1))) {
        return;
    }
    const int width = __builtin_ctz(bytes);
    Instruction *piece = &cache->instructions[direction][width];
    Layout *layout = &cache->layouts[direction][width];
    if (piece->operation == NULL) {
        *piece = instruction_make(operation_plain(direction, ADDRESSING_ONE, bytes));
        *layout = bank_file_find(banks, machine, piece);
    }
    /* The pieces differ by an offset, which moves every lane alike. So the first prices all. */
    piece->offsets[0] = instruction->offsets[0];
    const BankCost piece_banks = bank_cost(layout, piece, visit->addresses, visit->active);
    const Figure each = lds_cost(layout, piece, piece_banks, visit->addresses, visit->active).busy;
    if (loss != rival->loss) {
        *rival = (Rival){loss, .aligned_cycles = rival->aligned_cycles};
    }
    rival->is_unpriced |= !figure_is_known(each) || !figure_is_known(cycles);
    rival->saved_cycles += cycles.cycles - pieces * each.cycles;
    if (pieces > rival->pieces) {
        rival->piece = piece->operation;
        rival->pieces = pieces;
    }
}

double rival_saving(const Rival *rival)
{
    /* Pieces would also serve the visits that were aligned, each in at most the whole's time. */
    const double spent =
        rival->loss == LOSS_MISALIGNED ? (rival->pieces - 1) * rival->aligned_cycles : 0;
    return rival->is_unpriced ? 0 : MAX(rival->saved_cycles - spent, 0);
}
