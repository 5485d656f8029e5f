// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "classfile/javaClasses.inline.hpp"
#include "heapsampler/stack/heapSamplerWalker.hpp"
#include "heapsampler/utilities/heapSamplerLocks.hpp"
#include "memory/resourceArea.hpp"
#include "oops/method.inline.hpp"
#include "oops/typeArrayOop.inline.hpp"
#include "runtime/handles.inline.hpp"

namespace heapsampler {

static_assert(Names::other == 0, "FrameCache::Reader::id() must not keep it");

Walker::Walker(StackEngine& engine) :
  _cache(engine.cache()),
  _max_depth(engine.depth()),
  _names(engine.names()),
  _fast_walk(_names, _cache, _max_depth) {}

void Walker::catch_up(StackBatch& batch) {
  expand(batch);
  _cache.catch_up();
  // A footprint may be an address that has since got another meaning.
  _fast_walk.forget();
}

void Walker::let_go_of_retired_table(StackBatch& batch) {
  if (_cache.has_retired_table()) {
    expand(batch);
    _cache.let_go();
  }
}

int64_t Walker::id_of_attaching(JavaThread* thread) {
  return thread->threadObj() == nullptr ? 0 : java_lang_Thread::thread_id(thread->threadObj());
}

uint32_t Walker::thread_name_id(JavaThread* thread) {
  assert_java_thread_in_vm();
  const int64_t id = java_thread_id(thread);
  // A thread that is being attached has no object or no name yet.
  const oop object = thread->vthread();
  const oop name = object == nullptr ? (oop)nullptr : java_lang_Thread::name(object);
  char text[1024] = "";
  uint64_t name_hash = 0;
  if (name != nullptr) {
    const typeArrayOop bytes = java_lang_String::value(name);
    name_hash = Hash::of_bytes(bytes->base(T_BYTE), MIN2((size_t)bytes->length(), 2 * sizeof(text)));
  }
  return _cache.id(FrameCache::thread_key(Hash::of(id, name_hash)), nullptr /* owner */, [&] {
    return _names.thread_id(id, name == nullptr ? text : java_lang_String::as_utf8_string(name, text, sizeof(text)));
  });
}

WalkResult Walker::walk_portably(JavaThread* thread, WalkResult found) {
  _fast_walk.forget();
  ResourceMark rm(thread);
  HandleMark hm(thread);
  for_each_java_frame(thread, [&](Method* method, int bci) {
    const uint64_t key = FrameCache::portable_key(method->code_base() + bci);
    found.add(FrameInfo::of_id(_cache.id(key, method, [&] { return _names.frame_id(method, bci); })));
    return found.added <= _max_depth;
  });
  return found;
}

#ifdef ASSERT
uint64_t Walker::verify(JavaThread* thread, const WalkResult& found) {
  const uint depth = found.shared + found.added;
  uint32_t* ids = _verified + found.shared;
  for (const FrameInfo* info = found.end - 1; ids < _verified + depth; ids += (info--)->count()) {
    const uint32_t id = info->value();
    memcpy(ids, info->is_cached_as(FrameInfo::Kind::single) ? &id : _cache.end_of_ids(*info) - info->count(),
           info->count() * sizeof(id));
  }
  const uint java_depth = _verified[0] == Names::no_java_frame ? 0 : depth;

  ResourceMark rm(thread);
  HandleMark hm(thread);
  uint seen = 0;
  for_each_java_frame(thread, [&](Method* method, int bci) {
    assert(seen < java_depth, "the fast walk missed %s", method->external_name());
    const uint32_t id = _verified[depth - ++seen];
    if (id != Names::other) {
      const Names::Frame& frame = _names.frame(id);
      assert(_names.method(frame.method).method == method && frame.bci == Names::shown_bci(method, bci),
             "the fast walk found %s@%d for %s@%d",
             _names.string(_names.method(frame.method).name), frame.bci, method->external_name(), bci);
    }
    return seen <= _max_depth;
  });
  assert(seen == MIN2(java_depth, _max_depth + 1), "the fast walk found %u frames for %u", java_depth, seen);

  const uint shown = MIN2(depth, _max_depth + 1);
  uint64_t hash = 0;
  for (uint i = 0; i < shown; i++) {
    hash += StackBatch::hash_of(i == 0 && depth > _max_depth ? uint32_t{Names::truncated} : _verified[depth - shown + i], i);
  }
  return hash;
}
#endif // ASSERT

} // namespace heapsampler
