// libgpumem for C++17. It needs none of CUDA's headers, and failures throw with the library's message.
//
// The parts that do need them are included by name: <gpumem/thrust.hpp> and <gpumem/cuda_mr.hpp>.
#ifndef GPUMEM_HPP
#define GPUMEM_HPP

#include "gpumem/buffer.hpp"
#include "gpumem/pinned.hpp"
#include "gpumem/scratch.hpp"
#include "gpumem/workspace.hpp"

#endif
