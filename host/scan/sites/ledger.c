/* An account for each instruction that may use the LDS. Besides the sums, it keeps why anything was
 * not known, and how much of the finding holds whichever way the unknown branches go.
 *
 * The paths that wait at a block run it in one *round*. A real wave takes just one of them, so a
 * round is sure to be as bad as its best visit, and can cost as much as its worst. */
#include "scan/sites/ledger.h"

#include "base/limits.h"
#include "scan/sites/reasons.h"
#include "scan/sites/visit.h"

struct SiteAccount {
    Site site;
    AccessModel model;
    SiteShares shares;
    uint32_t severity;      /* the worst of any visit */
    uint32_t sure_in_all;   /* what every visit is sure to reach */
    uint32_t sure_in_some;  /* what some earlier round is */
    uint32_t sure_in_round; /* what the latest round is */
    uint64_t round;
    CostBound round_cost;
    Taint unknown_address;
    Taint unknown_lanes;
    Taint unknown_branch;
    Taint unknown_base; /* whose lowest bits decide which lanes share a word */
};

Ledger ledger_open(const Routines *routines, LayoutCache *layouts)
{
    return (Ledger){routines, layouts, .trips.arena = routines->arena};
}

static SiteAccount *open_account(Ledger *ledger, const Op *op)
{
    Arena *arena = ledger->routines->arena;
    SiteAccount *account = NEW(arena, SiteAccount, 1);
    LIST_PUSH(arena, &ledger->accounts, account);
    account->site = (Site){op->address, op_mnemonic(arena, op), .location = "", .inlined_at = "",
                           .is_priced = true};
    account->model = access_model(arena, ledger->layouts, &ledger->routines->launch->machine, op);
    account->shares.site = &account->site;
    account->sure_in_all = MISALIGNED_SEVERITY;
    return account;
}

/* Of the programs that were decoded since the last time. */
static void open_accounts(Ledger *ledger)
{
    const Routines *routines = ledger->routines;
    while (ledger->by_op.count < routines->programs.count) {
        const Program *program = routines->programs.items[ledger->by_op.count];
        SiteAccount **accounts = NEW(routines->arena, SiteAccount *, program->ops.count);
        LIST_PUSH(routines->arena, &ledger->by_op, accounts);
        for (size_t index = 0; index < program->ops.count; index++) {
            const Op *op = &program->ops.items[index];
            if (op->kind == OP_JUMP || (op->kind == OP_BRANCH && op->target == NO_TARGET) ||
                op->may_use_lds) {
                accounts[index] = open_account(ledger, op);
            }
        }
    }
}

static SiteAccount *account_of(Ledger *ledger, const Position *position, const Op *op)
{
    open_accounts(ledger);
    const Program *program = ledger->routines->programs.items[position->function];
    return ledger->by_op.items[position->function][op - program->ops.items];
}

static void note_taint(Ledger *ledger, Taint *worst, Taint taint)
{
    *worst = taint_join(*worst, taint);
    ledger->needs_group |= taint_kind(taint) == TAINT_GROUP;
}

static void check_bounds(const KernelLaunch *launch, const Instruction *instruction,
                         const Visit *visit, LaneSet lanes, Site *site)
{
    const uint32_t end =
        launch->lds_bytes > 0 ? launch->lds_bytes : launch->machine.target.family->lds_bytes;
    uint32_t highest = 0;
    for (uint32_t lane = 0; lane < MAX_WAVE_SIZE; lane++) {
        highest = MAX(highest, visit->addresses[lane]);
    }
    const uint32_t reach = MAX(instruction->offsets[0], instruction->offsets[1]);
    if ((uint64_t)highest + reach + instruction->bytes <= end) {
        return;
    }
    for (size_t slot = 0; slot < instruction_addresses(instruction); slot++) {
        for (LaneSet rest = lanes; rest != 0 && !site->is_outside; rest &= rest - 1) {
            const uint32_t address =
                bank_address(instruction, slot, visit->addresses, lanes_first(rest));
            if ((uint64_t)address + instruction->bytes > end) {
                site->is_outside = true;
                site->outside_address = address;
            }
        }
    }
}

static void note_severity(Ledger *ledger, SiteAccount *account, const Position *position,
                          const JudgedVisit *judged)
{
    Site *site = &account->site;
    if (account->round != position->round) {
        account->round = position->round;
        account->round_cost = (CostBound){0};
        account->sure_in_some = MAX(account->sure_in_some, account->sure_in_round);
        account->sure_in_round = MISALIGNED_SEVERITY;
    }
    account->sure_in_all = MIN(account->sure_in_all, judged->sure_severity);
    account->sure_in_round =
        position->is_speculative ? 0 : MIN(account->sure_in_round, judged->sure_severity);
    if (judged->severity > MAX(account->severity, 1)) {
        if (site->worst == NULL) {
            site->worst = NEW(ledger->routines->arena, WorstPart, 1);
        }
        worst_part_update(site->worst, account->model.instruction, account->model.layout,
                          &judged->visit);
        site->worst_wave = position->wave;
        site->is_shifted = judged->is_shifted;
    }
    account->severity = MAX(account->severity, judged->severity);
}

