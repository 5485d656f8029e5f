// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

// Calls the sampler's functions in each JVMTI phase and prints the outcome, for TestPhases.java.
//
// Each -agentlib of this library makes an environment with the capability, and then takes those
// of these steps that its option names, in this order: start (at rate 0), restart (at the largest
// rate), stop, relinquish, dispose, probe (call every function in every phase), report (print the
// results in VMDeath).

#include <cstdio>
#include <string>
#include <vector>

#include "heapSamplerAgents.hpp"

static std::vector<jvmtiEnv*> environments;
static jvmtiEnv* probed;
static jvmtiExtensionFunction get_heap_profile;

static void print(const char* phase, const char* what, jlong value) {
  printf("%s %s: %lld\n", phase, what, static_cast<long long>(value));
  fflush(stdout);
}

static void read_everything(jvmtiEnv* jvmti, const char* phase) {
  jvmtiStackTraces live = {};
  jvmtiStackTraces garbage = {};
  jvmtiStackTraces frequent = {};
  jvmtiHeapSamplingStats stats = {};
  jint size = 0;
  unsigned char* bytes = nullptr;
  print(phase, "GetLiveTraces", jvmti->GetLiveTraces(&live));
  print(phase, "GetGarbageTraces", jvmti->GetGarbageTraces(&garbage));
  print(phase, "GetFrequentGarbageTraces", jvmti->GetFrequentGarbageTraces(&frequent));
  print(phase, "GetHeapSamplingStats", jvmti->GetHeapSamplingStats(&stats));
  print(phase, "GetHeapProfile", get_heap_profile(jvmti, &size, &bytes));
  print(phase, "live", live.trace_count);
  print(phase, "garbage", garbage.trace_count);
  print(phase, "frequent", frequent.trace_count);
  print(phase, "samples", stats.sample_count);
  print(phase, "collected", stats.garbage_collected_samples);
  print(phase, "profile", size);
  print(phase, "ReleaseTraces", jvmti->ReleaseTraces(&live));
  jvmti->ReleaseTraces(&garbage);
  jvmti->ReleaseTraces(&frequent);
  deallocate(jvmti, bytes);
}

static void probe(const char* phase) {
  print(phase, "negative rate", probed->StartHeapSampling(-1, 0));
  print(phase, "null result", probed->GetLiveTraces(nullptr));
  print(phase, "StartHeapSampling", probed->StartHeapSampling(INT32_MAX, 0));
  read_everything(probed, phase);
  print(phase, "StopHeapSampling", probed->StopHeapSampling());
}

static void JNICALL probe_primordial(jvmtiEnv* jvmti, JNIEnv*, jclass, jobject, const char*,
                                     jobject, jint, const unsigned char*, jint*, unsigned char**) {
  static bool done = false;
  jvmtiPhase phase = JVMTI_PHASE_DEAD;
  jvmti->GetPhase(&phase);
  if (phase == JVMTI_PHASE_PRIMORDIAL && !done) {
    done = true;
    probe("primordial");
  }
}

static void JNICALL probe_start(jvmtiEnv*, JNIEnv*) { probe("start"); }

static void JNICALL probe_init(jvmtiEnv*, JNIEnv*, jthread) { probe("init"); }

static void JNICALL probe_death(jvmtiEnv*, JNIEnv*) { probe("death"); }

static void JNICALL report(jvmtiEnv* jvmti, JNIEnv*) {
  jvmti->StopHeapSampling();
  jvmtiHeapSamplingStats stats = {};
  jvmti->GetHeapSamplingStats(&stats);
  print("report", "collected before", stats.garbage_collected_samples);
  read_everything(jvmti, "report");
}

static void listen(jvmtiEnv* jvmti, const jvmtiEventCallbacks& callbacks,
                   const std::vector<jvmtiEvent>& events) {
  jvmti->SetEventCallbacks(&callbacks, sizeof(callbacks));
  for (jvmtiEvent event : events) {
    jvmti->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr);
  }
}

static void probe_every_phase(jvmtiEnv* jvmti) {
  probed = jvmti;
  probe("onload");
  jvmtiCapabilities capabilities = {};
  capabilities.can_generate_all_class_hook_events = 1;
  capabilities.can_generate_early_class_hook_events = 1;
  jvmti->AddCapabilities(&capabilities);
  jvmtiEventCallbacks callbacks = {};
  callbacks.ClassFileLoadHook = probe_primordial;
  callbacks.VMStart = probe_start;
  callbacks.VMInit = probe_init;
  callbacks.VMDeath = probe_death;
  listen(jvmti, callbacks,
         {JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, JVMTI_EVENT_VM_START, JVMTI_EVENT_VM_INIT,
          JVMTI_EVENT_VM_DEATH});
}

extern "C" JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* options, void*) {
  const std::string steps = "," + std::string(options == nullptr ? "" : options) + ",";
  const auto wants = [&](const std::string& step) {
    return steps.find("," + step + ",") != std::string::npos;
  };
  const std::string name = "agent" + std::to_string(environments.size());
  jvmtiEnv* jvmti = new_environment(vm);
  environments.push_back(jvmti);
  get_heap_profile = find_get_heap_profile(jvmti);
  if (get_heap_profile == nullptr) {
    return JNI_ERR;
  }
  const jvmtiCapabilities capabilities = sampling_capability();
  print(name.c_str(), "without capability", jvmti->StartHeapSampling(0, 0));
  print(name.c_str(), "AddCapabilities", jvmti->AddCapabilities(&capabilities));
  if (wants("start")) {
    print(name.c_str(), "start", jvmti->StartHeapSampling(0, 0));
  }
  if (wants("restart")) {
    print(name.c_str(), "restart", jvmti->StartHeapSampling(INT32_MAX, 0));
  }
  if (wants("stop")) {
    print(name.c_str(), "stop", jvmti->StopHeapSampling());
  }
  if (wants("relinquish")) {
    print(name.c_str(), "relinquish", jvmti->RelinquishCapabilities(&capabilities));
  }
  if (wants("dispose")) {
    print(name.c_str(), "dispose", jvmti->DisposeEnvironment());
  }
  if (wants("probe")) {
    probe_every_phase(jvmti);
  }
  if (wants("report")) {
    jvmtiEventCallbacks callbacks = {};
    callbacks.VMDeath = report;
    listen(jvmti, callbacks, {JVMTI_EVENT_VM_DEATH});
  }
  return JNI_OK;
}

extern "C" JNIEXPORT void JNICALL Agent_OnUnload(JavaVM*) {
  if (probed != nullptr) {
    probe("dead");
    const jvmtiCapabilities capabilities = sampling_capability();
    print("dead", "RelinquishCapabilities", probed->RelinquishCapabilities(&capabilities));
    print("dead", "DisposeEnvironment", probed->DisposeEnvironment());
    probed = nullptr;
  }
}

NATIVE(jlong, Environment, madeOnLoad)(JNIEnv*, jclass, jint index) {
  return to_java(environments[index]);
}
