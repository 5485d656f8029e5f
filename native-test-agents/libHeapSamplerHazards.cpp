// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

// Calls of malloc where a sampler must neither wait nor walk the stack, for Hazards.java.

#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "heapSamplerAgents.hpp"

// Only a failing test waits this long.
static const int PATIENCE_SECONDS = 60;

// The compiler would leave out a block that nothing reads.
static void* allocate(jlong size) {
  void* volatile block = malloc(static_cast<size_t>(size));
  return block;
}

// Allocates twice as many blocks as the array has room for, and frees every second one at once.
static void fill(jlong* blocks, jsize count, jlong size) {
  for (jsize i = 0; i < count; i++) {
    free(allocate(size));
    blocks[i] = to_java(allocate(size));
  }
}

// Gives the elements of a Java array to a function that makes no JNI call.
template <typename Function>
static void with_blocks(JNIEnv* jni, jlongArray array, Function function) {
  const jsize count = jni->GetArrayLength(array);
  jlong* blocks = jni->GetLongArrayElements(array, nullptr);
  function(blocks, count);
  jni->ReleaseLongArrayElements(array, blocks, 0);
}

static bool await(const std::atomic<bool>& flag) {
  for (int millis = 0; !flag && millis < PATIENCE_SECONDS * 1000; millis++) {
    usleep(1000);
  }
  return flag;
}

OFF_HEAP(void, Hazards, fillUnattached)(JNIEnv* jni, jclass, jlongArray array, jlong size, jint threads) {
  with_blocks(jni, array, [=](jlong* blocks, jsize count) {
    std::vector<std::thread> running;
    for (jint i = 0; i < threads; i++) {
      running.emplace_back(fill, blocks + i * (count / threads), count / threads, size);
    }
    for (std::thread& thread : running) {
      thread.join();
    }
  });
}

OFF_HEAP(void, Hazards, freeUnattached)(JNIEnv* jni, jclass, jlongArray array) {
  with_blocks(jni, array, [](jlong* blocks, jsize count) {
    std::thread([=] {
      for (jsize i = 0; i < count; i++) {
        free(from_java<void>(blocks[i]));
      }
    }).join();
  });
}

OFF_HEAP(void, Hazards, fillAroundAttachment)(JNIEnv* jni, jclass, jlongArray array, jlong size) {
  JavaVM* vm = vm_of(jni);
  with_blocks(jni, array, [=](jlong* blocks, jsize count) {
    std::thread([=] {
      void* attached = nullptr;
      vm->AttachCurrentThread(&attached, nullptr);
      fill(blocks, count / 2, size);
      vm->DetachCurrentThread();
      fill(blocks + count / 2, count / 2, size);
    }).join();
  });
}

OFF_HEAP(void, Hazards, fillInCriticalSection)(JNIEnv* jni, jclass, jlongArray array, jlong size) {
  const jsize count = jni->GetArrayLength(array);
  void* blocks = jni->GetPrimitiveArrayCritical(array, nullptr);
  fill(static_cast<jlong*>(blocks), count, size);
  jni->ReleasePrimitiveArrayCritical(array, blocks, 0);
}

OFF_HEAP(void, Hazards, throwAndFill)(JNIEnv* jni, jclass, jlongArray array, jlong size, jthrowable error) {
  with_blocks(jni, array, [=](jlong* blocks, jsize count) {
    jni->Throw(error);
    fill(blocks, count, size);
  });
}

// A coroutine takes no pointer as an argument.
static thread_local const std::function<void()>* coroutine_body;

OFF_HEAP(void, Hazards, fillOnOwnStack)(JNIEnv* jni, jclass, jlongArray array, jlong size) {
  with_blocks(jni, array, [=](jlong* blocks, jsize count) {
    std::vector<char> stack(64 * 1024);
    ucontext_t caller;
    ucontext_t coroutine;
    getcontext(&coroutine);
    coroutine.uc_stack = {stack.data(), 0, stack.size()};
    coroutine.uc_link = &caller;
    const std::function<void()> body = [=] { fill(blocks, count, size); };
    coroutine_body = &body;
    makecontext(&coroutine, [] { (*coroutine_body)(); }, 0);
    swapcontext(&caller, &coroutine);
  });
}

static std::atomic<bool> awaiting_pause;
static std::atomic<bool> paused;
static std::atomic<bool> filled;
static std::atomic<bool> filled_in_pause;

// The JVM calls this in the pause, which therefore lasts until the other thread is done.
static void JNICALL prolong_pause(jvmtiEnv*) {
  if (awaiting_pause.exchange(false)) {
    paused = true;
    filled_in_pause = await(filled);
  }
}

OFF_HEAP(jboolean, Hazards, fillInNextPause)(JNIEnv* jni, jclass, jlongArray array, jlong size) {
  jvmtiEnv* jvmti = new_environment(vm_of(jni));
  jvmtiCapabilities capabilities = {};
  capabilities.can_generate_garbage_collection_events = 1;
  jvmtiEventCallbacks callbacks = {};
  callbacks.GarbageCollectionStart = prolong_pause;
  jvmti->AddCapabilities(&capabilities);
  jvmti->SetEventCallbacks(&callbacks, sizeof(callbacks));
  jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_GARBAGE_COLLECTION_START, nullptr);
  with_blocks(jni, array, [=](jlong* blocks, jsize count) {
    paused = filled = filled_in_pause = false;
    awaiting_pause = true;
    await(paused);
    fill(blocks, count, size);
    filled = true;
  });
  jvmti->DisposeEnvironment();
  return filled_in_pause;
}

static std::mutex library_lock;
static std::atomic<bool> lock_is_wanted;

// For a critical downcall, which holds up every safepoint while it waits here.
extern "C" JNIEXPORT jlong heapsampler_take_lock(jlong, jlong) {
  lock_is_wanted = true;
  std::lock_guard<std::mutex> guard(library_lock);
  return 0;
}

OFF_HEAP(void, Hazards, fillUnderWantedLock)(JNIEnv* jni, jclass, jlongArray array, jlong size) {
  with_blocks(jni, array, [=](jlong* blocks, jsize count) {
    std::lock_guard<std::mutex> guard(library_lock);
    // A pause may be under way, which cannot end before the lock is free, so this wait is short.
    lock_is_wanted = false;
    for (int millis = 0; !lock_is_wanted && millis < 10; millis++) {
      usleep(1000);
    }
    // This leaves another thread time to ask for a pause.
    usleep(10 * 1000);
    fill(blocks, count, size);
  });
}

OFF_HEAP(jint, Hazards, forkAndAllocate)(JNIEnv*, jclass, jlong inherited) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(PATIENCE_SECONDS);
    free(from_java<void>(inherited));
    jlong blocks[500];
    fill(blocks, 500, 4096);
    _exit(0);
  }
  int status = -1;
  while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

OFF_HEAP(jint, Hazards, errnoAfterMallocAndFree)(JNIEnv*, jclass, jint before, jlong size) {
  // The compiler takes for granted that free leaves errno alone.
  volatile int& error = errno;
  error = before;
  free(allocate(size));
  return error;
}
