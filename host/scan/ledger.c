/* An account for each instruction that may use the LDS. A visit is judged on the lanes that may be
 * on and whose addresses are known. The account also keeps why anything was not known, and that is
 * put into words when the ledger is closed. */
#include "scan/ledger.h"

#include "base/limits.h"
#include "base/text.h"
#include "scan/uses.h"

#include <inttypes.h>
#include <string.h>

struct SiteAccount {
    Site site;
    const Op *op;
    const Instruction *plain; /* half of a two-address read */
    const Layout *plain_layout;
    WorstPart *worst;
    bool conflicts;
    bool is_misaligned;
    bool surely_conflicts;
    bool is_surely_misaligned;
    Cause unknown_address;
    Cause unknown_lanes;
    Cause unknown_path;
    Map visit_places; /* indexes in site.visits, by the hash of a visit */
};

static const Layout no_layout = {.evidence = EVIDENCE_NONE, .credit = ""};

/* Nothing is published on the lane groups of flat and direct accesses. */
static const Layout *find_layout(Ledger *ledger, const Instruction *instruction, SiteKind kind)
{
    const char *name = operation_name(instruction->operation);
    void **copy = map_slot(ledger->arena, &ledger->layouts,
                           kind == SITE_DS ? name : text_join(ledger->arena, "like", " ", name));
    if (*copy == NULL) {
        LayoutCache *cache = ledger->cache;
        Layout *found = MAP_ITEM(cache->arena, &cache->by_operation, name, Layout);
        if (found->credit == NULL) {
            *found = bank_file_find(cache->banks, &cache->machine, instruction);
            found->credit = found->credit != NULL ? found->credit : "";
        }
        Layout *layout = *copy = NEW(ledger->results, Layout, 1);
        *layout = *found;
        if (kind != SITE_DS && layout->evidence < EVIDENCE_ASSUMED) {
            layout->evidence = EVIDENCE_ASSUMED;
        }
    }
    return *copy;
}

static const Instruction *keep_instruction(Arena *arena, Instruction instruction)
{
    return memcpy(NEW(arena, Instruction, 1), &instruction, sizeof instruction);
}

static const Instruction *plain_instruction(Arena *arena, AccessClass direction, uint32_t bytes)
{
    const Operation *operation = operation_plain(direction, ADDRESSING_ONE, bytes);
    return operation != NULL ? keep_instruction(arena, instruction_make(operation)) : NULL;
}

static void describe(Ledger *ledger, SiteAccount *account)
{
    const Op *op = account->op;
    Site *site = &account->site;
    if (op->kind == OP_JUMP) {
        site->kind = SITE_CALL;
    } else if (op->kind == OP_MEMORY && op->memory.uses_lds) {
        site->kind = SITE_DIRECT;
        if (ledger->launch->machine.target.family->generation < 12) {
            const bool is_load = op->memory.direction == ACCESS_READ;
            site->instruction = plain_instruction(
                ledger->results, is_load ? ACCESS_WRITE : ACCESS_READ, op->memory.bytes);
        }
    } else if (op->kind == OP_MEMORY) {
        site->kind = SITE_FLAT;
        site->instruction =
            plain_instruction(ledger->results, op->memory.direction, op->memory.bytes);
    } else if (op->kind == OP_DS && op->ds.operation != NULL) {
        site->instruction = keep_instruction(ledger->results, op->ds);
    }
    if (site->instruction == NULL) {
        return;
    }
    site->layout = find_layout(ledger, site->instruction, site->kind);
    if (site->instruction->direction == ACCESS_READ &&
        instruction_addresses(site->instruction) == 2) {
        account->plain = plain_instruction(ledger->arena, ACCESS_READ, site->instruction->bytes);
        account->plain_layout = find_layout(ledger, account->plain, SITE_DS);
    }
}

SiteAccount **ledger_open(Ledger *ledger, const Program *program)
{
    LIST_PUSH(ledger->arena, &ledger->programs, program);
    SiteAccount **accounts = NEW(ledger->arena, SiteAccount *, program->ops.count);
    for (size_t index = 0; index < program->ops.count; index++) {
        const Op *op = &program->ops.items[index];
        if (op->kind == OP_JUMP || op_may_use_lds(op)) {
            SiteAccount *account = accounts[index] = NEW(ledger->arena, SiteAccount, 1);
            account->op = op;
            account->site = (Site){.address = op->address, .text = op->text, .layout = &no_layout};
            describe(ledger, account);
            LIST_PUSH(ledger->arena, &ledger->accounts, account);
        }
    }
    return accounts;
}

