/* Every tool reads standard input and writes standard output, so no file is left behind. Where a
 * tool wants a path, /dev/stdin serves, since process_run hands over a file in memory. */
#include "gpu/object/tools.h"

#include "base/limits.h"
#include "base/locate.h"
#include "base/output.h"
#include "base/process.h"
#include "base/text.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

enum { ADDRESSES_PER_RUN = 10000 };

static const struct {
    const char *name;
    const char *package;  /* Debian's */
    const char *variable; /* of the environment, which may name the program */
} tools[TOOL_COUNT] = {[TOOL_OBJDUMP] = {"llvm-objdump", "llvm-22", "DSBENCH_OBJDUMP"},
                       [TOOL_ASSEMBLER] = {"llvm-mc", "llvm-22", ""},
                       [TOOL_LINKER] = {"ld.lld", "lld-22", ""},
                       [TOOL_BUNDLER] = {"clang-offload-bundler", "clang-tools-22", ""},
                       [TOOL_SYMBOLIZER] = {"llvm-symbolizer", "llvm-22", ""},
                       [TOOL_DEMANGLER] = {"llvm-cxxfilt", "llvm-22", ""},
                       [TOOL_ZSTD] = {"zstd", "zstd", ""}};

typedef struct {
    Tool tool;
    Strings arguments; /* after the program */
    Bytes input;
    const char *processor; /* that the tool has to know, if any */
    const char *directory; /* in which to run it, if not ours */
    /* What came of it. */
    const char *program;
    ProcessResult result;
} ToolJob;

static ToolJob job_for(Arena *arena, Tool tool, Bytes input, const char *const *arguments)
{
    ToolJob job = {.tool = tool, .input = input};
    for (; *arguments != NULL; arguments++) {
        LIST_PUSH(arena, &job.arguments, *arguments);
    }
    return job;
}
#define JOB(arena, tool, input, ...)                                                               \
    job_for(arena, tool, input, (const char *[]){__VA_ARGS__, NULL})

static bool run_with(Arena *arena, const char *program, ToolJob *job, Error *error)
{
    const char **arguments = NEW(arena, const char *, job->arguments.count + 2);
    arguments[0] = job->program = program;
    memcpy(arguments + 1, job->arguments.items, job->arguments.count * sizeof *arguments);
    const Process process = {.arguments = arguments,
                             .directory = job->directory,
                             .input = job->input.data,
                             .input_size = job->input.size,
                             .timeout_seconds = LIMIT_TOOL_SECONDS};
    const bool ran = process_run(arena, &process, &job->result, error);
    const char *messages = job->result.messages.data;
    if (job->processor != NULL && strstr(messages, "not a recognized processor") != NULL) {
        return FAIL(error, EXIT_UNUSABLE, "%s does not know %s", program, job->processor);
    }
    if (!ran && strstr(messages, "error: ") != NULL) {
        error->status = EXIT_BAD_INPUT;
    }
    /* A bundler that predates compression lists nothing, and calls that a success. */
    return ran && (job->result.output.size > 0 ||
                   FAIL(error, EXIT_UNUSABLE, "%s printed nothing", program));
}

/* A compiler knows where its own tools are, even if they are not on PATH. */
static const char *tool_of(Arena *arena, const char *compiler, Tool tool)
{
    const char *question = arena_printf(arena, "-print-prog-name=%s", tools[tool].name);
    /* With no target named, hipcc would look for a GPU. */
    const Process process = {
        .arguments = (const char *[]){compiler, "--offload-arch=gfx900", question, NULL},
        .timeout_seconds = LIMIT_TOOL_SECONDS};
    const char *path = process_answer(arena, &process);
    return strchr(path, '/') != NULL ? path : NULL;
}

/* The best copy's failure says the most, so that is the error. */
static bool run(Arena *arena, ToolJob *job, Error *error)
{
    const char *variable = tools[job->tool].variable;
    const Strings programs = locate_tools(arena, variable, tools[job->tool].name);
    error_set(error, EXIT_UNUSABLE,
              "no %s in ROCm, on PATH or beside a compiler (its package is %s%s)",
              tools[job->tool].name, tools[job->tool].package,
              job->tool < LLVM_TOOL_COUNT ? ", or ROCm's rocm-llvm" : "");
    Error later;
    LIST_EACH (program, &programs) {
        if (run_with(arena, *program, job, program == programs.items ? error : &later)) {
            return true;
        }
        if (job->result.timed_out) {
            return false;
        }
    }
    const bool is_settled =
        process_setting(variable, NULL) != NULL || error->status == EXIT_BAD_INPUT;
    const Strings compilers = is_settled ? (Strings){0} : locate_compilers(arena);
    LIST_EACH (compiler, &compilers) {
        const char *program = tool_of(arena, *compiler, job->tool);
        if (program != NULL &&
            run_with(arena, program, job, programs.count == 0 ? error : &later)) {
            return true;
        }
    }
    return false;
}

