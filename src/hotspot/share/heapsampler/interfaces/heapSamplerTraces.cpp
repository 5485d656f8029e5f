// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "heapsampler/interfaces/heapSamplerTraces.hpp"
#include "heapsampler/utilities/heapSamplerBlocking.hpp"
#ifdef LINUX
#include "os_linux.hpp"
#endif

namespace heapsampler {

// The signature of a class that could not be stored at the memory limit.
static const char other_class[] = "L[other];";

uint32_t Traces::count_sites(const Snapshot& snapshot) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < snapshot.sample_count(); i++) {
    count = MAX2(count, snapshot.sample(i).site + 1);
  }
  return count;
}

Traces::Traces(const Snapshot& snapshot) :
  _snapshot(snapshot),
  _names(snapshot.recording().names()),
  _sites(snapshot.recording().sites()),
  _memory(Memory::transient),
  _stacks(_memory),
  _stack_index(_memory),
  _frame_count(0),
  _string_bytes(sizeof(other_class)),
  _site_count(0),
  _stack_of_site(nullptr),
  _string_places(nullptr),
  _frames(nullptr) {}

Traces::~Traces() {
  _memory.free(_stack_of_site, _site_count * sizeof(uint32_t));
  _memory.free(_string_places, _snapshot.name_counts().strings * sizeof(size_t));
  _memory.free(_frames, _snapshot.name_counts().frames * sizeof(jvmtiCallFrame));
}

// Leaves out the frames that stand for no method. Returns the depth.
uint32_t Traces::read_stack(uint32_t site, uint32_t* frames) const {
  const uint count = _sites.read_stack(site, frames);
  if (frames[0] >= Names::first_java_frame) {
    return count; // only a stack with such a root has any
  }
  uint32_t depth = 0;
  for (uint i = 0; i < count; i++) {
    if (frames[i] >= Names::first_java_frame) {
      frames[depth++] = frames[i];
    }
  }
  return depth;
}

void Traces::need_string(uint32_t id) {
  if (id != Index::none && _string_places[id] == 0) {
    _string_places[id] = _string_bytes;
    _string_bytes += strlen(_names.string(id)) + 1;
  }
}

void Traces::need_frame(uint32_t id) {
  const Names::MethodName& method = _names.method(_names.frame(id).method);
  need_string(method.class_signature);
  need_string(method.name);
  need_string(method.signature);
  need_string(method.source_file);
  _frames[id].method_name = const_cast<char*>(_names.string(method.name));
}

bool Traces::need_site(uint32_t site) {
  const uint32_t klass = _sites.labels(site).subject;
  need_string(klass == Names::other ? Index::none : _names.class_signature(klass));
  uint32_t frames[max_depth + 1];
  const uint32_t depth = read_stack(site, frames);
  const uint64_t hash = Hash::of_bytes(frames, depth * sizeof(uint32_t));
  uint32_t id = _stack_index.find(hash, [&](uint32_t other) { return _stacks[other].hash == hash; });
  if (id == Index::none) {
    id = _stack_index.add(hash, _stacks, Stack{hash, _frame_count, site, depth});
    _frame_count += depth;
    for (uint32_t i = 0; i < depth; i++) {
      if (_frames[frames[i]].method_name == nullptr) {
        need_frame(frames[i]);
      }
    }
  }
  _stack_of_site[site] = id + 1;
  return id != Index::none;
}

bool Traces::measure() {
  _site_count = count_sites(_snapshot);
  _stack_of_site = _memory.allocate_zeroed<uint32_t>(_site_count);
  _string_places = _memory.allocate_zeroed<size_t>(_snapshot.name_counts().strings);
  _frames = _memory.allocate_zeroed<jvmtiCallFrame>(_snapshot.name_counts().frames);
  bool succeeded = !_memory.ran_short();
  for (uint32_t i = 0; succeeded && i < _snapshot.sample_count(); i++) {
    const uint32_t site = _snapshot.sample(i).site;
    succeeded = _stack_of_site[site] != 0 || need_site(site);
  }
  return succeeded;
}

