#pragma once

// All that the kernels take from CUDA. The tests have a file of this name that runs them on the CPU.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cuda_runtime.h>
#include <mma.h>
