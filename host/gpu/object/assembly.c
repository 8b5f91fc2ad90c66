/* An assembler refuses a directive that is newer than itself, and each compiler adds some. Few say
 * anything that a scan needs, so the others are blanked first. The assembler must also be told what
 * the text only implies: the size of a wave, and how 16-bit registers are written. */
#include "gpu/object/assembly.h"

#include "base/text.h"
#include "gpu/object/code_object.h"
#include "gpu/object/packages.h"
#include "gpu/object/tools.h"

#include <ctype.h>
#include <libgen.h>
#include <string.h>

#define TEXT_BUNDLE_START "# " BUNDLE_MAGIC "__START__"

/* It must start a line, so that a comment, a script or a log that only speaks of it has none. */
static const char *find_directive(Bytes text, const char *directive)
{
    const char *end = text.data + text.size;
    for (const char *at = text.data;
         (at = memmem(at, (size_t)(end - at), directive, strlen(directive))) != NULL; at++) {
        const char *start = at;
        while (start > text.data && (start[-1] == ' ' || start[-1] == '\t')) {
            start--;
        }
        const Bytes before = {text.data, (size_t)(start - text.data)};
        if (before.size == 0 || start[-1] == '\n' || start[-1] == '\r' ||
            (before.size == 3 && bytes_start(before, "\xef\xbb\xbf"))) {
            return at;
        }
    }
    return NULL;
}

bool is_assembly(Bytes file, bool is_named)
{
    return find_directive(file, ".amdhsa_kernel") != NULL ||
           ((is_named || find_directive(file, ".amdgcn_target") != NULL) &&
            find_directive(file, ".include") != NULL);
}

static void add_part(Arena *arena, const char *start, const char *end, DeviceCodes *codes)
{
    const Bytes text = {arena_copy(arena, start, (size_t)(end - start)), (size_t)(end - start)};
    const char *directive = find_directive(text, ".amdgcn_target");
    const char *line =
        directive != NULL ? arena_copy(arena, directive, strcspn(directive, "\n")) : "";
    const char *id = target_id_in(line);
    if (is_assembly(text, true)) {
        LIST_PUSH(arena, codes,
                  (DeviceCode){CODE_ASSEMBLY, text, arena_copy(arena, id, strcspn(id, "\"")), ""});
    }
}

bool assembly_list(Arena *arena, Bytes file, DeviceCodes *codes, Error *error)
{
    Bytes text = {arena_copy(arena, file.data, file.size), file.size};
    if (!input_to_text(&text, error)) {
        return false;
    }
    for (const char *start = text.data; *start != '\0';) {
        const char *next = strstr(start + 1, TEXT_BUNDLE_START);
        const char *end = next != NULL ? next : text.data + text.size;
        add_part(arena, start, end, codes);
        start = end;
    }
    return true;
}

static bool is_needless(const char *directive)
{
    /* The first row that the directive starts with decides. */
    static const struct {
        const char *start;
        bool is_needless;
    } rows[] = {{".amdhsa_kernel", false},
                {".amdhsa_code_object_version", false},
                {".amdhsa_group_segment_", false},
                {".amdhsa_private_segment_", false},
                {".amdhsa_enable_private_segment", false},
                {".amdhsa_kernarg_", false},
                {".amdhsa_user_sgpr_", false},
                {".amdhsa_system_", false},
                {".amdhsa_wavefront_size", false},
                {".amdhsa_workgroup_", false},
                {".amdhsa_next_free_", false},
                {".amdhsa_reserve_vcc", false},
                {".amdhsa_reserve_flat_scratch", false},
                {".amdhsa_accum_offset", false},
                {".amdhsa_uses_dynamic_stack", false},
                {".amdhsa_", true},
                {".amdgpu_metadata", false},
                {".amdgpu_lds", false},
                {".amdgpu_hsa_kernel", false},
                {".amdgpu_", true},
                {".end_amdgpu_info", true},
                {".amdgcn_target", true},
                {".cfi_", true},
                {".prefalign", true}};
    ARRAY_EACH (row, rows) {
        if (text_starts(directive, row->start)) {
            return row->is_needless;
        }
    }
    return false;
}

/* Lines keep their numbers, for the assembler's messages. A comment stays, since it may go on. */
static void blank_needless(char *text)
{
    for (char *line = text; *line != '\0'; line += *line == '\n') {
        line += strspn(line, TEXT_BLANKS);
        if (*line == '.' && is_needless(line)) {
            const size_t length = strcspn(line, "\n");
            const char *comment = memmem(line, length, "/*", 2);
            memset(line, ' ', comment != NULL ? (size_t)(comment - line) : length);
        }
        line = strchrnul(line, '\n');
    }
}

static bool asks_for_wave64(Bytes text)
{
    const char *directive = find_directive(text, ".amdhsa_wavefront_size32");
    return directive != NULL && strtol(directive + strcspn(directive, TEXT_SPACE), NULL, 0) == 0;
}

/* Whether an operand is such as v1.l or v[index].h. */
static bool names_halves(const char *text)
{
    for (const char *dot = text; (dot = strchr(dot + 1, '.')) != NULL;) {
        if ((dot[1] != 'l' && dot[1] != 'h') || strchr(TEXT_SPACE ",|)", dot[2]) == NULL) {
            continue;
        }
        const char *start = dot - 1;
        while (start > text && isdigit((unsigned char)*start)) {
            start--;
        }
        if (dot[-1] == ']' || (start > text && start < dot - 1 && *start == 'v' &&
                               strchr(TEXT_BLANKS ",-|(", start[-1]) != NULL)) {
            return true;
        }
    }
    return false;
}

static Strings features_of(Arena *arena, const DeviceCode *code, const Target *target)
{
    Strings features = {0};
    char *rest = arena_string(arena, code->target_id);
    strsep(&rest, ":");
    /* A target id has "xnack+" for the assembler's "+xnack". */
    for (const char *feature; (feature = strsep(&rest, ":")) != NULL && *feature != '\0';) {
        const int length = (int)strlen(feature) - 1;
        strings_printf(arena, &features, "%c%.*s", feature[length], length, feature);
    }
    if (asks_for_wave64(code->bytes)) {
        LIST_PUSH(arena, &features, "-wavefrontsize32,+wavefrontsize64");
    }
    if (target->family->generation >= 11) {
        strings_printf(arena, &features, "%creal-true16",
                       names_halves(code->bytes.data) ? '+' : '-');
    }
    return features;
}

bool assembly_build(Arena *arena, const char *path, const DeviceCode *code, Bytes *object,
                    Error *error)
{
    Target target;
    target_find(target_processor(arena, code->target_id), &target);
    const Bytes text = {arena_copy(arena, code->bytes.data, code->bytes.size), code->bytes.size};
    blank_needless(text.data);
    const AssemblerInput input = {
        text, &target, features_of(arena, code, &target),
        find_directive(text, ".include") != NULL ? dirname(arena_string(arena, path)) : NULL};
    if (!tool_assemble(arena, &input, object, error)) {
        return false;
    }
    code_object_relabel(*object, &target); /* it may have been assembled for a relative */
    return true;
}
