// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "classfile/classLoaderData.inline.hpp"
#include "classfile/javaClasses.inline.hpp"
#include "heapsampler/paths/heapSamplerLastingLoaders.hpp"
#include "heapsampler/utilities/heapSamplerHash.hpp"
#include "runtime/safepoint.hpp"
#include "runtime/threadSMR.hpp"

namespace heapsampler {

LastingLoaders::LastingLoaders(Memory& memory) : _of_threads(memory), _index(memory) {
  assert_at_safepoint();
  for (JavaThreadIteratorWithHandle threads; JavaThread* const thread = threads.next();) {
    oop loader = thread->threadObj() == nullptr ? (oop)nullptr : java_lang_Thread::context_class_loader(thread->threadObj());
    for (; loader != nullptr; loader = java_lang_ClassLoader::parent_no_keepalive(loader)) {
      const ClassLoaderData* const data = java_lang_ClassLoader::loader_data_acquire(loader);
      if (data != nullptr && !has(data)) {
        _index.add(Hash::of(p2i(data), 0), _of_threads, data);
      }
    }
  }
}

bool LastingLoaders::has(const ClassLoaderData* data) const {
  return data->is_permanent_class_loader_data() ||
         _index.find(Hash::of(p2i(data), 0), [&](uint32_t id) { return _of_threads[id] == data; }) != Index::none;
}

} // namespace heapsampler
