// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "classfile/classLoaderData.inline.hpp"
#include "heapsampler/stack/heapSamplerNames.hpp"
#include "heapsampler/stack/heapSamplerOrigins.hpp"
#include "heapsampler/utilities/heapSamplerHash.hpp"
#include "heapsampler/utilities/heapSamplerLocks.hpp"
#include "memory/resourceArea.hpp"
#include "oops/instanceKlass.inline.hpp"
#include "oops/klass.inline.hpp"
#include "oops/method.inline.hpp"
#include "runtime/mutexLocker.hpp"

namespace heapsampler {

using Need = Admission::Need;

static uint64_t hash_of(const void* metadata) {
  return Hash::of(p2i(metadata), 0);
}

// Generated classes take over each other's addresses, which must not count as repeated sightings.
static uint64_t admission_hash(const Klass* klass, uint64_t member) {
  return Hash::of(klass->name()->identity_hash(), member);
}

static bool is_jdk(const Klass* klass) {
  return klass->class_loader_data()->is_boot_class_loader_data() || klass->class_loader_data()->is_platform_class_loader_data();
}

// The first two parts of a package's name, as in "com/acme", mostly say whose code it is.
static uint32_t owner_of(const Method* method) {
  if (is_jdk(method->method_holder()) || method->is_hidden()) {
    return Names::no_owner;
  }
  const Symbol* const name = method->klass_name();
  int length = 0;
  for (int i = 0, parts = 0; i < name->utf8_length() && parts < 2; i++) {
    if (name->char_at(i) == JVM_SIGNATURE_SLASH) {
      length = i;
      parts++;
    }
  }
  return (uint32_t)Hash::of_bytes(name->bytes(), length) | 1;
}

// Some records are numbered from `first`, because the ids below it have a meaning of their own.
static uint32_t id_from(uint32_t first, uint32_t index) {
  return index == Index::none ? Names::other : first + index;
}

Names::Names(Memory& memory) :
  _lock(Rank::names(), "HeapSamplerNames_lock"),
  _admission(memory),
  _strings(memory),
  _methods(memory),
  _frames(memory),
  _classes(memory),
  _threads(memory),
  _method_index(memory),
  _frame_index(memory),
  _class_index(memory),
  _thread_index(memory) {}

uint32_t Names::add(const Symbol* symbol) {
  return _strings.add((const char*)symbol->bytes(), symbol->utf8_length());
}

uint32_t Names::add_source_file(const Klass* klass) {
  const Symbol* const name = klass->is_instance_klass() ? InstanceKlass::cast(klass)->source_file_name() : nullptr;
  return name == nullptr ? Index::none : add(name);
}

uint32_t Names::find(const Klass* klass) const {
  return _class_index.find(hash_of(klass), [&](uint32_t i) { return _classes[i].klass == klass; });
}

uint32_t Names::add(Klass* klass) {
  assert_lock_strong(&_lock);
  ResourceMark rm;
  const ClassName name = {klass, _strings.add(klass->signature_name()), add_source_file(klass), ClassName::unknown};
  return name.signature == Index::none ? Index::none : _class_index.add(hash_of(klass), _classes, name);
}

uint32_t Names::find(const Method* method) const {
  return _method_index.find(hash_of(method), [&](uint32_t id) { return _methods[id].method == method; });
}

uint32_t Names::add(Method* method) {
  assert_lock_strong(&_lock);
  InstanceKlass* const holder = method->method_holder();
  Prefetch::read(method->name(), 0);
  Prefetch::read(method->signature(), 0);
  uint32_t klass = find(holder);
  if (klass == Index::none && (klass = add(holder)) == Index::none) {
    return Index::none;
  }
  if (_classes[klass].origin == ClassName::unknown && !is_jdk(holder)) {
    _classes[klass].origin = Origins::is_from_folder(holder) ? ClassName::folder : ClassName::other;
    Origins::look_for_main_class();
  }
  const MethodName name = {method, holder, method->orig_method_idnum(), _classes[klass].signature, add(method->name()),
                           add(method->signature()),
                           holder->has_been_redefined() ? add_source_file(holder) : _classes[klass].source_file,
                           _classes[klass].origin == ClassName::folder};
  if (name.name == Index::none || name.signature == Index::none) {
    return Index::none;
  }
  return _method_index.add(hash_of(method), _methods, name);
}

int Names::shown_bci(const Method* method, int bci) {
  // Compiled code that is entering a synchronized method is at a negative bci.
  return method->is_native() ? -1 : MAX2(bci, 0);
}

void Names::find_frames(const Position* positions, uint count, uint32_t* ids) {
  assert_java_thread_in_vm();
  MutexLocker ml(&_lock, Mutex::_no_safepoint_check_flag);
  for (uint i = 0; i < count; i++) {
    _method_index.prefetch(hash_of(positions[i].method));
    Prefetch::read(positions[i].method->constMethod(), 0);
  }
  for (uint i = 0; i < count; i++) {
    ids[count - 1 - i] = find_frame(positions[i].method, shown_bci(positions[i].method, positions[i].bci));
  }
}

uint32_t Names::find_frame(Method* method, int bci) {
  assert_lock_strong(&_lock);
  uint32_t method_id = find(method);
  uint32_t index = method_id == Index::none ? Index::none :
      _frame_index.find(Hash::of(method_id, bci), [&](uint32_t i) { return _frames[i].method == method_id && _frames[i].bci == bci; });
  if (index == Index::none &&
      _admission.admits(Need::essential, [&] { return admission_hash(method->method_holder(), Hash::of(p2i(method), bci)); })) {
    if (method_id == Index::none) {
      method_id = add(method);
    }
    if (method_id != Index::none) {
      const Frame frame = {method_id, bci, bci < 0 ? -1 : method->line_number_from_bci(bci), owner_of(method)};
      index = _frame_index.add(Hash::of(method_id, bci), _frames, frame);
    }
  }
  return id_from(first_java_frame, index);
}

uint32_t Names::class_id(Klass* klass) {
  assert_java_thread_in_vm();
  MutexLocker ml(&_lock, Mutex::_no_safepoint_check_flag);
  uint32_t index = find(klass);
  if (index == Index::none && _admission.admits(Need::essential, [&] { return admission_hash(klass, p2i(klass)); })) {
    index = add(klass);
  }
  return id_from(1, index);
}

uint32_t Names::thread_id(int64_t java_id, const char* name) {
  MutexLocker ml(&_lock, Mutex::_no_safepoint_check_flag);
  const uint64_t hash = Hash::of(java_id, Hash::of_bytes(name, strlen(name)));
  uint32_t index = _thread_index.find(hash, [&](uint32_t i) {
    return _threads[i].id == java_id && strcmp(_strings[_threads[i].name], name) == 0;
  });
  if (index == Index::none && _admission.admits(Need::detail, [&] { return hash; })) {
    const ThreadName thread = {java_id, _strings.add(name)};
    if (thread.name != Index::none) {
      index = _thread_index.add(hash, _threads, thread);
    }
  }
  return id_from(1, index);
}

void Names::unlink_method(uint32_t id) {
  assert_lock_strong(&_lock);
  _method_index.remove(hash_of(_methods[id].method), id);
  _methods[id].method = nullptr;
}

void Names::forget(const Method* method) {
  MutexLocker ml(&_lock, Mutex::_no_safepoint_check_flag);
  const uint32_t id = find(method);
  if (id == Index::none) {
    return;
  }
  // A redefinition that leaves a method's code as it was gives it an equivalent successor.
  if (method->is_obsolete() || method->is_deleted()) {
    _methods[id].holder = nullptr;
  }
  unlink_method(id);
}

void Names::forget_unloaded(FrameCache& cache) {
  MutexLocker ml(&_lock, Mutex::_no_safepoint_check_flag);
  for (uint32_t id = 0; id < _methods.length(); id++) {
    MethodName& name = _methods[id];
    if (name.holder != nullptr && name.holder->class_loader_data()->is_unloading()) {
      name.holder = nullptr;
      if (name.method != nullptr) {
        cache.remove_entries_of(name.method);
        unlink_method(id);
      }
    }
  }
  for (uint32_t i = 0; i < _classes.length(); i++) {
    Klass*& klass = _classes[i].klass;
    if (klass != nullptr && klass->class_loader_data()->is_unloading()) {
      cache.remove_entries_of(klass);
      _class_index.remove(hash_of(klass), i);
      klass = nullptr;
    }
  }
}

jmethodID Names::jmethod_id(uint32_t id) {
  assert_java_thread_in_vm();
  Method* method = nullptr;
  {
    // A concurrent collector may have found the loader dead and be on its way to
    // forget_unloaded(). A loader that is alive stays so until the next safepoint.
    MutexLocker ml(&_lock, Mutex::_no_safepoint_check_flag);
    const MethodName& name = _methods[id];
    if (name.holder != nullptr && name.holder->is_loader_alive()) {
      method = name.method != nullptr ? name.method : name.holder->method_with_orig_idnum(name.idnum);
    }
  }
  return method == nullptr ? nullptr : method->jmethod_id();
}

Names::Counts Names::counts() {
  MutexLocker ml(&_lock, Mutex::_no_safepoint_check_flag);
  return {_strings.count(), _methods.length(), first_java_frame + _frames.length(), 1 + _classes.length()};
}

} // namespace heapsampler
