// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERFRAMECACHE_HPP
#define SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERFRAMECACHE_HPP

#include "heapsampler/stack/heapSamplerFrameTable.hpp"
#include "memory/padded.hpp"
#include "runtime/mutex.hpp"

class Klass;
class Method;

namespace heapsampler {

// One recording's memory of what addresses mean, so that a call site is decoded once and Names is asked once.
// It holds nothing that cannot be looked up again. All lanes share it, so neither its size nor the work of
// filling it grows with the number of processors.
//
// Its entries are in the current FrameTable, which each lane's Reader reads with no lock. A table that is full
// is retired, and a new one takes its place. The retired one lives on until its last Reader has let go of it,
// since a lane's waiting samples refer to the frame ids in it.
class FrameCache {
public:
  // Keys are addresses of compiled code or of bytecodes, or else carry one of these tags.
  static uint64_t method_key(const Method* method) { return p2i(method) | UCONST64(1) << 61; }
  static uint64_t portable_key(address bcp) { return p2i(bcp) | UCONST64(2) << 61; }
  static uint64_t class_key(const Klass* klass) { return p2i(klass) | UCONST64(3) << 61; }
  static uint64_t thread_key(uint64_t hash) { return hash | UCONST64(1) << 63; }

  // One lane's way into the cache. It must be up to date when a walk begins, and is good for that whole walk.
  // That is enough, since code or a method that is freed during the walk is not on the walking thread's stack.
  class Reader {
    friend class FrameCache;

    FrameTable::View _view;
    FrameCache& _cache;
    uint _version;
    const uint32_t* _ids;
    FrameTable* _table; // null if there is none

  public:
    explicit Reader(FrameCache& cache);
    ~Reader() { let_go(); }
    NONCOPYABLE(Reader);

    bool is_up_to_date() const { return Atomic::load_acquire(&_cache._version) == _version; }
    bool has_retired_table() const { return _table != nullptr && _table != Atomic::load(&_cache._current); }

    // After either of these, the FrameInfos that it has given out are no longer valid.
    void catch_up();
    void let_go();

    FrameTable::View view() const { return _view; }
    const uint32_t* end_of_ids(FrameInfo info) const { return _ids + info.value(); }

    // The frame ids come outermost first. Returns the info as it is stored, or else as uncached.
    FrameInfo add(uint64_t key, const void* owner, FrameInfo info, const uint32_t* ids);

    // The one id under this key, or else what look_up() gives. The id 0 stands for none, and is not kept.
    template <typename F>
    uint32_t id(uint64_t key, const void* owner, F look_up) {
      const FrameInfo info = _view.find(key);
      if (info.exists()) {
        return info.value();
      }
      const uint32_t id = look_up();
      if (id != 0) {
        add(key, owner, FrameInfo::of_id(id), nullptr);
      }
      return id;
    }
  };

private:
  struct Retired {
    FrameTable* table; // null in a free place
    uint readers;
  };

  // Read for every sample. It changes when an entry is removed, and when the current table fills or is replaced.
  volatile uint _version;
  DEFINE_PAD_MINUS_SIZE(1, DEFAULT_PADDING_SIZE, sizeof(uint));

  // Guards what follows, and changes to the current table.
  Mutex _lock;
  Memory _memory;
  FrameTable* volatile _current; // null if there is none for now
  uint _current_readers;
  bool _is_full;
  Retired _retired[4];
  volatile uint _retired_count;

  void announce_change();
  FrameTable* create_successor(const FrameTable& full);
  void replace_full_table();
  void release(FrameTable* table);

public:
  FrameCache();
  ~FrameCache();

  // Must come before the owner's address can be reused.
  void remove_entries_of(const void* owner);

  // If so, the lanes that are idle should let go of theirs.
  bool has_retired_tables() const { return Atomic::load(&_retired_count) > 0; }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERFRAMECACHE_HPP
