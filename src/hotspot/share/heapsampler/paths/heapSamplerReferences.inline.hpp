// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERREFERENCES_INLINE_HPP
#define SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERREFERENCES_INLINE_HPP

#include "classfile/classLoaderData.inline.hpp"
#include "classfile/javaClasses.inline.hpp"
#include "gc/shared/gc_globals.hpp"
#include "heapsampler/paths/heapSamplerLevel.hpp"
#include "memory/iterator.hpp"
#include "oops/access.inline.hpp"
#include "oops/instanceMirrorKlass.hpp"
#include "oops/objArrayOop.inline.hpp"
#include "oops/oop.inline.hpp"

namespace heapsampler {

// Calls f(address) for each place that holds a reference.
template <typename F>
class SlotClosure : public BasicOopIterateClosure {
  F _f;

public:
  explicit SlotClosure(F f) : _f(f) {}
  void do_oop(oop* place) override { _f(place); }
  void do_oop(narrowOop* place) override { _f(place); }
};

template <typename F>
inline SlotClosure<F> slot_closure(F f) {
  return SlotClosure<F>(f);
}

// Reads the strong references of objects at a safepoint, in ways that keep nothing alive.
class References : AllStatic {
  template <typename Slot>
  struct RawLoader {
    static const int slot_bytes = sizeof(Slot);
    oop operator()(oop object, ptrdiff_t offset) const { return RawAccess<>::oop_load((Slot*)(cast_from_oop<char*>(object) + offset)); }
  };

  struct BarrierLoader {
    const int slot_bytes = heapOopSize;
    oop operator()(oop object, ptrdiff_t offset) const { return HeapAccess<AS_NO_KEEPALIVE>::oop_load_at(object, offset); }
  };

  template <typename F>
  static ALWAYSINLINE void in_fields(oop object, ptrdiff_t first, size_t count, F f) {
    with_loader([&](auto load) {
      for (ptrdiff_t offset = first, end = first + count * load.slot_bytes; offset < end; offset += load.slot_bytes) {
        const oop target = load(object, offset);
        if (target != nullptr) {
          f(target, offset);
        }
      }
    });
  }

  template <typename F>
  static void in_loader_data(ClassLoaderData* data, F f) {
    auto closure = slot_closure([&](auto* handle) {
      const oop target = peek_handle(handle);
      if (target != nullptr) {
        f(target, Links::loader_data);
      }
    });
    if (data != nullptr) {
      data->oops_do(&closure, ClassLoaderData::_claim_none);
    }
  }

  // What a class or a loader holds besides its instance fields.
  template <typename F>
  static NOINLINE void in_metadata(oop object, Klass* klass, F f) {
    if (klass->is_class_loader_instance_klass()) {
      return in_loader_data(java_lang_ClassLoader::loader_data_acquire(object), f);
    }
    const Klass* const mirrored = java_lang_Class::as_Klass(object);
    if (mirrored != nullptr && mirrored->is_instance_klass()) {
      in_fields(object, InstanceMirrorKlass::offset_of_static_fields(), java_lang_Class::static_oop_field_count(object),
                [&](oop target, ptrdiff_t offset) { f(target, Links::static_offset((int)offset)); });
      ClassLoaderData* const data = mirrored->class_loader_data();
      in_loader_data(data != nullptr && data->has_class_mirror_holder() ? data : nullptr, f);
    }
  }

public:
  // Calls f(load), where load(object, offset) reads a reference. This lets a loop ask only once how that is done.
  template <typename F>
  static ALWAYSINLINE void with_loader(F f) {
    // Only a collector that moves objects while the program runs has a load barrier.
    if (UseZGC || UseShenandoahGC) {
      f(BarrierLoader());
    } else if (UseCompressedOops) {
      f(RawLoader<narrowOop>());
    } else {
      f(RawLoader<oop>());
    }
  }

  // For the VM's handles, which are never compressed.
  static oop peek_handle(oop* handle) { return NativeAccess<AS_NO_KEEPALIVE>::oop_load(handle); }
  static oop peek_handle(narrowOop*) { return nullptr; }

  static bool is_wide_array(oop object, const Klass* klass) {
    return klass->is_objArray_klass() && objArrayOop(object)->length() > Level::widest_narrow_array;
  }

  static ptrdiff_t offset_of_element(int index) { return objArrayOopDesc::base_offset_in_bytes() + (ptrdiff_t)index * heapOopSize; }

  // Calls f(target, offset), with the offset as Links takes it. It leaves out the object's class, the elements of a
  // wide array, a Reference's referent and the frames of a stack chunk.
  template <typename F>
  static ALWAYSINLINE void in_object(oop object, Klass* klass, F f) {
    if (klass->kind() == Klass::ObjArrayKlassKind) {
      if (!is_wide_array(object, klass)) {
        in_fields(object, offset_of_element(0), objArrayOop(object)->length(), [&](oop target, ptrdiff_t) { f(target, Links::array_element); });
      }
    } else if (klass->kind() != Klass::TypeArrayKlassKind) {
      const OopMapBlock* map = InstanceKlass::cast(klass)->start_of_nonstatic_oop_maps();
      for (const OopMapBlock* const end = map + InstanceKlass::cast(klass)->nonstatic_oop_map_count(); map < end; map++) {
        in_fields(object, map->offset(), map->count(), [&](oop target, ptrdiff_t offset) { f(target, (int)offset); });
      }
      if (klass->is_mirror_instance_klass() || klass->is_class_loader_instance_klass()) {
        in_metadata(object, klass, f);
      }
    }
  }

  // The class under which Links knows this offset in the object.
  static const Klass* holder_of(oop object, const Klass* klass, int offset) {
    return Links::is_static_offset(offset) ? java_lang_Class::as_Klass(object) : klass;
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERREFERENCES_INLINE_HPP