static Strings lines_of(Arena *arena, char *text)
{
    Strings lines = {0};
    while (text != NULL && *text != '\0') {
        const char *line = strsep(&text, "\n");
        LIST_PUSH(arena, &lines, line);
    }
    return lines;
}

const char *tool_find(Arena *arena, Tool tool, Error *error)
{
    ToolJob job = JOB(arena, tool, (Bytes){0}, "--version");
    return run(arena, &job, error) ? job.program : NULL;
}

static const char *wave_features(uint32_t wave_size)
{
    return wave_size == 64 ? "--mattr=-wavefrontsize32,+wavefrontsize64"
                           : "--mattr=+wavefrontsize32,-wavefrontsize64";
}

static bool disassemble_as(Arena *arena, Bytes object, const Target *target, uint32_t wave_size,
                           Listing *listing, Error *error)
{
    ToolJob job = JOB(arena, TOOL_OBJDUMP, object, "-d",
                      arena_printf(arena, "--mcpu=%s", target->name), "/dev/stdin");
    job.processor = target->name;
    /* Without it, some instructions on 16-bit registers cannot be read. An LLVM that lacks the
     * feature only warns. */
    if (target->family->generation >= 11) {
        LIST_PUSH(arena, &job.arguments, "--mattr=+real-true16");
    }
    if (wave_size != 0 && wave_size != machine_default(target).wave_size) {
        LIST_PUSH(arena, &job.arguments, wave_features(wave_size));
    }
    if (!run(arena, &job, error)) {
        return false;
    }
    *listing = listing_parse(arena, job.result.output.data);
    return true;
}

static const Target *first_of_family(const Target *target)
{
    const Target *first = listed_targets.items;
    while (first->family->isa != target->family->isa ||
           first->family->misaligned_bug != target->family->misaligned_bug) {
        first++;
    }
    return first;
}

bool tool_disassemble(Arena *arena, Bytes object, const Target *target, uint32_t wave_size,
                      Listing *listing, Error *error)
{
    if (disassemble_as(arena, object, target, wave_size, listing, error)) {
        return true;
    }
    if (error->status == EXIT_BAD_INPUT) {
        return false;
    }
    /* The compiler may be newer than any llvm-objdump. A family shares nearly all encodings, and
     * any other is listed as a plain word, which no reader takes for an instruction. */
    const Target *relative = first_of_family(target);
    Error later;
    return (!text_equal(relative->name, target->name) &&
            disassemble_as(arena, object, relative, wave_size, listing, &later)) ||
           FAIL_WITHIN(error,
                       "cannot disassemble %s code (install an LLVM that knows it, or set "
                       "DSBENCH_OBJDUMP)",
                       target->name);
}

static bool assemble_as(Arena *arena, const AssemblerInput *input, const char *processor,
                        Bytes *object, Error *error)
{
    ToolJob job = JOB(arena, TOOL_ASSEMBLER, input->text, "--triple=amdgcn-amd-amdhsa",
                      "--filetype=obj", arena_printf(arena, "--mcpu=%s", processor));
    job.processor = processor;
    LIST_EACH (feature, &input->features) {
        strings_printf(arena, &job.arguments, "--mattr=%s", *feature);
    }
    /* The assembler looks where it runs before it looks anywhere else. Two builds may have files of
     * one name, so it runs beside the text. */
    char here[PATH_MAX];
    job.directory = input->directory;
    if (input->directory != NULL && getcwd(here, sizeof here) != NULL) {
        strings_printf(arena, &job.arguments, "-I%s", here);
    }
    const bool done = run(arena, &job, error);
    *object = job.result.output;
    return done;
}

bool tool_assemble(Arena *arena, const AssemblerInput *input, Bytes *object, Error *error)
{
    const char *relative = first_of_family(input->target)->name;
    return assemble_as(arena, input, input->target->name, object, error) ||
           (error->status == EXIT_UNUSABLE && !text_equal(relative, input->target->name) &&
            assemble_as(arena, input, relative, object, error)) ||
           FAIL_WITHIN(error, "cannot assemble it");
}

bool tool_link(Arena *arena, Bytes relocatable, Bytes *object, Error *error)
{
    /* A call to another object leaves a hidden symbol undefined. Only --noinhibit-exec allows it.
     */
    ToolJob job = JOB(arena, TOOL_LINKER, relocatable, "-shared", "--noinhibit-exec", "--threads=1",
                      "/dev/stdin", "-o", "-");
    const bool done = run(arena, &job, error);
    *object = job.result.output;
    return done || FAIL_WITHIN(error, "cannot link it");
}

static bool run_bundler(Arena *arena, ToolJob *job, Error *error)
{
    return run(arena, job, error) ||
           FAIL_WITHIN(error, "cannot unpack a compressed bundle (it is corrupt, or the bundler is "
                              "older than its compiler)");
}

