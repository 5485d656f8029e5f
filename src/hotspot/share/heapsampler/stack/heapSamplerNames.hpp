// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERNAMES_HPP
#define SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERNAMES_HPP

#include "heapsampler/stack/heapSamplerAdmission.hpp"
#include "heapsampler/stack/heapSamplerFrameCache.hpp"
#include "heapsampler/utilities/heapSamplerStrings.hpp"
#include "jni.h"
#include "runtime/mutex.hpp"

class InstanceKlass;
class Klass;
class Method;
class Symbol;

namespace heapsampler {

// Gives small ids to frames, classes and threads, and copies what it takes to name them
// after they are gone. Strings are in modified UTF-8. A record with a known id can be
// read without the lock.
class Names {
public:
  // The id of whatever could not be stored.
  static const uint32_t other = 0;

  // Frames that stand for no method.
  static const uint32_t truncated = 1;
  static const uint32_t folded = 2;
  static const uint32_t no_java_frame = 3;
  static const uint32_t first_java_frame = 4;

  // The owner of the JDK's code, and of generated code that stack traces hide.
  static const uint32_t no_owner = 0;

  struct Position {
    Method* method;
    int bci;
  };

  struct Frame {
    uint32_t method;
    int32_t bci;  // -1 in a native method
    int32_t line; // -1 if unknown
    uint32_t owner; // the same for all the code of one library or application; see Folding
  };

  struct MethodName {
    Method* method;        // null once freed
    InstanceKlass* holder; // null once no version of the method is loaded
    uint32_t idnum;
    uint32_t class_signature;
    uint32_t name;
    uint32_t signature;
    uint32_t source_file;  // Index::none if unknown
    bool is_from_folder;   // see Origins
  };

  struct ThreadName {
    int64_t id;
    uint32_t name;
  };

private:
  struct ClassName {
    Klass* klass; // null once unloaded
    uint32_t signature;
    uint32_t source_file; // as it was when the class was first seen
    enum { unknown, folder, other } origin; // looked up with its first method
  };

  Mutex _lock;
  Admission _admission;
  Strings _strings;
  Blocks<MethodName> _methods;
  Blocks<Frame> _frames;
  Blocks<ClassName> _classes;
  Blocks<ThreadName> _threads;
  Index _method_index;
  Index _frame_index;
  Index _class_index;
  Index _thread_index;

  uint32_t find(const Method* method) const;
  uint32_t add(Method* method);
  uint32_t find(const Klass* klass) const;
  uint32_t add(Klass* klass);
  uint32_t add(const Symbol* symbol);
  uint32_t add_source_file(const Klass* klass);
  uint32_t find_frame(Method* method, int bci);
  void unlink_method(uint32_t id);

public:
  explicit Names(Memory& memory);

  // What GetStackTrace gives for a frame at this bci.
  static int shown_bci(const Method* method, int bci);

  // These give `other` at the memory limit. The positions come innermost first, and the ids outermost first.
  void find_frames(const Position* positions, uint count, uint32_t* ids);
  uint32_t frame_id(Method* method, int bci) {
    const Position position = {method, bci};
    uint32_t id;
    find_frames(&position, 1, &id);
    return id;
  }
  uint32_t class_id(Klass* klass);
  uint32_t thread_id(int64_t java_id, const char* name);

  // Drop pointers to metadata that is about to be freed. The second also drops its entries in the cache.
  void forget(const Method* method);
  void forget_unloaded(FrameCache& cache);

  // Null if the method is unloaded.
  jmethodID jmethod_id(uint32_t method);

  struct Counts {
    uint32_t strings;
    uint32_t methods;
    uint32_t frames;
    uint32_t classes;
  };

  // Upper bounds of the ids given out so far.
  Counts counts();

  const char* string(uint32_t id) const { return _strings[id]; }
  const Frame& frame(uint32_t id) const { return _frames[id - first_java_frame]; }
  const MethodName& method(uint32_t id) const { return _methods[id]; }
  uint32_t class_signature(uint32_t id) const { return _classes[id - 1].signature; }
  const ThreadName& thread(uint32_t id) const { return _threads[id - 1]; }
};

} // namespace heapsampler

#endif // SHARE_HEAPSAMPLER_STACK_HEAPSAMPLERNAMES_HPP
