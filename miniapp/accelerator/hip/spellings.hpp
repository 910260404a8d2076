/// HIP under the names of CUDA's driver API, so that the sources in ../cuda make its module too.
#pragma once

#include <hip/hip_runtime_api.h>

#include <bit>
#include <cstddef>
#include <cstdint>

namespace mdperf::md::cuda {

// NOLINTBEGIN: these are CUDA's names.
using CUresult = hipError_t;
using CUdevice = hipDevice_t;
using CUstream = hipStream_t;
using CUevent = hipEvent_t;
using CUmodule = hipModule_t;
using CUfunction = hipFunction_t;
using CUgraph = hipGraph_t;
using CUgraphExec = hipGraphExec_t;
using CUdeviceptr = std::uintptr_t;

inline constexpr auto CUDA_SUCCESS = hipSuccess;
inline constexpr auto CUDA_ERROR_NOT_READY = hipErrorNotReady;
inline constexpr auto CUDA_ERROR_OUT_OF_MEMORY = hipErrorOutOfMemory;
inline constexpr auto CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED = hipErrorPeerAccessAlreadyEnabled;
inline constexpr auto CU_STREAM_CAPTURE_MODE_RELAXED = hipStreamCaptureModeRelaxed;
inline constexpr unsigned CU_STREAM_NON_BLOCKING = hipStreamNonBlocking;
inline constexpr unsigned CU_EVENT_DEFAULT = hipEventDefault;
inline constexpr unsigned CU_EVENT_DISABLE_TIMING = hipEventDisableTiming;
inline constexpr unsigned CU_EVENT_WAIT_DEFAULT = 0;
/// HIP's graphs have no priorities.
inline constexpr unsigned CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY = 0;

inline constexpr auto cuDeviceGet = hipDeviceGet;
inline constexpr auto cuDeviceCanAccessPeer = hipDeviceCanAccessPeer;
inline constexpr auto cuCtxGetStreamPriorityRange = hipDeviceGetStreamPriorityRange;
inline constexpr auto cuStreamCreateWithPriority = hipStreamCreateWithPriority;
inline constexpr auto cuStreamDestroy = hipStreamDestroy;
inline constexpr auto cuStreamSynchronize = hipStreamSynchronize;
inline constexpr auto cuStreamWaitEvent = hipStreamWaitEvent;
inline constexpr auto cuStreamBeginCapture = hipStreamBeginCapture;
inline constexpr auto cuStreamEndCapture = hipStreamEndCapture;
inline constexpr auto cuEventCreate = hipEventCreateWithFlags;
inline constexpr auto cuEventDestroy = hipEventDestroy;
inline constexpr auto cuEventRecord = hipEventRecord;
inline constexpr auto cuEventQuery = hipEventQuery;
inline constexpr auto cuEventSynchronize = hipEventSynchronize;
inline constexpr auto cuEventElapsedTime = hipEventElapsedTime;
inline constexpr auto cuModuleLoad = hipModuleLoad;
inline constexpr auto cuModuleUnload = hipModuleUnload;
inline constexpr auto cuModuleGetFunction = hipModuleGetFunction;
inline constexpr auto cuLaunchKernel = hipModuleLaunchKernel;
inline constexpr auto cuGraphInstantiateWithFlags = hipGraphInstantiateWithFlags;
inline constexpr auto cuGraphLaunch = hipGraphLaunch;
inline constexpr auto cuGraphDestroy = hipGraphDestroy;
inline constexpr auto cuGraphExecDestroy = hipGraphExecDestroy;
inline constexpr auto cuMemGetInfo = hipMemGetInfo;
inline constexpr auto cuMemFreeHost = hipHostFree;

inline CUresult cuGetErrorName(CUresult status, const char** name) {
  *name = hipGetErrorName(status);
  return hipSuccess;
}
inline CUresult cuGetErrorString(CUresult status, const char** meaning) {
  *meaning = hipGetErrorString(status);
  return hipSuccess;
}

/// HIP has deprecated its contexts: a thread has a current device, and that is all.
struct CUcontext {
  constexpr CUcontext(std::nullptr_t) {}
  bool operator==(const CUcontext&) const = default;
  int device = -1;
};
inline CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  context->device = device;
  return hipSuccess;
}
inline CUresult cuDevicePrimaryCtxRelease(CUdevice /*device*/) { return hipSuccess; }
inline CUresult cuCtxSetCurrent(CUcontext context) { return hipSetDevice(context.device); }
inline CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
  return hipDeviceEnablePeerAccess(peer.device, flags);
}

/// AMD's profilers have no capture range; they find the timed steps by the ROCTx range "recording".
inline CUresult cuProfilerStart() { return hipSuccess; }
inline CUresult cuProfilerStop() { return hipSuccess; }

// CUDA's device addresses are integers, and HIP's are pointers.
inline void* as_pointer(CUdeviceptr address) { return std::bit_cast<void*>(address); }

inline CUresult cuMemAlloc(CUdeviceptr* address, std::size_t bytes) {
  void* pointer = nullptr;
  const CUresult status = hipMalloc(&pointer, bytes);
  *address = std::bit_cast<CUdeviceptr>(pointer);
  return status;
}
inline CUresult cuMemFree(CUdeviceptr address) { return hipFree(as_pointer(address)); }
inline CUresult cuMemAllocHost(void** address, std::size_t bytes) {
  return hipHostMalloc(address, bytes, hipHostMallocDefault);
}
inline CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, std::size_t bytes,
                                  CUstream stream) {
  return hipMemcpyAsync(as_pointer(to), from, bytes, hipMemcpyHostToDevice, stream);
}
inline CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, std::size_t bytes, CUstream stream) {
  return hipMemcpyAsync(to, as_pointer(from), bytes, hipMemcpyDeviceToHost, stream);
}
inline CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, std::size_t bytes,
                              CUstream stream) {
  return hipMemcpyAsync(as_pointer(to), as_pointer(from), bytes, hipMemcpyDeviceToDevice, stream);
}
inline CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, std::size_t bytes,
                                CUstream stream) {
  return hipMemsetAsync(as_pointer(to), value, bytes, stream);
}
// NOLINTEND

}  // namespace mdperf::md::cuda
