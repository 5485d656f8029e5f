// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/sites/heapSamplerLane.hpp"

namespace heapsampler {

Lane::Lane(StackEngine& engine, bool labels_threads) :
  _walker(engine),
  _labels_threads(labels_threads),
  _count(0),
  _prepared_count(0),
  _batch(engine.depth()),
  _depth_sum(0)
  DEBUG_ONLY(COMMA _holder(nullptr)) {}

void Lane::lock() {
  assert(_holder != Thread::current(), "would wait for itself");
  assert_holds_no_nosafepoint_lock();
  _lock.lock();
  DEBUG_ONLY(_holder = Thread::current();)
}

void Lane::prepare_stacks() {
  assert_held();
  _walker.expand(_batch);
  for (uint i = _prepared_count; i < _count; i++) {
    Waiting& waiting = _waiting[i];
    StackDelta stack = {nullptr, waiting.shared_frames, waiting.added_frames};
    const uint64_t stack_hash = _batch.finish(stack);
    assert(stack_hash == _stack_hashes[i], "must be the stack that was walked");
    waiting.added_frames = stack.added;
    _prepared[i] = {stack.added_frames, Sites::hash(stack_hash, waiting.labels, waiting.variant)};
    const bool has_marker = stack.added_frames[0] == Names::truncated || stack.added_frames[0] == Names::no_java_frame;
    _depth_sum += stack.depth() - has_marker;
  }
  _prepared_count = _count;
}

uint64_t Lane::empty_into(Sites& sites, uint32_t (&site_ids)[capacity]) {
  assert_held();
  assert(_prepared_count == _count, "prepare_stacks() comes first");
  // A look-up misses the processor's cache twice. In separate passes, the misses overlap.
  for (uint i = 0; i < _count; i++) {
    sites.prefetch_index(_prepared[i].site_hash);
  }
  for (uint i = 0; i < _count; i++) {
    site_ids[i] = sites.prefetch_site(_prepared[i].site_hash);
  }
  for (uint i = 0; i < _count; i++) {
    const Waiting& waiting = _waiting[i];
    const Sites::Query query = {{_prepared[i].added_frames, waiting.shared_frames, waiting.added_frames},
                                waiting.labels, waiting.variant, _prepared[i].site_hash};
    site_ids[i] = sites.site_of(_cursor, query, site_ids[i]);
  }
  _count = 0;
  _prepared_count = 0;
  _batch.clear();

  const uint64_t depth_sum = _depth_sum;
  _depth_sum = 0;
  return depth_sum;
}

} // namespace heapsampler
