// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "classfile/classLoaderDataGraph.inline.hpp"
#include "gc/shared/collectedHeap.hpp"
#include "heapsampler/profile/heapSamplerStatus.hpp"
#include "heapsampler/tables/heapSamplerOrigins.hpp"
#include "heapsampler/utilities/heapSamplerBlocking.hpp"
#include "heapsampler/utilities/heapSamplerText.hpp"
#include "memory/universe.hpp"
#include "runtime/abstract_vm_version.hpp"
#include "runtime/threads.hpp"
#include "services/memoryUsage.hpp"
#ifdef LINUX
#include "os_linux.hpp"
#include "osContainer_linux.hpp"

#include <sys/mman.h>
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
  Buffer pace;
  summary.pace.for_each_until(summary.stop_nanos, [&](uint64_t samples) { pace.print(" " UINT64_FORMAT, samples); });
  add("samples_over_time", "each " JLONG_FORMAT " ns%s", summary.pace.stretch_nanos(), pace.text());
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
  add_number("heap_used_at_start", summary.heap_used_at_start);
  add("memory_limit_reached", "%s", BOOL_TO_STR(summary.reached_limit));
}

#ifdef LINUX
static size_t resident_bytes_in(uintptr_t start, size_t size) {
  unsigned char pages[16 * K];
  const size_t page_size = os::vm_page_size();
  size_t resident = 0;
  for (size_t done = 0; done < size; done += sizeof(pages) * page_size) {
    const size_t count = MIN2(sizeof(pages), (size - done) / page_size);
    if (::mincore((void*)(start + done), count * page_size, pages) == 0) {
      for (size_t i = 0; i < count; i++) {
        resident += pages[i] & 1;
      }
    }
  }
  return resident * page_size;
}
#endif

void HeapSampler::Status::add_resident_sizes(uintptr_t heap_start, size_t heap_size) {
#ifdef LINUX
  // os::rss() has the kernel walk every page table, which takes long in a large process.
  os::Linux::meminfo_t memory;
  const bool is_known = os::Linux::query_process_memory_info(&memory);
  add_number("resident_size", is_known ? memory.vmrss * K : 0);
  // Linux leaves reserved huge pages out of the resident size. ZGC's heap is shared memory, in a vast range of addresses.
  const bool has_reserved_pages = UseLargePages && !UseTransparentHugePages;
  add_number("heap_resident", !is_known || has_reserved_pages ? 0 :
                              UseZGC ? MAX2<ssize_t>(memory.rssshmem, 0) * K : resident_bytes_in(heap_start, heap_size));
#else
  add_number("resident_size", os::rss());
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
  add_number("java_threads", Threads::number_of_threads());
  add_number("loaded_classes", ClassLoaderDataGraph::num_instance_classes());
  if (const char* const main_class = Origins::main_class()) {
    Buffer name;
    Text::append_class(name, main_class);
    add("main_class", "%s", name.text());
  }
  uintptr_t heap_start;
  size_t heap_size;
  Collector::address_range(heap_start, heap_size);
  jlong limit = 0;
  Blocking::run([&] {
    add_resident_sizes(heap_start, heap_size);
    LINUX_ONLY(limit = OSContainer::is_containerized() ? OSContainer::memory_limit_in_bytes() : 0;)
  });
  if (limit > 0) {
    add_number("container_limit", limit);
  } else {
    add("container_limit", "none");
  }
}
