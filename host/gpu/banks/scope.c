#include "gpu/banks/scope.h"

#include "base/text.h"
#include "gpu/isa/sequence.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

/* Every instruction that reaches the banks is of one kind; see scope_key. */
static const char *const kinds[] = {"read-32",   "read-64",   "read-96",   "read-128",  "read2-32",
                                    "read2-64",  "write-32",  "write-64",  "write-96",  "write-128",
                                    "write2-32", "write2-64", "atomic-32", "atomic-64", NULL};

/* Checks a name, and gives it the spelling that lookups use. */
typedef bool NameReader(Arena *arena, const char **name, Error *error);

static bool has_wildcard(const char *name)
{
    return strpbrk(name, "*?") != NULL;
}

static bool read_target(Arena *arena, const char **name, Error *error)
{
    *name = target_processor(arena, *name);
    return has_wildcard(*name) || target_generation(*name) != 0 ||
           FAIL(error, EXIT_BAD_INPUT, "'%.40s' is not a target such as gfx942", *name);
}

/* The signed and d16 forms use the banks as the plain ones do, and share their rows. */
static const char *base_name(const Instruction *instruction)
{
    return operation_name(operation_base_form(instruction->operation));
}

static bool matches_an_operation(const char *pattern)
{
    LIST_EACH (operation, &listed_operations) {
        if (fnmatch(pattern, operation_name(operation), 0) == 0) {
            return true;
        }
    }
    return false;
}

static bool read_instruction(Arena *arena, const char **name, Error *error)
{
    const int kind = text_choice(*name, kinds);
    if (kind >= 0 || (has_wildcard(*name) && matches_an_operation(*name))) {
        *name = kind >= 0 ? kinds[kind] : *name;
        return true;
    }
    const Sequence *sequence = sequence_parse_exact(arena, *name, error);
    if (sequence == NULL || sequence->count != 1) {
        return FAIL(error, EXIT_BAD_INPUT, "'%.40s' is not a DS instruction such as ds_read_b128",
                    *name);
    }
    *name = base_name(&sequence->instructions[0]);
    return true;
}

static bool read_names(Arena *arena, const char *text, NameReader *read, Strings *list,
                       Error *error)
{
    char *rest = arena_string(arena, text != NULL ? text : "");
    for (const char *name; (name = strsep(&rest, TEXT_SPACE ",")) != NULL;) {
        if (*name == '\0') {
            continue;
        }
        if (!read(arena, &name, error)) {
            return false;
        }
        LIST_PUSH(arena, list, name);
    }
    return true;
}

bool scope_parse(Arena *arena, const char *targets, const char *assumed_for,
                 const char *instructions, Scope *scope, Error *error)
{
    *scope = (Scope){0};
    return (read_names(arena, targets, read_target, &scope->targets, error) ||
            FAIL_WITHIN(error, "target")) &&
           (scope->targets.count > 0 || FAIL(error, EXIT_BAD_INPUT, "target is empty")) &&
           (read_names(arena, assumed_for, read_target, &scope->assumed_for, error) ||
            FAIL_WITHIN(error, "assumed_for")) &&
           (read_names(arena, instructions, read_instruction, &scope->instructions, error) ||
            FAIL_WITHIN(error, "instruction")) &&
           (scope->instructions.count > 0 || FAIL(error, EXIT_BAD_INPUT, "instruction is empty"));
}

ScopeKey scope_key(const Target *target, const Instruction *instruction)
{
    ScopeKey key = {.target = target->name, .mnemonic = base_name(instruction)};
    const bool moves_only =
        instruction->direction == ACCESS_READ || instruction->direction == ACCESS_WRITE;
    snprintf(key.kind, sizeof key.kind, "%s%s-%u", direction_names[instruction->direction],
             moves_only && instruction_addresses(instruction) == 2 ? "2" : "",
             MAX(instruction->bytes, BANK_BYTES) * 8);
    return key;
}

static bool matches(const Strings *patterns, const char *name)
{
    LIST_EACH (pattern, patterns) {
        if (fnmatch(*pattern, name, 0) == 0) {
            return true;
        }
    }
    return false;
}

ScopeMatch scope_match(const Scope *scope, const ScopeKey *key)
{
    if (!matches(&scope->instructions, key->mnemonic) &&
        !matches(&scope->instructions, key->kind)) {
        return MATCH_NONE;
    }
    if (matches(&scope->targets, key->target)) {
        return MATCH_NAMED;
    }
    return matches(&scope->assumed_for, key->target) ? MATCH_ASSUMED : MATCH_NONE;
}
