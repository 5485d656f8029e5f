// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "code/codeCache.hpp"
#include "gc/shared/gc_globals.hpp"
#include "heapsampler/utilities/heapSamplerBlocking.hpp"
#include "heapsampler/utilities/heapSamplerJavaHeap.hpp"
#include "heapsampler/utilities/heapSamplerProcessSize.hpp"
#include "runtime/os.hpp"

#ifdef LINUX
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


static void measure_resident(ProcessSize& size, JavaHeap::Range heap) {
#ifdef LINUX
  // os::rss() has the kernel walk every page table, which takes long in a large process.
  os::Linux::meminfo_t memory;
  if (!os::Linux::query_process_memory_info(&memory)) {
    return;
  }
  size.resident = memory.vmrss * K;
  // Linux leaves reserved huge pages out of the resident size. ZGC's heap is shared memory, in a vast range of addresses.
  if (!UseLargePages || UseTransparentHugePages) {
    size.heap_resident = UseZGC ? MAX2<ssize_t>(memory.rssshmem, 0) * K : resident_bytes_in(heap.start, heap.size);
  }
#else
  size.resident = os::rss();
#endif
}

ProcessSize ProcessSize::now() {
  ProcessSize size = {0, 0, CodeCache::max_capacity() - CodeCache::unallocated_capacity()};
  const JavaHeap::Range heap = JavaHeap::address_range();
  Blocking::run([&] { measure_resident(size, heap); });
  return size;
}

void ProcessSize::describe(Facts& facts, const char* suffix) const {
  const auto add = [&](const char* name, size_t bytes) {
    char key[64];
    os::snprintf_checked(key, sizeof(key), "%s%s", name, suffix);
    facts.add_number(key, bytes);
  };
  add("resident_size", resident);
  LINUX_ONLY(add("heap_resident", heap_resident);)
  add("code_cache", code_cache);
}

} // namespace heapsampler