static void keep_visit(Ledger *ledger, SiteAccount *account, const Visit *visit)
{
    char key[2 * sizeof(uint64_t) + 1];
    snprintf(key, sizeof key, "%" PRIx64, text_hash(visit, offsetof(Visit, count)));
    Visits *visits = &account->site.visits;
    const size_t *place = map_find(&account->visit_places, key);
    if (place != NULL) {
        visits->items[*place].count++;
    } else if (ledger->kept_visits++ < LIMIT_KEPT_VISITS) {
        *MAP_ITEM(ledger->arena, &account->visit_places, key, size_t) = visits->count;
        LIST_PUSH(ledger->results, visits, *visit);
    } else {
        account->site.lacks_visits = true;
    }
}

static void check_bounds(const Ledger *ledger, Site *site, const Visit *visit, LaneSet lanes)
{
    const uint32_t stated = ledger->launch->lds_bytes;
    const uint32_t end = stated > 0 ? stated : ledger->launch->machine.target.family->lds_bytes;
    for (size_t slot = 0; slot < instruction_addresses(site->instruction); slot++) {
        for (LaneSet rest = lanes; rest != 0 && !site->is_outside; rest &= rest - 1) {
            const uint32_t address =
                bank_address(site->instruction, slot, visit->addresses, lanes_first(rest));
            if ((uint64_t)address + site->instruction->bytes > end) {
                site->is_outside = true;
                site->outside_address = address;
            }
        }
    }
}

static void note_fault(Ledger *ledger, SiteAccount *account, const Visit *visit, BankCost cost,
                       LaneSet surely_on)
{
    Site *site = &account->site;
    const bool is_misaligned = cost.verdict == BANK_MISALIGNED;
    if (!account->is_misaligned && (is_misaligned || cost.ways > site->ways)) {
        if (account->worst == NULL) {
            site->worst = account->worst = NEW(ledger->results, WorstPart, 1);
        }
        worst_part_update(account->worst, site->instruction, site->layout, visit);
        site->worst_wave = ledger->wave;
    }
    account->is_misaligned |= is_misaligned;
    account->conflicts |= !is_misaligned;
    const BankVerdict certain =
        surely_on == visit->active
            ? cost.verdict
            : bank_cost(site->layout, site->instruction, visit->addresses, surely_on).verdict;
    account->is_surely_misaligned |= certain == BANK_MISALIGNED;
    account->surely_conflicts |= certain == BANK_CONFLICT;
}

static void add_cost(SiteAccount *account, const Visit *visit, BankCost cost)
{
    Site *site = &account->site;
    site->ways = cost.ways > site->ways ? cost.ways : site->ways;
    site->base_cycles += cost.base_cycles;
    site->extra_cycles += cost.extra_cycles;
    if (account->plain == NULL) {
        return;
    }
    /* The second offset moves every lane alike, so both plain reads cost the same. */
    const BankCost plain =
        layout_equal(account->plain_layout, site->layout)
            ? (BankCost){.base_cycles = cost.base_cycles / 2, .extra_cycles = cost.extra_cycles / 2}
            : bank_cost(account->plain_layout, account->plain, visit->addresses, visit->active);
    site->plain_cycles += 2 * ((uint64_t)plain.base_cycles + plain.extra_cycles);
}

static Visit visit_of(const Vector *addresses, LaneSet lanes)
{
    Visit visit = {.active = lanes, .count = 1};
    for (; lanes != 0; lanes &= lanes - 1) {
        visit.addresses[lanes_first(lanes)] = vector_lane(addresses, lanes_first(lanes));
    }
    return visit;
}

static bool is_serial(const Layout *layout)
{
    return layout->group_count == 0 && layout->evidence != EVIDENCE_NONE;
}

void ledger_visit(Ledger *ledger, SiteAccount *account, const Arrival *arrival)
{
    const ActiveLanes lanes = arrival->lanes;
    Site *site = &account->site;
    if (lanes.maybe == 0) {
        return;
    }
    site->executions++;
    account->unknown_path = cause_worse(account->unknown_path, arrival->path);
    if (lanes.surely != lanes.maybe) {
        account->unknown_lanes = cause_worse(account->unknown_lanes, lanes.cause);
    }
    const LaneSet known = vector_known_lanes(arrival->addresses) & lanes.maybe;
    if (known != lanes.maybe) {
        site->is_partial = true;
        account->unknown_address = cause_worse(account->unknown_address, arrival->addresses->cause);
    }
    if (site->instruction == NULL || (known == 0 && !is_serial(site->layout))) {
        return;
    }
    const Visit visit = visit_of(arrival->addresses, known);
    BankCost cost = bank_cost(site->layout, site->instruction, visit.addresses, known);
    if (cost.verdict == BANK_SERIAL) {
        cost.base_cycles = lanes_count(lanes.maybe) * site->layout->cycles *
                           (uint32_t)instruction_addresses(site->instruction);
    }
    if (cost.verdict == BANK_CONFLICT || cost.verdict == BANK_MISALIGNED) {
        note_fault(ledger, account, &visit, cost, lanes.surely & known);
    }
    add_cost(account, &visit, cost);
    if (!arrival->may_overrun) {
        check_bounds(ledger, site, &visit, lanes.surely & known);
    }
    if (ledger->keeps_visits && known != 0) {
        keep_visit(ledger, account, &visit);
    }
}