void Traces::find_method_ids() {
  for (uint32_t id = Names::first_java_frame; id < _snapshot.name_counts().frames; id++) {
    if (_frames[id].method_name != nullptr) {
      _frames[id].method_id = _names.jmethod_id(_names.frame(id).method);
    }
    if (id % 1024 == 0) {
      Blocking::run([] {}); // lets a safepoint happen
    }
  }
}

void Traces::fill(char* result) {
  jvmtiStackTrace* const traces = (jvmtiStackTrace*)result;
  jvmtiCallFrame* const frames = (jvmtiCallFrame*)(traces + _snapshot.sample_count());
  char* const strings = (char*)(frames + _frame_count);
  auto string = [&](uint32_t id) { return id == Index::none ? nullptr : strings + _string_places[id]; };

  strcpy(strings, other_class);
  for (uint32_t id = 0; id < _snapshot.name_counts().strings; id++) {
    if (_string_places[id] != 0) {
      strcpy(string(id), _names.string(id));
    }
  }
  for (uint32_t id = Names::first_java_frame; id < _snapshot.name_counts().frames; id++) {
    if (_frames[id].method_name != nullptr) {
      const Names::Frame& frame = _names.frame(id);
      const Names::MethodName& method = _names.method(frame.method);
      _frames[id] = {frame.bci, _frames[id].method_id, string(method.class_signature), string(method.name),
                     string(method.signature), string(method.source_file), frame.line};
    }
  }
  _stacks.for_each([&](const Stack& stack) {
    uint32_t outermost_first[max_depth + 1];
    const uint32_t depth = read_stack(stack.site, outermost_first);
    for (uint32_t i = 0; i < depth; i++) {
      frames[stack.first_frame + i] = _frames[outermost_first[depth - 1 - i]];
    }
  });
  const uint64_t rate = _snapshot.recording().settings().rate;
  for (uint32_t i = 0; i < _snapshot.sample_count(); i++) {
    const Sample& sample = _snapshot.sample(i);
    const Stack& stack = _stacks[_stack_of_site[sample.site] - 1];
    const uint32_t klass = _sites.labels(sample.site).subject;
    traces[i] = {sample.env, stack.depth == 0 ? nullptr : frames + stack.first_frame, (jint)stack.depth, (jlong)sample.bytes(),
                 sample.thread_id, klass == Names::other ? strings : string(_names.class_signature(klass)),
                 sample.weight(rate), (jint)_snapshot.age_of(sample), (jlong)sample.id,
                 _snapshot.time_of(sample)};
  }
}

// With small pages, the faults for a large result take longer than filling it.
static char* allocate_result(size_t size) {
  char* const block = (char*)os::malloc(size, mtServiceability);
#ifdef LINUX
  const size_t huge_page = 2 * M;
  if (block != nullptr && size >= 16 * huge_page) {
    char* const start = align_up(block, huge_page);
    os::Linux::madvise_transparent_huge_pages(start, align_down(block + size, huge_page) - start);
  }
#endif
  return block;
}

bool Traces::build(jvmtiStackTraces* result) {
  assert_java_thread_in_vm();
  *result = {};
  if (_snapshot.sample_count() == 0) {
    return true;
  }
  char* block = nullptr;
  Blocking::run([&] {
    if (measure()) {
      const size_t size = _snapshot.sample_count() * sizeof(jvmtiStackTrace) + _frame_count * sizeof(jvmtiCallFrame) + _string_bytes;
      block = allocate_result(size);
    }
  });
  if (block == nullptr) {
    return false;
  }
  find_method_ids();
  Blocking::run([&] { fill(block); });
  *result = {(jvmtiStackTrace*)block, (jint)_snapshot.sample_count()};
  return true;
}

void Traces::release(jvmtiStackTraces* result) {
  Blocking::run([&] { os::free(result->stack_traces); });
  *result = {};
}

} // namespace heapsampler
