// Transposes a matrix through a tile in the LDS, in blocks of 32 x 8 threads. A row of the tile is
// as wide as the banks are, so every element of a column lies in the same bank.
//
// It needs no HIP headers. Add -DPAD=1 to see the conflict go.
//   clang -x hip -nogpuinc -nogpulib --cuda-device-only --offload-arch=gfx942 -O3 \
//       -gline-tables-only examples/transpose.hip -o transpose.co
//   dsbench scan transpose.co --block 32,8

#ifdef __CLANG_HIP_RUNTIME_WRAPPER_INCLUDED__
#include <hip/hip_runtime.h> // for the host's side, which hipcc compiles too
#endif

#ifndef PAD
#define PAD 0
#endif

constexpr unsigned TILE = 32, ROWS_AT_ONCE = 8;

__attribute__((global)) void transpose(float *out, const float *in, unsigned size)
{
    __attribute__((shared)) float tile[TILE][TILE + PAD];
    const unsigned x = __builtin_amdgcn_workitem_id_x();
    const unsigned y = __builtin_amdgcn_workitem_id_y();
    const unsigned left = __builtin_amdgcn_workgroup_id_x() * TILE;
    const unsigned top = __builtin_amdgcn_workgroup_id_y() * TILE;

    for (unsigned row = 0; row < TILE; row += ROWS_AT_ONCE) {
        tile[y + row][x] = in[(top + y + row) * size + left + x];
    }
    // What __syncthreads() does.
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
    for (unsigned row = 0; row < TILE; row += ROWS_AT_ONCE) {
        out[(left + y + row) * size + top + x] = tile[x][y + row];
    }
}
