// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/native/heapSamplerFunctions.hpp"

namespace heapsampler {

// None has more than three arguments, and each of those is an integer or a pointer.
const Functions::Function Functions::all[] = {
  {"malloc", Shape::size_first},
  {"valloc", Shape::size_first},
  {"pvalloc", Shape::size_first},
  {"memalign", Shape::size_second},
  {"aligned_alloc", Shape::size_second},
  {"calloc", Shape::calloc},
  {"realloc", Shape::realloc},
  {"posix_memalign", Shape::posix_memalign},
  {"free", Shape::free},
  {"free_sized", Shape::free},
  {"free_aligned_sized", Shape::free},
  {"dallocx", Shape::free},
  {"sdallocx", Shape::free},
  {"strdup", Shape::wrapper},
  {"__strdup", Shape::wrapper},
  {"strndup", Shape::wrapper},
  {"__strndup", Shape::wrapper},
  {"wcsdup", Shape::wrapper},
  {"reallocarray", Shape::wrapper},
  {"dlsym", Shape::dlsym},
  {"_Znwm", Shape::operator_new},
  {"_ZnwmRKSt9nothrow_t", Shape::operator_new},
  {"_ZnwmSt11align_val_t", Shape::operator_new},
  {"_ZnwmSt11align_val_tRKSt9nothrow_t", Shape::operator_new},
  {"_Znam", Shape::operator_new},
  {"_ZnamRKSt9nothrow_t", Shape::operator_new},
  {"_ZnamSt11align_val_t", Shape::operator_new},
  {"_ZnamSt11align_val_tRKSt9nothrow_t", Shape::operator_new},
  {"_ZdlPv", Shape::operator_delete},
  {"_ZdlPvm", Shape::operator_delete},
  {"_ZdlPvRKSt9nothrow_t", Shape::operator_delete},
  {"_ZdlPvSt11align_val_t", Shape::operator_delete},
  {"_ZdlPvmSt11align_val_t", Shape::operator_delete},
  {"_ZdlPvSt11align_val_tRKSt9nothrow_t", Shape::operator_delete},
  {"_ZdaPv", Shape::operator_delete},
  {"_ZdaPvm", Shape::operator_delete},
  {"_ZdaPvRKSt9nothrow_t", Shape::operator_delete},
  {"_ZdaPvSt11align_val_t", Shape::operator_delete},
  {"_ZdaPvmSt11align_val_t", Shape::operator_delete},
  {"_ZdaPvSt11align_val_tRKSt9nothrow_t", Shape::operator_delete},
};

// It is asked about every symbol of every library.
uint Functions::index_of(const char* name) {
  uint index = 0;
  const auto is_it = [=](const char* known) { return known[0] == name[0] && known[1] == name[1] && known[2] == name[2] && strcmp(known, name) == 0; };
  while (index < count && !is_it(all[index].name)) {
    index++;
  }
  return index;
}

} // namespace heapsampler
