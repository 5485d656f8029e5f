// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "classfile/classLoaderDataGraph.inline.hpp"
#include "gc/shared/collectedHeap.hpp"
#include "heapsampler/output/heapSamplerProcessFacts.hpp"
#include "heapsampler/stack/heapSamplerWalker.hpp"
#include "heapsampler/utilities/heapSamplerBlocking.hpp"
#include "heapsampler/utilities/heapSamplerHash.hpp"
#include "heapsampler/utilities/heapSamplerJavaHeap.hpp"
#include "heapsampler/utilities/heapSamplerProcessSize.hpp"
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
#endif

namespace heapsampler {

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
  ProcessSize::now().describe(facts, "");
  jlong limit = 0;
  LINUX_ONLY(Blocking::run([&] { limit = OSContainer::is_containerized() ? OSContainer::memory_limit_in_bytes() : 0; });)
  if (limit > 0) {
    facts.add_number("container_limit", limit);
  } else {
    facts.add("container_limit", "none");
  }
}

void ProcessFacts::add_failed_allocation(Facts& facts, JavaThread* thread, const FailedAllocation& failed) {
  assert_java_thread_in_vm();
  ResourceMark rm(thread);
  HandleMark hm(thread);
  Buffer text;
  if (failed.klass != nullptr) {
    Text::append_class(text, failed.klass);
    facts.add("failed_allocation_class", "%s", text.text());
  } else {
    facts.add("exhausted", "%s", failed.exhausted);
  }
  if (failed.message != nullptr) {
    facts.add("failed_allocation_message", "%s", failed.message);
  }
  facts.add_number("failed_allocation_bytes", failed.bytes);
  facts.add("failed_allocation_thread", "%s", thread->vthread() == nullptr ? "" : JavaThread::name_for(thread->vthread()));
  uint frames_to_skip = failed.error_frames;
  int frames_left = 64;
  Walker::for_each_java_frame(thread, [&](Method* method, int bci) {
    if (frames_to_skip > 0) {
      frames_to_skip--;
      return true;
    }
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
