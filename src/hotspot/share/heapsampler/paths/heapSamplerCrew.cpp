// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "gc/shared/collectedHeap.hpp"
#include "gc/shared/workerThread.hpp"
#include "heapsampler/paths/heapSamplerCrew.hpp"
#include "memory/universe.hpp"
#include "runtime/orderAccess.hpp"
#include "runtime/safepoint.hpp"
#include "utilities/spinYield.hpp"

namespace heapsampler {

// A thread that waits spins for some tens of microseconds, which most waits are shorter than. It then offers its
// processor to others, and at last takes naps, as it must while the leader follows a long list alone.
static const uint spins = 1024;
static const uint nap_nanos = 200 * 1000;

// Whoever comes first leads.
class Crew::Gathering : public WorkerTask {
  Crew& _crew;
  Job& _lead;
  volatile bool _has_leader;

public:
  Gathering(Crew& crew, Job& lead) : WorkerTask("Heap Sampler Search"), _crew(crew), _lead(lead), _has_leader(false) {}

  void work(uint worker) override {
    if (!Atomic::cmpxchg(&_has_leader, false, true)) {
      _crew._leader = worker;
      _lead.run(0, worker);
      Atomic::release_store(&_crew._is_gathered, false);
    }
    for (uint step = 0; Atomic::load_acquire(&_crew._is_gathered); _crew.run_tasks(worker)) {
      SpinYield patience(spins, SpinYield::default_yield_limit, nap_nanos);
      while (Atomic::load(&_crew._step) == step && Atomic::load(&_crew._is_gathered)) {
        patience.wait();
      }
      step = Atomic::load_acquire(&_crew._step);
    }
  }
};

Crew::Crew() :
  _threads(Universe::heap()->safepoint_workers()),
  _size(_threads == nullptr ? 1 : clamp(_threads->max_workers(), 1u, uint{max_size})),
  _leader(0),
  _job(nullptr),
  _task_count(0),
  _step(0),
  _is_unclaimed(),
  _unfinished(0),
  _is_gathered(false) {}

void Crew::gather(Job& lead) {
  assert_at_safepoint();
  assert(Thread::current()->is_VM_thread(), "the workers are the VM thread's to command");
  if (_size == 1) {
    return lead.run(0, 0);
  }
  Gathering gathering(*this, lead);
  _is_gathered = true;
  _threads->run_task(&gathering, _size);
}

// Each worker begins with its own share of the tasks, whose data is in its cache from the step before. It then helps
// the others, from the far ends of their shares.
//
// The job is read only once a task has been claimed, after which it cannot change until that task is finished.
// Both atomic operations are full fences, which hand the step's data to the worker and its results back.
void Crew::run_tasks(uint worker) {
  const uint count = Atomic::load(&_task_count);
  const uint first = count * worker / _size;
  const uint own = count * (worker + 1) / _size - first;
  uint finished = 0;
  for (uint i = 0; i < count; i++) {
    const uint task = i < own ? first + i : (first + own + count - 1 - i) % count;
    if (Atomic::load(&_is_unclaimed[task]) && Atomic::cmpxchg(&_is_unclaimed[task], true, false)) {
      _job->run(task, worker);
      finished++;
    }
  }
  if (finished > 0) {
    Atomic::sub(&_unfinished, finished);
  }
}

void Crew::share(uint tasks, Job& job) {
  assert(tasks <= max_tasks, "too many");
  if (tasks == 1 || !_is_gathered) {
    for (uint task = 0; task < tasks; task++) {
      job.run(task, _leader);
    }
    return;
  }
  _job = &job;
  Atomic::store(&_unfinished, tasks);
  Atomic::store(&_task_count, tasks);
  OrderAccess::release();
  for (uint task = 0; task < tasks; task++) {
    Atomic::store(&_is_unclaimed[task], true);
  }
  Atomic::release_store(&_step, _step + 1);
  run_tasks(_leader);
  for (SpinYield patience(spins); Atomic::load_acquire(&_unfinished) > 0;) {
    patience.wait();
  }
}

} // namespace heapsampler
