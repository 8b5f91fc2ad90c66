/* The verdicts on one llc, or on the changes between two. */
#ifndef DSBENCH_RENDER_AUDIT_PAGE_H
#define DSBENCH_RENDER_AUDIT_PAGE_H

#include "analysis/patch.h"
#include "page/page.h"

/* `brief` keeps to the counts and the contradictions. */
void render_audit(Page *page, const Llc *llc, const AuditVerdicts *verdicts, bool brief);

void render_patch(Page *page, const Llc *baseline, const Llc *llc, const PatchChanges *changes);

#endif
