/* An account for each instruction that may use the LDS. A visit is judged on the lanes that may be
 * on and whose addresses are known. The account also keeps why anything was not known, and that is
 * put into words when the ledger is closed. */
#include "scan/ledger.h"

#include "banks/cost.h"
#include "base/limits.h"
#include "base/text.h"
#include "scan/uses.h"

#include <inttypes.h>
#include <string.h>

typedef enum {
    SITE_DS,
    SITE_FLAT,   /* listed if it reached the LDS, or may have; judged as the like DS instruction */
    SITE_DIRECT, /* a load from memory straight into the LDS; judged as the like DS write */
    SITE_CALL    /* a call that could not be followed, which stands for all that the callee does */
} SiteKind;

struct SiteAccount {
    Site site;
    SiteKind kind;
    Traffic traffic;          /* its instruction is NULL if no DS operation describes it */
    Map visit_places;         /* indexes in the traffic's visits, by the hash of a visit */
    const Instruction *plain; /* half of a two-address read */
    const Layout *plain_layout;
    BankVerdict fault;      /* the worst conflict or misalignment; BANK_CLEAN if there was none */
    BankVerdict sure_fault; /* likewise among the lanes that are surely on */
    Cause unknown_address;
    Cause unknown_lanes;
    Cause unknown_path;
};

static const Layout no_layout = {.evidence = EVIDENCE_NONE, .credit = ""};

static const Layout *find_layout(Ledger *ledger, const Instruction *instruction, SiteKind kind)
{
    LayoutCache *cache = ledger->layouts;
    const char *name = text_join(ledger->arena, kind == SITE_DS ? "" : "like", " ",
                                 operation_name(instruction->operation));
    Layout *layout = map_find(&cache->by_name, name);
    if (layout == NULL) {
        layout = MAP_ITEM(cache->arena, &cache->by_name, name, Layout);
        *layout = bank_file_find(cache->banks, &ledger->launch->machine, instruction);
        /* Nothing is published on the lane groups of flat and direct accesses. */
        if (kind != SITE_DS) {
            layout->evidence = MAX(layout->evidence, EVIDENCE_ASSUMED);
        }
    }
    return layout;
}

static const Instruction *plain_instruction(Arena *arena, AccessClass direction, uint32_t bytes)
{
    const Operation *operation = operation_plain(direction, ADDRESSING_ONE, bytes);
    if (operation == NULL) {
        return NULL;
    }
    return NEW_COPY(arena, Instruction, instruction_make(operation));
}

static const char *mnemonic_of(Arena *arena, const Op *op)
{
    return arena_copy(arena, op->text, strcspn(op->text, TEXT_BLANKS));
}

static SiteAccount *open_account(Ledger *ledger, const Op *op)
{
    Arena *arena = ledger->arena;
    SiteAccount *account = NEW(arena, SiteAccount, 1);
    LIST_PUSH(arena, &ledger->accounts, account);
    account->site = (Site){op->address, mnemonic_of(arena, op), .location = "", .inlined_at = "",
                           .is_priced = true};
    const Instruction *instruction = NULL;
    if (op->kind == OP_JUMP) {
        account->kind = SITE_CALL;
    } else if (op->kind == OP_MEMORY && op->memory.uses_lds) {
        account->kind = SITE_DIRECT;
        if (ledger->launch->machine.target.family->generation < 12) {
            const bool is_load = op->memory.direction == ACCESS_READ;
            instruction =
                plain_instruction(arena, is_load ? ACCESS_WRITE : ACCESS_READ, op->memory.bytes);
        }
    } else if (op->kind == OP_MEMORY) {
        account->kind = SITE_FLAT;
        instruction = plain_instruction(arena, op->memory.direction, op->memory.bytes);
    } else if (op->kind == OP_DS && op->ds.operation != NULL) {
        instruction = &op->ds;
        if (instruction->direction == ACCESS_READ && instruction_addresses(instruction) == 2) {
            account->plain = plain_instruction(arena, ACCESS_READ, instruction->bytes);
            account->plain_layout = find_layout(ledger, account->plain, SITE_DS);
        }
    }
    account->traffic.instruction = instruction;
    account->traffic.layout =
        instruction != NULL ? find_layout(ledger, instruction, account->kind) : &no_layout;
    return account;
}

/* Of the programs that were decoded since the last time. */
static void open_accounts(Ledger *ledger)
{
    while (ledger->by_op.count < ledger->programs->count) {
        const Program *program = ledger->programs->items[ledger->by_op.count];
        SiteAccount **accounts = NEW(ledger->arena, SiteAccount *, program->ops.count);
        LIST_PUSH(ledger->arena, &ledger->by_op, accounts);
        for (size_t index = 0; index < program->ops.count; index++) {
            const Op *op = &program->ops.items[index];
            if (op->kind == OP_JUMP || op_may_use_lds(op)) {
                accounts[index] = open_account(ledger, op);
            }
        }
    }
}

