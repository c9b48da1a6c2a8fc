#pragma once

// All that the kernels take from CUDA. The tests have a file of this name that runs them on the CPU.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cuda_runtime.h>

/// sums (16 by 8) += left (16 by 8) * right (8 by 8), on tensor cores. Lane 4r + c has columns 2c and 2c + 1 of rows r
/// and r + 8 of the sums and of the left, and rows 2c and 2c + 1 of column r of the right.
__device__ inline void multiply_add(__half2 upper, __half2 lower, __half2 right, float (&sums)[4]) {
#if __CUDA_ARCH__ >= 750
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(reinterpret_cast<unsigned&>(upper)), "r"(reinterpret_cast<unsigned&>(lower)),
        "r"(reinterpret_cast<unsigned&>(right)));
#else
  __trap();  // older cards use libtorch's attention
#endif
}