static void add_cost(Ledger *ledger, SiteAccount *account, const Visit *visit, BankCost cost)
{
    Site *site = &account->site;
    const AccessModel *model = &account->model;
    const Figure busy =
        lds_cost(model->layout, model->instruction, cost, visit->addresses, visit->active).busy;
    const double cycles = figure_is_known(busy) ? busy.cycles : bank_cost_cycles(cost);
    site->ways = MAX(site->ways, cost.ways);
    site->base_cycles += cost.base_cycles;
    site->extra_cycles += cost.extra_cycles;
    site->lds_cycles += cycles;
    site->clean_cycles += MIN(cycles, lds_cycles_at(model->layout, cost.base_cycles));
    site->is_priced &= figure_is_known(busy);
    site->cost_evidence = MAX(site->cost_evidence, busy.evidence);
    if (model->kind == VIA_DS && visit->active != 0) {
        rival_add_visit(&site->rival, &ledger->layouts->rivals, ledger->layouts->banks,
                        &ledger->routines->launch->machine, model->instruction, visit, busy);
    }
    const CostBound before = account->round_cost;
    const CostBound most = {MAX(before.extra_cycles, cost.extra_cycles),
                            MAX(before.lds_cycles, cycles)};
    account->round_cost = most;
    trips_add(
        &ledger->trips, &account->shares,
        (CostBound){most.extra_cycles - before.extra_cycles, most.lds_cycles - before.lds_cycles});
}

/* A kernel with no launch bounds allows the largest block, though its arrays may be for a smaller.
 */
static bool is_blind_guess(BlockShape block)
{
    return block.origin == BLOCK_ASSUMED && block.size[0] == LIMIT_BLOCK_THREADS;
}

static void judge_access(Ledger *ledger, const Position *position, const Event *event)
{
    SiteAccount *account = account_of(ledger, position, event->op);
    Site *site = &account->site;
    const ActiveLanes lanes = event->lanes;
    const Taint taint = vector_taint(event->addresses);
    site->executions++;
    note_taint(ledger, &account->unknown_branch, position->branch);
    note_taint(ledger, &account->unknown_lanes, lanes.surely != lanes.maybe ? lanes.taint : 0);
    if (account->model.instruction == NULL) {
        const bool is_placed = (lanes.maybe & ~vector_known_lanes(event->addresses)) == 0;
        site->is_partial |= !is_placed;
        note_taint(ledger, &account->unknown_address, is_placed ? 0 : taint);
        return;
    }
    JudgedVisit judged;
    visit_judge(&account->model, lanes, event->addresses, &judged);
    site->is_partial |= judged.is_partial;
    note_taint(ledger, &account->unknown_address, judged.is_partial ? taint : 0);
    ledger->needs_group |= judged.is_shifted && taint_kind(taint) == TAINT_GROUP;
    if (judged.is_shifted && vector_base_alignment(event->addresses) < BANK_BYTES &&
        judged.severity > 1) {
        note_taint(ledger, &account->unknown_base, taint);
    }
    note_severity(ledger, account, position, &judged);
    if (judged.visit.active != 0 || judged.cost.verdict == BANK_SERIAL) {
        add_cost(ledger, account, &judged.visit, judged.cost);
    }
    if (!position->may_overrun && !judged.is_shifted &&
        !is_blind_guess(ledger->routines->launch->block)) {
        check_bounds(ledger->routines->launch, account->model.instruction, &judged.visit,
                     lanes.surely & judged.visit.active, site);
    }
}

void ledger_listen(void *context, const Position *position, const Event *event)
{
    Ledger *ledger = context;
    ledger->hit_limit |= event->taint == taint_of_limit();
    switch (event->kind) {
    case EVENT_ACCESS:
        judge_access(ledger, position, event);
        break;
    case EVENT_UNKNOWN_CODE: {
        SiteAccount *account = account_of(ledger, position, event->op);
        account->site.executions++;
        account->site.is_partial = true;
        note_taint(ledger, &account->unknown_address, event->taint);
        break;
    }
    case EVENT_ABANDONED:
        note_taint(ledger, &ledger->abandoned, event->taint);
        break;
    case EVENT_LOOP_START:
        trips_start_loop(&ledger->trips);
        break;
    case EVENT_TRIP_END:
        trips_end_trip(&ledger->trips);
        break;
    case EVENT_LOOP_END:
        trips_end_loop(&ledger->trips, event->taint != 0 ? (uint32_t)event->op->address + 1 : 0);
        break;
    case EVENT_BLOCK_READ:
        ledger->reads_assumed_block = true;
        break;
    case EVENT_BARRIER:
    case EVENT_OUT_OF_STEPS:
        break;
    }
}

