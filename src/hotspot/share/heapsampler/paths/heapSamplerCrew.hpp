// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERCREW_HPP
#define SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERCREW_HPP

#include "memory/allocation.hpp"
#include "runtime/atomic.hpp"
#include "utilities/globalDefinitions.hpp"

class WorkerThreads;

namespace heapsampler {

// The collector's worker threads, borrowed in a pause for steps that are too short to wake them for each.
//
// One thread leads, and the others spin until it has tasks for them. A step ends when its tasks are done,
// not when all workers have come by. So a worker that the system does not run holds nothing up, unless it has a task.
class Crew : public StackObj {
public:
  static const uint max_size = 32;
  static const uint max_tasks = 64;

private:
  class Gathering;

  struct Job {
    virtual void run(uint task, uint worker) = 0;
  };

  template <typename F>
  struct JobOf : Job {
    F& f;
    explicit JobOf(F& f) : f(f) {}
    void run(uint task, uint worker) override { f(task, worker); }
  };

  WorkerThreads* const _threads; // null if the collector has none
  const uint _size;
  uint _leader;
  Job* _job;
  volatile uint _task_count;
  volatile uint _step;
  volatile bool _is_unclaimed[max_tasks];
  volatile uint _unfinished;
  volatile bool _is_gathered;

  void run_tasks(uint worker);
  void gather(Job& lead);
  void share(uint tasks, Job& job);

public:
  Crew();

  // Workers are numbered from 0 to below this.
  uint size() const { return _size; }

  // Runs lead() on one of the workers, with the others standing by.
  template <typename F>
  void gather_for(F lead) {
    auto ignoring_arguments = [&](uint, uint) { lead(); };
    JobOf<decltype(ignoring_arguments)> job(ignoring_arguments);
    gather(job);
  }

  // Calls f(task, worker) for each task, in any order, and waits for all. Outside gather_for() the caller does them all.
  template <typename F>
  void for_each(uint tasks, F f) {
    JobOf<F> job(f);
    share(tasks, job);
  }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_PATHS_HEAPSAMPLERCREW_HPP