bool tool_list_bundle(Arena *arena, Bytes bundle, Strings *ids, Error *error)
{
    ToolJob job = JOB(arena, TOOL_BUNDLER, bundle, "--type=o", "--input=-", "--list");
    const bool done = run_bundler(arena, &job, error);
    *ids = lines_of(arena, job.result.output.data);
    return done;
}

bool tool_unbundle(Arena *arena, Bytes bundle, const char *id, Bytes *entry, Error *error)
{
    ToolJob job = JOB(arena, TOOL_BUNDLER, bundle, "--type=o", "--input=-", "--unbundle",
                      arena_printf(arena, "--targets=%s", id), "--output=-");
    const bool done = run_bundler(arena, &job, error);
    *entry = job.result.output;
    return done;
}

bool tool_unzstd(Arena *arena, Bytes frame, Bytes *contents, Error *error)
{
    ToolJob job = JOB(arena, TOOL_ZSTD, frame, "--decompress", "--stdout");
    const bool done = run(arena, &job, error);
    *contents = job.result.output;
    if (!done && job.result.messages.size > 0) {
        error->status = EXIT_BAD_INPUT;
    }
    return done || FAIL_WITHIN(error, "cannot unpack a kpack archive");
}

static bool is_users_line(const char *location)
{
    static const char *const toolchain_folders[] = {"include/hip/", "hip/amd_detail/", "lib/clang/",
                                                    "include/c++/", "ockl/src/",       "ocml/src/"};
    bool is_users = true;
    ARRAY_EACH (folder, toolchain_folders) {
        is_users = is_users && strstr(location, *folder) == NULL;
    }
    return is_users;
}

static void place_line(Arena *arena, const Strings *frames, CodeLine *line)
{
    size_t first = 0;
    while (first < frames->count && !is_users_line(frames->items[first])) {
        first++;
    }
    first = first < frames->count ? first : 0;
    for (size_t index = first; index < frames->count; index++) {
        if (index == first) {
            line->location = frames->items[index];
        } else {
            line->inlined_at = text_join(arena, line->inlined_at, " < ", frames->items[index]);
        }
    }
}

/* The symbolizer prints, for each address, a line "file:line:column" for each frame, or "??:0:0",
 * and then an empty line. Returns how many addresses the text answers. */
static size_t read_frames(Arena *arena, char *text, CodeLine *lines, size_t count)
{
    size_t answered = 0;
    Strings frames = {0};
    const Strings printed = lines_of(arena, text);
    LIST_EACH (frame, &printed) {
        const char *column = strrchr(*frame, ':');
        if (**frame == '\0' && answered++ < count) {
            place_line(arena, &frames, &lines[answered - 1]);
            frames.count = 0;
        } else if (column != strchr(*frame, ':')) {
            const char *location = arena_copy(arena, *frame, (size_t)(column - *frame));
            /* Line 0 also marks code that the compiler made of several lines. */
            if (!text_equal(strrchr(location, ':'), ":0")) {
                LIST_PUSH(arena, &frames, location);
            }
        }
    }
    return answered;
}

bool tool_find_lines(Arena *arena, Bytes object, CodeLines *lines, Error *error)
{
    for (size_t first = 0; first < lines->count; first += ADDRESSES_PER_RUN) {
        const size_t count = MIN(lines->count - first, ADDRESSES_PER_RUN);
        ToolJob job = JOB(arena, TOOL_SYMBOLIZER, object, "--obj=/dev/stdin", "--inlines",
                          "--functions=none", "--relativenames", "--output-style=LLVM");
        for (size_t index = first; index < first + count; index++) {
            strings_printf(arena, &job.arguments, "0x%" PRIx64, lines->items[index].address);
        }
        if (!run(arena, &job, error)) {
            return false;
        }
        if (read_frames(arena, job.result.output.data, lines->items + first, count) != count) {
            return FAIL(error, EXIT_BAD_INPUT, "llvm-symbolizer cannot read the line tables");
        }
    }
    return true;
}

static bool is_mangled(const char *name)
{
    return text_starts(name, "_Z") && name[strspn(name, TEXT_LETTERS TEXT_DIGITS "_.$")] == '\0';
}

bool tool_demangle(Arena *arena, Strings *names, Error *error)
{
    Draft draft;
    FILE *out = draft_open(&draft);
    LIST(const char **) mangled = {0};
    LIST_EACH (name, names) {
        if (is_mangled(*name)) {
            fprintf(out, "%s\n", *name);
            LIST_PUSH(arena, &mangled, name);
        }
    }
    ToolJob job = JOB(arena, TOOL_DEMANGLER, draft_close(arena, &draft), "--no-strip-underscore");
    if (mangled.count > 0 && !run(arena, &job, error)) {
        return false;
    }
    const Strings lines = lines_of(arena, job.result.output.data);
    for (size_t index = 0; index < mangled.count && index < lines.count; index++) {
        *mangled.items[index] = lines.items[index];
    }
    return true;
}