void ledger_lose_track(SiteAccount *account, Cause cause)
{
    account->site.executions++;
    account->site.is_partial = true;
    account->unknown_address = cause_worse(account->unknown_address, cause);
}

static const char *mnemonic(Arena *arena, const char *text)
{
    return arena_copy(arena, text, strcspn(text, " "));
}

static const char *mnemonic_at(const Ledger *ledger, uint64_t address)
{
    LIST_EACH (program, &ledger->programs) {
        size_t index = 0;
        if (program_find(*program, address, &index)) {
            return mnemonic(ledger->arena, (*program)->ops.items[index].text);
        }
    }
    return "an instruction";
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
    return (Doubt){doubt.kind, arena_printf(ledger->results, "%s on %s", subject, doubt.text)};
}

static Doubt explain_layout(const Ledger *ledger, const Site *site)
{
    const char *name = mnemonic(ledger->arena, site->text);
    if (site->instruction == NULL) {
        return (Doubt){DOUBT_LAYOUT,
                       arena_printf(ledger->results, "the bank model does not cover %s", name)};
    }
    return (Doubt){DOUBT_LAYOUT,
                   arena_printf(ledger->results,
                                "no lane groups are known for %s on %s (give --banks FILE)", name,
                                ledger->launch->machine.target.name)};
}

static Doubt find_reason(const Ledger *ledger, const SiteAccount *account, Cause abandoned)
{
    const Site *site = &account->site;
    if (site->kind == SITE_CALL) {
        const Cause cause = account->unknown_address;
        return cause == 0 ? (Doubt){DOUBT_CALL, "the file lacks the code that it goes to"}
                          : explain(ledger, "where it goes depends", cause);
    }
    if (account->unknown_address != 0 && (site->kind == SITE_FLAT || site->instruction != NULL)) {
        return explain(ledger, "the address depends", account->unknown_address);
    }
    if (site->verdict == BANK_UNKNOWN && site->layout->evidence == EVIDENCE_NONE) {
        return explain_layout(ledger, site);
    }
    if (abandoned != 0) {
        return explain(ledger, "whether it runs depends", abandoned);
    }
    if (account->unknown_lanes != 0) {
        return explain(ledger, "which lanes are on depends", account->unknown_lanes);
    }
    if (account->unknown_path != 0) {
        return explain(ledger, "a branch on the way depends", account->unknown_path);
    }
    return site->is_exact ? (Doubt){DOUBT_NONE, ""} : explain(ledger, "the address depends", 0);
}

static BankVerdict find_verdict(const SiteAccount *account)
{
    const Site *site = &account->site;
    if (account->is_misaligned) {
        return BANK_MISALIGNED;
    }
    if (account->conflicts) {
        return BANK_CONFLICT;
    }
    if (is_serial(site->layout) && site->executions > 0) {
        return BANK_SERIAL;
    }
    return site->is_partial || site->layout->evidence == EVIDENCE_NONE ? BANK_UNKNOWN : BANK_CLEAN;
}

static int by_address(const void *left, const void *right)
{
    return ORDER(((const Site *)left)->address, ((const Site *)right)->address);
}

Sites ledger_close(Ledger *ledger, Cause abandoned)
{
    Sites sites = {0};
    LIST_EACH (each, &ledger->accounts) {
        SiteAccount *account = *each;
        Site *site = &account->site;
        const bool is_always_listed = site->kind == SITE_DS || site->kind == SITE_DIRECT;
        if (site->executions == 0 && !is_always_listed) {
            continue;
        }
        site->is_partial |= abandoned != 0;
        site->is_unreached = site->executions == 0 && abandoned == 0;
        site->verdict = find_verdict(account);
        site->is_uncertain = account->is_misaligned
                                 ? !account->is_surely_misaligned
                                 : account->conflicts && !account->surely_conflicts;
        site->is_exact =
            !site->is_partial && account->unknown_lanes == 0 && account->unknown_path == 0;
        site->reason =
            site->is_unreached ? (Doubt){DOUBT_NONE, ""} : find_reason(ledger, account, abandoned);
        LIST_PUSH(ledger->results, &sites, *site);
    }
    LIST_SORT(&sites, by_address);
    return sites;
}
