// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
//
// A JVMTI agent that prints, when the JVM exits, where live memory and garbage come from.
//
//   cc -shared -fPIC -I$JDK/include -I$JDK/include/linux -o libheap_sites.so heap_sites.c
//   $JDK/bin/java -agentpath:$PWD/libheap_sites.so App

#include <jvmti.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BYTES_PER_SAMPLE = 64 * 1024, GARBAGE_SAMPLES_KEPT = 10000, SITES_SHOWN = 8 };

typedef struct {
  char name[256];
  double bytes;
} Site;

static int failed(jvmtiError error, const char* function) {
  if (error != JVMTI_ERROR_NONE) {
    fprintf(stderr, "heap_sites: %s failed with JVMTI error %d\n", function, error);
  }
  return error != JVMTI_ERROR_NONE;
}

// The innermost frame outside java.* and jdk.*: the code that fills a list says more than the list.
static void name_site(const jvmtiStackTrace* trace, Site* site) {
  strcpy(site->name, "[no Java frame]");
  for (jint i = 0; i < trace->frame_count; i++) {
    const jvmtiCallFrame* frame = &trace->frames[i];
    const char* holder = frame->class_signature + 1;  // "La/b/C;" without its first and last letter
    snprintf(site->name, sizeof site->name, "%.*s.%s:%d", (int)strlen(holder) - 1, holder,
             frame->method_name, frame->line_number);
    if (strncmp(holder, "java/", 5) != 0 && strncmp(holder, "jdk/", 4) != 0) break;
  }
  for (char* slash = site->name; (slash = strchr(slash, '/')) != NULL;) *slash = '.';
}

static int by_name(const void* a, const void* b) {
  return strcmp(((const Site*)a)->name, ((const Site*)b)->name);
}

static int largest_first(const void* a, const void* b) {
  double difference = ((const Site*)b)->bytes - ((const Site*)a)->bytes;
  return (difference > 0) - (difference < 0);
}

// Counts the traces that have survived min_age collections; each stands for `scale` samples.
static void print_sites(const char* title, const jvmtiStackTraces* traces, jint min_age, double scale) {
  Site* sites = calloc(traces->trace_count + 1, sizeof(Site));
  if (sites == NULL) return;
  int count = 0;
  double total = 0;
  for (jint i = 0; i < traces->trace_count; i++) {
    const jvmtiStackTrace* trace = &traces->stack_traces[i];
    if (trace->gc_age < min_age) continue;
    name_site(trace, &sites[count]);
    total += sites[count++].bytes = trace->size * trace->weight * scale;
  }

  qsort(sites, count, sizeof(Site), by_name);
  for (int i = count - 1; i > 0; i--) {
    if (by_name(&sites[i - 1], &sites[i]) == 0) {
      sites[i - 1].bytes += sites[i].bytes;
      sites[i].bytes = 0;
    }
  }
  qsort(sites, count, sizeof(Site), largest_first);

  printf("\n%s: %.1f MiB, estimated from %d samples\n", title, total / (1 << 20), count);
  for (int i = 0; i < count && i < SITES_SHOWN && sites[i].bytes > 0; i++) {
    printf("%9.1f MiB %5.1f%%  %s\n", sites[i].bytes / (1 << 20), 100 * sites[i].bytes / total,
           sites[i].name);
  }
  free(sites);
}

static void JNICALL on_vm_death(jvmtiEnv* jvmti, JNIEnv* jni) {
  (void)jni;
  jvmtiStackTraces traces;
  jvmtiHeapSamplingStats stats;

  // An object that no collection has looked at yet may well be dead, so leave out age 0.
  if (failed((*jvmti)->GetLiveTraces(jvmti, &traces), "GetLiveTraces")) return;
  print_sites("Live memory", &traces, 1, 1.0);
  (*jvmti)->ReleaseTraces(jvmti, &traces);

  // These traces are a uniform choice from all collected samples, so scale them up to all.
  if (failed((*jvmti)->GetHeapSamplingStats(jvmti, &stats), "GetHeapSamplingStats")) return;
  if (failed((*jvmti)->GetFrequentGarbageTraces(jvmti, &traces), "GetFrequentGarbageTraces")) return;
  print_sites("Garbage", &traces, 0, (double)stats.garbage_collected_samples / traces.trace_count);
  (*jvmti)->ReleaseTraces(jvmti, &traces);
  fflush(stdout);
}

// Another JVM may give the sampler's capability and functions another meaning; this name is safe.
static int has_sampler(jvmtiEnv* jvmti) {
  jint count;
  jvmtiExtensionFunctionInfo* functions;  // A few hundred bytes, once: not worth freeing here.
  if (failed((*jvmti)->GetExtensionFunctions(jvmti, &count, &functions), "GetExtensionFunctions")) return 0;
  for (jint i = 0; i < count; i++) {
    if (strcmp(functions[i].id, "org.heapsampler.GetHeapProfile") == 0) return 1;
  }
  return 0;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* options, void* reserved) {
  (void)options, (void)reserved;
  jvmtiEnv* jvmti;
  if ((*vm)->GetEnv(vm, (void**)&jvmti, JVMTI_VERSION_11) != JNI_OK || !has_sampler(jvmti)) {
    fprintf(stderr, "heap_sites: this JVM has no heap sampler; use the one that 'make jdk' builds\n");
    return JNI_ERR;
  }
  jvmtiCapabilities capabilities = {.can_sample_heap = 1};
  jvmtiEventCallbacks callbacks = {.VMDeath = on_vm_death};
  int broken =
      failed((*jvmti)->AddCapabilities(jvmti, &capabilities), "AddCapabilities") ||
      failed((*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks), "SetEventCallbacks") ||
      failed((*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, NULL),
             "SetEventNotificationMode") ||
      failed((*jvmti)->StartHeapSampling(jvmti, BYTES_PER_SAMPLE, GARBAGE_SAMPLES_KEPT), "StartHeapSampling");
  return broken ? JNI_ERR : JNI_OK;
}
