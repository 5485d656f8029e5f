// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/sampling/heapSamplerWalker.hpp"
#include "memory/resourceArea.hpp"
#include "oops/method.inline.hpp"
#include "runtime/handles.inline.hpp"

volatile uint HeapSampler::Walker::_global_epoch = 0;

HeapSampler::Walker::Walker(Names& names, Memory& memory, uint depth) :
  _names(names),
  _cache(memory),
  _max_depth(depth),
  _epoch(0),
  _depth(0),
  _unchanged(0),
  _fast_walk(names, _cache, depth) {
  _hashes[0] = Hash::seed;
}

void HeapSampler::Walker::walk(JavaThread* thread) {
  // What is on the stack now was loaded after any address that it uses was freed.
  const uint epoch = Atomic::load_acquire(&_global_epoch);
  if (epoch != _epoch) {
    _epoch = epoch;
    _cache.clear();
    _fast_walk.forget();
  }
  if (!_fast_walk.walk(thread, _found)) {
    _fast_walk.forget();
    walk_portably(thread);
  }
  commit();
  verify(thread);
}

NOINLINE void HeapSampler::Walker::walk_portably(JavaThread* thread) {
  ResourceMark rm(thread);
  HandleMark hm(thread);
  _found.kept = 0;
  _found.count = 0;
  for_each_java_frame(thread, [&](Method* method, int bci) {
    const uint64_t key = FrameCache::portable_key(method->code_base() + bci);
    _found.ids[_found.count++] = _cache.id(key, [&] { return _names.frame_id(method, bci); });
    return _found.count <= _max_depth;
  });
}

// Makes what was found the last stack.
inline void HeapSampler::Walker::commit() {
  const uint kept = _found.kept;
  uint count = _found.count;
  if (count > _max_depth) {
    assert(kept == 0, "a truncated stack has a new root");
    _found.ids[_max_depth] = Names::truncated;
    count = _max_depth + 1;
  } else if (count + kept == 0) {
    _found.ids[count++] = Names::no_java_frame;
  }
  uint depth = kept;
  for (; count > 0 && depth < _depth && _frames[depth] == _found.ids[count - 1]; count--) {
    depth++;
  }
  _unchanged = depth;
  for (uint64_t hash = _hashes[depth]; count > 0; count--) {
    const uint32_t frame = _found.ids[count - 1];
    hash = Hash::add(hash, frame);
    _frames[depth++] = frame;
    _hashes[depth] = hash;
  }
  _depth = depth;
}

#ifdef ASSERT
void HeapSampler::Walker::verify(JavaThread* thread) const {
  ResourceMark rm(thread);
  HandleMark hm(thread);
  uint seen = 0;
  for_each_java_frame(thread, [&](Method* method, int bci) {
    if (++seen <= _max_depth) {
      assert(seen <= java_depth(), "the fast walk missed %s", method->external_name());
      const uint32_t id = _frames[_depth - seen];
      if (id != Names::other) {
        const Names::Frame& frame = _names.frame(id);
        assert(_names.method(frame.method).method == method && frame.bci == Names::shown_bci(method, bci),
               "the fast walk found %s@%d for %s@%d",
               _names.string(_names.method(frame.method).name), frame.bci, method->external_name(), bci);
      }
    }
    return seen <= _max_depth;
  });
  assert(MIN2(seen, _max_depth) == java_depth(), "the fast walk found %u frames for %u", java_depth(), seen);
  assert((seen > _max_depth) == (_frames[0] == Names::truncated), "wrong root");
}
#endif // ASSERT
