// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "utilities/macros.hpp"
#if INCLUDE_JVMTI
#include "heapsampler/interfaces/heapSamplerJvmti.hpp"
#include "heapsampler/interfaces/heapSamplerOptions.hpp"
#include "heapsampler/interfaces/heapSamplerStart.hpp"
#include "heapsampler/interfaces/heapSamplerTraces.hpp"
#include "heapsampler/output/heapSamplerDump.hpp"
#include "heapsampler/recording/heapSamplerControl.hpp"
#include "heapsampler/recording/heapSamplerRegistry.hpp"
#include "heapsampler/utilities/heapSamplerBlocking.hpp"
#include "jvmtifiles/jvmtiEnv.hpp"
#include "logging/log.hpp"

using namespace heapsampler;

static const jint default_max_storage = 200;

struct EarlyRecording {
  const JvmtiEnv* env; // null in a free place
  jint rate;
  jint max_storage;
  bool is_stopped;
};

static EarlyRecording early_recordings[max_recordings];

static EarlyRecording* find_early(const JvmtiEnv* env) {
  for (EarlyRecording& early : early_recordings) {
    if (early.env == env) {
      return &early;
    }
  }
  return nullptr;
}

static void start(const JvmtiEnv* env, jint rate, jint max_storage, Error& error) {
  static volatile uint last_number = 0;
  Settings settings = Options().settings;
  settings.agent = env;
  settings.rate = rate;
  settings.garbage_capacity = max_storage == 0 ? default_max_storage : max_storage;
  {
    const Registry::Pinned previous(env, nullptr);
    if (previous.exists()) {
      strcpy(settings.name, previous->settings().name);
    } else {
      jio_snprintf(settings.name, sizeof(settings.name), "%s%u", Settings::agent_name_prefix, Atomic::add(&last_number, 1u));
    }
  }
  Start::recording(settings, error);
}

void Jvmti::start_early_recordings() {
  for (const EarlyRecording& early : early_recordings) {
    if (early.env != nullptr) {
      Error error;
      start(early.env, early.rate, early.max_storage, error);
      if (error.is_set()) {
        log_warning(heapsampler)("An agent's recording did not start. %s", error.message());
      } else if (early.is_stopped) {
        Control::stop(*Registry::Pinned(early.env, nullptr));
      }
    }
  }
}

jvmtiError JvmtiEnv::StartHeapSampling(jint monitoring_rate, jint max_storage) {
  if (monitoring_rate < 0 || max_storage < 0) {
    return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  }
  if (!Registry::is_initialized()) {
    EarlyRecording* const early = find_early(this) != nullptr ? find_early(this) : find_early(nullptr);
    if (early == nullptr) {
      return JVMTI_ERROR_NOT_AVAILABLE;
    }
    *early = {this, monitoring_rate, max_storage, false};
    return JVMTI_ERROR_NONE;
  }
  Error error;
  start(this, monitoring_rate, max_storage, error);
  return !error.is_set() ? JVMTI_ERROR_NONE : error.kind() == Error::state ? JVMTI_ERROR_NOT_AVAILABLE : JVMTI_ERROR_OUT_OF_MEMORY;
}

jvmtiError JvmtiEnv::StopHeapSampling() {
  const Registry::Pinned recording(this, nullptr);
  if (recording.exists()) {
    Control::stop(*recording);
  } else if (EarlyRecording* const early = find_early(this)) {
    early->is_stopped = true;
  }
  return JVMTI_ERROR_NONE;
}

void HeapSampler::close_recording_of(JvmtiEnv* env) {
  const Registry::Pinned recording(env, nullptr);
  if (recording.exists()) {
    Control::close(*recording);
  } else if (EarlyRecording* const early = find_early(env)) {
    *early = {};
  }
}

static jvmtiError get_traces(const JvmtiEnv* env, Snapshot::Content content, jvmtiStackTraces* result) {
  *result = {};
  const Registry::Pinned recording(env, nullptr);
  if (!recording.exists()) {
    return JVMTI_ERROR_NONE;
  }
  Snapshot snapshot(HeapRecording::cast(*recording), content);
  bool is_taken = false;
  Blocking::run([&] { is_taken = snapshot.take(); });
  return is_taken && Traces(snapshot).build(result) ? JVMTI_ERROR_NONE : JVMTI_ERROR_OUT_OF_MEMORY;
}

jvmtiError JvmtiEnv::GetLiveTraces(jvmtiStackTraces* stack_traces) {
  return get_traces(this, Snapshot::Content::live, stack_traces);
}

