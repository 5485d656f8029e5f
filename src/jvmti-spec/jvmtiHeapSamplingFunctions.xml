<!--
 Copyright The heapsampler authors
 SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
-->
<category id="heap_sampling" label="Heap Sampling">
  <intro>
    A <i>recording</i> picks allocations at random byte distances and follows each picked object, called
    a <i>sample</i>, until the collector frees it. Following an object does not prolong its life, nor
    that of its class. Each environment has at most one recording. It is independent of other recordings
    and of the <eventlink id="SampledObjectAlloc"/> event, and is closed by <functionlink
    id="RelinquishCapabilities"/> or <functionlink id="DisposeEnvironment"/>.
    <p/>
    A call made after <functionlink id="ForceGarbageCollection"/> or <code>System.gc()</code> has
    returned sees the result of that collection. The functions that read a recording also work in the
    <eventlink id="VMDeath"/> callback, and give empty results in an environment that has not started
    one.
    <p/>
    These functions are an addition to the standard interface, and another VM may give their slots and
    their capability bit another meaning. An agent learns that they are there by finding
    <code>org.heapsampler.GetHeapProfile</code> among the results of <functionlink
    id="GetExtensionFunctions"/>.
  </intro>

  <typedef id="jvmtiCallFrame" label="Frame of an allocation stack" since="25">
    <description>
      One frame of the stack that made a sample. Its strings are in <internallink id="mUTF">modified
      UTF-8</internallink>, and are safe to read even if the class has been unloaded or redefined.
    </description>
    <field id="bci">
      <jint/>
      <description>The bytecode index, or -1 in a native method.</description>
    </field>
    <field id="method_id">
      <jmethodID/>
      <description>The method, or null if it was unloaded before the traces were read.</description>
    </field>
    <field id="class_signature">
      <allocfieldbuf><char/></allocfieldbuf>
      <description>The signature of the method's class.</description>
    </field>
    <field id="method_name">
      <allocfieldbuf><char/></allocfieldbuf>
      <description>The name of the method.</description>
    </field>
    <field id="method_signature">
      <allocfieldbuf><char/></allocfieldbuf>
      <description>The descriptor of the method.</description>
    </field>
    <field id="source_file">
      <allocfieldbuf><char/></allocfieldbuf>
      <description>The name of the source file, or null if it is unknown.</description>
    </field>
    <field id="line_number">
      <jint/>
      <description>The source line, or -1 if it is unknown.</description>
    </field>
  </typedef>

  <typedef id="jvmtiStackTrace" label="Heap sample" since="25">
    <description>One sampled object and the stack that allocated it.</description>
    <field id="env_id">
      <allocfieldbuf><struct>JNIEnv</struct></allocfieldbuf>
      <description>
        Identifies the allocating thread, or the carrier of a virtual thread. The thread may have ended:
        never call through this pointer.
      </description>
    </field>
    <field id="frames">
      <allocfieldbuf><struct>jvmtiCallFrame</struct></allocfieldbuf>
      <description>
        The frames that <functionlink id="GetStackTrace"/> would have given, innermost first, at most
        1024. In one result, samples with the same stack share this array. Once the sampler has reached
        its memory limit, a new stack keeps at most 16 frames: the innermost ones, and then the
        innermost of each library or application that led to them.
      </description>
    </field>
    <field id="frame_count">
      <jint/>
      <description>The number of frames.</description>
    </field>
    <field id="size">
      <jlong/>
      <description>The size of the object in bytes.</description>
    </field>
    <field id="thread_id">
      <jlong/>
      <description>
        <code>Thread.threadId()</code> of the allocating thread, the virtual thread's if there is one.
      </description>
    </field>
    <field id="class_signature">
      <allocfieldbuf><char/></allocfieldbuf>
      <description>The signature of the object's class, such as <code>[B</code>.</description>
    </field>
    <field id="weight">
      <jdouble/>
      <description>
        How many objects this sample stands for: <code>1 / (1 - exp(-size / rate))</code>, or 1 at rate
        0. It is higher when the memory limit makes the sampler follow fewer objects.
      </description>
    </field>
    <field id="gc_age">
      <jint/>
      <description>
        The number of collections that began after the allocation and did not free the object.
      </description>
    </field>
    <field id="sample_id">
      <jlong/>
      <description>A number that no other sample of the recording has.</description>
    </field>
    <field id="allocation_time">
      <jlong/>
      <description>
        When the object was allocated, on the clock of <functionlink id="GetTime"/>, to a few
        milliseconds.
      </description>
    </field>
  </typedef>

  <typedef id="jvmtiStackTraces" label="List of heap samples" since="25">
    <description>
      A copy of some samples. It stays valid until it is given to <functionlink id="ReleaseTraces"/>,
      whatever happens to the recording. No part of it may be given to <functionlink id="Deallocate"/>.
    </description>
    <field id="stack_traces">
      <allocfieldbuf><struct>jvmtiStackTrace</struct></allocfieldbuf>
      <description>The samples, or null if there are none.</description>
    </field>
    <field id="trace_count">
      <jint/>
      <description>The number of samples.</description>
    </field>
  </typedef>

  <typedef id="jvmtiHeapSamplingStats" label="Heap sampling statistics" since="25">
    <description>Counts since the recording was last started.</description>
    <field id="sample_count">
      <jlong/>
      <description>All samples: live, collected, and dropped for lack of memory.</description>
    </field>
    <field id="garbage_collected_samples">
      <jlong/>
      <description>Samples whose objects were collected while being followed.</description>
    </field>
    <field id="sample_rate_accumulation">
      <jlong/>
      <description>The sum of the distances drawn, in bytes.</description>
    </field>
    <field id="sample_rate_count">
      <jlong/>
      <description>The number of distances drawn.</description>
    </field>
    <field id="stack_depth_accumulation">
      <jlong/>
      <description>The sum of the stack depths of all samples.</description>
    </field>
  </typedef>

  <function id="StartHeapSampling" phase="onload" num="157" since="25">
    <synopsis>Start Heap Sampling</synopsis>
    <description>
      Discards this environment's samples and starts a new recording. When the function returns, every
      thread is sampling, and nothing allocated earlier counts. A recording started in the
      <code>OnLoad</code> phase begins before the first Java code runs.
    </description>
    <origin>new</origin>
    <capabilities><required id="can_sample_heap"/></capabilities>
    <parameters>
      <param id="monitoring_rate">
        <jint/>
        <description>
          The mean number of bytes between samples. The distances are exponentially distributed. With 0,
          every allocation is a sample.
        </description>
      </param>
      <param id="max_storage">
        <jint/>
        <description>The most samples that each of the two garbage lists keeps. 0 means 200.</description>
      </param>
    </parameters>
    <errors>
      <error id="JVMTI_ERROR_ILLEGAL_ARGUMENT">
        An argument is negative. The recording is left as it was.
      </error>
      <error id="JVMTI_ERROR_NOT_AVAILABLE">
        The VM has eight other recordings.
      </error>
      <error id="JVMTI_ERROR_OUT_OF_MEMORY">
        There is no memory for a recording.
      </error>
    </errors>
  </function>

  <function id="StopHeapSampling" phase="onload" num="158" since="25">
    <synopsis>Stop Heap Sampling</synopsis>
    <description>
      Ends the taking of new samples. The samples stay readable, and their objects are still followed.
      Does nothing if the environment is not sampling.
    </description>
    <origin>new</origin>
    <capabilities><required id="can_sample_heap"/></capabilities>
    <parameters/>
    <errors/>
  </function>

  <function id="GetLiveTraces" phase="onload" num="159" since="25">
    <synopsis>Get Live Traces</synopsis>
    <description>
      Returns every sample whose object has not been collected. An object may be unreachable already, if
      no collection has examined it since.
    </description>
    <origin>new</origin>
    <capabilities><required id="can_sample_heap"/></capabilities>
    <parameters>
      <param id="stack_traces">
        <outptr><struct>jvmtiStackTraces</struct></outptr>
        <description>
          On return, the samples. Free them with <functionlink id="ReleaseTraces"/>.
        </description>
      </param>
    </parameters>
    <errors>
      <error id="JVMTI_ERROR_OUT_OF_MEMORY">
        There is no memory for the result.
      </error>
    </errors>
  </function>

  <function id="GetGarbageTraces" phase="onload" num="160" since="25">
    <synopsis>Get Garbage Traces</synopsis>
    <description>Returns the most recently collected samples, newest first.</description>
    <origin>new</origin>
    <capabilities><required id="can_sample_heap"/></capabilities>
    <parameters>
      <param id="stack_traces">
        <outptr><struct>jvmtiStackTraces</struct></outptr>
        <description>
          On return, the samples. Free them with <functionlink id="ReleaseTraces"/>.
        </description>
      </param>
    </parameters>
    <errors>
      <error id="JVMTI_ERROR_OUT_OF_MEMORY">
        There is no memory for the result.
      </error>
    </errors>
  </function>

  <function id="GetFrequentGarbageTraces" phase="onload" num="161" since="25">
    <synopsis>Get Frequent Garbage Traces</synopsis>
    <description>
      Returns a uniform random subset of all collected samples, in no order. Sites that make much
      garbage dominate it.
    </description>
    <origin>new</origin>
    <capabilities><required id="can_sample_heap"/></capabilities>
    <parameters>
      <param id="stack_traces">
        <outptr><struct>jvmtiStackTraces</struct></outptr>
        <description>
          On return, the samples. Free them with <functionlink id="ReleaseTraces"/>.
        </description>
      </param>
    </parameters>
    <errors>
      <error id="JVMTI_ERROR_OUT_OF_MEMORY">
        There is no memory for the result.
      </error>
    </errors>
  </function>

  <function id="ReleaseTraces" phase="onload" num="162" since="25">
    <synopsis>Release Traces</synopsis>
    <description>
      Frees a list of samples and zeroes the structure. Does nothing to a zeroed one. So that a result
      can outlive its recording, it may be released through any environment that has the capability.
    </description>
    <origin>new</origin>
    <capabilities><required id="can_sample_heap"/></capabilities>
    <parameters>
      <param id="stack_traces">
        <outptr><struct>jvmtiStackTraces</struct></outptr>
        <description>The list to free.</description>
      </param>
    </parameters>
    <errors/>
  </function>

  <function id="GetHeapSamplingStats" phase="onload" num="163" since="25">
    <synopsis>Get Heap Sampling Statistics</synopsis>
    <description>Returns the counts of the recording.</description>
    <origin>new</origin>
    <capabilities><required id="can_sample_heap"/></capabilities>
    <parameters>
      <param id="stats">
        <outptr><struct>jvmtiHeapSamplingStats</struct></outptr>
        <description>On return, the counts.</description>
      </param>
    </parameters>
    <errors/>
  </function>

</category>
