// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.jmh;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.heapsampler.api.DumpOptions;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.Recording;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.ExternalProfiler;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.profile.ProfilerException;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.TextResult;
import org.openjdk.jmh.runner.IterationType;
import org.openjdk.jmh.runner.ProfilersFailedException;

/**
 * Reports the bytes that a benchmark allocates per operation, in total and at its top sites, and
 * writes a profile and a report for it.
 *
 * <p>JMH makes one instance for each benchmark in its own JVM, which checks the forks' JVM and
 * writes the files, and one in each fork, which records the measurement iterations. The profiles
 * travel from the one to the other inside the results.
 */
public class HeapSamplerProfiler implements InternalProfiler, ExternalProfiler {
  private final ProfilerOptions options;
  private final List<Iteration> measured = new ArrayList<>();
  private int forksStarted;
  private @Nullable HeapSampler sampler;
  private @Nullable Recording recording;

  /**
   * Called by JMH.
   *
   * @param options what follows {@code heapsampler:}
   * @throws ProfilerException if an option is wrong
   */
  public HeapSamplerProfiler(String options) throws ProfilerException {
    this.options = ProfilerOptions.parse(options);
  }

  @Override
  public String getDescription() {
    return "Bytes per operation by allocation site, from the JVM's heap sampler";
  }

  @Override
  public void beforeTrial(BenchmarkParams benchmark) {
    if (forksStarted++ > 0) {
      return;
    }
    try {
      JvmCheck.run(benchmark.getJvm(), options);
      BenchmarkFiles.prepare(options.folder());
    } catch (ProfilerException e) {
      // Runner.run declares this exception, and JMH's main prints just its message.
      HeapSamplerProfiler.<RuntimeException>throwUndeclared(new ProfilersFailedException(e));
    }
  }

  @Override
  public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
    if (sampler == null) {
      // A rehearsal loads the classes now, so that no measurement, ours or another's, pays for it.
      sampler = HeapSampler.inThisJvm();
      finish(sampler.start(options.recording()), 1);
    }
    if (iteration.getType() == IterationType.MEASUREMENT) {
      recording = sampler.start(options.recording());
    }
  }

  @Override
  public List<Result<?>> afterIteration(
      BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
    if (recording == null) {
      return List.of();
    }
    Iteration finished = finish(recording, result.getMetadata().getAllOps());
    recording = null;
    List<Result<?>> results = new ArrayList<>();
    results.add(new AllocationResult(List.of(finished), options.top()));
    if (benchmark.getForks() == 0) {
      // Without forks, JMH calls none of the methods of an external profiler.
      measured.add(finished);
      if (measured.size() == iteration.getCount()) {
        results.add(writeFiles(benchmark));
      }
    }
    return results;
  }

  @Override
  public List<Result<?>> afterTrial(BenchmarkResult fork, long pid, File stdOut, File stdErr) {
    BenchmarkParams benchmark = fork.getParams();
    if (forksStarted > benchmark.getWarmupForks()
        && fork.getSecondaryResults().get(AllocationResult.LABEL) instanceof AllocationResult all) {
      measured.addAll(all.iterations());
    }
    boolean last = forksStarted == benchmark.getWarmupForks() + benchmark.getForks();
    return last && !measured.isEmpty() ? List.of(writeFiles(benchmark)) : List.of();
  }

  @Override
  public List<String> addJVMInvokeOptions(BenchmarkParams benchmark) {
    return List.of();
  }

  @Override
  public List<String> addJVMOptions(BenchmarkParams benchmark) {
    return List.of();
  }

  @Override
  public boolean allowPrintOut() {
    return true;
  }

  @Override
  public boolean allowPrintErr() {
    return true;
  }

  private static Iteration finish(Recording recording, long operations) {
    try (recording) {
      recording.stop();
      return Iteration.of(recording.dump(DumpOptions.defaults().gc(false)), operations);
    }
  }

  private TextResult writeFiles(BenchmarkParams benchmark) {
    String text;
    try {
      text = BenchmarkFiles.write(options.folder(), benchmark, measured);
    } catch (IOException | UncheckedIOException e) {
      text = "The profile and the report could not be written: " + e;
    }
    return new TextResult(text + "\n", "heapsampler.files");
  }

  @SuppressWarnings("unchecked")
  private static <T extends Throwable> void throwUndeclared(Throwable failure) throws T {
    throw (T) failure;
  }
}
