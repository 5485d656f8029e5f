// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PPROF_HEAPSAMPLERPROFILESTRINGS_HPP
#define SHARE_HEAPSAMPLER_PPROF_HEAPSAMPLERPROFILESTRINGS_HPP

#include "heapsampler/utilities/heapSamplerBuffer.hpp"
#include "heapsampler/utilities/heapSamplerStrings.hpp"

namespace heapsampler {

// The string table of a profile that is being written. A lack of memory gives the id 0, and is noticed at the end.
class ProfileStrings : public StackObj {
  Strings _strings;
  Buffer _draft;

public:
  explicit ProfileStrings(Memory& memory) : _strings(memory) {
    id(""); // must be the first
  }

  uint32_t id(const char* utf8) {
    const uint32_t id = _strings.intern(utf8);
    return id == Index::none ? 0 : id;
  }

  // A text that has to be put together is written to draft(). take_draft() gives its id, and clears it.
  Buffer& draft() { return _draft; }
  uint32_t take_draft() {
    const uint32_t taken = id(_draft.text());
    _draft.clear();
    return taken;
  }

  uint32_t count() const { return _strings.count(); }
  const char* operator[](uint32_t id) const { return _strings[id]; }
  bool has_failed() const { return _draft.has_failed(); }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PPROF_HEAPSAMPLERPROFILESTRINGS_HPP
