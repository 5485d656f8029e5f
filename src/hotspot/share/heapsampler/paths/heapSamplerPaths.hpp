// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHS_HPP
#define SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHS_HPP

#include "heapsampler/paths/heapSamplerPathTree.hpp"
#include "heapsampler/paths/heapSamplerSubjects.hpp"
#include "heapsampler/utilities/heapSamplerFacts.hpp"
#include "heapsampler/utilities/heapSamplerStrings.hpp"
#include "oops/oopsHierarchy.hpp"

namespace heapsampler {

class Marks;

// What holds each of some objects: a path from a root, as text.
class Paths : public StackObj {
public:
  // Equal texts are the same pointer.
  struct Path {
    const char* text;    // null if none was wanted
    const char* objects; // how many the search met at each element of the path; null if the path was not found
  };

  // The objects that the caller asks about, by index.
  class Objects {
  public:
    virtual uint32_t count() const = 0;
    virtual bool needs_path(uint32_t index) const = 0;
    // Null if it is dead.
    virtual oop object(uint32_t index) const = 0;
  };

private:
  Memory _memory;
  Strings _texts;
  uint32_t _count;
  Path* _paths;

  const char* keep(const Buffer& text);
  uint32_t spell_out(const Subjects& subjects, const PathTree& tree, const Marks& marks);

public:
  Paths();
  ~Paths();

  // The pause began at `start_nanos`, and may last for `limit_nanos`. The facts say how complete the result is.
  // False if there is no memory even to say which paths are missing.
  bool search(const Objects& objects, jlong start_nanos, jlong limit_nanos, Facts& facts);

  Path of(uint32_t index) const { return _paths[index]; }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERPATHS_HPP
