/* A choice is what one of llc's instruction selectors made of one probe. */
#ifndef DSBENCH_JUDGE_LLVM_CHOICE_H
#define DSBENCH_JUDGE_LLVM_CHOICE_H

#include "base/error.h"
#include "judge/llvm/probe.h"

typedef enum { SELECTOR_SDAG, SELECTOR_GISEL, SELECTOR_COUNT } Selector;
extern const char *const selector_names[];      /* "sdag" */
extern const char *const selector_full_names[]; /* "SelectionDAG" */

typedef struct {
    const char *target;
    bool cu_mode; /* the rows were measured in CU mode on RDNA */
    Selector selector;
} Codegen;

/* What one selector made of one probe. It has a sequence, or fell back, or has a failure. */
typedef struct Choice {
    Codegen codegen;
    Probe probe;
    const Sequence *sequence;
    const Function *function; /* the assembly that holds the sequence */
    bool fell_back;           /* GlobalISel handed the probe to SelectionDAG */
    const char *failure;
    const struct Choice *other_selector; /* set by llc_ask */
} Choice;

typedef LIST(const Choice *) Choices;

/* Its instructions; empty if it has none, or is NULL. */
const char *choice_text(const Choice *choice);

/* Why it has no instructions; empty if it has some. */
const char *choice_why_none(const Choice *choice);

/* The same instructions, or a fallback on both sides. */
bool choices_equal(const Choice *left, const Choice *right);

/* Both selectors emitted something, and not the same. */
bool choice_selectors_disagree(const Choice *choice);

/* Counts the probes that llc gave no answer for. */
typedef struct {
    size_t asked;
    size_t failed;
    const char *first_reason;
} Failures;

void failures_add(Failures *failures, const Choice *choice);

/* Fails, with the first reason, if there is one. */
bool failures_check(const Failures *failures, Error *error);

#endif
