/* The targets and instructions that a row of a data file speaks for. */
#ifndef DSBENCH_GPU_BANKS_SCOPE_H
#define DSBENCH_GPU_BANKS_SCOPE_H

#include "gpu/isa/instruction.h"

/* Names may hold the shell's wildcards. */
typedef struct {
    Strings targets;
    Strings assumed_for;  /* targets that take the row if they have none of their own */
    Strings instructions; /* mnemonics, or kinds such as read-64 */
} Scope;

/* Each text is a list with spaces or commas. `assumed_for` may be NULL. Errors name the column. */
bool scope_parse(Arena *arena, const char *targets, const char *assumed_for,
                 const char *instructions, Scope *scope, Error *error);

/* An instruction on a target, under the names that rows use. */
typedef struct {
    const char *target;
    const char *mnemonic;
    char kind[sizeof "crosslane2-128"];
} ScopeKey;

ScopeKey scope_key(const Target *target, const Instruction *instruction);

/* The weakest first. The row with the strongest match applies, and among equals the last. */
typedef enum { MATCH_NONE, MATCH_ASSUMED, MATCH_NAMED } ScopeMatch;

ScopeMatch scope_match(const Scope *scope, const ScopeKey *key);

#endif
