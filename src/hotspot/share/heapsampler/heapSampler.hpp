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
class CodeBlob;
class JavaThread;
class JvmtiEnv;
class OopClosure;
struct jvmtiExtensionFunctionInfo;

// The heap sampler picks allocations at random byte distances and follows each
// picked object until it dies. This header is all that the rest of HotSpot sees.
//
// Data flows one way, through the folders in this order:
//
//   sampling    allocation slow path -> Schedule -> Lane, with its Walker
//   tables      a full Lane -> Names, Sites (totals per stack), Samples (followed objects)
//               a collection -> Collector -> Samples
//   recording   a Recording owns lanes and tables, and a Snapshot copies them
//   paths       a Snapshot's objects -> what holds each
//   profile     a Snapshot -> Rows -> Pprof -> Files
//   interfaces  jcmd, and JVMTI with its Traces
//
// Recordings share nothing but the limit in Memory. JVMTI, jcmd and the flag all start
// and stop them through Control.
//
// Schedule lowers the end of a thread's TLAB to its next sample, so the allocation
// fast path is unchanged. A thread that takes a sample locks one of a few Lanes,
// walks its stack and leaves the sample in the lane's buffer. All other work, and
// the tables that all threads share, wait until the buffer is emptied.
//
// A sample holds its object's address in a plain field. The collectors clear and
// update these fields through the hooks below. Nothing loads them with a barrier
// that keeps an object alive, and young collections skip the samples of old objects.
//
// Locks, outermost first: Control's semaphore, a lane's spin lock, then either the
// recording's lock or that of its Names. None but the semaphore is held across a
// safepoint check, and taking a sample never safepoints. No allocation of the
// sampler ends the VM when it fails.
class HeapSampler : AllStatic {
public:
  class Admission;
  class AutoGc;
  template <typename T> class Blocks;
  class Blocking;
  class Buffer;
  class CallSites;
  class Checkpoints;
  class Clock;
  class CollectingThread;
  class Collector;
  class Control;
  template <typename T> class Copyable;
  class Dump;
  class Error;
  class FairLock;
  class FastWalk;
  class Files;
  class Folding;
  class Footprints;
  struct Found;
  class FrameCache;
  class Garbage;
  class Gzip;
  class Hash;
  class Index;
  class Jvmti;
  class Lane;
  class Memory;
  class Names;
  class Options;
  class Origins;
  class Pace;
  class PathQueue;
  class PathSearch;
  class PathTree;
  class Paths;
  class Pprof;
  class Protobuf;
  class Random;
  class Recording;
  class Registry;
  class Rows;
  struct Sample;
  class SampleList;
  class Samples;
  class Schedule;
  class Series;
  class Sites;
  class Snapshot;
  class Stacks;
  class Statistics;
  class Status;
  class Step;
  class Strings;
  class Sweep;
  class Text;
  class Thinning;
  class ThreadFilter;
  class Timer;
  class Traces;
  class Walker;

  static const uint max_recordings = 8;
  static const uint max_depth = 1024;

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

  // The virtual thread is already mounted on `carrier`.
  static void continuation_resumed(JavaThread* carrier) {
    if (Atomic::load(&_is_filtering_threads)) {
      resumed_while_filtering(carrier);
    }
  }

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
  static jvmtiExtensionFunctionInfo* jvmti_extension();
  static void close_recording_of(JvmtiEnv* env);

private:
  static volatile bool _is_sampling;
  static volatile bool _has_sampled;
  static volatile bool _is_filtering_threads;

  static void allocated_while_sampling(JavaThread* thread, oop object, Klass* klass, size_t words);
  static void resumed_while_filtering(JavaThread* carrier);
};

#endif // SHARE_HEAPSAMPLER_HEAPSAMPLER_HPP
