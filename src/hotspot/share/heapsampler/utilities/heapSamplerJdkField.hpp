// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERJDKFIELD_HPP
#define SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERJDKFIELD_HPP

#include "oops/oopsHierarchy.hpp"

class InstanceKlass;

namespace heapsampler {

// A field of one of the JDK's classes, for code that may not call Java. Finding it is slow, so that is done once.
// The reads give null or 0 if the object is null, or the class has no such field.
class JdkField {
  const char* const _name;
  const char _type; // the first character of its signature
  volatile int _offset; // 0 until it is found

  int offset_in(const InstanceKlass* declarer);

public:
  constexpr JdkField(const char* name, char type) : _name(name), _type(type), _offset(0) {}

  // For a static field, `object` is the class's mirror. The result is not kept alive.
  oop read(oop object, const InstanceKlass* declarer);

  // For a field that the object's own class declares.
  oop read(oop object);
  jlong read_long(oop object);
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_UTILITIES_HEAPSAMPLERJDKFIELD_HPP
