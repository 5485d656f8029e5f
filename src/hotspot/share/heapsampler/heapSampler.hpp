// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHARE_HEAPSAMPLER_HEAPSAMPLER_HPP
#define SHARE_HEAPSAMPLER_HEAPSAMPLER_HPP

#include "memory/allocation.hpp"
#include "memory/allStatic.hpp"
#include "oops/oopsHierarchy.hpp"
#include "runtime/atomic.hpp"
#include "utilities/globalDefinitions.hpp"

class BoolObjectClosure;
class ClassLoaderData;
class CodeBlob;
class Handle;
class JavaThread;
class JvmtiEnv;
class OopClosure;
struct jvmtiExtensionFunctionInfo;

// The sampler keeps recordings of what a program does, by Java stack. A heap recording picks
// allocations at random byte distances, and follows each picked object until it dies. A native
// recording does the same outside the heap. A census counts all that is in the heap at one moment,
// by what holds it.
//
// This header is all that the rest of HotSpot sees: the hooks that it calls. Everything else is in
// the namespace heapsampler, in these folders. Each includes only the ones listed before it.
//
//   utilities   containers, the memory limit, locks and text
//   stack       finds a thread's stack, names its frames and stores it; knows no kind of sample
//   sites       lanes, in which samples wait, and the totals for each stack and set of labels
//   pprof       writes a profile of any sample types and labels
//   paths       searches the heap from its roots, to find what holds each object
//   recording   what all kinds of recording share: settings, the life cycle and the registry
//   heap        the heap recording: when to sample, and following objects through collections
//   native      the native recording: seeing malloc and free, and following addresses
//   census      the census, and the recording that takes one when it writes
//   output      when profiles are written, and to which files
//   interfaces  the flag, jcmd, JVMTI and the hooks that concern every recording
//
// Three rules keep the sampler from harming the program. Taking a sample never checks for a
// safepoint. Work that grows with a recording is done in slices, or in a blocked thread. No
// allocation of the sampler ends the VM when it fails.
//
// The order of the locks is in utilities/heapSamplerLocks.hpp.
class HeapSampler : AllStatic {
public:
  // Life cycle

  static void add_start_flag(const char* options);
  static void initialize();
  // Java threads can be started from now on.
  static void vm_started();
  static void before_exit();

  // Allocation

  static bool may_lower_tlab_end() { return Atomic::load(&_has_sampled); }

  // Only for an object that did not fit below the end of the TLAB, since no other can be a sample.
  // It may be a stack chunk that is still being built: only its address is used.
  static void allocated(JavaThread* thread, oop object, Klass* klass, size_t words) {
    if (Atomic::load(&_is_sampling)) {
      allocated_while_sampling(thread, object, klass, words);
    }
  }

  static void allocation_failed(JavaThread* thread, Klass* klass, size_t words);
  static void metaspace_exhausted(JavaThread* thread, size_t words);
  // Its stack trace is about to be filled in.
  static void throwable_constructed(JavaThread* thread, const Handle& throwable);

  // The virtual thread is already mounted on `carrier`.
  static void continuation_resumed(JavaThread* carrier) {
    if (Atomic::load(&_is_filtering_threads)) {
      resumed_while_filtering(carrier);
    }
  }

  // Native memory

  static bool follows_native() { return Atomic::load_acquire(&_follows_native); }

  // Does the work of os::realloc for Unsafe, while follows_native().
  static void* unsafe_reallocate(void* old_memory, size_t bytes);

  static void metadata_allocated(ClassLoaderData* loader, void* memory, size_t words) {
    if (follows_native()) {
      metadata_allocated_while_following(loader, memory, words);
    }
  }

  static void before_free(void* memory) {
    if (follows_native()) {
      before_free_while_following(memory);
    }
  }

  // Gives the address to use for what dlsym has found. That is another only for malloc and its kin.
  static void* symbol_found(const char* name, void* address);

  // The current thread has done what its poll was armed for, and is about to disarm it.
  static void poll_processed(JavaThread* thread);

  // Unloading

  static void code_freed(const CodeBlob* code);
  static void method_freed(Method* method);
  static void classes_unloaded();

  // Collection

  enum class Collection {
    young,     // frees only young and humongous objects
    mixed,     // also frees some old objects, without finding out which others are alive
    whole_heap
  };

  static Collection young_or_whole_heap(bool young) { return young ? Collection::young : Collection::whole_heap; }

  // Called at a safepoint. A collection that is abandoned needs no further call.
  static void collection_began(Collection kind);
  // Called once the references to the dead objects have been cleared.
  static void collection_ended(Collection kind);

  // Surrounds the weak processing of a collection that fits in one pause.
  class Pause : public StackObj {
    const Collection _kind;
  public:
    explicit Pause(Collection kind);
    ~Pause();
  };

  static void weak_oops_do(BoolObjectClosure* is_alive, OopClosure* keep_alive);
  static void oops_do(OopClosure* closure);

  // These run beside the program. The two that follow a marking also end the collection.
  static void shenandoah_marking_ended(Collection kind, void (*clear_or_update)(oop*));
  static void z_marking_ended(Collection kind);
  static void z_remap();

  // Interfaces

  static void register_commands(uint32_t export_flags);
  static bool is_command(const char* command_line);
  // The thread that answers jcmd starts with the first command. Its object is made at once, so that it can start on a full heap.
  static void reserve_attach_listener();
  static Handle attach_listener_object(const char* name, JavaThread* current);
  static jvmtiExtensionFunctionInfo* jvmti_extension();
  static void close_recording_of(JvmtiEnv* env);

  // What the inline hooks read, so that they cost one load while nothing is recorded.
  static void set_sampling(bool is_sampling, bool is_filtering_threads) {
    Atomic::store(&_has_sampled, true);
    Atomic::store(&_is_filtering_threads, is_filtering_threads);
    Atomic::release_store(&_is_sampling, is_sampling);
  }

  static void set_following_native(bool value) { Atomic::release_store(&_follows_native, value); }

private:
  static volatile bool _is_sampling;
  static volatile bool _has_sampled;
  static volatile bool _is_filtering_threads;
  static volatile bool _follows_native;

  static void allocated_while_sampling(JavaThread* thread, oop object, Klass* klass, size_t words);
  static void resumed_while_filtering(JavaThread* carrier);
  static void metadata_allocated_while_following(ClassLoaderData* loader, void* memory, size_t words);
  static void before_free_while_following(void* memory);
};

#endif // SHARE_HEAPSAMPLER_HEAPSAMPLER_HPP
