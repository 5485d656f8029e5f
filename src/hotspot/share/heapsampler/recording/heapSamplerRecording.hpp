// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERRECORDING_HPP
#define SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERRECORDING_HPP

#include "heapsampler/recording/heapSamplerProfileSource.hpp"
#include "heapsampler/recording/heapSamplerRegistry.hpp"
#include "heapsampler/recording/heapSamplerSettings.hpp"
#include "heapsampler/sites/heapSamplerLanes.hpp"
#include "heapsampler/stack/heapSamplerStackEngine.hpp"
#include "heapsampler/utilities/heapSamplerAlarm.hpp"
#include "heapsampler/utilities/heapSamplerFacts.hpp"
#include "heapsampler/utilities/heapSamplerFairLock.hpp"

namespace heapsampler {

// One run of the sampler, from start to close. Starting a name again makes a new one. It lives while it is open
// or pinned; see Registry.
//
// This class has what every kind of recording has. A subclass for each kind decides when to take samples,
// and what its profiles hold.
class Recording : public EssentialObj, public Registry::Entry, public ProfileSource {
  friend class Control;
  friend class Registry;

public:
  enum class State { unopened, delayed, running, stopped, closed };

  // When a recording that has a file may write it unasked.
  enum class Occasion { interval, exit, heap_exhausted, other_memory_exhausted };

  // A recording's state and times at one moment.
  struct Moment {
    State state;
    // On the wall clock, which may be set, and runs on during a suspend. Only for saying when something happened.
    jlong start_millis;
    jlong now_epoch_nanos;
    // On the monotonic clock.
    jlong start_nanos;
    jlong stop_nanos; // the present, unless it has stopped
    jlong now_nanos;
  };

  // What the writing of files keeps for a recording. It is freed with the recording.
  class Attachment : public EssentialObj {
  public:
    virtual ~Attachment() = default;
  };

private:
  const uint64_t _id;
  const jlong _created_nanos;
  const Settings _settings;
  Attachment* _attachment;
  Memory _table_memory;
  StackEngine _stack_engine;

  // Guards what follows, and the tables of the subclass.
  FairLock _lock;
  volatile State _state;
  bool _has_started;
  jlong _start_millis;
  jlong _start_nanos;
  jlong _stop_nanos;

  void set_state(State state);

  // When these return, every thread has seen the change. The first must call start_clocks() before any sample.
  virtual void begin_sampling() = 0;
  virtual void end_sampling() = 0;
  // Undoes what the destructor cannot, since any thread may run that.
  virtual void on_close() {}

protected:
  explicit Recording(const Settings& settings);
  virtual ~Recording();

  FairLock& lock() { return _lock; }
  Memory& table_memory() { return _table_memory; }

  void start_clocks();
  bool has_started() const {
    _lock.assert_held();
    return _has_started;
  }
  bool is_yet_to_start() const;
  Moment moment_locked() const;
  // The first facts of every recording.
  void describe_moment(const Moment& moment, Facts& facts) const;

  // These call empty(lane) under the recording's lock. The first leaves the samples in the lane
  // if that lock is taken and the caller need not wait.
  template <typename L, typename F> void empty_and_unlock(Lanes<L>& lanes, L* lane, bool must_wait, F empty);
  template <typename L, typename F> void empty_all(Lanes<L>& lanes, F empty);

public:
  Kind kind() const { return _settings.kind; }
  uint64_t id() const { return _id; }
  jlong created_nanos() const { return _created_nanos; }
  const Settings& settings() const { return _settings; }
  StackEngine& stack_engine() { return _stack_engine; }
  Names& names() { return _stack_engine.names(); }

  State state() const { return Atomic::load_acquire(&_state); }
  bool is_open() const { return state() != State::unopened && state() != State::closed; }
  Moment moment();

  void attach(Attachment* attachment);
  Attachment* attachment() const { return _attachment; }

  // The lines of HeapSampler.status.
  virtual void describe(Facts& facts) = 0;

  // About how much work a profile would be now.
  struct ProfileSize {
    double rows;
    double mean_depth;
  };
  virtual ProfileSize profile_size() = 0;

  void append_title(Buffer& out) const override { out.print("recording \"%s\"", _settings.name); }
  // A stopped recording still follows its samples, and so has news.
  virtual bool writes_at(Occasion occasion) const { return is_open(); }

  // Does any regular work of its own, on the timer's thread, and returns when to call again.
  virtual jlong serve() { return Alarm::never; }

  // For SampleRoom: the memory of the samples that it follows, and one step towards following fewer.
  virtual size_t sample_bytes() const { return 0; }
  virtual void thin_one_slice() {}
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_RECORDING_HEAPSAMPLERRECORDING_HPP
