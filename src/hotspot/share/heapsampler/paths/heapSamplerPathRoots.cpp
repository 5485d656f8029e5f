// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "classfile/classLoaderData.inline.hpp"
#include "classfile/classLoaderDataGraph.hpp"
#include "classfile/javaClasses.inline.hpp"
#include "code/nmethod.hpp"
#include "gc/shared/oopStorage.inline.hpp"
#include "gc/shared/oopStorageSet.inline.hpp"
#include "heapsampler/paths/heapSamplerPathSearch.inline.hpp"
#include "heapsampler/utilities/heapSamplerText.hpp"
#include "memory/iterator.inline.hpp"
#include "memory/resourceArea.hpp"
#include "oops/fieldStreams.inline.hpp"
#include "oops/oop.inline.hpp"
#include "oops/stackChunkOop.inline.hpp"
#include "runtime/frame.inline.hpp"
#include "runtime/jniHandles.hpp"
#include "runtime/signature.hpp"
#include "runtime/smallRegisterMap.inline.hpp"
#include "runtime/stackChunkFrameStream.inline.hpp"
#include "runtime/stackFrameStream.inline.hpp"
#include "runtime/stackWatermarkSet.hpp"
#include "runtime/threadSMR.hpp"

namespace heapsampler {

template <typename F>
static void for_each_loader_data(F f) {
  class Closure : public CLDClosure {
    F& _f;
  public:
    explicit Closure(F& f) : _f(f) {}
    void do_cld(ClassLoaderData* data) override { _f(data); }
  } closure(f);
  ClassLoaderDataGraph::loaded_cld_do(&closure);
}

static const Method* method_of(const frame& physical) {
  return physical.is_interpreted_frame() ? physical.interpreter_frame_method() :
         physical.cb() != nullptr && physical.cb()->is_nmethod() ? physical.cb()->as_nmethod()->method() : nullptr;
}

uint32_t PathSearch::take_root_text() {
  const uint32_t node = _tree.root(_text);
  _text.clear();
  if (node == Index::none) {
    end_search(End::memory_limit);
  }
  return node;
}

void PathSearch::reach_static_value(oop value) {
  const uint32_t node = take_root_text();
  const uintptr_t address = cast_from_oop<uintptr_t>(value);
  if (node != Index::none) {
    _static_value_index.add(Hash::of(address, 0), _static_values, Target{address, 0, node});
  }
  reach_root(value, node);
}

// The path to a thread-local's value is all inside the JDK. The field to mend is the one with its key.
uint32_t PathSearch::name_thread_local(oop entry, uint32_t node) {
  const uintptr_t key = cast_from_oop<uintptr_t>(java_lang_ref_Reference::unknown_referent_no_keepalive(entry));
  const uint32_t id = _static_value_index.find(Hash::of(key, 0), [&](uint32_t other) { return _static_values[other].address == key; });
  return id == Index::none ? node : _tree.follow(node, entry->klass(), _tree.thread_local_of(_static_values[id].node), entry->klass());
}

// The static fields of a loader that is in use are roots. Those of any other loader are reached
// through whatever holds the loader, since that is where a leak of loaders must be mended.
void PathSearch::reach_statics() {
  Blocks<const ClassLoaderData*> in_use(_memory);
  Index index(_memory);
  auto is_in_use = [&](const ClassLoaderData* data) {
    return index.find(Hash::of(p2i(data), 0), [&](uint32_t id) { return in_use[id] == data; }) != Index::none;
  };
  for (JavaThreadIteratorWithHandle threads; JavaThread* const thread = threads.next();) {
    oop loader = thread->threadObj() == nullptr ? (oop)nullptr : java_lang_Thread::context_class_loader(thread->threadObj());
    for (; loader != nullptr; loader = java_lang_ClassLoader::parent_no_keepalive(loader)) {
      const ClassLoaderData* const data = java_lang_ClassLoader::loader_data_acquire(loader);
      if (!is_in_use(data)) {
        index.add(Hash::of(p2i(data), 0), in_use, data);
      }
    }
  }

  class Statics : public KlassClosure {
    PathSearch& _search;
  public:
    explicit Statics(PathSearch& search) : _search(search) {}
    void do_klass(Klass* klass) override {
      const oop mirror = klass->is_instance_klass() ? klass->java_mirror_no_keepalive() : (oop)nullptr;
      if (mirror == nullptr || java_lang_Class::static_oop_field_count(mirror) == 0 || _search._is_over) {
        return;
      }
      for (JavaFieldStream field(InstanceKlass::cast(klass)); !field.done(); field.next()) {
        if (field.access_flags().is_static() && is_reference_type(Signature::basic_type(field.signature()))) {
          const oop value = HeapAccess<AS_NO_KEEPALIVE>::oop_load_at(mirror, field.offset());
          if (value != nullptr) {
            Text::append_class(_search._text, klass);
            _search._text.append('.');
            Text::append_utf8(_search._text, (const char*)field.name()->bytes(), field.name()->utf8_length());
            _search.reach_static_value(value);
          }
        }
      }
    }
  } statics(*this);
  for_each_loader_data([&](ClassLoaderData* data) {
    if (data->is_permanent_class_loader_data() || is_in_use(data)) {
      data->classes_do(&statics);
    }
  });
}

void PathSearch::begin_thread_text(JavaThread* thread) {
  ResourceMark rm;
  _text.append("[thread \"");
  Text::append_utf8(_text, thread->vthread() == nullptr ? "" : JavaThread::name_for(thread->vthread()));
  _text.append('"');
}

// The roots that last longer than a call.
void PathSearch::reach_lasting_roots() {
  uint32_t node;
  auto handles = slot_closure([&](auto* handle) { reach_root(peek_handle(handle), node); });
  for (JavaThreadIteratorWithHandle threads; JavaThread* const thread = threads.next();) {
    begin_thread_text(thread);
    _text.append(']');
    node = take_root_text();
    reach_root(thread->vthread(), node);
    reach_root(thread->threadObj(), node);
  }
  _text.append("[JNI global]");
  node = take_root_text();
  JNIHandles::oops_do(&handles);
  exhaust();

  // The other built-in loaders are objects, which static fields have led to.
  _text.append("[class loader bootstrap]");
  node = take_root_text();
  ClassLoaderData::the_null_class_loader_data()->oops_do(&handles, ClassLoaderData::_claim_none);
  _text.append("[VM]");
  node = take_root_text();
  OopStorageSet::strong_oops_do(&handles);
}

void PathSearch::reach_locals(JavaThread* thread) {
  ResourceMark rm;
  // After this, a concurrent collector has left no stale reference in the thread.
  StackWatermarkSet::finish_processing(thread, nullptr, StackWatermarkKind::gc);
  const Method* method = nullptr;
  uint32_t node = Index::none;
  auto locals = slot_closure([&](auto* place) {
    if (node == Index::none) {
      begin_thread_text(thread);
      if (method != nullptr) {
        _text.append(" in ");
        Text::append_method(_text, method);
      }
      _text.append(']');
      node = take_root_text();
    }
    reach_root(RawAccess<>::oop_load(place), node);
  });
  if (thread->has_last_Java_frame()) {
    for (StackFrameStream frames(thread, true /* update */, false /* process_frames */); !frames.is_done() && !_is_over; frames.next()) {
      const Method* const previous = method;
      method = method_of(*frames.current());
      node = method == previous ? node : Index::none;
      frames.current()->oops_do(&locals, nullptr, frames.register_map(), DerivedPointerIterationMode::_ignore);
      if (method != nullptr) {
        // A running method keeps its class loaded.
        oop mirror = method->method_holder()->java_mirror_no_keepalive();
        locals.do_oop(&mirror);
      }
    }
  }
  method = nullptr;
  node = Index::none;
  thread->oops_do_no_frames(&locals, nullptr);
}

void PathSearch::reach_frozen_locals(oop object) {
  ResourceMark rm;
  const stackChunkOop chunk = stackChunkOopDesc::cast(object);
  struct Frame {
    const intptr_t* start;
    const Method* method;
  };
  GrowableArray<Frame> frames;
  frames.append({nullptr, nullptr});
  for (StackChunkFrameStream<ChunkFrames::Mixed> stream(chunk); !stream.is_done(); stream.next(SmallRegisterMap::instance())) {
    frames.append({stream.unextended_sp(), stream.is_interpreted() ? stream.to_frame().interpreter_frame_method() :
                                           stream.is_compiled() ? stream.cb()->as_nmethod()->method() : nullptr});
  }
  int current = 0;
  uint32_t node = Index::none;
  auto locals = slot_closure([&](auto* place) {
    if ((intptr_t*)place < chunk->start_address()) {
      return; // an ordinary field
    }
    // The places come nearly in the order of the frames.
    const Method* const previous = frames.at(current).method;
    while (current + 1 < frames.length() && frames.at(current + 1).start <= (intptr_t*)place) {
      current++;
    }
    while (frames.at(current).start > (intptr_t*)place) {
      current--;
    }
    const Method* const method = frames.at(current).method;
    if (node == Index::none || method != previous) {
      _text.append("[virtual thread");
      if (method != nullptr) {
        _text.append(" in ");
        Text::append_method(_text, method);
      }
      _text.append(']');
      node = take_root_text();
    }
    reach_root(chunk->load_oop(place), node);
  });
  chunk->oop_iterate(static_cast<OopIterateClosure*>(&locals));
}

void PathSearch::reach_referents(PathQueue& references, PathTree::Pseudo link) {
  while (references.length() > 0 && !_is_over) {
    const uint64_t entry = references.take_first();
    const oop reference = object_of(entry);
    reach(java_lang_ref_Reference::unknown_referent_no_keepalive(reference), node_of(entry), reference->klass(), link);
  }
}

void PathSearch::search_from_roots() {
  reach_statics();
  exhaust();
  reach_lasting_roots();
  exhaust();
  for (JavaThreadIteratorWithHandle threads; JavaThread* const thread = threads.next();) {
    if (!_is_over) {
      reach_locals(thread);
      check_limits();
    }
  }
  do {
    while (_chunks.length() > 0 && !_is_over) {
      reach_frozen_locals(object_of(_chunks.take_first()));
      if (is_crowded()) {
        exhaust();
      }
      check_limits();
    }
    exhaust();
    if (_chunks.length() == 0) {
      const bool soft = _soft_references.length() > 0;
      reach_referents(soft ? _soft_references : _finalizers, soft ? PathTree::soft_reference : PathTree::finalizer);
      exhaust();
    }
  } while (!_is_over && _chunks.length() + _soft_references.length() + _finalizers.length() > 0);
}

} // namespace heapsampler
