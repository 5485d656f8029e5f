// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/sampling/heapSamplerWalker.hpp"
#include "memory/resourceArea.hpp"
#include "oops/method.inline.hpp"
#include "runtime/handles.inline.hpp"

volatile uint HeapSampler::Walker::_global_epoch = 0;

HeapSampler::Walker::Walker(Names& names, Memory& memory, uint depth) :
  _cache(memory),
  _epoch(0),
  _max_depth(depth),
  _names(names),
  _fast_walk(names, _cache, depth) {}

void HeapSampler::Walker::start_afresh(Stacks& stacks) {
  _epoch = Atomic::load_acquire(&_global_epoch);
  stacks.expand(_cache);
  _cache.clear();
  _fast_walk.forget();
}

HeapSampler::Found HeapSampler::Walker::walk_portably(JavaThread* thread, Found found) {
  _fast_walk.forget();
  ResourceMark rm(thread);
  HandleMark hm(thread);
  for_each_java_frame(thread, [&](Method* method, int bci) {
    const uint64_t key = FrameCache::portable_key(method->code_base() + bci);
    found.add(Step::of_id(_cache.id(key, [&] { return _names.frame_id(method, bci); })));
    return found.count <= _max_depth;
  });
  return found;
}

#ifdef ASSERT
uint64_t HeapSampler::Walker::verify(JavaThread* thread, const Found& found) {
  const uint depth = found.kept + found.count;
  uint32_t* ids = _verified + found.kept;
  for (const Step* step = found.end - 1; ids < _verified + depth; ids += (step--)->count()) {
    const uint32_t id = step->value();
    memcpy(ids, step->is_cached_as(Step::Kind::single) ? &id : _cache.end_of_ids(*step) - step->count(),
           step->count() * sizeof(id));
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
    hash += Stacks::hash_of(i == 0 && depth > _max_depth ? uint32_t{Names::truncated} : _verified[depth - shown + i], i);
  }
  return hash;
}
#endif // ASSERT
