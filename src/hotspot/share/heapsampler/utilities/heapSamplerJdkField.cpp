// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/utilities/heapSamplerJdkField.hpp"
#include "oops/access.inline.hpp"
#include "oops/fieldStreams.inline.hpp"
#include "oops/instanceKlass.inline.hpp"
#include "oops/oop.inline.hpp"

namespace heapsampler {

int JdkField::offset_in(const InstanceKlass* declarer) {
  if (Atomic::load(&_offset) == 0) {
    for (JavaFieldStream field(declarer); !field.done(); field.next()) {
      if (field.name()->equals(_name) && field.signature()->char_at(0) == _type) {
        Atomic::store(&_offset, field.offset());
      }
    }
  }
  return Atomic::load(&_offset);
}

oop JdkField::read(oop object, const InstanceKlass* declarer) {
  assert(_type == JVM_SIGNATURE_CLASS, "not a reference");
  const int offset = object == nullptr ? 0 : offset_in(declarer);
  return offset == 0 ? (oop)nullptr : (oop)HeapAccess<AS_NO_KEEPALIVE>::oop_load_at(object, offset);
}

oop JdkField::read(oop object) {
  return object == nullptr ? object : read(object, InstanceKlass::cast(object->klass()));
}

jlong JdkField::read_long(oop object) {
  assert(_type == JVM_SIGNATURE_LONG, "not a long");
  const int offset = object == nullptr ? 0 : offset_in(InstanceKlass::cast(object->klass()));
  return offset == 0 ? 0 : object->long_field(offset);
}

} // namespace heapsampler