static Reason find_reason(const Ledger *ledger, const SiteAccount *account)
{
    const Routines *routines = ledger->routines;
    const Site *site = &account->site;
    const bool is_modelled = account->model.instruction != NULL;
    if (site->verdict == SITE_UNREACHED) {
        return (Reason){REASON_NONE, ""};
    }
    if (account->model.kind == VIA_CALL && site->executions > 0) {
        const Taint taint = account->unknown_address;
        return taint == 0 ? (Reason){REASON_CALL, "the file lacks the code that it goes to"}
                          : reason_for(routines, "where it goes depends", taint);
    }
    if (account->unknown_address != 0 && (account->model.kind == VIA_FLAT || is_modelled)) {
        return reason_for(routines, "the address depends", account->unknown_address);
    }
    if (!is_modelled && site->executions > 0) {
        return (Reason){
            REASON_LAYOUT,
            arena_printf(routines->arena, "the bank model does not cover %s", site->mnemonic)};
    }
    if (is_modelled && site->verdict == SITE_UNKNOWN && site->evidence == EVIDENCE_NONE) {
        return (Reason){REASON_LAYOUT,
                        arena_printf(routines->arena,
                                     "no lane groups are known for %s on %s (give --banks FILE)",
                                     site->mnemonic, routines->launch->machine.target.name)};
    }
    const struct {
        const char *subject;
        Taint taint;
    } others[] = {
        {"whether it runs depends", ledger->abandoned},
        {"which lanes are on depends", account->unknown_lanes},
        {"a branch on the way depends", account->unknown_branch},
        {"which lanes share a word depends", account->unknown_base},
        {"the counts depend", ledger->reads_assumed_block ? taint_make(TAINT_BLOCK_SHAPE, 0) : 0}};
    ARRAY_EACH (other, others) {
        if (other->taint != 0) {
            return reason_for(routines, other->subject, other->taint);
        }
    }
    return site->is_partial ? reason_for(routines, "the address depends", 0)
                            : (Reason){REASON_NONE, ""};
}

static SiteVerdict find_verdict(const SiteAccount *account)
{
    const Site *site = &account->site;
    const Layout *layout = account->model.layout;
    if (account->severity > 1) {
        return account->severity == MISALIGNED_SEVERITY ? SITE_MISALIGNED : SITE_CONFLICT;
    }
    if (site->executions == 0) {
        return site->is_partial ? SITE_UNKNOWN : SITE_UNREACHED;
    }
    if (layout->evidence == EVIDENCE_NONE) {
        return SITE_UNKNOWN;
    }
    if (layout->group_count == 0) {
        return SITE_SERIAL;
    }
    return site->is_partial ? SITE_UNKNOWN : SITE_CLEAN;
}

static Site close_account(const Ledger *ledger, SiteAccount *account)
{
    Site *site = &account->site;
    /* A path that was abandoned might have come here with any address. */
    site->is_partial |= ledger->abandoned != 0;
    site->evidence = account->model.layout->evidence;
    site->verdict = find_verdict(account);
    const uint32_t sure = MAX(account->sure_in_some, account->sure_in_round);
    site->is_uncertain = account->severity > MAX(MAX(sure, account->sure_in_all), 1);
    site->is_exact = !site->is_partial && account->unknown_lanes == 0 &&
                     account->unknown_branch == 0 && account->unknown_base == 0 &&
                     !(ledger->reads_assumed_block && site->executions > 0);
    site->reason = find_reason(ledger, account);
    return *site;
}

/* Most flat accesses never reach the LDS, and most jumps are followed. */
static bool is_listed(const Ledger *ledger, const SiteAccount *account)
{
    const AccessPath kind = account->model.kind;
    return account->site.executions > 0 || (kind != VIA_FLAT && kind != VIA_CALL) ||
           ledger->abandoned == taint_of_limit() ||
           (kind == VIA_FLAT && taint_kind(ledger->abandoned) == TAINT_LOADED);
}

static int by_address(const void *left, const void *right)
{
    return ORDER(((const Site *)left)->address, ((const Site *)right)->address);
}

Sites ledger_close(Ledger *ledger)
{
    open_accounts(ledger);
    Sites sites = {0};
    LIST_EACH (account, &ledger->accounts) {
        if (is_listed(ledger, *account)) {
            LIST_PUSH(ledger->routines->arena, &sites, close_account(ledger, *account));
        }
    }
    LIST_SORT(&sites, by_address);
    return sites;
}