static SiteAccount *account_of(Ledger *ledger, const Position *position, const Op *op)
{
    open_accounts(ledger);
    const Program *program = ledger->programs->items[position->function];
    return ledger->by_op.items[position->function][op - program->ops.items];
}

static void keep_visit(Ledger *ledger, SiteAccount *account, const Visit *visit)
{
    char key[2 * sizeof(uint64_t) + 1];
    snprintf(key, sizeof key, "%" PRIx64, text_hash(visit, offsetof(Visit, count)));
    Visits *visits = &account->traffic.visits;
    const size_t *place = map_find(&account->visit_places, key);
    if (place != NULL) {
        visits->items[*place].count++;
    } else if (ledger->kept_visits++ < LIMIT_KEPT_VISITS) {
        *MAP_ITEM(ledger->arena, &account->visit_places, key, size_t) = visits->count;
        LIST_PUSH(ledger->arena, visits, *visit);
    } else {
        account->traffic.is_partial = true;
    }
}

static void check_bounds(const Ledger *ledger, const Instruction *instruction, const Visit *visit,
                         LaneSet lanes, Site *site)
{
    const uint32_t stated = ledger->launch->lds_bytes;
    const uint32_t end = stated > 0 ? stated : ledger->launch->machine.target.family->lds_bytes;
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

static void note_fault(Ledger *ledger, SiteAccount *account, const Visit *visit, BankCost cost,
                       LaneSet surely_on, uint32_t wave)
{
    Site *site = &account->site;
    const Traffic *traffic = &account->traffic;
    if (account->fault != BANK_MISALIGNED &&
        (cost.verdict == BANK_MISALIGNED || cost.ways > site->ways)) {
        if (site->worst == NULL) {
            site->worst = NEW(ledger->arena, WorstPart, 1);
        }
        worst_part_update(site->worst, traffic->instruction, traffic->layout, visit);
        site->worst_wave = wave;
    }
    const BankVerdict sure =
        surely_on == visit->active
            ? cost.verdict
            : bank_cost(traffic->layout, traffic->instruction, visit->addresses, surely_on).verdict;
    account->fault = MAX(account->fault, cost.verdict);
    account->sure_fault = MAX(account->sure_fault, sure);
}

static void add_price(Ledger *ledger, SiteAccount *account, const Visit *visit, BankCost cost)
{
    Site *site = &account->site;
    const Traffic *traffic = &account->traffic;
    const Figure busy =
        lds_cost(traffic->layout, traffic->instruction, cost, visit->addresses, visit->active).busy;
    const double cycles = figure_is_known(busy) ? busy.cycles : bank_cost_cycles(cost);
    site->lds_cycles += cycles;
    site->clean_cycles += MIN(cycles, lds_cycles_at(traffic->layout, cost.base_cycles));
    site->is_priced &= figure_is_known(busy);
    site->cost_evidence = MAX(site->cost_evidence, busy.evidence);
    site->per_trip[0].extra_cycles += cost.extra_cycles;
    site->per_trip[0].lds_cycles += cycles;
    if (account->kind == SITE_DS && visit->active != 0) {
        rival_add_visit(&site->rival, &ledger->layouts->rivals, ledger->layouts->banks,
                        &ledger->launch->machine, traffic->instruction, visit, busy);
    }
}

static void add_cost(SiteAccount *account, const Visit *visit, BankCost cost)
{
    Site *site = &account->site;
    site->ways = MAX(site->ways, cost.ways);
    site->base_cycles += cost.base_cycles;
    site->extra_cycles += cost.extra_cycles;
    if (account->plain == NULL) {
        return;
    }
    /* The second offset moves every lane alike, so both plain reads cost the same. */
    const BankCost plain =
        layout_equal(account->plain_layout, account->traffic.layout)
            ? (BankCost){.base_cycles = cost.base_cycles / 2, .extra_cycles = cost.extra_cycles / 2}
            : bank_cost(account->plain_layout, account->plain, visit->addresses, visit->active);
    site->plain_cycles += 2 * ((uint64_t)plain.base_cycles + plain.extra_cycles);
}

static Visit visit_of(const Vector *addresses, LaneSet lanes)
{
    Visit visit = {.active = lanes, .count = 1};
    EACH_LANE (lane, lanes) {
        visit.addresses[lane] = vector_lane(addresses, lane);
    }
    return visit;
}

static bool is_serial(const Layout *layout)
{
    return layout->group_count == 0 && layout->evidence != EVIDENCE_NONE;
}

static void judge_access(Ledger *ledger, const Position *position, const Event *event)
{
    const ActiveLanes lanes = event->lanes;
    const Vector *addresses = event->addresses;
    SiteAccount *account = account_of(ledger, position, event->op);
    if (account == NULL || lanes.maybe == 0) {
        return;
    }
    Site *site = &account->site;
    const Instruction *instruction = account->traffic.instruction;
    const Layout *layout = account->traffic.layout;
    site->executions++;
    account->unknown_path = cause_worse(account->unknown_path, position->branch);
    if (lanes.surely != lanes.maybe) {
        account->unknown_lanes = cause_worse(account->unknown_lanes, lanes.cause);
    }
    const LaneSet known = vector_known_lanes(addresses) & lanes.maybe;
    if (known != lanes.maybe) {
        site->is_partial = true;
        account->unknown_address = cause_worse(account->unknown_address, addresses->cause);
    }
    if (instruction == NULL || (known == 0 && !is_serial(layout))) {
        return;
    }
    const Visit visit = visit_of(addresses, known);
    BankCost cost = bank_cost(layout, instruction, visit.addresses, known);
    if (cost.verdict == BANK_SERIAL) {
        cost.base_cycles = lanes_count(lanes.maybe) * layout->cycles *
                           (uint32_t)instruction_addresses(instruction);
    }
    if (cost.verdict == BANK_CONFLICT || cost.verdict == BANK_MISALIGNED) {
        note_fault(ledger, account, &visit, cost, lanes.surely & known, position->wave);
    }
    add_cost(account, &visit, cost);
    add_price(ledger, account, &visit, cost);
    if (!position->may_overrun) {
        check_bounds(ledger, instruction, &visit, lanes.surely & known, site);
    }
    if (ledger->keeps_visits && known != 0) {
        keep_visit(ledger, account, &visit);
    }
}

void ledger_listen(void *context, const Position *position, const Event *event)
{
    Ledger *ledger = context;
    ledger->hit_limit |= event->cause == cause_of_limit();
    if (event->kind == EVENT_ACCESS) {
        judge_access(ledger, position, event);
    } else if (event->kind == EVENT_UNKNOWN_CODE) {
        SiteAccount *account = account_of(ledger, position, event->op);
        account->site.executions++;
        account->site.is_partial = true;
        account->unknown_address = cause_worse(account->unknown_address, event->cause);
    } else if (event->kind == EVENT_ABANDONED) {
        ledger->abandoned = cause_worse(ledger->abandoned, event->cause);
    }
}

static const char *mnemonic_at(const Ledger *ledger, uint64_t address)
{
    uint32_t function = 0;
    size_t index = 0;
    return programs_find(ledger->programs, address, &function, &index)
               ? mnemonic_of(ledger->arena, &ledger->programs->items[function]->ops.items[index])
               : "an instruction";
}

static Doubt name_cause(const Ledger *ledger, Cause cause)
{
    Arena *arena = ledger->arena;
    switch (cause_kind(cause)) {
    case CAUSE_LOADED:
        return (Doubt){DOUBT_LOADED, "loaded data"};
    case CAUSE_ARGUMENT:
        return (Doubt){DOUBT_ARGUMENT,
                       launch_argument_text(arena, ledger->launch, cause_detail(cause))};
    case CAUSE_BLOCK_SHAPE:
        return (Doubt){DOUBT_BLOCK_SHAPE, "the block's shape (give --block X,Y,Z)"};
    case CAUSE_LAUNCH:
        return (Doubt){DOUBT_LAUNCH, "a value that the runtime or the hardware chooses"};
    case CAUSE_OPCODE:
        return (Doubt){DOUBT_OPCODE, arena_printf(arena, "%s, which dsbench does not work out",
                                                  mnemonic_at(ledger, cause_detail(cause)))};
    case CAUSE_PATHS:
        return (Doubt){DOUBT_LIMIT, "more of the kernel than dsbench's limits let it run"};
    default:
        return (Doubt){DOUBT_UNSET, "a register or stack slot that was never set"};
    }
}

static Doubt explain(const Ledger *ledger, const char *subject, Cause cause)
{
    const Doubt doubt = name_cause(ledger, cause);
    return (Doubt){doubt.kind, arena_printf(ledger->arena, "%s on %s", subject, doubt.text)};
}

static Doubt find_reason(const Ledger *ledger, const SiteAccount *account)
{
    Arena *arena = ledger->arena;
    const Site *site = &account->site;
    const bool is_modelled = account->traffic.instruction != NULL;
    if (site->standing == STANDING_UNREACHED) {
        return (Doubt){DOUBT_NONE, ""};
    }
    if (account->kind == SITE_CALL) {
        const Cause cause = account->unknown_address;
        return cause == 0 ? (Doubt){DOUBT_CALL, "the file lacks the code that it goes to"}
                          : explain(ledger, "where it goes depends", cause);
    }
    if (account->unknown_address != 0 && (account->kind == SITE_FLAT || is_modelled)) {
        return explain(ledger, "the address depends", account->unknown_address);
    }
    if (!is_modelled) {
        return (Doubt){DOUBT_LAYOUT,
                       arena_printf(arena, "the bank model does not cover %s", site->mnemonic)};
    }
    if (site->standing == STANDING_UNKNOWN && site->evidence == EVIDENCE_NONE) {
        return (Doubt){DOUBT_LAYOUT,
                       arena_printf(arena,
                                    "no lane groups are known for %s on %s (give --banks FILE)",
                                    site->mnemonic, ledger->launch->machine.target.name)};
    }
    if (ledger->abandoned != 0) {
        return explain(ledger, "whether it runs depends", ledger->abandoned);
    }
    if (account->unknown_lanes != 0) {
        return explain(ledger, "which lanes are on depends", account->unknown_lanes);
    }
    if (account->unknown_path != 0) {
        return explain(ledger, "a branch on the way depends", account->unknown_path);
    }
    return site->is_exact ? (Doubt){DOUBT_NONE, ""} : explain(ledger, "the address depends", 0);
}

static Standing find_standing(const SiteAccount *account)
{
    const Site *site = &account->site;
    if (account->fault != BANK_CLEAN) {
        return account->fault == BANK_MISALIGNED ? STANDING_MISALIGNED : STANDING_CONFLICT;
    }
    if (site->executions == 0) {
        return site->is_partial ? STANDING_UNKNOWN : STANDING_UNREACHED;
    }
    if (is_serial(account->traffic.layout)) {
        return STANDING_SERIAL;
    }
    return site->is_partial || site->evidence == EVIDENCE_NONE ? STANDING_UNKNOWN : STANDING_CLEAN;
}

static void close_account(const Ledger *ledger, SiteAccount *account)
{
    Site *site = &account->site;
    /* A way that was abandoned might have come here with any address. */
    site->is_partial |= ledger->abandoned != 0;
    site->evidence = account->traffic.layout->evidence;
    site->standing = find_standing(account);
    site->is_uncertain = account->sure_fault != account->fault;
    site->is_exact = !site->is_partial && account->unknown_lanes == 0 && account->unknown_path == 0;
    site->reason = find_reason(ledger, account);
    account->traffic.is_partial |= site->is_partial || site->standing == STANDING_UNKNOWN;
}

static bool is_listed(const SiteAccount *account)
{
    return account->site.executions > 0 || account->kind == SITE_DS || account->kind == SITE_DIRECT;
}

static Remedies search_fixes(const Ledger *ledger)
{
    const KernelLaunch *launch = ledger->launch;
    const uint32_t *block = launch->block.size;
    Workload workload = {.machine = launch->machine,
                         .banks = ledger->layouts->banks,
                         .threads = block[0] * block[1] * block[2],
                         .lds_bytes = launch->lds_bytes};
    LIST_EACH (each, &ledger->accounts) {
        const SiteAccount *account = *each;
        if (!is_listed(account) || account->site.standing == STANDING_UNREACHED) {
            continue;
        }
        if (account->traffic.instruction != NULL && account->kind != SITE_DIRECT) {
            LIST_PUSH(ledger->arena, &workload.traffics, account->traffic);
        } else {
            workload.unjudged++;
        }
    }
    return fixes_search(ledger->arena, &workload);
}

static int by_address(const void *left, const void *right)
{
    return ORDER((*(SiteAccount *const *)left)->site.address,
                 (*(SiteAccount *const *)right)->site.address);
}

ScannedKernel ledger_close(Ledger *ledger)
{
    const KernelLaunch *launch = ledger->launch;
    ScannedKernel kernel = {.machine = launch->machine,
                            .block = launch->block,
                            .block_matters = launch->block.origin >= BLOCK_ASSUMED,
                            .lds_bytes = launch->lds_bytes,
                            .is_exact = ledger->abandoned == 0,
                            .hit_limit = ledger->hit_limit,
                            .is_self_contained =
                                program_is_self_contained(ledger->programs->items[0])};
    open_accounts(ledger);
    LIST_SORT(&ledger->accounts, by_address);
    LIST_EACH (account, &ledger->accounts) {
        if (is_listed(*account)) {
            close_account(ledger, *account);
            LIST_PUSH(ledger->arena, &kernel.sites, (*account)->site);
            kernel.is_exact &= (*account)->site.is_exact;
        }
    }
    if (ledger->keeps_visits) {
        kernel.remedies = search_fixes(ledger);
    }
    return kernel;
}