jvmtiError JvmtiEnv::GetGarbageTraces(jvmtiStackTraces* stack_traces) {
  return get_traces(this, Snapshot::Content::recent_garbage, stack_traces);
}

jvmtiError JvmtiEnv::GetFrequentGarbageTraces(jvmtiStackTraces* stack_traces) {
  return get_traces(this, Snapshot::Content::garbage_subset, stack_traces);
}

jvmtiError JvmtiEnv::ReleaseTraces(jvmtiStackTraces* stack_traces) {
  Traces::release(stack_traces);
  return JVMTI_ERROR_NONE;
}

jvmtiError JvmtiEnv::GetHeapSamplingStats(jvmtiHeapSamplingStats* stats) {
  *stats = {};
  const Registry::Pinned recording(this, nullptr);
  if (recording.exists()) {
    const HeapRecording::Summary summary = HeapRecording::cast(*recording).summary();
    *stats = {(jlong)summary.samples.taken, (jlong)summary.samples.collected, (jlong)summary.lanes.distance_sum,
              (jlong)summary.lanes.distances, (jlong)summary.lanes.depth_sum};
  }
  return JVMTI_ERROR_NONE;
}

static jvmtiError encode(JvmtiEnv* env, Recording& recording, jint* size, unsigned char** bytes) {
  Dump dump(recording, "jvmti");
  dump.note_no_collection();
  Buffer profile;
  Error error;
  dump.encode(DumpSettings(), profile, error);
  if (error.is_set() || profile.length() > (size_t)max_jint || env->allocate(profile.length(), bytes) != JVMTI_ERROR_NONE) {
    return error.kind() == Error::io ? JVMTI_ERROR_INTERNAL : JVMTI_ERROR_OUT_OF_MEMORY;
  }
  memcpy(*bytes, profile.text(), profile.length());
  *size = (jint)profile.length();
  return JVMTI_ERROR_NONE;
}

static jvmtiError get_profile(JvmtiEnv* env, jint* size, unsigned char** bytes) {
  const Registry::Pinned recording(env, nullptr);
  if (recording.exists()) {
    return encode(env, *recording, size, bytes);
  }
  Recording* const empty = HeapRecording::create(Options().settings);
  if (empty == nullptr) {
    return JVMTI_ERROR_OUT_OF_MEMORY;
  }
  const jvmtiError result = encode(env, *empty, size, bytes);
  Registry::unpin(empty);
  return result;
}

// An extension has no generated wrapper, so this makes the same checks in the same order.
static jvmtiError JNICALL GetHeapProfile(jvmtiEnv* external_env, ...) {
  va_list arguments;
  va_start(arguments, external_env);
  jint* const size = va_arg(arguments, jint*);
  unsigned char** const bytes = va_arg(arguments, unsigned char**);
  va_end(arguments);

  if (!JvmtiEnv::is_vm_live()) {
    return JVMTI_ERROR_WRONG_PHASE;
  }
  Thread* const thread = Thread::current_or_null();
  if (thread == nullptr || !thread->is_Java_thread()) {
    return JVMTI_ERROR_UNATTACHED_THREAD;
  }
  JvmtiEnv* const env = JvmtiEnv::JvmtiEnv_from_jvmti_env(external_env);
  if (!env->is_valid()) {
    return JVMTI_ERROR_INVALID_ENVIRONMENT;
  }
  if (env->get_capabilities()->can_sample_heap == 0) {
    return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
  }
  if (size == nullptr || bytes == nullptr) {
    return JVMTI_ERROR_NULL_POINTER;
  }
  MACOS_AARCH64_ONLY(ThreadWXEnable wx(WXWrite, thread);)
  ThreadInVMfromNative in_vm(JavaThread::cast(thread));
  return get_profile(env, size, bytes);
}

jvmtiExtensionFunctionInfo* HeapSampler::jvmti_extension() {
  static jvmtiParamInfo parameters[] = {
    {(char*)"size", JVMTI_KIND_OUT, JVMTI_TYPE_JINT, JNI_FALSE},
    {(char*)"bytes", JVMTI_KIND_ALLOC_BUF, JVMTI_TYPE_JBYTE, JNI_FALSE}
  };
  static jvmtiError errors[] = {JVMTI_ERROR_MUST_POSSESS_CAPABILITY};
  static jvmtiExtensionFunctionInfo info = {
    GetHeapProfile, (char*)"org.heapsampler.GetHeapProfile",
    (char*)"Get this environment's heap recording as a gzipped pprof profile",
    ARRAY_SIZE(parameters), parameters, ARRAY_SIZE(errors), errors
  };
  return &info;
}

#endif // INCLUDE_JVMTI
