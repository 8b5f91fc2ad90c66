// The one kernel. host/kernel/source.c puts DSBENCH_GENERATION, DSBENCH_HAS_COUNTER and launch.h
// in front of this file, and one DSBENCH_KERNEL per sequence after it.
// Builtins only: with no HIP header or device library, any clang that knows the target builds it.

#define DEVICE static __attribute__((device, always_inline)) inline
#define GLOBAL __attribute__((address_space(1)))

using Word = __UINT32_TYPE__;
using Wide = __UINT64_TYPE__;
using Quad = Word __attribute__((ext_vector_type(4)));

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
#define MEMORY_GUARD "s_waitcnt_vscnt null, 0\n"
#else
#define MEMORY_GUARD ""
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

DEVICE Wide read_cycles()
{
#if !DSBENCH_HAS_COUNTER
    return 0;
#elif DSBENCH_GENERATION >= 12
    return __builtin_readcyclecounter(); // SHADER_CYCLES_HI, _LO, and _HI again
#else
    return __builtin_amdgcn_s_memtime(); // readcyclecounter has only 20 bits on gfx103x
#endif
}

template <int QUADS, typename Loop> DEVICE void run_loop(const LaunchArguments &launch, Loop loop)
{
#if DSBENCH_GENERATION == 9
    // The gfx9 manuals clamp LDS addresses to M0, which LLVM sets only before gfx9.
    asm volatile("" : : "{m0}"(-1) : "memory");
#endif
    const Word lane = __builtin_amdgcn_workitem_id_x();
    const Word address = *global_at<Word>(launch.addresses, lane * 4);
    Word saved_at = lane * 4 * LAUNCH_WORDS_PER_LANE;
    Word image_bytes = launch.image_bytes;
    Quad data[QUADS];
#pragma unroll
    for (int quad = 0; quad < QUADS; ++quad) {
        data[quad] = global_at<Quad>(launch.registers, saved_at)[quad];
    }
#pragma nounroll
    for (Word done = 0; done != image_bytes; done += launch.group_bytes) {
        lds_at(done + lane * 4) = *global_at<Word>(launch.image, done + lane * 4);
    }

    // Waves finish the loop at different times; between barriers the count covers them all.
    group_barrier();
    const Wide start = read_cycles();
    loop(data, address, launch.iterations - 1);
    group_barrier();
    *global_at<Wide>(launch.cycles, __builtin_amdgcn_workgroup_id_x() * 8) = read_cycles() - start;

    FORGET("+s", image_bytes);
    if (image_bytes == 0) {
        return;
    }
    FORGET("+v", saved_at);
#pragma unroll
    for (int quad = 0; quad < QUADS; ++quad) {
        global_at<Quad>(launch.registers, saved_at)[quad] = data[quad];
    }
#pragma nounroll
    for (Word done = 0; done != image_bytes; done += launch.group_bytes) {
        *global_at<Word>(launch.image, done + lane * 4) = lds_at(done + lane * 4);
    }
}

// The variable arguments pin data[] to the registers that `sequence` names. They are early
// clobbers, or the address could share one. M0 is an input so that it is still -1 here.
// s_sub_u32 sets SCC when it borrows, which ends the loop without a compare.
// clang-format off
#define DSBENCH_KERNEL(name, quads, repeats, sequence, ...)                                        \
    extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, LAUNCH_MAX_GROUP_SIZE)))     \
    void name(const LaunchArguments launch)                                                        \
    {                                                                                              \
        run_loop<quads>(launch, [](Quad *data, Word address, Word remaining) {                     \
            asm volatile(MEMORY_GUARD                                                              \
                         ".Ltimed%=:\n"                                                            \
                         ".rept " #repeats "\n" sequence ".endr\n"                                 \
                         DS_WAIT                                                                   \
                         COUNTER_GUARD                                                             \
                         "s_sub_u32 %[remaining], %[remaining], 1\n"                               \
                         "s_cbranch_scc0 .Ltimed%=\n"                                              \
                         MEMORY_GUARD                                                              \
                         COUNTER_GUARD                                                             \
                         : [remaining] "+&s"(remaining), __VA_ARGS__                               \
                         : [address] "v"(address), "{m0}"(-1)                                      \
                         : "scc", "memory");                                                       \
        });                                                                                        \
    }
// clang-format on
