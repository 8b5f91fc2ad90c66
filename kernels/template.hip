// The one kernel. host/time/kernel/source.c puts DSBENCH_GENERATION, DSBENCH_WAVE_SIZE and launch.h
// in front of this file, and one DSBENCH_KERNEL per sequence after it.
// Builtins only: with no HIP header or device library, any clang that knows the target builds it.

#define DEVICE static __attribute__((device, always_inline)) inline
#define GLOBAL __attribute__((address_space(1)))

using Word = __UINT32_TYPE__;
using Wide = __UINT64_TYPE__;
using Quad = Word __attribute__((ext_vector_type(4)));

// Operands of s_getreg and s_sendmsg_rtn, from the ISA manuals.
enum { HW_ID = 4, XCC_ID = 20, HW_ID1 = 23, WHOLE_REGISTER = 31 << 11 };
enum { MESSAGE_GET_REALTIME = 0x83, MESSAGE_GET_SE_HW_ID = 0x87 };

// The only LDS variable, so it starts at address 0 and the host's addresses point into it.
extern __attribute__((shared)) Word lds[];

#if DSBENCH_GENERATION >= 12
#define DS_WAIT "s_wait_dscnt 0\n"
// RDNA4 manual, 5.7: reading back an SGPR that the SALU wrote may need this, and the compiler
// cannot add it inside an asm block.
#define COUNTER_GUARD "s_wait_alu 0xfffe\n"
#else
#define DS_WAIT "s_waitcnt lgkmcnt(0)\n"
#define COUNTER_GUARD ""
#endif

#if DSBENCH_GENERATION == 10
// LLVM's lds-branch-vmem-war-hazard: gfx101x needs this where a branch lies between LDS and
// vector memory instructions. The compiler sees neither the loop's branch nor its DS instructions.
// The second wait is for its vmem-to-scalar-write-hazard, since EXEC is written next.
#define MEMORY_GUARD "s_waitcnt_vscnt null, 0\ns_waitcnt_depctr 0xffe3\n"
#else
#define MEMORY_GUARD ""
#endif

#if DSBENCH_WAVE_SIZE == 32
using LaneMask = Word;
#define SET_EXEC "s_mov_b32 exec_lo, "
#else
using LaneMask = Wide;
#define SET_EXEC "s_mov_b64 exec, "
#endif

template <typename T> DEVICE GLOBAL T *global_at(Wide base, Word byte_offset)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the host hands addresses over as integers
    return reinterpret_cast<GLOBAL T *>(reinterpret_cast<GLOBAL char *>(base) + byte_offset);
}

DEVICE Word &lds_at(Word byte_offset)
{
    return *reinterpret_cast<Word *>(reinterpret_cast<char *>(lds) + byte_offset);
}

// Hides a value's history, so that the code after the loop works it out afresh with 32-bit
// offsets and carries no 64-bit addresses or lane masks across the loop.
#define FORGET(constraint, value) asm volatile("" : constraint(value))

DEVICE void group_barrier()
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// No window lasts 2^32 cycles, so the low word is enough. On gfx11 only 20 bits of it count.
DEVICE Word read_cycles()
{
#if DSBENCH_GENERATION >= 11
    return static_cast<Word>(__builtin_readcyclecounter());
#else
    return static_cast<Word>(__builtin_amdgcn_s_memtime()); // the other has 20 bits on gfx103x
#endif
}

// It ticks at a fixed rate, which the host need not know.
DEVICE Word read_real_time()
{
#if DSBENCH_GENERATION >= 12
    return static_cast<Word>(__builtin_amdgcn_s_sendmsg_rtnl(MESSAGE_GET_REALTIME));
#elif DSBENCH_GENERATION == 11
    Wide ticks;                                             // clang 15 has no builtin for it
    asm volatile("s_sendmsg_rtn_b64 %0, sendmsg(MSG_RTN_GET_REALTIME)\n" DS_WAIT : "=s"(ticks));
    return static_cast<Word>(ticks);
#else
    return static_cast<Word>(__builtin_amdgcn_s_memrealtime());
#endif
}

DEVICE Word read_hardware_id()
{
    return __builtin_amdgcn_s_getreg(WHOLE_REGISTER | (DSBENCH_GENERATION == 9 ? HW_ID : HW_ID1));
}

DEVICE Word read_engine_id()
{
#if DSBENCH_GENERATION >= 12
    return __builtin_amdgcn_s_sendmsg_rtn(MESSAGE_GET_SE_HW_ID);
#elif defined(__gfx942__) || defined(__gfx950__)
    return __builtin_amdgcn_s_getreg(WHOLE_REGISTER | XCC_ID);
#else
    return 0;
#endif
}

