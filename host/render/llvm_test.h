/* A finding as a minimal .ll file for a bug report. */
#ifndef DSBENCH_RENDER_LLVM_TEST_H
#define DSBENCH_RENDER_LLVM_TEST_H

#include "analysis/audit.h"

/* Such as "gfx1030-gisel-write_128_align_4_vector". */
const char *llvm_test_name(Arena *arena, const AuditFinding *finding);

/* Its RUN line passes for as long as llc makes the choice that `evidence` speaks against. */
void render_llvm_test(Arena *arena, FILE *out, const Llc *llc, const AuditFinding *finding,
                      const Judgement *evidence);

#endif
