// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERORIGINS_HPP
#define SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERORIGINS_HPP

#include "heapsampler/utilities/heapSamplerFacts.hpp"
#include "heapsampler/utilities/heapSamplerStrings.hpp"
#include "memory/allStatic.hpp"
#include "runtime/atomic.hpp"
#include "utilities/globalDefinitions.hpp"

class InstanceKlass;

namespace heapsampler {

// Two clues to which code is the user's own: the main class, and which classes were not loaded from a jar.
// They are read from the fields of JDK objects, since no Java code may run during a sample.
class Origins : AllStatic {
  static const char* volatile _main_class;

  // The signature of the class that the java launcher ran; null until it has been found.
  static const char* main_class() { return Atomic::load_acquire(&_main_class); }

public:
  // True for a folder on the class path, BOOT-INF/classes, WEB-INF/classes and a source file.
  static bool is_from_folder(const InstanceKlass* klass);
  // Does nothing once it has succeeded.
  static void look_for_main_class();

  // The clues for one profile.
  class Clues {
    Strings _folder_packages;

  public:
    explicit Clues(Memory& memory) : _folder_packages(memory) {}

    // Takes the name as people read it.
    void add_folder_class(const char* name);
    void describe(Facts& facts) const;
  };
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERORIGINS_HPP