// Lanes past the end of the image repeat its last word, so that no lane needs a branch.
template <typename Copy> DEVICE void each_word(const LaunchArguments &launch, Word lane, Copy copy)
{
    const Word last = launch.image_bytes - 4;
    Word done = 0;
#pragma nounroll
    do {
        const Word at = done + lane * 4;
        copy(at < last ? at : last);
        done += launch.group_bytes;
    } while (done < launch.image_bytes);
}

template <int QUADS, typename Loop> DEVICE void run_loop(const LaunchArguments &launch, Loop loop)
{
    // Older waves issue first, so another group's loop could keep this one from ever starting.
    asm volatile("s_setprio 3" : : : "memory");
    Word lane = __builtin_amdgcn_workitem_id_x();
    const Word address = *global_at<Word>(launch.addresses, lane * 4);
    Quad data[QUADS];
#pragma unroll
    for (int quad = 0; quad < QUADS; ++quad) {
        data[quad] = global_at<Quad>(launch.registers, lane * 4 * LAUNCH_WORDS_PER_LANE)[quad];
    }
    each_word(launch, lane, [&](Word at) { lds_at(at) = *global_at<Word>(launch.image, at); });

    // Only the first wave keeps time, since reads of the real-time counter delay one another.
    const bool keeps_time = __builtin_amdgcn_readfirstlane(static_cast<int>(lane)) == 0;
    Word opened = 0;
    Word start = 0;
    group_barrier();
    if (keeps_time) {
        opened = read_real_time();
        start = read_cycles();
    }
    // Waves begin and end the loop at different times; between barriers the count covers them all.
    group_barrier();
    asm volatile("s_setprio 0" : : : "memory");
    loop(data, address, launch.iterations, static_cast<LaneMask>(launch.lane_mask));
    group_barrier();
    if (keeps_time) {
        const Word cycles = read_cycles() - start;
        const Word closed = read_real_time();
        GLOBAL GroupRecord *record = global_at<GroupRecord>(
            launch.records, __builtin_amdgcn_workgroup_id_x() * sizeof(GroupRecord));
        record->cycles = cycles;
        record->opened = opened;
        record->closed = closed;
        record->hardware_id = read_hardware_id();
        record->engine_id = read_engine_id();
    }

    if (launch.saves == 0) {
        return;
    }
    FORGET("+v", lane);
#pragma unroll
    for (int quad = 0; quad < QUADS; ++quad) {
        global_at<Quad>(launch.registers, lane * 4 * LAUNCH_WORDS_PER_LANE)[quad] = data[quad];
    }
    each_word(launch, lane, [&](Word at) { *global_at<Word>(launch.image, at) = lds_at(at); });
}

// The variable arguments pin data[] to the registers that `sequence` names. They are early
// clobbers, or the address could share one. addtid adds M0 to its address, so that is 0.
// s_sub_u32 sets SCC when it borrows, which ends the loop without a compare. Every wave is full,
// so EXEC is all ones before and after.
// clang-format off
#define DSBENCH_KERNEL(name, quads, repeats, sequence, ...)                                        \
    extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, LAUNCH_MAX_GROUP_SIZE)))     \
    void name(const LaunchArguments launch)                                                        \
    {                                                                                              \
        run_loop<quads>(launch, [](Quad *data, Word address, Word remaining, LaneMask lanes) {     \
            asm volatile(MEMORY_GUARD                                                              \
                         COUNTER_GUARD                                                             \
                         SET_EXEC "%[lanes]\n"                                                     \
                         "s_sub_u32 %[remaining], %[remaining], 1\n"                               \
                         "s_cbranch_scc1 .Ldone%=\n"                                               \
                         ".Ltimed%=:\n"                                                            \
                         ".rept " #repeats "\n" sequence ".endr\n"                                 \
                         DS_WAIT                                                                   \
                         COUNTER_GUARD                                                             \
                         "s_sub_u32 %[remaining], %[remaining], 1\n"                               \
                         "s_cbranch_scc0 .Ltimed%=\n"                                              \
                         ".Ldone%=:\n"                                                             \
                         MEMORY_GUARD                                                              \
                         SET_EXEC "-1\n"                                                           \
                         COUNTER_GUARD                                                             \
                         : [remaining] "+&s"(remaining), __VA_ARGS__                               \
                         : [address] "v"(address), [lanes] "s"(lanes), "{m0}"(0)                   \
                         : "scc", "memory");                                                       \
        });                                                                                        \
    }
// clang-format on
