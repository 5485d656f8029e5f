// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "classfile/classLoaderDataGraph.hpp"
#include "code/nmethod.hpp"
#include "gc/shared/oopStorage.inline.hpp"
#include "gc/shared/oopStorageSet.inline.hpp"
#include "heapsampler/paths/heapSamplerReferences.inline.hpp"
#include "heapsampler/paths/heapSamplerRoots.hpp"
#include "heapsampler/utilities/heapSamplerText.hpp"
#include "memory/iterator.inline.hpp"
#include "memory/resourceArea.hpp"
#include "oops/fieldStreams.inline.hpp"
#include "oops/stackChunkOop.inline.hpp"
#include "runtime/frame.inline.hpp"
#include "runtime/jniHandles.hpp"
#include "runtime/signature.hpp"
#include "runtime/smallRegisterMap.inline.hpp"
#include "runtime/stackChunkFrameStream.inline.hpp"
#include "runtime/stackFrameStream.inline.hpp"
#include "runtime/stackWatermarkSet.hpp"
#include "runtime/threadSMR.hpp"
#include "utilities/quickSort.hpp"

#include <ctype.h>

namespace heapsampler {

// A kind with more threads than this counts as one. Nobody reads so long a list, and if each of the threads holds
// little, only their sum is heavy enough to keep its paths.
static const uint most_threads_apart = 16;

// Calls f(element) in the order that compare() gives. Does nothing if there is no memory.
template <typename T, typename Compare, typename F>
static void for_each_sorted(Memory& memory, const Blocks<T>& elements, Compare compare, F f) {
  const uint32_t count = elements.length();
  uint32_t* const order = memory.allocate_zeroed<uint32_t>(count);
  if (order != nullptr) {
    for (uint32_t i = 0; i < count; i++) {
      order[i] = i;
    }
    QuickSort::sort(order, count, [&](uint32_t a, uint32_t b) {
      const int difference = compare(elements[a], elements[b]);
      return difference != 0 ? difference : (int)(a - b);
    });
    for (uint32_t i = 0; i < count; i++) {
      f(elements[order[i]]);
    }
    memory.free(order, count * sizeof(uint32_t));
  }
}

Roots::Roots(Search& search, Memory& memory, Threads naming) :
  _search(search),
  _memory(memory),
  _links(search.ledger().links()),
  _naming(naming),
  _thread_names(memory),
  _threads(memory),
  _frame_roots(memory),
  _frame_root_index(memory),
  _chunk_count(0) {}

static bool is_thread_local(oop object) {
  const Klass* klass = object->klass();
  while (klass != nullptr && !klass->name()->equals("java/lang/ThreadLocal")) {
    klass = klass->super();
  }
  return klass != nullptr;
}

void Roots::reach_statics_of(const InstanceKlass* klass) {
  const oop mirror = klass->java_mirror_no_keepalive();
  int left = java_lang_Class::static_oop_field_count(mirror);
  for (JavaFieldStream field(klass); left > 0 && !field.done(); field.next()) {
    if (field.access_flags().is_static() && is_reference_type(Signature::basic_type(field.signature()))) {
      left--;
      const oop value = HeapAccess<AS_NO_KEEPALIVE>::oop_load_at(mirror, field.offset());
      _search.reach_root(value, [&] {
        if (is_thread_local(value)) {
          _search.ledger().note_thread_local(value, klass, field.name());
        }
        return _links.add_static(klass, field.name(), field.offset());
      });
    }
  }
}

static bool is_of_jdk(const Klass* klass) {
  return klass->class_loader_data()->is_boot_class_loader_data() || klass->class_loader_data()->is_platform_class_loader_data();
}

void Roots::reach_statics() {
  struct Classes : public CLDClosure, public KlassClosure {
    const LastingLoaders& loaders;
    Blocks<const InstanceKlass*> of_jdk;
    Blocks<const InstanceKlass*> others;

    Classes(const LastingLoaders& loaders, Memory& memory) : loaders(loaders), of_jdk(memory), others(memory) {}

    void do_cld(ClassLoaderData* data) override {
      if (loaders.has(data)) {
        data->classes_do(this);
      }
    }

    void do_klass(Klass* klass) override {
      if (klass->is_instance_klass() && InstanceKlass::cast(klass)->static_oop_field_count() > 0 &&
          klass->java_mirror_no_keepalive() != nullptr) {
        (is_of_jdk(klass) ? of_jdk : others).append(InstanceKlass::cast(klass));
      }
    }
  } classes(_search.lasting_loaders(), _memory);
  ClassLoaderDataGraph::loaded_cld_do(&classes);

  auto by_name = [](const InstanceKlass* a, const InstanceKlass* b) {
    const int difference = memcmp(a->name()->bytes(), b->name()->bytes(), MIN2(a->name()->utf8_length(), b->name()->utf8_length()));
    return difference != 0 ? difference : a->name()->utf8_length() - b->name()->utf8_length();
  };
  auto reach = [&](const InstanceKlass* klass) { reach_statics_of(klass); };
  for_each_sorted(_memory, classes.others, by_name, reach);
  for_each_sorted(_memory, classes.of_jdk, by_name, reach);
}

void Roots::list_threads() {
  Blocks<NamedThread> unsorted(_memory);
  for (JavaThreadIteratorWithHandle threads; JavaThread* const thread = threads.next();) {
    ResourceMark rm;
    _text.clear();
    Text::append_utf8(_text, thread->vthread() == nullptr ? "" : JavaThread::name_for(thread->vthread()));
    const uint32_t name = _thread_names.intern(_text.text());
    if (name != Index::none) {
      unsorted.append({thread, name, 0});
    }
  }
  for_each_sorted(_memory, unsorted,
                  [&](const NamedThread& a, const NamedThread& b) { return strcmp(_thread_names[a.name], _thread_names[b.name]); },
                  [&](const NamedThread& named) { _threads.append({named.thread, named.name, _threads.length() + 1}); });
  if (_naming == Threads::by_kind) {
    name_threads_by_kind();
  }
}

// "pool-2-thread-17" is of the kind "pool-*-thread-*".
void Roots::name_threads_by_kind() {
  auto kind_of = [&](const NamedThread& thread) {
    _text.clear();
    for (const char* at = _thread_names[thread.name]; *at != '\0'; at++) {
      if (!isdigit((u1)at[0]) || !isdigit((u1)at[1])) {
        _text.append(isdigit((u1)*at) ? '*' : *at);
      }
    }
    const uint32_t kind = _thread_names.intern(_text.text());
    return kind == Index::none ? thread.name : kind;
  };
  const size_t most_names = 2 * (size_t)_thread_names.count();
  uint* const counts = _memory.allocate_zeroed<uint>(most_names);
  if (counts != nullptr) {
    _threads.for_each([&](NamedThread& thread) { counts[kind_of(thread)]++; });
    _threads.for_each([&](NamedThread& thread) {
      const uint32_t kind = kind_of(thread);
      thread.name = kind < most_names && counts[kind] > most_threads_apart ? kind : thread.name;
    });
    _memory.free(counts, most_names * sizeof(uint));
  }
}

void Roots::begin_thread_text(uint32_t name) {
  _text.clear();
  if (name == Index::none) {
    _text.append("[virtual thread");
  } else {
    _text.print("[thread \"%s\"", _thread_names[name]);
  }
}

uint32_t Roots::take_root_text() {
  _text.append(']');
  if (_text.has_failed()) {
    _memory.set_ran_short();
  }
  return _links.add_root(_text.text());
}

uint32_t Roots::frame_root(uint32_t thread_name, const Method* method, uint32_t thread_number) {
  const uint64_t hash = Hash::of(p2i(method), thread_name);
  const uint32_t id = _frame_root_index.find(hash, [&](uint32_t other) {
    return _frame_roots[other].method == method && _frame_roots[other].thread_name == thread_name;
  });
  uint32_t link;
  if (id != Index::none) {
    link = _frame_roots[id].link;
  } else {
    begin_thread_text(thread_name);
    if (method != nullptr) {
      _text.append(" in ");
      Text::append_method(_text, method);
    }
    _frame_root_index.add(hash, _frame_roots, FrameRoot{method, thread_name, link = take_root_text()});
  }
  _links.note_thread(link, thread_number);
  return link;
}

// The roots that last longer than a call.
void Roots::reach_lasting_roots() {
  _threads.for_each([&](const NamedThread& named) {
    auto link = [&] { return frame_root(named.name, nullptr, named.number); };
    _search.reach_root(named.thread->vthread(), link);
    _search.reach_root(named.thread->threadObj(), link);
  });
  uint32_t link = _links.add_root("[JNI global]");
  auto handles = slot_closure([&](auto* handle) { _search.reach_root(References::peek_handle(handle), [&] { return link; }); });
  JNIHandles::oops_do(&handles);
  _search.exhaust();

  // The other built-in loaders are objects, which static fields have led to.
  link = _links.add_root("[class loader bootstrap]");
  ClassLoaderData::the_null_class_loader_data()->oops_do(&handles, ClassLoaderData::_claim_none);
  link = _links.add_root("[VM]");
  OopStorageSet::strong_oops_do(&handles);
}

static const Method* method_of(const frame& physical) {
  return physical.is_interpreted_frame() ? physical.interpreter_frame_method() :
         physical.cb() != nullptr && physical.cb()->is_nmethod() ? physical.cb()->as_nmethod()->method() : nullptr;
}

void Roots::reach_locals(const NamedThread& named) {
  if (_search.is_over()) {
    return;
  }
  ResourceMark rm;
  JavaThread* const thread = named.thread;
  // After this, a concurrent collector has left no stale reference in the thread.
  StackWatermarkSet::finish_processing(thread, nullptr, StackWatermarkKind::gc);
  const Method* method = nullptr;
  auto locals = slot_closure([&](auto* place) {
    _search.reach_root(RawAccess<>::oop_load(place), [&] { return frame_root(named.name, method, named.number); });
  });
  if (thread->has_last_Java_frame()) {
    for (StackFrameStream frames(thread, true /* update */, false /* process_frames */); !frames.is_done() && !_search.is_over(); frames.next()) {
      method = method_of(*frames.current());
      frames.current()->oops_do(&locals, nullptr, frames.register_map(), DerivedPointerIterationMode::_ignore);
      if (method != nullptr) {
        // A running method keeps its class loaded.
        oop mirror = method->method_holder()->java_mirror_no_keepalive();
        locals.do_oop(&mirror);
      }
    }
  }
  method = nullptr;
  thread->oops_do_no_frames(&locals, nullptr);
}

void Roots::reach_frozen_locals(oop object) {
  ResourceMark rm;
  const stackChunkOop chunk = stackChunkOopDesc::cast(object);
  const uint32_t thread = ++_chunk_count;
  struct Frame {
    const intptr_t* start;
    const Method* method;
  };
  GrowableArray<Frame> frames(32);
  frames.append({nullptr, nullptr});
  for (StackChunkFrameStream<ChunkFrames::Mixed> stream(chunk); !stream.is_done(); stream.next(SmallRegisterMap::instance())) {
    const Method* const method = stream.is_interpreted() ? stream.to_frame().interpreter_frame_method() :
                                 stream.is_compiled() ? stream.cb()->as_nmethod()->method() : nullptr;
    frames.append({stream.unextended_sp(), method});
    if (method != nullptr && _search.ledger().holds_class(method->method_holder())) {
      _search.reach_root(method->method_holder()->java_mirror_no_keepalive(), [&] { return frame_root(Index::none, method, thread); });
    }
  }
  int current = 0;
  auto locals = slot_closure([&](auto* place) {
    if ((intptr_t*)place < chunk->start_address()) {
      return; // an ordinary field
    }
    _search.reach_root(chunk->load_oop(place), [&] {
      // The places come nearly in the order of the frames.
      while (current + 1 < frames.length() && frames.at(current + 1).start <= (intptr_t*)place) {
        current++;
      }
      while (frames.at(current).start > (intptr_t*)place) {
        current--;
      }
      return frame_root(Index::none, frames.at(current).method, thread);
    });
  });
  chunk->oop_iterate(static_cast<OopIterateClosure*>(&locals));
}

// What the frames of one virtual thread hold may be further virtual threads.
void Roots::reach_stack_chunks() {
  oop chunk = _search.take_stack_chunk();
  do {
    for (; chunk != nullptr; chunk = _search.take_stack_chunk()) {
      reach_frozen_locals(chunk);
      if (_search.is_crowded()) {
        _search.exhaust();
      }
    }
    _search.exhaust();
  } while ((chunk = _search.take_stack_chunk()) != nullptr);
}

const char* Roots::search_all() {
  const char* unfinished = "everything";
  auto unless_over = [&](const char* missing_if_it_ends_here, auto reach) {
    if (!_search.is_over()) {
      unfinished = missing_if_it_ends_here;
      reach();
      _search.exhaust();
    }
  };
  unless_over("some of what static fields hold, and all that only threads, native code or soft references hold", [&] {
    reach_statics();
  });
  unless_over("some of what threads, native code and the JVM hold, and all that only local variables or soft references hold", [&] {
    list_threads();
    reach_lasting_roots();
  });
  unless_over("some of what local variables hold, and all that only soft references hold", [&] {
    _threads.for_each([&](const NamedThread& named) { reach_locals(named); });
    reach_stack_chunks();
  });
  unless_over("some of what only soft references and finalizers hold", [&] {
    while (!_search.is_over() && _search.reach_referents()) {
      reach_stack_chunks();
    }
  });
  return _search.end() == Search::End::complete ? nullptr : unfinished;
}

} // namespace heapsampler
