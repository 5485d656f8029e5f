// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "classfile/classLoaderDataGraph.inline.hpp"
#include "gc/shared/collectedHeap.hpp"
#include "gc/shared/gc_globals.hpp"
#include "heapsampler/output/heapSamplerProcessFacts.hpp"
#include "heapsampler/stack/heapSamplerWalker.hpp"
#include "heapsampler/utilities/heapSamplerBlocking.hpp"
#include "heapsampler/utilities/heapSamplerHash.hpp"
#include "heapsampler/utilities/heapSamplerText.hpp"
#include "memory/resourceArea.hpp"
#include "memory/universe.hpp"
#include "oops/method.inline.hpp"
#include "runtime/abstract_vm_version.hpp"
#include "runtime/handles.inline.hpp"
#include "runtime/threads.hpp"
#include "services/memoryUsage.hpp"
#ifdef LINUX
#include "osContainer_linux.hpp"
#include "os_linux.hpp"

#include <sys/mman.h>
#endif

namespace heapsampler {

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

void ProcessFacts::add_resident_sizes(Facts& facts, JavaHeap::Range heap) {
#ifdef LINUX
  // os::rss() has the kernel walk every page table, which takes long in a large process.
  os::Linux::meminfo_t memory;
  const bool is_known = os::Linux::query_process_memory_info(&memory);
  facts.add_number("resident_size", is_known ? memory.vmrss * K : 0);
  // Linux leaves reserved huge pages out of the resident size. ZGC's heap is shared memory, in a vast range of addresses.
  const bool has_reserved_pages = UseLargePages && !UseTransparentHugePages;
  facts.add_number("heap_resident", !is_known || has_reserved_pages ? 0 :
                                    UseZGC ? MAX2<ssize_t>(memory.rssshmem, 0) * K : resident_bytes_in(heap.start, heap.size));
#else
  facts.add_number("resident_size", os::rss());
#endif
}

void ProcessFacts::add_heap_and_process(Facts& facts) {
  facts.add_number("pid", os::current_process_id());
  // A process id comes round again, and in a container it is the same each time.
  static const uint64_t jvm_id = Hash::of(Hash::of(os::javaTimeNanos(), os::javaTimeMillis()), os::current_process_id());
  facts.add("jvm_id", "%016" PRIx64, jvm_id);
  facts.add_number("uptime_millis", (uint64_t)(os::elapsedTime() * MILLIUNITS));
  facts.add("jvm", "%s %s", Abstract_VM_Version::vm_name(), Abstract_VM_Version::vm_release());
  facts.add("collector", "%s", JavaHeap::collector_name());
  const MemoryUsage heap = Universe::heap()->memory_usage();
  facts.add_number("heap_used", heap.used());
  facts.add_number("heap_committed", heap.committed());
  facts.add_number("heap_max", Universe::heap()->max_capacity());
  facts.add_number("java_threads", Threads::number_of_threads());
  facts.add_number("loaded_classes", ClassLoaderDataGraph::num_instance_classes());
  const JavaHeap::Range addresses = JavaHeap::address_range();
  jlong limit = 0;
  Blocking::run([&] {
    add_resident_sizes(facts, addresses);
    LINUX_ONLY(limit = OSContainer::is_containerized() ? OSContainer::memory_limit_in_bytes() : 0;)
  });
  if (limit > 0) {
    facts.add_number("container_limit", limit);
  } else {
    facts.add("container_limit", "none");
  }
}

void ProcessFacts::add_failed_allocation(Facts& facts, JavaThread* thread, Klass* klass, size_t words) {
  assert_java_thread_in_vm();
  ResourceMark rm(thread);
  HandleMark hm(thread);
  Buffer text;
  Text::append_class(text, klass);
  facts.add("failed_allocation_class", "%s", text.text());
  facts.add_number("failed_allocation_bytes", (uint64_t)words * HeapWordSize);
  facts.add("failed_allocation_thread", "%s", thread->vthread() == nullptr ? "" : JavaThread::name_for(thread->vthread()));
  int frames_left = 64;
  Walker::for_each_java_frame(thread, [&](Method* method, int bci) {
    text.clear();
    Text::append_method(text, method);
    const Symbol* const file = method->method_holder()->source_file_name();
    const int line = method->is_native() ? -1 : method->line_number_from_bci(bci);
    text.print("(%s", method->is_native() ? "Native Method" : file == nullptr ? "Unknown Source" : file->as_C_string());
    if (line >= 0) {
      text.print(":%d", line);
    }
    facts.add("failed_allocation_at", "%s)", text.text());
    return --frames_left > 0;
  });
}

} // namespace heapsampler
