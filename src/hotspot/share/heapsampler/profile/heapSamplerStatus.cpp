// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "gc/shared/collectedHeap.hpp"
#include "heapsampler/profile/heapSamplerStatus.hpp"
#include "heapsampler/utilities/heapSamplerBlocking.hpp"
#include "heapsampler/utilities/heapSamplerText.hpp"
#include "memory/universe.hpp"
#include "runtime/abstract_vm_version.hpp"
#include "services/memoryUsage.hpp"
#ifdef LINUX
#include "os_linux.hpp"
#include "osContainer_linux.hpp"
#endif

void HeapSampler::Status::add(const char* key, const char* format, ...) {
  _facts.print("%s: ", key);
  va_list arguments;
  va_start(arguments, format);
  _facts.vprint(format, arguments);
  va_end(arguments);
  _facts.append('\0');
}

void HeapSampler::Status::add_time(const char* key, jlong millis) {
  Buffer time;
  Text::append_time(time, millis);
  add(key, "%s", time.text());
}

void HeapSampler::Status::add_recording(const Recording& recording, const Recording::Summary& summary) {
  const Options& options = recording.options();
  const Samples::Counts& counts = summary.samples;
  add("recording_name", "%s", options.name);
  add("recording_id", "%016" PRIx64, recording.id());
  add_time("recording_start", summary.start_millis);
  add("state", "%s", summary.state == Recording::State::running ? "running" :
                     summary.state == Recording::State::delayed ? "delayed" : "stopped");
  add_number("sampling_millis", (summary.stop_nanos - summary.start_nanos) / NANOSECS_PER_MILLISEC);
  add_number("rate", options.rate);
  add_number("follow_rate", Statistics::rate_at_level(options.rate, counts.level));
  add_number("depth", options.depth);
  add("threads", "%s", BOOL_TO_STR(options.threads));
  if (options.only_thread != 0) {
    add_number("only_thread", options.only_thread);
  }
  add_number("samples", counts.taken);
  add_number("live_samples", counts.live());
  add_number("collected_samples", counts.collected);
  add_number("dropped_samples", counts.dropped);
  add_number("collections", counts.collections);
  add_number("whole_heap_collections", counts.whole_heap_collections);
  if (counts.whole_heap_collections > 0) {
    add_time("last_whole_heap_collection", counts.last_whole_heap.began_millis);
    add_number("last_whole_heap_collection_millis", (counts.last_whole_heap.began_nanos - summary.start_nanos) / NANOSECS_PER_MILLISEC);
  } else {
    add("last_whole_heap_collection", "none");
  }
  add("memory_limit_reached", "%s", BOOL_TO_STR(summary.reached_limit));
}

static size_t resident_size() {
#ifdef LINUX
  // os::rss() has the kernel walk every page table, which takes long in a large process.
  os::Linux::meminfo_t memory;
  return os::Linux::query_process_memory_info(&memory) ? memory.vmrss * K : 0;
#else
  return os::rss();
#endif
}

void HeapSampler::Status::add_process() {
  add_number("pid", os::current_process_id());
  add("jvm", "%s %s", Abstract_VM_Version::vm_name(), Abstract_VM_Version::vm_release());
  add("collector", "%s", Collector::name());
  const MemoryUsage heap = Universe::heap()->memory_usage();
  add_number("heap_used", heap.used());
  add_number("heap_committed", heap.committed());
  add_number("heap_max", Universe::heap()->max_capacity());
  jlong limit = 0;
  Blocking::run([&] {
    add_number("resident_size", resident_size());
    LINUX_ONLY(limit = OSContainer::is_containerized() ? OSContainer::memory_limit_in_bytes() : 0;)
  });
  if (limit > 0) {
    add_number("container_limit", limit);
  } else {
    add("container_limit", "none");
  }
}
