#include "kernel/source.h"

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
        if (*at == '*' || *at == '+' || *at == ';') {
            fputs(*at == '*' ? "times" : *at == '+' ? "plus" : "_then", out);
        } else {
            fputc(isalnum((unsigned char)*at) ? *at : '_', out);
        }
    }
    return draft_close(arena, &draft).data;
}

Kernel kernel_probe(Arena *arena)
{
    Error impossible;
    return (Kernel){sequence_parse(arena, "ds_read_b32", &impossible), true};
}

uint32_t kernel_repeats(const Sequence *sequence)
{
    return (uint32_t)((DS_INSTRUCTIONS_PER_PASS + sequence->count - 1) / sequence->count);
}

static void write_instruction(Arena *arena, FILE *out, const Instruction *instruction,
                              uint32_t first)
{
    const uint32_t words = instruction_words_per_address(instruction);
    const uint32_t addresses = (uint32_t)instruction_addresses(instruction);
    fprintf(out, "    \"%s ", instruction_mnemonic(arena, instruction));
    if (instruction->direction == DIRECTION_READ) {
        fprintf(out, "v[%u:%u], %%[address]", first, first + words * addresses - 1);
    } else {
        fputs("%[address]", out);
        for (uint32_t address = 0; address < addresses; address++, first += words) {
            fprintf(out, ", v[%u:%u]", first, first + words - 1);
        }
    }
    fprintf(out, "%s\\n\"\n", instruction_offset_text(arena, instruction));
}

static void write_kernel(Arena *arena, FILE *out, Kernel kernel)
{
    const Sequence *sequence = kernel.sequence;
    const uint32_t quads = (sequence->words + 3) / 4;
    fprintf(out, "\nDSBENCH_KERNEL(%s, %u, %u, -1,\n", kernel_name(arena, kernel), quads,
            kernel_repeats(sequence));
    for (size_t index = 0; index < sequence->count; index++) {
        write_instruction(arena, out, &sequence->instructions[index],
                          LAUNCH_FIRST_REGISTER + sequence->first_words[index]);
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
        write_kernel(arena, out, *kernel);
    }
    return draft_close(arena, &draft);
}
