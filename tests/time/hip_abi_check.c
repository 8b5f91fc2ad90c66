/* Compiles only if dsbench's own declarations of HIP agree with the installed header. */
#include <hip/hip_runtime_api.h>

#include "time/device/hip_abi.h"

#include <stdlib.h>

#define SAME(ours, theirs) _Static_assert((int)(ours) == (int)(theirs), #theirs)
SAME(HIP_OK, hipSuccess);
SAME(HIP_INVALID_VALUE, hipErrorInvalidValue);
SAME(HIP_NO_DEVICE, hipErrorNoDevice);
SAME(HIP_INVALID_DEVICE, hipErrorInvalidDevice);
SAME(HIP_NO_BINARY_FOR_GPU, hipErrorNoBinaryForGpu);
SAME(HIP_INVALID_HANDLE, hipErrorInvalidHandle);
SAME(HIP_NOT_FOUND, hipErrorNotFound);
SAME(HIP_NOT_READY, hipErrorNotReady);
SAME(HIP_LAUNCH_FAILURE, hipErrorLaunchFailure);
SAME(HIP_UNKNOWN, hipErrorUnknown);
SAME(HIP_HOST_TO_DEVICE, hipMemcpyHostToDevice);
SAME(HIP_DEVICE_TO_HOST, hipMemcpyDeviceToHost);

/* Only the enumerations' names and the properties pointer may differ. */
#define HipCopyKind hipMemcpyKind
#define FUNCTION(name, ...)                                                                        \
    _Static_assert(                                                                                \
        __builtin_types_compatible_p(__typeof__(name), hipError_t(__VA_ARGS__)) ||                 \
            __builtin_types_compatible_p(__typeof__(name), hipError_t(hipDeviceProp_t *, int)),    \
        #name);
HIP_FUNCTIONS(FUNCTION)

int main(void)
{
    const HipPropertiesLayout layout =
        HIP_VERSION_MAJOR >= 6 ? HIP_LAYOUT_R0600 : HIP_LAYOUT_UNVERSIONED;
    const void *ours[] = {HIP_TAG_ARGUMENTS, HIP_TAG_ARGUMENTS_SIZE, HIP_TAG_END};
    const void *theirs[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, HIP_LAUNCH_PARAM_BUFFER_SIZE,
                            HIP_LAUNCH_PARAM_END};
    const int agrees = layout.size == sizeof(hipDeviceProp_t) &&
                       offsetof(hipDeviceProp_t, name) == 0 &&
                       layout.lds_per_group == offsetof(hipDeviceProp_t, sharedMemPerBlock) &&
                       layout.clock_khz == offsetof(hipDeviceProp_t, clockRate) &&
                       layout.multiprocessors == offsetof(hipDeviceProp_t, multiProcessorCount) &&
                       layout.target_id == offsetof(hipDeviceProp_t, gcnArchName) &&
                       ours[0] == theirs[0] && ours[1] == theirs[1] && ours[2] == theirs[2];
    return agrees ? EXIT_SUCCESS : EXIT_FAILURE;
}
