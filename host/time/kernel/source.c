/* A file is the template, and then one use of its macro for each kernel, which gives the
 * instructions as text with fixed data registers. */
#include "time/kernel/kernel.h"

#include "base/embed.h"
#include "base/output.h"
#include "launch.h"

#include <ctype.h>

EMBED(launch_header, "kernels/launch.h");
EMBED(kernel_template, "kernels/template.hip");

/* Beside at most four others, 96 DS instructions are 96% of the loop. */
enum { DS_INSTRUCTIONS_PER_PASS = 96 };

const char *kernel_name(Arena *arena, Kernel kernel)
{
    const Sequence *sequence = kernel.sequence;
    Draft draft;
    FILE *out = draft_open(&draft);
    /* With the repeats in the name, code built for another loop length is never mistaken for it. */
    fprintf(out, "%s_%u_", kernel.latency ? "latency" : "time", kernel_repeats(sequence));
    for (const char *at = sequence->label; *at != '\0'; at++) {
        if (*at == '*') {
            fputs("times", out);
        } else if (*at == '+') {
            fputs("plus", out);
        } else if (*at == ';') {
            fputs("_then", out);
        } else {
            fputc(isalnum((unsigned char)*at) ? *at : '_', out);
        }
    }
    return draft_close(arena, &draft).data;
}

Kernel kernel_probe(Arena *arena)
{
    return (Kernel){sequence_parse(arena, "ds_read_b32", &(Error){0}), true};
}

uint32_t kernel_repeats(const Sequence *sequence)
{
    const size_t repeats = DIVIDE_UP(DS_INSTRUCTIONS_PER_PASS, sequence->count);
    /* Odd for atomics: an even count of xor or rsub would leave no trace to verify. */
    return (uint32_t)(sequence->has_atomic ? repeats | 1 : repeats);
}

DsOperands kernel_operands(const Sequence *sequence, size_t index, const Target *target)
{
    const Instruction *instruction = &sequence->instructions[index];
    const Operation *operation = instruction->operation;
    const uint32_t first = LAUNCH_FIRST_REGISTER + sequence->first_words[index];
    DsOperands written = {0};
    if (operation->returns) {
        written.operands[written.operand_count++] =
            (VgprRange){first, instruction_result_words(instruction)};
    }
    written.operand_count += operation_takes_address(operation);
    /* ds_cmpst takes the value to expect first, and gfx11's ds_cmpstore takes it last. */
    const bool swapped =
        operation->action == ACTION_COMPARE_SWAP && target->family->generation >= 11;
    for (size_t input = 0; input < operation->inputs; input++) {
        written.operands[written.operand_count++] =
            (VgprRange){first + instruction_input_word(instruction, input ^ swapped),
                        instruction_words_per_address(instruction)};
    }
    return written;
}

static void write_instruction(Arena *arena, FILE *out, const Sequence *sequence, size_t index,
                              const Target *target)
{
    const Instruction *instruction = &sequence->instructions[index];
    const DsOperands written = kernel_operands(sequence, index, target);
    fprintf(out, "    \"%s", operation_name_on(instruction->operation, target));
    for (size_t operand = 0; operand < written.operand_count; operand++) {
        const VgprRange range = written.operands[operand];
        fputs(operand == 0 ? " " : ", ", out);
        if (range.count == 0) {
            fputs("%[address]", out);
        } else {
            fprintf(out, "v[%u:%u]", range.first, range.first + range.count - 1);
        }
    }
    /* A pattern goes as a number, since older assemblers have no name for some. */
    fprintf(out, "%s\\n\"\n",
            instruction->pattern != 0 ? arena_printf(arena, " offset:%u", instruction->pattern)
                                      : instruction_offset_text(arena, instruction));
}

static void write_kernel(Arena *arena, FILE *out, Kernel kernel, const Target *target)
{
    const Sequence *sequence = kernel.sequence;
    const uint32_t quads = DIVIDE_UP(sequence->words, 4);
    fprintf(out, "\nDSBENCH_KERNEL(%s, %u, %u,\n", kernel_name(arena, kernel), quads,
            kernel_repeats(sequence));
    for (size_t index = 0; index < sequence->count; index++) {
        write_instruction(arena, out, sequence, index, target);
    }
    fputs(kernel.latency ? "    DS_WAIT" : "   ", out);
    for (uint32_t quad = 0; quad < quads; quad++) {
        const uint32_t first = LAUNCH_FIRST_REGISTER + 4 * quad;
        fprintf(out, ", \"+&{v[%u:%u]}\"(data[%u])", first, first + 3, quad);
    }
    fputs(")\n", out);
}

Bytes kernel_source(Arena *arena, const KernelSet *set)
{
    const Family *family = set->machine.target.family;
    Draft draft;
    FILE *out = draft_open(&draft);
    fprintf(out, "#define DSBENCH_GENERATION %u\n#define DSBENCH_WAVE_SIZE %u\n%s%s",
            family->generation, set->machine.wave_size, launch_header, kernel_template);
    LIST_EACH (kernel, &set->kernels) {
        write_kernel(arena, out, *kernel, &set->machine.target);
    }
    return draft_close(arena, &draft);
}
